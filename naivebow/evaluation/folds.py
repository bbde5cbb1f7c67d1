"""Score each training document with a model that has not seen it.

The result is that of fitting once for each fold. But the texts are tokenized once and, where
the counts are a plain sum, a fold is simply subtracted.
"""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from naivebow.bayes.counts import Label
from naivebow.engine.learned import Learned
from naivebow.engine.learning import Chunks, documents_of, learn
from naivebow.engine.predictor import Predictor
from naivebow.engine.scorers import unchanged
from naivebow.engine.settings import Settings


class Scored(NamedTuple):
    """One document, as its fold's model saw it."""

    classes: list[Label]  # That model may lack a very rare one.
    known: int
    scores: Sequence[float]


class Folds:
    """Labelled texts, as their terms, and the fold of each."""

    def __init__(
        self, settings: Settings, texts: Sequence[str], labels: list[Label], fold_of: list[int]
    ) -> None:
        self.settings, self.texts, self.labels, self.fold_of = settings, texts, labels, fold_of
        different = list(dict.fromkeys(texts))
        terms_of = dict(zip(different, documents_of(different, settings)))
        self.different = len(different)
        self.documents = [terms_of[text] for text in texts]

    @cached_property
    def whole(self) -> Learned:
        """What all the documents teach."""
        return learn(self.chunks(range(len(self.labels))), unchanged, self.settings)

    def inside(self, fold: int) -> list[int]:
        """The positions of a fold's documents."""
        return [i for i, its_fold in enumerate(self.fold_of) if its_fold == fold]

    def others(self, positions: Sequence[int]) -> list[int]:
        """The positions of all the documents but these."""
        return sorted(set(range(len(self.labels))).difference(positions))

    def chunks(self, positions: Sequence[int]) -> Chunks:
        """These documents and their labels, as `learn` takes them."""
        return [([self.documents[i] for i in positions], [self.labels[i] for i in positions])]

    @contextmanager
    def without(self, inside: Sequence[int]) -> Iterator[Learned]:
        """What the other documents teach, for the length of a `with` block."""
        settings = self.settings
        if not settings.adds_up:
            yield learn(self.chunks(self.others(inside)), unchanged, settings)
            return
        part = learn(self.chunks(inside), unchanged, settings)
        self.whole.subtract(part)
        try:
            yield self.whole
        finally:
            self.whole.add(part)

    def cross_validated(self, inside: Sequence[int]) -> dict[int, Scored]:
        """The scores that the other documents give to these."""
        with self.without(inside) as learned:
            return self.scored(inside, learned)

    def scored(self, positions: Sequence[int], learned: Learned) -> dict[int, Scored]:
        """The scores that a model gives to these documents, by their positions."""
        predictor, documents = Predictor(learned, unchanged), [self.documents[i] for i in positions]
        return {
            i: Scored(predictor.labels, predictor.known(terms), array("d", scores))
            for i, terms, scores in zip(positions, documents, predictor.all_scores(documents))
        }
