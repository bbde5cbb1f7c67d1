"""Unicode's odd corners, for `tokenization.normalize`. A first reading can skip this file.

Unicode can write the same word in many ways. These tables give it one spelling.
"""

import re
import unicodedata
from typing import Literal

# The soft hyphen and the variation selectors change only how a text is drawn.
DRAWING_HINTS = dict.fromkeys([0xAD, *range(0xFE00, 0xFE10)])

# These are respelled first, so that texts that read the same give the same tokens.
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


def respell(text: str) -> str:
    """Apply the first two tables above.

    >>> respell("Apple™ fr\\u2062ee")
    'Apple ™  free'
    """
    text = text.translate(DRAWING_HINTS)
    for pattern, replacement in RESPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text


def fold_case(text: str) -> str:
    """Lower the case. The Turkish İ would become an i with a second dot, so that dot goes.

    >>> fold_case("İyi Straße")
    'iyi strasse'
    """
    return text.casefold().replace("i\u0307", "i")


def in_form(form: Literal["NFKC", "NFKD"], text: str) -> str:
    """Put a text in one of Unicode's normal forms: composed, or decomposed.

    >>> len(in_form("NFKC", "é")), len(in_form("NFKD", "é"))
    (1, 2)
    """
    cuts = [run.end() for run in re.finditer(LONG_RUN, text)]
    pieces = zip([0, *cuts], [*cuts, len(text)])
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pieces)


def without_accents(text: str) -> str:
    """Part each letter from its accents, and drop those.

    >>> without_accents("déjà 好")
    'deja 好'
    """
    return "".join(c for c in in_form("NFKD", text) if not unicodedata.combining(c))


def only_ascii(text: str) -> str:
    """Drop the accents, and also every character that is not ASCII.

    >>> only_ascii("déjà 好")
    'deja '
    """
    return in_form("NFKD", text).encode("ascii", "ignore").decode()
