"""Show warnings, and sum up those about the data: one line for each kind."""

from __future__ import annotations

import re

from naivebow.tools.cli.console import message
from naivebow.tools.readers.lines import DataWarning

DETAIL = re.compile(r"""(?<!\w)('[^']*'|"[^"]*")|\d[\d,]*""")  # What like warnings differ in.
MOST_NAMED = 5

_waiting: dict[str, tuple[DataWarning, list[str]]] = {}


def take(warning: Warning | str) -> None:
    """One about the data waits for others like it. Any other is shown at once."""
    if not isinstance(warning, DataWarning):
        return message(f"warning: {warning}")
    place, problem = warning.args
    detail = DETAIL.search(problem)
    details = _waiting.setdefault(DETAIL.sub("", problem), (warning, []))[1]
    details.append(detail[1] if detail and detail[1] else place)


def show() -> None:
    """Show those that wait."""
    for first, (_, *others) in _waiting.values():
        named = "; ".join(list(dict.fromkeys(others))[:MOST_NAMED])
        more = f" (and {len(others):,} more like it: {named})" if others else ""
        message(f"warning: {first}{more}")
    _waiting.clear()
