"""Write values as Python source. Whatever a label or a term holds, it stays text."""

from __future__ import annotations

import math
from collections.abc import Iterable

WIDTH = 100
INDENT = "    "


def literal(value: object) -> str:
    """The source of a str, a number or None.

    >>> print(literal("it's"), literal(-math.inf))
    "it's" float("-inf")
    """
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value)


def listed(values: Iterable[object], brackets: str = "()") -> str:
    """The source of a tuple or a set, on several lines if it is long.

    >>> print(listed(["a"]), listed([1, 2], "{}"))
    ('a',) {1, 2}
    """
    items = [f"{literal(value)}," for value in values]
    one_line = " ".join(items) if len(items) == 1 else " ".join(items).removesuffix(",")
    if len(one_line) <= WIDTH // 2:
        return brackets[0] + one_line + brackets[1]
    return "\n".join([brackets[0], *(INDENT + line for line in filled(items)), brackets[1]])


def filled(items: Iterable[str]) -> list[str]:
    """Fill lines with the items. Unlike `textwrap`, it never breaks inside an item."""
    lines: list[str] = []
    for item in items:
        if lines and len(INDENT + lines[-1]) + len(item) < WIDTH:
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return lines


def triple_quoted(text: str) -> str:
    r"""The source of a text that ends in a newline. Whatever cannot be seen is escaped.

    >>> triple_quoted('"好"\u202e\n').strip('"').splitlines()
    ['\\"好\\"\\u202e']
    """
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    if not text.replace("\t", "").replace("\n", "").isprintable():
        text = "".join(c if c.isprintable() or c in "\t\n" else ascii(c)[1:-1] for c in text)
    return f'"""{text}"""'
