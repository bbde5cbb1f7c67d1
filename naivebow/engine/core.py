"""The state behind a `TextClassifier`, and the one owner of all that is derived from it."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping

from ..bayes.counts import Label
from ..bow.tokenization import TOKENIZER_VERSION as NEWEST
from . import checks
from .calibration import Calibration, Tuning
from .learner import Learner
from .predictor import Predictor
from .settings import Settings, differences
from .shortcuts import Analyzer
from .tally import Progress, Tally, tally

MOST_CHANGED = 100_000  # Terms. After a larger write, nothing derived is worth keeping.


class Core:
    """Settings as they were given, what was learned, and what tuning left."""

    calibration: Calibration | None
    tuning: Tuning | None

    def __init__(self, params: Mapping[str, object]) -> None:
        self.params = params
        self._checked: tuple[Settings, Analyzer] | None = None
        self.hold(None)

    def configure(self, params: Mapping[str, object]) -> None:
        """Take new settings. They are checked when they are first used."""
        if repr(params) != repr(self.params):  # These two were fitted for the old settings.
            self.calibration = self.tuning = None
        self.params, self._checked = params, None
        self.hold(self.learner, self.calibration, self.tuning)

    def hold(
        self,
        learner: Learner | None,
        calibration: Calibration | None = None,
        tuning: Tuning | None = None,
    ) -> None:
        """Replace the state, and drop all that was derived from it."""
        self.learner, self.calibration, self.tuning = learner, calibration, tuning
        self._predictor: Predictor | None = None
        self._changed: set[str] | None = None  # The terms written since the predictor was made.

    def checked(self) -> tuple[Settings, Analyzer]:
        """The settings, and their function from a text to its terms."""
        if self._checked is None:
            version = self.learner.settings.analysis.tokenizer_version if self.learner else None
            settings = Settings.checked({**self.params, "tokenizer_version": version or NEWEST})
            settings.analysis.warn()
            settings.estimation.warn()
            self._checked = settings, settings.analysis.build()
        return self._checked

    def fitted(self) -> Learner:
        """The learner."""
        if self.learner is None:
            raise checks.NotFittedError("this model has learned nothing; call fit(texts, labels)")
        return self.learner

    def current(self) -> Learner:
        """The learner, if it counted as the present settings would."""
        learner, settings = self.fitted(), self.checked()[0]
        if learner.settings is not settings:
            if changed := differences(settings.counting(), learner.settings.counting()):
                raise checks.NotFittedError(
                    f"a setting has changed since the model learned ({changed}); "
                    "call fit again, or set it back"
                )
            learner.settings = settings
        return learner

    def predictor(self) -> Predictor:
        """What scores with the counts as they now stand."""
        if self._predictor is None or self._changed is not None:
            learner, before = self.current(), (self._predictor, self._changed)
            self._predictor = Predictor(learner, learner.settings, self.calibration, *before)
            self._changed = None
        return self._predictor

    def scores(self, texts: Iterable[str]) -> Iterator[list[float]]:
        """Each text's log scores."""
        predictor, analyze = self.predictor(), self.checked()[1]
        for chunk in checks.chunks(texts):
            yield from predictor.all_scores(chunk, analyze)

    def fit(self, texts: Iterable[str], labels: Iterable[Label], progress: Progress = iter) -> None:
        """Forget everything, and learn these texts."""
        settings, analyze = self.checked()
        if settings.analysis.tokenizer_version != NEWEST:
            settings = Settings.checked(self.params)
            analyze = settings.analysis.build()
        chunks = checks.examples(texts, labels)
        self.take(Learner(settings, tally(chunks, analyze, settings, progress)))

    def take(
        self, learner: Learner, calibration: Calibration | None = None, tuning: Tuning | None = None
    ) -> None:
        """Hold a learner that has the present settings, unless it could not predict."""
        predictor = Predictor(learner, learner.settings, calibration)
        self._checked = learner.settings, learner.settings.analysis.build()
        self.hold(learner, calibration, tuning)
        self._predictor = predictor

    def learn(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Add these texts."""
        batch, settings = self._tally("partial_fit", texts, labels), self.checked()[0]
        learner = self.learner or Learner(settings, Tally({}, {}))
        if priors := settings.estimation.class_prior:  # Classes may be yet to come, but no more.
            classes = len({*learner.counts.documents, *batch.documents})
            settings.estimation.check_classes(max(classes, len(priors)))
        learner.add(batch)
        self._note_write(learner, batch)

    def unlearn(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Take these texts out."""
        learner, batch = self.current(), self._tally("unlearn", texts, labels)
        learner.subtract(batch)
        if learner.settings.pruning.max_features:  # Any term may now be among the commonest.
            self._predictor = None
        self._note_write(learner, batch)

    def merge(self, one: Core, other: Core) -> None:
        """Hold what both have learned."""
        settings = one.checked()[0]
        settings.check_adds_up("merge")
        if different := differences(settings.params(), other.checked()[0].params()):
            raise ValueError(f"cannot merge: the models differ in {different}; train them alike")
        learners = [core.current() for core in (one, other) if core.learner]
        if len({learner.settings.analysis.is_respelled for learner in learners}) > 1:
            raise ValueError(
                "cannot merge: the models differ in tokenizer_version, 1 against 2; fit the older "
                "one again, or give it the other's texts with partial_fit"
            )
        learner = Learner(learners[0].settings if learners else settings, Tally({}, {}))
        for each in learners:
            learner.add(each.tally())
        calibrated = [core for core in (one, other) if core.calibration] or [self]
        if calibrated[0].calibration != calibrated[-1].calibration:
            warnings.warn("the calibrations differ, so the merged model has none", stacklevel=3)
            calibrated = [self]
        learned = learner if learner.counts.documents else None
        self.hold(learned, calibrated[0].calibration, calibrated[0].tuning)

    def _tally(self, action: str, texts: Iterable[str], labels: Iterable[Label]) -> Tally:
        settings, analyze = self.checked()
        settings.check_adds_up(action)
        like = self.learner and self.current().any_label
        return tally(checks.examples(texts, labels, like), analyze, settings)

    def _note_write(self, learner: Learner, batch: Tally) -> None:
        self.learner = learner if learner.counts.documents else None
        self._changed = self._changed or set()
        if self._predictor:
            self._changed.update(*batch.terms.values())
        if self.learner is None or len(self._changed) > MOST_CHANGED:
            self.hold(self.learner, self.calibration, self.tuning)
