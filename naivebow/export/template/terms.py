"""From a text to its terms."""

import re
from functools import lru_cache

from naivebow.bow.ngrams import (
    char_ngrams,
    char_ngrams_in_words,
    ngrams_by_character,
    with_boundaries,
    word_ngrams,
)
from naivebow.bow.spelling import only_ascii, respell, without_accents
from naivebow.bow.subwords import four_grams, subwords
from naivebow.bow.tokenization import cut, normalize, without, words_and_runs
from naivebow.engine.old_tokenizer import normalize_1
from naivebow.export.template.model import (
    LONGEST_NGRAM,
    LOWERCASE,
    NEEDS,
    PUNCTUATION,
    SHORTEST_NGRAM,
    STOP_WORDS,
    TOKEN_PATTERN,
)


def terms_of(text: str) -> list[str]:
    """The terms that the model sees in a text."""
    if not isinstance(text, str):
        raise TypeError(f"a text is {type(text).__name__}; pass a str, or '' for a missing text")
    if NEEDS.lowering:
        text = text.lower()
    if NEEDS.respelling:
        text = respell(text)
    if NEEDS.no_accents:
        text = without_accents(text)
    if NEEDS.only_ascii:
        text = only_ascii(text)
    if NEEDS.characters:
        return char_ngrams(text, SHORTEST_NGRAM, LONGEST_NGRAM)
    elif NEEDS.characters_in_words:
        return char_ngrams_in_words(text, SHORTEST_NGRAM, LONGEST_NGRAM)
    else:
        tokens = tokens_of(text)
        if NEEDS.stop_words:
            tokens = without(STOP_WORDS, tokens)
        if NEEDS.boundaries:
            terms = with_boundaries(ngrams_of, tokens, SHORTEST_NGRAM, LONGEST_NGRAM)
        elif NEEDS.ngrams:
            terms = ngrams_of(tokens, SHORTEST_NGRAM, LONGEST_NGRAM)
        else:
            terms = list(tokens)
        if NEEDS.by_character:
            if NEEDS.stop_words:
                terms = without(STOP_WORDS, terms)
        if NEEDS.subwords:
            for token in tokens:
                terms += subwords_of(token)
        return terms


def tokens_of(text: str) -> list[str]:
    """Cut a text into its tokens."""
    if NEEDS.pattern:
        return re.findall(TOKEN_PATTERN, text)
    elif NEEDS.by_character:
        return words_and_runs(normalize(text, lowercase=LOWERCASE), punctuation=PUNCTUATION)
    elif NEEDS.first_tokenizer:
        return cut(normalize_1(text, LOWERCASE), punctuation=PUNCTUATION)
    else:
        return cut(normalize(text, lowercase=LOWERCASE), punctuation=PUNCTUATION)


def ngrams_of(tokens: list[str], low: int, high: int) -> list[str]:
    """List the n-grams of some tokens."""
    if NEEDS.by_character:
        return ngrams_by_character(tokens, low, high)
    else:
        return word_ngrams(tokens, low, high)


@lru_cache(maxsize=20_000)
def subwords_of(word: str) -> list[str]:
    """A word's subwords, which are remembered."""
    if NEEDS.korean_letters:
        return subwords(word)
    else:
        return four_grams(word)
