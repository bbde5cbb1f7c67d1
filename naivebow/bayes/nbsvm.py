"""NBSVM: a support vector machine that naive Bayes guides (Wang and Manning, 2012).

Naive Bayes counts words that come together as separate evidence. An SVM corrects that, because it
learns its weights from its mistakes. Each class is set against the rest. A document x has y = 1
inside the class, and y = -1 outside it. We look for the weights w and the bias that minimize

    1/2 * (sum of w[t] ** 2 / |r[t]|) + 1/2 * bias ** 2 / BIAS_SCALE
        + C * (sum over the documents of max(0, 1 - y * (w . x + bias)) ** 2)

The second line is the squared hinge loss: each document should be on its own side by at least 1.
The first line is the regularization, which keeps the weights small. r is naive Bayes's log-count
ratio, so a term that tells the classes apart is penalized less for a large weight.

The idea of using r is the paper's. The details here are our own, so do not expect its figures. For
example, a class has weights only for the terms that it has seen, so that the table stays sparse.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from random import Random

from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.linear import WeightTable
from naivebow.bayes.model import Power, Ratio, smooth
from naivebow.bayes.multinomial import Multinomial
from naivebow.bayes.scoring import log_ratio
from naivebow.bow.vectors import Vector, dot
from naivebow.bow.vocabulary import document_frequency

C = 1.0  # The cost of a mistake. This is the usual value for vectors of length 1.
C_FOR_TAGS = 0.5  # People forget some of a text's tags, so a mistake is less certain.
BIAS_SCALE = 0.1  # Every document changes the bias, so each should change it only a little.
PASSES = 4  # Over all the documents. More would come nearer to the minimum.
TOLERANCE = 0.1  # A document with a smaller gradient is near enough. LIBLINEAR uses this value.


def log_count_ratio(
    n: float, T: float, n_rest: float, T_rest: float, V: int, alpha: float
) -> float:
    """r = ln(P(t|c) / P(t|not c)), where n counts documents, and T is the sum of the n.

    >>> round(log_count_ratio(1, 1, 0, 1, V=2, alpha=0.25), 4)  # ln(1.25 / 0.25)
    1.6094
    """
    return log_ratio(smooth(n, T, alpha, V)) - log_ratio(smooth(n_rest, T_rest, alpha, V))


def corrected(
    examples: Sequence[Vector],
    signs: Sequence[int],
    r: Vector,
    passes: int = PASSES,
    tolerance: float = TOLERANCE,
    C: float = C,
) -> tuple[dict[str, float], float]:
    """Move one class's weights and bias toward the minimum, by dual coordinate descent.

    At the minimum, w[t] is the sum of a * y * x[t] * |r[t]| over the documents, where each
    document has one number a >= 0, its dual variable. So we visit the documents in turn, and
    give each the best a while the others stay fixed. That is one step of Newton's method.

    With one document of one term, and r = 2.4, the gradient is -1 and the curvature is
    2.4 + 0.1 + 0.5 = 3. So a = 1/3, which gives w = 2.4 / 3 and a bias of 0.1 / 3:

    >>> w, bias = corrected([{"tea": 1}], [1], {"tea": 2.4})
    >>> round(w["tea"], 4), round(bias, 4)
    (0.8, 0.0333)
    """
    w, bias = dict.fromkeys(r, 0.0), 0.0
    a = [0.0] * len(examples)
    order, rng = list(range(len(examples))), Random(0)
    for _ in range(passes):
        rng.shuffle(order)
        for i in order:
            x, y = {t: value for t, value in examples[i].items() if t in r}, signs[i]
            gradient = y * (dot(x, w) + bias) - 1 + a[i] / (2 * C)
            if abs(gradient) < tolerance:
                continue
            curvature = sum(abs(r[t]) * x[t] ** 2 for t in x) + BIAS_SCALE + 1 / (2 * C)
            step = max(-gradient / curvature, -a[i])  # So that a stays at 0 or above.
            a[i] += step
            bias += step * y * BIAS_SCALE
            for t in x:
                w[t] += step * y * x[t] * abs(r[t])
    return w, bias


class NBSVM(Multinomial):
    """Its counts give r. But its scores come from its `weights` and `biases`, which `fit` learns.

    >>> model = NBSVM().fit([{"tea": 1}, {"milk": 1}], ["a", "b"])
    >>> round(model.weights["a"]["tea"], 2), model.table().weight("milk", "a")
    (0.86, 0)
    """

    def __init__(
        self,
        counts: Counts | None = None,
        alpha: float = 0.25,
        priors: Mapping[Label, Ratio] | None = None,
        tolerance: float = TOLERANCE,
        passes: int = PASSES,
    ) -> None:
        super().__init__(counts or Counts(), alpha, priors)
        self.tolerance, self.passes = tolerance, passes
        self.weights: Mapping[Label, Vector] = {}
        self.biases: Mapping[Label, float] = {}

    def fit(self, vectors: Sequence[Vector], labels: Sequence[Label]) -> NBSVM:
        """Learn the weights and the bias of each class.

        A label may be a set of tags. The document is then inside the class of each of its tags.

        >>> model = NBSVM().fit([{"tea": 1}, {"milk": 1}], [{"drink", "hot"}, {"drink"}])
        >>> model.counts.documents, sorted(model.weights["hot"])
        ({'drink': 2, 'hot': 1}, ['tea'])
        """
        if not self.alpha or len(vectors) != len(labels):
            raise ValueError("NBSVM needs an alpha above 0, and one label for each vector")
        are_tags = any(isinstance(label, (set, frozenset)) for label in labels)
        tag_sets = labels if are_tags else [{label} for label in labels]
        cost = C_FOR_TAGS if are_tags else C
        everywhere = document_frequency(vectors)
        counts, weights, biases = Counts(), {}, {}
        for label in sorted(set().union(*tag_sets)):
            signs = [1 if label in tags else -1 for tags in tag_sets]
            inside = [vector for vector, y in zip(vectors, signs) if y == 1]
            counts.add(document_frequency(inside), label, documents=len(inside))
            r = self.ratios(counts.terms[label], everywhere)
            w, bias = corrected(vectors, signs, r, self.passes, self.tolerance, cost)
            weights[label], biases[label] = w, bias
        self.counts, self.weights, self.biases = counts, weights, biases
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

    def table(self) -> WeightTable:
        """The linear table that it predicts with."""
        if not self.biases:
            raise ValueError("NBSVM cannot score from counts; call fit(vectors, labels) first")
        return WeightTable(self.weights, self.biases, self.counts.vocabulary)

    # `scoring.py` takes logarithms. So these two give it the numbers whose logs are in the table.

    def start(self, vector: Vector, label: Label) -> list[Power]:
        """e ** bias."""
        return [((math.e, 1), self.table().biases[label])]

    def factor(self, term: str, label: Label) -> Ratio:
        """e ** w."""
        return math.exp(self.weights.get(label, {}).get(term, 0)), 1
