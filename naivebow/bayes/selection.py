"""Choose the terms that say most about the classes, and drop the rest.

For one term and one class, each document falls into one cell of a contingency table:

                        in the class    not in it
    holds the term          n11            n10
    lacks it                n01            n00

If the term and the class were independent, we would expect each cell to be its row's total times
its column's total, divided by all the documents. Both measures say how far the observed counts are
from the expected ones. The larger examples are from section 13.5 of *Introduction to
Information Retrieval*.
"""

import math
from typing import Callable

from naivebow.bayes.counts import Counts, Label


def mutual_information(n11: float, n10: float, n01: float, n00: float) -> float:
    """The sum over the cells of n / all * log2(n / expected), in bits.

    A term that is in one of two documents, and so tells their classes apart, says 1 bit:

    >>> mutual_information(1, 0, 0, 1)
    1.0
    >>> round(mutual_information(49, 27_652, 141, 774_106), 7)
    0.0001105
    """
    cells = _with_expected(n11, n10, n01, n00)
    everything = n11 + n10 + n01 + n00
    return math.fsum(n / everything * math.log2(n / expected) for n, expected in cells if n)


def chi_square(n11: float, n10: float, n01: float, n00: float) -> float:
    """The sum over the cells of (n - expected) ** 2 / expected.

    >>> chi_square(1, 0, 0, 1)  # Each cell is 0.5 from the 0.5 that was expected.
    2.0
    >>> round(chi_square(49, 27_652, 141, 774_106))
    284
    """
    cells = _with_expected(n11, n10, n01, n00)
    return math.fsum((n - expected) ** 2 / expected for n, expected in cells if expected)


def _with_expected(n11: float, n10: float, n01: float, n00: float) -> list[tuple[float, float]]:
    if not all(0 <= n < math.inf for n in (n11, n10, n01, n00)):
        raise ValueError(f"the cells count documents, from 0 up; got {(n11, n10, n01, n00)}")
    rows, columns = (n11 + n10, n01 + n00), (n11 + n01, n10 + n00)
    expected = [row * column / (sum(rows) or 1) for row in rows for column in columns]
    return list(zip((n11, n10, n01, n00), expected))


def four_cells(counts: Counts, term: str, label: Label) -> tuple[float, float, float, float]:
    """(n11, n10, n01, n00). The counts must come from sets of words, so that n is documents.

    >>> from naivebow.examples import CHINA
    >>> four_cells(CHINA.sets(), "tokyo", "no")
    (1, 0, 0, 3)
    """
    n11, N = counts.of(term, label), counts.documents[label]
    n10 = counts.of_all(term) - n11
    others = sum(counts.documents.values()) - N
    if n11 > N or n10 > others:
        raise ValueError(f"{term!r} is counted more often than its documents; count sets of words")
    return n11, n10, N - n11, others - n10


def rank_terms(
    counts: Counts, measure: Callable[..., float] = mutual_information, label: Label = None
) -> list[str]:
    """List the terms, most telling first: for one class, or each for the class it suits best.

    >>> from naivebow.examples import POSTS
    >>> rank_terms(POSTS.sets())[:3]
    ['my', 'stupid', 'worthless']
    """
    labels = counts.labels if label is None else [label]

    def worth(term: str) -> float:
        return max(measure(*four_cells(counts, term, c)) for c in labels)

    return sorted(counts.vocabulary, key=lambda term: (-round(worth(term), 12), term))
