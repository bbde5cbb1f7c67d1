"""Three uses of scores on held-out folds: judging, calibrating, and finding wrong labels."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable

from ..bayes.counts import Counts, Label
from ..bayes.scoring import log_posteriors, posteriors, winner
from ..classifier import TextClassifier, checked_model, core_of, untrained
from ..engine import checks
from .fit_calibration import fit_calibration
from .folds import Folds, Scored, held_out
from .metrics import Mistake, Report, tally_answer
from .splitting import assign_folds, fair_folds, usual_size

SMALL_CLASS = 10  # Texts. A larger class hardly misses one.
FEWEST_TO_CALIBRATE = 5


class CrossValidation(Report):
    """A `Report` on all the folds together, with three lists in the order of the input."""

    def __init__(self) -> None:
        super().__init__()
        self.folds: list[int] = []
        self.predictions: list[Label] = []
        self.probabilities: list[dict[Label, float]] = []


def _scored(
    model: TextClassifier, texts: list[str], labels: list[Label], folds: int, seed: int
) -> tuple[Folds, dict[int, Scored]]:
    settings = core_of(untrained(checked_model(model))).checked()[0]
    folds, seed = checks.whole_number(folds, "folds", 2), checks.whole_number(seed, "seed", 0)
    if len(texts) < 2:
        raise ValueError("got 1 document; holding one out takes at least 2")
    data = Folds(settings, texts, labels, assign_folds(texts, labels, folds, seed))
    [scored] = data.scored([settings.estimation], sorted(set(data.fold_of)))
    return data, dict(sorted(scored.items()))


def cross_validate(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    folds: int = 10,
    seed: int = 0,
) -> CrossValidation:
    """Predict each fold from the others, with `model`'s settings. `model` is not changed.

    >>> texts = ["warm tea", "green tea", "cold milk", "goat milk"]
    >>> cross_validate(TextClassifier(), texts, ["a", "a", "b", "b"], folds=2).accuracy
    1.0
    """
    data, scored = _scored(model, *checks.example_lists(texts, labels), folds, seed)
    _warn_of_small_classes(data.labels, len(set(data.fold_of)))
    report = CrossValidation()
    report.folds = data.fold_of
    for label, (classes, known, scores) in zip(data.labels, scored.values()):
        predicted, probabilities = classes[winner(scores)], dict(zip(classes, posteriors(scores)))
        tally_answer(report, label, predicted, probabilities[predicted], known > 0)
        report.predictions.append(predicted)
        report.probabilities.append(probabilities)
    return report


def _warn_of_small_classes(labels: list[Label], folds: int) -> None:
    """A fold that takes a text from some classes, and none from the others, is unfair to it."""
    size = usual_size(labels)
    if size < min(folds, SMALL_CLASS):
        fix = f"pass folds={size}, or label more texts" if size > 1 else "label more texts"
        warnings.warn(
            f"many classes have only {size} or fewer texts, so holding one out leaves its class "
            f"behind the others, and this estimate is too low; {fix}",
            stacklevel=3,
        )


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
    texts, labels = checks.example_lists(texts, labels)
    folds = fair_folds(labels, checks.whole_number(folds, "folds", 2))
    data, scored = _scored(model, texts, labels, folds, seed)
    warn_of_class_prior(model.class_prior)
    if usual_size(labels) < FEWEST_TO_CALIBRATE:
        warnings.warn(
            f"many classes have fewer than {FEWEST_TO_CALIBRATE} texts, which is too little to "
            "calibrate on, so do not trust these probabilities; label more texts",
            stacklevel=2,
        )
    learned, held = data.whole, list(held_out(scored, labels).values())
    learned.calibration = fit_calibration(held, learned.counts, data.settings.estimation)
    fitted = untrained(model)
    core_of(fitted).replace(learned)
    return fitted


def warn_of_class_prior(class_prior: object) -> None:
    """A calibrated model cannot keep one."""
    if class_prior is not None:
        warnings.warn(
            "calibration fits the priors to these labels, so class_prior is undone; remove it",
            stacklevel=3,
        )


def suspect_labels(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    folds: int = 10,
    seed: int = 0,
) -> list[Mistake]:
    """List the documents that the others would label differently, likeliest error first.

    >>> texts = [f"tea {n}" for n in range(9)] + [f"milk {n}" for n in range(9, 18)]
    >>> labels = ["a"] * 8 + ["b"] * 10
    >>> [(s.text, s.label, s.predicted) for s in suspect_labels(TextClassifier(), texts, labels)]
    [('tea 8', 'b', 'a')]
    """
    texts, labels = checks.example_lists(texts, labels)
    data, scored = _scored(model, texts, labels, folds, seed)
    held, counts = held_out(scored, labels), Counts([{}] * len(labels), labels)
    calibration = fit_calibration(list(held.values()), counts, data.settings.estimation)
    apply, classes = calibration.on(counts), counts.labels
    suspects = []
    for i, (answer, known, scores) in held.items():
        logs = log_posteriors(apply(known, scores))
        best = winner(logs)
        if known and best != answer:
            suspect = Mistake(i, texts[i], classes[answer], classes[best], math.exp(logs[best]))
            suspects.append((logs[answer] - logs[best], suspect))
    return [suspect for _, suspect in sorted(suspects)]
