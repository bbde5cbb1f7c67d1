"""The process that runs one learner's file. It reports each step as a line of JSON."""

import faulthandler
import json
import os
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any, Callable

from naivebow.tools.course.answers import Answers, Unreadable, statements_of_file
from naivebow.tools.course.checking import steps_for
from naivebow.tools.course.exercises import cases_of
from naivebow.tools.course.phrases import course_phrasebook

MAX_MEMORY = 4 << 30  # Bytes. An endless loop that fills a list must not fill the machine.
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
        answers = _run(job, report)
    except (OSError, Unreadable) as error:
        report(unreadable=getattr(error, "strerror", None) or str(error))
    else:
        report(has_answers=bool(answers.functions))
        for name in job["names"]:
            _check(answers, name, job["lang"], report)
    for stream in sys.__stdout__, sys.__stderr__:
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()  # type: ignore[union-attr]
    os._exit(0)  # A thread that the learner started must not keep it alive.


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))


def _check(answers: Answers, name: str, lang: str, report: Callable[..., None]) -> None:
    report(exercise=name)
    for step in steps_for(answers, name, lang):
        if isinstance(step, int):
            report(case=step)
        else:
            report(result=list(step), hints=step.hints)
    report(finished=name)


def _run(job: dict[str, Any], report: Callable[..., None]) -> Answers:
    path, say = job["path"], course_phrasebook(job["lang"])
    module = sys.modules["answers"] = ModuleType("answers")
    module.__file__, sys.argv = path, [path]
    # Last, so that they hide nothing.
    sys.path += [job["scratch"], os.path.dirname(os.path.abspath(path))]
    answers = Answers(vars(module), say)
    found = statements_of_file(path, job["encodings"], job["scratch"], say)
    for number, statement in enumerate(found):
        if number not in job["skipped"]:
            report(statement=number, place=statement.place)
            for note in answers.run(statement):
                report(note=note)
    answers.finish()
    return answers
