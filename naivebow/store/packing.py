"""A compacted model's tables, with each term and each number written once.

A table becomes two lists: the steps from one of its terms to the next in the file's `terms`,
and the positions of their values in the file's `numbers`, of which the commonest come first.
"""

from __future__ import annotations

from collections import Counter
from itertools import accumulate, chain
from operator import sub
from typing import Any

from ..engine import checks


def pack(content: dict[str, Any]) -> None:
    """Pack the tables of a file's content.

    >>> content = {"classes": [{"terms": {"tea": 2, "cup": 1, "warm": 1}}], "idf": None}
    >>> content["settings"] = {"vocabulary": None}
    >>> pack(content)
    >>> content["terms"], content["numbers"], content["classes"]
    (['cup', 'tea', 'warm'], [1, 2], [{'terms': [[0, 1, 1], [0, 1, 0]]}])
    """
    tables = [holder[key] for holder, key in _places(content)]
    uses = Counter(chain.from_iterable(table.values() for table in tables))
    terms = content["terms"] = sorted(set().union(*tables))
    numbers = content["numbers"] = sorted(uses, key=lambda number: (-uses[number], number))
    if content["settings"]["vocabulary"] == tuple(terms) and content["compacted"] == "approximate":
        content["settings"]["vocabulary"], content["terms_are_the_vocabulary"] = None, True
    position = {item: i for items in (terms, numbers) for i, item in enumerate(items)}
    for (holder, key), table in zip(_places(content), tables):
        own = sorted(map(position.__getitem__, table))
        holder[key] = [[*map(sub, own, [0, *own])], [position[table[terms[i]]] for i in own]]


def unpack(content: dict[str, Any]) -> None:
    """Undo `pack`."""
    terms, numbers = content.pop("terms"), content.pop("numbers")
    for term in terms:
        checks.text(term, "a term")
    if content.get("terms_are_the_vocabulary"):
        content["settings"]["vocabulary"] = terms
    for holder, key in _places(content):
        steps, values = holder[key]
        holder[key] = {terms[i]: numbers[j] for i, j in zip(accumulate(steps), values)}
        if not len(holder[key]) == len(steps) == len(values):
            raise ValueError("a packed table's terms and numbers do not pair up")


def _places(content: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    places = [(entry, "terms") for entry in content["classes"]]
    places += [(entry, "corrections") for entry in content["classes"] if "corrections" in entry]
    if content["idf"] is not None:
        places.append((content, "idf"))
    return places
