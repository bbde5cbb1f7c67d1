"""The files that a command writes: checked before any work, and written all or nothing."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Callable

from ..readers.lines import STANDARD_INPUT
from ..readers.sources import expanded
from ..store import model_file
from ..store.locking import fingerprint, locked
from .console import abandon_output, message
from .models import Model
from .privacy import allowed_mode


def check_output(output: str, inputs: Iterable[str], is_a_model: bool = False) -> None:
    """Refuse an output that cannot be written, or would destroy an input or an unlike file."""
    target = os.path.realpath(output)
    if os.path.isdir(target) or not os.path.isdir(os.path.dirname(target)):
        raise ValueError(f"cannot write {output}; name a file in a folder that exists")
    if any(_is_part_of(path, target) for path in expanded(list(inputs))):
        raise ValueError(f"writing {output} would overwrite or join the input; name another file")
    if os.path.isfile(target):
        _check_may_be_replaced(output, is_a_model)


def _check_may_be_replaced(path: str, by_a_model: bool) -> None:
    if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise ValueError(f"{path} is read-only, so it is left alone; make it writable, or copy it")
    if os.path.getsize(path) and model_file.is_a_model(path) != by_a_model:
        kind = "is not a model" if by_a_model else "is a model"
        raise ValueError(f"{path} {kind}, so it is left alone; name another file, or delete it")


def _is_part_of(source: str, target: str) -> bool:
    if os.path.isdir(source):
        return target.startswith(os.path.join(os.path.realpath(source), ""))
    with suppress(OSError):
        status = os.fstat(0) if source == STANDARD_INPUT else os.stat(source)
        return os.path.isfile(target) and os.path.samestat(status, os.stat(target))
    return False


@contextmanager
def changing(path: str, sources: Iterable[str]) -> Iterator[Callable[[Model], None]]:
    """Hold a model file for the length of a command, and give the function that saves it."""
    with locked(path, lambda: message(f"waiting for another command to finish with {path}")):
        before = fingerprint(path)

        def save(model: Model) -> None:
            if fingerprint(path) != before:
                raise ValueError(
                    f"{path} was changed meanwhile, so it is left alone; run this again"
                )
            model_file.write(path, model.to_json(), allowed_mode(path, sources))

        yield save


@contextmanager
def reporting_on(path: str) -> Iterator[None]:
    """The file has been written, so the status must be 0, whatever becomes of the report."""
    try:
        yield
        sys.stdout.flush()
    except (OSError, KeyboardInterrupt) as error:
        abandon_output()
        if not isinstance(error, BrokenPipeError):
            message(f"warning: {path} was written, but the report was cut short: {error}")
