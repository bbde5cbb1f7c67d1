"""Each slow step by its twin. This is the only way into the folder."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from naivebow.bayes import NBSVM, NaiveBayes
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.em import Row
from naivebow.bow.vectors import Vector
from naivebow.engine.backend import SKLEARN_PATTERN, Analyzer, Backend, Ngrams, Share
from naivebow.engine.scorers import Adjust, Scorer, Vectorize
from naivebow.fast import counts, linear, ngrams, pruning, scoring, tfidf, tokenization, vectors
from naivebow.fast.counts import FastCounts


class FastBackend(Backend):
    """`Backend` says what each of these does."""

    tokenizer = staticmethod(tokenization.tokenizer)
    subwords = staticmethod(ngrams.all_subwords)
    vectorizer = staticmethod(vectors.vectorizer)
    add_up = staticmethod(vectors.add_up)
    weighted_sum = staticmethod(vectors.weighted_sum)
    bags = staticmethod(tfidf.FastBags)
    tfidf = staticmethod(tfidf.tfidf)
    pruned = staticmethod(pruning.pruned)
    subtract = staticmethod(counts.subtract)
    counts = staticmethod(FastCounts)

    def finder(self, pattern: str) -> Analyzer:
        return tokenization.sklearn_words if pattern == SKLEARN_PATTERN else super().finder(pattern)

    def ngrams(self, function: Ngrams) -> Ngrams:
        return ngrams.TWINS.get(function, function)

    def document(self, terms: list[str], weighting: str, share: Share) -> Collection[str]:
        return vectors.document(terms, share) if weighting == "sublinear" else share(terms)

    def more_common_than(self, counts: Counts, label: Label, n: float) -> int:
        assert isinstance(counts, FastCounts)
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
        self, labelled: Counts, pool: Sequence[Vector], alpha: float, rounds: int, wanted: Row
    ) -> tuple[Counts, list[float]]:
        from naivebow.fast import em

        return (em.em if alpha else super().em)(labelled, pool, alpha, rounds, wanted)

    def scorer(
        self, model: NaiveBayes, adjust: Adjust, weighting: str | None, vectorize: Vectorize
    ) -> Scorer:
        """The lesson's, for a model that overrides another hook, or has a factor of 0."""
        try:
            if table := linear.table_of(model):
                return scoring.FastScorer(adjust(table), weighting, vectorize)
        except scoring.NOT_FOR_ROWS:
            pass
        return super().scorer(model, adjust, weighting, vectorize)
