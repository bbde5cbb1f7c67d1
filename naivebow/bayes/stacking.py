"""Stacking: weigh naive Bayes and NBSVM together. This is the model that `tune` gives.

    ln score(c) = a * naive Bayes + b * NBSVM + p * ln P(c)

Here "naive Bayes" is ln P(document | c), and "NBSVM" is w . x plus the bias. The coefficients a, b
and p are those under which the labels of held-out texts are likeliest. So the same fit also
calibrates the probabilities. A Gaussian prior keeps a few texts from choosing them badly.

The counts go on learning, but NBSVM's weights do not. Weights that were fitted on 30 texts must not
rule a model of 3,000. So the coefficients fade toward those that suit the counts alone.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from naivebow.bayes.corrections import Corrections
from naivebow.bayes.counts import Label

# NBSVM's score for a class that it was not fitted on. It aims at 1 for a text's own class and at -1
# for the others. A text of an unknown class gets about this score in the nearest known one.
UNFITTED_SCORE = -0.1


class Coefficients(NamedTuple):
    """a, b and p."""

    bayes: float
    svm: float
    prior: float


def stacked(
    coefficients: Coefficients,
    bayes_scores: Sequence[float],
    svm_scores: Sequence[float],
    log_priors: Sequence[float],
) -> list[float]:
    """ln score(c) for each class.

    >>> stacked(Coefficients(0.5, 2, 0), [-4, -6], [-1, 1], [-0.7, -0.7])
    [-4.0, -1.0]
    """
    a, b, p = coefficients
    return [a * x + b * y + p * z for x, y, z in zip(bayes_scores, svm_scores, log_priors)]


def fading(then: float, now: float) -> float:
    """s = sqrt(documents then / documents now): how much of what was fitted still holds.

    The error of an estimate falls with the square root of the number of documents.

    >>> fading(30, 3000), fading(30, 20)
    (0.1, 1.0)
    """
    return math.sqrt(min(then / now, 1))


class Stacking(NamedTuple):
    """What `tune` fitted: the coefficients with and without NBSVM, and each class's size then."""

    together: Coefficients
    alone: Coefficients
    sizes: dict[Label, float]

    def coefficients(self, documents: Mapping[Label, float]) -> Coefficients:
        """s * together + (1 - s) * alone, for a model that now has these documents.

        >>> stacking = Stacking(Coefficients(0.25, 2, 0), Coefficients(1, 0, 0), {"a": 25})
        >>> stacking.coefficients({"a": 100})
        Coefficients(bayes=0.625, svm=1.0, prior=0.0)
        """
        s = fading(sum(self.sizes.values()), sum(documents.values()))
        return Coefficients(*(s * x + (1 - s) * y for x, y in zip(self.together, self.alone)))

    def corrections(
        self, svm: Corrections, documents: Mapping[Label, float]
    ) -> tuple[Corrections, dict[Label, float]]:
        """The last two arguments of `Corrected`, which then scores a * naive Bayes + b * NBSVM.

        A class that has grown more than the others fades more, toward `UNFITTED_SCORE`. A new
        class has only that score.

        >>> stacking = Stacking(Coefficients(0.25, 2, 0), Coefficients(1, 0, 0), {"old": 25})
        >>> svm = Corrections(1, {"old": {"tea": 1.5}}, {"old": -1})
        >>> corrections, scales = stacking.corrections(svm, {"old": 25, "new": 75})
        >>> corrections.k, corrections.biases, scales
        (0.625, {'old': -1.0, 'new': -0.1}, {'old': 1.0, 'new': 0.0})
        """
        a, b, _ = self.coefficients(documents)
        scales, biases = {}, {}
        for label, now in documents.items():
            scale = min(b, self.together.svm * fading(self.sizes.get(label, 0), now))
            scales[label] = scale
            biases[label] = scale * svm.biases.get(label, 0) + (b - scale) * UNFITTED_SCORE
        return Corrections(a, svm.weights, biases), scales
