"""What `predict` says of each record."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Callable, NamedTuple

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, core_of
from naivebow.engine.decisions import Classification, checked_costs
from naivebow.tagger import TextTagger, answers
from naivebow.tools.cli.console import message
from naivebow.tools.cli.data import label_named
from naivebow.tools.cli.models import FOR_ONE_LABEL, Model, refuse_flags
from naivebow.tools.readers import tag_cells
from naivebow.tools.readers.lines import Record


class Answer(NamedTuple):
    """What is said of one record, in each of the three forms."""

    line: list[Label]
    fields: dict[str, object]  # For JSON.
    cells: dict[str, object]  # For a table, by their titles.


Answering = Callable[[list[Record]], Iterator[Answer]]


def answering(model: Model, arguments: Namespace) -> Answering:
    """Check the flags for this kind of model."""
    if isinstance(model, TextClassifier):
        refuse_flags(arguments, "--threshold", "is for a tagger; use --min-confidence")
        return _Classifying(model, arguments)
    refuse_flags(arguments, "--min-confidence --cost", f"{FOR_ONE_LABEL}; use --threshold")
    return lambda records: _tagging(records, model, arguments)


def _tagging(records: list[Record], tagger: TextTagger, arguments: Namespace) -> Iterator[Answer]:
    found = answers(tagger, [record.text for record in records], arguments.threshold, arguments.top)
    for (tags, scores), record in zip(found, records):
        yield _tagged(record, tags, scores, arguments)


def _tagged(
    record: Record, tags: list[Label], scores: dict[Label, float], arguments: Namespace
) -> Answer:
    listed = ", ".join(f"{scores[tag]:.3f}" for tag in tags)
    if not record.is_readable:
        tags, listed = [], ""
    elif not tags and arguments.otherwise is not None:
        tags = [arguments.otherwise]
    scores = dict(islice(scores.items(), arguments.top))
    cells: dict[str, object] = {"tags": tag_cells.joined(tags), "scores": listed}
    return Answer(tags, {"tags": tags, "scores": scores}, cells)


class _Classifying:
    """From records to their answers. A mail that could not be read gets no label."""

    def __init__(self, model: TextClassifier, arguments: Namespace) -> None:
        self.threshold, self.top = arguments.min_confidence, arguments.top
        self.costs = costs_of(arguments, model)
        self.otherwise = label_named(arguments.otherwise, model)
        if self.threshold:
            _warn_unless_calibrated("--min-confidence", model)
        with core_of(model).read() as predictor:  # No one else has this model, to write to it.
            self.predictor = predictor

    def __call__(self, records: list[Record]) -> Iterator[Answer]:
        texts = [record.text for record in records]
        found = self.predictor.classify(texts, self.threshold or 0, self.costs)
        return map(self._answer, records, found)

    def _answer(self, record: Record, answer: Classification) -> Answer:
        ranked = self._ranked(answer)
        fields: dict[str, object] = answer._asdict()
        cells: dict[str, object] = {}
        for rank, (label, probability) in enumerate(ranked, 1):
            suffix = f"_{rank}" if rank > 1 else ""
            cells.update({f"label{suffix}": label, f"probability{suffix}": f"{probability:.6f}"})
        line = [label for label, _ in ranked]
        if answer.label is None:
            line = [self.otherwise] if self.otherwise is not None and record.is_readable else []
        fields["label"] = cells["label"] = line[0] if line else None
        if self.top:
            fields["top"] = answer.top(self.top)
            fields["probabilities"] = dict(ranked)
            if self.threshold is not None or self.otherwise is not None:
                cells["best_guess"] = ranked[0][0]
        if not record.is_readable:
            cells = dict.fromkeys(cells)
        return Answer(line, fields, cells)

    def _ranked(self, answer: Classification) -> list[tuple[Label, float]]:
        """The chosen label, if there is one, and then the likeliest of the others."""
        if answer.label is not None and not self.top:
            return [(answer.label, answer.probabilities[answer.label])]
        top = answer.top(self.top or 1)
        if answer.label is None:
            return top
        others = [pair for pair in top if pair[0] != answer.label]
        return [(answer.label, answer.probabilities[answer.label]), *others][: len(top)]


def costs_of(arguments: Namespace, model: TextClassifier) -> dict[Label, float] | None:
    """What --cost says, checked against the model's labels."""
    if not arguments.cost:
        return None
    costs = {label_named(name, model): cost for name, cost in arguments.cost}
    if len(costs) < len(set(arguments.cost)):
        raise ValueError("--cost gives one label two costs; leave one out")
    checked_costs(costs, model.classes_)
    _warn_unless_calibrated("--cost", model)
    return costs


def _warn_unless_calibrated(flag: str, model: TextClassifier) -> None:
    if not core_of(model).fitted().is_calibrated:
        problem = f"{flag} means little on a model that is not calibrated"
        message(f"warning: {problem}; train it on more texts, and without --no-tune")
