"""Hints that say how a wrong answer relates to the right one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any

from naivebow.render.text import number
from naivebow.tools.course.attempt import Attempt, Call
from naivebow.tools.course.values import Case, Function, as_float, outcome_in_place, replaced, same

FEWEST = 8  # Inputs on which a relation must be seen.

# What may have been done to the right value.
OPERATIONS: dict[str, Callable[[float], float]] = {
    "negative": lambda x: -x,
    "logarithm": math.log,
    "exponential": math.exp,
    "reciprocal": lambda x: 1 / x,
    "complement": lambda x: 1 - x,
    "square": lambda x: x * x,
    "square root": math.sqrt,
    "rounded down": math.floor,
}
# What may have been done to an argument: a number, a list, a list of lists, or a dict.
CHANGES: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "were 1": ((int, float), lambda x: 1),
    "were 0": ((int, float), lambda x: 0),
    "were 1 more": ((int, float), lambda x: x + 1),
    "were 1 less": ((int, float), lambda x: x - 1),
    "were doubled": ((int, float), lambda x: 2 * x),
    "had its first": (list, lambda items: items[:1]),
    "had its last": (list, lambda items: items[-1:]),
    "lacked its first": (list, lambda items: items[1:]),
    "lacked its last": (list, lambda items: items[:-1]),
    "had no repeats": (list, lambda items: _without_repeats(items)),
    "were reversed": (list, lambda items: items[::-1]),
    "were sorted": (list, sorted),
    "were negated": (list, lambda items: [-x for x in items]),
    "had values of 1": (dict, lambda mapping: dict.fromkeys(mapping, 1)),
    "had its first key": (dict, lambda mapping: dict(list(mapping.items())[:1])),
    "had its last key": (dict, lambda mapping: dict(list(mapping.items())[-1:])),
}


def _without_repeats(items: list[Any]) -> list[Any]:
    if isinstance(items[0], list):
        return [_without_repeats(inner) for inner in items]
    return list(dict.fromkeys(items))


def to_the_right_value(attempt: Attempt) -> Iterator[str]:
    """The result is the right one, with something done to it."""
    rows = [(call.case, _numbers(call)) for call in attempt.answered]
    pairs = [pair for _, numbers in rows for pair in numbers]
    if len(rows) < FEWEST or not all(numbers for _, numbers in rows):
        return
    if all(same(got, right) for got, right in pairs):
        return
    is_varied = len({got for got, _ in pairs}) > 2  # Or else any operation might fit.
    for key, operation in OPERATIONS.items():
        if is_varied and all(_gives(got, operation, right) for got, right in pairs):
            yield attempt.say("each is", attempt.say(key))
    yield from _straight_line(attempt, pairs)
    yield from _by_an_argument(attempt, rows)
    if any(len(numbers) > 1 for _, numbers in rows) and all(_are_in_proportion(n) for _, n in rows):
        yield attempt.say("in proportion")


def _numbers(call: Call) -> list[tuple[float, float]]:
    """Each number that was given, beside the right one; or nothing, if the forms differ."""
    got, right = [call.got], [call.right]
    if isinstance(call.right, dict) and isinstance(call.got, Mapping):
        if call.got.keys() == call.right.keys():
            got, right = [call.got[key] for key in call.right], list(call.right.values())
    elif isinstance(call.right, list) and isinstance(call.got, (list, tuple)):
        got, right = list(call.got), call.right
    pairs = [(as_float(a), as_float(b)) for a, b in zip(got, right)]
    numbers = [(a, b) for a, b in pairs if a is not None and b is not None and math.isfinite(a)]
    return numbers if len(numbers) == len(got) == len(right) else []


def _straight_line(attempt: Attempt, pairs: list[tuple[float, float]]) -> Iterator[str]:
    """got = factor * right + offset"""
    (low_got, low), (high_got, high) = (pick(pairs, key=lambda p: p[1]) for pick in (min, max))
    factor = (high_got - low_got) / (high - low) if high > low else 0
    offset = low_got - factor * low
    if not all(math.isclose(got, factor * right + offset, abs_tol=1e-9) for got, right in pairs):
        return
    if abs(factor) < 1e-9:
        yield attempt.say("constant", number(round(offset, 9)))
    elif abs(offset) < 1e-7:
        yield attempt.say("times", number(factor))
    elif math.isclose(factor, 1):
        yield attempt.say("plus" if offset > 0 else "minus", number(abs(offset)))


def _by_an_argument(
    attempt: Attempt, rows: list[tuple[Case, list[tuple[float, float]]]]
) -> Iterator[str]:
    """The result is off by an argument, by its length, or by its logarithm."""
    ways: dict[str, Callable[[float, float], float]] = {
        "times": lambda right, x: right * x,
        "divided by": lambda right, x: right / x,
        "plus": lambda right, x: right + x,
        "minus": lambda right, x: right - x,
    }
    measures: dict[str, Callable[[Any], float]] = {
        "{}": float,
        "len({})": len,
        "ln({})": math.log,
        "({0} - ln({0}))": lambda x: x - math.log(x),
    }
    for position, name in enumerate(attempt.parameters):
        for form, measure in measures.items():
            sizes = [outcome_in_place(measure, (case[position],)) for case, _ in rows]
            triples = [(g, r, x) for x, (_, pairs) in zip(sizes, rows) for g, r in pairs]
            for key, way in ways.items():
                if all(_gives(got, way, right, x) for got, right, x in triples):
                    yield attempt.say(key, form.format(name))


def _are_in_proportion(pairs: list[tuple[float, float]]) -> bool:
    first_got, first = pairs[0]
    return bool(first_got) and all(same(got * first, right * first_got) for got, right in pairs)


def to_another_input(attempt: Attempt) -> Iterator[str]:
    """The result is the right one for an input that differs in one way."""
    calls, names = attempt.answered, attempt.parameters
    if len(calls) < FEWEST or all(call.is_right for call in calls):
        return

    def explains(change: Callable[[Case], Any]) -> bool:
        def right_after(*case: Any) -> Any:
            return attempt.exercise.right(*change(case))

        return all(_gives(call.got, right_after, *call.case) for call in calls)

    for position, key, change in _changes(attempt, CHANGES):
        if explains(change):
            yield attempt.say("as if", attempt.say(key, names[position]))
    for a, b in combinations(range(len(names)), 2):
        if explains(partial(_swapped, a, b)):
            yield attempt.say("as if", attempt.say("were swapped", names[a], names[b]))


def _changes(attempt: Attempt, keys: Any) -> Iterator[tuple[int, str, Callable[[Case], Case]]]:
    """Each argument's position, with each change that suits its type."""
    for key in keys:
        kind, change = CHANGES[key]
        for position, value in enumerate(attempt.calls[0].case):
            if isinstance(value, kind):
                yield position, key, partial(_changed, position, change)


def _changed(position: int, change: Callable[[Any], Any], case: Case) -> Case:
    return replaced(case, position, change(case[position]))


def _swapped(a: int, b: int, case: Case) -> Case:
    return replaced(replaced(case, a, case[b]), b, case[a])


def _gives(got: object, function: Function, *arguments: Any) -> bool:
    """Whether the function has a value for these arguments, and `got` is that."""
    value = outcome_in_place(function, arguments)
    return not isinstance(value, Exception) and same(got, value)
