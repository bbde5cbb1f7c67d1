"""Expectation maximization (EM): semi-supervised learning, from texts with and without labels.

The texts with no label are called the pool. We look for the model that maximizes

    sum of ln P(c, text) over the labelled texts  +  WEIGHT * sum of ln P(text) over the pool

where P(text) is the sum of P(c, text) over all the classes. The smoothing adds a prior to
this, so the result is a MAP estimate. EM repeats two steps:

    expectation     with the model so far, find P(c | text) for each text of the pool
    maximization    count again, and add each text of the pool to every class, by that probability

`standard_em` is this method, from Nigam, McCallum, Thrun and Mitchell (2000). `em` is the one that
`tune` uses. It changes only the expectation step, in ways that are explained there.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from naivebow.bayes.counts import Counts
from naivebow.bayes.model import shares
from naivebow.bayes.multinomial import Multinomial
from naivebow.bayes.scoring import log_scores, posteriors
from naivebow.bow.vectors import Vector, scale

ALPHA = 0.03  # The values in a vector of length 1 are small, so the pseudo-count is small too.
ROUNDS = 6  # Later rounds change few answers.
WEIGHT = 0.1  # A guessed label counts for less than a real one, since the guess may be wrong.

Row = Sequence[float]  # A number for each class, in sorted order.


def standard_em(
    labelled: Counts, pool: Sequence[Vector], alpha: float = ALPHA, rounds: int = ROUNDS
) -> Counts:
    """Return the counts after some rounds of both steps.

    No labelled text has "green", but in the pool it comes with "tea". With alpha = 1, the first
    text is 2/3 in "a". So "green" gets 0.1 * 2/3 there, and 0.1 * 1/3 in "b":

    >>> labelled = Counts([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> counts = standard_em(labelled, [{"green": 1, "tea": 1}], alpha=1, rounds=1)
    >>> round(counts.of("green", "a"), 3), round(counts.of("green", "b"), 3)
    (0.067, 0.033)
    """
    counts = labelled
    for _ in range(rounds):
        model = Multinomial(counts, alpha)
        guesses = [posteriors(log_scores(model, vector)) for vector in pool]
        counts = maximization(labelled, pool, guesses)
    return counts


def maximization(labelled: Counts, pool: Sequence[Vector], guesses: Sequence[Row]) -> Counts:
    """Return the labelled counts, plus a fraction of each text of the pool in each class.

    >>> labelled = Counts([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> counts = maximization(labelled, [{"green": 1}], guesses=[[0.8, 0.2]])
    >>> round(counts.of("green", "a"), 2), round(counts.of("green", "b"), 2)
    (0.08, 0.02)
    """
    counts = labelled.over(labelled.vocabulary)  # A copy.
    for vector, probabilities in zip(pool, guesses):
        for label, p in zip(labelled.labels, probabilities):
            counts.add(scale(vector, WEIGHT * p), label, documents=WEIGHT * p)
    return counts


# The rest of this file is our own variation.

SHARPNESS = 2  # With this power, the guesses are about as sure as they are right.
BALANCING_STEPS = 3  # In each round. The shifts carry over, so a few steps are enough.
MIN_PROBABILITY = 0.05  # A smaller one would add many counts that say little.


def em(
    labelled: Counts,
    pool: Sequence[Vector],
    alpha: float = ALPHA,
    rounds: int = ROUNDS,
    wanted: Row | None = None,
) -> tuple[Counts, list[float]]:
    """Run EM with sharpened and balanced guesses. Return the counts, and each class's shift.

    In standard EM, a class that gets a few texts too many learns their words, and then gets still
    more. So we replace each ln P(c) by a shift, which keeps the class at its `wanted` share of the
    pool. By default, that is its share of the labelled texts. With no shares, [], no shift moves.

    >>> labelled = Counts([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> counts, shifts = em(labelled, [{"green": 1, "tea": 1}, {"cold": 1, "milk": 1}])
    >>> round(counts.of("green", "a"), 2), counts.of("green", "b")
    (0.1, 0)
    """
    if wanted is None:
        wanted = [N / total for N, total in shares(labelled).values()]
    counts, scores = labelled, sharp_scores(labelled, pool, alpha)
    shifts = balanced(scores, [0.0] * len(labelled.labels), wanted)
    for _ in range(rounds):
        counts = maximization(labelled, pool, sparse(expectation(scores, shifts)))
        scores = sharp_scores(counts, pool, alpha)
        shifts = balanced(scores, shifts, wanted)
    return counts, shifts


def sharp_scores(counts: Counts, pool: Sequence[Vector], alpha: float) -> list[Row]:
    """ln(P(text | c) ** SHARPNESS) for each text and each class.

    A vector of length 1 holds about as much evidence as a text of a few words. Its posterior is
    then too near to even. The power sharpens it, as a low temperature does in a softmax.

    >>> [row] = sharp_scores(Counts([{"tea": 1}, {"milk": 1}], ["a", "b"]), [{"tea": 1}], alpha=1)
    >>> [round(9 * math.exp(score)) for score in row]  # (2/3) ** 2 and (1/3) ** 2, in ninths
    [4, 1]
    """
    model = Multinomial(counts, alpha, priors=dict.fromkeys(counts.labels, (1, 1)))
    return [[SHARPNESS * score for score in log_scores(model, vector)] for vector in pool]


def expectation(scores: Sequence[Row], shifts: Row) -> list[Row]:
    """P(c | text) for each text, from its log scores and the classes' shifts.

    >>> [[round(p, 2) for p in row] for row in expectation([[math.log(4), 0]], shifts=[0, 0])]
    [[0.8, 0.2]]
    """
    return [posteriors([score + shift for score, shift in zip(row, shifts)]) for row in scores]


def sparse(guesses: Sequence[Row]) -> list[Row]:
    """Set the small probabilities to 0, so that a text is counted in only a few classes.

    >>> sparse([[0.97, 0.03]])
    [[0.97, 0]]
    """
    return [[p if p >= MIN_PROBABILITY else 0 for p in row] for row in guesses]


def balanced(scores: Sequence[Row], shifts: Row, shares: Row) -> list[float]:
    """shift(c) += ln(the texts that c should get / the texts that it gets), a few times over.

    This is iterative proportional fitting. Both numbers get 1 more, so that neither is 0.

    >>> first, second = balanced([[2, 0], [1, 0]], shifts=[0, 0], shares=[0.5, 0.5])
    >>> first < 0 < second
    True
    """
    shifts = list(shifts)
    for _ in range(BALANCING_STEPS):
        guesses = expectation(scores, shifts)
        for i, share in enumerate(shares):
            got = math.fsum(probabilities[i] for probabilities in guesses)
            shifts[i] += math.log((share * len(scores) + 1) / (got + 1))
    return shifts
