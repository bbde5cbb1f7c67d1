"""Check the labels in a data file, and warn of those that look like slips."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from naivebow.bayes.counts import Label
from naivebow.bow.tokenization import normalize
from naivebow.engine import checks
from naivebow.tagger import are_marks
from naivebow.tools.readers import tag_cells
from naivebow.tools.readers.json_shapes import MISSING
from naivebow.tools.readers.lines import DataError, Record, warn
from naivebow.tools.readers.options import Options
from naivebow.tools.readers.tag_cells import ADVICE

MAX_LABEL_LENGTH = 1000
NO_VALUE = re.compile(r"(?i:nan|null|#?n/a)|NA|<NA>|None|\\N")  # Programs' words for an empty cell.


def has_no_label(record: Record, options: Options, column: object) -> bool:
    """Whether this row is a text that nobody has labelled yet. An empty list of tags is a label."""
    label = record.label
    if "answer" in record.titles and column != "answer":  # Prodigy keeps what was turned down.
        answer = dict(zip(record.titles, record.cells))["answer"]
        if answer == "reject" and options.tags and isinstance(label, str):
            raise DataError(
                f"{record.place}: this row rejects one tag, and says nothing of any other; to "
                "learn whether a text has that tag, say --label answer in place of --tags"
            )
        if answer in ("reject", "ignore"):
            return True
    if isinstance(label, dict):
        return all(map(_is_blank, label.values()))
    return label is MISSING or (not options.tags and (label == [] or _is_blank(label)))


def _is_blank(value: object) -> bool:
    return value is None or value is MISSING or (isinstance(value, str) and not value.strip())


def with_checked_labels(records: Iterable[Record], known: Collection[str] = ()) -> Iterator[Record]:
    """Trim each label. Labels that differ in any other way are never merged.

    A label that is `known` to a model is no slip, however rare it is here.
    """
    seen = _Labels()
    for record in records:
        label, place = record.label, record.place
        if isinstance(label, (list, dict)):
            tags = list(dict.fromkeys(_tags_in(label, (), place)))
            if len(tags) != 1:
                raise DataError(f"{place}: this text has {len(tags)} tags, not one label; {ADVICE}")
            label = tags[0]
        label = seen.checked(label, place)
        yield record if label is record.label else record._replace(label=label)
    _warn_of_rare_labels(seen.sizes, seen.places, known)


def with_checked_tags(records: Iterable[Record], signs: Sequence[str]) -> Iterator[Record]:
    """The same, where each label is a list."""
    seen, lengths, is_in_doubt = _Labels(), set(), not signs
    for record in records:
        tags = _tags_in(record.label, signs, record.place)
        lengths.add(len(tags))
        # A list, or a cell with the usual signs, shows how this file keeps its tags apart.
        is_in_doubt = is_in_doubt and len(tags) < 2 and isinstance(record.label or "", str)
        yield record._replace(label=[*dict.fromkeys(seen.checked(t, record.place) for t in tags)])
    if are_marks(lengths, seen.places):
        raise DataError(
            f"{next(iter(seen.places.values()))}: each list has a 0 or a 1 for each tag, and no "
            "names; list the names of each text's tags, or give each tag a column"
        )
    if not signs:
        _check_none_is_joined(seen.places, is_in_doubt)


def _tags_in(value: object, signs: Sequence[str], place: str) -> list[Label]:
    try:
        return tag_cells.tags_in(value, signs)
    except ValueError as error:
        raise DataError(f"{place}: {error}") from None


def _check_none_is_joined(places: dict[Label, str], is_in_doubt: bool) -> None:
    sign, tags = tag_cells.joined_tags([tag for tag in places if isinstance(tag, str)])
    if not tags:
        return
    tag, flag = tags[0], f"--tag-separator {json.dumps(sign, ensure_ascii=False)}"
    problem = f"the tag {tag!r} is made of other tags"
    if is_in_doubt:
        raise DataError(
            f"{places[tag]}: {problem}; say {flag} to cut it there, or name a sign that no tag "
            "has, such as a comma, to keep it whole"
        )
    warn(places[tag], f"{problem}, and is kept whole, since other rows keep theirs apart")


class _Labels:
    """Those that have come so far."""

    def __init__(self) -> None:
        self.sizes: Counter[Label] = Counter()
        self.places: dict[Label, str] = {}
        self.spellings: dict[str, Label] = {}

    def checked(self, label: Label, place: str) -> Label:
        if isinstance(label, str) and len(label) < 2 * MAX_LABEL_LENGTH:
            label = unicodedata.normalize("NFC", label.strip())
        if label in ("", None):
            raise DataError(f"{place}: this text has no label; give it one")
        if isinstance(label, str) and len(label) > MAX_LABEL_LENGTH:
            raise DataError(f"{place}: the label is as long as a text; check --text and --label")
        try:
            checks.labels([label], next(iter(self.places), None), whose=checks.OF_THE_FIRST)
        except ValueError as error:
            raise DataError(f"{place}: {error}".replace("labels[0]", "this label")) from None
        if label not in self.places:
            self.places[label] = place
            if (twin := self.spellings.setdefault(loosely(label), label)) != label:
                slip = "letter case" if f"{twin}".lower() == f"{label}".lower() else "spelling"
                warn(place, f"the labels {twin!r} and {label!r} differ only in {slip}; kept apart")
            if NO_VALUE.fullmatch(str(label)):
                warn(place, f"the label {label!r} looks like a missing value")
        self.sizes[label] += 1
        return label


def _warn_of_rare_labels(
    sizes: Counter[Label], places: dict[Label, str], known: Collection[str]
) -> None:
    if several := [label for label in _lists_among(sizes) if str(label) not in known]:
        warn(places[several[0]], f"{several[0]!r} looks like several labels; {ADVICE}")
        return
    lone = [label for label, size in sizes.items() if size == 1]
    others_are_common = sum(sizes.values()) >= 4 * len(sizes) - 4 and len(lone) <= len(sizes) - 2
    odd = [label for label in lone if str(label) not in known]
    if odd and others_are_common:
        listed = ", ".join(map(repr, odd[:5]))
        if len(odd) > 5:
            listed += f" and {len(odd) - 5} more"
        warn(places[odd[0]], f"no other row has the label {listed}; is it a slip or a total?")


def _lists_among(labels: Iterable[Label]) -> list[Label]:
    """Those of several parts, of which one comes again in another label."""
    parts = {}
    for label in labels:
        with suppress(ValueError):
            parts[label] = set(tag_cells.tags_in(label))
    repeated = {tag for tag, n in Counter(chain.from_iterable(parts.values())).items() if n > 1}
    return [label for label, tags in parts.items() if len(tags) > 1 and tags & repeated]


def loosely(label: Label) -> str:
    """One spelling for "Ham" and "ham.", and for "1" and "1.0"."""
    if not isinstance(label, str):
        return str(label)
    return whole(normalize(label).rstrip(".。"))


def whole(name: str) -> str:
    """A whole number without the ".0" that pandas gives it. Nothing else changes.

    >>> whole("1.0"), whole("3.10"), whole("v1.0")
    ('1', '3.10', 'v1.0')
    """
    return re.sub(r"^(-?\d+)\.0$", r"\1", name)
