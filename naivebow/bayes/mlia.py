"""The estimator of Harrington's *Machine Learning in Action* (机器学习实战), chapter 4.

It divides by the class's words, as the multinomial model does, but adds 2 to the denominator,
as the Bernoulli model does. So it is neither, and its factors do not sum to 1. It favours
the class with fewer words: use it to follow the book, and `Multinomial` for real work.

The book's two models differ only in their vectors: sets of words, or bags of words.
"""

from naivebow.bayes.counts import Label
from naivebow.bayes.model import NaiveBayes, Ratio, smooth


class MLiA(NaiveBayes):
    """The book's `trainNB0` and `classifyNB`, for any number of classes."""

    def estimate(self, n: float, label: Label) -> Ratio:
        """(n + alpha) / (T + 2 alpha); the book has alpha = 1.

        "stupid" is 3 of the 19 words of the abusive posts:

        >>> from naivebow.examples import POSTS
        >>> MLiA(POSTS.sets()).factor("stupid", 1)
        (4, 21)
        >>> MLiA(POSTS.sets(), alpha=2).factor("stupid", 1)
        (5, 23)
        """
        T = self.counts.totals[label]
        return smooth(n, T, self.alpha, outcomes=2)
