"""From the scores to an answer. The decision rule is to take the class with the highest score:

    answer = argmax over c of score(c)

The posterior is a class's share of all the scores:

    P(c | document) = score(c) / sum of score(k) over all the classes k

A product of a few hundred small factors is too small for a float, and becomes 0. That is called
underflow. So we add the factors' logarithms. The same class has the largest sum.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from naivebow.bayes.counts import Label
from naivebow.bayes.exact import exact, exact_product
from naivebow.bayes.model import NaiveBayes, Power, Ratio
from naivebow.bow.vectors import Vector
from naivebow.support import as_ratio, check_vector

ROUNDING = 1e-12  # Scores closer than this differ only by the rounding of their logs.


def classify(model: NaiveBayes, vector: Vector) -> Label:
    """The label with the highest score.

    >>> from naivebow.bayes import Multinomial
    >>> from naivebow.examples import CHINA
    >>> classify(Multinomial(CHINA.bags()), {"chinese": 3, "tokyo": 1, "japan": 1})
    'yes'
    """
    return model.counts.labels[winner(log_scores(model, vector))]


def log_ratio(ratio: Ratio) -> float:
    """ln(numerator / denominator). A zero, as alpha = 0 allows, gives an infinity.

    >>> log_ratio((3, 3)), log_ratio((0, 3)), log_ratio((3, 0))
    (0.0, -inf, inf)
    """
    numerator, denominator = as_ratio(ratio)
    if numerator and denominator:
        return math.log(numerator) - math.log(denominator)
    return math.inf if numerator else -math.inf


def log_product(powers: Iterable[Power]) -> float:
    """ln(product of ratio ** x) = sum of x ln(ratio).

    >>> round(log_product([((1, 2), 5000)]), 4)  # 0.5 ** 5000 is 0.0 as a float
    -3465.7359
    """
    return math.fsum(x * log_ratio(ratio) for ratio, x in powers)


def log_scores(model: NaiveBayes, vector: Vector) -> list[float]:
    """ln(score) of each class, in sorted order.

    >>> from naivebow.bayes import Multinomial
    >>> from naivebow.examples import CHINA
    >>> scores = log_scores(Multinomial(CHINA.bags()), {"tokyo": 1})
    >>> [round(1 / math.exp(score), 2) for score in scores]  # 1/4 * 2/9, 3/4 * 1/14
    [18.0, 18.67]
    """
    check_vector(vector)
    if not model.counts.labels:
        raise ValueError("this model has learned nothing; add to its counts, or call its fit")
    return with_ties([log_product(model.product(vector, label)) for label in model.counts.labels])


def with_ties(scores: Sequence[float]) -> list[float]:
    """Make the scores that share first place equal, so that rounding never breaks a tie.

    >>> with_ties([0.3, 0.1 + 0.2, 0.2]).count(0.1 + 0.2)
    2
    """
    best = max(scores)
    return [
        best if math.isclose(s, best, rel_tol=ROUNDING, abs_tol=ROUNDING) else s for s in scores
    ]


def winner(scores: Sequence[float]) -> int:
    """The position of the highest score. The first wins a tie.

    >>> winner([-3.0, -1.0, -1.0])
    1
    """
    best = max(scores)
    if best == -math.inf or (best == math.inf and scores.count(best) > 1):
        raise ValueError(
            "this document is impossible in every class: with alpha=0, one word that a "
            "class has not seen rules it out; use an alpha above 0"
        )
    return scores.index(best)


def log_posteriors(scores: Sequence[float]) -> list[float]:
    """ln P(c|document) = ln(score(c) / the sum of all scores).

    The scores come as logarithms. We first subtract the best of them, so that the sum is at least 1
    and cannot underflow. This is known as the log-sum-exp trick.

    >>> [round(log, 4) for log in log_posteriors([-9000.0, -9000.0])]  # ln(1/2)
    [-0.6931, -0.6931]
    """
    best = scores[winner(scores)]
    shifted = [0.0 if score == best else score - best for score in scores]
    log_total = math.log(math.fsum(map(math.exp, shifted)))
    return [score - log_total for score in shifted]


def posteriors(scores: Sequence[float]) -> list[float]:
    """P(c|document), from the logs of the scores. This function is also called the softmax.

    >>> [round(p, 4) for p in posteriors([math.log(1), math.log(3)])]
    [0.25, 0.75]
    """
    return list(map(math.exp, log_posteriors(scores)))


def exact_scores(model: NaiveBayes, vector: Vector) -> dict[Label, Fraction]:
    """The score of each class as a fraction, to check against a calculation on paper.

    >>> from naivebow.bayes import Multinomial
    >>> from naivebow.examples import CHINA
    >>> exact_scores(Multinomial(CHINA.bags()), {"chinese": 3, "tokyo": 1, "japan": 1})
    {'no': Fraction(8, 59049), 'yes': Fraction(81, 268912)}
    """
    check_vector(vector)
    model = exact(model)
    return {label: exact_product(model.product(vector, label)) for label in model.counts.labels}
