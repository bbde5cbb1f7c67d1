"""Fit NBSVM for a tuned model, on as many of its texts as a limit allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from naivebow.bayes.nbsvm import NBSVM
from naivebow.bayes.stacking import Sizes, Stacking
from naivebow.engine.learned import Learned
from naivebow.engine.learning import Chunks, learn
from naivebow.engine.pruning import NoTermsError
from naivebow.engine.scorers import unchanged
from naivebow.engine.settings import Settings
from naivebow.engine.tuned import rounded, without_zeros
from naivebow.engine.variants import Estimation
from naivebow.evaluation.folds import Folds
from naivebow.tuning.choices import Choices

ALPHA = 0.1  # Little smoothing leaves the terms of a rare class their large ratios.
CLEAR_NO = -1.0  # The score of a class that is too rare to be among NBSVM's texts.
# A fit costs about terms * (classes + STEP_COST): each class reads each term, and some take a step.
STEP_COST = 100
MAX_WORK = 1_000_000_000  # About a minute.
# Among so many texts, others take the steps that one leaves out. So a rougher fit is as accurate.
# Fewer texts need a fit that converges, or one that has two labels would lean to one of them.
MIN_TEXTS_FOR_ROUGH = 300
ROUGH_NBSVM = partial(NBSVM, tolerance=0.3, passes=3)
CAREFUL_NBSVM = partial(NBSVM, passes=10)
# Among so many, a term that only one text has gets no weight. A new text seldom has such a term.
MIN_TEXTS_TO_PRUNE = 1000

Fit = Callable[[], "Learned | None"]  # It gives None if there is no NBSVM, or no term for it.


def for_size(settings: Settings, texts: int) -> Settings:
    """The settings with which to fit NBSVM on so many different texts."""
    if settings.estimation.variant == "nbsvm":
        variant = ROUGH_NBSVM if texts >= MIN_TEXTS_FOR_ROUGH else CAREFUL_NBSVM
        settings = settings._replace(estimation=settings.estimation._replace(variant=variant))
    if texts >= MIN_TEXTS_TO_PRUNE and settings.pruning.keeps_all:
        settings = settings._replace(pruning=settings.pruning._replace(min_df=2))
    return settings


def fit_later(folds: Folds, positions: Sequence[int], choices: Choices) -> Fit:
    """A function that gives NBSVM's weights from these documents."""
    classes = len(set(folds.labels))
    if not choices.has_svm or classes == 1:  # One class has no rest to be set against.
        return lambda: None
    settings = folds.settings._replace(estimation=Estimation("nbsvm", ALPHA))
    settings = for_size(settings, folds.different)
    max_terms = MAX_WORK / (classes + STEP_COST)
    terms_so_far = accumulate(len(folds.documents[i]) for i in positions)
    affordable = [i for i, terms in zip(positions, terms_so_far) if terms <= max_terms]
    result = choices.later(_fields, settings, folds.chunks(affordable))

    def fit() -> Learned | None:
        fields = result()
        return Learned(**{**fields, "settings": settings}) if fields else None

    return fit


def _fields(settings: Settings, chunks: Chunks) -> dict[str, Any] | None:
    """Plain data, which another process can send back."""
    try:
        learned = learn(chunks, unchanged, settings)
    except NoTermsError:
        return None
    return learned.fields() if learned.counts.vocabulary else None


def with_weights(stacking: Stacking, fit: Fit, sizes: Sizes) -> Stacking:
    """The stacking for classes of these sizes, with NBSVM's weights if it has a use for them."""
    stacking = stacking._replace(sizes=dict(sizes))
    svm = fit() if stacking.together.svm else None
    if svm is None:
        return stacking._replace(together=stacking.together._replace(svm=0))
    weights, biases = {}, {}
    for label in stacking.sizes:
        weights[label] = without_zeros(rounded(svm.counts.terms.get(label, {})))
        biases[label] = round(svm.stored["biases"].get(label, CLEAR_NO), 6)
    return stacking._replace(weights=weights, biases=biases)
