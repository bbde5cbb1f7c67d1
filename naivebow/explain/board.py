"""A teacher's board: one calculation, written both as plain text and as Markdown with LaTeX."""

from __future__ import annotations

from naivebow.render.formulas import Math, formula
from naivebow.render.phrases import phrasebook
from naivebow.render.table import Table
from naivebow.render.text import in_markdown, printable


class Board:
    """`str()` gives plain text. `markdown()` gives Markdown with LaTeX, as a notebook shows it."""

    def __init__(self) -> None:
        self._text: list[str] = []
        self._markdown: list[str] = []

    def markdown(self) -> str:
        """The calculation as Markdown, with its formulas in LaTeX."""
        return "\n\n".join(self._markdown)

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
        self._write(str(table), table.markdown())

    def _write(self, text: str, markdown: str, indent: str = "   ") -> None:
        self.board._text += [indent + line for line in text.split("\n")]
        self.board._markdown.append(markdown)
