"""A text's scores as fractions, where they are fractions that can be written down."""

import math
from collections.abc import Iterable
from fractions import Fraction

from naivebow.bayes import scoring
from naivebow.bayes.counts import Label
from naivebow.bayes.exact import as_fraction, exact
from naivebow.bayes.model import Power
from naivebow.engine.predictor import Predictor
from naivebow.engine.weighting import WHOLE_WEIGHTINGS

MAX_DIGITS = 4300  # Python will not print a longer number.


def exact_scores(predictor: Predictor, terms: list[str]) -> dict[Label, Fraction]:
    """The lesson's exact scores, or a quick refusal."""
    tuned = predictor.learned.tuned
    if predictor.traits.learns_weights or (tuned and tuned.has_svm):
        raise ValueError("with NBSVM's weights there are no exact scores; use predict_log_proba")
    weighting = predictor.learned.settings.counted_as
    if weighting not in WHOLE_WEIGHTINGS:
        raise ValueError(
            f"TF-IDF and normalized weights are irrational, so weighting={weighting!r} has "
            "no exact scores; use predict_joint_log_proba, or weighting='count' or 'binary'"
        )
    model, vector = exact(predictor.model), predictor.vector(terms)
    for label in predictor.labels:
        if (size := digits(model.product(vector, label))) >= MAX_DIGITS:
            raise ValueError(
                f"exact_scores writes up to {MAX_DIGITS:,} digits, and the factors of {label!r} "
                f"have {size:,.0f}; use predict_joint_log_proba, or a shorter text"
            )
    return scoring.exact_scores(predictor.model, vector)


def digits(powers: Iterable[Power]) -> float:
    """The most digits that the product can have, in its numerator or its denominator.

    >>> digits([((1, 10), 3), ((2, 200), 1)])
    5.0
    """
    above = below = 0.0
    for (numerator, denominator), x in powers:
        factor = as_fraction(numerator) / as_fraction(denominator or 1)
        top, bottom = math.log10(abs(factor.numerator) or 1), math.log10(factor.denominator)
        if x < 0:
            top, bottom = bottom, top
        above, below = above + abs(x) * top, below + abs(x) * bottom
    return max(above, below)
