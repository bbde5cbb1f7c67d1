"""What the user said about the data."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Union

from naivebow.tools.readers import names

Column = Union[str, int]  # A name, or a number from 1.

SAMPLE = 200  # Rows. Enough to tell labels from texts.


class Columns(NamedTuple):
    """The columns that a model was trained on. A list is empty if there is nothing to remember."""

    text: Sequence[str] = ()
    label: Sequence[str] = ()
    flagged: Sequence[str] = ()  # "text" and "label", where the user chose them with a flag.
    tag_separator: Sequence[str] = ()


class Options(NamedTuple):
    """The flags, and what the command needs."""

    texts: Sequence[Column] = ()
    labels: Sequence[Column] = ()  # Several are a column of 0 and 1 for each tag.
    header: bool | None = None
    encoding: str = "utf-8"
    format: str | None = None
    separator: str | None = None
    quote: str | None = None
    keys: Sequence[str] = ()
    labelled: bool = True  # Whether labels are needed at all.
    blank_lines: bool = False  # Whether a blank line in a table is a record.
    tags: bool = False  # Whether a label is a list of tags.
    tag_separator: Sequence[str] = ()
    trained_on: Columns = Columns()
    known_labels: Collection[str] = ()  # The model's, as they are written.

    @property
    def is_table(self) -> bool:
        """Whether a flag was given that only a table can use."""
        return any([self.texts, self.labels, self.header, self.separator, self.quote])

    @property
    def given_names(self) -> list[str]:
        """The columns that were chosen by name."""
        return [name for name in (*self.texts, *self.labels) if isinstance(name, str)]

    @property
    def remembered(self) -> Options:
        """With the model's columns, wherever no flag names others."""
        labels = self.labels or (self.trained_on.label if self.labelled else ())
        return self._replace(texts=self.texts or self.trained_on.text, labels=labels)

    def is_named_by(self, cells: Iterable[str]) -> bool:
        """Whether these cells name every column that is needed."""
        found = set(map(names.plain, cells))
        label_names = names.LABEL_OR_TAGS if self.tags else names.LABEL
        has_text = _is_among(found, self.texts, self.trained_on.text, names.TEXT)
        has_label = _is_among(found, self.labels, self.trained_on.label, label_names)
        return has_text and (has_label or not self.labelled)


def _is_among(
    found: set[str], given: Sequence[Column], trained_on: Sequence[str], usual: frozenset[str]
) -> bool:
    if given and all(isinstance(name, str) for name in given):
        return found.issuperset(names.plain(str(name)) for name in given)
    return not found.isdisjoint([*usual, *map(names.plain, trained_on)])
