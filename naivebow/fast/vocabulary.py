"""The counts over a pruned vocabulary, without pruning it all again after a small write.

The lesson's `prune` makes the first choice. After a write, only the terms whose fate can have
changed are looked at: those that were written, and those near a limit.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from itertools import repeat
from typing import Any

from naivebow.bow.vectors import Vector
from naivebow.fast.counts import QuickCounts

Pruning = Any  # The engine's `Pruning`, which this folder may not import.


def pruned(counts: QuickCounts, df: Vector | None, pruning: Pruning) -> QuickCounts:
    """`counts.over(pruning.terms(...))`."""
    kept, written = counts.pruned if counts.pruning is pruning else None, counts.written
    counts.pruned, counts.written = None, set()  # So an interrupted update is never used.
    is_behind = kept is not None and (written or kept.documents != counts.documents)
    if kept is not None and is_behind and kept.labels == counts.labels:
        _update(kept, counts, *_changes(kept, counts, written, df, pruning))
    if kept is None or kept.labels != counts.labels or not kept.vocabulary:
        kept = counts.over(pruning.terms(df, counts.overall, _documents(counts)))
    counts.pruned, counts.pruning = kept, pruning
    return kept


def _changes(
    kept: QuickCounts, counts: QuickCounts, written: set[str], df: Vector | None, pruning: Pruning
) -> tuple[set[str], set[str]]:
    """The terms whose counts or fate have changed, and some terms that include the kept of them."""
    if pruning.vocabulary:
        return written, kept.vocabulary
    if most := pruning.max_features:
        # A term that is rarer than all the kept ones cannot push one out, but can fill a gap.
        least = min(map(counts.overall.get, kept.vocabulary, repeat(0)))
        rivals = _within([t for t, n in counts.overall.items() if n >= least], counts, df, pruning)
        if len(rivals) < most:
            rivals = _within(counts.vocabulary, counts, df, pruning)
        chosen = _commonest(rivals, counts.overall, most)
        return written | (kept.vocabulary ^ chosen), chosen
    doubtful = set(written)
    for share in pruning.shares:
        doubtful.update(_crossed(df or {}, share, _documents(kept), _documents(counts)))
    return doubtful, set(_within(doubtful & counts.vocabulary, counts, df, pruning))


def _crossed(df: Vector, share: float, before: float, after: float) -> list[str]:
    """The terms that a share of the documents has passed, as their number changed."""
    low, high = math.ceil(share * min(before, after)), math.floor(share * max(before, after))
    passed = set(range(low, high + 1))
    if not passed or passed.isdisjoint(df.values()):  # As it usually is, which C finds quickly.
        return []
    return [term for term, n in df.items() if n in passed]


def _within(
    terms: Collection[str], counts: QuickCounts, df: Vector | None, pruning: Pruning
) -> Collection[str]:
    """Those with min_df <= df <= max_df."""
    if df is None:
        return terms
    bounds, documents = (pruning.min_df, pruning.max_df), _documents(counts)
    low, high = (bound * documents if isinstance(bound, float) else bound for bound in bounds)
    return [term for term in terms if low <= df[term] <= high]


def _commonest(terms: Collection[str], totals: Vector, most: int) -> set[str]:
    """Only the terms that tie for the last place have to be sorted."""
    if len(terms) <= most:
        return set(terms)
    last = sorted(map(totals.__getitem__, terms))[-most]
    above = [term for term in terms if totals[term] > last]
    tied = sorted([term for term in terms if totals[term] == last])
    return {*above, *tied[: most - len(above)]}


def _update(kept: QuickCounts, counts: QuickCounts, changed: set[str], chosen: set[str]) -> None:
    """Give each changed term its present counts, or none if it is not chosen."""
    for label, column in counts.terms.items():
        due = {term: column[term] for term in column.keys() & (changed & chosen)}
        present = kept.terms[label].keys() & changed
        difference = {t: due.get(t, 0) - kept.of(t, label) for t in present | due.keys()}
        kept.add(difference, label, counts.documents[label] - kept.documents[label])
    kept.vocabulary -= changed - chosen


def _documents(counts: QuickCounts) -> float:
    return sum(counts.documents.values())
