"""TF-IDF needs every document before it can weigh one. This holds them until then."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from naivebow.bayes.counts import Label
from naivebow.bow.tfidf import tfidf
from naivebow.bow.vectors import Vector, accumulate, bag_of_words
from naivebow.bow.vocabulary import document_frequency


class Bags:
    """Each label's bags of words, by the lessons. `fast/tfidf.py` has a twin.

    >>> bags = Bags()
    >>> bags.add([["tea", "tea"], ["tea", "milk"]], "a")
    >>> bags.frequencies(), bags.totals()
    ({'tea': 2, 'milk': 1}, {'tea': 3, 'milk': 1})
    >>> dict(bags.tfidf_sums({"tea": 1, "milk": 5}, sublinear=False, norm=None))
    {'a': {'tea': 3, 'milk': 5}}
    """

    def __init__(self) -> None:
        self.bags: dict[Label, list[Vector]] = {}

    def add(self, documents: Iterable[list[str]], label: Label) -> None:
        """Keep some more documents of one label."""
        self.bags.setdefault(label, []).extend(map(bag_of_words, documents))

    def frequencies(self) -> Vector:
        """Each term's df."""
        return dict(document_frequency(chain.from_iterable(self.bags.values())))

    def totals(self) -> Vector:
        """Each term's count in all the documents."""
        return _sum(chain.from_iterable(self.bags.values()))

    def tfidf_sums(
        self, idf: Vector, sublinear: bool, norm: str | None
    ) -> Iterator[tuple[Label, Vector]]:
        """Each label, with the sum of its documents' TF-IDF vectors."""
        for label, bags in self.bags.items():
            yield label, _sum(tfidf(bag, idf, sublinear=sublinear, norm=norm) for bag in bags)


def _sum(vectors: Iterable[Vector]) -> Vector:
    total: dict[str, float] = {}
    for vector in vectors:
        accumulate(total, vector)
    return total
