"""Accuracy, precision, recall, F1, and whether the probabilities can be believed."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from naivebow.bayes.counts import Label
from naivebow.engine import checks
from naivebow.engine.decisions import Costs
from naivebow.evaluation.class_metrics import ClassMetrics
from naivebow.evaluation.confidences import Confidences

MAX_MATRIX = 30  # Classes. Past this, only the commonest confusions are listed.
BINS = 10
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999)
ACCURACIES = (0.8, 0.9, 0.95, 0.99)  # A report shows the threshold for each.


class Bin(NamedTuple):
    """The predictions whose confidence fell in one tenth of the scale."""

    documents: int
    confidence: float
    accuracy: float


class Coverage(NamedTuple):
    """What `min_confidence` would do. With a threshold of 0, every text is answered."""

    threshold: float
    answered: float  # The share of the texts.
    accuracy: float  # On those.


class Mistake(NamedTuple):
    """A document whose label and prediction differ."""

    position: int  # In the input, from 0.
    text: str
    label: Label
    predicted: Label
    confidence: float  # The probability of `predicted`.


class Figures:
    """Predictions, tallied against the right labels."""

    costs: Costs | None = None

    def __init__(self) -> None:
        self.confusion: Counter[tuple[Label, Label]] = Counter()  # (label, predicted): documents
        self.mistakes: list[Mistake] = []
        self._bins = [[0.0, 0.0, 0.0] for _ in range(BINS)]
        self._confidences = Confidences()
        self._unlearned = Confidences()  # Of the answers to texts whose label the model lacks.
        self.unlearned = 0  # How many such texts there were.
        self._unlearned_labels: set[Label] = set()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({**vars(Figures()), **state})
        # Release 1.1 kept only the highest of the THRESHOLDS that each answer reached.
        for confidence, is_right in vars(self).pop("_reached", Counter()).elements():
            self._confidences.add(confidence, is_right)

    @property
    def documents(self) -> int:
        """How many documents were judged."""
        return sum(self.confusion.values())

    @property
    def labels(self) -> list[Label]:
        """Every label that was right or was predicted, sorted."""
        return sorted({label for pair in self.confusion for label in pair})

    @property
    def accuracy(self) -> float:
        """The share of right predictions."""
        return self._right() / self.documents

    def _right(self) -> int:
        return sum(n for (label, predicted), n in self.confusion.items() if label == predicted)

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest label."""
        return max(metrics.support for metrics in self.classes.values()) / self.documents

    @property
    def learned_accuracy(self) -> float | None:
        """The accuracy on the texts whose label the model has. None if there is no such text."""
        learned = self.documents - self.unlearned
        return self._right() / learned if learned else None

    @property
    def learned_baseline(self) -> float | None:
        """The accuracy on those texts of always answering their commonest label."""
        sizes = [m.support for c, m in self.classes.items() if c not in self._unlearned_labels]
        return max(sizes) / sum(sizes) if any(sizes) else None

    @property
    def classes(self) -> dict[Label, ClassMetrics]:
        """Precision, recall and F1 for each label."""
        deserved: Counter[Label] = Counter()
        given: Counter[Label] = Counter()
        for (label, predicted), n in self.confusion.items():
            deserved[label] += n
            given[predicted] += n
        right = self.confusion
        return {c: ClassMetrics.of(right[c, c], given[c], deserved[c]) for c in self.labels}

    @property
    def macro_f1(self) -> float:
        """The mean F1, in which a rare class counts as much as a common one."""
        return sum(metrics.f1 for metrics in self.classes.values()) / len(self.labels)

    @property
    def reliability(self) -> list[Bin]:
        """Confidence beside accuracy, in ten equal bins. Empty bins are left out."""
        return [Bin(int(n), confidence / n, right / n) for n, confidence, right in self._bins if n]

    @property
    def calibration_error(self) -> float | None:
        """The mean gap between confidence and accuracy, or None if no confidence was given."""
        gaps = [b.documents * abs(b.confidence - b.accuracy) for b in self.reliability]
        return sum(gaps) / self.documents if gaps else None

    @property
    def coverage(self) -> list[Coverage]:
        """For each confidence threshold that any text reaches, the share answered, and how well."""
        if not self.reliability:  # No confidence was given.
            return []
        rows = [self._coverage_at(threshold) for threshold in THRESHOLDS]
        return [Coverage(0.0, 1.0, self.accuracy), *filter(None, rows)]

    def _coverage_at(self, threshold: float) -> Coverage | None:
        right, wrong = self._confidences.reaching(threshold)
        answered = right + wrong
        share = answered / self.documents
        return Coverage(threshold, share, right / answered) if answered else None

    def turned_away(self, threshold: float) -> int:
        """How many texts with a label that the model never learned would get no answer."""
        return self.unlearned - self._unlearned.reaching(threshold)[1] if threshold else 0

    def threshold_for(self, accuracy: float) -> float | None:
        """The lowest `min_confidence` at which answers to new texts should be so often right.

        It holds with 90% confidence, or nine times in ten. It is None if no threshold is that
        good, or if there were too few texts to tell.

        >>> from naivebow import measure
        >>> report = measure(["a"] * 100, list("aaaab") * 20, [0.9, 0.9, 0.8, 0.8, 0.7] * 20)
        >>> report.threshold_for(0.7), report.threshold_for(0.9), report.threshold_for(0.99)
        (0.0, 0.8, None)
        """
        return self._confidences.lowest_for(checks.number(accuracy, "accuracy", high=1))

    def thresholds(self) -> dict[float, Coverage | None]:
        """For a few accuracies, the threshold, written briefly, and what it would do."""
        found = {accuracy: self.threshold_for(accuracy) for accuracy in ACCURACIES}
        return {
            accuracy: None
            if threshold is None
            else self._coverage_at(self._confidences.brief(threshold))
            for accuracy, threshold in found.items()
        }

    @property
    def cost(self) -> float:
        """What the mistakes cost in all: 1 each, unless `costs` were given."""
        wrong = [(label, n) for (label, answer), n in self.confusion.items() if label != answer]
        return sum((self.costs or {}).get(label, 1) * n for label, n in wrong)

    def as_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        labels = self.labels
        names = ("documents", "accuracy", "baseline", "macro_f1", "calibration_error", "cost")
        return {
            **{name: getattr(self, name) for name in names},
            "classes": {label: metrics._asdict() for label, metrics in self.classes.items()},
            "confusion": {a: {b: self.confusion[a, b] for b in labels} for a in labels},
            "unlearned": self.unlearned,
            "learned_accuracy": self.learned_accuracy,
            "learned_baseline": self.learned_baseline,
            "coverage": [self._with_turned_away(row) for row in self.coverage],
            "thresholds": [
                {"wanted": wanted, **self._with_turned_away(row)}
                for wanted, row in self.thresholds().items()
                if row
            ],
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
        }

    def _with_turned_away(self, row: Coverage) -> dict[str, float]:
        turned_away = {"turned_away": self.turned_away(row.threshold)} if self.unlearned else {}
        return {**row._asdict(), **turned_away}

    def commonest_confusions(self) -> list[tuple[Label, Label, int]]:
        """(label, predicted, documents), for when the matrix is too large to read."""
        wrong = sorted((-n, a, b) for (a, b), n in self.confusion.items() if a != b)
        return [(a, b, -n) for n, a, b in wrong[:MAX_MATRIX]]


def tally_answer(
    report: Figures, label: Label, predicted: Label, confidence: float | None, is_known: bool = True
) -> None:
    """Add one document to a report. `classify` gives no answer if no word is known."""
    report.confusion[label, predicted] += 1
    if confidence is not None:
        sums = report._bins[min(int(confidence * BINS), BINS - 1)]
        sums[0] += 1
        sums[1] += confidence
        if label == predicted:
            sums[2] += 1
        if is_known:
            report._confidences.add(confidence, label == predicted)


def tally_unlearned(report: Figures, label: Label, confidence: float, is_known: bool) -> None:
    """Note also that this document's label is not one of the model's."""
    report.unlearned += 1
    report._unlearned_labels.add(label)
    if is_known:
        report._unlearned.add(confidence, False)
