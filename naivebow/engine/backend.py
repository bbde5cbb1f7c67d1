"""The backend does each slow step of learning and predicting. This one calls the lessons.

`fast/backend.py` has a subclass that calls their twins, and must give the same results.
"""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any, Callable

from naivebow.bayes import em
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.em import Row
from naivebow.bayes.model import NaiveBayes
from naivebow.bow import tfidf, tokenization, vectors
from naivebow.bow.vectors import Vector
from naivebow.engine.bags import Bags
from naivebow.engine.pruning import Pruning
from naivebow.engine.scorers import Adjust, Analyze, NonlinearScorer, Scorer, Vectorize
from naivebow.engine.tables import is_linear, table_of

Analyzer = Callable[[str], list[str]]
Ngrams = Callable[[Any, int, int], list[str]]  # From tokens or a text, and the sizes.
Total = dict[str, float]  # A sum of vectors.
Share = Callable[[Collection[str]], tuple[str, ...]]  # Gives the same terms in less memory.

SKLEARN_PATTERN = r"(?u)\b\w\w+\b"  # scikit-learn's default `token_pattern`.
# Floats that are multiples of this add up exactly, in any order, until they reach 2 ** 37.
QUANTUM = 2.0**-16


def _rounded(vector: Vector) -> Vector:
    """Round the values, so that unlearning takes away exactly what was added."""
    return {term: (round(x / QUANTUM) or 1) * QUANTUM for term, x in vector.items()}


def to_take(x: float, n: float) -> float:
    """An imported model's floats do not add up exactly, so nearly all of a count is all of it."""
    return n if math.isclose(x, n) else x


class Backend:
    """A model chooses its backend when it is fitted or loaded, or when a setting is assigned."""

    # From a text to its terms

    def tokenizer(self, lowercase: bool, punctuation: bool, whole_runs: bool = False) -> Analyzer:
        """The lesson's `tokenize`. With `whole_runs`, an unspaced run is not cut further."""
        if not whole_runs:
            return partial(tokenization.tokenize, lowercase=lowercase, punctuation=punctuation)
        normal = partial(tokenization.normalize, lowercase=lowercase)
        return lambda text: tokenization.words_and_runs(normal(text), punctuation=punctuation)

    def finder(self, pattern: str) -> Analyzer:
        """The function that lists a pattern's matches."""
        return re.compile(pattern).findall

    def ngrams(self, function: Ngrams) -> Ngrams:
        """One of the functions of the lesson `ngrams`, or its twin."""
        return function

    def subwords(self, of_word: Analyzer) -> Callable[[list[str]], Iterable[str]]:
        """The function from some words to all their subwords."""
        return lambda words: [subword for word in words for subword in of_word(word)]

    # From terms to vectors

    def vectorizer(self, weighting: str) -> Vectorize:
        """The function from a document's terms to its vector, before any idf."""
        if weighting == "normalized":
            return lambda terms: _rounded(vectors.normalized_set(terms))
        if weighting == "sublinear":
            return lambda terms: _rounded(tfidf.sublinear_bag(terms))
        return vectors.set_of_words if weighting == "binary" else vectors.bag_of_words

    def document(self, terms: list[str], weighting: str, share: Share) -> Collection[str]:
        """A text's terms, to be kept for several passes. `vectorizer`'s function takes it."""
        return share(terms)

    def tfidf(self, bag: Vector, idf: Vector, sublinear: bool, norm: str | None) -> Vector:
        """The lesson's `tfidf`, of a bag that holds no 0."""
        return tfidf.tfidf(bag, idf, sublinear=sublinear, norm=norm)

    # From vectors to counts

    def add_up(
        self, total: Total | None, texts: Sequence[Any], analyze: Analyze, weighting: str
    ) -> Total:
        """Add the texts' vectors to `total`, which is None or an earlier result."""
        total, vectorize = total or {}, self.vectorizer(weighting)
        for text in texts:
            vectors.accumulate(total, vectorize(analyze(text)))
        return total

    def weighted_sum(self, weighted: Iterable[tuple[Vector, float]]) -> dict[str, float]:
        """The sum of weight * vector, where no value is negative."""
        total: dict[str, float] = {}
        for vector, weight in weighted:
            vectors.accumulate(total, vector, weight)
        return total

    def bags(self) -> Bags:
        """A place to keep documents until their idf is known."""
        return Bags()

    def counts(self) -> Counts:
        """An empty table."""
        return Counts()

    def subtract(self, counts: Counts, part: Counts) -> None:
        """Take out of the counts a part that they are known to include."""
        for label, terms in part.terms.items():
            taken = {term: to_take(x, counts.of(term, label)) for term, x in terms.items()}
            counts.subtract(taken, label, part.documents[label])

    def more_common_than(self, counts: Counts, label: Label, n: float) -> int:
        """How many terms have a larger count in the class."""
        return sum(count > n for count in counts.terms[label].values())

    def pruned(self, counts: Counts, df: Vector | None, pruning: Pruning) -> Counts:
        """The counts over the vocabulary that the pruning chooses."""
        return counts.over(pruning.terms(df, counts.overall, sum(counts.documents.values())))

    def fit(
        self, model: Any, documents: Sequence[Any], weighting: str, df: Vector, labels: list[Label]
    ) -> None:
        """Train a variant that has a `fit` of its own. `df` has the terms that are kept."""
        whole = map(self.vectorizer(weighting), documents)
        model.fit([{t: x for t, x in vector.items() if t in df} for vector in whole], labels)

    def em(
        self, labelled: Counts, pool: Sequence[Vector], alpha: float, rounds: int, wanted: Row
    ) -> tuple[Counts, list[float]]:
        """The lesson's `em`."""
        return em.em(labelled, pool, alpha, rounds, wanted)

    # From a vector to its scores

    def scorer(
        self, model: NaiveBayes, adjust: Adjust, weighting: str | None, vectorize: Vectorize
    ) -> Scorer:
        """`weighting` names the vectors that `vectorize` makes, if that is known."""
        if is_linear(model):
            return Scorer(adjust(table_of(model)), vectorize)
        return NonlinearScorer(model, adjust, vectorize)
