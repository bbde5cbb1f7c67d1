"""The weightings: how a document's terms become its vector."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Callable, NamedTuple

from ..bow import tfidf, vectors
from ..bow.vectors import Vector
from . import checks, shortcuts
from .shortcuts import Analyzer, Bag

# Floats that are multiples of this add up exactly, in any order, until they reach 2 ** 37.
QUANTUM = 2.0**-16


def rounded(x: float) -> float:
    """Round a value, so that unlearning takes away exactly what was added."""
    return (round(x / QUANTUM) or 1) * QUANTUM


def rounded_normalized_set(terms: list[str]) -> Vector:
    """The lesson's normalized set, rounded."""
    return {term: rounded(x) for term, x in vectors.normalized_set(terms).items()}


def rounded_sublinear_bag(terms: list[str]) -> Vector:
    """The lesson's sublinear bag, rounded."""
    return shortcuts.sublinear_bag(terms, rounded)


class Weighting(NamedTuple):
    """A kind of vector, and what can be done with it."""

    name: str
    vector: Callable[[list[str]], Vector]
    adds_up: bool  # Whether a document's vector is the same whatever the other documents are.
    is_whole: bool  # Whether its values are whole numbers, so that scores are fractions.

    def add_up(
        self, total: dict[str, float] | None, texts: Sequence[Any], analyze: Analyzer
    ) -> dict[str, float]:
        """Add the texts' vectors to `total`, which is None or an earlier result."""
        return shortcuts.add_up(total, texts, analyze, self.name, self.vector)


# The lesson's functions are looked up on each call, so that a patch takes effect.
COUNT = Weighting("count", lambda terms: vectors.bag_of_words(terms), adds_up=True, is_whole=True)
BINARY = Weighting("binary", lambda terms: vectors.set_of_words(terms), adds_up=True, is_whole=True)
NORMALIZED = Weighting("normalized", rounded_normalized_set, adds_up=True, is_whole=False)
SUBLINEAR = Weighting("sublinear", rounded_sublinear_bag, adds_up=True, is_whole=False)
TFIDF = Weighting("tfidf", COUNT.vector, adds_up=False, is_whole=False)  # Then `Tfidf.weigh`.
WEIGHTINGS = {own.name: own for own in (COUNT, BINARY, NORMALIZED, SUBLINEAR, TFIDF)}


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
        by_size = {n: tfidf.inverse_document_frequency(n, documents, smooth=smooth) for n in sizes}
        return {term: by_size[n] for term, n in df.items()}

    def bag(self, bag: Vector) -> Vector:
        """The counts that the tf is taken from."""
        return vectors.set_of_words(bag) if self.binary_tf else bag

    def tf(self, bag: Vector) -> Vector:
        """Each term's tf."""
        return tfidf.term_frequency(self.bag(bag), sublinear=self.sublinear_tf)

    def weigh(self, bag: Vector, idf: Vector) -> dict[str, float]:
        """The TF-IDF vector."""
        return shortcuts.tfidf(self.bag(bag), idf, self.sublinear_tf, self.norm)

    def add_up(self, bags: Iterable[Bag], idf: Vector) -> dict[str, float]:
        """The sum of the TF-IDF vectors of some results of `bag`."""
        return shortcuts.add_up_tfidf(bags, idf, self.sublinear_tf, self.norm)
