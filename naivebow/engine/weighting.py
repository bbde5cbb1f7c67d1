"""The weightings: how a document's terms become its vector."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Callable, NamedTuple

from ..bow.tfidf import inverse_document_frequency, term_frequency, tfidf
from ..bow.vectors import Vector, bag_of_words, normalized_set, set_of_words
from . import checks
from .pruning import Pruning  # noqa: F401  Pickles from release 1.0 look for it here.

# Floats that are multiples of this add up exactly, in any order, until they reach 2 ** 37.
QUANTUM = 2.0**-16


def rounded_normalized_set(terms: list[str]) -> Vector:
    """The lesson's normalized set, rounded so that unlearning takes away just what was added."""
    vector = normalized_set(terms)
    return {term: (round(x / QUANTUM) or 1) * QUANTUM for term, x in vector.items()}


class Weighting(NamedTuple):
    """A kind of vector, and what can be done with it."""

    name: str
    vector: Callable[[list[str]], Vector]
    adds_up: bool  # Whether a document's vector is the same whatever the other documents are.
    is_whole: bool  # Whether its values are whole numbers, so that scores are fractions.


COUNT = Weighting("count", bag_of_words, adds_up=True, is_whole=True)
BINARY = Weighting("binary", set_of_words, adds_up=True, is_whole=True)
NORMALIZED = Weighting("normalized", rounded_normalized_set, adds_up=True, is_whole=False)
TFIDF = Weighting("tfidf", bag_of_words, adds_up=False, is_whole=False)  # Then `Tfidf.weigh`.
WEIGHTINGS = {weighting.name: weighting for weighting in (COUNT, BINARY, NORMALIZED, TFIDF)}


class Tfidf(NamedTuple):
    """The options of TF-IDF."""

    binary_tf: bool = False
    sublinear_tf: bool = False
    use_idf: bool = True
    smooth_idf: bool = True
    norm: str | None = "l2"

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> Tfidf:
        """Pick these settings out of an estimator's parameters, and check them."""
        flags = [checks.flag(params.get(name, False), name) for name in cls._fields[:-1]]
        return cls._make([*flags, checks.choice(params["norm"], "norm", ("l2", "l1", None))])

    def idf(self, df: Vector, documents: float) -> dict[str, float]:
        """Each term's idf."""
        if not self.use_idf:
            return dict.fromkeys(df, 1.0)
        smooth, sizes = self.smooth_idf, set(df.values())
        by_size = {n: inverse_document_frequency(n, documents, smooth=smooth) for n in sizes}
        return {term: by_size[n] for term, n in df.items()}

    def tf(self, bag: Vector) -> Vector:
        """Each term's tf."""
        return term_frequency(self._bag(bag), sublinear=self.sublinear_tf)

    def weigh(self, bag: Vector, idf: Vector) -> dict[str, float]:
        """The TF-IDF vector."""
        return tfidf(self._bag(bag), idf, sublinear=self.sublinear_tf, norm=self.norm)

    def _bag(self, bag: Vector) -> Vector:
        return set_of_words(bag) if self.binary_tf else bag
