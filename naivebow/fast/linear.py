"""The lesson's table, taken apart so that `rows.py` can pack it.

A weight depends on its term only through the term's count n. Most counts are 0, so we write

    w[t][c] = (the weight at n = 0) + log ratio(n, c)

and only the second part differs from term to term. That holds for any `estimate` and `absent`. For
most of our variants, the log ratio is also the same in every class, and after every write.
"""

from __future__ import annotations

import math
from functools import lru_cache
from operator import attrgetter, mul
from typing import NamedTuple

from naivebow.bayes import NBSVM, Bernoulli, Complement, MLiA, Multinomial, NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.linear import BernoulliTable, LinearTable, NaiveBayesTable, WeightTable
from naivebow.bayes.scoring import log_ratio
from naivebow.bayes.stacking import StackedTable, stacked
from naivebow.engine import tables
from naivebow.fast.counts import FastCounts
from naivebow.fast.remembered import Remembered
from naivebow.fast.rows import MAX_FIELD, ONE, FieldOf, Layer, PackedRows, Source, as_field

HOOKS = attrgetter("count", "factor", "start", "exponents", "product")
KNOWN_HOOKS = {HOOKS(variant) for variant in (Multinomial, Bernoulli, Complement, NBSVM)}
# With each of these, the log ratio is this sign times ln(1 + n / alpha).
SIGNS: dict[object, int] = {Multinomial.estimate: 1, MLiA.estimate: 1, Complement.estimate: -1}


def table_of(model: NaiveBayes) -> LinearTable | None:
    """None, unless the model differs from one of our variants only in `estimate` or `absent`."""
    if type(model.counts) is not FastCounts or tables.functions_of(HOOKS(model)) not in KNOWN_HOOKS:
        return None
    return FastBernoulliTable(model) if isinstance(model, Bernoulli) else tables.table_of(model)


class FastBernoulliTable(BernoulliTable):
    """It takes the terms that have the same count together."""

    def bias(self, label: Label) -> float:
        counts = self.model.counts
        assert isinstance(counts, FastCounts)
        spectrum = +counts.spectrum(label)
        absences = [log_ratio(self.model.absent(n, label)) for n in spectrum]
        prior = log_ratio(self.model.priors[label])
        return math.fsum([prior, *map(mul, spectrum.values(), absences)])


class Packing(NamedTuple):
    """A table's weights: the rows of their log ratios, and for each class the weight at n = 0."""

    rows: PackedRows
    source: Source
    unseen: list[float]


def packing(table: LinearTable, spare: int, are_whole: bool) -> Packing:
    """`are_whole` says that the counts are whole numbers, of which there are few different ones."""
    layers, unseen = _layers(table, 1, are_whole)
    return Packing(_rows(table, spare), Source(table.vocabulary, layers), unseen)


def _rows(table: LinearTable, spare: int) -> PackedRows:
    """Rows whose log ratios no write can change stay with the counts."""
    if not isinstance(table, NaiveBayesTable) or not (sign := _sign(table.model)):
        return PackedRows(table.labels, spare)
    model, counts = table.model, table.model.counts
    assert isinstance(counts, FastCounts)
    key = sign, model.alpha, table.labels, spare, isinstance(model, Complement)
    rows = counts.rows
    if rows is None or rows.key != key:
        rows = PackedRows(table.labels, spare)
        rows.key, counts.rows = key, rows
    return rows


def _layers(table: LinearTable, times: float, are_whole: bool) -> tuple[list[Layer], list[float]]:
    """The sparse tables whose sum is this one times a number; and the weights at n = 0."""
    if isinstance(table, NaiveBayesTable):
        return [_layer(table, times, are_whole)], _unseen(table, times)
    if isinstance(table, WeightTable):
        fields_of = dict.fromkeys(table.labels, _scaled(times))
        return [Layer(table.weights, fields_of)], [0.0] * len(table.labels)
    assert isinstance(table, StackedTable)
    # The formula is linear, so its value at 1 is what it multiplies each score by.
    of_bayes, of_svm = stacked(table.coefficients, 1, 0, 0), stacked(table.coefficients, 0, 1, 0)
    layers, unseen = _layers(table.bayes, times * of_bayes, are_whole)
    weights = table.stacking.weights
    fields_of = {label: _scaled(times * of_svm * table.trust[label]) for label in weights}
    return [*layers, Layer(weights, fields_of)], unseen


def _layer(table: NaiveBayesTable, times: float, are_whole: bool) -> Layer:
    model, counts = table.model, table.model.counts
    if sign := _sign(model):
        smoothed = _smoothed_and_remembered if are_whole else _smoothed
        fields_of = dict.fromkeys(table.labels, smoothed(sign * times, model.alpha))
    else:
        fields_of = {c: _remembered(_estimated(model, c, times)) for c in table.labels}
    return Layer(counts.terms, fields_of, counts if isinstance(model, Complement) else None)


def _sign(model: NaiveBayes) -> int | None:
    [estimate] = tables.functions_of([model.estimate])
    return None if isinstance(model, Bernoulli) else SIGNS.get(estimate)


def _unseen(table: NaiveBayesTable, times: float) -> list[float]:
    return [times * _weight_at(table.model, 0, label) for label in table.labels]


def _weight_at(model: NaiveBayes, n: float, label: Label) -> float:
    """The weight of a term whose count is n."""
    present = log_ratio(model.estimate(n, label))
    return present - log_ratio(model.absent(n, label)) if isinstance(model, Bernoulli) else present


# Each of these gives the function from a cell's number to its field.


def _scaled(times: float) -> FieldOf:
    return lambda weight: as_field(times * weight)


def _smoothed(times: float, alpha: float) -> FieldOf:
    unit, log1p, floor = times * ONE, math.log1p, math.floor

    def field_of(n: float) -> int:
        field = floor(unit * log1p(n / alpha) + 0.5)
        if -MAX_FIELD < field < MAX_FIELD:
            return field
        raise OverflowError("this logarithm is too large for a field")

    return field_of


@lru_cache(maxsize=8)
def _smoothed_and_remembered(times: float, alpha: float) -> FieldOf:
    return _remembered(_smoothed(times, alpha))


def _estimated(model: NaiveBayes, label: Label, times: float) -> FieldOf:
    at_0 = _weight_at(model, 0, label)
    return lambda n: as_field(times * (_weight_at(model, n, label) - at_0))


def _remembered(field_of: FieldOf) -> FieldOf:
    return Remembered(field_of).__getitem__
