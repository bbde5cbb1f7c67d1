"""The state behind a model: its `Settings`, what it has `Learned`, and their `Predictor`.

A model reads its settings when it is fitted or loaded, or when one is assigned, and at no other
time. A list that is changed in place does nothing until then.

Threads share it like this. A reader takes the lock only to sign in. A writer counts its batch
apart, takes the lock, which keeps new readers out, and waits for the old ones to leave. If one
stays, as it may on a slow stream, the write goes to a copy of the counts.
"""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, MappingView
from copy import copy
from threading import RLock
from typing import cast
from weakref import WeakSet

from naivebow.bayes.counts import Label
from naivebow.engine import checks
from naivebow.engine.backend import Analyzer
from naivebow.engine.learned import Learned
from naivebow.engine.learning import Chunks, learn
from naivebow.engine.old_tokenizer import TOKENIZER_VERSION
from naivebow.engine.predictor import Predictor
from naivebow.engine.settings import Settings, differences
from naivebow.engine.unlearning import check_includes

MAX_WAIT = 0.25  # Seconds that a write waits for readers. Copying a large model takes as long.
PAUSE = 0.0002  # Seconds between two looks. A short text is predicted in less.


class Reading:
    """Gives a `with` block the predictor, and signs the reader out when the block ends."""

    def __init__(self, predictor: Predictor, readers: list[None]) -> None:
        self.predictor, self.readers = predictor, readers

    def __enter__(self) -> Predictor:
        return self.predictor

    def __exit__(self, *_: object) -> None:
        self.readers.pop()


class Core:
    """It is told the settings as they were given, and checks them when they are first used."""

    def __init__(self) -> None:
        self.given: dict[str, object] = {}
        self._checked: tuple[Settings, Analyzer] | None = None
        self._last_used: Settings | None = None  # Its warnings have been given.
        self._learned: Learned | None = None
        self._undo: Callable[[], Learned] | None = None  # Set while a write is not finished.
        self.forget_threads()
        _CORES.add(self)

    def forget_threads(self) -> None:
        """After a fork, the other threads are gone. Their write, if any, is undone on first use."""
        self.lock = RLock()
        self._readers: list[None] = []  # An item for each. Unlike +=, append and pop are atomic.
        self._reading: Reading | None = None

    # The settings

    def assign(self, params: Mapping[str, object]) -> None:
        """Take a copy of these settings, and drop all that was derived."""
        with self.lock:
            for name, value in params.items():
                self.given[name] = _copied(value)
            self._checked = self._reading = None

    def checked(self) -> tuple[Settings, Analyzer]:
        """The settings, and their function from a text to its terms."""
        with self.lock:
            if self._checked is None:
                old = self.learned and self.learned.settings
                version = old.analysis.tokenizer_version if old else TOKENIZER_VERSION
                settings = Settings.checked({**self.given, "tokenizer_version": version})
                if settings not in (old, self._last_used):
                    settings.warn()
                self._checked, self._last_used = (settings, settings.analyzer()), settings
            return self._checked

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
                self._learned = learned.under(settings)
                _warn_if_tuned_for_others(self._learned)
            return self._learned

    def replace(self, learned: Learned) -> None:
        """Take what was learned elsewhere with the present settings, unless it cannot predict."""
        learned.settings.estimation.model(learned.kept(), learned.stored)
        with self.lock:
            self.restore(learned)
            self._checked = learned.settings, learned.settings.analyzer()

    def restore(self, learned: Learned | None) -> None:
        """The same, with no checks."""
        with self.lock:
            self._reading = self._checked = self._undo = None
            self._learned = learned

    def annotate(self, **fields: object) -> None:
        """Set a field that is no count, such as the `tuning` or the `columns`."""
        with self.lock:
            self._reading = None
            vars(self.current()).update(fields)

    # Reading

    def read(self) -> Reading:
        """The predictor, for a `with` block, in which the counts stay as they now are."""
        with self.lock:
            if self._reading is None:
                self.fitted()
                predictor = Predictor(self.current().in_effect(), self.checked()[1])
                self._reading = Reading(predictor, self._readers)
            self._readers.append(None)
            return self._reading

    # Writing

    def fit(self, chunks: Chunks) -> None:
        """Forget everything, and learn these documents."""
        settings, analyze = self.checked()
        if settings.analysis.tokenizer_version != TOKENIZER_VERSION:
            settings = Settings.checked(self.given)
            analyze = settings.analyzer()
        learned = learn(chunks, analyze, settings)
        if self.learned and self.learned.tuned:
            warnings.warn(
                "fit starts afresh, so what tune or calibrate gave is gone; call that again, or "
                "use partial_fit to keep it",
                stacklevel=3,
            )
        self.replace(learned)

    def add(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Learn these texts too."""
        batch = self._batch("partial_fit", texts, labels)
        with self.lock:
            learned = self.current()
            before, more = learned.counts.documents, batch.counts.documents
            learned.settings.estimation.check_labels_stay(before, {*before, *more})
            self._write(learned, Learned.add, batch)

    def subtract(self, texts: Iterable[str], labels: Iterable[Label]) -> None:
        """Take these texts out."""
        self.fitted()
        batch = self._batch("unlearn", texts, labels)
        with self.lock:
            learned = self.current()
            check_includes(learned, batch)
            self._write(learned, Learned.subtract, batch)

    def _batch(self, action: str, texts: Iterable[str], labels: Iterable[Label]) -> Learned:
        with self.lock:
            settings, analyze = self.checked()
            learned = self.current()
            learned.check_can_change(action)
            like = learned.any_label
        return learn(checks.examples(texts, labels, like), analyze, settings)

    def _write(
        self, learned: Learned, change: Callable[[Learned, Learned], None], batch: Learned
    ) -> None:
        """Apply all of a batch or none, to counts that no one is reading."""
        self._reading = None
        deadline = time.monotonic() + MAX_WAIT
        while self._readers and time.monotonic() < deadline:
            time.sleep(PAUSE)
        if self._readers:
            learned = self._learned = learned.copy()
            self._readers = []
        self._undo = learned.undoing(batch)
        change(learned, batch)
        self._undo = None


def _warn_if_tuned_for_others(learned: Learned) -> None:
    if learned.tuned_for:
        changes = differences(learned.settings.params(), learned.tuned_for.params())
        warnings.warn(
            f"this model was tuned for other settings ({changes}), so it now only counts, and "
            "would be saved so; set them back, or pass them to tune",
            stacklevel=2,
        )


def _copied(value: object) -> object:
    """A list, a set, a dict or an array could be changed in place."""
    if isinstance(value, MappingView):  # Such as a dict's keys, which follow the dict.
        return list(cast(Iterable[object], value))
    if isinstance(value, Mapping):
        return dict(value)
    return copy(value) if isinstance(value, Iterable) and not callable(value) else value


def _after_a_fork() -> None:
    for core in _CORES:
        core.forget_threads()


_CORES: WeakSet[Core] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_a_fork)
