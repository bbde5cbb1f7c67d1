"""A file that holds words from other files is no more readable than they are."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from naivebow.store.atomic import ANY_MODE
from naivebow.tools.cli.console import message
from naivebow.tools.readers.lines import STANDARD_INPUT
from naivebow.tools.readers.sources import expanded


def allowed_mode(output: str, sources: Iterable[str]) -> int:
    """The bits that the output's mode may have."""
    if os.name != "posix":  # Windows gives a new file the rights of its folder.
        return ANY_MODE
    target = Path(output).resolve()
    allowed, group = ANY_MODE, _group_of(target)
    for status in _guards(expanded(list(sources)), target):
        needed = stat.S_IXOTH if stat.S_ISDIR(status.st_mode) else stat.S_IROTH
        if not status.st_mode & needed:
            allowed &= ~stat.S_IRWXO
        if not status.st_mode & (needed << 3 if status.st_gid == group else needed):
            allowed &= ~stat.S_IRWXG
    if target.is_file() and stat.S_IMODE(target.stat().st_mode) & ~allowed:
        message(f"warning: {output} becomes as private as its input; use chmod to share it")
    return allowed


def _group_of(target: Path) -> int:
    """The group that the file has, or will get."""
    if target.exists():
        return target.stat().st_gid
    folder = target.parent.stat()
    return folder.st_gid if folder.st_mode & stat.S_ISGID else os.getegid()


def _guards(sources: list[str], target: Path) -> Iterator[os.stat_result]:
    """Each file, and each folder on the way to it that is not also on the way to the target."""
    for source in sources:
        with suppress(OSError):
            status = os.fstat(0) if source == STANDARD_INPUT else os.stat(source)
            if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
                continue  # The mode of a pipe says nothing of what comes through it.
            yield status
            if source != STANDARD_INPUT:
                yield from map(os.stat, set(Path(source).resolve().parents) - set(target.parents))
                inside = (path for path in Path(source).glob("**/[!.]*") if path.exists())
                yield from map(os.stat, inside)
