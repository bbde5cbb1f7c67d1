"""A model's text to and from the bytes of its file, which is gzipped if its name ends in .gz."""

from __future__ import annotations

import io
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from naivebow.store.atomic import Path
from naivebow.store.model_format import FORMAT

MAX_BYTES = 1 << 29  # 512 MiB unpacked: over ten times a bigram model of 20 Newsgroups.
BLOCK = 1 << 20
GZIP_START = b"\x1f\x8b"

Source = Any  # A path, an open file, or something with `open`, such as a `zipfile.Path`.


class ModelFileError(ValueError):
    """A saved model cannot be loaded. The message names the file and the cause."""


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turn every way in which a model can be broken into one error."""
    try:
        yield
    except RecursionError:
        raise ModelFileError(f"cannot load {name}: it is nested too deeply to be a model") from None
    except ValueError as error:
        raise ModelFileError(f"cannot load {name}: {error}") from None


def content_of(path: Path, text: str) -> bytes:
    """The bytes of a model's file that has this name."""
    return gzipped(text) if is_gzip(path) else text.encode()


def is_a_model(path: Path) -> bool:
    """Whether the file is JSON that says it is a model, of any version."""
    try:
        with open(path, "rb") as file:
            content = json.loads(read(file, MAX_BYTES))
    except (ValueError, RecursionError):
        return False
    return isinstance(content, dict) and content.get("format") == FORMAT


def gzipped(text: str) -> bytes:
    """The content of a .gz file, with no name or date in it."""
    import gzip  # Slow to import, like the others imported inside functions.

    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(text.encode())
    return packed.getvalue()


def read(source: Source, max_bytes: int) -> str:
    """Read the text, stopping as soon as it unpacks to more than `max_bytes`."""
    if isinstance(source, (str, os.PathLike)):
        with open(source, "rb") as file:
            return _text_of(file, is_gzip(source), max_bytes)
    if hasattr(source, "read"):
        return as_text(_read_limited(source, max_bytes), max_bytes)
    if not hasattr(source, "open"):
        kind = type(source).__name__
        raise ValueError(f"pass a path or an open file, not {kind}; from_json takes the content")
    with source.open("rb") as file:
        return read(file, max_bytes)


def as_text(content: object, max_bytes: int) -> str:
    """A model's text, from a str, or from bytes that may be gzipped."""
    if isinstance(content, (bytes, bytearray, memoryview)):
        return _text_of(io.BytesIO(content), content[:2] == GZIP_START, max_bytes)
    if not isinstance(content, str):
        raise ValueError(f"pass a str or bytes, not {type(content).__name__}")
    check_size(len(content), max_bytes)
    return content


def _text_of(file: Any, is_gzipped: bool, max_bytes: int) -> str:
    if is_gzipped:
        import gzip

        try:
            return _text_of(gzip.GzipFile(fileobj=file), False, max_bytes)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"it is cut short, damaged, or not gzipped ({error})") from None
    try:
        return _read_limited(file, max_bytes).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(
            "it is not UTF-8 text, so it is cut short or not a naivebow model "
            "(a gzipped model's name must end in .gz)"
        ) from None


def _read_limited(file: Any, max_bytes: int) -> bytearray:
    content = bytearray()
    while block := file.read(BLOCK):
        content += block.encode() if isinstance(block, str) else block
        check_size(len(content), max_bytes)
    return content


def check_size(size: int, max_bytes: int) -> None:
    """Refuse a model past the limit."""
    if size > max_bytes:
        raise ValueError(f"it is larger than {max_bytes:,} bytes; if you trust it, raise max_bytes")


def is_gzip(path: Path) -> bool:
    """Whether a model saved under this name is gzipped."""
    return os.fspath(path).lower().endswith(".gz")
