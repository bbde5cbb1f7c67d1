"""Hold some texts out, fit the stacking's coefficients on their scores, and judge the result."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence

from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import winner
from naivebow.bayes.stacking import Coefficients, Stacking, stacked
from naivebow.engine.calibration import Trial, Tuning, damping_of
from naivebow.engine.settings import Settings
from naivebow.evaluation.copies import find_copies
from naivebow.evaluation.folds import Scored
from naivebow.evaluation.metrics import measure
from naivebow.evaluation.splitting import FOLDS, assign_folds, fair_folds
from naivebow.store.model_format import MAX_COEFFICIENT
from naivebow.tuning.coefficients import Example, Prior, fitted

MAX_UNJUDGED = 0.02  # More folds are held out while a larger share of the rows is not judged.
MAX_SCORES = 50_000  # Texts times classes, to fit on. Three numbers need no more.
MIN_TEXTS = 400  # To fit on, however many classes there are.

# The counts are the part that learns, so they keep at least this weight.
MIN_BAYES = 0.25
# The means are what most corpora give. p is below 0 because a large class has seen more terms,
# which already favours it.
TOGETHER = Prior(
    mean=Coefficients(0.3, 2, -0.3),
    deviation=Coefficients(0.3, 1, 0.3),
    lowest=Coefficients(MIN_BAYES, 0, -MAX_COEFFICIENT),
)
# These are for a model that has grown. A few texts say little about that, so the prior is narrow.
ALONE = Prior(Coefficients(0.85, 0, 0), Coefficients(0.15, 0, 0.15), TOGETHER.lowest)
# A model with the user's own settings may be on any scale.
ANY_MODEL = Prior(
    Coefficients(1, 0, 0), Coefficients(1, 0, 0.5), Coefficients(0.01, 0, -MAX_COEFFICIENT)
)
# For macro F1, p is lowered by one of these, which helps the rare classes.
PRIOR_SHIFTS = 0.0, 0.25, 0.5, 0.75, 1.0


class Split:
    """The fold of each row, and the folds to judge on. Each of those costs one more fit."""

    def __init__(self, texts: list[str], labels: list[Label], seed: int, enough: int) -> None:
        self.texts, self.labels, self.keys = texts, labels, find_copies(texts, labels).keys
        different = [label for label, _ in dict.fromkeys(zip(labels, self.keys))]
        self.fold_of = assign_folds(self.keys, labels, fair_folds(different, FOLDS), seed)
        # A label that lies in one fold is never both learned and held out.
        folds_with = Counter(label for label, _ in set(zip(labels, self.fold_of)))
        waiting = Counter(label for label in labels if folds_with[label] > 1)
        self.folds: list[int] = []
        held_out: set[Hashable] = set()
        for fold in sorted(set(self.fold_of)) if waiting else ():
            if len(held_out) >= enough and sum(waiting.values()) <= MAX_UNJUDGED * len(labels):
                break
            self.folds.append(fold)
            for key, label, its_fold in zip(self.keys, labels, self.fold_of):
                if its_fold == fold:
                    held_out.add(key)
                    del waiting[label]


def without_prior(settings: Settings) -> Settings:
    """Settings whose scores are the evidence alone. The calibration adds the prior again."""
    if not all(settings.estimation.class_prior or ()):
        raise ValueError("a class_prior of 0 cannot be calibrated; make each one above 0")
    estimation = settings.estimation._replace(fit_prior=False, class_prior=None)
    return settings._replace(estimation=estimation)


class HeldOut:
    """The scores of the rows whose label was known to the model that scored them."""

    def __init__(
        self,
        texts: Sequence[str],
        labels: Sequence[Label],
        weighting: str,
        bayes: Mapping[int, Scored],
        svm: Mapping[int, Scored] | None = None,
    ) -> None:
        self.labels, self.sizes = labels, Counter(labels)
        self.scored = {i: bayes[i] for i in sorted(bayes) if labels[i] in bayes[i].classes}
        self.log_priors = {c: math.log(N / len(labels)) for c, N in self.sizes.items()}
        self.examples = {i: self._example(i, weighting, (svm or {}).get(i)) for i in self.scored}
        # A text with many copies must not count as many texts.
        different = {(texts[i], labels[i]): i for i, row in self.scored.items() if row.known}
        size = max(MAX_SCORES // len(self.sizes), MIN_TEXTS)
        positions = list(different.values())
        self.to_fit = [self.examples[i] for i in positions[:: len(positions) // size + 1]]

    def _example(self, i: int, weighting: str, svm: Scored | None) -> Example:
        classes, known, scores = self.scored[i]
        if not math.isfinite(sum(scores)):
            raise ValueError("infinite scores cannot be calibrated; use an alpha above 0")
        slope, best = (known or 1) ** -damping_of(weighting), max(scores)
        svm_of = dict(zip(svm.classes, svm.scores)) if svm else {}
        features = (
            [slope * (score - best) for score in scores],
            [slope * svm_of.get(label, -1.0) for label in classes],  # -1 is a clear no.
            list(map(self.log_priors.__getitem__, classes)),
        )
        return classes.index(self.labels[i]), features

    def stacking(self, prior: Prior, metric: str = "accuracy") -> Stacking:
        """Fit the coefficients. With too few texts to fit on, they stay at the prior's mean."""
        together = fitted(self.to_fit, prior)
        if prior is TOGETHER:
            alone = fitted(self.to_fit, ALONE)
        else:  # Counts that told little at first must still be heard once they have grown.
            a, _, p = together
            alone = Coefficients(max(a, ALONE.mean.bayes), 0, p)
        if metric == "macro_f1":
            shift = max(PRIOR_SHIFTS, key=lambda x: self.score(_lowered(together, x), metric))
            together, alone = _lowered(together, shift), _lowered(alone, shift)
        return Stacking(together, alone, dict(sorted(self.sizes.items())))

    def scores(self, i: int, coefficients: Coefficients) -> Sequence[float]:
        """One row's calibrated scores. With no known word, only the prior is left."""
        features = self.examples[i][1]
        return stacked(coefficients, *features) if self.scored[i].known else features[2]

    def predictions(self, coefficients: Coefficients) -> dict[int, Label]:
        """The label that each row gets."""
        rows = self.scored.items()
        return {i: row.classes[winner(self.scores(i, coefficients))] for i, row in rows}

    def score(self, coefficients: Coefficients, metric: str) -> float:
        """The accuracy or the macro F1."""
        if not self.scored:
            return 0.0
        right = [self.labels[i] for i in self.scored]
        return float(getattr(measure(right, self.predictions(coefficients).values()), metric))

    def tuning(
        self, coefficients: Coefficients, keys: list[Hashable], metric: str, trials: list[Trial]
    ) -> Tuning:
        """The record that the model keeps. `keys` says which rows are near copies."""
        if not self.scored:
            return Tuning(metric, 0, trials)
        judged = Counter(self.labels[i] for i in self.scored)
        groups, rows = Counter(keys[i] for i in self.scored).values(), len(self.scored)
        return Tuning(
            metric,
            rows,
            trials,
            accuracy=self.score(coefficients, "accuracy"),
            baseline=max(judged.values()) / rows,
            effective_size=rows**2 / sum(size**2 for size in groups),  # Kish's formula.
            unjudged=sum(N for c, N in self.sizes.items() if c not in judged) / len(self.labels),
            copies=1 - len(set(keys)) / len(keys),
        )


def _lowered(coefficients: Coefficients, shift: float) -> Coefficients:
    return coefficients._replace(prior=max(coefficients.prior - shift, -MAX_COEFFICIENT))
