"""Write a file all or nothing."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Union

Path = Union[str, os.PathLike[str]]

ANY_MODE = 0o7777
WAITS = 0.02, 0.05, 0.1, 0.3, 0.5, 1.0  # Seconds between tries to replace a file that is in use.


def write_atomically(path: Path, content: bytes, allowed: int = ANY_MODE) -> None:
    """Write a file's whole content, by `replacing` it."""
    with replacing(path, allowed) as file:
        file.write(content)


@contextmanager
def replacing(path: Path, allowed: int = ANY_MODE) -> Iterator[IO[bytes]]:
    """Write a new file beside the old one. If the block ends well, swap it in with one rename.

    A link is followed, and the old file's mode is kept, as far as its bits are `allowed`. A device
    or a pipe cannot be swapped, so it is written to directly.
    """
    path = os.fspath(path)
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".naivebow-{os.urandom(8).hex()}.tmp")
    try:
        old = os.stat(path) if os.path.exists(path) else None
        if old is not None and not stat.S_ISREG(old.st_mode):
            with open(path, "wb") as file:
                yield file
            return
        mode = (0o666 if old is None else 0o600) & allowed
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            if old is not None:
                with suppress(OSError, AttributeError):  # Not everyone may give a file away.
                    os.chown(draft, old.st_uid, old.st_gid)
                os.chmod(draft, stat.S_IMODE(old.st_mode) & allowed)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _swap(draft, target)
    except OSError as error:
        if error.filename not in (None, draft):  # The block failed on some other file.
            raise
        raise OSError(error.errno, error.strerror, path) from None  # Name the caller's file.
    finally:
        with suppress(OSError):
            os.remove(draft)


def _swap(draft: str, target: str) -> None:
    """Windows will not replace a file while another program reads it, so wait a little."""
    for seconds in WAITS:
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(seconds)
    try:
        os.replace(draft, target)
    except PermissionError as error:
        advice = "it is left as it was; close any program that has it open, and try again"
        raise PermissionError(error.errno, f"{error.strerror}; {advice}") from None
