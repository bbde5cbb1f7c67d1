"""E-mail: a message as the text that a reader would see, and a mailbox as its messages."""

from __future__ import annotations

import email
import html
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO

from .lines import DataError

MOST_BYTES = 1 << 26  # 64 MiB: more than mail servers deliver.
DEEPEST = 50  # Parts within parts.
LONGEST_HEADER = 4000  # Characters. The rest is dropped, since some take quadratic time to parse.

UNSEEN = r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1[^<>]*>|\Z)"
# These leave a word whole on the screen, so spam puts them inside its words.
INLINE_TAGS = r"(?i)</?(?:a|b|i|u|em|strong|font|span|big|small)\b[^<>]*>"


class _Part(Message):
    depth = 0

    def attach(self, payload: _Part) -> None:  # type: ignore[override]
        payload.depth = self.depth + 1
        if payload.depth > DEEPEST:
            raise DataError(f"this mail's parts are nested more than {DEEPEST} deep; remove it")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        super().set_raw(name, value[:LONGEST_HEADER])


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
        raise DataError(f"this mail is larger than {MOST_BYTES:,} bytes; remove it")
    mail = email.message_from_bytes(message.removeprefix(b"\xef\xbb\xbf"), _Part)
    headers = {name.lower(): value for name, value in mail.raw_items()}
    pieces = [_header(headers.get(name, ""), _charset(mail)) for name in ("subject", "from")]
    return "\n".join(filter(None, map(str.strip, [*pieces, *_texts(mail)])))


def _texts(part: Message) -> Iterator[str]:
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        for inner in part.get_payload():
            yield from _texts(inner) if isinstance(inner, Message) else ()
    # A multipart whose boundary never comes is left as one text.
    elif part.get_content_maintype() in ("text", "multipart"):
        content = part.get_payload(decode=True)
        text = _decoded(content if isinstance(content, bytes) else b"", _charset(part))
        yield _words(text) if part.get_content_subtype() == "html" else text


def _header(value: str, charset: str | None) -> str:
    text = " ".join(_decoded(value.encode("ascii", "surrogateescape"), charset).split())

    def decode(words: re.Match[str]) -> str:
        with suppress(HeaderParseError, ValueError):
            parts = decode_header(words.group())
            return "".join(p if isinstance(p, str) else _decoded(p, own) for p, own in parts)
        return words.group()

    word = r"=\?[^?\s]+\?[bBqQ]\?[^?]*\?="
    return re.sub(f"{word}(?: ?{word})*", decode, text)


def _charset(part: Message) -> str | None:
    with suppress(ValueError, TypeError):
        return part.get_content_charset()
    return None


def _decoded(content: bytes, charset: str | None) -> str:
    # Mail programs often name a subset of what they write. Punycode is no charset, and is slow.
    wider = {"us-ascii": "utf-8", "gb2312": "gb18030", "gbk": "gb18030", "punycode": "utf-8"}
    try:
        return content.decode(wider.get(charset or "", charset) or "utf-8", "replace")
    except (LookupError, ValueError):
        return content.decode("utf-8", "replace")


def _words(page: str) -> str:
    text = re.sub(r"<[a-zA-Z/!?][^<>]*>", " ", re.sub(INLINE_TAGS, "", re.sub(UNSEEN, "", page)))
    return " ".join(html.unescape(re.sub(r"&#\d{9,}", " ", text)).split())


def messages(stream: IO[bytes], path: str | None) -> Iterator[bytes]:
    """The messages of an mbox. With no path, as for a pipe, it is first copied to a file."""
    with TemporaryDirectory() as folder:
        if path is None:
            with open(path := f"{folder}/mbox", "wb") as copy:
                copyfileobj(stream, copy)
        with closing(mailbox.mbox(path, create=False)) as box:
            for key in box.iterkeys():
                yield box.get_file(key).read(MOST_BYTES + 1)
