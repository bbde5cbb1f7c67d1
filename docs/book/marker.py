"""Mark one box of the book, as `naivebow check` marks it in the saved file. It runs in Pyodide."""

import math
import sys
import time
from contextlib import contextmanager

from naivebow.tools.course.answers import Answers, statements
from naivebow.tools.course.checking import Result, never_returned, steps_for
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.phrases import course_phrasebook
from naivebow.tools.course.tracing import names_in

SECONDS = 10  # For an exercise or a top-level statement, as in `naivebow check`.
INPUT = "<input>"  # The name of the code in "Try your own input".
TOOL = 3  # The first number that `sys.monitoring` does not reserve.


class TooSlow(BaseException):
    """It names the box that was running. No `except Exception` in the reader's code catches it."""


@contextmanager
def time_limit(lang):
    """A browser has no signals, so look at the clock in each loop and each call of a box's code."""
    say, monitoring, deadline = course_phrasebook(lang), sys.monitoring, time.monotonic() + SECONDS

    def look(code, *_):
        if code.co_filename not in (*EXERCISES, INPUT):
            return monitoring.DISABLE
        if time.monotonic() > deadline:
            raise TooSlow(say("note", code.co_filename, say("too slow", SECONDS)))

    monitoring.use_tool_id(TOOL, "time limit")
    for event in monitoring.events.JUMP, monitoring.events.PY_START:
        monitoring.register_callback(TOOL, event, look)
    monitoring.set_events(TOOL, monitoring.events.JUMP | monitoring.events.PY_START)
    try:
        yield
    finally:
        monitoring.free_tool_id(TOOL)


def prepared(name, boxes, lang, trial=""):
    """Run the box, and the boxes whose answers it or the trial uses.

    Give the answers, the names of those boxes, and notes.
    """
    say, found = course_phrasebook(lang), {}
    used = list(dict.fromkeys([name, *exercises_in(statements(trial, INPUT, say))]))
    for box in used:
        found[box] = list(statements(boxes[box], box, say))
        used += [other for other in exercises_in(found[box]) if other not in used]
    answers, notes = Answers({"__name__": "answers", "math": math}, say), []
    for box in EXERCISES:
        for statement in found.get(box, []):
            with time_limit(lang):
                notes += [
                    say("note", box, note) for note in answers.run(statement._replace(box=box))
                ]
    answers.finish()
    return answers, used, notes


def exercises_in(found):
    names = {each for statement in found for each in names_in(statement.code)}
    return [name for name in EXERCISES if name in names]


def checked(name, answers, lang):
    step = 0  # The number of an input, or a result. The last result is the best.
    try:
        with time_limit(lang):
            for step in steps_for(answers, name, lang):  # noqa: B007
                pass
    except TooSlow as error:
        if not isinstance(step, Result):  # Or only the search for hints was stopped.
            return never_returned(name, lang, step, str(error))
    return step
