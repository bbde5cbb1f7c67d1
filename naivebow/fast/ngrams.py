"""The lesson's n-grams. Each size is made from the one before, by `map`, which loops in C."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import chain, repeat
from operator import add, itemgetter

from naivebow.bow import ngrams as plain
from naivebow.bow import subwords as lesson
from naivebow.bow.tokenization import characters, kind
from naivebow.engine.backend import Ngrams
from naivebow.fast.remembered import Remembered

_kind = Remembered(kind).__getitem__
_first = itemgetter(0)


def word_ngrams(tokens: list[str], low: int, high: int) -> list[str]:
    """
    >>> word_ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    """
    grams, terms = tokens, list(tokens) if low == 1 else []
    for n in range(2, min(high, len(tokens)) + 1):
        grams = list(map(" ".join, zip(grams, tokens[n - 1 :])))
        if n >= low:
            terms += grams
    return terms


def ngrams_by_character(pieces: list[str], low: int, high: int) -> list[str]:
    """
    >>> ngrams_by_character(["电影", "ok"], 1, 2)
    ['电', '影', 'ok', '电影', '影 ok']
    """
    if "".join(pieces).isascii() or "u" not in map(_kind, map(_first, pieces)):
        return word_ngrams(pieces, low, high)
    units: list[str] = []
    for piece in pieces:
        start = len(units)
        if _kind(piece[0]) == "u":
            units += piece if piece.isalpha() else characters(piece)  # A mark is no letter.
        else:
            units.append(piece)
        units[start] = " " + units[start]
    return _extended(list(map(str.lstrip, units, repeat(" "))), units, low, high)


def char_ngrams(text: str, low: int, high: int) -> list[str]:
    """
    >>> char_ngrams("a cat", 3, 3)
    ['a c', ' ca', 'cat']
    """
    characters = list(re.sub(r"\s\s+", " ", text))
    return _extended(characters, characters, low, high)


TWINS: dict[Ngrams, Ngrams] = {
    plain.word_ngrams: word_ngrams,
    plain.ngrams_by_character: ngrams_by_character,
    plain.char_ngrams: char_ngrams,
}


def _extended(grams: list[str], units: list[str], low: int, high: int) -> list[str]:
    """Start with the 1-grams, and add the next unit to each, again and again."""
    terms = grams[:] if low == 1 else []
    for n in range(2, min(high, len(units)) + 1):
        grams = list(map(add, grams, units[n - 1 :]))
        if n >= low:
            terms += grams
    return terms


@cache
def all_subwords(of_word: Callable[[str], list[str]]) -> Callable[[list[str]], Iterable[str]]:
    """The function from some words to all their subwords. Each word's are remembered."""
    remembered = Remembered(partial(_subwords, of_word)).__getitem__
    return lambda words: chain.from_iterable(map(remembered, words))


def _subwords(of_word: Callable[[str], list[str]], word: str) -> list[str]:
    if "一" <= word[:1] <= "鿿":
        return []
    if not (word.isalnum() and max(word) < "\u2e80"):  # Chinese and Korean start there.
        return of_word(word)
    if len(word) < lesson.SIZE - 1:
        return []
    word, size = f"<{word}>", lesson.SIZE
    return [lesson.MARK + word[i : i + size] for i in range(len(word) - size + 1)]
