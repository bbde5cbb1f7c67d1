"""The lesson's scores, for one dict lookup and one addition a term.

In logs, the lesson's product is a sum over the document's known terms:

    ln score(c) = ln start({}, c) + sum of x * (ln gain(0, c) + lift(n, c))

`lifts` gets the lifts from the lesson, and `rows` adds them up for all classes at once. That
holds for any `estimate`. A variant that changes any other hook is scored by the lesson.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import cache, cached_property
from itertools import repeat
from operator import add, mul
from typing import Any, Callable

from ..bayes import NBSVM, Bernoulli, Complement, Counts, Multinomial, NaiveBayes
from ..bayes.counts import Label
from ..bayes.scoring import log_product, log_ratio, log_scores, winner, with_ties
from ..bow.vectors import Vector
from .lifts import LARGEST, ONE, shared_growth
from .rows import MOST_TERMS, Rows
from .vectors import SAMPLE, Vectorize, flattener
from .weighted import measurer

Document = Any  # A list of terms or, where there is no `vectorize`, a vector.
Scored = tuple[Document, list[float]]

FAMILIES = Multinomial, Bernoulli, Complement, NBSVM
FIXED_HOOKS = "count", "factor", "start", "gain", "exponents", "product"
SPARE = 48  # Bits for the fraction of an x, in a vector that is neither a bag nor a set.
SMALL_TABLE = 50_000  # Counts. Packing so few holds no prediction up.
SMALL_ROWS = 1 << 24  # Bytes.
UNPACKED = 200  # Documents that are scored with no rows, after a write that spoiled them all.
NEAR_TIE = 1e-9


class Scorer:
    """Score documents for one lesson, whose counts must not change meanwhile.

    `earlier` is the scorer from before a write. If its lifts still hold, so do its rows, but
    for those of the terms that `changed`.
    """

    def __init__(
        self,
        lesson: NaiveBayes,
        vectorize: Vectorize | None,
        idf: Vector | None = None,
        earlier: Scorer | None = None,
        changed: Iterable[str] = (),
    ) -> None:
        self.lesson = lesson
        self.flatten = flattener(vectorize) if vectorize and not idf else None
        self.measure = measurer(vectorize, idf) if vectorize and idf else None
        self.vectorize: Callable[[Document], Vector] = vectorize or (lambda vector: vector)
        labels = lesson.counts.labels
        gains = [lesson.gain(0, label) for label in labels]
        self.starts = [log_product(lesson.start({}, label)) for label in labels]
        self.unseen = [round(log_ratio(gain) * ONE) for gain in gains]
        if not (max(map(abs, self.unseen)) < LARGEST * ONE and math.isfinite(sum(self.starts))):
            raise ValueError("a factor is 0, or nearly")
        growth = shared_growth(lesson, labels, gains)
        self.rows: Rows
        if earlier and growth and (earlier.rows.growth, earlier.rows.labels) == (growth, labels):
            self.rows = earlier.rows.after_a_write(lesson, changed)
        elif self.flatten or self.measure:
            self.rows = Rows(lesson, growth, 0, idf)
        else:
            self.rows = Rows(lesson, growth, SPARE, None)
        if earlier and not growth:
            self.rows.salvage(earlier.rows, changed)
        # The next write may come soon, and leave no use for the first documents' rows.
        self.unpacked = UNPACKED if earlier and earlier.rows is not self.rows else 1
        self.characters = 0
        self.term_size = 1 if vectorize else 8  # The characters that a vector's term stands for.

    def scores(self, documents: Iterable[Document], texts: Sequence[Sized]) -> Iterator[Scored]:
        """Each document, with `log_scores(lesson, vectorize(document))`."""
        for document in self._ready(documents, texts):
            yield document, self._scores(document)

    def best(self, documents: Iterable[Document], texts: Sequence[Sized]) -> list[Label]:
        """The label of each document's `winner`. A clear lead shows in the integers."""
        rows, flatten, found = self.rows, self.flatten, []
        for document in documents if rows.is_complete else self._ready(documents, texts):
            terms, x = flatten(document) if flatten and self.unpacked < 1 else ((), 0)
            if x == 1 and len(terms) <= rows.piece and (start := self.start_row):
                packed = rows.packed if rows.is_complete else rows.holding(terms)
                total = sum(filter(None, map(packed.get, terms)), start)
                total += (total & rows.first_lane) * self.unseen_row
                top = max(rows.tops.unpack(total.to_bytes(rows.tops.size, "little")))
                # Raise every lane so far that the best, and any near it, sets its highest bit.
                near = (total + ((1 << 31) + 1 - top) * rows.top_ones) & rows.halves
                if not (near & (near - 1) or rows.failed):
                    found.append(rows.labels[near.bit_length() // 64 - 2])
                    continue
            found.append(rows.labels[winner(self._scores(document))])
        return found

    @cached_property
    def start_row(self) -> int | None:
        """The starts in lanes, raised so that no lane can fall below 0; if they fit."""
        low = min(self.starts)
        fits = len(self.starts) > 1 and max(self.starts) - low < LARGEST * MOST_TERMS
        lanes = [round((start - low) * ONE) + (1 << 61) for start in self.starts]
        return self.rows.pack(lanes) if fits else None

    @cached_property
    def unseen_row(self) -> int:
        """What each known term adds before its lift, in lanes."""
        return self.rows.pack(self.unseen)

    def _ready(self, documents: Iterable[Document], texts: Sequence[Sized]) -> Iterable[Document]:
        """Pass documents on, having packed their rows many at a time.

        With every row packed, no text has to be searched for missing ones. That is done only
        when the work and the memory are in proportion to what this call has brought, or are small.
        """
        rows, counts, is_one = self.rows, self.lesson.counts, len(texts) == 1
        self.unpacked *= is_one
        if rows.is_complete or self.unpacked > 0:
            return documents
        characters = sum(map(len, texts)) * self.term_size
        affordable = characters + min(self.characters, SMALL_TABLE)
        self.characters += characters
        room = max(SMALL_ROWS, 20 * characters) // rows.lanes.size
        if len(counts.vocabulary) < min(affordable, room, rows.most):
            if sum(map(len, counts.terms.values())) < affordable:
                rows.holding(counts.vocabulary)
        return documents if is_one or rows.is_complete else rows.in_batches(documents)

    def _scores(self, document: Document) -> list[float]:
        rows, is_early = self.rows, self.unpacked > 0
        self.unpacked -= is_early
        if self.flatten:
            terms, x = self.flatten(document)
            if is_early and not rows.is_complete:
                known, lifts = rows.sums_without_packing(terms)
                lanes: Iterable[float] = map(add, lifts, map(mul, self.unseen, repeat(known)))
            else:
                lanes = rows.sums(terms, self.unseen_row)
        elif self.measure:
            weight, x = self.measure(document)
            lanes = map(add, rows.sums(document, 0), map(mul, self.unseen, repeat(weight)))
        else:  # Multiply each row by its value, scaled so that all add up to what a lane holds.
            vector = self.vectorize(document)
            x = math.fsum(vector.values()) / MOST_TERMS or 1
            scale = (1 << SPARE) / x
            weights = [math.floor(value * scale) for value in vector.values()]
            total = sum(map(mul, map(rows.holding(vector).get, vector, repeat(0)), weights))
            lanes = rows.unpack(total + (total & rows.first_lane) * self.unseen_row)
        if rows.failed:
            return log_scores(self.lesson, self.vectorize(document))
        scores = [*map(add, self.starts, map(mul, lanes, repeat(x / ONE)))]
        *others, best = sorted(scores)
        is_close = others and best - others[-1] <= NEAR_TIE * (1 + abs(best))
        return with_ties(scores) if is_close else scores


def suits(lesson: NaiveBayes) -> bool:
    """Whether the lesson differs from one of ours in its `estimate` alone."""
    hooks = [getattr(getattr(lesson, name), "__func__", None) for name in FIXED_HOOKS]
    return _agrees(*hooks)


@cache
def _agrees(*hooks: object) -> bool:
    """Try the shortcut beside the lesson that has these hooks, before and after a write."""
    for family in FAMILIES:
        if hooks == tuple(getattr(family, name) for name in FIXED_HOOKS):
            break
    else:
        return False
    counts = Counts([{"a": 1}, {"the": 1, "猫": 1}, {"42": 1, "a": 1}], "xyz")
    vector: Vector = dict.fromkeys(SAMPLE, 1) if family is Bernoulli else {**SAMPLE, "a": 0.3}
    scorer = None
    for more in {}, {"猫": 9.5 if family is NBSVM else 5000.5, "not good": 0.25}:
        counts.add(more, "x", 10_000 * len(more))
        try:
            lesson = family(counts, 0.7)
            if isinstance(lesson, NBSVM):
                lesson.biases = {"x": 0.5, "y": -1, "z": 0}
            scorer = Scorer(lesson, None, None, scorer, more)
            [(_, ours)], plain = scorer.scores([vector], [vector]), log_scores(lesson, vector)
        except Exception:  # An edited lesson may expect other counts than these.
            return False
        if not all(map(math.isclose, ours, plain)) or winner(ours) != ours.index(max(ours)):
            return False
    return True
