"""From labelled documents to what they teach."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector
from naivebow.engine.learned import Learned
from naivebow.engine.pruning import Pruning
from naivebow.engine.scorers import Analyze, unchanged
from naivebow.engine.settings import Settings
from naivebow.engine.variants import weights_of

# A document is a text, or its terms, or whatever else the `Analyze` beside it takes.
Chunks = Iterable[tuple[Sequence[Any], Sequence[Label]]]


def learn(chunks: Chunks, analyze: Analyze, settings: Settings) -> Learned:
    """Read the documents once. Unless what they teach is a plain sum, they are all held."""
    if settings.adds_up:
        return _counted(chunks, analyze, settings)
    if settings.has_idf and not settings.learns_weights:
        return _counted_with_idf(chunks, analyze, settings)
    return _fitted(chunks, analyze, settings)


def _counted(chunks: Chunks, analyze: Analyze, settings: Settings) -> Learned:
    """Sum each label's vectors."""
    backend, weighting = settings.backend, settings.counted_as
    keeps_frequencies, df = settings.keeps_frequencies, None
    sums: dict[Label, dict[str, float]] = {}
    sizes: dict[Label, float] = {}
    for label, group in _by_label(chunks):
        terms_of = analyze
        if keeps_frequencies:  # The terms are needed twice.
            group, terms_of = list(map(analyze, group)), unchanged
            df = backend.add_up(df, group, unchanged, "binary")  # The sum of their sets of words.
        sums[label] = backend.add_up(sums.get(label), group, terms_of, weighting)
        sizes[label] = sizes.get(label, 0) + len(group)
    return Learned(settings, sums, sizes, df)


def _counted_with_idf(chunks: Chunks, analyze: Analyze, settings: Settings) -> Learned:
    """Count each term's documents, prune, and then sum each label's TF-IDF vectors."""
    options, bags = settings.tfidf, settings.backend.bags()
    sizes: dict[Label, int] = Counter()
    for label, group in _by_label(chunks):
        documents: Iterable[list[str]] = map(analyze, group)
        if options.binary_tf:
            documents = (list(dict.fromkeys(terms)) for terms in documents)
        bags.add(documents, label)
        sizes[label] += len(group)
    df, size = bags.frequencies(), sum(sizes.values())
    totals = bags.totals() if settings.pruning.max_features else df
    df = kept_frequencies(df, totals, size, settings.pruning)
    idf = options.idf(df, size) if size else {}
    sums = dict(bags.tfidf_sums(idf, options.sublinear_tf, options.norm))
    return Learned(settings, sums, sizes, _without_zeros(df), idf=idf)


def _fitted(chunks: Chunks, analyze: Analyze, settings: Settings) -> Learned:
    """Prune, and hand all the vectors to the variant's own `fit`."""
    shared = SharedStrings()
    documents: list[tuple[str, ...]] = []
    labels: list[Label] = []
    for texts, their_labels in chunks:
        documents += texts if analyze is unchanged else map(shared.tuple_of, map(analyze, texts))
        labels += their_labels
    df: Vector = settings.backend.add_up(None, documents, unchanged, "binary")
    df = _without_zeros(kept_frequencies(df, df, len(documents), settings.pruning))
    model = settings.estimation.build(Counts())
    settings.backend.fit(model, documents, settings.counted_as, df, labels)
    stored = {name: dict(getattr(model, name)) for name in settings.estimation.traits.stores}
    weights = weights_of(model)
    vocabulary = set[str]().union(*weights.values())
    if len(df) != len(vocabulary):
        df = {term: n for term, n in df.items() if term in vocabulary}
    return Learned(settings, weights, model.counts.documents, df, stored=stored)


class SharedStrings(dict[str, str]):
    """Lets all documents use one str for the same term, which saves most of their memory."""

    def tuple_of(self, terms: Collection[str]) -> tuple[str, ...]:
        """The terms, as shared strings."""
        return tuple(map(self.setdefault, terms, terms))


def documents_of(texts: Iterable[str], settings: Settings) -> list[Collection[str]]:
    """Each text's terms, in little memory."""
    share, weighting = SharedStrings().tuple_of, settings.counted_as
    documents = map(settings.analyzer(), texts)
    return [settings.backend.document(terms, weighting, share) for terms in documents]


def kept_frequencies(df: Vector, totals: Vector, documents: int, pruning: Pruning) -> Vector:
    """`max_features` ranks the terms by their `totals`."""
    if pruning.keeps_all:
        return df
    return {term: df.get(term, 0) for term in pruning.terms(df, totals, documents)}


def _without_zeros(df: Vector) -> Vector:
    """A fixed vocabulary may hold terms that are in no document."""
    return df if all(df.values()) else {term: n for term, n in df.items() if n}


def _by_label(chunks: Chunks) -> Iterator[tuple[Label, list[Any]]]:
    """Regroup each chunk's documents by their label."""
    for documents, labels in chunks:
        groups = defaultdict(list)
        for document, label in zip(documents, labels):
            groups[label].append(document)
        yield from groups.items()
