"""One table, written for a terminal, as Markdown, or as HTML."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from naivebow.render.text import escaped, in_markdown, printable, shorten, width, without_math

FOR, AGAINST = "66,133,244", "245,124,0"  # Blue and orange, which colour-blind eyes tell apart.
MAX_NAME_LENGTH = 40  # Characters of a heading.


class Shown:
    """Things to look at, one under another. `str()` gives plain text; a notebook shows HTML."""

    def tables(self) -> dict[str, Table]:
        """Each of its tables, under its title. There are none if it writes itself."""
        return {}

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.tables().values()))

    def markdown(self) -> str:
        """As Markdown."""
        return "\n\n".join(part.markdown() for part in self.tables().values())

    def html(self) -> str:
        """As a piece of an HTML page."""
        return "<br>".join(part.html() for part in self.tables().values())

    def _repr_html_(self) -> str:
        return without_math(self.html())


class Table(Shown):
    """Rows under a header, which may be empty, with a note below them.

    `align` has a "<" or ">" for each column, and its last one repeats. `colours` are HTML's
    backgrounds, by row and column.

    >>> Table(["label", "n"], [["好评", 10]])
    label   n
    好评   10
    """

    def __init__(
        self,
        header: Sequence[object],
        rows: Sequence[Sequence[object]],
        align: str = "<>",
        note: str = "",
        colours: Mapping[tuple[int, int], str] | None = None,
    ) -> None:
        self.header = [shorten(name, MAX_NAME_LENGTH) for name in header]
        self.rows = [[shorten(row[0], 2 * MAX_NAME_LENGTH), *map(str, row[1:])] for row in rows]
        self.align = align.ljust(max(map(len, [header, *rows])), align[-1])
        self.note, self.colours = note, colours or {}

    def __repr__(self) -> str:
        cells = [list(map(printable, row)) for row in (self.header, *self.rows) if row]
        widths = [max(map(width, column)) for column in zip(*cells)]
        lines = []
        for row in cells:
            gaps = [" " * (room - width(cell)) for cell, room in zip(row, widths)]
            padded = [c + g if side == "<" else g + c for c, g, side in zip(row, gaps, self.align)]
            lines.append("  ".join(padded).rstrip())
        if self.note:
            lines.append(printable(self.note))
        return "\n".join(lines)

    def markdown(self) -> str:
        rows = self.header or [""] * len(self.align), *self.rows
        lines = ["| " + " | ".join(map(in_markdown, row)) + " |" for row in rows]
        lines.insert(1, "|" + "".join(":--|" if side == "<" else "--:|" for side in self.align))
        if self.note:
            lines += ["", in_markdown(self.note)]
        return "\n".join(lines)

    def html(self) -> str:
        head = f"<thead>{self._row(-1, self.header)}</thead>" if self.header else ""
        body = "".join(map(self._row, range(len(self.rows)), self.rows))
        note = f"<p>{escaped(self.note)}</p>" if self.note else ""
        table = f"<table>{head}<tbody>{body}</tbody></table>"
        return f'<div style="overflow-x:auto">{table}</div>{note}'

    def _row(self, number: int, row: Sequence[str]) -> str:
        cells = []
        for column, (cell, side) in enumerate(zip(row, self.align)):
            tag = "th" if number < 0 or not column else "td"
            style = "text-align:left" if side == "<" else "text-align:right;white-space:nowrap"
            if (number, column) in self.colours:
                style += f";background:{self.colours[number, column]}"
            cells.append(f'<{tag} style="{style}">{escaped(cell)}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>"
