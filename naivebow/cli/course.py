"""The commands for learners: demo, exercises, check and quiz."""

from __future__ import annotations

import random
import sys
from argparse import Namespace
from contextlib import redirect_stdout

from ..course import demo as worked_examples
from ..course.checking import check_file, starter_file
from ..course.phrases import course_phrasebook
from ..course.quiz import make_quiz
from ..render.text import printable
from .console import print_json


def demo(arguments: Namespace) -> None:
    """Work through the textbook examples."""
    print(*worked_examples.demo(arguments.lang), sep="\n\n")


def exercises(arguments: Namespace) -> None:
    """Write the starter file, and never over a learner's work."""
    try:
        with open(arguments.output, "x", encoding="utf-8") as file:
            file.write(starter_file(arguments.lang))
    except FileExistsError:
        raise ValueError(f"{arguments.output} exists, and is left alone; name a new file") from None
    print(printable(course_phrasebook(arguments.lang)("written", arguments.output)))


def check(arguments: Namespace) -> int:
    """Check the answers in a file. The status is 0 only if all pass."""
    with redirect_stdout(sys.stderr):  # What the answers print is no part of the result.
        results = check_file(arguments.file, arguments.only, arguments.lang)
    passed = sum(map(bool, results))
    if arguments.json:
        print_json({"passed": passed == len(results), "exercises": [r._asdict() for r in results]})
    else:
        print(*results, course_phrasebook(arguments.lang)("passed", passed, len(results)), sep="\n")
    return int(passed < len(results))


def quiz(arguments: Namespace) -> None:
    """Set a problem and, on request, work it out."""
    seed = random.randrange(10_000) if arguments.seed is None else arguments.seed
    problem, key = make_quiz(seed, arguments.lang)
    if arguments.answers:
        problem.append(key)
    print(*problem, sep="\n\n")
