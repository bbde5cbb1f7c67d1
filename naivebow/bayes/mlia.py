"""The two models of Harrington's *Machine Learning in Action* (机器学习实战), chapter 4.

One counts sets of words, and the other counts bags of words. Both give a term the factor
(n + 1) / (T + 2), where n is its count in the class, and T is the count of all the class's words.

That divides by the class's words, as the multinomial model does, but adds 2 to the denominator,
as the Bernoulli model does. So it is neither, and its factors do not sum to 1. It favours
the class with fewer words: use it to follow the book, and `Multinomial` for real work.

The whole chapter, with every number that the book prints, is in docs/course/book.md.
中文版：docs/course/book.zh.md

Here is its example. Each comment gives the book's name. The label 1 means abusive.

>>> from naivebow.bayes import Counts, MLiA, classify, exact_scores, log_scores
>>> from naivebow.bow import bag_of_words, set_of_words
>>> posts = [  # listOPosts
...     "my dog has flea problems help please".split(),
...     "maybe not take him to dog park stupid".split(),
...     "my dalmation is so cute I love him".split(),
...     "stop posting stupid worthless garbage".split(),
...     "mr licks ate my steak how to stop him".split(),
...     "quit buying worthless dog food stupid".split(),
... ]
>>> labels = [0, 1, 0, 1, 0, 1]  # listClasses

Training is counting. There are 32 different words, and 3 of the 6 posts are abusive:

>>> counts = Counts([set_of_words(post) for post in posts], labels)  # trainMat
>>> sets = MLiA(counts)  # trainNB0
>>> len(counts.vocabulary), counts.totals  # myVocabList; p0Denom and p1Denom, before their + 2
(32, {0: 24, 1: 19})
>>> sets.priors[1]  # pAb
(3, 6)

A word has one number in p0V, and one in p1V. The book first prints them as n / T. Then it smooths
them, and takes their natural logarithms.

>>> import math
>>> def show(word):
...     for label in 0, 1:
...         n, T = counts.of(word, label), counts.totals[label]
...         above, below = sets.factor(word, label)
...         p = above / below
...         print(f"p{label}V: {n}/{T} = {n / T:.4f}, {above}/{below} = {p:.4f}, {math.log(p):.4f}")
>>> show("cute")
p0V: 1/24 = 0.0417, 2/26 = 0.0769, -2.5649
p1V: 0/19 = 0.0000, 1/21 = 0.0476, -3.0445
>>> show("stupid")
p0V: 0/24 = 0.0000, 1/26 = 0.0385, -3.2581
p1V: 3/19 = 0.1579, 4/21 = 0.1905, -1.6582

To classify a post, add the logarithms of the prior and of its words' factors. The larger sum wins.
For "stupid garbage" in class 1, that is ln(1/2) + ln(4/21) + ln(2/21) = -4.70.

>>> for text in "love my dalmation", "stupid garbage":  # testingNB
...     vector = set_of_words(text.split())  # thisDoc
...     p0, p1 = log_scores(sets, vector)
...     print(f"{text}: p0 = {p0:.2f}, p1 = {p1:.2f}, so {classify(sets, vector)}")  # classifyNB
love my dalmation: p0 = -7.69, p1 = -9.83, so 0
stupid garbage: p0 = -7.21, p1 = -4.70, so 1

The bag-of-words model counts repeats too. No post repeats a word, so both models learn the same
factors here. But a new post can tell them apart. In class 0, "my my stupid" scores
1/2 * 4/26 * 1/26 as a set, and 1/2 * 4/26 * 4/26 * 1/26 as a bag. The second "my" turns the answer.

>>> bags = MLiA(Counts([bag_of_words(post) for post in posts], labels))  # bagOfWords2VecMN
>>> as_set, as_bag = set_of_words(["my", "my", "stupid"]), bag_of_words(["my", "my", "stupid"])
>>> exact_scores(sets, as_set), classify(sets, as_set)
({0: Fraction(1, 338), 1: Fraction(2, 441)}, 1)
>>> exact_scores(bags, as_bag), classify(bags, as_bag)
({0: Fraction(1, 2197), 1: Fraction(2, 9261)}, 0)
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
