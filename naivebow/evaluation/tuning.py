"""Choose a model's settings on its training data.

Each setting is judged by leave-one-out scores, after calibration. All the settings tried
can still learn, unlearn and merge exactly.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from ..bayes.counts import Label
from ..bayes.scoring import winner
from ..bow.vectors import accumulate
from ..classifier import TextClassifier
from ..engine import checks
from ..engine.calibration import Calibration, Trial, Tuning, log_priors
from .calibrating import DAMPINGS, HeldOut, fit_calibration
from .leave_one_out import LeftOut
from .metrics import measure
from .splitting import copies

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
# How far a macro F1 search may shift the classes from their shares toward equal priors.
LEVELLINGS = (0.0, 0.25, 0.5, 0.75, 1.0)

# Limits on the work, set by size and never by the clock, so that the result is repeatable.
MOST_HELD_OUT = 10_000
MOST_CELLS = 10_000_000  # Held-out characters / 4, times classes: about the counts looked up.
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
    best = search.try_features(FEATURES[0])
    for features in FEATURES[1:] if size <= LARGE_CORPUS else FEATURES[1:2]:
        best = max(best, search.try_features(features), key=lambda rival: rival.score)
    return search.finish(best)


class _Candidate(NamedTuple):
    score: float
    model: TextClassifier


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
        groups = copies(texts, checks.whole_number(seed, "seed", 0))
        # A label's only text cannot be predicted from the others, so it tests nothing.
        different = Counter(labels[group[0]] for group in groups)
        self.groups = [group for group in groups if different[labels[group[0]]] > 1]

    def sample(self, effort: int) -> list[list[int]]:
        """As many of the shuffled groups as the limits allow, times `effort`."""
        cells = 0
        for taken, group in enumerate(self.groups):
            cells += (len(self.texts[group[0]]) // 4 + 10) * len(self.classes)
            if taken >= MOST_HELD_OUT * effort or (cells > MOST_CELLS * effort and taken >= 100):
                return self.groups[:taken]
        return self.groups

    def leave_out(self, model: TextClassifier, effort: int) -> Iterator[tuple[int, LeftOut]]:
        """Yield each sampled text's answer, and the counts without it or its copies."""
        predictor = model._reader()
        position = {label: i for i, label in enumerate(self.classes)}
        for group in self.sample(effort):
            own: dict[Label, Any] = {}
            for (text, label), n in Counter((self.texts[i], self.labels[i]) for i in group).items():
                accumulate(own.setdefault(label, {}), predictor.vector(model.analyze(text)), n)
            terms, x = predictor.occurrences(model.analyze(self.texts[group[0]]))
            yield position[self.labels[group[0]]], LeftOut(predictor.counts, sorted(terms), x, own)

    def try_features(self, features: dict[str, Any]) -> _Candidate:
        """Count once, then climb along the alphas for each variant."""
        # The calibration supplies the prior, in the right proportion to the evidence.
        model = TextClassifier(**features, fit_prior=False).partial_fit(self.texts, self.labels)
        if self.trials and not model._fitted().counts.vocabulary:  # Such as texts of only "?!".
            return _Candidate(-math.inf, model)
        left_out = list(self.leave_out(model, effort=1))
        tried: dict[tuple[str, int], float] = {}

        def judge(variant: str, step: int) -> float:
            if not 0 <= step < len(ALPHAS):
                return -math.inf
            if (variant, step) not in tried:
                params = {"variant": variant, "alpha": ALPHAS[step]}
                held = _held_out(left_out, variant, ALPHAS[step])
                damping = 0.0 if features["weighting"] == "normalized" else 0.5
                _, score = self.calibrated(model, held, [damping], MOST_SCORES)
                tried[variant, step] = score
                self.trials.append(Trial({**params, **features}, score))
                if self.progress:
                    self.progress(self.trials[-1])
            return tried[variant, step]

        for variant, alpha in _starts(features, len(self.classes)):
            step = ALPHAS.index(alpha)
            while (up := max([step, step - 1, step + 1], key=partial(judge, variant))) != step:
                step = up
        variant, step = max(tried, key=tried.__getitem__)
        return _Candidate(
            tried[variant, step], model.set_params(variant=variant, alpha=ALPHAS[step])
        )

    def calibrated(
        self, model: TextClassifier, held: list[HeldOut], dampings: Iterable[float], most: int
    ) -> tuple[Calibration, float]:
        """Calibrate on up to `most` scores, and judge on them all."""
        counts = model._reader().counts
        fitted = fit_calibration(held[: max(most // len(self.classes), 100)], counts, dampings)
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

    def finish(self, best: _Candidate) -> TextClassifier:
        """Calibrate the winner with more care, on a larger sample."""
        model = best.model
        estimation = model._reader().settings.estimation
        held = _held_out(self.leave_out(model, effort=3), estimation.variant, estimation.alpha)
        model.calibration_, _ = self.calibrated(model, held, DAMPINGS, 3 * MOST_SCORES)
        trials = sorted(self.trials, key=lambda trial: -trial.score)
        model.tuning_ = Tuning(self.metric, len(self.sample(effort=1)), trials)
        return model


def _starts(features: dict[str, Any], classes: int) -> list[tuple[str, float]]:
    """Where each climb begins. With two classes, the variants differ only by the prior."""
    normalized = features["weighting"] == "normalized"
    starts = [
        ("multinomial", 0.03 if normalized else 0.3),
        ("complement", 0.1 if normalized else 1.0),
    ]
    return starts if classes > 2 else starts[:1]


def _held_out(left_out: Iterable[tuple[int, LeftOut]], variant: str, alpha: float) -> list[HeldOut]:
    return [HeldOut(answer, rest.known, rest.scores(variant, alpha)) for answer, rest in left_out]
