"""Fit the coefficients of the lesson `stacking`: the MAP estimate, by Newton's method.

The loss is -ln P(the right labels), plus -ln of the Gaussian prior. It is convex. For one text,
its gradient is the expected features less the right class's, and its Hessian is their covariance.
"""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from naivebow.bayes.stacking import Coefficients, stacked
from naivebow.store.model_format import MAX_COEFFICIENT

MAX_STEPS = 30  # It usually takes five.
MIN_STEP = 0.005  # A smaller change of a coefficient changes no answer.
SWEEPS = 200  # Of the small problem inside one step.

# For one held-out text: the position of its label, and the three lists that `stacked` takes.
Example = tuple[int, tuple[Sequence[float], Sequence[float], Sequence[float]]]


class Prior(NamedTuple):
    """What we expect before any text is seen. A deviation of 0 fixes that coefficient."""

    mean: Coefficients
    deviation: Coefficients
    lowest: Coefficients


def fitted(examples: Sequence[Example], prior: Prior) -> Coefficients:
    """The most probable coefficients.

    >>> prior = Prior(Coefficients(1, 0, 0), Coefficients(100, 0, 0), Coefficients(0, 0, 0))
    >>> features = [1, 0], [0, 0], [0, 0]
    >>> round(fitted([(0, features)] * 3 + [(1, features)], prior).bayes, 2)  # ln 3
    1.1
    """
    point = prior.mean
    loss, gradient, hessian = _derivatives(examples, prior, point)
    target = _newton_target(point, gradient, hessian, prior)
    for _ in range(MAX_STEPS):
        if math.dist(point, target) < MIN_STEP:
            break
        new_loss, gradient, hessian = _derivatives(examples, prior, target)
        if new_loss < loss:
            point, loss = target, new_loss
            target = _newton_target(point, gradient, hessian, prior)
        else:  # The step was too long.
            target = Coefficients(*((x + y) / 2 for x, y in zip(point, target)))
    return Coefficients(*(round(x, 4) for x in target))


def _derivatives(
    examples: Sequence[Example], prior: Prior, point: Coefficients
) -> tuple[float, list[float], list[list[float]]]:
    free = [j for j in range(3) if prior.deviation[j]]
    loss, gradient, hessian = 0.0, [0.0] * 3, [[0.0] * 3 for _ in range(3)]
    for j in free:
        distance, precision = point[j] - prior.mean[j], prior.deviation[j] ** -2
        loss += precision * distance**2 / 2
        gradient[j], hessian[j][j] = precision * distance, precision
    for answer, features in examples:
        scores = stacked(point, *features)
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total, means = sum(odds), [0.0] * 3
        loss += math.log(total) + best - scores[answer]
        for j in free:
            weighted = list(map(mul, odds, features[j]))
            means[j] = sum(weighted) / total
            gradient[j] += means[j] - features[j][answer]
            for k in free[: free.index(j) + 1]:
                hessian[j][k] += sum(map(mul, weighted, features[k])) / total - means[j] * means[k]
                hessian[k][j] = hessian[j][k]
    return loss, gradient, hessian


def _newton_target(
    point: Coefficients, gradient: list[float], hessian: list[list[float]], prior: Prior
) -> Coefficients:
    """The lowest point of the quadratic approximation within the bounds, by coordinate descent."""
    target = list(point)
    for _ in range(SWEEPS):
        for j in range(3):
            if prior.deviation[j]:
                slope = gradient[j] + sum(h * (x - y) for h, x, y in zip(hessian[j], target, point))
                moved = target[j] - slope / hessian[j][j]
                target[j] = min(max(moved, prior.lowest[j]), MAX_COEFFICIENT)
    return Coefficients(*target)
