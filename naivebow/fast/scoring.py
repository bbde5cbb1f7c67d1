"""The lesson's scores, for one dict lookup and one addition a term.

`variants.py` takes the score apart, and `rows.py` adds up the parts. What does not fit in a
row, such as the logarithm of a factor of 0, is left to the lesson.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from itertools import chain, repeat
from operator import add, mul
from typing import Any

from naivebow.bayes import NBSVM, NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import log_scores, winner, with_ties
from naivebow.bow.vectors import Vector
from naivebow.engine.backend import Analyze, Scorer, Vectorize
from naivebow.fast import variants
from naivebow.fast.rows import MAX_LOG, MAX_TERMS, ONE, as_field
from naivebow.fast.vectors import GROUPED, X_UNIT

Document = Any  # A list of terms, or whatever else `vectorize` takes.
Packed = dict[str, int]

# Bits for the fraction of an x, by weighting. A vector that is not rounded needs the most.
SPARE_BITS = {"count": 0, "binary": 0, "normalized": 16, "sublinear": 16}
MAX_SPARE_BITS = 48
GROUP = 1 << 16  # Terms. The rows that so many need are packed at once.
SMALL_TABLE = 50_000  # Counts. Packing so few holds no prediction up.
SMALL_ROWS = 1 << 24  # Bytes.
NEAR_TIE = 1e-9
# What a variant can raise when it is asked about a count that the lesson would never ask about.
NOT_FOR_ROWS = ArithmeticError, LookupError, ValueError


class FastScorer(Scorer):
    """Scores documents for one model, whose counts must not change meanwhile."""

    def __init__(
        self, model: NaiveBayes, family: type, weighting: str | None, vectorize: Vectorize
    ) -> None:
        self.model, self.weighting, self.vectorize = model, weighting, vectorize
        self.labels = labels = model.counts.labels
        self.spare = SPARE_BITS.get(weighting or "", MAX_SPARE_BITS)
        self.starts = [variants.empty_score(model, family, label) for label in labels]
        if not math.isfinite(sum(self.starts)):
            raise OverflowError("a class is impossible from the start")
        are_whole = weighting in ("count", "binary", None) and family is not NBSVM
        self.rows = variants.rows_for(model, family, self.spare, are_whole)
        self.at_0 = self.rows.pack([as_field(variants.g(model, family, 0, c)) for c in labels])
        self.characters = 0  # Scored so far.
        # For `best`: the starts as a row, raised so that no field can fall below 0.
        low, self.start_row = min(self.starts), None
        if weighting in ("count", "binary") and max(self.starts) - low < MAX_LOG * MAX_TERMS:
            fields = [round((start - low) * ONE) + (1 << 61) for start in self.starts]
            self.start_row = self.rows.pack(fields)

    def scores(self, texts: Sequence[Sized], analyze: Analyze) -> Iterator[tuple[Any, list[float]]]:
        """Each text's document, with its `log_scores`."""
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                yield document, self._scores(packed, document)

    def best(self, texts: Sequence[Sized], analyze: Analyze) -> list[Label]:
        """The label of each text's `winner`. A clear lead shows in the integers."""
        rows, start, found = self.rows, self.start_row, []
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                label = None
                terms = set(document) if self.weighting == "binary" else document
                if start is not None and packed is not None and len(terms) <= MAX_TERMS:
                    total = sum(filter(None, map(packed.get, terms)), start)
                    label = rows.clear_winner(total + (total & rows.first_field) * self.at_0)
                if label is None:
                    label = self.labels[winner(self._scores(packed, document))]
                found.append(label)
        return found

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
        counts = self.model.counts
        self.characters += characters
        affordable = max(characters, min(self.characters, SMALL_TABLE))
        room = max(SMALL_ROWS, 20 * characters) // self.rows.fields.size
        if len(counts.vocabulary) > min(affordable, room, self.rows.most):
            return False
        if sum(map(len, counts.terms.values())) > affordable:
            return False
        try:
            self.rows.complete(counts)
        except NOT_FOR_ROWS:
            self.characters = 0  # Do not try again at once.
        return self.rows.is_complete

    def _rows_and_group(self, group: list[Document]) -> tuple[Packed | None, list[Document]]:
        try:
            return self.rows.including(chain.from_iterable(group), self.model.counts), group
        except NOT_FOR_ROWS:
            return None, group

    def _scores(self, packed: Packed | None, document: Document) -> list[float]:
        if packed is None or (self.spare and len(document) > MAX_TERMS**2):
            return log_scores(self.model, self.vectorize(document))
        if not self.spare:
            terms = set(document) if self.weighting == "binary" else document
            fields, x = self._sum(packed, terms), 1.0
        elif self.weighting in GROUPED:
            fields, x = self._grouped_sum(packed, document), 1.0
        else:
            fields, x = self._weighted_sum(packed, self.vectorize(document))
        scores = list(map(add, self.starts, map(mul, fields, repeat(x / ONE))))
        ranked = sorted(scores)
        if len(ranked) > 1 and ranked[-1] - ranked[-2] <= NEAR_TIE * (1 + abs(ranked[-1])):
            return with_ties(scores)
        return scores

    def _sum(self, packed: Packed, terms: Collection[str]) -> Iterable[int]:
        """For each class, the sum of g over the terms."""
        if len(terms) <= MAX_TERMS:
            total = sum(filter(None, map(packed.get, terms)))
            return self.rows.unpack(total + (total & self.rows.first_field) * self.at_0)
        terms, starts = list(terms), range(0, len(terms), MAX_TERMS)
        return map(sum, zip(*[self._sum(packed, terms[i : i + MAX_TERMS]) for i in starts]))

    def _grouped_sum(self, packed: Packed, document: Document) -> Iterable[int]:
        """The sum of x * g. The x of a vector of length 1 add up to little enough to fit."""
        total = 0
        for x, terms in GROUPED[self.weighting](document):
            total += int(x * X_UNIT) * sum(filter(None, map(packed.get, terms)))
        return self.rows.unpack(total + (total & self.rows.first_field) * self.at_0)

    def _weighted_sum(self, packed: Packed, vector: Vector) -> tuple[Iterable[int], float]:
        """The sum of x * g, divided by a unit that makes it fit the fields; and that unit."""
        unit = max(math.fsum(vector.values()) / MAX_TERMS, 1e-200)
        weights = map(math.floor, map(mul, vector.values(), repeat((1 << self.spare) / unit)))
        total = sum(map(mul, map(packed.get, vector, repeat(0)), weights))
        return self.rows.unpack(total + (total & self.rows.first_field) * self.at_0), unit


def _groups(documents: Iterable[Document], most_terms: int) -> Iterator[list[Document]]:
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += len(document)
        if size > most_terms:
            yield group
            group, size = [], 0
    yield group
