"""The commands for learners: demo, exercises, quiz and playground."""

import os
import random
import webbrowser
from argparse import Namespace
from functools import partial
from threading import Thread

from naivebow.render.text import printable
from naivebow.tools.cli.models import load
from naivebow.tools.cli.outputs import Kind, check_output, starting, writing
from naivebow.tools.course import demo as worked_examples
from naivebow.tools.course.phrases import course_phrasebook
from naivebow.tools.course.playground.server import Server
from naivebow.tools.course.quiz import make_quiz
from naivebow.tools.course.starter import starter_file

USUAL_PORT = 8631


def demo(arguments: Namespace) -> None:
    """Work through the textbook examples."""
    print(*worked_examples.demo(arguments.lang), sep="\n\n")


def exercises(arguments: Namespace) -> None:
    """Write the starter file, and never over a learner's work."""
    content = starter_file(arguments.lang).encode()
    check_output(arguments.output, [], Kind("an untouched starter file", starting(content.__eq__)))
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


def playground(arguments: Namespace) -> None:
    """Print the address, and serve until Ctrl-C."""
    path, port = arguments.model, arguments.port
    model = load(path) if path else None
    start = partial(Server, lang=arguments.lang, model=model, name=path and os.path.basename(path))
    try:
        server = start(USUAL_PORT if port is None else port)
    except OSError as error:
        if port is not None:
            raise ValueError(f"cannot use port {port} ({error.strerror}); say --port 0") from None
        server = start(0)
    with server:
        print(server.address, "Press Ctrl-C to stop.", sep="\n", flush=True)
        if not arguments.no_browser:  # A browser that runs in the terminal would hold us up.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
