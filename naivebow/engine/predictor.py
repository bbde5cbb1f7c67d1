"""From a document's terms to its scores. A predictor is derived, and dropped on any write."""

from __future__ import annotations

from collections import Counter

from ..bayes.scoring import log_scores
from ..bow.vectors import Vector, bag_of_words, scale, set_of_words
from .calibration import Calibration
from .fast_scores import FastScorer
from .learner import Learner
from .settings import Settings
from .weighting import normalized_weight


class Predictor:
    """Reads a learner's counts with the given settings."""

    def __init__(
        self, learner: Learner, settings: Settings, calibration: Calibration | None = None
    ) -> None:
        self.learner = learner
        self.settings = settings
        self.calibration = calibration
        self.weighting = settings.counted_as
        self.counts = learner.view(settings)
        self.labels = self.counts.labels
        self.model = settings.estimation.model(self.counts)
        self.fast = FastScorer(self.model, learner.idf)

    def vector(self, terms: list[str]) -> Vector:
        """The document as the lessons see it."""
        if self.learner.idf is not None:
            return self.settings.tfidf.vector(bag_of_words(terms), self.learner.idf)
        if self.weighting == "count":
            return bag_of_words(terms)
        present = set_of_words(terms)
        binary = self.weighting == "binary"
        return present if binary else scale(present, normalized_weight(len(present)))

    def known(self, terms: list[str]) -> int:
        """How many different terms of the document are in the vocabulary."""
        return len(self.counts.vocabulary.intersection(terms))

    def scores(self, terms: list[str]) -> list[float]:
        """ln(score) of each class, calibrated if the model is."""
        if self.weighting == "count":
            scores = self.fast.of_terms(terms)
        elif self.learner.idf is not None:
            scores = self._tfidf_scores(terms)
        else:
            present = set(terms)
            x = 1.0 if self.weighting == "binary" else normalized_weight(len(present))
            scores = self.fast.of_terms(present, x)
        scores = scores or log_scores(self.model, self.vector(terms))
        if self.calibration is None:
            return scores
        slope, intercepts = self.line(terms)
        return [slope * s + b for s, b in zip(scores, intercepts)] if slope else intercepts

    def line(self, terms: list[str]) -> tuple[float, list[float]]:
        """The slope and the intercepts that take this document's scores to calibrated ones."""
        if self.calibration is None:
            return 1.0, [0.0] * len(self.labels)
        return self.calibration.line(self.counts, self.known(terms))

    def _tfidf_scores(self, terms: list[str]) -> list[float] | None:
        options = self.settings.tfidf
        tf = options.tf(Counter(terms))
        x = options.scale(tf.values(), self.fast.weights_of(tf))
        if options.sublinear_tf or options.binary_tf:
            return self.fast.of_vector(tf, x)
        return self.fast.of_terms(terms, x)
