"""Look for one small edit to the learner's own code that makes it right on every input.

Such a hint points at the faulty part, and it is true, since the edited code was run.
"""

from __future__ import annotations

import ast
import inspect
import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from types import FunctionType
from typing import Any

from naivebow.render.text import shorten
from naivebow.tools.course import edits
from naivebow.tools.course.attempt import Attempt, Call
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.reading import tree_of
from naivebow.tools.course.tracing import Budget, names_in
from naivebow.tools.course.values import Function, same, written

KINDS = [edits.cuts, edits.swaps, edits.additions, edits.products]
MAX_EDITS = 4000
MAX_FUNCTION_LINES = 60  # An answer needs about twenty.
MAX_FUNCTIONS = 5
LONG_PART = 30  # Characters.

# Each edited function, with the key, the line and the parts of the hint that describes the edit.
Edits = Iterator[tuple[ast.FunctionDef, tuple[Any, ...]]]


def one_edit(attempt: Attempt) -> Iterator[str]:
    """The first edit that works, of the simplest kind."""
    main = inspect.unwrap(attempt.function)
    found = (tree_of(function.__code__) for function in _with_helpers(main))
    trees = [tree for tree in found if tree and _is_short(tree)]
    if not trees or trees[0].name != main.__name__:
        return
    cells = (cell.cell_contents for cell in main.__closure__ or ())
    names = {**main.__globals__, **dict(zip(main.__code__.co_freevars, cells)), "math": math}
    if all(_define(tree, names) for tree in trees):
        yield from _search(attempt, trees, names)


def _search(attempt: Attempt, trees: list[ast.FunctionDef], names: dict[str, Any]) -> Iterator[str]:
    """`names` is a copy of the learner's globals, in which the edited code is defined."""
    failure, main, budget = attempt.failure, trees[0].name, Budget()
    if written(budget.outcome(names[main], failure.case)) != written(failure.got):
        return  # The file has changed since it was run, or the function remembers its calls.

    calls = [failure, *sorted(attempt.calls, key=lambda call: call.is_right)]
    # An added part may only make up for a mistake, which would mislead beside that one's name.
    kinds = KINDS[:2] if attempt.mistake else KINDS
    edited = chain(_moved(trees), _replaced(trees, kinds))
    for tree, (key, line, *parts) in islice(edited, MAX_EDITS):
        if budget.left <= 0:
            return
        before = names[tree.name]
        if _define(tree, names) and _passes(names[main], calls, budget):
            yield attempt.say(key, line, *_written(parts))
            return
        names[tree.name] = before


def _passes(function: Function, calls: list[Call], budget: Budget) -> bool:
    """A call that fails moves to the front, since it is likely to stop the next edit too."""
    for i, call in enumerate(calls):
        if not same(budget.outcome(function, call.case), call.right):
            calls.insert(0, calls.pop(i))
            return False
    return True


def _with_helpers(main: Any) -> list[FunctionType]:
    """The function, and those of the same file that it uses, but for other exercises."""
    found = [main] if isinstance(main, FunctionType) else []
    for function in found:
        for name in names_in(function.__code__):
            helper: Any = function.__globals__.get(name)
            is_own = isinstance(helper, FunctionType) and helper.__globals__ is main.__globals__
            if is_own and name not in EXERCISES and helper not in found:
                found.append(helper)
    return found[:MAX_FUNCTIONS]


def _is_short(tree: ast.FunctionDef) -> bool:
    return (tree.end_lineno or tree.lineno) - tree.lineno < MAX_FUNCTION_LINES


def _define(tree: ast.FunctionDef, names: dict[str, Any]) -> bool:
    with suppress(Exception):
        exec(compile(ast.Module([tree], []), "<edited>", "exec"), names)
        return True
    return False


def _moved(trees: list[ast.FunctionDef]) -> Edits:
    """Like `_replaced`, it makes each edit in turn, and undoes it when the next is asked for."""
    for tree in trees:
        holders = (ast.FunctionDef, ast.For, ast.If)
        for block in [node.body for node in ast.walk(tree) if isinstance(node, holders)]:
            before = block[:]
            for direction, statement, after in edits.moves(before):
                block[:] = after
                yield tree, (f"move {direction}", statement.lineno, statement)
            block[:] = before


def _replaced(trees: list[ast.FunctionDef], kinds: list[Any]) -> Edits:
    for kind in kinds:
        for tree in trees:
            variables = _variables(tree)
            for holder, key, old in _places(tree):
                for new in kind(old, variables):
                    holder[key] = _placed(new, old)
                    hint = "delete" if isinstance(new, ast.Pass) else "replace"
                    yield tree, (hint, old.lineno, old, new)
                holder[key] = old


def _variables(tree: ast.FunctionDef) -> list[str]:
    given = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
    assigned = (n for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    return list(dict.fromkeys([*given, *(node.id for node in assigned)]))


def _places(parent: ast.AST) -> Iterator[tuple[Any, Any, Any]]:
    """Each statement and value, the innermost first, with the dict or the list that holds it."""
    is_power = isinstance(getattr(parent, "op", None), ast.Pow)  # A huge one could not be stopped.
    for field, value in ast.iter_fields(parent):
        holder: Any = value if isinstance(value, list) else vars(parent)
        for key, node in enumerate(value) if isinstance(value, list) else [(field, value)]:
            if isinstance(node, ast.AST) and field != "func":
                is_fixed = is_power and field == "right" and not isinstance(node, ast.Constant)
                yield from () if is_fixed else _places(node)
                is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
                if isinstance(node, (ast.expr, ast.stmt)) and is_read and not is_fixed:
                    yield holder, key, node


def _placed(new: ast.AST, old: ast.AST) -> ast.AST:
    """Every node needs a line number before it can be compiled."""
    if not hasattr(new, "col_offset"):
        ast.copy_location(new, old)
    return ast.fix_missing_locations(new)


def _written(nodes: list[ast.AST]) -> list[str]:
    """The old code and the new. A long part that both have is left out."""
    texts = [ast.unparse(node).partition("\n")[0] for node in nodes]
    parts = (node for node in ast.walk(nodes[0]) if isinstance(node, ast.expr))
    for part in map(ast.unparse, parts) if len(texts[0]) > LONG_PART * 2 else ():
        if len(part) > LONG_PART and part not in texts and all(part in text for text in texts):
            texts = [text.replace(part, "...") for text in texts]
    return [shorten(text, 120) for text in texts]
