"""From the files that a class handed in to one set of marks for each submission."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, takewhile
from typing import NamedTuple

from .exercises import EXERCISES
from .handed_in import File
from .marking import Marks, Rules, mark
from .phrases import course_phrasebook

CODE = re.compile(r"(?i).*\.(py|ipynb)(\.txt|\.json)?")
DEFINITION = re.compile(rf"def +({'|'.join(EXERCISES)})\b".encode())
# A folder that is surely one student's: as Moodle names it, or a zip of their own.
ONE_STUDENTS = re.compile(r"(?i).*?(_assignsubmission_[^/\\]*|\.zip)(?=[/\\])")
LARGEST_READ = 1 << 26  # Bytes that are searched for definitions.


class Marked(NamedTuple):
    """One file, with the exercises that it defines."""

    marks: Marks
    defines: set[bytes]
    is_an_answer: bool


def mark_all(files: Iterable[File], rules: Rules) -> tuple[list[Marks], list[Marks]]:
    """The submissions; and the files that are none, such as a helper beside the answers."""
    marked = [_marked(file, rules) for file in files]
    top = common_folder([own.marks.path for own in marked])
    top = re.sub(r"[/\\][^/\\]*_assignsubmission_.*", "", top)  # Only one student has handed in.
    by_owner: dict[str, list[Marked]] = defaultdict(list)
    for own in marked:
        by_owner[_owner(own.marks.path, top)].append(own)
    rows: list[Marks] = []
    others: list[Marks] = []
    for owner, group in by_owner.items():
        new = _at_the_top(group) if owner == top else _in_a_folder(owner, group, top, rules)
        rows += new
        others += [own.marks for own in group if not own.is_an_answer and own.marks not in new]
    return sorted(rows, key=lambda marks: marks.path), others


def common_folder(paths: list[str]) -> str:
    """The deepest folder that all the paths start with, as they write it.

    >>> common_folder(["class/ann/a.py", "class/andy.py"])
    'class'
    """
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*paths))
    return os.path.dirname("".join(letters[0] for letters in shared))


def _at_the_top(group: list[Marked]) -> list[Marks]:
    """Each file may be another student's."""
    answers = [own for own in group if own.is_an_answer]
    return [own.marks for own in group if own.is_an_answer or _stands_alone(own.marks, answers)]


def _in_a_folder(owner: str, group: list[Marked], top: str, rules: Rules) -> list[Marks]:
    """A student with nothing to mark still gets a row."""
    answers = [own for own in group if own.is_an_answer]
    if answers[1:] and _are_one_students(owner, answers, top):
        return [_best_of(owner, [own.marks for own in answers], rules)]
    return [own.marks for own in answers or group[:1]]


def _marked(file: File, rules: Rules) -> Marked:
    say, defines = course_phrasebook(rules.lang), set()
    if os.path.isfile(file.path) and not file.problem:
        with suppress(OSError), open(file.path, "rb") as stream:
            defines = set(DEFINITION.findall(stream.read(LARGEST_READ).replace(b"\0", b"")))
    is_plain_text = os.path.splitext(file.name)[1].lower() in ("", ".txt")
    if file.problem or not (CODE.fullmatch(file.name) or (defines and is_plain_text)):
        note = say("unreadable", say(file.problem or "other kind"))
        return Marked(Marks(file.name, [], [note]), set(), False)
    marks = mark(file.path, rules)._replace(path=file.name)
    if marks.results and not (defines or marks.has_answers):
        return Marked(Marks(file.name, [], [say("no answers")]), set(), False)
    return Marked(marks, defines, True)


def _owner(name: str, top: str) -> str:
    """The student's own folder, or else the folder that the file lies in."""
    own = ONE_STUDENTS.match(name, len(top) + 1)
    return name[: own.end()] if own else os.path.dirname(name)


def _are_one_students(owner: str, answers: list[Marked], top: str) -> bool:
    """Any other folder may hold a group of students, so that takes a sign: names, or parts."""
    stems = {os.path.basename(own.marks.path).partition(".")[0] for own in answers}
    defined = list(chain.from_iterable(own.defines for own in answers))
    is_sure = ONE_STUDENTS.match(owner + os.sep, len(top) + 1)
    return bool(is_sure) or len(stems) == 1 or len(defined) == len(set(defined))


def _best_of(owner: str, parts: list[Marks], rules: Rules) -> Marks:
    say = course_phrasebook(rules.lang)
    names = [os.path.relpath(part.path, owner) for part in parts]
    notes = [say("note", name, note) for name, part in zip(names, parts) for note in part.notes]
    of_each_exercise = zip(*(part.results for part in parts if part.results))
    best = [max(own, key=lambda r: (r.passed, r.call is not None)) for own in of_each_exercise]
    return Marks(owner, best, [say("several files", ", ".join(names)), *notes], True)


def _stands_alone(marks: Marks, answers: list[Marked]) -> bool:
    """Whether it may be all that some student handed in: it is no helper, and no receipt."""
    stem = os.path.splitext(marks.path)[0]
    is_a_receipt = any(own.marks.path.startswith((f"{stem}_", f"{stem}.")) for own in answers)
    return not is_a_receipt and not marks.path.lower().endswith(".py")
