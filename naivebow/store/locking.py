"""Let one command at a time change a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def locked(path: str, waiting: Callable[[], object]) -> Iterator[None]:
    """Hold the file against other commands. The system frees it, even after a kill.

    Where there are no locks, or no file yet, this does nothing: `fingerprint` is the guard.
    """
    if sys.platform in ("win32", "emscripten") or not os.path.isfile(path):
        yield
        return
    import fcntl

    while True:
        # Over NFS, only a file that is open for writing can be locked.
        with open(path, "r+b" if os.access(path, os.W_OK) else "rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                waiting()
                fcntl.flock(file, fcntl.LOCK_EX)
            except OSError:  # This file system has no locks.
                break
            # A save swaps in a new file, and the lock on the old one then guards nothing.
            if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
                yield
                return
    yield


def fingerprint(path: str) -> tuple[int, int, int] | None:
    """Something that changes whenever the file is saved."""
    if not os.path.isfile(path):
        return None
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns
