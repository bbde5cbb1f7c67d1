"""Fit a `Calibration`: the numbers under which held-out labels are likeliest."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from operator import add, mul, truediv
from typing import NamedTuple

from ..bayes.counts import Label
from ..bayes.model import Ratio
from ..bayes.scoring import log_ratio
from ..engine.calibration import Calibration
from ..engine.settings import Settings
from ..evaluation.folds import Scored
from .minimize import Point, minimize

DAMPINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
TOLERANCE = 0.1  # In the log likelihood of all the documents together.
OFFSET_SIZE = 0.5  # How large a class's own offset is expected to be, before any evidence.

Priors = Mapping[Label, Ratio]


class HeldOut(NamedTuple):
    """A document, as scored by a model that had not learned it."""

    answer: int  # The position of its label among the sorted labels.
    known: int  # How many of its terms that model knew.
    scores: Sequence[float]


def without_prior(settings: Settings) -> Settings:
    """Settings whose scores are the evidence alone. The calibration adds the prior again."""
    if not all(settings.estimation.class_prior or ()):
        raise ValueError("a class_prior of 0 cannot be calibrated; make each one above 0")
    return settings._replace(
        estimation=settings.estimation._replace(fit_prior=False, class_prior=None)
    )


def held_out(
    scored: Mapping[int, Scored], labels: list[Label], classes: list[Label]
) -> dict[int, HeldOut]:
    """The documents whose own label their fold's model had. A class it lacked comes last."""
    position, held = {label: i for i, label in enumerate(classes)}, {}
    for i, (own, known, scores) in sorted(scored.items()):
        if not math.isfinite(sum(scores)):
            raise ValueError("infinite scores cannot be calibrated; use an alpha above 0")
        if len(own) < len(classes):
            by_label, worst = dict(zip(own, scores)), min(scores)
            scores = [by_label.get(label, worst) for label in classes]
        if labels[i] in own:
            held[i] = HeldOut(position[labels[i]], known, scores)
    return held


def fit_calibration(
    held: Sequence[HeldOut], shares: Priors, dampings: Iterable[float], with_offsets: bool = True
) -> Calibration:
    """Fit the scale and the offsets for each damping in turn, until the fit gets worse."""
    documents = [document for document in held if document.known]
    logs = list(map(log_ratio, shares.values()))
    judged = {document.answer for document in documents} or range(len(logs))
    usual = math.fsum(logs[c] for c in judged) / len(judged)
    sizes = [log - usual for log in logs]
    least, point = math.inf, [0.0] * (2 + len(sizes))
    for damping in dampings:
        loss, point = minimize(_Loss(documents, damping, sizes, with_offsets), point, TOLERANCE)
        if loss >= least:
            break
        # The calibration's formula adds the whole of the prior, so the offsets take that out.
        offsets = [own - size for own, size in zip(_intercepts(point, sizes), sizes)]
        least, best = (
            loss,
            Calibration(math.exp(point[0]), damping, dict(zip(shares, offsets)), True),
        )
    return best


def _intercepts(point: Point, sizes: list[float]) -> list[float]:
    """A class's size counts for as much as the held-out texts show: the scores may hold it too."""
    return [point[1] * size + OFFSET_SIZE * own for size, own in zip(sizes, point[2:])]


class _Loss:
    """-ln P(the right labels), at the point [ln scale, the weight of size, each class's offset].

    Half the point's squared length is added. With much data that is nothing; with little,
    it keeps the scale near 1 and the rest near 0. A class that is no document's answer takes
    no part, since it could only lose. The work is done a class at a time, by `map`, to stay in C.
    """

    def __init__(
        self, documents: Sequence[HeldOut], damping: float, sizes: list[float], with_offsets: bool
    ) -> None:
        self.sizes, self.with_offsets = sizes, with_offsets
        self.answers = Counter(document.answer for document in documents)
        classes, rows, self.right_total = sorted(self.answers), [], 0.0
        for answer, known, scores in documents:
            slope, row = Calibration(1.0, damping, {}).slope(known), [scores[c] for c in classes]
            best = max(row)
            rows.append([slope * (score - best) for score in row])
            self.right_total += slope * (scores[answer] - best)
        self.columns = dict(zip(classes, zip(*rows)))

    def __call__(self, point: Point) -> tuple[float, Point]:
        scale, intercepts = math.exp(point[0]), _intercepts(point, self.sizes)
        odds = [
            list(map(math.exp, map(add, map(mul, column, repeat(scale)), repeat(intercepts[c]))))
            for c, column in self.columns.items()
        ]
        totals = list(map(sum, zip(*odds)))
        right = scale * self.right_total + sum(n * intercepts[c] for c, n in self.answers.items())
        loss = sum(map(math.log, totals)) - right + sum(map(mul, point, point)) / 2
        gradient = point[:]
        gradient[0] -= scale * self.right_total
        for (c, column), own in zip(self.columns.items(), odds):
            probabilities = list(map(truediv, own, totals))
            excess = sum(probabilities) - self.answers[c]
            gradient[0] += scale * sum(map(mul, probabilities, column))
            gradient[1] += excess * self.sizes[c]
            if self.with_offsets:
                gradient[2 + c] += excess * OFFSET_SIZE
        return loss, gradient
