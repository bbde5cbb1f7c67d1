"""The command that labels texts."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of
from ..engine.decisions import Classification, checked_costs
from ..readers.lines import Record
from ..render.text import printable
from .console import amount, counted, message, print_json
from .data import Input, label_named
from .outputs import check_output, reporting_on
from .spreadsheet import separator_for, write_rows


class Answer(NamedTuple):
    """What is said of one record, in each of the three forms."""

    line: list[Label]
    fields: dict[str, object]  # For JSON.
    cells: dict[str, object]  # For a table, by their titles.


def predict(arguments: Namespace) -> None:
    """Write a line for each record as soon as it is read, or else one table of them all."""
    data, output = Input(arguments), arguments.output
    if output:
        check_output(output, [arguments.model, *arguments.data])
        separator_for(output)
    answer_to = _Classifying(TextClassifier.load(arguments.model), arguments)
    records = data.records(labelled=False, blank_lines=bool(output))
    if output or not sys.stdout.isatty():
        records = counted(records, "labelled")
    if output:
        return _write_table(output, records, answer_to, data, arguments.json)
    for record in records:
        answer = answer_to(record)
        if arguments.json:
            source = dict(zip(record.titles, record.cells)) if record.is_a_document else {}
            print_json({**answer.fields, **source})
        else:
            print(*map(printable, answer.line), sep="\t", flush=True)


class _Classifying:
    """From a record to its `Answer`. A mail that could not be read gets no label."""

    def __init__(self, model: TextClassifier, arguments: Namespace) -> None:
        self.threshold, self.top = arguments.min_confidence, arguments.top
        self.costs = costs_of(arguments, model)
        self.otherwise = label_named(arguments.otherwise, model)
        if self.threshold:
            _warn_unless_calibrated("--min-confidence", model)
        elif self.otherwise is not None:
            self.threshold = 0
        with core_of(model).read() as predictor:  # No one else has this model, to write to it.
            self.predictor = predictor

    def __call__(self, record: Record) -> Answer:
        threshold = self.threshold if record.is_readable else 0
        answer = self.predictor.classify(record.text, threshold, self.costs)
        ranked = self._ranked(answer)
        fields: dict[str, object] = answer._asdict()
        cells: dict[str, object] = {}
        for rank, (label, probability) in enumerate(ranked, 1):
            suffix = f"_{rank}" if rank > 1 else ""
            cells.update({f"label{suffix}": label, f"probability{suffix}": f"{probability:.6f}"})
        line = [label for label, _ in ranked]
        if answer.label is None:
            line = [self.otherwise] if self.otherwise is not None and record.is_readable else []
        fields["label"] = cells["label"] = line[0] if line else None
        if self.top:
            fields["top"] = answer.top(self.top)
            if self.threshold is not None:  # A row with no label still has its first guess.
                cells["best_guess"] = ranked[0][0]
        if not record.is_readable:
            cells = dict.fromkeys(cells)
        return Answer(line, fields, cells)

    def _ranked(self, answer: Classification) -> list[tuple[Label, float]]:
        """The chosen label, if there is one, and then the likeliest of the others."""
        top = answer.top(self.top or 1)
        if answer.label is None:
            return top
        others = [pair for pair in top if pair[0] != answer.label]
        return [(answer.label, answer.probabilities[answer.label]), *others][: len(top)]


def costs_of(arguments: Namespace, model: TextClassifier) -> dict[Label, float] | None:
    """What --cost says, checked against the model's labels."""
    if not arguments.cost:
        return None
    costs = {label_named(name, model): cost for name, cost in arguments.cost}
    checked_costs(costs, model.classes_)
    _warn_unless_calibrated("--cost", model)
    return costs


def _warn_unless_calibrated(flag: str, model: TextClassifier) -> None:
    if model.calibration_ is None:
        problem = f"{flag} means little on a model that is not calibrated"
        message(f"warning: {problem}; train with --tune, which keeps any settings that you give")


def _write_table(
    output: str, records: Iterable[Record], answer_to: _Classifying, data: Input, as_json: bool
) -> None:
    """The last record may still bring a new column, so the rows wait in a file until then."""
    target = os.path.realpath(output)
    folder = (
        None if os.path.exists(target) and not os.path.isfile(target) else os.path.dirname(target)
    )
    with TemporaryFile("w+", encoding="ascii", dir=folder) as waiting:
        columns, rows = _Columns(), 0
        for record in records:
            print(
                json.dumps([columns.cells_of(record), [*answer_to(record).cells.values()]]),
                file=waiting,
            )
            rows += 1
        added = list(answer_to(Record("", None, "", [], [], is_readable=False)).cells)
        # Where Excel writes semicolons, it also expects them.
        has_semicolons = any(reading.get("separator") == ";" for reading in data.log.readings)
        separator = separator_for(output, ";" if has_semicolons else ",")
        write_rows(output, chain([columns.header(added)], columns.rows(waiting)), separator)
    with reporting_on(output):
        if as_json:
            print_json({"output": output, "rows": rows, **data.as_dict()})
        else:
            print(f"{printable(output)}: {amount(rows, 'row')}\n{data}")


class _Columns:
    """The columns of all the input, in the order in which they came."""

    def __init__(self) -> None:
        # By title, and how many like it came before.
        self.positions: dict[tuple[str, int], int] = {}
        self.titles: list[str] = []  # Those of the last record,
        self.places: list[int] = []  # and their positions.

    def cells_of(self, record: Record) -> list[object]:
        """The record's cells, each in its column."""
        if (titles := list(record.titles)) != self.titles:
            seen: Counter[str] = Counter()
            self.titles, self.places = titles, []
            for title in titles:
                seen[title] += 1
                self.places.append(
                    self.positions.setdefault((title, seen[title]), len(self.positions))
                )
        cells: list[object] = [None] * len(self.positions)
        for place, cell in zip(self.places, record.cells):
            cells[place] = cell
        return cells

    def header(self, added: list[str]) -> list[str]:
        """The titles, and after them some more, renamed if their names are taken."""
        titles = [title for title, _ in self.positions]
        while set(map(str.casefold, titles)).intersection(added):
            added = [f"predicted_{name}" for name in added]
        return titles + added

    def rows(self, waiting: IO[str]) -> Iterator[list[object]]:
        """The rows that were put aside, all of the full width."""
        waiting.seek(0)
        for cells, answer in map(json.loads, waiting):
            yield cells + [None] * (len(self.positions) - len(cells)) + answer
