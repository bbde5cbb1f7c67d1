"""Write a file all or nothing, and let one command at a time change it."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Union

Path = Union[str, os.PathLike[str]]

ANY_MODE = 0o7777
ACL = "system.posix_acl_access"  # Where Linux keeps the rights of named users and groups.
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
                os.chmod(draft, _inherited_mode(target, old, draft) & allowed)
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


def _inherited_mode(target: str, old: os.stat_result, draft: str) -> int:
    """Give the draft the old owner, group and ACL. Its mode must give nobody a new right."""
    for owner in old.st_uid, -1:  # Only root may give a file away, but a member may keep its group.
        with suppress(OSError, AttributeError):
            os.chown(draft, owner, old.st_gid)
            break
    mode, new = stat.S_IMODE(old.st_mode), os.stat(draft)
    if new.st_uid != old.st_uid:  # The old owner now has the rights of the group, or of the others.
        mode &= stat.S_IRWXU | (mode >> 6 & 7) * 0o011
    if new.st_gid != old.st_gid:  # The old group's members are now among the others.
        return mode & (stat.S_IRWXU | mode >> 3 & 7)
    return mode if _copy_acl(target, draft) else mode & stat.S_IRWXU


def _copy_acl(target: str, draft: str) -> bool:
    """Whether that worked. The draft may have got another ACL from its folder."""
    if sys.platform != "linux":
        return True
    try:
        if ACL in os.listxattr(target):
            os.setxattr(draft, ACL, os.getxattr(target, ACL))
        elif ACL in os.listxattr(draft):
            os.removexattr(draft, ACL)
    except OSError as error:
        return error.errno == errno.ENOTSUP  # This file system has no ACLs.
    return True


def _swap(draft: str, target: str) -> None:
    """Windows will not replace a file while another program reads it, so wait a little."""
    for seconds in 0, *WAITS:
        time.sleep(seconds)
        with suppress(PermissionError):
            return os.replace(draft, target)
    advice = "it is left as it was; close any program that has it open, and try again"
    raise PermissionError(errno.EACCES, f"it cannot be replaced; {advice}")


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
