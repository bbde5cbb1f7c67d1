"""Run the examples in the package's docstrings, with nothing else installed."""

from __future__ import annotations

import doctest
import pkgutil
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = __name__.rsplit(".", 2)[0]  # A vendored copy has another name.
HOME = Path(__file__).resolve().parent.parent


def run_doctests(arguments: Namespace) -> None:
    """Print any failures, and the count."""
    runner = doctest.DocTestRunner(verbose=arguments.verbose)
    for test in _tests(arguments.only):
        for example in test.examples:
            example.source = example.source.replace("from naivebow", f"from {PACKAGE}")
        runner.run(test)
    if runner.failures:
        raise ValueError(f"{runner.failures} of {runner.tries} examples failed")
    print(f"all {runner.tries} examples passed" if runner.tries else "there are no examples")


def _tests(only: str | None) -> list[doctest.DocTest]:
    """Those of a file or a folder, or of the modules that a name such as bayes.mlia fits."""
    wanted = Path(only or HOME)
    if wanted.exists() and wanted.resolve().is_relative_to(HOME):
        wanted = PACKAGE / wanted.resolve().relative_to(HOME)
    elif wanted.is_file():
        return _of_a_file_elsewhere(wanted)
    dotted = (
        ".".join(wanted.parts).removesuffix(".py").removesuffix(".__init__") if only else PACKAGE
    )
    found = pkgutil.walk_packages(import_module(PACKAGE).__path__, f"{PACKAGE}.")
    names = [n for n in (PACKAGE, *(m.name for m in found)) if f".{dotted}." in f".{n}."]
    if not names:
        raise ValueError(f"there is no file or module {only}; name one such as bayes.multinomial")
    return [test for name in names for test in doctest.DocTestFinder().find(import_module(name))]


def _of_a_file_elsewhere(path: Path) -> list[doctest.DocTest]:
    if path.suffix != ".py":  # A page of the docs.
        return [
            doctest.DocTestParser().get_doctest(path.read_text("utf-8"), {}, path.name, None, 0)
        ]
    module = ModuleType(path.stem)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise ValueError(
            f"{path} does not run ({error}); for a lesson of another copy of naivebow, "
            "use python -m naivebow in that copy's folder"
        ) from None
    return doctest.DocTestFinder().find(module)
