"""The two tables that every account of naive Bayes draws: terms by document, and by class.

The lessons show themselves with these, so their types are not imported here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from heapq import nsmallest
from itertools import zip_longest
from typing import Any

from naivebow.render.phrases import Say, phrasebook
from naivebow.render.table import Table
from naivebow.render.text import number

MAX_TERMS = 40  # About one screen of rows.
MAX_DOCUMENTS = 20  # More than any textbook example has.
MAX_CLASSES = 10  # Each class takes up to three columns.
# How a variant's counts and factors are written, by the name of its class.
NAMES = {"Complement": ("n", "1/P({t}|not {c})"), "NBSVM": ("w", "e^w({t}|{c})")}


def names_of(model: object) -> tuple[str, str]:
    """Those of the model's class, or of a class that it extends."""
    known = (NAMES[cls.__name__] for cls in type(model).__mro__ if cls.__name__ in NAMES)
    return next(known, ("n", "P({t}|{c})"))


def document_table(
    vectors: Sequence[Mapping[Any, float]],
    columns: Collection[Any],
    documents: int,
    lang: str = "en",
) -> Table:
    """A row for each of the first vectors. Of many columns, those that they use most are shown."""
    say, vectors = phrasebook(lang), vectors[:MAX_DOCUMENTS]
    used = Counter(term for vector in vectors for term in vector)
    kept = set(nsmallest(MAX_TERMS, columns, key=lambda term: -used[term]))
    terms = [term for term in columns if term in kept]
    rows = [[i, *(number(v.get(term, 0)) for term in terms)] for i, v in enumerate(vectors, 1)]
    is_whole = (len(rows), len(terms)) == (documents, len(columns))
    shown = say("some documents", len(rows), documents, len(terms), len(columns))
    return Table([f"({say('document')})", *terms], rows, note="" if is_whole else shown)


def class_table(
    counts: Any,
    model: Any = None,
    terms: Sequence[str] | None = None,
    lang: str = "en",
    *,
    first: Sequence[Any] = (),
    stacked: Any = None,
) -> Table:
    """A `Counts`, with the prior and the undivided factors of a model if one is given.

    A `stacked` table adds its SVM weights. Of many classes, it shows those that come `first`, or
    else the largest.
    """
    say, V = phrasebook(lang), len(counts.vocabulary)
    first = first or sorted(counts.labels, key=lambda c: -counts.documents[c])
    labels = sorted(first[:MAX_CLASSES])
    asked = V if terms is None else len(terms)
    terms = _commonest(counts) if terms is None else terms
    header, note = [say("term"), *labels], say("size", V)
    rows = _counts(counts, model, terms, labels, say)
    if model:
        count_name, factor_name = names_of(model)
        header[1:] = [f"{count_name}({label})" for label in labels]
        header += [factor_name.format(t="t", c=label) for label in labels]
        _add_factors(rows, model, terms, labels, say)
        note = say("sizes", V, number(model.alpha))
    if stacked:
        header += [f"w({label})" for label in labels]
        _add_svm(rows, stacked, terms, labels, say)
        note += "; a = {}, b = {}, p = {}".format(*map(number, stacked.coefficients))
    if (len(terms), len(labels)) != (asked, len(counts.documents)):
        note += " " + say("some terms", len(terms), asked, len(labels), len(counts.documents))
    return Table(header, rows, note=note)


def _commonest(counts: Any) -> list[str]:
    overall = counts.overall
    return sorted(nsmallest(MAX_TERMS, counts.vocabulary, lambda t: (-overall.get(t, 0), t)))


def _counts(
    counts: Any, model: Any, terms: Sequence[str], labels: list[Any], say: Say
) -> list[list[str]]:
    """A row for each term, and two for the totals. NBSVM shows its weights in place of counts."""
    cells = model.weights if names_of(model) == NAMES["NBSVM"] and model.weights else counts.terms
    rows = [[term, *(number(cells[c].get(term, 0)) for c in labels)] for term in terms]
    rows.append([f"({say('total')})", *(number(counts.totals[c]) for c in labels)])
    rows.append([f"({say('documents')})", *(number(counts.documents[c]) for c in labels)])
    return rows


def _add_factors(
    rows: list[list[str]], model: Any, terms: Sequence[str], labels: list[Any], say: Say
) -> None:
    """Put each term's factors beside its counts, and the priors in a last row."""
    blanks = [""] * len(labels)
    for row, term in zip(rows, terms):
        is_known = term in model.counts.vocabulary
        row += [undivided(model.factor(term, c)) if is_known else "-" for c in labels]
    for row in rows[-2:]:
        row += blanks
    starts = [model.start({}, c) for c in labels]
    if all(starts):
        rows.append([f"({say('prior')})", *blanks, *(_power(*start[0]) for start in starts)])


def _add_svm(
    rows: list[list[str]], stacked: Any, terms: Sequence[str], labels: list[Any], say: Say
) -> None:
    """Put each term's weights beside its factors, and the biases in a last row."""
    for row, term in zip_longest(rows, terms):
        row += ["" if term is None else number(stacked.svm_weight(term, c)) for c in labels]
    biases = [number(stacked.svm_bias(c)) for c in labels]
    rows.append([say("bias"), *[""] * (2 * len(labels)), *biases])


def _power(ratio: tuple[float, float], x: float) -> str:
    return undivided(ratio) if x == 1 else f"{undivided(ratio)}^{number(x)}"


def undivided(ratio: tuple[float, float]) -> str:
    """Write (6, 14) as 6/14."""
    return "/".join(map(number, ratio[:1] if ratio[1] == 1 else ratio))
