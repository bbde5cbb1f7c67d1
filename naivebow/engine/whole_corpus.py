"""TF-IDF and NBSVM are no plain sums, so they hold all the documents while they learn."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from ..bayes import NBSVM, Counts
from ..bayes.counts import Label
from ..bow.vectors import Vector, accumulate
from .pruning import Pruning
from .settings import Settings
from .shortcuts import Bag, add_up_weighted
from .tally import Analyze, Chunks, Progress, Tally, by_label


def learn(chunks: Chunks, analyze: Analyze, settings: Settings, progress: Progress) -> Tally:
    """All that the documents teach. The vocabulary is pruned first, for good."""
    lesson = settings.estimation.lesson(Counts()) if settings.estimation.is_a(NBSVM) else None
    if not isinstance(lesson, NBSVM):
        return _tfidf(chunks, analyze, settings)
    spelled, vector = dict[str, str]().setdefault, settings.counted_as.vector
    vectors: list[Vector] = []
    labels: list[Label] = []
    for documents, answers in chunks:
        vectors += (vector([*map(spelled, terms, terms)]) for terms in map(analyze, documents))
        labels += answers
    df = _pruned(Counter(chain.from_iterable(vectors)), None, len(labels), settings.pruning)
    if not settings.pruning.keeps_all:
        vectors = [{term: x for term, x in vector.items() if term in df} for vector in vectors]
    counts = lesson.fit(vectors, labels, progress).counts
    df = {term: n for term, n in df.items() if n}
    return Tally(counts.terms, counts.documents, df, None, dict(lesson.biases))


def _pruned(
    df: Vector, bags: Iterable[Vector] | None, documents: float, pruning: Pruning
) -> Vector:
    """The df of the terms to keep. They are ranked by the sum of the bags, or else by their df."""
    if pruning.keeps_all:
        return df
    totals: dict[str, float] = {}
    for bag in bags if bags and pruning.max_features else ():
        accumulate(totals, bag)
    return {term: df.get(term, 0) for term in pruning.terms(df, totals or df, documents)}


def _tfidf(chunks: Chunks, analyze: Analyze, settings: Settings) -> Tally:
    options = settings.tfidf
    bags: dict[Label, list[Bag]] = defaultdict(list)
    spellings: dict[Label, dict[str, str]] = defaultdict(dict)  # One str for each of its terms.
    for label, group in by_label(chunks):
        spelled, vectors = (
            spellings[label].setdefault,
            map(settings.counted_as.vector, map(analyze, group)),
        )
        bags[label] += ((tuple(map(spelled, bag, bag)), tuple(bag.values())) for bag in vectors)
    df: dict[str, float] = {}
    for own in bags.values():
        accumulate(df, Counter(chain.from_iterable(terms for terms, _ in own)))
    sizes: dict[Label, float] = {label: len(own) for label, own in bags.items()}
    ranked_by = None if options.binary_tf else (dict(zip(*b)) for own in bags.values() for b in own)
    kept = _pruned(df, ranked_by, sum(sizes.values()), settings.pruning)
    idf = options.idf(kept, sum(sizes.values())) if sizes else {}
    sums: dict[Label, dict[str, float]] = {}
    for label in sizes:
        own_idf = {term: weight for term in spellings.pop(label) if (weight := idf.get(term))}
        sums[label] = add_up_weighted(bags.pop(label), options.weigh, own_idf, kept is df)
    return Tally(sums, sizes, df if kept is df else {t: n for t, n in kept.items() if n}, idf)
