"""Choose a model's settings on its training data.

Each setting is judged on held-out folds, after calibration. All the settings tried
can still learn, unlearn and merge exactly.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, NamedTuple

from ..bayes.counts import Counts, Label
from ..bayes.scoring import winner
from ..classifier import TextClassifier, core_of, restored
from ..engine import checks
from ..engine.calibration import Calibration, Trial, Tuning, log_priors
from ..engine.learner import Learner
from ..engine.variants import Estimation
from .fit_calibration import DAMPINGS, HeldOut, fit_calibration
from .folds import Folds
from .metrics import measure
from .splitting import assign_folds

METRICS = ("accuracy", "macro_f1")

PAIRS = {"ngram_range": (1, 2), "punctuation": True, "boundaries": True}
FEATURES: list[dict[str, Any]] = [  # The earlier wins a tie.
    {"weighting": "normalized", **PAIRS},
    {"weighting": "normalized", "punctuation": True},
    {"weighting": "binary", **PAIRS},
    {"weighting": "count"},
    {"weighting": "normalized", "analyzer": "char_wb", "ngram_range": (2, 5)},
]
# For finding wrong labels where no model is given: the first features, at a middling alpha.
SUSPECT_SETTINGS = {**FEATURES[0], "variant": "complement", "alpha": 0.3}
ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
HOPELESS = 0.02  # A start this far behind the best is not climbed from.
# How far a macro F1 search may shift the classes from their shares toward equal priors.
LEVELLINGS = (0.0, 0.25, 0.5, 0.75, 1.0)

# Limits on the work, set by size and never by the clock, so that the result is repeatable.
FOLDS, FEWEST_HELD_OUT = 10, 100
MOST_SCORES = 40_000  # Documents times classes, in a calibration that only ranks a setting.
LARGE_CORPUS = 4_000_000  # Characters. Past this, only the first two feature sets are tried.


def tune(
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    metric: str = "accuracy",
    seed: int = 0,
    progress: Callable[[Trial], object] | None = None,
) -> TextClassifier:
    """Return a fitted, calibrated model. Its `tuning_` lists what was tried.

    `metric` is "accuracy" or "macro_f1". `progress` is called after each trial.

    >>> from naivebow.examples import POSTS
    >>> model = tune(POSTS.texts, POSTS.labels)
    >>> model.predict(["love my dalmation", "stupid garbage"])
    [0, 1]
    """
    search = _Search(*checks.example_lists(texts, labels), metric, seed, progress)
    size = sum(map(len, search.texts))
    for features in FEATURES if size <= LARGE_CORPUS else FEATURES[:2]:
        search.try_features(features)
    return search.finish()


class _Best(NamedTuple):
    trial: Trial
    learner: Learner
    held: list[HeldOut]


class _Search:
    def __init__(
        self,
        texts: list[str],
        labels: list[Label],
        metric: str,
        seed: int,
        progress: Callable[[Trial], object] | None,
    ) -> None:
        self.texts, self.labels, self.progress = texts, labels, progress
        self.metric = checks.choice(metric, "metric", METRICS)
        self.classes = sorted(set(labels))
        self.trials: list[Trial] = []
        self.best: _Best
        self.fold_of = assign_folds(texts, labels, FOLDS, checks.whole_number(seed, "seed", 0))

    def try_features(self, features: dict[str, Any]) -> None:
        """Count once, then climb along the alphas for each variant."""
        settings = core_of(TextClassifier(**features)).checked()[0]
        data = Folds(settings, self.texts, self.labels, self.fold_of)
        if self.trials and not data.whole.counts.vocabulary:  # Such as texts of only "?!".
            return
        damping = 0.0 if features["weighting"] == "normalized" else 0.5

        @cache
        def judge(variant: str, step: int) -> float:
            if not 0 <= step < len(ALPHAS):
                return -math.inf
            # The calibration supplies the prior, in the right proportion to the evidence.
            estimation = Estimation(variant, ALPHAS[step], fit_prior=False)
            held = [*data.held_out(data.scored(estimation)).values()] if self.texts[1:] else []
            _, score = self.calibrated(data.whole.counts, held, [damping], MOST_SCORES)
            trial = Trial({"variant": variant, "alpha": ALPHAS[step], **features}, score)
            if not self.trials or score > self.best.trial.score:
                self.best = _Best(trial, data.whole, held)
            self.trials.append(trial)
            if self.progress:
                self.progress(trial)
            return score

        for variant, alpha in _starts(features, len(self.classes)):
            step = ALPHAS.index(alpha)
            if judge(variant, step) < self.best.trial.score - HOPELESS:
                continue
            while (up := max([step, step - 1, step + 1], key=partial(judge, variant))) != step:
                step = up

    def calibrated(
        self, counts: Counts, held: list[HeldOut], dampings: Iterable[float], most: int
    ) -> tuple[Calibration, float]:
        """Calibrate on up to `most` scores, and judge on them all."""
        fitted = fit_calibration(
            held[: max(most // len(self.classes), FEWEST_HELD_OUT)], counts, dampings
        )
        if not held:
            return fitted, 0.0
        log_shares = log_priors(counts)
        results = []
        for levelling in LEVELLINGS if self.metric == "macro_f1" else [0.0]:
            offsets = [fitted.offsets[c] - levelling * s for c, s in zip(self.classes, log_shares)]
            calibration = fitted._replace(offsets=dict(zip(self.classes, offsets)))
            apply = calibration.on(counts)
            guesses = [winner(apply(d.known, d.scores)) for d in held]
            report = measure([d.answer for d in held], guesses)
            results.append((calibration, getattr(report, self.metric)))
        return max(results, key=lambda result: result[1])

    def finish(self) -> TextClassifier:
        """Calibrate the winner with more care."""
        (params, _), learner, held = self.best
        estimation = Estimation(params["variant"], params["alpha"], fit_prior=False)
        learner.settings = learner.settings._replace(estimation=estimation)
        calibration, _ = self.calibrated(learner.counts, held, DAMPINGS, 3 * MOST_SCORES)
        trials = sorted(self.trials, key=lambda trial: -trial.score)
        return restored(
            TextClassifier, learner, calibration, Tuning(self.metric, len(held), trials)
        )


def _starts(features: dict[str, Any], classes: int) -> list[tuple[str, float]]:
    """Where each climb begins. With two classes, the variants differ only by the prior."""
    normalized = features["weighting"] == "normalized"
    starts = [
        ("multinomial", 0.03 if normalized else 0.3),
        ("complement", 0.1 if normalized else 1.0),
    ]
    return starts if classes > 2 else starts[:1]
