"""The book, built, served from a folder of a plain server, and driven in a browser."""

import doctest
import json
import re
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
PATTERNS = "index*.md", "tutorial*.md", "glossary*.md", "course/*.md", "source/*.md"
COURSE = sorted(file for pattern in PATTERNS for file in DOCS.glob(pattern))
EXERCISES = "course/exercises.html"
PRIOR = "def prior(label, labels):\n    return labels.count(label) / len(labels)"
WRONG_PRIOR = "def prior(label, labels):\n    return 0.5"
IDF = "def idf(df, N):\n    return math.log((N + 1) / (df + 1)) + 1"
CLASSIFY = """def classify(documents, labels, tokens):
    terms = {t for d in documents for t in d}
    def score(c):
        words = [t for d, label in zip(documents, labels) if label == c for t in d]
        logs = {t: math.log((words.count(t) + 1) / (len(words) + len(terms))) for t in terms}
        return math.log(prior(c, labels)) + sum(logs.get(t, 0) for t in tokens)
    return max(set(labels), key=score)"""

pytestmark = pytest.mark.slow


def build(root, out):
    pytest.importorskip("zensical")
    command = [sys.executable, root / "docs" / "build.py", out]
    return subprocess.run(command, capture_output=True, text=True)


class Host(SimpleHTTPRequestHandler):
    """Like GitHub Pages, it shows the site's 404.html. It does not know the type of .wasm."""

    extensions_map = {".wasm": "application/octet-stream"}

    def send_error(self, *_):
        self.error_message_format = Path(self.directory, "any/path/404.html").read_text("utf-8")
        super().send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "any" / "path"
    result = build(ROOT, folder)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def site(built):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=built.parents[1])) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/any/path/"
        server.shutdown()


def run(place):
    """Press the first button there, and give what comes out."""
    place.locator(".buttons button").first.click()
    return result(place)


def result(place):
    output = place.locator("> .output[data-state]:not([data-state=running])")
    output.wait_for(timeout=90_000)
    return "" if output.get_attribute("data-state") == "silent" else output.text_content()


def exercise(page, name):
    return page.locator(f".exercise[data-name={name}]")


def write(place, code):
    place.locator(".cm-content").first.click()
    place.page.keyboard.press("Control+a")
    place.page.keyboard.insert_text(code)
    return place


def shown(place):
    place.scroll_into_view_if_needed()
    return "\n".join(place.locator(".cm-content").first.locator(".cm-line").all_text_contents())


def passed(page):
    return page.locator("#progress .passed").all_text_contents()


def checked(page):
    """The exercises that pass, once all the checks that have begun are over."""
    page.wait_for_selector(".output[data-state=running]")
    page.wait_for_function("!document.querySelector('[data-state=running]')", timeout=120_000)
    return passed(page)


def switch_to(page, lang):
    page.hover(".md-select button")
    with page.expect_navigation():
        page.click(f"a[hreflang={lang}]")
    page.wait_for_load_state("networkidle")


def has_python(page):
    return any(worker.url.endswith("/worker.js") for worker in page.workers)


def printed(text):
    return "".join(example.want for example in doctest.DocTestParser().get_examples(text))


@pytest.mark.parametrize("file", COURSE, ids=lambda file: file.name)
def test_each_example_gives_what_is_printed(site, visit, file):
    path = file.relative_to(DOCS).as_posix().split(".")[0]
    page = visit(site, f"{'zh/' * ('.zh' in file.name)}{path}.html")
    page.wait_for_load_state("networkidle")
    examples = page.locator(".example").all()
    assert len(examples) == file.read_text("utf-8").count("```python")
    for place in examples:
        if "real-data" in path:
            assert place.locator(".help").is_visible()
        else:
            expected = printed(place.evaluate("e => e.previousElementSibling.textContent"))
            assert run(place) == expected
    formulas = page.locator(".formula").count()
    assert formulas >= file.read_text("utf-8").count("$$") / 2
    assert not page.locator(".formula:not(:has(.katex)), .katex-error").count()
    prose = "".join(page.locator("article > :is(p, blockquote, ul)").all_inner_texts())
    assert not re.search(r"\$(?!5)|\*\*|git clone|pip install", prose)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize("name", ["one-page", "bow", "bayes", "further"])
def test_the_lessons_examples_run(site, visit, name):
    page = visit(site, f"source/{name}.html")
    page.wait_for_selector(".example button")
    for place in page.locator(".example").all():
        source = place.evaluate("e => e.previousElementSibling.textContent")
        lines = run(place).splitlines()
        assert lines and set(lines) <= set(map(str.strip, source.splitlines()))


def test_an_edited_example_is_what_shows_and_what_runs(site, visit):
    page = visit(site, "tutorial.html")
    first = page.locator(".example").first
    late = page.locator(".example[data-code*='tokyo japan']")
    assert not has_python(page) and run(late) == "[0.51, 0.76]\n" and has_python(page)
    edited = first.get_attribute("data-code").replace("TextClassifier()", "TextClassifier(alpha=2)")
    first.locator(".edit").click()
    write(first, edited)
    assert late.locator(".output").is_hidden()
    for leave in page.reload, lambda: (page.click("article >> text=glossary"), page.go_back()):
        leave()
        assert shown(first) == edited and run(late) == "[0.4, 0.57]\n"
    switch_to(page, "zh")
    assert shown(first) == edited
    page.answer(False, first.locator(".undo").click)
    assert shown(first) == edited
    page.answer(True, first.locator(".undo").click)
    assert first.locator(".cm-editor").is_hidden() and run(late) == "[0.51, 0.76]\n"


def test_an_exercise_is_tried_failed_passed_and_reset_at_its_step(site, visit):
    page = visit(site, "tutorial.html")
    idf = exercise(page, "idf")
    assert page.locator(".exercise").count() == 13 and "Return its smoothed idf" in idf.inner_text()
    assert run(idf) == "idf: not written yet"
    said = run(write(idf, IDF.replace("(df + 1)", "df") + "\nprint('below', 6 * 7)"))
    assert "below 42" in said and "Hint: Look at line 2: with `df + 1` in place of `df`" in said
    assert idf.locator(".output a").get_attribute("href") == f"{site}tutorial.html#4-tf-idf"
    idf.locator("summary").click()
    assert run(write(idf.locator(".trial"), "idf(5, 4)")) == "below 42\n1.0\n"
    assert run(write(idf, IDF)) == "idf: ok"
    page.reload()
    assert idf.locator(".mark").inner_text() == "✓ passed" and run(idf) == "idf: ok"
    write(idf, IDF + " + 1")
    assert idf.locator(".mark").inner_text() == "" and idf.locator("> .output").is_hidden()
    page.answer(False, idf.locator(".reset").click)
    assert shown(idf) == IDF + " + 1"
    page.answer(True, idf.locator(".reset").click)
    assert "NotImplementedError" in shown(idf)
    page.keyboard.press("Control+z")
    assert shown(idf) == IDF + " + 1"


def test_a_later_example_says_which_edit_it_uses_and_can_undo_it(site, visit):
    page = visit(site, "tutorial.html")
    first = page.locator(".example").first
    late = page.locator(".example[data-code*='tokyo japan']")
    first.locator(".edit").click()
    assert "Esc and then Tab" in first.inner_text()
    write(first, "model = None")
    page.reload()
    assert re.match(r"An earlier example on this page failed: example \d+\n", run(late))
    assert page.locator(late.locator(".output a").get_attribute("href")).is_visible()
    note = late.locator(".edits")
    assert "uses your changes to example 1" in note.inner_text()
    note.locator("a").click()
    page.shows(":target", "model.predict([text])")
    page.answer(True, note.locator("button").click)
    assert run(late) == "[0.51, 0.76]\n" and not note.inner_text()


def test_a_verdict_names_the_true_cause(site, visit):
    page = visit(site, EXERCISES)
    starter = shown(exercise(page, "prior"))
    best = CLASSIFY.replace(
        "return max(set(labels), key=score)",
        "best, answer = 0, None\n    for c in labels:\n        if score(c) > best:\n"
        "            best, answer = score(c), c\n    return answer",
    )
    for name, code, words in [
        ("prior", f"{starter}\n    return 0.5", "line 2 of prior still raises"),
        ("prior", PRIOR.replace("prior", "prob"), "a function named prob"),
        ("prior", PRIOR.replace("return", "x =") + "\nreturn x", "syntax error first (line 3"),
        ("vocabulary", "def vocabulary(ds):\n    return sum(ds, []).sort()", "`sort` gives None"),
        ("prior", PRIOR, "prior: ok"),
        ("classify", best, "`-math.inf` in place of `0`"),
    ]:
        said = run(write(exercise(page, name), code))
        assert words in said and "no return" not in said


def test_ones_own_input_may_call_another_answer_and_a_loop_in_it_is_stopped(site, visit):
    page = visit(site, EXERCISES)
    idf, _ = write(exercise(page, "idf"), IDF), write(exercise(page, "prior"), PRIOR)
    idf.locator("summary").click()
    assert run(write(idf.locator(".trial"), "idf(4, 4) * prior(1, [1, 2])")) == "0.5\n"
    assert "stopped after 10 s" in run(write(idf.locator(".trial"), "while True: pass"))
    assert run(idf) == "idf: ok"


def saved(page, path):
    with page.expect_download() as download:
        page.click(".save")
    download.value.save_as(path)
    return path


def test_opening_a_file_leaves_alone_what_it_has_not_answered(site, visit, python, tmp_path):
    page = visit(site, EXERCISES)
    idf, prior = write(exercise(page, "idf"), IDF), exercise(page, "prior")
    early = saved(page, tmp_path / "early.py")
    write(prior, PRIOR)
    write(idf, "# later")
    page.answer(True, lambda: page.set_input_files("[type=file]", early))
    assert checked(page) == ["idf", "prior"]
    idf.locator(".cm-content").first.click()
    page.keyboard.press("Control+z")
    assert shown(idf) == "# later"
    python("-m", "naivebow", "exercises", "-o", "blank.py")
    page.answer(True, lambda: page.set_input_files("[type=file]", tmp_path / "blank.py"))
    assert (shown(idf), shown(prior)) == ("# later", PRIOR)


def test_the_saved_file_imports_whatever_was_tried_in_its_boxes(site, visit, python, tmp_path):
    page = visit(site, EXERCISES)
    boxes = {
        "vocabulary": "def vocabulary(ds):\n    return sorted(set(sum(ds, [])))\n\n"
        "vocabulary = vocabulary([\n['a'],\n\n['b']])\nsize = len(vocabulary)\nprint(size)",
        "set_of_words": "K = []\nK.append(1)\nset_of_words = lambda ts: dict.fromkeys(ts, *K)",
        "bag_of_words": "def bag_of_words(ts):\n    x = 1\nreturn x",
        "idf": f"# Mine\n{IDF}\n1 / 0\nfor n in 1, 2:\n    assert idf(n, 1) == prior(1, [])",
        "unit": "def unit(v):\n    return {t: (x for t, x in v.items()}",
        "prior": f"vocabulary = ['a']\n{PRIOR}",
    }
    for name, code in boxes.items():
        write(exercise(page, name), code)
    saved(page, tmp_path / "mine.py")
    calls = "vocabulary([['b', 'a']]), set_of_words('aa'), idf(1, 1), prior(1, [1, 2])"
    result = python("-c", f"from mine import *; print({calls})")
    assert (result.stdout, result.stderr) == ("['a', 'b'] {'a': 1} 1.0 0.5\n", "")
    assert "syntax error first" in python("-m", "naivebow", "check", "mine.py").stdout
    page.evaluate("localStorage.clear()")
    page.reload()
    page.set_input_files("[type=file]", tmp_path / "mine.py")
    checked(page)
    assert {name: shown(exercise(page, name)) for name in boxes} == boxes


def test_answers_are_the_latest_after_back_in_a_second_tab_and_in_chinese(site, visit):
    page, other = visit(site, EXERCISES), visit(site, "zh/tutorial.html")
    prior = write(exercise(page, "prior"), "# first")
    prior.get_by_text("Step 6").click()
    page.wait_for_url("**/tutorial.html#6-the-classifier")
    assert shown(prior) == "# first"
    write(prior, "# second")
    page.go_back()
    assert shown(prior) == "# second"
    prior.locator(".cm-content").first.click()
    page.keyboard.insert_text("，第三")
    other.shows(".exercise[data-name=prior]", "# second，第三")
    assert run(write(exercise(other, "prior"), PRIOR)) == "prior：正确"
    page.shows("#progress", "1 of 13 passed")
    assert shown(prior) == PRIOR


def test_a_browser_that_keeps_nothing_asks_before_the_page_is_left(site, visit):
    page = visit(site, EXERCISES)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    prior = write(exercise(page, "prior"), PRIOR)
    assert run(prior) == "prior: ok" and prior.locator(".warning").is_visible()
    page.answer(False, lambda: page.evaluate("location.reload()"))
    assert shown(prior) == PRIOR


def test_each_box_is_judged_on_its_own_code_and_the_guilty_one_is_named(site, visit):
    page = visit(site, EXERCISES)
    prior, classify, idf = (exercise(page, name) for name in ("prior", "classify", "idf"))
    assert "it calls prior, which is not written yet" in run(write(classify, CLASSIFY))
    write(prior, PRIOR)
    assert run(classify) == "classify: ok" and passed(page) == ["classify"]
    write(prior, WRONG_PRIOR)
    assert passed(page) == [] and "your prior is wrong too" in run(classify)
    assert run(write(classify, f"{PRIOR}\n{CLASSIFY}")) == "classify: ok"
    assert run(prior).startswith("prior: wrong")
    write(prior, "def prior(label, labels):\n    while True: pass")
    said = run(write(classify, CLASSIFY))
    assert "classify([[" in said and "never returned from this input: prior: stopped after" in said
    write(prior, "while True: print('x')")
    assert run(write(idf, IDF)) == "idf: ok"
    prior.locator(".check").click()
    prior.locator("> .buttons .stop").click()
    assert result(prior) == "Stopped." and run(idf) == "idf: ok"


def test_saved_work_has_the_same_marks_in_a_terminal_and_on_another_computer(
    site, visit, python, save, tmp_path
):
    page = visit(site, EXERCISES)
    boxes = {
        "vocabulary": 'def vocabulary(documents):\n    """Never closed',
        "set_of_words": "def f(t): return 1\ndef set_of_words(ts): return {t: f(t) for t in ts}",
        "bag_of_words": "f = list.count\ndef bag_of_words(ts): return {t: f(ts, t) for t in ts}",
        "idf": f'"""中文"""\n# %% exercise: unit\n{IDF}\n1 / 0',
        "prior": WRONG_PRIOR,
        "classify": f"{PRIOR}\n{CLASSIFY}",
    }
    for name, code in boxes.items():
        write(exercise(page, name), code)
    page.click(".checkAll")
    marks = checked(page)
    assert marks == ["set_of_words", "bag_of_words", "idf", "classify"]
    saved(page, tmp_path / "mine.py")
    page.shows("#progress .warning", "differently: prior")
    results = json.loads(python("-m", "naivebow", "check", "mine.py", "--json").stdout)
    assert [each["name"] for each in results["exercises"] if each["passed"]] == marks
    page.evaluate("localStorage.clear()")
    page.goto(f"{site}zh/{EXERCISES}")
    assert passed(page) == []
    page.set_input_files("[type=file]", tmp_path / "mine.py")
    assert checked(page) == marks and shown(exercise(page, "classify")) == boxes["classify"]
    page.answer(False, lambda: page.set_input_files("[type=file]", save(RIGHT, "plain.py")))
    assert shown(exercise(page, "prior")) == WRONG_PRIOR
    page.answer(True, lambda: page.set_input_files("[type=file]", tmp_path / "plain.py"))
    assert len(checked(page)) == 13


def test_a_file_from_an_editor_gives_each_box_the_helpers_that_it_uses(site, visit, save):
    top = "import math\nfrom collections import (\n    Counter,\n)\nfrom functools import cache\n"
    helpers = "ONE: int = 1\n@cache\ndef more(x=0):\n    return x + ONE\n"
    idf = "def idf(df, N):\n    return math.log(more(N) / more(df)) + 1\n"
    bag = "def bag_of_words(tokens):\n    return Counter(tokens)\n"
    page = visit(site, EXERCISES)
    content = f"\ufeff{top}{idf}{helpers}{bag}".replace("\n", "\r\n")
    page.set_input_files("[type=file]", save(content, "mine.py"))
    assert checked(page) == ["bag_of_words", "idf"]
    assert "more" not in shown(exercise(page, "bag_of_words"))
    page.answer(True, lambda: page.set_input_files("[type=file]", save(b"\xff", "photo.py")))
    assert passed(page) == ["bag_of_words", "idf"]


def test_the_keyboard_alone_reaches_the_menu_edits_and_leaves_a_box(site, visit):
    page = visit(site, EXERCISES)
    keys, prior = page.keyboard, exercise(page, "prior")

    def tab_to(selector, most):
        for _ in range(most):
            keys.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab did not reach {selector}")

    tab_to("[data-name=prior] .cm-content", 90)
    keys.press("Control+a")
    keys.type("def prior(s, ps):\nreturn ps.count(s) / len(ps)")
    typed = "def prior(s, ps):\n    return ps.count(s) / len(ps)"
    assert shown(prior) == typed and "2" in prior.locator(".cm-gutters").first.inner_text()
    keys.press("Control+Enter")
    assert result(prior) == "prior: ok"
    keys.press("Control+a")
    keys.press("Tab")
    assert shown(prior) == "    " + typed.replace("\n", "\n    ")
    keys.press("Control+z")
    keys.press("End")
    keys.press("Escape")
    tab_to(".check", 1)
    assert shown(prior) == typed
    page.goto(f"{site}index.html")
    tab_to("[for=__drawer]", 3)
    keys.press("Enter")
    tab_to(".md-nav__link[href*=tutorial]", 12)
    keys.press("Enter")
    page.shows("h1", "from a text to a label")


def test_the_playground_follows_typing_and_survives_a_reload(site, visit):
    page = visit(site, "playground.html")
    page.shows("#probabilities", "0.68976")
    page.wait_for_load_state("networkidle")
    page.focus("#query")
    page.keyboard.press("Tab")
    assert page.locator("#alpha").evaluate("e => getComputedStyle(e).outlineStyle") == "solid"
    assert not has_python(page)
    for variant in page.locator("#variant option").evaluate_all("all => all.map(o => o.value)"):
        page.select_option("#variant", variant)
        page.wait_for_selector("#playground[aria-busy=false]", timeout=90_000)
    page.select_option("#variant", "bernoulli")
    page.shows("#probabilities", "0.80893")
    page.select_option("#variant", "multinomial")
    page.shows("#probabilities", "0.68976")
    page.fill("#examples", "体育：球队赢了比赛\n美食：火锅真好吃")
    page.fill("#query", "这场比赛")
    page.shows("#probabilities", "The label is “体育”")
    page.reload()
    page.shows("#probabilities", "The label is “体育”")
    page.goto(f"{site}zh/playground.html")
    page.shows("#probabilities", "判为“体育”")


@pytest.mark.parametrize("home, title", [("", "Naive Bayes, from"), ("zh/", "朴素贝叶斯：从")])
def test_the_first_page_starts_the_course(site, visit, home, title):
    page = visit(site, home)
    page.locator("article p a").first.click()
    page.shows("h1", title)
    page.go_back()
    page.click("article a[href$='course/book.html']")
    page.shows("article", "0.15789474")
    page.click("article a[href*='mlia-py']")
    page.click("article a[href$='course/book.html']")
    page.shows("article", "0.15789474")


@pytest.mark.parametrize("home", ["", "zh/"])
def test_a_guide_and_its_lesson_lead_to_each_other(site, visit, home):
    page = visit(site, f"{home}source/bayes.html")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.locator("article a[href*='bernoulli-py']").click()
    page.shows("h1", "naivebow/bayes/bernoulli.py")
    widths = "all => all.filter(code => code.scrollWidth > code.clientWidth).length"
    assert page.locator("pre > code").evaluate_all(widths) == 0
    page.locator("article p a").first.click()
    page.shows("h2:target", "bernoulli.py")
    assert f"path/{home}source/bayes.html" in page.url


def test_without_python_or_katex_the_printed_output_and_the_formulas_stay(site, visit):
    page = visit(site, "index.html")
    for blocked in "**/*.wasm", "**/katex/**":
        page.context.route(blocked, lambda route: route.abort())
    page.goto(f"{site}tutorial.html")
    assert "could not be loaded" in run(page.locator(".example").first)
    assert page.locator("#example-1").is_visible()
    assert "['yes']" in page.inner_text("#example-1")
    assert r"\frac{n + \alpha}{T + \alpha V}" in page.inner_text("article")


@pytest.mark.parametrize("home", ["", "zh/"])
def test_the_site_serves_the_package_and_a_line_that_installs_it(site, visit, tmp_path, home):
    page = visit(site, f"{home}course/real-data.html")
    page.locator(".example .help a").first.click()
    with page.expect_download() as download:
        page.click("article a[download]")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    _, *line = page.inner_text("article pre").split()
    install = [sys.executable, *line, "--no-index", "--target", "there"]
    subprocess.run(install, cwd=tmp_path, check=True, capture_output=True)
    demo = [sys.executable, "-S", "-m", "naivebow", "demo"]
    assert b"81/268912" in subprocess.check_output(demo, cwd=tmp_path / "there")
    reviews = page.request.get(page.locator("a[href$='.csv']").evaluate("link => link.href"))
    assert reviews.body() == (DOCS / "reviews.csv").read_bytes()


@pytest.mark.parametrize(
    "path, english, chinese",
    [
        ("tutorial.html", "10-logarithms", "10-取对数"),
        (EXERCISES, "exercise-bernoulli", "exercise-bernoulli"),
        ("source/bow.html", "vectorspy", "稀疏向量vectorspy"),
        ("source/one-page.html", "train", "训练train"),
    ],
)
def test_the_other_language_opens_at_the_same_place(site, visit, path, english, chinese):
    page = visit(site, f"{path}#{english}")
    page.wait_for_load_state("networkidle")
    for lang, heading in ("zh", chinese), ("en", english):
        switch_to(page, lang)
        assert 40 < page.locator(f"[id='{heading}']").bounding_box()["y"] < 200


def test_both_languages_have_the_same_pages_and_sections(built):
    def headings(page):
        return re.findall(r"<(h[23]) id", page.read_text("utf-8"))

    for page in (built / "zh").rglob("*.html"):
        assert headings(page) == headings(built / page.relative_to(built / "zh")), page


@pytest.mark.parametrize(
    "home, words",
    [("zh/", "朴素贝叶斯"), ("zh/", "交叉验证"), ("zh/", "下溢"), ("", "show_work"), ("", "平滑")],
)
def test_search_finds_every_page_that_has_the_words(site, built, visit, home, words):
    def has_them(file):
        article = file.read_text("utf-8").partition("<article")[2].partition("</article")[0]
        return words in re.sub("<[^>]*>", "", article)

    files = [
        f for pattern in ("*", "course/*", "source/*") for f in built.glob(f"{home}{pattern}.html")
    ]
    wanted = {site + file.relative_to(built).as_posix() for file in filter(has_them, files)}
    page = visit(site, f"{home}index.html")
    page.wait_for_load_state("networkidle")
    page.click("label.md-header__button[for=__search]")
    page.wait_for_timeout(500)
    page.keyboard.insert_text(words)
    links = page.locator("a[href*='?h=']")
    for _ in range(15):  # More results come as the list is scrolled.
        links.last.scroll_into_view_if_needed()
        page.wait_for_timeout(150)
    found = set(links.evaluate_all("all => all.map(link => link.href.split('?')[0])"))
    assert wanted and found >= wanted
    assert not re.search(r"\\(frac|mid|text)", "".join(links.all_inner_texts()))


def test_it_can_be_published(site, built, browser):
    assert (built / ".nojekyll").exists() and not list(built.rglob("_*"))
    licences = (built / "licences.html").read_text("utf-8")
    for words in (
        "Mozilla Public License",
        "PYTHON SOFTWARE FOUNDATION",
        "Khan Academy",
        "Haverbeke",
        "SIL OPEN FONT LICENSE",
        "Stefan Krah",
        "Zstandard",
        "Expat maintainers",
        "Anthony Green",
        "Seward",
        "Gailly",
    ):
        assert words in licences
    page = browser.new_page()
    page.goto(f"{site}zh/course/missing.html")
    with page.expect_navigation(url=f"{site}zh/index.html"):
        page.click("#zh")
    page.close()


@pytest.mark.parametrize("link", ["missing.md", "api.md#missing", "../tests/fixtures"])
def test_a_broken_link_fails_the_build(tmp_path, link):
    skipped = shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, tmp_path / "copy", ignore=skipped)
    (tmp_path / "copy" / "docs" / "new.md").write_text(f"[here]({link})")
    result = build(tmp_path / "copy", tmp_path / "out")
    assert result.returncode == 1 and link.rpartition("#")[2] in result.stderr


def test_a_second_build_replaces_and_deletes_only_what_the_first_wrote(built, save, tmp_path):
    out = shutil.copytree(built, tmp_path / "out")
    theirs = [save("mine", f"out/{name}") for name in (".git/HEAD", "CNAME", "course/notes.html")]
    manifest = json.loads((out / ".naivebow-book.json").read_bytes())
    (out / "api.html").rename(out / "old.html")
    save(json.dumps({**manifest, "old.html": manifest["api.html"]}), "out/.naivebow-book.json")
    for page in out.glob("*.html"):  # As git checks them out with core.autocrlf=true.
        page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    assert build(ROOT, out).returncode == 0
    assert (out / "api.html").exists() and not (out / "old.html").exists()
    theirs.append(save("mine", "out/index.html"))
    refused = build(ROOT, out)
    assert refused.returncode == 1 and "index.html; move it" in refused.stderr
    assert [file.read_text() for file in theirs] == ["mine"] * 4
