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
from ..engine.variants import Estimation
from .minimize import Point, minimize

DAMPINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
TOLERANCE = 0.1  # In the log likelihood of all the documents together.


class HeldOut(NamedTuple):
    """A document, as scored by a model that had not learned it."""

    answer: int  # The position of its label among the sorted labels.
    known: int  # How many of its terms that model knew.
    scores: Sequence[float]


def fit_calibration(
    held_out: Sequence[HeldOut],
    counts: Counts,
    estimation: Estimation,
    dampings: Iterable[float] = DAMPINGS,
    with_offsets: bool = True,
) -> Calibration:
    """Fit the scale and the offsets for each damping, and keep the best fit."""
    documents = [document for document in held_out if document.known]
    shares = log_priors(counts)
    # The calibration adds the shares, so any prior that is in the scores has to come out again.
    has_shares = estimation.fit_prior and estimation.family.uses_prior
    priors = shares if has_shares and estimation.class_prior is None else [0.0] * len(shares)
    fits = []
    point = [0.0] * (1 + len(shares))
    for damping in dampings:
        function = _Loss(documents, damping, shares, priors, with_offsets)
        loss, point = minimize(function, point, TOLERANCE)
        scale = math.exp(point[0])
        offsets = [own - scale * function.slope * prior for own, prior in zip(point[1:], priors)]
        if any(priors):
            offsets = _with_unjudged(offsets, shares, function.sizes)
        fits.append((loss, Calibration(scale, damping, dict(zip(counts.labels, offsets)))))
    return min(fits, key=lambda fit: fit[0])[1]


def _with_unjudged(offsets: list[float], shares: list[float], judged: Counter[int]) -> list[float]:
    """A class that was too small to hold out keeps its place beside the others.

    Its evidence is shrunk like theirs, so it would always lose if its small share were not.
    """
    if not judged:
        return offsets
    usual = math.fsum(offsets[c] + shares[c] for c in judged) / len(judged)
    return [own if c in judged else usual - shares[c] for c, own in enumerate(offsets)]


class _Loss:
    """-ln P(the right labels), at the point [ln scale, each class's offset].

    Half the point's squared length is added. With much data that is nothing; with little,
    it keeps the scale near 1 and the offsets near 0. A class that is no document's answer takes
    no part, since it could only lose. The work is done a class at a time, by `map`, to stay in C.
    """

    def __init__(
        self,
        documents: Sequence[HeldOut],
        damping: float,
        log_shares: Sequence[float],
        priors: Sequence[float],
        with_offsets: bool,
    ) -> None:
        self.log_shares, self.with_offsets = log_shares, with_offsets
        self.sizes = Counter(document.answer for document in documents)
        slopes = [Calibration(1.0, damping, {}).slope(document.known) for document in documents]
        self.slope = math.fsum(slopes) / len(slopes) if slopes else 1.0  # A usual one.
        classes, rows, self.right_total = sorted(self.sizes), [], 0.0
        for slope, (answer, _, scores) in zip(slopes, documents):
            row = [slope * scores[c] - self.slope * priors[c] for c in classes]
            best = max(row)
            rows.append([score - best for score in row])
            self.right_total += slope * scores[answer] - self.slope * priors[answer] - best
        self.columns = dict(zip(classes, zip(*rows)))

    def __call__(self, point: Point) -> tuple[float, Point]:
        scale, intercepts = math.exp(point[0]), list(map(add, self.log_shares, point[1:]))
        odds = [
            list(map(math.exp, map(add, map(mul, column, repeat(scale)), repeat(intercepts[c]))))
            for c, column in self.columns.items()
        ]
        totals = list(map(sum, zip(*odds)))
        right = scale * self.right_total + sum(n * intercepts[c] for c, n in self.sizes.items())
        loss = sum(map(math.log, totals)) - right + sum(map(mul, point, point)) / 2
        gradient = point[:]
        gradient[0] -= scale * self.right_total
        for (c, column), own in zip(self.columns.items(), odds):
            probabilities = list(map(truediv, own, totals))
            gradient[0] += scale * sum(map(mul, probabilities, column))
            if self.with_offsets:
                gradient[1 + c] += sum(probabilities) - self.sizes[c]
        return loss, gradient
