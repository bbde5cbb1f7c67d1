"""All that training gave: what is saved, merged and pickled.

A batch of texts is counted into a `Learned` of its own, so a failure halfway harms no model.
Learning more is then adding that to the model's, and unlearning is subtracting it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector, accumulate
from naivebow.engine import checks
from naivebow.engine.findings import Tuning
from naivebow.engine.pruning import no_terms
from naivebow.engine.scorers import Vectorize
from naivebow.engine.settings import Settings, differences
from naivebow.engine.tuned import Tuned
from naivebow.engine.weighting import TfidfVectors


class Learned:
    """The counts before any pruning, with the settings that they were counted by.

    terms, documents  the sum of each label's vectors, and how many there were; they are copied
    frequencies       each term's number of documents, where pruning or TF-IDF needs it
    idf               each term's idf, with TF-IDF
    stored            what the variant `stores` beside its table, by name
    compacted         if counts were dropped: whether answers are "exact" or "approximate"
    tuned             what `tune` or `calibrate` fitted
    tuning            what `tune` found when it tested that
    tuned_for         the settings for which those two hold, if they are not the present ones
    tagger            if the classes are tags: "threshold", "metric" and the number of "documents"
    columns           the fields of its `Columns`, if it was trained on a table with a header
    """

    def __init__(
        self,
        settings: Settings,
        terms: Mapping[Label, Vector],
        documents: Mapping[Label, float],
        frequencies: Vector | None = None,
        *,
        idf: Vector | None = None,
        stored: Mapping[str, Mapping[Label, float]] | None = None,
        compacted: str | None = None,
        tuned: Tuned | None = None,
        tuning: Tuning | None = None,
        tuned_for: Settings | None = None,
        tagger: Mapping[str, Any] | None = None,
        columns: dict[str, Any] | None = None,
    ) -> None:
        self.settings = settings
        self.counts = settings.backend.counts()
        for label in sorted(documents):
            table, fixed = terms[label], settings.fixed_terms
            if fixed is not None:  # No other word is ever stored.
                table = {term: n for term, n in table.items() if term in fixed}
            self.counts.add(table, label, documents[label])
            if len(self.counts.terms[label]) < len(table):  # A weight of 0 is kept.
                self.counts.terms[label] = dict(table)
        self.frequencies = None if frequencies is None else dict(frequencies)
        self.idf = idf
        self.stored = stored or {}
        self.compacted = compacted
        self.tuned = tuned
        self.tuning = tuning
        self.tuned_for = tuned_for
        self.tagger = tagger
        self.columns = columns

    def fields(self) -> dict[str, Any]:
        """The constructor's arguments."""
        fields = {**vars(self), "terms": self.counts.terms, "documents": self.counts.documents}
        del fields["counts"]
        return fields

    def copy(self, **changes: object) -> Learned:
        """A copy with counts of its own."""
        return Learned(**{**self.fields(), **changes})

    def under(self, settings: Settings) -> Learned:
        """The same counts, read with other settings. What was tuned waits for its own."""
        tuned_for = (self.tuned_for or self.settings) if self.tuned else None
        if tuned_for and not differences(settings.params(), tuned_for.params()):
            tuned_for = None
        if settings.backend is not self.settings.backend:  # Each has its kind of table.
            return self.copy(settings=settings, tuned_for=tuned_for)
        return self.replace(settings=settings, tuned_for=tuned_for)

    def in_effect(self) -> Learned:
        """What predicts and is saved. It lacks whatever was tuned for other settings."""
        if self.tuned_for is None:
            return self
        return self.replace(tuned=None, tuning=None, tuned_for=None)

    def replace(self, **changes: object) -> Learned:
        """A copy that shares these counts."""
        twin = copy(self)
        vars(twin).update(changes)
        return twin

    @property
    def any_label(self) -> Label:
        """A label whose type new labels must share, or None if there is none yet."""
        return next(iter(self.counts.documents), None)

    @property
    def is_calibrated(self) -> bool:
        """Whether its probabilities were fitted on held-out texts."""
        return self.tuned is not None and (self.tuning is None or self.tuning.held_out > 0)

    @property
    def threshold(self) -> float:
        """For a tagger, the score that a tag must pass."""
        assert self.tagger is not None
        return float(self.tagger["threshold"])

    def vectorizer(self) -> Vectorize:
        """The function from a document's terms to the vector that the lessons see."""
        if self.idf is None:
            return self.settings.vectorizer()
        return TfidfVectors(self.settings.tfidf, self.idf, self.settings.backend)

    def kept(self) -> Counts:
        """The table to score with: the counts over the vocabulary that the settings choose."""
        counts, settings, pruning = self.counts, self.settings, self.settings.pruning
        if counts.documents and pruning.vocabulary and not settings.learns_weights:
            return settings.backend.pruned(counts, None, pruning)
        if not counts.vocabulary:
            raise no_terms(sum(counts.documents.values()), settings.analysis.stop_words)
        is_pruned_already = self.compacted or not settings.adds_up
        if pruning.keeps_all or is_pruned_already:
            return counts
        df = counts.overall if settings.counted_as == "binary" else self.frequencies
        return settings.backend.pruned(counts, df, pruning)

    def check_can_change(self, action: str) -> None:
        """Refuse an action that needs the counts to be a plain sum of all the documents."""
        if self.tuning and "unlabelled" in self.tuning.trials[0].params:
            raise ValueError(
                f"this model cannot {action}, since it also learned from a pool of unlabelled "
                "texts, whose guessed labels depend on all the others; train again on all the "
                "texts, and leave out the pool if the model must go on learning"
            )
        self.check_is_whole(action)
        self.settings.check_adds_up(action)

    def check_is_whole(self, action: str) -> None:
        """Refuse an action that needs all the counts."""
        if self.compacted:
            raise ValueError(
                f"this model lost counts when it was compacted, so it cannot {action} exactly; "
                "do that with the original, and compact it again"
            )

    def add(self, other: Learned) -> None:
        """Add another's counts."""
        theirs = other.counts
        for label in checks.labels(theirs.labels, self.any_label):
            self.counts.add(theirs.terms[label], label, theirs.documents[label])
        if other.frequencies is not None:
            self.frequencies = self.frequencies or {}
            accumulate(self.frequencies, other.frequencies)

    def subtract(self, other: Learned) -> None:
        """Undo `add`."""
        self.settings.backend.subtract(self.counts, other.counts)
        if self.tuned:
            self.tuned = self.tuned.after_unlearning(other.counts, left=self.counts)
        if self.frequencies and other.frequencies:
            accumulate(self.frequencies, other.frequencies, -1)

    def undoing(self, other: Learned) -> Callable[[], Learned]:
        """Note what adding or subtracting `other` will change. The result puts that back."""
        fields = self.fields()
        terms = fields["terms"] = dict(self.counts.terms)
        fields["documents"] = dict(self.counts.documents)
        written = other.counts.terms.items()
        tables = [(terms[c], keys) for c, keys in written if c in terms]
        if self.frequencies and other.frequencies:
            tables.append((self.frequencies, other.frequencies))
        before = [(table, keys, list(map(table.get, keys))) for table, keys in tables]

        def undo() -> Learned:
            for table, keys, values in before:
                for key, value in zip(keys, values):
                    if value is None:
                        table.pop(key, None)
                    else:
                        table[key] = value
            return self.copy(**fields)

        return undo
