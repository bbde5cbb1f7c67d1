"""Sum each label's TF-IDF vectors without building them.

No weight is known until every document has been seen, so this takes two passes and holds
the documents' term frequencies in between. Two tricks. Each label numbers its own terms,
so that the second pass works on short lists. And a term's idf is the same in every
document, so it multiplies the term's sum, once, at the end.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import count, repeat
from typing import Any

from ..bayes.counts import Label
from ..bow.vectors import Vector
from .analysis import Analyzer
from .settings import Settings
from .tally import Chunks, Tally, by_label
from .weighting import Tfidf


class _Class:
    """One label's documents, each as the numbers of its terms, and their frequencies."""

    def __init__(self, options: Tfidf) -> None:
        self.options = options
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self.documents: list[tuple[tuple[Any, ...], tuple[float, ...]]] = []
        self.df: Counter[int] = Counter()  # Its keys arrive in order: 0, 1, 2...

    def hold(self, terms: list[str]) -> None:
        bag: Any = Counter(map(self.numbers.__getitem__, terms))
        self.documents.append((tuple(bag), tuple(self.options.tf(bag).values())))
        self.df.update(bag.keys())

    def total(self, idf: Vector) -> dict[str, float]:
        weights = list(map(idf.get, self.numbers, repeat(0.0)))
        sums = [0.0] * len(weights)
        for numbers, tf in self.documents:
            scale = self.options.scale(tf, map(weights.__getitem__, numbers))
            for number, x in zip(numbers, tf):
                sums[number] += x * scale
        return {term: x * w for term, x, w in zip(self.numbers, sums, weights) if w}


def tally_tfidf(
    settings: Settings, chunks: Chunks, analyze: Analyzer
) -> tuple[Tally, dict[str, float]]:
    """Return the tally and the idf, both over the pruned vocabulary."""
    options, pruning = settings.tfidf, settings.pruning
    classes: dict[Label, _Class] = defaultdict(lambda: _Class(options))
    totals: Counter[str] = Counter()
    for label, texts in by_label(chunks):
        for terms in map(analyze, texts):
            classes[label].hold(terms)
            if pruning.max_features:
                totals.update(set(terms) if options.binary_tf else terms)

    df: dict[str, float] = {}
    for held in classes.values():
        for term, n in zip(held.numbers, held.df.values()):
            df[term] = df.get(term, 0) + n
    tally = Tally(settings)
    tally.documents = {label: len(held.documents) for label, held in classes.items()}
    documents = sum(tally.documents.values())
    if not pruning.keeps_all:
        df = {term: df.get(term, 0) for term in pruning.terms(df, totals, documents)}
    idf = options.idf(df, documents) if documents else {}
    tally.frequencies = {term: n for term, n in df.items() if n} if pruning.vocabulary else df
    tally.terms = {label: held.total(idf) for label, held in classes.items()}
    return tally, idf
