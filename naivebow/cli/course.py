"""The commands for learners: demo, exercises and quiz."""

from __future__ import annotations

import random
from argparse import Namespace

from ..course import demo as worked_examples
from ..course.phrases import course_phrasebook
from ..course.quiz import make_quiz
from ..course.starter import starter_file
from ..render.text import printable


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


def quiz(arguments: Namespace) -> None:
    """Set a problem and, on request, work it out."""
    seed, kind = arguments.seed, arguments.kind or "easy"
    if seed is None:
        seed, kind = random.randrange(10_000), arguments.kind or "hard"
    problem, key = make_quiz(seed, arguments.lang, kind)
    if arguments.answers:
        problem.append(key)
    print(*problem, sep="\n\n")
