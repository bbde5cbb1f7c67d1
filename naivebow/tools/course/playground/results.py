"""The pieces of HTML that show an answer, each with a line that says how to read it."""

import html
import inspect
import textwrap
from collections.abc import Sequence

from naivebow.bayes import NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier
from naivebow.explain.bars import Bars
from naivebow.explain.highlight import highlighted, signed
from naivebow.render.phrases import Say
from naivebow.render.table import AGAINST, FOR
from naivebow.render.text import escaped, printable, shorten
from naivebow.tagger import TextTagger
from naivebow.tools.course.playground.phrases import playground_phrasebook

MAX_ROWS = 10
HOOKS = "count", "estimate", "absent", "start", "product"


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
        blue, orange = _swatches(say)
        names = escaped(_name(why.label)), escaped(_name(why.runner_up))
        parts["evidence"] = _words(why, say("legend", blue, names[0], orange, names[1]), why.label)
    return parts


def of_a_tagger(tagger: TextTagger, query: str, say: Say, lang: str) -> dict[str, str]:
    """Its tags, and the words for each; or for the likeliest, if it gets none."""
    [tags], [scores] = tagger.predict([query]), tagger.scores([query])
    verdict = say("has tags", ", ".join(map(_name, tags))) if tags else say("no tags")
    rows = [(tag, (score + 1) / 2, f"{score:.3f}") for tag, score in scores.items()]
    bars, (blue, orange) = _bars(rows, say("tag scores", tagger.threshold_), say), _swatches(say)
    evidence = [
        _words(
            tagger.explain(query, t, lang), say("tag legend", blue, escaped(_name(t)), orange), t
        )
        for t in tags[:MAX_ROWS] or list(scores)[:1]
    ]
    return {
        "probabilities": paragraph(verdict, "verdict") + bars,
        "evidence": "<hr>".join(evidence),
    }


def _name(label: Label) -> str:
    return shorten(label, 60)


def _swatches(say: Say) -> list[str]:
    colours = {"blue": FOR, "orange": AGAINST}
    return [
        f'<span style="background:rgba({c},.5)">{say(name)}</span>' for name, c in colours.items()
    ]


def _bars(rows: Sequence[tuple[Label, float, str]], note: str, say: Say) -> str:
    """A label, how full its bar is, and its number."""
    cells = "".join(
        f'<span dir="auto">{escaped(_name(label))}</span><span class="bar"><span '
        f'style="width:{min(max(share, 0), 1):.1%}"></span></span><span>{number}</span>'
        for label, share, number in rows[:MAX_ROWS]
    )
    more = say("more rows", len(rows) - MAX_ROWS) if rows[MAX_ROWS:] else ""
    return f'<div class="bars">{cells}</div>{paragraph(note + more, "help")}'


def _words(why: Bars, legend: str, label: Label) -> str:
    say = playground_phrasebook(why.lang)
    chips = "".join(
        f'<span class="chip" style="border-color:rgb({FOR if weight >= 0 else AGAINST})">'
        f"<bdi>{escaped(name)}</bdi> {signed(weight)}</span> "
        for name, weight in why.rows()
    )
    return (
        f'<p class="text" dir="auto">{highlighted(why.text, why.evidence)}</p>'
        f'<p class="help">{legend}</p>'
        f'<p>{chips}<b class="chip">{say("total of all")} {signed(why.margin)}</b></p>'
        + paragraph(say("numbers", _name(label)), "help")
        + (
            paragraph(say("ignored", shorten(", ".join(why.ignored), 200)), "help")
            if why.ignored
            else ""
        )
    )


def arithmetic(model: TextClassifier, query: str, say: Say, lang: str) -> str:
    """The calculation by hand."""
    is_plain = model.variant in ("multinomial", "bernoulli") and not model.calibration_
    how = paragraph(say("how" if is_plain else "how otherwise"), "help")
    return how + _preformatted(str(model.show_work(query, lang)))


def source(model: NaiveBayes, say: Say) -> str:
    """The variant's hooks: its own, and the product that all variants share."""
    cls = type(model)
    hooks = [getattr(cls, name) for name in HOOKS if name in vars(cls) or name == "product"]
    try:
        sources = [textwrap.dedent(inspect.getsource(hook)) for hook in hooks]
    except OSError:
        return paragraph(say("no source"))
    files = [hook.__module__.rpartition(".")[2] for hook in hooks]
    return _preformatted("\n".join(f"# bayes/{f}.py\n{text}" for f, text in zip(files, sources)))


def _preformatted(text: str) -> str:
    """A long line wraps, with an indent, so that its result is never out of sight."""
    lines = (html.escape(printable(line)) for line in text.split("\n"))
    return "<pre>" + "".join(f"<span>{line}\n</span>" for line in lines) + "</pre>"
