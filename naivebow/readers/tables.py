"""CSV, TSV and their like: settle the layout from a sample, then stream the records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from .delimited import Dialect, find_dialect, likely_separator, rows
from .layout import SAMPLE, Options, TableRow, choose, columns_of, find_header
from .lines import LONGEST_RECORD, DataError, Lines, Record, warn


class Layout(NamedTuple):
    """Where the texts and the labels are."""

    header: list[str] | None
    titles: list[str]  # Up to the last column that has a name.
    texts: list[int]
    label: int | None


def read_table(lines: Lines, options: Options, preferred: str) -> Iterator[Record]:
    """`preferred` is the separator that the file's name suggests."""
    # Unlabelled input with a plain header needs no sample, so a pipe can be answered at once.
    ahead = lines.peek(1)
    dialect = find_dialect(ahead, options, preferred)
    is_named = (
        dialect and not options.labelled and any(map(options.is_named_by, dialect.loosely(ahead)))
    )
    size = 1 if is_named and not lines.stream.seekable() else SAMPLE
    ahead = lines.peek(size)
    if not ahead:
        return
    if not is_named:
        is_one_column = not options.labelled and options.is_named_by(ahead[:1])
        dialect = None if is_one_column else find_dialect(ahead, options, preferred)
    guess = None if options.separator else likely_separator(ahead)
    is_numbered = (
        guess == " " and ahead[0][0] in "+-0123456789" and not any("\t" in a for a in ahead)
    )
    if options.labelled and (dialect is None or is_numbered):
        fix = (
            f'say --separator "{guess}"' if guess else "put a tab between them, or say --separator"
        )
        raise DataError(
            f"{lines.name}: found no label beside the text; {fix}, or --format lines if the "
            "file's name is the label"
        )
    sample = dialect.loosely(ahead) if dialect else []
    widths = Counter(len(row) for row in sample if len(row) > 1)
    width = max(sorted(widths), key=widths.__getitem__, default=1)
    dialect = dialect or Dialect(preferred, '"' if options.quote is None else options.quote)
    # R leaves the column of its row names out of the header.
    is_from_r = ahead[0].startswith('"') and bool(sample[1:]) and len(sample[0]) > 1
    is_from_r = is_from_r and len(sample[1]) == len(sample[0]) + 1 and ahead[1].startswith('"')
    width = len(sample[1]) if is_from_r else width
    stream = rows(lines, dialect._replace(backslashes=is_from_r), sample or [[]], width)
    start = _first_rows(stream, size)
    if any(row.filled for row in start):
        if is_from_r:
            start[0].cells.insert(0, "")
        layout, start = _settled(start, options, width, lines)
        lines.settled["separator"] = dialect.separator
        yield from _records(chain(start, stream), layout, dialect.separator, options, lines)


def _first_rows(stream: Iterator[TableRow], count: int) -> list[TableRow]:
    taken, size = [], 0
    for row in stream:
        taken.append(row)
        count, size = count - bool(row.filled), size + 1 + sum(map(len, row.cells))
        if not count or size > LONGEST_RECORD:
            break
    return taken


def _settled(
    start: list[TableRow], options: Options, width: int, lines: Lines
) -> tuple[Layout, list[TableRow]]:
    """The layout, and those of the first rows that are data."""
    sample = [row for row in start if row.filled]
    position = find_header(sample, options, width, lines.name)
    if position is None:
        titles = [f"column {number + 1}" for number in range(width)]
        texts, label = choose([], columns_of(sample, width), options, lines.name)
        if not options.labelled and options.header is None and not options.texts:
            read = f"only column {texts[0] + 1}" if width > 1 else "the first line too"
            fix = "--format lines for whole lines" if width > 1 else "--header if it is one"
            warn(lines.name, f"found no header, so read {read} as text; say {fix}, or --no-header")
        layout = Layout(None, titles, texts, label)
    else:
        header, above, below = sample[position], sample[:position], sample[position + 1 :]
        titles = [cell.strip() for cell in header.cells]
        while len(titles) > 1 and not titles[-1]:
            titles.pop()
        columns = columns_of(below, len(titles))
        layout = Layout(header.cells, titles, *choose(titles, columns, options, lines.name))
        _check_title(above, below, len(titles), lines)
        start = [row for row in start if row.number > header.number]
    label_title = None if layout.label is None else titles[layout.label]
    lines.settled.update(text=[titles[i] for i in layout.texts], label=label_title)
    return layout, start


def _check_title(above: list[TableRow], below: list[TableRow], width: int, lines: Lines) -> None:
    """Rows above the header are a title, unless they are whole and share a cell with the data."""
    whole = [row for row in above if row.filled == width > 1]
    data = {pair for row in below for pair in enumerate(row.cells)}
    if len(whole) > 2 or any(not data.isdisjoint(enumerate(row.cells)) for row in whole):
        raise DataError(
            f"{lines.place(whole[0].number)}: {len(whole)} whole rows stand above the header; "
            "move the header to the top, or delete them if they are a title"
        )
    if above:
        warn(
            lines.place(above[0].number), f"skipped {len(above)} lines above the header, as a title"
        )


def _records(
    data: Iterator[TableRow], layout: Layout, separator: str, options: Options, lines: Lines
) -> Iterator[Record]:
    header, titles, texts, label = layout
    width, spills, seen = len(titles), list[int](), set[str]()
    for number, cells in data:
        place = lines.place(number)
        if width > 1 and not any(map(str.strip, cells)):
            if options.labelled or not (cells[1:] or options.blank_lines):
                continue
            cells = [""] * width
        if width > 1 and cells == header:
            warn(place, "skipped a repeat of the header")
            continue
        if any(map(str.strip, cells[width:])):
            while not cells[-1]:
                cells.pop()
            if width - 1 not in texts:
                raise DataError(
                    f"{place}: {len(cells)} cells where the table has {width}; "
                    f"put quotes round a text that holds {separator!r}"
                )
            cells[width - 1 :] = [separator.join(cells[width - 1 :])]
            spills.append(number)
        if len(cells) <= max(*texts, label or 0):
            raise DataError(f"{place}: {len(cells)} of {width} cells; complete or delete the row")
        text = "\n".join([cells[i] for i in texts])
        if label is not None:
            seen.add(cells[label])
            later = (line.split(separator) for line in text.split("\n")[1:])
            if any(len(parts) >= width and parts[label] in seen for parts in later):
                warn(place, 'this quoted text seems to hold other rows; if it does, say --quote ""')
        yield Record(text, None if label is None else cells[label], place, titles, cells)
    if spills:
        warn(
            lines.place(spills[0]),
            f"a text runs on past its column; rejoined {len(spills)} such rows",
        )
