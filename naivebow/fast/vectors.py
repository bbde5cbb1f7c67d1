"""Work on a document's terms, and never build its vector.

In a bag, each occurrence of a term adds 1. In a set, scaled or not, each different term has
the same value x. So a vector is some terms and one x, and the sum of many bags is the bag of
all their terms, which `Counter` counts in C.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain
from typing import Any, Callable

from ..bow.vectors import Vector
from .memo import Memo
from .tokens import Analyzer, joined

Vectorize = Callable[[list[str]], Vector]
Flatten = Callable[[list[str]], tuple[Collection[str], float]]

SAMPLE = {"a": 1, "the": 2, "42": 3, "not good": 20, "猫": 1001, "!": 1}


@cache
def flattener(vectorize: Vectorize) -> Flatten | None:
    """The function from terms to (terms, x), if `vectorize` makes bags or sets.

    >>> from naivebow.bow import normalized_set
    >>> terms, x = flattener(normalized_set)(["my", "dog", "has", "my", "flea"])
    >>> len(terms), x
    (4, 0.5)
    """
    values = Memo[int, float](lambda k: max(vectorize([*map(str, range(k))]).values(), default=1))

    def as_set(terms: list[str]) -> tuple[Collection[str], float]:
        present = set(terms)
        return present, values[len(present)]

    bags = SAMPLE, {"tea": 2}
    vectors = [vectorize(list(Counter(bag).elements())) for bag in bags]
    if vectors == list(bags):
        return _as_bag
    return as_set if vectors == [dict.fromkeys(bag, values[len(bag)]) for bag in bags] else None


def _as_bag(terms: list[str]) -> tuple[Collection[str], float]:
    return terms, 1


def add_up(
    total: Any, texts: Sequence[Any], analyze: Analyzer, flatten: Flatten
) -> dict[str, float]:
    """Add the texts' vectors to `total`, which is None or an earlier result."""
    if flatten is _as_bag:
        total = total or Counter()
        total.update(chain.from_iterable(map(analyze, joined(texts, analyze))))
    elif flatten(["a", "b"])[1] == flatten([*SAMPLE])[1] == 1:
        total = total or Counter()
        total.update(chain.from_iterable(map(set, map(analyze, texts))))
    else:
        total = total or {}  # A Counter counts quickly, but is slower than a dict at all else.
        count = total.get
        for terms, x in map(flatten, map(analyze, texts)):
            for term in terms:
                total[term] = count(term, 0.0) + x
    result: dict[str, float] = total
    return result
