"""Settle how a table's lines are cut into cells, and cut them."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import tee
from threading import Lock
from typing import Any, NamedTuple

from naivebow.tools.readers.cells import TableRow, is_number
from naivebow.tools.readers.lines import MAX_RECORD_LENGTH, DataError, Lines, warn
from naivebow.tools.readers.names import is_usual
from naivebow.tools.readers.options import Options

SEPARATORS = "\t;,|"  # Where two fit equally, the earlier is meant.

_limit_is_raised = Lock()


class Dialect(NamedTuple):
    """`once` is "first" or "last" where a line is cut only there: a label, and all the rest."""

    separator: str
    quote: str = '"'
    once: str | None = None
    is_from_r: bool = False  # R writes a quote inside quotes as \".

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
        if self.is_from_r:
            lines = (re.sub(r'\\"(?![\t ]"|\r?$)', '""', line) for line in lines)
        options: dict[str, Any] = {"delimiter": self.separator, "quotechar": self.quote}
        options.update(strict=strict, skipinitialspace=skip and self.separator != " ")
        first, again = tee(lines)
        try:
            return next(csv.reader(first, **options), None)
        except csv.Error as error:
            if "field limit" not in str(error):
                raise
        with _limit_is_raised:  # It holds for the whole process, so take turns, and put it back.
            usual = csv.field_size_limit(MAX_RECORD_LENGTH)
            try:
                return next(csv.reader(again, **options), None)
            finally:
                csv.field_size_limit(usual)

    def loosely(self, sample: list[str]) -> list[list[str]]:
        """Parse a sample, which may stop in the middle of a quoted text."""
        rows: list[list[str]] = []
        lines = iter(sample)
        with suppress(csv.Error):
            while (row := self.parse(lines, strict=False)) is not None:
                if any(row):
                    rows.append(row)
        return rows


def first_rows(lines: list[str], options: Options) -> Iterator[list[str]]:
    """The first row, as each possible separator would cut it."""
    for separator in [options.separator] if options.separator else SEPARATORS:
        quote = '"' if options.quote is None else options.quote
        with suppress(csv.Error):
            yield Dialect(separator, "" if separator[1:] else quote).parse(lines, False) or []


def find_dialect(sample: list[str], options: Options, preferred: str) -> Dialect | None:
    """The separator that shows a header, or else gives the most rows of one width.

    >>> find_dialect(["ham;Yes, soon\\n", "spam;Win, win, win\\n"], Options(), ",").separator
    ';'
    """
    quote = '"' if options.quote is None else options.quote
    if options.separator:
        return _given(sample, options.separator, quote, options)
    fit = partial(_fit, sample, options, quote, preferred)
    is_from_r = bool(sample and re.fullmatch(r'("[^"]+" )+"[^"]+"\s*', sample[0]))
    best = " " if is_from_r else max(SEPARATORS, key=fit)
    named, share, _ = fit(best)
    return Dialect(best, quote) if named or share >= 0.5 else None


def _fit(
    sample: list[str], options: Options, quote: str, preferred: str, separator: str
) -> tuple[bool, float, bool]:
    """Whether it shows a header; the share of rows that it cuts alike; whether it is preferred."""
    rows = Dialect(separator, quote).loosely(sample)
    named = any(_is_a_header(row, options) for row in rows[:1] if len(row) > 1)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Prose has commas, so for them a steady width matters. A tab is there on purpose.
    steady = sum(widths.values()) if separator == "\t" else max(widths.values(), default=0)
    is_preferred = separator == preferred and bool(rows) and is_usual(rows[0][0])
    return named, steady / (len(rows) or 1), is_preferred


def _is_a_header(row: list[str], options: Options) -> bool:
    return len(list(filter(is_usual, row))) > 1 or (options.labelled and options.is_named_by(row))


def _given(sample: list[str], separator: str, quote: str, options: Options) -> Dialect:
    """A separator such as a space is in the texts too. Then it is cut at the label's end alone."""
    literal = Dialect(separator, "")
    if len(separator) == 1 and quote:
        is_usual_csv = options.quote is not None or separator in SEPARATORS
        if is_usual_csv or _is_quoted(sample, literal, quote):
            return Dialect(separator, quote)
    rows = literal.loosely(sample)
    if separator in SEPARATORS or (separator != " " and min(map(len, rows), default=0) > 2):
        return literal
    return literal._replace(once=_labels_end(rows, separator, options))


def _is_quoted(sample: list[str], literal: Dialect, quote: str) -> bool:
    if all(line.lstrip().startswith(quote) for line in sample):
        return True
    cells = (cell for line in sample for cell in literal.split(line.strip()))
    return literal.separator != " " and any(cell.startswith(quote) for cell in cells)


def _end_by_flags(options: Options) -> str | None:
    if list(options.labels) in ([1], [2]):
        return "first" if options.labels[0] == 1 else "last"
    if list(options.texts) in ([1], [2]):
        return "first" if options.texts[0] == 2 else "last"
    return None


def _labels_end(rows: list[list[str]], separator: str, options: Options) -> str:
    """As a flag says; or the end that is no punctuation; or whose different cells are shorter.

    >>> _labels_end([["0", "Why", "?"], ["4", "Name", "one", "."]], " ", Options())
    'first'
    """
    if flagged := _end_by_flags(options):
        return flagged
    first, last = ({row[end].strip() for row in rows} for end in (0, -1))
    if all(map(is_number, first)) or any(re.fullmatch(r"[.?!。？！]*", cell) for cell in last):
        if not all(map(is_number, last)):
            return "first"
    first_size, last_size = (sum(map(len, cells)) for cells in (first, last))
    return "last" if last_size < (first_size / 2 if separator == " " else first_size) else "first"


def likely_separator(sample: list[str]) -> str | None:
    """A separator that is never assumed, but sets something like a label apart on each line."""
    for separator, end in ("@", -1), (":", 0), ("#", -1), (" ", 0):
        ends = [line.strip().split(separator)[end] for line in sample if separator in line.strip()]
        if len(ends) == len(sample) and all(re.fullmatch(r"[\w+-]{1,30}", cell) for cell in ends):
            are_numbers = all(cell.lstrip("+-").isdigit() for cell in ends)
            if 1 < len(set(ends)) <= (max(len(ends) / 2, 3) if are_numbers else len(ends) / 4):
                return separator
    return None


def rows(lines: Lines, dialect: Dialect, sample: list[list[str]], width: int) -> Iterator[TableRow]:
    """Yield every row, blank ones too."""
    for row, line in enumerate(lines, lines.number + 1):
        number = lines.number
        if dialect.quote and dialect.quote in line:
            yield TableRow(number, _with_quotes(line, lines, dialect, sample, width), row)
        else:
            yield TableRow(number, dialect.split(line), row)


def _with_quotes(
    line: str, lines: Lines, dialect: Dialect, sample: list[list[str]], width: int
) -> list[str]:
    """The cells of a row that may go on over more lines."""
    number, taken = lines.number, [line]
    skip = _has_a_space_before_a_quote(line, dialect)
    for tidy in str, partial(_trimmed, dialect):
        lines.put_back(taken[1:])
        del taken[1:]
        try:
            cells = dialect.parse(map(tidy, _continued(lines, taken, number)), skip=skip) or []
            problem = None
            break
        except csv.Error as error:
            cells, problem = [], error
    # A TSV may quote nothing at all, and then a quote is a character like any other.
    if dialect.separator == "\t" and (problem or _is_stray(cells, taken, sample, width)):
        if taken[1:] and not problem:
            meant = "each line up to there is a whole row, so they are read as rows"
            warn(lines.place(number), f"a quote closes only on line {lines.number}, but {meant}")
        lines.put_back(taken[1:])
        return dialect.split(line)
    if problem:
        is_whole = len(dialect.split(line)) == width and not _has_quoted_cells(lines, dialect)
        raise DataError(
            f"{lines.place(number)}: a quoted text is not closed properly ({problem}); write a "
            "quote inside quotes twice" + is_whole * ', or say --quote "" if nothing is quoted'
        )
    return cells


def _trimmed(dialect: Dialect, line: str) -> str:
    """As in: "Yes, soon" ,ham. The csv module allows nothing after a closing quote."""
    if dialect.separator.isspace():
        return line
    separator, quote = re.escape(dialect.separator), re.escape(dialect.quote)
    return re.sub(rf"(?<={quote})[ \t]+(?={separator}|\r?$)", "", line)


def _has_quoted_cells(lines: Lines, dialect: Dialect) -> bool:
    """Whether the file's start has a cell between quotes, which --quote "" would leave in it."""
    start = lines.start.decode(lines.encoding, "replace").splitlines()
    cells = (cell.strip() for line in start for cell in dialect.split(line))
    return any(cell[1:] and cell[0] == cell[-1] == dialect.quote for cell in cells)


def _has_a_space_before_a_quote(line: str, dialect: Dialect) -> bool:
    """As in: ham, "Yes, soon". Inside a quoted cell that does not count."""
    if f" {dialect.quote}" not in line:
        return False
    separator, quote = re.escape(dialect.separator), re.escape(dialect.quote)
    quoted_cell = f"(?:^|(?<={separator})){quote}[^{quote}]*(?:{quote}{quote}[^{quote}]*)*{quote}?"
    return bool(re.search(f"(^|{separator}) +{quote}", re.sub(quoted_cell, "", line)))


def _continued(lines: Lines, taken: list[str], number: int) -> Iterator[str]:
    """Give the first line, then as many more as the csv reader asks for, noting them."""
    size = len(taken[0])
    yield taken[0]
    for line in lines:
        taken.append(line)
        size += len(line)
        if size > MAX_RECORD_LENGTH:
            raise lines.too_long(number)
        yield line


def _is_stray(cells: list[str], taken: list[str], sample: list[list[str]], width: int) -> bool:
    """Whether a quoted text has swallowed whole rows, with labels like the sample's."""
    if len(taken) == 1:
        return len(cells) < width == taken[0].count("\t") + 1
    others = [line.rstrip("\r\n").split("\t") for line in taken if not line.isspace()]
    known = {pair for row in sample for pair in enumerate(row) if pair[1].strip()}
    labelled = len([row for row in others if not known.isdisjoint(enumerate(row))])
    # A program that writes a header also quotes properly, so there it takes more to be sure.
    enough = 4 if any(map(is_usual, sample[0])) else 2
    return all(len(row) >= width for row in others) and labelled >= enough
