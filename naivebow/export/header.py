"""The docstring of an exported file: what it is, its labels, how good it is, and some examples."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import islice

from naivebow import __version__
from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import posteriors
from naivebow.engine.analysis import has_a_word
from naivebow.engine.learned import Learned
from naivebow.engine.predictor import Predictor
from naivebow.explain.top_terms import top_terms
from naivebow.export.literals import INDENT, WIDTH, filled

FIRST_WORDS = "A naive Bayes model in one file, written by naivebow"
EXAMPLES = 3
WORDS_IN_AN_EXAMPLE = 3
LONGEST_WORD = 25
CANDIDATES = 30  # Of each class's top terms.
CLEAR_LEAD = 0.01  # In the log scores. The rounding of the table cannot undo it.

USE_OF_A_CLASSIFIER = """\
It needs only the standard library of Python 3.9 or later, and threads may share it.

    classes_                            the labels, sorted
    predict(texts)                      the best label for each text
    predict_proba(texts)                for each text, the probability of each label
    classify(text, min_confidence=0.0)  one text's label or None, and the probabilities"""

USE_OF_A_TAGGER = """\
It needs only the standard library of Python 3.9 or later, and threads may share it.

    tags_           the tags, sorted
    predict(texts)  each text's tags, the likeliest first
    scores(texts)   for each text, the score of each tag"""

LAYOUT = """\
As a program, it answers each line of standard input. The code comes first, and the table of terms
comes last. That table holds words from the training texts, so share this file as you would those.
`python -m doctest` checks these answers, on texts that were made from the most telling terms:"""


def header(predictor: Predictor) -> str:
    """Its text, before any escaping."""
    learned = predictor.learned
    names = "tags" if learned.tagger else "labels"
    labels = filled(f"{label!r}," for label in predictor.labels)
    paragraphs = [
        f"{FIRST_WORDS} {__version__}.",
        f"It gives a text {'any' if learned.tagger else 'one'} of these {names}:",
        textwrap.indent("\n".join(labels).removesuffix(","), INDENT),
        "\n".join(map(_wrapped, _quality(predictor))),
        USE_OF_A_TAGGER if learned.tagger else USE_OF_A_CLASSIFIER,
        LAYOUT,
        "\n".join(_examples(predictor)),
    ]
    return "\n\n".join(paragraphs) + "\n"


def _wrapped(line: str) -> str:
    return textwrap.fill(line, WIDTH, subsequent_indent=INDENT * line.startswith(INDENT))


def _quality(predictor: Predictor) -> Iterator[str]:
    learned = predictor.learned
    documents = sum(learned.counts.documents.values())
    if learned.tagger:
        documents = learned.tagger.get("documents", documents)
    terms = len(predictor.counts.vocabulary)
    yield f"It has learned from {documents:,.0f} texts, and knows {terms:,} terms."
    if learned.tuning:
        yield "Its training found this:"
        yield from (INDENT + line for line in learned.tuning.findings())
        yield from _since_training(learned, documents)
    else:
        since = " since it was compacted" if learned.compacted else ""
        yield f"Its accuracy has not been measured{since}. Test it on new texts."
    if not (learned.is_calibrated or learned.tagger):
        yield "Its probabilities are not calibrated, so they are often too near 0 or 1."


def _since_training(learned: Learned, documents: float) -> Iterator[str]:
    then = sum(learned.tuned.stacking.sizes.values()) if learned.tuned else 0
    if then and round(then) != round(documents):
        yield f"Those figures are from when it had learned {then:,.0f} texts."


def _examples(predictor: Predictor) -> Iterator[str]:
    """The answers are the model's own, so they hold the exported code to the library."""
    is_tagger = bool(predictor.learned.tagger)
    yield f">>> len({'tags_' if is_tagger else 'classes_'})\n{len(predictor.labels)}"
    examples = (_tagged if is_tagger else _classified)(predictor, _typical_texts(predictor))
    yield from islice(examples, EXAMPLES)


def _typical_texts(predictor: Predictor) -> Iterator[tuple[Label, str]]:
    """For each class, a text of its top terms. A term such as "<s> who" is no part of a text."""
    for label, top in top_terms(predictor, CANDIDATES).items():
        words = [term for term, _ in top if len(term) <= LONGEST_WORD]
        words = [word for word in words if has_a_word(word) and word in predictor.analyze(word)]
        if words:
            yield label, " ".join(words[:WORDS_IN_AN_EXAMPLE])


def _classified(predictor: Predictor, texts: Iterator[tuple[Label, str]]) -> Iterator[str]:
    for label, text in texts:
        terms = predictor.analyze(text)
        scores = dict(zip(predictor.labels, predictor.scores(terms)))
        leads = [scores[label] - score for other, score in scores.items() if other != label]
        if predictor.knows_any(terms) and all(lead > CLEAR_LEAD for lead in leads):
            p = max(posteriors(list(scores.values())))
            yield (
                f">>> label, probabilities = classify({text!r})\n"
                f">>> label == {label!r} and abs(probabilities[label] - {p:.3f}) < 0.002\nTrue"
            )


def _tagged(predictor: Predictor, texts: Iterator[tuple[Label, str]]) -> Iterator[str]:
    for tag, text in texts:
        score = predictor.scores(predictor.analyze(text))[predictor.labels.index(tag)]
        yield f">>> abs(scores([{text!r}])[0][{tag!r}] - {score:.3f}) < 0.002\nTrue"
