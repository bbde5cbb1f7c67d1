"""The lesson's `NBSVM.fit`, with the same steps in the same order, and less waiting.

What is the same for every class is done once: the columns, and the order of the passes. Most of a
document's terms share its smallest x, so their weights are added in C and multiplied once. The
few that have more, as a repeated word may, are a second, short list. A term that is in only one
document has no weight in the classes that this document is outside, so they do not read it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import itemgetter, mul
from random import Random
from typing import Any, Optional

from ..bayes.counts import Label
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
from .counts import QuickCounts
from .vectors import Vectorize, x_by_size

Terms = Sequence[str]
Pick = Callable[[list[float]], Any]  # Takes some columns out of a list.
More = Optional[tuple[list[int], Pick, list[float]]]  # Columns whose x is larger, and by how much.
# A document's position, its columns, the function that picks them, and its smallest x.
Example = tuple[int, tuple[int, ...], Pick, float, More]


def fit(
    model: NBSVM,
    documents: Sequence[Terms],
    weighting: str,
    vectorize: Vectorize,
    df: Vector,
    labels: Sequence[Label],
    progress: Callable[[Iterable[Label]], Iterable[Label]],
) -> None:
    """Give the model its weights and biases. `df` has the terms that are kept."""
    terms = sorted(df, key=df.__getitem__, reverse=True)  # So the common ones share the cache.
    everywhere = list(map(df.__getitem__, terms))
    examples = _examples(documents, terms, weighting, vectorize)
    shared = sum(n > 1 for n in everywhere)
    chance = Random(0)
    first, *later = ([chance.random() for _ in examples] for _ in range(PASSES))
    order = sorted(range(len(examples)), key=first.__getitem__)
    place = {position: i for i, position in enumerate(order)}
    as_outsiders = [_shortened(examples[position], shared, len(terms)) for position in order]
    members: dict[Label, list[int]] = {}
    are_tags = any(isinstance(own, set) for own in labels)
    slack = SLACK_FOR_TAGS if are_tags else SLACK
    for position, own in enumerate(labels):
        for label in own if are_tags else [own]:
            members.setdefault(label, []).append(position)
    counts, biases, T_all = QuickCounts(), {}, sum(everywhere)
    for label in progress(sorted(members)):
        inside = Counter(chain.from_iterable(examples[i][1] for i in members[label]))
        r = _ratios(inside, everywhere, T_all, model.alpha)
        sizes = [0.0] * (len(terms) + 1)
        for column, ratio in r.items():
            sizes[column] = abs(ratio)
        signs, visits = [-1] * len(examples), as_outsiders[:]
        for position in members[label]:
            signs[position], visits[place[position]] = 1, examples[position]
        w, biases[label] = _corrected(visits, later, signs, sizes, slack)
        weights = {terms[t]: w[t] + BAYES_SHARE * x if x > 0 else w[t] for t, x in r.items()}
        counts.add(weights, label, len(members[label]))
    model.counts, model.biases = counts, biases


def _examples(
    documents: Sequence[Terms], terms: list[str], weighting: str, vectorize: Vectorize
) -> list[Example]:
    column_of, spare = dict(zip(terms, range(len(terms)))), len(terms)
    examples: list[Example] = []
    for position, document in enumerate(documents):
        own: Any
        more: More = None
        if weighting == "sublinear":
            own = vectorize(list(document))
            x = min(own.values(), default=0)
            if larger := {column_of[t]: v - x for t, v in own.items() if v > x and t in column_of}:
                more = list(larger), _picker(list(larger), spare), list(larger.values())
        else:
            own = dict.fromkeys(document)
            x = x_by_size(vectorize)[len(own)]
        columns: Any = tuple(map(column_of.get, own))
        if None in columns:
            columns = tuple(column for column in columns if column is not None)
        examples.append((position, columns, _picker(columns, spare), x, more))
    return examples


def _shortened(example: Example, shared: int, spare: int) -> Example:
    """With only the columns below `shared`."""
    position, columns, _, x, more = example
    columns = tuple([column for column in columns if column < shared])
    return position, columns, _picker(columns, spare), x, more


def _picker(columns: Sequence[int], spare: int) -> Pick:
    """`itemgetter` gives a tuple only for two or more columns. The spare one always holds 0."""
    return itemgetter(*columns) if len(columns) > 1 else itemgetter(*columns, spare, spare)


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
            i, columns, pick, x, more = example
            y, u, score = signs[i], pushed[i], b + x * sum(pick(w))
            if more:
                score += sum(map(mul, more[1](w), more[2]))
            shortfall = 1 - y * score - slack * u
            if shortfall < near and not u:
                continue
            again.append(example)
            if -near < shortfall < near:
                continue
            if i not in moving:
                stiffness = _stiffness(example, sizes) + BIAS_SHARE + slack
                moving[i] = list(filter(sizes.__getitem__, columns)), stiffness
            moved, stiffness = moving[i]
            d = max(shortfall / stiffness, -u)
            pushed[i] = u + d
            b += BIAS_SHARE * y * d
            step = y * d * x
            for t in moved:
                w[t] += step * sizes[t]
            if more:
                _push_more(w, y * d, more[0], more[2], sizes)
        if order:
            visits = sorted(again if are_many else visits, key=lambda example: order[example[0]])
    return w, b


def _stiffness(example: Example, sizes: list[float]) -> float:
    """The sum of |r| * x ** 2."""
    _, _, pick, x, more = example
    total: float = x * x * sum(pick(sizes))
    if more:
        pairs = zip(more[1](sizes), more[2])
        total += sum([size * extra * (2 * x + extra) for size, extra in pairs])
    return total


def _push_more(
    w: list[float], step: float, columns: list[int], extras: list[float], sizes: list[float]
) -> None:
    for t, extra in zip(columns, extras):
        w[t] += step * extra * sizes[t]
