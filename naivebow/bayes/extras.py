"""What every model has that is no part of the lesson. A reader can skip this file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .counts import Label


class Extras:
    """A model shows itself as a table, and keeps working with older programs and pickles."""

    def __repr__(self: Any) -> str:
        from ..render.matrices import class_table

        return str(class_table(self.counts, self))

    def _repr_html_(self: Any) -> str:
        from ..render.matrices import class_table

        return class_table(self.counts, self)._repr_html_()

    def gain(self: Any, n: float, label: Label) -> tuple[float, float]:
        """What a score is multiplied by when a term whose count is n joins the document."""
        numerator, denominator = self.estimate(n, label)
        return numerator, denominator

    def __setstate__(self, state: Mapping[str, object]) -> None:
        for name, value in state.items():  # A pickle from release 1.0 holds plain `priors`.
            setattr(self, name, value)
