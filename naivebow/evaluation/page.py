"""A report as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..classifier import TextClassifier
from ..explain.highlight import AGAINST, FOR, escaped
from ..explain.terminal import shorten
from .metrics import LARGEST_MATRIX, Report

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; max-width: 62em; margin: 2em auto;
       padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 1.8em; border-bottom: 1px solid #d8dee4 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25em .7em; text-align: right; white-space: nowrap }
th:first-child, .words td { text-align: left }
.words td { white-space: normal }
.scroll { overflow-x: auto }
.matrix td { text-align: center; padding: .25em .4em; min-width: 1.6em; border: 1px solid #eee }
.matrix.wide { font-size: 13px }
.matrix.wide thead th + th { writing-mode: vertical-rl; padding: .4em 0; vertical-align: bottom }
.figures { display: flex; flex-wrap: wrap; gap: 1em 3em }
.figures b { display: block; font-size: 1.8em }
.note { color: #59636e }
article { border-left: 3px solid #d8dee4; padding-left: 1em; margin: 1.5em 0 }
article p { margin: .3em 0 }
svg { max-width: 100% }
"""


def render(report: Report, model: TextClassifier, title: str) -> str:
    """The metrics, the confusion matrix, the reliability plot, top words and worst mistakes."""
    figures = {
        "documents": f"{report.documents:,}",
        "accuracy": f"{report.accuracy:.1%}",
        "always the commonest label": f"{report.baseline:.1%}",
        "macro F1": f"{report.macro_f1:.3f}",
        "calibration error": f"{report.calibration_error:.3f}",
    }
    classes = [
        [label, *(f"{share:.3f}" for share in metrics[:3]), f"{metrics.support:,}"]
        for label, metrics in report.classes.items()
    ]
    words = [[c, " · ".join(term for term, _ in top)] for c, top in model.top_terms(12).items()]
    mistakes = [
        f'<article><p class="note">labelled {escaped(mistake.label)}, but predicted:</p>'
        f"{model.explain(mistake.text)._repr_html_()}</article>"
        for mistake in report.mistakes
    ]
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escaped(title)}</title><style>{STYLE}</style></head><body>
<h1>{escaped(title)}</h1>
<p class="note">{escaped(repr(model))}</p>
<div class="figures">{"".join(f"<div><b>{v}</b>{k}</div>" for k, v in figures.items())}</div>
<h2>Each class</h2>
{_table(["label", "precision", "recall", "F1", "documents"], classes)}
<h2>Confusion matrix</h2>
{_matrix(report)}
<h2>Can the probabilities be believed?</h2>
<p class="note">Each dot is the predictions in one tenth of the confidence scale, sized by their
number. On the diagonal, the model is as right as it is sure. Below it, it is too sure.</p>
{_reliability(report)}
<h2>The most telling words</h2>
{_table([], words, "words")}
<h2>The most confident mistakes</h2>
<p class="note">Blue words speak for the prediction, and orange ones for the runner-up.</p>
{"".join(mistakes) or "<p>There were none.</p>"}
</body></html>
"""


def _table(header: Sequence[object], rows: Iterable[Sequence[object]], kind: str = "") -> str:
    body = [(name, "".join(f"<td>{escaped(cell)}</td>" for cell in cells)) for name, *cells in rows]
    return _frame(header, body, kind)


def _frame(header: Sequence[object], rows: Iterable[tuple[object, str]], kind: str) -> str:
    def heading(value: object) -> str:
        return f"<th>{escaped(shorten(value, 40))}</th>"

    head = f"<thead><tr>{''.join(map(heading, header))}</tr></thead>" if header else ""
    body = "".join(f"<tr>{heading(name)}{cells}</tr>" for name, cells in rows)
    return f'<div class="scroll"><table class="{kind}">{head}<tbody>{body}</tbody></table></div>'


def _matrix(report: Report) -> str:
    labels, classes = report.labels, report.classes
    if len(labels) > LARGEST_MATRIX:
        note = '<p class="note">Too many classes to draw: these are the commonest confusions.</p>'
        return note + _table(["label", "predicted", "documents"], report.commonest_confusions())

    def cell(label: object, predicted: object) -> str:
        n = report.confusion[label, predicted]
        shade = 0.7 * (n / (classes[label].support or 1)) ** 0.5  # The root shows small errors.
        colour = FOR if label == predicted else AGAINST
        return f'<td style="background:rgba({colour},{shade:.2f})">{n or ""}</td>'

    rows = [(label, "".join(cell(label, predicted) for predicted in labels)) for label in labels]
    is_wide = sum(len(str(label)) for label in labels) > 70
    return _frame(["label ↓ predicted →", *labels], rows, "matrix wide" if is_wide else "matrix")


def _reliability(report: Report) -> str:
    def x(share: float) -> str:
        return f"{60 + 300 * share:.1f}"

    def y(share: float) -> str:
        return f"{320 - 300 * share:.1f}"

    shapes = [f'<path d="M{x(0)} {y(0)}L{x(1)} {y(1)}" stroke="#888" stroke-dasharray="4"/>']
    for tick in (0, 0.25, 0.5, 0.75, 1):
        shapes += [
            f'<path d="M{x(0)} {y(tick)}H{x(1)}M{x(tick)} {y(0)}V{y(1)}" stroke="#e5e5e5"/>',
            f'<text x="{x(tick)}" y="338">{tick:.0%}</text>',
            f'<text x="38" y="{y(tick)}" dy="4">{tick:.0%}</text>',
        ]
    for n, confidence, accuracy in report.reliability:
        shapes.append(
            f'<circle cx="{x(confidence)}" cy="{y(accuracy)}" fill="rgba({FOR},.75)" '
            f'r="{3 + 12 * (n / report.documents) ** 0.5:.1f}"><title>{n:,} predictions: '
            f"{confidence:.1%} sure, {accuracy:.1%} right</title></circle>"
        )
    return (
        '<svg width="390" viewBox="0 0 390 364" font-size="12" text-anchor="middle" role="img" '
        f'aria-label="accuracy against confidence">{"".join(shapes)}'
        '<text x="210" y="358">confidence</text>'
        '<text transform="translate(12 170) rotate(-90)">accuracy</text></svg>'
    )
