"""A model with only what prediction uses and, to fit a budget, only the best of that.

Fractions are rounded first, since that costs nearly nothing. Then the counts that are worth
least are dropped, and a search finds how many of them have to go.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache, partial

from naivebow.bayes.counts import Label
from naivebow.bow.vectors import Vector
from naivebow.engine.learned import Learned
from naivebow.engine.predictor import Predictor
from naivebow.engine.tuned import Tuned, rounded, without_zeros
from naivebow.store import model_file, model_format

COUNT_BITS = 3  # The binary digits that a fractional count keeps. Only its logarithm is used.
IDF_BITS = 6  # An idf multiplies a logarithm, so it needs more.
WEIGHT_STEP = 1 / 16  # An SVM weight becomes a multiple of this.
SPELLING = 3  # A term's letters take about as much room as this many counts.
NEAR_ENOUGH = 0.01  # The search stops with at most this share of the counts left in doubt.

Cell = tuple[str, Label, float]


def compacted(predictor: Predictor, max_bytes: int | None) -> Learned:
    """What the predictor reads, in a copy of its own."""
    learned, settings = predictor.learned, predictor.learned.settings
    is_whole = settings.adds_up and (settings.pruning.keeps_all or settings.fixed_terms)
    state = learned.compacted or (None if is_whole else "exact")
    used = learned.copy(
        terms=predictor.counts.terms,
        tuned=learned.tuned and _for_these_terms(predictor.counts.terms, learned.tuned),
        frequencies=None,
        compacted=state,
        # Its figures may no longer hold. But a model that could not be tested still says so.
        tuning=learned.tuning if learned.tuned and not learned.is_calibrated else None,
    )
    if max_bytes is None or _size(used) <= max_bytes:
        return used
    coarse = lru_cache(maxsize=None, typed=True)(partial(_rounded, bits=COUNT_BITS))
    cells = [(term, label, coarse(n)) for term, label, n in _best_first(predictor)]
    return _most_that_fit(used, cells, max_bytes)


def _most_that_fit(used: Learned, cells: list[Cell], max_bytes: int) -> Learned:
    if used.tuned:
        weights = used.tuned.stacking.weights
        coarse = {label: without_zeros(rounded(weights[label], WEIGHT_STEP)) for label in weights}
        used = used.replace(tuned=used.tuned.with_fields(weights=coarse))
    best = _only(used, cells[:1]) if cells else used
    if (least := _size(best)) > max_bytes:
        raise ValueError(f"this model cannot fit in {max_bytes:,} bytes; allow {least:,} or more")
    # The first `fitting` cells are known to fit, and the first `too_many` not to.
    fitting, too_many = 1, len(cells) + 1
    middle = min(len(cells), 2 * max_bytes)
    while too_many - fitting > max(1, NEAR_ENOUGH * fitting):
        candidate = _only(used, cells[:middle])
        if _size(candidate) <= max_bytes:
            best, fitting = candidate, middle
        else:
            too_many = middle
        middle = (fitting + too_many) // 2
    return best


def _only(used: Learned, cells: list[Cell]) -> Learned:
    """A copy with these cells alone."""
    settings = used.settings
    terms: dict[Label, dict[str, float]] = {label: {} for label in used.counts.labels}
    for term, label, n in cells:
        terms[label][term] = n
    idf = used.idf and {term: _rounded(used.idf[term], IDF_BITS) for term, _, _ in cells}
    if settings.pruning.vocabulary:  # It shrinks too, and still keeps all other words out.
        left = tuple(sorted({term for term, _, _ in cells}))
        settings = settings._replace(pruning=settings.pruning._replace(vocabulary=left))
    tuned = used.tuned and _for_these_terms(terms, used.tuned)
    return used.copy(settings=settings, terms=terms, idf=idf, tuned=tuned, compacted="approximate")


def _for_these_terms(terms: Mapping[Label, Vector], tuned: Tuned) -> Tuned:
    """With only the SVM weights that go with these counts."""
    weights = {}
    for label, table in tuned.stacking.weights.items():
        weights[label] = {term: w for term, w in table.items() if w and term in terms[label]}
    return tuned.with_fields(weights=weights)


def _size(learned: Learned) -> int:
    return len(model_file.gzipped(model_format.encode(learned)))


def _best_first(predictor: Predictor) -> list[Cell]:
    """Weights go by |w| * sqrt(df). Counts go with their term, by its worth for its room.

    That worth is what the term tells of the class: the sum of n * ln(P(t|c) / P(t)).
    """
    counts, df = predictor.counts, predictor.learned.frequencies or {}
    cells = [(t, c, n) for c in counts.labels for t, n in counts.terms[c].items() if n]
    if predictor.traits.learns_weights:
        return sorted(cells, key=lambda c: (-abs(c[2]) * math.sqrt(df.get(c[0], 1)), c[0]))
    overall, T = counts.overall, math.fsum(counts.totals.values())
    worth, room = dict.fromkeys(overall, 0.0), dict.fromkeys(overall, SPELLING)
    for term, label, n in cells:
        worth[term] += n * math.log(n / counts.totals[label] * T / overall[term])
        room[term] += 1
    return sorted(cells, key=lambda cell: (-worth[cell[0]] / room[cell[0]], cell[0]))


def _rounded(number: float, bits: int) -> float:
    """
    >>> _rounded(0.3, 3), _rounded(300.5, 3), _rounded(301, 3)
    (0.3125, 320.0, 301)
    """
    if number == int(number):
        return number
    fraction, exponent = math.frexp(number)
    return math.ldexp(round(fraction * 2**bits), exponent - bits)
