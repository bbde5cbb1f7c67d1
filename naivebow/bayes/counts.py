"""The counts: all that naive Bayes ever learns.

The formulas of this lesson use four letters:

    n   how often a term occurs in a class        counts.of(term, label)
    T   how many term occurrences a class has     counts.totals[label]
    N   how many documents a class has            counts.documents[label]
    V   how many different terms there are        len(counts.vocabulary)
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from ..bow.vectors import Vector, accumulate, scale

Label = Any  # Any values that can be sorted together, such as strings or ints.


class Counts:
    """A table of terms by class. Learning is adding, so its order does not matter.

    >>> counts = Counts([{"warm": 1, "tea": 2}, {"tea": 1}], ["a", "b"])
    >>> counts.labels, sorted(counts.vocabulary), counts.totals, counts.overall
    (['a', 'b'], ['tea', 'warm'], {'a': 3, 'b': 1}, {'warm': 1, 'tea': 3})
    """

    def __init__(self, vectors: Iterable[Vector] = (), labels: Iterable[Label] = ()) -> None:
        self.terms: dict[Label, dict[str, float]] = {}
        self.totals: dict[Label, float] = {}
        self.documents: dict[Label, float] = {}
        self.vocabulary: set[str] = set()
        self._spectra: dict[Label, Counter[float]] = {}
        vectors, labels = list(vectors), list(labels)
        if len(vectors) != len(labels):
            raise ValueError(f"{len(vectors)} vectors but {len(labels)} labels; give one each")
        for vector, label in zip(vectors, labels):
            self.add(vector, label)

    @property
    def labels(self) -> list[Label]:
        """The classes, sorted."""
        return sorted(self.documents)

    @cached_property
    def overall(self) -> dict[str, float]:
        """Each term's count over all classes. Once asked for, it is kept up to date."""
        overall: dict[str, float] = {}
        for label in self.labels:
            accumulate(overall, self.terms[label])
        return overall

    def of(self, term: str, label: Label) -> float:
        """n: how often the term occurs in the class.

        >>> counts = Counts([{"tea": 2}], ["a"])
        >>> counts.of("tea", "a"), counts.of("milk", "a")
        (2, 0)
        """
        return self.terms[label].get(term, 0)

    def add(self, vector: Vector, label: Label, documents: float = 1) -> None:
        """Learn one document, or the sum of several.

        >>> counts = Counts([{"tea": 2}], ["a"])
        >>> counts.add({"tea": 1}, "a")
        >>> counts.terms, counts.documents
        ({'a': {'tea': 3}}, {'a': 2})
        """
        if self.terms.get(label):
            accumulate(self.terms[label], vector)
        else:
            self.terms[label] = dict(vector)
        self.vocabulary.update(vector)
        if "overall" in vars(self):
            accumulate(self.overall, vector)
        total = sum(vector.values())
        if isinstance(total, float):
            total = math.fsum(vector.values())  # The same in any order, and on any Python.
        self.totals[label] = self.totals.get(label, 0) + total
        self.documents[label] = self.documents.get(label, 0) + documents
        self._spectra.pop(label, None)

    def subtract(self, vector: Vector, label: Label, documents: float = 1) -> None:
        """Undo an `add`. A term or a class with nothing left is forgotten.

        >>> counts = Counts([{"tea": 2}, {"milk": 1}], ["a", "b"])
        >>> counts.subtract({"tea": 2}, "a")
        >>> counts.labels, counts.vocabulary
        (['b'], {'milk'})
        """
        self.add(scale(vector, -1), label, -documents)
        self.vocabulary.difference_update(term for term in vector if term not in self.overall)
        if not self.documents[label]:
            del self.terms[label], self.totals[label], self.documents[label]

    def spectrum(self, label: Label) -> Counter[float]:
        """For each n, how many terms of the vocabulary occur n times in the class.

        >>> Counts([{"warm": 1, "tea": 1}, {"milk": 1}], ["a", "b"]).spectrum("a")
        Counter({1: 2, 0: 1})
        """
        if label not in self._spectra:
            self._spectra[label] = Counter(self.terms[label].values())
        spectrum = self._spectra[label].copy()
        spectrum[0] += len(self.vocabulary) - len(self.terms[label])
        return spectrum

    def over(self, vocabulary: Iterable[str]) -> Counts:
        """Copy the table with exactly these terms, seen or not, as its vocabulary.

        >>> counts = Counts([{"warm": 1, "tea": 2}], ["a"]).over(["tea", "milk"])
        >>> counts.terms, len(counts.vocabulary)
        ({'a': {'tea': 2}}, 2)
        """
        counts = Counts()
        counts.vocabulary = kept = set(vocabulary)
        for label in self.labels:
            vector = {term: n for term, n in self.terms[label].items() if term in kept}
            counts.add(vector, label, self.documents[label])
        return counts
