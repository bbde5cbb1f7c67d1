"""The table's scores, for one dict lookup and one addition a term.

`linear.py` takes the table apart, `packing.py` makes rows of the parts, and `sums.py` adds up a
document's rows. What does not fit in a row, such as the logarithm of 0, is left to the lesson.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.bayes.scoring import posteriors, winner, with_ties
from naivebow.engine.scorers import Analyze, Document, Overrule, Scorer, Vectorize
from naivebow.fast import linear
from naivebow.fast.packing import Packed
from naivebow.fast.rows import ONE, as_field
from naivebow.fast.sums import method_for

MAX_BIAS = (1 << 59) / ONE  # A larger one does not fit in a field beside the evidence.
GROUP = 1 << 16  # Terms. The rows that so many need are packed at once.
SMALL_TABLE = 50_000  # Counts. Packing so few holds no prediction up.
SMALL_ROWS = 1 << 24  # Bytes.
# What a variant can raise when it is asked about a count that the lesson would never ask about.
NOT_FOR_ROWS = ArithmeticError, LookupError, ValueError

# If one class has a clear lead: its position, all the scores as one row, and the value of 1 in a
# field. Otherwise: None, and the scores as a list.
Result = tuple[Any, Any, float]


class FastScorer(Scorer):
    """Scores documents for one table, whose counts must not change meanwhile."""

    def __init__(self, table: LinearTable, weighting: str | None, vectorize: Vectorize) -> None:
        self.table, self.vectorize = table, vectorize
        self.sums, self.spare, scales = method_for(weighting, vectorize)
        self.biases = list(map(table.biases.__getitem__, table.labels))
        if not math.isfinite(sum(self.biases)):
            raise OverflowError("a class is impossible from the start")
        are_whole = weighting in ("count", "binary", None)
        self.rows, self.source, unseen = linear.packing(table, self.spare, are_whole, scales)
        self.unseen_row = self.rows.pack(map(as_field, unseen))
        self.bias_row = self.rows.pack([round(bias * ONE) for bias in self.biases])
        self.usual_biases = self.bias_row << self.spare
        self.least_unit = max(map(abs, self.biases)) / MAX_BIAS

    def best(
        self, texts: Sequence[Any], analyze: Analyze, overrule: Overrule | None
    ) -> list[Label]:
        """A clear lead shows in the integers."""
        labels, found = self.rows.labels, []
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                position, scores, _ = self._result(packed, document)
                label = labels[winner(scores) if position is None else position]
                found.append(overrule(document, label) if overrule else label)
        return found

    def scores(self, texts: Sequence[Sized], analyze: Analyze) -> Iterator[tuple[Any, list[float]]]:
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                position, scores, step = self._result(packed, document)
                if position is not None:
                    scores = [field * step for field in self.rows.unpack(scores)]
                yield document, scores

    def posteriors(
        self, texts: Sequence[Sized], analyze: Analyze
    ) -> Iterator[tuple[Any, list[float]]]:
        """From the fields straight to the odds. The floats are those of `posteriors_of`."""
        exp = math.exp
        for packed, group in self._with_rows(texts, analyze):
            for document in group:
                position, scores, step = self._result(packed, document)
                if position is None:
                    yield document, self.posteriors_of(scores)
                else:
                    fields = self.rows.unpack(scores)
                    best = fields[position] * step
                    yield document, _shares([exp(field * step - best) for field in fields])

    def posteriors_of(self, scores: Sequence[float]) -> list[float]:
        best, exp = max(scores), math.exp
        if not math.isfinite(best):
            return posteriors(scores)
        return _shares([exp(score - best) for score in scores])

    def _result(self, packed: Packed | None, document: Document) -> Result:
        if packed is None:
            return None, self.scores_of(document), 0
        sums, unit = self.sums(packed, document)
        if len(sums) == 1 and unit > self.least_unit:
            [total], rows = sums, self.rows
            total += (total & rows.first_field) * self.unseen_row
            total += self.usual_biases if unit == 1 else self._biases_in(unit)
            position = rows.clear_winner(total)
            if position is not None:
                return position, total, unit / ONE
        return None, self._careful_scores(sums, unit) if sums else self.scores_of(document), 0

    def _biases_in(self, unit: float) -> int:
        return self.bias_row * round((1 << self.spare) / unit)

    def _careful_scores(self, sums: list[int], unit: float) -> list[float]:
        """For a document that is too long for one row, or whose best classes are near a tie."""
        rows, step = self.rows, unit / ONE
        parts = [rows.unpack(part + (part & rows.first_field) * self.unseen_row) for part in sums]
        evidence = map(sum, zip(*parts))
        return with_ties([bias + field * step for bias, field in zip(self.biases, evidence)])

    def _with_rows(
        self, texts: Sequence[Sized], analyze: Analyze
    ) -> Iterable[tuple[Packed | None, Iterable[Document]]]:
        """The documents in groups, each with its rows, or None if some of them do not fit."""
        rows, documents = self.rows, map(analyze, texts)
        if rows.is_complete or self._completes(sum(map(len, texts))):
            return ((rows.packed, documents),)
        if len(texts) == 1:  # As a server passes.
            return (self._rows_and_group(list(documents)),)
        return map(self._rows_and_group, _groups(documents, min(GROUP, rows.most)))

    def _completes(self, characters: int) -> bool:
        """Pack all the rows if that is little work beside this call, or beside the calls so far."""
        rows, source = self.rows, self.source
        rows.characters += characters
        affordable = max(characters, min(rows.characters, SMALL_TABLE))
        room = max(SMALL_ROWS, 20 * characters) // rows.fields.size
        if len(source.vocabulary) > min(affordable, room, rows.most) or source.cells > affordable:
            return False
        try:
            rows.complete(source)
        except NOT_FOR_ROWS:
            rows.characters = 0  # Do not try again at once.
        return rows.is_complete

    def _rows_and_group(self, group: list[Document]) -> tuple[Packed | None, list[Document]]:
        try:
            return self.rows.including(chain.from_iterable(group), self.source), group
        except NOT_FOR_ROWS:
            return None, group


def _shares(odds: list[float]) -> list[float]:
    total = sum(odds)  # All are positive, so nothing cancels, and the slower `fsum` is not needed.
    return [odd / total for odd in odds]


def _groups(documents: Iterable[Document], most_terms: int) -> Iterator[list[Document]]:
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += len(document)
        if size > most_terms:
            yield group
            group, size = [], 0
    yield group
