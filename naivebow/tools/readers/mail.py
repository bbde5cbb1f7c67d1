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
from typing import Any, NamedTuple, Union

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
MAIL_TYPES = "message/rfc822", "message/global"
MAIL_FILE = "application/x-eml"  # Our name for a part whose content is still to be read as a mail.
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

    def __init__(self, limits: _Limits, depth: int, policy: Any) -> None:
        super().__init__(policy)
        self.limits, self.depth = limits, depth
        self.parameters: dict[str, str] = {}
        self.raw: dict[str, str] = {}
        self.is_named_eml = False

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
            file_name = parameters.get("filename") or parameters.get("name", "")
            self.is_named_eml |= file_name.lower().endswith(".eml")

    def get_content_type(self) -> str:
        """`email` opens an attached mail only if it has the right type, and is not encoded."""
        declared = super().get_content_type()
        if declared in MAIL_TYPES:
            encoding = self.get("content-transfer-encoding", "").lower()
            return MAIL_FILE if encoding in ("base64", "quoted-printable") else declared
        is_a_file = not declared.startswith(("multipart/", "message/"))
        return MAIL_FILE if self.is_named_eml and is_a_file else declared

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
    r"""The subject, the sender and the text parts, and then those of each attached mail.

    >>> read_mail(b"Subject: =?utf-8?q?Caf=C3=A9?=\nContent-Type: text/html\n\n<p>Fr<b>ee</b>!</p>")
    'Café\nFree!'
    """
    if not isinstance(message, (bytes, bytearray)):
        raise DataError(
            f"read_mail takes bytes, not {type(message).__name__}; open the file as 'rb'"
        )
    if len(message) > MAX_BYTES:
        raise DataError(f"this mail is larger than {MAX_BYTES:,} bytes")
    return "\n".join(filter(None, map(str.strip, _texts(_opened(message, _Limits(message), 0)))))


def _opened(message: bytes, limits: _Limits, depth: int) -> _Part:
    limits.check(depth)
    without_route = ROUTE.sub(b"", message, count=1)
    return email.message_from_bytes(without_route, partial(_Part, limits, depth))


class _Text(NamedTuple):
    """One text part."""

    content: bytes
    is_html: bool
    charset: str  # That of its header.
    charset_in_page: str


def _texts(mail: _Part) -> Iterator[str]:
    """One mail's headers and text parts, and then the texts of the mails inside it."""
    headers, parts = [mail.raw.get(name, "") for name in ("subject", "from")], list(_parts(mail))
    texts = [part for part in parts if isinstance(part, _Text)]
    # A text that names no charset of its own is read by one that the mail names elsewhere.
    named = [label for text in texts for label in (text.charset, text.charset_in_page)]
    named += [mail.parameters.get("charset", ""), *CHARSET_IN_A_HEADER.findall("".join(headers))]
    named = list(dict.fromkeys(named))[:MAX_CHARSETS]
    for value in headers:
        yield _header(value, named)
    for text in texts:
        content = decoded_by_any(text.content, text.charset, [text.charset_in_page, *named])
        yield words_of(content) if text.is_html else content
    for part in parts:
        if isinstance(part, _Part):
            yield from _texts(part)


def _parts(part: Any) -> Iterator[Union[_Text, _Part]]:
    """The text parts and the attached mails. Other attachments are skipped."""
    content_type = part.get_content_type()
    if content_type == MAIL_FILE:
        yield _opened(_content(part), part.limits, part.depth + 1)
    elif content_type in MAIL_TYPES:
        yield from part.get_payload()
    elif part.is_multipart():
        for inner in part.get_payload():
            yield from _parts(inner)
    # A multipart whose boundary never comes is left as one text.
    elif content_type.startswith(("text/", "multipart/")):
        if part.get_content_disposition() != "attachment":
            yield _text_of(part)


def _text_of(part: _Part) -> _Text:
    content, is_html = _content(part), part.get_content_subtype() == "html"
    meta = CHARSET_IN_A_PAGE.search(content) if is_html else None
    charset_in_page = meta[1].decode() if meta else ""
    return _Text(content, is_html, part.parameters.get("charset", ""), charset_in_page)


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
