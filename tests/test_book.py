"""The book, built, served from a folder of a plain server, and driven in a browser."""

import doctest
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from answers import RIGHT

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
COURSE = sorted([*DOCS.glob("tutorial*.md"), *DOCS.glob("course/*.md"), *DOCS.glob("source/*.md")])

pytestmark = pytest.mark.slow


def build(root, out):
    pytest.importorskip("mkdocs")
    command = [sys.executable, root / "docs" / "build.py", out]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    result = build(ROOT, home / "any" / "path")
    assert result.returncode == 0, result.stderr
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=home)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/any/path/"
        server.shutdown()


def run(place):
    """Press the first button there, and give what comes out."""
    place.locator("button").first.click()
    output = place.locator(".output:not([data-state=running])")
    output.wait_for(timeout=90_000)
    return "" if output.get_attribute("data-state") == "silent" else output.text_content()


def has_python(page):
    return any(worker.url.endswith("/worker.js") for worker in page.workers)


def printed(text):
    return "".join(example.want for example in doctest.DocTestParser().get_examples(text))


@pytest.mark.parametrize("file", COURSE, ids=lambda file: file.name)
def test_each_example_gives_what_is_printed(site, visit, file):
    path = file.relative_to(DOCS).as_posix().split(".")[0]
    page = visit(site, f"{'zh/' * ('.zh' in file.name)}{path}.html")
    page.wait_for_selector(".example > *:visible")
    examples = page.locator(".example").all()
    assert len(examples) == file.read_text("utf-8").count("```python")
    for place in examples:
        if "real-data" in path:
            assert place.locator(".needs").is_visible()
        else:
            expected = printed(place.evaluate("e => e.previousElementSibling.textContent"))
            assert run(place) == expected
    has_formulas = "$$" in file.read_text("utf-8")
    assert bool(page.locator(".katex").count()) == has_formulas
    assert not page.locator(".katex-error").count() and "$" not in "".join(
        page.locator("article > p").all_inner_texts()
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize("name", ["one-page", "bow", "bayes", "further"])
def test_the_lessons_examples_run(site, visit, name):
    page = visit(site, f"source/{name}.html")
    page.wait_for_selector(".example button")
    for place in page.locator(".example").all():
        source = place.evaluate("e => e.previousElementSibling.textContent")
        lines = run(place).splitlines()
        assert lines and set(lines) <= set(map(str.strip, source.splitlines()))


def test_a_late_example_runs_first_and_follows_an_edit_to_an_early_one(site, visit):
    page = visit(site, "tutorial.html")
    assert not has_python(page)
    late = page.locator(".example[data-code*='twice / once']")
    assert run(late) == "(Fraction(2, 9), Fraction(2, 9))\n" and has_python(page)
    early = page.locator(".example[data-code*='alpha=1).fit']")
    early.locator(".edit").click()
    early.locator("textarea").fill(
        "from naivebow import *\nmodel = TextClassifier(alpha=2).fit(*CHINA)"
    )
    assert run(late) == "(Fraction(1, 5), Fraction(1, 5))\n"


def test_an_exercise_is_failed_stopped_passed_kept_and_saved(site, visit, python, tmp_path):
    page = visit(site, "course/exercises.html")
    idf = page.locator(".exercise[data-name=idf]")
    box = idf.locator("textarea")
    assert run(idf) == "idf: not written yet"
    box.fill("def idf(df, N):\n    return math.log((N + 1) / df) + 1")
    assert "Hint: Look at line 2: with `df + 1` in place of `df`" in run(idf)
    box.fill("def idf(df, N):\n    while True: print('x')")
    idf.locator(".check").click()
    page.wait_for_timeout(1000)
    idf.locator(".stop").click()
    page.shows(".exercise[data-name=idf] .output", "Stopped")
    box.fill("def idf(df, N):\n    return math.log((N + 1) / (df + 1)) + 1")
    assert run(idf) == "idf: ok"
    classify = page.locator(".exercise[data-name=classify]")
    classify.locator("textarea").fill(RIGHT)
    page.reload()
    assert run(classify) == "classify: ok"
    with page.expect_download() as download:
        page.click(".save")
    download.value.save_as(tmp_path / "mine.py")
    assert python("-m", "naivebow", "check", "mine.py").stdout.endswith("13 of 13 passed\n")


def test_the_playground_follows_typing_and_survives_a_reload(site, visit):
    page = visit(site, "playground.html")
    page.shows("#probabilities", "0.68976")
    page.wait_for_load_state("networkidle")
    assert not has_python(page)
    page.fill("#examples", "体育：球队赢了比赛\n美食：火锅真好吃")
    page.fill("#query", "这场比赛")
    page.shows("#probabilities", "The label is “体育”")
    page.reload()
    page.shows("#probabilities", "The label is “体育”")
    page.goto(f"{site}zh/playground.html")
    page.shows("#probabilities", "判为“体育”")


@pytest.mark.parametrize("path", ["index.html", "zh/index.html"])
def test_the_first_page_leads_to_the_chinese_course(site, visit, path):
    page = visit(site, path)
    page.wait_for_selector(".example button")
    page.click("article >> text=中文教程")
    page.shows("h1", "朴素贝叶斯")


def test_without_python_the_page_says_so(site, visit):
    page = visit(site, "tutorial.html")
    page.context.route("**/*.wasm", lambda route: route.abort())
    assert "could not be loaded" in run(page.locator(".example").first)


def test_the_other_language_opens_at_the_same_place(site, visit):
    page = visit(site, "tutorial.html")
    page.wait_for_selector(".katex")
    page.evaluate("document.getElementById('8-logs').scrollIntoView()")
    page.hover(".md-select button")
    page.click("a[hreflang=zh]")
    page.wait_for_url("**/zh/tutorial.html*")
    page.wait_for_selector(".katex")
    header = page.locator("header.md-header").bounding_box()["height"]
    assert header < page.locator("[id='8-取对数']").bounding_box()["y"] < 200


@pytest.mark.parametrize("path, words", [("index.html", "smoothing"), ("zh/index.html", "平滑")])
def test_search(site, visit, path, words):
    page = visit(site, path)
    page.click("label.md-header__button[for=__search]")
    page.locator("[name=query]").press_sequentially(words)
    page.wait_for_selector(".md-search-result__link[href*=tutorial]", state="attached")


@pytest.mark.parametrize("link", ["missing.md", "api.md#missing"])
def test_a_broken_link_fails_the_build(tmp_path, link):
    skipped = shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, tmp_path / "copy", ignore=skipped)
    (tmp_path / "copy" / "docs" / "new.md").write_text(f"[here]({link})")
    result = build(tmp_path / "copy", tmp_path / "out")
    assert result.returncode == 1 and "missing" in result.stderr


def test_a_folder_with_other_files_is_left_alone(save, tmp_path):
    mine = save("notes")
    assert build(ROOT, tmp_path).returncode == 1 and mine.exists()
