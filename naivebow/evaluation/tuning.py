"""Choose a model's settings on its training data, and calibrate it."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from ..bayes import em
from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of, fit
from ..engine import checks
from ..engine.calibration import Trial, Tuning
from ..engine.settings import DEFAULTS
from ..store import pickles
from .candidates import FEATURES, Params, settings_of
from .cross_validation import warn_of_class_prior
from .few_labels import PoolJob, pool_jobs
from .fit_calibration import DAMPINGS
from .search import FOLDS, Search
from .splitting import assign_folds, fair_folds
from .trials import (
    MOST_SCORES,
    FoldedTexts,
    Job,
    Outcome,
    Result,
    best_of,
    first_unless_beaten,
    levelled,
    quick_calibration,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor

METRICS = ("accuracy", "macro_f1")
# For finding wrong labels where no model is given: the first features, at a middling alpha.
SUSPECT_SETTINGS = {**FEATURES[0], "variant": "complement", "alpha": 0.3}

Steps = Callable[[str, Sequence[Any]], Iterable[Any]]  # Passes on the steps of a slow last fit.


def tune(
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    metric: str = "accuracy",
    seed: int = 0,
    progress: Callable[[Trial], object] | None = None,
    nbsvm: bool = False,
    executor: Executor | None = None,
    unlabelled: Iterable[str] | None = None,
    **settings: Any,
) -> TextClassifier:
    """Return a fitted, calibrated model. Its `tuning_` lists what was tried.

    It holds any `TextClassifier` settings that are given, and searches the rest. `metric` is
    "accuracy" or "macro_f1". `progress` is called with each trial. With `nbsvm`, or with a pool of
    `unlabelled` texts, the winner may be a model that cannot learn more. An `executor` changes
    only the speed.

    >>> from naivebow.examples import POSTS
    >>> model = tune(POSTS.texts, POSTS.labels, variant="bernoulli")
    >>> model.predict(["love my dalmation", "stupid garbage"]), model.variant
    ([0, 1], 'bernoulli')
    """
    tuner = Tuner(settings, metric, seed, nbsvm, progress, executor)
    return tuner.tuned(texts, labels, unlabelled)


class Tuner:
    """The arguments of `tune`, checked."""

    def __init__(
        self,
        settings: Params,
        metric: str,
        seed: int,
        nbsvm: bool,
        progress: Callable[[Trial], object] | None,
        executor: Executor | None,
        steps: Steps = lambda name, steps: steps,
    ) -> None:
        checks.known_settings(settings, DEFAULTS)
        given = TextClassifier(**settings).get_params()  # It makes a list of an iterator.
        checked = settings_of(given).params()
        self.held = {name: checked[name] for name in settings}
        if "stop_words" in settings:
            self.held["stop_words"] = given["stop_words"]  # "english" stays short.
        self.metric = checks.choice(metric, "metric", METRICS)
        self.seed, self.nbsvm = checks.whole_number(seed, "seed", 0), checks.flag(nbsvm, "nbsvm")
        self.progress, self.executor, self.steps = progress, executor, steps
        warn_of_class_prior(self.held.get("class_prior"))

    def tuned(
        self, texts: Iterable[str], labels: Iterable[Label], unlabelled: Iterable[str] | None
    ) -> TextClassifier:
        """Search, and fit the winner."""
        texts, labels = checks.example_lists(texts, labels)
        pool = _checked_pool(unlabelled)
        fold_of = assign_folds(texts, labels, fair_folds(labels, FOLDS), self.seed)
        data = FoldedTexts(texts, labels, fold_of, sorted(set(fold_of)), self.metric)
        search = Search(data, self.held, self.seed, self._run)
        jobs = pool_jobs(data, pool, self.held, self.seed) if pool else []
        if pool and not jobs:
            warnings.warn(
                "the unlabelled texts were not used, since only the multinomial with TF-IDF can "
                "learn from them; leave out the variant and the weighting",
                stacklevel=3,
            )
        losers: list[Trial] = []
        if jobs:
            model, losers = self._with_pool(search, jobs)
            if model:
                return model
        chosen = search.best(self.nbsvm)
        if chosen is None:  # No kind of feature found a term, and `fit` says why.
            return TextClassifier(**self.held).fit(texts, labels)
        model = self._fitted(data, chosen)
        trials = [trial for result in search.results for trial in result.trials]
        model.tuning_ = self._record(chosen, trials + losers)
        return model

    def _fitted(self, data: FoldedTexts, chosen: Outcome) -> TextClassifier:
        model = TextClassifier(**chosen.params)
        examples = [(data.texts, data.labels)]
        fit(model, examples, lambda classes: self.steps("class", list(classes)))
        held = list(chosen.held.values())
        fitted = quick_calibration(data, held, chosen.params, DAMPINGS, 5 * MOST_SCORES)
        model.calibration_, _, _ = levelled(data, chosen.held, fitted)
        return model

    def _with_pool(
        self, search: Search, jobs: list[PoolJob]
    ) -> tuple[TextClassifier | None, list[Trial]]:
        """The model, if the pool helps; and the trials that used the pool."""
        results = self._run(jobs)
        with_pool = [outcome for result in results for outcome in result.outcomes]
        trials = [outcome.trial for outcome in with_pool]
        without = search.rivals(self.nbsvm)
        if not with_pool:
            return None, trials
        favourite = with_pool[0]
        if without and len(jobs[0].pool) < len(search.data.texts):  # So small a pool adds little.
            favourite = best_of(without)
        chosen = first_unless_beaten([favourite, *with_pool, *without])
        if not any(chosen is outcome for outcome in with_pool):
            return None, trials
        [job] = [job for job, result in zip(jobs, results) if result.trials == [chosen.trial]]
        learned = job.learned(chosen, self.steps("round", range(em.ROUNDS)))
        learned.tuning = self._record(chosen, trials + [outcome.trial for outcome in without])
        model = TextClassifier(**chosen.params)
        core_of(model).replace(learned)
        return model, trials

    def _run(self, jobs: Sequence[Job | PoolJob]) -> list[Result]:
        if self.executor:
            pickles.check_functions(self.held)
        results = []
        for result in (self.executor.map if self.executor else map)(methodcaller("run"), jobs):
            results.append(result)
            if self.progress:
                for trial in filter(self._could_be_chosen, result.trials):
                    self.progress(trial)
        return results

    def _could_be_chosen(self, trial: Trial) -> bool:
        """A quick variant may stand in for the user's own, to find the terms that suit."""
        return all(self.held.get(name, value) == value for name, value in trial.params.items())

    def _record(self, chosen: Outcome, trials: list[Trial]) -> Tuning:
        trials.sort(key=lambda trial: (trial != chosen.trial, -trial.score))
        return Tuning(self.metric, len(chosen.held), trials)


def _checked_pool(unlabelled: Iterable[str] | None) -> list[str]:
    if unlabelled is None:
        return []
    texts = enumerate(checks.iterate(unlabelled, "unlabelled"))
    pool = [text for i, text in texts if checks.text(text, f"unlabelled[{i}]").strip()]
    if not pool:
        warnings.warn("there are no unlabelled texts, so only the labelled are used", stacklevel=4)
    return pool
