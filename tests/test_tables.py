"""Things to look at: in a terminal, as Markdown, and in a notebook."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from naivebow import (
    CountVectorizer,
    TextClassifier,
    alpha_curve,
    cross_validate,
    evaluate,
    hold_out,
    learning_curve,
    show_vectors,
)
from naivebow.bayes import Complement, Multinomial
from naivebow.evaluation.page import render
from naivebow.examples import CHINA, CHINA_TEST, DOCUMENTS, POSTS
from naivebow.render.text import width

EVIL = "<script>$x$\x1b[2J|*"


def cells(table):
    return [re.split(r"\s{2,}", line) for line in str(table).splitlines()]


def test_the_document_term_table():
    assert cells(show_vectors(DOCUMENTS))[2] == "2 0 1 0 1 0 2 1 0 1".split()
    assert cells(show_vectors(DOCUMENTS, "binary"))[2] == "2 0 1 0 1 0 1 1 0 1".split()
    assert cells(show_vectors(DOCUMENTS, "tfidf"))[1][2:4] == ["0.438777", "0.541977"]
    assert cells(show_vectors(["b a"], vocabulary=["b", "z"])) == [
        ["(document)", "b", "z"],
        list("110"),
    ]
    with pytest.raises(ValueError, match="no setting 'ngrams'"):
        show_vectors(DOCUMENTS, ngrams=2)


def test_the_table_of_counts_and_factors():
    model = TextClassifier().fit(*CHINA)
    table = cells(model.show_table())
    assert table[0] == ["term", "n(no)", "n(yes)", "P(t|no)", "P(t|yes)"]
    assert ["chinese", "1", "5", "2/9", "6/14"] in table and ["(prior)", "1/4", "3/4"] in table
    assert cells(model.show_table(["zebra"]))[1] == ["zebra", "0", "0", "-", "-"]
    assert "| chinese | 1 | 5 | 2/9 | 6/14 |" in model.show_table().markdown()
    assert repr(Multinomial(CHINA.bags())) == str(model.show_table())
    assert "1/P(t|not yes)" in repr(Complement(CHINA.bags()))
    with pytest.raises(ValueError, match="pass a list"):
        model.show_table("chinese")


def test_chinese_lines_up():
    lines = str(show_vectors(["很好看 ok", "不好看"], lang="zh")).splitlines()
    assert lines[0].startswith("(文档)") and len(set(map(width, lines))) == 1


def everything(texts, labels):
    model = TextClassifier(tokenizer=str.split).fit(texts, labels)
    return [
        show_vectors(texts, tokenizer=str.split),
        model.show_table(),
        model.lesson_,
        model.lesson_.counts,
        CountVectorizer(token_pattern=r"\S+").fit_transform(texts),
        evaluate(model, texts, labels),
        cross_validate(model, texts, labels, 2),
    ]


def test_each_shows_as_a_table_in_which_text_stays_text():
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes).get("class", "")))

    texts, labels = [EVIL, "tea", f"{EVIL} ale", "tea rum"], [EVIL, "b"] * 2
    for thing in everything(texts, labels):
        tags = []
        Tags().feed(thing._repr_html_())
        assert (
            "mathjax_ignore" in tags[0][1] and ("table", "") in tags and ("script", "") not in tags
        )
        assert "<script>" in repr(thing) and "\x1b" not in repr(thing) and "0x" not in repr(thing)
    assert not set("<$") & set(everything(texts, labels)[1].markdown())
    why = TextClassifier().fit(*POSTS).explain("win $500 or pay $20")
    assert re.match('<div class="[^"]*mathjax_ignore">.*500.*</div>$', why._repr_html_())


def test_large_tables_are_abridged_and_say_so():
    texts = [f"w{i} w{i + 1} common" for i in range(600)]
    for thing in everything(texts, [i % 60 for i in range(600)])[:5]:
        assert "(Shown: " in repr(thing) and "common" in repr(thing) and len(repr(thing)) < 12_000


def test_an_explanation_against_a_chosen_label_and_in_chinese():
    model = TextClassifier().fit(["tea tea", "tea milk", "ale"], ["a", "b", "c"])
    [scores], why = model.predict_joint_log_proba(["tea"]), model.explain("tea", against="c")
    assert (why.label, why.runner_up, why.margin) == ("a", "c", scores[0] - scores[2])
    assert model.explain("tea", against="a") == model.explain("tea")
    assert not re.search("[a-z]{4}", str(model.explain("tea gin", lang="zh")))
    with pytest.raises(ValueError, match="not one of the labels"):
        model.explain("tea", against="d")
    page = render(evaluate(model, ["tea", "tea"], ["c", "new"], mistakes=2), model, "")
    assert "rather than c" in page and "labelled new" in page


@pytest.mark.parametrize("variant", ["multinomial", "bernoulli", "complement", "mlia"])
def test_the_board_shows_the_zeros_that_call_for_smoothing(variant):
    board = str(TextClassifier(variant=variant, alpha=0).fit(*POSTS).show_work("my stupid"))
    assert "reason for smoothing" in board and board.count("= 0\n") + board.count("= inf\n") >= 2


def test_no_label_reads_as_an_absent_word():
    board = TextClassifier(variant="bernoulli").fit(*CHINA).show_work(CHINA_TEST)
    assert "P(¬beijing | no)" in str(board) and r"\neg \text{beijing}" in board.markdown()


def test_the_chinese_demo_has_no_english_of_its_own(python):
    shown = python("-m", "naivebow", "demo", "--lang", "zh").stdout
    assert "判为 0" in shown and not re.search("rather|baseline|margin|variant|weighting", shown)


def test_the_curves():
    texts = [f"{'tea' if i % 2 else 'milk'}{i % 40} the{i}" for i in range(400)]
    labels, model = [i % 2 for i in range(400)], TextClassifier()
    curve = learning_curve(model, texts, labels)
    train, test = hold_out(texts, labels)
    assert [size for size, _ in curve.points] == [5, 10, 20, 40, 80, 160, 320]
    assert (
        curve.points[0][1] < 0.7 < curve.points[-1][1] == TextClassifier().fit(*train).score(*test)
    )
    assert str(curve).endswith("#" * 40) and not hasattr(model, "classes_")
    assert ElementTree.fromstring(curve._repr_svg_()).tag.endswith("svg")
    [(alpha, accuracy)] = alpha_curve(model, texts, labels, [50]).points
    assert accuracy == cross_validate(TextClassifier(alpha=alpha), texts, labels, 5).accuracy


def test_hold_out_splits_every_document_one_way():
    train, test = hold_out(iter(POSTS.texts), iter(POSTS.labels), share=1 / 3, seed=1)
    assert sorted([*zip(*train), *zip(*test)]) == sorted(zip(*POSTS)) and sorted(test[1]) == [0, 1]
    with pytest.raises(ValueError, match="too few"):
        hold_out(*POSTS, share=0.01)
