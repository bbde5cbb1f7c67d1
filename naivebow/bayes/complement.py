"""Complement naive Bayes: choose the class whose rivals fit the document worst.

A small class has few words to estimate from. Where there are many classes, "all the other
classes" has far more. So this variant (Rennie, Shih, Teevan and Karger, 2003) suits many uneven
classes. With two, it answers as the multinomial model does with equal priors.
A prime, as in n' and T', means "over all the other classes".
"""

from naivebow.bayes.counts import Label
from naivebow.bayes.model import NaiveBayes, Power, Ratio, smooth
from naivebow.bow.vectors import Vector


class Complement(NaiveBayes):
    """Its factors are not probabilities, and it uses no prior."""

    def count(self, term: str, label: Label) -> float:
        """n' = the term's count over all classes, less its count in this one.

        "chinese" occurs 6 times in all, and 5 of them are under "yes":

        >>> from naivebow.examples import CHINA
        >>> Complement(CHINA.bags()).count("chinese", "yes")
        1
        """
        return self.counts.of_all(term) - self.counts.of(term, label)

    def estimate(self, n: float, label: Label) -> Ratio:
        """1 / P(t|not c) = (T' + alpha V) / (n' + alpha).

        "chinese" is 1 of the 3 words filed elsewhere than under "yes":

        >>> from naivebow.examples import CHINA
        >>> Complement(CHINA.bags()).factor("chinese", "yes")
        (9, 2)
        >>> Complement(CHINA.bags(), alpha=2).factor("chinese", "yes")
        (15, 3)
        """
        T = sum(self.counts.totals.values()) - self.counts.totals[label]
        V = len(self.counts.vocabulary)
        numerator, denominator = smooth(n, T, self.alpha, outcomes=V)
        return denominator, numerator

    def start(self, vector: Vector, label: Label) -> list[Power]:
        """An empty product, which is 1. A class with no rival keeps its prior."""
        return [] if len(self.counts.documents) > 1 else super().start(vector, label)
