"""Try one kind of feature on held-out folds: count it once, then climb along the alphas."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..bayes.counts import Counts, Label
from ..bayes.scoring import winner
from ..engine.calibration import Calibration, Trial, log_priors
from ..engine.settings import DEFAULTS, Settings
from ..engine.variants import Estimation
from .fit_calibration import HeldOut, fit_calibration
from .folds import Folds
from .metrics import measure

ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
# How far a macro F1 search may shift the classes from their shares toward equal priors.
LEVELLINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
MOST_SCORES = 20_000  # Documents times classes, in a calibration that only ranks a setting.


class FoldedTexts(NamedTuple):
    """Documents, the fold of each, and the folds to judge on."""

    texts: list[str]
    labels: list[Label]
    fold_of: list[int]
    folds: Sequence[int]
    metric: str


class Outcome(NamedTuple):
    """A trial, and what it takes to compare it with another, or to finish it."""

    trial: Trial
    right: set[int]  # The positions of the documents that it got right.
    held: list[HeldOut]
    size: int  # About how many bytes its model file would take.

    def is_level_with(self, best: Outcome, errors: float) -> bool:
        """Whether it is behind by no more than this many standard errors of the difference."""
        noise = math.sqrt(len(self.right ^ best.right)) / (len(self.held) or 1)
        return best.trial.score - self.trial.score <= errors * noise


class Job(NamedTuple):
    """Features, and each variant's first alpha. It is run in this process or in another."""

    data: FoldedTexts
    features: dict[str, Any]
    starts: dict[str, float]
    terms: float  # About how many all the documents have: a measure of the work.
    climbs_on: int = 0  # How many of the folds choose alpha. With none, it stays as it starts.

    @property
    def is_nbsvm(self) -> bool:
        """Whether it must learn again for each fold."""
        return "nbsvm" in self.starts

    def run(self) -> tuple[list[Outcome], list[Trial]]:
        """Each variant's best result, and every trial that was judged on all the folds."""
        variant, alpha = next(iter(self.starts.items()))
        params = {**DEFAULTS, **self.features, "variant": variant, "alpha": alpha}
        folds = Folds(Settings.checked(params), *self.data[:3])
        # A fold can be judged only if some other fold has a term to learn.
        with_terms = {fold for fold, terms in zip(folds.fold_of, folds.terms) if terms}
        judged = [fold for fold in self.data.folds if with_terms - {fold}]
        best: dict[str, Outcome] = {}
        trials: dict[tuple[str, float], Trial] = {}
        centres = self.starts if with_terms else {}
        while self.climbs_on and (todo := [p for p in _around(centres) if p not in trials]):
            for pair, result in zip(todo, self._results(folds, todo, judged[: self.climbs_on])):
                trials[pair] = result.trial
                if pair[0] not in best or result.trial.score > best[pair[0]].trial.score:
                    best[pair[0]] = result
            centres = {variant: result.trial.params["alpha"] for variant, result in best.items()}
        if self.climbs_on >= len(self.data.folds) or not centres:
            return list(best.values()), list(trials.values())
        results = list(self._results(folds, list(centres.items()), judged))
        return results, [result.trial for result in results]

    def _results(
        self, folds: Folds, pairs: list[tuple[str, float]], judged: list[int]
    ) -> Iterable[Outcome]:
        # The calibration supplies the prior, in the right proportion to the evidence.
        estimations = [Estimation(variant, alpha, fit_prior=False) for variant, alpha in pairs]
        is_whole = folds.settings.counted_as.is_whole
        for (variant, alpha), scored in zip(pairs, folds.scored(estimations, judged)):
            by_position = folds.held_out(scored)
            held = list(by_position.values())
            _, score, guesses = calibrated(self.data, held, [0.5 if is_whole else 0.0], MOST_SCORES)
            right = {
                i
                for i, document, guess in zip(by_position, held, guesses)
                if guess == document.answer
            }
            trial = Trial({"variant": variant, "alpha": alpha, **self.features}, score)
            size = folds.cells * (10 if is_whole and folds.settings.adds_up else 25)
            yield Outcome(trial, right, held, size)


def _around(centres: dict[str, float]) -> Iterable[tuple[str, float]]:
    for variant, alpha in centres.items():
        step = ALPHAS.index(alpha)
        yield variant, alpha
        yield from ((variant, ALPHAS[i]) for i in (step - 1, step + 1) if 0 <= i < len(ALPHAS))


def calibrated(
    data: FoldedTexts, held: list[HeldOut], dampings: Iterable[float], most_scores: int
) -> tuple[Calibration, float, list[int]]:
    """Calibrate on up to so many scores, and judge on them all. The last is each one's guess."""
    counts = Counts([{}] * len(data.labels), data.labels)
    step = math.ceil(len(held) * len(counts.documents) / most_scores) or 1
    fitted = fit_calibration(held[:: min(step, len(held) // 100 or 1)], counts, dampings)
    results = []
    for levelling in LEVELLINGS if data.metric == "macro_f1" else [0.0]:
        shifts = zip(counts.labels, log_priors(counts))
        calibration = fitted._replace(
            offsets={c: fitted.offsets[c] - levelling * s for c, s in shifts}
        )
        apply = calibration.on(counts)
        guesses = [winner(apply(document.known, document.scores)) for document in held]
        score = getattr(measure([d.answer for d in held], guesses), data.metric) if held else 0.0
        results.append((calibration, score, guesses))
    return max(results, key=lambda result: result[1])
