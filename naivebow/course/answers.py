"""Read a learner's file or notebook as statements, each of which can be run on its own."""

from __future__ import annotations
import __future__

import ast
import json
import linecache
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source
from types import CodeType
from typing import Any, NamedTuple

from ..render.phrases import Say
from . import notebooks
from .exercises import EXERCISES


class Statement(NamedTuple):
    """A top-level statement, and where it stands."""

    place: str
    code: CodeType


class Unreadable(ValueError):
    """The packaging is at fault, so nothing is known of the work."""


def text_of(content: bytes, encodings: Sequence[str], say: Say) -> str:
    """A class has files of several kinds, so the other encodings are for what is not UTF-8."""
    with suppress(SyntaxError, UnicodeError):
        if "\0" not in (text := decode_source(content)):
            return text
    for encoding in encodings:
        with suppress(UnicodeError):
            if (
                "\n" in (text := content.decode(encoding).replace("\r\n", "\n"))
                and "\0" not in text
            ):
                return text.removeprefix("\ufeff")
    raise Unreadable(say("other encoding", "utf-16" if b"\0" in content else "gbk"))


def cells_of(text: str, say: Say) -> list[str]:
    """Each cell's code. A cell of text has none."""
    try:
        cells = json.loads(text)["cells"]
        return ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable(say("broken notebook")) from None


def statements(source: str, name: str, say: Say, cell: int = 0) -> list[Statement]:
    """Raises a ValueError that names the line, if this is not Python."""

    def place(line: int) -> str:
        return say("in cell", cell, line) if cell else say("at line", line)

    lines, name = source.split("\n"), f"{name}, cell {cell}" if cell else name
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        nodes = _parsed(lines, name).body
        # So that a hint can quote a line. With no time given, it is never read from a disk.
        linecache.cache[name] = len(source), None, [f"{line}\n" for line in lines], name
        return [
            Statement(place(node.lineno), compile(ast.Module([node], []), name, "exec", flags))
            for node in nodes
        ]
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, problem = getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
        raise ValueError(say("note", place(line), f"{type(error).__name__}: {problem}")) from None


def _parsed(lines: list[str], name: str) -> ast.Module:
    """Parse the lines, rewriting each that Python refuses because it is a notebook's magic."""
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            if not re.match(notebooks.MAGIC, lines[number]):
                raise
            lines[number] = notebooks.as_python(lines[number])


class Answers:
    """What the statements have defined so far."""

    def __init__(self, names: dict[str, Any], say: Say) -> None:
        self.names, self.say = names, say
        self.overwritten: dict[str, str] = {}  # Where an exercise's name stopped being a function.

    def run(self, statement: Statement) -> Iterator[str]:
        """Run one, and yield any notes on it. Even an exit costs only this statement."""
        functions = self.written
        try:
            exec(statement.code, self.names)
        except BaseException as error:
            yield self.say("note", statement.place, f"{type(error).__name__}: {error}")
        self.overwritten.update(dict.fromkeys(functions - self.written, statement.place))

    @property
    def written(self) -> set[str]:
        """The exercises that have a function."""
        return {name for name in EXERCISES if callable(self.names.get(name))}
