"""Make a failing input as small as it can be and still fail."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from naivebow.tools.course.values import Case, replaced

MAX_TRIES = 250


def smallest(case: Case, is_valid: Callable[..., object], fails: Callable[[Case], bool]) -> Case:
    """Take the first smaller input that still fails, until there is none.

    >>> smallest(([3, 9, 4], 8), lambda items, n: True, lambda case: 9 in case[0] and case[1] > 2)
    ([9], 3)
    """
    tries = MAX_TRIES
    while True:
        valid = (smaller for smaller in _smaller_cases(case) if is_valid(*smaller))
        for smaller in islice(valid, tries):
            tries -= 1
            if fails(smaller):
                case = smaller
                break
        else:
            return case


def _smaller_cases(case: Case) -> Iterator[Case]:
    # Documents and their labels have to go together.
    if len(case) > 1 and all(isinstance(value, list) for value in case[:2]):
        if len(case[0]) == len(case[1]):
            for first, second in zip(_shorter(case[0]), _shorter(case[1])):
                yield (first, second, *case[2:])
    for position, value in enumerate(case):
        for smaller in _smaller(value):
            yield replaced(case, position, smaller)


def _smaller(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        yield from _shorter(value)
        for i, item in enumerate(value[:10]):
            yield from ([*value[:i], smaller, *value[i + 1 :]] for smaller in _smaller(item))
    elif isinstance(value, dict):
        yield from map(dict, _shorter(list(value.items())))
        for key, item in value.items():
            yield from ({**value, key: smaller} for smaller in _smaller(item))
    elif isinstance(value, int) and value > 1:
        yield from dict.fromkeys([1, value // 2, value - 1])


def _shorter(items: list[Any]) -> Iterator[list[Any]]:
    """The list without a half, then without a quarter, and so on. A long one stays round."""
    size = len(items) // 2
    while size > len(items) // 20:
        for start in range(0, len(items), size):
            yield items[:start] + items[start + size :]
        size //= 2
