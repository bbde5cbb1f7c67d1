"""From a document's terms to its scores. A predictor is derived, and replaced after any write."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..bayes.counts import Label
from ..bayes.scoring import winner
from . import shortcuts
from .calibration import Calibration
from .decisions import Classification, Costs, decide
from .learner import Learner
from .settings import Settings
from .shortcuts import Scorer
from .tally import Analyze
from .view import View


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
        self.analyze: Analyze = earlier.analyze if earlier else settings.analysis.build()
        changed = changed or set()
        if earlier and not earlier.view.mend(changed):
            earlier = None
        self.view: View = earlier.view if earlier else View(learner, settings.pruning)
        self.counts = self.view.counts
        self.labels = self.counts.labels
        self.lesson = settings.estimation.lesson(self.counts, learner.biases)
        self.vector = learner.weighting.vector if learner.idf is None else learner.vector
        before = earlier.scorer if earlier else None
        self.scorer: Scorer = shortcuts.scorer(
            self.lesson, self.vector, learner.idf, before, changed
        )
        self.calibrated = calibration.on(self.counts) if calibration else None

    def __enter__(self) -> Predictor:
        return self

    def __exit__(self, *_: object) -> None:
        self.learner.readers.pop()  # `Core.read` signed this reader in.

    def best_labels(self, texts: Sequence[str]) -> list[Label]:
        """Each text's class with the highest score."""
        if self.calibrated:
            return [self.labels[winner(scores)] for scores in self.all_scores(texts, self.analyze)]
        return self.scorer.best(map(self.analyze, texts), texts)

    def all_scores(self, texts: Sequence[Any], analyze: Analyze) -> Iterator[list[float]]:
        """For each text, ln(score) of each class, calibrated if the model is."""
        for terms, scores in self.scorer.scores(map(analyze, texts), texts):
            yield self.calibrated(self.known(terms), scores) if self.calibrated else scores

    def scores(self, terms: list[str]) -> list[float]:
        """The same, for one document's terms."""
        return next(self.all_scores([terms], list))

    def classify(self, text: str, at_least: float | None, costs: Costs | None) -> Classification:
        """One text's answer. It abstains below a probability, if one is given."""
        terms = self.analyze(text)
        if at_least is not None and self.counts.vocabulary.isdisjoint(terms):
            at_least = math.inf
        return decide(self.labels, self.scores(terms), at_least or 0, costs)

    def known(self, terms: Iterable[str]) -> int:
        """How many different terms of the document are in the vocabulary."""
        return len(self.counts.vocabulary.intersection(terms))

    def line(self, terms: list[str]) -> tuple[float, list[float]]:
        """The slope and the intercepts that take this document's scores to calibrated ones."""
        zeros, known = [0.0] * len(self.labels), self.known(terms)
        if self.calibration is None or self.calibrated is None:
            return 1.0, zeros
        return self.calibration.slope(known), self.calibrated(known, zeros)
