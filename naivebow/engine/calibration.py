"""What tuning leaves in a model: a correction for its confidence, and a record of the search.

Words are not independent, so naive Bayes counts the same evidence many times and is far
too sure. A calibrated score shrinks the evidence, the more so in a long text:

    calibrated(c) = scale * ln score(c) / k ** damping + ln share(c) + offset(c)

k is the number of known terms in the text, and share(c) the class's share of the training
documents. `evaluation/fit_calibration.py` fits the three other numbers.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Callable, NamedTuple

from ..bayes import model, scoring
from ..bayes.counts import Counts, Label


class Calibration(NamedTuple):
    """The fitted numbers of the formula above. A label learned later has no offset."""

    scale: float
    damping: float
    offsets: dict[Label, float]

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON, whose keys could not be numbers."""
        return {**self._asdict(), "offsets": sorted(self.offsets.items())}

    def slope(self, known_terms: int) -> float:
        """What the log scores are multiplied by."""
        return float(self.scale / known_terms**self.damping) if known_terms else 0.0

    def on(self, counts: Counts) -> Callable[[int, Sequence[float]], list[float]]:
        """The function from k and the log scores to the calibrated scores."""
        priors = log_priors(counts)
        intercepts = [p + self.offsets.get(label, 0) for p, label in zip(priors, counts.labels)]

        def calibrated(known_terms: int, scores: Sequence[float]) -> list[float]:
            slope = self.slope(known_terms)
            if not slope:  # With no evidence to correct, only the share is left.
                return priors[:]
            return [slope * score + intercept for score, intercept in zip(scores, intercepts)]

        return calibrated


def log_priors(counts: Counts) -> list[float]:
    """ln share(c), for each class."""
    return list(map(scoring.log_ratio, model.shares(counts).values()))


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
        lines = [f"{self.metric} on {self.held_out:,} held-out documents; the first was chosen"]
        for params, score in self.trials:
            lines.append(f"  {score:.4f}  " + " ".join(f"{k}={v}" for k, v in params.items()))
        lines.append(
            f"Its standard error is {self.standard_error:.4f}. {self.pool_verdict}".strip()
        )
        return "\n".join(lines)
