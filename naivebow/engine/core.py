"""The state behind a model: its `Settings`, what it has `Learned`, and their `Predictor`.

Threads share it like this. A reader takes the lock only to sign in. A writer counts its batch
apart, takes the lock, which keeps new readers out, and waits for the old ones to leave. If one
stays, as it may on a slow stream, the write goes to a copy of the counts.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from threading import RLock
from typing import Any

from ..bayes.counts import Label
from ..bayes.model import NaiveBayes
from ..bow.spelling import TOKENIZER_VERSION
from . import checks, shortcuts
from .learned import Learned
from .learning import Chunks, learn
from .predictor import Predictor
from .settings import DEFAULTS, Settings, differences
from .sharing import Readers, Visit
from .shortcuts import Analyzer, Progress

PATIENCE = 0.25  # Seconds that a write waits for readers.
TUNED = "corrections", "calibration", "tuning"  # What `tune` leaves in a `Learned`.
LONGEST_WATCHED = 1000  # Items. Comparing a longer list before every call would slow it down.


class Core:
    """It is told the settings as they were given, and checks them when they are first used."""

    def __init__(self) -> None:
        self.lock = RLock()
        self.was_assigned = True  # Whether a setting was assigned since they were read.
        self._params: Mapping[str, object] = {}
        self._lists: list[object] = []  # The settings that can be changed in place,
        self._copies: list[object] = []  # and how they were.
        self._last_used: Settings | None = None
        self._variant: type = NaiveBayes
        self._shortcuts: object = None
        self._checked: tuple[Settings, Analyzer] | None = None
        self._learned: Learned | None = None
        self._set_aside: tuple[Settings, dict[str, Any]] | None = None
        self._undo: Callable[[], Learned] | None = None  # Set while a write is not finished.
        self._readers = Readers()
        self._visit: Visit[Predictor] | None = None

    # The settings

    def follow(self, model: object) -> Core:
        """Notice a setting that was assigned or changed in place, or a lesson that was patched."""
        if (
            self.was_assigned
            or self._lists != self._copies
            or self._shortcuts != shortcuts.state(self._variant)
        ):
            self._configure({name: getattr(model, name) for name in DEFAULTS})
        return self

    def _configure(self, params: Mapping[str, Any]) -> None:
        """Take the settings as they now stand, and drop all that was derived."""
        with self.lock:
            self._params, self._checked, self._visit = params, None, None
            self._lists = [value for value in params.values() if _can_be_watched(value)]
            self._copies = [type(value)(value) for value in self._lists]  # type: ignore[call-arg]
            if self._shortcuts != shortcuts.state(self._variant):
                shortcuts.look_at_the_lessons()
                self._shortcuts = shortcuts.state(self._variant)
                if learned := self.learned:  # Its table may remember what other lessons gave.
                    self._learned = learned.copy()
            self.was_assigned = False

    def checked(self) -> tuple[Settings, Analyzer]:
        """The settings, and their function from a text to its terms."""
        with self.lock:
            if self._checked is None:
                old = self.learned and self.learned.settings
                version = old.analysis.tokenizer_version if old else TOKENIZER_VERSION
                settings = Settings.checked({**self._params, "tokenizer_version": version})
                if old and not differences(settings.params(), old.params()):
                    settings = old
                elif settings != self._last_used:
                    settings.warn()
                self._use(settings)
            assert self._checked is not None
            return self._checked

    def _use(self, settings: Settings) -> None:
        self._checked = settings, settings.analysis.build()
        self._last_used, self._variant = settings, settings.estimation.family
        self._shortcuts = shortcuts.state(self._variant)

    # What was learned

    @property
    def learned(self) -> Learned | None:
        """As it stands, whatever the settings now are. A write that was cut short is undone."""
        with self.lock:
            if self._undo:
                self._learned = self._undo()
                self._undo = None
            return self._learned

    def fitted(self) -> Learned:
        """The same, or an error if that is nothing."""
        learned = self.learned
        if learned is None or not learned.counts.documents:
            raise checks.NotFittedError("this model has learned nothing; call fit(texts, labels)")
        return learned

    def current(self) -> Learned:
        """What was learned, perhaps nothing, under the present settings. Use it with the lock."""
        with self.lock:
            settings, learned = self.checked()[0], self.learned
            if learned is not None and learned.settings is settings:
                return learned
            if learned is None or not learned.counts.documents:
                self._learned = Learned(settings, {}, {})
            else:
                settings.check_can_read(learned.settings, is_compacted=bool(learned.compacted))
                self._learned = self._under(settings, learned)
            return self._learned

    def _under(self, settings: Settings, learned: Learned) -> Learned:
        """What tuning gave holds only for its own settings, so it waits until they are back."""
        if learned.calibration or learned.corrections:
            self._set_aside = learned.settings, {name: vars(learned)[name] for name in TUNED}
        if self._set_aside and not differences(settings.params(), self._set_aside[0].params()):
            learned, self._set_aside = learned.copy(settings=settings, **self._set_aside[1]), None
            weights = dict(learned.corrections.weights) if learned.corrections else {}
            for label, own in weights.items():  # It may have unlearned meanwhile.
                learned.forget_corrections(list(own), label)
            return learned
        if self._set_aside:
            changes = differences(settings.params(), self._set_aside[0].params())
            warnings.warn(
                f"this model was tuned for other settings ({changes}), so it now only counts, and "
                "would be saved so; set them back, or pass them to tune",
                stacklevel=2,
            )
        return learned.copy(settings=settings, **dict.fromkeys(TUNED))

    def replace(self, learned: Learned) -> None:
        """Take what was learned elsewhere with the present settings, unless it cannot predict."""
        learned.settings.estimation.model(learned.kept(), learned.stored)
        with self.lock:
            self.restore(learned)
            self._use(learned.settings)

    def restore(self, learned: Learned | None) -> None:
        """The same, with no checks."""
        with self.lock:
            self._visit = self._checked = self._undo = self._set_aside = None
            self._learned = learned

    def annotate(self, **fields: object) -> None:
        """Set the `calibration` or the `tuning`."""
        with self.lock:
            self._visit = None
            vars(self.current()).update(fields)

    # Reading

    def read(self) -> Visit[Predictor]:
        """The predictor, for a `with` block, in which the counts stay as they now are."""
        with self.lock:
            if self._visit is None:
                self.fitted()
                self._visit = Visit(self._readers, Predictor(self.current(), self.checked()[1]))
            self._readers.inside.append(None)
            return self._visit

    # Writing

    def fit(self, chunks: Chunks, progress: Progress = iter) -> None:
        """Forget everything, and learn these documents."""
        settings, analyze = self.checked()
        if settings.analysis.tokenizer_version != TOKENIZER_VERSION:
            settings = Settings.checked(self._params)
            analyze = settings.analysis.build()
        learned = learn(chunks, analyze, settings, progress)
        if self._set_aside or (self.learned and self.learned.calibration):
            warnings.warn(
                "fit starts afresh, so what tune or calibrate gave is gone; call that again, or "
                "use partial_fit to keep it",
                stacklevel=4,
            )
        self.replace(learned)

    def add(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Learn these texts too."""
        batch = self._batch("partial_fit", texts, labels)
        with self.lock:
            learned = self.current()
            checks.labels(batch.counts.labels, learned.any_label)
            estimation = learned.settings.estimation
            if estimation.class_prior:  # Classes may be yet to come, but not too many.
                classes = {*learned.counts.documents, *batch.counts.documents}
                estimation.check_classes(max(len(classes), len(estimation.class_prior)))
            self._write(learned, Learned.add, batch)

    def subtract(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Take these texts out."""
        self.fitted()
        batch = self._batch("unlearn", texts, labels)
        with self.lock:
            learned = self.current()
            learned.check_includes(batch)
            self._write(learned, Learned.subtract, batch)

    def _batch(self, action: str, texts: Iterable[str], labels: Iterable[Label]) -> Learned:
        with self.lock:
            settings, analyze = self.checked()
            settings.check_adds_up(action)
            learned = self.current()
            learned.check_is_whole(action)
            like = learned.any_label
        return learn(checks.examples(texts, labels, like), analyze, settings)

    def _write(
        self, learned: Learned, change: Callable[[Learned, Learned], None], batch: Learned
    ) -> None:
        """Apply all of a batch or none, to counts that no one is reading."""
        self._visit = None
        if not self._readers.wait_until_gone(PATIENCE):
            learned = self._learned = learned.copy()
            self._readers = Readers()
        self._undo = learned.undoing(batch)
        change(learned, batch)
        self._undo = None


def _can_be_watched(value: Any) -> bool:
    return type(value) in (list, set, dict) and len(value) <= LONGEST_WATCHED
