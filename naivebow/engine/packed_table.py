"""Add up every class's score with one `sum`.

Python's integers have any length, so one of them can hold a whole row of the table, in
lanes of 64 bits:

    row(t) = weight(t) + (lift for class 0 << 64) + (lift for class 1 << 128) + ...

Adding two such integers adds all their lanes at once, in C, as long as no lane overflows
into the next.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from operator import and_, lshift, mul, sub
from struct import Struct
from typing import Any, Callable

from ..bayes.counts import Counts
from .memo import Memo

Lifts = Callable[[Iterable[float]], Iterable[Any]]  # From counts to their lifts.

ONE = 1 << 48
LANE_BITS = 64
FIRST_LANE = (1 << LANE_BITS) - 1
ROOM = 1 << (LANE_BITS - 2)  # The size of sum that a lane is trusted with.
LARGEST_TABLE = 1 << 28  # Bytes of lanes. Past this, scores come straight from the counts.


def weighted(lifts: Iterable[Any], weights: Iterable[float] | None) -> Iterable[int]:
    """Multiply lifts by their terms' weights, if there are any, into whole units."""
    return lifts if weights is None else map(int, map(mul, lifts, weights))


def fits_in_memory(terms: int, classes: int) -> bool:
    """Whether a table of this size is worth its memory."""
    return terms * (classes + 1) * LANE_BITS // 8 <= LARGEST_TABLE


class PackedTable:
    """A packed row for each term. `fast_scores` explains the arguments."""

    def __init__(
        self,
        counts: Counts,
        lifts: Sequence[Lifts],
        weights: Mapping[str, float] | None,
        complement: bool,
    ) -> None:
        columns = [counts.terms[label] for label in counts.labels]
        shifts = [LANE_BITS * lane for lane in range(1, len(columns) + 1)]
        if complement:
            self.rows = _complement_rows(counts, lifts[0], weights, shifts)
        elif weights:
            self.rows = _weighted_rows(columns, lifts[0], weights, shifts)
        else:
            self.rows = _rows(counts.vocabulary, columns, lifts, shifts)
        largest = ONE
        for column, lift in zip([counts.overall] if complement else columns, lifts):
            largest = max(largest, *map(abs, lift([max(column.values(), default=0)])))
        self.largest = largest * (max(weights.values()) if weights else 1)
        self.capacity = int(ROOM / self.largest)
        # Starting each lane at half its range stops a negative lane borrowing from the next.
        self.halves = sum(1 << shift for shift in [0, *shifts]) << (LANE_BITS - 1)
        self.lanes = Struct(f"<{len(columns) + 1}q")

    def sums(self, terms: Collection[str]) -> Sequence[int]:
        """Add up the rows of the terms, and return the lanes."""
        if len(terms) > self.capacity:
            terms, step = list(terms), self.capacity
            parts = [self.sums(terms[i : i + step]) for i in range(0, len(terms), step)]
            return list(map(sum, zip(*parts)))
        total = sum(filter(None, map(self.rows.get, terms)), self.halves) ^ self.halves
        return self.lanes.unpack(total.to_bytes(self.lanes.size, "little"))

    def first_lanes(self, terms: Iterable[str]) -> Iterable[int]:
        """Each term's weight, in units."""
        return map(and_, map(self.rows.get, terms, repeat(0)), repeat(FIRST_LANE))


def _rows(
    vocabulary: set[str], columns: list[dict[str, float]], lifts: Sequence[Lifts], shifts: list[int]
) -> dict[str, int]:
    """Visit only the counts above 0. Most terms have just one, and share their row."""
    rows: dict[str, int] = {}
    for column, lift, shift in zip(columns, lifts, shifts):
        distinct = set(column.values())
        lanes = dict(zip(distinct, map(lshift, lift(distinct), repeat(shift))))
        alone = {n: ONE + lane for n, lane in lanes.items()}
        for term, n in column.items():
            row = rows.get(term)
            rows[term] = alone[n] if row is None else row + lanes[n]
    if len(rows) < len(vocabulary):  # A fixed vocabulary may hold terms that were never seen.
        rows.update(dict.fromkeys(vocabulary.difference(rows), ONE))
    return rows


def _weighted_rows(
    columns: list[dict[str, float]], lift: Lifts, weights: Mapping[str, float], shifts: list[int]
) -> dict[str, int]:
    rows = dict(zip(weights, weighted(repeat(ONE), weights.values())))
    for column, shift in zip(columns, shifts):
        lanes = weighted(lift(column.values()), map(weights.__getitem__, column))
        for term, lane in zip(column, lanes):
            rows[term] += lane << shift
    return rows


def _complement_rows(
    counts: Counts, lift: Lifts, weights: Mapping[str, float] | None, shifts: list[int]
) -> dict[str, int]:
    """Give every class the lift of the term's whole count, then correct those that have it."""

    def cells(terms: Iterable[str], lifts: Iterable[float]) -> Iterable[int]:
        return weighted(lifts, map(weights.__getitem__, terms) if weights else None)

    terms, overall = counts.vocabulary, counts.overall
    every_class = sum(1 << shift for shift in shifts)
    blank = Memo[tuple[int, int], int](lambda lanes: lanes[0] + lanes[1] * every_class)
    whole = cells(terms, lift(map(overall.get, terms, repeat(0))))
    rows = dict(zip(terms, map(blank.__getitem__, zip(cells(terms, repeat(ONE)), whole))))
    for label, shift in zip(counts.labels, shifts):
        column = counts.terms[label]
        totals = list(map(overall.__getitem__, column))
        others = cells(column, lift(map(sub, totals, column.values())))
        for term, correction in zip(column, map(sub, others, cells(column, lift(totals)))):
            rows[term] += correction << shift
    return rows
