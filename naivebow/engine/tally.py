"""Count a batch of documents apart from any model, so that a failure halfway harms nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Callable, NamedTuple

from ..bayes.counts import Label
from ..bow.vectors import Vector, accumulate, set_of_words
from . import shortcuts
from .settings import Settings

# A document is a text, or its terms, or whatever else the `Analyze` beside it takes.
Chunks = Iterable[tuple[Sequence[Any], Sequence[Label]]]
Analyze = Callable[[Any], list[str]]


class Tally(NamedTuple):
    """All that a batch of documents teaches, as plain data."""

    terms: dict[Label, dict[str, float]]  # The sum of each label's vectors.
    documents: dict[Label, float]
    frequencies: dict[str, float] | None = None  # Each term's df, where it is needed.
    idf: dict[str, float] | None = None


def tally(chunks: Chunks, analyze: Analyze, settings: Settings) -> Tally:
    """Sum each label's vectors."""
    weighting, keeps_frequencies, df = settings.counted_as, settings.keeps_frequencies, None
    if not weighting.adds_up:
        return _tally_tfidf(chunks, analyze, settings)
    terms: dict[Label, dict[str, float]] = {}
    sizes: dict[Label, float] = {}
    for label, group in _by_label(chunks):
        read = analyze
        if keeps_frequencies:
            group, read = list(map(analyze, group)), list
            df = shortcuts.add_up(df, group, read, set_of_words)
        terms[label] = shortcuts.add_up(terms.get(label), group, read, weighting.vector)
        sizes[label] = sizes.get(label, 0) + len(group)
    return Tally(terms, sizes, df)


def _tally_tfidf(chunks: Chunks, analyze: Analyze, settings: Settings) -> Tally:
    """No weight is known until every document has been seen, so the bags are held till then."""
    options, pruning = settings.tfidf, settings.pruning
    bags: dict[Label, list[Vector]] = defaultdict(list)
    spellings: dict[Label, dict[str, str]] = defaultdict(dict)  # One str for each of its terms.
    for label, group in _by_label(chunks):
        spelled, vector = spellings[label].setdefault, settings.counted_as.vector
        bags[label] += (vector([*map(spelled, terms, terms)]) for terms in map(analyze, group))
    df: dict[str, float] = {}
    totals: dict[str, float] = {}
    for own in bags.values():
        accumulate(df, Counter(chain.from_iterable(own)))
        for bag in own if pruning.max_features else ():
            accumulate(totals, set_of_words(bag) if options.binary_tf else bag)
    sizes: dict[Label, float] = {label: len(own) for label, own in bags.items()}
    kept = df
    if not pruning.keeps_all:
        kept = {term: df.get(term, 0) for term in pruning.terms(df, totals, sum(sizes.values()))}
        df = {term: n for term, n in kept.items() if n}
    idf = options.idf(kept, sum(sizes.values())) if sizes else {}
    sums: dict[Label, dict[str, float]] = {}
    for label in sizes:
        own_idf = {term: weight for term in spellings.pop(label) if (weight := idf.get(term))}
        total = sums[label] = dict.fromkeys(own_idf, 0.0)
        for bag in bags.pop(label):
            for term, x in options.weigh(bag, own_idf).items():
                total[term] += x
    return Tally(sums, sizes, df, idf)


def _by_label(chunks: Chunks) -> Iterator[tuple[Label, list[Any]]]:
    for documents, labels in chunks:
        groups = defaultdict(list)
        for document, label in zip(documents, labels):
            groups[label].append(document)
        yield from groups.items()
