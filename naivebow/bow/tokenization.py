"""Cut a text into tokens, in any script and with no dictionary.

Each character is given a kind, written as one letter. A text then has a shape,
and a small pattern over the shape says where the tokens are:

    text    buy 2 手机!
    shape   www w uup
"""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Literal

# Saved with each model. Raise it whenever some text would get other tokens.
TOKENIZER_VERSION = 2

UNSPACED_SCRIPTS = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")

# The soft hyphen and the variation selectors change only how a text is drawn.
DRAWING_HINTS = dict.fromkeys([0xAD, *range(0xFE00, 0xFE10)])

# What version 2 respells first, so that what reads the same is cut the same.
RESPELLINGS = {
    # Characters that cannot be seen. Spam hides them inside words.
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

TOKEN_SHAPES = r"""
    (?P<word>         w (?: j* [wm] )* )
  | (?P<unspaced>     u [um]* )
  | (?P<emoji>        ff? | e m* (?: j e m* )* )
  | (?P<punctuation>  p )
"""


def tokenize(
    text: str,
    *,
    lowercase: bool = True,
    punctuation: bool = False,
    version: int = TOKENIZER_VERSION,
) -> list[str]:
    """List the words and emoji of a text, and on request its punctuation.

    >>> tokenize("Plan B is ＦＲＥＥ! 👍")
    ['plan', 'b', 'is', 'free', '👍']
    >>> tokenize("किताब अच्छी है")
    ['किताब', 'अच्छी', 'है']

    Chinese, Japanese and Thai put no spaces between words. Most Chinese words have
    one or two characters, so the characters and their adjacent pairs include them:

    >>> tokenize("买iPhone手机!", punctuation=True)
    ['买', 'iphone', '手', '机', '手机', '!']
    """
    text = normalize(text, lowercase=lowercase, version=version)
    tokens = []
    for match in re.finditer(TOKEN_SHAPES, "".join(map(kind, text)), re.VERBOSE):
        piece = text[match.start() : match.end()]
        if match.lastgroup == "unspaced":
            tokens += characters_and_pairs(piece)
        elif match.lastgroup != "punctuation" or punctuation:
            tokens.append(piece)
    return tokens


def normalize(text: str, *, lowercase: bool = True, version: int = TOKENIZER_VERSION) -> str:
    """Give one spelling to texts that read the same: NFKC, and case folding.

    >>> normalize("Straße ① don’t")
    "strasse 1 don't"
    """
    text = in_form("NFKC", respell(text, version))
    if not lowercase:
        return text
    # İ folds to an i with a second dot.
    text = text.casefold().replace("i\u0307", "i") if version > 1 else text.casefold()
    return in_form("NFKC", text)  # Folding can split a letter from its accent.


def respell(text: str, version: int = TOKENIZER_VERSION) -> str:
    """Apply the two tables above. An older model keeps the version that it learned with.

    >>> respell("Apple™ fr\\u2062ee"), respell("Apple™", version=1)
    ('Apple ™  free', 'Apple™')
    """
    text = text.translate(DRAWING_HINTS)
    for pattern, replacement in RESPELLINGS.items() if version > 1 and not text.isascii() else ():
        text = re.sub(pattern, replacement, text)
    return text


def in_form(form: Literal["NFKC", "NFKD"], text: str) -> str:
    """Put a text in one of Unicode's normal forms: composed, or decomposed.

    >>> len(in_form("NFKC", "é")), len(in_form("NFKD", "é"))
    (1, 2)
    """
    cuts = [run.end() for run in re.finditer(LONG_RUN, text)] if len(text) > 500 else []
    pieces = zip([0, *cuts], [*cuts, len(text)])
    return "".join(unicodedata.normalize(form, text[start:end]) for start, end in pieces)


@lru_cache(maxsize=1 << 16)
def kind(character: str) -> str:
    """Name a character's kind: word, unspaced, mark, joiner, emoji, flag or punctuation.

    >>> [kind(character) for character in "a猫👍! "]
    ['w', 'u', 'e', 'p', ' ']
    """
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    if category[0] == "M" or name.startswith("EMOJI MODIFIER"):
        return "m"  # An accent, a vowel sign or a skin tone belongs to what it follows.
    if name in ("ZERO WIDTH JOINER", "ZERO WIDTH NON-JOINER"):
        return "j"
    if category[0] in "LN":
        return "u" if category != "Nd" and name.startswith(UNSPACED_SCRIPTS) else "w"
    if category == "So":
        return "f" if name.startswith("REGIONAL INDICATOR") else "e"
    return "p" if category[0] in "PS" else " "


def characters_and_pairs(run: str) -> list[str]:
    """List the characters of an unspaced run, each with its marks, then adjacent pairs.

    >>> characters_and_pairs("很好看")
    ['很', '好', '看', '很好', '好看']
    """
    spans = re.finditer(".m*", "".join(map(kind, run)))
    characters = [run[span.start() : span.end()] for span in spans]
    return characters + [left + right for left, right in zip(characters, characters[1:])]


def without(stop_words: Container[str], tokens: Iterable[str]) -> list[str]:
    """Drop the stop words: words too common to tell one class from another.

    >>> without(ENGLISH_STOP_WORDS, tokenize("This is not a good film"))
    ['not', 'good', 'film']
    """
    warn_if_text(tokens)
    return [token for token in tokens if token not in stop_words]


def warn_if_text(tokens: Iterable[str]) -> None:
    """Catch a common slip: a str passes for a list of tokens, each of one character.

    >>> warn_if_text(tokenize("my dog"))
    """
    if isinstance(tokens, str):
        warnings.warn("got a str, so each character is a term; tokenize it first", stacklevel=3)


# Negations are left out on purpose: "not good" must not become "good".
ENGLISH_STOP_WORDS = frozenset(
    """a about also am an and are as at be been being by did do does for from had has have
    he her here him his i if in into is it its me my of on or our she so than that the their
    them then there these they this those to too us was we were with you your""".split()
)
