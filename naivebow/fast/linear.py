"""The lesson's table, taken apart so that `packing.py` can pack it.

A weight depends on its term only through the term's count n. Most counts are 0, so we write

    w[t][c] = (the weight at n = 0) + log ratio(n, c)

and only the second part differs from term to term. That holds for any `estimate` and `absent`. For
most of our variants, the log ratio is also the same in every class, and after every write.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from operator import attrgetter, mul
from typing import NamedTuple

from naivebow.bayes import NBSVM, Bernoulli, Complement, MLiA, Multinomial, NaiveBayes
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.linear import BernoulliTable, LinearTable, NaiveBayesTable, WeightTable
from naivebow.bayes.scoring import log_ratio
from naivebow.bayes.stacking import StackedTable, stacked
from naivebow.engine import tables
from naivebow.fast.counts import FastCounts
from naivebow.fast.packing import FieldOf, Layer, Source
from naivebow.fast.remembered import Remembered
from naivebow.fast.rows import MAX_FIELD, ONE, PackedRows, as_field

HOOKS = attrgetter("count", "factor", "start", "exponents", "product")
KNOWN_HOOKS = {HOOKS(variant) for variant in (Multinomial, Bernoulli, Complement, NBSVM)}
# With each of these, the log ratio is this sign times ln(1 + n / alpha).
SIGNS: dict[object, int] = {Multinomial.estimate: 1, MLiA.estimate: 1, Complement.estimate: -1}
CHARACTERS_FOR_A_CELL = 10  # About so many characters of new text bring one more cell to pack.


def table_of(model: NaiveBayes) -> LinearTable | None:
    """None, unless the model differs from one of our variants only in `estimate` or `absent`."""
    if type(model.counts) is not FastCounts or tables.functions_of(HOOKS(model)) not in KNOWN_HOOKS:
        return None
    return FastBernoulliTable(model) if isinstance(model, Bernoulli) else tables.table_of(model)


class FastBernoulliTable(BernoulliTable):
    """It takes the terms that have the same count together."""

    def bias(self, label: Label) -> float:
        model, counts = self.model, self.model.counts
        assert isinstance(counts, FastCounts)
        spectrum = counts.spectrum(label)
        if type(model) is Bernoulli:
            log_absent = _of_size(counts.documents[label], model.alpha).log_absent
        else:
            log_absent = partial(_log_absent, model, label)
        absences = map(log_absent, spectrum)
        return math.fsum([log_ratio(model.priors[label]), *map(mul, spectrum.values(), absences)])


class BernoulliClass(NamedTuple):
    """For a class of some size, two functions of n. Their results are remembered."""

    log_absent: Callable[[float], float]
    field_of: FieldOf


@lru_cache(maxsize=1024)
def _of_size(documents: float, alpha: float) -> BernoulliClass:
    """Our Bernoulli model reads only a class's size. So a write leaves the other classes alone."""
    counts = Counts()
    counts.add({}, "any", documents)
    model = Bernoulli(counts, alpha)
    log_absent = Remembered(partial(_log_absent, model, "any")).__getitem__
    return BernoulliClass(log_absent, _remembered(_estimated(model, "any", 1)))


def _log_absent(model: Bernoulli, label: Label, n: float) -> float:
    return log_ratio(model.absent(n, label))


def packing(
    table: LinearTable, spare: int, are_whole: bool, scales: Mapping[str, int] | None
) -> tuple[PackedRows, Source, list[float]]:
    """The rows of the log ratios, what they are packed from, and each class's weight at n = 0.

    `are_whole` says that the counts are whole numbers, of which there are few different ones.
    """
    layers, unseen = _layers(table, 1, are_whole)
    rows = PackedRows(table.labels, spare) if scales else _rows(table, spare)
    return rows, Source(table.vocabulary, layers, rows.shifts, scales), unseen


def _rows(table: LinearTable, spare: int) -> PackedRows:
    """The rows stay with the counts, if a write changes few of their log ratios or none."""
    if not isinstance(table, NaiveBayesTable):
        return PackedRows(table.labels, spare)
    model, counts = table.model, table.model.counts
    is_bernoulli, sign = type(model) is Bernoulli, _sign(model)
    if not (is_bernoulli or sign):
        return PackedRows(table.labels, spare)
    assert isinstance(counts, FastCounts)
    key = type(model), sign, model.alpha, table.labels, spare
    rows, counts.rows = counts.rows, None  # So rows that are only half corrected are never used.
    if rows is None or rows.key != key or (is_bernoulli and not _are_worth_correcting(rows)):
        rows = PackedRows(table.labels, spare)
    elif is_bernoulli:
        _correct_for_sizes(rows, counts, model.alpha)
    rows.key, rows.characters = key, 0
    rows.sizes = dict(counts.documents) if is_bernoulli else {}
    counts.rows = rows
    return rows


def _are_worth_correcting(rows: PackedRows) -> bool:
    """Or is it less work to pack afresh what the texts between two writes need?"""
    return len(rows.packed) * CHARACTERS_FOR_A_CELL < rows.characters * len(rows.labels)


def _correct_for_sizes(rows: PackedRows, counts: Counts, alpha: float) -> None:
    """In Bernoulli's rows, a class whose size has changed needs new fields."""
    for label, size in counts.documents.items():
        if size != rows.sizes[label]:
            old, new = (_of_size(N, alpha).field_of for N in (rows.sizes[label], size))
            column, shift, packed = counts.terms[label], rows.shifts[label], rows.packed
            change = Remembered(partial(_difference, new, old, shift))
            for term in packed.keys() & column.keys():
                packed[term] += change[column[term]]


def _difference(new: FieldOf, old: FieldOf, shift: int, n: float) -> int:
    return (new(n) - old(n)) << shift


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
    rivals = counts if isinstance(model, Complement) else None
    if sign := _sign(model):
        smoothed = _smoothed_and_remembered if are_whole else _smoothed
        fields_of = dict.fromkeys(table.labels, smoothed(sign * times, model.alpha))
    elif type(model) is Bernoulli and times == 1:
        fields_of = {c: _of_size(counts.documents[c], model.alpha).field_of for c in table.labels}
    else:
        fields_of = {c: _remembered(_estimated(model, c, times)) for c in table.labels}
    return Layer(counts.terms, fields_of, rivals)


def _sign(model: NaiveBayes) -> int | None:
    estimate = getattr(model.estimate, "__func__", None)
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
