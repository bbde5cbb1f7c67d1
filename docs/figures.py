"""Draw the tutorial's figures from the package's real output: python docs/figures.py"""

import html
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from naivebow import TextClassifier  # noqa: E402
from naivebow.examples import CHINA  # noqa: E402
from naivebow.render.table import AGAINST, FOR  # noqa: E402

BLUE, ORANGE, INK = f"rgb({FOR})", f"rgb({AGAINST})", "#1f2328"
WORDS = {
    "": [
        "counted",
        "added by smoothing",
        "before",
        "after",
        'times that "{}" occurs',
        "log-odds = 0",
    ],
    ".zh": ["数出来的", "平滑加上的", "平滑前", "平滑后", "“{}”出现的次数", "对数几率 = 0"],
}


def text(x, y, content, colour=INK, anchor="middle"):
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{html.escape(str(content))}</text>'


def box(x, y, width, height, colour):
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'


def svg(width, height, shapes):
    size = f'width="{width}" viewBox="0 0 {width} {height}"'
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    )
    return "\n".join([start, box(0, 0, width, height, "#f6f8fa"), *shapes, "</svg>\n"])


def smoothing(words):
    """Each word's count under "yes", with alpha on top, and its probability before and after."""
    raw, smoothed = (TextClassifier(alpha=alpha).fit(*CHINA).lesson_ for alpha in (0, 1))
    terms = sorted(raw.counts.vocabulary, key=lambda term: (-raw.count(term, "yes"), term))
    floor, unit = 170, 25
    shapes = [box(320, 22, 14, 14, BLUE), text(342, 34, words[0], anchor="start")]
    shapes += [box(320, 46, 14, 14, ORANGE), text(342, 58, words[1], anchor="start")]
    shapes += [text(10, 218, words[2], BLUE, "start"), text(10, 242, words[3], INK, "start")]
    for column, term in enumerate(terms):
        x, before, after = 100 + 72 * column, raw.factor(term, "yes"), smoothed.factor(term, "yes")
        counted, total = unit * int(before[0]), unit * int(after[0])
        shapes += [
            box(x - 20, floor - total, 40, total, ORANGE),
            box(x - 20, floor - counted, 40, counted, BLUE),
        ]
        shapes += [text(x, 190, term), text(x, 218, "{:g}/{:g}".format(*before), BLUE)]
        shapes.append(text(x, 242, "{:g}/{:g}".format(*after)))
    return svg(510, 256, shapes)


def line(words):
    """The label of each text of two words, and the line on which the log-odds are 0."""
    model, most_x, most_y = TextClassifier().fit(*CHINA), 6, 5
    why = model.explain("chinese tokyo")
    w, b = dict(why.evidence), why.baseline

    def at(x, y):
        return 70 + 55 * x, 270 - 46 * y

    shapes = [text(*at(x, -0.6), x) for x in range(most_x + 1)]
    shapes += [text(*at(-0.5, y - 0.1), y) for y in range(most_y + 1)]
    shapes += [text(*at(3, -1.1), words[4].format("chinese"))]
    shapes += [text(*at(-1, 5.45), words[4].format("tokyo"), anchor="start")]
    for x in range(most_x + 1):
        for y in range(most_y + 1):
            [label], (cx, cy) = model.predict(["chinese " * x + "tokyo " * y]), at(x, y)
            dot = f'<circle cx="{cx}" cy="{cy}" r="6" fill="{BLUE}"/>'
            shapes.append(dot if label == "yes" else box(cx - 5, cy - 5, 10, 10, ORANGE))
    (x1, y1), (x2, y2) = (at(x, -(b + w["chinese"] * x) / w["tokyo"]) for x in (-0.2, most_x + 0.3))
    shapes.append(
        f'<path d="M{x1:.0f} {y1:.0f} L{x2:.0f} {y2:.0f}" stroke="{INK}" stroke-width="2"/>'
    )
    shapes.append(text(x2 + 6, y2 + 4, words[5], anchor="start"))
    shapes += [text(*at(1.5, 3.4), "no", ORANGE), text(*at(4.5, 1.4), "yes", BLUE)]
    return svg(530, 335, shapes)


def figures():
    """Each file, and what it should hold."""
    return {
        HERE / "figures" / f"{draw.__name__}{suffix}.svg": draw(words)
        for draw in (smoothing, line)
        for suffix, words in WORDS.items()
    }


if __name__ == "__main__":
    for path, drawn in figures().items():
        path.write_text(drawn, "utf-8")
