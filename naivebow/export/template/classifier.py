"""What a program calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from naivebow.bayes.scoring import posteriors, winner
from naivebow.export.template.inputs import checked, input_lines, write_line
from naivebow.export.template.model import LABELS, Label
from naivebow.export.template.scores import knows_any, log_scores
from naivebow.export.template.terms import terms_of

classes_ = list(LABELS)


class Classification(NamedTuple):
    """One text's label, or None if the model abstained, and each label's probability."""

    label: Label | None
    probabilities: dict[Label, float]


def predict(texts: Iterable[str]) -> list[Label]:
    """The best label for each text."""
    return [LABELS[winner(log_scores(terms_of(text)))] for text in checked(texts)]


def predict_proba(texts: Iterable[str]) -> list[list[float]]:
    """P(class | text): a row for each text, in the order of `classes_`."""
    return [posteriors(log_scores(terms_of(text))) for text in checked(texts)]


def classify(text: str, min_confidence: float = 0.0) -> Classification:
    """Label one text, or abstain if no word is known or the label is not likely enough."""
    if not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence must be from 0 to 1, got {min_confidence!r}")
    terms = terms_of(text)
    scores = log_scores(terms)
    best, probabilities = winner(scores), posteriors(scores)
    is_sure = knows_any(terms) and probabilities[best] >= min_confidence
    return Classification(LABELS[best] if is_sure else None, dict(zip(LABELS, probabilities)))


def main() -> None:
    """Label each line of standard input. Where the model abstains, write an empty line."""
    for line in input_lines():
        label = classify(line).label
        write_line([] if label is None else [label])
