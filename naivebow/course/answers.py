"""Read a learner's file or notebook as statements, each of which can be run on its own."""

from __future__ import annotations
import __future__

import ast
import json
import linecache
import re
from importlib.util import decode_source
from types import CodeType
from typing import NamedTuple

# A line that only a notebook understands: %time, !pip, x = !ls, len?
MAGIC = r"\s*(?:[%!?]|[\w, ]+=\s*[%!]|(?:pip|conda) +install\b|[\w.]+\?\??\s*$)"


class Statement(NamedTuple):
    """A top-level statement, and where it stands."""

    place: str
    code: CodeType


def statements(path: str) -> list[Statement]:
    """Raises a ValueError that names the line, if the file is not Python."""
    with open(path, "rb") as file:
        content = file.read()
    if not path.lower().endswith(".ipynb"):
        return _compiled(_decoded(content), path, "")
    found = []
    for number, source in enumerate(_cells(content), 1):
        try:
            found += _compiled(source, f"{path}, cell {number}", f"cell {number}, ")
        except ValueError:
            if not source.lstrip().startswith("%%"):  # Such a cell may be in another language.
                raise
    return found


def _decoded(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError):
        line = content.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
        raise ValueError(f"line {line}: it is not UTF-8; save the file in that encoding") from None


def _cells(content: bytes) -> list[str]:
    """Each cell's code. A cell of text has none."""
    try:
        cells = json.loads(content)["cells"]
        return ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("it is not a whole notebook; save it again from Jupyter") from None


def _compiled(source: str, name: str, cell: str) -> list[Statement]:
    lines = source.split("\n")
    # So that a hint can quote a line. With no time given, this is never read again from a disk.
    linecache.cache[name] = len(source), None, [f"{line}\n" for line in lines], name
    flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        return [
            Statement(
                f"{cell}line {node.lineno}", compile(ast.Module([node], []), name, "exec", flags)
            )
            for node in _parsed(lines, name).body
        ]
    except SyntaxError as error:
        raise ValueError(
            f"{cell}line {error.lineno or 1}: {type(error).__name__}: {error.msg}"
        ) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise ValueError(f"{cell}line 1: it is not Python ({error})") from None


def _parsed(lines: list[str], name: str) -> ast.Module:
    """Parse the lines, passing over each that Python refuses because it is a notebook's magic."""
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            number = min(error.lineno or 1, len(lines)) - 1
            if not re.match(MAGIC, lines[number]):
                raise
            lines[number] = re.sub(r"\S.*", "pass", lines[number])
