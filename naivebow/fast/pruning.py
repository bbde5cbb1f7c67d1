"""The counts over a pruned vocabulary. After a write, only what it touched is looked at again."""

from __future__ import annotations

from naivebow.bayes.counts import Counts
from naivebow.bow.vectors import Vector
from naivebow.engine.pruning import Pruning
from naivebow.fast.counts import FastCounts


def pruned(counts: Counts, df: Vector | None, pruning: Pruning) -> FastCounts:
    """`counts.over(pruning.terms(...))`."""
    assert isinstance(counts, FastCounts)
    kept, written = counts.pruned if counts.pruning is pruning else None, counts.written
    counts.pruned, counts.written = None, set()  # So an interrupted update is never used.
    if kept is not None and kept.labels == counts.labels:
        if pruning.is_relative:
            chosen = _chosen(counts.vocabulary, counts, df, pruning)
            written |= chosen ^ kept.vocabulary
        else:
            chosen = _chosen(written & counts.vocabulary, counts, df, pruning)
        _update(kept, counts, written, kept.vocabulary if pruning.vocabulary else chosen)
    if kept is None or kept.labels != counts.labels or not kept.vocabulary:
        kept = counts.over(pruning.terms(df, counts.overall, sum(counts.documents.values())))
    counts.pruned, counts.pruning = kept, pruning
    return kept


def _chosen(terms: set[str], counts: Counts, df: Vector | None, pruning: Pruning) -> set[str]:
    """The lesson's `prune`. It sorts only the terms that tie for the last place."""
    if df is not None:
        bounds, documents = (pruning.min_df, pruning.max_df), sum(counts.documents.values())
        low, high = (bound * documents if isinstance(bound, float) else bound for bound in bounds)
        terms = {term for term in terms if low <= df[term] <= high}
    if pruning.max_features is None or len(terms) <= pruning.max_features:
        return terms
    totals = counts.overall
    last = sorted(map(totals.__getitem__, terms))[-pruning.max_features]
    above = [term for term in terms if totals[term] > last]
    tied = sorted([term for term in terms if totals[term] == last])
    return {*above, *tied[: pruning.max_features - len(above)]}


def _update(kept: FastCounts, counts: FastCounts, written: set[str], chosen: set[str]) -> None:
    """Give each written term its present counts, or none if it is not chosen."""
    for label, column in counts.terms.items():
        due = {term: column[term] for term in column.keys() & (written & chosen)}
        present = kept.terms[label].keys() & written
        difference = {t: due.get(t, 0) - kept.of(t, label) for t in present | due.keys()}
        kept.add(difference, label, counts.documents[label] - kept.documents[label])
    kept.vocabulary -= written - chosen
