"""A model's linear table, as sorted lines of text."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping

from naivebow.bayes import Complement
from naivebow.bayes.linear import LinearTable
from naivebow.engine.predictor import Predictor
from naivebow.engine.scorers import NonlinearScorer
from naivebow.engine.tables import is_linear, table_of
from naivebow.export.literals import INDENT, triple_quoted
from naivebow.export.template.scores import line_start

PAGE_SIZE = 1000  # Characters. A page is searched from its start, so it should be short.
DECIMALS = 5  # With vectors of length 1, these move a probability by about 0.0001 at most.


def linear_table(predictor: Predictor) -> LinearTable:
    """The table that decides. A prior of 0 keeps the library from using one, but not us."""
    if not isinstance(predictor.scorer, NonlinearScorer):
        return predictor.table
    if not is_linear(predictor.learned.settings.estimation.build(predictor.counts)):
        raise ValueError(
            "this model cannot be exported, since its score is no bias plus a weight for each "
            "term; use an alpha above 0, and the lessons as they were released"
        )
    return predictor.with_tuning(table_of(predictor.model))


class SparseTable:
    """Most classes have never seen a given term. Those get their class's default weight."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor, self.table = predictor, linear_table(predictor)
        unseen_term = "?" + max(self.table.vocabulary, key=len)
        unseen = [self.table.weight(unseen_term, label) for label in self.table.labels]
        # With alpha=0 a weight can be infinite, and nothing can be added to that.
        self.is_dense = not all(map(math.isfinite, unseen))
        self.defaults = [0.0] * len(unseen) if self.is_dense else unseen

    def lines(self) -> dict[str, str]:
        """For each term, the rest of its line."""
        settings = self.predictor.learned.settings
        has_length_1 = settings.counted_as in ("normalized", "sublinear") or (
            settings.has_idf and settings.tfidf.norm
        )
        # Whole counts keep every digit: their scores can tie, and a long text adds up the errors.
        decimals = DECIMALS if has_length_1 else None
        listed = self._classes_by_term()
        return {
            term: " ".join(self._cells(term, sorted(listed[term]), decimals))
            for term in self.table.vocabulary
        }

    def _classes_by_term(self) -> Mapping[str, set[int]]:
        """The classes whose weight for a term may differ from their default."""
        labels, tuned = self.table.labels, self.predictor.learned.tuned
        if self.is_dense:
            return dict.fromkeys(self.table.vocabulary, set(range(len(labels))))
        svm_weights = tuned.stacking.weights if tuned else {}
        listed = defaultdict(set)
        for c, label in enumerate(labels):
            for term in [*self.predictor.counts.terms[label], *svm_weights.get(label, ())]:
                listed[term].add(c)
        return listed

    def _cells(self, term: str, classes: list[int], decimals: int | None) -> Iterator[str]:
        shared = self._shared(term, classes)
        for c in classes:
            weight = self._above_default(term, c) - shared
            if weight := weight if decimals is None else round(weight, decimals):
                yield f"{c} {weight}"

    def _shared(self, term: str, classes: list[int]) -> float:
        """In the complement model, a term also moves all the classes that have not seen it.

        It moves them equally. So we take that much from every class, which changes no probability.
        """
        if not isinstance(self.predictor.model, Complement):
            return 0
        others = (c for c in range(len(self.defaults)) if c not in classes)
        return next((self._above_default(term, c) for c in others), 0)

    def _above_default(self, term: str, c: int) -> float:
        return self.table.weight(term, self.table.labels[c]) - self.defaults[c]


def pages(lines: Mapping[str, object]) -> str:
    """The source of a table: a tuple of pages, in which `look_up` finds each term's line."""
    found: list[list[str]] = []
    size = PAGE_SIZE
    for line in sorted(f"{line_start(term)}{rest}" for term, rest in lines.items()):
        if size >= PAGE_SIZE:
            found.append([])
            size = 0
        found[-1].append(line)
        size += len(line)
    quoted = [triple_quoted("".join(page) + "\n") for page in found]
    return "(\n" + "".join(f"{INDENT}{page},\n" for page in quoted) + ")"
