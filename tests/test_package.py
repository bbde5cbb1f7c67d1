"""The package's shape, and the ways in which it can be installed."""

import ast
import shutil
import sys
from pathlib import Path

import pytest

import naivebow

PACKAGE = Path(naivebow.__file__).parent
MODULES = sorted(PACKAGE.rglob("*.py"))
# The reading order in the package's docstring, and then the two files that tie it together.
LAYERS = [line.split()[0] for line in naivebow.__doc__.split("theory.")[1].strip().splitlines()]
LAYERS = [layer.rstrip("/").removesuffix(".py") for layer in LAYERS] + ["__init__", "__main__"]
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
    for path in MODULES:
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for dots, name in imports(path):
            if dots == len(parts) and name != "__version__":
                assert LAYERS.index(name.split(".")[0]) <= LAYERS.index(parts[0]), path


def test_importing_loads_nothing_slow(python):
    loaded = python("-S", "-c", "import sys, naivebow; print(*sys.modules)").stdout.split()
    slow = "argparse fractions csv gzip random dataclasses concurrent naivebow.cli naivebow.compat"
    assert "naivebow.classifier" in loaded and not set(loaded) & set(slow.split())


def test_every_public_name_exists():
    assert [name for name in naivebow.__all__ if not hasattr(naivebow, name)] == []


def test_every_public_function_of_the_lessons_has_an_example():
    for path in [*PACKAGE.glob("bow/*.py"), *PACKAGE.glob("bayes/*.py")]:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                assert ">>>" in ast.get_docstring(node), node.name


@pytest.mark.parametrize("zipped", [False, True])
def test_a_copy_works_under_another_name(python, tmp_path, zipped):
    home = tmp_path / "project"
    shutil.copytree(PACKAGE, home / "app" / "nb", ignore=NO_CACHE)
    (home / "app" / "__init__.py").touch()
    path = shutil.make_archive(str(home), "zip", home) if zipped else str(home)
    result = python("-S", "-m", "app.nb", "doctest", env={"PYTHONPATH": path})
    assert result.returncode == 0, result.stdout + result.stderr
    assert int(result.stdout.split()[1]) > 150


@pytest.mark.parametrize(
    "file, right, wrong",
    [
        ("bayes/multinomial.py", "outcomes=V", "outcomes=V + 1"),
        ("bayes/bernoulli.py", "documents[label] - n", "documents[label]"),
        ("bayes/complement.py", "return denominator, numerator", "return numerator, denominator"),
        ("bayes/mlia.py", "outcomes=2", "outcomes=1"),
        ("bow/tfidf.py", "math.log(documents / df)", "math.log10(documents / df)"),
    ],
)
def test_a_broken_formula_fails_the_textbook_tests(python, tmp_path, file, right, wrong):
    shutil.copytree(PACKAGE, tmp_path / "naivebow", ignore=NO_CACHE)
    shutil.copy(Path(__file__).with_name("test_textbook.py"), tmp_path)
    source = (PACKAGE / file).read_text("utf-8")
    assert source.count(right) == 1
    (tmp_path / "naivebow" / file).write_text(source.replace(right, wrong), "utf-8")
    result = python("-m", "pytest", "-xq", "test_textbook.py", env={"PYTHONPATH": str(tmp_path)})
    assert result.returncode == 1 and "AssertionError" in result.stdout
