"""The lesson's TF-IDF, on lists that `map` works through in C."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import compress, repeat
from operator import add, mul, truediv

from naivebow.bow.vectors import Vector, length
from naivebow.engine.backend import Bag


def _weights(bag: Bag, idf: Vector, sublinear: bool, norm: str | None) -> list[float]:
    """x for each of the bag's terms. An unknown one has 0."""
    terms, counts = bag
    tf = map(add, repeat(1), map(math.log, counts)) if sublinear else counts
    weights = list(map(mul, tf, map(idf.get, terms, repeat(0.0))))
    if norm is None:
        return weights
    return list(map(truediv, weights, repeat(length(weights, norm) or 1)))


def tfidf(bag: Vector, idf: Vector, sublinear: bool, norm: str | None) -> dict[str, float]:
    """
    >>> tfidf({"tea": 3, "milk": 2, "zebra": 9}, {"tea": 1.0, "milk": 2.0}, False, "l2")
    {'tea': 0.6, 'milk': 0.8}
    """
    weights = _weights((bag, bag.values()), idf, sublinear, norm)
    return dict(compress(zip(bag, weights), weights))


def add_up(bags: Iterable[Bag], idf: Vector, sublinear: bool, norm: str | None) -> dict[str, float]:
    """The sum of the bags' vectors."""
    total: dict[str, float] = {}
    get = total.get
    for bag in bags:
        for term, x in zip(bag[0], _weights(bag, idf, sublinear, norm)):
            total[term] = get(term, 0.0) + x
    return dict(compress(total.items(), total.values()))
