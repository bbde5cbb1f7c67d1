"""Two uses of a calibration for given settings: a calibrated model, and a list of wrong labels."""

import math
import warnings
from collections.abc import Iterable

from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import log_posteriors, winner
from naivebow.classifier import TextClassifier, restored
from naivebow.engine import checks
from naivebow.engine.tuned import Tuned
from naivebow.evaluation.cross_validation import settings_of_model, split_into_folds
from naivebow.evaluation.figures import Mistake
from naivebow.evaluation.folds import Folds, Scored
from naivebow.evaluation.splitting import fair_folds, usual_size
from naivebow.tuning.held_out import ANY_MODEL, HeldOut, without_prior
from naivebow.tuning.terms import PAIRS, WORDS, Params, are_long_topics

MIN_TO_CALIBRATE = 5
SUSPECT_MODEL = {"variant": "complement", "alpha": 0.3}


def calibrate(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    folds: int = 10,
    seed: int = 0,
) -> TextClassifier:
    """Return a new model with `model`'s settings, fitted on the texts and calibrated.

    >>> texts = [f"{drink} {n}" for n in range(5) for drink in ("tea", "milk")]
    >>> calibrate(TextClassifier(), texts, ["a", "b"] * 5).predict(["milk"])
    ['b']
    """
    settings, (texts, labels) = settings_of_model(model), checks.example_lists(texts, labels)
    folds = fair_folds(labels, checks.whole_number(folds, "folds", 2))
    data = split_into_folds(without_prior(settings), texts, labels, folds, seed)
    if usual_size(labels) < MIN_TO_CALIBRATE:
        warnings.warn(
            f"many classes have fewer than {MIN_TO_CALIBRATE} texts, which is too little to "
            "calibrate on, so do not trust these probabilities; label more texts",
            stacklevel=2,
        )
    tuned = Tuned(_held_out(data).stacking(has_svm=False))
    return restored(type(model), data.whole.replace(settings=settings, tuned=tuned))


def _held_out(data: Folds) -> HeldOut:
    """Score each text by the other folds."""
    scored: dict[int, Scored] = {}
    for fold in sorted(set(data.fold_of)):
        scored.update(data.cross_validated(data.inside(fold)))
    held_out = HeldOut(data)
    held_out.add(sorted(scored), scored, svm_scores={})
    return held_out


def suspect_settings(texts: list[str], labels: list[Label]) -> Params:
    """For finding wrong labels where no model is given."""
    return {**(WORDS if are_long_topics(texts, len(set(labels))) else PAIRS), **SUSPECT_MODEL}


def suspect_labels(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    folds: int = 10,
    seed: int = 0,
) -> list[Mistake]:
    """List the documents that the others would label differently, likeliest error first.

    A document's copies are among those others, so they vouch for its label.

    >>> texts = [f"tea {n}" for n in range(9)] + [f"milk {n}" for n in range(9, 18)]
    >>> labels = ["a"] * 8 + ["b"] * 10
    >>> [(s.text, s.label, s.predicted) for s in suspect_labels(TextClassifier(), texts, labels)]
    [('tea 8', 'b', 'a')]
    """
    settings, (texts, labels) = settings_of_model(model), checks.example_lists(texts, labels)
    data = split_into_folds(
        without_prior(settings), texts, labels, folds, seed, keeps_copies_together=False
    )
    held_out, suspects = _held_out(data), []
    coefficients = held_out.fitted(ANY_MODEL)
    for i, (classes, known, _) in held_out.scored.items():
        scores = held_out.scores(i, coefficients)
        best, answer = winner(scores), classes.index(labels[i])
        if known and best != answer:
            logs = log_posteriors(scores)
            suspect = Mistake(i, texts[i], labels[i], classes[best], math.exp(logs[best]))
            suspects.append((logs[answer] - logs[best], suspect))
    return [suspect for _, suspect in sorted(suspects)]
