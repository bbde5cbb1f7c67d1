"""Small edits to a function's syntax tree: the kinds that undo a slip of the pen."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import Any

OPERATORS = ast.Add, ast.Sub, ast.Mult, ast.Div
COMPARISONS = [
    (ast.Lt, ast.Gt, ast.LtE, ast.GtE),
    (ast.In, ast.NotIn),
    (ast.Eq, ast.NotEq),
]
FUNCTIONS = "max min sum len set list sorted math.log math.exp math.sqrt math.prod".split()
CONSTANTS = "0", "1", "2", "0.5", "-math.inf", "True", "False"


def parsed(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def swaps(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    """Another operator, constant or function; or other brackets."""
    if isinstance(node, ast.BinOp):
        yield from _regrouped(node)
        yield from _other_operations(node)
    elif isinstance(node, ast.Compare):
        yield from _other_comparisons(node)
    elif isinstance(node, ast.Constant):
        yield from map(parsed, [*CONSTANTS, *names])
    elif isinstance(node, ast.Call):
        yield from (ast.Call(parsed(name), node.args, node.keywords) for name in FUNCTIONS)
        yield from _out_of_the_call(node)
    elif isinstance(node, (ast.Assign, ast.AugAssign)):
        yield from _other_assignments(node)
    elif isinstance(node, ast.IfExp):
        yield ast.IfExp(node.test, node.orelse, node.body)
    elif isinstance(node, ast.Break):
        yield ast.Continue()


def _other_operations(node: ast.BinOp) -> Iterator[ast.AST]:
    yield from (ast.BinOp(node.left, operator(), node.right) for operator in OPERATORS)
    yield ast.BinOp(node.right, node.op, node.left)
    if isinstance(node.right, ast.Constant):
        yield ast.BinOp(node.left, ast.Pow(), node.right)
    if isinstance(node.op, ast.Pow):
        yield ast.Call(parsed("math.exp"), [node.right], [])


def _other_comparisons(node: ast.Compare) -> Iterator[ast.AST]:
    for kinds in (group for group in COMPARISONS if isinstance(node.ops[0], group)):
        yield from (ast.Compare(node.left, [kind()], node.comparators[:1]) for kind in kinds)


def _regrouped(node: ast.BinOp) -> Iterator[ast.AST]:
    left, right = node.left, node.right
    if isinstance(left, ast.BinOp):
        for operator in node.op, ast.Mult():
            yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right)
    if isinstance(left, ast.Call) and len(left.args) == 1:
        yield ast.Call(left.func, [ast.BinOp(left.args[0], node.op, right)], [])
    above, slash, below = _without_brackets(node).partition(" / ")
    if slash and "/" not in below and above.count("(") == above.count(")"):
        yield parsed(f"({above}) / ({below})")


def _without_brackets(node: ast.expr) -> str:
    if not isinstance(node, ast.BinOp):
        return f"({ast.unparse(node)})"
    sign = ast.unparse(ast.BinOp(parsed("a"), node.op, parsed("a")))[1:-1]
    return _without_brackets(node.left) + sign + _without_brackets(node.right)


def _out_of_the_call(node: ast.Call) -> Iterator[ast.AST]:
    if len(node.args) > 1:
        yield ast.Call(node.func, node.args[::-1], node.keywords)
        yield ast.Call(node.func, node.args[:1], node.keywords)
    elif node.args and isinstance(inner := node.args[0], ast.BinOp):
        yield ast.BinOp(ast.Call(node.func, [inner.left], []), inner.op, inner.right)
        yield ast.BinOp(inner.left, inner.op, ast.Call(node.func, [inner.right], []))
    if node.keywords:
        yield ast.Call(node.func, node.args, [])


def _other_assignments(node: ast.Assign | ast.AugAssign) -> Iterator[ast.AST]:
    target: Any = node.targets[0] if isinstance(node, ast.Assign) else node.target
    if not isinstance(target, (ast.Tuple, ast.List)):
        yield from (ast.AugAssign(target, op(), node.value) for op in OPERATORS)
        yield ast.Assign([target], node.value, lineno=node.lineno)


def cuts(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    """A part left out, or another variable in its place."""
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Subscript):
        yield from (node.value, ast.Call(parsed("max"), [node.value], []))
    elif isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    elif isinstance(node, ast.Call):
        yield from node.args[:1]
    elif isinstance(node, (ast.If, ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.Expr)):
        yield ast.Pass()
    if isinstance(node, (ast.Name, ast.Call)):
        yield from map(parsed, names)


def additions(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    """A function or a term that was forgotten."""
    if isinstance(node, (ast.Name, ast.Call, ast.BinOp, ast.Subscript)):
        yield from (ast.Call(parsed(name), [node], []) for name in FUNCTIONS[3:-1])
        yield from (ast.BinOp(node, op(), parsed("1")) for op in (ast.Add, ast.Sub))
        yield from (
            ast.BinOp(parsed("1"), ast.Sub(), node),
            ast.BinOp(parsed("2"), ast.Mult(), node),
        )


def products(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    """A variable that was forgotten. There are many such edits, so they come last."""
    if isinstance(node, (ast.Name, ast.Call, ast.BinOp, ast.Subscript)):
        for name in names:
            yield from (ast.BinOp(node, op(), parsed(name)) for op in (ast.Add, ast.Mult))
            yield ast.BinOp(node, ast.Add(), parsed(f"len({name})"))


def moves(block: list[Any]) -> Iterator[tuple[str, ast.stmt, list[Any]]]:
    """The block with one statement moved into a loop or out of one; and which way it went."""
    for at, loop in enumerate(block):
        if isinstance(loop, (ast.For, ast.If)):
            having = partial(_with_body, loop)
            before, after, body = block[:at], block[at + 1 :], loop.body
            for i, moved in enumerate(before):
                yield "into", moved, [*before[:i], *before[i + 1 :], having([moved, *body]), *after]
            if after:
                yield "into", after[0], [*before, having([*body, after[0]]), *after[1:]]
            if after and isinstance(loop, ast.If) and not loop.orelse:
                with_else = ast.copy_location(ast.If(loop.test, body, after[:1]), loop)
                yield "else", after[0], [*before, with_else, *after[1:]]
            if body[1:]:
                yield "before", body[0], [*before, body[0], having(body[1:]), *after]
                yield "after", body[-1], [*before, having(body[:-1]), body[-1], *after]


def _with_body(loop: Any, body: list[Any]) -> Any:
    changed = copy(loop)
    changed.body = body
    return changed
