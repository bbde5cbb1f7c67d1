"""The kinds of term that `tune` and the tagger try, with the user's own settings laid over them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .analysis import CHARACTER_ANALYZERS, WORD_SETTINGS
from .settings import DEFAULTS, Settings

Params = dict[str, Any]

PAIRS: Params = {"ngram_range": (1, 2), "punctuation": True, "boundaries": True}
WORDS_AND_PAIRS: Params = {"weighting": "normalized", **PAIRS}
WORDS: Params = {"weighting": "normalized", "punctuation": True}
# Commas and full stops are the most repeated tokens of all, so here they are left out.
COUNTED_WORDS: Params = {"weighting": "sublinear"}
CHARACTERS: Params = {"weighting": "normalized", "analyzer": "char", "ngram_range": (1, 4)}

LONG_TEXT = 300  # Characters, on average. In a shorter text, few words are repeated.
# In all the texts, if they are short and if they are long, where pairs add little.
MOST_TERMS = 10_000_000, 4_000_000

# What a trial shows of its settings. The others are the same in every trial.
SEARCHED = "variant", "alpha", "weighting", "analyzer", "ngram_range", "punctuation", "boundaries"
FOR_WORDS = (*WORD_SETTINGS, "ngram_range", "vocabulary")


def candidates(texts: list[str], size: int, held: Mapping[str, Any]) -> list[Params]:
    """What to try on `size` texts like these. The first is the one that usually wins."""
    smallest = kinds([WORDS, COUNTED_WORDS] if are_long(texts) else [WORDS], held)
    larger = kinds([WORDS_AND_PAIRS] if are_long(texts) else [WORDS_AND_PAIRS, CHARACTERS], held)
    fitting = [own for own in larger if size * terms_in(texts, own) <= MOST_TERMS[are_long(texts)]]
    if are_long(texts) or not fitting:  # Single words are allowed at any size.
        fitting += [own for own in smallest if own not in fitting]
    return fitting or kinds([CHARACTERS], held)


def are_long(texts: list[str]) -> bool:
    """Whether it may matter how often a text has a word."""
    return sum(map(len, texts)) > LONG_TEXT * len(texts)


def terms_in(texts: list[str], params: Params) -> float:
    """About how many terms a text has."""
    analyze, some = settings_of(params).analyzer(), texts[:: len(texts) // 200 + 1]
    for_a_character = sum(len(analyze(text)) for text in some) / (sum(map(len, some)) or 1)
    return for_a_character * sum(map(len, texts)) / len(texts)


def kinds(features: Iterable[Params], held: Mapping[str, Any]) -> list[Params]:
    """Those of the features that can hold these settings, each once, with the settings.

    >>> kinds([WORDS, CHARACTERS], {"analyzer": "char", "weighting": "count"})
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
    allowed = settings.estimation.traits.weightings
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
