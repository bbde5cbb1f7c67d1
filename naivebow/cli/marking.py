"""The command that checks one learner's answers, or marks a class."""

from __future__ import annotations

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..course.exercises import EXERCISES, known
from ..course.marking import Marks, mark
from ..course.phrases import course_phrasebook
from ..readers.sources import expanded
from ..render.phrases import Say
from ..render.table import Table
from ..render.text import printable, shorten
from .console import message, print_json, progress
from .outputs import check_output, reporting_on
from .spreadsheet import separator_for, write_rows

SUFFIXES = ".py", ".ipynb"
NOT_ANSWERS = "__pycache__", "__MACOSX", "venv"
MOST_SHOWN = 5


def check(arguments: Namespace) -> int:
    """Without a table to write, the status is 0 only if all pass."""
    names = list(dict.fromkeys(map(known, arguments.only or EXERCISES)))
    paths, output, say = (
        _files(arguments.files),
        arguments.output,
        course_phrasebook(arguments.lang),
    )
    if paths == arguments.files and len(paths) == 1 and not output:
        return _check_one(
            mark(paths[0], names, arguments.lang, arguments.timeout, False), arguments
        )
    if output:
        check_output(output, paths)
        separator_for(output)
    marks = []
    for number, path in enumerate(paths, 1):
        progress(say("marking", number, len(paths), path))
        marks.append(mark(path, names, arguments.lang, arguments.timeout, is_quiet=True))
    progress("")
    if not output:
        _report(marks, arguments, say)
        return 0 if all(each.total == len(names) for each in marks) else 1
    write_rows(output, _rows(marks, names), separator_for(output), arguments.files)
    with reporting_on(output):
        _report(marks, arguments, say)
    return 0


def _files(given: list[str]) -> list[str]:
    """The files that were named, and those in the folders that were."""
    paths = []
    for path in expanded(given):
        if not os.path.isdir(path):
            with open(path, "rb"):  # So that a missing file is not blamed on its code.
                paths.append(path)
        for folder, inner, files in os.walk(path):
            inner[:] = sorted(n for n in inner if not n.startswith(".") and n not in NOT_ANSWERS)
            found = [n for n in files if n.lower().endswith(SUFFIXES) and not n.startswith(".")]
            paths += [os.path.join(folder, name) for name in sorted(found)]
    if not paths:
        raise ValueError(f"found no .py or .ipynb file in {', '.join(given)}")
    return list(dict.fromkeys(paths))


def _check_one(marks: Marks, arguments: Namespace) -> int:
    for note in marks.notes:
        message(f"warning: {marks.path}, {note}")
    if arguments.json:
        print_json(_as_dict(marks))
    else:
        total = course_phrasebook(arguments.lang)("passed", marks.total, len(marks.results))
        print(*marks.results, total, sep="\n")
    return 0 if all(marks.results) else 1


def _as_dict(marks: Marks) -> dict[str, Any]:
    exercises = [{**result._asdict(), "hints": result.hints} for result in marks.results]
    passed, note = all(marks.results), "; ".join(marks.notes)
    return {
        "passed": passed,
        "exercises": exercises,
        "file": marks.path,
        "total": marks.total,
        "note": note,
    }


def _rows(marks: list[Marks], names: list[str]) -> Iterator[list[object]]:
    yield ["file", *names, "total", "note"]
    for each in marks:
        cells = [1 if result.passed else 0 for result in each.results]
        yield [each.path, *cells, each.total, printable("; ".join(each.notes))]


def _report(marks: list[Marks], arguments: Namespace, say: Say) -> None:
    if arguments.json:
        files = list(map(_as_dict, marks))
        print_json(
            {"passed": all(f["passed"] for f in files), "files": files, "output": arguments.output}
        )
        return
    rows = [[m.path, f"{m.total}/{len(m.results)}", shorten("; ".join(m.notes), 70)] for m in marks]
    print(Table([], rows, "<><"))
    wrong = [result for each in marks for result in each.results if not result.passed]
    by_exercise = Counter(result.name for result in wrong).most_common(MOST_SHOWN)
    by_mistake = Counter((r.name, r.mistake) for r in wrong if r.mistake).most_common(MOST_SHOWN)
    if by_exercise:
        print(f"\n{say('hardest')}")
        print(Table([], [[name, say("of files", n, len(marks))] for name, n in by_exercise], "<"))
    if by_mistake:
        print(f"\n{say('commonest mistakes')}")
        print(Table([], [[name, n, say(mistake)] for (name, mistake), n in by_mistake], "<><"))
    if arguments.output:
        print(f"\n{printable(say('marks written', arguments.output))}")
