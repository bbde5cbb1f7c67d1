"""Work out the product: in logs for use, or in fractions to check it on paper.

A product of a few hundred small factors is too small for a float, and becomes 0. Its
logarithm is a sum of ordinary numbers, and the same class has the largest.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction

from naivebow.bayes.counts import Label
from naivebow.bayes.model import NaiveBayes, Power, Ratio
from naivebow.bow.vectors import Vector
from naivebow.slips import as_ratio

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

    >>> from naivebow.bayes.multinomial import Multinomial
    >>> from naivebow.examples import CHINA
    >>> scores = log_scores(Multinomial(CHINA.bags()), {"tokyo": 1})
    >>> [round(1 / math.exp(score), 2) for score in scores]  # 1/4 * 2/9, 3/4 * 1/14
    [18.0, 18.67]
    """
    if not model.counts.labels:
        raise ValueError("this model has learned nothing; add to its counts, or call its fit")
    return with_ties([log_product(model.product(vector, label)) for label in model.counts.labels])


def with_ties(scores: Sequence[float]) -> list[float]:
    """Level the scores that share first place, so that rounding never breaks a tie.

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

    Scores are first divided by the best, so that the sum is at least 1 and cannot be 0.

    >>> [round(log, 4) for log in log_posteriors([-9000.0, -9000.0])]  # ln(1/2)
    [-0.6931, -0.6931]
    """
    best = scores[winner(scores)]
    shifted = [0.0 if score == best else score - best for score in scores]
    log_total = math.log(math.fsum(map(math.exp, shifted)))
    return [score - log_total for score in shifted]


def posteriors(scores: Sequence[float]) -> list[float]:
    """P(c|document), from the logs of the scores.

    >>> [round(p, 4) for p in posteriors([math.log(1), math.log(3)])]
    [0.25, 0.75]
    """
    return list(map(math.exp, log_posteriors(scores)))


def exact(model: NaiveBayes) -> NaiveBayes:
    """Copy a model with its numbers as fractions, so that its factors are never rounded.

    >>> from naivebow.bayes.multinomial import Multinomial
    >>> from naivebow.examples import CHINA
    >>> exact(Multinomial(CHINA.bags(), alpha=0.1)).factor("chinese", "yes")
    (Fraction(51, 10), Fraction(43, 5))
    """
    twin = copy(model)
    for name, value in vars(model).items():
        if name == "alpha" or (isinstance(value, float) and math.isfinite(value)):
            setattr(twin, name, as_fraction(value))
    return twin


def exact_scores(model: NaiveBayes, vector: Vector) -> dict[Label, Fraction]:
    """The score of each class, as a fraction.

    >>> from naivebow.bayes.multinomial import Multinomial
    >>> from naivebow.examples import CHINA
    >>> exact_scores(Multinomial(CHINA.bags()), {"chinese": 3, "tokyo": 1, "japan": 1})
    {'no': Fraction(8, 59049), 'yes': Fraction(81, 268912)}
    """
    model = exact(model)
    return {label: exact_product(model.product(vector, label)) for label in model.counts.labels}


def exact_product(powers: Iterable[Power]) -> Fraction:
    """The product of ratio ** x, as a fraction.

    >>> exact_product([((3, 4), 1), ((2, 6), 2)])
    Fraction(1, 12)
    """
    product = as_fraction(1)
    for ratio, x in powers:
        numerator, denominator = as_ratio(ratio)
        if x != int(x):
            raise ValueError(f"a power of {x} is not a fraction; use whole counts")
        if not denominator:
            raise ValueError("alpha=0 makes a score infinite; use an alpha above 0")
        product *= (as_fraction(numerator) / as_fraction(denominator)) ** int(x)
    return product


def as_fraction(number: float) -> Fraction:
    """The fraction that a float stands for, which is seldom the float's own binary value.

    >>> as_fraction(0.1), as_fraction(1 / 3)
    (Fraction(1, 10), Fraction(1, 3))
    """
    written = Fraction(str(number))
    is_rounded = isinstance(number, float) and float(f"{number:.14g}") != number
    if is_rounded:  # As 0.3333333333333333 is. Find the simplest fraction that rounds to it.
        for digits in range(1, 13):
            simple = written.limit_denominator(10**digits)
            if float(simple) == number:
                return simple
    return written
