"""Give a text that comes again and again the odds that its labels show.

Held-out texts stand for new ones, so they say nothing about a text that the model has seen many
times. A line of a bank statement may be "office" 570 times and "food" 430 times. Where the model's
probabilities are far from such shares, the corrections of that text's terms are moved until they
agree. A term that few other texts have moves most, so that those texts hardly notice.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from ..bayes.corrections import Corrections
from ..bayes.counts import Label
from ..bayes.scoring import log_posteriors
from ..bow.vectors import Vector, dot
from ..engine.learned import Learned
from ..engine.predictor import Predictor
from ..evaluation.folds import Folds

PASSES = 20  # Texts that share terms disturb each other, so it may take several.
CHANCE = 4.0  # Labels that are less surprising than this may be chance, and need no correction.
LARGEST_CHANGE = 20.0  # Of one weight.

Changes = dict[str, dict[int, float]]  # For each term: from a class's position to its change.


def correct_repeats(learned: Learned, folds: Folds) -> Corrections | None:
    """The corrections of a calibrated model, with these changes."""
    predictor, labels = Predictor(learned, list), learned.counts.labels
    repeated = _repeated(folds, labels)
    df = Counter(chain.from_iterable(map(set, folds.terms))) if repeated else Counter()
    scores = dict(zip(repeated, predictor.all_scores(list(repeated))))
    changes: Changes = {}
    for _ in range(PASSES):
        is_settled = True
        for terms, copies in repeated.items():
            slope = predictor.line(list(terms))[0]
            x = predictor.model.exponents(predictor.vector(list(terms)))
            logs = log_posteriors(_changed(scores[terms], slope, x, changes))
            if x and _surprise(copies, logs) > CHANCE:
                is_settled = False
                for c, shift in _shifts(copies, logs).items():
                    _spread(shift / slope, c, x, df, changes)
        if is_settled:
            break
    return _with_changes(learned.corrections, changes, labels)


def _repeated(folds: Folds, labels: list[Label]) -> dict[tuple[str, ...], Counter[int]]:
    """For each document that came more than once: how often it had each class."""
    position = {label: c for c, label in enumerate(labels)}
    found: dict[tuple[str, ...], Counter[int]] = defaultdict(Counter)
    for terms, label, n in zip(folds.terms, folds.labels, folds.copies):
        found[terms][position[label]] += n
    return {terms: copies for terms, copies in found.items() if sum(copies.values()) > 1}


def _changed(scores: Sequence[float], slope: float, x: Vector, changes: Changes) -> list[float]:
    scores = list(scores)
    for term in filter(changes.__contains__, x):
        for c, change in changes[term].items():
            scores[c] += slope * change * x[term]
    return scores


def _surprise(copies: Counter[int], logs: list[float]) -> float:
    """ln of how much likelier the labels are under their own shares than under the model.

    >>> round(_surprise(Counter({0: 9, 1: 1}), [math.log(0.5)] * 2), 2)
    3.68
    """
    total = sum(copies.values())
    return math.fsum(n * (math.log(n / total) - logs[c]) for c, n in copies.items())


def _shifts(copies: Counter[int], logs: list[float]) -> dict[int, float]:
    """What to add to the scores of the text's classes. The others keep at most one copy's worth."""
    total = sum(copies.values())
    others = math.fsum(math.exp(log) for c, log in enumerate(logs) if c not in copies)
    left = min(others, 1 / (total + 1))
    lift = math.log(others / left) if others else 0.0
    return {c: math.log((1 - left) * n / total) - logs[c] + lift for c, n in copies.items()}


def _spread(shift: float, c: int, x: Vector, df: Vector, changes: Changes) -> None:
    """Change the weights so that the sum of w * x moves by `shift`."""
    parts = {term: x[term] / df[term] for term in x}
    step = shift / dot(parts, x)
    for term, part in parts.items():
        own = changes.setdefault(term, {})
        own[c] = max(-LARGEST_CHANGE, min(own.get(c, 0) + step * part, LARGEST_CHANGE))


def _with_changes(
    corrections: Corrections | None, changes: Changes, labels: list[Label]
) -> Corrections | None:
    if changes and corrections is None:
        corrections = Corrections(1.0, {c: {} for c in labels}, dict.fromkeys(labels, 0.0))
    for term, own in changes.items():
        for c, change in own.items():
            assert corrections is not None
            corrections.weights[labels[c]][term] = corrections.weight(term, labels[c]) + change
    return corrections
