"""All that a model has learned, and the only ways to change it: add and subtract.

Each write checks first and applies after, so a refused write changes nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ..bayes.counts import Counts, Label
from ..bow.vectors import Vector, accumulate
from . import checks
from .settings import Settings
from .tally import Tally
from .weighting import BINARY

ADVICE = "take out only what was learned"


class Learner:
    """The counts of every term ever seen. Pruning is applied on reading, by `view.py`."""

    biases: dict[Label, float] | None = None  # A pickle from release 1.0 lacks these two.
    compacted: str | None = None

    def __init__(self, settings: Settings, first: Tally) -> None:
        self.settings = settings  # Those that it counts with.
        self.weighting = settings.counted_as
        self.counts = Counts()
        self.frequencies: dict[str, float] | None = None
        self.idf, self.biases, self.compacted = first.idf, first.biases, first.compacted
        self.readers: list[None] = []  # An item for each. Unlike +=, append and pop are atomic.
        self.add(first)

    @property
    def any_label(self) -> Label:
        """A label whose type new labels must share, or None if there is none yet."""
        return next(iter(self.counts.documents), None)

    def tally(self) -> Tally:
        """All that it has learned, not copied."""
        tables = self.counts.terms, self.counts.documents, self.frequencies, self.idf
        return Tally(*tables, self.biases, self.compacted)

    def check_is_whole(self, action: str) -> None:
        """Refuse an action that needs all the counts."""
        if self.compacted:
            raise ValueError(
                f"this model lost counts when it was compacted, so it cannot {action} exactly; "
                "do that with the original, and compact it again"
            )

    def vector(self, terms: list[str]) -> Vector:
        """A document, as the lessons see it."""
        vector = self.weighting.vector(terms)
        return vector if self.idf is None else self.settings.tfidf.weigh(vector, self.idf)

    def add(self, batch: Tally) -> None:
        """Add a batch's counts."""
        for label in checks.labels(sorted(batch.documents), self.any_label):
            self.counts.add(batch.terms[label], label, batch.documents[label])
        if self.frequencies and batch.frequencies:
            accumulate(self.frequencies, batch.frequencies)
        elif batch.frequencies is not None and not self.frequencies:
            self.frequencies = dict(batch.frequencies)

    def subtract(self, batch: Tally) -> None:
        """Undo `add`, unless no set of documents could have given the counts that remain."""
        try:
            for label, terms in batch.terms.items():
                self.counts.removable(terms, label, batch.documents[label])
                if self.weighting is BINARY:
                    self._check_sets(label, terms, batch.documents[label])
            if self.frequencies and batch.frequencies:
                self._check_frequencies(self.frequencies, batch.frequencies, batch)
                accumulate(self.frequencies, batch.frequencies, -1)
        except ValueError as error:
            raise ValueError(f"cannot unlearn: {error}") from None
        for label, terms in batch.terms.items():
            self.counts.subtract(terms, label, batch.documents[label])

    def undoing(self, batch: Tally) -> Callable[[], Learner]:
        """Note what a write will change, and give the function that puts it back."""
        terms, documents = dict(self.counts.terms), dict(self.counts.documents)
        tables = [(terms[label], keys) for label, keys in batch.terms.items() if label in terms]
        if self.frequencies and batch.frequencies:
            tables.append((self.frequencies, batch.frequencies))
        before = [(table, keys, [*map(table.get, keys)]) for table, keys in tables]

        def undone() -> Learner:
            for table, keys, values in before:
                for key, value in zip(keys, values):
                    table.pop(key, None) if value is None else table.update({key: value})
            return Learner(self.settings, Tally(terms, documents, self.frequencies))

        return undone

    def _check_sets(self, label: Label, removed: Vector, documents: float) -> None:
        """Counting sets of words, a term cannot occur more often than there are documents."""
        terms, left = self.counts.terms[label], self.counts.documents[label] - documents
        too_many = sum(size for n, size in self.counts.spectrum(label).items() if n > left)
        if too_many > sum(terms[term] > left >= terms[term] - n for term, n in removed.items()):
            term = min(term for term, n in terms.items() if n - removed.get(term, 0) > left)
            raise ValueError(
                f"{term!r} would stay in {label!r} with no document to hold it; {ADVICE}"
            )

    def _check_frequencies(self, df: Mapping[str, float], removed: Vector, batch: Tally) -> None:
        totals: dict[str, float] = {}
        for terms in batch.terms.values():
            accumulate(totals, terms)
        for term, n in removed.items():
            if n > df[term] or (n == df[term]) != (totals[term] == self.counts.overall[term]):
                raise ValueError(f"the documents that hold {term!r} would not add up; {ADVICE}")
