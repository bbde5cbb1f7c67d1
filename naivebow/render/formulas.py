"""Formulas, written both as plain text and as LaTeX."""

from __future__ import annotations

import re
from typing import NamedTuple

from naivebow.render.table import LONGEST_NAME
from naivebow.render.text import look_alikes, number, printable, shorten

COMMANDS = {"×": r"\times", "|": r"\mid", "¬": r"\neg ", "ln": r"\ln", "inf": r"\infty"}


class Math(NamedTuple):
    """A piece of a formula, in both notations."""

    text: str
    latex: str


def formula(*parts: Math | str) -> Math:
    r"""Join pieces. A str is the same in both notations, but for a few signs.

    >>> formula(name("tea"), " × ", fraction("1", "2"))
    Math(text='tea * 1/2', latex='\\text{tea} \\times \\frac{1}{2}')
    """
    pieces = [part if isinstance(part, Math) else _signs(part) for part in parts]
    return Math("".join(p.text for p in pieces), "".join(p.latex for p in pieces))


def _signs(source: str) -> Math:
    latex = re.sub(r"e\+?(-?)0*(\d+)", r" × 10^{\1\2}", source)
    for sign, command in COMMANDS.items():
        latex = latex.replace(sign, command)
    return Math(source.replace("×", "*"), latex)


def name(value: object) -> Math:
    """A term or a label, which must stay text whatever it holds."""
    text = printable(shorten(value, LONGEST_NAME))
    inert = look_alikes(text, "\\{}$&#%_^~<>`*[]|")
    return Math(text, rf"\text{{{inert}}}")


def fraction(above: Math | str, below: Math | str) -> Math:
    """above / below, in brackets where plain text needs them."""
    parts = formula(above), formula(below)
    text = "/".join(f"({p.text})" if re.search(r"[+/ ]", p.text) else p.text for p in parts)
    return Math(text, rf"\frac{{{parts[0].latex}}}{{{parts[1].latex}}}")


def power(base: Math, exponent: float) -> Math:
    """base ** exponent, or just the base if that is 1."""
    if exponent == 1:
        return base
    x = formula(number(exponent))
    return Math(f"({base.text})^{x.text}", rf"\left({base.latex}\right)^{{{x.latex}}}")
