"""What tuning leaves in a model: a correction for its confidence, and a record of the search.

Words are not independent, so naive Bayes counts the same evidence many times and is far
too sure. A calibrated score shrinks the evidence, the more so in a long text:

    calibrated(c) = scale * ln score(c) / k ** damping + ln share(c) + offset(c)

k is the number of known terms in the text, and share(c) the class's share of the training
documents. `evaluation/calibrating.py` fits the three other numbers.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from ..bayes.counts import Counts, Label
from ..bayes.model import shares
from ..bayes.scoring import log_ratio


class Calibration(NamedTuple):
    """The fitted numbers of the formula above. A label learned later has no offset."""

    scale: float
    damping: float
    offsets: dict[Label, float]

    def line(self, counts: Counts, known_terms: int) -> tuple[float, list[float]]:
        """The slope, and each class's intercept. With no known term, only the share is left."""
        log_shares = {label: log_ratio(share) for label, share in shares(counts).items()}
        if not known_terms:
            return 0.0, list(log_shares.values())
        intercepts = [log + self.offsets.get(label, 0) for label, log in log_shares.items()]
        return self.scale / known_terms**self.damping, intercepts


class Trial(NamedTuple):
    """Settings that `tune` tried, and their score on held-out training documents."""

    params: dict[str, Any]
    score: float


class Tuning(NamedTuple):
    """What `tune` tried, best first. `trials[0]` was chosen."""

    metric: str
    held_out: int
    trials: list[Trial]

    def __str__(self) -> str:
        lines = [f"{self.metric} on {self.held_out:,} held-out documents; the first was chosen"]
        for params, score in self.trials:
            lines.append(f"  {score:.4f}  " + " ".join(f"{k}={v}" for k, v in params.items()))
        return "\n".join(lines)
