"""N-grams: sequences of n words or characters. They keep a little of the order of a text."""

import re
from collections.abc import Callable

from naivebow.bow.tokenization import characters, kind
from naivebow.support import takes_tokens

START, END = "<s>", "</s>"  # The tokenizer can produce neither.


@takes_tokens
def word_ngrams(tokens: list[str], low: int, high: int) -> list[str]:
    """List every n-gram of `low` to `high` tokens, shortest first.

    >>> word_ngrams(["not", "very", "good"], 1, 2)
    ['not', 'very', 'good', 'not very', 'very good']
    """
    return [" ".join(tokens[start:end]) for start, end in _spans(len(tokens), low, high)]


def ngrams_by_character(pieces: list[str], low: int, high: int) -> list[str]:
    """List word n-grams in which each character of an unspaced run counts as one word.

    The pieces are from `words_and_runs`. Each character and each pair is then listed once:

    >>> ngrams_by_character(["电影", "ok"], 1, 2)
    ['电', '影', 'ok', '电影', '影 ok']
    """
    units = []
    for piece in pieces:
        first, *others = characters(piece) if kind(piece[0]) == "u" else [piece]
        units += [" " + first, *others]  # Only a new piece has a space before it.
    return ["".join(units[start:end]).lstrip(" ") for start, end in _spans(len(units), low, high)]


def with_boundaries(
    ngrams: Callable[[list[str], int, int], list[str]], tokens: list[str], low: int, high: int
) -> list[str]:
    """Let the n-grams take in the text's start and end. How a text opens says much about it.

    >>> with_boundaries(word_ngrams, ["who", "won"], 1, 2)
    ['who', 'won', '<s> who', 'who won', 'won </s>']
    """
    if not tokens:
        return []
    terms = ngrams([START, *tokens, END], low, high)
    if low == 1:  # On their own, these two say nothing.
        terms.remove(START)
        terms.remove(END)
    return terms


def char_ngrams(text: str, low: int, high: int) -> list[str]:
    """List every n-gram of `low` to `high` characters. Some outlast a typo or a new ending.

    >>> char_ngrams("a cat", 3, 3)
    ['a c', ' ca', 'cat']
    """
    text = re.sub(r"\s\s+", " ", text)
    return [text[start:end] for start, end in _spans(len(text), low, high)]


def char_ngrams_in_words(text: str, low: int, high: int) -> list[str]:
    """List character n-grams that stay inside one word, with a space at each of its ends.

    A word too short for any n-gram is listed whole:

    >>> char_ngrams_in_words("a cat", 4, 4)
    [' a ', ' cat', 'cat ']
    """
    terms = []
    for word in text.split():
        padded = f" {word} "
        terms += char_ngrams(padded, low, high) or [padded]
    return terms


def _spans(length: int, low: int, high: int) -> list[tuple[int, int]]:
    """Where each n-gram starts and ends."""
    if not 1 <= low <= high:
        raise ValueError(f"n-gram sizes need 1 <= low <= high, got {low} and {high}")
    sizes = range(low, min(high, length) + 1)
    return [(start, start + n) for n in sizes for start in range(length - n + 1)]
