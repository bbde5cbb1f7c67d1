"""Add up a document's evidence for all the classes with one `sum`.

Python's integers have any length, so one of them can hold a term's whole row, in fields:

    row(t) = 1 + (log ratio for class 0 << 64) + (log ratio for class 1 << 128) + ...

Adding two rows adds all their fields at once, in C, and the first field counts the rows. A log
ratio is 0 where the count is 0, so a row is packed from the few classes that have seen its term.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import filterfalse, repeat
from struct import Struct

from naivebow.bayes.counts import Label
from naivebow.fast.packing import Packed, Source

ONE = 1 << 44  # A field holds a whole multiple of 1 / ONE, so sums are exact in any order.
MAX_LOG = 64  # A larger logarithm is left to the lesson. It takes an alpha below about 1e-25.
MAX_FIELD = MAX_LOG * ONE
MAX_TERMS = 1024  # In one sum. Each adds at most three such logarithms, so no field can overflow.
MAX_BYTES = 1 << 28  # Of rows. Past this, they are all dropped and packed again as needed.


def as_field(logarithm: float) -> int:
    """A logarithm in multiples of 1 / ONE."""
    if not -MAX_LOG < logarithm < MAX_LOG:
        raise OverflowError("this logarithm is too large for a field")
    return round(logarithm * ONE)


class PackedRows:
    """The rows packed so far. A field has 64 bits, and `spare` more below them."""

    key: object = None  # If they outlive a write, this says for which formula they were packed,
    sizes: Mapping[Label, float] = {}  # and how large the classes were.

    def __init__(self, labels: list[Label], spare: int) -> None:
        self.labels = labels
        self.packed: Packed = {}
        self.characters = 0  # Of the texts that were scored since the last write.
        self.is_complete = False  # Whether every term of the vocabulary has its row.
        self.width = width = 64 + spare
        self.shifts = dict(zip(labels, range(width, width * (len(labels) + 1), width)))
        self.fields = Struct(f"<{width // 8}x" + f"{spare // 8}xq" * len(labels))
        self.most = max(MAX_BYTES // self.fields.size, 1)
        self.first_field = (1 << width) - 1
        ones = self.pack(repeat(1))
        self.top_bits, self._quarters = ones << (width - 1), ones << (width - 2)
        self._size, self._top_ones = self.fields.size, ones << (width - 32)
        self._top_halves = Struct(f"<{width // 8}x" + f"{width // 8 - 4}xi" * len(labels)).unpack

    def pack(self, fields: Iterable[int]) -> int:
        """One integer from a number for each class."""
        return sum(map(int.__lshift__, fields, self.shifts.values()))

    def unpack(self, total: int) -> tuple[int, ...]:
        """The top 64 bits of each class's field."""
        # Starting each field at half its range stops a negative one borrowing from the next.
        total = (total + self.top_bits) ^ self.top_bits
        return self.fields.unpack(total.to_bytes(self._size, "little"))

    def clear_winner(self, total: int) -> int | None:
        """The position of the largest field, or None if another is near it."""
        total += self._quarters  # Now no field is below 0.
        # The top halves are small ints, which are quick to compare.
        top: int = max(self._top_halves(total.to_bytes(self._size, "little")))
        # Raise all fields so far that the largest, and any near it, set their top bit.
        near = (total + ((1 << 31) + 1 - top) * self._top_ones) & self.top_bits
        if near & (near - 1):  # More than one bit is set.
            return None
        return near.bit_length() // self.width - 2

    def forget(self, terms: Iterable[str]) -> None:
        """Drop the rows of terms that were written."""
        self.is_complete = False
        if self.packed:
            for term in self.packed.keys() & terms:
                del self.packed[term]

    def including(self, terms: Iterable[str], source: Source) -> Packed:
        """The rows, with those of all these terms that are in the vocabulary."""
        rows = self.packed
        if len(rows) > self.most:
            rows = self.packed = {}  # Not cleared, since another thread may be reading them.
        new = filterfalse(rows.__contains__, terms)
        if missing := set(filter(source.vocabulary.__contains__, new)):
            rows.update(source.rows_of(missing))
        return rows

    def complete(self, source: Source) -> None:
        """Pack every row, so that no text has to be searched for missing ones."""
        self.packed = source.rows_of(source.vocabulary)
        self.is_complete = True
