"""The two tables that every account of naive Bayes draws: terms by document, and by class.

The lessons show themselves with these, so their types are not imported here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from heapq import nsmallest
from typing import Any

from .phrases import phrasebook
from .table import Table
from .text import number

MOST_TERMS, MOST_DOCUMENTS, MOST_CLASSES = 40, 20, 10


def document_table(
    vectors: Sequence[Mapping[Any, float]],
    columns: Collection[Any],
    documents: int,
    lang: str = "en",
) -> Table:
    """A row for each of the first vectors. Of many columns, those that they use most are shown."""
    say, vectors = phrasebook(lang), vectors[:MOST_DOCUMENTS]
    used = Counter(term for vector in vectors for term in vector)
    kept = set(nsmallest(MOST_TERMS, columns, key=lambda term: -used[term]))
    terms = [term for term in columns if term in kept]
    rows = [[i, *(number(v.get(term, 0)) for term in terms)] for i, v in enumerate(vectors, 1)]
    is_whole = (len(rows), len(terms)) == (documents, len(columns))
    shown = say("some documents", len(rows), documents, len(terms), len(columns))
    return Table([f"({say('document')})", *terms], rows, note="" if is_whole else shown)


def class_table(
    counts: Any, lesson: Any = None, terms: Sequence[str] | None = None, lang: str = "en"
) -> Table:
    """A `Counts`, with the prior and the undivided factors of a lesson if one is given."""
    say, V = phrasebook(lang), len(counts.vocabulary)
    labels = sorted(nsmallest(MOST_CLASSES, counts.labels, key=lambda c: -counts.documents[c]))
    asked = V if terms is None else len(terms)
    if terms is None:
        commonest = nsmallest(
            MOST_TERMS, counts.vocabulary, lambda t: (-counts.overall.get(t, 0), t)
        )
        terms = sorted(commonest)
    header = [
        say("term"),
        *(f"{lesson.count_name}({label})" if lesson else label for label in labels),
    ]
    rows = [[term, *(number(counts.of(term, c)) for c in labels)] for term in terms]
    rows.append([f"({say('total')})", *(number(counts.totals[c]) for c in labels)])
    rows.append([f"({say('documents')})", *(number(counts.documents[c]) for c in labels)])
    note = say("size", V)
    if lesson:
        header += [lesson.factor_name.format(t="t", c=label) for label in labels]
        for row, term in zip(rows, terms):
            known = term in counts.vocabulary
            row += [undivided(lesson.factor(term, c)) if known else "-" for c in labels]
        for row in rows[-2:]:
            row += [""] * len(labels)
        if all(starts := [lesson.start({}, c) for c in labels]):
            priors = [undivided(ratio) + f"^{number(x)}" * (x != 1) for (ratio, x), *_ in starts]
            rows.append([f"({say('prior')})", *[""] * len(labels), *priors])
        note = say("sizes", V, number(lesson.alpha))
    if (len(terms), len(labels)) != (asked, len(counts.documents)):
        note += " " + say("some terms", len(terms), asked, len(labels), len(counts.documents))
    return Table(header, rows, note=note)


def undivided(ratio: tuple[float, float]) -> str:
    """Write (6, 14) as 6/14."""
    return "/".join(map(number, ratio[:1] if ratio[1] == 1 else ratio))
