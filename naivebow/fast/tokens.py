"""The lesson's tokens, several times as fast, in any script.

Most characters are their own normal form, and need only be split at spaces. So:

1. Each run of other characters, such as a capital, a curly quote or an emoji, is replaced by
   what the lesson makes of it, with spaces round its tokens. That is remembered for next time.
2. One `bytes.translate` does the same for ASCII.
3. One `split` cuts the tokens. Unspaced runs get their characters and pairs.

Where that cannot be trusted, as with a mark that composes with its neighbour, the lesson cuts
the text word by word, and that is remembered too.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, filterfalse
from operator import add
from typing import Any, Callable
from unicodedata import is_normalized

from ..bow.tokenization import TOKEN_SHAPES, kind, normalize, tokenize
from .alphabet import ALPHABET, TANGLED
from .memo import Memo

Analyzer = Callable[[str], list[str]]

EMOJI_JOINER = "\ufffe"  # No character. It stands for a joiner that needs no more checking.
JOINED_LENGTH = 1500  # Characters.
ASCII_SAMPLE = "The cats aren't a_b x-ray, 3.14 I/O @me running internationalization!"
SAMPLE = f"{ASCII_SAMPLE} Déjà l’été, 很好看a 👍🏽👍 café\u0316s"
SKLEARN_PATTERN = r"(?u)\b\w\w+\b"

_is_composed = partial(is_normalized, "NFC")


@cache
def tokenizer(lowercase: bool, punctuation: bool, version: int) -> Analyzer | None:
    """The shortcut for these options, if it agrees with the lesson.

    >>> tokenizer(True, False, 2)("Buy 手机!")
    ['buy', '手', '机', '手机']
    """
    try:
        quick = _Tokenizer(lowercase, punctuation, version)
    except (TypeError, ValueError):  # An edited lesson may not keep ASCII to itself.
        return None
    return quick.tokens if quick.tokens(ASCII_SAMPLE) == quick.plain(ASCII_SAMPLE) else None


def joined(texts: Sequence[Any], analyze: Analyzer) -> Sequence[Any]:
    """Fewer, longer texts that give the same terms in all, if `analyze` is a tokenizer of ours.

    Much of a short text's cost is in the calls. ASCII is kept apart, since it is quicker.
    """
    if len(texts) < 4 or not isinstance(getattr(analyze, "__self__", None), _Tokenizer):
        return texts
    step = 1 + JOINED_LENGTH * len(texts) // (1 + sum(map(len, texts)))
    groups = [*filter(str.isascii, texts)], [*filterfalse(str.isascii, texts)]
    return [" ".join(own[i : i + step]) for own in groups for i in range(0, len(own), step)]


class _Tokenizer:
    def __init__(self, lowercase: bool, punctuation: bool, version: int) -> None:
        self.plain = partial(
            tokenize, lowercase=lowercase, punctuation=punctuation, version=version
        )
        self.options = lowercase, punctuation, version
        self.is_trusted: bool | None = None
        self.normalize = partial(normalize, lowercase=lowercase, version=version)
        characters = self.normalize(bytes(range(128)).decode())
        kept = "".join(c if kind(c) in ("wp" if punctuation else "w") else " " for c in characters)
        self.table = bytes.maketrans(bytes(range(128)), kept.encode())
        self.padded = {ord(c): (c.encode(), f" {c} ".encode()) for c in kept if kind(c) == "p"}
        self.unpadded = bytes(code for code in range(256) if code not in self.padded)
        self.replacement = Memo(self._replacement).__getitem__
        self.of_word = Memo[str, list[str]](self.plain).__getitem__

    def tokens(self, text: str) -> list[str]:
        normal = text
        if not text.isascii():
            if not (self.is_trusted or self._earns_trust()):
                return self.plain(text)
            if len(parts := ALPHABET.odd(text)) > 1:
                parts[1::2] = map(self.replacement, parts[1::2])
                normal = "".join(parts)
        content = normal.encode().translate(self.table)
        if self.padded:
            for code in set(content.translate(None, self.unpadded)):
                content = content.replace(*self.padded[code])
        normal = content.decode()
        if normal.isascii():
            return normal.split()
        if ALPHABET.is_simple(normal):
            return normal.replace(EMOJI_JOINER, "\u200d").split()
        is_spaced = ALPHABET.is_spaced(normal)
        is_sound = is_spaced or _is_untangled(normal)
        normal = normal.replace(EMOJI_JOINER, "\u200d")
        words = normal.split()
        # One word that is hard to check would slow the check of a whole text.
        if not (is_sound and all(map(_is_composed, words))) or ALPHABET.has_loose_mark(
            " " + normal
        ):
            return [*chain.from_iterable(map(self.of_word, text.split()))]
        if is_spaced or not ALPHABET.has_unspaced(normal):
            return words
        tokens, has_marks = [], ALPHABET.has_marks(normal)
        for run, word in ALPHABET.pieces(normal):
            if word:
                tokens.append(word)
            else:
                characters = ALPHABET.with_marks(run) if has_marks else [*run]
                tokens += characters
                tokens += map(add, characters, characters[1:])
        return tokens

    def _earns_trust(self) -> bool:
        """Put off until a text needs it, since it takes the alphabet some milliseconds."""
        if self.is_trusted is None:
            ALPHABET.learn(SAMPLE)
            twin = _Tokenizer(*self.options)
            twin.is_trusted = True
            self.is_trusted = twin.tokens(SAMPLE) == self.plain(SAMPLE)
        return self.is_trusted

    def _replacement(self, run: str) -> str:
        """The run's normal form, as it would be cut between two letters."""
        normal = self.normalize(f"00{run}0")
        shape = "".join(map(kind, normal))
        ALPHABET.learn(run + normal)
        known = ALPHABET.has_marks, ALPHABET.has_unspaced
        strays = "".join(
            k if any(has(c) for has in known) else k.upper() for c, k in zip(normal, shape)
        )
        # U+0345 is a mark that folds to a letter, so the order of the marks round it matters.
        if not normal.startswith("00") or "\u0345" in run or re.search("U|(^WW|u)m*M", strays):
            return TANGLED
        pieces, end = [], 0
        for match in re.finditer(TOKEN_SHAPES, shape, re.VERBOSE):
            piece, gap = normal[match.start() : match.end()], " " * (match.start() > end)
            if match.lastgroup in ("word", "unspaced"):
                pieces.append(gap + piece)
            elif match.lastgroup == "emoji" or self.padded:
                pieces.append(f" {piece} ".replace("\u200d", EMOJI_JOINER))
            else:
                pieces.append(" ")
            end = match.end()
        return "".join(pieces)[2:-1]


def _is_untangled(normal: str) -> bool:
    """Whether every run could be replaced, and every joiner is inside a word."""
    if "\u200c" in normal or "\u200d" in normal:
        if ALPHABET.has_unspaced(normal) or re.search(
            " [\u200c\u200d]|[\u200c\u200d] ", f" {normal} "
        ):
            return False
    return TANGLED not in normal


def finder(pattern: str) -> Analyzer | None:
    """The shortcut for `re.findall` with this pattern, if there is one.

    >>> finder(SKLEARN_PATTERN)("plan B_2 or C")
    ['plan', 'B_2', 'or']
    """
    return _sklearn_words if pattern == SKLEARN_PATTERN else None


_WORD_BYTES = bytes(
    c if c < 128 and (chr(c).isalnum() or c == ord("_")) else 32 for c in range(256)
)
_is_one_character = frozenset(map(chr, range(128))).__contains__


def _sklearn_words(text: str) -> list[str]:
    if not text.isascii():
        return re.findall(r"\w\w+", text)  # A greedy match ends at a boundary anyway.
    return [*filterfalse(_is_one_character, text.encode().translate(_WORD_BYTES).decode().split())]
