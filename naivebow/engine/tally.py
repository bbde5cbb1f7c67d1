"""Count a batch of documents apart from any model, so that a failure halfway harms nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from ..bayes.counts import Label
from ..bow.vectors import Vector, accumulate, set_of_words
from .analysis import Analyzer
from .settings import Settings
from .weighting import normalized_weight

Chunks = Iterable[tuple[list[str], list[Label]]]


class Tally:
    """For each label, its number of documents and the sum of their vectors."""

    def __init__(self, settings: Settings) -> None:
        self.weighting = settings.counted_as
        self.documents: dict[Label, float] = {}
        self.terms: dict[Label, dict[str, float]] = {}
        self.frequencies: Counter[str] | None = Counter() if settings.keeps_frequencies else None

    def read(self, chunks: Chunks, analyze: Analyzer) -> Tally:
        """Count texts, a label's share of each chunk at a time."""
        for texts, labels in chunks:
            groups = defaultdict(list)
            for text, label in zip(texts, labels):
                groups[label].append(text)
            for label, group in groups.items():
                self.add(map(analyze, group), label, len(group))
        return self

    def add(self, documents: Iterable[list[str]], label: Label, how_many: int) -> None:
        """Count documents of one label.

        The trick: the sum of their bags is the bag of all their terms, which `Counter`
        counts in C. No document needs a dict of its own.
        """
        self.documents[label] = self.documents.get(label, 0) + how_many
        if label not in self.terms:
            self.terms[label] = Counter()  # type: ignore[assignment]
        total = self.terms[label]
        if self.frequencies is not None:
            documents = list(documents)
            self.frequencies.update(chain.from_iterable(map(set, documents)))
        if self.weighting == "normalized":
            for vector in map(set_of_words, documents):
                accumulate(total, vector, normalized_weight(len(vector)))
        else:
            terms = map(set, documents) if self.weighting == "binary" else documents
            Counter.update(total, chain.from_iterable(terms))  # type: ignore[arg-type]

    def add_tfidf(
        self, bags: Iterable[Vector], labels: Iterable[Label], settings: Settings, idf: Vector
    ) -> None:
        """Count bags of words by TF-IDF. The idf is applied once, to each label's sum."""
        for bag, label in zip(bags, labels):
            known = bag if settings.pruning.keeps_all else {t: bag[t] for t in bag if t in idf}
            tf, scale = settings.tfidf.factored(known, idf)
            accumulate(self.terms.setdefault(label, {}), tf, scale)
            self.documents[label] = self.documents.get(label, 0) + 1
        for label, total in self.terms.items():
            self.terms[label] = {term: x * idf[term] for term, x in total.items()}
