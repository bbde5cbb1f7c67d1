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
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import repeat
from operator import mul, sub

from ..bayes.bernoulli import Bernoulli
from ..bayes.complement import Complement
from ..bayes.counts import Label
from ..bayes.model import NaiveBayes
from ..bayes.scoring import log_product, log_ratio
from ..bow.vectors import Vector
from .memo import Memo
from .packed_table import ONE, PackedTable, fits_in_memory

NEAR_TIE = 1e-9


class FastScorer:
    """Score documents for one model, whose counts must not change meanwhile.

    `weights`, such as the idf, multiplies each term's exponent. A method returns None
    where only the plain scorer can be trusted: with a zero factor, or near a tie.
    """

    def __init__(self, model: NaiveBayes, weights: Mapping[str, float] | None = None) -> None:
        self.counts = model.counts
        self.weights = weights
        self.complement = isinstance(model, Complement)
        labels = self.counts.labels
        self.columns = [self.counts.terms[label] for label in labels]
        self.starts = [log_product(model.start({}, label)) for label in labels]
        self.usable = model.alpha > 0 and -math.inf not in self.starts
        if not self.usable:
            return
        self.unseen = [log_ratio(model.gain(0, label)) for label in labels]
        if isinstance(model, Bernoulli):
            self.lifts = [_lifts_by_formula(model, label) for label in labels]
        else:
            self.lifts = [_shared_lifts(model.alpha, self.complement)] * len(labels)
        self.table: PackedTable | None = None
        # Building takes about as long as looking up this many (term, class) pairs.
        self.work_before_table = sum(map(len, self.columns)) / 4 + 50

    def of_terms(self, terms: Collection[str], x: float = 1.0) -> list[float] | None:
        """Score a document in which each listed occurrence adds x to its term's exponent."""
        if not self.usable:
            return None
        return _unless_tied(self._add(self.starts, terms, x))

    def of_vector(self, vector: Vector, scale: float = 1.0) -> list[float] | None:
        """Score `scale * vector`, adding up the terms with equal values together."""
        if not self.usable:
            return None
        groups: dict[float, list[str]] = {}
        for term, x in vector.items():
            groups.setdefault(x, []).append(term)
        scores = self.starts[:]
        for x in sorted(groups):
            scores = self._add(scores, groups[x], x * scale)
        return _unless_tied(scores)

    def _add(self, scores: list[float], terms: Collection[str], x: float) -> list[float]:
        known, *lifts = self.table.sums(terms) if self.table else self._sums(terms)
        x /= ONE
        return [
            score + x * (known * unseen + lift)
            for score, unseen, lift in zip(scores, self.unseen, lifts)
        ]

    def _sums(self, terms: Collection[str]) -> list[int]:
        """Add up the known terms' weights, then each class's lifts, straight from the counts."""
        vocabulary = self.counts.vocabulary
        known = list(filter(vocabulary.__contains__, terms))
        totals = list(map(vocabulary.__getitem__, known)) if self.complement else None
        weights = self.weights and list(map(self.weights.__getitem__, known))
        sums = [sum(int(weight * ONE) for weight in weights) if weights else len(known) * ONE]
        for column, lift in zip(self.columns, self.lifts):
            counts = map(column.get, known, repeat(0))
            lifts = map(lift.__getitem__, map(sub, totals, counts) if totals else counts)
            sums.append(sum(map(int, map(mul, weights, lifts)) if weights else lifts))
        self._count_work((len(known) + 8) * len(self.columns))
        return sums

    def _count_work(self, lookups: int) -> None:
        self.work_before_table -= lookups
        if self.work_before_table < 0:
            self.work_before_table = math.inf  # Other threads carry on without the table.
            vocabulary = self.counts.vocabulary
            if fits_in_memory(len(vocabulary), len(self.columns)):
                self.table = PackedTable(
                    vocabulary, self.columns, self.lifts, self.weights, self.complement
                )


def _unless_tied(scores: list[float]) -> list[float] | None:
    if len(scores) > 1:
        ranked = sorted(scores)
        if ranked[-1] - ranked[-2] <= NEAR_TIE * (1 + abs(ranked[-1])):
            return None
    return scores


def _lifts_by_formula(model: NaiveBayes, label: Label) -> Memo[float, int]:
    unseen = log_ratio(model.gain(0, label))
    return Memo(lambda n: round((log_ratio(model.gain(n, label)) - unseen) * ONE))


@lru_cache(maxsize=8)
def _shared_lifts(alpha: float, inverted: bool) -> Memo[float, int]:
    """Outside Bernoulli, a count enters its factor only as n + alpha.

    So one table serves every class, and stays true while the model keeps learning.
    """
    log, log_alpha, one = math.log, math.log(alpha), -ONE if inverted else ONE
    return Memo(lambda n: round((log(n + alpha) - log_alpha) * one))
