"""Score a document as if it had never been learned, without learning again.

The trick: take the document's own counts out of the few cells that it touches, and keep
those cells. They do not depend on the variant or on alpha, so each such setting then costs
only a logarithm for each cell above 0.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from itertools import compress, repeat
from math import log, log2
from operator import add, sub

from ..bayes.counts import Counts, Label
from ..bayes.model import smooth
from ..bow.vectors import Vector

LN_2 = log(2)  # Python's log2 is much quicker than its log.


class LeftOut:
    """What the rest of the counts say about one document's terms.

    `occurrences` lists a term once for each time that it adds x to its exponent, and
    `own` is what the document, with its copies, added to each label.
    """

    def __init__(
        self, counts: Counts, occurrences: Iterable[str], x: float, own: Mapping[Label, Vector]
    ) -> None:
        def others(table: Vector, terms: list[str], vectors: Iterable[Vector]) -> list[float]:
            cells: Iterable[float] = map(table.get, terms, repeat(0))
            for vector in vectors:
                cells = map(sub, cells, map(vector.get, terms, repeat(0)))
            return list(cells)

        terms = list(occurrences)
        overall = others(counts.overall, terms, own.values())
        known = list(compress(terms, overall))
        self.x = x
        self.known = len(set(known))
        self.vocabulary = len(counts.vocabulary) - (len(set(terms)) - self.known)
        self.overall = array("d", filter(None, overall))
        self.totals: list[float] = []
        self.cells: list[tuple[array[float], array[float]]] = []  # n above 0, and its overall count
        for label in counts.labels:
            mine = [own[label]] if label in own else []
            n = others(counts.terms[label], known, mine)
            self.totals.append(counts.totals[label] - sum(sum(v.values()) for v in mine))
            self.cells.append((array("d", filter(None, n)), array("d", compress(self.overall, n))))

    def scores(self, variant: str, alpha: float) -> list[float]:
        """ln(score) without the prior, for "multinomial" or "complement" and alpha > 0."""

        def logs(counts: Iterable[float]) -> float:
            return sum(map(log2, map(add, counts, repeat(alpha)))) * LN_2

        def denominators(total: float) -> float:
            return k * log(smooth(0, total, alpha, self.vocabulary)[1])

        k = len(self.overall)
        if variant == "multinomial":
            return [
                self.x * (logs(n) + (k - len(n)) * log(alpha) - denominators(total))
                for (n, _), total in zip(self.cells, self.totals)
            ]
        everything, grand_total = logs(self.overall), sum(self.totals)
        return [
            self.x
            * (denominators(grand_total - total) - everything + logs(m) - logs(map(sub, m, n)))
            for (n, m), total in zip(self.cells, self.totals)
        ]
