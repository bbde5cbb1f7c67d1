"""The state behind a `TextClassifier`, and the one owner of all that is derived from it.

Threads share it like this. A reader signs in with the learner, and takes no lock. A writer
counts its batch apart, takes the lock, which holds new readers up, and waits for the old ones
to leave. If one stays, as it may on a slow stream, the write goes to a copy of the counts.
"""

from __future__ import annotations

import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from threading import RLock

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
PATIENCE = 0.25  # Seconds that a write waits for readers.


class Core:
    """Settings as they were given, what was learned, and what tuning left."""

    calibration: Calibration | None
    tuning: Tuning | None

    def __init__(self, params: Mapping[str, object]) -> None:
        self.params, self.lock = params, RLock()
        self._checked: tuple[Settings, Analyzer] | None = None
        self.hold(None)

    def configure(self, params: Mapping[str, object]) -> None:
        """Take new settings. They are checked when they are first used."""
        with self.lock:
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
        with self.lock:
            self._predictor: Predictor | None = None
            self._earlier: Predictor | None = None  # The one from before the last writes.
            self._changed: set[str] = set()  # The terms that they wrote.
            self.learner, self.calibration, self.tuning = learner, calibration, tuning
            self._why_empty = "has learned nothing"

    def checked(self) -> tuple[Settings, Analyzer]:
        """The settings, and their function from a text to its terms."""
        if checked := self._checked:
            return checked
        with self.lock:
            version = self.learner and self.learner.settings.analysis.tokenizer_version
            settings = Settings.checked({**self.params, "tokenizer_version": version or NEWEST})
            settings.analysis.warn()
            settings.estimation.warn()
            self._checked = settings, settings.analysis.build()
            return self._checked

    def fitted(self) -> Learner:
        """The learner."""
        if self.learner is None:
            raise checks.NotFittedError(f"this model {self._why_empty}; call fit(texts, labels)")
        return self.learner

    def current(self) -> Learner:
        """The learner, if it counted as the present settings would. Hold the lock to use it."""
        learner, settings = self.fitted(), self.checked()[0]
        if learner.settings is not settings:
            pruned = learner.compacted is not None
            if changed := differences(settings.counting(pruned), learner.settings.counting(pruned)):
                raise checks.NotFittedError(
                    f"a setting has changed since the model learned ({changed}); "
                    "call fit again, or set it back"
                )
            learner.settings = settings
        return learner

    def read(self) -> Predictor:
        """What scores with the counts as they now stand. In a `with` block, they stay so."""
        if predictor := self._predictor:
            predictor.learner.readers.append(None)
            if predictor is self._predictor:  # So no write began meanwhile.
                return predictor
            predictor.learner.readers.pop()
        with self.lock:
            if self._predictor is None:
                learner, before = self.current(), (self._earlier, self._changed)
                self._earlier, self._changed = None, set()  # Mending them could be interrupted.
                self._predictor = Predictor(learner, learner.settings, self.calibration, *before)
            self._predictor.learner.readers.append(None)
            return self._predictor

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
        with self.lock:
            self.hold(learner, calibration, tuning)
            self._checked, self._predictor = (learner.settings, predictor.analyze), predictor

    def learn(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Add these texts."""
        batch = self._tally("partial_fit", texts, labels)
        with self.lock:
            settings = self.checked()[0]
            if (
                priors := settings.estimation.class_prior
            ):  # Classes may be yet to come, but no more.
                classes = {*batch.documents, *(self.learner.counts.labels if self.learner else ())}
                settings.estimation.check_classes(max(len(classes), len(priors)))
            if self.learner:
                self._write(Learner.add, batch)
            elif batch.documents:
                self.hold(Learner(settings, batch), self.calibration, self.tuning)

    def unlearn(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Take these texts out."""
        self.fitted()
        batch = self._tally("unlearn", texts, labels)
        with self.lock:
            if self.current().settings.pruning.max_features:  # Any term may now be a commonest.
                self._predictor = self._earlier = None
            self._write(Learner.subtract, batch)

    def merge(self, one: Core, other: Core) -> None:
        """Hold what both have learned."""
        settings = one.checked()[0]
        settings.check_adds_up("merge")
        if different := differences(settings.params(), other.checked()[0].params()):
            raise ValueError(f"cannot merge: the models differ in {different}; train them alike")
        learner = None
        for core in one, other:
            with core.lock:
                if core.learner:
                    each = core.current()
                    each.check_is_whole("merge")
                    learner = learner or Learner(each.settings, Tally({}, {}))
                    if (
                        each.settings.analysis.is_respelled
                        != learner.settings.analysis.is_respelled
                    ):
                        raise ValueError(
                            "cannot merge: the models differ in tokenizer_version, 1 against 2; "
                            "fit the older one again, or give it the other's texts with partial_fit"
                        )
                    learner.add(each.tally())
        calibrated = [core for core in (one, other) if core.calibration] or [self]
        if calibrated[0].calibration != calibrated[-1].calibration:
            warnings.warn("the calibrations differ, so the merged model has none", stacklevel=3)
            calibrated = [self]
        self.hold(learner, calibrated[0].calibration, calibrated[0].tuning)

    def _tally(self, action: str, texts: Iterable[str], labels: Iterable[Label]) -> Tally:
        with self.lock:
            settings, analyze = self.checked()
            settings.check_adds_up(action)
            like = None
            if self.learner:
                self.learner.check_is_whole(action)
                like = self.current().any_label
        return tally(checks.examples(texts, labels, like), analyze, settings)

    def _write(self, change: Callable[[Learner, Tally], None], batch: Tally) -> None:
        """Apply all of a batch or none, to counts that no one is reading."""
        learner = self.current()
        self._predictor, self._earlier = None, self._predictor or self._earlier
        if learner.readers and not _have_left(learner.readers):
            learner = Learner(learner.settings, learner.tally())
            self.hold(learner, self.calibration, self.tuning)
        if self._earlier:
            self._changed.update(*batch.terms.values())
        undone = learner.undoing(batch)
        try:
            change(learner, batch)
            if not learner.counts.documents or len(self._changed) > MOST_CHANGED:
                self.hold(
                    learner if learner.counts.documents else None, self.calibration, self.tuning
                )
        except ValueError:  # A refusal, which comes before any change.
            raise
        except BaseException:  # Such as Ctrl-C.
            self.hold(None, self.calibration, self.tuning)
            self._why_empty = "was interrupted while it undid an interrupted write"
            self.hold(undone(), self.calibration, self.tuning)
            raise


def _have_left(readers: list[None]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while readers and time.monotonic() < deadline:
        time.sleep(1e-5)
    return not readers
