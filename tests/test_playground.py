"""The playground: its server on this machine, and its page in a browser."""

import http.client
import json
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

import naivebow
from naivebow import TextClassifier
from naivebow.examples import CHINA, CHINA_TEST
from naivebow.playground.server import MOST_BYTES, Server

EXAMPLES = "\n".join(f"{label}: {text}" for text, label in zip(*CHINA))
EVIL = "<img src=x onerror=alert(1)><script>alert(1)</script>"


@pytest.fixture(scope="module")
def server():
    with Server(0, "en", None, None) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def request(port, method, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def ask(port, **typed):
    body = json.dumps({"examples": EXAMPLES, "query": CHINA_TEST, **typed})
    return json.loads(request(port, "POST", "/answer", body)[1])


def test_every_number_is_the_packages(server):
    parts = ask(server.port)
    assert "0.68976" in parts["probabilities"] and "81/268912" in parts["arithmetic"]
    assert (
        "6/14" in parts["vocabulary"] and "outcomes=V" in parts["source"] and not parts["message"]
    )
    assert "16/729" in ask(server.port, variant="bernoulli")["arithmetic"]


@pytest.mark.parametrize(
    "typed, words",
    [
        ({"examples": " "}, "Type a few texts"),
        ({"examples": "a: tea\nmilk"}, "Line 2 has no label"),
        ({"examples": "a: tea\na: milk"}, "only one class"),
        ({"examples": "a: ?\nb: !"}, "empty vocabulary"),
        ({"examples": "a: b\n" * 201}, "up to 200"),
        ({"query": ""}, "Type a text"),
        ({"alpha": 0}, "no smoothing"),
        ({"alpha": 0, "query": "tokyo macao"}, "impossible in every class"),
        ({"alpha": "1"}, "must be a number"),
        ({"variant": "bernoulli", "weighting": "tfidf"}, "cannot use"),
        ({"variant": ["x"], "query": 5}, "must be one of"),
    ],
)
def test_what_cannot_be_worked_out_gets_a_message(server, typed, words):
    assert words in ask(server.port, **typed)["message"]


def test_users_text_stays_text(server):
    examples = f"{EVIL}: {EVIL}\nb: tea"
    shown = "".join(ask(server.port, examples=examples, query=EVIL, spaces="on").values())
    assert "&lt;img" in shown and "<img" not in shown and "<script" not in shown


@pytest.mark.parametrize(
    "method, path, body, headers, status",
    [
        ("GET", "/", None, {"Host": "example.com"}, 403),
        ("POST", "/answer", "{}", {"Origin": "http://example.com"}, 403),
        ("POST", "/answer", "{}", {"Origin": "null"}, 403),
        ("POST", "/answer", " " * (MOST_BYTES + 1), {}, 413),
        ("POST", "/answer", " " * 3_000_000, {}, 413),
        ("POST", "/answer", "[", {}, 400),
        ("POST", "/answer", '{"lang": "fr"}', {}, 400),
        ("GET", "/README.md", None, {}, 404),
        ("GET", "/../pyproject.toml", None, {}, 404),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_server_refuses(server, method, path, body, headers, status):
    assert request(server.port, method, path, body, **headers)[0] == status


def test_a_zipped_and_vendored_copy_explains_with_a_saved_model(python, tmp_path):
    home = tmp_path / "project"
    shutil.copytree(Path(naivebow.__file__).parent, home / "app" / "nb")
    (home / "app" / "__init__.py").touch()
    TextClassifier(alpha=2).fit(*CHINA).save(tmp_path / "m.json")
    flags, env = "m.json --port 0 --no-browser".split(), {"PYTHONUNBUFFERED": ""}
    env["PYTHONPATH"] = shutil.make_archive(str(home), "zip", home)
    with python("-S", "-m", "app.nb", "playground", *flags, env=env, start=subprocess.Popen) as run:
        try:
            port = int(run.stdout.readline().removeprefix("http://127.0.0.1:").strip("/\n"))
            parts, page = ask(port), request(port, "GET", "/")[1]
        finally:
            run.kill()
    assert "7/20" in parts["arithmetic"] and "def estimate" in parts["source"]
    assert "m.json" in page and 'id="examples"' not in page


@pytest.fixture
def page(server):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page, problems = browser.new_page(viewport={"width": 340, "height": 700}), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog) or dialog.dismiss())
        page.on("request", lambda r: r.url.startswith(server.address) or problems.append(r.url))
        page.goto(server.address)
        page.shows = lambda part, text: playwright.expect(page.locator(part)).to_contain_text(text)
        page.shows("#probabilities", "0.68976")
        yield page
        browser.close()
    assert problems == []


@pytest.mark.slow
def test_the_page_follows_the_keyboard_in_a_narrow_window(page):
    for _ in range(3):  # The link, the texts, the query.
        page.keyboard.press("Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("tokyo")
    page.shows("#arithmetic", "1/4 * 2/9")
    page.keyboard.press("Tab")
    page.keyboard.press("Home")
    page.shows("#message", "no smoothing")
    page.keyboard.press("End")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.shows("#arithmetic", "P(tokyo | no) = (1+5)/(1+10)")
    page.shows("#source", "def absent")
    page.fill("#examples", f"{EVIL}: {EVIL}\nb: tea")
    page.shows("#probabilities", "<img src=x")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.click("text=中文")
    page.shows("#probabilities", "0.68976")
    page.shows("#arithmetic", "先验概率")


@pytest.mark.slow
def test_a_slow_answer_never_overwrites_a_newer_one(page):
    held = []
    page.route("**/answer", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/answer"):
        page.fill("#query", "macao")
    page.fill("#query", "japan")
    page.shows("#evidence", "japan")
    with page.expect_response("**/answer"):
        held[0].continue_()
    page.wait_for_timeout(300)
    assert "macao" not in page.inner_text("#evidence")
