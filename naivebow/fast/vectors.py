"""Work on a document's terms, and never build its vector.

In a bag, each occurrence of a term adds 1. So the sum of many bags is the bag of all their terms,
which `Counter` counts in C. In the other vectors, most terms share one value x. So the terms are
grouped by their x, and a group's sum is multiplied once.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any, Callable

from naivebow.bow.vectors import Vector
from naivebow.engine.backend import Analyzer
from naivebow.fast.remembered import Remembered
from naivebow.fast.tokenization import joined

Groups = list[tuple[float, Collection[str]]]  # Each value of a vector, with its terms.
Grouped = Callable[[Any], Groups]

X_UNIT = 2**16  # The engine rounds each x to a whole multiple of 1 / X_UNIT.
SHORT = 64  # Terms.
_TF = Remembered[float, float](lambda n: 1 + math.log(n))
_terms_of_group = itemgetter(1)


def _rounded(x: float) -> float:
    return (round(x * X_UNIT) or 1) / X_UNIT


def bag(terms: Collection[str]) -> dict[str, float]:
    """The lesson's `bag_of_words`. A `Counter` counts in C, but is slow to make."""
    if len(terms) > SHORT:
        return dict(Counter(terms))
    counts: dict[str, float] = {}
    for term in terms:
        if term in counts:
            counts[term] += 1
        else:
            counts[term] = 1
    return counts


class Document:
    """A text's terms, grouped once for all the passes over it. It lists each term once."""

    __slots__ = ("groups",)

    def __init__(self, groups: Groups) -> None:
        self.groups = groups

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(_terms_of_group, self.groups))

    def __contains__(self, term: object) -> bool:
        return any(term in terms for _, terms in self.groups)

    def __len__(self) -> int:
        return sum(map(len, map(_terms_of_group, self.groups)))


def document(terms: list[str], share: Callable[[Collection[str]], tuple[str, ...]]) -> Document:
    """For sublinear weighting."""
    return Document([(x, share(group)) for x, group in _sublinear_bag(terms)])


def _normalized_set(terms: Sequence[str]) -> Groups:
    different = dict.fromkeys(terms)
    return [(_rounded(1 / (math.sqrt(len(different)) or 1)), different)]


def _sublinear_bag(terms: Sequence[str] | Document) -> Groups:
    if isinstance(terms, Document):
        return terms.groups
    once = bag(terms)
    if len(once) == len(terms):
        return [(_rounded(1 / (math.sqrt(len(once)) or 1)), once)]
    repeated: dict[float, list[str]] = {}
    for term in [term for term, n in once.items() if n > 1]:
        repeated.setdefault(once.pop(term), []).append(term)
    length = math.sqrt(len(once) + sum([len(same) * _TF[n] ** 2 for n, same in repeated.items()]))
    groups: Groups = [(_rounded(_TF[n] / length), same) for n, same in repeated.items()]
    groups.append((_rounded(1 / length), once))
    return groups


GROUPED: dict[object, Grouped] = {
    "count": lambda terms: [(1, terms)],  # A term may be in this group more than once.
    "binary": lambda terms: [(1, dict.fromkeys(terms))],
    "normalized": _normalized_set,
    "sublinear": _sublinear_bag,
}


def vectorizer(weighting: str) -> Callable[[Any], Vector]:
    """The function from a document's terms to its vector, for where one is needed."""
    return bag if weighting in ("count", "tfidf") else partial(_vector, weighting)


def _vector(weighting: str, terms: Sequence[str]) -> Vector:
    vector: dict[str, float] = dict.fromkeys(terms, 1)
    if weighting != "binary":
        for x, group in GROUPED[weighting](terms):
            vector.update(dict.fromkeys(group, x))
    return vector


def add_up(total: Any, texts: Sequence[Any], analyze: Analyzer, weighting: str) -> Any:
    """Add the texts' vectors to `total`, which is None or an earlier result."""
    if weighting == "count":
        total = total or Counter()
        total.update(chain.from_iterable(map(analyze, joined(texts, analyze))))
    elif weighting == "binary":
        total = total or Counter()
        are_sets = bool(texts) and isinstance(texts[0], Document)
        total.update(chain.from_iterable(texts if are_sets else map(set, map(analyze, texts))))
    else:
        total = total or {}  # A Counter counts quickly, but is slower than a dict at all else.
        get = total.get
        for x, terms in chain.from_iterable(map(GROUPED[weighting], map(analyze, texts))):
            for term in terms:
                total[term] = get(term, 0.0) + x
    return total


def weighted_sum(weighted: Iterable[tuple[Vector, float]]) -> dict[str, float]:
    """The sum of weight * vector, where no value is negative."""
    total: dict[str, float] = {}
    get = total.get
    for vector, weight in weighted:
        for term, x in vector.items():
            total[term] = get(term, 0) + weight * x
    return total if all(total.values()) else {term: n for term, n in total.items() if n}
