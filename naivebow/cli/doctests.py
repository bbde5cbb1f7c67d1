"""Run every example in the package's docstrings, with nothing else installed."""

from __future__ import annotations

import doctest
import pkgutil
from argparse import Namespace
from importlib import import_module


def run_doctests(arguments: Namespace) -> None:
    """Print any failures, and the count."""
    name = __name__.rsplit(".", 2)[0]  # A vendored copy has another name.
    modules = pkgutil.walk_packages(import_module(name).__path__, f"{name}.")
    runner = doctest.DocTestRunner(verbose=False)
    for module in [name, *(found.name for found in modules)]:
        for test in doctest.DocTestFinder().find(import_module(module)):
            for example in test.examples:
                example.source = example.source.replace("from naivebow", f"from {name}")
            runner.run(test)
    if runner.failures:
        raise ValueError(f"{runner.failures} of {runner.tries} examples failed")
    print(f"all {runner.tries} examples passed")
