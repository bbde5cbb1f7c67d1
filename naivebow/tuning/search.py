"""`tune`: the best model for some texts, in a few steps.

Limits go by size and never by the clock, so that the result repeats.
"""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..bayes import em
from ..bayes.corrections import Corrections
from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of, fit
from ..engine import checks
from ..engine.calibration import Trial, Tuning
from ..engine.candidates import Params, are_long, candidates, settings_of, shown, terms_in
from ..engine.learned import Learned
from ..engine.settings import DEFAULTS
from ..store import pickles
from .few_labels import PoolJob, helps, job_of, pool_jobs, tried_again
from .outcomes import Outcome, best_of
from .repeats import correct_repeats
from .sample import Sample
from .trials import Texts, Trials, work

if TYPE_CHECKING:
    from concurrent.futures import Executor

METRICS = ("accuracy", "macro_f1")
FEWEST_TEXTS = 20  # Different ones, to choose on.
FOLDS, ENOUGH_HELD_OUT = 5, 1500  # Each further fold costs another fit of NBSVM.
# The terms are chosen on some texts of the largest classes.
TERMS_FOLDS, TERMS_CLASSES, TERMS_TEXTS, TERMS_WORK = 2, 25, (300, 2000), 20_000_000
FEWEST_LONG_TEXTS = 1000
CLEARLY_LESS = 0.95  # Of a loss.
CHARACTERS_LEAD = 0.005  # In the score.
DIGITS = 4  # Of a weight. More would only make the file larger.

T = TypeVar("T")
Steps = Callable[[str, Sequence[Any]], Iterable[Any]]  # Passes on the steps of a slow task.


def tune(
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    metric: str = "accuracy",
    seed: int = 0,
    progress: Callable[[Trial], object] | None = None,
    nbsvm: bool = True,
    executor: Executor | None = None,
    unlabelled: Iterable[str] | None = None,
    **settings: Any,
) -> TextClassifier:
    """Return naive Bayes's counts with NBSVM's corrections, calibrated. It can go on learning.

    It holds any `TextClassifier` settings that are given, and chooses the rest. `nbsvm=False`, or
    a `variant`, gives no corrections. `metric` is "accuracy" or "macro_f1". `progress` is called
    with each trial, and the model's `tuning_` lists them. With a pool of `unlabelled` texts, the
    winner may be a model that cannot learn more. An `executor` changes only the speed.

    >>> texts = [f"{drink} number {n}" for n in range(20) for drink in ("warm tea", "cold milk")]
    >>> model = tune(texts, ["a", "b"] * 20)
    >>> model.partial_fit(["red wine", "white wine"], ["c", "c"]).predict(["tea", "red wine"])
    ['a', 'c']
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
        self.sampled: int | None = None  # How many texts the sample had, if some were outside it.

    def tuned(
        self, texts: Iterable[str], labels: Iterable[Label], unlabelled: Iterable[str] | None
    ) -> TextClassifier:
        """Read the texts, and take the steps."""
        sample = Sample(checks.examples(texts, labels), self.seed)
        with closing(sample.rest):
            self.sampled = sum(sample.copies) if sample.rest.size else None
            data = Texts.dealt(sample.texts, sample.labels, sample.copies, FOLDS, self.seed)
            jobs = self._pool_jobs(data, unlabelled, sample)
            if len(data.texts) < FEWEST_TEXTS and not jobs:
                with suppress(ValueError):  # Its tokens may find nothing where ours do.
                    return self._textbook(data)
            return self._searched(data, sample, jobs)

    def _searched(self, data: Texts, sample: Sample, jobs: list[PoolJob]) -> TextClassifier:
        # 1. Choose the terms, on a few of the texts.
        params = self._terms(data, len(data.texts) + sample.rest.size)
        # 2. Count all the texts, and hold some out.
        folds = data.folds[: round(ENOUGH_HELD_OUT * len(data.folds) / len(data.texts)) or 1]
        trials = Trials(data._replace(folds=folds), params, self.metric, self._counting(sample))
        # 3. Choose the variant and its alpha.
        chosen = trials.counted()
        # 4. Choose k, or no corrections.
        corrects = self.nbsvm and trials.can_be_corrected
        if corrects:
            chosen = trials.corrected(chosen, self._by_class("trying corrections"))
        tried = self._told([outcome for outcome in trials.outcomes if outcome is not chosen])
        # 5. If there are unlabelled texts, see whether learning from them is better.
        with_pool = [own for own in self._map(PoolJob.run, jobs) if own]
        with_pool = self._told(tried_again(with_pool, chosen, jobs))
        if pooled := helps(with_pool, chosen, jobs):
            return self._from_the_pool(pooled, jobs, [chosen, *tried, *with_pool])
        # 6. Calibrate, and fit the corrections on all the texts.
        [chosen] = self._told([trials.calibrated(chosen)])
        learned = trials.folds.whole
        learned.settings, learned.calibration = settings_of(chosen.params), chosen.calibration
        if "k" in chosen.marks:
            fitted = trials.nbsvm(range(len(data.texts)), self._by_class("fitting corrections"))
            learned.corrections = _corrections(chosen.marks["k"], fitted, learned.counts.labels)
        # 7. Give the texts that came many times their own odds.
        if corrects:
            learned.corrections = _rounded(correct_repeats(learned, trials.folds))
        return self._model(learned, chosen, tried + with_pool)

    def _from_the_pool(
        self, chosen: Outcome, jobs: list[PoolJob], tried: list[Outcome]
    ) -> TextClassifier:
        rounds = self.steps("learning from the pool", range(em.ROUNDS))
        learned = job_of(chosen, jobs).learned(chosen, rounds)
        return self._model(learned, chosen, [own for own in tried if own is not chosen])

    def _textbook(self, data: Texts) -> TextClassifier:
        model = TextClassifier(**self.held)
        rows = [(t, c) for t, c, n in zip(data.texts, data.labels, data.copies) for _ in range(n)]
        fit(model, [([text for text, _ in rows], [label for _, label in rows])])
        model.tuning_ = Tuning(self.metric, 0, [Trial(shown(model.get_params()), 0.0)])
        return model

    def _terms(self, data: Texts, size: int) -> Params:
        """The usual kind gains most from more texts, so it stays unless it is clearly behind."""
        kinds = candidates(data.texts, size, self.held)
        if len(kinds) == 1:
            return kinds[0]
        attempt = partial(_attempt, self._few_of(data, kinds), self.metric, self.nbsvm)
        outcomes = list(zip(kinds, self._map(attempt, self.steps("choosing the terms", kinds))))
        possible = [(kind, outcome) for kind, outcome in outcomes if outcome.held] or outcomes
        best = best_of(self._told([outcome for _, outcome in possible]))
        usual, its_outcome = possible[0]
        if not _is_clearly_ahead(best, its_outcome):
            return usual
        return next(kind for kind, outcome in possible if outcome is best)

    def _few_of(self, data: Texts, kinds: list[Params]) -> Texts:
        classes = {label for label, _ in Counter(data.labels).most_common(TERMS_CLASSES)}
        for_a_text = work(sum(terms_in(data.texts, kind) for kind in kinds), len(classes))
        fewest, most = TERMS_TEXTS
        if are_long(data.texts):  # On a few hundred, pairs lose to the words that they later beat.
            fewest = FEWEST_LONG_TEXTS
        size = min(max(int(TERMS_WORK / (for_a_text or 1)), fewest), most)
        few = [i for i, label in enumerate(data.labels) if label in classes][:size]
        texts, labels = [data.texts[i] for i in few], [data.labels[i] for i in few]
        return Texts.dealt(texts, labels, [1] * len(few), TERMS_FOLDS, self.seed)

    def _pool_jobs(
        self, data: Texts, unlabelled: Iterable[str] | None, sample: Sample
    ) -> list[PoolJob]:
        if unlabelled is None:
            return []
        texts = enumerate(checks.iterate(unlabelled, "unlabelled"))
        pool = [text for i, text in texts if checks.text(text, f"unlabelled[{i}]").strip()]
        if not pool:
            warnings.warn(
                "there are no unlabelled texts, so only the labelled are used", stacklevel=4
            )
            return []
        if sample.rest.size:
            warnings.warn(
                "the unlabelled texts were not used, since so many have labels", stacklevel=4
            )
            return []
        return pool_jobs(data, pool, self.held, self.metric, self.seed)

    def _model(self, learned: Learned, chosen: Outcome, others: list[Outcome]) -> TextClassifier:
        trials = sorted((outcome.trial for outcome in others), key=lambda trial: -trial.score)
        learned.tuning = Tuning(self.metric, len(chosen.held), [chosen.trial, *trials])
        model = TextClassifier(**chosen.params)
        core_of(model).replace(learned)
        return model

    # Showing progress, and sharing the work

    def _told(self, outcomes: list[Outcome]) -> list[Outcome]:
        for outcome in outcomes if self.progress else ():
            self.progress(outcome.trial)  # type: ignore[misc]
        return outcomes

    def _by_class(self, task: str) -> Callable[[Iterable[Label]], Iterable[Label]]:
        return lambda classes: self.steps(task, list(classes))

    def _counting(self, sample: Sample) -> Iterator[tuple[list[str], list[Label]]]:
        steps = self.steps("counting", range(sample.rest.size // checks.CHUNK_TEXTS + 1))
        return (chunk for _, chunk in zip(steps, sample.rest))

    def _map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        if self.executor is None:
            return map(function, items)
        pickles.check_functions(self.held)
        return self.executor.map(function, items)


def _attempt(data: Texts, metric: str, nbsvm: bool, params: Params) -> Outcome:
    """Steps 2 to 4 for one kind of term, at the usual alphas."""
    trials = Trials(data, params, metric)
    counted = trials.usual()
    if nbsvm and trials.can_be_corrected:
        trials.corrected(counted)
    return best_of(trials.outcomes)


def _is_clearly_ahead(rival: Outcome, usual: Outcome) -> bool:
    """Runs of characters are hard to read, and some are known in any nonsense. So ask for more."""
    lead = CHARACTERS_LEAD if rival.params.get("analyzer") == "char" else 0
    is_ahead = rival.score > usual.score + lead and rival.loss < CLEARLY_LESS * usual.loss
    return is_ahead and not usual.is_level_with(rival)


def _corrections(k: float, nbsvm: Learned, labels: list[Label]) -> Corrections:
    """A class that is too rare to be among NBSVM's texts gets the lowest bias."""
    biases, weights = nbsvm.stored["biases"], nbsvm.counts.terms
    lowest = min(biases.values())
    return Corrections(
        k, {c: weights.get(c, {}) for c in labels}, {c: biases.get(c, lowest) for c in labels}
    )


def _rounded(corrections: Corrections | None) -> Corrections | None:
    if corrections is None:
        return None
    weights = {
        label: {term: w for term, exact in own.items() if (w := round(exact, DIGITS))}
        for label, own in corrections.weights.items()
    }
    return corrections._replace(weights=weights)
