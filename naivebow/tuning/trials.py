"""Try one kind of term on held-out texts: the counts alone, and then with corrections."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ..bayes.counts import Label
from ..bayes.model import shares
from ..engine.candidates import Params, settings_of
from ..engine.learned import Learned
from ..engine.learning import Chunks, learn
from ..engine.plain import Progress
from ..engine.settings import Settings
from ..engine.splitting import assign_folds, fair_folds
from ..engine.variants import Estimation, Variant, takes_alpha
from ..evaluation.folds import Folds, Scored
from .fit_calibration import DAMPINGS, HeldOut, held_out, without_prior
from .outcomes import Judge, Outcome, best_of, first_level

ALPHAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
# Where each variant's alpha starts: for vectors of length 1, and for whole counts.
USUAL_ALPHAS: dict[Variant, tuple[float, float]] = {
    "multinomial": (0.03, 0.3),
    "complement": (0.3, 1.0),
    "nbsvm": (0.25, 0.25),
}
KS = (0.8, 0.4, 0.2, 0.1, 0.05)
MOST_WORK = 250_000_000  # For one fit of NBSVM: see `work`.
OFTEN = 10  # Times as many copies as most texts have.
NEVER_HELD_OUT = -1


class Texts(NamedTuple):
    """Different texts in a random order, how often each came, and the folds to judge on."""

    texts: list[str]
    labels: list[Label]
    copies: list[int]
    fold_of: list[int]
    folds: Sequence[int]

    @classmethod
    def dealt(
        cls, texts: list[str], labels: list[Label], copies: list[int], folds: int, seed: int
    ) -> Texts:
        """Held-out texts stand for new ones, and a text that comes so often is never new."""
        often = OFTEN * sorted(copies)[len(copies) // 2]
        dealt = assign_folds(texts, labels, fair_folds(labels, folds), seed)
        fold_of = [NEVER_HELD_OUT if n > often else fold for fold, n in zip(dealt, copies)]
        return cls(texts, labels, copies, fold_of, sorted(set(fold_of) - {NEVER_HELD_OUT}))


def work(terms: float, classes: int) -> float:
    """About what NBSVM's fit costs. Every class reads every term, and some also push."""
    return terms * (classes + 30)


class Trials:
    """`params` has the terms, and what the user holds. `outcomes` lists all that was tried."""

    def __init__(self, data: Texts, params: Params, metric: str, rest: Chunks = ()) -> None:
        self.params, self.metric = params, metric
        self.variants = (
            [params["variant"]] if "variant" in params else ["multinomial", "complement"]
        )
        self.settings = without_prior(settings_of(self._with(self.variants[0])))
        self.folds = Folds(self.settings, data.texts, data.labels, data.fold_of, data.copies, rest)
        self.judged = data.folds
        self.outcomes: list[Outcome] = []

    @cached_property
    def judge(self) -> Judge:
        """It knows the shares of all the texts, also of those outside the sample."""
        return Judge(shares(self.folds.whole.counts), self.metric)

    # The counts

    def usual(self) -> Outcome:
        """The first variant, at its usual alpha."""
        return self._counted(self._with(self.variants[0]))

    def counted(self) -> Outcome:
        """The best variant at its usual alpha. Then alpha steps down or up, while that helps."""
        # With two classes, the complement variant is the multinomial.
        variants = self.variants if len(self.judge.shares) > 2 else self.variants[:1]
        best = best_of(self._counted(self._with(variant)) for variant in variants)
        variant, usual = best.params["variant"], best.params["alpha"]
        is_free = "alpha" not in self.params and takes_alpha(variant)
        if is_free and not self.settings.learns_weights:
            step = ALPHAS.index(usual)
            for alphas in reversed(ALPHAS[:step]), ALPHAS[step + 1 :]:
                if best.params["alpha"] == usual:
                    best = self._climbed(best, alphas)
        return best

    def _climbed(self, best: Outcome, alphas: Iterable[float]) -> Outcome:
        for alpha in alphas:
            outcome = self._counted({**best.params, "alpha": alpha})
            if outcome.loss >= best.loss:
                break
            best = outcome
        return best

    def _with(self, variant: Variant) -> Params:
        """The settings, with this variant at its usual alpha."""
        params = {**self.params, "variant": variant}
        for_unit, for_whole = USUAL_ALPHAS.get(variant, USUAL_ALPHAS["multinomial"])
        alpha = for_whole if settings_of(params).counted_as.is_whole else for_unit
        return {"alpha": alpha if takes_alpha(variant) else 1.0, **params}

    def _counted(self, params: Params) -> Outcome:
        estimation = without_prior(settings_of(params)).estimation
        return self._judged(params, self._held(self._fold_counts, estimation), {})

    @cached_property
    def _fold_counts(self) -> dict[int, Learned]:
        return self._by_fold(self.folds.without)

    # The corrections

    @property
    def can_be_corrected(self) -> bool:
        """Naming a variant asks for that variant alone, and NBSVM reads only some weightings."""
        nbsvm = Estimation("nbsvm").traits
        return "variant" not in self.params and self.settings.weighting in nbsvm.weightings

    def corrected(self, counted: Outcome, progress: Progress = iter) -> Outcome:
        """The counts are the part that can learn, so they get as much say as does no harm."""
        models = self._by_fold(lambda fold: self.nbsvm(self.folds.outside(fold), progress))
        corrections, outcomes = self._held(models), [counted]
        for k in KS:
            held = {
                i: own._replace(scores=_mixed(k, own.scores, corrections[i].scores))
                for i, own in counted.held.items()
                if i in corrections
            }
            outcomes.append(self._judged(counted.params, held, {"k": k}))
            if outcomes[-1].loss > outcomes[-2].loss:
                break
        return first_level(outcomes)

    def nbsvm(self, positions: Iterable[int], progress: Progress = iter) -> Learned:
        """NBSVM's fit on as many of these texts as the limit allows."""
        documents, labels, terms = [], [], 0
        for i in positions:
            documents.append(self.folds.terms[i])
            labels.append(self.folds.labels[i])
            terms += len(documents[-1])
            if work(terms, len(self.judge.shares)) > MOST_WORK:
                break
        return learn([(documents, labels)], list, self._nbsvm_settings, progress)

    @property
    def _nbsvm_settings(self) -> Settings:
        return self.settings._replace(estimation=Estimation("nbsvm", USUAL_ALPHAS["nbsvm"][0]))

    # Judging

    def calibrated(self, outcome: Outcome) -> Outcome:
        """The same with the whole calibration, which would take too long for every trial."""
        params, held, marks = outcome.params, outcome.held, outcome.marks
        return self.judge.outcome(params, held, marks, DAMPINGS, with_offsets=True)

    def _judged(self, params: Params, held: dict[int, HeldOut], marks: Params) -> Outcome:
        damping = 0.5 if self.settings.counted_as.is_whole else 0.0
        self.outcomes.append(self.judge.outcome(params, held, marks, [damping]))
        return self.outcomes[-1]

    def _by_fold(self, learn_without: Callable[[int], Learned]) -> dict[int, Learned]:
        models = {}
        for fold in self.judged:
            try:
                learned = learn_without(fold)
                learned.kept()
            except ValueError:  # The other folds have no term, so this one cannot be judged.
                continue
            models[fold] = learned
        return models

    def _held(
        self, models: dict[int, Learned], estimation: Estimation | None = None
    ) -> dict[int, HeldOut]:
        scored: dict[int, Scored] = {}
        for fold, learned in models.items():
            scored.update(self.folds.scored(fold, learned, estimation))
        return held_out(scored, self.folds.labels, list(self.judge.shares))


def _mixed(k: float, counted: Sequence[float], corrections: Sequence[float]) -> list[float]:
    """The scores that the lesson's `Corrected` would give, from its two parts."""
    return [k * score + correction for score, correction in zip(counted, corrections)]
