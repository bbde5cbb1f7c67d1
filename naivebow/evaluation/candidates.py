"""The kinds of feature that `tune` knows, with the user's own settings laid over them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..engine.analysis import CHARACTER_ANALYZERS, WORD_SETTINGS
from ..engine.settings import DEFAULTS, Settings

Params = dict[str, Any]

PAIRS = {"ngram_range": (1, 2), "punctuation": True, "boundaries": True}
WORDS_AND_PAIRS = {"weighting": "normalized", **PAIRS}
WORDS = {"weighting": "normalized", "punctuation": True}
BINARY_PAIRS = {"weighting": "binary", **PAIRS}
CHARACTERS = {"weighting": "normalized", "analyzer": "char", "ngram_range": (1, 4)}
INSIDE_WORDS = {"weighting": "binary", "analyzer": "char_wb", "ngram_range": (1, 4)}

# In each list, the earlier wins a tie.
FEATURES: list[Params] = [
    WORDS_AND_PAIRS,
    WORDS,
    BINARY_PAIRS,
    {"weighting": "count"},
    CHARACTERS,
    INSIDE_WORDS,
]
FOR_NBSVM: list[Params] = [WORDS_AND_PAIRS, WORDS, BINARY_PAIRS, CHARACTERS]
PROBES: list[Params] = [WORDS_AND_PAIRS, WORDS, INSIDE_WORDS]  # One of each kind of term.

# What a trial shows of its settings. The others are the same in every trial.
SEARCHED = "variant", "alpha", "weighting", "analyzer", "ngram_range", "punctuation", "boundaries"
FOR_WORDS = (*WORD_SETTINGS, "ngram_range", "vocabulary")


def kinds(features: Iterable[Params], held: Mapping[str, Any]) -> list[Params]:
    """Those of the features that can hold these settings, each once, with the settings.

    >>> kinds(FEATURES, {"analyzer": "char", "weighting": "count"})
    [{'weighting': 'count', 'analyzer': 'char', 'ngram_range': (1, 4)}]
    """
    found: list[Params] = []
    for own in features:
        if _suits(own, held):
            params = _without_idle({**own, **held}, held)
            if all(settings_of(params) != settings_of(other) for other in found):
                found.append(params)
    return found


def _suits(features: Params, held: Mapping[str, Any]) -> bool:
    are_characters = "analyzer" in features
    if "analyzer" in held:
        return are_characters == (held["analyzer"] in list(CHARACTER_ANALYZERS))
    return not are_characters or all(held.get(name) in (None, False) for name in FOR_WORDS)


def _without_idle(params: Params, held: Mapping[str, Any]) -> Params:
    """Drop what we would add, but the user's settings rule out or leave with no effect."""
    settings = settings_of({**params, "weighting": "count"})
    idle = set(settings.analysis.unused())
    if settings.analysis.ngram_range[1] == 1 or "ngram_range" in idle:
        idle.add("boundaries")
    allowed = settings.estimation.family.weightings
    if params["weighting"] not in allowed and "weighting" not in held:
        params = {**params, "weighting": allowed[0]}
    return {name: value for name, value in params.items() if name in held or name not in idle}


def settings_of(params: Mapping[str, Any]) -> Settings:
    """The checked settings, with the default for each that is not given."""
    return Settings.checked({**DEFAULTS, **params})


def shown(params: Params) -> Params:
    """What a trial records. A file cannot hold a function or a class."""
    checked = settings_of(params).params()
    names = [name for name in dict.fromkeys(["variant", "alpha", *params]) if name in SEARCHED]
    return {name: checked[name] for name in names if not callable(checked[name])}
