"""Try one kind of feature on held-out folds: count it once, then climb along the alphas."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..bayes.counts import Counts, Label
from ..bayes.scoring import winner
from ..engine.calibration import Calibration, Trial, log_priors
from ..engine.variants import Variant
from .candidates import Params, settings_of, shown
from .fit_calibration import HeldOut, fit_calibration
from .folds import Folds, held_out
from .metrics import measure

ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
# How far a macro F1 search may shift the classes from their shares toward equal priors.
LEVELLINGS = (0.0, 0.25, 0.5, 0.75, 1.0)
MOST_SCORES = 20_000  # Documents times classes, in a calibration that only ranks a setting.

Pair = tuple[Variant, float]  # A variant and its alpha.


class FoldedTexts(NamedTuple):
    """Documents, the fold of each, and the folds to judge on."""

    texts: list[str]
    labels: list[Label]
    fold_of: list[int]
    folds: Sequence[int]
    metric: str

    @property
    def sizes(self) -> Counts:
        """A table that has only the number of documents in each class."""
        return Counts([{}] * len(self.labels), self.labels)


class Outcome(NamedTuple):
    """A trial, and what it takes to compare it with another, or to finish it."""

    trial: Trial
    params: Params  # All the model's settings that are not the default.
    right: set[int]  # The positions of the documents that it got right.
    held: dict[int, HeldOut]
    size: int = 0  # About how many bytes its model file would take.

    def is_level_with(self, best: Outcome, errors: float) -> bool:
        """Whether it is behind by no more than this many standard errors of the difference."""
        noise = math.sqrt(len(self.right ^ best.right)) / (len(self.held) or 1)
        return best.trial.score - self.trial.score <= errors * noise


def best_of(outcomes: Iterable[Outcome]) -> Outcome:
    """The first with the highest score."""
    return max(outcomes, key=lambda outcome: outcome.trial.score)


def first_unless_beaten(outcomes: Sequence[Outcome]) -> Outcome:
    """The first is known to do well, so a lead of less than one standard error is luck."""
    best = best_of(outcomes)
    return outcomes[0] if outcomes[0].is_level_with(best, errors=1) else best


class Result(NamedTuple):
    """What a job found."""

    outcomes: list[Outcome]  # Each variant's best.
    trials: list[Trial]  # All that were judged on all the job's folds.


class Job(NamedTuple):
    """Features, and each variant's first alpha. It is run in this process or in another."""

    data: FoldedTexts
    features: Params
    starts: dict[Variant, float]
    terms: float  # About how many all the documents have: a measure of the work.
    climbs_on: int = 0  # How many of the folds choose alpha. With none, it stays as it starts.
    with_offsets: bool = True  # Whether the calibration may shift the classes.

    def params(self, variant: Variant, alpha: float) -> Params:
        """The calibration supplies the prior, in the right proportion to the evidence."""
        return {"fit_prior": False, **self.features, "variant": variant, "alpha": alpha}

    def run(self) -> Result:
        """Try the variants."""
        pairs = list(self.starts.items())
        folds = Folds(settings_of(self.params(*pairs[0])), *self.data[:3])
        # A fold can be judged only if some other fold has a term to learn.
        with_terms = {fold for fold, terms in zip(folds.fold_of, folds.terms) if terms}
        judged = [fold for fold in self.data.folds if with_terms - {fold}]
        if not with_terms:
            return Result([], [])
        if self.climbs_on:
            climbed = self._climbed(folds, judged[: self.climbs_on])
            if self.climbs_on >= len(self.data.folds):
                return climbed
            pairs = [(own.params["variant"], own.params["alpha"]) for own in climbed.outcomes]
        outcomes = list(self._outcomes(folds, pairs, judged))
        return Result(outcomes, [outcome.trial for outcome in outcomes])

    def _climbed(self, folds: Folds, judged: list[int]) -> Result:
        """Try the alphas next to each variant's best, until none is better."""
        best: dict[Variant, Outcome] = {}
        tried: set[Pair] = set()
        trials, centres = [], self.starts
        while todo := [pair for pair in _around(centres) if pair not in tried]:
            tried.update(todo)
            for (variant, _), outcome in zip(todo, self._outcomes(folds, todo, judged)):
                trials.append(outcome.trial)
                best[variant] = best_of([best.get(variant, outcome), outcome])
            centres = {variant: outcome.params["alpha"] for variant, outcome in best.items()}
        return Result(list(best.values()), trials)

    def _outcomes(self, folds: Folds, pairs: list[Pair], judged: list[int]) -> Iterator[Outcome]:
        all_params = [self.params(*pair) for pair in pairs]
        estimations = [settings_of(params).estimation for params in all_params]
        try:
            all_scored = folds.scored(estimations, judged)
        except ValueError:  # Pruning left a fold with no term.
            return
        is_whole = folds.settings.counted_as.is_whole
        size = folds.cells * (10 if is_whole and folds.settings.adds_up else 25)
        for params, scored in zip(all_params, all_scored):
            held = held_out(scored, folds.labels)
            fitted = quick_calibration(
                self.data,
                list(held.values()),
                params,
                [0.5 if is_whole else 0.0],
                MOST_SCORES,
                self.with_offsets,
            )
            _, score, right = levelled(self.data, held, fitted)
            yield Outcome(Trial(shown(params), score), params, right, held, size)


def _around(centres: dict[Variant, float]) -> Iterator[Pair]:
    for variant, alpha in centres.items():
        step = ALPHAS.index(alpha)
        yield variant, alpha
        yield from ((variant, ALPHAS[i]) for i in (step - 1, step + 1) if 0 <= i < len(ALPHAS))


def quick_calibration(
    data: FoldedTexts,
    held: list[HeldOut],
    params: Params,
    dampings: Iterable[float],
    most_scores: int,
    with_offsets: bool = True,
) -> Calibration:
    """Calibrate on up to so many scores."""
    sizes = data.sizes
    step = math.ceil(len(held) * len(sizes.documents) / most_scores) or 1
    some = held[:: min(step, len(held) // 100 or 1)]
    return fit_calibration(some, sizes, settings_of(params).estimation, dampings, with_offsets)


def levelled(
    data: FoldedTexts, held: dict[int, HeldOut], fitted: Calibration
) -> tuple[Calibration, float, set[int]]:
    """The calibration that suits the metric, its score, and the documents that it gets right."""
    sizes, answers, results = data.sizes, [document.answer for document in held.values()], []
    for levelling in LEVELLINGS if data.metric == "macro_f1" else [0.0]:
        shares = zip(sizes.labels, log_priors(sizes))
        offsets = {label: fitted.offsets[label] - levelling * share for label, share in shares}
        calibration = fitted._replace(offsets=offsets)
        apply = calibration.on(sizes)
        guesses = [winner(apply(known, scores)) for _, known, scores in held.values()]
        score = getattr(measure(answers, guesses), data.metric) if held else 0.0
        right = {i for i, answer, guess in zip(held, answers, guesses) if guess == answer}
        results.append((calibration, score, right))
    return max(results, key=lambda result: result[1])
