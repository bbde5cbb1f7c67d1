"""Hints for mistakes that nobody listed.

Each finder looks at an `Attempt` in one way, and yields sentences. A sentence states only what
was observed on all the inputs, and points at a part of the learner's work.
"""

import linecache
import math
import re
from collections.abc import Iterator, Mapping
from itertools import count, islice
from traceback import walk_tb
from types import FrameType
from typing import Any

from naivebow.bow.vectors import length
from naivebow.render.text import number, shorten
from naivebow.tools.course import repair
from naivebow.tools.course.attempt import Attempt, Call, written_call
from naivebow.tools.course.exercises import EXERCISES, cases_of
from naivebow.tools.course.reading import code_of
from naivebow.tools.course.tracing import names_in, traced_values
from naivebow.tools.course.values import as_float, is_error, outcome, replaced, same, written

MAX_HINTS = 2  # More would hide the one that matters.
MAX_CALLS = 40  # The small inputs. A pattern that holds on so many is no accident.
OPERATIONS: dict[str, Any] = {"logarithm": math.log, "exponential": math.exp}
MEASURES: dict[str, Any] = {"their sum": sum, "their length": length, "their least": min}
GIVE_NONE = "sort", "reverse", "update", "extend", "append", "print"
_NEW = count()


def hints(attempt: Attempt) -> tuple[str, ...]:
    """The most particular things that were observed, the most telling first."""
    found: list[str] = []
    for finder in BESIDE_A_NAMED_MISTAKE if attempt.mistake else FINDERS:
        new = list(islice(finder(attempt), 1))
        found += new
        if len(found) == MAX_HINTS or (new and finder in WHOLE_STORIES):
            break
    return tuple(found)


def _raised(attempt: Attempt) -> Iterator[str]:
    """The learner's own line, and the values there."""
    error, say = attempt.failure.got, attempt.say
    if not is_error(error):
        return
    frames = [pair for pair in walk_tb(error.__traceback__) if not _is_ours(pair[0])]
    what = shorten(f"{type(error).__name__}: {error}", 200)
    if not frames:
        if isinstance(error, TypeError):
            yield say("cannot be called", attempt.name, attempt.exercise.parameters, what)
        return
    file = frames[0][0].f_code.co_filename
    frame, place = [pair for pair in frames if pair[0].f_code.co_filename == file][-1]
    line = linecache.getline(file, place).strip()
    sentence = say("line raised", place, f" `{shorten(line, 200)}`" if line else "", what)
    if values := _values([pair[0] for pair in frames if pair[1] == place], frame, line):
        sentence += say("values there", values)
    if re.search("math domain error|expected a positive input", str(error)):
        sentence += say("domain")
    yield sentence


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("naivebow.")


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
        sentence = say("gave None", say(f"a {_kind(right)}"))
        used = [name for name in GIVE_NONE if name in names_in(code_of(attempt.function))]
        yield sentence + (say("gives None", used[0]) if used else "")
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
    """The same input gives another result the second time. Name what lives between the calls."""
    case = attempt.failure.case
    before = {name: written(value) for name, value in _shared(attempt.function).items()}
    first, second = attempt.run(*case), attempt.run(*case)
    attempt.run(*_with_new_words(case))  # A set that has seen all our words no longer changes.
    after = _shared(attempt.function)
    if changed := [name for name in before if written(after.get(name)) != before[name]]:
        yield attempt.say("shared", changed[0])
    elif _kind(first) != "other" and written(first) != written(second):
        yield attempt.say("remembers", shorten(written(first), 80), shorten(written(second), 80))


def _with_new_words(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return list(map(_with_new_words, value))
    if isinstance(value, dict):
        return {_with_new_words(key): x for key, x in value.items()}
    return f"{value}{next(_NEW)}" if isinstance(value, str) else value


def _shared(function: Any) -> dict[str, Any]:
    """Its default arguments, and the global variables that it names."""
    code, defaults = getattr(function, "__code__", None), getattr(function, "__defaults__", None)
    if code is None:
        return {}
    found = {n: function.__globals__[n] for n in names_in(code) if n in function.__globals__}
    found.update(zip(code.co_varnames[: code.co_argcount][::-1], (defaults or ())[::-1]))
    return {n: x for n, x in found.items() if isinstance(x, (dict, list, set, int, float))}


def _ignores_an_argument(attempt: Attempt) -> Iterator[str]:
    """Give one argument its value from other inputs, where that changes the right answer."""
    calls, exercise = attempt.answered[:MAX_CALLS], attempt.exercise
    if all(call.got is None for call in calls):
        return
    for position, name in enumerate(exercise.parameters.split(", ")):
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
    for name in names_in(code_of(attempt.function)):
        if name != attempt.name and name in EXERCISES and callable(defined.get(name)):
            right, cases = EXERCISES[name].right, cases_of(name)[:MAX_CALLS]
            if not all(same(outcome(defined[name], case), right(*case)) for case in cases):
                yield attempt.say("builds on", name)


def _related_to_the_right_value(attempt: Attempt) -> Iterator[str]:
    """Each number is the right one with something done to it."""
    calls = attempt.answered[:MAX_CALLS]
    rows = [_beside_the_right_ones(call) for call in calls]
    if len(calls) < MAX_CALLS or not all(rows) or all(call.is_right for call in calls):
        return
    pairs = sum(rows, [])
    for key, operation in OPERATIONS.items():
        if all(same(got, outcome(operation, (right,))) for got, right in pairs):
            yield attempt.say(key)
    yield from _scaled_or_shifted(attempt, rows)


def _scaled_or_shifted(attempt: Attempt, rows: list[list[tuple[float, float]]]) -> Iterator[str]:
    """Each row has the numbers of one call, beside the right ones."""
    pairs = sum(rows, [])
    ratios = [[got / right for got, right in row if right] for row in rows]
    if _are_equal(factors := sum(ratios, [])):
        yield attempt.say("times", number(factors[0]))
    if _are_equal(gaps := [got - right for got, right in pairs]):
        yield attempt.say("plus", number(gaps[0]))
    if max(map(len, ratios)) > 1 and all(map(_are_equal, ratios)):
        yield attempt.say("in proportion")


def _breaks_an_invariant(attempt: Attempt) -> Iterator[str]:
    """Something is the same for all the right results, as their sum may be, but not for this."""
    rights = [_beside_the_right_ones(c._replace(got=c.right)) for c in attempt.calls[:MAX_CALLS]]
    given = [got for got, _ in _beside_the_right_ones(attempt.failure)]
    for key, measure in MEASURES.items() if given and all(rights) else ():
        values = [measure([right for _, right in row]) for row in rights]
        if _are_equal(values) and not same(measure(given), values[0]):
            yield attempt.say(key, number(measure(given)), number(values[0]))


def _beside_the_right_ones(call: Call) -> list[tuple[float, float]]:
    """Each number of the result, with the right one. There are none if the forms differ."""
    got, right = [call.got], [call.right]
    if _kind(call.got) == _kind(call.right) == "dict":
        got, right = list(map(call.got.get, call.right)), list(call.right.values())
    elif _kind(call.got) == _kind(call.right) == "list":
        got, right = list(call.got), call.right
    are_numbers = set(map(_kind, got + right)) == {"number"}
    return list(zip(map(float, got), right)) if are_numbers else []


def _are_equal(numbers: list[float]) -> bool:
    return all(same(x, numbers[0]) for x in numbers)


def _values_on_the_way(attempt: Attempt) -> Iterator[str]:
    """Where nothing more particular was found: its steps, to be compared with the right ones."""
    values = traced_values(attempt.function, attempt.failure.case)
    if values and not is_error(attempt.failure.got):
        listed = [f"{name} = {shorten(', '.join(seen), 80)}" for name, seen in values.items()]
        yield attempt.say("your values", shorten("; ".join(listed), 500))


def _right_elsewhere(attempt: Attempt) -> Iterator[str]:
    """An input on which it is right shows, by contrast, what it cannot handle."""
    calls = (written_call(attempt.name, call.case) for call in attempt.calls if call.is_right)
    yield from (attempt.say("right elsewhere", call) for call in calls if len(call) < 100)


FINDERS = [
    _raised,
    _builds_on_a_wrong_answer,
    _remembers,
    repair.one_edit,
    _wrong_form,
    _related_to_the_right_value,
    _breaks_an_invariant,
    _ignores_an_argument,
    _values_on_the_way,
    _right_elsewhere,
]
BESIDE_A_NAMED_MISTAKE = [_raised, _builds_on_a_wrong_answer, repair.one_edit]
# After one of these, another hint would add nothing, or blame the wrong place.
WHOLE_STORIES = [_builds_on_a_wrong_answer, _remembers, repair.one_edit]
