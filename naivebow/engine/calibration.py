"""A tuned model's formula as users read it, in `calibration_`. No prediction depends on this."""

from typing import NamedTuple

from naivebow.bayes.counts import Label


class Calibration(NamedTuple):
    """calibrated(c) = scale * evidence(c) / m ** damping + ln prior(c) + offset(c).

    The evidence is the log score without its prior, and m is the number of known terms in the text.
    With SVM weights, the evidence is the two models' weighted sum, and the scale is 1.
    """

    scale: float
    damping: float
    offsets: dict[Label, float]
    # If this is False, the evidence is the whole log score, and the prior is the classes' shares.
    keeps_prior: bool = False
