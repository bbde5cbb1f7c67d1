"""The settings of a tuned model and of a tagger: the terms, the variant and the smoothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from naivebow.classifier import TextClassifier
from naivebow.engine import checks
from naivebow.engine.analysis import CHARACTER_ANALYZERS
from naivebow.engine.settings import DEFAULTS, Settings
from naivebow.engine.variants import takes_alpha
from naivebow.engine.weighting import WHOLE_WEIGHTINGS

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
# Without NBSVM, the complement variant does better on a few classes. Among more, all the
# complements are nearly the same.
MAX_COMPLEMENT_CLASSES = 20
# With more classes, each has fewer texts. So the classes share this pseudo-count for each term.
PSEUDO_COUNT = 0.2
MIN_ALPHA = 0.005  # With less, one unseen term could outweigh all the others.
MAX_ALPHA = 0.04  # With more, the largest class gains too much.
ALPHAS = {"complement": 0.2, "nbsvm": 0.25}  # These count the other classes too, and need more.
ALPHA_FOR_WHOLE_COUNTS = 0.3  # Their values are several times those of a vector of length 1.


def checked_given(settings: Mapping[str, Any]) -> Params:
    """The settings that a user gave, checked, and with a list in place of an iterator."""
    checks.known_settings(settings, DEFAULTS)
    params = TextClassifier(**settings).get_params()
    settings_of(params).warn()
    checked = {**settings_of(params).params(), "stop_words": params["stop_words"]}
    return {name: checked[name] for name in settings}


def settings_of(params: Mapping[str, Any]) -> Settings:
    """The checked settings, with the default for each that is not given."""
    return Settings.checked({**DEFAULTS, **params})


def chosen_terms(texts: Sequence[str], size: int, classes: int, given: Params) -> Params:
    """The settings for `size` texts like these. When they are too many, subwords go first."""
    if given.get("analyzer") in CHARACTER_ANALYZERS:
        return _with_given(CHARACTERS, given)
    if "ngram_range" in given:
        return _with_given(PAIRS if given["ngram_range"][1] > 1 else WORDS, given)
    limits = [(SUBWORDS, MAX_TERMS_WITH_SUBWORDS), (PAIRS, MAX_TERMS_WITH_PAIRS)]
    if sum(map(len, texts)) > LONG_TEXT * len(texts):
        limits = [(SUBWORDS, MAX_TERMS_OF_LONG_TEXTS), (PAIRS, MAX_TERMS_OF_LONG_TEXTS)]
        if classes > MAX_CLASSES_OF_LONG_PAIRS:
            limits = [({**WORDS, "subwords": True}, MAX_CELLS_OF_LONG_TEXTS // classes)]
    for terms, limit in limits:
        params = _with_given(terms, given)
        if size * terms_in(texts, params) <= limit:
            return params
    return _with_given(WORDS, given)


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


def shown(params: Params) -> Params:
    """What a trial records of its settings. A file cannot hold a function or a class."""
    checked = settings_of(params).params()
    names = ["variant", "alpha", "analyzer", *SUBWORDS]
    kept = [name for name in names if name in ("variant", "alpha", "weighting", *params)]
    return {name: checked[name] for name in kept if not callable(checked[name])}


def with_variant(given: Params, has_svm: bool, classes: int) -> Params:
    """The given settings, and the variant if they name none."""
    if "variant" in given or has_svm or classes > MAX_COMPLEMENT_CLASSES:
        return {"variant": "multinomial", **given}
    # Only NBSVM notices that a word's subwords all say the same thing.
    variant = "multinomial" if given.get("class_prior") else "complement"
    return {"variant": variant, "subwords": False, **given}


def with_alpha(params: Params, classes: int) -> Params:
    """The settings, and alpha if they have none."""
    if not takes_alpha(params["variant"]):
        return params
    alpha = round(min(max(PSEUDO_COUNT / classes, MIN_ALPHA), MAX_ALPHA), 3)
    if settings_of(params).counted_as in WHOLE_WEIGHTINGS:
        alpha = ALPHA_FOR_WHOLE_COUNTS
    return {"alpha": max(alpha, ALPHAS.get(params["variant"], 0)), **params}
