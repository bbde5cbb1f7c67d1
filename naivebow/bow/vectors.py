"""Sparse vectors: plain dicts from term to number, with no zeros stored.

A message uses twenty words out of fifty thousand. A list would spend nearly all its
room, and every sum nearly all its time, on zeros.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

from naivebow.support import takes_tokens

Vector = Mapping[str, float]


@takes_tokens
def set_of_words(terms: Iterable[str]) -> dict[str, float]:
    """Record whether each term occurs (词集模型).

    >>> set_of_words(["my", "my", "dog"])
    {'my': 1, 'dog': 1}
    """
    return dict.fromkeys(terms, 1)


@takes_tokens
def bag_of_words(terms: Iterable[str]) -> dict[str, float]:
    """Record how often each term occurs (词袋模型).

    >>> bag_of_words(["my", "my", "dog"])
    {'my': 2, 'dog': 1}
    """
    return dict(Counter(terms))


def normalized_set(terms: Iterable[str]) -> dict[str, float]:
    """A set of words scaled to length 1: each of its k terms has the value 1 / sqrt(k).

    >>> normalized_set(["my", "dog", "has", "my", "flea"])
    {'my': 0.5, 'dog': 0.5, 'has': 0.5, 'flea': 0.5}
    """
    return unit(set_of_words(terms))


def add(u: Vector, v: Vector) -> dict[str, float]:
    """u + v.

    >>> add({"tea": 1, "milk": 2}, {"tea": 3, "milk": -2})
    {'tea': 4}
    """
    total: dict[str, float] = {}
    accumulate(total, u)
    accumulate(total, v)
    return total


def accumulate(total: dict[str, float], v: Vector, times: float = 1) -> None:
    """total += times * v, in place. A term whose value becomes 0 is deleted.

    >>> total = {"tea": 1}
    >>> accumulate(total, {"tea": 2, "milk": 1}, times=10)
    >>> total
    {'tea': 21, 'milk': 10}
    """
    for term, x in v.items():
        total[term] = total.get(term, 0) + times * x
        if total[term] == 0:
            del total[term]


def scale(v: Vector, k: float) -> dict[str, float]:
    """k v.

    >>> scale({"tea": 1, "milk": 2}, 3)
    {'tea': 3, 'milk': 6}
    """
    return {term: k * x for term, x in v.items() if k * x}


def dot(u: Vector, v: Vector) -> float:
    """u . v = the sum of u[t] v[t].

    >>> dot({"tea": 2, "milk": 5}, {"tea": 3, "cold": 7})
    6.0
    """
    return math.fsum(x * v[term] for term, x in u.items() if term in v)


def length(values: Iterable[float], norm: str = "l2") -> float:
    """|v|: the sum of the values' sizes ("l1"), or the root of the sum of their squares ("l2").

    >>> v = {"tea": 3, "milk": 4}
    >>> length(v.values(), "l1"), length(v.values(), "l2")
    (7.0, 5.0)
    """
    if norm not in ("l1", "l2"):
        raise ValueError(f"norm must be 'l1' or 'l2', got {norm!r}")
    return math.hypot(*values) if norm == "l2" else math.fsum(map(abs, values))


def unit(v: Vector, norm: str = "l2") -> dict[str, float]:
    """v / |v|, so that a long text and a short one weigh the same. Zero stays zero.

    >>> unit({"tea": 3, "milk": 4}), unit({})
    ({'tea': 0.6, 'milk': 0.8}, {})
    """
    size = length(v.values(), norm)
    return {term: x / size for term, x in v.items() if x}


def cosine(u: Vector, v: Vector) -> float:
    """u . v / (|u| |v|): 1 for the same mix of words, 0 for no word in common.

    >>> cosine({"tea": 3, "milk": 4}, {"tea": 10})
    0.6
    """
    return dot(unit(u), unit(v))


def dense(v: Vector, vocabulary: Iterable[str]) -> list[float]:
    """Write v as a list, with a column for each term of the vocabulary.

    >>> dense({"tea": 2, "zebra": 1}, ["milk", "tea"])
    [0, 2]
    """
    return [v.get(term, 0) for term in vocabulary]


def sparse(values: Iterable[float], vocabulary: Iterable[str]) -> dict[str, float]:
    """Undo `dense`: read a list that has a number for each term of the vocabulary.

    >>> sparse([0, 2], ["milk", "tea"])
    {'tea': 2}
    """
    values, terms = list(values), list(vocabulary)
    if not len(values) == len(terms) == len(set(terms)):
        raise ValueError(
            f"got {len(values)} numbers for {len(terms)} terms, of which {len(set(terms))} are "
            "different; pass one document's list, with the vocabulary that it was made from"
        )
    return {term: x for term, x in zip(terms, values) if x}
