"""All that a model has learned, and the only ways to change it: add and subtract.

Each write checks first and applies after, so a refused write changes nothing.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NoReturn

from ..bayes.counts import Counts, Label
from ..bow.vectors import accumulate
from . import checks
from .analysis import Analyzer
from .settings import Settings
from .tally import Chunks, Tally
from .tfidf_tally import tally_tfidf


class Learner:
    """The counts of every term ever seen. Pruning is applied on reading, in `view`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings  # As they were when the counting began.
        self.counts = Counts()
        self.frequencies: dict[str, float] | None = {} if settings.keeps_frequencies else None
        self.idf: dict[str, float] | None = None

    @classmethod
    def fitted(cls, settings: Settings, chunks: Chunks, analyze: Analyzer) -> Learner:
        """Learn from scratch."""
        learner = cls(settings)
        if settings.weighting == "tfidf":
            tally, learner.idf = tally_tfidf(settings, chunks, analyze)
            learner.add(tally)
        else:
            learner.add(Tally(settings).read(chunks, analyze))
        return learner

    @property
    def any_label(self) -> Label:
        """A label whose type new labels must share, or None if there is none yet."""
        return next(iter(self.counts.documents), None)

    def add(self, batch: Tally | Learner) -> None:
        """Add a batch's counts, or another learner's."""
        table = batch if isinstance(batch, Tally) else batch.counts
        for label in checks.labels(sorted(table.documents), self.any_label):
            self.counts.add(table.terms[label], label, table.documents[label])
        if self.frequencies is not None and batch.frequencies:
            accumulate(self.frequencies, batch.frequencies)

    def subtract(self, batch: Tally) -> None:
        """Undo `add`, unless no set of documents could have given the counts that remain."""
        for label, terms in batch.terms.items():
            self._check_class(label, terms, batch.documents[label])
        if self.frequencies is not None and batch.frequencies:
            self._check_frequencies(self.frequencies, batch.frequencies, batch)
            accumulate(self.frequencies, batch.frequencies, -1)
        for label, terms in batch.terms.items():
            self.counts.subtract(terms, label, batch.documents[label])

    def _check_class(self, label: Label, removed: Mapping[str, float], documents: float) -> None:
        learned = self.counts.documents.get(label, 0)
        if documents > learned:
            _refuse(f"{documents} documents of {label!r} were given, and the model has {learned}")
        terms = self.counts.terms[label]
        for term, n in removed.items():
            if n > terms.get(term, 0):
                _refuse(f"the count of {term!r} in {label!r} would be negative")
        remaining = learned - documents
        # Counting sets of words, a term cannot occur more often than there are documents.
        if not remaining or self.settings.counted_as == "binary":
            for term, n in terms.items():
                if n > remaining and n - removed.get(term, 0) > remaining:
                    _refuse(f"{term!r} would stay in {label!r} with no document to hold it")

    def _check_frequencies(
        self, df: Mapping[str, float], removed: Mapping[str, float], batch: Tally
    ) -> None:
        totals: dict[str, float] = {}
        for terms in batch.terms.values():
            accumulate(totals, terms)
        for term, n in removed.items():
            if n > df[term] or (n == df[term]) != (totals[term] == self.counts.overall[term]):
                _refuse(f"the documents that hold {term!r} would not add up")

    def view(self, settings: Settings) -> Counts:
        """The counts over the vocabulary that these settings choose."""
        counts = self.counts
        if not counts.documents or not (counts.vocabulary or settings.pruning.vocabulary):
            raise no_terms(sum(counts.documents.values()), settings.analysis.stop_words)
        if settings.pruning.keeps_all:
            return counts
        if self.idf is not None:
            return counts.over(self.idf)
        df = counts.overall if settings.counted_as == "binary" else self.frequencies
        documents = sum(counts.documents.values())
        return counts.over(settings.pruning.terms(df, counts.overall, documents))


def no_terms(documents: float, stop_words: tuple[str, ...] | None) -> ValueError:
    """The error for documents that gave no term at all."""
    if not documents:
        return ValueError("empty vocabulary: got 0 documents; pass some texts")
    cause = "no tokens, or too few for an n-gram; check the texts, the tokenizer and ngram_range"
    if stop_words:
        cause = f"no tokens but stop words; check the texts and the {len(stop_words)} stop_words"
    return ValueError(f"empty vocabulary: the {documents} documents have {cause}")


def _refuse(reason: str) -> NoReturn:
    raise ValueError(
        f"cannot unlearn: {reason}; pass only documents that were learned, with the same labels"
    )
