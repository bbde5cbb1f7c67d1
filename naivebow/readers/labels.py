"""Check the labels in a data file, and warn of those that look like slips."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from ..bayes.counts import Label
from ..bow.tokenization import normalize
from ..engine import checks
from . import tag_cells
from .lines import DataError, Record, warn
from .tag_cells import ADVICE

LONGEST_LABEL = 1000
NO_VALUE = ("nan", "null", "n/a", "#n/a")  # What programs write in an empty cell.


def with_checked_labels(records: Iterable[Record], are_tags: bool = False) -> Iterator[Record]:
    """Trim each label. Labels that differ in any other way are never merged."""
    seen = _Labels()
    for record in records:
        label, place = record.label, record.place
        if are_tags:
            label = list(dict.fromkeys(seen.checked(tag, place) for tag in _tags_in(label)))
        elif isinstance(label, list) and any(item != label[0] for item in label):
            raise DataError(f"{place}: this text has {len(label)} tags, not one label; {ADVICE}")
        elif isinstance(label, list):
            label = seen.checked(label[0] if label else None, place)
        else:
            label = seen.checked(label, place)
        yield record if label is record.label else record._replace(label=label)
    if not are_tags:
        _warn_of_rare_labels(seen.sizes, seen.places)


def _tags_in(value: object) -> list[Label]:
    if isinstance(value, str):
        return tag_cells.split(value)
    items = value if isinstance(value, list) else [value]
    return [tag for tag in items if tag is not None and str(tag).strip()]


class _Labels:
    """Those that have come so far."""

    def __init__(self) -> None:
        self.sizes: Counter[Label] = Counter()
        self.places: dict[Label, str] = {}
        self.spellings: dict[str, Label] = {}

    def checked(self, label: Label, place: str) -> Label:
        if isinstance(label, str) and len(label) < 2 * LONGEST_LABEL:
            label = unicodedata.normalize("NFC", label.strip())
        _check(label, next(iter(self.places), label), place)
        if label not in self.places:
            self.places[label] = place
            _warn_of_a_slip(label, self.spellings.setdefault(loosely(label), label), place)
        self.sizes[label] += 1
        return label


def _warn_of_a_slip(label: Label, twin: Label, place: str) -> None:
    if twin != label:
        slip = "letter case" if f"{twin}".lower() == f"{label}".lower() else "spelling"
        warn(place, f"the labels {twin!r} and {label!r} differ only in {slip}; kept apart")
    if loosely(label) in NO_VALUE:
        warn(place, f"the label {label!r} looks like a missing value")


def _warn_of_rare_labels(sizes: Counter[Label], places: dict[Label, str]) -> None:
    lone = [label for label, size in sizes.items() if size == 1]
    if several := _lists_among(sizes):
        warn(places[several[0]], f"{several[0]!r} looks like several labels; {ADVICE}")
    elif sum(sizes.values()) >= 4 * len(sizes) - 4 and len(lone) <= len(sizes) - 2:
        for label in lone[:5]:
            warn(places[label], f"no other row has the label {label!r}; is it a slip or a total?")


def _lists_among(labels: Iterable[Label]) -> list[Label]:
    """Those of several parts, of which one comes again in another label."""
    parts = {label: set(tag_cells.split(str(label))) for label in labels}
    uses = Counter(chain.from_iterable(parts.values()))
    return [
        label
        for label, own in parts.items()
        if len(own) > 1 and max(map(uses.__getitem__, own)) > 1
    ]


def _check(label: Label, first: Label, place: str) -> None:
    if label in ("", None):
        raise DataError(f"{place}: the label is missing; fill it in, delete the row, or {ADVICE}")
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
