"""The data that a command was given, and the report on how it was read."""

from __future__ import annotations

import unicodedata
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import tee

from ..bayes.counts import Label
from ..classifier import TextClassifier
from ..readers.datasets import Reading, read_records
from ..readers.labels import loosely, with_checked_labels
from ..readers.layout import Options, is_number
from ..readers.lines import DataError, Record, warn
from ..render.text import printable
from .console import amount, counted

MOST_FILES_SHOWN = 20


class Input:
    """Read once. `log` then says what was found in each file."""

    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.log: list[Reading] = []

    def records(self, labelled: bool, blank_lines: bool = False) -> Iterator[Record]:
        """The records, as the flags describe them."""
        given = vars(self.arguments)
        flags = [given.get(name) for name in Options._fields[1:-2]]
        options = Options._make([given["text"] or (), *flags, labelled, blank_lines])
        return read_records(given["data"], options, self.log)

    def examples(self, model: TextClassifier | None = None) -> Iterator[Record]:
        """Labelled records, with labels of the type that the model has."""
        forced = getattr(self.arguments, "as_label", None)
        records = self.records(labelled=forced is None)
        if forced is not None:
            records = with_checked_labels(
                r._replace(label=forced) for r in records if r.text.strip()
            )
        own = {str(label): label for label in (model.classes_ if model else ())}
        classes, record = list(own.values()), None
        for record in counted(records, "read"):
            if classes and str(record.label) not in own:
                own[str(record.label)] = _converted(record, classes)
            yield record._replace(label=own[str(record.label)]) if classes else record
        if record is None:
            raise DataError(f"found no documents in {', '.join(self.arguments.data)}")

    def __str__(self) -> str:
        lines = []
        for reading in self.log[:MOST_FILES_SHOWN]:
            records = amount(reading["records"], "record")
            line = f"read {records} from {reading['file']} as {reading['format']}"
            if "separator" in reading:
                line += f" with {reading['separator']!r} between cells"
            if "text" in reading:
                line += f"; text: {' + '.join(map(repr, reading['text']))}"
                line += f", label: {reading['label']!r}" if reading["label"] is not None else ""
            lines.append(printable(line))
        if rest := self.log[MOST_FILES_SHOWN:]:
            files = amount(len(rest), "more file")
            lines.append(f"and {sum(r['records'] for r in rest):,} from {files}")
        return "\n".join(lines)


def _converted(record: Record, classes: list[Label]) -> Label:
    """A CSV's "1" is the label 1 of a model trained on numbers, and so is its "1.0"."""
    name, like = str(record.label), classes[0]
    twin = next((label for label in classes if loosely(str(label)) == loosely(name)), None)
    if twin is not None and (is_number(name) or isinstance(like, bool)):
        if isinstance(like, (str, int)) and not isinstance(like, bool):
            warn(record.place, f"the label {name!r} is the model's {twin!r}, written another way")
        return twin
    with suppress(ValueError, KeyError):
        label = (
            {"true": True, "false": False}[name.lower()]
            if isinstance(like, bool)
            else type(like)(name)
        )
        slip = "letter case" if str(twin).lower() == name.lower() else "spelling"
        hint = "" if twin is None else f", and differs from {twin!r} only in {slip}"
        warn(record.place, f"the label {name!r} is new{hint}")
        return label
    raise DataError(f"{record.place}: the label {name!r} is not like the model's, such as {like!r}")


def label_named(name: str | None, model: TextClassifier) -> Label:
    """The model's label that a flag names, whatever its type."""
    name = name and unicodedata.normalize("NFC", name)
    return next((label for label in model.classes_ if str(label) == name), name)


def columns(records: Iterable[Record]) -> tuple[Iterator[str], Iterator[Label]]:
    """Split a stream into texts and labels, to be read side by side."""
    left, right = tee(records)
    return (record.text for record in left), (record.label for record in right)
