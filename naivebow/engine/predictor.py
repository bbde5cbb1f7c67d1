"""From a document's terms to its scores. A predictor is derived, and dropped on any write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from ..bayes.counts import Label
from ..bayes.scoring import log_scores, winner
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
        self._calibrated = calibration.on(self.counts) if calibration else None
        self._plain_sum = self.weighting in ("count", "binary") and calibration is None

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

    def occurrences(self, terms: list[str]) -> tuple[Collection[str], float]:
        """The same vector, but for TF-IDF, as terms that each add x to their exponent."""
        if self.weighting == "count":
            return terms, 1.0
        present = set(terms)
        return present, 1.0 if self.weighting == "binary" else normalized_weight(len(present))

    def scores(self, terms: list[str]) -> list[float]:
        """ln(score) of each class, calibrated if the model is."""
        if self.weighting == "tfidf":
            scores = self._tfidf_scores(terms)
        else:
            scores = self.fast.of_terms(*self.occurrences(terms))
        scores = scores or log_scores(self.model, self.vector(terms))
        return self._calibrated(self.known(terms), scores) if self._calibrated else scores

    def label(self, terms: list[str]) -> Label:
        """The class with the highest score."""
        best = None
        if self._plain_sum and self.fast.winner:
            best = self.fast.winner.of_terms(terms if self.weighting == "count" else set(terms))
        return self.labels[winner(self.scores(terms)) if best is None else best]

    def line(self, terms: list[str]) -> tuple[float, list[float]]:
        """The slope and the intercepts that take this document's scores to calibrated ones."""
        zeros, known = [0.0] * len(self.labels), self.known(terms)
        if self.calibration is None or self._calibrated is None:
            return 1.0, zeros
        return self.calibration.slope(known), self._calibrated(known, zeros)

    def _tfidf_scores(self, terms: list[str]) -> list[float] | None:
        options = self.settings.tfidf
        tf = options.tf(Counter(terms))
        x = options.scale(tf.values(), self.fast.weights_of(tf))
        if options.sublinear_tf or options.binary_tf:
            return self.fast.of_vector(tf, x)
        return self.fast.of_terms(terms, x)
