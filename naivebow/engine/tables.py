"""From a variant to its linear table, also where the variant is not linear."""

import math
from collections.abc import Iterable
from itertools import chain, islice
from operator import attrgetter

from naivebow.bayes import NBSVM, Bernoulli, Complement, NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.linear import BernoulliTable, LinearTable, NaiveBayesTable
from naivebow.bayes.scoring import log_product, log_ratio
from naivebow.bow.vectors import Vector

SHAPE = attrgetter("start", "exponents", "product")  # The methods that shape the product.
LINEAR_SHAPES = {SHAPE(cls) for cls in (NaiveBayes, Bernoulli, Complement, NBSVM)}
TRIAL_TERMS = 30


def functions_of(methods: Iterable[object]) -> tuple[object, ...]:
    """The function behind each method, to compare with a class's own."""
    return tuple([getattr(method, "__func__", None) for method in methods])


def table_of(model: NaiveBayes) -> LinearTable:
    """The lesson's table for a model that is linear."""
    if isinstance(model, Bernoulli):
        return BernoulliTable(model)
    if isinstance(model, NBSVM) and functions_of([model.factor]) == (NBSVM.factor,):
        return model.table()
    return NaiveBayesTable(model)


def is_linear(model: NaiveBayes) -> bool:
    """Whether its product is a start that ignores the text, times a factor for each term.

    A subclass may have changed that. So may an edit to the lessons, which only a trial can show.
    """
    if functions_of(SHAPE(model)) not in LINEAR_SHAPES:
        return False
    seen = chain.from_iterable(model.counts.terms.values())
    most = 1 if isinstance(model, Bernoulli) else 3
    vector = {term: 1 + i % most for i, term in enumerate(islice(seen, TRIAL_TERMS))}
    return all(_is_linear_on(model, vector, label) for label in model.counts.labels)


def _is_linear_on(model: NaiveBayes, vector: Vector, label: Label) -> bool:
    empty = log_product(model.start({}, label))
    if not math.isfinite(empty):  # No weight could make up for that.
        return False
    powers = [(model.factor(term, label), x) for term, x in vector.items()]
    if isinstance(model, Bernoulli):
        powers += [(model.absent(model.count(term, label), label), -1) for term in vector]
    written = log_product(model.product(vector, label))
    return math.isclose(written, empty + log_product(powers), abs_tol=1e-6)


class OneTextTable(LinearTable):
    """A variant's product for one text, as it is written. The bias is all but the factors.

    `x` is the text's vector as the variant reads it, which is the one to score.
    """

    def __init__(self, model: NaiveBayes, vector: Vector, labels: Iterable[Label]) -> None:
        self.model, self.vector, self.x = model, vector, model.exponents(vector)
        self.vocabulary = self.x.keys()
        super().__init__({label: self._bias(label) for label in labels}, self.vocabulary)

    def _bias(self, label: Label) -> float:
        start = log_product(self.model.start(self.vector, label))
        factors = math.fsum(self.evidence(self.x, label).values())
        # A variant's own `product` may hold more than a start and factors.
        rest = log_product(self.model.product(self.vector, label)) - factors
        is_usual = not math.isfinite(rest) or math.isclose(rest, start, abs_tol=1e-9)
        return start if is_usual else rest

    def weight(self, term: str, label: Label) -> float:
        return log_ratio(self.model.factor(term, label))
