"""Count a batch of documents apart from any model, so that a failure halfway harms nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ..bayes.counts import Label
from ..bow.vectors import accumulate, set_of_words
from .analysis import Analyzer
from .settings import Settings
from .weighting import normalized_weight

Chunks = Iterable[tuple[list[str], list[Label]]]


class Tally:
    """For each label, its number of documents and the sum of their vectors."""

    def __init__(self, settings: Settings) -> None:
        self.weighting = settings.counted_as
        self.documents: dict[Label, float] = {}
        # A Counter counts quickly, but is slower than a dict at anything else.
        self.terms: dict[Label, Any] = defaultdict(
            dict if self.weighting == "normalized" else Counter
        )
        self.frequencies: Any = Counter() if settings.keeps_frequencies else None

    def read(self, chunks: Chunks, analyze: Analyzer) -> Tally:
        """Count texts, a label's share of each chunk at a time."""
        for label, group in by_label(chunks):
            self.add(map(analyze, group), label, len(group))
        return self

    def add(self, documents: Iterable[list[str]], label: Label, how_many: int) -> None:
        """Count documents of one label.

        The trick: the sum of their bags is the bag of all their terms, which `Counter`
        counts in C. No document needs a dict of its own.
        """
        self.documents[label] = self.documents.get(label, 0) + how_many
        total = self.terms[label]
        if self.frequencies is not None:
            documents = list(documents)
            self.frequencies.update(chain.from_iterable(map(set, documents)))
        if self.weighting == "normalized":
            for vector in map(set_of_words, documents):
                accumulate(total, vector, normalized_weight(len(vector)))
        else:
            terms = map(set, documents) if self.weighting == "binary" else documents
            total.update(chain.from_iterable(terms))


def by_label(chunks: Chunks) -> Iterator[tuple[Label, list[str]]]:
    """Regroup each chunk's texts by their label."""
    for texts, labels in chunks:
        groups = defaultdict(list)
        for text, label in zip(texts, labels):
            groups[label].append(text)
        yield from groups.items()
