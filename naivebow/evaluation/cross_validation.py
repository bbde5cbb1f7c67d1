"""Judge a model's settings on held-out folds."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, checked_model, core_of, untrained
from naivebow.engine import checks
from naivebow.engine.predictor import Predictor
from naivebow.engine.scorers import unchanged
from naivebow.engine.settings import Settings
from naivebow.evaluation.copies import find_copies
from naivebow.evaluation.figures import tally_answer
from naivebow.evaluation.folds import Folds
from naivebow.evaluation.metrics import Report
from naivebow.evaluation.splitting import assign_folds, spread_folds, usual_size

SMALL_CLASS = 10  # Texts. A larger class hardly misses one.

Posteriors = tuple[list[Label], Sequence[float]]  # A fold's model may lack a very rare class.


class CrossValidation(Report):
    """A `Report` on all the folds together, with three lists in the order of the input."""

    def __init__(self) -> None:
        super().__init__()
        self.folds: list[int] = []
        self.predictions: list[Label] = []
        self._posteriors: list[Posteriors] = []

    @cached_property
    def probabilities(self) -> list[dict[Label, float]]:
        """Each document's P(c|document). So many dicts are slow to make, so they wait for a use."""
        return [dict(zip(classes, row)) for classes, row in self._posteriors]


def settings_of_model(model: TextClassifier) -> Settings:
    """The settings with which it would be fitted."""
    return core_of(untrained(checked_model(model))).checked()[0]


def not_tuned(model: TextClassifier) -> TextClassifier:
    """A blank model with the same settings. Fitting it would not give what tuning gave."""
    if checked_model(model).calibration_ is not None:
        raise ValueError(
            "this model was tuned or calibrated, and fitting its settings again gives another "
            "model; read model.tuning_, or use hold_out, tune and evaluate. To judge its counts "
            "alone, pass TextClassifier(**model.get_params())"
        )
    return untrained(model)


def split_into_folds(
    settings: Settings,
    texts: list[str],
    labels: list[Label],
    folds: int,
    seed: int,
    keeps_copies_together: bool = True,
) -> Folds:
    """Give each text a fold."""
    folds, seed = checks.whole_number(folds, "folds", 2), checks.whole_number(seed, "seed", 0)
    if len(texts) < 2:
        raise ValueError("got 1 document; holding one out takes at least 2")
    keys = find_copies(texts, labels).keys
    if keeps_copies_together:
        # Every row must get an answer, so a label that has only copies of one text is spread out.
        groups = Counter(label for label, _ in set(zip(labels, keys)))
        keys = [key if groups[labels[i]] > 1 else i for i, key in enumerate(keys)]
        fold_of = assign_folds(keys, labels, folds, seed)
    else:
        fold_of = spread_folds(keys, labels, folds, seed)
    return Folds(settings, texts, labels, fold_of)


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
    settings = settings_of_model(not_tuned(model))
    data = split_into_folds(settings, *checks.example_lists(texts, labels), folds, seed)
    _warn_of_small_classes(data.labels, len(set(data.fold_of)))
    report = CrossValidation()
    report.folds = data.fold_of
    for label, (classes, row, is_known) in zip(data.labels, _held_out_posteriors(data)):
        best = row.index(max(row))
        tally_answer(report, label, classes[best], row[best], is_known)
        report.predictions.append(classes[best])
        report._posteriors.append((classes, row))
    return report


def _held_out_posteriors(data: Folds) -> list[tuple[list[Label], list[float], bool]]:
    """For each document: its fold's classes, their posteriors, and whether a word was known."""
    found = {}
    for fold in sorted(set(data.fold_of)):
        inside = data.inside(fold)
        documents = [data.documents[i] for i in inside]
        with data.without(inside) as learned:
            predictor = Predictor(learned, unchanged)
            for i, terms, row in zip(inside, documents, predictor.all_posteriors(documents)):
                found[i] = predictor.labels, row, predictor.knows_any(terms)
    return [found[i] for i in range(len(found))]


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
