"""One reader for each format. Each takes an open file's lines, and yields its records."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..bayes.counts import Label
from . import names
from .columns import Layout, Wanted, choose, find_layout, is_plain_header
from .delimited import Row, find_separator, rows, usual_width
from .lines import LONGEST_RECORD, DataError, Lines, Record

SAMPLE = 200  # Rows. Enough to tell labels from texts.
FASTTEXT_PREFIX = "__label__"


def read_lines(lines: Lines, label: Label) -> Iterator[Record]:
    """A text on each line. A blank line is a text to predict, but not one to learn."""
    for line in lines:
        if label is None or not line.isspace():
            yield Record(line.rstrip("\r\n"), label, lines.place())


def read_fasttext(lines: Lines, wanted: Wanted) -> Iterator[Record]:
    """fastText's lines: `__label__spam win money now`."""
    for line, _, place in read_lines(lines, "" if wanted.labelled else None):
        words = line.split()
        labels = {w.removeprefix(FASTTEXT_PREFIX) for w in words if w.startswith(FASTTEXT_PREFIX)}
        if wanted.labelled and len(labels) != 1:
            raise DataError(
                f"{place}: this line has {len(labels)} labels, and naive Bayes takes exactly one; "
                f"keep one {FASTTEXT_PREFIX} on each line"
            )
        text = " ".join(word for word in words if not word.startswith(FASTTEXT_PREFIX))
        yield Record(text, min(labels, default=None), place)


def read_json_lines(lines: Lines, wanted: Wanted) -> Iterator[Record]:
    """A JSON object on each line. Its keys are chosen as a table's columns are."""
    objects = _objects(lines)
    sample = list(islice(objects, 1))
    if not sample:
        return
    keys = list(sample[0][0])
    if not is_plain_header(Row(1, keys), wanted):
        sample += islice(objects, SAMPLE)
    columns = [[str(o[key]) for o, _ in sample if o.get(key) is not None] for key in keys]
    # Named keys need no second opinion, which one record could not give.
    chosen = choose(keys, columns if len(sample) > 1 else [["?"]] * len(keys), wanted, lines.name)
    text_key, label_key = (None if i is None else keys[i] for i in chosen)
    for record, place in chain(sample, objects):
        text = _value(record, text_key, place)
        if not isinstance(text, str):
            raise DataError(f"{place}: {text_key!r} is {json.dumps(text)[:30]}; write a string")
        yield Record(text, None if label_key is None else _value(record, label_key, place), place)


def _objects(lines: Lines) -> Iterator[tuple[dict[str, Any], str]]:
    for line, _, place in read_lines(lines, ""):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too large or too deep")
            raise DataError(
                f"{place}: {line[:20]!r} is not a whole JSON object ({reason}); "
                "write one on each line, with no list round them"
            ) from None
        if not isinstance(record, dict):
            raise DataError(f"{place}: not a JSON object; write one object on each line")
        yield record, place


def _value(record: dict[str, Any], key: Any, place: str) -> Any:
    for name in [key] if key in record else record:
        if names.plain(name) == names.plain(key):
            return record[name]
    raise DataError(f"{place}: there is no {key!r} here; give every line the same keys")


def read_table(lines: Lines, wanted: Wanted, preferred: str) -> Iterator[Record]:
    """CSV or TSV. `preferred` is the separator that the file's name suggests."""
    # Unlabelled input with a plain header needs no sample, so a pipe can be answered at once.
    ahead = lines.peek(1)
    separator = find_separator(ahead, preferred)
    first = Row(1, "".join(ahead).replace('"', "").split(separator or preferred))
    quick = not wanted.labelled and separator is not None and is_plain_header(first, wanted)
    if not quick:
        ahead = lines.peek(SAMPLE)
        one_column = not wanted.labelled and is_plain_header(Row(1, ahead[:1]), wanted)
        separator = None if one_column else find_separator(ahead, preferred)
    if not ahead:
        return
    if separator is None and wanted.labelled:
        raise DataError(
            f"{lines.name}: found no label beside the text; separate them by a tab, a comma or a "
            "semicolon, or say --format lines if the file's name is the label"
        )
    width = usual_width(ahead, separator) if separator else 1
    separator = separator or preferred
    stream = rows(lines, separator, width)
    start = _first_rows(stream, 1 if quick else SAMPLE)
    if not any(row.filled for row in start):
        return
    layout = find_layout([row for row in start if row.filled], wanted, width, lines.name)
    if layout.header:
        if title := [row for row in start if row.filled and row.number < layout.header.number]:
            _warn(lines, title[0], f"skipped {len(title)} lines above the header, as a title")
        start = [row for row in start if row.number > layout.header.number]
    yield from _records(chain(start, stream), layout, separator, lines)


def _first_rows(stream: Iterator[Row], count: int) -> list[Row]:
    taken, size = [], 0
    for row in stream:
        taken.append(row)
        count, size = count - bool(row.filled), size + 1 + sum(map(len, row.cells))
        if not count or size > LONGEST_RECORD:
            break
    return taken


def _records(data: Iterator[Row], layout: Layout, separator: str, lines: Lines) -> Iterator[Record]:
    header, text, label, width = layout
    spilled, first_spill, seen = 0, None, set[str]()
    for row in data:
        cells, place = row.cells, lines.place(row.number)
        if not any(map(str.strip, cells)) and width > 1:
            continue
        if header and width > 1 and cells == header.cells:
            _warn(lines, row, "skipped a repeat of the header")
            continue
        if any(map(str.strip, cells[width:])):
            while not cells[-1]:
                cells.pop()
            if text != width - 1:
                raise DataError(
                    f"{place}: {len(cells)} cells where the table has {width}; "
                    f"put quotes round a text that holds {separator!r}"
                )
            cells[text:] = [separator.join(cells[text:])]
            spilled, first_spill = spilled + 1, first_spill or row
        if len(cells) <= max(text, label or 0):
            raise DataError(f"{place}: {len(cells)} of {width} cells; complete or delete the row")
        if label is not None:
            seen.add(cells[label])
            later = (line.split(separator) for line in cells[text].split("\n")[1:])
            if any(len(parts) >= width and parts[label] in seen for parts in later):
                _warn(lines, row, "this quoted text seems to hold other rows; check its quotes")
        yield Record(cells[text], None if label is None else cells[label], place)
    if first_spill:
        _warn(lines, first_spill, f"a text runs on past its column; rejoined {spilled} such rows")


def _warn(lines: Lines, row: Row, message: str) -> None:
    warnings.warn(f"{lines.place(row.number)}: {message}", stacklevel=2)
