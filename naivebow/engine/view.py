"""A learner's counts over the vocabulary that its settings choose, mended after a small write."""

from __future__ import annotations

from collections.abc import Iterable

from ..bayes.counts import Counts
from .learner import Learner
from .pruning import Pruning, no_terms
from .weighting import BINARY

DRIFT = 0.05  # How far the number of documents may move before all terms are looked at again.


class View:
    """`counts` is the table to score with."""

    def __init__(self, learner: Learner, pruning: Pruning) -> None:
        self.learner, self.pruning, whole = learner, pruning, learner.counts
        self.documents = sum(whole.documents.values())
        # A bound that is a share moves with each document, and may cross these terms.
        self.near_a_bound: set[str] | None = None
        if not whole.documents or not (
            whole.vocabulary or pruning.vocabulary and not learner.biases
        ):
            raise no_terms(self.documents, learner.settings.analysis.stop_words)
        is_pruned = learner.biases or (learner.compacted and not pruning.vocabulary)
        if pruning.keeps_all or is_pruned:  # NBSVM was pruned before it learned.
            self.counts = whole
        elif learner.idf is not None:
            self.counts = whole.over(learner.idf)
        else:
            df = whole.overall if learner.weighting is BINARY else learner.frequencies
            self.counts = whole.over(pruning.terms(df, whole.overall, self.documents))

    def mend(self, changed: set[str]) -> bool:
        """Catch up with writes to these terms, if it can. Other terms that change join them."""
        whole, old, pruning = self.learner.counts, self.counts, self.pruning
        if old is whole or old.documents.keys() != whole.documents.keys():
            return old is whole and bool(whole.vocabulary)
        if pruning.vocabulary:
            _copy(whole, old, changed, old.vocabulary & changed)
            return True
        documents, bounds = sum(whole.documents.values()), pruning._replace(max_features=None)
        if pruning.has_a_share:
            if abs(documents - self.documents) > DRIFT * self.documents:
                return False
            near = self._crossed(whole.vocabulary if self.near_a_bound is None else changed)
            self.near_a_bound = near.union(self.near_a_bound or ())
            changed |= self.near_a_bound
        kept = self._kept(bounds, changed, documents)
        if pruning.max_features:  # A newcomer may push any term out.
            if not old.vocabulary.isdisjoint(changed - kept):  # And any might fill this gap.
                return False
            if not kept <= old.vocabulary:
                kept = self._kept(pruning, kept | old.vocabulary, documents)
                changed |= old.vocabulary - kept
        _copy(whole, old, changed, kept)
        return bool(old.vocabulary)

    def _crossed(self, terms: Iterable[str]) -> set[str]:
        crossed: set[str] = set()
        for bound in Pruning(min_df=self.pruning.min_df), Pruning(max_df=self.pruning.max_df):
            few, many = (
                self._kept(bound, terms, self.documents * (1 + d)) for d in (-DRIFT, DRIFT)
            )
            crossed |= few ^ many
        return crossed

    def _kept(self, pruning: Pruning, terms: Iterable[str], documents: float) -> set[str]:
        whole = self.learner.counts
        totals = {term: whole.overall[term] for term in whole.vocabulary.intersection(terms)}
        df = totals if self.learner.weighting is BINARY else self.learner.frequencies
        try:
            return set(pruning.terms(df and {term: df[term] for term in totals}, totals, documents))
        except ValueError:  # None of these few is kept.
            return set()


def _copy(whole: Counts, old: Counts, changed: set[str], kept: set[str]) -> None:
    """Bring the changed terms' counts up to date, and drop those that are not kept."""
    for label, column in whole.terms.items():
        due = {term: column[term] for term in column.keys() & changed & kept}
        stale = old.terms[label].keys() & changed
        change = {term: due.get(term, 0) - old.of(term, label) for term in stale | due.keys()}
        old.add(change, label, whole.documents[label] - old.documents[label])
    old.vocabulary -= changed - kept
