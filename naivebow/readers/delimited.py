"""Settle how a table's lines are cut into cells, and cut them."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from .layout import TITLE_ROWS, Options, TableRow
from .lines import LONGEST_RECORD, DataError, Lines, warn
from .names import is_usual

SEPARATORS = "\t;,|"  # Where two fit equally, the earlier is meant.


class Dialect(NamedTuple):
    """`once` is "first" or "last" where a line is cut only there: a label, and all the rest."""

    separator: str
    quote: str = '"'
    once: str | None = None
    backslashes: bool = False  # R writes a quote inside quotes as \".

    def split(self, line: str) -> list[str]:
        """Cut a line with no regard for quotes."""
        line = line.rstrip("\r\n")
        if self.once == "last":
            return line.rsplit(self.separator, 1)
        return line.split(self.separator, 1 if self.once else -1)

    def parse(
        self, lines: Iterable[str], strict: bool = True, skip: bool = True
    ) -> list[str] | None:
        """Read one row from as many lines as it takes. `skip` allows spaces before a quote."""
        if not self.quote:
            return next(map(self.split, lines), None)
        if self.backslashes:
            lines = (re.sub(r'\\"(?![\t ]"|\r?$)', '""', line) for line in lines)
        limit = csv.field_size_limit(LONGEST_RECORD)  # It is process-wide, so put it back.
        try:
            rows = csv.reader(
                lines,
                delimiter=self.separator,
                quotechar=self.quote,
                strict=strict,
                skipinitialspace=skip and self.separator != " ",
            )
            return next(rows, None)
        finally:
            csv.field_size_limit(limit)

    def loosely(self, sample: list[str]) -> list[list[str]]:
        """Parse a sample, which may stop in the middle of a quoted text."""
        rows: list[list[str]] = []
        lines = iter(sample)
        with suppress(csv.Error):
            while (row := self.parse(lines, strict=False)) is not None:
                rows += [row] * any(row)
        return rows


def find_dialect(sample: list[str], options: Options, preferred: str) -> Dialect | None:
    """The separator that shows a header, or else gives the most rows of one width.

    >>> find_dialect(["ham;Yes, soon\\n", "spam;Win, win, win\\n"], Options(), ",").separator
    ';'
    """
    quote = '"' if options.quote is None else options.quote
    if options.separator:
        return _given(sample, options.separator, quote, options.quote is not None)

    def fit(separator: str) -> tuple[bool, float, bool]:
        rows = Dialect(separator, quote).loosely(sample)
        tops = [row for row in rows[:TITLE_ROWS] if len(row) > 1]
        named = any(sum(map(is_usual, row)) > 1 for row in tops)
        named |= options.labelled and any(map(options.is_named_by, tops))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        # Prose has commas, so for them a steady width matters. A tab is there on purpose.
        steady = sum(widths.values()) if separator == "\t" else max(widths.values(), default=0)
        share = steady / (len(rows) or 1)
        return named, share, separator == preferred and bool(rows) and is_usual(rows[0][0])

    is_from_r = bool(sample and re.fullmatch(r'("[^"]+" )+"[^"]+"\s*', sample[0]))
    best = " " if is_from_r else max(SEPARATORS, key=fit)
    named, share, _ = fit(best)
    return Dialect(best, quote) if named or share >= 0.5 else None


def _given(sample: list[str], separator: str, quote: str, is_quote_given: bool) -> Dialect:
    """A separator such as a space is in the texts too. Then it is cut at the label's end alone."""
    literal = Dialect(separator, "")
    if len(separator) == 1 and quote:
        ends = [cell for line in sample for cell in literal.split(line.strip())]
        is_quoted = all(line.lstrip().startswith(quote) for line in sample)
        is_quoted |= separator != " " and any(cell.startswith(quote) for cell in ends)
        if is_quote_given or separator in SEPARATORS or is_quoted:
            return Dialect(separator, quote)
    rows = literal.loosely(sample)
    if separator in SEPARATORS or (separator != " " and min(map(len, rows), default=0) > 2):
        return literal
    # The label's end is the one whose different cells make the less text.
    first, last = (sum(map(len, {row[end].strip() for row in rows})) for end in (0, -1))
    is_last = last < (first / 2 if separator == " " else first)
    return literal._replace(once="last" if is_last else "first")


def likely_separator(sample: list[str]) -> str | None:
    """A separator that is never assumed, but sets something like a label apart on each line."""
    for separator, end in ("@", -1), (":", 0), ("#", -1), (" ", 0):
        ends = [line.strip().split(separator)[end] for line in sample if separator in line.strip()]
        if len(ends) == len(sample) and all(re.fullmatch(r"[\w+-]{1,30}", cell) for cell in ends):
            are_numbers = all(cell.lstrip("+-").isdigit() for cell in ends)
            if 1 < len(set(ends)) <= max(len(ends) / (2 if are_numbers else 4), 3 * are_numbers):
                return separator
    return None


def rows(lines: Lines, dialect: Dialect, sample: list[list[str]], width: int) -> Iterator[TableRow]:
    """Yield every row, blank ones too."""
    separator, quote = map(re.escape, dialect[:2])
    quoted_cell = f"(?:^|(?<={separator})){quote}[^{quote}]*(?:{quote}{quote}[^{quote}]*)*{quote}?"
    for line in lines:
        number = lines.number
        if not quote or dialect.quote not in line:
            yield TableRow(number, dialect.split(line))
            continue
        skip = f" {dialect.quote}" in line
        skip = skip and bool(re.search(f"(^|{separator}) +{quote}", re.sub(quoted_cell, "", line)))
        taken = [line]
        try:
            cells, problem = dialect.parse(_continued(lines, taken, number), skip=skip) or [], None
        except csv.Error as error:
            cells, problem = [], error
        # A TSV may quote nothing at all, and then a quote is a character like any other.
        if dialect.separator == "\t" and (problem or _is_stray(cells, taken, sample, width)):
            if taken[1:] and not problem:
                rows_meant = "each line up to there is a whole row, so they are read as rows"
                warn(
                    lines.place(number),
                    f"a quote closes only on line {lines.number}, but {rows_meant}",
                )
            lines.put_back(taken[1:])
            cells = dialect.split(line)
        elif problem:
            raise DataError(
                f"{lines.place(number)}: a quoted text is not closed properly ({problem}); "
                'write a quote inside quotes twice, or say --quote "" if nothing is quoted'
            )
        yield TableRow(number, cells)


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


def _is_stray(cells: list[str], taken: list[str], sample: list[list[str]], width: int) -> bool:
    """Whether a quoted text has swallowed whole rows, with labels like the sample's."""
    if len(taken) == 1:
        return len(cells) < width == taken[0].count("\t") + 1
    others = [line.rstrip("\r\n").split("\t") for line in taken if not line.isspace()]
    known = {pair for row in sample for pair in enumerate(row) if pair[1].strip()}
    labelled = sum(not known.isdisjoint(enumerate(row)) for row in others)
    # A program that writes a header also quotes properly, so there it takes more to be sure.
    enough = 4 if any(map(is_usual, sample[0])) else 2
    return all(len(row) >= width for row in others) and labelled >= enough
