"""Run a command, and turn whatever goes wrong into one line and a status."""

from __future__ import annotations

import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from naivebow.tools.cli import console
from naivebow.tools.cli.arguments import parse
from naivebow.tools.cli.outputs import written_file

FAILED = 1
SIGNALLED = 128  # A shell adds the signal's number, so Ctrl-C gives 130.
STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status. It is 0 if the output file was written, whatever came after that."""
    output = sys.stdout
    if output is None:
        console.message("error: standard output is closed; send it to the null device instead")
        return FAILED
    if isinstance(output, io.TextIOWrapper):
        output.reconfigure(errors="backslashreplace")  # It may not be able to show Chinese.
    handlers = {number: signal.getsignal(number) for number in STOPPING}
    try:
        status, problem = _outcome(argv, [n for n in STOPPING if handlers[n] != signal.SIG_IGN])
    finally:
        sys.stdout = output
        if argv is not None:  # A program called us. Otherwise Python now only has to exit.
            _handle(handlers)
    if (path := written_file()) and problem:
        status, problem = 0, f"warning: {path} was written, but the report was cut short: {problem}"
    if problem:
        console.message(problem)
    if argv is None and status - SIGNALLED in STOPPING and os.name == "posix":
        _end_by_signal(status - SIGNALLED)
    return status


def _outcome(argv: Sequence[str] | None, signals: list[signal.Signals]) -> tuple[int, str]:
    """The command's status, and what went wrong. Each of these signals stops it."""
    try:
        try:
            _handle(dict.fromkeys(signals, _stop))
            return _run(argv), ""
        finally:
            _ignore_signals()
    except KeyboardInterrupt as error:
        return SIGNALLED + (error.args[0] if error.args else signal.SIGINT), "interrupted"
    except OSError as error:
        _flush()
        if isinstance(error, BrokenPipeError) and not error.filename:
            return 0, ""  # The reader has all that it wants, as `head` does.
        return FAILED, f"error: {error.filename or 'input or output'}: {error.strerror or error}"
    except (ValueError, MemoryError) as error:
        return FAILED, f"error: {str(error) or 'out of memory; try less data, or shorter n-grams'}"


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        console.discard(sys.stdout)


def _end_by_signal(number: int) -> None:
    """A shell script goes on after Ctrl-C, unless it sees that the signal ended its command."""
    signal.signal(number, signal.SIG_DFL)
    _flush()
    signal.raise_signal(number)


def _run(argv: Sequence[str] | None) -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda warning, *_, **__: console.take_warning(warning)
        arguments = parse(argv)
        try:
            status = resolve_name(arguments.function)(arguments)
        finally:
            console.progress("")
            console.show_warnings()
    sys.stdout.flush()
    return status or 0


def _stop(number: int, _: object) -> None:
    """Each of these signals acts as Ctrl-C does, so that no temporary file stays."""
    _ignore_signals()  # A second one must not stop the cleaning up.
    raise KeyboardInterrupt(number)


def _ignore_signals() -> None:
    _handle(dict.fromkeys(STOPPING, signal.SIG_IGN))


def _handle(handlers: dict[Any, Any]) -> None:
    for number, handler in handlers.items():
        with suppress(ValueError, TypeError):  # Only the main thread may set a handler.
            signal.signal(number, handler)
