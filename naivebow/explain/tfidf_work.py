"""One document's TF-IDF, worked by hand."""

from __future__ import annotations

import math
from collections.abc import Iterable

from ..bow.tokenization import tokenize
from ..bow.vectors import Vector, bag_of_words, length
from ..bow.vocabulary import document_frequency
from ..engine import checks
from ..engine.weighting import Tfidf
from ..render.formulas import Math, formula, fraction, name
from ..render.table import Table
from ..render.text import number
from .board import Board, Chalk

MOST_TERMS = 12


def show_tfidf(text: str, documents: Iterable[str], lang: str = "en") -> Board:
    """Work out a text's TF-IDF vector, with the idf of the given documents.

    >>> print(show_tfidf("tea tea milk", ["warm tea", "milk tea"]))
    1. TF-IDF
       There are 2 documents.
       idf(tea) = ln((1+2)/(1+2)) + 1 = 1
       idf(milk) = ln((1+2)/(1+1)) + 1 = 1.40547
       length = sqrt(2^2 + 1.40547^2) = 2.44445
       term  tf  df      idf   tf*idf         x
       tea    2   2        1        2   0.81818
       milk   1   1  1.40547  1.40547  0.574962
    """
    chalk, options = Chalk(lang), Tfidf()
    corpus = [tokenize(document) for chunk in checks.chunks(documents) for document in chunk]
    df = document_frequency(corpus)
    bag = bag_of_words(tokenize(checks.text(text)))
    write_tfidf(chalk, bag, options, options.idf(df, len(corpus)), df, len(corpus))
    return chalk.board


def write_tfidf(
    chalk: Chalk, bag: Vector, options: Tfidf, idf: Vector, df: Vector | None, documents: float
) -> None:
    """Write the step. `df` is None for a model that was imported with its idf alone."""
    chalk.step("tfidf")
    chalk.say("corpus", number(documents))
    tf, x = options.tf(bag), options.weigh(bag, idf)
    if not x:
        chalk.say("none known")
        return
    raw = options._replace(norm=None).weigh(bag, idf)
    shown, hidden = list(x)[:MOST_TERMS], max(len(x) - MOST_TERMS, 0)
    for term in shown if df is not None and options.use_idf else ():
        extra, n = int(options.smooth_idf), (df or {}).get(term, 0)
        ratio = fraction("1+" * extra + number(documents), "1+" * extra + number(n))
        working = formula("ln(", ratio, ") + 1")
        if not math.isclose(math.log((extra + documents) / (extra + n)) + 1, idf[term]):
            working = formula(number(idf[term]))  # An edited lesson's working is not known here.
        chalk.equation(formula(name("idf"), "(", name(term), ")"), working, number(idf[term]))
    if options.norm:
        square = "^2" * (options.norm == "l2")
        total = formula(
            " + ".join([number(raw[t]) + square for t in shown] + ["..."] * bool(hidden))
        )
        if square:
            total = Math(f"sqrt({total.text})", rf"\sqrt{{{total.latex}}}")
        size = length(raw.values(), options.norm)
        chalk.equation(name(chalk.phrase("length")), total, number(size))
    rows = [
        [t, number(tf[t]), df.get(t, 0) if df else "-", *(number(v[t]) for v in (idf, raw, x))]
        for t in shown
    ]
    chalk.table(Table([chalk.phrase("term"), "tf", "df", "idf", "tf*idf", "x"], rows))
    if hidden:
        chalk.say("more terms", hidden)
