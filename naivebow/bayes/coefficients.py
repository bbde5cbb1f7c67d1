"""Fit the three coefficients of `stacking.py`, on texts that neither model has learned.

The best coefficients make the right labels of those texts likeliest, so the same fit also
calibrates the probabilities. A Gaussian prior keeps a few texts from choosing badly. The result
is the MAP estimate, which minimizes

    loss = sum over the texts of -ln P(the right label)
         + sum over the coefficients of ((coefficient - mean) / deviation) ** 2 / 2

This is logistic regression with three features. The loss is convex, so Newton's method finds its
minimum: from the gradient and the Hessian, it makes a quadratic approximation, and goes to the
lowest point of that.
"""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from naivebow.bayes.stacking import Coefficients, stacked

MAX_STEPS = 30  # It usually takes five.
MIN_STEP = 0.005  # A smaller change of a coefficient changes no answer.
SWEEPS = 200  # Of the coordinate descent inside one step.
MAX_COEFFICIENT = 20.0


class Example(NamedTuple):
    """One held-out text. Each of the three features has a number for each class."""

    answer: int  # The position of the right label.
    bayes: Sequence[float]
    svm: Sequence[float]
    log_priors: Sequence[float]

    def scores(self, coefficients: Coefficients) -> list[float]:
        """ln score(c) for each class."""
        features = zip(self.bayes, self.svm, self.log_priors)
        return [stacked(coefficients, bayes, svm, prior) for bayes, svm, prior in features]


class Prior(NamedTuple):
    """What we expect before any text is seen. A deviation of 0 fixes that coefficient."""

    mean: Coefficients
    deviation: Coefficients
    lowest: Coefficients

    @property
    def free(self) -> list[int]:
        """The positions of the coefficients that are fitted."""
        return [j for j, deviation in enumerate(self.deviation) if deviation]


# The counts are the part that goes on learning, so they keep a weight of at least 0.25.
LOWEST = Coefficients(0.25, 0, -MAX_COEFFICIENT)
# The means are what most corpora give. p is below 0 because a large class has seen more terms,
# which already favours it.
TOGETHER = Prior(Coefficients(0.3, 2, -0.3), deviation=Coefficients(0.3, 1, 0.3), lowest=LOWEST)
# These are for a model that has grown. A few texts say little about that, so the prior is narrow.
ALONE = Prior(Coefficients(0.85, 0, 0), deviation=Coefficients(0.15, 0, 0.15), lowest=LOWEST)


class Loss:
    """The loss at one point, with its first and second derivatives there.

    With one text whose classes are level, the right label has probability 1/2:

    >>> loss = Loss([Example(0, [-1, -1], [0, 0], [0, 0])], ALONE, point=ALONE.mean)
    >>> round(loss.value, 4)  # -ln(1/2)
    0.6931
    """

    def __init__(self, examples: Sequence[Example], prior: Prior, point: Coefficients) -> None:
        self.point, self.free = point, prior.free
        self.value = 0.0
        self.gradient = [0.0] * 3
        self.hessian = [[0.0] * 3 for _ in range(3)]
        self.add_prior(prior)
        for example in examples:
            self.add_example(example)

    def add_prior(self, prior: Prior) -> None:
        """Each coefficient pays for its distance from the mean."""
        for j in self.free:
            distance, precision = self.point[j] - prior.mean[j], prior.deviation[j] ** -2
            self.value += precision * distance**2 / 2
            self.gradient[j] += precision * distance
            self.hessian[j][j] += precision

    def add_example(self, example: Example) -> None:
        """The gradient is each feature's expected value, less its value in the right class.

        The Hessian is the covariance of the features, under the same probabilities.
        """
        answer, *features = example
        scores = example.scores(self.point)
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        self.value += math.log(total) + best - scores[answer]
        expected = {}
        for j in self.free:
            weighted = list(map(mul, odds, features[j]))
            expected[j] = sum(weighted) / total
            self.gradient[j] += expected[j] - features[j][answer]
            for k in expected:
                expected_product = sum(map(mul, weighted, features[k])) / total
                self.hessian[j][k] += expected_product - expected[j] * expected[k]
                self.hessian[k][j] = self.hessian[j][k]

    def newton_target(self, lowest: Coefficients) -> Coefficients:
        """The lowest point of the quadratic approximation, within the coefficients' bounds."""
        target = list(self.point)
        for _ in range(SWEEPS):
            for j in self.free:
                moves = [new - old for new, old in zip(target, self.point)]
                slope = self.gradient[j] + sum(map(mul, self.hessian[j], moves))
                best = target[j] - slope / self.hessian[j][j]
                target[j] = min(max(best, lowest[j]), MAX_COEFFICIENT)
        return Coefficients(*target)


def fitted(examples: Sequence[Example], prior: Prior) -> Coefficients:
    """The most probable coefficients.

    Naive Bayes gives the first class a lead of 1, and is right three times in four. With a very
    wide prior, a is then ln 3, since that turns a lead of 1 into odds of 3 to 1:

    >>> wide = Prior(Coefficients(1, 0, 0), Coefficients(100, 0, 0), LOWEST)
    >>> examples = [Example(answer, [1, 0], [0, 0], [0, 0]) for answer in (0, 0, 0, 1)]
    >>> round(fitted(examples, wide).bayes, 2)
    1.1
    """
    loss = Loss(examples, prior, prior.mean)
    target = loss.newton_target(prior.lowest)
    for _ in range(MAX_STEPS):
        if math.dist(loss.point, target) < MIN_STEP:
            break
        new_loss = Loss(examples, prior, target)
        if new_loss.value < loss.value:
            loss, target = new_loss, new_loss.newton_target(prior.lowest)
        else:  # The step was too long, so try half of it.
            target = Coefficients(*((old + new) / 2 for old, new in zip(loss.point, target)))
    return Coefficients(*(round(coefficient, 4) for coefficient in target))
