"""Count a batch of documents apart from any model, so that a failure halfway harms nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Callable, NamedTuple

from ..bayes.counts import Label
from ..bow.vectors import set_of_words
from . import shortcuts
from .settings import Settings

# A document is a text, or its terms, or whatever else the `Analyze` beside it takes.
Chunks = Iterable[tuple[Sequence[Any], Sequence[Label]]]
Analyze = Callable[[Any], list[str]]
Progress = Callable[[Iterable[Label]], Iterable[Label]]  # NBSVM takes its classes through it.


class Tally(NamedTuple):
    """All that a batch of documents teaches, as plain data."""

    terms: dict[Label, dict[str, float]]  # The sum of each label's vectors.
    documents: dict[Label, float]
    frequencies: dict[str, float] | None = None  # Each term's df, where it is needed.
    idf: dict[str, float] | None = None
    biases: dict[Label, float] | None = None  # NBSVM's, whose `terms` are its weights.
    compacted: str | None = None  # If counts were dropped: are answers "exact" or "approximate"?


def tally(chunks: Chunks, analyze: Analyze, settings: Settings, progress: Progress = iter) -> Tally:
    """Sum each label's vectors."""
    weighting, keeps_frequencies, df = settings.counted_as, settings.keeps_frequencies, None
    if keeps_frequencies and not settings.adds_up:
        from . import whole_corpus  # A program that only predicts never needs it.

        return whole_corpus.learn(chunks, analyze, settings, progress)
    terms: dict[Label, dict[str, float]] = {}
    sizes: dict[Label, float] = {}
    for label, group in by_label(chunks):
        read = analyze
        if keeps_frequencies:
            group, read = list(map(analyze, group)), list
            df = shortcuts.add_up(df, group, read, set_of_words)
        terms[label] = shortcuts.add_up(terms.get(label), group, read, weighting.vector)
        sizes[label] = sizes.get(label, 0) + len(group)
    return Tally(terms, sizes, df)


def by_label(chunks: Chunks) -> Iterator[tuple[Label, list[Any]]]:
    """Regroup each chunk's documents by their label."""
    for documents, labels in chunks:
        groups = defaultdict(list)
        for document, label in zip(documents, labels):
            groups[label].append(document)
        yield from groups.items()
