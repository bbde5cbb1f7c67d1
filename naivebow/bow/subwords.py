"""Subwords: short pieces of a word, which it shares with its other forms and its misspellings.

A model that has learned "refund" knows nothing about "refunded" or "refnud". But all three start
with the same letters. So we also count each word's character 4-grams, as fastText does.
"""

import unicodedata

from naivebow.bow.ngrams import char_ngrams
from naivebow.bow.tokenization import kind

SIZE = 4  # Shorter pieces are in too many words, and longer ones are in too few.
MARK = "##"  # It keeps the subword "here" of "where" apart from the word "here".


def subwords(word: str) -> list[str]:
    """List the character 4-grams of a word. "<" and ">" show where it starts and ends.

    >>> subwords("refund")
    ['##<ref', '##refu', '##efun', '##fund', '##und>']

    A word of one or two letters has none. Nor has Chinese, where each character has a meaning:

    >>> subwords("to"), subwords("电影院")
    ([], [])
    """
    if len(word) < SIZE - 1 or kind(word[0]) == "e" or any(map(_is_chinese, word)):
        return []
    return [MARK + piece for piece in char_ngrams(f"<{word}>", SIZE, SIZE)]


def is_subword(term: str) -> bool:
    """Tell a subword from the other terms.

    >>> is_subword("##fund"), is_subword("fund")
    (True, False)
    """
    return term.startswith(MARK) and len(term) == len(MARK) + SIZE


def _is_chinese(character: str) -> bool:
    return unicodedata.name(character, "").startswith("CJK")
