"""Results go to standard output. Messages, warnings and progress go to standard error."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TextIO, TypeVar

from naivebow.render.text import UNSAFE, printable
from naivebow.tools.readers.lines import DataWarning

T = TypeVar("T")

CLEAR_LINE = "\r\x1b[K"

_step = ""  # What the command is doing now, for the progress line.
DETAIL = re.compile(r"""(?<!\w)('[^']*'|"[^"]*")|\d[\d,]*""")  # What like warnings differ in.
MAX_NAMED = 5

_waiting: dict[str, tuple[DataWarning, list[str]]] = {}


def message(text: str) -> None:
    """Tell the user something, on one line. The progress line moves below it."""
    _show_progress("")
    _tell(f"naivebow: {printable(text)}\n")
    _show_progress(_step)


def progress(step: str) -> None:
    """Show what the command is doing, if someone is watching. "" clears the line."""
    global _step
    _step = step
    _show_progress(step)


def numbered(*steps: str) -> Callable[[str], None]:
    """A function that shows one of these steps, with its number."""
    return lambda step: progress(f"step {steps.index(step) + 1} of {len(steps)}: {step}")


def _show_progress(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        _tell(CLEAR_LINE + printable(text))


def _tell(text: str) -> None:
    """The work must not stop just because no one is listening."""
    try:
        if sys.stderr:
            print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Keep Python from trying a broken stream again at exit, and complaining."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def counted(items: Iterable[T], verb: str) -> Iterator[T]:
    """Pass items on, showing how many have gone by."""
    shown = time.monotonic()
    for count, item in enumerate(items):
        if time.monotonic() - shown > 0.2:
            shown = time.monotonic()
            _show_progress(", ".join(filter(None, [_step, f"{verb} {count:,} documents"])))
        yield item
    _show_progress(_step)


def amount(n: float, noun: str) -> str:
    """A number of things.

    >>> amount(1, "row"), amount(2500, "row")
    ('1 row', '2,500 rows')
    """
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s"


def print_json(value: object) -> None:
    """Print one line of JSON that is safe on a terminal, and in the output's encoding."""
    is_utf8 = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    text = json.dumps(value, ensure_ascii=not is_utf8, allow_nan=False)
    print(UNSAFE.sub(lambda match: f"\\u{ord(match.group()):04x}", text), flush=True)


def take_warning(warning: Warning | str) -> None:
    """One about the data waits for others like it. Any other is shown at once."""
    if not isinstance(warning, DataWarning):
        return message(f"warning: {warning}")
    place, problem = warning.args
    detail = DETAIL.search(problem)
    details = _waiting.setdefault(DETAIL.sub("", problem), (warning, []))[1]
    details.append(detail[1] if detail and detail[1] else place)


def show_warnings() -> None:
    """Show those that wait."""
    for first, (_, *others) in _waiting.values():
        named = "; ".join(list(dict.fromkeys(others))[:MAX_NAMED])
        more = f" (and {len(others):,} more like it: {named})" if others else ""
        message(f"warning: {first}{more}")
    _waiting.clear()
