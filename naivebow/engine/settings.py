"""Every setting of a `TextClassifier`, checked and in one spelling."""

import os
import warnings
from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple, Optional

from naivebow.engine import checks
from naivebow.engine.analysis import Analysis
from naivebow.engine.backend import Analyzer, Backend
from naivebow.engine.pruning import Pruning
from naivebow.engine.scorers import Vectorize
from naivebow.engine.variants import Estimation
from naivebow.engine.weighting import WEIGHTINGS, Tfidf

PLAIN = Backend()


def choose_backend() -> Backend:
    """The lessons themselves if NAIVEBOW_PLAIN is set, and otherwise their twins."""
    return _fastest() if os.environ.get("NAIVEBOW_PLAIN", "") in ("", "0") else PLAIN


@cache
def _fastest() -> Backend:
    """The twins step aside if their folder was deleted, or if a lesson was edited."""
    try:
        from naivebow.fast.released import edited_lessons
    except ImportError:
        return PLAIN
    if edited := edited_lessons():
        names = ", ".join(edited[:5])
        warnings.warn(f"the edited lessons are running, and more slowly ({names})", stacklevel=2)
        return PLAIN
    from naivebow.fast.backend import FastBackend  # An edited lesson may lack a name that it needs.

    return FastBackend()


class Settings(NamedTuple):
    """The settings, grouped by the step that uses them."""

    analysis: Analysis
    weighting: str
    pruning: Pruning
    tfidf: Tfidf
    estimation: Estimation
    backend: Backend = PLAIN  # The lessons, or their twins.
    fixed_terms: Optional[frozenset[str]] = None  # The `vocabulary`, as a set.

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> "Settings":
        """Check a `TextClassifier`'s parameters, and choose its backend."""
        estimation = Estimation.checked(params)
        weighting = checks.choice(params["weighting"], "weighting", WEIGHTINGS)
        family, allowed = estimation.family, estimation.traits.weightings
        if weighting != "count" and weighting not in allowed:
            raise ValueError(
                f"the variant {family.__name__.lower()} takes sets of words, so it cannot use "
                f"weighting={weighting!r}; use {' or '.join(map(repr, allowed))}"
            )
        analysis = Analysis.checked(params).with_normal_stop_words()
        pruning = Pruning.checked(params)
        return cls(
            analysis=analysis,
            weighting=weighting,
            pruning=pruning,
            tfidf=Tfidf.checked(params),
            estimation=estimation,
            backend=choose_backend(),
            fixed_terms=frozenset(pruning.vocabulary) if pruning.vocabulary else None,
        )

    def params(self) -> dict[str, Any]:
        """The settings as one flat dict, as the constructor takes them."""
        groups = (self.estimation, self.analysis, self.pruning, self.tfidf)
        flat = {name: value for group in groups for name, value in group._asdict().items()}
        del flat["tokenizer_version"]
        return {"weighting": self.weighting, **flat}

    def warn(self) -> None:
        """Warn of settings that can have no effect."""
        self.analysis.warn(self.backend)
        self.estimation.warn()

    @property
    def counted_as(self) -> str:
        """The weighting in effect. A variant that takes no bags has its own in place of "count"."""
        allowed = self.estimation.traits.weightings
        return self.weighting if self.weighting in allowed else allowed[0]

    def analyzer(self) -> Analyzer:
        """The function from a text to its terms."""
        return self.analysis.build(self.backend)

    def vectorizer(self) -> Vectorize:
        """The function from those terms to their vector, before any idf."""
        return self.backend.vectorizer(self.counted_as)

    @property
    def learns_weights(self) -> bool:
        """Whether the table holds fitted weights, as NBSVM's does, and not counts."""
        return self.estimation.traits.learns_weights

    @property
    def has_idf(self) -> bool:
        """Whether the vectors are TF-IDF."""
        return self.weighting == "tfidf"

    @property
    def adds_up(self) -> bool:
        """Whether what is learned is a plain sum over the documents."""
        return not (self.learns_weights or self.has_idf)

    def check_adds_up(self, action: str) -> None:
        """Refuse an action that needs such a sum."""
        if self.learns_weights:
            raise ValueError(
                f"{self.estimation.family.__name__} cannot {action}: each of its weights depends "
                "on all the documents; fit on all the texts, or use another variant"
            )
        if self.has_idf:
            raise ValueError(
                f"TF-IDF cannot {action} exactly: each document changes the idf, and so the "
                "weights of all the others; fit on all the texts, or use weighting='normalized'"
            )

    @property
    def keeps_frequencies(self) -> bool:
        """Whether document frequencies need a table of their own. Binary counts are one."""
        return not self.adds_up or (self.pruning.needs_frequencies and self.counted_as != "binary")

    def check_can_read(self, old: "Settings", is_compacted: bool) -> None:
        """Refuse counts that were learned with the old settings, if these would give others."""
        if not differences(self._counting(is_compacted), old._counting(is_compacted)):
            return
        new, before = self.params(), old.params()
        unblamed = ["fit_prior", "class_prior"]
        if not old.learns_weights:
            unblamed.append("alpha")
        changes = [
            f"{name} {_change(before[name], value)}"
            for name, value in new.items()
            if name not in unblamed and _comparable(value) != _comparable(before[name])
        ]
        raise checks.NotFittedError(
            f"you changed {' and '.join(changes)} after the model learned, and its counts cannot "
            "follow that; call fit again, or set it back"
        )

    def _counting(self, is_compacted: bool) -> dict[str, Any]:
        """All that shapes the stored counts."""
        shaping = {
            **self.analysis._asdict(),
            "weighting": self.counted_as,
            "frequencies": self.keeps_frequencies,
            "fit": self.learns_weights and self.estimation.alpha,
            "variant": self.learns_weights and self.estimation.variant,
            "vocabulary": self.fixed_terms,
        }
        if is_compacted or not self.adds_up:
            shaping.update(self.pruning._asdict(), **self.tfidf._asdict())
        return shaping


DEFAULTS = Settings(Analysis(), "count", Pruning(), Tfidf(), Estimation()).params()


def settings_of(params: Mapping[str, Any]) -> Settings:
    """The checked settings, with the default for each that is not given."""
    return Settings.checked({**DEFAULTS, **params})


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


def _change(old: Any, new: Any) -> str:
    """Two long lists may differ only at their ends, so name what is in just one of them."""
    if isinstance(old, tuple) and isinstance(new, tuple) and len(old + new) > 8:
        return f"(by {sorted(set(old) ^ set(new))[:5] or 'its order'})"
    return f"from {old!r:.60} to {new!r:.60}"


def _comparable(value: object) -> object:
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    return type(value), value
