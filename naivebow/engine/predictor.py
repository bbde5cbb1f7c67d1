"""From a text to its scores. A predictor is derived, and a write drops it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from naivebow.bayes import Bernoulli, scoring
from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.bayes.stacking import StackedTable, damped
from naivebow.bow.vectors import Vector
from naivebow.engine.analysis import has_a_word
from naivebow.engine.decisions import Classification, Costs, cheapest, checked_costs
from naivebow.engine.learned import Learned
from naivebow.engine.scorers import Analyze, NonlinearScorer, unchanged
from naivebow.engine.tables import OneTextTable


class Predictor:
    """Reads what was learned. `analyze` takes a text to its terms.

    `model` is the variant, on the counts that are kept. `table` is the linear table that decides.
    """

    def __init__(self, learned: Learned, analyze: Analyze) -> None:
        settings = learned.settings
        self.learned, self.analyze, self.traits = learned, analyze, settings.estimation.traits
        self.counts = learned.kept()
        self.model = settings.estimation.model(self.counts, learned.stored)
        self.vector = learned.vectorizer()
        adjust = self.with_tuning if learned.tuned else unchanged
        self.scorer = settings.backend.scorer(self.model, adjust, settings.counted_as, self.vector)
        self.table, self.labels = self.scorer.table, self.scorer.table.labels
        self.damping = learned.tuned.stacking.damping if learned.tuned else 0
        # A tuned model scores a text with no known word by its prior alone.
        self.log_priors = learned.tuned.log_priors(self.model) if learned.tuned else None

    def with_tuning(self, table: LinearTable) -> LinearTable:
        """From a table of the variant's to the one that decides."""
        tuned = self.learned.tuned
        return tuned.table(table, self.model, self.traits.uses_prior) if tuned else table

    @property
    def with_svm(self) -> StackedTable | None:
        """The table, if NBSVM's weights have a part in it."""
        table = self.table
        return table if isinstance(table, StackedTable) and table.coefficients.svm else None

    def best_labels(self, texts: Sequence[str]) -> list[Label]:
        """Each text's class with the highest score."""
        if self.log_priors is None:
            return self.scorer.best(texts, self.analyze, None)
        if self.damping:
            return [self.labels[scoring.winner(scores)] for scores in self.all_scores(texts)]
        usual = max(self.labels, key=self.log_priors.__getitem__)

        def by_prior_if_unknown(terms: list[str], best: Label) -> Label:
            return best if self.knows_any(terms) else usual

        return self.scorer.best(texts, self.analyze, by_prior_if_unknown)

    def all_scores(self, texts: Sequence[Any]) -> Iterator[list[float]]:
        """For each text, ln(score) of each class."""
        for terms, scores in self.scorer.scores(texts, self.analyze):
            yield self.finished(terms, scores, self.table)

    def all_posteriors(self, texts: Sequence[Any]) -> Iterator[list[float]]:
        """For each text, P(c|text) of each class."""
        if self.damping:
            yield from map(self.scorer.posteriors_of, self.all_scores(texts))
            return
        for terms, probabilities in self.scorer.posteriors(texts, self.analyze):
            if self.log_priors is None or self.knows_any(terms):
                yield probabilities
            else:
                yield self.scorer.posteriors_of(self.scores(terms))

    def scores(self, terms: list[str]) -> list[float]:
        """ln(score) of each class, for one document's terms."""
        [(_, scores)] = self.scorer.scores([terms], unchanged)
        return self.finished(terms, scores, self.table)

    def finished(
        self, terms: Collection[str], scores: list[float], table: LinearTable
    ) -> list[float]:
        """A table's scores for a document, after the two rules that a tuned model adds."""
        if self.log_priors is None:
            return scores
        if not self.knows_any(terms):
            return [self.log_priors[label] for label in table.labels]
        if not self.damping:
            return scores
        assert isinstance(table, StackedTable)
        return damped(scores, table.without_evidence, self.known(terms), self.damping)

    def slope(self, terms: Collection[str]) -> float:
        """What those two rules multiply each term's evidence by."""
        if self.log_priors is None:
            return 1.0
        known = self.known(terms)
        return float(known**-self.damping) if known else 0.0

    def classify(
        self, texts: Sequence[str], at_least: float, costs: Costs | None
    ) -> Iterator[Classification]:
        """Each text's answer. It abstains below a probability, or if no term is known."""
        listed = checked_costs(costs, self.labels)
        for terms, of_table in self.scorer.scores(texts, self.analyze):
            scores = self.finished(terms, of_table, self.table)
            best, probabilities = cheapest(scores, listed), self.scorer.posteriors_of(scores)
            is_sure = probabilities[best] >= at_least and self.knows_any(terms)
            label = self.labels[best] if is_sure else None
            answer = Classification(label, dict(zip(self.labels, probabilities)))
            answer.scores = scores
            yield answer

    def knows_any(self, terms: Iterable[str]) -> bool:
        """Whether any word of the document is in the vocabulary."""
        vocabulary = self.counts.vocabulary
        if self.learned.settings.analysis.by_character:  # Then punctuation alone is no word.
            return any(map(has_a_word, filter(vocabulary.__contains__, terms)))
        return not vocabulary.isdisjoint(terms)

    def known(self, terms: Collection[str]) -> int:
        """How many different terms of the document are in the vocabulary, if any word is."""
        return len(self.counts.vocabulary.intersection(terms)) if self.knows_any(terms) else 0

    def table_to_explain(
        self, terms: list[str], labels: Iterable[Label]
    ) -> tuple[LinearTable, Vector]:
        """A table that has these labels, and the document's vector as that table reads it.

        Bernoulli's bias should hold only the words that this document lacks.
        """
        vector = self.vector(terms)
        if isinstance(self.scorer, NonlinearScorer) or isinstance(self.model, Bernoulli):
            table = OneTextTable(self.model, vector, labels)
            return self.with_tuning(table), table.x
        return self.table, vector
