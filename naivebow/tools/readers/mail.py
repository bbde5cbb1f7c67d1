"""A message as the text that its reader would see. Its writer may want this to fail."""

import binascii
import email
import email.policy
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from functools import lru_cache, partial
from typing import Any

from naivebow.tools.readers.charsets import decoded, decoded_by_any
from naivebow.tools.readers.html_text import words_of
from naivebow.tools.readers.lines import DataError
from naivebow.tools.readers.mailboxes import MAX_BYTES as MAX_BYTES

MAX_DEPTH = 50  # Parts within parts.
MAX_PARTS = 20_000
MAX_WORK = 8_000_000  # Lines times depth: each line is compared with every boundary round it.
MAX_HEADER_LENGTH = 4000  # Characters. The rest is dropped.
MAX_CHARSETS = 10  # That are tried on a text which names none.
MAX_ODD = 100_000  # Characters of headers with comments or many parameters: `email` is slow there.

# The headers that say what a part is, and the name that `email` gives to the first word of each.
MIME_HEADERS = {
    "content-type": "content_type",
    "content-transfer-encoding": "cte",
    "content-disposition": "content_disposition",
}
# The way that a mail came is half of its header, and would cost the parser time for nothing.
ROUTE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:(?:From |Return-Path:|Delivered-To:|Received:|[ \t])[^\r\n]*\r?\n){,500}"
)
CHARSET_IN_A_PAGE = re.compile(rb"""(?i)<meta\b[^<>]{,200}?charset\s{,9}=["'\s]{,9}([\w.:-]+)""")
CHARSET_IN_A_HEADER = re.compile(r"=\?([\w.:-]{1,60})\?")


class _Limits:
    """What one mail has used so far."""

    def __init__(self, message: bytes) -> None:
        self.lines, self.parts = max(message.count(b"\n"), message.count(b"\r")), 0
        self.odd = 0

    def check_header(self, value: str) -> None:
        self.odd += len(value) if "(" in value or value.count(";") > 50 else 0
        if self.odd > MAX_ODD:
            raise DataError(f"this mail has over {MAX_ODD:,} characters of odd headers")

    def check(self, depth: int) -> None:
        self.parts += 1
        if depth > MAX_DEPTH:
            raise DataError(f"this mail's parts are nested more than {MAX_DEPTH} deep")
        if self.parts > MAX_PARTS:
            raise DataError(f"this mail has more than {MAX_PARTS:,} parts")
        if self.lines * (depth + 1) > MAX_WORK:
            raise DataError(f"this mail's lines, times its depth, are more than {MAX_WORK:,}")


class _Part(Message):
    """It keeps only the headers that we read, since the parser searches them for every part."""

    def __init__(self, limits: _Limits, policy: Any) -> None:
        super().__init__(policy)
        self.limits, self.depth = limits, 0
        self.parameters: dict[str, str] = {}
        self.raw: dict[str, str] = {}

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        self.limits.check(payload.depth)
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        name, value = name.lower(), value[:MAX_HEADER_LENGTH]
        if name in ("subject", "from"):
            self.raw[name] = value
        elif name in MIME_HEADERS and name not in self:
            self.limits.check_header(value)
            word, parameters = _parsed(name, value)
            super().set_raw(name, word)
            if name == "content-type":
                self.parameters = parameters

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.parameters.get("boundary", "").rstrip() or failobj


@lru_cache(maxsize=200)
def _parsed(name: str, value: str) -> tuple[str, dict[str, str]]:
    """A header's first word, and its parameters.

    `email` has two parsers. Only the new one knows comments. Only the old one allows a bare
    boundary=--=_Part, as much real mail has it, and it is ten times as quick.
    """
    value = re.sub(r"[\r\n]", "", value)
    try:
        if "(" in value:
            header = email.policy.default.header_factory(name, value)
            return getattr(header, MIME_HEADERS[name]) or "", dict(getattr(header, "params", {}))
        holder = Message()
        holder[name] = value.encode("ascii", "replace").decode()
        (word, _), *pairs = holder.get_params([("", "")], name)
        # A value may come with its charset and its language, which no boundary or charset needs.
        return word, {k.lower(): v[2] if isinstance(v, tuple) else v for k, v in reversed(pairs)}
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
        # Both crash on some parameters, such as a*=b; a*0=b. That must not hide the mail's text.
        return re.split("[;(]", value)[0].strip(), {}


def read_mail(message: bytes) -> str:
    r"""The subject, the sender and the text parts, each on lines of its own.

    >>> read_mail(b"Subject: =?utf-8?q?Caf=C3=A9?=\nContent-Type: text/html\n\n<p>Fr<b>ee</b>!</p>")
    'Café\nFree!'
    """
    if not isinstance(message, (bytes, bytearray)):
        raise DataError(
            f"read_mail takes bytes, not {type(message).__name__}; open the file as 'rb'"
        )
    if len(message) > MAX_BYTES:
        raise DataError(f"this mail is larger than {MAX_BYTES:,} bytes")
    limits = _Limits(message)
    limits.check(0)
    mail = email.message_from_bytes(ROUTE.sub(b"", message, count=1), partial(_Part, limits))
    headers, parts = [mail.raw.get(name, "") for name in ("subject", "from")], list(_parts(mail))
    # A text that names no charset of its own is read by one that the mail names elsewhere.
    named = [label for *_, labels in parts for label in labels]
    named += [mail.parameters.get("charset", ""), *CHARSET_IN_A_HEADER.findall("".join(headers))]
    named = list(dict.fromkeys(named))[:MAX_CHARSETS]
    texts = [_header(value, named) for value in headers]
    for content, is_html, (label, in_the_page) in parts:
        text = decoded_by_any(content, label, [in_the_page, *named])
        texts.append(words_of(text) if is_html else text)
    return "\n".join(filter(None, map(str.strip, texts)))


def _parts(part: Any) -> Iterator[tuple[bytes, bool, tuple[str, str]]]:
    """Each text part's content, whether it is HTML, and the charsets of its header and its page."""
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        for inner in part.get_payload():
            yield from _parts(inner)
    # A multipart whose boundary never comes is left as one text.
    elif part.get_content_maintype() in ("text", "multipart"):
        content, is_html = _content(part), part.get_content_subtype() == "html"
        meta = CHARSET_IN_A_PAGE.search(content) if is_html else None
        charsets = part.parameters.get("charset", ""), meta[1].decode() if meta else ""
        yield content, is_html, charsets


def _content(part: Any) -> bytes:
    try:
        return part.get_payload(decode=True) or b""
    except binascii.Error:  # Python 3.9 crashes on damaged uuencode, which later ones leave as is.
        del part["content-transfer-encoding"]
        return part.get_payload(decode=True) or b""


def _header(value: str, named: list[str]) -> str:
    text = " ".join(decoded_by_any(value.encode("ascii", "surrogateescape"), "", named).split())
    if "=?" not in text:
        return text
    # A charset may have a language after it, as in utf-8*en. Latin-1 carries any bytes through.
    carried = re.sub(r"(=\?[\w-]+)\*[\w-]*", r"\1", text).encode("utf-8", "replace")
    try:
        words = decode_header(carried.decode("latin-1"))
    except HeaderParseError:  # It is not base64 after all.
        return text
    return "".join(decoded(*word) for word in words) if any(label for _, label in words) else text
