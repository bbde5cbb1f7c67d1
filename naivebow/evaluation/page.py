"""A report as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from naivebow.classifier import TextClassifier
from naivebow.evaluation.figures import MAX_MATRIX
from naivebow.evaluation.metrics import Report
from naivebow.evaluation.tables import COVERAGE
from naivebow.evaluation.tag_report import TagReport
from naivebow.render.plot import Plot
from naivebow.render.table import Table
from naivebow.render.text import escaped

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; max-width: 62em; margin: 2em auto;
       padding: 0 1em; overflow-wrap: break-word }
h2 { margin-top: 1.8em; border-bottom: 1px solid #d8dee4 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .45em; border-bottom: 1px solid #eee }
summary, .note { color: #59636e }
article { border-left: 3px solid #d8dee4; padding-left: 1em; margin: 1.5em 0 }
article p { margin: .3em 0 }
.beside { display: flex; flex-wrap: wrap; gap: 1em 3em; align-items: center }
svg { max-width: 100% }
"""
RELIABILITY = """Each dot is the predictions in one tenth of the confidence scale, sized by their
number. On the diagonal, the model is as right as it is sure. Below it, it is too sure."""
ANSWERED = """Each dot is a row of the table. For --min-confidence, take a threshold from
the next table, which holds with 90% confidence."""
MISTAKES = "Blue words speak for the prediction, and orange ones for the label it is set against."


def _add_sections(sections: dict[str, str], report: Report, model: TextClassifier) -> None:
    """A classifier also gets two plots, its top terms and its worst mistakes."""
    if report.coverage:
        curve = Plot("answered", "accuracy", [row[1:] for row in report.coverage], x_is_share=True)
        both = f'<div class="beside">{sections[COVERAGE]}{curve.html()}</div>'
        sections[COVERAGE] = _note(ANSWERED) + both
    dots = [(b.confidence, b.accuracy) for b in report.reliability]
    sizes = [b.documents / report.documents for b in report.reliability]
    plot = Plot("confidence", "accuracy", dots, x_is_share=True, sizes=sizes)
    sections["Can the probabilities be believed?"] = _note(RELIABILITY) + plot.html()
    words = [[c, " · ".join(term for term, _ in top)] for c, top in model.top_terms(12).items()]
    sections["The most telling words"] = Table([], words, "<").html()
    sections["The most confident mistakes"] = _note(MISTAKES) + _mistakes(report, model)
    if len(report.labels) > MAX_MATRIX:
        for name in "Each class", "The most telling words":
            folded = f"<summary>{len(report.labels)} classes</summary>{sections[name]}"
            sections[name] = f"<details>{folded}</details>"


def render(report: Report | TagReport, model: object, title: str) -> str:
    """The report's tables, each under its heading."""
    sections = {name: table.html() for name, table in report.tables().items()}
    if isinstance(report, Report) and isinstance(model, TextClassifier):
        _add_sections(sections, report, model)
    body = "\n".join(f"<h2>{name}</h2>\n{content}" for name, content in sections.items())
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escaped(title)}</title><style>{STYLE}</style></head><body>
<h1>{escaped(title)}</h1>
{_note(repr(model))}
{body}
</body></html>
"""


def _mistakes(report: Report, model: TextClassifier) -> str:
    articles = []
    for _, text, label, predicted, _ in report.mistakes:
        rival = label if label in model.classes_ else None
        why = model.explain(text, against=rival)
        said = f"labelled {label}, but predicted:"
        if why.label != predicted:  # The costs outweighed the likeliest label.
            why = model.explain(text, against=predicted)
            said = f"labelled {label}, but answered {predicted} because of the costs. Likeliest:"
        articles.append(f"<article>{_note(said)}{why._repr_html_()}</article>")
    return "".join(articles) or "<p>There were none.</p>"


def _note(text: str) -> str:
    return f'<p class="note">{escaped(" ".join(text.split()))}</p>'
