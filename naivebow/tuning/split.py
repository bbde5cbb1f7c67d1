"""Which rows `tune` holds out."""

from collections import Counter
from collections.abc import Hashable

from naivebow.bayes.counts import Label
from naivebow.engine.findings import WORTH_A_WORD
from naivebow.evaluation.copies import find_copies
from naivebow.evaluation.splitting import FOLDS, assign_folds, fair_folds

ENOUGH_HELD_OUT = 500  # Different texts. The accuracy's standard error is then at most 0.022.
MAX_UNJUDGED = 0.02  # More folds are held out while a larger share of the rows is not judged.


class Split:
    """The fold of each row, and the `folds` to judge on. Each of those costs one more fit."""

    def __init__(self, texts: list[str], labels: list[Label], seed: int) -> None:
        self.texts, self.labels = texts, labels
        self.keys, self.templated = find_copies(texts, labels)
        self.copies = 1 - len(set(self.keys)) / len(texts)
        different = [label for label, _ in dict.fromkeys(zip(labels, self.keys))]
        self.fold_of = assign_folds(self.keys, labels, fair_folds(different, FOLDS), seed)
        self.folds = self._enough_folds() if len(set(labels)) > 1 else []

    def _enough_folds(self) -> list[int]:
        # A label that lies in one fold is never both learned and held out.
        folds_with = Counter(label for label, _ in set(zip(self.labels, self.fold_of)))
        waiting = Counter(label for label in self.labels if folds_with[label] > 1)
        if not waiting and self.copies < WORTH_A_WORD:
            return []
        folds: list[int] = []
        held_out: set[Hashable] = set()
        for fold in sorted(set(self.fold_of)):
            folds.append(fold)
            for i in self.new_texts(fold):
                held_out.add(self.keys[i])
                del waiting[self.labels[i]]
            most_are_judged = sum(waiting.values()) <= MAX_UNJUDGED * len(self.labels)
            if len(held_out) >= ENOUGH_HELD_OUT and most_are_judged:
                break
        return folds

    def new_texts(self, fold: int) -> list[int]:
        """The rows of a fold. No copy of them is in any other fold."""
        return [i for i, its_fold in enumerate(self.fold_of) if its_fold == fold]

    def repeats(self, fold: int) -> list[int]:
        """Some rows of the other folds that repeat an earlier row, if many rows do.

        They are held out together with the fold, while the earlier rows are learned.
        """
        if self.copies < WORTH_A_WORD:
            return []
        first: dict[Hashable, int] = {}
        repeats = [i for i, key in enumerate(self.keys) if first.setdefault(key, i) != i]
        return [i for i in repeats[fold::FOLDS] if self.fold_of[i] != fold][:ENOUGH_HELD_OUT]
