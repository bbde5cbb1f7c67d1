"""Write a file all or nothing."""

from __future__ import annotations

import errno
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Union

from naivebow.store.rights import inherit_rights

Path = Union[str, os.PathLike[str]]

ANY_MODE = 0o7777
WAITS = 0.02, 0.05, 0.1, 0.3, 0.5, 1.0  # Seconds between tries to replace a file that is in use.


@contextmanager
def replacing(path: Path, allowed: int = ANY_MODE) -> Iterator[IO[bytes]]:
    """Write a new file beside the old one. If the block ends well, swap it in with one rename.

    A link is followed, and the old file's rights are kept, as far as they are `allowed`. A device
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
                os.chmod(draft, inherit_rights(target, old, draft) & allowed)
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
    for seconds in 0, *WAITS:
        time.sleep(seconds)
        with suppress(PermissionError):
            return os.replace(draft, target)
    advice = "it is left as it was; close any program that has it open, and try again"
    raise PermissionError(errno.EACCES, f"it cannot be replaced; {advice}")
