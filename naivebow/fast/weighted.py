"""TF-IDF with no dict for each document.

A term's idf is the same in every document, so it can be packed into the term's row, once. The
document's length is the same for every term, so it can divide the sum, once. That holds only
for a plain count as the tf, which a trial beside the lesson finds out.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice, repeat
from operator import mul
from typing import Callable

from ..bow.vectors import Vector, length
from .vectors import SAMPLE, Vectorize

Measure = Callable[[list[str]], tuple[float, float]]


def norm_of(vectorize: Vectorize, idf: Vector) -> str | None:
    """The norm under which `vectorize` gives each count times its idf, if there is one."""
    bag = dict(zip(islice(idf, len(SAMPLE)), SAMPLE.values()))
    terms = [*Counter({**bag, "\0": 2}).elements()]
    vector = vectorize(terms)
    for norm in ("l2", "l1") if len(bag) == len(SAMPLE) else ():
        _, x = _measure(idf, norm, terms)
        if all(math.isclose(vector.get(t, 0), x * n * idf[t]) for t, n in bag.items()):
            return norm
    return None


def measurer(vectorize: Vectorize, idf: Vector) -> Measure | None:
    """The function from terms to what their idfs add up to, and to the x that scales them."""
    norm = norm_of(vectorize, idf)
    return partial(_measure, idf, norm) if norm else None


def _measure(idf: Vector, norm: str, terms: list[str]) -> tuple[float, float]:
    bag = Counter(terms)
    weights = [*map(mul, map(idf.get, bag, repeat(0.0)), bag.values())]
    return math.fsum(weights), 1 / (length(weights, norm) or 1)


def add_up(
    bags: Iterable[tuple[Sequence[str], Sequence[float]]], idf: Vector, norm: str
) -> dict[str, float]:
    """The sum of the bags' vectors. A bag is its terms, which all have an idf, and their counts."""
    total = dict.fromkeys(idf, 0.0)
    for terms, counts in bags:
        weights = [*map(mul, map(idf.__getitem__, terms), counts)]
        size = length(weights, norm)
        for term, weight in zip(terms, weights):
            total[term] += weight / size
    return total
