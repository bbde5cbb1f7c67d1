"""Unicode's odd corners, which `tokenization.normalize` irons out. A first reading can skip this.

Unicode can write the same word in many ways. These tables give it one spelling.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Literal

# Saved with each model, which keeps the version that it learned with. Raise it whenever some
# text would get other tokens.
TOKENIZER_VERSION = 2

# The soft hyphen and the variation selectors change only how a text is drawn.
DRAWING_HINTS = dict.fromkeys([0xAD, *range(0xFE00, 0xFE10)])

# What version 2 respells first, so that what reads the same is cut the same.
RESPELLINGS = {
    # Characters that cannot be seen. Spam hides them inside words. Three are not here: the two
    # joiners are part of a word's spelling, as in Persian, and the zero-width space parts words.
    "[\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u17b4\u17b5\u180b-\u180f\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\ufeff\ufff0-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]": "",
    "[\u3164\uffa0]": " ",  # Blanks that Unicode counts as letters.
    "[‘’‚‛ʼ]": "'",
    "[“”„‟]": '"',
    "[\u2010\u2011]": "-",
    # Keycaps, and signs such as ™ and ㎏, whose normal form would join the word beside them.
    "[0-9#*]\u20e3|[₨℀℁℃℅℆℉№℠℡™ℹ℻⒜-⒵㉐㋌-㋏㍱-㍺㎀-㏟🄐-🄪🅊-🅏🅪-🅬🆐]": r" \g<0> ",
}

# Unicode sorts a run of marks in quadratic time, so a run this long is sorted piece by piece.
LONG_RUN = r"(?:[^\w\s\0-\x7f]|[ﾞﾟ]){500}"


def respell(text: str, version: int = TOKENIZER_VERSION) -> str:
    """Apply the first two tables above.

    >>> respell("Apple™ fr\\u2062ee"), respell("Apple™", version=1)
    ('Apple ™  free', 'Apple™')
    """
    text = text.translate(DRAWING_HINTS)
    if version == 1 or text.isascii():
        return text
    for pattern, replacement in RESPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def fold_case(text: str, version: int = TOKENIZER_VERSION) -> str:
    """Lower the case. The Turkish İ would become an i with a second dot, so that dot goes.

    >>> fold_case("İyi Straße")
    'iyi strasse'
    """
    if version == 1:
        return text.casefold()
    return text.casefold().replace("i\u0307", "i")


def in_form(form: Literal["NFKC", "NFKD"], text: str) -> str:
    """Put a text in one of Unicode's normal forms: composed, or decomposed.

    >>> len(in_form("NFKC", "é")), len(in_form("NFKD", "é"))
    (1, 2)
    """
    cuts = [run.end() for run in re.finditer(LONG_RUN, text)] if len(text) > 500 else []
    pieces = zip([0, *cuts], [*cuts, len(text)])
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pieces)
