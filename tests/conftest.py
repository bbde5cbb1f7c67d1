import gzip
import io
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

ROOT = Path(__file__).parent.parent
CORPORA = ROOT.parent / "shared" / "corpora"

os.environ.update(LC_ALL="", LC_MESSAGES="C")  # The course's commands follow the locale.

collect_ignore = ["sklearn_suite"]  # Importing its plugin replaces scikit-learn's classes.


def pytest_addoption(parser):
    about = "run the slow tests, and the property tests with five times the examples"
    parser.addoption("--slow", action="store_true", help=about)


def pytest_configure(config):
    settings.register_profile(
        "seeded",
        max_examples=100 if config.getoption("slow") else 20,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        is_slow = item.get_closest_marker("slow") or "corpora" in getattr(item, "fixturenames", ())
        if config.getoption("slow"):
            return is_slow or is_hypothesis_test(getattr(item, "obj", None))
        return not is_slow

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("the corpora are not part of the project")
    return CORPORA


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Most of a short program's time would go to compiling the package again."""
    return {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(tmp_path_factory.mktemp("pyc")),
    }


@pytest.fixture
def python(tmp_path, compiled):
    """Run Python in a temporary folder, with this checkout on its path."""

    def run(*arguments, stdin="", env=None, start=subprocess.run, **options):
        environment = {**os.environ, **compiled, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
        environment.update(env or {})
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path, **options}
        if start is subprocess.run:
            options.update(input=stdin, timeout=600)
        else:
            options.update(stdin=subprocess.PIPE)
        command = [sys.executable, *map(str, arguments)]
        return start(command, env=environment, encoding="utf-8", **options)

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, in a temporary folder."""
    from naivebow.tools.cli.main import main

    def run(line, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(shlex.split(line))
        return subprocess.CompletedProcess(line, status, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def copied(python, tmp_path):
    """A copy of the package to edit. `.run` is `python`, with that copy on its path."""

    class Copy:
        home = tmp_path / "naivebow"

        def append(self, file, code):
            with open(self.home / file, "a", encoding="utf-8") as source:
                source.write(f"\n{code}\n")

        def edit(self, file, name, function):
            """Give a function a new body, which gets the old one as its first argument."""
            wrap = f"lambda old: lambda *given, **named: ({function})(old, *given, **named)"
            self.append(file, f"{name} = __import__('functools').wraps({name})(({wrap})({name}))")

        def run(self, *arguments):
            return python("-B", *arguments, env={"PYTHONPATH": str(tmp_path)})

        def test(self, *files):
            shutil.copy(ROOT / "pyproject.toml", tmp_path)
            for file in "conftest.py", "strategies.py", *files:
                shutil.copy(ROOT / "tests" / file, tmp_path)
            return self.run("-m", "pytest", "-xq", *files)

    shutil.copytree(ROOT / "naivebow", Copy.home, ignore=shutil.ignore_patterns("__pycache__"))
    # An editable install would supply any folder that the copy lacks.
    unhook = "sys.meta_path[:] = [f for f in sys.meta_path if 'editable' not in repr(f)]"
    (tmp_path / "sitecustomize.py").write_text(f"import sys\n{unhook}")
    return Copy()


@pytest.fixture
def save(tmp_path):
    """Write a data file, and give its path."""

    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True, parents=True)
        content = content.encode() if isinstance(content, str) else content
        path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a page in a narrow window. It must raise nothing, and fetch only from its own site."""
    from playwright.sync_api import expect

    context, problems = browser.new_context(viewport={"width": 400, "height": 750}), []

    def open_page(site, path=""):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        replies = []

        def reply(dialog):
            if not replies:
                problems.append(dialog.message)
            dialog.accept() if replies and replies.pop() else dialog.dismiss()

        def answer(is_yes, action):
            """Click, or call a function. The page must ask a question, which gets this answer."""
            replies.append(is_yes)
            with page.expect_event("dialog"):
                action() if callable(action) else page.click(action)

        page.on("dialog", reply)
        page.answer = answer
        context.on("request", lambda r: r.url.startswith(site) or problems.append(r.url))
        context.on("response", lambda r: r.status != 404 or problems.append(r.url))
        page.goto(site + path)
        page.shows = lambda part, text: expect(page.locator(part)).to_contain_text(
            text, timeout=90_000
        )
        return page

    yield open_page
    context.close()
    assert problems == []
