"""Add up a document's evidence for all the classes with one `sum`.

Python's integers have any length, so one of them can hold a term's whole row, in fields:

    row(t) = 1 + (log ratio for class 0 << 64) + (log ratio for class 1 << 128) + ...

Adding two rows adds all their fields at once, in C, and the first field counts the rows. A log
ratio is 0 where the count is 0, so a row is packed from the few classes that have seen its term.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse, repeat
from operator import add, lshift, mul, sub
from struct import Struct

from naivebow.bayes.counts import Counts, Label
from naivebow.fast.remembered import Remembered

ONE = 1 << 44  # A field holds a whole multiple of 1 / ONE, so sums are exact in any order.
MAX_LOG = 64  # A larger logarithm is left to the lesson. It takes an alpha below about 1e-25.
MAX_TERMS = (1 << 61) // (2 * MAX_LOG * ONE)  # In one sum, so that no field can overflow.
MAX_BYTES = 1 << 28  # Of rows. Past this, they are all dropped and packed again as needed.

LogRatios = Mapping[float, int]  # For one class: from a count to its log ratio, as a field.
OfMany = Callable[[list[float]], Iterable[float]]  # The same for many counts, and not rounded.


def as_field(logarithm: float) -> int:
    """A logarithm in multiples of 1 / ONE."""
    if not -MAX_LOG < logarithm < MAX_LOG:
        raise OverflowError("this logarithm is too large for a field")
    return round(logarithm * ONE)


class PackedRows:
    """The rows packed so far, for one table of counts.

    A field has 64 bits, and `spare` more below them. With `of_rivals`, a term's count in a class
    is its count in all the others. `key` says for which formula the rows were packed.
    Where counts are fractions, `of_many` is that formula, and `weights` may have corrections.
    """

    def __init__(
        self, key: object, ratios: dict[Label, LogRatios], spare: int, of_rivals: bool
    ) -> None:
        self.key, self.ratios, self.of_rivals = key, ratios, of_rivals
        self.of_many: OfMany | None = None
        self.weights: Mapping[Label, Mapping[str, float]] = {}
        self.scales: Mapping[Label, float] = {}
        self.packed: dict[str, int] = {}
        self.is_complete = False  # Whether every term of the vocabulary has its row.
        width = 64 + spare
        self.shifts = range(width, width * (len(ratios) + 1), width)
        self.fields = Struct(f"<{width // 8}x" + f"{spare // 8}xq" * len(ratios))
        self.most = max(MAX_BYTES // self.fields.size, 1)
        self.first_field = (1 << width) - 1
        self.ones = self.pack(repeat(1))
        self.top_bits = self.ones << (width - 1)
        self._size, self._top_ones = self.fields.size, self.ones << 32
        self._top_halves = Struct("<8x" + "4xi" * len(ratios)).unpack
        self._labels = list(ratios)

    def pack(self, fields: Iterable[int]) -> int:
        """One integer from a number for each class."""
        return sum(map(int.__lshift__, fields, self.shifts))

    def unpack(self, total: int) -> tuple[int, ...]:
        """The top 64 bits of each class's field."""
        # Starting each field at half its range stops a negative one borrowing from the next.
        total = (total + self.top_bits) ^ self.top_bits
        return self.fields.unpack(total.to_bytes(self.fields.size, "little"))

    def clear_winner(self, total: int) -> Label:
        """The class with the largest field, or None if another is near it. All are above 0."""
        # The top halves are small ints, which are quick to compare.
        top = max(self._top_halves(total.to_bytes(self._size, "little")))
        # Raise all fields so far that the largest, and any near it, set their top bit.
        near = (total + ((1 << 31) + 1 - top) * self._top_ones) & self.top_bits
        if near & (near - 1):  # More than one bit is set.
            return None
        return self._labels[near.bit_length() // 64 - 2]

    def forget(self, terms: Iterable[str]) -> None:
        """Drop the rows of terms that were written."""
        self.is_complete = False
        if self.packed:
            for term in self.packed.keys() & terms:
                del self.packed[term]

    def including(self, terms: Iterable[str], counts: Counts) -> dict[str, int]:
        """The rows, with those of all these terms that are in the vocabulary."""
        rows = self.packed
        if len(rows) > self.most:
            rows = self.packed = {}  # Not cleared, since another thread may be reading them.
        if missing := counts.vocabulary.intersection(filterfalse(rows.__contains__, terms)):
            rows.update(self._rows_of(missing, counts))
        return rows

    def complete(self, counts: Counts) -> None:
        """Pack every row, so that no text has to be searched for missing ones."""
        self.packed = self._rows_of(counts.vocabulary, counts)
        self.is_complete = True

    def _rows_of(self, terms: set[str], counts: Counts) -> dict[str, int]:
        if self.of_many:
            return self._rows_of_fractions(terms, counts, self.of_many)
        return (self._rows_of_rivals if self.of_rivals else self._rows_of_own)(terms, counts)

    def _rows_of_fractions(self, terms: set[str], counts: Counts, logs: OfMany) -> dict[str, int]:
        """Few counts are equal, so nothing is remembered. `map` does a class at a time."""
        rows, overall = dict.fromkeys(terms, 1), counts.overall if self.of_rivals else {}
        if self.of_rivals:  # Start as if no class had seen the term.
            unseen = Remembered[int, int](lambda field: 1 + field * self.ones).__getitem__
            in_all = list(map(overall.get, rows, repeat(0)))
            rows = dict(zip(rows, map(unseen, map(int, logs(in_all)))))
        for label, shift in zip(self.ratios, self.shifts):
            seen = counts.terms[label]
            if terms is not counts.vocabulary:
                seen = {term: seen[term] for term in seen.keys() & terms}
            ns = list(seen.values())
            if self.of_rivals:
                in_all = list(map(overall.__getitem__, seen))
                fields: Iterable[float] = map(sub, logs(list(map(sub, in_all, ns))), logs(in_all))
            else:
                fields = logs(ns)
            if weights := self.weights.get(label):
                scale, listed = self.scales.get(label, 1), list(map(weights.get, seen, repeat(0.0)))
                as_field(scale * max(map(abs, listed), default=0))  # It raises if they do not fit.
                fields = map(add, fields, map(mul, listed, repeat(float(scale * ONE))))
            shifted = map(lshift, map(int, fields), repeat(shift))
            rows.update(zip(seen, map(add, map(rows.__getitem__, seen), shifted)))
        return rows

    def _rows_of_own(self, terms: set[str], counts: Counts) -> dict[str, int]:
        rows: dict[str, int] = {}
        for (label, ratios), shift in zip(self.ratios.items(), self.shifts):
            column = counts.terms[label]
            alone: dict[float, int] = {}  # Most terms are in one class only, and can share a row.
            seen = column if terms is counts.vocabulary else column.keys() & terms
            for term in seen:
                n = column[term]
                if term in rows:
                    rows[term] += ratios[n] << shift
                elif n in alone:
                    rows[term] = alone[n]
                else:
                    rows[term] = alone[n] = 1 + (ratios[n] << shift)
        if len(rows) < len(terms):  # A fixed vocabulary may hold terms that were never seen.
            rows.update(dict.fromkeys(terms.difference(rows), 1))
        return rows

    def _rows_of_rivals(self, terms: set[str], counts: Counts) -> dict[str, int]:
        """Start as if no class had seen the term, then put right those that have."""
        in_all = dict(zip(terms, map(counts.of_all, terms)))
        first, *others = each = list(self.ratios.values())
        if all(ratios is first for ratios in others):
            unseen = Remembered[float, int](lambda n: 1 + first[n] * self.ones)
        else:
            unseen = Remembered(lambda n: 1 + self.pack(ratios[n] for ratios in each))
        rows = dict(zip(in_all, map(unseen.__getitem__, in_all.values())))
        for (label, ratios), shift in zip(self.ratios.items(), self.shifts):
            column = counts.terms[label]
            for term in column.keys() & terms:
                n = in_all[term]
                rows[term] += (ratios[n - column[term]] - ratios[n]) << shift
        return rows
