"""Who may read a file: its owner, its group, and on Linux the users and groups of its ACL."""

from __future__ import annotations

import errno
import os
import stat
import struct
import sys
from contextlib import suppress

ACL = "system.posix_acl_access"  # Where Linux keeps the rights of named users and groups.
DEFAULT_ACL = "system.posix_acl_default"  # A folder's, which each new file in it gets.
NAMED_USER, OWN_GROUP, NAMED_GROUP = 2, 4, 8  # Three kinds of entry in an ACL.
READ, SEARCH, ALL_RIGHTS = 4, 1, 7

Member = tuple[str, int]  # "user" or "group", and its number.


def group_class(file: os.PathLike[str] | int, acl: str, group: int) -> dict[Member, int]:
    """Those to whom a mode's group bits apply, with their rights. The bits are a mask on these.

    With no ACL, that is only the file's own group.
    """
    members = {("group", group): ALL_RIGHTS}
    if sys.platform == "linux":
        with suppress(OSError):  # It has no ACL.
            for kind, rights, number in struct.iter_unpack("<HHI", os.getxattr(file, acl)[4:]):
                if kind == NAMED_USER:
                    members["user", number] = rights
                elif kind in (OWN_GROUP, NAMED_GROUP):
                    members["group", group if kind == OWN_GROUP else number] = rights
    return members


def inherit_rights(target: str, old: os.stat_result, draft: str) -> int:
    """Give the draft the old owner, group and ACL. Return a mode that gives nobody a new right."""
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
