"""`tune`: one recipe for any texts. Its steps are in `Recipe.model`.

Limits go by size and never by the clock, so that the result repeats.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

from naivebow.bayes.counts import Label
from naivebow.bayes.stacking import Stacking
from naivebow.classifier import TextClassifier, core_of
from naivebow.engine import checks
from naivebow.engine.calibration import Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.learning import documents_of, learn, unchanged
from naivebow.evaluation.folds import Folds, Scored
from naivebow.store import pickles
from naivebow.tuning import STEPS, few_labels, svm, terms
from naivebow.tuning.held_out import ANY_MODEL, TOGETHER, HeldOut, Split, without_prior
from naivebow.tuning.sample import Sample
from naivebow.tuning.terms import Params, settings_of, shown

if TYPE_CHECKING:
    from concurrent.futures import Executor

METRICS = "accuracy", "macro_f1"
MIN_TEXTS = 20  # Different ones. Fewer are a textbook's example, which should match the paper.
ENOUGH_HELD_OUT = 500  # Different texts. The accuracy's standard error is then at most 0.022.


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
    """Return naive Bayes and NBSVM, weighed together and calibrated. It can go on learning.

    It keeps any `TextClassifier` settings that are given. `nbsvm=False`, or a `variant`, leaves
    NBSVM out. `metric` is "accuracy" or "macro_f1". The model's `tuning_` says how good it is, and
    `progress` is called with each trial there. With a pool of `unlabelled` texts, the result may
    be a model that cannot learn more. An `executor` changes only the speed.

    >>> texts = [f"{drink} number {n}" for n in range(20) for drink in ("warm tea", "cold milk")]
    >>> model = tune(texts, ["a", "b"] * 20)
    >>> model.partial_fit(["red wine", "white wine"], ["c", "c"]).predict(["tea", "red wine"])
    ['a', 'c']
    """
    recipe = Recipe(settings, metric, seed, nbsvm, executor)
    model = recipe.model(texts, labels, lambda: unlabelled)
    if progress and model.tuning_:
        for trial in model.tuning_.trials:
            progress(trial)
    return model


class Recipe:
    """The arguments of `tune`, checked. `announce` is called as each of the `STEPS` starts."""

    def __init__(
        self,
        settings: Params,
        metric: str,
        seed: int,
        nbsvm: bool,
        executor: Executor | None,
        announce: Callable[[str], object] = str,
    ) -> None:
        self.given = terms.checked_given(settings)
        self.metric = checks.choice(metric, "metric", METRICS)
        self.seed, self.announce = checks.whole_number(seed, "seed", 0), announce
        self.has_svm = checks.flag(nbsvm, "nbsvm") and svm.suits(self.given)
        self.map: Callable[..., Iterable[Any]] = map
        if executor:
            pickles.check_functions(self.given)
            self.map = executor.map

    def model(
        self,
        texts: Iterable[str],
        labels: Iterable[Label],
        unlabelled: Callable[[], Iterable[str] | None],
    ) -> TextClassifier:
        """Take the steps. `unlabelled` gives the pool, once the labelled texts have been read."""
        with closing(Sample(checks.examples(texts, labels), self.seed)) as sample:
            pool = few_labels.usable_pool(unlabelled(), sample, self.given)
            if sample.different < MIN_TEXTS and not pool:
                return self._textbook(sample)

            # 1. Choose the terms by the size of the data, and count them.
            self.announce(STEPS[0])
            params = self._params(sample)
            split = Split(sample.texts, sample.labels, self.seed, ENOUGH_HELD_OUT)
            settings = without_prior(settings_of(params))
            folds = Folds(settings, sample.texts, sample.labels, split.fold_of)

            # 2. Score held-out texts with naive Bayes and with NBSVM.
            self.announce(STEPS[1])
            parts = [
                *(folds.others(folds.inside(f)) for f in split.folds),
                range(len(sample.texts)),
            ]
            svms = svm.fit_each(folds, parts if self.has_svm else [], self.map)
            bayes_scores: dict[int, Scored] = {}
            svm_scores: dict[int, Scored] = {}
            for fold in split.folds:
                with suppress(ValueError):  # The other folds may have no term.
                    if weights := next(svms, None):
                        svm_scores.update(folds.scored(folds.inside(fold), weights))
                    bayes_scores.update(folds.cross_validated(folds.inside(fold)))
            weighting = settings.counted_as
            held_out = HeldOut(sample.texts, sample.labels, weighting, bayes_scores, svm_scores)

            # 3. Weigh the two scores together, which also calibrates them.
            stacking = held_out.stacking(TOGETHER if self.has_svm else ANY_MODEL, self.metric)
            trials = self._trials(params, held_out, stacking)
            tuning = held_out.tuning(stacking.together, split.keys, self.metric, trials)

            # 4. Fit on all the texts: with the pool if that helps, and otherwise with NBSVM.
            self.announce(STEPS[2])
            if pool:
                contest = few_labels.Contest(split, pool, self.given, self.seed)
                answers = held_out.predictions(stacking.together)
                tuning, learned = contest.run(answers, tuning, self.map)
                if learned:
                    return _model(learned, contest.params, tuning)
            weights = next(svms, None) if stacking.together.svm else None
            learned = _counts(folds, sample)
        if weights:
            learned.corrections = svm.corrections(weights, learned.counts.labels)
        learned.stacking = stacking._replace(sizes=dict(learned.counts.documents))
        return _model(learned, params, tuning)

    def _textbook(self, sample: Sample) -> TextClassifier:
        model = TextClassifier(**self.given).fit(sample.texts, sample.labels)
        model.tuning_ = Tuning(self.metric, 0, [Trial(shown(self.given), 0.0)])
        return model

    def _params(self, sample: Sample) -> Params:
        size, classes = sample.different + sample.rest_size, len(set(sample.labels))
        given = terms.with_variant(self.given, self.has_svm, classes)
        return terms.with_alpha(terms.chosen_terms(sample.texts, size, classes, given), classes)

    def _trials(self, params: Params, held_out: HeldOut, stacking: Stacking) -> list[Trial]:
        """The model, and its counts alone. k is the weight of the counts, if NBSVM's is 1."""
        a, b, _ = stacking.together
        score = held_out.score(stacking.together, self.metric)
        if not b:
            return [Trial(shown(params), score)]
        alone = Trial(shown(params), held_out.score(stacking.alone, self.metric))
        return [Trial({**shown(params), "k": round(a / b, 3)}, score), alone]


def _counts(folds: Folds, sample: Sample) -> Learned:
    """The counts of all the texts, also of those outside the sample."""
    if not sample.rest_size:
        return folds.whole
    vars(folds).pop("whole", None)  # Free its memory.
    everything = range(len(folds.labels))
    rest = ((documents_of(texts, folds.settings), labels) for texts, labels in sample.rest())
    return learn(chain(folds.chunks(everything), rest), unchanged, folds.settings)


def _model(learned: Learned, params: Params, tuning: Tuning) -> TextClassifier:
    learned.settings, learned.tuning = settings_of(params), tuning
    model = TextClassifier(**params)
    core_of(model).replace(learned)
    return model
