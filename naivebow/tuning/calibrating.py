"""Two uses of a calibration for given settings: a calibrated model, and a list of wrong labels."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable

from ..bayes.counts import Counts, Label
from ..bayes.model import shares
from ..bayes.scoring import log_posteriors, winner
from ..classifier import TextClassifier, restored
from ..engine import checks
from ..engine.candidates import WORDS_AND_PAIRS
from ..engine.splitting import fair_folds, usual_size
from ..evaluation.cross_validation import score_folds, settings_of_model
from ..evaluation.figures import Mistake
from .fit_calibration import DAMPINGS, fit_calibration, held_out, without_prior

FEWEST_TO_CALIBRATE = 5
# For finding wrong labels where no model is given: the usual terms, at a middling alpha.
SUSPECT_SETTINGS = {**WORDS_AND_PAIRS, "variant": "complement", "alpha": 0.3}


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
    data, scored = score_folds(without_prior(settings), texts, labels, folds, seed)
    if usual_size(labels) < FEWEST_TO_CALIBRATE:
        warnings.warn(
            f"many classes have fewer than {FEWEST_TO_CALIBRATE} texts, which is too little to "
            "calibrate on, so do not trust these probabilities; label more texts",
            stacklevel=2,
        )
    learned, priors = data.whole, shares(data.whole.counts)
    held = held_out(scored, labels, list(priors))
    learned.settings = settings
    learned.calibration = fit_calibration(list(held.values()), priors, DAMPINGS)
    return restored(type(model), learned)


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
    settings, (texts, labels) = settings_of_model(model), checks.example_lists(texts, labels)
    _, scored = score_folds(without_prior(settings), texts, labels, folds, seed)
    priors = shares(Counts([{}] * len(labels), labels))
    classes, suspects = list(priors), []
    held = held_out(scored, labels, classes)
    calibrated = fit_calibration(list(held.values()), priors, DAMPINGS).on(priors)
    for i, (answer, known, scores) in held.items():
        logs = log_posteriors(calibrated(known, scores))
        best = winner(logs)
        if known and best != answer:
            suspect = Mistake(i, texts[i], classes[answer], classes[best], math.exp(logs[best]))
            suspects.append((logs[answer] - logs[best], suspect))
    return [suspect for _, suspect in sorted(suspects)]
