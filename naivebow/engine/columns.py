"""Which columns of a table a model was trained on. The command line reads later tables alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from naivebow.engine import checks


class Columns(NamedTuple):
    """Their names. A list is empty where there is nothing to remember."""

    text: Sequence[str] = ()
    label: Sequence[str] = ()
    flagged: Sequence[str] = ()  # "text" and "label", where the user chose them with a flag.
    tag_separator: Sequence[str] = ()

    @classmethod
    def checked(cls, saved: dict[str, Any]) -> Columns:
        """From a model file."""
        lists = (checks.iterate(saved[field], f"the columns' {field}") for field in cls._fields)
        return cls(*([checks.text(name, "a column's name") for name in own] for own in lists))
