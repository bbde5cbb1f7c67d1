"""How sure each answer was, and whether it was right: what it takes to choose a threshold."""

from __future__ import annotations

import math
from array import array
from bisect import bisect_left
from heapq import merge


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
        right, wrong = (len(own) - bisect_left(own, threshold) for own in self._sorted())
        return right, wrong

    def lowest_for(self, accuracy: float) -> float | None:
        """The lowest threshold that gives this accuracy. A higher one may give less."""
        for threshold in merge([0.0], *self._sorted()):
            right, wrong = self.reaching(threshold)
            if right + wrong and right / (right + wrong) >= accuracy:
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
