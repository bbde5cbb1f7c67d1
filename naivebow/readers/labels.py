"""Check the labels in a data file, and warn of those that look like slips."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..bayes.counts import Label
from ..bow.tokenization import normalize
from ..engine import checks
from .lines import DataError, Record, warn

LONGEST_LABEL = 1000
NO_VALUE = ("nan", "null", "n/a", "#n/a")  # What programs write in an empty cell.


def with_checked_labels(records: Iterable[Record]) -> Iterator[Record]:
    """Trim each label. Labels that differ in any other way are never merged."""
    sizes: Counter[Label] = Counter()
    places: dict[Label, str] = {}
    spellings: dict[str, Label] = {}
    first = None
    for record in records:
        label, place = record.label, record.place
        if isinstance(label, list) and all(item == label[0] for item in label):
            label = label[0] if label else None  # A list of one label is that label.
        if isinstance(label, str) and len(label) < 2 * LONGEST_LABEL:
            label = unicodedata.normalize("NFC", label.strip())
        first = label if first is None else first
        _check(label, first, place)
        if label not in places:
            places[label] = place
            _warn_of_a_slip(label, spellings.setdefault(loosely(label), label), place)
        sizes[label] += 1
        yield record if label is record.label else record._replace(label=label)
    _warn_of_rare_labels(sizes, places)


def _warn_of_a_slip(label: Label, twin: Label, place: str) -> None:
    if twin != label:
        slip = "letter case" if f"{twin}".lower() == f"{label}".lower() else "spelling"
        warn(place, f"the labels {twin!r} and {label!r} differ only in {slip}; kept apart")
    if loosely(label) in NO_VALUE:
        warn(place, f"the label {label!r} looks like a missing value")


def _warn_of_rare_labels(sizes: Counter[Label], places: dict[Label, str]) -> None:
    lone = [label for label, size in sizes.items() if size == 1]
    if several := [label for label in sizes if _is_list_of(label, sizes)]:
        advice = "give a text one row for each of its labels"
        warn(places[several[0]], f"{several[0]!r} looks like several labels; {advice}")
    elif sum(sizes.values()) >= 4 * len(sizes) - 4 and len(lone) <= len(sizes) - 2:
        for label in lone[:5]:
            warn(places[label], f"no other row has the label {label!r}; is it a slip or a total?")


def _is_list_of(label: Label, labels: Counter[Label]) -> bool:
    parts = re.split(r"\s*[,;|，]\s*", str(label).strip("[]"))
    return len(parts) > 1 and all(part in labels or f"[{part}]" in labels for part in parts)


def _check(label: Label, first: Label, place: str) -> None:
    if label in ("", None):
        raise DataError(f"{place}: the label is missing; fill it in, or delete the row")
    if isinstance(label, str) and len(label) > LONGEST_LABEL:
        raise DataError(f"{place}: the label is as long as a text; check --text and --label")
    try:
        checks.labels([label], first, whose=checks.OF_THE_FIRST)
    except ValueError as error:
        raise DataError(f"{place}: {error}".replace("labels[0]", "this label")) from None


def loosely(label: Label) -> str:
    """One spelling for "Ham" and "ham.", and for "1" and "1.0"."""
    if not isinstance(label, str):
        return str(label)
    spelling = normalize(label).rstrip(".。")
    with suppress(ValueError):
        spelling = str(float(spelling))
    return spelling
