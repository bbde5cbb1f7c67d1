"""The terms of a tuned model and of a tagger. They depend on the size of the data alone."""

from collections.abc import Sequence
from typing import Any

from naivebow.engine.analysis import CHARACTER_ANALYZERS
from naivebow.engine.settings import settings_of

Params = dict[str, Any]

# Punctuation tells most in a pair. Alone, it is only the most repeated token of all.
WORDS: Params = {"weighting": "sublinear"}
PAIRS: Params = {
    **WORDS,
    "ngram_range": (1, 2),
    "punctuation": True,
    "boundaries": True,
    "by_character": True,
}
SUBWORDS: Params = {**PAIRS, "subwords": True}
CHARACTERS: Params = {**WORDS, "ngram_range": (1, 4)}  # If the user asks for a character analyzer.
# A user who gives one of these has said what the terms are, so no subwords are added.
TERM_SETTINGS = {"ngram_range", "tokenizer", "token_pattern", "vocabulary", "max_features"}

# Limits on the terms of all the texts together, so that training fits in about a gigabyte.
MAX_TERMS_WITH_SUBWORDS = 8_000_000
MAX_TERMS_WITH_PAIRS = 10_000_000
LONG_TEXT = 300  # Characters, on average. A longer text has enough words to do without the rest.
MAX_TERMS_OF_LONG_TEXTS = 4_000_000
MAX_CLASSES_OF_LONG_PAIRS = 6  # More classes are topics, which single words tell apart better.
MAX_CELLS_OF_LONG_TEXTS = 20_000_000  # Terms times classes, since each class has its own table.
SAMPLED_TEXTS = 200  # Enough to estimate the number of terms for a character.


def chosen_terms(texts: Sequence[str], size: int, classes: int, given: Params) -> Params:
    """The settings for `size` texts like these. When they are too many, subwords go first."""
    if given.get("analyzer") in CHARACTER_ANALYZERS:
        return _with_given(CHARACTERS, given)
    if "ngram_range" in given:
        return _with_given(PAIRS if given["ngram_range"][1] > 1 else WORDS, given)
    limits = [(SUBWORDS, MAX_TERMS_WITH_SUBWORDS), (PAIRS, MAX_TERMS_WITH_PAIRS)]
    if are_long_topics(texts, classes):
        limits = [({**WORDS, "subwords": True}, MAX_CELLS_OF_LONG_TEXTS // classes)]
    elif _are_long(texts):
        limits = [(SUBWORDS, MAX_TERMS_OF_LONG_TEXTS), (PAIRS, MAX_TERMS_OF_LONG_TEXTS)]
    for terms, limit in limits:
        params = _with_given(terms, given)
        if size * terms_in(texts, params) <= limit:
            return params
    return _with_given(WORDS, given)


def are_long_topics(texts: Sequence[str], classes: int) -> bool:
    """Whether single words will do better than pairs."""
    return classes > MAX_CLASSES_OF_LONG_PAIRS and _are_long(texts)


def _are_long(texts: Sequence[str]) -> bool:
    return sum(map(len, texts)) > LONG_TEXT * len(texts)


def terms_in(texts: Sequence[str], params: Params) -> float:
    """About how many terms a text has."""
    analyze, some = settings_of(params).analyzer(), texts[:: len(texts) // SAMPLED_TEXTS + 1]
    for_a_character = sum(len(analyze(text)) for text in some) / (sum(map(len, some)) or 1)
    return for_a_character * sum(map(len, texts)) / len(texts)


def _with_given(terms: Params, given: Params) -> Params:
    """Drop what we would add, where the user's settings rule it out or leave it with no effect."""
    params = {**terms, **given}
    settings = settings_of({**params, "weighting": "count"})
    idle = set(settings.analysis.unused())
    if any(given.get(name) for name in TERM_SETTINGS):
        idle.add("subwords")
    allowed = settings.estimation.traits.weightings
    if params["weighting"] not in allowed and "weighting" not in given:
        params["weighting"] = allowed[0]
    return {name: value for name, value in params.items() if name in given or name not in idle}
