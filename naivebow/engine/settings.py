"""Every setting of a `TextClassifier`, checked and in one spelling."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from ..bayes import NBSVM, Bernoulli
from . import checks
from .analysis import Analysis
from .pruning import Pruning
from .variants import Estimation
from .weighting import BINARY, COUNT, NORMALIZED, WEIGHTINGS, Tfidf, Weighting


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
        if estimation.is_a(Bernoulli) and not WEIGHTINGS[weighting].is_whole:
            raise ValueError(
                f"variant='bernoulli' asks only whether a word is present, so it cannot use "
                f"weighting={weighting!r}; use weighting='binary' or another variant"
            )
        if estimation.is_a(NBSVM) and not WEIGHTINGS[weighting].adds_up:
            raise ValueError("variant='nbsvm' takes sets; use weighting='normalized' or 'binary'")
        analysis = Analysis.checked(params).with_normal_stop_words()
        return cls(analysis, weighting, Pruning.checked(params), Tfidf.checked(params), estimation)

    def params(self) -> dict[str, Any]:
        """The settings as one flat dict, as the constructor takes them."""
        groups = (self.estimation, self.analysis, self.pruning, self.tfidf)
        flat = {name: value for group in groups for name, value in group._asdict().items()}
        del flat["tokenizer_version"]
        return {"weighting": self.weighting, **flat}

    def with_tokenizer(self, version: int) -> Settings:
        """The same, with another version of the default tokenizer."""
        return self._replace(analysis=self.analysis._replace(tokenizer_version=version))

    @property
    def counted_as(self) -> Weighting:
        """The weighting in effect: Bernoulli and NBSVM take sets of words in place of bags."""
        weighting = WEIGHTINGS[self.weighting]
        if weighting is not COUNT or self.estimation.variant == "multinomial":
            return weighting
        is_a = self.estimation.is_a
        return BINARY if is_a(Bernoulli) else NORMALIZED if is_a(NBSVM) else COUNT

    @property
    def adds_up(self) -> bool:
        """Whether what is learned is a plain sum over the documents."""
        return WEIGHTINGS[self.weighting].adds_up and not self.estimation.is_a(NBSVM)

    def check_adds_up(self, action: str) -> None:
        """Refuse an action that needs such a sum."""
        if self.adds_up:
            return
        if self.estimation.is_a(NBSVM):
            raise ValueError(
                f"NBSVM cannot {action}: each of its corrections depends on all the other "
                "documents; fit on all the texts, or use another variant"
            )
        raise ValueError(
            f"TF-IDF cannot {action} exactly: each document changes the idf, and so the "
            "weights of all the others; fit on all the texts, or use weighting='normalized'"
        )

    @property
    def keeps_frequencies(self) -> bool:
        """Whether document frequencies need a table of their own. Binary counts are one."""
        return not self.adds_up or (
            self.pruning.needs_frequencies and self.counted_as is not BINARY
        )

    def counting(self, is_pruned: bool) -> dict[str, Any]:
        """The settings that shape the stored counts. Changing one means learning again."""
        shaping = {
            **self.analysis._asdict(),
            "weighting (which is binary for the bernoulli variant)": self.counted_as.name,
            "whether min_df or max_df is used": self.keeps_frequencies,
        }
        shaping["whether the variant is nbsvm"] = self.estimation.is_a(NBSVM)
        if is_pruned or not self.adds_up:
            shaping.update(self.pruning._asdict(), **self.tfidf._asdict())
        if self.estimation.is_a(NBSVM):
            shaping.update(variant=self.estimation.variant, alpha=self.estimation.alpha)
        return shaping


DEFAULTS = Settings(Analysis(), "count", Pruning(), Tfidf(), Estimation()).params()


def differences(ours: Mapping[str, object], theirs: Mapping[str, object]) -> str:
    """Name the settings that differ, or return "". A max_df of 1 is not one of 1.0.

    >>> differences({"alpha": 1.0, "max_df": 1.0}, {"alpha": 1.0, "max_df": 1})
    'max_df: 1.0 against 1'
    """
    return "; ".join(
        f"{name}: {value!r:.60} against {theirs[name]!r:.60}"
        for name, value in ours.items()
        if name in theirs and _comparable(value) != _comparable(theirs[name])
    )


def _comparable(value: object) -> object:
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    return type(value), value
