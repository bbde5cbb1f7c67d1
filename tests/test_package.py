"""The package's shape, and the ways in which it can be installed."""

import ast
import doctest
import re
import shutil
import sys
from collections import namedtuple
from graphlib import TopologicalSorter
from modulefinder import ModuleFinder
from pathlib import Path
from types import ModuleType

import pytest
from strategies import HAS_FAST

import naivebow

PACKAGE = Path(naivebow.__file__).parent
MODULES = sorted(PACKAGE.rglob("*.py"))
REFERENCE = ["one_page", "support", "bow", "bayes", "examples"]
ONE_MORE = "lambda f, *a: (f(*a)[0], f(*a)[1] + 1)"  # In the denominator.
NO_CACHE = shutil.ignore_patterns("__pycache__")


LESSONS = [path for path in MODULES if path.parent.name in ("bow", "bayes")]


def imports(path, top_only=False):
    """The full name of all that a module imports."""
    tree = ast.parse(path.read_text("utf-8"))
    for node in tree.body if top_only else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(name):
    """0 for the reference, 1 for the library, and 2 for the tools."""
    folder = name.split(".")[1]
    return 0 if folder in REFERENCE else 2 if folder == "tools" else 1


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_the_standard_library_is_imported():
    used = {name.split(".")[0] for path in MODULES for name in imports(path)}
    assert "math" in used and used - sys.stdlib_module_names == {"naivebow"}


def test_each_part_imports_only_those_before_it():
    for path in set(MODULES) - {PACKAGE / "__main__.py"}:
        for name in imports(path, top_only=True):
            if name.startswith("naivebow."):
                assert part_of(name) <= part_of(name_of(path)), path


def test_the_packages_docstring_lists_all_its_parts():
    listed = set(re.findall(r"(?m)^    (\w+)(?:\.py|/) ", naivebow.__doc__))
    assert listed == {name_of(path).split(".")[1] for path in MODULES} - {"__init__", "__main__"}


def test_no_imports_run_in_a_circle():
    """Not even those that stand inside a function."""
    names = set(map(name_of, MODULES))
    graph = {
        name_of(path): {m for n in imports(path) for m in (n, n.rpartition(".")[0])} & names
        for path in MODULES
    }
    assert "naivebow.engine.core" in graph["naivebow.classifier"]
    TopologicalSorter(graph).prepare()  # It raises, and names the circle.


def loaded_by(python, code):
    return python("-S", "-c", f"import sys; {code}; print(*sys.modules)").stdout.split()


def test_a_classifier_loads_nothing_slow(python):
    loaded = loaded_by(python, "from naivebow import TextClassifier")
    slow = "argparse csv gzip dataclasses concurrent naivebow.tools naivebow.render naivebow.tuning"
    assert "naivebow.classifier" in loaded and not set(loaded) & set(slow.split())


def test_the_lessons_load_only_the_reference(python):
    loaded = loaded_by(python, "import naivebow.bow, naivebow.bayes, naivebow.examples")
    ours = [name for name in loaded if name.startswith("naivebow.")]
    assert "naivebow.bayes.model" in ours and set(map(part_of, ours)) == {0}


def test_a_type_checker_sees_every_public_name():
    names = [name.rpartition(".")[2] for name in imports(PACKAGE / "__init__.py")]
    assert sorted(set(names) - {"import_module", "TYPE_CHECKING"}) == naivebow.__all__


def test_a_freezer_finds_every_module_that_the_command_line_needs():
    finder = ModuleFinder([str(PACKAGE.parent)])  # As PyInstaller does, it follows the imports.
    finder.import_hook("naivebow.__main__")
    needed = {name_of(path) for path in MODULES if "cli" in path.parts and path.stem != "__init__"}
    assert needed and needed <= set(finder.modules)


def test_python_runs_a_lessons_examples(python):
    result = python("-m", "doctest", "-v", *LESSONS, env={"PYTHONPATH": ""}, cwd=PACKAGE.parent)
    assert result.returncode == 0 and 'factor("chinese", "yes")' in result.stdout


@pytest.mark.parametrize("path", LESSONS, ids=name_of)
def test_a_copys_examples_run_the_copys_own_functions(path, monkeypatch):
    source, called = path.read_text("utf-8"), set()
    copy = ModuleType("mine")
    monkeypatch.setitem(sys.modules, "mine", copy)
    exec(compile(source, "mine.py", "exec"), vars(copy))
    runner = doctest.DocTestRunner()
    sys.setprofile(lambda frame, *_: called.add((frame.f_code.co_filename, frame.f_code.co_name)))
    try:
        for test in doctest.DocTestFinder().find(copy):
            runner.run(test)
    finally:
        sys.setprofile(None)
    with_examples = {
        ("mine.py", node.name)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef) and ">>>" in (ast.get_docstring(node) or "")
    }
    assert not runner.failures and with_examples <= called


def test_every_public_name_exists():
    assert [name for name in naivebow.__all__ if not hasattr(naivebow, name)] == []


def test_every_public_function_of_the_lessons_has_an_example():
    for path in LESSONS:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                assert ">>>" in ast.get_docstring(node), node.name


@pytest.mark.slow
@pytest.mark.parametrize("zipped", [False, True])
def test_a_vendored_copy_works(python, tmp_path, zipped):
    home = tmp_path / "project"
    shutil.copytree(PACKAGE, home / "naivebow", ignore=NO_CACHE)
    path = shutil.make_archive(str(home), "zip", home) if zipped else str(home)
    result = python("-S", "-m", "naivebow", "doctest", env={"PYTHONPATH": path})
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
    assert HAS_FAST
    shutil.rmtree(copied.home / "fast")
    result = copied.test("test_laws.py", "test_textbook.py", "test_learning.py", "test_variants.py")
    assert result.returncode == 0, result.stdout
    assert copied.run("-m", "naivebow", "doctest").returncode == 0


def test_only_one_module_knows_of_the_fast_folder():
    others = [path for path in MODULES if path.parent.name != "fast"]
    users = {path.name for path in others for name in imports(path) if "naivebow.fast" in name}
    assert users == {"settings.py"}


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
            is_of_self = getattr(node.value, "id", "") == "self"  # A subclass may use its base's.
            if is_of_self == (context is ast.Store):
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
    assert result.stdout.endswith("all 20 examples passed\n")
    copied.edit("bayes/mlia.py", "MLiA.estimate", ONE_MORE)
    result = copied.run("-m", "naivebow", "doctest", name)
    assert result.returncode == 1 and "(4, 22)" in result.stdout


def test_doctests_of_another_file_or_of_nothing(python, tmp_path):
    (tmp_path / "mine.py").write_text(
        'def f():\n    """\n    >>> f()\n    1\n    """\n    return 1'
    )
    assert python("-m", "naivebow", "doctest", "mine.py").stdout == "all 1 examples passed\n"
    assert "no file or module gauss" in python("-m", "naivebow", "doctest", "gauss").stderr


TWO_THREADS = """
import os, sys, threading, naivebow
other = threading.Thread(target=exec, args=(sys.argv[1], {}))
def let_the_other_in(event, arguments):
    file = getattr(arguments[0], "co_filename", "") if event == "exec" else ""
    if file.endswith(os.path.join(sys.argv[2], "__init__.py")) and other.ident is None:
        other.start(), other.join(0.1)
sys.addaudithook(let_the_other_in)
naivebow.TextClassifier
other.join()
"""


@pytest.mark.parametrize("package", ["bow", "bayes", "engine"])
@pytest.mark.parametrize("name", ["Vocabulary", "NotFittedError", "bayes"])
def test_two_threads_may_be_the_first_to_use_a_name(python, name, package):
    assert python("-c", TWO_THREADS, f"from naivebow import {name}", package).stderr == ""
