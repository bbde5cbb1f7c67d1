"""A text file as numbered lines, with a look ahead, and errors that say where."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TextIO

from ..bayes.counts import Label

LONGEST_RECORD = 1 << 24  # Characters: about five times the length of War and Peace.
STANDARD_INPUT = "-"
ENCODING_ADVICE = "name its encoding with --encoding, such as gb18030, cp1252 or utf-16"


class DataError(ValueError):
    """A data file cannot be read. The message names the file and, where it can, the line."""


class Record(NamedTuple):
    """One document, and where it was found."""

    text: str
    label: Label
    place: str


class Lines:
    """Iterates over lines, with their endings. `number` is that of the last one given."""

    def __init__(self, stream: TextIO, name: str, encoding: str) -> None:
        self.stream, self.name, self.encoding = stream, name, encoding
        self.number = 0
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
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # A whole block is decoded at a time.
                number += error.object.count(b"\n", 0, error.start)
            raise DataError(
                f"{self.place(number)}: not {self.encoding} text; {ENCODING_ADVICE}"
            ) from None
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DataError(f"{self.name} is cut short, or not gzipped: {error}") from None
        if len(line) > LONGEST_RECORD:
            raise self.too_long(number)
        if number == 1 and line.count("\0") * 4 > len(line):
            raise DataError(f"{self.name} is full of zero bytes; if it is text, {ENCODING_ADVICE}")
        return line.removeprefix("\ufeff") if number == 1 else line


@contextmanager
def open_lines(path: str, encoding: str) -> Iterator[Lines]:
    """Open a file, a .gz file, or "-" for standard input."""
    try:
        "".encode(encoding)
    except LookupError:
        raise DataError(f"there is no encoding {encoding!r}; {ENCODING_ADVICE}") from None
    with ExitStack() as stack:
        if path == STANDARD_INPUT:
            stream = io.TextIOWrapper(sys.stdin.buffer, encoding, newline="")
            stack.callback(stream.detach)  # Leave standard input open.
            yield Lines(stream, "standard input", encoding)
        else:
            opener: Any = gzip.open if path.lower().endswith(".gz") else open
            stream = stack.enter_context(opener(path, "rt", encoding=encoding, newline=""))
            yield Lines(stream, path, encoding)
