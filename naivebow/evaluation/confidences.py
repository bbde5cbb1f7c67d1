"""How sure each answer was, and whether it was right: what it takes to choose a threshold."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from heapq import merge

# Standard errors. Many thresholds are tried, and the lowest that passes may be a lucky one, so it
# takes this many for the chosen one to hold nine times in ten.
ERRORS = 2.0


def least_likely_share(right: int, wrong: int) -> float:
    """The lowest share of right answers that could still have given these, by chance.

    It is the lower end of Wilson's score interval, with half an answer less for rounding.

    >>> round(least_likely_share(90, 10), 2), round(least_likely_share(9000, 1000), 3)
    (0.82, 0.894)
    """
    n, z = right + wrong, ERRORS
    p = max(right - 0.5, 0) / n
    half_width = z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
    return max(p + z * z / (2 * n) - half_width, 0) / (1 + z * z / n)


class Confidences:
    """Eight bytes for each answer, so that a long stream can still be judged."""

    def __init__(self) -> None:
        self.right, self.wrong = array("d"), array("d")
        self.is_sorted = True

    def add(self, confidence: float, is_right: bool) -> None:
        """Note one answer."""
        (self.right if is_right else self.wrong).append(confidence)
        self.is_sorted = False

    def reaching(self, threshold: float) -> tuple[int, int]:
        """How many right answers are at least so sure, and how many wrong ones."""
        right, wrong = (len(each) - bisect_left(each, threshold) for each in self._sorted())
        return right, wrong

    def lowest_for(self, accuracy: float) -> float | None:
        """The lowest threshold at which new answers should be right so often."""
        for threshold in merge([0.0], *self._sorted()):
            right, wrong = self.reaching(threshold)
            if right + wrong and least_likely_share(right, wrong) >= accuracy:
                return threshold
        return None

    def brief(self, threshold: float) -> float:
        """One with few digits that lets the same answers through."""
        for digits in range(2, 16):
            shorter: float = math.floor(threshold * 10**digits) / 10**digits
            if self.reaching(shorter) == self.reaching(threshold):
                return shorter
        return threshold

    def _sorted(self) -> tuple[array[float], array[float]]:
        if not self.is_sorted:
            self.right, self.wrong = array("d", sorted(self.right)), array("d", sorted(self.wrong))
            self.is_sorted = True
        return self.right, self.wrong
