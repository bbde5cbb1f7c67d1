"""Fit a `Calibration`: the numbers under which held-out labels are likeliest."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import add, mul, truediv
from typing import NamedTuple

from ..bayes.counts import Counts
from ..engine.calibration import Calibration, log_priors
from .minimize import Point, minimize

DAMPINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
TOLERANCE = 0.1  # In the log likelihood of all the documents together.


class HeldOut(NamedTuple):
    """A document, as scored by a model that had not learned it."""

    answer: int  # The position of its label among the sorted labels.
    known: int  # How many of its terms that model knew.
    scores: Sequence[float]


def fit_calibration(
    held_out: Sequence[HeldOut], counts: Counts, dampings: Iterable[float] = DAMPINGS
) -> Calibration:
    """Fit the scale and the offsets for each damping, and keep the best fit."""
    documents = [document for document in held_out if document.known]
    fits = []
    point = [0.0] * (1 + len(counts.documents))
    for damping in dampings:
        loss, point = minimize(_Loss(documents, counts, damping), point, TOLERANCE)
        offsets = dict(zip(counts.labels, point[1:]))
        fits.append((loss, Calibration(math.exp(point[0]), damping, offsets)))
    return min(fits, key=lambda fit: fit[0])[1]


class _Loss:
    """-ln P(the right labels), at the point [ln scale, each class's offset].

    Half the point's squared length is added. With much data that is nothing; with little,
    it keeps the scale near 1 and the offsets near 0. The work is done a class at a time,
    by `map`, to stay in C.
    """

    def __init__(self, documents: Sequence[HeldOut], counts: Counts, damping: float) -> None:
        plain = Calibration(1.0, damping, {})
        self.log_shares = log_priors(counts)
        rows = []
        for _, known, scores in documents:
            best, slope = max(scores), plain.slope(known)
            rows.append([slope * (score - best) for score in scores])
        self.columns = list(zip(*rows)) or [()] * len(self.log_shares)
        self.right_total = sum(row[d.answer] for row, d in zip(rows, documents))
        answers = Counter(document.answer for document in documents)
        self.sizes = [answers[position] for position in range(len(self.columns))]

    def __call__(self, point: Point) -> tuple[float, Point]:
        scale, intercepts = math.exp(point[0]), list(map(add, self.log_shares, point[1:]))
        odds = [
            list(map(math.exp, map(add, map(mul, column, repeat(scale)), repeat(intercept))))
            for column, intercept in zip(self.columns, intercepts)
        ]
        totals = list(map(sum, zip(*odds)))
        right = scale * self.right_total + sum(map(mul, self.sizes, intercepts))
        loss = sum(map(math.log, totals)) - right + sum(map(mul, point, point)) / 2
        gradient = [-scale * self.right_total]
        for column, own, size in zip(self.columns, odds, self.sizes):
            probabilities = list(map(truediv, own, totals))
            gradient[0] += scale * sum(map(mul, probabilities, column))
            gradient.append(sum(probabilities) - size)
        return loss, list(map(add, gradient, point))
