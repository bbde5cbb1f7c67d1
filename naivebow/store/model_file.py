"""Model text to and from a file, gzipped when the name ends in .gz."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from .atomic import Path, write_atomically

MAX_BYTES = 1 << 29  # 512 MiB unpacked: over ten times a bigram model of 20 Newsgroups.
BLOCK = 1 << 20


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


def write(path: Path, text: str) -> None:
    """Save the text, all or nothing."""
    write_atomically(path, gzipped(text) if is_gzip(path) else text.encode())


def gzipped(text: str) -> bytes:
    """The content of a .gz file, with no name or date in it."""
    import gzip  # Slow to import, like the others imported inside functions.

    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(text.encode())
    return packed.getvalue()


def read(path: Path, max_bytes: int) -> str:
    """Read the text, stopping as soon as it unpacks to more than `max_bytes`."""
    if not is_gzip(path):
        with open(path, "rb") as stream:
            return _read_limited(stream, max_bytes)
    import gzip

    try:
        with gzip.open(path) as unpacked:
            return _read_limited(unpacked, max_bytes)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"it is cut short, damaged, or not gzipped ({error})") from None


def _read_limited(stream: io.BufferedIOBase, max_bytes: int) -> str:
    content = bytearray()
    while block := stream.read(BLOCK):
        content += block
        check_size(len(content), max_bytes)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(
            "it is not UTF-8 text, so it is cut short or not a naivebow model "
            "(a gzipped model's name must end in .gz)"
        ) from None


def check_size(size: int, max_bytes: int) -> None:
    """Refuse a model past the limit."""
    if size > max_bytes:
        raise ValueError(f"it is larger than {max_bytes:,} bytes; if you trust it, raise max_bytes")


def is_gzip(path: Path) -> bool:
    """Whether a model saved under this name is gzipped."""
    return os.fspath(path).lower().endswith(".gz")
