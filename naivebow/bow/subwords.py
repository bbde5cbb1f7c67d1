"""Subwords: short pieces of a word, which it shares with its other forms.

A model that has learned "refund" knows nothing about "refunded" or "refunds". But all three start
with the same letters. So we also count each word's character 4-grams.
"""

import re
import unicodedata

from naivebow.bow.ngrams import char_ngrams
from naivebow.bow.tokenization import kind

SIZE = 4  # Shorter pieces are in too many words, and longer ones are in too few.
MARK = "##"  # It keeps the subword "here" of "where" apart from the word "here".
KOREAN_SYLLABLES = "[가-힣]+"


def subwords(word: str) -> list[str]:
    """List the 4-grams of a word's letters.

    >>> subwords("refund")
    ['##<ref', '##refu', '##efun', '##fund', '##und>']
    """
    return four_grams(letters(word))


def letters(word: str) -> str:
    """Spell each Korean syllable as its two or three letters, which is Unicode's form NFD.

    Four whole syllables would be longer than most Korean words.

    >>> len("한국"), len(letters("한국")), letters("tea")
    (2, 6, 'tea')
    """
    return re.sub(KOREAN_SYLLABLES, lambda run: unicodedata.normalize("NFD", run[0]), word)


def four_grams(word: str) -> list[str]:
    """List a word's character 4-grams. "<" and ">" show where it starts and ends.

    A word of one or two letters has none. Nor has Chinese, where each character has a meaning:

    >>> four_grams("tea"), four_grams("to"), four_grams("电影院")
    (['##<tea', '##tea>'], [], [])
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
