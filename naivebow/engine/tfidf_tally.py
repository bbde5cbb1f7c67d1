"""Sum each label's TF-IDF vectors without building them.

No weight is known until every document has been seen, so this takes two passes and holds
the documents' term frequencies in between. The trick: a term's idf is the same in every
document, so it multiplies the term's sum, once, at the end.
"""

from __future__ import annotations

from collections import Counter, defaultdict

from ..bayes.counts import Label
from .analysis import Analyzer
from .settings import Settings
from .tally import Chunks, Tally, by_label


class _Class:
    """One label's documents. Tuples, since the garbage collector leaves those alone."""

    def __init__(self) -> None:
        self.documents: list[tuple[tuple[str, ...], tuple[float, ...]]] = []  # terms, their tf
        self.df: Counter[str] = Counter()
        self.spelling: dict[str, str] = {}  # So that all documents share one str for a term.


def tally_tfidf(
    settings: Settings, chunks: Chunks, analyze: Analyzer
) -> tuple[Tally, dict[str, float]]:
    """Return the tally and the idf, both over the pruned vocabulary."""
    options, pruning = settings.tfidf, settings.pruning
    classes: dict[Label, _Class] = defaultdict(_Class)
    totals: Counter[str] = Counter()
    for label, texts in by_label(chunks):
        held = classes[label]
        for terms in map(analyze, texts):
            tf = options.tf(Counter(terms))
            distinct = tuple(map(held.spelling.setdefault, tf, tf))
            held.documents.append((distinct, tuple(tf.values())))
            held.df.update(distinct)
            if pruning.max_features:
                totals.update(tf.keys() if options.binary_tf else terms)

    tally = Tally(settings)
    tally.documents = {label: len(held.documents) for label, held in classes.items()}
    documents = sum(tally.documents.values())
    df: Counter[str] = Counter()
    for held in classes.values():
        df.update(held.df)
    vocabulary = df if pruning.keeps_all else pruning.terms(df, totals, documents)
    idf = options.idf(vocabulary, df, documents) if documents else {}
    tally.frequencies = df if pruning.keeps_all else Counter({t: df[t] for t in idf if t in df})

    for label, held in classes.items():
        own_idf = {term: idf[term] for term in held.spelling if term in idf}
        sums = dict.fromkeys(held.spelling, 0.0)
        for terms, frequencies in held.documents:
            scale = options.scale(terms, frequencies, own_idf)
            for term, x in zip(terms, frequencies):
                sums[term] += x * scale
        tally.terms[label] = {term: sums[term] * weight for term, weight in own_idf.items()}
    return tally, idf
