"""Run the examples in the package's docstrings, with nothing else installed."""

from __future__ import annotations

import doctest
import pkgutil
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from types import ModuleType

import naivebow


def run_doctests(arguments: Namespace) -> None:
    """Print any failures, and the count."""
    only, runner = arguments.only, doctest.DocTestRunner(verbose=arguments.verbose)
    for test in _of_a_file(Path(only)) if only and Path(only).is_file() else _of_modules(only):
        runner.run(test)
    if runner.failures:
        raise ValueError(f"{runner.failures} of {runner.tries} examples failed")
    print(f"all {runner.tries} examples passed" if runner.tries else "there are no examples")


def _of_modules(only: str | None) -> list[doctest.DocTest]:
    """The examples of the modules that a name fits, such as bayes.mlia or naivebow/bow."""
    dotted = ".".join(Path(only or "naivebow").parts).removesuffix(".py")
    found = [module.name for module in pkgutil.walk_packages(naivebow.__path__, "naivebow.")]
    names = [name for name in ("naivebow", *found) if f".{dotted}." in f".{name}."]
    if not names:
        raise ValueError(f"there is no file or module {only}; name one such as bayes.multinomial")
    return [test for name in names for test in doctest.DocTestFinder().find(import_module(name))]


def _of_a_file(path: Path) -> list[doctest.DocTest]:
    if path.suffix != ".py":  # A page of the docs.
        text = path.read_text("utf-8")
        return [doctest.DocTestParser().get_doctest(text, {}, path.name, None, 0)]
    module = sys.modules["examples of a file"] = ModuleType("examples of a file")
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise ValueError(f"{path} does not run: {error}") from None
    return doctest.DocTestFinder().find(module, path.stem)
