"""Refuse to unlearn, if no set of documents could have given the counts that would remain."""

import math
from typing import NoReturn

from naivebow.bayes.counts import Label
from naivebow.bow.vectors import Vector
from naivebow.engine.learned import Learned


def check_includes(whole: Learned, part: Learned) -> None:
    """Raise a ValueError that names the first thing that would be wrong."""
    left = dict(whole.counts.documents)
    for label, removed in part.counts.terms.items():
        has, loses = left.get(label, 0), part.counts.documents[label]
        if loses > has:
            _refuse(f"{loses} documents of {label!r} were given, and the model has {has}")
        left[label] -= loses
        _check_counts(whole.counts.terms[label], removed, label, left[label])
        if whole.settings.counted_as == "binary":
            _check_sets(whole, removed, label, left[label])
    if whole.frequencies and part.frequencies:
        _check_frequencies(whole, part, whole.frequencies, part.frequencies)
    remaining = [label for label, n in left.items() if n]
    whole.settings.estimation.check_labels_stay(whole.counts.documents, remaining)


def _check_counts(terms: Vector, removed: Vector, label: Label, documents_left: float) -> None:
    if negative := [term for term, x in removed.items() if _is_less(terms.get(term, 0), x)]:
        _refuse(f"the count of {min(negative)!r} in {label!r} would be negative")
    if not documents_left:
        _refuse_if_any([t for t, n in terms.items() if _is_less(removed.get(t, 0), n)], label)


def _is_less(a: float, b: float) -> bool:
    """The counts of an imported model may be floats that do not add up exactly."""
    return a < b and not math.isclose(a, b)


def _check_sets(whole: Learned, removed: Vector, label: Label, left: float) -> None:
    """Counting sets of words, a term cannot occur more often than there are documents."""
    terms = whole.counts.terms[label]
    put_right = [term for term, n in removed.items() if terms[term] > left >= terms[term] - n]
    if whole.settings.backend.more_common_than(whole.counts, label, left) > len(put_right):
        _refuse_if_any([t for t, n in terms.items() if n - removed.get(t, 0) > left], label)


def _check_frequencies(whole: Learned, part: Learned, df: Vector, removed: Vector) -> None:
    """A term's count and its number of documents must reach 0 together."""
    for term, n in removed.items():
        is_emptied = part.counts.of_all(term) == whole.counts.of_all(term)
        if n > df[term] or (n == df[term]) != is_emptied:
            _refuse(f"the documents that hold {term!r} would not add up")


def _refuse_if_any(staying: list[str], label: Label) -> None:
    if staying:
        _refuse(f"{min(staying)!r} would stay in {label!r} with no document to hold it")


def _refuse(reason: str) -> NoReturn:
    raise ValueError(f"cannot unlearn: {reason}; take out only what was learned")
