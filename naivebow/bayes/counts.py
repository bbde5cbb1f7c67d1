"""The counts: all that naive Bayes ever learns.

The formulas of this lesson use four letters:

    n   how often a term occurs in a class        counts.of(term, label)
    T   how many term occurrences a class has     counts.totals[label]
    N   how many documents a class has            counts.documents[label]
    V   how many different terms there are        len(counts.vocabulary)
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from naivebow.bow.vectors import Vector, accumulate, scale
from naivebow.support import ShownAsTable, check_vector

Label = Any  # Any values that can be sorted together, such as strings or ints.


class Counts(ShownAsTable):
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
        vectors, labels = list(vectors), list(labels)
        if len(vectors) != len(labels):
            raise ValueError(f"{len(vectors)} vectors but {len(labels)} labels; give one each")
        for vector, label in zip(vectors, labels):
            self.add(vector, label)

    @property
    def labels(self) -> list[Label]:
        """The classes, sorted."""
        return sorted(self.documents)

    def add(self, vector: Vector, label: Label, documents: float = 1) -> None:
        """Learn one document, or the sum of several.

        >>> counts = Counts([{"tea": 2}], ["a"])
        >>> counts.add({"tea": 1}, "a")
        >>> counts.terms, counts.documents
        ({'a': {'tea': 3}}, {'a': 2})
        """
        check_vector(vector)
        accumulate(self.terms.setdefault(label, {}), vector)
        self.vocabulary.update(vector)
        self.totals[label] = self.totals.get(label, 0) + sum(vector.values())
        self.documents[label] = self.documents.get(label, 0) + documents

    def of(self, term: str, label: Label) -> float:
        """n: how often the term occurs in the class.

        >>> counts = Counts([{"tea": 2}], ["a"])
        >>> counts.of("tea", "a"), counts.of("milk", "a")
        (2, 0)
        """
        return self.terms[label].get(term, 0)

    def of_all(self, term: str) -> float:
        """How often the term occurs in all the classes together.

        >>> Counts([{"tea": 2}, {"tea": 1}], ["a", "b"]).of_all("tea")
        3
        """
        return sum(self.of(term, label) for label in self.labels)

    @property
    def overall(self) -> dict[str, float]:
        """Each term's count over all classes."""
        overall: dict[str, float] = {}
        for label in self.labels:
            accumulate(overall, self.terms[label])
        return overall

    def subtract(self, vector: Vector, label: Label, documents: float = 1) -> None:
        """Undo an `add`. A term or a class with nothing left is forgotten.

        >>> counts = Counts([{"tea": 2}, {"milk": 1}], ["a", "b"])
        >>> counts.subtract({"tea": 2}, "a")
        >>> counts.labels, counts.vocabulary
        (['b'], {'milk'})
        """
        check_vector(vector)
        if documents > self.documents.get(label, 0):
            raise ValueError(f"{label!r} has too few documents; take out only what was added")
        if any(x > self.of(term, label) for term, x in vector.items()):
            raise ValueError("a count would be negative; take out only what was added")
        self.add(scale(vector, -1), label, -documents)
        self.vocabulary -= {term for term in vector if not self.of_all(term)}
        if not self.documents[label]:
            del self.terms[label], self.totals[label], self.documents[label]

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
