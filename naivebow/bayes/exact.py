"""Fractions in place of floats, for `scoring.exact_scores`. A first reading can skip this file."""

import math
from collections.abc import Iterable
from copy import copy
from fractions import Fraction

from naivebow.bayes.model import NaiveBayes, Power
from naivebow.support import as_ratio

# A float with more digits was not typed. It was rounded, as 0.3333333333333333 was from 1/3.
MAX_TYPED_DIGITS = 14
# With a longer denominator, some fraction would fit any float by chance.
MAX_DENOMINATOR_DIGITS = 12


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


def exact(model: NaiveBayes) -> NaiveBayes:
    """Copy a model with its numbers as fractions, so that its factors are never rounded.

    >>> from naivebow.bayes import Multinomial
    >>> from naivebow.examples import CHINA
    >>> exact(Multinomial(CHINA.bags(), alpha=0.1)).factor("chinese", "yes")
    (Fraction(51, 10), Fraction(43, 5))
    """
    twin = copy(model)
    # A variant of your own may have more numbers than alpha.
    for name, value in vars(model).items():
        if name == "alpha" or (isinstance(value, float) and math.isfinite(value)):
            setattr(twin, name, as_fraction(value))
    return twin


def as_fraction(number: float) -> Fraction:
    """The fraction that a float stands for, which is seldom the float's own binary value.

    >>> as_fraction(0.1), as_fraction(1 / 3)
    (Fraction(1, 10), Fraction(1, 3))
    """
    written = Fraction(str(number))
    if isinstance(number, float) and float(f"{number:.{MAX_TYPED_DIGITS}g}") != number:
        for digits in range(1, MAX_DENOMINATOR_DIGITS + 1):
            simple = written.limit_denominator(10**digits)
            if float(simple) == number:
                return simple
    return written
