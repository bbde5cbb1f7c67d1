"""The one place that chooses between the lessons as they are and `fast/`.

Each function here ends in the plain way, which is what its shortcut must equal.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import partial
from typing import Any, Callable, Union

from ..bayes.counts import Label
from ..bayes.model import NaiveBayes
from ..bayes.scoring import log_scores, winner
from ..bow.tokenization import tokenize
from ..bow.vectors import Vector, accumulate, bag_of_words

try:
    from ..fast import scores, tokens, vectors, weighted

    FAST = True
except ImportError:
    FAST = False

Analyzer = Callable[[str], list[str]]
Vectorize = Callable[[list[str]], Vector]
Bag = tuple[Sequence[str], Sequence[float]]  # Terms and their counts, in less room than a dict.


def tokenizer(lowercase: bool, punctuation: bool, version: int) -> Analyzer:
    """The lesson's `tokenize`, with these options."""
    quick = FAST and tokens.tokenizer(lowercase, punctuation, version)
    return quick or partial(tokenize, lowercase=lowercase, punctuation=punctuation, version=version)


def finder(pattern: str) -> Analyzer:
    """The function that lists a pattern's matches."""
    quick = FAST and tokens.finder(pattern)
    return quick or re.compile(pattern).findall


def add_up(
    total: dict[str, float] | None, texts: Sequence[Any], analyze: Analyzer, vectorize: Vectorize
) -> dict[str, float]:
    """Add the texts' vectors to `total`, which is None or an earlier result."""
    if FAST and (flatten := vectors.flattener(vectorize)):
        return vectors.add_up(total, texts, analyze, flatten)
    total = total or {}
    for text in texts:
        accumulate(total, vectorize(analyze(text)))
    return total


def add_up_weighted(
    bags: list[Bag], weigh: Callable[[Vector, Vector], Vector], idf: Vector, has_all: bool
) -> dict[str, float]:
    """The sum of the bags' TF-IDF vectors. `has_all` if each of their terms has an idf."""
    if FAST and has_all and (norm := weighted.norm_of(lambda t: weigh(bag_of_words(t), idf), idf)):
        return weighted.add_up(bags, idf, norm)
    total: dict[str, float] = {}
    for bag in bags:
        accumulate(total, weigh(dict(zip(*bag)), idf))
    return total


class PlainScorer:
    """The lesson, and nothing more. A document is its terms or, with no `vectorize`, its vector."""

    def __init__(self, lesson: NaiveBayes, vectorize: Vectorize | None) -> None:
        self.lesson, self.vectorize = lesson, vectorize

    def scores(
        self, documents: Iterable[Any], texts: Sequence[Sized]
    ) -> Iterator[tuple[Any, list[float]]]:
        """Each document, with ln(score) of each class. `texts` shows how much is coming."""
        for document in documents:
            vector = self.vectorize(document) if self.vectorize else document
            yield document, log_scores(self.lesson, vector)

    def best(self, documents: Iterable[Any], texts: Sequence[Sized]) -> list[Label]:
        """For each document, the class with the highest score."""
        labels = self.lesson.counts.labels
        return [labels[winner(scores)] for _, scores in self.scores(documents, texts)]


Scorer = Union[PlainScorer, "scores.Scorer"]


def scorer(
    lesson: NaiveBayes,
    vectorize: Vectorize | None = None,
    idf: Vector | None = None,
    earlier: Scorer | None = None,
    changed: Iterable[str] = (),
) -> Scorer:
    """A scorer. `idf` is the one in `vectorize`; `earlier` is from before some terms `changed`."""
    before = None if isinstance(earlier, PlainScorer) else earlier
    if FAST and (before or scores.suits(lesson)):
        try:
            return scores.Scorer(lesson, vectorize, idf, before, changed)
        except Exception:
            pass  # Such as for a factor of 0, which has no logarithm to add.
    return PlainScorer(lesson, vectorize)
