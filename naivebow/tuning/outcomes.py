"""Judge the scores of held-out texts, and compare two ways of scoring them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..bayes.scoring import log_posteriors, log_ratio, winner
from ..engine.calibration import Calibration, Trial
from ..engine.candidates import Params, shown
from ..evaluation.metrics import measure
from .fit_calibration import HeldOut, Priors, fit_calibration

# How far a search for macro F1 may shift the classes from their shares toward equal priors.
LEVELLINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
# Texts times classes, to calibrate on: without an offset for each class, and with one.
MOST_SCORES, FEWEST_TEXTS = (15_000, 150_000), 200


class Outcome(NamedTuple):
    """A model's settings, and how it did on the held-out texts."""

    params: Params
    held: dict[int, HeldOut]  # By the text's position.
    calibration: Calibration
    score: float  # The metric.
    right: set[int]  # The positions of the texts that it got right.
    losses: dict[int, float]  # -ln P(the right label). It is less noisy than right or wrong.
    marks: Params  # What else sets it apart, such as its k.

    @property
    def trial(self) -> Trial:
        """What the model's record keeps of it."""
        return Trial({**shown(self.params), **self.marks}, self.score)

    @property
    def loss(self) -> float:
        """The mean of the losses."""
        return math.fsum(self.losses.values()) / (len(self.losses) or 1)

    def is_level_with(self, best: Outcome, errors: float = 1) -> bool:
        """Whether its loss is higher by at most so many standard errors, which may be luck."""
        gaps = [self.losses[i] - loss for i, loss in best.losses.items() if i in self.losses]
        mean = math.fsum(gaps) / (len(gaps) or 1)
        return math.fsum(gaps) <= errors * math.sqrt(math.fsum((gap - mean) ** 2 for gap in gaps))


def best_of(outcomes: Iterable[Outcome]) -> Outcome:
    """The first with the lowest loss."""
    return min(outcomes, key=lambda outcome: outcome.loss)


def first_level(outcomes: Sequence[Outcome]) -> Outcome:
    """The first that is level with the best. So list them in the order in which you prefer them."""
    best = best_of(outcomes)
    return next(outcome for outcome in outcomes if outcome.is_level_with(best))


class Judge(NamedTuple):
    """The classes with their shares, and what to aim for."""

    shares: Priors
    metric: str

    def outcome(
        self,
        params: Params,
        held: dict[int, HeldOut],
        marks: Params,
        dampings: Iterable[float],
        with_offsets: bool = False,
    ) -> Outcome:
        """Calibrate the scores, and mark them."""
        most = max(MOST_SCORES[with_offsets] // len(self.shares), FEWEST_TEXTS)
        some = list(held.values())[:most]  # They are in a random order.
        fitted = fit_calibration(some, self.shares, dampings, with_offsets)
        return self.marked(params, held, marks, fitted)

    def marked(
        self, params: Params, held: dict[int, HeldOut], marks: Params, fitted: Calibration
    ) -> Outcome:
        """The outcome under this calibration, levelled to suit the metric."""
        calibrated, log_shares = fitted.on(self.shares), list(map(log_ratio, self.shares.values()))
        rows = [calibrated(known, scores) for _, known, scores in held.values()]
        answers = [document.answer for document in held.values()]
        losses = {i: -log_posteriors(row)[answer] for i, row, answer in zip(held, rows, answers)}

        levelling, score, guesses = self._levelled(rows, answers, log_shares)
        right = {i for i, answer, guess in zip(held, answers, guesses) if guess == answer}
        usual = math.fsum(log_shares) / len(log_shares)
        offsets = {
            label: fitted.offsets[label] - levelling * (log - usual)
            for label, log in zip(self.shares, log_shares)
        }
        calibration = fitted._replace(offsets=offsets)
        return Outcome(params, held, calibration, score, right, losses, marks)

    def _levelled(
        self, rows: list[list[float]], answers: list[int], log_shares: list[float]
    ) -> tuple[float, float, list[int]]:
        """The best levelling, with its score and its guesses."""
        results = []
        for levelling in LEVELLINGS if self.metric == "macro_f1" else [0.0]:
            shifted = ([s - levelling * log for s, log in zip(row, log_shares)] for row in rows)
            guesses = list(map(winner, shifted if levelling else rows))
            score = getattr(measure(answers, guesses), self.metric) if rows else 0.0
            results.append((levelling, score, guesses))
        return max(results, key=lambda result: result[1])
