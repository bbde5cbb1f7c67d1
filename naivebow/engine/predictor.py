"""From a document's terms to its scores. A predictor is derived, and replaced after any write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..bayes.counts import Counts, Label
from ..bayes.scoring import winner
from . import shortcuts
from .calibration import Calibration
from .learner import Learner
from .settings import Settings
from .shortcuts import Scorer
from .tally import Analyze
from .view import view


class Predictor:
    """Reads a learner's counts with the given settings.

    `earlier` is the predictor from before a write, which `changed` some terms' counts.
    """

    def __init__(
        self,
        learner: Learner,
        settings: Settings,
        calibration: Calibration | None = None,
        earlier: Predictor | None = None,
        changed: set[str] | None = None,
    ) -> None:
        self.learner, self.settings, self.calibration = learner, settings, calibration
        changed = changed or set()
        old = earlier.counts if earlier else None
        self.counts: Counts = view(learner, settings.pruning, old, changed)
        self.labels = self.counts.labels
        self.lesson = settings.estimation.lesson(self.counts, learner.biases)
        self.vector = learner.weighting.vector if learner.idf is None else learner.vector
        before = earlier.scorer if earlier and old is self.counts else None
        self.scorer: Scorer = shortcuts.scorer(
            self.lesson, self.vector, learner.idf, before, changed
        )
        self.calibrated = calibration.on(self.counts) if calibration else None

    def best_labels(self, texts: Sequence[str], analyze: Analyze) -> Iterator[Label]:
        """Each text's class with the highest score."""
        if self.calibrated:
            return map(self.labels.__getitem__, map(winner, self.all_scores(texts, analyze)))
        return map(self.labels.__getitem__, self.scorer.best(map(analyze, texts), texts))

    def all_scores(self, texts: Sequence[Any], analyze: Analyze) -> Iterator[list[float]]:
        """For each text, ln(score) of each class, calibrated if the model is."""
        for terms, scores in self.scorer.scores(map(analyze, texts), texts):
            yield self.calibrated(self.known(terms), scores) if self.calibrated else scores

    def scores(self, terms: list[str]) -> list[float]:
        """The same, for one document's terms."""
        return next(self.all_scores([terms], list))

    def known(self, terms: Iterable[str]) -> int:
        """How many different terms of the document are in the vocabulary."""
        return len(self.counts.vocabulary.intersection(terms))

    def line(self, terms: list[str]) -> tuple[float, list[float]]:
        """The slope and the intercepts that take this document's scores to calibrated ones."""
        zeros, known = [0.0] * len(self.labels), self.known(terms)
        if self.calibration is None or self.calibrated is None:
            return 1.0, zeros
        return self.calibration.slope(known), self.calibrated(known, zeros)
