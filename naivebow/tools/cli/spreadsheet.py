"""Write a table that Excel can open, in which every cell stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable

from naivebow.tools.cli.outputs import writing
from naivebow.tools.readers.sources import EXTENSIONS, REFUSED, extension

# A spreadsheet may also split at a semicolon, a tab or a line's end, even inside quotes.
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[^\S\t\r\n]*"*[=+\-@＝＋－＠])""")
NUMBER = re.compile(r"[+-]?[\d.,]+")


def separator_for(path: str, usual: str = ",") -> str:
    """What the file's name asks for. A name that promises another format is refused."""
    if extension(path) in (*REFUSED, ".json", ".jsonl") or path.lower().endswith(".gz"):
        raise ValueError(f"{path} would hold CSV; end its name in .csv or .tsv")
    return "\t" if EXTENSIONS.get(extension(path)) == "tsv" else usual


def write_rows(
    path: str, rows: Iterable[Iterable[object]], separator: str, sources: Iterable[str]
) -> None:
    """Write the rows as they come, all or nothing. `sources` are the files that they come from."""
    with writing(path, sources) as file:
        if file.seekable():  # Excel needs the byte-order mark, but a program on a pipe does not.
            file.write("\ufeff".encode())
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
        try:
            csv.writer(text, delimiter=separator).writerows(map(as_text, row) for row in rows)
        finally:
            text.detach()


def as_text(value: object) -> str:
    """What starts like a formula gets the apostrophe that tells a spreadsheet it is text.

    >>> [as_text(cell) for cell in ("=1+1", "x;=1+1;y", "-5", None, ["a"])]
    ["'=1+1", "x;'=1+1;y", '-5', '', '["a"]']
    """
    if value is None:
        return ""
    text = str(value) if isinstance(value, (str, bool)) else json.dumps(value, ensure_ascii=False)
    if NUMBER.fullmatch(text):
        return text
    text = FORMULA.sub("'", text.replace("\0", "\ufffd"))
    return "'" + text if text.startswith(("\t", "\r")) else text
