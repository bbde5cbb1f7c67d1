"""Naive Bayes plus NBSVM, as one model.

Naive Bayes can always learn one more text, but it counts related words twice. NBSVM corrects
that, but it must be trained again to add a text. Both scores are linear in x, so we can add them:

    ln score(c) = k * ln (naive Bayes's score) + sum of w[c][t] * x[t] + b[c]

The weights w and the biases b are NBSVM's, and k says how far to trust the counts. Learning is
still only adding counts. `stacking.py` explains how to choose k.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Optional

from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.model import NaiveBayes, Power, Ratio
from naivebow.bow.vectors import Vector


class Corrections(NamedTuple):
    """k, w and b. A term or a class that was learned later has w = 0 and b = 0."""

    k: float
    weights: dict[Label, dict[str, float]]
    biases: dict[Label, float]

    def weight(self, term: str, label: Label) -> float:
        """w[c][t]."""
        return self.weights.get(label, {}).get(term, 0)

    def forget(self, terms: Iterable[str], label: Label, counts: Counts) -> None:
        """After unlearning: a term that has left a class's counts takes its weight with it.

        Otherwise the weights would remember a text that was learned with the wrong label.

        >>> corrections = Corrections(1, {"a": {"tea": 0.5, "oops": 0.9}}, {"a": 0.1})
        >>> corrections.forget(["tea", "oops"], "a", Counts([{"tea": 1}], ["a"]))
        >>> corrections.weights
        {'a': {'tea': 0.5}}
        """
        if label not in counts.documents:
            self.weights.pop(label, None)
            self.biases.pop(label, None)
        for term in terms:
            if self.weight(term, label) and not counts.of(term, label):
                del self.weights[label][term]


class Corrected(NaiveBayes):
    """The sum of the logs above, written as one product like every other variant.

    `scales` may have a number for each class, by which that class's weights are multiplied.

    For the text "tokyo" and the class "no", naive Bayes gives 1/4 * 2/9 = 1/18. With k = 0.5,
    w = 2 and b = -1, the log score is 0.5 * ln(1/18) + 2 - 1 = -0.4452:

    >>> from naivebow.bayes import Multinomial, log_scores
    >>> from naivebow.examples import CHINA
    >>> corrections = Corrections(0.5, {"no": {"tokyo": 2}}, {"no": -1})
    >>> no, yes = log_scores(Corrected(Multinomial(CHINA.bags()), corrections), {"tokyo": 1})
    >>> round(no, 4), round(yes, 4)  # "yes" has only 0.5 * ln(3/4 * 1/14)
    (-0.4452, -1.4634)
    """

    scales: Mapping[Label, float] = {}

    def __init__(
        self,
        bayes: NaiveBayes,
        corrections: Corrections,
        scales: Optional[Mapping[Label, float]] = None,
    ) -> None:
        super().__init__(bayes.counts, bayes.alpha, bayes.priors)
        self.bayes, self.corrections, self.scales = bayes, corrections, scales or {}

    def weight(self, term: str, label: Label) -> float:
        """w[c][t], times the scale of the class."""
        return self.scales.get(label, 1) * self.corrections.weight(term, label)

    def exponents(self, vector: Vector) -> Vector:
        """x, as naive Bayes reads it."""
        return self.bayes.exponents(vector)

    def count(self, term: str, label: Label) -> float:
        """The count that naive Bayes reads."""
        return self.bayes.count(term, label)

    def estimate(self, n: float, label: Label) -> Ratio:
        """Naive Bayes's estimate, to the power k."""
        numerator, denominator = self.bayes.estimate(n, label)
        return numerator**self.corrections.k, denominator**self.corrections.k

    def factor(self, term: str, label: Label) -> Ratio:
        """Naive Bayes's factor to the power k, times e ** w."""
        k, (numerator, denominator) = self.corrections.k, self.bayes.factor(term, label)
        return numerator**k * math.exp(self.weight(term, label)), denominator**k

    def start(self, vector: Vector, label: Label) -> list[Power]:
        """Naive Bayes's start to the power k, times e ** b."""
        k, _, biases = self.corrections
        powers = [(ratio, k * x) for ratio, x in self.bayes.start(vector, label)]
        return [*powers, ((math.e, 1), biases.get(label, 0))]
