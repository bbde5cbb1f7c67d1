"""A text's TF-IDF vector, worked by hand."""

import math
from collections.abc import Iterable
from typing import Optional

from naivebow.bow import vectors, vocabulary
from naivebow.bow.tfidf import term_frequency
from naivebow.bow.vectors import Vector
from naivebow.engine import checks
from naivebow.engine.analysis import Analysis
from naivebow.engine.settings import PLAIN, choose_backend
from naivebow.engine.weighting import Tfidf
from naivebow.explain.board import Board, BoardWriter, Math, formula, fraction, name
from naivebow.render.table import Table
from naivebow.render.text import number

MAX_TERMS = 12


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
    writer, options = BoardWriter(lang), Tfidf()
    tokenize = Analysis().build(choose_backend())
    corpus = [tokenize(document) for chunk in checks.chunks(documents) for document in chunk]
    df = vocabulary.document_frequency(corpus)
    bag = vectors.bag_of_words(tokenize(checks.text(text)))
    write_tfidf(writer, bag, options, options.idf(df, len(corpus)), df, len(corpus))
    return writer.board


def write_tfidf(
    writer: BoardWriter, bag: Vector, options: Tfidf, idf: Vector, df: Optional[Vector], D: float
) -> None:
    """Write the step, for D documents. `df` is None if only the idf was imported."""
    writer.step("tfidf")
    writer.say("corpus", number(D))
    tf = term_frequency(options.bag(bag), sublinear=options.sublinear_tf)
    x = options.weigh(bag, idf, PLAIN)
    if not x:
        writer.say("none known")
        return
    raw = options._replace(norm=None).weigh(bag, idf, PLAIN)
    shown, hidden = list(x)[:MAX_TERMS], max(len(x) - MAX_TERMS, 0)
    if df is not None and options.use_idf:
        for term in shown:
            working = _idf_working(df.get(term, 0), D, options.smooth_idf, idf[term])
            writer.equation(formula(name("idf"), "(", name(term), ")"), working, number(idf[term]))
    if options.norm:
        working = _length_working([number(raw[term]) for term in shown], hidden, options.norm)
        size = vectors.length(raw.values(), options.norm)
        writer.equation(name(writer.phrase("length")), working, number(size))
    rows = [
        [t, number(tf[t]), df.get(t, 0) if df else "-", *(number(v[t]) for v in (idf, raw, x))]
        for t in shown
    ]
    writer.table(Table([writer.phrase("term"), "tf", "df", "idf", "tf*idf", "x"], rows))
    if hidden:
        writer.say("more terms", hidden)


def _idf_working(df: float, documents: float, is_smooth: bool, idf: float) -> Math:
    above, below = number(documents), number(df)
    if is_smooth:
        above, below, documents, df = f"1+{above}", f"1+{below}", 1 + documents, 1 + df
    if not math.isclose(math.log(documents / df) + 1, idf):
        return formula(number(idf))  # An edited lesson's working is not known here.
    return formula("ln(", fraction(above, below), ") + 1")


def _length_working(values: list[str], hidden: int, norm: str) -> Math:
    parts = [f"{value}^2" for value in values] if norm == "l2" else values
    total = formula(" + ".join([*parts, "..."] if hidden else parts))
    return Math(f"sqrt({total.text})", rf"\sqrt{{{total.latex}}}") if norm == "l2" else total
