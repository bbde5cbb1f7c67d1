"""Input and output."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping

from naivebow.export.template.model import Label
from naivebow.render.text import printable


def checked(texts: Iterable[str]) -> Iterable[str]:
    """Refuse one text in place of a list, and a table in place of its column of texts."""
    if isinstance(texts, (str, bytes)):
        raise TypeError(f"texts is one {type(texts).__name__}; pass a list, even of one: [text]")
    if isinstance(texts, Mapping) or len(getattr(texts, "shape", ())) > 1:
        raise TypeError(f"texts is a {type(texts).__name__}; pass a list of its texts")
    return texts


def input_lines() -> Iterator[str]:
    """The lines of standard input, without their ends."""
    try:
        for line in io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig"):
            yield line.rstrip("\n")
    except UnicodeDecodeError:
        sys.exit("error: the input is not UTF-8; convert it first")


def write_line(labels: list[Label]) -> None:
    """Write one text's labels in UTF-8, with tabs between them."""
    sys.stdout.buffer.write("\t".join(map(printable, labels)).encode() + b"\n")
    sys.stdout.flush()
