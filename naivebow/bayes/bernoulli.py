"""Bernoulli naive Bayes: a document is one coin toss for each word of the vocabulary.

A word is present or absent, and both are evidence. The counts must come from sets of
words, so that n is the number of the class's documents that contain the term.
"""

from collections import Counter

from naivebow.bayes.counts import Label
from naivebow.bayes.model import NaiveBayes, Power, Ratio, smooth
from naivebow.bow.vectors import Vector, set_of_words


class Bernoulli(NaiveBayes):
    """The only variant that also scores the words that a document lacks."""

    def estimate(self, n: float, label: Label) -> Ratio:
        """P(t present|c) = (n + alpha) / (N + 2 alpha).

        "chinese" is in 3 of the 3 documents filed under "yes":

        >>> from naivebow.examples import CHINA
        >>> Bernoulli(CHINA.sets()).factor("chinese", "yes")
        (4, 5)
        >>> Bernoulli(CHINA.sets(), alpha=2).factor("chinese", "yes")
        (5, 7)
        """
        N = self.counts.documents[label]
        if n > N:
            raise ValueError(f"a term cannot be in {n} of {N} documents; count sets of words")
        return smooth(n, N, self.alpha, outcomes=2)

    def absent(self, n: float, label: Label) -> Ratio:
        """P(t absent|c): the same estimate, from the N - n documents without the term.

        >>> from naivebow.examples import CHINA
        >>> Bernoulli(CHINA.sets()).absent(3, "yes")
        (1, 5)
        """
        return self.estimate(self.counts.documents[label] - n, label)

    def start(self, vector: Vector, label: Label) -> list[Power]:
        """The prior, times P(t absent|c) for each term that the document lacks.

        Terms with the same n have the same factor, so it is written once, with a power. Here
        beijing, macao and shanghai are absent, and each is in one "yes" document:

        >>> from naivebow.examples import CHINA
        >>> Bernoulli(CHINA.sets()).start({"chinese": 1, "tokyo": 1, "japan": 1}, "yes")
        [((3, 4), 1), ((3, 5), 3)]
        """
        lacking = self.counts.vocabulary.difference(self.exponents(vector))
        terms_by_n = Counter(self.count(term, label) for term in lacking)
        absences = [(self.absent(n, label), terms) for n, terms in sorted(terms_by_n.items())]
        return [*super().start(vector, label), *absences]

    def exponents(self, vector: Vector) -> Vector:
        """A coin lands once, however often the word is repeated.

        >>> from naivebow.examples import CHINA
        >>> Bernoulli(CHINA.sets()).exponents({"chinese": 3, "tokyo": 1})
        {'chinese': 1, 'tokyo': 1}
        """
        return set_of_words(super().exponents(vector))
