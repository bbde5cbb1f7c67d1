"""Read a learner's file or notebook as statements, each of which can be run on its own."""

from __future__ import annotations
import __future__

import ast
import json
import linecache
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from importlib import invalidate_caches
from importlib.util import decode_source
from types import CodeType
from typing import Any, NamedTuple

from naivebow.render.phrases import Say
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.reading import is_blank

FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
TOP_LEVEL = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")  # It may start a statement.
MAX_TOP_LINES = 30  # Of one statement in a file with a syntax error, as in a long string.
# A line that only a notebook understands: %time, !pip, x = !ls, len?
MAGIC = r"\s*(?:[%!?]|[\w, ]+=\s*[%!]|(?:pip|conda) +install\b|[\w.]+\?\??\s*$)"
RUN_THEIR_CELL = "time", "capture", "prun"  # Any other cell magic defines nothing.
BOX = rf"(?m)^(?=# %% exercise: ({'|'.join(EXERCISES)})$)"  # In a file that the book saved.
NOT_ON_IMPORT = r"(?m)^# not on import: ?"  # The book puts this before a line that tries an answer.
MIN_LIKENESS = 0.65  # Of a misspelt name to the right one, from 0 to 1.
PROMPT = r"(?m)^(?:>>>|\.\.\.|In \[\d+\]:| +\.\.\.+:)(?: |$)"


class Statement(NamedTuple):
    """A top-level statement, and where it stands."""

    place: str
    code: CodeType | str  # Or its syntax error,
    defines: str = ""  # with the name of the function that it was to define.
    box: str = ""  # The exercise in whose box of the book it was written.


class Unreadable(ValueError):
    """The packaging is at fault, so nothing is known of the work."""


def text_of(content: bytes, encodings: Sequence[str], say: Say) -> str:
    """A class has files of several kinds, so the other encodings are for what is not UTF-8."""
    with suppress(SyntaxError, UnicodeError):
        if "\0" not in (text := decode_source(content)):
            return text
    for encoding in encodings:
        with suppress(UnicodeError):
            text = content.decode(encoding).replace("\r\n", "\n")
            if "\n" in text and "\0" not in text:
                return text.removeprefix("\ufeff")
    raise Unreadable(say("other encoding", "utf-16" if b"\0" in content else "gbk"))


def statements_of_file(
    path: str, encodings: Sequence[str], scratch: str, say: Say
) -> Iterator[Statement]:
    """Those of a Python file, or of a notebook's cells. A cell of text has none."""
    with open(path, "rb") as file:
        text = text_of(file.read(), encodings, say)
    if ".ipynb" in os.path.basename(path).lower() or text.lstrip().startswith("{"):
        return _statements_of_notebook(text, path, scratch, say)
    return _statements_of_boxes(text, path, say)


def _statements_of_boxes(text: str, path: str, say: Say) -> Iterator[Statement]:
    """A file that the book saved has a box for each exercise. Any other is one box with no name."""
    parts, blank_lines = ["", *re.split(BOX, text)], ""
    for box, code in zip(parts[::2], parts[1::2]):
        code = re.sub(NOT_ON_IMPORT, "", code)
        found = statements(blank_lines + code, f"{path}, {box}" if box else path, say)
        yield from (statement._replace(box=box) for statement in found)
        blank_lines += "\n" * code.count("\n")


def _statements_of_notebook(text: str, path: str, scratch: str, say: Say) -> Iterator[Statement]:
    try:
        cells = json.loads(text)["cells"]
        codes = ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable(say("broken notebook")) from None
    for number, code in enumerate(codes, 1):
        invalidate_caches()  # The cell before may have written a module.
        yield from statements(code_of(code, scratch), path, say, number)


def statements(source: str, name: str, say: Say, cell: int = 0) -> Iterator[Statement]:
    """The top-level statements. A syntax error costs only the statement that it is in."""

    def place(line: int) -> str:
        return say("in cell", cell, line) if cell else say("at line", line)

    def compiled(start: int, end: int) -> list[Statement]:
        return [
            Statement(place(node.lineno), compile(ast.Module([node], []), name, "exec", FLAGS))
            for node in _parsed([""] * start + lines[start:end], name).body
        ]

    lines, name = source.split("\n"), f"{name}, cell {cell}" if cell else name
    # So that a hint can quote a line. With no time given, it is never read from a disk.
    linecache.cache[name] = len(source), None, [f"{line}\n" for line in lines], name
    start, ends = 0, _possible_ends(lines)
    while ends := [end for end in ends if end > start]:
        for end in len(lines), *ends[1:MAX_TOP_LINES][::-1], ends[0]:  # The longest that compiles.
            try:
                yield from compiled(start, end)
                break
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                problem = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
                line = min(getattr(error, "lineno", 0) or start + 1, end)
        else:
            defined = re.match(r"def +(\w+)", lines[start])
            yield Statement(place(line), problem, defined[1] if defined else "")
        start = end


def _possible_ends(lines: list[str]) -> list[int]:
    """A statement can end before any line that may start another, and at the end of the file."""
    return [i for i, line in enumerate(lines) if TOP_LEVEL.match(line)] + [len(lines)]


def _parsed(lines: list[str], name: str) -> ast.Module:
    """Parse the lines, rewriting each that Python refuses because it is a notebook's magic."""
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            if not re.match(MAGIC, lines[number]):
                raise
            lines[number] = as_python(lines[number])


class Answers:
    """What the statements have defined so far. A box has its own names, and the other answers."""

    def __init__(self, names: dict[str, Any], say: Say) -> None:
        self.boxes, self.say = {"": names}, say
        self.functions: dict[str, Any] = {}  # Each exercise's last one.
        self.errors: dict[str, str] = {}  # For an exercise whose code has a syntax error.
        self.hidden_at: dict[str, str] = {}  # Where a blank function replaced a written one.
        self.latest = ""  # The exercise that was defined last.

    def run(self, statement: Statement) -> Iterator[str]:
        """Run one, and yield any notes on it. Even an exit costs only this statement."""
        place, code, defines, box = statement
        names = self.boxes.setdefault(box, {**self.boxes[""], **self.functions})
        if isinstance(code, str):
            # A `return` that is not indented was meant for the function above it.
            owner = box or defines or (self.latest if "outside function" in code else "")
            note = self.say("note", place, code)
            self.errors.setdefault(owner, note)
            yield note
            return
        try:
            exec(code, names)
        except BaseException as error:
            yield self.say("note", place, f"{type(error).__name__}: {error}")
        for name in [box] if box else EXERCISES:
            if callable(names.get(name)) and names[name] is not self.functions.get(name):
                self._define(name, names[name], statement)

    def _define(self, name: str, function: Any, statement: Statement) -> None:
        if name in self.functions and is_blank(function) and not is_blank(self.functions[name]):
            self.hidden_at[name] = statement.place
        if not statement.box:  # The error was in an earlier version.
            self.errors.pop(name, None)
        self.functions[name], self.latest = function, name

    def name_like(self, name: str) -> str | None:
        """A function that may be meant for this exercise: any in its box, or one of a like name."""
        own = self.boxes.get(name, self.boxes[""])
        others = {
            other.lower(): other
            for other, value in own.items()
            if other not in EXERCISES and getattr(value, "__globals__", None) is own
        }
        found = get_close_matches(name, others, cutoff=0 if name in self.boxes else MIN_LIKENESS)
        return others[found[0]] if found else None

    def finish(self) -> None:
        """After `prior = prior(...)`, the function counts again, also for those that call it."""
        for box, names in self.boxes.items():
            names.update({**self.functions, **names} if box else self.functions)


def code_of(cell: str, folder: str) -> str:
    r"""A file that the cell writes goes to `folder`, from where a later cell may import it.

    >>> [code_of(cell, "") for cell in ("%%time\nx = 1", "%%script false\nx = 1", "  >>> x = 1")]
    ['\nx = 1', '', 'x = 1']
    """
    first = re.search(r"(?m)^([ \t]*)\S", cell)
    cell = re.sub(f"(?m)^{first[1]}", "", cell) if first else ""
    if re.match(PROMPT, cell.lstrip()):
        cell = re.sub(PROMPT, "", cell)
    magic = re.match(r"(\s*)%%(\w*)(.*)", cell)
    if not magic:
        return cell
    body, words = cell[magic.end() :], magic[3].split()
    if magic[2] in ("writefile", "file") and words and words[-1].endswith(".py"):
        path = os.path.join(folder, os.path.basename(words[-1]))
        with open(path, "a" if "-a" in words else "w", encoding="utf-8") as file:
            file.write(body[1:] + "\n")
    return magic[1] + code_of(body, folder) if magic[2] in RUN_THEIR_CELL else ""


def as_python(line: str) -> str:
    """
    >>> [as_python(line) for line in ("%time K = 1", "x = %time f()", "%run mine.py", "  !ls")]
    ['K = 1', 'x = f()', 'from mine import *', '  pass']
    """
    if "%time " in line:
        return line.replace("%time ", "", 1)
    script = re.fullmatch(r"%run +(?:-i +)?(?:\./)?([^\W\d]\w*)(?:\.py)? *", line)
    return f"from {script[1]} import *" if script else re.sub(r"\S.*", "pass", line)
