"""Stacking: weigh naive Bayes and NBSVM together. This is the model that `tune` gives.

    ln score(c) = a * bayes(c) + b * svm(c) + p * ln P(c) + offset(c)

    bayes(c)    ln P(document | c), which is naive Bayes's log score without its prior
    svm(c)      NBSVM's score
    P(c)        the class's share of the documents
    a, b, p     three coefficients, which `coefficients.py` fits on held-out texts
    offset(c)   0, unless unlabelled texts or a prior of your own have moved the class

Both scores are linear in the document's vector, so their weighted sum is one more linear table.

The counts go on learning, but NBSVM's weights do not. Weights that were fitted on 30 texts must not
rule a model of 3,000. So the coefficients fade toward those that suit the counts alone.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.bow.vectors import Vector

Sizes = Mapping[Label, float]  # Each class's number of documents.

# NBSVM's score for a class that it was not fitted on. It aims at 1 for a text's own class and at -1
# for the others. A text of an unknown class gets about this score in the nearest known one.
UNFITTED_SCORE = -0.1


class Coefficients(NamedTuple):
    """a, b and p."""

    bayes: float
    svm: float
    prior: float


def stacked(coefficients: Coefficients, bayes: float, svm: float, log_prior: float) -> float:
    """a * bayes(c) + b * svm(c) + p * ln P(c).

    >>> stacked(Coefficients(0.5, 2, 1), bayes=-4, svm=1, log_prior=-0.75)
    -0.75
    """
    a, b, p = coefficients
    return a * bayes + b * svm + p * log_prior


class Stacking(NamedTuple):
    """All that `tune` fits."""

    together: Coefficients  # For the counts together with NBSVM.
    alone: Coefficients  # For the counts alone, so its b is 0.
    sizes: Sizes  # As they were when all this was fitted.
    weights: Mapping[Label, Vector] = {}  # NBSVM's.
    biases: Mapping[Label, float] = {}  # NBSVM's.
    offsets: Mapping[Label, float] = {}
    damping: float = 0  # For `damped`, at the end of this file.

    def freshness(self, now: Sizes) -> float:
        """s, from 1 down to 0: how much of what was fitted still holds.

        It fades as the model grows. It also fades as the classes become more even: an SVM that saw
        24 good mails and one spam has learned to say "good", which is no use once half are spam.

        >>> stacking = Stacking(Coefficients(0.25, 2, 0), Coefficients(1, 0, 0), {"a": 24, "b": 1})
        >>> stacking.freshness({"a": 96, "b": 4})  # sqrt(25 / 100)
        0.5
        >>> stacking.freshness({"a": 50, "b": 50})  # The same, times 0.04 / 0.5
        0.04
        """
        s = fading(sum(self.sizes.values()), sum(now.values()))
        if minority(now) > minority(self.sizes):
            s *= minority(self.sizes) / minority(now)
        return s

    def coefficients(self, now: Sizes) -> Coefficients:
        """s * together + (1 - s) * alone.

        >>> stacking = Stacking(Coefficients(0.25, 2, 0), Coefficients(1, 0, 0), {"a": 25})
        >>> stacking.coefficients({"a": 100})
        Coefficients(bayes=0.625, svm=1.0, prior=0.0)
        """
        s = self.freshness(now)
        pairs = zip(self.together, self.alone)
        return Coefficients(*(s * together + (1 - s) * alone for together, alone in pairs))

    def trust(self, now: Sizes) -> dict[Label, float]:
        """How much of NBSVM's score each class keeps. The rest becomes `UNFITTED_SCORE`.

        A class that has grown more than the others keeps less, and a new class keeps nothing.

        >>> stacking = Stacking(Coefficients(0.25, 2, 0), Coefficients(1, 0, 0), {"a": 9, "b": 9})
        >>> stacking.trust({"a": 9, "b": 9, "new": 9})
        {'a': 1.0, 'b': 1.0, 'new': 0.0}
        """
        s = self.freshness(now)
        of_class = {label: fading(self.sizes.get(label, 0), N) for label, N in now.items()}
        return {label: 1.0 if own >= s else own / s for label, own in of_class.items()}


def fading(then: float, now: float) -> float:
    """sqrt(documents then / documents now), and at most 1.

    The error of an estimate falls with the square root of the number of documents.

    >>> fading(30, 3000), fading(30, 20)
    (0.1, 1.0)
    """
    return math.sqrt(then / now) if now > then else 1.0


def minority(sizes: Sizes) -> float:
    """The share of the documents that are outside the largest class.

    >>> minority({"ham": 24, "spam": 1})
    0.04
    """
    documents = sum(sizes.values())
    return (documents - max(sizes.values())) / documents if documents else 0.0


class StackedTable(LinearTable):
    """The formula at the top, applied to the biases and to each weight.

    `bayes` is a table with no prior in it, and `now` has the sizes of its classes. For the text
    "tea" and the class "a", the score is 0.5 * -4 + 2 * (1.5 - 1) + 1 * ln(1/2) = -1.69:

    >>> from naivebow.bayes.linear import WeightTable
    >>> bayes = WeightTable({"a": {"tea": -4}, "b": {"tea": -6}}, {"a": 0, "b": 0}, {"tea"})
    >>> sizes, both = {"a": 5, "b": 5}, Coefficients(0.5, 2, 1)
    >>> stacking = Stacking(both, both, sizes, {"a": {"tea": 1.5}}, {"a": -1, "b": -1})
    >>> [round(score, 2) for score in StackedTable(stacking, bayes, sizes).scores({"tea": 1})]
    [-1.69, -5.69]
    """

    def __init__(self, stacking: Stacking, bayes: LinearTable, now: Sizes) -> None:
        self.stacking, self.bayes = stacking, bayes
        self.coefficients = stacking.coefficients(now)
        self.trust = stacking.trust(now)
        documents = sum(now.values())
        self.log_priors = {label: math.log(N / documents) for label, N in now.items()}
        biases = {c: self.combined(bayes.biases[c], self.svm_bias(c), c) for c in bayes.labels}
        super().__init__(biases, bayes.vocabulary)
        self.without_evidence = [self.combined(0, 0, label) for label in self.labels]

    def combined(self, bayes: float, svm: float, label: Label) -> float:
        """ln score(c), from the class's two scores."""
        offset = self.stacking.offsets.get(label, 0)
        return stacked(self.coefficients, bayes, svm, self.log_priors[label]) + offset

    def weight(self, term: str, label: Label) -> float:
        """The two weights together. The prior belongs to the bias."""
        bayes, svm = self.bayes.weight(term, label), self.svm_weight(term, label)
        return stacked(self.coefficients, bayes, svm, log_prior=0)

    def svm_bias(self, label: Label) -> float:
        """NBSVM's bias, as far as it is still trusted."""
        trust = self.trust[label]
        return trust * self.stacking.biases.get(label, 0) + (1 - trust) * UNFITTED_SCORE

    def svm_weight(self, term: str, label: Label) -> float:
        """NBSVM's weight, as far as it is still trusted."""
        return self.trust[label] * self.stacking.weights.get(label, {}).get(term, 0)


def damped(
    scores: Sequence[float], without_evidence: Sequence[float], known_terms: int, damping: float
) -> list[float]:
    """Divide the two models' part of each score by known_terms ** damping.

    A set of 4 words has length 2, so a long text would be too sure. Vectors of whole numbers
    therefore get a damping of 0.5. The vectors of `tune` have length 1, and need none.

    >>> damped([-9, -5], without_evidence=[-1, -1], known_terms=4, damping=0.5)
    [-5.0, -3.0]
    """
    divisor = known_terms**damping
    return [rest + (score - rest) / divisor for score, rest in zip(scores, without_evidence)]
