"""TF-IDF: weigh a term up for being frequent here, and down for being frequent everywhere.

x[t] = tf(t) * idf(t), and then x is scaled to length 1
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from naivebow.bow.vectors import Vector, bag_of_words, unit


def term_frequency(bag: Vector, *, sublinear: bool = False) -> Vector:
    """tf = n, the raw count; or 1 + ln(n), since a tenth mention says less than the first.

    >>> tf = term_frequency({"tea": 1, "milk": 3}, sublinear=True)
    >>> tf["tea"], round(tf["milk"], 4)  # 1 + ln(1), 1 + ln(3)
    (1.0, 2.0986)
    """
    if sublinear:
        return {term: 1 + math.log(n) for term, n in bag.items() if n}
    return bag


def sublinear_bag(terms: Iterable[str]) -> dict[str, float]:
    """1 + ln(n) for each term, scaled to length 1. It suits long texts, and needs no idf.

    >>> x = sublinear_bag(["tea", "milk", "milk", "milk"])
    >>> round(x["tea"], 2), round(x["milk"], 2)  # 1 and 2.0986, divided by 2.3247
    (0.43, 0.9)
    """
    return unit(term_frequency(bag_of_words(terms), sublinear=True))


def inverse_document_frequency(df: float, documents: float, *, smooth: bool = True) -> float:
    """idf = ln(documents / df) + 1.

    Smoothing imagines one more document that holds every term, so df is never 0. The
    final + 1 keeps a term that is in every document from vanishing.

    >>> round(inverse_document_frequency(df=3, documents=4), 5)  # ln(5/4) + 1
    1.22314
    >>> inverse_document_frequency(df=4, documents=4, smooth=False)
    1.0
    """
    if smooth:
        df, documents = df + 1, documents + 1
    if not 0 < df <= documents:
        raise ValueError("idf needs a term in at least one document, and at most all; smooth it")
    return math.log(documents / df) + 1


def log10_idf(df: float, documents: float) -> float:
    """idf = log10(documents / df), as *Introduction to Information Retrieval* has it.

    A term that is in every document gets 0. There, "car" is in 18,165 of 806,791 stories:

    >>> round(log10_idf(df=18_165, documents=806_791), 2)
    1.65
    """
    if not 0 < df <= documents:
        raise ValueError("this idf needs a term in at least one document, and at most all")
    return math.log10(documents / df)


def tfidf(
    bag: Vector, idf: Mapping[str, float], *, sublinear: bool = False, norm: str | None = "l2"
) -> dict[str, float]:
    """Weigh a bag of words. Terms with no idf are unknown, and are dropped first.

    >>> idf = {"tea": 1.0, "milk": 2.0}
    >>> tfidf({"tea": 3, "milk": 2, "zebra": 9}, idf, norm=None)
    {'tea': 3.0, 'milk': 4.0}
    >>> tfidf({"tea": 3, "milk": 2, "zebra": 9}, idf)
    {'tea': 0.6, 'milk': 0.8}
    """
    tf = term_frequency(bag, sublinear=sublinear)
    weights = {term: x * idf[term] for term, x in tf.items() if term in idf}
    return weights if norm is None else unit(weights, norm)
