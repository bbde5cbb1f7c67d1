"""Add up every class's lifts with one `sum`.

Python's integers have any length, so one of them can hold a term's whole row, in lanes:

    row(t) = 1 + (lift for class 0 << 64) + (lift for class 1 << 128) + ...

Adding two rows adds all their lanes at once, in C, and the first lane counts the rows. A
row is packed when a text first needs it, from the few classes that have seen its term.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, filterfalse, repeat
from operator import mul, sub
from struct import Struct

from ..bayes.model import NaiveBayes, Ratio
from ..bow.vectors import Vector
from .lifts import LARGEST, ONE, Lifts
from .memo import Memo

MOST_TERMS = (1 << 61) // (2 * LARGEST * ONE)  # In one sum, so that no lane can overflow.
MOST_BYTES = 1 << 28  # Of rows. Past this, they are all dropped and packed again as needed.


class Rows:
    """The rows packed so far. A lane has 64 bits, and `spare` more below them.

    `weights`, if there are any, multiply each term's lifts.
    """

    def __init__(
        self, lesson: NaiveBayes, growth: Ratio | None, spare: int, weights: Vector | None
    ) -> None:
        self.weights = weights
        self.lesson, self.growth, self.labels = lesson, growth, lesson.counts.labels
        self.has_own_counts = type(lesson).count is NaiveBayes.count  # Its cell of the table.
        if not (growth or self.has_own_counts):
            raise ValueError("no count is 0 and no lift is shared, so no row is sparse")
        lesson.count("", self.labels[0])  # Whatever it sets up must not hold up a prediction.
        if growth:
            lifts = self.lifts = [Lifts(lesson, self.labels[0], in_batches=True)] * len(self.labels)
        else:
            lifts = self.lifts = [Lifts(lesson, label, in_batches=False) for label in self.labels]
        self.packed: dict[str, int] = {}
        self.cells: dict[str, tuple[float | None, ...]] | None = None  # Each term's counts.
        self.is_complete = False
        self.failed = False  # Whether some lift was infinite, so that no sum can be trusted.
        self.shifts = range(64 + spare, (64 + spare) * (len(lifts) + 1), 64 + spare)
        self.lanes = Struct(f"<{8 + spare // 8}x" + f"{spare // 8}xq" * len(lifts))
        self.tops = Struct("<8x" + "4xi" * len(lifts))  # Small ints are quicker to compare.
        self.most = max(MOST_BYTES // self.lanes.size, 1)
        self.piece = min(self.most, int(MOST_TERMS / max([1, *(weights or {}).values()])))
        self.first_lane = (1 << self.shifts[0]) - 1
        self.ones = self.pack(repeat(1))
        self.top_ones = self.ones << 32
        # Starting each lane at half its range stops a negative lane borrowing from the next.
        self.halves = self.ones << (63 + spare)

    def after_a_write(self, lesson: NaiveBayes, changed: Iterable[str]) -> Rows:
        """Carry on with a lesson that has the same growth."""
        self.lesson = self.lifts[0].lesson = lesson
        self.is_complete = False
        for term in self.packed.keys() & changed if self.packed else ():
            del self.packed[term]
        return self

    def salvage(self, earlier: Rows, changed: Iterable[str]) -> None:
        """A write spoils every row, but not the other classes' lifts or other terms' counts."""
        if earlier.labels == self.labels:
            for ours, theirs in zip(self.lifts, earlier.lifts):
                ours.inherit(theirs)
            self.cells = earlier.cells or {}
            for term in changed:
                self.cells.pop(term, None)

    def pack(self, lanes: Iterable[int]) -> int:
        """One integer from a number for each class."""
        return sum(map(int.__lshift__, lanes, self.shifts))

    def unpack(self, total: int) -> tuple[int, ...]:
        """The top 64 bits of each class's lane."""
        total = (total + self.halves) ^ self.halves
        return self.lanes.unpack(total.to_bytes(self.lanes.size, "little"))

    def holding(self, terms: Iterable[str]) -> dict[str, int]:
        """The rows, with those of all these terms that are known."""
        if self.is_complete or self.failed:
            return self.packed
        rows, vocabulary = self.packed, self.lesson.counts.vocabulary
        try:
            if terms is vocabulary:
                rows = self.packed = self._rows_of(vocabulary)
                self.is_complete = True
                return rows
            if len(rows) > self.most:
                rows = self.packed = {}  # Not cleared: another thread may still be reading them.
            if missing := vocabulary.intersection(filterfalse(rows.__contains__, terms)):
                rows.update(self._rows_of(missing))
        except (ValueError, ArithmeticError):
            self.failed = True
        return rows

    def in_batches(self, documents: Iterable[Collection[str]]) -> Iterator[Collection[str]]:
        """Pass documents on, packing the rows of many at once."""
        batch, size = [], 0
        for document in documents:
            batch.append(document)
            if (size := size + len(document)) > min(self.most, 1 << 16):
                self.holding(chain.from_iterable(batch))
                yield from batch
                batch, size = [], 0
        self.holding(chain.from_iterable(batch))
        yield from batch

    def sums(self, terms: Collection[str], each: int) -> Iterable[int]:
        """The lanes of the sum of the terms' rows, with `each` added once for every row."""
        if len(terms) <= self.piece:
            total = sum(filter(None, map(self.holding(terms).get, terms)))
            return self.unpack(total + (total & self.first_lane) * each)
        terms, step = list(terms), self.piece
        pieces = [self.sums(terms[i : i + step], each) for i in range(0, len(terms), step)]
        return map(sum, zip(*pieces))

    def sums_without_packing(self, terms: Collection[str]) -> tuple[int, list[int]]:
        """How many of the terms are known, and the sum of their lifts in each class."""
        known, cells = [*filter(self.lesson.counts.vocabulary.__contains__, terms)], self.cells
        if cells is None or not known:
            columns: Iterable[Iterable[float | None]] = self._counts_of(known)
        else:
            if len(cells) > self.most:
                cells = self.cells = {}
            missing = [*filterfalse(cells.__contains__, known)]
            cells.update(zip(missing, zip(*self._counts_of(missing))))
            columns = zip(*map(cells.__getitem__, known))
        try:
            lifts = (map(own.of_one, filter(None, ns)) for own, ns in zip(self.lifts, columns))
            return len(known), list(map(sum, lifts))
        except (ValueError, ArithmeticError):
            self.failed = True
            return 0, []

    def _counts_of(self, terms: list[str]) -> list[Iterable[float | None]]:
        if self.has_own_counts:
            return [map(self.lesson.counts.terms[label].get, terms) for label in self.labels]
        return [map(self.lesson.count, terms, repeat(label)) for label in self.labels]

    def _rows_of(self, terms: set[str]) -> dict[str, int]:
        lesson, counts = self.lesson, self.lesson.counts
        elsewhere = None if self.has_own_counts else self._lifts_where_unseen(terms)
        rows: dict[str, int] = {}
        for label, lifts, shift in zip(self.labels, self.lifts, self.shifts):
            column = counts.terms[label]
            seen = column if terms is counts.vocabulary else column.keys() & terms
            if not seen:
                continue
            if elsewhere is None:
                cells = column.values() if seen is column else map(column.__getitem__, seen)
                lanes = lifts.of([*cells])
            else:
                lanes = lifts.of([*map(lesson.count, seen, repeat(label))])
                lanes = map(sub, lanes, map(elsewhere.get, seen, repeat(0)))
            alone: dict[int, int] = {}  # Most terms are in one class only, and can share a row.
            for term, lift in zip(seen, self._weighted(seen, lanes)):
                if row := rows.get(term):
                    rows[term] = row + (lift << shift)
                else:
                    rows[term] = alone.get(lift) or alone.setdefault(lift, 1 + (lift << shift))
        if len(rows) < len(terms):  # A fixed vocabulary may hold terms that were never seen.
            rows.update(dict.fromkeys(terms.difference(rows), 1))
        if elsewhere:
            everywhere = Memo(self.ones.__mul__)
            for term, lift in zip(elsewhere, self._weighted(elsewhere, elsewhere.values())):
                rows[term] += everywhere[lift]
        return rows

    def _weighted(self, terms: Iterable[str], lifts: Iterable[int]) -> Iterable[int]:
        if self.weights is None:
            return lifts
        return map(math.floor, map(mul, map(self.weights.__getitem__, terms), lifts))

    def _lifts_where_unseen(self, terms: set[str]) -> dict[str, int]:
        """Each term's lift in the classes that have not seen it, asked of the first of them."""
        found: dict[str, int] = {}
        for label, column in self.lesson.counts.terms.items():
            unseen = set(filterfalse(column.__contains__, terms))
            counts = [*map(self.lesson.count, unseen, repeat(label))]
            found.update(zip(unseen, self.lifts[0].of(counts)))
            if not (terms := terms - unseen):
                break
        return found
