"""The most telling terms of each class."""

from collections.abc import Callable
from functools import cache
from heapq import nsmallest
from itertools import chain
from statistics import median_low

from naivebow.bayes import Bernoulli, Complement, MLiA, Multinomial, NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import log_ratio
from naivebow.bayes.stacking import stacked
from naivebow.bow.subwords import is_subword
from naivebow.engine.predictor import Predictor
from naivebow.engine.variants import traits_of

CANDIDATES = 5000  # A class's commonest terms. Rarer ones would be smoothed out of the top.
TEXTBOOK_VARIANTS = Multinomial, Bernoulli, Complement, MLiA


def top_terms(predictor: Predictor, most: int) -> dict[Label, list[tuple[str, float]]]:
    """For each class, the terms with the largest weights above 0. Subwords are left out."""
    counts, weight, top = predictor.counts, _with_svm(predictor), {}
    has_subwords = predictor.learned.settings.analysis.subwords
    for label in counts.labels:
        seen = counts.terms[label].items()
        whole = [(term, n) for term, n in seen if not (has_subwords and is_subword(term))]
        common = nsmallest(max(CANDIDATES, most), whole, key=_best_first)
        weights = [(term, weight(term, label)) for term, _ in common]
        top[label] = nsmallest(most, [pair for pair in weights if pair[1] > 1e-9], key=_best_first)
    return top


def _with_svm(predictor: Predictor) -> Callable[[str, Label], float]:
    """The variant's measure of a term, stacked with NBSVM's weight if the model has those."""
    counted, table = _weigher(predictor.model), predictor.with_svm
    if table is None:
        return counted
    return lambda t, c: stacked(table.coefficients, counted(t, c), table.svm_weight(t, c), 0)


def _weigher(model: NaiveBayes) -> Callable[[str, Label], float]:
    """How much a term speaks for a class.

    The textbook's variants get ln(P(t|c) / P(t|not c)). The smoothing is one typical count,
    whatever the model's alpha: with much less, words that were seen once would fill the list.
    Learned weights are such a ranking already. For any other variant, it is the lead of the
    term's factor over that of the nearest rival, as in `explain`.
    """
    counts = model.counts
    if traits_of(type(model)).learns_weights:
        return lambda term, label: log_ratio(model.factor(term, label))
    if type(model) in TEXTBOOK_VARIANTS:
        cells = list(chain.from_iterable(terms.values() for terms in counts.terms.values()))
        alpha = median_low(cells or [1])
        inside, outside = Multinomial(counts, alpha), Complement(counts, alpha)
        return lambda t, c: log_ratio(inside.factor(t, c)) + log_ratio(outside.factor(t, c))
    labels = counts.labels

    @cache
    def logs(term: str) -> dict[Label, float]:
        return {label: log_ratio(model.factor(term, label)) for label in labels}

    def lead(term: str, label: Label) -> float:
        rivals = [log for other, log in logs(term).items() if other != label]
        return logs(term)[label] - max(rivals, default=logs(term)[label])

    return lead


def _best_first(item: tuple[str, float]) -> tuple[float, str]:
    return -item[1], item[0]
