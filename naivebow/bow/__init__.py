"""Lesson 1: from a text to a vector.

Read `tokenization`, `ngrams`, `vocabulary`, `vectors`, then `tfidf`.
"""
