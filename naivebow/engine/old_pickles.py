"""All that pickles from earlier releases need, and nothing else does.

A pickle names classes and functions by the place where they were when it was written. Those that
have since moved or gone are put back in those places, at the end of this file.
"""

import sys
from functools import partial
from types import ModuleType
from typing import Any

from naivebow.engine import analysis, pruning, variants
from naivebow.engine.analysis import Analysis
from naivebow.engine.settings import choose_backend

RELEASE_1_0_STATE = "_learner", "_predictor", "_prepared", "calibration_", "tuning_"


def upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """A `TextClassifier`'s state, as `pickles.pack` would write it now."""
    if "_predictor" in state:
        return _from_1_0(state)
    if state["learned"] is None or "biases" not in state["learned"][1]:
        return state
    params, tables = state["learned"][0], dict(state["learned"][1])  # From release 1.1.
    biases = tables.pop("biases")
    return {**state, "learned": (params, {**tables, "stored": biases and {"biases": biases}})}


def _from_1_0(state: dict[str, Any]) -> dict[str, Any]:
    """That release pickled its attributes as they were."""
    old, learned = state.get("_learner"), None
    if old is not None:
        tables = {"terms": old.counts.terms, "documents": old.counts.documents}
        tables.update(frequencies=old.frequencies, idf=old.idf)
        learned = {**old.settings.params(), "tokenizer_version": 1}, tables
    return {
        "version": 1,
        "attributes": {k: value for k, value in state.items() if k not in RELEASE_1_0_STATE},
        "learned": learned,
        "calibration": state.get("calibration_"),
        "tuning": state.get("tuning_"),
    }


class _Attributes(dict[Any, Any]):
    """Stands for a class, or a dict, of which at most the attributes are wanted."""


class _Tokenizer:
    """Release 1.1's quick tokenizer. Its pickle also names its other method, and its memory."""

    options: tuple[bool, bool, int]

    def tokens(self, text: str) -> list[str]:
        lowercase, punctuation, version = self.options
        options = Analysis(lowercase=lowercase, punctuation=punctuation, tokenizer_version=version)
        return _tokens(options, text)

    _replacement = tokens


def _tokens(options: Analysis, text: str) -> list[str]:
    return options.splitter(choose_backend())(text)


def _chain(steps: list[Any], value: Any) -> Any:
    for step in steps:
        value = step(value)
    return value


_sklearn_words = partial(_tokens, Analysis(token_pattern=r"(?u)\b\w\w+\b"))
OLD_PLACES: dict[str, dict[str, object]] = {
    "engine.analysis": {"_chain": _chain, "_terms_from": analysis.terms_from},
    "engine.fast_tokens": {
        "words": partial(_tokens, Analysis(tokenizer_version=1)),
        "sklearn_words": _sklearn_words,
    },
    "engine.learner": {"Learner": _Attributes},
    "engine.settings": {"Estimation": variants.Estimation},
    "engine.weighting": {"Pruning": pruning.Pruning},
    "fast.memo": {"Memo": _Attributes},
    "fast.tokens": {"_Tokenizer": _Tokenizer, "_sklearn_words": _sklearn_words},
}

for _place, _names in OLD_PLACES.items():
    _name = f"naivebow.{_place}"
    vars(sys.modules.setdefault(_name, ModuleType(_name))).update(_names)
