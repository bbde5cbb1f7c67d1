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
from typing import Any, NoReturn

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
        vectors, labels = list(vectors), list(labels)
        if len(vectors) != len(labels):
            raise ValueError(f"{len(vectors)} vectors but {len(labels)} labels; give one each")
        for vector, label in zip(vectors, labels):
            self.add(vector, label)

    @property
    def labels(self) -> list[Label]:
        """The classes, sorted."""
        return sorted(self.documents)

    @property
    def overall(self) -> dict[str, float]:
        """Each term's count over all classes."""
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

    def of_all(self, term: str) -> float:
        """How often the term occurs in all the classes together.

        >>> Counts([{"tea": 2}, {"tea": 1}], ["a", "b"]).of_all("tea")
        3
        """
        n: float = 0
        for label in self.labels:
            n += self.of(term, label)
        return n

    def add(self, vector: Vector, label: Label, documents: float = 1) -> None:
        """Learn one document, or the sum of several.

        >>> counts = Counts([{"tea": 2}], ["a"])
        >>> counts.add({"tea": 1}, "a")
        >>> counts.terms, counts.documents
        ({'a': {'tea': 3}}, {'a': 2})
        """
        if isinstance(vector, (list, str)):
            raise ValueError("a vector is a dict; pass bag_of_words(tokens), without dense(...)")
        if self.terms.get(label):
            accumulate(self.terms[label], vector)
        else:
            self.terms[label] = dict(vector)
        self.vocabulary.update(vector)
        self.totals[label] = self.totals.get(label, 0) + _total(vector)
        self.documents[label] = self.documents.get(label, 0) + documents

    def subtract(self, vector: Vector, label: Label, documents: float = 1) -> None:
        """Undo an `add`. A term or a class with nothing left is forgotten.

        >>> counts = Counts([{"tea": 2}, {"milk": 1}], ["a", "b"])
        >>> counts.subtract({"tea": 2}, "a")
        >>> counts.labels, counts.vocabulary
        (['b'], {'milk'})
        """
        self.add(scale(self.removable(vector, label, documents), -1), label, -documents)
        for term in vector:
            if not any(term in terms for terms in self.terms.values()):
                self.vocabulary.discard(term)
        if not self.documents[label]:
            del self.terms[label], self.totals[label], self.documents[label]

    def removable(self, vector: Vector, label: Label, documents: float = 1) -> Vector:
        """What `subtract` would take from the class. It refuses what was never added.

        >>> Counts([{"tea": 2}], ["a"]).removable({"tea": 3}, "a")
        Traceback (most recent call last):
        ValueError: the count of 'tea' in 'a' would be negative; take out only what was learned
        """
        N, terms = self.documents.get(label, 0), self.terms.get(label, {})
        if documents > N or label not in self.terms:
            _refuse(f"{documents} documents of {label!r} were given, and the model has {N}")
        taken = {}
        for term in sorted(vector):
            n = terms.get(term, 0)
            # Floats do not add up exactly, so nearly all of a count is all of it.
            taken[term] = n if math.isclose(vector[term], n) else vector[term]
            if taken[term] > n:
                _refuse(f"the count of {term!r} in {label!r} would be negative")
        if documents == N:
            left = [term for term, n in terms.items() if taken.get(term, 0) < n]
            if left:
                _refuse(f"{min(left)!r} would stay in {label!r} with no document to hold it")
        return taken

    def spectrum(self, label: Label) -> Counter[float]:
        """For each n, how many terms of the vocabulary occur n times in the class.

        >>> Counts([{"warm": 1, "tea": 1}, {"milk": 1}], ["a", "b"]).spectrum("a")
        Counter({1: 2, 0: 1})
        """
        spectrum = Counter(self.terms[label].values())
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

    # The lesson ends here. These two draw the table.

    def __repr__(self) -> str:
        from ..render.matrices import class_table

        return str(class_table(self))

    def _repr_html_(self) -> str:
        from ..render.matrices import class_table

        return class_table(self)._repr_html_()


def _total(vector: Vector) -> float:
    """Whole numbers stay whole. For floats, `fsum` gives the same sum in any order."""
    total = sum(vector.values())
    return math.fsum(vector.values()) if isinstance(total, float) else total


def _refuse(reason: str) -> NoReturn:
    raise ValueError(f"{reason}; take out only what was learned")
