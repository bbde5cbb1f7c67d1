"""The process that runs one learner's file. It reports each step as a line of JSON."""

from __future__ import annotations

import faulthandler
import json
import os
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any, Callable

from .answers import statements
from .checking import steps, verdict
from .exercises import cases_of

MOST_MEMORY = 4 << 30  # Bytes. An endless loop that fills a list must not fill the machine.
GRACE = 60  # Seconds past its time, after which it ends itself, since its parent must be gone.


def main(job: dict[str, Any]) -> None:
    """Run the statements that are not to be skipped, then check the named exercises."""
    reports = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What the answers print is no part of the reports.

    def report(**event: object) -> None:
        faulthandler.dump_traceback_later(job["seconds"] + GRACE, exit=True, file=2)
        print(json.dumps(event), file=reports, flush=True)

    _limit_memory()
    for name in job["names"]:  # Drawn before any time is counted, or any lesson can be patched.
        cases_of(name)
    try:
        defined = _run(job["path"], job["skipped"], report)
    except (OSError, ValueError) as error:
        report(unreadable=getattr(error, "strerror", None) or str(error))
    else:
        for name in job["names"]:
            _check(defined, name, job["lang"], report)
    for stream in sys.__stdout__, sys.__stderr__:
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()  # type: ignore[union-attr]
    os._exit(0)  # A thread that the learner started must not keep it alive.


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))


def _run(path: str, skipped: list[int], report: Callable[..., None]) -> dict[str, Any]:
    found = statements(path)
    module = sys.modules["answers"] = ModuleType("answers")
    module.__file__, sys.argv = path, [path]
    sys.path.append(os.path.dirname(os.path.abspath(path)))  # Last, so that it hides nothing.
    for number, (place, code) in enumerate(found):
        if number not in skipped:
            report(statement=number, place=place)
            try:
                exec(code, vars(module))
            except BaseException as error:  # Even an exit costs only this statement.
                report(note=f"{place}: {type(error).__name__}: {error}")
    return vars(module)


def _check(defined: dict[str, Any], name: str, lang: str, report: Callable[..., None]) -> None:
    report(exercise=name)
    is_written = callable(defined.get(name))
    for step in steps(defined[name], name, lang) if is_written else [verdict(name, lang, "to do")]:
        if isinstance(step, int):
            report(case=step)
        else:
            report(result=step, hints=step.hints)
    report(finished=name)
