"""The data that a command was given, and the report on how it was read."""

from __future__ import annotations

import os
import unicodedata
import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import tee
from typing import Any

from ..bayes.counts import Label
from ..readers.cells import is_number
from ..readers.datasets import read_records
from ..readers.labels import loosely, with_checked_labels
from ..readers.lines import DataError, Record, warn
from ..readers.log import Log, Reading
from ..readers.options import Options
from ..render.text import printable, shorten
from ..tagger import TextTagger, classifier_of
from .console import amount, counted
from .models import Model

MOST_FILES_SHOWN = 20
FLAGS = "label", "header", "encoding", "format", "separator", "quote"


class Input:
    """Read once. `log` then says what was found in each file."""

    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.log = Log()

    def records(
        self, labelled: bool, blank_lines: bool = False, tags: bool = False
    ) -> Iterator[Record]:
        """The records, as the flags describe them."""
        options = self._options()._replace(labelled=labelled, blank_lines=blank_lines, tags=tags)
        return read_records(self.arguments.data, options, self.log)

    def _options(self) -> Options:
        given = vars(self.arguments)
        flags = {name: given[name] for name in FLAGS if given.get(name) is not None}
        return Options(given.get("text") or (), keys=given.get("key") or (), **flags)

    def unlabelled(self) -> list[str] | None:
        """The texts of --unlabelled. Each file is read with the data's flags, if they fit it."""
        if not self.arguments.unlabelled:
            return None
        alike = self._options()._replace(labelled=False, label=None, keys=())
        texts = []
        for path in self.arguments.unlabelled:
            options = (
                alike
                if _can_read(path, alike)
                else Options(encoding=alike.encoding, labelled=False)
            )
            records = counted(read_records([path], options, self.log), "read")
            texts += [record.text for record in records]
        return texts

    def examples(self, model: Model | None = None) -> Iterator[Record]:
        """Labelled records, with labels of the type that the model has. A tagger's are lists."""
        are_tags = isinstance(model, TextTagger) or getattr(self.arguments, "tags", False)
        own = {str(label): label for label in (classifier_of(model).classes_ if model else ())}
        classes, record = list(own.values()), None

        def converted(label: Label, place: str) -> Label:
            if str(label) not in own:
                own[str(label)] = _converted(str(label), place, classes, are_tags)
            return own[str(label)]

        for record in counted(self._labelled(are_tags), "read"):
            if classes and are_tags:
                record = record._replace(label=[converted(t, record.place) for t in record.label])
            elif classes:
                record = record._replace(label=converted(record.label, record.place))
            yield record
        if record is None:
            raise DataError(f"found no documents in {', '.join(self.arguments.data)}")

    def _labelled(self, are_tags: bool) -> Iterator[Record]:
        forced = getattr(self.arguments, "as_label", None)
        if forced is None:
            return self.records(labelled=True, tags=are_tags)
        records = self.records(labelled=False)
        return with_checked_labels(r._replace(label=forced) for r in records if r.text.strip())

    def as_dict(self) -> dict[str, Any]:
        """The report, ready for JSON."""
        return {"read": self.log.readings, "skipped": self.log.skipped}

    def __str__(self) -> str:
        readings = self.log.readings
        lines = [line for reading in readings[:MOST_FILES_SHOWN] for line in _described(reading)]
        if rest := readings[MOST_FILES_SHOWN:]:
            lines.append(
                f"and {sum(r['records'] for r in rest):,} from {amount(len(rest), 'more file')}"
            )
        if self.log.skipped:
            lines.append(
                "skipped " + "; ".join(f"{why}: {n:,}" for why, n in self.log.skipped.items())
            )
        return "\n".join(map(printable, lines))


def _can_read(path: str, options: Options) -> bool:
    if not (os.path.isfile(path) or os.path.isdir(path)):  # A pipe cannot be read twice.
        return True
    with warnings.catch_warnings(), suppress(DataError):
        warnings.simplefilter("ignore")
        next(read_records([path], options, Log()), None)
        return True
    return False


def _described(reading: Reading) -> Iterator[str]:
    line = (
        f"read {amount(reading['records'], 'record')} from {reading['file']} as {reading['format']}"
    )
    if "separator" in reading:
        line += f" with {reading['separator']!r} between cells"
    if "text" in reading:
        line += f"; text: {' + '.join(map(repr, reading['text']))}"
        line += f", label: {reading['label']!r}" if reading["label"] is not None else ""
    yield line
    if first := reading.get("first"):
        label = "" if first["label"] is None else f", labelled {shorten(first['label'], 40)}"
        yield f'  the first is "{shorten(" ".join(first["text"].split()), 70)}"{label}'


def _converted(name: str, place: str, classes: list[Label], are_tags: bool) -> Label:
    """A CSV's "1" is the label 1 of a model trained on numbers, and so is its "1.0"."""
    like = classes[0]
    twin = next((label for label in classes if loosely(str(label)) == loosely(name)), None)
    if twin is not None and (is_number(name) or isinstance(like, bool)):
        if isinstance(like, (str, int)) and not isinstance(like, bool):
            warn(place, f"the label {name!r} is the model's {twin!r}, written another way")
        return twin
    with suppress(ValueError, KeyError):
        label = (
            {"true": True, "false": False}[name.lower()]
            if isinstance(like, bool)
            else type(like)(name)
        )
        slip = "letter case" if str(twin).lower() == name.lower() else "spelling"
        hint = "" if twin is None else f", and differs from {twin!r} only in {slip}"
        if hint or not are_tags:  # Rare tags are often new, and the report lists them.
            warn(place, f"the label {name!r} is new{hint}")
        return label
    raise DataError(f"{place}: the label {name!r} is not like the model's, such as {like!r}")


def label_named(name: str | None, model: Model) -> Label:
    """The model's label that a flag names, whatever its type."""
    name = name and unicodedata.normalize("NFC", name)
    return next((label for label in classifier_of(model).classes_ if str(label) == name), name)


def columns(records: Iterable[Record]) -> tuple[Iterator[str], Iterator[Label]]:
    """Split a stream into texts and labels, to be read side by side."""
    left, right = tee(records)
    return (record.text for record in left), (record.label for record in right)
