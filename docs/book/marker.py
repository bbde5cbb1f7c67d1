"""Mark one box of the book, as `naivebow check` marks it in the saved file. It runs in Pyodide."""

import math
import sys
import time
from contextlib import contextmanager

from naivebow.tools.course.answers import Answers, statements
from naivebow.tools.course.checking import Result, steps_for, verdict
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.phrases import course_phrasebook
from naivebow.tools.course.tracing import names_in

SECONDS = 10  # For an exercise or a top-level statement, as in `naivebow check`.
TOOL = 3  # The first number that `sys.monitoring` does not reserve.


class TooSlow(BaseException):
    """It names the box that was running. No `except Exception` in the reader's code catches it."""


@contextmanager
def time_limit(lang):
    """A browser has no signals, so look at the clock in each loop and each call of a box's code."""
    say, monitoring, deadline = course_phrasebook(lang), sys.monitoring, time.monotonic() + SECONDS

    def look(code, *_):
        if code.co_filename not in EXERCISES:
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


def prepared(name, boxes, lang):
    """Run the box, and the boxes whose answers it uses. Give the answers, the boxes and notes."""
    say, found, used = course_phrasebook(lang), {}, [name]
    for box in used:
        found[box] = list(statements(boxes[box], box, say))
        names = {each for statement in found[box] for each in names_in(statement.code)}
        used += [other for other in EXERCISES if other in names and other not in used]
    answers, notes = Answers({"__name__": "answers", "math": math}, say), []
    for box in EXERCISES:
        for statement in found.get(box, []):
            with time_limit(lang):
                notes += [
                    say("note", box, note) for note in answers.run(statement._replace(box=box))
                ]
    answers.finish()
    return answers, used, notes


def checked(name, answers, lang):
    result = None
    try:
        with time_limit(lang):
            for result in steps_for(answers, name, lang):  # noqa: B007 - the last is the best.
                pass
    except TooSlow as error:
        if not isinstance(result, Result):  # Or only the search for hints was stopped.
            return verdict(name, lang, "not run", error)
    return result
