"""The package's shape, and the ways in which it can be installed."""

import ast
import re
import shutil
import sys
from collections import namedtuple
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import naivebow
from naivebow.engine import shortcuts

PACKAGE = Path(naivebow.__file__).parent
MODULES = sorted(PACKAGE.rglob("*.py"))
# The reading order in the package's docstring, and then the two files that tie it together.
LAYERS = [line.split()[0] for line in naivebow.__doc__.split("theory.")[1].strip().splitlines()]
LAYERS = [layer.rstrip("/").removesuffix(".py") for layer in LAYERS] + ["__init__", "__main__"]
ONE_MORE = "lambda f, *a: (f(*a)[0], f(*a)[1] + 1)"  # In the denominator.
NO_CACHE = shutil.ignore_patterns("__pycache__")


def imports(path):
    """Each import, as its number of leading dots and its name."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.level, node.module or node.names[0].name


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_the_standard_library_is_imported():
    used = {name.split(".")[0] for path in MODULES for dots, name in imports(path) if not dots}
    assert "math" in used and used <= sys.stdlib_module_names


def test_imports_run_one_way():
    for path in set(MODULES) - {PACKAGE / "tagger.py"}:  # Its `fit` calls tuning/.
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for dots, name in imports(path):
            if dots == len(parts) and name != "__version__":
                assert LAYERS.index(name.split(".")[0]) <= LAYERS.index(parts[0]), path


def imported_modules(path):
    """The package's modules that this one imports, also from inside its functions."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            home = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            files = [home, *(home / alias.name for alias in node.names)]
            yield from {file.with_suffix(".py") for file in files}.intersection(MODULES)


def test_no_imports_run_in_a_circle():
    graph = {path: set(imported_modules(path)) for path in MODULES}
    assert PACKAGE / "engine" / "core.py" in graph[PACKAGE / "classifier.py"]
    TopologicalSorter(graph).prepare()  # It raises, and names the circle.


def test_importing_loads_nothing_slow(python):
    loaded = python("-S", "-c", "import sys, naivebow; print(*sys.modules)").stdout.split()
    slow = "argparse csv gzip dataclasses concurrent naivebow.tools.cli naivebow.compat"
    slow += " naivebow.tools.course naivebow.playground naivebow.render naivebow.bayes.selection"
    assert "naivebow.classifier" in loaded and not set(loaded) & set(slow.split())


def test_every_public_name_exists():
    assert [name for name in naivebow.__all__ if not hasattr(naivebow, name)] == []


def test_every_public_function_of_the_lessons_has_an_example():
    for path in [*PACKAGE.glob("bow/*.py"), *PACKAGE.glob("bayes/*.py")]:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                assert ">>>" in ast.get_docstring(node), node.name


@pytest.mark.slow
@pytest.mark.parametrize("zipped", [False, True])
def test_a_copy_works_under_another_name(python, tmp_path, zipped):
    home = tmp_path / "project"
    shutil.copytree(PACKAGE, home / "app" / "nb", ignore=NO_CACHE)
    (home / "app" / "__init__.py").touch()
    path = shutil.make_archive(str(home), "zip", home) if zipped else str(home)
    result = python("-S", "-m", "app.nb", "doctest", env={"PYTHONPATH": path})
    assert result.returncode == 0, result.stdout + result.stderr
    assert int(result.stdout.split()[1]) > 150


@pytest.mark.slow
@pytest.mark.parametrize(
    "file, name, function",
    [
        ("bayes/multinomial.py", "Multinomial.estimate", ONE_MORE),
        ("bayes/bernoulli.py", "Bernoulli.absent", "lambda f, m, n, c: f(m, 0, c)"),
        ("bayes/complement.py", "Complement.estimate", "lambda f, *a: f(*a)[::-1]"),
        ("bayes/mlia.py", "MLiA.estimate", ONE_MORE),
        ("bow/tfidf.py", "inverse_document_frequency", "lambda f, *a, **k: f(*a, **k) ** 2"),
    ],
)
def test_a_broken_formula_fails_the_textbook_tests(copied, file, name, function):
    copied.edit(file, name, function)
    result = copied.test("test_textbook.py")
    assert result.returncode == 1 and "AssertionError" in result.stdout


@pytest.mark.slow
def test_the_laws_hold_with_the_fast_folder_deleted(copied):
    assert shortcuts.HAS_FAST
    shutil.rmtree(copied.home / "fast")
    check = copied.run("-c", "from naivebow.engine.shortcuts import HAS_FAST; print(HAS_FAST)")
    assert check.stdout == "False\n"
    result = copied.test("test_laws.py", "test_textbook.py", "test_learning.py", "test_variants.py")
    assert result.returncode == 0, result.stdout
    assert copied.run("-m", "naivebow", "doctest").returncode == 0


def test_only_one_module_knows_of_the_fast_folder():
    users = {path.name for path in MODULES for _, name in imports(path) if name.startswith("fast")}
    assert users == {"shortcuts.py"}


def private_names(tree, context):
    """The names with one leading underscore that a module defines (Store), or uses (Load)."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and context is ast.Store:
            yield node.name
        elif isinstance(node, ast.Name) and context is ast.Store is type(node.ctx):
            yield node.id
        elif isinstance(node, ast.alias) and context is ast.Load:
            yield node.name
        elif isinstance(node, ast.Attribute):
            is_own = getattr(node.value, "id", "") == "self" and isinstance(node.ctx, ast.Store)
            if is_own == (context is ast.Store):
                yield node.attr


def test_no_module_uses_anothers_private_names():
    python_own = {*dir(namedtuple("Any", "")), "_exit"}  # Such as _replace, which is public.
    borrowed = {}
    for path in MODULES:
        tree = ast.parse(path.read_text("utf-8"))
        used = set(private_names(tree, ast.Load)) - set(private_names(tree, ast.Store)) - python_own
        borrowed[str(path)] = [name for name in used if re.fullmatch(r"_[a-zA-Z]\w*(?<!_)", name)]
    assert {file: names for file, names in borrowed.items() if names} == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["naivebow/bayes/mlia.py", "naivebow.bayes.mlia", "bayes.mlia", "bayes/mlia.py", "mlia"]
)
def test_one_lessons_doctests(copied, name):
    result = copied.run("-m", "naivebow", "doctest", name, "-v")
    assert 'MLiA(POSTS.sets()).factor("stupid", 1)' in result.stdout
    assert result.stdout.endswith("all 3 examples passed\n")
    copied.edit("bayes/mlia.py", "MLiA.estimate", ONE_MORE)
    result = copied.run("-m", "naivebow", "doctest", name)
    assert result.returncode == 1 and "(4, 22)" in result.stdout


def test_doctests_of_another_file_or_of_nothing(python, tmp_path):
    (tmp_path / "mine.py").write_text(
        'def f():\n    """\n    >>> f()\n    1\n    """\n    return 1'
    )
    assert python("-m", "naivebow", "doctest", "mine.py").stdout == "all 1 examples passed\n"
    assert "no file or module gauss" in python("-m", "naivebow", "doctest", "gauss").stderr
