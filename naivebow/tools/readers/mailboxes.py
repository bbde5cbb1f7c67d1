"""Tell mail from other text by its start, and cut an mbox into its messages."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import IO

MAX_BYTES = 1 << 26  # Of one message. 64 MiB is more than mail servers deliver.

FIELD = re.compile(rb"([!-9;-~]{1,80}):")
# "From ann@example.com Mon Jan 1 10:00:00 2024" or "From ann", and not "From memory, it was blue".
SEPARATOR = re.compile(
    rb"From (?:\S{0,300} ?[\r\n]|.{0,330}\d:\d\d.{0,20}\d{4}|.{0,330}\d{4} \d\d:\d\d)"
)
SERVER_FIELDS = {b"return-path", b"received", b"delivered-to", b"mime-version"}
USUAL_FIELDS = {b"from", b"to", b"subject", b"date", b"message-id", b"content-type", b"cc"}
NEWS_FIELDS = {b"newsgroups", b"lines"}


def format_of(start: bytes) -> str | None:
    r"""Whether a file that starts so is an "mbox", one "mail", or neither.

    >>> format_of(b"From: ann\nSubject: tea\n\nwarm"), format_of(b"Subject: tea\nis warm")
    ('mail', None)
    """
    lines = start.removeprefix(b"\xef\xbb\xbf")[:8192].lstrip(b"\r\n").splitlines(keepends=True)
    if not lines:
        return None
    if _is_separator(lines[0], b"".join(lines[1:2])):
        return "mbox"
    first = FIELD.match(lines[0])
    if first and first[1].lower() in SERVER_FIELDS and lines[0][first.end() :].startswith(b" "):
        return "mail"
    fields = _fields(lines[:-1] if len(start) > 8192 else lines)
    is_news = fields & NEWS_FIELDS and b"received" not in fields  # All of a post is its text.
    return "mail" if len(fields & (USUAL_FIELDS | SERVER_FIELDS)) > 1 and not is_news else None


def _fields(lines: list[bytes]) -> set[bytes]:
    """The names in the header, if every line before the first blank one belongs to a header."""
    fields = set()
    for line in lines:
        if not line.strip(b"\r\n"):
            break
        if match := FIELD.match(line):
            fields.add(match[1].lower())
        elif not (fields and line[:1] in b" \t"):
            return set()
    return fields


def _is_separator(line: bytes, following: bytes) -> bool:
    """Not every program escapes a body's "From ", so a header has to follow it too."""
    return bool(SEPARATOR.match(line) and (FIELD.match(following) or not following))


def messages(file: IO[bytes]) -> Iterator[bytes]:
    """The messages of an mbox. One that is past the limit is cut just after it."""
    message, has_begun = bytearray(), False
    lines = _lines(file)
    line = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    while line:
        following = next(lines, b"")
        if line.startswith(b"From ") and (not has_begun or _is_separator(line, following)):
            if has_begun:
                yield bytes(message)
            message, has_begun = bytearray(), True
        elif has_begun and len(message) <= MAX_BYTES:
            message += line
        line = following
    if has_begun:
        yield bytes(message)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Only a text file knows all three line endings. Latin-1 gives every byte back as it was."""
    with io.TextIOWrapper(file, "latin-1", newline="") as text:
        while line := text.readline(MAX_BYTES):
            yield line.encode("latin-1")


def is_deleted(message: bytes) -> bool:
    r"""Thunderbird and Dovecot only mark a deleted mail, until the folder is compacted.

    >>> is_deleted(b"X-Mozilla-Status: 0009\n\n"), is_deleted(b"\nX-Mozilla-Status: 0009")
    (True, False)
    """
    header = b"\n".join(takewhile(bool, message[:8192].splitlines()))
    status = re.search(rb"(?mi)^X-Mozilla-Status: *([0-9a-f]{4})", header)
    return bool(status and int(status[1], 16) & 8 or re.search(rb"(?m)^X-Status: *\w*D", header))


def without_apples_wrapping(content: bytes) -> bytes:
    """An .emlx file has its message's length, then the message, then Apple Mail's own notes."""
    length = re.match(rb"(\d{1,10}) *\r?\n", content)
    return content[length.end() : length.end() + int(length[1])] if length else content
