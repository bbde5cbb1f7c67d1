"""A teacher's board: one calculation, written both as plain text and as Markdown with LaTeX."""

from __future__ import annotations

import re
from typing import NamedTuple

from naivebow.render.phrases import phrasebook
from naivebow.render.table import MAX_NAME_LENGTH, Table
from naivebow.render.text import escaped, in_markdown, look_alikes, number, printable, shorten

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
    text = printable(shorten(value, MAX_NAME_LENGTH))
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


class Board:
    """`str()` gives plain text. `markdown()` gives Markdown with LaTeX, as a notebook shows it."""

    def __init__(self) -> None:
        self._text: list[str] = []
        self._markdown: list[str] = []
        self._html: list[str] = []

    def markdown(self) -> str:
        """The calculation as Markdown, with its formulas in LaTeX."""
        return "\n\n".join(self._markdown)

    def html(self) -> str:
        """The plain text as lines of a page, with its tables as tables."""
        return "".join(self._html)

    def __repr__(self) -> str:
        return "\n".join(self._text)

    def _repr_markdown_(self) -> str:
        return self.markdown()


class BoardWriter:
    """Writes on a new board, in one language."""

    def __init__(self, lang: str) -> None:
        self.board, self.phrase, self.steps = Board(), phrasebook(lang), 0

    def step(self, key: str) -> None:
        """Begin the next numbered step."""
        self.steps += 1
        title = f"{self.steps}. {self.phrase(key)}"
        self._write(title, f"**{title}**", indent="")

    def say(self, key: str, *values: object) -> None:
        """Write a sentence."""
        sentence = self.phrase(key, *values)
        self._write(printable(sentence), in_markdown(sentence))

    def equation(self, *sides: Math | str) -> None:
        """Write a = b = c, leaving out a side that only repeats the one before."""
        pieces = list(map(formula, sides))
        line = pieces[0]
        for before, side in zip(pieces, pieces[1:]):
            line = line if side == before else formula(line, " = ", side)
        self._write(line.text, f"$${line.latex}$$")

    def table(self, table: Table) -> None:
        """Write a table."""
        self._write(str(table), table.markdown(), page=table.html())

    def _write(self, text: str, markdown: str, indent: str = "   ", page: str = "") -> None:
        self.board._text += [indent + line for line in text.split("\n")]
        self.board._markdown.append(markdown)
        self.board._html.append(page or f"<samp>{indent}{escaped(text)}\n</samp>")
