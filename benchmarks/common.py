"""What the benchmarks need: the corpora, a clock, and a Markdown table."""

import argparse
import atexit
import gc
import io
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))  # Measure this checkout, installed or not.

from naivebow import read_examples  # noqa: E402

SEVEN = "20news", "rt-polarity", "sms", "thucnews", "trec", "trec-hindi", "waimai"


def arguments(description, beside=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=absolute, help="a folder of NAME.{train,test}.jsonl.gz")
    if beside:
        parser.add_argument("--beside", metavar="COMMIT", help="compare with naivebow as it was")
    return parser


def absolute(path):
    return Path(path).resolve()


def names_in(folder):
    return sorted({path.name.split(".")[0] for path in folder.rglob("*.train.jsonl.gz")})


def path_of(folder, name, part):
    path = folder / f"{name}.{part}.jsonl.gz"
    path = path if path.is_file() else folder / "more" / path.name
    if not path.is_file():
        sys.exit(f"there is no {path}; docs/benchmarks.md describes the corpora")
    return path


def load(folder, name, part, tags=False):
    """(texts, labels)"""
    return tuple(map(list, zip(*read_examples(path_of(folder, name, part), tags=tags))))


def installed(module):
    return find_spec(module) is not None


def timed(work, clock=time.process_time):
    """(seconds, result)"""
    gc.collect()
    start = clock()
    result = work()
    return clock() - start, result


# Linux's own figure. getrusage would count the memory of the process that started this one.
PEAK_MB = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 / 1e6"


def environment(home=ROOT):
    """For a new process, which takes naivebow from `home`, and caches its bytecode."""
    path = os.pathsep.join(map(str, [home, *sys.path]))
    return {**os.environ, "PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": ""}


def in_a_new_process(program, *arguments, home=ROOT):
    """(the program's `result`, its peak resident MB or None)"""
    peak = PEAK_MB if sys.platform == "linux" else "None"
    lines = "import json, sys", program, f"print(json.dumps([result, {peak}]))"
    command = [sys.executable, "-c", "\n".join(lines), *map(str, arguments)]
    return json.loads(subprocess.check_output(command, cwd=home, env=environment(home)))


def megabytes(peak):
    return "" if peak is None else f"{peak:.0f}"


def print_versions():
    peers = {"sklearn": "scikit-learn", "river": "river", "nltk": "nltk"}
    versions = [f"{name} {metadata.version(name)}" for m, name in peers.items() if installed(m)]
    python = f"{platform.python_implementation()} {platform.python_version()}"
    print(", ".join([python, *versions]), end="\n\n")


def print_header(*cells):
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def checkout(commit):
    """A folder that holds the package as it was at a commit."""
    home = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, home)
    archive = subprocess.check_output(["git", "archive", commit, "naivebow"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(home)
    return home


class Release:
    """Inside a `with` block, `naivebow` is the package as it was at a commit."""

    def __init__(self, commit):
        self.home, self.modules = checkout(commit), {}

    def __enter__(self):
        sys.path.insert(0, str(self.home))
        self.swap_modules()
        package = import_module("naivebow")
        assert self.home in Path(package.__file__).parents
        return package

    def __exit__(self, *_):
        self.swap_modules()
        sys.path.remove(str(self.home))

    def swap_modules(self):
        names = [name for name in sys.modules if name.partition(".")[0] == "naivebow"]
        others, self.modules = self.modules, {name: sys.modules.pop(name) for name in names}
        sys.modules.update(others)
