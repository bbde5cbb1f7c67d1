"""`tune`: one recipe for any texts. Its steps are in `follow_recipe`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, core_of
from naivebow.engine import checks
from naivebow.engine.findings import Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.settings import settings_of
from naivebow.engine.tuned import Tuned
from naivebow.evaluation.folds import Folds
from naivebow.tuning import STEPS, few_labels, svm
from naivebow.tuning.choices import Choices
from naivebow.tuning.held_out import score_held_out, without_prior
from naivebow.tuning.params import chosen_params, shown
from naivebow.tuning.sample import Sample
from naivebow.tuning.split import Split
from naivebow.tuning.terms import Params

if TYPE_CHECKING:
    from concurrent.futures import Executor

MIN_TEXTS = 20  # Different ones. Fewer are a textbook's example, which should match the paper.
TOO_FEW = f"There are fewer than {MIN_TEXTS} different texts"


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
    choices = Choices.checked(settings, metric, seed, nbsvm, executor)
    model = tuned_model(texts, labels, lambda: unlabelled, choices)
    if progress and model.tuning_:
        for trial in model.tuning_.trials:
            progress(trial)
    return model


def tuned_model(
    texts: Iterable[str],
    labels: Iterable[Label],
    unlabelled: Callable[[], Iterable[str] | None],
    choices: Choices,
    announce: Callable[[str], object] = str,
) -> TextClassifier:
    """`unlabelled` gives the pool, once the texts are read. `announce` is told of each step."""
    with closing(Sample(checks.examples(texts, labels), choices.seed)) as sample:
        pool = few_labels.usable_pool(unlabelled(), sample, choices.given)
        if sample.different >= MIN_TEXTS or pool:
            params, learned = follow_recipe(sample, pool, choices, announce)
            model = TextClassifier(**params)
            core_of(model).replace(learned)
        else:
            model = TextClassifier(**choices.given).fit(sample.texts, sample.labels)
            trials = [Trial(shown(choices.given), 0.0)]
            model.tuning_ = Tuning(choices.metric, 0, trials, untested=TOO_FEW)
    return model


def follow_recipe(
    sample: Sample, pool: list[str], choices: Choices, announce: Callable[[str], object]
) -> tuple[Params, Learned]:
    """The model's settings, and all that it learns."""
    # 1. Choose the terms by the size of the data, and find them in each text.
    announce(STEPS[0])
    params = chosen_params(sample, choices)
    split = Split(sample.texts, sample.labels, choices.seed)
    folds = Folds(without_prior(settings_of(params)), sample.texts, sample.labels, split.fold_of)

    # 2. Score held-out texts with naive Bayes and with NBSVM.
    announce(STEPS[1])
    svm_of_all = svm.fit_later(folds, range(len(sample.texts)), choices)
    held_out = score_held_out(folds, split, choices)

    # 3. Fit the three coefficients that weigh those scores. That also calibrates them.
    stacking = held_out.stacking(choices.has_svm, choices.metric)
    tuning = held_out.tuning(stacking, split, choices.metric, shown(params))

    # 4. If there are unlabelled texts, and learning from them does better, use that model.
    announce(STEPS[2])
    if pool:
        contest = few_labels.Contest(split, pool, choices)
        tuning, with_pool = contest.run(held_out.predictions(stacking.together), tuning)
        if with_pool:
            return contest.params, with_pool

    # 5. Count all the texts, and fit NBSVM on them too.
    counted = sample.counted(folds)
    tuned = Tuned(svm.with_weights(stacking, svm_of_all, sizes=counted.counts.documents))
    return params, counted.replace(settings=settings_of(params), tuned=tuned, tuning=tuning)
