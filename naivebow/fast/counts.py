"""A table of counts that remembers what was worked out from it.

This is all that outlives a write, and `add` alone keeps it true: `subtract` is an
`add` of negative counts. Only Bernoulli's rows need more, which `variants.py` sees to.
"""

from __future__ import annotations

import math
from collections import Counter
from itertools import filterfalse, repeat
from operator import neg, sub
from typing import TYPE_CHECKING, Any

from ..bayes.counts import Counts, Label
from ..bow.vectors import Vector, accumulate

if TYPE_CHECKING:
    from .rows import PackedRows


class QuickCounts(Counts):
    """It takes over the tables of the counts that it is given. Each result is made on first use."""

    def __init__(self, counts: Counts) -> None:
        self.terms, self.totals = counts.terms, counts.totals
        self.documents, self.vocabulary = counts.documents, counts.vocabulary
        self._overall: dict[str, float] | None = None
        self._spectra: dict[Label, Counter[float]] = {}
        self.rows: PackedRows | None = None  # For `scoring.py`.
        self.pruned: QuickCounts | None = None  # For `vocabulary.py`, which also needs to know
        self.written: set[str] = set()  # the terms that were written since it made that.

    def add(self, vector: Vector, label: Label, documents: float = 1) -> None:
        if label in self._spectra:
            self._change_spectrum(vector, label, -1)
        super().add(vector, label, documents)
        if label in self._spectra:
            self._change_spectrum(vector, label, +1)
        if self._overall is not None:
            accumulate(self._overall, vector)
        if self.rows is not None:
            self.rows.forget(vector)
        if self.pruned is not None:
            self.written.update(vector)

    def subtract(self, vector: Vector, label: Label, documents: float = 1) -> None:
        terms = self.terms.get(label, {})
        left = map(sub, map(terms.get, vector, repeat(0)), vector.values())
        # The lesson deals with a class that ends, and with a count that is nearly or over used up.
        is_near = min(filter(None, left), default=math.inf) <= 1e-8 * max([0, *vector.values()])
        if is_near or documents >= self.documents.get(label, 0):
            return super().subtract(vector, label, documents)
        self.add(dict(zip(vector, map(neg, vector.values()))), label, -documents)
        gone = set(filterfalse(terms.__contains__, vector))
        for others in self.terms.values():
            gone -= others.keys() & gone
        self.vocabulary -= gone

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

    def spectrum(self, label: Label) -> Counter[float]:
        if label not in self._spectra:
            self._spectra[label] = Counter(filter(None, self.terms[label].values()))
        spectrum = self._spectra[label].copy()
        spectrum[0] = len(self.vocabulary) - sum(spectrum.values())
        return spectrum

    def _change_spectrum(self, vector: Vector, label: Label, change: int) -> None:
        if label in self.terms:
            spectrum = self._spectra[label]
            for n in filter(None, map(self.terms[label].get, vector)):
                spectrum[n] += change
                if not spectrum[n]:
                    del spectrum[n]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is the lesson's plain table."""
        return Counts, (), {name: vars(self)[name] for name in vars(Counts())}
