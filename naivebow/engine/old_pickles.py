"""The names that pickles from earlier releases ask for. `store/migration.py` reads their state.

A pickle names classes and functions by the place where they were when it was written. Those that
have since moved or gone are put back in those places, at the end of this file.
"""

import sys
from functools import partial
from types import ModuleType
from typing import Any

from naivebow.engine import analysis, calibration, findings, pruning, variants
from naivebow.engine.analysis import Analysis
from naivebow.engine.settings import choose_backend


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
    "engine.calibration": {
        "Calibration": calibration.Calibration,
        "Trial": findings.Trial,
        "Tuning": findings.Tuning,
    },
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
