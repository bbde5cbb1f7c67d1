"""Watch a model add its smoothing, so that (6, 14) can be written as (5+1)/(8+6)."""

from __future__ import annotations

from copy import copy

from naivebow.bayes import NaiveBayes


class Smoothed(float):
    """A number that remembers its count and its pseudo-count. Other arithmetic forgets them.

    >>> total = 8 + Smoothed(0, 1) * 6
    >>> total, total.count, total.pseudo_count
    (14.0, 8, 6)
    """

    count: float
    pseudo_count: float

    def __new__(cls, count: float, pseudo_count: float) -> Smoothed:
        number = super().__new__(cls, count + pseudo_count)
        number.count, number.pseudo_count = count, pseudo_count
        return number

    def __add__(self, other: float) -> float:
        added = other if isinstance(other, Smoothed) else Smoothed(other, 0)
        return Smoothed(self.count + added.count, self.pseudo_count + added.pseudo_count)

    def __mul__(self, other: float) -> float:
        if self.count or isinstance(other, Smoothed):
            return float(self) * float(other)
        return Smoothed(0, self.pseudo_count * other)

    __radd__, __rmul__ = __add__, __mul__


def watched(model: NaiveBayes) -> NaiveBayes:
    """A copy of the model, whose ratios hold `Smoothed` numbers wherever alpha was added."""
    twin = copy(model)
    twin.alpha = Smoothed(0, model.alpha)
    return twin
