"""The lesson's `NBSVM.fit`, with the same arithmetic in the same order, and less waiting.

What is the same for every class is done once: the columns, and the order of the passes. A
document that is beyond its margin, and has never pushed, costs only the sum of its weights.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import itemgetter
from random import Random
from typing import Any

from ..bayes.counts import Counts, Label
from ..bayes.nbsvm import BAYES_SHARE, BIAS_SHARE, NBSVM, PASSES, SLACK
from ..bow.vectors import Vector

# A document's position, its columns, the function that picks those out of a list, and its x.
Example = tuple[int, tuple[int, ...], Callable[[list[float]], Any], float]


def fit(
    model: NBSVM,
    vectors: Sequence[Vector],
    labels: Sequence[Label],
    progress: Callable[[Iterable[Label]], Iterable[Label]],
) -> None:
    """Give the model its weights and biases."""
    terms = list(dict.fromkeys(chain.from_iterable(vectors)))
    examples = _examples(vectors, terms)
    df = Counter(chain.from_iterable(columns for _, columns, _, _ in examples))
    chance, visits = Random(0), []
    for _ in range(PASSES):
        visits += sorted(examples, key=lambda _: chance.random())
    members: dict[Label, list[int]] = {}
    for position, label in enumerate(labels):
        members.setdefault(label, []).append(position)
    counts, biases, T_all = Counts(), {}, sum(df.values())
    for label in progress(sorted(members)):
        inside = Counter(chain.from_iterable(examples[i][1] for i in members[label]))
        r = _ratios(inside, df, T_all, model.alpha)
        sizes = [0.0] * (len(terms) + 1)
        for column, ratio in r.items():
            sizes[column] = abs(ratio)
        signs = [-1] * len(examples)
        for position in members[label]:
            signs[position] = 1
        w, biases[label] = _corrected(visits, signs, sizes)
        weights = {terms[t]: w[t] + BAYES_SHARE * max(ratio, 0) for t, ratio in r.items()}
        counts.add(weights, label, len(members[label]))
    model.counts, model.biases = counts, biases


def _examples(vectors: Sequence[Vector], terms: list[str]) -> list[Example]:
    column_of = dict(zip(terms, range(len(terms)))).__getitem__
    # `itemgetter` gives a tuple only for two or more columns. The spare one always holds 0.
    spare = len(terms), len(terms)
    examples: list[Example] = []
    for position, vector in enumerate(vectors):
        columns = tuple(map(column_of, vector))
        pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(*columns, *spare)
        examples.append((position, columns, pick, max(vector.values(), default=0)))
    return examples


def _ratios(inside: Counter[int], df: Counter[int], T_all: int, alpha: float) -> dict[int, float]:
    T = sum(inside.values())
    below, below_rest = T + alpha * len(df), T_all - T + alpha * len(df)
    return {
        t: math.log((n + alpha) / below) - math.log((df[t] - n + alpha) / below_rest)
        for t, n in inside.items()
    }


def _corrected(
    visits: list[Example], signs: list[int], sizes: list[float]
) -> tuple[list[float], float]:
    w, b = [0.0] * len(sizes), 0.0
    pushed = [0.0] * len(signs)
    moving: dict[int, tuple[list[int], float]] = {}  # The columns that can move, and stiffness.
    for i, columns, pick, x in visits:
        y, u = signs[i], pushed[i]
        shortfall = 1 - y * (b + x * sum(pick(w))) - SLACK * u
        if shortfall <= 0 and not u:
            continue
        if i not in moving:
            stiffness = x * x * sum(pick(sizes)) + BIAS_SHARE + SLACK
            moving[i] = list(filter(sizes.__getitem__, columns)), stiffness
        moved, stiffness = moving[i]
        d = max(shortfall / stiffness, -u)
        pushed[i] = u + d
        b += BIAS_SHARE * y * d
        step = y * d * x
        for t in moved:
            w[t] += step * sizes[t]
    return w, b
