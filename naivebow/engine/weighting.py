"""The settings that decide which terms count, and how much."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from operator import mul
from typing import Any, NamedTuple

from ..bow.tfidf import inverse_document_frequency, term_frequency, tfidf
from ..bow.vectors import Vector, length, set_of_words
from ..bow.vocabulary import Vocabulary, prune
from . import checks
from .memo import Memo

# Floats that are multiples of this add up exactly, in any order, until they reach 2 ** 37.
QUANTUM = 2.0**-16


def normalized_weight(distinct_terms: int) -> float:
    """1 / sqrt(k): the value of each of k terms in a set of words scaled to length 1.

    >>> normalized_weight(4)
    0.5
    """
    return max(round(1 / math.sqrt(distinct_terms or 1) / QUANTUM), 1) * QUANTUM


class Pruning(NamedTuple):
    """Which terms form the vocabulary: a fixed list, or those that pass the lesson's `prune`."""

    vocabulary: tuple[str, ...] | None = None
    min_df: float = 1
    max_df: float = 1.0
    max_features: int | None = None

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> Pruning:
        """Pick these settings out of an estimator's parameters, and check them."""
        most = params["max_features"]
        return cls(
            None if params["vocabulary"] is None else _checked_vocabulary(params["vocabulary"]),
            _checked_bound(params["min_df"], "min_df"),
            _checked_bound(params["max_df"], "max_df"),
            None if most is None else checks.whole_number(most, "max_features", 1),
        )

    @property
    def needs_frequencies(self) -> bool:
        """Whether min_df or max_df can drop a term."""
        low_is_idle = self.min_df == 0 or (self.min_df == 1 and isinstance(self.min_df, int))
        high_is_idle = self.max_df == 1 and isinstance(self.max_df, float)
        return self.vocabulary is None and not (low_is_idle and high_is_idle)

    @property
    def keeps_all(self) -> bool:
        """Whether the vocabulary is simply every term seen."""
        return self.vocabulary is None and self.max_features is None and not self.needs_frequencies

    def terms(self, df: Vector | None, totals: Vector, documents: float) -> Collection[str]:
        """The vocabulary. `df` may be None unless `needs_frequencies`."""
        if self.vocabulary is not None:
            return self.vocabulary
        if df is None:
            df = set_of_words(totals)
        return prune(df, totals, documents, self.min_df, self.max_df, self.max_features)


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
        flags: dict[str, Any] = {
            name: checks.flag(params.get(name, False), name) for name in cls._fields[:-1]
        }
        return cls(**flags, norm=checks.choice(params["norm"], "norm", ("l2", "l1", None)))

    def idf(self, df: Vector, documents: float) -> dict[str, float]:
        """Each term's idf, with one logarithm for each distinct document frequency."""
        if not self.use_idf:
            return dict.fromkeys(df, 1.0)
        formula = partial(inverse_document_frequency, documents=documents, smooth=self.smooth_idf)
        return dict(zip(df, map(Memo(formula).__getitem__, df.values())))

    def vector(self, bag: Vector, idf: Vector) -> dict[str, float]:
        """The lesson's TF-IDF vector."""
        return tfidf(self.tf(bag), idf, norm=self.norm)

    def tf(self, bag: Vector) -> Vector:
        """The first of the three parts of x[t] = tf[t] * idf[t] * scale."""
        return term_frequency(
            set_of_words(bag) if self.binary_tf else bag, sublinear=self.sublinear_tf
        )

    def scale(self, tf: Iterable[float], idf: Iterable[float]) -> float:
        """The last part. Kept apart, idf and scale can each be applied once, to a sum."""
        return 1.0 if self.norm is None else 1 / (length(map(mul, tf, idf), self.norm) or 1)


def _checked_bound(value: Any, name: str) -> float:
    bound = checks.number(value, name)
    if isinstance(bound, float) and bound > 1:
        raise ValueError(f"{name}={value!r}: a float is a share, up to 1.0; count with an int")
    return bound


def _checked_vocabulary(given: Any) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        if set(given.values()) != set(range(len(given))):
            raise ValueError(f"the vocabulary's columns must be 0 to {len(given) - 1}, each once")
        given = sorted(given, key=given.__getitem__)
    terms = [str(checks.text(term, "a term")) for term in checks.iterate(given, "vocabulary")]
    if not terms:
        raise ValueError("the vocabulary is empty; pass some terms, or None to learn them")
    return tuple(Vocabulary(sorted(terms) if isinstance(given, (set, frozenset)) else terms))
