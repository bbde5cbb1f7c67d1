"""The lesson's scores, at the cost of a few dict lookups for each word.

In logs, a score is a sum over the document's known terms:

    score(c) = ln start(c) + sum of (ln gain(0, c) + lift(n, c))

where the lift is what a count of n adds to a count of 0. Lifts are kept as integers, in
units of 2 ** -48. Integer sums are exact, so the result is the same, bit for bit, in any
order of the terms and whichever way they are added up: straight from the counts at first,
and from a packed table once enough work has come to pay for building one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import add, mul, sub
from typing import Any

from ..bayes.bernoulli import Bernoulli
from ..bayes.complement import Complement
from ..bayes.counts import Label
from ..bayes.model import NaiveBayes
from ..bayes.scoring import log_product, log_ratio
from ..bow.vectors import Vector
from .fast_winner import FastWinner
from .memo import Memo
from .packed_table import ONE, Lifts, PackedTable, fits_in_memory, weighted

NEAR_TIE = 1e-9
FEW_REPEATS = 3  # Up to this mean count, listing every occurrence is quicker than grouping.


class FastScorer:
    """Score documents for one model, whose counts must not change meanwhile.

    `weights`, such as the idf, multiplies each term's exponent. A method returns None
    where only the plain scorer can be trusted: with a zero factor, or near a tie.
    """

    def __init__(self, model: NaiveBayes, weights: Mapping[str, float] | None = None) -> None:
        self.counts = model.counts
        self.weights = weights
        self.table: PackedTable | None = None
        self.winner: FastWinner | None = None
        self.complement = isinstance(model, Complement)
        labels = self.counts.labels
        self.columns = [self.counts.terms[label] for label in labels]
        self.starts = [log_product(model.start({}, label)) for label in labels]
        self.usable = model.alpha > 0 and -math.inf not in self.starts
        if not self.usable:
            return
        self.unseen = [log_ratio(model.gain(0, label)) for label in labels]
        self.lifts: list[Lifts]
        if isinstance(model, Bernoulli):
            self.lifts = [_remembered(partial(_lift_by_formula, model, label)) for label in labels]
        else:
            self.lifts = [_shared_lifts(model.alpha, self.complement, bool(weights))] * len(labels)
        # A model that is asked only a few times, as between two writes, never builds one.
        self.lookups_before_table = sum(map(len, self.columns)) / 16

    def of_terms(self, terms: Collection[str], x: float = 1.0) -> list[float] | None:
        """Score a document in which each listed occurrence adds x to its term's exponent."""
        if not self.usable:
            return None
        return self._scores(self._sums(terms), x)

    def of_vector(self, vector: Vector, scale: float = 1.0) -> list[float] | None:
        """Score `scale * vector`: as a list of occurrences, or in groups of equal value."""
        if not self.usable:
            return None
        values: Collection[Any] = vector.values()
        length = sum(values)
        if isinstance(length, int) and length <= FEW_REPEATS * len(vector):
            return self.of_terms(list(chain.from_iterable(map(repeat, vector, values))), scale)
        groups: dict[float, list[str]] = {}
        for term, x in vector.items():
            groups.setdefault(x, []).append(term)
        lanes = zip(*map(self._sums, groups.values()))
        return self._scores([math.fsum(map(mul, groups, lane)) for lane in lanes], scale)

    def weights_of(self, terms: Iterable[str]) -> Iterable[float]:
        """Each term's weight, or 0. The table has them, in rows that the sum will need anyway."""
        if self.table:
            units = self.table.first_lanes(terms)
        else:
            units = weighted(repeat(ONE), map((self.weights or {}).get, terms, repeat(0)))
        return map(mul, units, repeat(1 / ONE))

    def _scores(self, sums: Sequence[float], x: float) -> list[float] | None:
        known, *lifts = sums
        x /= ONE
        parts = zip(self.starts, self.unseen, lifts)
        return _unless_tied([start + x * (known * unseen + lift) for start, unseen, lift in parts])

    def _sums(self, terms: Collection[str]) -> Sequence[int]:
        """Add up the known terms' weights, then each class's lifts."""
        if self.lookups_before_table < 0:
            self._build_table()
        return self.table.sums(terms) if self.table else self._sums_from_counts(terms)

    def _sums_from_counts(self, terms: Collection[str]) -> list[int]:
        known = list(filter(self.counts.vocabulary.__contains__, terms))
        totals = list(map(self.counts.overall.get, known, repeat(0))) if self.complement else None
        weights = list(map(self.weights.__getitem__, known)) if self.weights else None
        sums = [sum(weighted(repeat(ONE, len(known)), weights))]
        for column, lifts in zip(self.columns, self.lifts):
            counts = map(column.get, known, repeat(0))
            sums.append(
                sum(weighted(lifts(map(sub, totals, counts) if totals else counts), weights))
            )
        self.lookups_before_table -= (len(known) + 1) * len(self.columns)
        return sums

    def _build_table(self) -> None:
        self.lookups_before_table = math.inf  # Other threads carry on without it meanwhile.
        if fits_in_memory(len(self.counts.vocabulary), len(self.columns)):
            self.table = PackedTable(self.counts, self.lifts, self.weights, self.complement)
            if not self.weights:
                self.winner = FastWinner(self.table, self.starts, self.unseen)


def _unless_tied(scores: list[float]) -> list[float] | None:
    if len(scores) > 1:
        ranked = sorted(scores)
        if ranked[-1] - ranked[-2] <= NEAR_TIE * (1 + abs(ranked[-1])):
            return None
    return scores


def _lift_by_formula(model: NaiveBayes, label: Label, n: float) -> float:
    return (log_ratio(model.gain(n, label)) - log_ratio(model.gain(0, label))) * ONE


@lru_cache(maxsize=8)
def _shared_lifts(alpha: float, inverted: bool, with_weights: bool) -> Lifts:
    """Outside Bernoulli, a count enters its factor only as n + alpha.

    So one function serves every class, and stays true while the model keeps learning.
    """

    def lifts(counts: Iterable[float]) -> Iterator[float]:
        logs = map(math.log2, map(add, counts, repeat(alpha)))  # Much quicker than math.log.
        return map(mul, map(sub, logs, repeat(math.log2(alpha))), repeat(unit))

    unit = math.log(2) * (-ONE if inverted else ONE)
    # Weighted counts are nearly all different, so remembering them would not pay.
    return lifts if with_weights else _remembered(lambda n: next(lifts([n])))


def _remembered(lift: Callable[[float], float]) -> Lifts:
    return partial(map, Memo[float, int](lambda n: round(lift(n))).__getitem__)
