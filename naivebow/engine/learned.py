"""All that training gave: what is saved, merged and pickled.

A batch of texts is counted into a `Learned` of its own, so a failure halfway harms no model.
Learning more is then adding that to the model's, and unlearning is subtracting it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

from ..bayes.corrections import Corrections
from ..bayes.counts import Counts, Label
from ..bow.vectors import Vector, accumulate
from . import checks, shortcuts
from .calibration import Calibration, Tuning
from .pruning import no_terms
from .settings import Settings
from .weighting import BINARY


class Learned:
    """The counts of every term ever seen, with the settings that they were counted by.

    terms, documents  the sum of each label's vectors, and how many there were; they are copied
    frequencies       each term's number of documents, where pruning or TF-IDF needs it
    idf               each term's idf, with TF-IDF
    stored            what the variant `stores` beside its table, by name
    compacted         if counts were dropped: whether answers are "exact" or "approximate"
    corrections       NBSVM's, from `tune`; they are copied
    tagger            if the classes are tags: their "threshold", and the number of "documents"
    """

    def __init__(
        self,
        settings: Settings,
        terms: Mapping[Label, Vector],
        documents: Mapping[Label, float],
        frequencies: Vector | None = None,
        idf: Vector | None = None,
        stored: Mapping[str, Mapping[Label, float]] | None = None,
        compacted: str | None = None,
        calibration: Calibration | None = None,
        tuning: Tuning | None = None,
        tagger: Mapping[str, float] | None = None,
        corrections: Corrections | None = None,
    ) -> None:
        self.settings = settings
        self.counts = shortcuts.new_counts()
        for label in sorted(documents):
            self.counts.add(terms[label], label, documents[label])
        self.frequencies = None if frequencies is None else dict(frequencies)
        self.idf, self.stored, self.compacted = idf, stored or {}, compacted
        self.calibration, self.tuning, self.tagger = calibration, tuning, tagger
        self.corrections = corrections and Corrections(
            corrections.k,
            {label: dict(own) for label, own in corrections.weights.items()},
            dict(corrections.biases),
        )

    def fields(self) -> dict[str, Any]:
        """The constructor's arguments."""
        fields = {**vars(self), "terms": self.counts.terms, "documents": self.counts.documents}
        del fields["counts"]
        return fields

    def copy(self, **changes: object) -> Learned:
        """A copy with counts of its own."""
        return Learned(**{**self.fields(), **changes})

    @property
    def any_label(self) -> Label:
        """A label whose type new labels must share, or None if there is none yet."""
        return next(iter(self.counts.documents), None)

    def vector(self, terms: list[str]) -> Vector:
        """A document, as the lessons see it."""
        vector = self.settings.counted_as.vector(terms)
        return vector if self.idf is None else self.settings.tfidf.weigh(vector, self.idf)

    def kept(self) -> Counts:
        """The table to score with: the counts over the vocabulary that the settings choose."""
        counts, pruning, is_a_sum = self.counts, self.settings.pruning, self.settings.adds_up
        if counts.documents and pruning.vocabulary and self.settings.estimation.family.adds_up:
            return shortcuts.pruned(counts, None, pruning)
        if not counts.vocabulary:
            raise no_terms(sum(counts.documents.values()), self.settings.analysis.stop_words)
        if pruning.keeps_all or self.compacted or not is_a_sum:  # The last two are pruned already.
            return counts
        df = counts.overall if self.settings.counted_as is BINARY else self.frequencies
        return shortcuts.pruned(counts, df, pruning)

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
        for label, terms in other.counts.terms.items():
            self.counts.subtract(terms, label, other.counts.documents[label])
            self.forget_corrections(terms, label)
        if self.frequencies and other.frequencies:
            accumulate(self.frequencies, other.frequencies, -1)

    def forget_corrections(self, terms: Iterable[str], label: Label) -> None:
        """Drop the corrections of these terms, and of the label, if they have left the counts."""
        if self.corrections:
            self.corrections.forget(terms, label, self.counts)
            if self.calibration and label not in self.counts.documents:  # It went with the bias.
                offsets = {c: own for c, own in self.calibration.offsets.items() if c != label}
                self.calibration = self.calibration._replace(offsets=offsets)

    def check_includes(self, other: Learned) -> None:
        """Refuse to subtract, if no set of documents could have given the counts that remain."""
        try:
            for label, terms in other.counts.terms.items():
                self.counts.removable(terms, label, other.counts.documents[label])
                if self.settings.counted_as is BINARY:
                    self._check_sets(label, terms, other.counts.documents[label])
            if self.frequencies and other.frequencies:
                self._check_frequencies(self.frequencies, other.frequencies, other.counts)
        except ValueError as error:
            raise ValueError(f"cannot unlearn: {error}") from None

    def _check_sets(self, label: Label, removed: Vector, documents: float) -> None:
        """Counting sets of words, a term cannot occur more often than there are documents."""
        terms, left = self.counts.terms[label], self.counts.documents[label] - documents
        too_common = sum(size for n, size in self.counts.spectrum(label).items() if n > left)
        put_right = [term for term, n in removed.items() if terms[term] > left >= terms[term] - n]
        if too_common > len(put_right):
            term = min(term for term, n in terms.items() if n - removed.get(term, 0) > left)
            _refuse(f"{term!r} would stay in {label!r} with no document to hold it")

    def _check_frequencies(self, df: Vector, removed: Vector, counts: Counts) -> None:
        """A term's count and its number of documents must reach 0 together."""
        for term, n in removed.items():
            is_emptied = counts.of_all(term) == self.counts.of_all(term)
            if n > df[term] or (n == df[term]) != is_emptied:
                _refuse(f"the documents that hold {term!r} would not add up")

    def undoing(self, other: Learned) -> Callable[[], Learned]:
        """Note what adding or subtracting `other` will change. The result puts that back."""
        terms, documents = dict(self.counts.terms), dict(self.counts.documents)
        fields = {**self.fields(), "terms": terms, "documents": documents}
        written = other.counts.terms.items()
        tables = [(terms[c], keys) for c, keys in written if c in terms]
        if self.frequencies and other.frequencies:
            tables.append((self.frequencies, other.frequencies))
        if self.corrections:
            k, weights, biases = self.corrections
            fields["corrections"] = Corrections(k, dict(weights), dict(biases))
            tables += [(weights[c], keys) for c, keys in written if c in weights]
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


def _refuse(reason: str) -> NoReturn:
    raise ValueError(f"{reason}; take out only what was learned")
