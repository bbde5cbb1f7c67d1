"""From what is typed on the page to the pieces of HTML that it shows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, Union

from naivebow.bow.tokenization import kind, tokenize
from naivebow.classifier import TextClassifier
from naivebow.engine import checks
from naivebow.engine.variants import NAMED_TRAITS
from naivebow.explain.vectors import show_vectors
from naivebow.render.phrases import Say
from naivebow.tagger import TextTagger, classifier_of
from naivebow.tools.course.playground import results
from naivebow.tools.course.playground.phrases import playground_phrasebook

MAX_TEXTS = 200  # The model is fitted again at each key press.
MAX_CHARACTERS = 100_000  # Of all that was typed, for the same reason.
LABELLED = re.compile(r"([^:：\t]{1,60})[:：\t](.*)")  # A label is short.
# As in "at 10:30" and "下午3:20". In "类别1：20元" and "A1:20 off", the digit is part of the label.
TIME_OR_ADDRESS = re.compile(
    r"[^:：\t]*([ (（午上晨晚早天日夜在于是到至]\d\d?[:：][0-5]\d(?![\d%元])|://)"
)

Model = Union[TextClassifier, TextTagger]
Parts = dict[str, str]  # The id of each part of the page, and its HTML.


class _Unfinished(Exception):
    """Something has yet to be typed."""


def answer(typed: Mapping[str, Any], saved: Model | None = None) -> Parts:
    """Whatever can be shown. `message` says what is missing or wrong."""
    lang, parts, messages = typed.get("lang", "en"), Parts(), list[str]()
    say = playground_phrasebook(lang)
    try:
        if len(str(typed)) > MAX_CHARACTERS:
            raise _Unfinished(say("too long"))
        model = saved or _learned(typed, parts, say, lang)
        messages += _remarks(model, say)
        _fill(parts, model, checks.text(typed.get("query", ""), "query"), bool(saved), say, lang)
    except _Unfinished as message:
        messages.append(str(message))
    except ValueError as error:
        messages.append(say("refused", error))
    return {**parts, "message": "".join(map(results.paragraph, messages))}


def _learned(typed: Mapping[str, Any], parts: Parts, say: Say, lang: str) -> TextClassifier:
    texts, labels = _examples(checks.text(typed.get("examples", ""), "examples"), say)
    variant = checks.choice(typed.get("variant", "multinomial"), "variant", NAMED_TRAITS)
    alpha = checks.number(typed.get("alpha", 1), "alpha")
    offered = NAMED_TRAITS[variant].weightings  # The first stands in for any other.
    weighting = typed["weighting"] if typed.get("weighting") in offered else offered[0]
    if variant == "nbsvm" and not alpha:
        raise _Unfinished(say("needs alpha"))
    parts["vectors"] = show_vectors(texts, weighting, lang=lang).html()
    return TextClassifier(variant=variant, weighting=weighting, alpha=alpha).fit(texts, labels)


def _examples(lines: str, say: Say) -> tuple[list[str], list[str]]:
    texts, labels = [], []
    for number, line in enumerate(lines.split("\n"), 1):
        if not line.strip():
            continue
        if not (labelled := LABELLED.match(line.lstrip())):
            raise _Unfinished(say("no label", number))
        if TIME_OR_ADDRESS.match(line.lstrip()):
            raise _Unfinished(say("no label", number) + say("not a label's colon"))
        if not tokenize(labelled[2]):
            raise _Unfinished(say("no text", number))
        labels.append(labelled[1].strip())
        texts.append(labelled[2])
    if not texts:
        raise _Unfinished(say("no examples"))
    if len(texts) > MAX_TEXTS:
        raise _Unfinished(say("too many", MAX_TEXTS))
    return texts, labels


def _remarks(model: Model, say: Say) -> Iterator[str]:
    inner = classifier_of(model)
    if model is inner and len(inner.classes_) == 1:
        yield say("one class")
    if inner.alpha == 0:
        is_special = inner.variant in ("bernoulli", "complement")
        yield say(f"alpha 0 {inner.variant}" if is_special else "alpha 0")
    if inner.compacted_ == "approximate":
        yield say("compacted")


def _fill(parts: Parts, model: Model, query: str, is_saved: bool, say: Say, lang: str) -> None:
    inner = classifier_of(model)
    lesson, terms = inner.lesson_, list(dict.fromkeys(inner.analyze(query)))
    parts["source"] = results.source(inner, say)
    parts["vocabulary"] = results.learned(inner, query, terms if is_saved else None, say, lang)
    if not query.strip():
        raise _Unfinished(say("no query"))
    if isinstance(model, TextTagger):
        parts.update(results.of_a_tagger(model, query, say, lang))
    else:
        # The arithmetic comes first, since it also shows why no class may be able to win.
        parts["arithmetic"] = results.arithmetic(model, query, say, lang)
        try:
            parts.update(results.of_a_classifier(model, query, say, lang))
        except ValueError:
            raise _Unfinished(say("no winner")) from None
    if "evidence" in parts and "u" in map(kind, query) and inner.analyze("你好")[2:3] == ["你好"]:
        parts["evidence"] += results.paragraph(say("pairs"), "help")
    if lesson.counts.vocabulary.isdisjoint(terms):
        raise _Unfinished(say("unknown"))
