"""The lesson's `NBSVM.fit`, with the same steps, for many classes at once.

Every class visits the documents in the same order. As in `rows.py`, one integer holds a term's
weights for many classes, so one `sum` gives a document's score in all of them. Only the few
classes in which the document is misplaced then take a step.
"""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, repeat
from operator import gt, itemgetter
from random import Random
from struct import Struct
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.bayes.nbsvm import BIAS_SCALE, C_FOR_TAGS, NBSVM, C
from naivebow.bow.vectors import Vector
from naivebow.fast.vectors import X_UNIT, Grouped

WEIGHTINGS = "binary", "normalized", "sublinear"  # Each lists a term only once.
W_UNIT = 2**36  # A weight is a whole multiple of 1 / W_UNIT, so a field has room for 2,048.
MAX_CELLS = 6_000_000  # Terms times classes in one block, which bounds the memory.

# The terms of one document that share an x: that x, their columns, and a function that picks
# those columns out of a list.
Group = tuple[float, tuple[int, ...], Callable[[Any], Any]]


def fit(
    model: NBSVM,
    documents: Sequence[Sequence[str]],
    grouped: Grouped,
    df: Vector,
    labels: Sequence[Label],
) -> None:
    """Give the model its weights, its biases and its classes' sizes. `df` has the kept terms."""
    # The common terms come first, to share the cache. Column 0 is a spare, which always holds 0.
    terms = ["", *sorted(df, key=df.__getitem__, reverse=True)]
    column_of = dict(zip(terms, range(len(terms))))
    frequencies = [0, *map(df.__getitem__, terms[1:])]
    examples = [_groups(grouped(document), column_of) for document in documents]
    are_tags = any(isinstance(label, (set, frozenset)) for label in labels)
    members = _members(labels if are_tags else [[label] for label in labels])
    weights, biases = {}, {}
    classes, block_size = sorted(members), max(MAX_CELLS // len(frequencies), 1)
    for start in range(0, len(classes), block_size):
        block = classes[start : start + block_size]
        insides = [members[label] for label in block]
        ratios = [_ratios([examples[i] for i in inside], frequencies, model) for inside in insides]
        descent = _Descent(ratios, len(frequencies), C_FOR_TAGS if are_tags else C, model.tolerance)
        descent.run(examples, insides, model.passes)
        for c, label in enumerate(block):
            numbers = descent.numbers(map(descent.rows.__getitem__, ratios[c]), c)
            weights[label] = dict(zip(map(terms.__getitem__, ratios[c]), numbers))
            [biases[label]] = descent.numbers([descent.bias], c)
    model.weights, model.biases = weights, biases
    model.counts.documents = {label: len(members[label]) for label in classes}


def _members(tag_lists: Sequence[Iterable[Label]]) -> dict[Label, list[int]]:
    """The positions of each class's documents."""
    members: dict[Label, list[int]] = {}
    for position, tags in enumerate(tag_lists):
        for label in tags:
            members.setdefault(label, []).append(position)
    return members


def _groups(grouped: list[tuple[float, Any]], column_of: dict[str, int]) -> list[Group]:
    groups: list[Group] = []
    for x, terms in grouped:
        columns = tuple(filter(None, map(column_of.get, terms)))
        if columns:  # `itemgetter` gives a tuple only for two columns or more.
            pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(columns[0], 0)
            groups.append((x, columns, pick))
    return groups


def _ratios(inside: list[list[Group]], df: list[float], model: NBSVM) -> dict[int, float]:
    """|r| for each column that the class has seen."""
    seen = Counter(chain.from_iterable(map(itemgetter(1), chain.from_iterable(inside))))
    T, V, alpha, log = sum(seen.values()), len(df) - 1, model.alpha, math.log
    below, below_rest = T + alpha * V, sum(df) - T + alpha * V
    return {
        t: abs(log((n + alpha) / below) - log((df[t] - n + alpha) / below_rest))
        for t, n in seen.items()
    }


class _Descent:
    """The lesson's `corrected`, for one block of classes. Class c has the c-th field of a row."""

    def __init__(
        self, ratios: list[dict[int, float]], columns: int, C: float, tolerance: float
    ) -> None:
        self.tolerance = tolerance
        self.rows, self.bias, self.slack = [0] * columns, 0, 1 / (2 * C)
        self.fields = Struct(f"<{len(ratios)}q")
        self.top_bits = sum(1 << (64 * c + 63) for c in range(len(ratios)))
        self.ratios = [array("d", bytes(8 * columns)) for _ in ratios]
        for dense, sparse in zip(self.ratios, ratios):
            for t, r in sparse.items():
                dense[t] = r

    def numbers(self, rows: Iterable[int], c: int) -> list[float]:
        """One class's number in each row."""
        raised, shift, mask, half = self.top_bits, 64 * c, 2**64 - 1, 2**63
        return [(((row + raised) >> shift & mask) - half) / W_UNIT for row in rows]

    def run(self, examples: list[list[Group]], insides: list[list[int]], passes: int) -> None:
        """Make the passes. `insides` has the positions of each class's documents."""
        classes_of: list[list[int]] = [[] for _ in examples]
        for c, inside in enumerate(insides):
            for i in inside:
                classes_of[i].append(c)
        duals = [dict.fromkeys(classes, 0.0) for classes in classes_of]
        order, rng = list(range(len(examples))), Random(0)
        for _ in range(passes):
            rng.shuffle(order)
            for i in order:
                self._visit(examples[i], classes_of[i], duals[i])

    def _visit(self, groups: list[Group], classes: list[int], a: dict[int, float]) -> None:
        rows, unit = self.rows, X_UNIT * W_UNIT
        total = self.bias * X_UNIT + self.top_bits
        for x, _, pick in groups:
            total += int(x * X_UNIT) * sum(pick(rows))
        scores = self.fields.unpack((total ^ self.top_bits).to_bytes(self.fields.size, "little"))
        too_high = map(gt, scores, repeat(int((self.tolerance - 1) * unit)))
        for c in {*a, *compress(range(len(scores)), too_high)}:
            y, dual = 1 if c in classes else -1, a.get(c, 0.0)
            gradient = y * scores[c] / unit - 1 + dual * self.slack
            if gradient <= -self.tolerance or (dual and gradient >= self.tolerance):
                a[c] = dual + self._step(groups, c, y, gradient, dual)

    def _step(self, groups: list[Group], c: int, y: int, gradient: float, dual: float) -> float:
        rows, shift, curvature = self.rows, 64 * c, BIAS_SCALE + self.slack
        picked = [pick(self.ratios[c]) for _, _, pick in groups]
        for group, ratios in zip(groups, picked):
            curvature += group[0] * group[0] * sum(ratios)
        step = max(-gradient / curvature, -dual)
        self.bias += int(step * y * BIAS_SCALE * W_UNIT) << shift
        for (x, columns, _), ratios in zip(groups, picked):
            size = step * y * x * W_UNIT
            for t, r in zip(columns, ratios):
                if r:
                    rows[t] += int(size * r) << shift
        return step
