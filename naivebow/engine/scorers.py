"""Score documents by the lesson's table. `fast/scoring.py` has a twin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Callable

from naivebow.bayes import NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.bayes.scoring import log_scores, posteriors, winner
from naivebow.bow.vectors import Vector
from naivebow.engine.tables import OneTextTable

Document = Any  # A list of terms, or whatever else the `Vectorize` beside it takes.
Analyze = Callable[[Any], Document]  # From a text, or from what stands for one.
Vectorize = Callable[[Document], Vector]
Overrule = Callable[[Document, Label], Label]  # From a document's best class to its label.
Adjust = Callable[[LinearTable], LinearTable]  # From a variant's table to the one that decides.


def unchanged(value: Any) -> Any:
    """For a step that has nothing to do, as when the texts are documents already."""
    return value


class Scorer:
    """`scores` and `posteriors` give, for each text, its document and its result."""

    def __init__(self, table: LinearTable, vectorize: Vectorize) -> None:
        self.table, self.vectorize = table, vectorize

    def scores_of(self, document: Document) -> list[float]:
        """ln(score) of each class."""
        return self.table.scores(self.vectorize(document))

    def scores(self, texts: Sequence[Any], analyze: Analyze) -> Iterator[tuple[Any, list[float]]]:
        """The same, for many texts."""
        for document in map(analyze, texts):
            yield document, self.scores_of(document)

    def posteriors_of(self, scores: Sequence[float]) -> list[float]:
        """P(c|document) of each class, from its log score."""
        return posteriors(scores)

    def posteriors(
        self, texts: Sequence[Any], analyze: Analyze
    ) -> Iterator[tuple[Any, list[float]]]:
        """The same, for many texts."""
        for document, scores in self.scores(texts, analyze):
            yield document, self.posteriors_of(scores)

    def best(
        self, texts: Sequence[Any], analyze: Analyze, overrule: Overrule | None
    ) -> list[Label]:
        """Each text's class with the highest score, unless `overrule` gives it another."""
        found = []
        for document, scores in self.scores(texts, analyze):
            label = self.table.labels[winner(scores)]
            found.append(overrule(document, label) if overrule else label)
        return found


class NonlinearScorer(Scorer):
    """A variant that is not linear runs as written. If it is tuned, each text has its table."""

    def __init__(self, model: NaiveBayes, adjust: Adjust, vectorize: Vectorize) -> None:
        self.model, self.adjust = model, adjust
        super().__init__(adjust(OneTextTable(model, {}, model.counts.labels)), vectorize)

    def scores_of(self, document: Document) -> list[float]:
        vector = self.vectorize(document)
        if self.adjust is unchanged:
            return log_scores(self.model, vector)
        table = OneTextTable(self.model, vector, self.table.labels)
        return self.adjust(table).scores(table.x)
