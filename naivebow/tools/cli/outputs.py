"""The files that a command writes: checked before any work, and written all or nothing.

A command replaces only the kind of file that it writes.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Callable, NamedTuple

from naivebow.render.text import printable
from naivebow.store import model_file
from naivebow.store.atomic import replacing
from naivebow.store.locking import fingerprint, locked
from naivebow.tools.cli.console import message
from naivebow.tools.cli.models import Model
from naivebow.tools.cli.privacy import allowed_mode
from naivebow.tools.readers.lines import STANDARD_INPUT
from naivebow.tools.readers.sources import expanded

START = 1 << 16  # So many bytes of a file show what kind it is.


class Kind(NamedTuple):
    """What a message calls it, and how to tell whether the file at a path is one."""

    name: str
    fits: Callable[[str], bool]


def starting(test: Callable[[bytes], object]) -> Callable[[str], bool]:
    """For a kind that can be told by the start of the file."""

    def fits(path: str) -> bool:
        with open(path, "rb") as file:
            return bool(test(file.read(START)))

    return fits


def _table(header: str) -> Callable[[str], bool]:
    """Our tables start with a byte-order mark. In the pattern, a space stands for the separator."""
    return starting(re.compile(f"\ufeff{header}\r\n".replace(" ", "[,;\t]").encode()).match)


MODEL = Kind("a model", model_file.is_a_model)
REPORT = Kind(
    "a report from evaluate",
    starting(re.compile(rb"(?s)<!DOCTYPE html>.*<h2>Summary</h2>\n<div style=").match),
)
MARKS = Kind("a table of marks", _table(r"file (\w+ )+total note"))
PREDICTIONS = Kind(
    "a table from predict",
    _table(
        r'(("[^"]*"|[^\r\n"])* )?(?P<prefix>(predicted_)*)'  # The user's own columns come first.
        r"(label (?P=prefix)probability( \w*(_\d+|best_guess))*|tags (?P=prefix)scores)"
    ),
)

# Each file that this command has begun to write, with the identity of its draft; or with None,
# once it is known to be in its place.
_drafts: dict[str, os.stat_result | None] = {}


def is_standard_output(path: str) -> bool:
    """Whether the path is -, or a name such as /dev/stdout."""
    with suppress(OSError):
        return path == "-" or _are_one_file(os.stat(path), os.fstat(1))
    return False


def _are_one_file(one: os.stat_result, other: os.stat_result) -> bool:
    """Some network drives give every file the inode 0, which proves nothing."""
    return one.st_ino != 0 and os.path.samestat(one, other)


def check_output(output: str, inputs: Iterable[str], kind: Kind) -> None:
    """Refuse an output that cannot be written, or would destroy an input or an unlike file."""
    if is_standard_output(output):
        return
    target = os.path.realpath(output)
    if os.path.isdir(target) or not os.path.isdir(os.path.dirname(target)):
        raise ValueError(f"cannot write {output}; name a file in a folder that exists")
    if os.path.islink(target):
        raise ValueError(f"cannot write {output}, since its links run in a loop; name another file")
    if any(_is_part_of(path, target) for path in expanded(list(inputs))):
        raise ValueError(f"writing {output} would overwrite or join the input; name another file")
    if not os.path.isfile(target):
        return
    check_writable(output)
    if os.path.getsize(output) and not kind.fits(output):
        found = "is a model" if MODEL.fits(output) else f"is not {kind.name}"
        raise ValueError(f"{output} {found}, so it is left alone; name another file, or delete it")


def check_writable(path: str) -> None:
    """Refuse a read-only file, although a new one could be swapped in for it."""
    if not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise ValueError(f"{path} is read-only, so it is left alone; make it writable first")


def _is_part_of(source: str, target: str) -> bool:
    if os.path.isdir(source):
        return target.startswith(os.path.join(os.path.realpath(source), ""))
    with suppress(OSError):
        status = os.fstat(0) if source == STANDARD_INPUT else os.stat(source)
        is_the_same = os.path.realpath(source) == target or _are_one_file(status, os.stat(target))
        return is_the_same and os.path.isfile(target)
    return False


@contextmanager
def writing(path: str, sources: Iterable[str]) -> Iterator[IO[bytes]]:
    """The command's output. `sources` are the files whose words it holds."""
    with _opened(path, sources) as file:
        if not file.isatty():
            yield file
            return
        content = io.BytesIO()
        yield content
        file.write(_for_a_terminal(content.getvalue()))


def _for_a_terminal(content: bytes) -> bytes:
    """Escape all control characters but tabs and the ends of lines."""
    pieces = re.split(r"(\t|\r?\n)", content.decode("utf-8-sig", "backslashreplace"))
    pieces[::2] = map(printable, pieces[::2])
    return "".join(pieces).encode()


@contextmanager
def _opened(path: str, sources: Iterable[str]) -> Iterator[IO[bytes]]:
    if is_standard_output(path):
        yield sys.stdout.buffer
        sys.stdout.flush()
        sys.stdout = sys.stderr  # The report must not mix with it. `main` puts this back.
        return
    with replacing(path, allowed_mode(path, sources)) as file:
        _drafts[path] = os.fstat(file.fileno())
        yield file
    if os.path.isfile(path):
        _drafts[path] = None


def written_file() -> str | None:
    """The output, if it is in its place. We ask the disk, since a signal may come at any moment."""
    while _drafts:
        path, draft = _drafts.popitem()
        if draft is None or (os.path.isfile(path) and _are_one_file(draft, os.stat(path))):
            return path
    return None


@contextmanager
def changing(path: str, sources: Iterable[str]) -> Iterator[Callable[[Model], None]]:
    """Lock a model file for the length of a command, and give the function that saves it."""
    with locked(path, lambda: message(f"waiting for another command to finish with {path}")):
        before = fingerprint(path)

        def save(model: Model) -> None:
            content = model_file.content_of(path, model.to_json())
            if fingerprint(path) != before:
                raise ValueError(f"{path} was changed meanwhile, so it is left alone; try again")
            with writing(path, sources) as file:
                file.write(content)

        yield save
