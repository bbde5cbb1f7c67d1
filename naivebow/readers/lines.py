"""A text file as numbered lines, with a look ahead, and errors that say where."""

from __future__ import annotations

import gzip
import io
import sys
import warnings
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any, NamedTuple, TextIO

from ..bayes.counts import Label

LONGEST_RECORD = 1 << 24  # Characters: about five times the length of War and Peace.
LARGEST_JSON = 1 << 27  # Characters of one JSON document, which has to be read whole.
STANDARD_INPUT = "-"
SIGNATURES = {
    b"PK\3\4": "a zip file, or an Excel or Word file; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an old Excel or Word file; save it as CSV",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"%PDF-": "a PDF file; export its text",
    b"PAR1\x15": "a Parquet file; save it as CSV",
    b"SQLite format": "an SQLite database; export a table as CSV",
    b"\x1f\x8b": "gzipped; unpack it, or end its name in .gz",
    b"\xfd7zXZ": "an xz file; unpack it",
    **{b"BZh%d1AY" % level: "a bzip2 file; unpack it" for level in range(1, 10)},
}


class DataError(ValueError):
    """A data file cannot be read. The message names the file and, where it can, the line."""


class Record(NamedTuple):
    """One document, where it was found, and the row that held it."""

    text: str
    label: Label
    place: str
    titles: Iterable[str]
    cells: Iterable[object]


def warn(place: str, message: str) -> None:
    """Say that something was doubtful, and what was made of it."""
    warnings.warn(f"{place}: {message}", stacklevel=3)


class Lines:
    """Iterates over lines, with their endings. `number` is that of the last one given."""

    def __init__(self, stream: TextIO, name: str, encoding: str) -> None:
        self.stream, self.name, self.encoding = stream, name, encoding
        self.number = 0
        self.settled: dict[str, Any] = {}  # What its reader chose, for the report.
        self._ahead: deque[str] = deque()

    def __iter__(self) -> Lines:
        return self

    def __next__(self) -> str:
        line = self._ahead.popleft() if self._ahead else self._read()
        if not line:
            raise StopIteration
        self.number += 1
        return line

    def put_back(self, lines: list[str]) -> None:
        """Undo the reading of these lines."""
        self._ahead.extendleft(reversed(lines))
        self.number -= len(lines)

    def peek(self, count: int) -> list[str]:
        """The next `count` lines that are not blank, without moving on."""
        taken, found, size = [], [], 0
        for line in self:
            taken.append(line)
            found += [line] * (not line.isspace())
            size += len(line)
            if len(found) == count or size > LONGEST_RECORD:
                break
        self.put_back(taken)
        return found

    def rest(self, most: int, advice: str) -> str:
        """All that is left, as one text of at most so many characters."""
        parts, size = [], 0
        for line in self:
            parts.append(line)
            if (size := size + len(line)) > most:
                raise DataError(f"{self.name} is longer than {most:,} characters; {advice}")
        return "".join(parts)

    def place(self, number: int | None = None) -> str:
        """The file and the line, for a message."""
        return f"{self.name}, line {number or self.number}"

    def too_long(self, number: int) -> DataError:
        """The error for a record past the limit."""
        return DataError(
            f"{self.place(number)}: this record is longer than {LONGEST_RECORD:,} characters; "
            "close any open quote, or split the text"
        )

    def _read(self) -> str:
        number = self.number + len(self._ahead) + 1
        try:
            line = self.stream.readline(LONGEST_RECORD + 1)
            if number == 1 and len(line) > LONGEST_RECORD and line.lstrip("\ufeff")[0] in "[{":
                return line.removeprefix("\ufeff") + self.stream.readline(LARGEST_JSON)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # A whole block is decoded at a time.
                number += error.object.count(b"\n", 0, error.start)
            advice = _advice(self.encoding)
            raise DataError(f"{self.place(number)}: not {self.encoding} text; {advice}") from None
        if len(line) > LONGEST_RECORD:
            raise self.too_long(number)
        if number == 1 and line.count("\0") * 4 > len(line):
            raise DataError(f"{self.name} is full of zero bytes; if it is text, {_advice('')}")
        return line.removeprefix("\ufeff") if number == 1 else line


def _advice(failed: str) -> str:
    others = [name for name in ("gb18030", "cp1252", "utf-16") if name != failed.lower()]
    return f"name its encoding with --encoding: {', '.join(others)}, or latin-1, which never fails"


def shown_name(path: str) -> str:
    """A path, as a message names it."""
    return "standard input" if path == STANDARD_INPUT else path


@contextmanager
def open_bytes(path: str) -> Iterator[Any]:
    """Open a file, a .gz file, or "-" for standard input, unless it holds no text."""
    if path == STANDARD_INPUT and sys.stdin is None:
        raise DataError("standard input is closed; name a file")
    opener: Any = gzip.open if path.lower().endswith(".gz") else open
    try:
        with (
            nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else opener(path, "rb") as file
        ):
            start = file.peek(16) if hasattr(file, "peek") else b""
            for signature in filter(start.startswith, SIGNATURES):
                raise DataError(f"{shown_name(path)} is not text, but {SIGNATURES[signature]}")
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{path} is cut short, or not gzipped: {error}") from None


@contextmanager
def as_lines(file: IO[bytes], path: str, encoding: str) -> Iterator[Lines]:
    """Decode an open file, and leave it open."""
    try:
        stream = io.TextIOWrapper(file, encoding, newline="")
    except LookupError:
        raise DataError(f"there is no encoding {encoding!r}; {_advice('')}") from None
    try:
        yield Lines(stream, shown_name(path), encoding)
    finally:
        if not file.closed:
            stream.detach()
