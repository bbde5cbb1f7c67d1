"""Version 1 of the tokenizer, for the models that learned with it."""

import re

from naivebow.bow import spelling, tokenization
from naivebow.engine.backend import Analyzer

# Saved with each model, which keeps the version that it learned with. Raise it whenever some text
# would get other tokens, and keep the way to the old tokens here.
TOKENIZER_VERSION = 2


def normalize_1(text: str, lowercase: bool) -> str:
    """It had no respellings, and left the Turkish İ its dot."""
    text = spelling.in_form("NFKC", text.translate(spelling.DRAWING_HINTS))
    return spelling.in_form("NFKC", text.casefold()) if lowercase else text


def version_1(today: Analyzer, lowercase: bool, punctuation: bool) -> Analyzer:
    """The tokenizer. Most texts have none of those characters, and are cut as they are `today`."""
    differs = re.compile("|".join([*spelling.RESPELLINGS, "[İ\u0307]"])).search

    def tokens(text: str) -> list[str]:
        if text.isascii() or not differs(text.translate(spelling.DRAWING_HINTS)):
            return today(text)
        return tokenization.cut(normalize_1(text, lowercase), punctuation=punctuation)

    return tokens
