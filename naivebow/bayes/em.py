"""Expectation maximization: learn from texts that have no label, by counting with fractions.

Guess the class of each unlabelled text (expectation). Count the text under every class, by its
probability (maximization). The new counts know more words, so guess again.

The method is from Nigam, McCallum, Thrun and Mitchell (2000), and so is giving those texts less
weight. In its plain form, one class often swallows the others. So we add a shift to each class's
score, which keeps the class at its share of the texts. Our vectors have length 1, which makes the
guesses too timid, so we sharpen them.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from naivebow.bayes.counts import Counts
from naivebow.bayes.model import smooth
from naivebow.bayes.multinomial import Multinomial
from naivebow.bayes.scoring import log_scores, posteriors
from naivebow.bow.vectors import Vector, scale

ALPHA = 0.03
ROUNDS = 6
WEIGHT = 0.1  # Of a text with no label, beside 1 for a text that has one.
SHARPNESS = 2  # The power to which each score is raised.
SMALLEST = 0.05  # A smaller probability is not counted, which keeps the table sparse.
STEPS = 3  # How often the shifts are corrected in one round.

Row = Sequence[float]  # A number for each class, in sorted order.


def em(
    labelled: Counts,
    pool: Sequence[Vector],
    alpha: float = ALPHA,
    rounds: Iterable[int] = range(ROUNDS),
    balance: bool = True,
) -> tuple[Counts, list[float]]:
    """The counts, and each class's shift. Without `balance`, the shifts stay 0.

    No labelled text has "green", but it keeps company with "tea":

    >>> labelled = Counts([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> counts, shifts = em(labelled, [{"green": 1, "tea": 1}, {"cold": 1, "milk": 1}])
    >>> round(counts.of("green", "a"), 2), counts.of("green", "b")
    (0.1, 0)
    """
    shares = likely_shares(labelled)
    counts, shifts = labelled, [0.0] * len(shares)
    scores = sharp_scores(counts, pool, alpha)
    for _ in rounds:
        if balance:
            shifts = balanced(scores, shifts, shares)
        counts = maximization(labelled, pool, expectation(scores, shifts))
        scores = sharp_scores(counts, pool, alpha)
    return counts, balanced(scores, shifts, shares) if balance else shifts


def sharp_scores(counts: Counts, pool: Sequence[Vector], alpha: float) -> list[Row]:
    """ln(P(text | class) ** SHARPNESS), with no prior, since the shifts stand in for it.

    >>> [row] = sharp_scores(Counts([{"tea": 1}, {"milk": 1}], ["a", "b"]), [{"tea": 1}], alpha=1)
    >>> [round(9 * math.exp(score)) for score in row]  # (2/3) ** 2 and (1/3) ** 2, in ninths
    [4, 1]
    """
    model = Multinomial(counts, alpha, priors=dict.fromkeys(counts.labels, (1, 1)))
    return [[SHARPNESS * score for score in log_scores(model, vector)] for vector in pool]


def expectation(scores: Sequence[Row], shifts: Row) -> list[Row]:
    """For each text, the probability of each class.

    >>> [[round(p, 2) for p in row] for row in expectation([[math.log(4), 0]], shifts=[0, 0])]
    [[0.8, 0.2]]
    """
    return [posteriors([score + shift for score, shift in zip(row, shifts)]) for row in scores]


def maximization(labelled: Counts, pool: Sequence[Vector], guesses: Sequence[Row]) -> Counts:
    """The labelled counts, plus a fraction of each text in each class.

    >>> labelled = Counts([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> counts = maximization(labelled, [{"green": 1}], guesses=[[0.8, 0.2]])
    >>> round(counts.of("green", "a"), 2), round(counts.of("green", "b"), 2)
    (0.08, 0.02)
    """
    counts = labelled.over(labelled.vocabulary)  # A copy.
    for vector, probabilities in zip(pool, guesses):
        for label, p in zip(labelled.labels, probabilities):
            if p >= SMALLEST:
                counts.add(scale(vector, WEIGHT * p), label, documents=0)
    return counts


def balanced(scores: Sequence[Row], shifts: Row, shares: Row) -> list[float]:
    """Raise the shift of a class that gets less than its share of the texts, and lower the others.

    >>> first, second = balanced([[2, 0], [1, 0]], shifts=[0, 0], shares=[0.5, 0.5])
    >>> first < 0 < second
    True
    """
    shifts = list(shifts)
    for _ in range(STEPS):
        guesses = expectation(scores, shifts)
        for i, share in enumerate(shares):
            got = math.fsum(probabilities[i] for probabilities in guesses)
            shifts[i] += math.log((share * len(scores) + 1) / (got + 1))
    return shifts


def spread(labelled: Counts) -> float:
    """How unequal the classes' sizes are. Drawing from equal classes gives about 1, by chance.

    >>> spread(Counts([{}] * 4, "aabb")), spread(Counts([{}] * 10, "aaaaaaaaab"))
    (0.0, 6.4)
    """
    sizes = labelled.documents.values()
    mean = sum(sizes) / len(sizes)
    return math.fsum((N - mean) ** 2 for N in sizes) / mean / max(len(sizes) - 1, 1)


def likely_shares(labelled: Counts) -> list[float]:
    """Each class's share of the labels, smoothed. What chance can explain is smoothed away.

    >>> [round(share, 2) for share in likely_shares(Counts([{}] * 10, "aaaaaabbbb"))]
    [0.5, 0.5]
    >>> [round(share, 2) for share in likely_shares(Counts([{}] * 10, "aaaaaaaaab"))]
    [0.79, 0.21]
    """
    sizes = [labelled.documents[label] for label in labelled.labels]
    mean = sum(sizes) / len(sizes)
    alpha = 1 + mean / max(spread(labelled) - 1, 0.01)
    ratios = [smooth(N, sum(sizes), alpha, outcomes=len(sizes)) for N in sizes]
    return [above / below for above, below in ratios]
