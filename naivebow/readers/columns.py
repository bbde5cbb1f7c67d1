"""Decide, from a table's first rows, whether it has a header and which columns to read.

Names decide where they can. Failing that, labels are short and repeat, and texts do not.
Where neither settles it, the user is asked: a wrong guess would train a useless model.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, Union

from . import names
from .delimited import TITLE_ROWS, Row
from .lines import DataError

Column = Union[str, int, None]  # A name, or a number from 1.


class Wanted(NamedTuple):
    """What the user said about the table."""

    text: Column = None
    label: Column = None
    header: bool | None = None
    labelled: bool = True  # Whether labels are needed at all.


class Layout(NamedTuple):
    """Where the texts and the labels are."""

    header: Row | None
    text: int
    label: int | None
    width: int  # Up to the last column that has a name.


def is_plain_header(row: Row, wanted: Wanted) -> bool:
    """Whether the row names every column that is needed."""
    cells = set(map(names.plain, row.cells))
    needs = [(wanted.text, names.TEXT)] + [(wanted.label, names.LABEL)] * wanted.labelled
    return all(
        names.plain(given) in cells if isinstance(given, str) else not cells.isdisjoint(usual)
        for given, usual in needs
    )


def find_layout(sample: list[Row], wanted: Wanted, width: int, file: str) -> Layout:
    """Lay out a table from its first rows that are not blank."""
    start = _header_position(sample, wanted, width, file)
    header, data = (None, sample) if start is None else (sample[start], sample[start + 1 :])
    titles = [cell.strip() for cell in header.cells] if header else []
    while len(titles) > 1 and not titles[-1]:
        titles.pop()
    width = len(titles) or width
    text, label = choose(titles, _columns(data, width), wanted, file)
    return Layout(header, text, label, width)


def _header_position(sample: list[Row], wanted: Wanted, width: int, file: str) -> int | None:
    if wanted.header is False:
        return None
    for position, row in enumerate(sample[:TITLE_ROWS]):
        both = is_plain_header(row, wanted._replace(labelled=True))
        if both or (is_plain_header(row, wanted) and not position and row.filled >= min(width, 2)):
            if _is_unique(row, sample) or wanted.header:
                return position
    # A title fills one cell, or has fewer cells than the table.
    rows = sample[:TITLE_ROWS]
    titles = (i for i, row in enumerate(rows) if row.filled > 1 and len(row.cells) >= width - 1)
    position = next(titles, 0)
    is_header = wanted.header or _looks_like_header(sample[position:], wanted, width, file)
    return position if is_header else None


def _is_unique(row: Row, sample: list[Row]) -> bool:
    """A label such as "review" comes again below, among other texts. A column's name does not."""
    others = [other.cells for other in sample if other.cells != row.cells]
    return not any(
        cell.strip() and cell.strip() == below.strip() and names.plain(cell) not in names.TEXT
        for cells in others
        for cell, below in zip(row.cells, cells)
    )


def _looks_like_header(sample: list[Row], wanted: Wanted, width: int, file: str) -> bool:
    first, columns = [cell.strip() for cell in sample[0].cells], _columns(sample[1:], width)
    pairs = [(cell, column) for cell, column in zip(first, columns) if cell and any(column)]
    given = [names.plain(name) for name in wanted[:2] if isinstance(name, str)]
    if any(cell in column for cell, column in pairs):
        return False
    if any(names.is_usual(cell) or names.plain(cell) in given for cell in first):
        return True
    if any(map(_is_number, first)) or not pairs:
        return False
    if any(all(map(_is_number, filter(None, column))) for _, column in pairs):
        return True
    if all(any(names.contains(c, usual) for c in first) for usual in (names.TEXT, names.LABEL)):
        return True
    if all(re.fullmatch(r"[\w.-]{1,30}", cell) for cell, _ in pairs):
        if any(len(column) > 1 and _size(column) > 2.5 * _size([cell]) for cell, column in pairs):
            return True
    could_be_names = all(len(cell) <= 40 and cell[-1] not in ".!?。！？" for cell, _ in pairs)
    if could_be_names and any(len(set(column)) * 2.5 <= len(column) for _, column in pairs):
        raise DataError(
            f"{file}, line {sample[0].number}: cannot tell whether {first} is a header, since "
            "its label does not come again; say --header or --no-header"
        )
    return False


def choose(
    titles: Sequence[str], columns: list[list[str]], wanted: Wanted, file: str
) -> tuple[int, int | None]:
    """The positions of the text and of the label."""

    def ask(problem: str) -> DataError:
        shown = titles or [column[0] if column else "" for column in columns]
        listing = ", ".join(f"{i}={title[:30]!r}" for i, title in enumerate(shown[:30], 1))
        flags = "--text and --label" if wanted.labelled else "--text"
        return DataError(f"{file}: {problem}; choose with {flags}, from the columns {listing}")

    def find(given: Column, usual: frozenset[str], role: str) -> int | None:
        if given is None:
            found = [i for i, title in enumerate(titles) if names.plain(title) in usual]
        else:
            found = [i for i, t in enumerate(titles) if names.plain(t) == names.plain(str(given))]
            if isinstance(given, int):
                found = [given - 1] * (1 <= given <= len(columns))
            if not found:
                raise ask(f"there is no column {given!r}")
        found = [i for i in found if given is not None or i not in taken]
        if len(found) > 1:
            raise ask(f"more than one column could be the {role}")
        return found[0] if found else None

    taken: list[int | None] = []
    taken += [find(given, frozenset(), "one you named") for given in wanted[:2]]
    text = find(wanted.text, names.TEXT, "text")
    label = find(wanted.label, names.LABEL, "label") if wanted.labelled or text is None else None
    free = [
        i
        for i, column in enumerate(columns)
        if i not in (text, label) and any(column) and not _is_index(titles[i : i + 1], columns, i)
    ]
    if text is None and label is None and len(free) == 2:
        for a, b in (free, free[::-1]):
            if _is_text_beside(columns[a], columns[b]):
                text, label = a, b
    if text is None:
        wordy = [i for i in free if not all(map(_is_number, filter(None, columns[i])))]
        named = [i for i in wordy if titles and names.contains(titles[i], names.TEXT)]
        if len(named or wordy) != 1:
            raise ask("cannot tell which column is the text")
        [text] = named or wordy
    if not wanted.labelled:
        return text, None
    if label is None:
        free = [i for i in free if i != text]
        named = [i for i in free if titles and names.contains(titles[i], names.LABEL)]
        if len(named or free) != 1 or not _could_be_labels(columns[(named or free)[0]]):
            raise ask("cannot tell which column is the label")
        [label] = named or free
    if text == label:
        raise ask("the text and the label cannot be the same column")
    if wanted.label is None and not _could_be_labels(columns[label]):
        raise ask(f"column {label + 1} holds texts, not labels")
    return text, label


def _columns(rows: list[Row], width: int) -> list[list[str]]:
    return [[row.cells[i].strip() for row in rows if i < len(row.cells)] for i in range(width)]


def _is_index(title: Sequence[str], columns: list[list[str]], position: int) -> bool:
    column = columns[position]
    if title:
        return names.plain(title[0]) in names.INDEX
    numbered = all(cell.isdigit() for cell in column) and len(set(column)) == len(column)
    return numbered and position == 0 and len(columns) > 2


def _is_text_beside(texts: list[str], labels: list[str]) -> bool:
    if not _could_be_labels(labels) or all(map(_is_number, texts)):
        return False
    if len(set(labels)) != len(set(texts)):
        return len(set(labels)) < len(set(texts)) and _size(labels) < 2 * _size(texts)
    return all(map(_is_number, labels)) or _size(texts) >= 2 * _size(labels)


def _could_be_labels(column: list[str]) -> bool:
    mostly_different = len(set(column)) > 0.9 * len(column)
    return not mostly_different or (len(column) < 50 and _size(column) < 25)


def _size(column: list[str]) -> float:
    """The mean length, with a space counted as several letters: it is a sign of prose."""
    sizes = [len(cell.encode("utf-8", "replace")) + 4 * cell.count(" ") for cell in column]
    return sum(sizes) / (len(sizes) or 1)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d+([.,]\d+)?", cell))
