"""Add up a document's evidence for all the classes with one `sum`.

Python's integers have any length, so one of them can hold a term's whole row, in fields:

    row(t) = 1 + (log ratio for class 0 << 64) + (log ratio for class 1 << 128) + ...

Adding two rows adds all their fields at once, in C, and the first field counts the rows. A log
ratio is 0 where the count is 0, so a row is packed from the few classes that have seen its term.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Set
from itertools import filterfalse, repeat
from struct import Struct
from typing import NamedTuple

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector
from naivebow.fast.remembered import Remembered

ONE = 1 << 44  # A field holds a whole multiple of 1 / ONE, so sums are exact in any order.
MAX_LOG = 64  # A larger logarithm is left to the lesson. It takes an alpha below about 1e-25.
MAX_FIELD = MAX_LOG * ONE
MAX_TERMS = 1024  # In one sum. Each adds at most three such logarithms, so no field can overflow.
MAX_BYTES = 1 << 28  # Of rows. Past this, they are all dropped and packed again as needed.

FieldOf = Callable[[float], int]  # From a cell's number to its field.


def as_field(logarithm: float) -> int:
    """A logarithm in multiples of 1 / ONE."""
    if not -MAX_LOG < logarithm < MAX_LOG:
        raise OverflowError("this logarithm is too large for a field")
    return round(logarithm * ONE)


class Layer(NamedTuple):
    """One sparse table. The rows are the sum of one or two of these."""

    cells: Mapping[Label, Vector]
    fields_of: Mapping[Label, FieldOf]
    rivals: Counts | None = None  # If given, a term's number in a class is its count in the others.


class Source(NamedTuple):
    """What rows are packed from."""

    vocabulary: Set[str]
    layers: list[Layer]

    def cells(self) -> int:
        """How many numbers it takes to pack every row."""
        return sum(len(column) for layer in self.layers for column in layer.cells.values())


class PackedRows:
    """The rows packed so far. A field has 64 bits, and `spare` more below them."""

    key: object = None  # If they outlive a write, this says for which formula they were packed.

    def __init__(self, labels: list[Label], spare: int) -> None:
        self.labels = labels
        self.packed: dict[str, int] = {}
        self.is_complete = False  # Whether every term of the vocabulary has its row.
        self.width = width = 64 + spare
        self.shifts = dict(zip(labels, range(width, width * (len(labels) + 1), width)))
        self.fields = Struct(f"<{width // 8}x" + f"{spare // 8}xq" * len(labels))
        self.most = max(MAX_BYTES // self.fields.size, 1)
        self.first_field = (1 << width) - 1
        self.ones = self.pack(repeat(1))
        self.top_bits = self.ones << (width - 1)
        self._size, self._top_ones = self.fields.size, self.ones << (width - 32)
        self._top_halves = Struct(f"<{width // 8}x" + f"{width // 8 - 4}xi" * len(labels)).unpack

    def pack(self, fields: Iterable[int]) -> int:
        """One integer from a number for each class."""
        return sum(map(int.__lshift__, fields, self.shifts.values()))

    def unpack(self, total: int) -> tuple[int, ...]:
        """The top 64 bits of each class's field."""
        # Starting each field at half its range stops a negative one borrowing from the next.
        total = (total + self.top_bits) ^ self.top_bits
        return self.fields.unpack(total.to_bytes(self._size, "little"))

    def clear_winner(self, total: int) -> Label:
        """The class with the largest field, or None if another is near it. All are above 0."""
        # The top halves are small ints, which are quick to compare.
        top = max(self._top_halves(total.to_bytes(self._size, "little")))
        # Raise all fields so far that the largest, and any near it, set their top bit.
        near = (total + ((1 << 31) + 1 - top) * self._top_ones) & self.top_bits
        if near & (near - 1):  # More than one bit is set.
            return None
        return self.labels[near.bit_length() // self.width - 2]

    def forget(self, terms: Iterable[str]) -> None:
        """Drop the rows of terms that were written."""
        self.is_complete = False
        if self.packed:
            for term in self.packed.keys() & terms:
                del self.packed[term]

    def including(self, terms: Iterable[str], source: Source) -> dict[str, int]:
        """The rows, with those of all these terms that are in the vocabulary."""
        rows = self.packed
        if len(rows) > self.most:
            rows = self.packed = {}  # Not cleared, since another thread may be reading them.
        new = filterfalse(rows.__contains__, terms)
        if missing := set(filter(source.vocabulary.__contains__, new)):
            rows.update(self._rows_of(missing, source))
        return rows

    def complete(self, source: Source) -> None:
        """Pack every row, so that no text has to be searched for missing ones."""
        self.packed = self._rows_of(source.vocabulary, source)
        self.is_complete = True

    def _rows_of(self, terms: Set[str], source: Source) -> dict[str, int]:
        rows: dict[str, int] = {}
        for layer in source.layers:
            if layer.rivals is not None:
                self._add_rivals(rows, layer, layer.rivals, terms)
            else:  # A later layer may have terms that were pruned from the vocabulary.
                takes_all = terms is source.vocabulary and layer is source.layers[0]
                self._add_own(rows, layer, None if takes_all else terms)
        if len(rows) < len(terms):  # A fixed vocabulary may hold terms that were never seen.
            rows.update(dict.fromkeys(terms - rows.keys(), 1))
        return rows

    def _add_own(self, rows: dict[str, int], layer: Layer, terms: Set[str] | None) -> None:
        for label, field_of in layer.fields_of.items():
            column, shift = layer.cells[label], self.shifts[label]
            alone: dict[float, int] = {}  # Most terms are in one class only, and can share a row.
            for term in column if terms is None else column.keys() & terms:
                n = column[term]
                if term in rows:
                    rows[term] += field_of(n) << shift
                elif n in alone:
                    rows[term] = alone[n]
                else:
                    rows[term] = alone[n] = 1 + (field_of(n) << shift)

    def _add_rivals(
        self, rows: dict[str, int], layer: Layer, counts: Counts, terms: Set[str]
    ) -> None:
        """Start as if no class had seen the term, then put right those that have."""
        in_all = dict(zip(terms, map(counts.overall.get, terms, repeat(0))))
        first, *others = each = list(layer.fields_of.values())
        if all(field_of is first for field_of in others):
            unseen = Remembered[float, int](lambda n: 1 + first(n) * self.ones)
        else:
            unseen = Remembered(lambda n: 1 + self.pack(field_of(n) for field_of in each))
        rows.update(zip(in_all, map(unseen.__getitem__, in_all.values())))
        for label, field_of in layer.fields_of.items():
            column, shift = layer.cells[label], self.shifts[label]
            for term in column.keys() & terms:
                n = in_all[term]
                rows[term] += (field_of(n - column[term]) - field_of(n)) << shift
