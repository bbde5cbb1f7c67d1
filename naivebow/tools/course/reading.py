"""What can be told about a learner's function without running it."""

from __future__ import annotations

import ast
import dis
import inspect
import linecache
import textwrap
from contextlib import suppress
from types import CodeType

LOADS_A_CONSTANT = "LOAD_CONST", "LOAD_COMMON_CONSTANT"  # Python 3.15 loads None with the second.


def tree_of(code: CodeType | None) -> ast.FunctionDef | None:
    """The definition that this code was compiled from."""
    if code is None:
        return None
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    with suppress(Exception):  # Its source may be gone, or be that of something else by now.
        [tree] = ast.parse(textwrap.dedent("".join(inspect.getblock(lines)))).body
        if isinstance(tree, ast.FunctionDef) and tree.name == code.co_name:
            return ast.increment_lineno(tree, code.co_firstlineno - 1)
    return None


def code_of(function: object) -> CodeType | None:
    """A class or a built-in function has none."""
    return getattr(function, "__code__", None)


def lacks_a_return(function: object) -> bool:
    """Whether None is all that it can return. The bytecode shows that, even with no source."""
    code = code_of(function)
    if code is None:
        return False
    steps = list(dis.get_instructions(code))
    for before, step in zip([steps[0], *steps], steps):
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return False
        follows_none = before.opname in LOADS_A_CONSTANT and before.argval is None
        if step.opname == "RETURN_VALUE" and (step.is_jump_target or not follows_none):
            return False
    return True


def is_blank(function: object) -> bool:
    """Whether its source shows that it is still the starter's: a docstring, and a `raise`."""
    tree = tree_of(code_of(function))
    return tree is not None and _only_raises(tree)


def is_begun(code: CodeType) -> bool:
    """Whether its source shows more than the starter's."""
    tree = tree_of(code)
    return tree is not None and not _only_raises(tree)


def _only_raises(tree: ast.FunctionDef) -> bool:
    body = tree.body[1:] if ast.get_docstring(tree) else tree.body
    return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")
