"""What every variant shares: a class's score is one product.

Bayes' rule says that the posterior P(class | document) is proportional to the prior P(class) times
the likelihood P(document | class). The naive assumption is that the terms are independent once the
class is known. That breaks the likelihood into a factor for each term:

    score(c) = start(c) * product of factor(t, c) ** x[t]

Here x is the document's vector, and start(c) is usually the prior. Every number is a ratio that is
left undivided, such as (6, 14). So one formula serves floats, exact fractions, and the calculation
as a teacher would write it.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector
from naivebow.support import ShownAsTable, as_ratio

Ratio = tuple[float, float]  # numerator, denominator
Power = tuple[Ratio, float]  # ratio, exponent


class NaiveBayes(ShownAsTable, ABC):
    """The counts, read with smoothing `alpha`. A variant says how to `estimate` a factor.

    This variant gives a term its plain share of the class's words, with no smoothing:

    >>> class Plain(NaiveBayes):
    ...     def estimate(self, n, label):
    ...         return n, self.counts.totals[label]
    >>> model = Plain(Counts([{"tea": 2, "cup": 1}, {"milk": 1}], ["a", "b"]))
    >>> model.priors["a"], model.count("tea", "a"), model.factor("tea", "a")
    ((1, 2), 2, (2, 3))

    "zebra" was never learned, so it is no evidence. The score of "a" is 1/2 * (2/3) ** 3:

    >>> model.exponents({"tea": 3, "zebra": 1})
    {'tea': 3}
    >>> model.product({"tea": 3, "zebra": 1}, "a")
    [((1, 2), 1), ((2, 3), 3)]
    """

    def __init__(
        self, counts: Counts, alpha: float = 1, priors: Mapping[Label, Ratio] | None = None
    ) -> None:
        if not 0 <= alpha < math.inf:
            raise ValueError(f"alpha must be a finite number, 0 or more, got {alpha!r}")
        self.counts = counts
        self.alpha = alpha
        self.given_priors = priors

    @property
    def priors(self) -> Mapping[Label, Ratio]:
        """P(c) for each class: as given, or else the shares of the counts as they now stand."""
        return self.given_priors or shares(self.counts)

    @abstractmethod
    def estimate(self, n: float, label: Label) -> Ratio:
        """The factor of a term whose count is n."""

    def count(self, term: str, label: Label) -> float:
        """The count from which the term's factor is estimated."""
        return self.counts.of(term, label)

    def factor(self, term: str, label: Label) -> Ratio:
        """What the term contributes to the class's score."""
        return as_ratio(self.estimate(self.count(term, label), label))

    def start(self, vector: Vector, label: Label) -> list[Power]:
        """The part of the score that does not come from the document's terms: the prior."""
        return [(self.priors[label], 1)]

    def exponents(self, vector: Vector) -> Vector:
        """x, without the terms that were never learned."""
        return {term: x for term, x in vector.items() if x and term in self.counts.vocabulary}

    def product(self, vector: Vector, label: Label) -> list[Power]:
        """List all that is multiplied to make the score."""
        factors = [(self.factor(term, label), x) for term, x in self.exponents(vector).items()]
        return self.start(vector, label) + factors


def shares(counts: Counts) -> dict[Label, Ratio]:
    """P(c) = N / all documents: the prior, or belief in a class before any word is read.

    >>> from naivebow.examples import CHINA
    >>> shares(CHINA.bags())
    {'no': (1, 4), 'yes': (3, 4)}
    """
    documents = sum(counts.documents.values())
    return {label: (counts.documents[label], documents) for label in counts.labels}


def smooth(n: float, total: float, alpha: float, outcomes: int) -> Ratio:
    """(n + alpha) / (total + alpha * outcomes): a frequency, with Laplace's smoothing.

    alpha is a pseudo-count: it is added to the count of each outcome. So one unseen word cannot
    multiply all the other evidence by zero. The result is the MAP estimate under a Dirichlet prior.

    >>> smooth(0, total=8, alpha=1, outcomes=6), smooth(0, total=8, alpha=2, outcomes=6)
    ((1, 14), (2, 20))

    With no count and no pseudo-count, 0/0 is read as 0:

    >>> smooth(0, total=0, alpha=0, outcomes=6)
    (0, 1)
    """
    return n + alpha, (total + alpha * outcomes) or 1
