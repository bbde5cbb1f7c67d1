"""NBSVM: keep naive Bayes's ratios, and correct them on the training mistakes.

Words that come together are counted as separate evidence. So each class is set against the
rest, and goes through the documents. Where one is not on its right side by a margin of 1, its
terms' weights are pushed that way, each in proportion to its naive Bayes ratio r.

The model is Wang and Manning's (2012), and the pushes are the dual coordinate descent of Hsieh
and others (2008). Four things are our own: a push goes by |r| and not by its square; a class
weighs only the terms that it has seen; a tenth of a positive r is added at the end; and among many
documents, the smallest pushes are left out.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Union

from ..bow.vectors import Vector
from ..bow.vocabulary import Vocabulary, document_frequency
from .counts import Counts, Label
from .model import NaiveBayes, Power, Ratio, smooth

PASSES = 4
SLACK = 0.5  # How much a document's earlier pushes excuse it from the margin.
SLACK_FOR_TAGS = 1.0  # People leave out many tags that a text deserves, so trust each less.
BIAS_SHARE = 0.1  # How much of a push goes to the bias.
BAYES_SHARE = 0.1
# Among more than so many documents, one that is this near its margin is not worth a push.
MANY, NEAR_ENOUGH = 500, 0.1

# The columns of a document's terms, and the x of each. One x can stand for all, as in a set.
Example = tuple[Sequence[int], Union[list[float], float]]


class NBSVM(NaiveBayes):
    """Still one product: e ** bias, times (e ** weight) ** x for each term.

    Its table, `counts`, holds each term's weight where the other variants hold n.

    >>> model = NBSVM().fit([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> round(model.counts.of("tea", "a"), 2), model.counts.of("milk", "a")
    (1.02, 0)
    """

    def __init__(
        self,
        counts: Counts | None = None,
        alpha: float = 0.25,
        priors: Mapping[Label, Ratio] | None = None,
    ) -> None:
        super().__init__(counts or Counts(), alpha, priors)
        self.biases: Mapping[Label, float] = {}

    def estimate(self, n: float, label: Label) -> Ratio:
        """The factor whose logarithm is the weight."""
        return math.e**n, 1

    def start(self, vector: Vector, label: Label) -> list[Power]:
        """The bias stands in for the prior."""
        if not self.biases:
            raise ValueError("NBSVM cannot score from counts; call fit(vectors, labels) first")
        return [((math.e, 1), self.biases[label])]

    def fit(
        self,
        vectors: Sequence[Vector],
        labels: Sequence[Label],
        progress: Callable[[Iterable[Label]], Iterable[Label]] = iter,
    ) -> NBSVM:
        """Learn the weights and the biases. The classes are taken through `progress`.

        The labels may be sets of tags. A document is then inside every class that it carries.

        >>> model = NBSVM().fit([{"tea": 1}, {"milk": 1}], [{"drink", "hot"}, {"drink"}])
        >>> model.counts.documents, sorted(model.counts.terms["hot"])
        ({'drink': 2, 'hot': 1}, ['tea'])
        """
        if not self.alpha or len(vectors) != len(labels):
            raise ValueError("NBSVM needs an alpha above 0, and one label for each vector")
        df = document_frequency(vectors)
        vocabulary = Vocabulary(df)
        examples = [([vocabulary.index[t] for t in x], list(x.values())) for x in vectors]
        if any(isinstance(own, set) for own in labels):
            carried, slack = labels, SLACK_FOR_TAGS
        else:
            carried, slack = [{own} for own in labels], SLACK
        counts, biases = Counts(), {}
        for label in progress(sorted(set().union(*carried))):
            signs = [1 if label in own else -1 for own in carried]
            inside = [vector for vector, y in zip(vectors, signs) if y == 1]
            ratios = self.ratios(document_frequency(inside), df)
            r = [ratios.get(term, 0.0) for term in vocabulary]
            w, biases[label] = corrected(examples, signs, r, slack=slack)
            weights = {t: w[vocabulary.index[t]] + BAYES_SHARE * max(ratios[t], 0) for t in ratios}
            counts.add(weights, label, len(inside))
        self.counts, self.biases = counts, biases
        return self

    def ratios(self, inside: Vector, everywhere: Vector) -> dict[str, float]:
        """r for each term of a class, from the term's documents in the class and in all.

        >>> r = NBSVM().ratios({"tea": 1}, {"tea": 1, "milk": 1})
        >>> round(r["tea"], 4)  # ln(1.25 / 0.25)
        1.6094
        """
        T, V = sum(inside.values()), len(everywhere)
        T_rest = sum(everywhere.values()) - T
        return {
            term: log_count_ratio(n, T, everywhere[term] - n, T_rest, V, self.alpha)
            for term, n in inside.items()
        }


def log_count_ratio(
    n: float, T: float, n_rest: float, T_rest: float, V: int, alpha: float
) -> float:
    """r = ln(P(t|c) / P(t|not c)), where n counts documents, and T is the sum of the n.

    >>> round(log_count_ratio(1, 1, 0, 1, V=2, alpha=0.25), 4)  # ln(1.25 / 0.25)
    1.6094
    """
    (a, b), (c, d) = smooth(n, T, alpha, V), smooth(n_rest, T_rest, alpha, V)
    return math.log(a / b) - math.log(c / d)


def corrected(
    examples: Sequence[Example],
    signs: Sequence[int],
    r: Sequence[float],
    passes: int = PASSES,
    slack: float = SLACK,
) -> tuple[list[float], float]:
    """One class's weights w and its bias b. A sign y is 1 inside the class, and -1 outside.

    One document of one term, with r = 2.4, is short of its margin by 1. So it pushes by
    d = 1 / (2.4 + 0.1 + 0.5) = 1/3, which gives w = 2.4 / 3 and b = 0.1 / 3:

    >>> [w], b = corrected([([0], 1)], [1], [2.4], passes=1)
    >>> round(w, 4), round(b, 4)
    (0.8, 0.0333)
    """
    w, b = [0.0] * len(r), 0.0
    pushed = [0.0] * len(examples)  # Each document's pushes so far. It may take them back.
    chance, done = Random(0), set()
    for _ in range(passes):
        for i in sorted(range(len(examples)), key=lambda _: chance.random()):  # A new order.
            if i in done:
                continue
            x, y = _by_column(*examples[i]), signs[i]
            score = b + sum(w[t] * x[t] for t in x)
            shortfall = 1 - y * score - slack * pushed[i]
            if len(examples) > MANY:
                if shortfall < NEAR_ENOUGH and not pushed[i]:
                    done.add(i)  # It has never had to push, so it is not visited again.
                if i in done or abs(shortfall) < NEAR_ENOUGH:
                    continue
            stiffness = sum(abs(r[t]) * x[t] ** 2 for t in x) + BIAS_SHARE + slack
            d = max(shortfall / stiffness, -pushed[i])
            pushed[i] += d
            b += BIAS_SHARE * y * d
            for t in x:
                w[t] += y * d * x[t] * abs(r[t])
    return w, b


def _by_column(columns: Sequence[int], x: list[float] | float) -> dict[int, float]:
    return dict(zip(columns, x)) if isinstance(x, list) else dict.fromkeys(columns, x)
