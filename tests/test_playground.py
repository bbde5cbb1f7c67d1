"""The playground: its server on this machine, and its page in a browser."""

import http.client
import json
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

import naivebow
from naivebow import TextClassifier, TextTagger, tune
from naivebow.examples import CHINA, CHINA_TEST
from naivebow.tools.course.playground.answers import answer
from naivebow.tools.course.playground.server import MAX_BYTES, Server

EXAMPLES = "\n".join(f"{label}: {text}" for text, label in zip(*CHINA))
ROWS = "thead tr", "tbody tr"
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
        ({"examples": "a: ?\nb: !"}, "Line 1 has a label, but no words"),
        ({"examples": "a: tea\nsee you at 10:30"}, "Line 2 has no label"),
        ({"examples": "a: tea\n下午3：20见"}, "put a space after it"),
        ({"examples": "a: tea\nsee https://example.com"}, "Line 2 has no label"),
        ({"examples": "a: b\n" * 201}, "up to 200"),
        ({"query": ""}, "Type a text"),
        ({"alpha": 0}, "no smoothing"),
        ({"alpha": 0, "query": "tokyo macao"}, "no class can win"),
        ({"alpha": 0, "variant": "bernoulli"}, "the lack of a word"),
        ({"alpha": 0, "variant": "complement"}, "infinite"),
        ({"alpha": "1"}, "must be a number"),
        ({"variant": ["x"], "query": 5}, "must be one of"),
    ],
)
def test_what_cannot_be_worked_out_gets_a_message(server, typed, words):
    assert words in ask(server.port, **typed)["message"]


@pytest.mark.parametrize("variant", ["multinomial", "bernoulli", "complement", "mlia", "nbsvm"])
@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("examples", ["体育：球队赢了比赛\n美食：火锅真好吃", "好评：", "好：！"])
def test_ordinary_chinese_works_and_every_message_is_chinese(variant, alpha, examples):
    typed = {"examples": examples, "query": "比赛真好", "variant": variant, "weighting": "tfidf"}
    parts = answer({**typed, "alpha": alpha, "lang": "zh"})
    assert not re.search("[a-z]|无法计算", re.sub("<[^>]*>|alpha", "", parts["message"]))
    assert bool(parts["message"]) != (alpha == 1 and "体育" in examples)
    assert parts["message"] or "判为“" in parts["probabilities"]


def test_the_winner_is_shown_and_what_is_left_out_is_said():
    lines = [f"c{n:02}: w{n}" for n in [*range(12), *range(11)]]
    parts = answer({"examples": "\n".join(lines), "query": "w11 w11 w11"})
    assert "is “c11”." in parts["probabilities"] and "2 more" in parts["probabilities"]
    assert "n(c11)" in parts["vocabulary"] and "10 of 12 classes" in parts["vocabulary"]
    assert "A tie between a, b" in answer({"examples": "a: x\nb: x", "query": "x"})["probabilities"]


def test_a_compacted_model_and_a_tagger():
    texts = [f"{word} {n}" for n in range(300) for word in ("tea", "ale")]
    small = TextClassifier().fit(texts, ["a", "b"] * 300).compact(600)
    assert "counts were rounded" in answer({"query": "tea"}, small)["message"]
    tagger = TextTagger().fit(["late parcel", "refund me", "hello"], [["post"], ["money"], []])
    parts = answer({"query": "late parcel"}, tagger)
    assert "Its tags: post." in parts["probabilities"] and "speaks for “post”" in parts["evidence"]


def test_in_a_long_text_only_real_terms_are_coloured_and_small_weights_can_be_read():
    model = TextClassifier(weighting="normalized").fit(["art milk", "tea ale"], ["a", "b"])
    text = "party steak milk " * 200 + "art tea"
    for shown in answer({"query": text}, model)["evidence"], model.explain(text)._repr_html_():
        marked = re.findall(r'title="([^"]*)">([^<]*)<', shown)
        assert {word for _, word in marked} == {"milk"} and all(float(w) for w, _ in marked)


@pytest.mark.parametrize(
    "line, label",
    [
        ("1：5星好评", "1"),
        ("1:50 is cheap", "1"),
        ("top10:30 of them", "top10"),
        ("a\t10:30", "a"),
        ("类别1：20元包邮", "类别1"),
        ("第2：30分钟送到", "第2"),
        ("A1:20 dollars", "A1"),
        ("class 1:20% off", "class 1"),
        ("class 1: 20 off", "class 1"),
    ],
)
def test_a_number_may_stand_on_either_side_of_the_colon(line, label):
    parts = answer({"examples": f"{line}\nz: other", "query": line})
    assert f"is “{label}”" in parts["probabilities"]


def test_each_sign_in_the_evidence_is_explained():
    assert "inf means" in answer({"examples": EXAMPLES, "query": "macao", "alpha": 0})["evidence"]
    tuned = tune([f"{drink} {n}" for n in range(20) for drink in ("tea", "ale")], ["a", "b"] * 20)
    parts = answer({"query": "tea"}, tuned)
    assert "start of the text" in parts["evidence"] and "log-odds" in parts["evidence"]
    assert "highest calibrated score wins" in parts["arithmetic"]


def test_a_tuned_model_shows_the_code_that_decided_and_the_terms_that_it_knows():
    texts = [f"{drink} w{n}" for n in range(60) for drink in ("tea", "ale")]
    tuned = tune(texts, ["a", "b"] * 60)
    parts = answer({"query": "tea zebra"}, tuned)
    assert "return a * bayes + b * svm + p * log_prior" in parts["source"]
    assert "def scores" in parts["source"] and "def product" not in parts["source"]
    assert ">tea<" in parts["vocabulary"] and "zebra" not in parts["vocabulary"]
    assert "w(a)" in parts["vocabulary"]
    plain = TextClassifier().fit(texts, ["a", "b"] * 60)
    shown = answer({"query": "zebra " + " ".join(texts)}, plain)["vocabulary"]
    assert "learned: 62. Shown here: 40." in shown and "zebra" not in shown


def test_users_text_stays_text(server):
    examples = f"{EVIL}: {EVIL}\nb: tea"
    shown = "".join(ask(server.port, examples=examples, query=EVIL).values())
    assert "&lt;img" in shown and "<img" not in shown and "<script" not in shown


@pytest.mark.parametrize(
    "method, path, body, headers, status",
    [
        ("GET", "/", None, {"Host": "example.com"}, 403),
        ("POST", "/answer", "{}", {"Origin": "http://example.com"}, 403),
        ("POST", "/answer", "{}", {"Origin": "null"}, 403),
        ("POST", "/answer", " " * (MAX_BYTES + 1), {}, 413),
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
    shutil.copytree(Path(naivebow.__file__).parent, home / "naivebow")
    TextClassifier(alpha=2).fit(*CHINA).save(tmp_path / "m.json")
    flags, env = "m.json --port 0 --no-browser".split(), {"PYTHONUNBUFFERED": ""}
    env["PYTHONPATH"] = shutil.make_archive(str(home), "zip", home)
    with python(
        "-S", "-m", "naivebow", "playground", *flags, env=env, start=subprocess.Popen
    ) as run:
        try:
            port = int(run.stdout.readline().removeprefix("http://127.0.0.1:").strip("/\n"))
            parts, page = ask(port), request(port, "GET", "/")[1]
        finally:
            run.kill()
    assert "7/20" in parts["arithmetic"] and "def estimate" in parts["source"]
    assert "m.json" in page and 'id="examples"' not in page


@pytest.fixture
def page(server, visit):
    return visit(server.address)


@pytest.mark.slow
def test_the_page_follows_the_keyboard_in_a_narrow_window(page):
    page.shows("#probabilities", "0.68976")
    assert page.locator("#probabilities").bounding_box()["y"] < 550
    for _ in range(3):  # The link, the texts, the query.
        page.keyboard.press("Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("tokyo")
    page.shows("#arithmetic", "1/4 * 2/9")
    page.press("#alpha", "Home")
    page.shows("#message", "no smoothing")
    page.keyboard.press("End")
    page.select_option("#weighting", "tfidf")
    page.press("#variant", "ArrowDown")
    page.shows("#arithmetic", "P(tokyo | no) = (1+5)/(1+10)")
    page.shows("#source", "def absent")
    assert page.locator("#weighting option:enabled").count() == 1
    page.fill("#examples", f"{EVIL}: {EVIL}\nb: tea")
    page.shows("#probabilities", "<img src=x")
    widths = "[...document.querySelectorAll('html, .work')].map(e => e.scrollWidth - e.clientWidth)"
    assert not any(page.evaluate(widths))


@pytest.mark.slow
def test_what_was_typed_is_kept(page):
    page.fill("#query", "macao")
    page.reload()
    page.shows("#evidence", "macao")
    page.click("text=中文")
    page.shows("#arithmetic", "P(macao | yes)")
    page.answer(False, "[name=restore]")
    assert page.input_value("#query") == "macao"
    page.answer(True, "[name=restore]")
    page.shows("#probabilities", "好评")


@pytest.mark.slow
def test_going_through_every_model_and_back_changes_nothing(page):
    for variant in "bernoulli", "complement", "mlia", "nbsvm":
        page.select_option("#variant", variant)
        page.wait_for_selector("[aria-busy=false]")
        assert "0.68976" not in page.inner_text("#probabilities")
        page.select_option("#variant", "multinomial")
        page.shows("#probabilities", "0.68976")
    page.select_option("#weighting", "tfidf")
    page.select_option("#variant", "bernoulli")
    page.shows("#evidence", "words that are absent")
    page.reload()
    page.select_option("#variant", "multinomial")
    page.shows("#probabilities", "0.67043")
    page.select_option("#variant", "bernoulli")
    page.click("[name=restore]")
    page.shows("#probabilities", "0.68976")


@pytest.mark.slow
def test_a_second_tab_shows_the_same_texts_and_loses_none(server, visit):
    first, second = visit(server.address), visit(server.address)
    lines = "".join(f"a rather long name for class {n % 3}: word{n}\n" for n in range(9))
    first.fill("#examples", lines)
    second.shows("#arithmetic", "name for class 2")
    second.fill("#query", "word1")
    first.shows("#probabilities", "“a rather long name for class 1”")
    assert first.input_value("#examples") == lines
    assert first.locator("#examples").evaluate("box => box.scrollHeight <= box.clientHeight")
    name, count = (first.locator(f"#arithmetic {row} > :last-child").first for row in ROWS)
    assert name.bounding_box()["x"] == count.bounding_box()["x"]


@pytest.mark.slow
def test_only_the_newest_text_is_worked_out(page):
    asked = []
    page.route("**/answer", lambda route: asked.append(route) or asked[1:] and route.continue_())
    with page.expect_request("**/answer"):
        page.fill("#query", "macao")
    for text in "j", "jap", "japan":
        page.fill("#query", text)
        page.wait_for_timeout(100)
    assert page.locator(".busy").is_visible()
    asked[0].continue_()
    page.shows("#arithmetic", "Known: japan")
    assert len(asked) == 2


@pytest.mark.slow
def test_a_page_says_how_to_go_on_after_the_server_stops_or_changes_its_model(visit):
    @contextmanager
    def serving(port, model=None, name=None):
        with Server(port, "en", model, name) as running:
            threading.Thread(target=running.serve_forever, daemon=True).start()
            yield running
            running.shutdown()

    with serving(0) as first:
        page = visit(first.address)
    page.fill("#query", "macao")
    page.shows("#message", f"--port {first.port},")
    with serving(first.port):
        page.fill("#query", "tokyo")
        page.shows("#arithmetic", "P(tokyo | no)")
    with serving(first.port, TextClassifier().fit(["tea", "ale"], ["a", "b"]), "m.json"):
        page.fill("#query", "tea")
        page.shows("#message", "Reload this page")
        assert not page.inner_text("#probabilities")


@pytest.mark.slow
def test_the_slider_stays_under_the_finger_and_shows_its_focus(page):
    page.fill("#query", "tokyo macao")
    page.shows("#evidence", "macao")
    slider = page.locator("#alpha")
    page.evaluate("document.body.style.overflowAnchor = 'none'")  # As in Safari.
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2)
    page.shows("#message", "no class can win")
    assert slider.bounding_box()["y"] == pytest.approx(box["y"], abs=1)
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    assert slider.evaluate("e => getComputedStyle(e).outlineStyle") == "solid"


@pytest.mark.slow
def test_a_heading_never_breaks_inside_a_word(page):
    page.fill("#examples", "".join(f"unsubscription{n}: word{n}\n" for n in range(6)))
    page.fill("#query", "word1")
    page.shows("#arithmetic", "unsubscription3")
    lines = """all => all.map(cell => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    })"""
    assert set(page.locator("#arithmetic thead th").evaluate_all(lines)) == {1}
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
