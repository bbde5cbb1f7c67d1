"""Each variant's score, taken apart so that rows can add it up.

A known term whose count is n adds g(n, c) to a class's log score: the log of its factor, less
that of the factor that Bernoulli had for its absence. So

    ln score(c) = ln score of the empty text + sum of x * (g(0, c) + log ratio(n, c))

where the log ratio is g(n, c) - g(0, c). That holds for any `estimate` and `absent`. For most of
our variants the log ratio is also the same in every class, and after every write.

A corrected model has k times all of that, plus its biases and its weights.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from itertools import repeat
from operator import attrgetter, mul, truediv
from typing import Any, Callable

from naivebow.bayes import NBSVM, Bernoulli, Complement, Corrected, MLiA, Multinomial, NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import log_product, log_ratio
from naivebow.fast.counts import FastCounts
from naivebow.fast.remembered import Remembered
from naivebow.fast.rows import ONE, LogRatios, PackedRows, as_field

FAMILIES = Multinomial, Bernoulli, Complement, NBSVM
_fixed_hooks = attrgetter("count", "factor", "start", "exponents", "product")

# The log ratio, from alpha and n, for each `estimate` that does not bring the class into it.
LOG_RATIOS: dict[object, Callable[[float, float], float]] = {
    Multinomial.estimate: lambda alpha, n: math.log1p(n / alpha),
    MLiA.estimate: lambda alpha, n: math.log1p(n / alpha),
    Complement.estimate: lambda alpha, n: -math.log1p(n / alpha),
    NBSVM.estimate: lambda alpha, n: n,
}
_HOOKS = {_fixed_hooks(family): family for family in FAMILIES}


def family_of(model: NaiveBayes) -> type | None:
    """Our variant from which the model differs only in `estimate` or `absent`, if there is one."""
    if type(model.counts) is not FastCounts:
        return None
    if type(model) is Corrected:
        has_formula = _function(model.bayes.estimate) in LOG_RATIOS
        return family_of(model.bayes) if has_formula else None
    return _HOOKS.get(tuple(map(_function, _fixed_hooks(model))))


def _function(method: object) -> object:
    return getattr(method, "__func__", None)


def g(model: Any, family: type, n: float, label: Label) -> float:
    """What a term whose count is n adds to the class's log score."""
    present = log_ratio(model.estimate(n, label))
    return present - log_ratio(model.absent(n, label)) if family is Bernoulli else present


def empty_score(model: Any, family: type, label: Label) -> float:
    """ln score of a text with no terms."""
    if family is Multinomial and type(model) is not Corrected:
        return log_ratio(model.priors[label])
    if family is not Bernoulli:
        return log_product(model.start({}, label))
    spectrum = +model.counts.spectrum(label)
    absences = [log_ratio(model.absent(n, label)) for n in spectrum]
    return math.fsum([log_ratio(model.priors[label]), *map(mul, spectrum.values(), absences)])


def rows_for(model: Any, family: type, spare: int, are_whole: bool) -> PackedRows:
    """The model's rows. Those of a shared log ratio stay with the counts, and outlive a write."""
    counts, labels, of_rivals = model.counts, model.counts.labels, family is Complement
    bayes, k, weights, scales = model, 1.0, None, getattr(model, "scales", {})
    if type(model) is Corrected:
        bayes, (k, weights, _) = model.bayes, model.corrections
    formula = None if family is Bernoulli else LOG_RATIOS.get(_function(bayes.estimate))
    if formula is None:
        by_class = {label: _log_ratios(model, family, label) for label in labels}
        return PackedRows(None, by_class, spare, of_rivals)
    alpha = model.alpha
    # The rows keep the weights alive, so no other table can get their id.
    key = formula, alpha, labels, spare, of_rivals, k, scales, id(weights)
    known: PackedRows | None = counts.rows
    if known and known.key == key:
        return known
    shared = _as_fields(lambda n: k * formula(alpha, n))
    rows = PackedRows(key, dict.fromkeys(labels, shared), spare, of_rivals)
    if weights is not None or not are_whole:
        rows.of_many = partial(_of_many, formula, alpha, k)
    if weights is not None:
        rows.weights, rows.scales = weights, scales
    counts.rows = rows
    return rows


def _of_many(
    formula: Callable[[float, float], float], alpha: float, k: float, ns: list[float]
) -> Iterable[float]:
    """One of the `LOG_RATIOS`, times k, in multiples of 1 / ONE."""
    for n in min(ns, default=0), max(ns, default=0):
        as_field(k * formula(alpha, n))  # It raises if they do not fit.
    if formula is LOG_RATIOS[NBSVM.estimate]:
        return map(mul, ns, repeat(k * ONE))
    logs = map(math.log1p, map(truediv, ns, repeat(alpha)))
    return map(mul, logs, repeat(math.copysign(k * ONE, formula(1, 1))))


def _log_ratios(model: NaiveBayes, family: type, label: Label) -> LogRatios:
    at_0 = g(model, family, 0, label)
    return _as_fields(lambda n: g(model, family, n, label) - at_0)


def _as_fields(log_ratio_of: Callable[[float], float]) -> LogRatios:
    return Remembered(lambda n: as_field(log_ratio_of(n)))
