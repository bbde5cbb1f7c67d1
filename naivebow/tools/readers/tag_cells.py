"""Several tags in one cell, as people and programs write them."""

import ast
import json
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.tools.readers import cells
from naivebow.tools.readers.cells import Cells

USUAL_SIGNS = ",;|\n，；、"
ADVICE = "train with --tags if a text can have several tags, or none"
AS_JSON = 'write the tags as JSON, such as ["a", "b"]'
MARKS = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "x"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "", "none"], False),
}

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# [a], {a}, ('a'), (a, b) or (); or, with no brackets, 'a', 'b' or a, "b".
IS_A_LIST = re.compile(
    r"""[\[{]|\((\s*["']|([^()]*,[^()]*)?\)$)|'.*'$|(.*[,;|]\s*)?\"""", re.DOTALL
)
IS_A_CALL = re.compile(r"""c\(.*\)$|character\(0\)|[\w.]+\((["'\[{)]|[^()]*,)""")
# One item of a list, and the comma after it. numpy puts a type round each item, or no commas.
ITEM = re.compile(
    rf"""\s* (?: (?:np\.\w+\()? (?P<quoted>{QUOTED}) \)? (?: \s*[,;|] | \s | $ )
              | (?:np\.\w+\()? (?P<number>-?\d[\d.]*) \)? \s* (?:,|$)
              | (?P<bare>[^\s,'"\[\]{{}}] [^,"\[\]{{}}]*) (?:,|$) )""",
    re.VERBOSE,
)
# PostgreSQL writes no space in an array, and only double quotes are special to it.
ARRAY_ITEM = r""""(?:[^"\\]|\\["\\])*"|[^\s,"{}\\]+"""
IS_AN_ARRAY = re.compile(rf"{{(?:{ARRAY_ITEM})(?:,(?:{ARRAY_ITEM}))*}}")
IS_A_SET = re.compile(r"{'[^']*'(?:,'[^']*')*}")  # Python's, with no spaces.
MAX_SIGNS = 30
MAX_CELL_LENGTH = 100_000  # Characters. Python's own parser may crash on a far longer one.


def tags_in(value: Any, signs: Sequence[str] = ()) -> list[Label]:
    """From a cell, or from JSON's list or object. A ValueError says what is wrong with it.

    >>> tags_in("late delivery, billing;"), tags_in("('a, b', 'c')"), tags_in({"a": 1, "b": 0})
    (['late delivery', 'billing'], ['a, b', 'c'], ['a'])
    >>> tags_in("C##java", signs="#"), tags_in("[6 9]"), tags_in(" ")
    (['C#', 'java'], ['6', '9'], [])
    """
    if isinstance(value, str):
        return _in_cell(value.strip(), signs)
    if isinstance(value, dict):
        return _in_object(value)
    items = list(value) if isinstance(value, (list, tuple)) else [value]
    if any(isinstance(item, (list, tuple, set, dict)) for item in items):
        fix = "list the tags alone; in a JSON file, a dotted name such as labels.name picks them"
        raise ValueError(f"the list {items!r:.60} holds more than tags; {fix}")
    return [tag for tag in items if tag is not None and str(tag).strip()]


def _in_object(value: dict[Any, Any]) -> list[Label]:
    """A 0 or a 1 for each tag; or one list, as Label Studio writes it."""
    if len(value) == 1 and isinstance(inner := next(iter(value.values())), list):
        return tags_in(inner)
    marks = {tag: str(mark).strip().lower() for tag, mark in value.items()}
    for tag, mark in marks.items():
        if mark not in MARKS:
            raise ValueError(f"the tag {tag!r:.60} has {value[tag]!r:.60}; write 0 or 1 there")
    return [tag for tag, mark in marks.items() if MARKS[mark]]


def _in_cell(cell: str, signs: Sequence[str]) -> list[Label]:
    if len(cell) > MAX_CELL_LENGTH:
        raise ValueError("the tags are as long as a text; check --text and --label")
    if re.fullmatch(r"(<[^<>]+>)+", cell):  # As Stack Exchange writes them.
        return cell[1:-1].split("><")
    if cell == "set()":
        return []
    if IS_A_CALL.match(cell) and not signs:
        raise ValueError(f"{cell!r:.60} is code, such as R's c(...), which is not read; {AS_JSON}")
    if IS_A_LIST.match(cell):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return _in_list(cell)
        if not signs or re.search("[\"']", cell):
            raise ValueError(
                f"{cell!r:.60} looks like a list, but cannot be read as one; {AS_JSON}"
            )
    tags = cut(cell, signs)
    if not signs and any(tag.count("(") > tag.count(")") for tag in tags) and ")" in cell:
        raise ValueError(f"{cell!r:.60} would be cut inside its brackets; {AS_JSON}")
    return tags


def _in_list(cell: str) -> list[Label]:
    """As JSON, Python, numpy, Spark or PostgreSQL writes it. A number stays as it is written."""
    if re.match(rf"{{\s*(?:{QUOTED})\s*:", cell):
        return [str(tag) for tag in tags_in(_literal(cell))]
    if IS_AN_ARRAY.fullmatch(cell):
        return _in_array(cell)
    closing = {"[": "]", "{": "}", "(": ")"}.get(cell[0], "")
    if not cell.endswith(closing):
        raise ValueError
    if cell[0] == "[" and re.fullmatch(r"[-\d.\s]+", cell[1:-1]):  # numpy's numbers have no commas.
        return list(cell[1:-1].split())
    tags = _items(cell[1:-1] if closing else cell)
    return tags_in(sorted(tags) if cell.startswith("{'") else tags)  # A set has no order.


def _in_array(cell: str) -> list[Label]:
    """PostgreSQL's array, unless each item is in Python's quotes."""
    items = re.findall(ARRAY_ITEM, cell[1:-1])
    if IS_A_SET.fullmatch(cell):
        tags = _items(cell[1:-1])
        if len(tags) != len(items):  # {'80s,rockin'} is one tag or two.
            raise ValueError
        return tags_in(sorted(tags))
    tags = [item for item in items if item.upper() != "NULL"]
    return tags_in([re.sub(r"\\(.)", r"\1", tag[1:-1]) if tag[0] == '"' else tag for tag in tags])


def _items(listed: str) -> list[str]:
    """What stands between a list's brackets, without the missing values."""
    rest, items = listed.strip(), []
    while rest:
        item = ITEM.match(rest)
        if not item or re.search(r"\.\.\.|: |^\(", item["bare"] or ""):  # numpy leaves items out.
            raise ValueError
        items.append(item)
        rest = rest[item.end() :].strip()
    missing = {"NULL", "null", "None"}
    if any(item["bare"] and item["bare"].strip() not in missing for item in items):
        missing.remove("None")  # Python would have put the other tags in quotes.
    tags = []
    for item in items:
        if item["quoted"]:
            tags.append(_literal(item["quoted"]))
        elif (tag := item["number"] or item["bare"].strip()) not in missing:
            tags.append(tag)
    return tags


def _literal(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str)
    except ValueError:
        return ast.literal_eval(text)


def cut(cell: str, signs: Sequence[str] = ()) -> list[str]:
    """Cut at these signs, or else at the usual ones. Any other may also end a tag, as in C#."""
    patterns = [f"[{USUAL_SIGNS}]"] if not signs else map(_pattern_for, signs)
    return [part.strip() for part in re.split("|".join(patterns), cell) if part.strip()]


def _pattern_for(sign: str) -> str:
    escaped = re.escape(sign)
    return escaped if sign.strip() in USUAL_SIGNS else f"{escaped}(?!{escaped}|$)"


def joined(tags: Sequence[Label]) -> str:
    """A cell from which `tags_in` reads these tags again.

    >>> joined(["a", "b"]), joined(["a, b"])
    ('a, b', '["a, b"]')
    """
    names = list(map(str, tags))
    with suppress(ValueError):
        if tags_in(", ".join(names)) == names:
            return ", ".join(names)
    return json.dumps(names, ensure_ascii=False)


def joined_tags(tags: Collection[str]) -> tuple[str, list[str]]:
    """The sign that joins the most of these tags out of others, and those tags.

    A part counts as a tag if it stands alone, or comes first in one tag and later in another.

    >>> joined_tags(["a", "b", "a and b"]), joined_tags(["C", "C#"])
    ((' and ', ['a and b']), ('', []))
    >>> joined_tags(["a", "a#b", "b#c"])
    ('#', ['a#b'])
    """
    runs = [run for tag in tags for run in re.findall(r"[\W_]+", tag)]
    words = [word for tag in tags for word in re.findall(r" \w{1,3} |[和与及]", tag)]
    best: tuple[str, list[str]] = "", []
    for sign, _ in Counter([*runs, *words, *(run[-1] for run in runs)]).most_common(MAX_SIGNS):
        found = _joined_by(sign, tags)
        if found and (len(found), len(sign)) > (len(best[1]), len(best[0])):
            best = sign, found
    return best


def _joined_by(sign: str, tags: Collection[str]) -> list[str]:
    parts = {tag: pieces for tag in tags if len(pieces := cut(tag, [sign])) > 1}
    later = {part for pieces in parts.values() for part in pieces[1:]}
    known = later.intersection(pieces[0] for pieces in parts.values()).union(tags)
    return [tag for tag, pieces in parts.items() if known.issuperset(pieces)]


def are_marks(column: Cells) -> bool:
    """Whether it says yes or no to one tag."""
    return any(column) and all(cell.lower() in MARKS for cell in column)


def are_tag_lists(column: Cells) -> bool:
    """Whether some cells hold several short parts, which come again in other cells.

    >>> are_tag_lists(["a, b", "b, c", "", "a"]), are_tag_lists(["late, again", "so, why"])
    (True, False)
    """
    try:
        lists = list(map(tags_in, column))
    except ValueError:
        return False
    parts = [part for pieces in lists for part in pieces]
    come_again = len(set(parts)) <= 0.8 * len(parts) and len(set(parts)) > 1
    return any(len(pieces) > 1 for pieces in lists) and come_again and cells.size(parts) < 25
