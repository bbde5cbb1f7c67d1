"""Earlier versions of the tokenizer, for the models that learned with them."""

import re

from naivebow.bow import subwords, tokenization
from naivebow.bow.spelling import DRAWING_HINTS, RESPELLINGS, in_form
from naivebow.engine.backend import Analyzer

# Saved with each model, which keeps the version that it learned with. Raise it whenever some text
# would get other tokens, and keep the way to the old tokens here.
TOKENIZER_VERSION = 3


def subwords_of_version(version: int) -> Analyzer:
    """Before version 3, a Korean syllable counted as one letter."""
    return subwords.subwords if version >= 3 else subwords.four_grams


def normalize_1(text: str, lowercase: bool) -> str:
    """Version 1 had no respellings, and left the Turkish İ its dot."""
    text = in_form("NFKC", text.translate(DRAWING_HINTS))
    return in_form("NFKC", text.casefold()) if lowercase else text


def version_1(today: Analyzer, lowercase: bool, punctuation: bool) -> Analyzer:
    """The tokenizer. Most texts have none of those characters, and are cut as they are `today`."""
    differs = re.compile("|".join([*RESPELLINGS, "[İ\u0307]"])).search

    def tokens(text: str) -> list[str]:
        if text.isascii() or not differs(text.translate(DRAWING_HINTS)):
            return today(text)
        return tokenization.cut(normalize_1(text, lowercase), punctuation=punctuation)

    return tokens
