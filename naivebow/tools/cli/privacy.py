"""A file that holds words from other files is no more readable than they are."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from naivebow.store.atomic import ANY_MODE
from naivebow.store.rights import ACL, DEFAULT_ACL, READ, SEARCH, Member, group_class
from naivebow.tools.cli.console import message
from naivebow.tools.readers.lines import STANDARD_INPUT
from naivebow.tools.readers.sources import expanded


def allowed_mode(output: str, sources: Iterable[str]) -> int:
    """The bits that the output's mode may have."""
    if os.name != "posix":  # Windows gives a new file the rights of its folder.
        return ANY_MODE
    target = Path(output).resolve()
    allowed, let_in = ANY_MODE, _let_in_by_group_bits(target)
    for guard in _guards(expanded(list(sources)), target):
        status = os.stat(guard)
        needed = SEARCH if stat.S_ISDIR(status.st_mode) else READ
        members = group_class(guard, ACL, status.st_gid)
        mask = status.st_mode >> 3
        readers = {member for member, rights in members.items() if rights & mask & needed}
        is_public = status.st_mode & needed and len(readers) == len(members)
        if not is_public:
            allowed &= ~stat.S_IRWXO
            if not let_in <= readers:
                allowed &= ~stat.S_IRWXG
    if target.is_file() and stat.S_IMODE(target.stat().st_mode) & ~allowed:
        message(f"warning: {output} becomes as private as its input; use chmod to share it")
    return allowed


def _let_in_by_group_bits(target: Path) -> set[Member]:
    """Who could read the file, as it is or as it will be made, if its group bits allowed that."""
    if target.exists():
        members = group_class(target, ACL, target.stat().st_gid)
    else:
        folder = target.parent.stat()
        group = folder.st_gid if folder.st_mode & stat.S_ISGID else os.getegid()
        members = group_class(target.parent, DEFAULT_ACL, group)
    return {member for member, rights in members.items() if rights & READ}


def _guards(sources: list[str], target: Path) -> Iterator[Path | int]:
    """Each file, and each folder on the way to it that is not also on the way to the target."""
    for source in sources:
        with suppress(OSError):
            guard = 0 if source == STANDARD_INPUT else Path(source)
            mode = os.stat(guard).st_mode
            if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
                continue  # The mode of a pipe says nothing of what comes through it.
            yield guard
            if isinstance(guard, Path):
                yield from set(guard.resolve().parents) - set(target.parents)
                yield from (path for path in guard.glob("**/[!.]*") if path.exists())
