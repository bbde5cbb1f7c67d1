"""From the terms to each class's score."""

from __future__ import annotations

from bisect import bisect
from functools import lru_cache

from naivebow.bayes.scoring import with_ties
from naivebow.bayes.stacking import damped
from naivebow.bow.tfidf import sublinear_bag, tfidf
from naivebow.bow.vectors import bag_of_words, normalized_set, set_of_words
from naivebow.engine.analysis import has_a_word
from naivebow.export.template.model import (
    BIASES,
    DAMPING,
    DEFAULT_WEIGHTS,
    IDF,
    LOG_PRIORS,
    NEEDS,
    NORM,
    SUBLINEAR_TF,
    TABLE,
    WITHOUT_EVIDENCE,
)


def log_scores(terms: list[str]) -> list[float]:
    """For each class c: bias[c] + the sum over the known terms t of x[t] * weight[t][c]."""
    if NEEDS.prior_alone:
        if not knows_any(terms):
            return list(LOG_PRIORS)
    if NEEDS.bag:
        vector = bag_of_words(terms)
    if NEEDS.set:
        vector = set_of_words(terms)
    if NEEDS.normalized_set:
        vector = normalized_set(terms)
    if NEEDS.sublinear_bag:
        vector = sublinear_bag(terms)
    if NEEDS.tfidf:
        idf = {term: float(found) for term in vector if (found := look_up(IDF, term))}
        vector = tfidf(vector, idf, sublinear=SUBLINEAR_TF, norm=NORM)
    sums, known = list(BIASES), 0.0
    for term, x in vector.items():
        row = row_of(term)
        if row is not None:
            known += x
            for c, weight in row:
                sums[c] += x * weight
    sums = [total + known * weight for total, weight in zip(sums, DEFAULT_WEIGHTS)]
    if NEEDS.damping:
        known_terms = sum(row_of(term) is not None for term in vector)
        return damped(with_ties(sums), WITHOUT_EVIDENCE, known_terms, DAMPING)
    else:
        return with_ties(sums)


def knows_any(terms: list[str]) -> bool:
    """Whether any word of the document is in the table."""
    if NEEDS.more_than_punctuation:
        return any(row_of(term) is not None and has_a_word(term) for term in terms)
    else:
        return any(row_of(term) is not None for term in terms)


@lru_cache(maxsize=50_000)
def row_of(term: str) -> list[tuple[int, float]] | None:
    """A term's pairs of a class's number and a weight, or None if the term is unknown."""
    found = look_up(TABLE, term)
    if found is None:
        return None
    cells = found.split()
    return list(zip(map(int, cells[::2]), map(float, cells[1::2])))


def look_up(pages: tuple[str, ...], term: str) -> str | None:
    """The rest of a term's line. A binary search finds its page."""
    key = line_start(term)
    page = pages[bisect(pages, key + "~") - 1]  # "~" sorts after every number.
    start = page.find(key)
    if start < 0:
        return None
    start += len(key)
    return page[start : page.find("\n", start)]


def line_start(term: str) -> str:
    """How a term's line starts. A tab or a newline inside the term is spelled out."""
    term = term.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n")
    return f"\n{term}\t"
