"""Accuracy, precision, recall, F1, and whether the probabilities can be believed."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, overload

from ..bayes.counts import Label
from ..bayes.scoring import posteriors
from ..classifier import TextClassifier, checked_model, core_of
from ..engine import checks
from ..engine.decisions import Costs, cheapest, checked_costs
from ..render.table import Shown
from ..tagger import TextTagger
from .class_metrics import ClassMetrics
from .confidences import Confidences
from .tables import LARGEST_MATRIX, report_tables
from .tag_report import TagReport, evaluate_tags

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


class Report(Shown):
    """Predictions, tallied against the right labels. Print it, or read its attributes."""

    costs: Costs | None = None

    def __init__(self) -> None:
        self.confusion: Counter[tuple[Label, Label]] = Counter()  # (label, predicted): documents
        self.mistakes: list[Mistake] = []
        self._bins = [[0.0, 0.0, 0.0] for _ in range(BINS)]
        self._confidences = Confidences()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_confidences": Confidences(), **state})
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
        return sum(n for (a, b), n in self.confusion.items() if a == b) / self.documents

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest label."""
        return max(metrics.support for metrics in self.classes.values()) / self.documents

    @property
    def classes(self) -> dict[Label, ClassMetrics]:
        """Precision, recall and F1 for each label."""
        deserved: Counter[Label] = Counter()
        given: Counter[Label] = Counter()
        for (label, predicted), n in self.confusion.items():
            deserved[label] += n
            given[predicted] += n
        return {
            c: ClassMetrics.of(self.confusion[c, c], given[c], deserved[c]) for c in self.labels
        }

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
        return (
            Coverage(threshold, answered / self.documents, right / answered) if answered else None
        )

    def threshold_for(self, accuracy: float) -> float | None:
        """The lowest `min_confidence` at which answers to new texts should be so often right.

        It leaves room for chance, and holds nine times in ten. It is None if no threshold is that
        good, or if there were too few texts to tell.

        >>> report = measure(["a"] * 100, list("aaaab") * 20, [0.9, 0.9, 0.8, 0.8, 0.7] * 20)
        >>> report.threshold_for(0.7), report.threshold_for(0.9), report.threshold_for(0.99)
        (0.0, 0.8, None)
        """
        return self._confidences.lowest_for(checks.number(accuracy, "accuracy", high=1))

    def thresholds(self) -> dict[float, Coverage | None]:
        """For a few accuracies, the threshold, written briefly, and what it would do."""
        found = {accuracy: self.threshold_for(accuracy) for accuracy in ACCURACIES}
        return {
            accuracy: None if own is None else self._coverage_at(self._confidences.brief(own))
            for accuracy, own in found.items()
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
            "coverage": [row._asdict() for row in self.coverage],
            "thresholds": [
                {"wanted": wanted, **row._asdict()}
                for wanted, row in self.thresholds().items()
                if row
            ],
            "mistakes": [mistake._asdict() for mistake in self.mistakes],
        }

    def commonest_confusions(self) -> list[tuple[Label, Label, int]]:
        """(label, predicted, documents), for when the matrix is too large to read."""
        wrong = sorted((-n, a, b) for (a, b), n in self.confusion.items() if a != b)
        return [(a, b, -n) for n, a, b in wrong[:LARGEST_MATRIX]]

    def parts(self) -> Iterable[Shown]:
        """Its tables."""
        return report_tables(self).values()


def tally_answer(
    report: Report, label: Label, predicted: Label, confidence: float | None, is_known: bool = True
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


def measure(
    labels: Iterable[Label],
    predictions: Iterable[Label],
    confidences: Iterable[float] | None = None,
) -> Report:
    """Compare any classifier's predictions with the right labels.

    >>> report = measure(["a", "a", "a", "b"], ["a", "a", "b", "b"])
    >>> report.accuracy, report.baseline, report.classes["b"].precision
    (0.75, 0.75, 0.5)
    """
    right = checks.labels(list(checks.iterate(labels, "labels")))
    first, whose = next(iter(right), None), "the right labels are like"
    given = checks.labels(list(checks.iterate(predictions, "predictions")), first, whose=whose)
    sure: list[float | None] = [None] * len(right)
    if confidences is not None:
        sure = [checks.number(confidence, "each confidence", high=1) for confidence in confidences]
    if not right or not len(right) == len(given) == len(sure):
        raise ValueError(
            f"got {len(right)} labels and {len(given)} predictions; pass the same number, "
            "at least one, and as many confidences if you give any"
        )
    report = Report()
    for label, predicted, confidence in zip(right, given, sure):
        tally_answer(report, label, predicted, confidence)
    return report


@overload
def evaluate(model: TextTagger, texts: Iterable[str], labels: Iterable[Label]) -> TagReport: ...
@overload
def evaluate(
    model: TextClassifier,
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    mistakes: int = 0,
    costs: Costs | None = None,
) -> Report: ...
def evaluate(
    model: TextClassifier | TextTagger,
    texts: Iterable[str],
    labels: Iterable[Label],
    *,
    mistakes: int = 0,
    costs: Costs | None = None,
) -> Report | TagReport:
    """Judge a model on a stream of documents, keeping its most confident `mistakes`.

    A tagger takes a list of tags for each text, and gets a report of its own.

    >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
    >>> report = evaluate(model, ["tea", "cold tea milk"], ["a", "a"], mistakes=1)
    >>> report.accuracy, report.mistakes[0].text
    (0.5, 'cold tea milk')
    """
    if not isinstance(model, TextTagger):
        return _judged(model, texts, labels, checks.whole_number(mistakes, "mistakes", 0), costs)
    if mistakes or costs:
        raise ValueError("mistakes and costs are for one label on each text; leave them out")
    return evaluate_tags(model, texts, labels)


def _judged(
    model: TextClassifier, texts: object, labels: object, mistakes: int, costs: Costs | None
) -> Report:
    report, position = Report(), 0
    worst: list[tuple[float, float, int, Mistake]] = []
    with core_of(checked_model(model)).read() as predictor:
        classes, with_no_word = predictor.labels, predictor.scores([])
        listed = checked_costs(costs, classes)
        report.costs = dict(zip(classes, listed)) if listed else None
        for chunk, answers in checks.examples(texts, labels, classes[0]):
            all_scores = predictor.all_scores(chunk)
            for text, label, scores in zip(chunk, answers, all_scores):
                best = cheapest(scores, listed)
                confidence = posteriors(scores)[best]
                tally_answer(report, label, classes[best], confidence, scores != with_no_word)
                if mistakes and label != classes[best]:
                    # Confidence often rounds to 1, so the lead over the runner-up ranks them.
                    lead = scores[best] - max(scores[:best] + scores[best + 1 :], default=0)
                    mistake = Mistake(position, text, label, classes[best], confidence)
                    push = heapq.heappush if len(worst) < mistakes else heapq.heappushpop
                    push(worst, (confidence, lead, -position, mistake))
                position += 1
    if not position:
        raise ValueError("got 0 documents to evaluate; pass at least one text and its label")
    report.mistakes = [entry[-1] for entry in sorted(worst, reverse=True)]
    return report
