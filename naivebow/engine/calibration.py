"""What tuning leaves in a model: a correction for its confidence, and a record of the search.

Words are not independent, so naive Bayes counts the same evidence many times and is far
too sure. A calibrated score shrinks the evidence, the more so in a long text:

    calibrated(c) = scale * evidence(c) / m ** damping + ln prior(c) + offset(c)

The evidence is the log score without its prior, and m is the number of known terms in the text.
`tuning/fit_calibration.py` fits the three other numbers.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Callable, NamedTuple

from ..bayes import scoring
from ..bayes.counts import Label
from ..bayes.model import Ratio

Calibrated = Callable[[int, Sequence[float]], list[float]]


TOO_FEW = "There are too few texts to choose on, so this is the textbook's model: it only counts."


class Calibration(NamedTuple):
    """The fitted numbers of the formula above. A label learned later has no offset."""

    scale: float
    damping: float
    offsets: dict[Label, float]
    # In formats 1 to 3 it is False: the evidence is the whole score, and the prior is the shares.
    keeps_prior: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON, whose keys could not be numbers."""
        return {**self._asdict(), "offsets": sorted(self.offsets.items())}

    def slope(self, known_terms: int) -> float:
        """What the log scores are multiplied by."""
        return float(self.scale / known_terms**self.damping) if known_terms else 0.0

    def on(self, priors: Mapping[Label, Ratio], power: float = 0) -> Calibrated:
        """The function from m and the log scores, which hold the prior to this power."""
        logs = list(map(scoring.log_ratio, priors.values()))
        offsets = [self.offsets.get(label, 0) for label in priors]

        @lru_cache(maxsize=1000)
        def intercepts(slope: float) -> list[float]:
            return [(1 - slope * power) * log + offset for log, offset in zip(logs, offsets)]

        def calibrated(known_terms: int, scores: Sequence[float]) -> list[float]:
            slope = self.slope(known_terms)
            if not slope:  # With no evidence to correct, only the prior is left.
                return logs[:]
            return [slope * score + own for score, own in zip(scores, intercepts(slope))]

        return calibrated


class Trial(NamedTuple):
    """Settings that `tune` tried, and their score on held-out training documents."""

    params: dict[str, Any]
    score: float


class Tuning(NamedTuple):
    """What `tune` tried on all the texts. `trials[0]` was chosen, and the rest are best first."""

    metric: str
    held_out: int
    trials: list[Trial]

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {**self._asdict(), "trials": [trial._asdict() for trial in self.trials]}

    @property
    def standard_error(self) -> float:
        """About how far chance moves the chosen score. Even a perfect score is not sure.

        >>> round(Tuning("accuracy", 96, [Trial({}, 0.5)]).standard_error, 3)
        0.05
        """
        n = self.held_out + 4  # Imagine two more right answers, and two more wrong ones.
        p = (self.trials[0].score * self.held_out + 2) / n
        return math.sqrt(p * (1 - p) / n)

    @property
    def pool_verdict(self) -> str:
        """Whether unlabelled texts helped, in a sentence. It is empty if there were none."""
        with_pool = [trial.score for trial in self.trials if "unlabelled" in trial.params]
        without = [trial.score for trial in self.trials if "unlabelled" not in trial.params]
        if not with_pool:
            return ""
        if not self.held_out:
            return "No class has a second text to test on, so the choice is untested."
        if "unlabelled" not in self.trials[0].params:
            return (
                f"The labelled texts alone won. With the unlabelled, it was {max(with_pool):.4f}."
            )
        rival = f" With the labelled alone, it was {max(without):.4f}." if without else ""
        return f"Learning from the unlabelled texts too (expectation maximization) won.{rival}"

    def __str__(self) -> str:
        if not self.held_out and not self.pool_verdict:
            return TOO_FEW
        lines = [f"{self.metric} on {self.held_out:,} held-out documents; the first was chosen"]
        for params, score in self.trials:
            lines.append(f"  {score:.4f}  " + " ".join(f"{k}={v}" for k, v in params.items()))
        lines.append(
            f"Its standard error is {self.standard_error:.4f}. {self.pool_verdict}".strip()
        )
        return "\n".join(lines)
