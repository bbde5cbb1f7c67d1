import math
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import EXACT, MODELS, arithmetic, corpora, name, queries, tries

from naivebow import TextClassifier, evaluate, show_tfidf
from naivebow.bayes.stacking import Coefficients, Stacking
from naivebow.classifier import core_of
from naivebow.engine.tuned import Tuned
from naivebow.evaluation.page import render
from naivebow.examples import CHINA, CHINA_TEST, DOCUMENTS
from naivebow.explain.highlight import highlighted


@pytest.mark.parametrize("model", MODELS, ids=name)
@tries(50)
@given(corpora(), queries, st.sampled_from([1, 0.01, 0]), st.booleans())
def test_evidence_and_baseline_add_up_to_the_margin(model, corpus, query, alpha, calibrated):
    fitted = TextClassifier(**model, alpha=alpha).fit(*corpus)
    if calibrated and alpha:
        both = Coefficients(0.7, 0, 0.5)
        stacking = Stacking(both, both, {}, offsets={"a": -0.4}, damping=0.5)
        core_of(fitted).annotate(tuned=Tuned(stacking))
    scores = dict(zip(fitted.classes_, fitted.predict_joint_log_proba([query])[0]))
    try:
        [label] = fitted.predict([query])
    except ValueError:  # Impossible in every class, with alpha = 0.
        with pytest.raises(ValueError, match="alpha"):
            fitted.explain(query)
        return
    why = fitted.explain(query)
    rivals = [score for other, score in scores.items() if other != label]
    assert why.label == label
    assert why.margin == (scores[label] - max(rivals) if rivals else 0)
    assert why.baseline + sum(w for _, w in why.evidence) == pytest.approx(why.margin, abs=1e-9)
    assert sorted([*dict(why.evidence), *why.ignored]) == sorted(set(fitted.analyze(query)))
    assert "nan" not in f"{why} {why._repr_html_()} {fitted.show_work(query).markdown()}"


def test_bernoullis_baseline_holds_the_absent_words():
    why = TextClassifier(variant="bernoulli").fit(*CHINA).explain(CHINA_TEST)
    assert math.exp(why.baseline) == pytest.approx((1 / 4 * (2 / 3) ** 3) / (3 / 4 * (3 / 5) ** 3))
    assert math.exp(dict(why.evidence)["tokyo"]) == pytest.approx((2 / 3) / (1 / 5))


@pytest.mark.parametrize(
    "variant, lines",
    [
        (
            "multinomial",
            [
                "P(yes) = 3/4",
                "P(chinese | yes) = (5+1)/(8+6) = 6/14",
                "3/4 * (6/14)^3 * 1/14 * 1/14 = 81/268912",
                "= 0.68976",
                "classified as yes",
            ],
        ),
        ("bernoulli", ["P(chinese | yes) = (3+1)/(3+2) = 4/5", "P(¬macao | yes) = (2+1)/(3+2)"]),
        ("complement", ["no prior", "1/P(chinese | not yes) = (3+6)/(1+1) = 9/2", "= 59049/32"]),
        ("mlia", ["P(chinese | yes) = (5+1)/(8+2) = 6/10", "= 81/50000"]),
    ],
)
def test_the_board(variant, lines):
    board = str(TextClassifier(variant=variant).fit(*CHINA).show_work(CHINA_TEST))
    assert [line for line in lines if line not in board] == []


@pytest.mark.parametrize("model", EXACT, ids=name)
@tries(25)
@given(corpora(), queries, st.sampled_from([1, 0.5]))
def test_the_boards_arithmetic_is_right(model, corpus, query, alpha):
    fitted = TextClassifier(**model, alpha=alpha).fit(*corpus)
    for values in arithmetic(fitted.show_work(query)):
        assert values == pytest.approx(values[-1:] * len(values), rel=1e-4, abs=6e-6)


def test_both_languages_write_the_same_numbers():
    model = TextClassifier().fit(*CHINA)
    english, chinese = (model.show_work(CHINA_TEST, lang) for lang in ("en", "zh"))
    assert re.findall(r"[\d./]+\d", str(english)) == re.findall(r"[\d./]+\d", str(chinese))
    assert "后验概率" in str(chinese) and r"\frac{5+1}{8+6} = \frac{6}{14}$$" in chinese.markdown()
    with pytest.raises(ValueError, match="'en', 'zh'"):
        model.show_work("", lang="fr")


def test_tfidf_by_hand():
    model = TextClassifier(weighting="tfidf").fit(DOCUMENTS, list("abab"))
    for board in show_tfidf(DOCUMENTS[0], DOCUMENTS), model.show_work(DOCUMENTS[0]):
        assert "idf(document) = ln((1+4)/(1+3)) + 1 = 1.22314" in str(board)
        assert re.search(r"document +1 +3 +1.22314 +1.22314 +0.438777", str(board))


@pytest.mark.parametrize("settings", MODELS, ids=name)
def test_a_large_calculation_is_abridged(settings):
    texts = [" ".join(f"w{i * j}" for j in range(60)) for i in range(50)]
    board = str(TextClassifier(**settings).fit(texts, range(50)).show_work(" ".join(texts) * 30))
    assert "46 classes with lower scores are not shown" in board and len(board) < 15_000


def test_only_whole_words_are_coloured_where_there_are_any():
    coloured = highlighted("A cat, ＣＡＴ! 很好看 catalog", [("cat", 1), ("好看", -1), ("log", 2)])
    assert re.findall(r">([^<]+)</span>", coloured) == ["cat", "ＣＡＴ", "好看", "log"]


EVIL = '<script>x</script>"><img src=x>$}|[a](b)'


def test_users_text_stays_text_in_a_page():
    tags = set()

    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.update([tag, *dict(attributes)])

    model = TextClassifier(token_pattern=r"\S+|<img>").fit([EVIL, "tea"], [EVIL, "b" + EVIL])
    report = evaluate(model, [f"{EVIL} <iframe> \ud800", "tea"], ["b" + EVIL] * 2, mistakes=5)
    page = render(report, model, EVIL)
    Tags().feed(page.encode().decode())
    assert {"svg", "circle", "table", "article", "span"} <= tags and "&lt;script&gt;" in page
    assert not tags & {"script", "img", "iframe", "src", "href", "link"}


def test_users_text_stays_text_in_markdown():
    model = TextClassifier(analyzer=lambda text: [text]).fit([EVIL, "tea"], [EVIL, "b"])
    markdown = model.show_work(EVIL).markdown()
    assert "<" not in markdown and "[a](b)" not in markdown
    for line in markdown.splitlines():
        if line.startswith("$$"):
            assert line.count("$") == 4 and line.count("{") == line.count("}")
