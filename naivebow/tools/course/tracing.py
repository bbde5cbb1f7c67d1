"""Watch a learner's function as it runs: to note its values, or to stop it."""

import ast
import linecache
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from types import FrameType
from typing import Any

from naivebow.tools.course.values import Case, Function, as_float, outcome, written

MAX_STEPS = 2000  # Lines that an edited function may run, for each ten items of its input.
MAX_STEPS_IN_ALL = 3_000_000  # A few seconds.

Watch = Callable[[FrameType, str, Any], None]


class _TooLong(BaseException):
    """No `except Exception` in the learner's code catches it."""


def _watched(function: Function, case: Case, watch: Watch) -> Any:
    def trace(frame: FrameType, event: str, value: Any) -> Any:
        watch(frame, event, value)
        return trace

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        return outcome(function, case)
    finally:
        sys.settrace(usual)


class Budget:
    """An edit may make a loop endless, and there are many edits. So count the lines that run."""

    def __init__(self) -> None:
        self.left = MAX_STEPS_IN_ALL

    def outcome(self, function: Function, case: Case) -> Any:
        """An error, if the call takes too many."""
        end = max(self.left - MAX_STEPS * (1 + repr(case).count(",") // 10), 0)

        def watch(*_: object) -> None:
            self.left -= 1
            if self.left < end:
                raise _TooLong

        try:
            return _watched(function, case, watch)
        except _TooLong as error:
            return error


def traced_values(function: Function, case: Case) -> dict[str, list[str]]:
    """The numbers that its variables held in turn, and those of the `_parts` of its lines."""
    home = getattr(function, "__globals__", None)
    seen: dict[str, list[str]] = {}
    tables: dict[str, list[str]] = {}

    def watch(frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if frame.f_globals is not home:
            return
        given = code.co_varnames[: code.co_argcount] + code.co_freevars
        values = {name: x for name, x in frame.f_locals.items() if name not in given}
        for part in _parts(linecache.getline(code.co_filename, frame.f_lineno)):
            with suppress(Exception):  # A name in it may have no value yet.
                values[part] = eval(part, {**frame.f_globals, **frame.f_locals})
        for name, value in values.items():
            if as_float(value) is not None and written(value, 4) not in seen.get(name, [])[-1:]:
                seen.setdefault(name, []).append(written(value, 4))
            elif _holds_numbers(value):
                tables[name] = [written(dict(value) if isinstance(value, Mapping) else value, 4)]

    _watched(function, case, watch)
    return {**seen, **tables}


@cache
def _parts(line: str) -> list[str]:
    """The numerators, the denominators and the logarithms in a line of code.

    >>> _parts("    return log((n + 1) / total)")
    ['log((n + 1) / total)', 'n + 1', 'total']
    """
    parts: list[ast.expr] = []
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(line.strip())):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
                parts += [node.left, node.right]
            elif isinstance(node, ast.Call) and "log" in ast.unparse(node.func):
                parts.append(node)
    return [ast.unparse(part) for part in parts if not isinstance(part, ast.Constant)]


def _holds_numbers(value: object) -> bool:
    items = list(value.values()) if isinstance(value, Mapping) else value
    return isinstance(items, list) and bool(items) and None not in map(as_float, items)


def names_in(code: Any) -> list[str]:
    """The global names that some code uses, also in its inner functions."""
    if not hasattr(code, "co_names"):
        return []
    inner = [name for constant in code.co_consts for name in names_in(constant)]
    return list(dict.fromkeys([*code.co_names, *inner]))
