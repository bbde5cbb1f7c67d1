"""The lesson's `em`, a class at a time, and with each score's exponential taken only once."""

import math
from collections.abc import Sequence
from itertools import compress, repeat
from operator import ge, mul, sub, truediv

from naivebow.bayes import Multinomial
from naivebow.bayes import em as lesson
from naivebow.bayes.counts import Counts
from naivebow.bayes.linear import NaiveBayesTable
from naivebow.bow.vectors import Vector
from naivebow.engine.scorers import unchanged
from naivebow.fast.counts import FastCounts
from naivebow.fast.scoring import FastScorer
from naivebow.fast.vectors import weighted_sum


def em(
    labelled: Counts, pool: Sequence[Vector], alpha: float, rounds: int, wanted: Sequence[float]
) -> tuple[Counts, list[float]]:
    """The counts, and each class's shift."""
    counts = FastCounts()
    for label in labelled.labels:
        counts.add(labelled.terms[label], label, labelled.documents[label])
    odds = _Odds(counts, pool, alpha)
    shifts = _balanced(odds, [0.0] * len(labelled.labels), wanted)
    for _ in range(rounds):
        counts = _maximization(labelled, pool, odds, shifts)
        odds = _Odds(counts, pool, alpha)
        shifts = _balanced(odds, shifts, wanted)
    return counts, shifts


class _Odds:
    """Each text's sharp scores as multiples of its best, by class and by text."""

    def __init__(self, counts: Counts, pool: Sequence[Vector], alpha: float) -> None:
        model = Multinomial(counts, alpha, priors=dict.fromkeys(counts.labels, (1, 1)))
        self.rows = []
        scorer = FastScorer(NaiveBayesTable(model), "tfidf", unchanged)
        for _, scores in scorer.scores(pool, unchanged):
            gaps = map(sub, scores, repeat(max(scores)))
            self.rows.append(list(map(math.exp, map(mul, gaps, repeat(lesson.SHARPNESS)))))
        self.columns = list(zip(*self.rows)) or [()] * len(counts.labels)

    def per_text(self, lifts: list[float]) -> list[float]:
        """For each text, what turns odds times lift into a probability."""
        totals = map(sum, map(map, repeat(mul), self.rows, repeat(lifts)))
        return list(map(truediv, repeat(1.0), totals))


def _balanced(odds: _Odds, shifts: list[float], shares: Sequence[float]) -> list[float]:
    shifts = shifts[:]
    for _ in range(lesson.BALANCING_STEPS):
        lifts = list(map(math.exp, shifts))
        per_text = odds.per_text(lifts)
        for i, (share, column) in enumerate(zip(shares, odds.columns)):
            got = lifts[i] * sum(map(mul, column, per_text))
            shifts[i] += math.log((share * len(per_text) + 1) / (got + 1))
    return shifts


def _maximization(
    labelled: Counts, pool: Sequence[Vector], odds: _Odds, shifts: list[float]
) -> FastCounts:
    counts, lifts = FastCounts(), list(map(math.exp, shifts))
    per_text = odds.per_text(lifts)
    for label, lift, column in zip(labelled.labels, lifts, odds.columns):
        guesses = list(map(mul, map(mul, column, per_text), repeat(lift)))
        counted = compress(zip(pool, guesses), map(ge, guesses, repeat(lesson.MIN_PROBABILITY)))
        parts = [(vector, lesson.WEIGHT * p) for vector, p in counted]
        total = weighted_sum([(labelled.terms[label], 1), *parts])
        counts.add(total, label, labelled.documents[label] + sum(weight for _, weight in parts))
    return counts
