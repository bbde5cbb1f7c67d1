"""What tuning leaves in a model: a calibration of its confidence, and a record of how good it is.

Words are not independent, so naive Bayes counts the same evidence many times and is far
too sure. A calibrated score shrinks the evidence:

    calibrated(c) = scale * evidence(c) / m ** damping + ln prior(c) + offset(c)

The evidence is the log score without its prior, and m is the number of known terms in the text.
A model with a `Stacking` works out these numbers again after each write.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Callable, NamedTuple, Optional

from naivebow.bayes import scoring
from naivebow.bayes.counts import Label
from naivebow.bayes.model import Ratio
from naivebow.bayes.stacking import Stacking
from naivebow.engine.weighting import WHOLE_WEIGHTINGS

Calibrated = Callable[[int, Sequence[float]], list[float]]

COPIES_WORTH_A_WORD = 0.1  # A smaller share of the rows hardly changes the accuracy.


class Calibration(NamedTuple):
    """The numbers of the formula above."""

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
            return [slope * score + b for score, b in zip(scores, intercepts(slope))]

        return calibrated


def damping_of(weighting: str) -> float:
    """A set of m words has length sqrt(m). The other weightings already have length 1."""
    return 0.5 if weighting in WHOLE_WEIGHTINGS else 0.0


def from_stacking(
    stacking: Stacking, documents: Mapping[Label, float], weighting: str, has_svm: bool
) -> Calibration:
    """The part of the lesson's formula that `Corrected` does not already hold."""
    (a, _, p), total = stacking.coefficients(documents), sum(documents.values())
    offsets = {label: (p - 1) * math.log(N / total) for label, N in sorted(documents.items())}
    return Calibration(1.0 if has_svm else a, damping_of(weighting), offsets, keeps_prior=True)


class Trial(NamedTuple):
    """A model that `tune` judged, and its score on held-out training documents."""

    params: dict[str, Any]
    score: float


class Tuning(NamedTuple):
    """What `tune` measured. `trials[0]` is the model that it gave.

    Files before format 5 have only the first three fields.
    """

    metric: str
    held_out: int  # How many rows were judged.
    trials: list[Trial]
    accuracy: Optional[float] = None
    baseline: Optional[float] = None  # The accuracy of always answering the commonest label.
    effective_size: Optional[float] = None  # So many rows with no copies would tell as much.
    unjudged: Optional[float] = None  # The share of the rows whose label could not be judged.
    copies: Optional[float] = None  # The share of the rows that repeat another, or nearly.

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        fields = {name: value for name, value in self._asdict().items() if value is not None}
        return {**fields, "trials": [trial._asdict() for trial in self.trials]}

    @property
    def standard_error(self) -> float:
        """About how far chance moves the score. Even a perfect score is not sure.

        >>> round(Tuning("accuracy", 96, [Trial({}, 0.5)]).standard_error, 3)
        0.05
        """
        size = self.effective_size or self.held_out
        score = self.trials[0].score if self.accuracy is None else self.accuracy
        p = (score * size + 2) / (size + 4)  # Imagine two more right answers, and two wrong ones.
        return math.sqrt(p * (1 - p) / (size + 4))

    @property
    def pool_verdict(self) -> str:
        """Whether unlabelled texts helped, in a sentence. It is empty if there were none."""
        with_pool = [trial.score for trial in self.trials if "unlabelled" in trial.params]
        without = [trial.score for trial in self.trials if "unlabelled" not in trial.params]
        if not with_pool:
            return ""
        if not self.held_out or not without:
            return "No label has a second text to test on, so the choice is untested."
        score = self.trials[0].score
        if "unlabelled" not in self.trials[0].params:
            return (
                f"The unlabelled texts were left out: a trial scored {max(with_pool):.3f} with "
                f"them, and {score:.3f} without."
            )
        scores = f"a trial scored {score:.3f} with them, and {max(without):.3f} without"
        if score > max(without):
            return f"Learning from the unlabelled texts (expectation maximization) won: {scores}."
        return (
            f"The unlabelled texts were used, since they usually help, but that is not shown here: "
            f"{scores}. So few labels cannot tell those apart."
        )

    def findings(self) -> list[str]:
        """How good the model is, and how sure that is, in a few sentences."""
        if not self.held_out:
            return ["No label has a second text to test on, so the accuracy is unknown."]
        error, score = self.standard_error, self.trials[0].score
        rows = f"on {self.held_out:,} held-out texts"
        if self.accuracy is None or self.baseline is None:
            return [f"{self.metric} {rows}: {score:.3f} (standard error {error:.3f})"]
        lines = [
            f"accuracy {rows}: {self.accuracy:.3f} (standard error {error:.3f}; "
            f"baseline {self.baseline:.3f}, by always answering the commonest label)"
        ]
        if self.metric == "macro_f1":
            lines.append(f"macro F1 on those texts: {score:.3f}")
        if self.accuracy - error <= self.baseline:
            lines.append("That is no better than the baseline, so far as these texts can show.")
        if self.unjudged:
            lines.append(
                f"{_percent(self.unjudged)} of the rows could not be judged, since their labels "
                "have too few different texts. Expect less on those labels."
            )
        if self.copies and self.copies >= COPIES_WORTH_A_WORD:
            lines.append(
                f"{_percent(self.copies)} of the rows are copies or near copies. Each was held out "
                "with its original, so the accuracy is for new texts. Repeated ones do better."
            )
        return lines

    def __str__(self) -> str:
        lines = [*self.findings(), *filter(None, [self.pool_verdict])]
        for params, score in self.trials if self.held_out else ():
            lines.append(f"  {score:.4f}  " + " ".join(f"{k}={v}" for k, v in params.items()))
        return "\n".join(lines)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "Under 1%"
