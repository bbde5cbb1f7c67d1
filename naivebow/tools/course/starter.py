"""The file that a learner fills in."""

import textwrap

from naivebow.tools.course.attempt import written_call
from naivebow.tools.course.exercises import EXERCISES, TRIES, cases_of
from naivebow.tools.course.phrases import course_phrasebook, where_to_read
from naivebow.tools.course.values import written


def starter_file(lang: str) -> str:
    """A function to fill in for each exercise, with its task and one of the lesson's answers."""
    start, functions = starter_parts(lang)
    return "\n\n\n".join([start, *functions.values()]) + "\n"


def starter_parts(lang: str) -> tuple[str, dict[str, str]]:
    """Its first lines, and each exercise's function."""
    say, functions = course_phrasebook(lang), {}
    for name, exercise in EXERCISES.items():
        case = cases_of(name)[TRIES - 1]
        example = f"{written_call(name, case)}\n-> {written(exercise.right(*case))}"
        chapter = where_to_read(say(f"chapter {exercise.chapter}"), say)
        about = "\n\n".join([say(f"task {name}"), example, *chapter])
        body = textwrap.indent(f'"""{about}\n"""\nraise NotImplementedError', "    ")
        functions[name] = f"def {name}({exercise.parameters}):\n{body}"
    return f'"""{say("starter")}"""\n\nimport math  # noqa: F401', functions
