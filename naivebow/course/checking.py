"""Compare a learner's function with the lesson, on small inputs first, and name its mistake."""

from __future__ import annotations

import math
import runpy
import textwrap
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from random import Random
from traceback import extract_tb
from typing import Any, NamedTuple

from ..render.text import printable, shorten
from .exercises import EXERCISES
from .phrases import course_phrasebook

SIZES = (1, 2, 3, 5, 8, 60)  # The last is large enough for a product to underflow.
TRIES = 8  # At each size.


class Result(NamedTuple):
    """One exercise's result, which is true if it passed. Print it."""

    name: str
    passed: bool
    mistake: str | None  # The name of the known mistake that it matches.
    call: str | None  # With the smallest input that fails.
    got: str | None
    expected: str | None
    chapter: str
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def check(function: Callable[..., object], name: str | None = None, lang: str = "en") -> Result:
    """Run an answer to the exercise that it is named for.

    >>> def likelihood(n, total, vocabulary_size, alpha):
    ...     return (n + 1) / (total + vocabulary_size)
    >>> check(likelihood).mistake
    'alpha ignored'
    """
    say, name = course_phrasebook(lang), _known(name or getattr(function, "__name__", ""))
    exercise, cases = EXERCISES[name], _cases(name)
    chapter = say(f"chapter {exercise.chapter}")
    answers = [_outcome(function, case) for case in cases]
    right = [exercise.right(*case) for case in cases]
    failures = [row for row in zip(cases, answers, right) if not _same(*row[1:])]
    if not failures:
        return Result(name, True, None, None, None, None, chapter, say("ok", name))
    case, answer, wanted = failures[0]
    if isinstance(answer, NotImplementedError):
        return Result(name, False, None, None, None, None, chapter, say("to do", name))
    call, got, expected = f"{name}({_written(case)})", _written([answer]), _written([wanted])
    wrong_ways = {m: [_outcome(f, case) for case in cases] for m, f in exercise.mistakes.items()}
    wrong_ways["no return"] = [None] * len(cases)
    matches = [m for m, theirs in wrong_ways.items() if all(map(_same, answers, theirs))]
    matches += ["rounded"] * all(_same(a, b, 0.006) for a, b in zip(answers, right))
    mistake = matches[0].partition(", ")[0] if matches else None  # Its forms share one name.
    hint = [say(mistake)] if mistake else []
    lines = [say("wrong", name), call, say("values", got, expected), *hint, say("see", chapter)]
    if isinstance(answer, BaseException):
        lines = [" ".join([say("raised", name, call, got), *hint, say("see", chapter)])]
    message = "\n    ".join(map(printable, lines))
    return Result(name, False, mistake, call, got, expected, chapter, message)


def check_file(path: str, only: Sequence[str] | None, lang: str) -> list[Result]:
    """Run a file, and check the functions that it defines."""
    names = list(map(_known, only or EXERCISES))
    with open(path, "rb"):  # So that a missing file is not blamed on its code.
        pass
    try:
        defined = runpy.run_path(path, run_name="answers")
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path
        ]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise ValueError(f"{place}: {type(error).__name__}: {error}") from None
    return [check(defined.get(name, _not_written), name, lang) for name in names]


def starter_file(lang: str) -> str:
    """A function to fill in for each exercise, with its task and one of the lesson's answers."""
    say = course_phrasebook(lang)
    parts = [f'"""{say("starter")}"""\n\nimport math  # noqa: F401']
    for name, exercise in EXERCISES.items():
        case = _cases(name)[TRIES - 1]
        example = f"{name}({_written(case)})\n-> {_written([exercise.right(*case)])}"
        chapter = say("see", say(f"chapter {exercise.chapter}"))
        about = "\n\n".join([say(f"task {name}"), example, chapter])
        body = textwrap.indent(f'"""{about}\n"""\nraise NotImplementedError', "    ")
        parts.append(f"def {name}({exercise.parameters}):\n{body}")
    return "\n\n\n".join(parts) + "\n"


def _known(name: str) -> str:
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise {name!r}; the names are {', '.join(EXERCISES)}")
    return name


def _not_written(*arguments: object) -> None:
    raise NotImplementedError


def _cases(name: str) -> list[tuple[Any, ...]]:
    chance = Random(name)
    drawn = [[EXERCISES[name].draw(chance, size) for _ in range(TRIES)] for size in SIZES]
    return [case for cases in drawn for case in sorted(cases, key=lambda case: len(repr(case)))]


def _outcome(function: Callable[..., object], case: tuple[Any, ...]) -> object:
    try:
        result = function(*deepcopy(case))
    except (Exception, SystemExit) as error:
        return error
    return result.tolist() if hasattr(result, "tolist") else result


def _same(ours: Any, theirs: Any, tolerance: float = 0) -> bool:
    """Equal but for rounding. Against a set, any order will do; against an error, any NaN."""
    if isinstance(theirs, BaseException):
        values = ours if isinstance(ours, list) else [ours]
        is_broken = any(isinstance(x, float) and not math.isfinite(x) for x in values)
        return is_broken or isinstance(ours, (ArithmeticError, ValueError))
    if isinstance(theirs, set):
        is_listed = isinstance(ours, (list, tuple, set)) and len(ours) == len(theirs)
        return is_listed and all(term in ours for term in theirs)
    if isinstance(theirs, Mapping):
        has_keys = isinstance(ours, Mapping) and ours.keys() == theirs.keys()
        return has_keys and all(_same(ours[key], x, tolerance) for key, x in theirs.items())
    if isinstance(theirs, list):
        is_listed = isinstance(ours, (list, tuple)) and len(ours) == len(theirs)
        return is_listed and all(_same(a, b, tolerance) for a, b in zip(ours, theirs))
    if isinstance(theirs, (int, float)):
        try:
            return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=tolerance)
        except (TypeError, ValueError, OverflowError):  # No float can be made of it.
            return False
    return bool(ours == theirs)


def _written(values: Sequence[object]) -> str:
    return shorten(", ".join(f"{v:.10g}" if isinstance(v, float) else repr(v) for v in values), 300)
