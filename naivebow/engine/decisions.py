"""From a text's scores to the answer that people need.

Answering c is wrong whenever the label is another one, so it is expected to cost

    sum of cost(k) P(k) over all the labels k, less cost(c) P(c)

The sum is the same for every answer. So the cheapest is the one with the largest cost(c) P(c).
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Optional

from naivebow.bayes import scoring
from naivebow.bayes.counts import Label
from naivebow.engine import checks

Costs = Mapping[Label, float]


class _Pair(NamedTuple):
    label: Label
    probabilities: dict[Label, float]


class Classification(_Pair):
    """One text's label, or None if the model abstained, and each label's probability."""

    scores: Sequence[float] = ()  # They still rank the labels whose probability rounds to 0.

    def top(self, n: int) -> list[tuple[Label, float]]:
        """The n likeliest labels with their probabilities, the likeliest first.

        >>> Classification("b", {"a": 0.1, "b": 0.6, "c": 0.3}).top(2)
        [('b', 0.6), ('c', 0.3)]
        """
        scores = dict(zip(self.probabilities, self.scores)) or self.probabilities
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return [(c, self.probabilities[c]) for c in ranked[: checks.whole_number(n, "n", 0)]]


def checked_costs(costs: Optional[Costs], labels: Sequence[Label]) -> Optional[list[float]]:
    """The cost of getting a text of each label wrong."""
    if costs is None:
        return None
    if not isinstance(costs, Mapping):
        raise checks.InputTypeError(f"costs must be a dict, such as {{{labels[0]!r}: 100}}")
    for label in costs:
        checks.choice(label, "a label in costs", labels)
    listed = [checks.number(costs.get(label, 1), f"the cost of {label!r}") for label in labels]
    if not any(listed):
        raise ValueError("with every cost 0, any answer would do; make one of them above 0")
    return listed


def cheapest(scores: Sequence[float], costs: Optional[Sequence[float]]) -> int:
    """The position of the answer with the least expected cost."""
    if costs is None:
        return scoring.winner(scores)
    weighed = [score + scoring.log_ratio((cost, 1)) for score, cost in zip(scores, costs)]
    return scoring.winner(scoring.with_ties(weighed))
