"""Add up every class's score with one `sum`.

Python's integers have any length, so one of them can hold a whole row of the table, in
lanes of 64 bits:

    row(t) = weight(t) + (lift for class 0 << 64) + (lift for class 1 << 128) + ...

Adding two such integers adds all their lanes at once, in C, as long as no lane overflows
into the next.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from struct import Struct

from .memo import Memo

ONE = 1 << 48
LANE_BITS = 64
LARGEST_TABLE = 1 << 28  # Bytes of lanes. Past this, scores come straight from the counts.


def fits_in_memory(terms: int, classes: int) -> bool:
    """Whether a table of this size is worth its memory."""
    return terms * (classes + 1) * LANE_BITS // 8 <= LARGEST_TABLE


class PackedTable:
    """A packed row for each term. `fast_scores` explains the arguments."""

    def __init__(
        self,
        vocabulary: Mapping[str, float],
        columns: Sequence[Mapping[str, float]],
        lifts: Sequence[Mapping[float, int]],
        weights: Mapping[str, float] | None,
        complement: bool,
    ) -> None:
        shifts = [LANE_BITS * lane for lane in range(1, len(columns) + 1)]
        if complement:
            weight = weights or dict.fromkeys(vocabulary, 1)
            self.rows = _complement_rows(vocabulary, columns, lifts[0], weight, shifts)
        elif weights:
            self.rows = _weighted_rows(vocabulary, columns, lifts, weights, shifts)
        else:
            self.rows = _rows(vocabulary, columns, lifts, shifts)
        tables = [vocabulary] if complement else columns
        largest = max(abs(lift[max(t.values(), default=0)]) for t, lift in zip(tables, lifts))
        largest_lane = max(largest, ONE) * max(weights.values() if weights else [1])
        self.capacity = int(2 ** (LANE_BITS - 2) / largest_lane)
        # Starting each lane at half its range stops a negative lane borrowing from the next.
        self.halves = sum(1 << shift for shift in [0, *shifts]) << (LANE_BITS - 1)
        self.lanes = Struct(f"<{len(columns) + 1}q")

    def sums(self, terms: Collection[str]) -> Sequence[int]:
        """Add up the rows of the terms, and return the lanes."""
        if len(terms) > self.capacity:
            terms, step = list(terms), self.capacity
            parts = [self.sums(terms[i : i + step]) for i in range(0, len(terms), step)]
            return list(map(sum, zip(*parts)))
        total = sum(map(self.rows.get, terms, repeat(0)), self.halves) ^ self.halves
        return self.lanes.unpack(total.to_bytes(self.lanes.size, "little"))


def _rows(
    vocabulary: Mapping[str, float],
    columns: Sequence[Mapping[str, float]],
    lifts: Sequence[Mapping[float, int]],
    shifts: list[int],
) -> dict[str, int]:
    """Visit only the counts above 0. Most terms have just one, and share their row."""
    empty = ONE
    rows = dict.fromkeys(vocabulary, empty)
    for column, lift, shift in zip(columns, lifts, shifts):
        lanes = {n: lift[n] << shift for n in set(column.values())}
        alone = {n: empty + lane for n, lane in lanes.items()}
        for term, n in column.items():
            row = rows[term]
            rows[term] = alone[n] if row is empty else row + lanes[n]
    return rows


def _weighted_rows(
    vocabulary: Mapping[str, float],
    columns: Sequence[Mapping[str, float]],
    lifts: Sequence[Mapping[float, int]],
    weight: Mapping[str, float],
    shifts: list[int],
) -> dict[str, int]:
    rows = {term: int(weight[term] * ONE) for term in vocabulary}
    for column, lift, shift in zip(columns, lifts, shifts):
        for term, n in column.items():
            rows[term] += int(weight[term] * lift[n]) << shift
    return rows


def _complement_rows(
    vocabulary: Mapping[str, float],
    columns: Sequence[Mapping[str, float]],
    lift: Mapping[float, int],
    weight: Mapping[str, float],
    shifts: list[int],
) -> dict[str, int]:
    """Give every class the lift of the term's whole count, then correct those that have it."""
    every_class = sum(1 << shift for shift in shifts)
    blank = Memo[tuple[float, float], int](
        lambda key: int(key[0] * ONE) + int(key[0] * lift[key[1]]) * every_class
    )
    rows = {term: blank[weight[term], total] for term, total in vocabulary.items()}
    for column, shift in zip(columns, shifts):
        for term, n in column.items():
            w, total = weight[term], vocabulary[term]
            rows[term] += (int(w * lift[total - n]) - int(w * lift[total])) << shift
    return rows
