"""Multinomial naive Bayes: each word of a document is a draw from its class's bag of words."""

from naivebow.bayes.counts import Label
from naivebow.bayes.model import NaiveBayes, Ratio, smooth


class Multinomial(NaiveBayes):
    """The usual choice. A word that occurs three times is evidence three times."""

    def estimate(self, n: float, label: Label) -> Ratio:
        """P(t|c) = (n + alpha) / (T + alpha V).

        "chinese" is 5 of the 8 words filed under "yes", and there are 6 words in all:

        >>> from naivebow.examples import CHINA
        >>> Multinomial(CHINA.bags(), alpha=1).factor("chinese", "yes")
        (6, 14)
        >>> Multinomial(CHINA.bags(), alpha=2).factor("chinese", "yes")
        (7, 20)
        """
        T = self.counts.totals[label]
        V = len(self.counts.vocabulary)
        return smooth(n, T, self.alpha, outcomes=V)
