"""N-grams: runs of n neighbours, which bring back a little of the order that a bag loses."""

from __future__ import annotations

import re

from .tokenization import warn_if_text


def word_ngrams(tokens: list[str], low: int, high: int) -> list[str]:
    """List every run of `low` to `high` tokens, shortest first.

    >>> word_ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    """
    warn_if_text(tokens)
    terms: list[str] = []
    for n in _sizes(low, high, len(tokens)):
        shifted = [tokens[shift:] for shift in range(n)]
        terms += tokens if n == 1 else map(" ".join, zip(*shifted))
    return terms


def char_ngrams(text: str, low: int, high: int) -> list[str]:
    """List every run of `low` to `high` characters. They survive typos and word endings.

    >>> char_ngrams("a cat", 3, 3)
    ['a c', ' ca', 'cat']
    """
    return _runs(re.sub(r"\s\s+", " ", text), low, high)


def _runs(text: str, low: int, high: int) -> list[str]:
    return [text[i : i + n] for n in _sizes(low, high, len(text)) for i in range(len(text) - n + 1)]


def char_ngrams_in_words(text: str, low: int, high: int) -> list[str]:
    """List character n-grams that stay inside one word, with a space at each of its ends.

    A word too short for any n-gram is listed whole:

    >>> char_ngrams_in_words("a cat", 4, 4)
    [' a ', ' cat', 'cat ']
    """
    padded = [f" {word} " for word in text.split()]
    return [term for word in padded for term in _runs(word, low, high) or [word]]


def _sizes(low: int, high: int, length: int) -> range:
    if not 1 <= low <= high:
        raise ValueError(f"n-gram sizes need 1 <= low <= high, got {low} and {high}")
    return range(low, min(high, length) + 1)
