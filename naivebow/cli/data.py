"""The data and the output files that a command was given."""

from __future__ import annotations

import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import tee
from typing import Callable

from ..bayes.counts import Label
from ..classifier import TextClassifier
from ..readers.columns import Wanted
from ..readers.datasets import read_records
from ..readers.lines import STANDARD_INPUT, DataError, Record
from ..store.locking import fingerprint, locked
from .console import counted, message


def examples(arguments: Namespace, model: TextClassifier | None = None) -> Iterator[Record]:
    """Read labelled records, with labels of the type that the model has."""
    wanted = Wanted(arguments.text, arguments.label, arguments.header)
    records = read_records(arguments.data, wanted, arguments.encoding, arguments.format)
    classes = list(model.classes_) if model else []
    own, folded = {str(c): c for c in classes}, {str(c).casefold(): c for c in classes}
    record = None
    for record in counted(records, "read"):
        name = str(record.label)
        if classes and name not in own:
            own[name] = _converted(record, classes[0])
            if own[name] not in classes:
                twin = folded.get(name.casefold())
                hint = "" if twin is None else f", and differs from {twin!r} only in letter case"
                warnings.warn(f"{record.place}: the label {name!r} is new{hint}", stacklevel=2)
        yield record._replace(label=own[name]) if classes else record
    if record is None:
        raise DataError(f"found no documents in {', '.join(arguments.data)}")


def _converted(record: Record, like: Label) -> Label:
    """A CSV's "1" is the label 1 of a model trained on numbers."""
    name = str(record.label)
    with suppress(ValueError, KeyError):
        is_bool = isinstance(like, bool)
        return {"true": True, "false": False}[name.lower()] if is_bool else type(like)(name)
    raise DataError(f"{record.place}: the label {name!r} is not like the model's, such as {like!r}")


def label_named(name: str | None, model: TextClassifier) -> Label:
    """The model's label that a flag names, whatever its type."""
    return next((label for label in model.classes_ if str(label) == name), name)


def columns(records: Iterable[Record]) -> tuple[Iterator[str], Iterator[Label]]:
    """Split a stream into texts and labels, to be read side by side."""
    left, right = tee(records)
    return (record.text for record in left), (record.label for record in right)


def check_output(output: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work, an output that cannot be written or would destroy an input."""
    target = os.path.realpath(output)
    if os.path.isdir(target) or not os.path.isdir(os.path.dirname(target)):
        raise ValueError(f"cannot write {output}; name a file in a folder that exists")
    for path in inputs:
        inside = os.path.isdir(path) and target.startswith(os.path.join(os.path.realpath(path), ""))
        same = False
        with suppress(OSError):
            source = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else os.stat(path)
            same = os.path.isfile(target) and os.path.samestat(source, os.stat(target))
        if same or inside:
            raise ValueError(
                f"writing {output} would overwrite or join the input; name another file"
            )


@contextmanager
def changing(path: str) -> Iterator[Callable[[TextClassifier], None]]:
    """Hold a model file for the length of a command, and give the function that saves it."""
    with locked(path, lambda: message(f"waiting for another command to finish with {path}")):
        before = fingerprint(path)

        def save(model: TextClassifier) -> None:
            if fingerprint(path) != before:
                raise ValueError(
                    f"{path} was changed meanwhile, so it is left alone; run this again"
                )
            model.save(path)

        yield save
