"""Choose a model's settings on its training data.

Every kind of feature is tried on a sample, and those that are not clearly behind on all the
texts, one at a time. Limits go by size and never by the clock, so that the result repeats.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from ..bayes.counts import Label
from ..classifier import TextClassifier
from ..engine import checks
from ..engine.calibration import Trial, Tuning
from .fit_calibration import DAMPINGS
from .splitting import assign_folds, copies
from .trials import MOST_SCORES, FoldedTexts, Job, Outcome, calibrated

if TYPE_CHECKING:
    from concurrent.futures import Executor

METRICS = ("accuracy", "macro_f1")
PAIRS = {"ngram_range": (1, 2), "punctuation": True, "boundaries": True}
FEATURES: list[dict[str, Any]] = [  # The earlier wins a tie.
    {"weighting": "normalized", **PAIRS},
    {"weighting": "normalized", "punctuation": True},
    {"weighting": "binary", **PAIRS},
    {"weighting": "count"},
    {"weighting": "normalized", "analyzer": "char", "ngram_range": (1, 4)},
    {"weighting": "binary", "analyzer": "char_wb", "ngram_range": (1, 4)},
]
# For finding wrong labels where no model is given: the first features, at a middling alpha.
SUSPECT_SETTINGS = {**FEATURES[0], "variant": "complement", "alpha": 0.3}

FOLDS, FINALISTS = 5, 3
SAMPLE_CHARACTERS, SAMPLE_DOCUMENTS = 120_000, (600, 2000)
MOST_TERMS = 12_000_000  # In all the documents, over all the finalists.
MOST_HELD_OUT = 4_000_000  # Terms to judge on, with 5 more for each score. A third choose alpha.
MOST_CORRECTIONS = 250_000_000  # NBSVM's terms, times its classes and 10, over all its folds.


def tune(
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    metric: str = "accuracy",
    seed: int = 0,
    progress: Callable[[Trial], object] | None = None,
    nbsvm: bool = False,
    executor: Executor | None = None,
) -> TextClassifier:
    """Return a fitted, calibrated model. Its `tuning_` lists what was tried.

    `metric` is "accuracy" or "macro_f1". `progress` is called with each trial. With `nbsvm`,
    the winner may be a model that cannot learn more. An `executor` changes only the speed.

    >>> from naivebow.examples import POSTS
    >>> model = tune(POSTS.texts, POSTS.labels)
    >>> model.predict(["love my dalmation", "stupid garbage"])
    [0, 1]
    """
    metric, seed = checks.choice(metric, "metric", METRICS), checks.whole_number(seed, "seed", 0)
    texts, labels = checks.example_lists(texts, labels)
    fold_of = assign_folds(texts, labels, FOLDS, seed)
    data = FoldedTexts(texts, labels, fold_of, sorted(set(fold_of)), metric)

    def run(jobs: list[Job]) -> Iterator[tuple[Job, list[Outcome], list[Trial]]]:
        for job, (results, trials) in zip(jobs, (executor.map if executor else map)(Job.run, jobs)):
            if progress:
                for trial in trials:
                    progress(trial)
            yield job, results, trials

    families, sample = _families(data, checks.flag(nbsvm, "nbsvm")), _sample(data, seed)
    for jobs in families:
        if sample and len(jobs) > 1:
            tried = run([job._replace(data=sample) for job in jobs])
            jobs[:] = _finalists([(job, r) for job, results, _ in tried for r in results]) or jobs
    finals = list(run(_on_shared_folds([job for jobs in families for job in jobs], data)))
    results = [result for _, own, _ in finals for result in own]
    trials = [trial for _, _, own in finals for trial in own]
    if not results:  # No kind of feature found a term, and `fit` says why.
        return TextClassifier().fit(texts, labels)
    chosen = _chosen(results)
    model = TextClassifier(**chosen.trial.params, fit_prior=False).fit(texts, labels)
    model.calibration_, _, _ = calibrated(data, chosen.held, DAMPINGS, 5 * MOST_SCORES)
    trials.sort(key=lambda trial: (trial != chosen.trial, -trial.score))
    model.tuning_ = Tuning(metric, len(chosen.held), trials)
    return model


def _families(data: FoldedTexts, nbsvm: bool) -> list[list[Job]]:
    """The counting models' jobs, and NBSVM's, that are not too large. The least always runs."""
    classes, some = len(set(data.labels)), data.texts[:: len(data.texts) // 200 + 1]
    counting, corrected = [], []
    for features in FEATURES:
        analyze = TextClassifier(**features).analyze
        is_normalized = features["weighting"] == "normalized"
        terms = sum(map(len, map(analyze, some))) * len(data.texts) / len(some)
        starts = {"multinomial": 0.03 if is_normalized else 0.3}
        if classes > 2:  # With two, the variants differ only by the prior.
            starts["complement"] = 0.3 if is_normalized else 1.0
        counting.append(Job(data, features, starts, terms))
        if nbsvm and (is_normalized or "boundaries" in features):
            corrected.append(Job(data, features, {"nbsvm": 0.25}, terms))
    families = []
    for jobs, most in (counting, MOST_TERMS), (corrected, MOST_CORRECTIONS / (classes + 10)):
        least = min((job.terms for job in jobs if job.features.get("punctuation")), default=0)
        families.append([job for job in jobs if job.terms <= max(min(most, MOST_TERMS), least)])
    return families


def _sample(data: FoldedTexts, seed: int) -> FoldedTexts | None:
    """Some of the documents, unless that would be more than half of them."""
    order = [position for group in copies(data.texts, seed) for position in group]
    lengths = list(accumulate(len(data.texts[position]) for position in order))
    fewest, most = SAMPLE_DOCUMENTS
    size = max(min(bisect(lengths, SAMPLE_CHARACTERS), most), fewest, 20 * len(set(data.labels)))
    if 2 * size > len(order):
        return None
    texts, labels = ([column[i] for i in order[:size]] for column in data[:2])
    return FoldedTexts(
        texts, labels, assign_folds(texts, labels, FOLDS, seed), range(FOLDS), data.metric
    )


def _finalists(results: list[tuple[Job, Outcome]]) -> list[Job]:
    """The best few jobs, each with its variants that were not clearly behind."""
    results.sort(key=lambda pair: -pair[1].trial.score)
    level = [(job, r) for job, r in results if r.is_level_with(results[0][1], errors=2)]
    kept: list[Job] = []
    for job, _ in level:
        is_affordable = len(kept) < FINALISTS and sum(j.terms for j in (job, *kept)) <= MOST_TERMS
        if (is_affordable or not kept) and all(job.features != other.features for other in kept):
            variants = [r.trial.params["variant"] for other, r in level if other is job]
            kept.append(job._replace(starts={v: job.starts[v] for v in variants}))
    return sorted(kept, key=lambda job: FEATURES.index(job.features))


def _on_shared_folds(jobs: list[Job], data: FoldedTexts) -> list[Job]:
    """Judge them all on the same folds: as many as the largest can afford."""
    classes = len(set(data.labels))

    def folds(job: Job) -> float:
        if job.is_nbsvm:
            return MOST_CORRECTIONS / (classes + 10) / (job.terms or 1)
        return FOLDS * MOST_HELD_OUT / (job.terms + 5 * classes * len(data.texts))

    data = data._replace(folds=data.folds[: int(min(map(folds, jobs))) or 1])
    return [
        job._replace(data=data, climbs_on=0 if job.is_nbsvm else int(folds(job) / 3) or 1)
        for job in jobs
    ]


def _chosen(results: list[Outcome]) -> Outcome:
    """The best, unless one of less than half its size is level with it."""
    best = max(results, key=lambda result: result.trial.score)
    small = [r for r in results if 2 * r.size < best.size and r.is_level_with(best, errors=1)]
    return min(small, key=lambda result: result.size, default=best)
