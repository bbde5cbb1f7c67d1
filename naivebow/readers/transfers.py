"""Undo a mail's Content-Transfer-Encoding.

`email` can do this, but what it makes of a damaged body depends on the version of Python.
"""

from __future__ import annotations

import binascii
import re
from contextlib import suppress
from itertools import takewhile

ONLY_BASE64 = re.compile(rb"[A-Za-z0-9+/\r\n]*")
UUENCODED = re.compile(rb"(?ms)^begin [0-7]+ [^\n]*\n?(.*?)(?:^end|\Z)")


def undone(content: bytes, encoding: str) -> bytes:
    """Any encoding that is not known, such as 8bit, leaves the bytes as they are.

    >>> undone(b"dGVh", "base64"), undone(b"te=61", "quoted-printable"), undone(b"tea", "8bit")
    (b'tea', b'tea', b'tea')
    """
    if encoding == "base64":
        return _from_base64(content)
    if encoding == "quoted-printable":
        return binascii.a2b_qp(content)
    if encoding in ("uuencode", "x-uuencode", "uue", "x-uue"):
        return _from_uuencode(content)
    return content


def _from_base64(content: bytes) -> bytes:
    """After the padding may come more base64, or else a mailing list's footer."""
    first, *rest = re.split(rb"=+", content)
    decoded = bytearray()
    for piece in first, *takewhile(ONLY_BASE64.fullmatch, rest):
        letters = re.sub(rb"[^A-Za-z0-9+/]+", b"", piece)
        if len(letters) % 4 == 1:  # No base64 has this length.
            if not ONLY_BASE64.fullmatch(content.lstrip()[:40]):
                return content  # It is plain text after all.
            letters = letters[:-1]
        decoded += binascii.a2b_base64(letters + b"=" * (-len(letters) % 4))
    return bytes(decoded)


def _from_uuencode(content: bytes) -> bytes:
    block = UUENCODED.search(content)
    if not block:
        return content
    decoded = bytearray()
    for line in filter(None, block[1].splitlines()):
        size = (line[0] - 32) % 64  # Some programs write more than the line says it has.
        with suppress(binascii.Error):
            decoded += binascii.a2b_uu(line[: (4 * size + 5) // 3])
    return bytes(decoded)
