"""Run a command, and turn whatever goes wrong into one line and a status."""

from __future__ import annotations

import io
import sys
import warnings
from collections.abc import Sequence

from . import doubts
from .arguments import parse
from .console import abandon_output, message, progress

FAILED, INTERRUPTED = 1, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status."""
    if sys.stdout is None:
        message("error: standard output is closed; to discard it, send it to the null device")
        return FAILED
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # It may not be able to show Chinese.
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda warning, *_, **__: doubts.take(warning)
            arguments = parse(argv)
            try:
                status = arguments.run(arguments)
            finally:
                progress("")
                doubts.show()
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        message("interrupted")
        return INTERRUPTED
    except OSError as error:
        abandon_output()
        if isinstance(error, BrokenPipeError) and not error.filename:
            return 0  # The reader has all that it wants, as `head` does.
        message(f"error: {error.filename or 'input or output'}: {error.strerror or error}")
        return FAILED
    except (ValueError, MemoryError) as error:
        message(f"error: {str(error) or 'out of memory; try less data, or shorter n-grams'}")
        return FAILED
