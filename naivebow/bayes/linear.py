"""The linear table: a bias for each class, and a weight for each term in each class.

Take the logarithm of a variant's product, and it becomes a sum:

    ln score(c) = bias[c] + sum over the known terms of x[t] * w[t][c]

So every model here is a linear classifier. The models differ only in how they fill this table,
and the library predicts and explains from it. For the multinomial model of the China example:

                no          yes
    bias      ln(1/4)     ln(3/4)
    chinese   ln(2/9)     ln(6/14)
    tokyo     ln(2/9)     ln(1/14)
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Set

from naivebow.bayes.bernoulli import Bernoulli
from naivebow.bayes.counts import Label
from naivebow.bayes.model import NaiveBayes
from naivebow.bayes.scoring import log_product, log_ratio, with_ties
from naivebow.bow.vectors import Vector


class LinearTable(ABC):
    """The biases, and the terms that are known. Each kind of table says what its weights are."""

    def __init__(self, biases: Mapping[Label, float], vocabulary: Set[str]) -> None:
        self.labels = sorted(biases)
        self.biases = biases
        self.vocabulary = vocabulary

    @abstractmethod
    def weight(self, term: str, label: Label) -> float:
        """w[t][c]."""

    def evidence(self, vector: Vector, label: Label) -> dict[str, float]:
        """x[t] * w[t][c] for each known term: the score before it is summed.

        >>> table = WeightTable({"a": {"tea": 0.5}}, {"a": -1}, vocabulary={"tea"})
        >>> table.evidence({"tea": 3, "zebra": 1}, "a")
        {'tea': 1.5}
        """
        known = [term for term in vector if vector[term] and term in self.vocabulary]
        return {term: vector[term] * self.weight(term, label) for term in known}

    def scores(self, vector: Vector) -> list[float]:
        """ln score(c) for each class, in sorted order.

        >>> table = WeightTable({"a": {"tea": 0.5}}, {"a": -1, "b": 0}, vocabulary={"tea"})
        >>> table.scores({"tea": 3})  # -1 + 3 * 0.5, and 0 + 3 * 0
        [0.5, 0.0]
        """
        sums = [math.fsum(self.evidence(vector, label).values()) for label in self.labels]
        return with_ties([self.biases[label] + total for label, total in zip(self.labels, sums)])


class WeightTable(LinearTable):
    """A table whose weights are simply listed, class by class. One that is not listed is 0."""

    def __init__(
        self, weights: Mapping[Label, Vector], biases: Mapping[Label, float], vocabulary: Set[str]
    ) -> None:
        super().__init__(biases, vocabulary)
        self.weights = weights

    def weight(self, term: str, label: Label) -> float:
        """w[t][c], as it is listed."""
        return self.weights.get(label, {}).get(term, 0)


class NaiveBayesTable(LinearTable):
    """The table of a variant. Each number is the logarithm of one of the variant's own.

    "chinese chinese tokyo" scores ln(3/4) + 2 ln(6/14) + ln(1/14) = -4.62 in the class "yes":

    >>> from naivebow.bayes import Multinomial
    >>> from naivebow.examples import CHINA
    >>> table = NaiveBayesTable(Multinomial(CHINA.bags()))
    >>> round(table.biases["yes"], 2), round(table.weight("chinese", "yes"), 2)
    (-0.29, -0.85)
    >>> [round(score, 2) for score in table.scores({"chinese": 2, "tokyo": 1})]
    [-5.9, -4.62]
    """

    def __init__(self, model: NaiveBayes) -> None:
        self.model = model
        biases = {label: self.bias(label) for label in model.counts.labels}
        super().__init__(biases, model.counts.vocabulary)

    def bias(self, label: Label) -> float:
        """The log score of a text with no terms. It is usually ln P(c)."""
        return log_product(self.model.start({}, label))

    def weight(self, term: str, label: Label) -> float:
        """ln factor(t, c). It is usually ln P(t|c)."""
        return log_ratio(self.model.factor(term, label))


class BernoulliTable(NaiveBayesTable):
    """Bernoulli's model is linear too, on sets of words. Its bias takes every term as absent."""

    model: Bernoulli

    def weight(self, term: str, label: Label) -> float:
        """ln P(t present|c) - ln P(t absent|c), since a term of the text is not absent after all.

        "chinese" is present in the class "yes" with probability 4/5, and absent with 1/5:

        >>> from naivebow.examples import CHINA
        >>> round(BernoulliTable(Bernoulli(CHINA.sets())).weight("chinese", "yes"), 2)  # ln 4
        1.39
        """
        absent = self.model.absent(self.model.count(term, label), label)
        return super().weight(term, label) - log_ratio(absent)
