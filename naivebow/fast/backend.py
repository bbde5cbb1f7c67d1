"""Each slow step by its twin. This is the only way into the folder."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from naivebow.bayes import NBSVM, NaiveBayes
from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector
from naivebow.engine.backend import SKLEARN_PATTERN, Analyzer, Backend, Scorer, Share, Vectorize
from naivebow.fast import counts, ngrams, scoring, tfidf, tokenization, variants, vectors


class FastBackend(Backend):
    """`Backend` says what each of these does."""

    tokenizer = staticmethod(tokenization.tokenizer)
    subwords = staticmethod(ngrams.all_subwords)
    vectorizer = staticmethod(vectors.vectorizer)
    add_up = staticmethod(vectors.add_up)
    weighted_sum = staticmethod(vectors.weighted_sum)
    add_up_tfidf = staticmethod(tfidf.add_up)
    tfidf = staticmethod(tfidf.tfidf)
    pruned = staticmethod(counts.pruned)
    subtract = staticmethod(counts.subtract)
    counts = staticmethod(counts.FastCounts)

    def finder(self, pattern: str) -> Analyzer:
        return tokenization.sklearn_words if pattern == SKLEARN_PATTERN else super().finder(pattern)

    def ngrams(self, name: str) -> Any:
        return getattr(ngrams, name, super().ngrams(name))

    def document(self, terms: list[str], weighting: str, share: Share) -> Collection[str]:
        return vectors.document(terms, share) if weighting == "sublinear" else share(terms)

    def more_common_than(self, counts: Any, label: Label, n: float) -> int:
        return sum(terms for count, terms in counts.spectrum(label).items() if count > n)

    def fit(
        self, model: Any, documents: Sequence[Any], weighting: str, df: Vector, labels: list[Label]
    ) -> None:
        from naivebow.fast import nbsvm  # A program that only predicts never needs it.

        methods = [getattr(type(model), name, None) for name in ("fit", "ratios")]
        if methods == [NBSVM.fit, NBSVM.ratios] and weighting in nbsvm.WEIGHTINGS and model.alpha:
            nbsvm.fit(model, documents, vectors.GROUPED[weighting], df, labels)
        else:
            super().fit(model, documents, weighting, df, labels)

    def em(
        self, labelled: Counts, pool: Sequence[Vector], alpha: float, rounds: int, wanted: Any
    ) -> tuple[Counts, list[float]]:
        from naivebow.fast import em

        return (em.em if alpha else super().em)(labelled, pool, alpha, rounds, wanted)

    def scorer(self, model: NaiveBayes, weighting: str | None, vectorize: Vectorize) -> Scorer:
        """The lesson's, for a model that overrides another hook, or has a factor of 0."""
        if family := variants.family_of(model):
            with suppress(*scoring.NOT_FOR_ROWS):
                return scoring.FastScorer(model, family, weighting, vectorize)
        return super().scorer(model, weighting, vectorize)
