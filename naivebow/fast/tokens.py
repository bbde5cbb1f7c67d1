"""The lesson's tokens, several times as fast.

The trick: let one `translate` turn each character into its normal form, or into a space
if it separates tokens, and one `split` do the rest. That is right only for characters
that do not depend on their neighbours. Any other, such as a combining mark, translates
to a warning sign, and its text goes to the plain tokenizer.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import filterfalse
from operator import add

from ..bow.tokenization import kind, normalize, tokenize
from .memo import Memo

SKLEARN_PATTERN = r"(?u)\b\w\w+\b"
NEEDS_CONTEXT = "\0"

# Below U+3000 `_simplify` lets only spaced scripts through, and above it only unspaced ones.
BORDER = "\u3000"
RUNS = "([!-\u2fff]+)|([^ -\u2fff]+)"


def _simplify(code: int, punctuation: bool) -> str:
    character = chr(code)
    normal = normalize(character)
    first = unicodedata.normalize("NFKD", character)[0]
    if code > 0xFFFF or kind(first) == "m" or "\u1100" <= first <= "\u11ff" or not normal:
        return NEEDS_CONTEXT  # The range is Hangul's letters, which join into syllables.
    pieces = []
    for part in normal:
        letter = kind(part)
        if letter == " " or (letter == "p" and not punctuation):
            pieces.append(" ")
        elif letter == "p":
            pieces.append(f" {part} ")
        elif letter == ("w" if part < BORDER else "u"):
            pieces.append(part)
        else:
            return NEEDS_CONTEXT
    return "".join(pieces)


_WORDS = Memo(partial(_simplify, punctuation=False))
_WORDS_AND_PUNCTUATION = Memo(partial(_simplify, punctuation=True))
_ASCII = list(map(chr, range(128)))
_ASCII_PUNCTUATION = [
    (c, f" {c} ") for c in _ASCII if c > " " and c.isprintable() and not c.isalnum()
]
# bytes.translate is the quickest of all. Its tables must have 256 entries.
_ASCII_WORDS = bytes(ord(c.lower() if c.isalnum() else " ") for c in _ASCII) * 2
_ASCII_VISIBLE = bytes(ord(c.lower() if c.isprintable() else " ") for c in _ASCII) * 2
_ASCII_SKLEARN = bytes(ord(c if c.isalnum() or c == "_" else " ") for c in _ASCII) * 2
_ONE_CHARACTER = frozenset(_ASCII)


@cache
def tokenizer(lowercase: bool, punctuation: bool) -> Callable[[str], list[str]] | None:
    """The shortcut for these options, if it agrees with the lesson."""
    quick = words_and_punctuation if punctuation else words
    samples = "The cats don't a_b x-ray 42!", "Déjà 很好看"
    same = all(
        quick(t) == tokenize(t, lowercase=lowercase, punctuation=punctuation) for t in samples
    )
    return quick if same else None


def finder(pattern: str) -> Callable[[str], list[str]] | None:
    """The shortcut for this pattern, if there is one."""
    return sklearn_words if pattern == SKLEARN_PATTERN else None


def words(text: str) -> list[str]:
    """The same as `tokenize(text)`.

    >>> words("Buy 手机!")
    ['buy', '手', '机', '手机']
    """
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return _split(text, punctuation=False)


def words_and_punctuation(text: str) -> list[str]:
    """The same as `tokenize(text, punctuation=True)`.

    >>> words_and_punctuation("Buy now!")
    ['buy', 'now', '!']
    """
    if not text.isascii():
        return _split(text, punctuation=True)
    text = text.encode().translate(_ASCII_VISIBLE).decode()
    for mark, spaced in _ASCII_PUNCTUATION:
        if mark in text:
            text = text.replace(mark, spaced)
    return text.split()


def _split(text: str, punctuation: bool) -> list[str]:
    simple = text.translate(_WORDS_AND_PUNCTUATION if punctuation else _WORDS)
    if NEEDS_CONTEXT in simple:
        return tokenize(text, punctuation=punctuation)
    if simple.isascii():
        return simple.split()
    tokens = []
    for word, run in _compiled(RUNS).findall(simple):
        if word:
            tokens.append(word)
        else:
            characters = [*run]
            tokens += characters
            tokens += map(add, characters, characters[1:])
    return tokens


def sklearn_words(text: str) -> list[str]:
    """The same as `re.findall(SKLEARN_PATTERN, text)`.

    >>> sklearn_words("plan B_2 or C")
    ['plan', 'B_2', 'or']
    """
    if text.isascii():
        pieces = text.encode().translate(_ASCII_SKLEARN).decode().split()
        return list(filterfalse(_ONE_CHARACTER.__contains__, pieces))
    return _compiled(r"\w\w+").findall(text)  # A greedy match ends at a boundary anyway.


_compiled = lru_cache(re.compile)  # On first use, to keep the import quick.
