"""Fit NBSVM for a tuned model, on as many of its texts as a limit allows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from naivebow.bayes.corrections import Corrections
from naivebow.bayes.counts import Label
from naivebow.bayes.nbsvm import NBSVM
from naivebow.engine.learned import Learned
from naivebow.engine.learning import Chunks, learn, unchanged
from naivebow.engine.settings import Settings
from naivebow.engine.variants import Estimation
from naivebow.evaluation.folds import Folds
from naivebow.tuning.terms import Params

ALPHA = 0.1  # Little smoothing leaves the terms of a rare class their large ratios.
# A fit costs about terms * (classes + STEP_COST): each class reads each term, and some take a step.
STEP_COST = 100
MAX_WORK = 1_000_000_000  # About a minute.
# Among so many texts, others take the steps that one leaves out. So a rougher fit is as accurate.
MIN_TEXTS_FOR_ROUGH = 300
ROUGH_NBSVM = partial(NBSVM, tolerance=0.3, passes=3)
# Among so many, a term that only one text has gets no weight. A new text seldom has such a term.
MIN_TEXTS_TO_PRUNE = 1000
WEIGHT_STEP = 2**-8  # A weight is rounded to a multiple of this. More digits change no answer.


def suits(given: Params) -> bool:
    """Naming a variant asks for that variant alone, and NBSVM reads only some weightings."""
    weightings = Estimation("nbsvm").traits.weightings
    return "variant" not in given and given.get("weighting", "sublinear") in weightings


def for_size(settings: Settings, texts: int) -> Settings:
    """The settings with which to fit NBSVM on so many different texts."""
    if texts >= MIN_TEXTS_FOR_ROUGH and settings.estimation.variant == "nbsvm":
        settings = settings._replace(estimation=settings.estimation._replace(variant=ROUGH_NBSVM))
    if texts >= MIN_TEXTS_TO_PRUNE and settings.pruning.keeps_all:
        settings = settings._replace(pruning=settings.pruning._replace(min_df=2))
    return settings


def fit_each(
    folds: Folds, parts: list[Sequence[int]], map_: Callable[..., Iterable[Any]]
) -> Iterator[Learned | None]:
    """NBSVM's weights from each part of the documents, or None if that part has no term."""
    settings = folds.settings._replace(estimation=Estimation("nbsvm", ALPHA))
    settings = for_size(settings, len(set(map(id, folds.documents))))
    max_terms = MAX_WORK / (len(set(folds.labels)) + STEP_COST)

    def within_limit(positions: Sequence[int]) -> Chunks:
        sizes = accumulate(len(folds.documents[i]) for i in positions)
        return folds.chunks([i for i, size in zip(positions, sizes) if size <= max_terms])

    results = map_(partial(_fields, settings), map(within_limit, parts))
    return (fields and Learned(**{**fields, "settings": settings}) for fields in results)


def _fields(settings: Settings, chunks: Chunks) -> dict[str, Any] | None:
    """Plain data, which another process can send back."""
    try:
        learned = learn(chunks, unchanged, settings)
    except ValueError:  # Pruning left no term.
        return None
    return learned.fields() if learned.counts.vocabulary else None


def rounded(weights: dict[str, float]) -> dict[str, float]:
    """The weights as a file keeps them."""
    return {term: round(w / WEIGHT_STEP) * WEIGHT_STEP for term, w in weights.items()}


def corrections(svm: Learned, labels: list[Label]) -> Corrections:
    """A class that is too rare to be among NBSVM's texts gets a clear no."""
    weights, biases = {}, {}
    for label in labels:
        weights[label] = {t: w for t, w in rounded(svm.counts.terms.get(label, {})).items() if w}
        biases[label] = round(svm.stored["biases"].get(label, -1.0), 6)
    return Corrections(1.0, weights, biases)
