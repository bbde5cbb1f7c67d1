"""Cut lines into rows of cells, and find the separator that does it."""

from __future__ import annotations

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from .lines import LONGEST_RECORD, DataError, Lines
from .names import is_usual

SEPARATORS = "\t;,"  # Where two fit equally, the one rarer in prose is meant.
TITLE_ROWS = 20  # How far down a header may be.


class Row(NamedTuple):
    """The cells of one record, and the line on which it starts."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many cells are not blank."""
        return sum(bool(cell.strip()) for cell in self.cells)


def find_separator(sample: list[str], preferred: str) -> str | None:
    """The separator that shows a header, or else gives the most rows of one width.

    >>> find_separator(["ham;Yes, soon\\n", "spam;Win, win, win\\n"], preferred=",")
    ';'
    """

    def fit(separator: str) -> tuple[bool, float, bool]:
        rows = _loosely(sample, separator)
        named = any(len(row) > 1 and sum(map(is_usual, row)) > 1 for row in rows[:TITLE_ROWS])
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # Prose has commas, so for them a steady width matters. A tab is there on purpose.
        steady = sum(widths.values()) if separator == "\t" else max(widths.values(), default=0)
        share = steady / (len(rows) or 1)
        return named, share, separator == preferred and bool(rows) and is_usual(rows[0][0])

    best = max(SEPARATORS, key=fit)
    named, share, _ = fit(best)
    return best if named or share >= 0.5 else None


def usual_width(sample: list[str], separator: str) -> int:
    """How many cells most rows have."""
    widths = Counter(len(row) for row in _loosely(sample, separator) if len(row) > 1)
    return max(sorted(widths), key=widths.__getitem__, default=1)


def _loosely(sample: list[str], separator: str) -> list[list[str]]:
    """Parse a sample, which may stop in the middle of a quoted text."""
    rows: list[list[str]] = []
    lines = iter(sample)
    with suppress(csv.Error):
        while (row := _next_row(lines, separator, strict=False)) is not None:
            rows += [row] * any(row)
    return rows


def _next_row(lines: Iterable[str], separator: str, strict: bool = True) -> list[str] | None:
    limit = csv.field_size_limit(LONGEST_RECORD)  # It is process-wide, so put it back.
    try:
        reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True)
        return next(reader, None)
    finally:
        csv.field_size_limit(limit)


def rows(lines: Lines, separator: str, width: int) -> Iterator[Row]:
    """Yield every row, blank ones too."""
    for line in lines:
        number = lines.number
        if '"' not in line:
            yield Row(number, line.rstrip("\r\n").split(separator))
            continue
        taken = [line]
        try:
            cells, problem = _next_row(_continued(lines, taken, number), separator) or [], None
        except csv.Error as error:
            cells, problem = [], error
        # A TSV may quote nothing at all, and then a quote is a character like any other.
        if separator == "\t" and (problem or _has_stray_quote(cells, taken, width, lines, number)):
            lines.put_back(taken[1:])
            cells = line.rstrip("\r\n").split(separator)
        elif problem:
            raise DataError(
                f"{lines.place(number)}: a quoted text is not closed properly ({problem}); "
                'write a quote inside quotes twice, as ""'
            )
        yield Row(number, cells)


def _continued(lines: Lines, taken: list[str], number: int) -> Iterator[str]:
    """Give the first line, then as many more as the csv reader asks for, noting them."""
    size = len(taken[0])
    yield taken[0]
    for line in lines:
        taken.append(line)
        size += len(line)
        if size > LONGEST_RECORD:
            raise lines.too_long(number)
        yield line


def _has_stray_quote(
    cells: list[str], taken: list[str], width: int, lines: Lines, number: int
) -> bool:
    if len(taken) == 1:
        return len(cells) < width == taken[0].count("\t") + 1
    if all(line.isspace() or line.count("\t") + 1 >= width for line in taken):
        warnings.warn(
            f"{lines.place(number)}: a quote closes only on line {lines.number}, but each "
            "line up to there is a whole row, so they are read as rows",
            stacklevel=2,
        )
        return True
    return False
