"""Score each training document with a model that has not seen it.

The result is that of fitting once for each fold. But the texts are tokenized once and, where
the counts are a plain sum, a fold is simply subtracted.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..bayes.counts import Label
from ..engine.learned import Learned
from ..engine.learning import SharedStrings, learn
from ..engine.predictor import Predictor
from ..engine.settings import Settings
from ..engine.variants import Estimation
from .fit_calibration import HeldOut


class Scored(NamedTuple):
    """One document, as its fold's model saw it."""

    classes: list[Label]  # That model may lack a very rare one.
    known: int
    scores: Sequence[float]


class Folds:
    """Documents, and the fold of each."""

    def __init__(
        self, settings: Settings, texts: Sequence[str], labels: list[Label], fold_of: list[int]
    ) -> None:
        self.settings, self.labels, self.fold_of = settings, labels, fold_of
        self.cells = 0  # How many counts the last fold's model had.
        self.terms = list(map(SharedStrings().tuple_of, map(settings.analysis.build(), texts)))

    @cached_property
    def whole(self) -> Learned:
        """What all the documents teach."""
        return self._learn(range(len(self.terms)))

    def scored(
        self, estimations: Sequence[Estimation], folds: Iterable[int]
    ) -> list[dict[int, Scored]]:
        """For each estimation, the scores of these folds' documents, by their positions."""
        results: list[dict[int, Scored]] = [{} for _ in estimations]
        for held, learned in self._without(folds):
            self.cells = sum(map(len, learned.counts.terms.values()))
            documents, known = [self.terms[i] for i in held], list[int]()
            for estimation, scored in zip(estimations, results):
                predictor = Predictor(learned, list, estimation)
                known = known or list(map(predictor.known, documents))
                for i, k, scores in zip(held, known, predictor.all_scores(documents)):
                    scored[i] = Scored(predictor.labels, k, array("d", scores))
        return results

    def _without(self, folds: Iterable[int]) -> Iterator[tuple[list[int], Learned]]:
        for fold in folds:
            held = [i for i, own in enumerate(self.fold_of) if own == fold]
            if self.settings.adds_up:
                batch = self._learn(held)
                self.whole.subtract(batch)
                yield held, self.whole
                self.whole.add(batch)
            else:
                others = [i for i, own in enumerate(self.fold_of) if own != fold]
                yield held, self._learn(others)

    def _learn(self, positions: Iterable[int]) -> Learned:
        chunk = [self.terms[i] for i in positions], [self.labels[i] for i in positions]
        return learn([chunk], list, self.settings)


def held_out(scored: dict[int, Scored], labels: list[Label]) -> dict[int, HeldOut]:
    """The documents whose own label their fold's model had. A class it lacked comes last."""
    position, held = {label: i for i, label in enumerate(sorted(set(labels)))}, {}
    for i, (own, known, scores) in sorted(scored.items()):
        if not math.isfinite(sum(scores)):
            raise ValueError("infinite scores cannot be calibrated; use alpha and priors above 0")
        if len(own) < len(position):
            by_label, worst = dict(zip(own, scores)), min(scores)
            scores = [by_label.get(label, worst) for label in position]
        if labels[i] in own:
            held[i] = HeldOut(position[labels[i]], known, scores)
    return held
