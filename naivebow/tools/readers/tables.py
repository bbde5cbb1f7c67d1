"""CSV, TSV and their like: settle the layout from a sample, then stream the records."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from naivebow.tools.readers.cells import TableRow, columns_of
from naivebow.tools.readers.columns import Chosen, choose
from naivebow.tools.readers.delimited import Dialect, find_dialect, likely_separator, rows
from naivebow.tools.readers.headers import find_header, is_another_header, lines_above_header
from naivebow.tools.readers.lines import (
    MAX_RECORD_LENGTH,
    DataError,
    Lines,
    NoLabelsError,
    Record,
    warn,
)
from naivebow.tools.readers.options import SAMPLE, Options


class Layout(NamedTuple):
    """Where the texts and the labels are."""

    header: list[str] | None
    titles: list[str]  # Up to the last column that has a name.
    chosen: Chosen


def read_table(lines: Lines, options: Options, preferred: str) -> Iterator[Record]:
    """`preferred` is the separator that the file's name suggests."""
    options = _with_excels_separator(lines, options)
    number, notices = lines.number + 1, lines_above_header(lines, options)
    dialect, size = _dialect(lines, options, preferred)
    ahead = lines.peek(size)
    if not ahead:
        return
    if options.labelled:
        _check_has_labels(ahead, dialect, options, lines.name)
    sample = dialect.loosely(ahead) if dialect else []
    dialect = dialect or Dialect(preferred, '"' if options.quote is None else options.quote)
    above = [TableRow(number, cells) for line in notices for cells in dialect.loosely([line])]
    dialect = dialect._replace(is_from_r=_is_from_r(ahead, sample))
    yield from _read(lines, dialect, above, sample or [[]], size, options)


def _width(sample: list[list[str]]) -> int:
    """The commonest number of cells. A row of one cell may be a title."""
    widths = Counter(len(row) for row in sample if len(row) > 1)
    return max(sorted(widths), key=widths.__getitem__, default=1)


def _read(
    lines: Lines,
    dialect: Dialect,
    above: list[TableRow],
    sample: list[list[str]],
    size: int,
    options: Options,
) -> Iterator[Record]:
    width = len(sample[1]) if dialect.is_from_r else _width(sample)
    stream = rows(lines, dialect, sample, width)
    start = _first_rows(stream, size, lines)
    if not any(row.filled for row in start):
        return
    if dialect.is_from_r:
        start[0].cells.insert(0, "")
    layout, start = _settled(above, start, options, width, lines)
    if width > 1:
        lines.settled["format"] = "tsv" if dialect.separator == "\t" else "csv"
    lines.settled["separator"] = dialect.separator
    yield from _Records(layout, dialect.separator, options, lines).of(chain(start, stream))


def _with_excels_separator(lines: Lines, options: Options) -> Options:
    """A first line such as sep=; is for Excel, and no part of the table."""
    said = re.fullmatch(r'(?i)"?sep=([^\r\n])"?\1* *\r?\n?', "".join(lines.peek(1)))
    if not said:
        return options
    lines.skip(1)
    return options._replace(separator=options.separator or said[1])


def _dialect(lines: Lines, options: Options, preferred: str) -> tuple[Dialect | None, int]:
    """How to cut the lines, or None for one column; and how many rows to settle the layout on."""
    if not options.labelled:
        first = lines.peek(1)
        dialect = find_dialect(first, options, preferred)
        if dialect and any(map(options.is_named_by, dialect.loosely(first))):
            return dialect, lines.at_hand(SAMPLE)  # So a pipe can be answered at once.
        if options.is_named_by(first):
            return None, SAMPLE
    return find_dialect(lines.peek(SAMPLE), options, preferred), SAMPLE


def _check_has_labels(
    ahead: list[str], dialect: Dialect | None, options: Options, file: str
) -> None:
    guess = None if options.separator else likely_separator(ahead)
    numbered = [re.match(r"[+-]?\d{1,3} +[^\t]*$", line) for line in ahead]
    is_numbered = not options.separator and all(numbered)
    if dialect is not None and not (is_numbered and guess == " "):
        return
    fix = "add a column of labels, or say --format lines if the file's name is the label"
    if guess or is_numbered:
        fix = f'say --separator "{guess or " "}", or --format lines if the name is the label'
    elif ahead[5:] and find_dialect(ahead[-5:], options, ","):
        fix = "if the table starts further down, name its columns with --text and --label"
    raise NoLabelsError(f"{file}: found no label column; {fix}")


def _is_from_r(ahead: list[str], sample: list[list[str]]) -> bool:
    """R leaves the column of its row names out of the header."""
    if len(sample) < 2 or not all(line.startswith('"') for line in ahead[:2]):
        return False
    return 1 < len(sample[0]) == len(sample[1]) - 1


def _first_rows(stream: Iterator[TableRow], count: int, lines: Lines) -> list[TableRow]:
    """So many rows that are not blank. If they were all at hand, none is waited for."""
    taken, size = [], 0
    come = lines.start.count(b"\n") if lines.is_pipe and count < SAMPLE else math.inf
    for row in stream:
        taken.append(row)
        size += 1 + sum(map(len, row.cells))
        if row.filled:
            count -= 1
        if not count or size > MAX_RECORD_LENGTH or lines.number >= come:
            break
    return taken


def _settled(
    above: list[TableRow], start: list[TableRow], options: Options, width: int, lines: Lines
) -> tuple[Layout, list[TableRow]]:
    """The layout, and those of the first rows that are data."""
    sample = [row for row in start if row.filled]
    position = 0 if above else find_header(sample, options, width, lines.name)
    if position is None:
        layout = _without_header(sample, options, width, lines.name)
    else:
        layout, last = _with_header(above + sample[:position], sample[position:], options, lines)
        start = [row for row in start if row.number > last]
    texts, labels = ([layout.titles[i] for i in positions] for positions in layout.chosen[:2])
    lines.note_columns(texts, labels, layout.titles if layout.header else ())
    return layout, start


def _without_header(sample: list[TableRow], options: Options, width: int, file: str) -> Layout:
    if options.trained_on.text[1:] and not options.texts and width > 1 + options.labelled:
        trained = " + ".join(map(repr, options.trained_on.text))
        raise DataError(
            f"{file} has no header, and the model was trained on {trained}; give their numbers "
            "with --text, or say --format lines for whole lines"
        )
    chosen = choose([], columns_of(sample, width), options, file)
    if not options.labelled and options.header is None and not options.texts:
        read = f"only column {chosen.texts[0] + 1}" if width > 1 else "the first line too"
        fix = "--format lines for whole lines" if width > 1 else "--header if it is one"
        warn(file, f"found no header, so read {read} as text; say {fix}, or --no-header")
    return Layout(None, [f"column {number + 1}" for number in range(width)], chosen)


def _with_header(
    above: list[TableRow], sample: list[TableRow], options: Options, lines: Lines
) -> tuple[Layout, int]:
    """The layout, and the number of the header's last line."""
    header, *below = sample
    titles = [cell.strip() for cell in header.cells]
    while len(titles) > 1 and not titles[-1]:
        titles.pop()
    try:
        chosen = choose(titles, columns_of(below, len(titles)), options, lines.name)
    except DataError:
        if below or lines.peek(1):
            raise
        chosen = Chosen([0], [], False)  # No row will be read by it.
    if not below and options.labelled:
        warn(lines.name, "it has a header, but no rows")
    _check_title(above, below, len(titles), bool(options.remembered.given_names), lines)
    layout = Layout(header.cells, titles, chosen)
    return layout, _last_header_row(layout, sample, lines).number


def _last_header_row(layout: Layout, sample: list[TableRow], lines: Lines) -> TableRow:
    """A survey may have its questions, and then its codes."""
    last, *below = sample
    for _ in range(2):
        if is_another_header(layout.titles, below, next(iter(layout.chosen.labels), None)):
            last, *below = below
            warn(lines.place(last.number), f"skipped an extra header row: {last.cells[:3]}")
    return last


def _check_title(
    above: list[TableRow], below: list[TableRow], width: int, is_named: bool, lines: Lines
) -> None:
    """Rows above the header are a title, unless they are whole and share a cell with the data."""
    whole = [row for row in above if row.filled == width > 1]
    data = {pair for row in below for pair in enumerate(row.cells)} if whole else set()
    if (whole[2:] and not is_named) or any(data & set(enumerate(row.cells)) for row in whole):
        raise DataError(
            f"{lines.place(whole[0].number)}: {len(whole)} whole rows stand above the header; "
            "move the header to the top, or delete them if they are a title"
        )
    if above:
        skipped = "1 line" if len(above) == 1 else f"{len(above)} lines"
        warn(lines.place(above[0].number), f"skipped {skipped} above the header, as a title")


class _Records:
    """Turns the rows of one table into records."""

    def __init__(self, layout: Layout, separator: str, options: Options, lines: Lines) -> None:
        self.layout, self.separator, self.options, self.lines = layout, separator, options, lines
        self.width = len(layout.titles)
        self.labels_seen: set[str] = set()
        self.rejoined, self.first_rejoined = 0, ""

    def of(self, data: Iterator[TableRow]) -> Iterator[Record]:
        for number, cells, row in data:
            place = self.lines.place(number) + ("" if row == number else f" (row {row})")
            if self.width > 1 and not any(map(str.strip, cells)):
                if not self.options.labelled and (cells[1:] or self.options.blank_lines):
                    yield self._record([""] * self.width, place)
            elif self.width > 1 and cells == self.layout.header:
                warn(place, "skipped a repeat of the header")
            else:
                yield self._record(self._rejoined(cells, place), place)
        if self.rejoined:
            problem = f"a text runs on past its column; rejoined {self.rejoined} such rows"
            warn(self.first_rejoined, problem)

    def _rejoined(self, cells: list[str], place: str) -> list[str]:
        """A text in the last column may hold the separator, with no quotes round it."""
        if not any(map(str.strip, cells[self.width :])):
            return cells
        _, _, (texts, labels, _) = self.layout
        may_run_on = self.width - 1 in texts + labels * self.options.tags
        if len(cells) <= len(self.layout.header or ()) and not may_run_on:
            return cells  # The header has a column with no name, as for notes.
        while not cells[-1]:
            cells.pop()
        if self.width - 1 not in texts:
            raise DataError(
                f"{place}: {len(cells)} cells where the table has {self.width}; "
                f"put quotes round a text or a list of tags that holds {self.separator!r}"
            )
        self.rejoined, self.first_rejoined = self.rejoined + 1, self.first_rejoined or place
        return [*cells[: self.width - 1], self.separator.join(cells[self.width - 1 :])]

    def _record(self, cells: list[str], place: str) -> Record:
        _, titles, chosen = self.layout
        texts, labels, _ = chosen
        if self.options.tags and self.separator.isspace() and max(texts) < len(cells):
            cells = cells + [""] * (self.width - len(cells))  # An editor has trimmed the line.
        if len(cells) <= max(texts + labels):
            raise DataError(
                f"{place}: {len(cells)} of {self.width} cells; complete or delete the row"
            )
        text = "\n".join([cells[i] for i in texts])
        if labels:
            self._check_holds_no_rows(text, cells[labels[0]], labels[0], place)
        if any(cells[self.width :]):
            titles = titles + [""] * (len(cells) - self.width)
        return Record(text, chosen.label([cells[i] for i in labels], titles), place, titles, cells)

    def _check_holds_no_rows(self, text: str, label: str, at: int, place: str) -> None:
        self.labels_seen.add(label)
        later = (line.split(self.separator) for line in text.split("\n")[1:])
        if any(len(parts) >= self.width and parts[at] in self.labels_seen for parts in later):
            warn(place, 'this quoted text seems to hold other rows; if it does, say --quote ""')
