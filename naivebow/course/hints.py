"""Hints for mistakes that nobody listed.

Each finder looks at an `Attempt` in one way, and yields sentences. A sentence states only what
was observed, so it cannot mislead. None of them knows any particular mistake.
"""

from __future__ import annotations

import linecache
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import islice
from traceback import walk_tb
from types import FrameType
from typing import Any

from ..render.text import shorten
from . import laws, relations
from .attempt import Attempt
from .exercises import EXERCISES, cases_of
from .values import as_float, is_error, outcome, outcome_in_place, replaced, same, written

MOST_HINTS = 4
PACKAGE = __name__.rsplit(".", 2)[0]  # A vendored copy has another name.


def hints(attempt: Attempt) -> tuple[str, ...]:
    """The most particular things that were observed, the most telling first."""
    found: list[str] = []
    for finder, most in FINDERS:
        if len(found) < MOST_HINTS:
            found += islice(finder(attempt), most)
    return tuple(found[:MOST_HINTS] or islice(relations.direction(attempt), 1))


def _raised(attempt: Attempt) -> Iterator[str]:
    """The learner's own line, and the values there."""
    raised = [call for call in (attempt.failure, *attempt.calls) if is_error(call.got)]
    if not raised:
        return
    error, say = raised[0].got, attempt.say
    frames = [pair for pair in walk_tb(error.__traceback__) if not _is_ours(pair[0])]
    what = shorten(f"{type(error).__name__}: {error}", 200)
    if not frames:
        if isinstance(error, TypeError):
            yield say("cannot be called", attempt.name, attempt.exercise.parameters, what)
        return
    own_file = frames[0][0].f_code.co_filename
    frame, number = [pair for pair in frames if pair[0].f_code.co_filename == own_file][-1]
    line = linecache.getline(own_file, number).strip()
    sentence = say("line raised", number, f" `{shorten(line, 200)}`" if line else "", what)
    if values := _values([pair[0] for pair in frames if pair[1] == number], frame, line):
        sentence += say("values there", values)
    yield (
        sentence
        if raised[0] is attempt.failure
        else say("also", attempt.written(raised[0].case), sentence)
    )
    if re.search("math domain error|expected a positive input", str(error)):
        yield say("domain")


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(f"{PACKAGE}.")


def _values(on_the_line: list[FrameType], frame: FrameType, line: str) -> str:
    """The variables that the line names, or all of them if its source is not known."""
    variables: dict[str, Any] = {}
    for each in [*on_the_line, frame]:  # A comprehension has a frame of its own.
        variables.update(each.f_locals)
    names = dict.fromkeys(re.findall(r"[^\W\d]\w*", line)) or variables
    shown = [n for n in names if n in variables and n.isidentifier() and not callable(variables[n])]
    return ", ".join(f"{name} = {shorten(written(variables[name]), 80)}" for name in shown[:8])


def _wrong_form(attempt: Attempt) -> Iterator[str]:
    """The result is of another type or size, or has other keys."""
    (_, got, right), say = attempt.failure, attempt.say
    if is_error(got):
        return
    if _are_undivided(got, right):
        yield say("undivided", shorten(written(got), 80))
    elif got is None:
        yield say("gave None", say(f"a {_kind(right)}"))
    elif _kind(got) != _kind(right):
        yield say("wrong type", type(got).__name__, say(f"a {_kind(right)}"))
    elif isinstance(right, (dict, list)):
        yield from _wrong_items(attempt, got, right)


def _kind(value: object) -> str:
    if isinstance(value, Mapping):
        return "dict"
    if isinstance(value, (list, tuple)):
        return "list"
    if isinstance(value, str):
        return "label"
    return "other" if as_float(value) is None else "number"


def _are_undivided(got: Any, right: Any) -> bool:
    if isinstance(right, dict) and isinstance(got, Mapping):
        return got.keys() == right.keys() and all(_are_undivided(got[k], right[k]) for k in right)
    if not isinstance(right, float) or _kind(got) != "list" or len(got) != 2:
        return False
    above, below = map(as_float, got)
    return above is not None and bool(below) and same(above / (below or 1), right)


def _wrong_items(attempt: Attempt, got: Any, right: Any) -> Iterator[str]:
    say = attempt.say
    if isinstance(right, list) and _kind(right[0]) == "number":
        if len(got) != len(right):
            yield say("wrong length", len(got), len(right))
        return
    if missing := [term for term in right if term not in list(got)]:
        yield say("lacks", shorten(written(missing), 80))
    if extra := [term for term in got if term not in list(right)]:
        yield say("has extra", shorten(written(extra), 80))
    if isinstance(right, dict):
        odd = [key for key in got if _kind(got[key]) != "number"]
        if odd:
            yield say("not a number", written(odd[0]), shorten(written(got[odd[0]]), 80))


def _remembers(attempt: Attempt) -> Iterator[str]:
    """The same input gives another result the second time."""
    case = attempt.failure.case
    first, second = attempt.run(*case), attempt.run(*case)
    if _kind(first) != "other" and written(first) != written(second):
        yield attempt.say("remembers", shorten(written(first), 80), shorten(written(second), 80))


def _changes_an_argument(attempt: Attempt) -> Iterator[str]:
    case, given = attempt.failure.case, deepcopy(attempt.failure.case)
    outcome_in_place(attempt.function, given)
    for name, before, after in zip(attempt.parameters, case, given):
        if before != after:
            shown = shorten(written(before), 80), shorten(written(after), 80)
            yield attempt.say("changes", name, *shown)


def _ignores_an_argument(attempt: Attempt) -> Iterator[str]:
    """Give one argument its value from other inputs, where that changes the right answer."""
    calls, exercise = attempt.answered[:48], attempt.exercise
    if all(call.got is None for call in calls):
        return
    for position, name in enumerate(attempt.parameters):
        unmoved = []
        for call, other in (*zip(calls, calls[1:]), *zip(calls[8:], calls)):
            case = replaced(call.case, position, other.case[position])
            if exercise.is_valid(*case) and not same(exercise.right(*case), call.right):
                unmoved.append(written(attempt.run(*case)) == written(call.got))
        if len(unmoved) >= 5 and all(unmoved):
            yield attempt.say("ignores", name, len(unmoved))


def _builds_on_a_wrong_answer(attempt: Attempt) -> Iterator[str]:
    """It uses the learner's answer to another exercise, and that is wrong too."""
    defined = getattr(attempt.function, "__globals__", {})
    for name in _names_in(getattr(attempt.function, "__code__", None)):
        if name != attempt.name and name in EXERCISES and callable(defined.get(name)):
            right, cases = EXERCISES[name].right, cases_of(name)[:48]
            if not all(same(outcome(defined[name], case), right(*case)) for case in cases):
                yield attempt.say("builds on", name)


def _names_in(code: Any) -> list[str]:
    """The global names that some code uses, also in its inner functions."""
    if not hasattr(code, "co_names"):
        return []
    inner = [name for constant in code.co_consts for name in _names_in(constant)]
    return list(dict.fromkeys([*code.co_names, *inner]))


# Each finder, and the most sentences to take from it.
FINDERS = [
    (_raised, 2),
    (_wrong_form, 2),
    (_builds_on_a_wrong_answer, 1),
    (_remembers, 1),
    (relations.to_the_right_value, 1),
    (relations.to_another_input, 1),
    (laws.broken, 2),
    (_ignores_an_argument, 2),
    (_changes_an_argument, 1),
    (relations.right_only_when, 2),
]
