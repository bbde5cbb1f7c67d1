"""From what is typed on the page to the pieces of HTML that it shows."""

from __future__ import annotations

import html
import inspect
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from ..bayes import NaiveBayes
from ..classifier import TextClassifier
from ..engine import checks
from ..engine.variants import VARIANTS
from ..explain.vectors import show_vectors
from ..render.phrases import Say
from ..render.table import FOR, Table
from ..render.text import escaped, printable
from .phrases import playground_phrasebook

MOST_TEXTS = 200
MOST_CLASSES_SHOWN = 10
HOOKS = "count", "estimate", "absent", "start", "product"

Parts = dict[str, str]  # The id of each part of the page, and its HTML.


def answer(typed: Mapping[str, Any], saved: TextClassifier | None) -> Parts:
    """Whatever can be shown. `message` says what is missing or wrong."""
    lang, parts, messages = typed.get("lang", "en"), Parts(), list[str]()
    say = playground_phrasebook(lang)
    try:
        model = saved or _learned(typed, parts, say, lang)
        messages += _remarks(model, say)
        parts["source"] = _source(model.lesson_, say)
        query = checks.text(typed.get("query", ""), "query")
        terms = list(dict.fromkeys(model.analyze(query)))
        parts["vocabulary"] = model.show_table(terms[:40] if saved and terms else None, lang).html()
        if not query.strip():
            raise _Unfinished(say("no query"))
        if model.lesson_.counts.vocabulary.isdisjoint(terms):
            messages.append(say("unknown"))
        _classify(model, query, parts, say, lang)
    except _Unfinished as message:
        messages.append(str(message))
    except ValueError as error:
        messages.append(say("refused", error))
    return {**parts, "message": "".join(f"<p>{escaped(message)}</p>" for message in messages)}


class _Unfinished(Exception):
    """Something has yet to be typed."""


def _learned(typed: Mapping[str, Any], parts: Parts, say: Say, lang: str) -> TextClassifier:
    texts, labels = _examples(checks.text(typed.get("examples", ""), "examples"), say)
    settings: dict[str, Any] = {
        "variant": checks.choice(typed.get("variant", "multinomial"), "variant", VARIANTS),
        "weighting": checks.text(typed.get("weighting", "count"), "weighting"),
        "alpha": checks.number(typed.get("alpha", 1), "alpha"),
        "token_pattern": r"\S+" if typed.get("spaces") else None,
    }
    parts["vectors"] = show_vectors(texts, lang=lang, **settings).html()
    return TextClassifier(**settings).fit(texts, labels)


def _examples(lines: str, say: Say) -> tuple[list[str], list[str]]:
    texts, labels = [], []
    for number, line in enumerate(lines.split("\n"), 1):
        if not line.strip():
            continue
        label, *text = re.split("[:：\t]", line, maxsplit=1)
        if not text or not label.strip():
            raise _Unfinished(say("no label", number))
        texts.append(text[0])
        labels.append(label.strip())
    if not texts:
        raise _Unfinished(say("no examples"))
    if len(texts) > MOST_TEXTS:
        raise _Unfinished(say("too many", MOST_TEXTS))
    return texts, labels


def _remarks(model: TextClassifier, say: Say) -> list[str]:
    remarks = []
    if len(model.classes_) == 1:
        remarks.append(say("one class"))
    if model.alpha == 0:
        remarks.append(say("alpha 0"))
    return remarks


def _classify(model: TextClassifier, query: str, parts: Parts, say: Say, lang: str) -> None:
    # The arithmetic comes first, since it also shows why a text can be impossible.
    parts["arithmetic"] = _preformatted(str(model.show_work(query, lang)))
    top = model.classify(query).top(MOST_CLASSES_SHOWN)
    bars = {
        (row, 1): f"linear-gradient(90deg, rgba({FOR},.5) {p:.1%}, transparent {p:.1%})"
        for row, (_, p) in enumerate(top)
    }
    rows = [[label, f"{p:.5f}"] for label, p in top]
    parts["probabilities"] = Table([say("class"), say("probability")], rows, colours=bars).html()
    parts["evidence"] = model.explain(query, lang)._repr_html_()


def _source(model: NaiveBayes, say: Say) -> str:
    """The variant's hooks: its own, and the product that all variants share."""
    cls = type(model)
    hooks = [getattr(cls, name) for name in HOOKS if name in vars(cls) or name == "product"]
    try:
        sources = [textwrap.dedent(inspect.getsource(hook)) for hook in hooks]
    except OSError:
        return f"<p>{escaped(say('no source'))}</p>"
    files = [hook.__module__.rpartition(".")[2] for hook in hooks]
    return _preformatted(
        "\n".join(f"# bayes/{file}.py\n{text}" for file, text in zip(files, sources))
    )


def _preformatted(text: str) -> str:
    lines = "\n".join(map(printable, text.split("\n")))
    return f'<pre tabindex="0">{html.escape(lines)}</pre>'
