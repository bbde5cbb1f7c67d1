"""Copy some definitions out of the package, with all the others that they use.

Their text is copied, so the comments stay. Their syntax tree tells which lines to leave out.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module

from naivebow.export.template.model import Needs

INDENT = "    "
ONLY_FOR_STUDENTS = "takes_tokens"  # This decorator warns of a slip that no exported file makes.
REMEMBERED = {"kind": "@lru_cache(maxsize=20_000)"}  # It is asked about every character.


class Module:
    """A module's top-level definitions and imports, by the name that each gives."""

    def __init__(self, name: str) -> None:
        try:
            source = inspect.getsource(import_module(name))
        except OSError:
            raise ValueError(f"exporting copies {name}; install the package's source") from None
        tree = ast.parse(source)
        self.name, self.lines = name, source.split("\n")
        self.summary = (ast.get_docstring(tree) or "").partition("\n")[0]
        self.definitions: dict[str, ast.stmt] = {}
        self.imports: dict[str, tuple[str, str]] = {}  # A module, and the name in it or "".
        for node in tree.body:
            if isinstance(node, ast.ImportFrom):
                self.imports.update({a.name: (node.module or "", a.name) for a in node.names})
            elif isinstance(node, ast.Import):
                self.imports.update({a.name: (a.name, "") for a in node.names})
            else:
                self.definitions.update(dict.fromkeys(_defined_by(node), node))

    def comment_above(self, node: ast.stmt) -> list[str]:
        """The lines of a comment that stands right above a statement."""
        first = end = _first_line(node)
        while self.lines[first - 1].startswith("#"):
            first -= 1
        return self.lines[first:end]


class Copies:
    """The definitions that have been copied so far, and the imports that they need.

    `values` has the source of each value that replaces one of the template's.
    """

    def __init__(self, needs: Needs, values: Mapping[str, str]) -> None:
        self.needs, self.values = needs, values
        self.modules: dict[str, Module] = {}
        self.copied: dict[ast.stmt, str] = {}
        self.imported: set[tuple[str, str]] = set()

    def add(self, module_name: str, name: str) -> None:
        """Copy what this name stands for in this module, and all that that uses."""
        if module_name.partition(".")[0] != "naivebow":
            self.imported.add((module_name, name))
            return
        if module_name not in self.modules:
            self.modules[module_name] = Module(module_name)
        module = self.modules[module_name]
        if name in module.imports:
            self.add(*module.imports[name])
        elif (node := module.definitions.get(name)) and node not in self.copied:
            self.copied[node] = code = self._code_of(module, name, node)
            for used in _free_names(ast.parse(code)):
                self.add(module_name, used)
            if name in REMEMBERED:
                self.copied[node] = f"{REMEMBERED[name]}\n{code}"
                self.add("functools", "lru_cache")

    def of(self, module: Module) -> dict[str, str]:
        """What was copied from a module, in the module's order, by name."""
        names = {node: name for name, node in module.definitions.items()}
        return {name: self.copied[node] for node, name in names.items() if node in self.copied}

    def import_lines(self) -> list[str]:
        """All the imports, sorted."""
        lines = [f"import {module}" for module, name in sorted(self.imported) if not name]
        for module in sorted({module for module, name in self.imported if name}):
            names = sorted(name for home, name in self.imported if home == module and name)
            lines.append(f"from {module} import {', '.join(names)}")
        return lines

    def _code_of(self, module: Module, name: str, node: ast.stmt) -> str:
        if name in self.values and module.name == Needs.__module__:
            target = module.lines[node.lineno - 1].partition(" = ")[0]
            return "\n".join([*module.comment_above(node), f"{target} = {self.values[name]}"])
        lines = dict(enumerate(module.lines))
        if isinstance(node, ast.FunctionDef):
            _shorten_docstring(node, lines)
            self._choose_branches(node.body, lines)
        kept = [lines[i] for i in _span(node) if i in lines]
        kept = [line for line in kept if line != f"@{ONLY_FOR_STUDENTS}"]
        return "\n".join([*module.comment_above(node), *kept])

    def _choose_branches(self, body: Iterable[ast.stmt], lines: dict[int, str]) -> None:
        """Of each `if NEEDS...`, keep only the lines of the branch that is taken."""
        for node in filter(_asks_for_a_need, body):
            assert isinstance(node, ast.If) and isinstance(node.test, ast.Attribute)
            taken = node.body if getattr(self.needs, node.test.attr) else node.orelse
            kept = {i for statement in taken for i in _span(statement)}
            for i in _span(node):
                if i not in kept:
                    del lines[i]
                elif taken[0].col_offset > node.col_offset:  # An `elif` is no deeper.
                    lines[i] = lines[i].removeprefix(INDENT)
            self._choose_branches(taken, lines)


def _asks_for_a_need(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test).startswith("NEEDS.")


def _shorten_docstring(function: ast.FunctionDef, lines: dict[int, str]) -> None:
    """Keep its first paragraph. Its examples would need the package."""
    span = _span(function.body[0])
    blank = [i for i in span if not lines[i]]
    if blank and ast.get_docstring(function):
        lines[blank[0] - 1] += '"""'
        for i in range(blank[0], span.stop):
            del lines[i]


def _first_line(node: ast.stmt) -> int:
    """Counted from 0, and with any decorator."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]) - 1


def _span(node: ast.stmt) -> range:
    return range(_first_line(node), node.end_lineno or node.lineno)


def _defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    return list(_names(node, ast.Store))


def _free_names(tree: ast.AST) -> list[str]:
    """The names that some code reads, and does not set itself."""
    own = {*_names(tree, ast.Store), *(a.arg for a in ast.walk(tree) if isinstance(a, ast.arg))}
    return [name for name in _names(tree, ast.Load) if name not in own]


def _names(tree: ast.AST, use: type[ast.expr_context]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            yield node.id
