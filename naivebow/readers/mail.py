"""A message as the text that its reader would see. Its writer may want this to fail."""

from __future__ import annotations

import email
import re
from collections.abc import Iterator
from email.message import Message
from functools import partial
from itertools import groupby
from typing import Any
from urllib.parse import unquote

from .charsets import decoded
from .html_text import words_of
from .lines import DataError
from .mailboxes import MOST_BYTES as MOST_BYTES
from .transfers import undone

DEEPEST = 50  # Parts within parts.
MOST_PARTS = 20_000
MOST_WORK = 8_000_000  # Lines times depth: each line is compared with every boundary round it.
LONGEST_HEADER = 4000  # Characters. The rest is dropped.

NEEDED = {"subject", "from", "content-type", "content-transfer-encoding", "content-disposition"}
# The way that a mail came is half of its header, and would cost the parser time for nothing.
ROUTE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(?:From |Return-Path:|Delivered-To:|Received:|[ \t])[^\r\n]*\r?\n){,500}"
)
ENCODED_WORD = r"=\?([^?\s]+)\?([bBqQ])\?([^?]*)\?="  # Its charset, its encoding, its text.
PARAMETER = re.compile(r';\s*([\w-]+)(\*\d{0,4}\*?)?\s*=\s*(?:"((?:[^"\\]|\\.)*)"?|([^;]*))', re.S)


class _Limits:
    """What one mail has used so far."""

    def __init__(self, message: bytes) -> None:
        self.lines, self.parts = max(message.count(b"\n"), message.count(b"\r")), 0

    def check(self, depth: int) -> None:
        self.parts += 1
        if depth > DEEPEST:
            raise DataError(f"this mail's parts are nested more than {DEEPEST} deep")
        if self.parts > MOST_PARTS:
            raise DataError(f"this mail has more than {MOST_PARTS:,} parts")
        if self.lines * (depth + 1) > MOST_WORK:
            raise DataError(f"this mail's lines, times its depth, are more than {MOST_WORK:,}")


class _Part(Message):
    """It keeps only the headers that we read, since the parser searches them for every part."""

    def __init__(self, limits: _Limits, policy: Any) -> None:
        super().__init__(policy)
        self.limits, self.depth, self.transfer = limits, 0, ""
        self.raw: dict[str, str] = {}

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        self.limits.check(payload.depth)
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        name, value = name.lower(), value[:LONGEST_HEADER]
        if name in ("subject", "from"):
            self.raw[name] = value
        elif name in NEEDED and name not in self.raw:
            self.raw[name] = value
            # Its first word, without the spaces, folds and comments that would hide it.
            word = re.search(r"[\w./+-]+", re.sub(r"\([^()]*\)", " ", value), re.ASCII)
            plain = word[0].lower() if word else ""
            if name == "content-transfer-encoding":
                self.transfer = plain
            else:
                super().set_raw(name, plain)

    def get_boundary(self, failobj: Any = None) -> Any:
        boundary = self.parameter("boundary")
        return failobj if boundary is None else boundary.rstrip()

    def parameter(self, name: str) -> str | None:
        """A value from Content-Type. `email`'s own way raises on some, and runs any codec."""
        pieces = {}
        for key, star, quoted, bare in PARAMETER.findall(self.raw.get("content-type", "")):
            if key.lower() == name:
                value = re.sub(r'\\([\\"])', r"\1", quoted) or bare.strip()
                if not star:
                    return value
                if star.endswith("*"):  # RFC 2231: charset'language'percent%20encoded
                    value = unquote(value.split("'", 2)[-1])
                pieces[int(star.strip("*") or -1)] = value
        return pieces.get(-1) or "".join(pieces[number] for number in sorted(pieces)) or None

    @property
    def label(self) -> str | None:
        """The charset that it names."""
        charset = re.search(r"[\w.:-]+", self.parameter("charset") or "", re.ASCII)
        return charset[0] if charset else None


def read_mail(message: bytes) -> str:
    r"""The subject, the sender and the text parts, each on lines of its own.

    >>> read_mail(b"Subject: =?utf-8?q?Caf=C3=A9?=\nContent-Type: text/html\n\n<p>Fr<b>ee</b>!</p>")
    'Café\nFree!'
    """
    if not isinstance(message, (bytes, bytearray)):
        raise DataError(
            f"read_mail takes bytes, not {type(message).__name__}; open the file as 'rb'"
        )
    if len(message) > MOST_BYTES:
        raise DataError(f"this mail is larger than {MOST_BYTES:,} bytes")
    limits = _Limits(message)
    limits.check(0)
    mail = email.message_from_bytes(ROUTE.sub(b"", message, count=1), partial(_Part, limits))
    pieces = [_header(mail.raw.get(name, ""), mail.label) for name in ("subject", "from")]
    return "\n".join(filter(None, map(str.strip, [*pieces, *_texts(mail)])))


def _texts(part: Any) -> Iterator[str]:
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        for inner in part.get_payload():
            yield from _texts(inner)
    # A multipart whose boundary never comes is left as one text.
    elif part.get_content_maintype() in ("text", "multipart"):
        text = decoded(undone(part.get_payload(decode=True) or b"", part.transfer), part.label)
        yield words_of(text) if part.get_content_subtype() == "html" else text


def _header(value: str, bodys_charset: str | None) -> str:
    content = value.encode("ascii", "surrogateescape")
    text = content.decode("utf-8", "replace")
    # Older programs write a header in the body's charset, with no word of it.
    if ("\ufffd" in text or "\x1b" in text) and decoded(b"Subject", bodys_charset) == "Subject":
        text = decoded(content, bodys_charset)
    return re.sub(f"{ENCODED_WORD}(?: ?{ENCODED_WORD})*", _encoded_words, " ".join(text.split()))


def _encoded_words(words: re.Match[str]) -> str:
    """Words in one charset are decoded together, since a character may be split between them."""
    # A charset may have a language after it, as in utf-8*en.
    runs = groupby(re.findall(ENCODED_WORD, words[0]), lambda word: word[0].lower().split("*")[0])
    return "".join(
        decoded(b"".join(_bytes_of(kind, text) for _, kind, text in run), label)
        for label, run in runs
    )


def _bytes_of(kind: str, text: str) -> bytes:
    content = text.encode("utf-8", "replace")
    if kind in "bB":
        return undone(content, "base64")
    return undone(content.replace(b"_", b" "), "quoted-printable")
