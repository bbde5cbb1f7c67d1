"""The lesson's `em`, a class at a time, and with each score's exponential taken only once.

    ln P(text | c) = sum of x * ln(1 + n / alpha) - (sum of x) * ln(T / alpha + V)

The first sum needs only the counts that are not 0. As in `rows.py`, one integer holds a term's
logarithms for many classes. Here the pool is scored again and again, so its x are integers too.
"""

from __future__ import annotations

import math
import sys
from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import ge, mul, sub, truediv

from naivebow.bayes import em as lesson
from naivebow.bayes.counts import Counts
from naivebow.bow.vectors import Vector
from naivebow.fast.counts import FastCounts
from naivebow.fast.vectors import weighted_sum

BLOCK = 100  # Classes in one integer, which bounds the memory.
MAX_X = 2**30 - 1  # Python multiplies fastest by up to 30 bits.
MAX_SUM = 2**62  # So that a sum fits in its field of 64 bits.


def em(
    labelled: Counts, pool: Sequence[Vector], alpha: float, rounds: int, wanted: Sequence[float]
) -> tuple[Counts, list[float]]:
    """The counts, and each class's shift."""
    counts, scorer = labelled, _PoolScorer(pool, alpha)
    odds = _Odds(scorer.columns(counts))
    shifts = _balanced(odds, [0.0] * len(labelled.labels), wanted)
    for _ in range(rounds):
        counts = _maximization(labelled, pool, odds, shifts)
        odds = _Odds(scorer.columns(counts))
        shifts = _balanced(odds, shifts, wanted)
    return counts, shifts


class _PoolScorer:
    def __init__(self, pool: Sequence[Vector], alpha: float) -> None:
        self.pool, self.alpha = pool, alpha
        self.x_unit = max((max(v.values()) for v in pool if v), default=1) / MAX_X
        scaled = (map(truediv, vector.values(), repeat(self.x_unit)) for vector in pool)
        self.xs = [array("l", map(round, xs)) for xs in scaled]
        self.largest_total = max(map(sum, self.xs), default=0) or 1

    def columns(self, counts: Counts) -> list[list[float]]:
        """For each class, the sharp score of each text."""
        labels, V = counts.labels, len(counts.vocabulary)
        is_known = counts.vocabulary.__contains__
        known = [sum(compress(v.values(), map(is_known, v))) for v in self.pool]
        belows = [math.log(counts.totals[label] / self.alpha + (V or 1)) for label in labels]
        unit = (max(belows) + 1) * self.largest_total / MAX_SUM
        columns = []
        for sums, below in zip(self._sums([counts.terms[c] for c in labels], unit), belows):
            above = map(mul, sums, repeat(lesson.SHARPNESS * unit * self.x_unit))
            columns.append(list(map(sub, above, map(mul, known, repeat(lesson.SHARPNESS * below)))))
        return columns

    def _sums(self, tables: Sequence[Vector], unit: float) -> Iterator[Sequence[int]]:
        """For each class, each text's sum of x * ln(1 + n / alpha), in the two units."""
        for start in range(0, len(tables), BLOCK):
            block, sums = tables[start : start + BLOCK], array("Q")
            rows: dict[str, int] = {}
            for i, table in enumerate(block):
                shift = 64 * (i if sys.byteorder == "little" else len(block) - 1 - i)
                for term, n in table.items():
                    field = round(math.log1p(n / self.alpha) / unit)
                    rows[term] = rows.get(term, 0) | field << shift
            for vector, xs in zip(self.pool, self.xs):
                total = sum(map(mul, map(rows.get, vector, repeat(0)), xs))
                sums.frombytes(total.to_bytes(8 * len(block), sys.byteorder))
            yield from (sums[i :: len(block)] for i in range(len(block)))


class _Odds:
    """Each text's sharp scores as multiples of its best, by class and by text."""

    def __init__(self, scores: list[list[float]]) -> None:
        best = list(map(max, zip(*scores)))
        self.columns = [list(map(math.exp, map(sub, column, best))) for column in scores]
        self.rows = list(zip(*self.columns))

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
) -> Counts:
    counts, lifts = FastCounts(), list(map(math.exp, shifts))
    per_text = odds.per_text(lifts)
    for label, lift, column in zip(labelled.labels, lifts, odds.columns):
        guesses = list(map(mul, map(mul, column, per_text), repeat(lift)))
        counted = compress(zip(pool, guesses), map(ge, guesses, repeat(lesson.MIN_PROBABILITY)))
        parts = [(vector, lesson.WEIGHT * p) for vector, p in counted]
        total = weighted_sum([(labelled.terms[label], 1), *parts])
        counts.add(total, label, labelled.documents[label] + sum(weight for _, weight in parts))
    return counts
