"""A table of counts that remembers what was worked out from it, such as its pruned copy.

This is all that outlives a write, and `add` alone keeps it true: `subtract` is an `add` of
negative counts.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse
from typing import Any

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector
from naivebow.engine.backend import to_take
from naivebow.fast.rows import PackedRows


class FastCounts(Counts):
    """Each result is made on first use."""

    def __init__(self) -> None:
        super().__init__()
        self._overall: dict[str, float] | None = None
        self._spectra: dict[Label, Counter[float]] = {}
        self.rows: PackedRows | None = None  # For `linear.py`.
        # For `pruning.py`: the pruned table, its pruning, and the terms written since.
        self.pruned: FastCounts | None = None
        self.pruning: object = None
        self.written: set[str] = set()

    def add(self, vector: Vector, label: Label, documents: float = 1) -> None:
        has_spectrum = label in self._spectra
        if has_spectrum:
            self._change_spectrum(vector, label, -1)
        if self.terms.get(label):
            _accumulate(self.terms[label], vector)
        else:
            self.terms[label] = dict(vector)
        self.vocabulary.update(vector)
        self.totals[label] = self.totals.get(label, 0) + _total(vector)
        self.documents[label] = self.documents.get(label, 0) + documents
        if has_spectrum:
            self._change_spectrum(vector, label, +1)
        if self._overall is not None:
            _accumulate(self._overall, vector)
        if self.rows is not None:
            self.rows.forget(vector)
        if self.pruned is not None:
            self.written.update(vector)

    def over(self, vocabulary: Iterable[str]) -> FastCounts:
        counts = FastCounts()
        counts.vocabulary = kept = set(vocabulary)
        for label in self.labels:
            vector = {term: n for term, n in self.terms[label].items() if term in kept}
            counts.add(vector, label, self.documents[label])
        return counts

    @property
    def overall(self) -> dict[str, float]:
        if self._overall is None:
            overall: dict[str, float] = {}
            for column in map(self.terms.__getitem__, self.labels):
                in_both = {term: overall[term] for term in overall.keys() & column.keys()}
                overall.update(column)  # Most terms are in one class, and need no new number.
                for term, n in in_both.items():
                    overall[term] += n
            self._overall = overall if all(overall.values()) else super().overall
        return self._overall

    def of_all(self, term: str) -> float:
        return (self._overall or self.overall).get(term, 0)

    def spectrum(self, label: Label) -> dict[float, int]:
        """For each n, how many terms of the vocabulary occur n times in the class."""
        if label not in self._spectra:
            self._spectra[label] = Counter(filter(None, self.terms[label].values()))
        seen = self._spectra[label]
        unseen = len(self.vocabulary) - sum(seen.values())
        return {**seen, 0: unseen} if unseen else dict(seen)

    def _change_spectrum(self, vector: Vector, label: Label, change: int) -> None:
        if label in self._spectra and label in self.terms:
            spectrum = self._spectra[label]
            for n in filter(None, map(self.terms[label].get, vector)):
                spectrum[n] += change
                if not spectrum[n]:
                    del spectrum[n]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is the lesson's plain table."""
        return Counts, (), {name: vars(self)[name] for name in vars(Counts())}


def subtract(counts: Counts, part: Counts) -> None:
    """The lesson's `subtract` for each class, with one look for the terms that are gone."""
    gone: set[str] = set()
    for label, vector in part.terms.items():
        terms = counts.terms[label]
        taken = {term: -to_take(x, terms[term]) for term, x in vector.items()}
        counts.add(taken, label, -part.documents[label])
        gone.update(filterfalse(terms.__contains__, vector))
        if not counts.documents[label]:
            del counts.terms[label], counts.totals[label], counts.documents[label]
    for others in counts.terms.values():
        gone -= others.keys() & gone
    counts.vocabulary -= gone


def _accumulate(total: dict[str, float], vector: Vector) -> None:
    get = total.get
    for term, x in vector.items():
        if n := get(term, 0) + x:
            total[term] = n
        else:
            total.pop(term, None)


def _total(vector: Vector) -> float:
    """Whole numbers stay whole. For floats, `fsum` gives the same sum in any order."""
    total = sum(vector.values())
    return math.fsum(vector.values()) if isinstance(total, float) else total
