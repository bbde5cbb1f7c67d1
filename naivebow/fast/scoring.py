"""The table's scores, for one dict lookup and one addition a term.

`linear.py` takes the table apart, and `rows.py` adds up the parts. What does not fit in a
row, such as the logarithm of a factor of 0, is left to the lesson.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from itertools import chain, repeat
from operator import add, mul
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.bayes.scoring import winner, with_ties
from naivebow.bow.vectors import Vector
from naivebow.engine.scorers import Analyze, Document, Scorer, Vectorize
from naivebow.fast import linear
from naivebow.fast.rows import MAX_TERMS, ONE, as_field
from naivebow.fast.vectors import GROUPED, X_UNIT

Packed = dict[str, int]

# Bits for the fraction of an x, by weighting. A vector that is not rounded needs the most.
SPARE_BITS = {"count": 0, "binary": 0, "normalized": 16, "sublinear": 16}
MAX_SPARE_BITS = 48
MAX_BIAS_RANGE = (1 << 59) / ONE  # Between the biases, for them to fit in the fields too.
GROUP = 1 << 16  # Terms. The rows that so many need are packed at once.
SMALL_TABLE = 50_000  # Counts. Packing so few holds no prediction up.
SMALL_ROWS = 1 << 24  # Bytes.
NEAR_TIE = 1e-9
# What a variant can raise when it is asked about a count that the lesson would never ask about.
NOT_FOR_ROWS = ArithmeticError, LookupError, ValueError


class FastScorer(Scorer):
    """Scores documents for one table, whose counts must not change meanwhile."""

    def __init__(self, table: LinearTable, weighting: str | None, vectorize: Vectorize) -> None:
        self.table, self.weighting, self.vectorize = table, weighting, vectorize
        self.spare = SPARE_BITS.get(weighting or "", MAX_SPARE_BITS)
        self.biases = list(map(table.biases.__getitem__, table.labels))
        if not math.isfinite(sum(self.biases)):
            raise OverflowError("a class is impossible from the start")
        are_whole = weighting in ("count", "binary", None)
        self.rows, self.source, unseen = linear.packing(table, self.spare, are_whole)
        self.unseen_row = self.rows.pack(map(as_field, unseen))
        self.characters = 0  # Scored so far.
        # For `best`: the biases as a row, raised so that no field can fall below 0.
        low, self.bias_row = min(self.biases), None
        if weighting in SPARE_BITS and max(self.biases) - low < MAX_BIAS_RANGE:
            fields = [round((bias - low) * ONE) + (1 << 62) for bias in self.biases]
            self.bias_row = self.rows.pack(fields) << self.spare

    def scores(self, texts: Sequence[Sized], analyze: Analyze) -> Iterator[tuple[Any, list[float]]]:
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                yield document, self._scores(packed, document)

    def best(self, texts: Sequence[Sized], analyze: Analyze) -> Iterator[tuple[Any, Label]]:
        """A clear lead shows in the integers."""
        rows, bias_row = self.rows, self.bias_row
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                label = None
                if bias_row is not None and packed is not None:
                    if (total := self._total(packed, document)) is not None:
                        label = rows.clear_winner(bias_row + total)
                if label is None:
                    label = rows.labels[winner(self._scores(packed, document))]
                yield document, label

    def _with_rows(
        self, texts: Sequence[Sized], analyze: Analyze
    ) -> Iterable[tuple[Packed | None, Iterable[Document]]]:
        """The documents in groups, each with its rows, or None if some of them do not fit."""
        rows, documents = self.rows, map(analyze, texts)
        if rows.is_complete or self._completes(sum(map(len, texts))):
            return ((rows.packed, documents),)
        return map(self._rows_and_group, _groups(documents, min(GROUP, rows.most)))

    def _completes(self, characters: int) -> bool:
        """Pack all the rows if that is little work beside this call, or beside the calls so far."""
        rows, source = self.rows, self.source
        self.characters += characters
        affordable = max(characters, min(self.characters, SMALL_TABLE))
        room = max(SMALL_ROWS, 20 * characters) // rows.fields.size
        if len(source.vocabulary) > min(affordable, room, rows.most) or source.cells() > affordable:
            return False
        try:
            rows.complete(source)
        except NOT_FOR_ROWS:
            self.characters = 0  # Do not try again at once.
        return rows.is_complete

    def _rows_and_group(self, group: list[Document]) -> tuple[Packed | None, list[Document]]:
        try:
            return self.rows.including(chain.from_iterable(group), self.source), group
        except NOT_FOR_ROWS:
            return None, group

    def _scores(self, packed: Packed | None, document: Document) -> list[float]:
        if packed is None:
            return self.scores_of(document)
        fields: Iterable[int]
        unit = 1.0
        if self.weighting not in SPARE_BITS:
            fields, unit = self._weighted_sum(packed, self.vectorize(document))
        elif (total := self._total(packed, document)) is not None:
            fields = self.rows.unpack(total)
        elif not self.spare:
            fields = self._long_sum(packed, document)
        else:
            return self.scores_of(document)
        scores = list(map(add, self.biases, map(mul, fields, repeat(unit / ONE))))
        ranked = sorted(scores)
        if len(ranked) > 1 and ranked[-1] - ranked[-2] <= NEAR_TIE * (1 + abs(ranked[-1])):
            return with_ties(scores)
        return scores

    def _total(self, packed: Packed, document: Document) -> int | None:
        """The sum of x * weight for each class, as a row. It is None if that might not fit."""
        if self.spare:
            if len(document) > MAX_TERMS**2:  # The x of a vector of length 1 add up to its root.
                return None
            total = 0
            for x, terms in GROUPED[self.weighting](document):
                total += int(x * X_UNIT) * sum(filter(None, map(packed.get, terms)))
        else:
            terms = set(document) if self.weighting == "binary" else document
            if len(terms) > MAX_TERMS:
                return None
            total = sum(filter(None, map(packed.get, terms)))
        return total + (total & self.rows.first_field) * self.unseen_row

    def _long_sum(self, packed: Packed, document: Collection[str]) -> Iterable[int]:
        """The same for a long document of whole counts, a piece at a time, and unpacked."""
        terms = list(set(document) if self.weighting == "binary" else document)
        pieces = [terms[start : start + MAX_TERMS] for start in range(0, len(terms), MAX_TERMS)]
        return map(sum, zip(*[self.rows.unpack(self._total(packed, p) or 0) for p in pieces]))

    def _weighted_sum(self, packed: Packed, vector: Vector) -> tuple[Iterable[int], float]:
        """The sum of x * weight, divided by a unit that makes it fit the fields; and that unit."""
        unit = max(math.fsum(vector.values()) / MAX_TERMS, 1e-200)
        weights = map(math.floor, map(mul, vector.values(), repeat((1 << self.spare) / unit)))
        total = sum(map(mul, map(packed.get, vector, repeat(0)), weights))
        return self.rows.unpack(total + (total & self.rows.first_field) * self.unseen_row), unit


def _groups(documents: Iterable[Document], most_terms: int) -> Iterator[list[Document]]:
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += len(document)
        if size > most_terms:
            yield group
            group, size = [], 0
    yield group
