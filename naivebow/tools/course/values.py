"""Call a learner's function, compare what it gives, and write values down."""

from __future__ import annotations

import math
import pickle
from collections.abc import Callable, Iterator, KeysView, Mapping, ValuesView
from itertools import chain, groupby, islice
from typing import Any

Case = tuple[Any, ...]  # The arguments of one call.
Function = Callable[..., Any]

MAX_ITEMS = 10_000  # Taken from a generator.
MIN_REPEATS = 5  # So many equal items are written as [item] * n.


def outcome(function: Function, case: Case) -> Any:
    """What the function gives for a copy of the arguments, or what it raises."""
    case = pickle.loads(pickle.dumps(case))  # A quick deep copy.
    try:
        result = function(*case)
        if isinstance(result, (Iterator, KeysView, ValuesView)):
            return list(islice(result, MAX_ITEMS))
        if hasattr(result, "tolist"):
            return result.tolist()
        # The function may keep its result, and change it in the next call.
        return result.copy() if isinstance(result, (dict, list, set)) else result
    except (Exception, SystemExit) as error:  # Whatever it raises is its answer.
        return error


def is_error(value: object) -> bool:
    """Whether an outcome was raised."""
    return isinstance(value, BaseException)


def as_float(value: Any) -> float | None:
    """The value, if it is any kind of real number."""
    if isinstance(value, (str, bytes, complex)) or not hasattr(value, "__float__"):
        return None
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def same(ours: Any, theirs: Any) -> bool:
    """Equal but for rounding. Against a set, any order or any one label will do.

    >>> same({"tea": 0.1 + 0.2}, {"tea": 0.3}), same(["b", "a"], {"a", "b"}), same("1", 1)
    (True, True, False)
    """
    if is_error(theirs):
        return _is_broken(ours)
    if isinstance(theirs, set) and isinstance(ours, str):
        return ours in theirs
    if isinstance(theirs, (set, list)):
        return _same_items(ours, theirs)
    if isinstance(theirs, Mapping):
        has_keys = isinstance(ours, Mapping) and ours.keys() == theirs.keys()
        return has_keys and all(same(ours[key], x) for key, x in theirs.items())
    if isinstance(theirs, (int, float)):
        number = as_float(ours)
        return number is not None and math.isclose(number, theirs, rel_tol=1e-9, abs_tol=1e-300)
    return isinstance(ours, type(theirs)) and bool(ours == theirs)


def _is_broken(value: object) -> bool:
    values = value if isinstance(value, list) else [value]
    if any(isinstance(x, float) and not math.isfinite(x) for x in values):
        return True
    return isinstance(value, (ArithmeticError, ValueError))


def _same_items(ours: Any, theirs: Any) -> bool:
    kinds = (list, tuple, set) if isinstance(theirs, set) else (list, tuple)
    if not isinstance(ours, kinds) or len(ours) != len(theirs):
        return False
    if isinstance(theirs, set):
        return all(item in ours for item in theirs)
    return all(map(same, ours, theirs))


def written(value: object, digits: int = 10) -> str:
    """As Python, whole, so that it can be run again.

    >>> written([0.1 + 0.2, {"tea": 1}]), written(["tea"] * 900 + ["milk"])
    ("[0.3, {'tea': 1}]", "['tea'] * 900 + ['milk']")
    """
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if type(value) is list:
        return _written_list(value, digits)
    if type(value) is dict:
        return "{" + ", ".join(f"{key!r}: {written(x, digits)}" for key, x in value.items()) + "}"
    try:
        return repr(value)
    except (ValueError, RecursionError):  # Such as a number of over 4,300 digits.
        return f"a {type(value).__name__} that is too large to write"


def _written_list(items: list[Any], digits: int) -> str:
    repeats = [list(group) for _, group in groupby(written(item, digits) for item in items)]
    parts = []
    for are_long, groups in groupby(repeats, key=lambda group: len(group) >= MIN_REPEATS):
        if are_long:
            parts += [f"[{group[0]}] * {len(group)}" for group in groups]
        else:
            parts.append(f"[{', '.join(chain(*groups))}]")
    return " + ".join(parts) or "[]"


def replaced(case: Case, position: int, value: object) -> Case:
    """The case with another value for one argument."""
    return (*case[:position], value, *case[position + 1 :])
