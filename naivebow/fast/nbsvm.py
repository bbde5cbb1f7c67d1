"""The lesson's `NBSVM.fit`, with the same arithmetic in the same order, and less waiting.

What is the same for every class is done once: the columns, and the order of the passes. No
vector is built, and a document that does not push costs only the sum of its weights.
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
from ..bayes.nbsvm import (
    BAYES_SHARE,
    BIAS_SHARE,
    MANY,
    NBSVM,
    NEAR_ENOUGH,
    PASSES,
    SLACK,
    SLACK_FOR_TAGS,
)
from ..bow.vectors import Vector
from .vectors import Vectorize, x_by_size

Terms = Sequence[str]
# A document's position, its columns, the function that picks those out of a list, and its x.
Example = tuple[int, tuple[int, ...], Callable[[list[float]], Any], float]


def fit(
    model: NBSVM,
    documents: Sequence[Terms],
    vectorize: Vectorize,
    df: Vector,
    labels: Sequence[Label],
    progress: Callable[[Iterable[Label]], Iterable[Label]],
) -> None:
    """Give the model its weights and biases. `df` has the terms that are kept."""
    terms = sorted(df, key=df.__getitem__, reverse=True)  # So the common ones share the cache.
    everywhere = list(map(df.__getitem__, terms))
    examples = _examples(documents, terms, x_by_size(vectorize))
    chance = Random(0)
    first, *later = ([chance.random() for _ in examples] for _ in range(PASSES))
    visits = [example for _, example in sorted(zip(first, examples))]
    members: dict[Label, list[int]] = {}
    are_tags = any(isinstance(own, set) for own in labels)
    slack = SLACK_FOR_TAGS if are_tags else SLACK
    for position, own in enumerate(labels):
        for label in own if are_tags else [own]:
            members.setdefault(label, []).append(position)
    counts, biases, T_all = Counts(), {}, sum(everywhere)
    for label in progress(sorted(members)):
        inside = Counter(chain.from_iterable(examples[i][1] for i in members[label]))
        r = _ratios(inside, everywhere, T_all, model.alpha)
        sizes = [0.0] * (len(terms) + 1)
        for column, ratio in r.items():
            sizes[column] = abs(ratio)
        signs = [-1] * len(examples)
        for position in members[label]:
            signs[position] = 1
        w, biases[label] = _corrected(visits, later, signs, sizes, slack)
        weights = {terms[t]: w[t] + BAYES_SHARE * x if x > 0 else w[t] for t, x in r.items()}
        counts.add(weights, label, len(members[label]))
    model.counts, model.biases = counts, biases


def _examples(documents: Sequence[Terms], terms: list[str], x: dict[int, float]) -> list[Example]:
    column_of = dict(zip(terms, range(len(terms))))
    # `itemgetter` gives a tuple only for two or more columns. The spare one always holds 0.
    spare = len(terms), len(terms)
    examples: list[Example] = []
    for position, own in enumerate(map(dict.fromkeys, documents)):
        columns: Any = tuple(map(column_of.get, own))
        if None in columns:
            columns = tuple(column for column in columns if column is not None)
        pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(*columns, *spare)
        examples.append((position, columns, pick, x[len(own)] if columns else 0))
    return examples


def _ratios(inside: Counter[int], df: list[float], T_all: float, alpha: float) -> dict[int, float]:
    T, log = sum(inside.values()), math.log
    below, below_rest = T + alpha * len(df), T_all - T + alpha * len(df)
    return {
        t: log((n + alpha) / below) - log((df[t] - n + alpha) / below_rest)
        for t, n in inside.items()
    }


def _corrected(
    visits: list[Example],
    later: list[list[float]],
    signs: list[int],
    sizes: list[float],
    slack: float,
) -> tuple[list[float], float]:
    """`visits` is the first pass. For each later one, the documents are sorted by its numbers."""
    w, b = [0.0] * len(sizes), 0.0
    pushed = [0.0] * len(signs)
    moving: dict[int, tuple[list[int], float]] = {}  # The columns that can move, and stiffness.
    are_many = len(signs) > MANY
    near = NEAR_ENOUGH if are_many else 0.0
    for order in [*later, None]:
        again = []
        for example in visits:
            i, columns, pick, x = example
            y, u = signs[i], pushed[i]
            shortfall = 1 - y * (b + x * sum(pick(w))) - slack * u
            if shortfall < near and not u:
                continue
            again.append(example)
            if -near < shortfall < near:
                continue
            if i not in moving:
                stiffness = x * x * sum(pick(sizes)) + BIAS_SHARE + slack
                moving[i] = list(filter(sizes.__getitem__, columns)), stiffness
            moved, stiffness = moving[i]
            d = max(shortfall / stiffness, -u)
            pushed[i] = u + d
            b += BIAS_SHARE * y * d
            step = y * d * x
            for t in moved:
                w[t] += step * sizes[t]
        if order:
            visits = sorted(again if are_many else visits, key=lambda example: order[example[0]])
    return w, b
