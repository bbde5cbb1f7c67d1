"""Score each training document with a model that has not seen it, and three uses of that."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..bayes.counts import Label
from ..bayes.scoring import log_posteriors, posteriors, winner
from ..classifier import TextClassifier
from ..engine import checks
from ..engine.learner import Learner
from ..engine.predictor import Predictor
from ..engine.tally import Tally
from .calibrating import HeldOut, fit_calibration
from .metrics import Mistake, Report
from .splitting import assign_folds


class CrossValidation(Report):
    """A `Report` on all the folds together, with three lists in the order of the input."""

    def __init__(self) -> None:
        super().__init__()
        self.folds: list[int] = []
        self.predictions: list[Label] = []
        self.probabilities: list[dict[Label, float]] = []


class _Scored(NamedTuple):
    classes: list[Label]  # Those of its fold's model, which may lack a very rare one.
    known: int
    scores: list[float]


class _Folds:
    """Documents, tokenized once, dealt into folds, and each scored by the other folds."""

    def __init__(
        self, model: TextClassifier, texts: Any, labels: Any, folds: int, seed: int
    ) -> None:
        if not isinstance(model, TextClassifier):
            raise checks.InputTypeError(
                f"model must be a TextClassifier, got {type(model).__name__}"
            )
        folds, seed = checks.whole_number(folds, "folds", 2), checks.whole_number(seed, "seed", 0)
        self.settings, analyze = model._prepare()
        self.texts, self.labels = checks.example_lists(texts, labels)
        if len(self.texts) < 2:
            raise ValueError("got 1 document; holding one out takes at least 2")
        seen: dict[str, str] = {}  # So that all documents share one str for a term.
        self.terms = [list(map(seen.setdefault, t, t)) for t in map(analyze, self.texts)]
        self.fold_of = assign_folds(self.texts, self.labels, folds, seed)
        self.whole = Learner.fitted(self.settings, self._chunks(range(len(self.texts))), list)
        scored = {}
        for held, learner in self._without_each_fold():
            predictor = Predictor(learner, self.settings)
            for i in held:
                terms = self.terms[i]
                scored[i] = _Scored(
                    predictor.labels, predictor.known(terms), predictor.scores(terms)
                )
        self.scored = [scored[i] for i in range(len(self.texts))]

    def _without_each_fold(self) -> Iterator[tuple[list[int], Learner]]:
        for fold in sorted(set(self.fold_of)):
            held = [i for i, own in enumerate(self.fold_of) if own == fold]
            if self.settings.weighting == "tfidf":  # Its idf must not see the fold.
                others = [i for i, own in enumerate(self.fold_of) if own != fold]
                yield held, Learner.fitted(self.settings, self._chunks(others), list)
            else:
                tally = Tally(self.settings).read(self._chunks(held), list)
                self.whole.subtract(tally)
                yield held, self.whole
                self.whole.add(tally)

    def _chunks(self, positions: Iterable[int]) -> list[tuple[list[Any], list[Label]]]:
        return [([self.terms[i] for i in positions], [self.labels[i] for i in positions])]

    def held_out(self) -> dict[int, HeldOut]:
        """The documents whose own label their fold's model had. A class it lacked comes last."""
        classes, held = self.whole.counts.labels, {}
        position = {label: i for i, label in enumerate(classes)}
        for i, (label, (own, known, scores)) in enumerate(zip(self.labels, self.scored)):
            if not all(map(math.isfinite, scores)):
                raise ValueError(
                    "infinite scores cannot be calibrated; use alpha and priors above 0"
                )
            if label in own:
                by_label, worst = dict(zip(own, scores)), min(scores)
                held[i] = HeldOut(position[label], known, [by_label.get(c, worst) for c in classes])
        return held


def cross_validate(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    folds: int = 10,
    seed: int = 0,
) -> CrossValidation:
    """Predict each fold from the others, with `model`'s settings. `model` is not changed.

    The result is that of fitting once for each fold, but the fold is simply subtracted.

    >>> texts = ["warm tea", "green tea", "cold milk", "goat milk"]
    >>> cross_validate(TextClassifier(), texts, ["a", "a", "b", "b"], folds=2).accuracy
    1.0
    """
    data, report = _Folds(model, texts, labels, folds, seed), CrossValidation()
    report.folds = data.fold_of
    for label, (classes, _, scores) in zip(data.labels, data.scored):
        predicted, probabilities = classes[winner(scores)], dict(zip(classes, posteriors(scores)))
        report._add(label, predicted, probabilities[predicted])
        report.predictions.append(predicted)
        report.probabilities.append(probabilities)
    return report


def calibrate(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    folds: int = 10,
    seed: int = 0,
) -> TextClassifier:
    """Return a new model with `model`'s settings, fitted on the texts and calibrated.

    >>> texts = ["warm tea", "green tea", "cold milk", "goat milk"]
    >>> calibrate(TextClassifier(), texts, ["a", "a", "b", "b"]).predict(["milk"])
    ['b']
    """
    data = _Folds(model, texts, labels, folds, seed)
    fitted = type(model)(**model.get_params())._adopt(data.whole)
    fitted.calibration_ = fit_calibration(list(data.held_out().values()), data.whole.counts)
    return fitted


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
    data = _Folds(model, texts, labels, folds, seed)
    held, counts = data.held_out(), data.whole.counts
    apply, classes = fit_calibration(list(held.values()), counts).on(counts), counts.labels
    suspects = []
    for i, (answer, known, scores) in held.items():
        logs = log_posteriors(apply(known, scores))
        best = winner(logs)
        if known and best != answer:
            suspect = Mistake(
                i, data.texts[i], classes[answer], classes[best], math.exp(logs[best])
            )
            suspects.append((logs[answer] - logs[best], suspect))
    return [suspect for _, suspect in sorted(suspects)]
