"""Lesson 1: from a text to a vector.

Read `tokenization`, `ngrams`, `vectors`, `vocabulary`, then `tfidf`. The others can wait.
中文导读：docs/source/bow.zh.md

>>> from naivebow.bow import bag_of_words, tokenize
>>> bag_of_words(tokenize("Tea, warm tea"))
{'tea': 2, 'warm': 1}
"""

from naivebow.bow.ngrams import char_ngrams, char_ngrams_in_words, word_ngrams
from naivebow.bow.tfidf import inverse_document_frequency, log10_idf, sublinear_bag, term_frequency
from naivebow.bow.tokenization import normalize, tokenize
from naivebow.bow.vectors import (
    bag_of_words,
    cosine,
    dense,
    dot,
    normalized_set,
    set_of_words,
    sparse,
    unit,
)
from naivebow.bow.vocabulary import Vocabulary, document_frequency

# The function `tfidf` is not here: `naivebow.bow.tfidf` is its module.
__all__ = [
    "Vocabulary",
    "bag_of_words",
    "char_ngrams",
    "char_ngrams_in_words",
    "cosine",
    "dense",
    "document_frequency",
    "dot",
    "inverse_document_frequency",
    "log10_idf",
    "normalize",
    "normalized_set",
    "set_of_words",
    "sparse",
    "sublinear_bag",
    "term_frequency",
    "tokenize",
    "unit",
    "word_ngrams",
]
