"""The commands for learners: demo, exercises and quiz."""

from __future__ import annotations

import random
from argparse import Namespace

from naivebow.render.text import printable
from naivebow.tools.cli.outputs import Kind, check_output, writing
from naivebow.tools.course import demo as worked_examples
from naivebow.tools.course.phrases import course_phrasebook
from naivebow.tools.course.quiz import make_quiz
from naivebow.tools.course.starter import starter_file


def demo(arguments: Namespace) -> None:
    """Work through the textbook examples."""
    print(*worked_examples.demo(arguments.lang), sep="\n\n")


def exercises(arguments: Namespace) -> None:
    """Write the starter file, and never over a learner's work."""
    content = starter_file(arguments.lang).encode()
    check_output(arguments.output, [], Kind("an untouched starter file", content.__eq__))
    with writing(arguments.output, []) as file:
        file.write(content)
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
