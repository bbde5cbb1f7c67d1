"""Precision, recall and F1, of one class or one tag."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from naivebow.bayes.counts import Label
from naivebow.render.table import Table


class ClassMetrics(NamedTuple):
    """One class's results. A share of nothing is 0."""

    precision: float  # Of the documents given this label, the share that deserved it.
    recall: float  # Of those that deserved it, the share that were given it.
    f1: float  # The harmonic mean of the two.
    support: int  # How many deserved it.

    @classmethod
    def of(cls, right: int, given: int, deserved: int) -> ClassMetrics:
        """
        >>> ClassMetrics.of(right=1, given=1, deserved=4)
        ClassMetrics(precision=1.0, recall=0.25, f1=0.4, support=4)
        """
        f1 = 2 * right / (given + deserved or 1)
        return cls(right / (given or 1), right / (deserved or 1), f1, deserved)


def each_class(title: str, classes: Mapping[Label, ClassMetrics]) -> Table:
    """A row for each."""
    rows = [
        [label, *(f"{share:.4f}" for share in metrics[:3]), f"{metrics.support:,}"]
        for label, metrics in classes.items()
    ]
    return Table([title, "precision", "recall", "F1", "documents"], rows)
