"""Open a file or a pipe, gzipped or not, and look at its start without using that up."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from naivebow.tools.readers.lines import STANDARD_INPUT, DataError, shown_name

START = 1 << 16  # Bytes.
GZIP = b"\x1f\x8b"
SIGNATURES = {
    b"PK\3\4": "a zip file, or an Excel or Word file; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file; save it as CSV",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"%PDF-": "a PDF file; export its text",
    b"PAR1\x15": "a Parquet file; save it as CSV",
    b"SQLite format": "an SQLite database; export a table as CSV",
    GZIP: "gzipped twice; unpack it",
    b"\xfd7zXZ": "an xz file; unpack it",
    **{b"BZh%d1AY" % level: "a bzip2 file; unpack it" for level in range(1, 10)},
}


class Opened(NamedTuple):
    """`start` is at least the first line. Of a pipe, it is no more than had already come."""

    file: io.BufferedReader
    start: bytes
    is_pipe: bool

    @property
    def is_whole(self) -> bool:
        """Whether `start` is all of the file."""
        return not self.is_pipe and len(self.start) < START


@contextmanager
def opened(path: str) -> Iterator[Opened]:
    """Open a file, or "-" for standard input, unless it holds no text."""
    if path == STANDARD_INPUT and sys.stdin is None:
        raise DataError("standard input is closed; name a file")
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb") as raw:
            is_pipe = not raw.seekable()
            start, file = _with_start(raw, is_pipe)
            if start.startswith(GZIP):
                is_pipe = False  # No one waits for the answer to a line of it.
                start, file = _with_start(gzip.GzipFile(fileobj=file), is_pipe)
            if signature := next(filter(start.startswith, SIGNATURES), None):
                raise DataError(f"{shown_name(path)} is not text, but {SIGNATURES[signature]}")
            yield Opened(file, start, is_pipe)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{shown_name(path)} is cut short or damaged: {error}") from None


def _with_start(file: Any, is_pipe: bool) -> tuple[bytes, io.BufferedReader]:
    start = b""
    while len(start) < START and not (is_pipe and b"\n" in start) and (more := file.read1(START)):
        start += more
    return start, io.BufferedReader(_Rejoined(start, file))


class _Rejoined(io.RawIOBase):
    """The bytes that were taken from a file, and then the rest of it."""

    def __init__(self, start: bytes, file: Any) -> None:
        self.start, self.file = io.BytesIO(start), file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self.start.read(len(buffer)) or self.file.read1(len(buffer))
        buffer[: len(content)] = content
        return len(content)
