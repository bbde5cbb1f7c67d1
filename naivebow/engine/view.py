"""A learner's counts over the vocabulary that its settings choose."""

from __future__ import annotations

from ..bayes.counts import Counts
from ..bow.vectors import Vector
from .learner import Learner
from .pruning import Pruning, no_terms
from .weighting import BINARY


def view(learner: Learner, pruning: Pruning, earlier: Counts | None, changed: set[str]) -> Counts:
    """The counts to score with. If it can, it mends the `earlier` view, and adds to `changed`."""
    counts = learner.counts
    if not counts.documents or not (counts.vocabulary or pruning.vocabulary and not learner.biases):
        raise no_terms(sum(counts.documents.values()), learner.settings.analysis.stop_words)
    if pruning.keeps_all or learner.biases:  # NBSVM was pruned before it learned.
        return counts
    if learner.idf is not None:
        return counts.over(learner.idf)
    df = counts.overall if learner.weighting is BINARY else learner.frequencies
    if earlier and pruning.can_be_mended and earlier.documents.keys() == counts.documents.keys():
        if _mended(earlier, counts, df, pruning, changed):
            return earlier
    return counts.over(pruning.terms(df, counts.overall, sum(counts.documents.values())))


def _mended(
    old: Counts, counts: Counts, df: Vector | None, pruning: Pruning, changed: set[str]
) -> bool:
    """Only the changed terms can come in. With max_features, any that was in may have to go."""
    rivals = changed | old.vocabulary if pruning.max_features else changed
    if pruning.vocabulary:
        kept = old.vocabulary & changed
    else:
        totals = {term: counts.overall[term] for term in rivals & counts.vocabulary}
        documents = sum(counts.documents.values())
        try:
            kept = set(pruning.terms(df and {term: df[term] for term in totals}, totals, documents))
        except ValueError:  # None of these few is kept.
            kept = set()
    dropped = (rivals - kept) & old.vocabulary if not pruning.vocabulary else set()
    changed |= dropped
    for label, column in counts.terms.items():
        due = {term: column[term] for term in column.keys() & changed & kept}
        stale = old.terms[label].keys() & changed
        change = {term: due.get(term, 0) - old.of(term, label) for term in stale | due.keys()}
        old.add(change, label, counts.documents[label] - old.documents[label])
    old.vocabulary -= dropped
    return bool(old.vocabulary)
