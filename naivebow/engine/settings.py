"""Every setting of a `TextClassifier`, checked and in one spelling."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..bayes.bernoulli import Bernoulli
from ..bayes.complement import Complement
from ..bayes.counts import Counts, Label
from ..bayes.mlia import MLiA
from ..bayes.model import NaiveBayes, Ratio
from ..bayes.multinomial import Multinomial
from . import checks
from .analysis import Analysis
from .weighting import Pruning, Tfidf

VARIANTS: dict[str, type[NaiveBayes]] = {
    "multinomial": Multinomial,
    "bernoulli": Bernoulli,
    "complement": Complement,
    "mlia": MLiA,
}
WEIGHTINGS = ("count", "binary", "normalized", "tfidf")


class Estimation(NamedTuple):
    """The settings that turn counts into a model. They can change without learning again."""

    variant: str = "multinomial"
    alpha: float = 1.0
    fit_prior: bool = True
    class_prior: tuple[float, ...] | None = None

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> Estimation:
        """Pick these settings out of an estimator's parameters, and check them."""
        priors = params["class_prior"]
        if priors is not None:
            numbers = checks.iterate(priors, "class_prior")
            priors = tuple(float(checks.number(p, "each class_prior")) for p in numbers)
            if not any(priors):
                raise ValueError("class_prior rules out every class; make one of them above 0")
        return cls(
            checks.choice(params["variant"], "variant", VARIANTS),
            float(checks.number(params["alpha"], "alpha")),
            checks.flag(params["fit_prior"], "fit_prior"),
            priors,
        )

    def model(self, counts: Counts) -> NaiveBayes:
        """The lesson's model of these counts."""
        labels = counts.labels
        priors: dict[Label, Ratio] | None = None
        if self.class_prior is not None:
            self.check_classes(len(labels))
            priors = {label: (p, 1) for label, p in zip(labels, self.class_prior)}
        elif not self.fit_prior:
            priors = dict.fromkeys(labels, (1, len(labels)))
        return VARIANTS[self.variant](counts, self.alpha, priors)

    def check_classes(self, classes: int) -> None:
        """Refuse a `class_prior` of another length."""
        if self.class_prior is not None and len(self.class_prior) != classes:
            raise ValueError(
                f"class_prior has {len(self.class_prior)} numbers for {classes} classes; "
                "give one for each class, in sorted order"
            )


class Settings(NamedTuple):
    """The settings, grouped by the step that uses them."""

    analysis: Analysis
    weighting: str
    pruning: Pruning
    tfidf: Tfidf
    estimation: Estimation

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> Settings:
        """Check a `TextClassifier`'s parameters."""
        estimation = Estimation.checked(params)
        weighting = checks.choice(params["weighting"], "weighting", WEIGHTINGS)
        if estimation.variant == "bernoulli" and weighting not in ("count", "binary"):
            raise ValueError(
                f"variant='bernoulli' asks only whether a word is present, so it cannot use "
                f"weighting={weighting!r}; use weighting='binary' or another variant"
            )
        analysis = Analysis.checked(params).with_normal_stop_words()
        return cls(analysis, weighting, Pruning.checked(params), Tfidf.checked(params), estimation)

    def params(self) -> dict[str, Any]:
        """The settings as one flat dict, as the constructor takes them."""
        groups = (self.estimation, self.analysis, self.pruning, self.tfidf)
        flat = {name: value for group in groups for name, value in group._asdict().items()}
        return {"weighting": self.weighting, **flat}

    @property
    def counted_as(self) -> str:
        """The weighting in effect: Bernoulli counts sets of words, whatever it is given."""
        return "binary" if self.estimation.variant == "bernoulli" else self.weighting

    @property
    def keeps_frequencies(self) -> bool:
        """Whether document frequencies need a table of their own. Binary counts are one."""
        weighting = self.counted_as
        return weighting == "tfidf" or (weighting != "binary" and self.pruning.needs_frequencies)

    def counting(self) -> dict[str, Any]:
        """The settings that shape the stored counts. Changing one means learning again."""
        shaping = {
            **self.analysis._asdict(),
            "weighting (which is binary for the bernoulli variant)": self.counted_as,
            "whether min_df or max_df is used": self.keeps_frequencies,
        }
        if self.weighting == "tfidf":
            shaping.update(self.pruning._asdict(), **self.tfidf._asdict())
        return shaping


def differences(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> str:
    """Name the settings that differ, or return "". A max_df of 1 is not one of 1.0.

    >>> differences({"alpha": 1.0, "max_df": 1.0}, {"alpha": 1.0, "max_df": 1})
    'max_df: 1.0 against 1'
    """
    return "; ".join(
        f"{name}: {value!r:.60} against {theirs[name]!r:.60}"
        for name, value in ours.items()
        if name in theirs and (value != theirs[name] or type(value) is not type(theirs[name]))
    )
