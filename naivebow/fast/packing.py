"""Pack terms' rows from a table that is kept class by class.

A row needs the few classes that have seen its term. For many terms at once, each class is searched
for all of them. A server brings only a few new terms with each text, so it soon gets an index.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Set
from functools import cached_property
from itertools import count, repeat
from typing import NamedTuple

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector
from naivebow.fast.remembered import Remembered

MANY_COLUMNS = 64  # With fewer, it is quick enough to search each of them.

Packed = dict[str, int]  # Each term's row.
FieldOf = Callable[[float], int]  # From a cell's number to its field.
Column = tuple[Vector, FieldOf, int]  # One class of one layer, and the shift of its field.
Index = dict[str, str]  # The numbers of the columns that have a term, as characters to save memory.


class Layer(NamedTuple):
    """One sparse table. The rows are the sum of one or two of these."""

    cells: Mapping[Label, Vector]
    fields_of: Mapping[Label, FieldOf]
    rivals: Counts | None = None  # If given, a term's number in a class is its count in the others.


class Source:
    """What rows are packed from. With `scales`, each term's row is multiplied by its scale."""

    def __init__(
        self,
        vocabulary: Set[str],
        layers: list[Layer],
        shifts: Mapping[Label, int],
        scales: Mapping[str, int] | None,
    ) -> None:
        self.vocabulary, self.scales, self.rivals = vocabulary, scales, layers[0].rivals
        self.columns: list[Column] = [
            (cells[label], field_of, shifts[label])
            for cells, fields_of, _ in layers
            for label, field_of in fields_of.items()
        ]
        self.in_first_layer = len(layers[0].fields_of)  # So many of the columns.
        self.searches = 0  # So far, each for one term in one column.
        self.index: Index | None = None

    @cached_property
    def cells(self) -> int:
        """How many numbers it takes to pack every row."""
        return sum(len(column) for column, _, _ in self.columns)

    def rows_of(self, terms: Set[str]) -> Packed:
        """The rows of these terms of the vocabulary."""
        rows, scales = self._unscaled_rows_of(terms), self.scales
        if scales:
            for term, row in rows.items():
                rows[term] = row * scales[term]
        return rows

    def _unscaled_rows_of(self, terms: Set[str]) -> Packed:
        if len(self.columns) >= MANY_COLUMNS and (index := self._index_for(len(terms))):
            return {term: self._row_of(term, index.get(term, "")) for term in terms}
        rows: Packed = {}
        first, later = self.columns[: self.in_first_layer], self.columns[self.in_first_layer :]
        if self.rivals is not None:
            rows = self._of_rivals(self.rivals, first, terms)
        elif terms is self.vocabulary:
            self._add(rows, first, None)
        else:
            self._add(rows, first, terms)
        if later:  # Their terms may have been pruned from the vocabulary.
            self._add(rows, later, terms)
        if len(rows) < len(terms):  # A fixed vocabulary may hold terms that were never seen.
            for term in terms - rows.keys():
                rows[term] = 1
        return rows

    def _add(self, rows: Packed, columns: list[Column], only: Set[str] | None) -> None:
        for numbers, field_of, shift in columns:
            terms = numbers.keys() if only is None else numbers.keys() & only
            alone: dict[float, int] = {}  # Most terms are in one class only, and can share a row.
            for term in terms:
                n = numbers[term]
                if term in rows:
                    rows[term] += field_of(n) << shift
                elif n in alone:
                    rows[term] = alone[n]
                else:
                    rows[term] = alone[n] = 1 + (field_of(n) << shift)

    def _of_rivals(self, counts: Counts, columns: list[Column], terms: Set[str]) -> Packed:
        """Start as if no class had seen the term, then put right those that have."""
        in_all = dict(zip(terms, map(counts.overall.get, terms, repeat(0))))
        first = columns[0][1]
        are_alike = all(field_of is first for _, field_of, _ in columns)
        first_of_all = Remembered(first).__getitem__  # Each class that has a term asks for it.
        if are_alike:
            ones = sum(1 << shift for _, _, shift in columns)
            unseen = Remembered[float, int](lambda n: 1 + first_of_all(n) * ones)
        else:
            unseen = Remembered(lambda n: 1 + sum(of(n) << shift for _, of, shift in columns))
        rows = dict(zip(in_all, map(unseen.__getitem__, in_all.values())))
        for numbers, field_of, shift in columns:
            field_of_all = first_of_all if are_alike else field_of
            for term in numbers.keys() & terms:
                n = in_all[term]
                rows[term] += (field_of(n - numbers[term]) - field_of_all(n)) << shift
        return rows

    def _index_for(self, terms: int) -> Index | None:
        """It is made once the searches for a few terms at a time have cost as much as making it."""
        columns = len(self.columns)
        if columns < terms or self.rivals is not None:
            return None
        self.searches += terms * columns
        if self.index is None and self.searches > self.cells:
            index: Index = {}
            for character, (numbers, _, _) in zip(map(chr, count()), self.columns):
                for term in numbers:
                    index[term] = index.get(term, "") + character
            self.index = index  # Only now, since another thread may be reading it.
        return self.index

    def _row_of(self, term: str, listed: str) -> int:
        columns = map(self.columns.__getitem__, map(ord, listed))
        return sum([field_of(numbers[term]) << shift for numbers, field_of, shift in columns], 1)
