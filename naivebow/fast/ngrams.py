"""The lesson's n-grams. Each size is made from the one before, by `map`, which loops in C."""

from __future__ import annotations

import re
from operator import add


def word_ngrams(tokens: list[str], low: int, high: int) -> list[str]:
    """
    >>> word_ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    """
    runs, terms = tokens, list(tokens) if low == 1 else []
    for n in range(2, min(high, len(tokens)) + 1):
        runs = list(map(" ".join, zip(runs, tokens[n - 1 :])))
        if n >= low:
            terms += runs
    return terms


def char_ngrams(text: str, low: int, high: int) -> list[str]:
    """
    >>> char_ngrams("a cat", 3, 3)
    ['a c', ' ca', 'cat']
    """
    characters = list(re.sub(r"\s\s+", " ", text))
    runs, terms = characters, list(characters) if low == 1 else []
    for n in range(2, min(high, len(characters)) + 1):
        runs = list(map(add, runs, characters[n - 1 :]))
        if n >= low:
            terms += runs
    return terms


def char_ngrams_in_words(text: str, low: int, high: int) -> list[str]:
    """
    >>> char_ngrams_in_words("a cat", 4, 4)
    [' a ', ' cat', 'cat ']
    """
    terms = []
    for word in text.split():
        padded = f" {word} "
        terms += char_ngrams(padded, low, high) or [padded]
    return terms
