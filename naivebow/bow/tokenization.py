"""Cut a text into tokens, in any script and with no dictionary.

Each character is given a kind, written as one letter. A text then has a shape,
and a small pattern over the shape says where the tokens are:

    text    buy 2 手机!
    shape   www w uup
"""

import re
import unicodedata
from collections.abc import Container, Iterable

from naivebow.bow.spelling import fold_case, in_form, respell
from naivebow.support import takes_tokens

# w: a letter or digit, u: one with no spaces round it, m: a mark, j: a joiner,
# e: an emoji, f: half of a flag, p: punctuation.
TOKEN_SHAPES = r"""
    (?P<word>         w (?: j* [wm] )* )
  | (?P<unspaced>     u [um]* )
  | (?P<emoji>        ff? | e m* (?: j e m* )* )
  | (?P<punctuation>  p )
"""


def tokenize(text: str, *, lowercase: bool = True, punctuation: bool = False) -> list[str]:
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
    return cut(normalize(text, lowercase=lowercase), punctuation=punctuation)


def normalize(text: str, *, lowercase: bool = True) -> str:
    """Give one spelling to texts that read the same: Unicode's form NFKC, in lower case.

    >>> normalize("Straße ① don’t")
    "strasse 1 don't"
    """
    text = in_form("NFKC", respell(text))
    if not lowercase:
        return text
    return in_form("NFKC", fold_case(text))  # Folding can part a letter from its accent.


def cut(text: str, *, punctuation: bool = False) -> list[str]:
    """Cut a text into its words, and each unspaced run into its characters and their pairs.

    >>> cut("buy 2 手机!")
    ['buy', '2', '手', '机', '手机']
    """
    tokens = []
    for piece in words_and_runs(text, punctuation=punctuation):
        tokens += characters_and_pairs(piece) if kind(piece[0]) == "u" else [piece]
    return tokens


def words_and_runs(text: str, *, punctuation: bool = False) -> list[str]:
    """Find the pieces of a text by its shape. A run of unspaced characters is one piece.

    >>> words_and_runs("buy 2 手机!")
    ['buy', '2', '手机']
    """
    shape = "".join(kind(character) for character in text)
    pieces = []
    for match in re.finditer(TOKEN_SHAPES, shape, re.VERBOSE):
        if punctuation or match.lastgroup != "punctuation":
            pieces.append(text[match.start() : match.end()])
    return pieces


UNSPACED_SCRIPTS = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")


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
    """List the characters of an unspaced run, and then its adjacent pairs.

    >>> characters_and_pairs("很好看")
    ['很', '好', '看', '很好', '好看']
    """
    singles = characters(run)
    return singles + [singles[i] + singles[i + 1] for i in range(len(singles) - 1)]


def characters(run: str) -> list[str]:
    """List the characters of an unspaced run. A vowel sign or a tone mark stays with its letter.

    >>> characters("ดีมาก")
    ['ดี', 'ม', 'า', 'ก']
    """
    found: list[str] = []
    for character in run:
        if found and kind(character) == "m":
            found[-1] += character
        else:
            found.append(character)
    return found


@takes_tokens
def without(stop_words: Container[str], tokens: Iterable[str]) -> list[str]:
    """Drop the stop words: words too common to tell one class from another.

    >>> without(ENGLISH_STOP_WORDS, tokenize("This is not a good film"))
    ['not', 'good', 'film']
    """
    return [token for token in tokens if token not in stop_words]


# Negations are left out on purpose: "not good" must not become "good".
ENGLISH_STOP_WORDS = frozenset(
    """a about also am an and are as at be been being by did do does for from had has have
    he her here him his i if in into is it its me my of on or our she so than that the their
    them then there these they this those to too us was we were with you your""".split()
)
