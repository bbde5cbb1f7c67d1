"""Score each training document with a model that has not seen it.

The result is that of fitting once for each fold. But the texts are tokenized once and, where
the counts are a plain sum, a fold is simply subtracted.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ..bayes.counts import Label
from ..engine.learned import Learned
from ..engine.learning import Chunks, documents_of, learn
from ..engine.predictor import Predictor
from ..engine.settings import Settings
from ..engine.variants import Estimation


class Scored(NamedTuple):
    """One document, as its fold's model saw it."""

    classes: list[Label]  # That model may lack a very rare one.
    known: int
    scores: Sequence[float]


class Folds:
    """Documents, and the fold of each.

    `copies` says how often each is counted. The texts of `rest` are counted, and never held out.
    """

    def __init__(
        self,
        settings: Settings,
        texts: Sequence[str],
        labels: list[Label],
        fold_of: list[int],
        copies: Sequence[int] | None = None,
        rest: Chunks = (),
    ) -> None:
        self.settings, self.labels, self.fold_of = settings, labels, fold_of
        self.copies, self.rest = copies or [1] * len(texts), rest
        self.terms = documents_of(texts, settings)

    @cached_property
    def whole(self) -> Learned:
        """What all the documents teach."""
        analyze = self.settings.analyzer()
        rest = ((list(map(analyze, texts)), labels) for texts, labels in self.rest)
        return learn(chain(self._chunks(range(len(self.terms))), rest), list, self.settings)

    def inside(self, fold: int) -> list[int]:
        """The positions of a fold's documents."""
        return [i for i, own in enumerate(self.fold_of) if own == fold]

    def outside(self, fold: int) -> list[int]:
        """The positions of the others."""
        return [i for i, own in enumerate(self.fold_of) if own != fold]

    def without(self, fold: int) -> Learned:
        """What the other documents teach."""
        if not self.settings.adds_up:
            return learn(self._chunks(self.outside(fold)), list, self.settings)
        learned = self.whole.copy()
        learned.subtract(learn(self._chunks(self.inside(fold)), list, self.settings))
        return learned

    def scored(
        self, fold: int, learned: Learned, estimation: Estimation | None = None
    ) -> dict[int, Scored]:
        """The scores of a fold's documents, by their positions."""
        predictor, positions = Predictor(learned, list, estimation), self.inside(fold)
        documents = [self.terms[i] for i in positions]
        return {
            i: Scored(predictor.labels, predictor.known(terms), array("d", scores))
            for i, terms, scores in zip(positions, documents, predictor.all_scores(documents))
        }

    def _chunks(self, positions: Iterable[int]) -> Chunks:
        each = [i for i in positions for _ in range(self.copies[i])]
        return [([self.terms[i] for i in each], [self.labels[i] for i in each])]
