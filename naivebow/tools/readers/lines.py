"""A text file as numbered lines, with a look ahead, and errors that say where."""

from __future__ import annotations

import codecs
import io
import warnings
from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import IO, NamedTuple

from naivebow.bayes.counts import Label
from naivebow.tools.readers.log import Reading

MAX_RECORD_LENGTH = 1 << 24  # Characters: about five times the length of War and Peace.
MAX_JSON = 1 << 27  # Characters of one JSON document, which has to be read whole.
STANDARD_INPUT = "-"
# The usual encodings that are not UTF-8, by script.
ENCODINGS = {
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Chinese",
    "cp950": "traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "latin-1": "which never fails",
}
BYTE_ORDER_MARKS = {
    b"\xff\xfe\0\0": "utf-32",
    b"\0\0\xfe\xff": "utf-32",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
}


class DataError(ValueError):
    """A data file cannot be read. The message names the file and, where it can, the line."""


class NoLabelsError(DataError):
    """The texts may have no labels at all."""


class Record(NamedTuple):
    """One document, where it was found, and the row that held it."""

    text: str
    label: Label
    place: str
    titles: Iterable[str]
    cells: Iterable[object]
    is_a_document: bool = False  # Whether it is a whole file or mail, which its cells then name.
    is_readable: bool = True  # A mail that is not keeps its place in the answers, with no verdict.


class DataWarning(UserWarning):
    """Something in a data file was doubtful. Its arguments are the place and the problem."""

    def __str__(self) -> str:
        return ": ".join(self.args)


def warn(place: str, problem: str) -> None:
    """Say that something was doubtful, and what was made of it."""
    warnings.warn(DataWarning(place, problem), stacklevel=3)


class Lines:
    """Iterates over lines, with their endings. `number` is that of the last one given."""

    def __init__(
        self, file: IO[bytes], start: bytes, is_pipe: bool, name: str, encoding: str
    ) -> None:
        self.file, self.start, self.is_pipe = file, start, is_pipe
        self.name, self.encoding = name, encoding
        self.number = 0
        self.settled: Reading = {}  # What its reader chose, for the report.
        self.columns: tuple[list[str], list[str]] | None = None  # Their names, if it has any.
        self._ahead: deque[str] = deque()

    @cached_property
    def stream(self) -> IO[str]:
        """The file as text. Mail is never decoded in this way."""
        try:
            return io.TextIOWrapper(self.file, self.encoding, newline="")
        except LookupError:
            raise DataError(f"there is no encoding {self.encoding!r}; {self._advice()}") from None

    def at_hand(self, most: int) -> int:
        """How many lines that are not blank can be looked at with no waiting, from 1 to `most`."""
        if not self.is_pipe:
            return most
        come = self.start.split(b"\n")[self.number : -1]
        return max(1, min(most, len([line for line in come if line.strip(b" \t\r\0")])))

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
            if not line.isspace():
                found.append(line)
            size += len(line)
            if len(found) == count or size > MAX_RECORD_LENGTH:
                break
        self.put_back(taken)
        return found

    def skip(self, count: int) -> list[str]:
        """Take the next `count` lines that are not blank."""
        return list(islice((line for line in self if not line.isspace()), count))

    def rest(self, most: int, advice: str) -> str:
        """All that is left, as one text of at most so many characters."""
        parts, size = [], 0
        for line in self:
            parts.append(line)
            if (size := size + len(line)) > most:
                raise DataError(f"{self.name} is longer than {most:,} characters; {advice}")
        return "".join(parts)

    def note_columns(self, texts: list[str], labels: list[str], titles: Sequence[str]) -> None:
        """For the report, and for the model to remember. With no header, `titles` is empty."""
        self.settled.update(text=texts, label=labels if labels[1:] else next(iter(labels), None))
        plain = [title.casefold() for title in titles]
        if all(name and plain.count(name.casefold()) == 1 for name in texts + labels):
            self.columns = texts, labels

    def place(self, number: int | None = None) -> str:
        """The file and the line, for a message."""
        return f"{self.name}, line {number or self.number}"

    def too_long(self, number: int) -> DataError:
        """The error for a record past the limit."""
        return DataError(
            f"{self.place(number)}: this record is longer than {MAX_RECORD_LENGTH:,} characters; "
            "close any open quote, or split the text"
        )

    def _read(self) -> str:
        number = self.number + len(self._ahead) + 1
        try:
            line = self.stream.readline(MAX_RECORD_LENGTH + 1)
            if number == 1 and len(line) > MAX_RECORD_LENGTH and line.lstrip("\ufeff")[0] in "[{":
                return line.removeprefix("\ufeff") + self.stream.readline(MAX_JSON)
        except UnicodeError as error:
            failing = b""
            if isinstance(error, UnicodeDecodeError):  # A whole block is decoded at a time.
                number += error.object.count(b"\n", 0, error.start)
                failing = error.object.partition(b"\n")[2]  # It may begin inside a character.
            advice = self._advice(failing)
            raise DataError(f"{self.place(number)}: not {self.encoding} text; {advice}") from None
        if len(line) > MAX_RECORD_LENGTH:
            raise self.too_long(number)
        if number == 1 and line.count("\0") * 4 > len(line):
            raise DataError(f"{self.name} is full of zero bytes; if it is text, {self._advice()}")
        return line.removeprefix("\ufeff") if number == 1 else line

    def _advice(self, failing: bytes = b"") -> str:
        """The encodings that can read the start of the file, and the part that failed."""
        marked = [name for mark, name in BYTE_ORDER_MARKS.items() if self.start.startswith(mark)]
        if marked:
            return f"it starts with the mark of {marked[0]}, so say --encoding {marked[0]}"
        if self.start[:400].count(0) * 4 > len(self.start[:400]):
            return f"say --encoding utf-16-{'be' if self.start[0] == 0 else 'le'}"
        able = [e for e in ENCODINGS if _can_read(self.start, e) and _can_read(failing, e)]
        listed = ", ".join(f"{name} ({ENCODINGS[name]})" for name in able)
        return f"name its encoding with --encoding: {listed}. Then check that the text is right"


def _can_read(content: bytes, encoding: str) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(content)
    except UnicodeError:
        return False
    return True


def shown_name(path: str) -> str:
    """A path, as a message names it."""
    return "standard input" if path == STANDARD_INPUT else path
