"""Add up x[t] * row(t) over a document's terms, in the quickest way for each kind of vector.

Each way gives a list of sums and a unit. The evidence is the unit times the total of those sums.
The list has one sum, unless the document is too long for a row's fields. It is empty if the
document is left to the lesson.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import repeat
from operator import mul
from typing import NamedTuple

from naivebow.bow.vectors import Vector, length
from naivebow.engine.scorers import Document, Vectorize
from naivebow.engine.weighting import TfidfVectors
from naivebow.fast.packing import Packed
from naivebow.fast.rows import MAX_TERMS
from naivebow.fast.vectors import GROUPED, SHORT, X_UNIT, Grouped, bag

Sums = tuple[list[int], float]

ROUNDED_BITS = X_UNIT.bit_length() - 1  # For the fraction of an x that the engine has rounded.
FLOAT_BITS = 56  # For any other x.
IDF_BITS = 48  # For an idf, as a share of the largest.
MAX_IDF_RATIO = 64  # Of the largest idf to the smallest. Only an imported model can pass it.


class Method(NamedTuple):
    """A way of adding up, and what it needs of the rows."""

    sums: Callable[[Packed, Document], Sums]
    spare: int = 0  # Bits below each field, for the fraction of an x.
    scales: Mapping[str, int] | None = None  # If given, each row is multiplied by its term's.


def method_for(weighting: str | None, vectorize: Vectorize) -> Method:
    """`weighting` names the vectors that `vectorize` makes, if that is known."""
    if weighting in OF_WHOLE_NUMBERS:
        return OF_WHOLE_NUMBERS[weighting]
    if weighting in GROUPED:
        return Method(partial(_of_groups, GROUPED[weighting]), ROUNDED_BITS)
    if isinstance(vectorize, TfidfVectors) and not vectorize.options.sublinear_tf:
        different = set(vectorize.idf.values())
        if different and 0 < max(different) <= MAX_IDF_RATIO * min(different):
            return _with_idf_in_the_rows(vectorize, different)
    return Method(lambda packed, document: _of_vector(packed, vectorize(document)), FLOAT_BITS)


def _of_bag(packed: Packed, terms: Collection[str]) -> Sums:
    """A term that occurs twice is simply added twice."""
    if len(terms) <= MAX_TERMS:
        return [sum(filter(None, map(packed.get, terms)))], 1
    rows = list(filter(None, map(packed.get, terms)))
    return [sum(rows[i : i + MAX_TERMS]) for i in range(0, len(rows) or 1, MAX_TERMS)], 1


def _of_set(packed: Packed, terms: Collection[str]) -> Sums:
    return _of_bag(packed, set(terms))


OF_WHOLE_NUMBERS: dict[str | None, Method] = {"count": Method(_of_bag), "binary": Method(_of_set)}


def _of_groups(grouped: Grouped, packed: Packed, terms: Collection[str]) -> Sums:
    """The rows of the terms that share an x are added first, and multiplied once."""
    if len(terms) > MAX_TERMS**2:  # The x of a vector of length 1 add up to at most its root.
        return [], 1
    total = 0
    for x, group in grouped(terms):
        total += int(x * X_UNIT) * sum(filter(None, map(packed.get, group)))
    return [total], 1


def _of_vector(packed: Packed, vector: Vector) -> Sums:
    """A long vector is divided by a unit that makes it fit the fields."""
    rows, size = map(packed.get, vector, repeat(0)), sum(vector.values())
    if isinstance(size, int) and size <= MAX_TERMS:
        return [sum(map(mul, rows, vector.values())) << FLOAT_BITS], 1
    unit = max(size / MAX_TERMS, 1)
    weights = map(math.floor, map(mul, vector.values(), repeat((1 << FLOAT_BITS) / unit)))
    return [sum(map(mul, rows, weights))], unit


def _with_idf_in_the_rows(vectors: TfidfVectors, different: set[float]) -> Method:
    """x = tf * idf / length. So add up idf * row as for a bag, and divide once by the length."""
    idf, options = vectors.idf, vectors.options
    largest = max(different)
    scale_of = {x: round(x / largest * (1 << IDF_BITS)) for x in different}
    scales = dict(zip(idf, map(scale_of.__getitem__, idf.values())))
    idf_of, zeros, norm = idf.get, repeat(0.0), options.norm

    def sums(packed: Packed, terms: Collection[str]) -> Sums:
        if options.binary_tf:
            terms = dict.fromkeys(terms)
        tf = Counter(terms) if len(terms) > SHORT else bag(terms)
        size = length(map(mul, map(idf_of, tf, zeros), tf.values()), norm) if norm else 1
        return _of_bag(packed, terms)[0], largest / (size or 1)

    return Method(sums, IDF_BITS, scales)
