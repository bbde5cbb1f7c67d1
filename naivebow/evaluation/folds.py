"""Score each training document with a model that has not seen it.

The result is that of fitting once for each fold. But the texts are tokenized once and, where
the counts are a plain sum, a fold is simply subtracted.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..bayes.counts import Label
from ..engine.learner import Learner
from ..engine.predictor import Predictor
from ..engine.settings import Settings
from ..engine.tally import Tally, tally
from ..engine.variants import Estimation
from .fit_calibration import HeldOut


class Scored(NamedTuple):
    """One document, as its fold's model saw it."""

    classes: list[Label]  # That model may lack a very rare one.
    known: int
    scores: list[float]


class Folds:
    """Documents, and the fold of each."""

    def __init__(
        self, settings: Settings, texts: Sequence[str], labels: list[Label], fold_of: list[int]
    ) -> None:
        self.settings, self.labels, self.fold_of = settings, labels, fold_of
        analyze = settings.analysis.build()
        seen: dict[str, str] = {}  # So that all documents share one str for a term.
        self.terms = [list(map(seen.setdefault, t, t)) for t in map(analyze, texts)]
        self.whole = Learner(settings, self._tally(range(len(texts))))

    def scored(self, estimation: Estimation) -> dict[int, Scored]:
        """Each document's scores, by its position."""
        scored = {}
        for held, learner in self._without_each_fold():
            predictor = Predictor(learner, self.settings._replace(estimation=estimation))
            for i, scores in zip(held, predictor.all_scores([self.terms[i] for i in held], list)):
                scored[i] = Scored(predictor.labels, predictor.known(self.terms[i]), scores)
        return dict(sorted(scored.items()))

    def _without_each_fold(self) -> Iterator[tuple[list[int], Learner]]:
        for fold in sorted(set(self.fold_of)):
            held = [i for i, own in enumerate(self.fold_of) if own == fold]
            if self.settings.counted_as.adds_up:
                batch = self._tally(held)
                self.whole.subtract(batch)
                yield held, self.whole
                self.whole.add(batch)
            else:
                others = [i for i, own in enumerate(self.fold_of) if own != fold]
                yield held, Learner(self.settings, self._tally(others))

    def _tally(self, positions: Iterable[int]) -> Tally:
        chunk = [self.terms[i] for i in positions], [self.labels[i] for i in positions]
        return tally([chunk], list, self.settings)

    def held_out(self, scored: dict[int, Scored]) -> dict[int, HeldOut]:
        """The documents whose own label their fold's model had. A class it lacked comes last."""
        classes, held = self.whole.counts.labels, {}
        position = {label: i for i, label in enumerate(classes)}
        for i, (own, known, scores) in scored.items():
            if not all(map(math.isfinite, scores)):
                raise ValueError(
                    "infinite scores cannot be calibrated; use alpha and priors above 0"
                )
            if self.labels[i] in own:
                by_label, worst = dict(zip(own, scores)), min(scores)
                held[i] = HeldOut(
                    position[self.labels[i]], known, [by_label.get(c, worst) for c in classes]
                )
        return held
