"""Who may read a file: its owner, its group, and on Linux the users and groups of its ACL."""

import errno
import os
import stat
import sys
from contextlib import suppress

ACL = "system.posix_acl_access"  # Where Linux keeps the rights of named users and groups.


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
