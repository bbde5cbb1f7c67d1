"""Lay out users' text for a terminal: harmless, and lined up in any script."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

# Control characters, line separators, overrides of direction, and lone surrogates.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    r"""Spell out every character that could move the cursor or start a new line.

    >>> print(printable("a\x1b[2J\nb"))
    a\x1b[2J\nb
    """
    return UNSAFE.sub(lambda match: ascii(match.group())[1:-1], str(value))


def shorten(value: object, most: int) -> str:
    """Cut a text to `most` characters.

    >>> shorten("naive Bayes", 8)
    'naive...'
    """
    text = str(value)
    return text if len(text) <= most else text[: most - 3] + "..."


def width(text: str) -> int:
    """How many cells a text fills: two for a Chinese character, none for an accent.

    >>> width("好评"), width("ok")
    (4, 2)
    """
    drawn = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in drawn)


def table(rows: Sequence[Sequence[object]], align: str = "<>") -> str:
    """Line up rows. `align` has a "<" or ">" for each column, and its last one repeats.

    >>> print(table([["label", "n"], ["好评", 10]]))
    label   n
    好评   10
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells)]
    sides = align.ljust(len(widths), align[-1])
    lines = []
    for row in cells:
        gaps = [" " * (room - width(cell)) for cell, room in zip(row, widths)]
        padded = [c + gap if side == "<" else gap + c for c, gap, side in zip(row, gaps, sides)]
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)
