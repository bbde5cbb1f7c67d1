"""What Jupyter would run of a cell. Every line keeps its number."""

from __future__ import annotations

import os
import re

# A line that only a notebook understands: %time, !pip, x = !ls, len?
MAGIC = r"\s*(?:[%!?]|[\w, ]+=\s*[%!]|(?:pip|conda) +install\b|[\w.]+\?\??\s*$)"
RUN_THEIR_CELL = "time", "capture", "prun"  # Any other cell magic defines nothing.
PROMPT = r"(?m)^(?:>>>|\.\.\.|In \[\d+\]:| +\.\.\.+:)(?: |$)"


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
