import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent
CORPORA = ROOT.parent / "shared" / "corpora"

collect_ignore = ["sklearn_suite"]  # Importing its plugin replaces scikit-learn's classes.

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("the corpora are not part of the project")
    return CORPORA


@pytest.fixture
def python(tmp_path):
    """Run Python in a temporary folder, with this checkout on its path."""

    def run(*arguments, stdin="", env=None, start=subprocess.run, **options):
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", **(env or {})}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path, **options}
        if start is subprocess.run:
            options.update(input=stdin, timeout=600)
        else:
            options.update(stdin=subprocess.PIPE)
        command = [sys.executable, *map(str, arguments)]
        return start(command, env=environment, encoding="utf-8", **options)

    return run
