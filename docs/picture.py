"""Draw the README's picture from the package's real output: python docs/picture.py"""

import html
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from naivebow import TextClassifier  # noqa: E402
from naivebow.examples import CHINA, CHINA_TEST  # noqa: E402
from naivebow.render.table import AGAINST, FOR  # noqa: E402

LINE, MIDDLE, UNIT = 19, 745, 50  # In pixels: a line of text, the bars' axis, and a weight of 1.


def text(x, line, content, colour="#1f2328"):
    return f'<text x="{x}" y="{6 + LINE * line}" fill="{colour}">{html.escape(content)}</text>'


def picture():
    model = TextClassifier().fit(*CHINA)
    board = [line.strip() for line in str(model.show_work(CHINA_TEST)).splitlines()]
    lines = [line for line in board if line.startswith(("P(chinese", "P(tokyo | yes", "score"))]
    lines = [line.rpartition(" = ")[0] if "score" in line else line for line in lines]
    why = model.explain(CHINA_TEST)
    shapes = [text(14, 1, f">>> model.show_work({CHINA_TEST!r})", "#59636e")]
    shapes += [text(14, number, line) for number, line in enumerate(lines, 2)]
    shapes += [
        text(560, 1, ">>> model.explain(...)", "#59636e"),
        text(560, 2, str(why).split("\n")[0]),
    ]
    for number, (term, weight) in enumerate([*why.evidence, ("(bias)", why.baseline)], 3):
        left, colour = MIDDLE + UNIT * min(weight, 0), FOR if weight > 0 else AGAINST
        size = f'width="{UNIT * abs(weight):.0f}" height="13"'
        shapes.append(text(560, number, f"{term:<11}{weight:+.2f}".replace(" ", "\xa0")))
        shapes.append(
            f'<rect x="{left + 15:.0f}" y="{LINE * number - 5}" {size} fill="rgb({colour})"/>'
        )
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="880" viewBox="0 0 880 134" '
            'font-family="Menlo, Consolas, \'DejaVu Sans Mono\', monospace" font-size="13">',
            '<rect width="880" height="134" rx="6" fill="#f6f8fa"/>',
            *shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    Path(__file__).with_suffix(".svg").write_text(picture(), "utf-8")
