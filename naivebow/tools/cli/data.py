"""The data that a command was given, and the report on how it was read."""

from __future__ import annotations

import os
import unicodedata
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, tee
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.classifier import core_of
from naivebow.render.text import printable, shorten
from naivebow.tagger import TextTagger, classifier_of
from naivebow.tools.cli.console import amount, counted, show_warnings
from naivebow.tools.cli.models import Model
from naivebow.tools.readers.datasets import read_records
from naivebow.tools.readers.labels import loosely, whole, with_checked_labels
from naivebow.tools.readers.lines import DataError, NoLabelsError, Record, warn
from naivebow.tools.readers.log import Log, Reading
from naivebow.tools.readers.options import Columns, Options
from naivebow.tools.readers.sources import expanded

MAX_FILES_SHOWN = 20
FLAGS = "header", "encoding", "format", "separator", "quote", "tag_separator"
FROM_TEXT: dict[type, Callable[[str], Label]] = {
    str: str,
    int: lambda name: int(whole(name)),
    float: float,
    bool: lambda name: name.lower() == "true",
}


class Input:
    """Read once. `log` then says what was found in each file."""

    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.log = Log()
        given = vars(arguments)
        flags = {name: given[name] for name in FLAGS if given.get(name) is not None}
        texts, labels, keys = (given.get(name) or () for name in ("text", "label", "key"))
        self.options = Options(texts, list(dict.fromkeys(labels)), keys=keys, **flags)
        data = set(map(os.path.realpath, expanded(given.get("data", []))))
        pools = map(os.path.realpath, expanded(given.get("unlabelled") or []))
        self.log.pools = {path: [] for path in pools if path in data}

    def records(self, model: Model | None, **needs: Any) -> Iterator[Record]:
        """The records, as the flags and the model describe them."""
        saved = model and core_of(classifier_of(model)).fitted().columns
        options = self.options._replace(trained_on=Columns(**(saved or {})), **needs)
        records = read_records(self.arguments.data, options, self.log)
        if not options.labelled:  # A pipe may never end, so its layout's doubts cannot wait.
            first = list(islice(records, 1))
            show_warnings()
            yield from first
        yield from records
        show_warnings()

    def columns(self) -> dict[str, Any] | None:
        """What a model that was trained on this should remember."""
        agreed = {
            role: of_each_file[0]
            for role, of_each_file in zip(("text", "label"), zip(*self.log.columns))
            if len({str(names).casefold() for names in of_each_file}) == 1
        }
        flagged = [role for role in agreed if getattr(self.arguments, role)]
        if not agreed and not self.options.tag_separator:
            return None
        signs = list(self.options.tag_separator)
        return Columns(agreed.get("text", []), agreed.get("label", []), flagged, signs)._asdict()

    def unlabelled(self) -> list[str] | None:
        """The texts of --unlabelled. Each file is read with the data's flags, if they fit it.

        Of a file that is also the data, they are the rows with no label.
        """
        if not self.arguments.unlabelled:
            return None
        alike = self.options._replace(labelled=False, labels=(), keys=())
        texts = [text for pool in self.log.pools.values() for text in pool]
        for path in expanded(self.arguments.unlabelled):
            if os.path.realpath(path) not in self.log.pools:
                plain = Options(encoding=alike.encoding, labelled=False)
                records = read_records([path], alike if _can_read(path, alike) else plain, self.log)
                texts += [record.text for record in counted(records, "read")]
        return texts

    def examples(self, model: Model | None = None) -> Iterator[Record]:
        """Labelled records, with labels of the type that the model has. A tagger's are lists."""
        are_tags = isinstance(model, TextTagger) or getattr(self.arguments, "tags", False)
        by_name = {str(label): label for label in (classifier_of(model).classes_ if model else ())}
        classes, record = list(by_name.values()), None

        def converted(label: Label, place: str) -> Label:
            if str(label) not in by_name:
                by_name[str(label)] = _converted(str(label), place, classes, are_tags)
            return by_name[str(label)]

        for record in counted(self._labelled(model, are_tags, set(by_name)), "read"):
            if classes and are_tags:
                record = record._replace(label=[converted(t, record.place) for t in record.label])
            elif classes:
                record = record._replace(label=converted(record.label, record.place))
            yield record
        if record is None:
            has_rows = self.log.skipped["rows with no label"] or any(self.log.pools.values())
            files = ", ".join(self.arguments.data)
            if has_rows:
                raise NoLabelsError(f"found no row with a label in {files}")
            raise DataError(f"found no documents in {files}")

    def _labelled(self, model: Model | None, are_tags: bool, known: set[str]) -> Iterator[Record]:
        forced = getattr(self.arguments, "as_label", None)
        if forced is None:
            return self.records(model, tags=are_tags, known_labels=known)
        records = self.records(model, labelled=False)
        return with_checked_labels(r._replace(label=forced) for r in records if r.text.strip())

    def as_dict(self) -> dict[str, Any]:
        """The report, ready for JSON."""
        return {"read": self.log.readings, "skipped": self.log.skipped}

    def __str__(self) -> str:
        readings = self.log.readings
        lines = [line for reading in readings[:MAX_FILES_SHOWN] for line in _described(reading)]
        if rest := readings[MAX_FILES_SHOWN:]:
            records = sum(reading["records"] for reading in rest)
            lines.append(f"and {records:,} from {amount(len(rest), 'more file')}")
        if skipped := self.log.skipped:
            lines.append("skipped " + "; ".join(f"{why}: {n:,}" for why, n in skipped.items()))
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
    records = amount(reading["records"], "record")
    line = f"read {records} from {reading['file']} as {reading['format']}"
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
    """A label as the model would have it. A CSV's "1" or "1.0" is its 1, but "3.10" is not 3.1."""
    like = classes[0]
    spelled = str.lower if isinstance(like, bool) else whole
    for label in classes:
        if spelled(str(label)) == spelled(name):
            if not isinstance(like, (bool, float)):
                warn(place, f"the label {name!r} is the model's {label!r}, written another way")
            return label
    with suppress(ValueError):
        label = FROM_TEXT[type(like)](name)
        if spelled(str(label)) == spelled(name):  # So nothing is lost.
            _warn_of_a_new_label(name, place, classes, are_tags)
            return label
    raise DataError(
        f"{place}: the label {name!r} is not like the model's, such as {like!r}; write it as they "
        "are written, or train on labels that are text"
    )


def _warn_of_a_new_label(name: str, place: str, classes: list[Label], are_tags: bool) -> None:
    twin = next((label for label in classes if loosely(str(label)) == loosely(name)), None)
    slip = "letter case" if str(twin).lower() == name.lower() else "spelling"
    hint = "" if twin is None else f", and differs from {twin!r} only in {slip}"
    if hint or not are_tags:  # Rare tags are often new, and the report lists them.
        warn(place, f"the label {name!r} is new{hint}")


def label_named(name: str | None, model: Model) -> Label:
    """The model's label that a flag names, whatever its type."""
    name = name and unicodedata.normalize("NFC", name)
    return next((label for label in classifier_of(model).classes_ if str(label) == name), name)


def new_label(name: str, model: Model) -> Label:
    """A name from the command line, as a label of the type that the model has."""
    classes = list(classifier_of(model).classes_)
    if not name.strip():
        raise ValueError("the new label is empty; give it a name")
    if isinstance(classes[0], str):
        return label_named(name.strip(), model)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It is meant to be new.
        return _converted(name, "NEW", classes, are_tags=False)


def columns(records: Iterable[Record]) -> tuple[Iterator[str], Iterator[Label]]:
    """Split a stream into texts and labels, to be read side by side."""
    left, right = tee(records)
    return (record.text for record in left), (record.label for record in right)
