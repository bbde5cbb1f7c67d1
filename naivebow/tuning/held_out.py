"""Score held-out texts, fit the stacking's coefficients on those scores, and judge the result."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from naivebow.bayes.coefficients import ALONE, MAX_COEFFICIENT, TOGETHER, Example, Prior, fitted
from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import winner
from naivebow.bayes.stacking import Coefficients, Stacking
from naivebow.engine.findings import NO_SECOND_TEXT, Trial, Tuning
from naivebow.engine.pruning import NoTermsError
from naivebow.engine.settings import Settings
from naivebow.engine.weighting import damping_of
from naivebow.evaluation.folds import Folds, Scored
from naivebow.evaluation.metrics import measure
from naivebow.tuning import svm
from naivebow.tuning.choices import Choices
from naivebow.tuning.split import Split
from naivebow.tuning.terms import Params

MAX_SCORES = 50_000  # Texts times classes, to fit on. Three numbers need no more.
MIN_TEXTS = 400  # To fit on, however many classes there are.
# A model with the user's own settings may be on any scale.
ANY_MODEL = Prior(
    mean=Coefficients(1, 0, 0),
    deviation=Coefficients(1, 0, 0.5),
    lowest=Coefficients(0.01, 0, -MAX_COEFFICIENT),
)
# For macro F1, p is lowered by one of these, which helps the rare classes.
PRIOR_SHIFTS = 0.0, 0.25, 0.5, 0.75, 1.0

ScoredRows = Mapping[int, Scored]  # By their positions.


def without_prior(settings: Settings) -> Settings:
    """Settings whose scores are the evidence alone. The stacking adds the prior again."""
    if not all(settings.estimation.class_prior or ()):
        raise ValueError("a class_prior of 0 cannot be calibrated; make each one above 0")
    estimation = settings.estimation._replace(fit_prior=False, class_prior=None)
    return settings._replace(estimation=estimation)


def score_held_out(folds: Folds, split: Split, choices: Choices) -> HeldOut:
    """Score the rows of each of the split's folds, with models of the other rows."""
    parts = [(split.new_texts(fold), split.repeats(fold)) for fold in split.folds]
    fits = [svm.fit_later(folds, folds.others(new + repeats), choices) for new, repeats in parts]
    as_new, as_repeats = HeldOut(folds), HeldOut(folds)
    for (new, repeats), fit in zip(parts, fits):
        try:
            bayes = folds.cross_validated(new + repeats)
        except NoTermsError as error:
            as_new.untested = f"With a part of the texts held out, the rest gave an error ({error})"
            continue
        weights = fit()
        svm_scores = folds.scored(new + repeats, weights) if weights else {}
        as_new.add(new, bayes, svm_scores)
        as_repeats.add(repeats, bayes, svm_scores)
    as_new.repeats = as_repeats
    return as_new


class HeldOut:
    """The scores of the held-out rows whose label was known to the model that scored them."""

    def __init__(self, folds: Folds) -> None:
        self.texts, self.labels, self.sizes = folds.texts, folds.labels, Counter(folds.labels)
        self.damping = damping_of(folds.settings.counted_as)
        self.log_priors = {c: math.log(N / len(self.labels)) for c, N in self.sizes.items()}
        self._classes: list[Label] = []
        self._log_priors: list[float] = []
        self.scored: dict[int, Scored] = {}
        self.examples: dict[int, Example] = {}
        self.repeats: HeldOut | None = None  # The rows that had a copy among the learned ones.
        self.untested = NO_SECOND_TEXT if len(self.sizes) > 1 else "There is only one label"

    def add(self, positions: Iterable[int], bayes: ScoredRows, svm_scores: ScoredRows) -> None:
        """Take in these rows' scores."""
        for i in positions:
            if self.labels[i] in bayes[i].classes:
                self.scored[i] = bayes[i]
                self.examples[i] = self._example(self.labels[i], bayes[i], svm_scores.get(i))

    def _example(self, label: Label, bayes: Scored, by_svm: Scored | None) -> Example:
        classes, known, scores = bayes
        if not math.isfinite(sum(scores)):
            raise ValueError("infinite scores cannot be calibrated; use an alpha above 0")
        slope, best = (known or 1) ** -self.damping, max(scores)
        by_class = [svm.CLEAR_NO] * len(classes)
        if by_svm:
            svm_of = dict(zip(by_svm.classes, by_svm.scores))
            by_class = list(map(svm_of.get, classes, by_class))
        if classes is not self._classes:  # The rows of one fold share these.
            self._classes, self._log_priors = classes, [self.log_priors[c] for c in classes]
        return Example(
            answer=classes.index(label),
            bayes=[slope * (score - best) for score in scores],
            svm=by_class if slope == 1 else [slope * score for score in by_class],
            log_priors=self._log_priors,
        )

    def fitted(self, prior: Prior) -> Coefficients:
        """The coefficients. With too few texts to fit on, they stay at the prior's mean."""
        usable = [i for i in sorted(self.scored) if self.scored[i].known]
        # A text with many copies must not count as many texts.
        positions = list({(self.texts[i], self.labels[i]): i for i in usable}.values())
        size = max(MAX_SCORES // len(self.sizes), MIN_TEXTS)
        return fitted([self.examples[i] for i in positions[:: len(positions) // size + 1]], prior)

    def stacking(self, has_svm: bool, metric: str = "accuracy") -> Stacking:
        """Both sets of coefficients. It has no SVM weights yet."""
        if len(self.sizes) == 1:  # Nothing can be fitted, and only the counts will tell.
            together = alone = ALONE.mean
        elif has_svm:
            together, alone = self.fitted(TOGETHER), self.fitted(ALONE)
        else:  # Counts that told little at first must still be heard once they have grown.
            together = self.fitted(ANY_MODEL)
            alone = together._replace(bayes=max(together.bayes, ALONE.mean.bayes))
        if metric == "macro_f1":
            shift = max(PRIOR_SHIFTS, key=lambda x: self.score(_lowered(together, x), metric))
            together, alone = _lowered(together, shift), _lowered(alone, shift)
        return Stacking(together, alone, dict(sorted(self.sizes.items())), damping=self.damping)

    def scores(self, i: int, coefficients: Coefficients) -> Sequence[float]:
        """One row's calibrated scores. With no known word, only the prior is left."""
        example = self.examples[i]
        return example.scores(coefficients) if self.scored[i].known else example.log_priors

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

    def tuning(self, stacking: Stacking, split: Split, metric: str, params: Params) -> Tuning:
        """The record that the model keeps."""
        together, trials = stacking.together, self._trials(stacking, metric, params)
        tuning = Tuning(metric, len(self.scored), trials)
        if self.repeats and self.repeats.scored:
            on_repeats = self.repeats.score(together, "accuracy")
            tuning = tuning._replace(copies=split.copies, repeat_accuracy=on_repeats)
        if not self.scored:
            return tuning._replace(untested=self.untested)
        judged = Counter(self.labels[i] for i in self.scored)
        groups, rows = Counter(split.keys[i] for i in self.scored).values(), len(self.scored)
        return tuning._replace(
            accuracy=trials[0].score if metric == "accuracy" else self.score(together, "accuracy"),
            baseline=max(judged.values()) / rows,
            effective_size=rows**2 / sum(size**2 for size in groups),  # Kish's formula.
            unjudged=sum(N for c, N in self.sizes.items() if c not in judged) / len(self.labels),
            copies=split.copies,
            templated=split.templated,
        )

    def _trials(self, stacking: Stacking, metric: str, params: Params) -> list[Trial]:
        """The model, and its counts alone. k is the weight of the counts, if NBSVM's is 1."""
        a, b, _ = stacking.together
        score = self.score(stacking.together, metric)
        if not b:
            return [Trial(params, score)]
        alone = Trial(params, self.score(stacking.alone, metric))
        return [Trial({**params, "k": round(a / b, 3)}, score), alone]


def _lowered(coefficients: Coefficients, shift: float) -> Coefficients:
    return coefficients._replace(prior=max(coefficients.prior - shift, -MAX_COEFFICIENT))
