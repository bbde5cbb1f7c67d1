"""A count's lift: what it adds to a log score, over a count of 0. It is ln(gain(n) / gain(0)).

The trick: the lesson's `gain` is handed a whole `Batch` of counts in place of one. A batch
allows arithmetic and nothing else, so a formula that takes one has no special cases, and its
lift at one odd count tells it from any other formula. Classes that agree there can share
their lifts, and keep them while the model learns. Any other formula is asked count by count.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import islice, repeat
from operator import add, mul, sub, truediv
from typing import Any, Callable

from ..bayes.counts import Label
from ..bayes.model import NaiveBayes, Ratio
from .memo import Memo

ONE = 1 << 44  # Lifts are whole multiples of 1 / ONE, so that their sums are exact in any order.
LARGEST = 64  # A larger logarithm is left to the lesson. It takes an alpha below about 1e-15.
ODD_COUNT = math.pi


def _each(operation: Callable[[Any, Any], Any]) -> Callable[[Batch, object], Batch]:
    return lambda batch, other: Batch(map(operation, batch.values, _spread(other)))


def _spread(value: Any) -> Iterable[float]:
    return value.values if isinstance(value, Batch) else repeat(value)


class Batch:
    """Numbers that pass for one, so that a formula runs on them all at once, in C.

    >>> (2 * Batch([1, 5]) + 1).values
    [3, 11]
    """

    def __init__(self, values: Iterable[float]) -> None:
        self.values = list(values)

    __add__ = __radd__ = _each(add)
    __mul__ = __rmul__ = _each(mul)
    __sub__, __rsub__ = _each(sub), _each(lambda ours, theirs: theirs - ours)
    __truediv__, __rtruediv__ = _each(truediv), _each(lambda ours, theirs: theirs / ours)
    __pow__, __rpow__ = _each(pow), _each(lambda ours, theirs: theirs**ours)

    def __eq__(self, other: object = None) -> bool:
        raise TypeError("a batch cannot be compared")

    __bool__ = __eq__


def shared_growth(lesson: NaiveBayes, labels: list[Label], at_0: list[Ratio]) -> Ratio | None:
    """How the two sides of `gain` grow from 0 to an odd count, if alike in every class."""
    odd: Any = Batch([ODD_COUNT])
    found = set()
    try:
        for label, (a0, b0) in zip(labels, at_0):
            a, b = lesson.gain(odd, label)
            found.add((getattr(a, "values", [a])[0] / a0, getattr(b, "values", [b])[0] / b0))
    except Exception:  # Whatever the formula did, it was more than arithmetic.
        return None
    return found.pop() if len(found) == 1 else None


class Lifts:
    """One class's lifts, remembered by count."""

    def __init__(self, lesson: NaiveBayes, label: Label, in_batches: bool) -> None:
        self.lesson, self.label, self.in_batches = lesson, label, in_batches
        self.known = Memo[float, int](lambda n: next(iter(self._work_out([n]))))
        self.of_one = self.known.__getitem__
        self.size = lesson.counts.documents[label], lesson.counts.totals[label]

    def inherit(self, earlier: Lifts) -> None:
        """Keep what was known of a class that a write left alone, if a sample of it still holds."""
        if (earlier.label, earlier.size) == (self.label, self.size):
            sample = {n: earlier.known[n] for n in islice(earlier.known, 0, None, 30)}
            if all(self.of_one(n) == lift for n, lift in sample.items()):
                self.known.update(earlier.known)

    def of(self, counts: list[float]) -> Iterable[int]:
        """Each count's lift. One that is infinite or too large raises a ValueError."""
        if self.in_batches and counts and isinstance(counts[0], float):  # These seldom come again.
            distinct = list(set(counts))
            return map(dict(zip(distinct, self._work_out(distinct))).__getitem__, counts)
        return map(self.of_one, counts)

    def _work_out(self, counts: list[float]) -> Iterable[int]:
        gain: Any = self.lesson.gain
        if self.in_batches and len(counts) > 1:
            sides = list(map(_spread, gain(Batch(counts), self.label)))
        else:
            sides = list(zip(*map(gain, counts, repeat(self.label))))
        # Each side over its value at 0, so that one which ignores n is exactly 1.
        above, below = (map(truediv, s, repeat(z)) for s, z in zip(sides, gain(0, self.label)))
        ratios = islice(map(truediv, above, below), len(counts))
        logs = [*map(math.log2, ratios)]  # Quicker than ln.
        if not -LARGEST < min(logs) <= max(logs) < LARGEST:
            raise ValueError("a lift is too large for its lane")
        return map(math.floor, map(add, map(mul, logs, repeat(ONE * math.log(2))), repeat(0.5)))
