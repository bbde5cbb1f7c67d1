"""The command that labels texts."""

from __future__ import annotations

import json
import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

from naivebow.render.text import printable
from naivebow.tools.cli.answers import Answer, answering
from naivebow.tools.cli.console import amount, counted, print_json
from naivebow.tools.cli.data import Input
from naivebow.tools.cli.models import load
from naivebow.tools.cli.outputs import PREDICTIONS, check_output, is_standard_output
from naivebow.tools.cli.spreadsheet import separator_for, write_rows
from naivebow.tools.readers.lines import STANDARD_INPUT, Record
from naivebow.tools.readers.sources import expanded

DECIMAL = re.compile(r" *[+-]?\d[\d.,' ]{,30}([.,])\d\d? *[%€$]?")  # 1.234 could be either.
# A larger batch is hardly quicker, and takes more memory.
BATCH_TEXTS, BATCH_CHARACTERS = 64, 20_000


def predict(arguments: Namespace) -> None:
    """Write a line for each record, or else one table of them all."""
    data, output = Input(arguments), arguments.output
    if output:
        check_output(output, [arguments.model, *arguments.data], PREDICTIONS)
        separator_for(output)
    model = load(arguments.model)
    answer_to = answering(model, arguments)
    records = data.records(model, labelled=False, blank_lines=bool(output))
    if output or not sys.stdout.isatty():
        records = counted(records, "labelled")
    # A program may wait for each answer before it writes its next text into a pipe.
    is_all_there = output or all(map(_is_on_disk, expanded(arguments.data)))
    batches = _batches(records, BATCH_TEXTS if is_all_there else 1)
    answered = (pair for batch in batches for pair in zip(batch, answer_to(batch)))
    if output:
        [blank] = answer_to([Record("", None, "", [], [], is_readable=False)])
        return _write_table(output, answered, list(blank.cells), data)
    for record, answer in answered:
        if arguments.json:
            source = dict(zip(record.titles, record.cells)) if record.is_a_document else {}
            print_json({**answer.fields, **source})
        else:
            print(*map(printable, answer.line), sep="\t", flush=True)


def _is_on_disk(path: str) -> bool:
    return path != STANDARD_INPUT and (os.path.isfile(path) or os.path.isdir(path))


def _batches(records: Iterable[Record], most: int) -> Iterator[list[Record]]:
    """Many texts are scored more quickly together. Those before a bad record are still answered."""
    batch, size = [], 0
    try:
        for record in records:
            batch.append(record)
            size += len(record.text)
            if len(batch) == most or size > BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except (ValueError, OSError):
        yield batch
        raise
    yield batch


def _write_table(
    output: str, answered: Iterable[tuple[Record, Answer]], added: list[str], data: Input
) -> None:
    """The last record may still bring a new column, so the rows wait in a file until then."""
    arguments = data.arguments
    with TemporaryFile("w+", encoding="ascii", dir=_folder_of(output)) as waiting:
        columns, rows = _Columns(), 0
        for record, answer in answered:
            print(json.dumps([columns.cells_of(record), list(answer.cells.values())]), file=waiting)
            rows += 1
        # Where Excel writes semicolons, it also expects them.
        has_semicolons = any(reading.get("separator") == ";" for reading in data.log.readings)
        separator = separator_for(output, ";" if has_semicolons else ",")
        has_commas = separator != "," and columns.has_decimal_commas(usually=has_semicolons)
        numbers = [i for i, name in enumerate(added) if name.startswith(("probability", "scores"))]
        body = columns.rows(waiting, numbers if has_commas else [])
        sources = [arguments.model, *arguments.data]
        write_rows(output, chain([columns.header(added)], body), separator, sources)
    if arguments.json:
        print_json({"output": output, "rows": rows, **data.as_dict()})
    else:
        print(f"{printable(output)}: {amount(rows, 'row')}\n{data}")


def _folder_of(output: str) -> str | None:
    """A device or a pipe has none that we may write to."""
    target = os.path.realpath(output)
    is_a_device = os.path.exists(target) and not os.path.isfile(target)
    return None if is_a_device or is_standard_output(output) else os.path.dirname(target)


class _Columns:
    """The columns of all the input, in the order in which they came."""

    def __init__(self) -> None:
        # By title, and how many like it came before.
        self.positions: dict[tuple[str, int], int] = {}
        self.titles: list[str] = []  # Those of the last record,
        self.places: list[int] = []  # and their positions.
        self.decimal_signs: set[str] = set()

    def cells_of(self, record: Record) -> list[object]:
        """The record's cells, each in its column."""
        if (titles := list(record.titles)) != self.titles:
            seen: Counter[str] = Counter()
            self.titles, self.places = titles, []
            for title in titles:
                seen[title] += 1
                key = title, seen[title]
                self.places.append(self.positions.setdefault(key, len(self.positions)))
        cells: list[object] = [None] * len(self.positions)
        for place, cell in zip(self.places, record.cells):
            cells[place] = cell
            if isinstance(cell, str) and (number := DECIMAL.fullmatch(cell)):
                self.decimal_signs.add(number[1])
        return cells

    def has_decimal_commas(self, usually: bool) -> bool:
        """Whether the spreadsheet that wrote these cells takes a comma for the decimal point."""
        return "," in self.decimal_signs or (usually and not self.decimal_signs)

    def header(self, added: list[str]) -> list[str]:
        """The titles, and after them some more, renamed if their names are taken."""
        titles = [title for title, _ in self.positions]
        while set(map(str.casefold, titles)).intersection(added):
            added = [f"predicted_{name}" for name in added]
        return titles + added

    def rows(self, waiting: IO[str], with_commas: list[int]) -> Iterator[list[object]]:
        """The rows that were put aside, all of the full width. Some answers get decimal commas."""
        waiting.seek(0)
        for cells, answer in map(json.loads, waiting):
            for i in with_commas:
                answer[i] = answer[i] and answer[i].replace(".", ",")
            yield cells + [None] * (len(self.positions) - len(cells)) + answer
