"""The pieces of HTML that show an answer, each with a line that says how to read it."""

from __future__ import annotations

import html
import inspect
import math
import textwrap
from collections.abc import Sequence

from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.bayes.stacking import StackedTable, damped, stacked
from naivebow.bow.ngrams import END, START
from naivebow.classifier import TextClassifier
from naivebow.explain.bars import Bars
from naivebow.explain.highlight import highlighted, signed
from naivebow.render.matrices import MAX_TERMS, class_table
from naivebow.render.phrases import Say
from naivebow.render.table import AGAINST, FOR
from naivebow.render.text import escaped, shorten
from naivebow.tagger import TextTagger
from naivebow.tools.course.playground.phrases import playground_phrasebook

MAX_ROWS = 10
HOOKS = "count", "estimate", "absent", "start"
STACKING = StackedTable.svm_weight, stacked, StackedTable.weight, StackedTable.combined


def paragraph(text: str, kind: str = "") -> str:
    """The text stays text."""
    return f'<p class="{kind}" dir="auto">{escaped(text)}</p>'


def of_a_classifier(model: TextClassifier, query: str, say: Say, lang: str) -> dict[str, str]:
    """The answer, and the words that decided it."""
    why, ranked = model.explain(query, lang), model.classify(query).top(len(model.classes_))
    level = [_name(label) for label, p in ranked if p == ranked[0][1]]
    verdict = say("is a tie", ", ".join(level[:MAX_ROWS])) if level[1:] else say("is", level[0])
    rows = [(label, p, f"{p:.5f}") for label, p in ranked]
    parts = {"probabilities": paragraph(verdict, "verdict") + _bars(rows, say("bars"), say)}
    if why.runner_up is not None:
        parts["evidence"] = _words(why, "legend", why.label, why.runner_up)
        if model.variant == "bernoulli":
            parts["evidence"] += paragraph(say("bias of bernoulli"), "help")
    return parts


def of_a_tagger(tagger: TextTagger, query: str, say: Say, lang: str) -> dict[str, str]:
    """Its tags, and the words for each; or for the likeliest, if it gets none."""
    [tags], [scores] = tagger.predict([query]), tagger.scores([query])
    verdict = say("has tags", ", ".join(map(_name, tags))) if tags else say("no tags")
    rows = [(tag, (score + 1) / 2, f"{score:.3f}") for tag, score in scores.items()]
    top = paragraph(verdict, "verdict") + _bars(rows, say("tag scores", tagger.threshold_), say)
    shown = tags[:MAX_ROWS] or list(scores)[:1]
    evidence = [_words(tagger.explain(query, tag, lang), "tag legend", tag) for tag in shown]
    return {"probabilities": top, "evidence": "<hr>".join(evidence)}


def _name(label: Label) -> str:
    return shorten(label, 60)


def _bars(rows: Sequence[tuple[Label, float, str]], note: str, say: Say) -> str:
    """A label, how full its bar is, and its number."""
    cells = "".join(
        f'<span dir="auto">{escaped(_name(label))}</span><span class="bar"><span '
        f'style="width:{min(max(share, 0), 1):.1%}"></span></span><span>{number}</span>'
        for label, share, number in rows[:MAX_ROWS]
    )
    more = say("more rows", len(rows) - MAX_ROWS) if rows[MAX_ROWS:] else ""
    return f'<div class="bars">{cells}</div>{paragraph(note + more, "help")}'


def _words(why: Bars, legend: str, *labels: Label) -> str:
    """`legend` is the key of a phrase that names the two colours, each before its label."""
    say, rows = playground_phrasebook(why.lang), why.rows()
    blue = f'<span style="background:rgba({FOR},.5)">{say("blue")}</span>'
    orange = f'<span style="background:rgba({AGAINST},.5)">{say("orange")}</span>'
    first, last = escaped(_name(labels[0])), escaped(_name(labels[-1]))
    chips = "".join(
        f'<span class="chip" style="border-color:rgb({FOR if weight >= 0 else AGAINST})">'
        f"<bdi>{escaped(name)}</bdi> {signed(weight)}</span> "
        for name, weight in rows
    )
    notes = [say(f"{legend} numbers", _name(labels[0]), _name(labels[-1]))]
    if any(START in name or END in name for name, _ in rows):
        notes.append(say("ends"))
    if any(math.isinf(weight) for _, weight in rows):
        notes.append(say("infinite"))
    if why.ignored:
        notes.append(say("ignored", shorten(", ".join(why.ignored), 200)))
    return (
        f'<p class="text" dir="auto">{highlighted(why.text, why.evidence)}</p>'
        f'<p class="help">{say(legend, blue, first, orange, last)}</p>'
        f'<p>{chips}<b class="chip">{say(why.titles[1])} {signed(why.margin)}</b></p>'
    ) + "".join(paragraph(note, "help") for note in notes)


def arithmetic(model: TextClassifier, query: str, say: Say, lang: str) -> str:
    """The calculation by hand."""
    how = "how" if model.variant in ("multinomial", "bernoulli") else "how otherwise"
    work = f'<div class="work">{model.show_work(query, lang).html()}</div>'
    return paragraph(say("how tuned" if model.calibration_ else how), "help") + work


def learned(model: TextClassifier, query: str, terms: list[str] | None, say: Say, lang: str) -> str:
    """The counts of those of these terms that the model knows, or of its commonest terms."""
    lesson, table = model.lesson_, model.table_
    [scores] = model.predict_joint_log_proba([query])
    best = sorted(model.classes_, key=dict(zip(model.classes_, scores)).__getitem__, reverse=True)
    has_svm = isinstance(table, StackedTable) and table.coefficients.svm
    known = [term for term in terms or () if term in lesson.counts.vocabulary]
    shown = known[:MAX_TERMS] or None
    counts = class_table(
        lesson.counts, lesson, shown, lang, first=best, stacked=table if has_svm else None
    )
    about = paragraph(say("its terms", len(known), len(shown)), "help") if shown else ""
    return about + counts.html()


def source(model: TextClassifier, say: Say) -> str:
    """The variant's own hooks, and the code that makes the scores from them."""
    cls, table = type(model.lesson_), model.table_
    hooks = [getattr(cls, name) for name in HOOKS if name in vars(cls)]
    if isinstance(table, StackedTable):
        hooks += [type(table.bayes).weight, *STACKING, LinearTable.scores]
        hooks += [damped] if table.stacking.damping else []
    else:
        hooks.append(cls.product)
    try:
        sources = [textwrap.dedent(inspect.getsource(hook)) for hook in hooks]
    except OSError:
        return paragraph(say("no source"))
    files = [hook.__module__.rpartition(".")[2] for hook in hooks]
    code = "\n".join(f"# bayes/{file}.py\n{text}" for file, text in zip(files, sources))
    lines = "".join(f"<samp>{html.escape(line)}\n</samp>" for line in code.split("\n"))
    return f'<div class="work">{lines}</div>'
