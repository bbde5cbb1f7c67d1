"""What the user said about the data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Union

from . import names

Column = Union[str, int]  # A name, or a number from 1.

SAMPLE = 200  # Rows. Enough to tell labels from texts.
TITLE_ROWS = 20  # How far down a header may be.


class Options(NamedTuple):
    """The flags, and what the command needs."""

    texts: Sequence[Column] = ()
    label: Column | None = None
    header: bool | None = None
    encoding: str = "utf-8"
    format: str | None = None
    separator: str | None = None
    quote: str | None = None
    keys: Sequence[str] = ()
    labelled: bool = True  # Whether labels are needed at all.
    blank_lines: bool = False  # Whether a blank line in a table is a record.
    tags: bool = False  # Whether a label is a list of tags.

    @property
    def is_table(self) -> bool:
        """Whether a flag was given that only a table can use."""
        return any([self.texts, self.label, self.header, self.separator, self.quote])

    @property
    def given_names(self) -> list[str]:
        """The columns that were chosen by name."""
        return [name for name in (*self.texts, self.label) if isinstance(name, str)]

    def is_named_by(self, cells: Iterable[str]) -> bool:
        """Whether these cells name every column that is needed."""
        found = set(map(names.plain, cells))
        needs: list[tuple[Column | None, frozenset[str]]]
        needs = [(text, names.TEXT) for text in self.texts] or [(None, names.TEXT)]
        if self.labelled:
            needs.append((self.label, names.LABEL_OR_TAGS if self.tags else names.LABEL))
        return all(
            names.plain(given) in found if isinstance(given, str) else not found.isdisjoint(usual)
            for given, usual in needs
        )
