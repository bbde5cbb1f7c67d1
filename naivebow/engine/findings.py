"""What `tune` found when it tested its model, and the sentences that report it."""

import math
from typing import Any, NamedTuple, Optional

WORTH_A_WORD = 0.1  # A smaller share of repeats or of templates hardly changes the accuracy.
NO_SECOND_TEXT = "No label has a second text to test on"


class Trial(NamedTuple):
    """A model that `tune` judged, and its score on held-out training documents."""

    params: dict[str, Any]
    score: float


class Tuning(NamedTuple):
    """What `tune` measured. `trials[0]` is the model that it gave. A figure may be missing."""

    metric: str
    held_out: int  # How many rows were judged as new texts.
    trials: list[Trial]
    accuracy: Optional[float] = None  # On those.
    baseline: Optional[float] = None  # The accuracy of always answering the commonest label.
    effective_size: Optional[float] = None  # So many rows with no copies would tell as much.
    unjudged: Optional[float] = None  # The share of the rows whose label could not be judged.
    copies: Optional[float] = None  # The share of the rows that repeat another, or nearly.
    repeat_accuracy: Optional[float] = None  # On such rows, once that other one is learned.
    templated: Optional[float] = None  # The share of the rows that follow a template.
    untested: Optional[str] = None  # Why no row was judged.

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
        is_used = "unlabelled" in self.trials[0].params
        if not self.held_out and not is_used:
            return "The unlabelled texts were left out, since they are fewer than the labelled."
        if not self.held_out or not without:
            return "The unlabelled texts were used, but that choice could not be tested."
        score = self.trials[0].score
        if not is_used:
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
        """How good the model is, how sure that is, and what the figure is for."""
        if not self.held_out:
            unknown = f"{self.untested or NO_SECOND_TEXT}, so the accuracy on new texts is unknown."
            return [unknown, *self._on_repeats()]
        error, score = self.standard_error, self.trials[0].score
        rows = f"on {self.held_out:,} held-out texts"
        if self.accuracy is None or self.baseline is None:
            return [f"{self.metric} {rows}: {score:.3f} (standard error {error:.3f})"]
        if self.repeat_accuracy is not None:
            rows += " that are new"
        lines = [
            f"accuracy {rows}: {self.accuracy:.3f} (standard error {error:.3f}; "
            f"baseline {self.baseline:.3f}, by always answering the commonest label)"
        ]
        if self.metric == "macro_f1":
            lines.append(f"macro F1 on those texts: {score:.3f}")
        lines += self._on_repeats()
        lines.append(self._purpose(self.accuracy))
        if self._as_rows_come(self.accuracy) - error <= self.baseline:
            lines.append("That is no better than the baseline, so far as these texts can show.")
        if self.unjudged:
            lines.append(
                f"{_percent(self.unjudged)} of the rows could not be judged, since their labels "
                "have too few different texts. Expect less on those labels."
            )
        return lines

    def _on_repeats(self) -> list[str]:
        if self.repeat_accuracy is None:
            return []
        return [f"accuracy on repeats of the texts that it has learned: {self.repeat_accuracy:.3f}"]

    def _as_rows_come(self, on_new_texts: float) -> float:
        """The accuracy on rows that repeat as often as the training rows did."""
        if self.repeat_accuracy is None or self.copies is None:
            return on_new_texts
        return self.copies * self.repeat_accuracy + (1 - self.copies) * on_new_texts

    def _purpose(self, on_new_texts: float) -> str:
        if self.copies and self.copies >= WORTH_A_WORD:
            copies = f"{_percent(self.copies)} of the rows are copies or near copies of another."
            if self.repeat_accuracy is None:
                return f"{copies} The figure is for new texts, and not for repeats."
            expected = self._as_rows_come(on_new_texts)
            return f"{copies} If later rows repeat as often, expect about {expected:.2f}."
        if self.templated and self.templated >= WORTH_A_WORD:
            return (
                f"{_percent(self.templated)} of the rows follow a template, as payments to one "
                "shop do. The figure is for more such rows. Expect less on a new template."
            )
        return "The figure is for new texts like these. Expect less from another source or time."

    def __str__(self) -> str:
        lines = [*self.findings(), *filter(None, [self.pool_verdict])]
        for params, score in self.trials if self.held_out else ():
            lines.append(f"  {score:.4f}  " + " ".join(f"{k}={v}" for k, v in params.items()))
        return "\n".join(lines)


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "Under 1%"
