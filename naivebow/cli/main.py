"""Run a command, and turn whatever goes wrong into one line and a status."""

from __future__ import annotations

import io
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress

from .arguments import parser
from .console import message

FAILED, INTERRUPTED = 1, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # It may not be able to show Chinese.
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda text, *_, **__: message(f"warning: {text}")
            arguments = parser().parse_args(argv)
            status = arguments.run(arguments)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:  # The reader has all that it wants, as `head` does.
        _abandon_output()
    except KeyboardInterrupt:
        message("interrupted")
        return INTERRUPTED
    except OSError as error:
        message(f"error: {error.filename or 'input or output'}: {error.strerror or error}")
        _abandon_output()
        return FAILED
    except (ValueError, MemoryError) as error:
        message(f"error: {str(error) or 'out of memory; try less data, or shorter n-grams'}")
        return FAILED
    return 0


def _abandon_output() -> None:
    """Keep Python from trying the output again at exit, and complaining."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
