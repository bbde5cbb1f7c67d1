"""Check the labels in a data file, and warn of those that look like slips."""

from __future__ import annotations

import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..bayes.counts import Label
from ..bow.tokenization import normalize
from ..engine import checks
from .lines import DataError, Record

LONGEST_LABEL = 1000
NO_VALUE = ("nan", "null", "n/a", "#n/a")  # What programs write in an empty cell.


def with_checked_labels(records: Iterable[Record]) -> Iterator[Record]:
    """Trim each label. Labels that differ in any other way are never merged."""
    sizes: Counter[Label] = Counter()
    places: dict[Label, str] = {}
    spellings: dict[str, Label] = {}
    first = None
    for text, label, place in records:
        if isinstance(label, str) and len(label) < 2 * LONGEST_LABEL:
            label = unicodedata.normalize("NFC", label.strip())
        first = label if first is None else first
        _check(label, first, place)
        if label not in places:
            places[label] = place
            twin = spellings.setdefault(_loosely(label), label)
            if twin != label:
                slip = "letter case" if f"{twin}".lower() == f"{label}".lower() else "spelling"
                _warn(place, f"the labels {twin!r} and {label!r} differ only in {slip}; kept apart")
            if _loosely(label) in NO_VALUE:
                _warn(place, f"the label {label!r} looks like a missing value")
        sizes[label] += 1
        yield Record(text, label, place)
    lone = [label for label, size in sizes.items() if size == 1]
    if sum(sizes.values()) >= 4 * len(sizes) - 4 and len(lone) <= len(sizes) - 2:
        for label in lone[:5]:
            _warn(places[label], f"no other row has the label {label!r}; is it a slip or a total?")


def _check(label: Label, first: Label, place: str) -> None:
    if label in ("", None):
        raise DataError(f"{place}: the label is missing; fill it in, or delete the row")
    if isinstance(label, str) and len(label) > LONGEST_LABEL:
        raise DataError(f"{place}: the label is as long as a text; check --text and --label")
    try:
        checks.labels([label], first)
    except ValueError as error:
        raise DataError(f"{place}: {error}".replace("labels[0]", "this label")) from None


def _loosely(label: Label) -> str:
    """One spelling for "Ham" and "ham.", and for "1" and "1.0"."""
    if not isinstance(label, str):
        return str(label)
    spelling = normalize(label).rstrip(".。")
    with suppress(ValueError):
        spelling = str(float(spelling))
    return spelling


def _warn(place: str, message: str) -> None:
    warnings.warn(f"{place}: {message}", stacklevel=3)
