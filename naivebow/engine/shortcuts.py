"""The one place that chooses between the lessons and their twins in `fast/`.

A model chooses when it is fitted or loaded, or when one of its settings is assigned.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from naivebow.bayes import NBSVM
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.model import NaiveBayes
from naivebow.bow.vectors import Vector
from naivebow.engine.plain import Analyzer, Bag, Plain, Scorer, Share, Vectorize
from naivebow.engine.pruning import Pruning

try:
    from naivebow.fast import released

    HAS_FAST = True
except ImportError:  # The folder was deleted.
    HAS_FAST = False

# An edited lesson may lack a name that its twin imports.
if HAS_FAST and not released.EDITED:
    from naivebow.fast import counts as fast_counts
    from naivebow.fast import ngrams as fast_ngrams
    from naivebow.fast import scoring as fast_scoring
    from naivebow.fast import tfidf as fast_tfidf
    from naivebow.fast import tokenization as fast_tokenization
    from naivebow.fast import vectors as fast_vectors
    from naivebow.fast import vocabulary as fast_vocabulary

_warned_of: list[str] = []


def choose() -> Plain:
    """The quick way, unless NAIVEBOW_PLAIN is set, or the lessons differ from the released ones."""
    if not HAS_FAST or os.environ.get("NAIVEBOW_PLAIN", "") not in ("", "0"):
        return PLAIN
    changes = released.changes()
    if changes and changes != _warned_of:
        names = ", ".join(changes[:5])
        warnings.warn(f"the edited lessons are running, and more slowly ({names})", stacklevel=2)
    _warned_of[:] = changes
    return PLAIN if changes else QUICK


class Quick(Plain):
    """Each step by its twin, where it has one."""

    def tokenizer(self, lowercase: bool, punctuation: bool) -> Analyzer:
        return fast_tokenization.tokenizer(lowercase, punctuation)

    def run_finder(self, lowercase: bool, punctuation: bool) -> Analyzer:
        return fast_tokenization.tokenizer(lowercase, punctuation, whole_runs=True)

    def finder(self, pattern: str) -> Analyzer:
        if pattern == fast_tokenization.SKLEARN_PATTERN:
            return fast_tokenization.sklearn_words
        return super().finder(pattern)

    def ngrams(self, name: str) -> Callable[[Any, int, int], list[str]]:
        function: Callable[[Any, int, int], list[str]] = getattr(fast_ngrams, name)
        return function

    def subwords(self, words: list[str]) -> Iterable[str]:
        return fast_ngrams.all_subwords(words)

    def vectorizer(self, weighting: str) -> Vectorize:
        return fast_vectors.vectorizer(weighting)

    def document(self, terms: list[str], weighting: str, share: Share) -> Collection[str]:
        return fast_vectors.document(terms, share) if weighting == "sublinear" else share(terms)

    def tfidf(self, bag: Vector, idf: Vector, sublinear: bool, norm: str | None) -> Vector:
        return fast_tfidf.tfidf(bag, idf, sublinear, norm)

    def add_up(
        self,
        total: dict[str, float] | None,
        texts: Sequence[Any],
        analyze: Analyzer,
        weighting: str,
    ) -> dict[str, float]:
        return fast_vectors.add_up(total, texts, analyze, weighting)

    def weighted_sum(self, weighted: Iterable[tuple[Vector, float]]) -> dict[str, float]:
        return fast_vectors.weighted_sum(weighted)

    def add_up_tfidf(
        self, bags: Iterable[Bag], idf: Vector, sublinear: bool, norm: str | None
    ) -> dict[str, float]:
        return fast_tfidf.add_up(bags, idf, sublinear, norm)

    def counts(self) -> Counts:
        return fast_counts.QuickCounts()

    def subtract(self, counts: Any, part: Counts) -> None:
        counts.subtract_all(part)

    def more_common_than(self, counts: Any, label: Label, n: float) -> int:
        return sum(size for own, size in counts.spectrum(label).items() if own > n)

    def pruned(self, counts: Any, df: Vector | None, pruning: Pruning) -> Counts:
        return fast_vocabulary.pruned(counts, df, pruning)

    def fit(
        self,
        model: Any,
        documents: Sequence[Sequence[str]],
        weighting: str,
        df: Vector,
        labels: list[Label],
    ) -> None:
        from naivebow.fast import nbsvm  # A program that only predicts never needs it.

        if _is_plain_nbsvm(model, weighting):
            nbsvm.fit(model, documents, fast_vectors.GROUPED[weighting], df, labels)
        else:
            super().fit(model, documents, weighting, df, labels)

    def em(
        self,
        labelled: Counts,
        pool: Sequence[Vector],
        alpha: float,
        rounds: Iterable[int],
        balance: bool,
    ) -> tuple[Counts, list[float]]:
        from naivebow.fast import em

        return (em.em if alpha else super().em)(labelled, pool, alpha, rounds, balance)

    def scorer(self, model: NaiveBayes, weighting: str | None, vectorize: Vectorize) -> Scorer:
        quick = fast_scoring.scorer(model, weighting, vectorize)
        return quick or super().scorer(model, weighting, vectorize)


def _is_plain_nbsvm(model: Any, weighting: str) -> bool:
    methods = [getattr(getattr(model, name, None), "__func__", None) for name in ("fit", "ratios")]
    has_a_twin = weighting in ("binary", "normalized", "sublinear") and model.alpha > 0
    return has_a_twin and methods == [NBSVM.fit, NBSVM.ratios]


PLAIN, QUICK = Plain(), Quick()
