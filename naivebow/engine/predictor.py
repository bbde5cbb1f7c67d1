"""From a text to its scores. A predictor is derived, and a write drops it."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from naivebow.bayes import Corrected, scoring
from naivebow.bayes.counts import Label
from naivebow.bayes.model import shares
from naivebow.engine.analysis import has_a_word
from naivebow.engine.backend import Analyze
from naivebow.engine.calibration import Calibrated, Calibration
from naivebow.engine.decisions import Classification, Costs, decide
from naivebow.engine.learned import Learned
from naivebow.engine.learning import unchanged


class Predictor:
    """Reads what was learned. `analyze` takes a text to its terms."""

    def __init__(self, learned: Learned, analyze: Analyze) -> None:
        settings = learned.settings
        self.learned, self.analyze, self.traits = learned, analyze, settings.estimation.traits
        self.counts = learned.kept()
        self.labels = self.counts.labels
        self.bayes = self.model = settings.estimation.model(self.counts, learned.stored)
        if learned.corrections and learned.stacking:
            faded = learned.stacking.corrections(learned.corrections, self.counts.documents)
            self.model = Corrected(self.bayes, *faded)
        elif learned.corrections:
            self.model = Corrected(self.bayes, learned.corrections)
        self.vector = learned.vectorizer()
        self.scorer = settings.backend.scorer(self.model, settings.counted_as, self.vector)
        self.calibration = learned.present_calibration()
        self.calibrated = self._calibrated(self.calibration) if self.calibration else None

    def _calibrated(self, calibration: Calibration) -> Calibrated:
        if not calibration.keeps_prior:
            return calibration.on(shares(self.counts))
        k = self.model.corrections.k if isinstance(self.model, Corrected) else 1
        return calibration.on(self.bayes.priors, power=k if self.traits.uses_prior else 0)

    def best_labels(self, texts: Sequence[str]) -> list[Label]:
        """Each text's class with the highest score."""
        if self.calibrated:
            return [self.labels[scoring.winner(scores)] for scores in self.all_scores(texts)]
        return self.scorer.best(texts, self.analyze)

    def all_scores(self, texts: Sequence[Any]) -> Iterator[list[float]]:
        """For each text, ln(score) of each class, calibrated if the model is."""
        return self._scores(texts, self.analyze)

    def scores(self, terms: list[str]) -> list[float]:
        """The same, for one document's terms."""
        return next(self._scores([terms], unchanged))

    def _scores(self, texts: Sequence[Any], analyze: Analyze) -> Iterator[list[float]]:
        # With no damping, it only matters whether any term is known, which is quicker to find.
        known = self.known if self.calibration and self.calibration.damping else self.knows_any
        for terms, scores in self.scorer.scores(texts, analyze):
            yield self.calibrated(known(terms), scores) if self.calibrated else scores

    def classify(self, text: str, at_least: float, costs: Costs | None) -> Classification:
        """One text's answer. It abstains below a probability, or if no term is known."""
        terms = self.analyze(text)
        if not self.knows_any(terms):
            at_least = math.inf
        return decide(self.labels, self.scores(terms), at_least, costs)

    def knows_any(self, terms: Iterable[str]) -> bool:
        """Whether any word of the document is in the vocabulary."""
        vocabulary = self.counts.vocabulary
        if self.learned.settings.analysis.by_character:  # Older models answer as they always did.
            return any(map(has_a_word, filter(vocabulary.__contains__, terms)))
        return not vocabulary.isdisjoint(terms)

    def known(self, terms: Collection[str]) -> int:
        """How many different terms of the document are in the vocabulary, if any word is."""
        return len(self.counts.vocabulary.intersection(terms)) if self.knows_any(terms) else 0

    def line(self, terms: list[str]) -> tuple[float, list[float]]:
        """The slope and the intercepts that take this document's scores to calibrated ones."""
        zeros, known = [0.0] * len(self.labels), self.known(terms)
        if self.calibration is None or self.calibrated is None:
            return 1.0, zeros
        return self.calibration.slope(known), self.calibrated(known, zeros)
