"""Tables in little room, with each term written once.

A table becomes a list. Its first item has the gaps between its terms' indexes in the file's
`terms`: 2, 5, 6 is stored as 2, 3, 1. Its second item has their values. A compacted model has few
different values, so it writes their indexes in the file's `numbers`. Any other model writes whole
numbers, and then their denominator.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain, repeat
from operator import mul, sub, truediv
from typing import Any

from naivebow.engine import checks

NOT_TABLES = "label", "documents", "bias"  # All else that a class has is a table.


def pack(content: dict[str, Any]) -> None:
    """Pack the tables of a file's content.

    >>> content = {"classes": [{"terms": {"tea": 1.5, "cup": 0.25}}], "settings": {}}
    >>> pack(content)
    >>> content["terms"], content["classes"]
    (['cup', 'tea'], [{'terms': [[0, 1], [1, 6], 4]}])
    """
    tables = [holder[key] for holder, key in _places(content)]
    terms = content["terms"] = sorted(set().union(*tables))
    position = dict(zip(terms, range(len(terms))))
    rank = _rank_numbers(content, tables) if "compacted" in content else None
    for (holder, key), table in zip(_places(content), tables):
        positions = sorted(map(position.__getitem__, table))
        steps = list(map(sub, positions, [0, *positions]))
        values = list(map(table.__getitem__, map(terms.__getitem__, positions)))
        holder[key] = [steps, list(map(rank.get, values))] if rank else [steps, *_whole(values)]
    is_approximate = content.get("compacted") == "approximate"
    if is_approximate and content["settings"]["vocabulary"] == tuple(terms):
        content["settings"]["vocabulary"], content["terms_are_the_vocabulary"] = None, True


def _rank_numbers(content: dict[str, Any], tables: list[dict[str, float]]) -> dict[float, int]:
    """List each number once, the commonest first, and return their positions."""
    uses = Counter(chain.from_iterable(table.values() for table in tables))
    content["numbers"] = sorted(uses, key=lambda number: (-uses[number], number))
    return {number: i for i, number in enumerate(content["numbers"])}


def _whole(values: list[float]) -> tuple[list[int], int]:
    """Every float is a whole number over a power of 2, so nothing is lost."""
    denominator = max((value.as_integer_ratio()[1] for value in set(values)), default=1)
    return list(map(int, map(mul, values, repeat(denominator)))), denominator


def unpack(content: dict[str, Any]) -> None:
    """Undo `pack`."""
    terms, numbers = content.pop("terms"), content.pop("numbers", None)
    for term in terms:
        checks.text(term, "a term")
    if content.get("terms_are_the_vocabulary"):
        content["settings"]["vocabulary"] = terms
    for holder, key in _places(content):
        steps, written, *denominator = holder[key]
        values: Iterable[float] = written
        if not denominator:
            values = map(numbers.__getitem__, written)
        elif denominator != [1]:
            values = map(truediv, written, repeat(denominator[0]))
        holder[key] = dict(zip(map(terms.__getitem__, accumulate(steps)), values))
        if not len(holder[key]) == len(steps) == len(written):
            raise ValueError("a packed table's terms and numbers do not pair up")


def _places(content: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Each dict that holds a table of terms, and the table's key in it."""
    entries = [*content["classes"], *(content.get("tuned") or {}).get("svm", ())]
    places = [(entry, key) for entry in entries for key in entry if key not in NOT_TABLES]
    return places + [(content, key) for key in ("idf", "document_frequency") if content.get(key)]
