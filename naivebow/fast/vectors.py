"""Work on a document's terms, and never build its vector.

In a bag, each occurrence of a term adds 1. In a set, scaled or not, each different term has
the same value x, which depends only on how many there are. So the sum of many bags is the bag
of all their terms, which `Counter` counts in C.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any, Callable

from ..bow.vectors import Vector
from .remembered import Remembered
from .tokenization import Analyzer, joined

Vectorize = Callable[[list[str]], Vector]


@cache
def x_by_size(vectorize: Vectorize) -> dict[int, float]:
    """For a function that makes sets: the x of each term in a document of k different terms.

    >>> from naivebow.bow import normalized_set
    >>> x_by_size(normalized_set)[4]
    0.5
    """
    return Remembered(lambda k: max(vectorize(list(map(str, range(k)))).values(), default=1))


_TF = Remembered[int, float](lambda n: 1 + math.log(n))


WHOLE: dict[str, Vectorize] = {
    "bag_of_words": lambda terms: dict(Counter(terms)),
    "set_of_words": lambda terms: dict.fromkeys(terms, 1),
}


@cache
def rounding(name: str, rounded: Callable[[float], float]) -> Vectorize:
    """The lesson's `normalized_set` or `sublinear_bag`, with each x rounded."""
    return partial(_normalized_set if name == "normalized_set" else _sublinear_bag, rounded)


def _normalized_set(rounded: Callable[[float], float], terms: list[str]) -> Vector:
    different = dict.fromkeys(terms)
    return dict.fromkeys(different, rounded(1 / (math.sqrt(len(different)) or 1)))


def _sublinear_bag(rounded: Callable[[float], float], terms: list[str]) -> Vector:
    """Terms with the same count have the same x."""
    bag: Any = Counter(terms)
    size = math.hypot(*map(_TF.__getitem__, bag.values()))
    x = {n: rounded(_TF[n] / size) for n in set(bag.values())}
    return dict(zip(bag, map(x.__getitem__, bag.values())))


def add_up(
    total: Any, texts: Sequence[Any], analyze: Analyzer, weighting: str, vectorize: Vectorize
) -> dict[str, float]:
    """Add the texts' vectors to `total`, which is None or an earlier result."""
    if weighting == "count":
        total = total or Counter()
        total.update(chain.from_iterable(map(analyze, joined(texts, analyze))))
    elif weighting == "binary":
        total = total or Counter()
        total.update(chain.from_iterable(map(set, map(analyze, texts))))
    elif weighting == "sublinear":
        total = total or {}
        get = total.get
        for vector in map(vectorize, map(analyze, texts)):
            for term, x in vector.items():
                total[term] = get(term, 0.0) + x
    else:
        total = total or {}  # A Counter counts quickly, but is slower than a dict at all else.
        get, sizes = total.get, x_by_size(vectorize)
        for terms in map(set, map(analyze, texts)):
            x = sizes[len(terms)]
            for term in terms:
                total[term] = get(term, 0.0) + x
    result: dict[str, float] = total
    return result


def weighted_sum(vectors: Iterable[tuple[Vector, float]]) -> dict[str, float]:
    """The sum of weight * vector, where no value is negative."""
    total: dict[str, float] = {}
    get = total.get
    for vector, weight in vectors:
        for term, x in vector.items():
            total[term] = get(term, 0) + weight * x
    return total if all(total.values()) else {term: n for term, n in total.items() if n}
