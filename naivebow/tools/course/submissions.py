"""From the files that a class handed in to one set of marks for each student.

Files are joined only where it is clear that they are one student's. Any other has its own row.
"""

import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.handed_in import File
from naivebow.tools.course.marking import Marks, Rules, mark
from naivebow.tools.course.phrases import course_phrasebook

CODE = re.compile(r"(?i).*\.(py|ipynb)(\.txt|\.json)?")
DEFINITION = re.compile(rf"def +({'|'.join(EXERCISES)})\b".encode())
MAX_READ = 1 << 26  # Bytes that are searched for definitions.
# How Moodle, Blackboard and Canvas put the student before the name of a file or a folder.
EXPORTED = re.compile(
    r"(.+_\d+)_assignsubmission_[a-z]*_?(.*)|(.+)_attempt_[\d-]{19}_?(.*)"
    # Canvas keeps a name's letters and digits, in lower case, or else makes up a code.
    r"|(anon(?:_LATE)?_[^\W_]{5}|[^\s.A-Z]+?(?:_LATE)?_\d{3,})_\d{3,}_(.+)"
)
# The name of a file that is one version or one part of a student's work. It names no person.
NO_PERSON = re.compile(r"(?i)((draft|final|mine|answer|exercise|solution|hw|part|v)[-_s\d]*)+")


class Marked(NamedTuple):
    """One file, with the exercises that it defines."""

    file: File
    marks: Marks
    defines: set[bytes]
    is_an_answer: bool


def mark_all(files: Iterable[File], rules: Rules) -> tuple[list[Marks], list[Marks]]:
    """The rows; and the files that have none, such as a helper beside the answers."""
    by_owner: dict[str, list[Marked]] = defaultdict(list)
    marked = [_marked(file, rules) for file in files]
    for owner, found in zip(_owners(marked), marked):
        by_owner[owner].append(found)
    answers, rows = [found.marks for found in marked if found.is_an_answer], []
    for owner, group in by_owner.items():
        if parts := [found.marks for found in group if found.is_an_answer]:
            rows.append(_best_of(owner, parts, rules) if parts[1:] else parts[0])
        elif owner != group[0].file.name or _stands_alone(owner, answers):
            rows.append(group[0].marks)  # A student with nothing to mark still gets a row.
    others = [found.marks for found in marked if not found.is_an_answer and found.marks not in rows]
    return sorted(rows, key=lambda marks: marks.path), others


def _exported(name: str) -> tuple[str, str]:
    """The student and the rest of the name, if a school's system made it. Else nothing."""
    match = EXPORTED.fullmatch(name)
    student, rest = [part for part in match.groups() if part is not None] if match else ("", "")
    return re.sub("(?i)_late_", "_", student), rest


def under_its_own_name(file: File, scratch: str) -> File:
    """A student's files import each other by the names that they had before the export."""
    student, name = _exported(os.path.basename(file.path))
    if not CODE.fullmatch(name) or not os.path.isfile(file.path):
        return file
    folder = os.path.join(scratch, str(hash((os.path.dirname(file.path), student))))
    path = os.path.join(folder, re.sub(r"-\d+(?=\.py$)", "", name))  # Canvas numbers a second try.
    if os.path.exists(path) or not os.access(file.path, os.R_OK):
        return file
    os.makedirs(folder, exist_ok=True)
    return file._replace(path=shutil.copyfile(file.path, path))


def _owners(marked: list[Marked]) -> Iterator[str]:
    """For each file: the student whom an export names, or the outermost folder of one student."""
    clear = _folders_of_one_student(marked)
    # cs_101_2023001_mine.py only looks like Canvas's. Its start and its end come again together.
    names = Counter((f.file.folders, *_exported(os.path.basename(f.file.name))) for f in marked)
    shared = {student for (_, student, _), n in names.items() if n > 1}
    for file in (found.file for found in marked):
        students = [_exported(os.path.basename(name))[0] for name in (*file.folders, file.name)]
        students = [student for student in students if student and student not in shared]
        yield [*students, *filter(clear.__contains__, file.folders), file.name][0]


def _folders_of_one_student(marked: list[Marked]) -> set[str]:
    inside: dict[str, list[Marked]] = defaultdict(list)
    for found in marked:
        for folder in found.file.folders:
            inside[folder].append(found)
    all_given = {folder: inside[files[0].file.folders[0]] for folder, files in inside.items()}
    return {f for f, files in inside.items() if _is_one_students(f, files, all_given[f])}


def _is_one_students(folder: str, files: list[Marked], all_given: list[Marked]) -> bool:
    """A folder that has all that was given may well be a class, so that takes a clearer sign."""
    answers = [found for found in files if found.is_an_answer]
    has_all = len(files) == len(all_given)
    homes, is_a_zip = {found.file.folders[-1] for found in answers}, folder.lower().endswith(".zip")
    if len(homes) != 1 or not (folder in homes or (is_a_zip and not has_all)):
        return not answers and not has_all
    defined = [name for found in answers for name in found.defines]
    are_parts = len(defined) == len(set(defined))
    stems = [_stem(found.file.name).replace(_stem(folder), "mine") for found in answers]
    name_no_person = all(NO_PERSON.fullmatch(stem) for stem in stems)
    are_versions = name_no_person and len({re.sub(r"[-_\d]", "", stem) for stem in stems}) > 1
    if has_all:
        return (name_no_person and are_parts) or (are_versions and is_a_zip)
    return are_parts or are_versions or len(set(stems)) == 1


def _stem(name: str) -> str:
    return os.path.basename(name.rstrip("/\\")).partition(".")[0] or "."


def _stands_alone(name: str, answers: list[Marks]) -> bool:
    """Whether it may be all that some student handed in: it is no helper, and no attachment."""
    stem = os.path.splitext(name)[0]
    is_attached = any(marks.path.startswith((f"{stem}_", f"{stem}.")) for marks in answers)
    return not is_attached and not name.lower().endswith(".py")


def _marked(file: File, rules: Rules) -> Marked:
    say, defines = course_phrasebook(rules.lang), set()
    if os.path.isfile(file.path) and not file.problem:
        with suppress(OSError), open(file.path, "rb") as stream:
            defines = set(DEFINITION.findall(stream.read(MAX_READ).replace(b"\0", b"")))
    is_plain_text = os.path.splitext(file.name)[1].lower() in ("", ".txt")
    if file.problem or not (CODE.fullmatch(file.name) or (defines and is_plain_text)):
        note = say("unreadable", say(file.problem or "other kind"))
        return Marked(file, Marks(file.name, [], [note]), set(), False)
    marks = mark(file.path, rules)._replace(path=file.name)
    if marks.results and not (defines or marks.has_answers):
        return Marked(file, Marks(file.name, [], [say("no answers")]), set(), False)
    return Marked(file, marks, defines, True)


def _best_of(owner: str, parts: list[Marks], rules: Rules) -> Marks:
    say = course_phrasebook(rules.lang)
    names = [os.path.basename(part.path) for part in parts]
    notes = [say("note", name, note) for name, part in zip(names, parts) for note in part.notes]
    of_each_exercise = zip(*(part.results for part in parts if part.results))
    best = [max(tries, key=lambda r: (r.passed, r.call is not None)) for tries in of_each_exercise]
    path = parts[0].path  # The row is named as far as the owner, where that is in it.
    name = path[: path.find(owner) + len(owner)] if owner in path else path
    return Marks(name, best, [say("several files", ", ".join(names)), *notes], True)
