"""The most telling terms of each class."""

from __future__ import annotations

from heapq import nsmallest
from itertools import chain
from statistics import median_low

from ..bayes import NBSVM, Complement, Multinomial, NaiveBayes
from ..bayes.counts import Label
from ..bayes.scoring import log_ratio

CANDIDATES = 5000  # A class's commonest terms. Rarer ones would be smoothed out of the top.


def top_terms(lesson: NaiveBayes, most: int) -> dict[Label, list[tuple[str, float]]]:
    """Rank terms by ln(P(t|c) / P(t|not c)), where that is above 0.

    The smoothing is one typical count, whatever the model's alpha and weighting. With
    much less, the list would fill up with words that were seen once. NBSVM's weights
    are such a ranking already.
    """
    counts = lesson.counts
    cells = list(chain.from_iterable(terms.values() for terms in counts.terms.values()))
    models = [lesson]
    if not isinstance(lesson, NBSVM):
        models = [
            variant(counts, median_low(cells or [1])) for variant in (Multinomial, Complement)
        ]
    top = {}
    for label in counts.labels:
        common = nsmallest(max(CANDIDATES, most), counts.terms[label].items(), key=_best_first)
        weights = [(t, sum(log_ratio(m.factor(t, label)) for m in models)) for t, _ in common]
        top[label] = nsmallest(most, [w for w in weights if w[1] > 1e-9], key=_best_first)
    return top


def _best_first(item: tuple[str, float]) -> tuple[float, str]:
    return -item[1], item[0]
