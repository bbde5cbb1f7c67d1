"""The command that checks one learner's answers, or marks a class."""

from __future__ import annotations

import codecs
import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any

from naivebow.render.phrases import Say
from naivebow.render.table import Table
from naivebow.render.text import printable, shorten
from naivebow.store.atomic import replacing
from naivebow.tools.cli.console import message, print_json, progress
from naivebow.tools.cli.outputs import MARKS, check_output
from naivebow.tools.cli.privacy import allowed_mode
from naivebow.tools.cli.spreadsheet import separator_for, write_rows
from naivebow.tools.course.exercises import EXERCISES, known
from naivebow.tools.course.handed_in import File, Unpacker
from naivebow.tools.course.marking import Marks, Rules, mark
from naivebow.tools.course.phrases import course_phrasebook
from naivebow.tools.course.submissions import mark_all, under_its_own_name
from naivebow.tools.readers.sources import expanded

MAX_SHOWN = 5
FEEDBACK = ".feedback.txt"


def check(arguments: Namespace) -> int:
    """Without a table to write, the status is 0 only if all pass."""
    if getattr(sys, "frozen", False):
        raise ValueError("check runs the answers in Python, which a frozen program cannot start")
    names = list(dict.fromkeys(map(known, arguments.only or EXERCISES)))
    rules = Rules(names, arguments.lang, arguments.timeout, _encodings(arguments.encoding))
    output, say = arguments.output, course_phrasebook(arguments.lang)
    with TemporaryDirectory() as folder:
        files = _files(arguments, Unpacker(folder, rules.encodings))
        is_one_file = [file.path for file in files] == arguments.files[:1] == arguments.files
        if is_one_file and not (output or arguments.feedback or files[0].problem):
            return _check_one(mark(files[0].path, rules, is_quiet=False), arguments, say)
        _prepare_outputs(files, arguments)
        files = [under_its_own_name(file, folder) for file in files]
        rows, others = mark_all(_with_progress(say, files), rules)
    return _hand_back(rows, others, names, arguments)


def _prepare_outputs(files: list[File], arguments: Namespace) -> None:
    if arguments.output:
        check_output(arguments.output, [file.path for file in files], MARKS)
        separator_for(arguments.output)
    if arguments.feedback:
        os.makedirs(arguments.feedback, exist_ok=True)


def _hand_back(
    rows: list[Marks], others: list[Marks], names: list[str], arguments: Namespace
) -> int:
    output, say = arguments.output, course_phrasebook(arguments.lang)
    report = _report_json if arguments.json else _report
    if arguments.feedback:
        _write_feedback(rows, arguments, say)
    if not output:
        report(rows, others, arguments)
        return 0 if _all_passed(rows) else 1
    write_rows(output, _cells(rows, names), separator_for(output), arguments.files)
    report(rows, others, arguments)
    return 0


def _all_passed(rows: list[Marks]) -> bool:
    return bool(rows) and all(marks.passed for marks in rows)


def _encodings(given: list[str] | None) -> list[str]:
    try:
        return [codecs.lookup(name).name for name in given or [] if "a".encode(name)]
    except LookupError as error:
        raise ValueError(f"{error}; name one such as gbk or utf-16") from None


def _files(arguments: Namespace, unpacker: Unpacker) -> list[File]:
    """All that was handed in, but for what an earlier run wrote among it."""
    paths = list(dict.fromkeys(expanded(arguments.files)))
    for path in paths:
        os.stat(path)  # So that a missing file is not blamed on its code.
    table = arguments.output and os.path.realpath(arguments.output)
    files = [
        file
        for path in paths
        for file in unpacker.files(path, path)
        if not file.path.endswith(FEEDBACK)
        if os.path.realpath(file.path) != table or not file.path.endswith((".csv", ".tsv"))
    ]
    if not files:
        raise ValueError(f"found no file in {', '.join(arguments.files)}")
    return list({os.path.realpath(file.name): file for file in files}.values())


def _with_progress(say: Say, files: list[File]) -> Iterator[File]:
    for number, file in enumerate(files, 1):
        progress(say("marking", number, len(files), file.name))
        yield file
    progress("")


def _check_one(marks: Marks, arguments: Namespace, say: Say) -> int:
    for note in marks.notes:
        message(f"{'warning' if marks.results else 'error'}: {marks.path}, {note}")
    if arguments.json:
        print_json(_as_dict(marks))
    elif marks.results:
        print(*_feedback(marks, say), sep="\n")
    return 0 if marks.passed else 1


def _feedback(marks: Marks, say: Say) -> list[str]:
    total = [say("passed", marks.total, len(marks.results))] if marks.results else []
    return [*map(str, marks.results), *total]


def _write_feedback(rows: list[Marks], arguments: Namespace, say: Say) -> None:
    """A file for each submission, named after it. It holds nothing of any other student's."""
    top = os.path.dirname(os.path.commonprefix([marks.path for marks in rows]))
    allowed = allowed_mode(os.path.join(arguments.feedback, "any"), arguments.files)
    taken: Counter[str] = Counter()
    for marks in rows:
        short_path = marks.path[len(top) :].lstrip("/\\")
        name = re.sub(r'[/\\:*?"<>|\0-\x1f]', "_", short_path).encode("utf-8", "replace")[:200]
        stem = name.decode("utf-8", "ignore")
        taken[stem.casefold()] += 1
        stem += f".{taken[stem.casefold()]}" * (taken[stem.casefold()] > 1)
        lines = [
            printable(short_path),
            *map(printable, marks.notes),
            "",
            *_feedback(marks, say),
            "",
        ]
        path = os.path.join(arguments.feedback, stem + FEEDBACK)
        with replacing(path, allowed) as file:
            file.write("\n".join(lines).encode("utf-8", "backslashreplace"))


def _as_dict(marks: Marks) -> dict[str, Any]:
    return {
        "passed": marks.passed,
        "exercises": [{**result._asdict(), "hints": result.hints} for result in marks.results],
        "file": marks.path,
        "total": marks.total,
        "note": "; ".join(marks.notes),
    }


def _cells(rows: list[Marks], names: list[str]) -> Iterator[list[object]]:
    yield ["file", *names, "total", "note"]
    for marks in rows:
        cells: list[object] = [int(result.passed) for result in marks.results]
        yield [
            marks.path,
            *(cells or [None] * len(names)),
            marks.total,
            printable("; ".join(marks.notes)),
        ]


def _report_json(rows: list[Marks], others: list[Marks], arguments: Namespace) -> None:
    files = {
        "files": list(map(_as_dict, rows)),
        "not_marked": [{"file": row.path, "note": row.notes[0]} for row in others],
    }
    print_json({"passed": _all_passed(rows), **files, "output": arguments.output})


def _report(rows: list[Marks], others: list[Marks], arguments: Namespace) -> None:
    say = course_phrasebook(arguments.lang)
    totals = [f"{row.total}/{len(row.results)}" if row.results else "-" for row in rows]
    cells = [[row.path, n, shorten("; ".join(row.notes), 90)] for row, n in zip(rows, totals)]
    print(Table([], cells, "<><"))
    if others:
        print(f"\n{say('not marked')}\n{Table([], [[o.path, *o.notes] for o in others], '<')}")
    _summarize([marks for marks in rows if marks.results], say)
    for key, path in ("marks written", arguments.output), ("feedback written", arguments.feedback):
        if path:
            print(f"\n{printable(say(key, path))}")


def _summarize(rows: list[Marks], say: Say) -> None:
    wrong = [result for marks in rows for result in marks.results if not result.passed]
    by_exercise = Counter(result.name for result in wrong).most_common(MAX_SHOWN)
    by_mistake = Counter((r.name, r.mistake) for r in wrong if r.mistake).most_common(MAX_SHOWN)
    if by_exercise:
        print(f"\n{say('hardest')}")
        print(Table([], [[name, say("of files", n, len(rows))] for name, n in by_exercise], "<"))
    if by_mistake:
        print(f"\n{say('commonest mistakes')}")
        print(Table([], [[name, n, say(mistake)] for (name, mistake), n in by_mistake], "<><"))
