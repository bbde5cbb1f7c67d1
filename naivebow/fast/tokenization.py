"""The lesson's tokens, several times as fast, in any script.

Most characters are their own normal form, and need only be split at spaces. So:

1. Each run of other characters, such as a capital, a curly quote or an emoji, is replaced by
   what the lesson makes of it, with spaces round its tokens. That is remembered for next time.
2. One `bytes.translate` does the same for ASCII.
3. One `split` cuts the tokens. Unspaced runs get their characters and pairs.

That is wrong where a character's token depends on its neighbours, as when a mark composes with
its letter. Such a text is cut word by word by the lesson's steps, and that is remembered too.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, partial
from itertools import chain, filterfalse
from operator import add
from typing import Any, Callable

from naivebow.bow.spelling import DRAWING_HINTS, RESPELLINGS, fold_case
from naivebow.bow.tokenization import TOKEN_SHAPES, kind, normalize
from naivebow.engine.backend import Analyzer
from naivebow.fast import alphabet
from naivebow.fast.alphabet import HARD, Alphabet
from naivebow.fast.remembered import Remembered

EMOJI_JOINER = "\ufffe"  # No character. It stands for a joiner that needs no more checking.
JOINED_LENGTH = 1500  # Characters.

_KINDS = Remembered[int, str](lambda code: kind(chr(code)))  # A table for `str.translate`.
_is_composed = partial(unicodedata.is_normalized, "NFC")


@cache
def tokenizer(lowercase: bool, punctuation: bool, whole_runs: bool = False) -> Analyzer:
    """`tokenize` with these options; or `words_and_runs` of the normal text.

    >>> tokenizer(True, False)("Buy 手机!")
    ['buy', '手', '机', '手机']
    """
    return Tokenizer(lowercase, punctuation, whole_runs).tokens


def joined(texts: Sequence[Any], analyze: Analyzer) -> Sequence[Any]:
    """Fewer, longer texts that give the same terms in all, if `analyze` is a tokenizer of ours.

    Much of a short text's cost is in the calls. ASCII is kept apart, since it is quicker.
    """
    if len(texts) < 4 or not isinstance(getattr(analyze, "__self__", None), Tokenizer):
        return texts
    step = 1 + JOINED_LENGTH * len(texts) // (1 + sum(map(len, texts)))
    groups = [*filter(str.isascii, texts)], [*filterfalse(str.isascii, texts)]
    return [" ".join(group[i : i + step]) for group in groups for i in range(0, len(group), step)]


class Tokenizer:
    """The tables for one choice of `tokenize`'s options."""

    def __init__(self, lowercase: bool, punctuation: bool, whole_runs: bool) -> None:
        self.lowercase, self.punctuation, self.whole_runs = lowercase, punctuation, whole_runs
        kept_kinds = "wp" if punctuation else "w"
        characters = bytes(range(128)).decode()
        if lowercase:  # That is all that `normalize` does to ASCII.
            characters = characters.lower()
        kept = "".join(c if kind(c) in kept_kinds else " " for c in characters)
        self.ascii_table = bytes.maketrans(bytes(range(128)), kept.encode())
        self.padded = {ord(c): (c.encode(), f" {c} ".encode()) for c in kept if kind(c) == "p"}
        self.unpadded = bytes(code for code in range(256) if code not in self.padded)
        self.replacement = Remembered(self._replacement).__getitem__
        self.tokens_of_word = Remembered(self._tokens_of_word).__getitem__

    def tokens(self, text: str) -> list[str]:
        """The three steps above."""
        normal = text
        if not text.isascii():
            parts = (alphabet.latest or alphabet.covering("")).split_at_others(text)
            if len(parts) > 1:
                parts[1::2] = map(self.replacement, parts[1::2])
                normal = "".join(parts)
        content = normal.encode().translate(self.ascii_table)
        if self.punctuation:
            for code in set(content.translate(None, self.unpadded)):
                content = content.replace(*self.padded[code])
        normal = content.decode()
        if normal.isascii():
            return normal.split()
        # Step 1 may have grown the alphabet, so take the latest again.
        return self._cut(text, normal, alphabet.latest or alphabet.covering(""))

    def _cut(self, text: str, normal: str, known: Alphabet) -> list[str]:
        if known.is_simple(normal):
            return normal.replace(EMOJI_JOINER, "\u200d").split()
        is_spaced = known.is_spaced(normal)
        if is_spaced or not _is_hard(normal, known):
            normal = normal.replace(EMOJI_JOINER, "\u200d")
            words = normal.split()
            # Each word alone, since one that is slow to check would slow the check of a whole text.
            if not known.has_mark_after_ascii(" " + normal) and all(map(_is_composed, words)):
                if is_spaced or not known.has_unspaced(normal):
                    return words
                if self.whole_runs:
                    return list(map("".join, known.runs_and_words(normal)))
                return _with_pairs(normal, known)
        return list(chain.from_iterable(map(self.tokens_of_word, text.split())))

    def _normalize(self, word: str) -> str:
        """The lesson's `normalize`. Most words need none of its tables."""
        if len(word) > 500 or _needs_respelling()(word):
            return normalize(word, lowercase=self.lowercase)
        word = unicodedata.normalize("NFKC", word)
        folded = fold_case(word) if self.lowercase else word
        return word if folded == word else unicodedata.normalize("NFKC", folded)

    def _tokens_of_word(self, word: str) -> list[str]:
        """The lesson's own steps, with each character's kind remembered."""
        word = self._normalize(word)
        shape = word.translate(_KINDS)
        if not shape.strip("w"):
            return word.split()
        tokens = []
        for match in re.finditer(TOKEN_SHAPES, shape, re.VERBOSE):
            piece = word[match.start() : match.end()]
            if match.lastgroup == "unspaced" and not self.whole_runs:
                characters = [piece[m.start() : m.end()] for m in re.finditer(".m*", match.group())]
                tokens += characters
                tokens += map(add, characters, characters[1:])
            elif match.lastgroup != "punctuation" or self.punctuation:
                tokens.append(piece)
        return tokens

    def _replacement(self, run: str) -> str:
        """The run's normal form, as it would be cut between two letters."""
        normal = self._normalize(f"00{run}0")
        shape = normal.translate(_KINDS)
        if not shape.strip("w") and normal.startswith("00") and "\u0345" not in run:  # A word.
            alphabet.covering(run + normal)
            return normal[2:-1]
        if _depends_on_neighbours(run, normal, shape):
            return HARD
        pieces, end = [], 0
        for match in re.finditer(TOKEN_SHAPES, shape, re.VERBOSE):
            piece = normal[match.start() : match.end()]
            if match.lastgroup in ("word", "unspaced"):
                pieces.append(piece if match.start() == end else " " + piece)
            elif match.lastgroup == "emoji" or self.punctuation:
                pieces.append(f" {piece} ".replace("\u200d", EMOJI_JOINER))
            else:
                pieces.append(" ")
            end = match.end()
        return "".join(pieces)[2:-1]


def _depends_on_neighbours(run: str, normal: str, shape: str) -> bool:
    """`normal` is the run's normal form between "00" and "0", and `shape` is its shape."""
    known = alphabet.covering(run + normal)
    # U+0345 is a mark that folds to a letter, so the order of the marks round it matters.
    if not normal.startswith("00") or "\u0345" in run:
        return True
    # A capital is for a character that the alphabet does not list as a mark or as unspaced.
    listed = "".join(
        letter if known.has_marks(c) or known.has_unspaced(c) else letter.upper()
        for c, letter in zip(normal, shape)
    )
    return bool(re.search("U|(^WW|u)m*M", listed))


@cache
def _needs_respelling() -> Callable[[str], object]:
    hints = "".join(map(chr, DRAWING_HINTS))
    return re.compile("|".join([f"[{hints}]", *RESPELLINGS])).search


def _is_hard(normal: str, known: Alphabet) -> bool:
    """Whether some run could not be replaced, or some joiner is not inside a word."""
    if HARD in normal:
        return True
    if "\u200c" not in normal and "\u200d" not in normal:
        return False
    at_an_end = re.search(" [\u200c\u200d]|[\u200c\u200d] ", f" {normal} ")
    return bool(at_an_end or known.has_unspaced(normal))


def _with_pairs(normal: str, known: Alphabet) -> list[str]:
    tokens, has_marks = [], known.has_marks(normal)
    for run, word in known.runs_and_words(normal):
        if word:
            tokens.append(word)
        else:
            characters = known.characters_with_marks(run) if has_marks else list(run)
            tokens += characters
            tokens += map(add, characters, characters[1:])
    return tokens


_WORD_BYTES = re.sub(rb"\W", b" ", bytes(range(256)))
_is_one_character = frozenset(map(chr, range(128))).__contains__


def sklearn_words(text: str) -> list[str]:
    """`re.findall(SKLEARN_PATTERN, text)`.

    >>> sklearn_words("plan B_2 or C")
    ['plan', 'B_2', 'or']
    """
    if not text.isascii():
        return re.findall(r"\w\w+", text)  # A greedy match ends at a boundary anyway.
    words = text.encode().translate(_WORD_BYTES).decode().split()
    return list(filterfalse(_is_one_character, words))
