"""A share, such as an accuracy, against another number: bars in a terminal, SVG in a page."""

import math
from collections.abc import Sequence

from naivebow.render.table import FOR, Table
from naivebow.render.text import escaped, number

BAR = 40  # Characters, for a share of 1.


class Plot(Table):
    """`points` holds each (x, y). They are spaced evenly, unless x is a share too.

    With `sizes`, the points are not joined, and are drawn that large, beside the diagonal.

    >>> Plot("alpha", "accuracy", [(0.1, 0.25), (1, 0.5)])
    alpha  accuracy
      0.1     0.250  ##########
        1     0.500  ####################
    """

    def __init__(
        self,
        x_name: str,
        y_name: str,
        points: Sequence[tuple[float, float]],
        x_is_share: bool = False,
        sizes: Sequence[float] = (),
    ) -> None:
        bars = [[number(x), f"{y:.3f}", "#" * round(BAR * y)] for x, y in points]
        super().__init__([x_name, y_name, ""], bars, ">><")
        self.points, self.x_is_share, self.sizes = list(points), x_is_share, sizes

    def html(self) -> str:
        """As SVG."""
        low = 0 if self.sizes else min([0.8, *(math.floor(y * 5) / 5 for _, y in self.points)])
        places, ticks = self._along_x()
        shapes = [f'<text x="{_across(x)}" y="278">{escaped(name)}</text>' for x, name in ticks]
        for y in (low + (1 - low) * step / 4 for step in range(5)):
            shapes.append(f'<path d="M60 {_up(y, low)}H420" stroke="#8884"/>')
            shapes.append(f'<text x="38" y="{_up(y, low)}" dy="4">{y:.0%}</text>')
        dots = [(_across(x), _up(y, low)) for x, (_, y) in zip(places, self.points)]
        shapes += self._line_and_dots(dots)
        x_name, y_name, _ = map(escaped, self.header)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" width="450" viewBox="0 0 450 304" role="img" '
            f'aria-label="{y_name}, {x_name}" font-size="12" text-anchor="middle" '
            f'fill="currentColor">{"".join(shapes)}<text x="240" y="298">{x_name}</text>'
            f'<text transform="translate(12 140) rotate(-90)">{y_name}</text></svg>'
        )

    def _along_x(self) -> tuple[list[float], list[tuple[float, str]]]:
        """Where each point stands, from 0 to 1; and the ticks, with their names."""
        if self.x_is_share:
            return [x for x, _ in self.points], [(i / 4, f"{i / 4:.0%}") for i in range(5)]
        places = [(i + 0.5) / len(self.points) for i in range(len(self.points))]
        return places, list(zip(places, (row[0] for row in self.rows)))

    def _line_and_dots(self, dots: list[tuple[str, str]]) -> list[str]:
        line, stroke = " ".join(map(",".join, dots)), f'stroke="rgb({FOR})"'
        if self.sizes:
            line, stroke = "60,260 420,20", 'stroke="#888" stroke-dasharray="4"'
        shapes = [f'<polyline points="{line}" fill="none" {stroke}/>']
        for (cx, cy), row, size in zip(dots, self.rows, self.sizes or [0] * len(dots)):
            shapes.append(
                f'<circle cx="{cx}" cy="{cy}" r="{3 + 12 * size**0.5:.1f}" fill="rgba({FOR},.75)">'
                f"<title>{escaped(row[0])}: {row[1]}</title></circle>"
            )
        return shapes

    def _repr_svg_(self) -> str:
        return self.html()


def _across(share: float) -> str:
    return f"{60 + 360 * share:.1f}"


def _up(share: float, low: float) -> str:
    return f"{260 - 240 * (share - low) / (1 - low):.1f}"
