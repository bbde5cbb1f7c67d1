"""Judge a model, or any predictions, and give a report."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from typing import overload

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, checked_model, core_of
from naivebow.engine import checks
from naivebow.engine.decisions import Costs, cheapest, checked_costs
from naivebow.evaluation.figures import Figures, Mistake, tally_answer, tally_unlearned
from naivebow.evaluation.tables import report_tables
from naivebow.evaluation.tag_report import TagReport, evaluate_tags
from naivebow.render.table import Shown
from naivebow.tagger import TextTagger


class Report(Figures, Shown):
    """Print it, or read its attributes."""

    tables = report_tables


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
                confidence = predictor.scorer.posteriors_of(scores)[best]
                tally_answer(report, label, classes[best], confidence, scores != with_no_word)
                if label not in predictor.counts.documents:
                    tally_unlearned(report, label, confidence, scores != with_no_word)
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
