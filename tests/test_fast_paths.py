"""The plain code is the specification of each fast path."""

import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import MODELS, WORDS, alphas, corpora, name, queries

from naivebow import ComplementNB, MultinomialNB, TextClassifier, tokenize
from naivebow.bayes import Complement, Counts, Multinomial, classify, log_scores
from naivebow.bow import (
    Vocabulary,
    bag_of_words,
    document_frequency,
    inverse_document_frequency,
    normalized_set,
    set_of_words,
)
from naivebow.bow.tfidf import tfidf
from naivebow.fast import rows, tokens

SKLEARN_PATTERN = r"(?u)\b\w\w+\b"
AWKWARD = (
    "aZiI19_ .=#\0\x1f\x85\xad中あカｶﾞดีำßİΣαᾳͺ\u0301\u0307\u0316\u0338\u0345\u200c\u200d\ufe0f\u2060"
    "\u20e3👍🏽❤🇨，㈱½ᄒ\u1161ㅏㄳ한\u3000ⅷन\u093c\u094d\u095b™’ʼ𠀀\U00011001\ud800\ufffe\uffff"
)
unicode_texts = (
    st.text() | st.text(st.sampled_from(AWKWARD)) | st.text(st.characters(max_codepoint=127))
)
tfidf_options = st.fixed_dictionaries(
    {
        "norm": st.sampled_from(["l1", "l2", None]),
        **dict.fromkeys(["sublinear_tf", "binary_tf", "use_idf", "smooth_idf"], st.booleans()),
    }
)


CASES = [(True, False, 2), (True, True, 2), (False, False, 2), (True, True, 1)]
OPTIONS = [dict(zip(["lowercase", "punctuation", "version"], case)) for case in CASES]
ANALYZERS = [tokens.tokenizer(*case) for case in CASES]
FINDER = TextClassifier(token_pattern=SKLEARN_PATTERN, lowercase=False).analyze


def assert_same_tokens(text):
    for options, analyze in zip(OPTIONS, ANALYZERS):
        assert analyze(text) == tokenize(text, **options)
    assert FINDER(text) == re.findall(SKLEARN_PATTERN, text)


@settings(max_examples=1000)
@given(unicode_texts)
def test_the_same_tokens_on_any_text(text):
    assert_same_tokens(text)


def test_the_same_tokens_for_any_few_awkward_characters():
    chance = random.Random(0)
    for _ in range(20_000):
        assert_same_tokens("".join(chance.choices(AWKWARD, k=chance.randint(2, 5))))


@pytest.mark.parametrize(
    "text",
    [
        "किताब अच्छी है।",
        "ok👍🏽 ❤\ufe0f 好👩\u200d💻",
        "น้ำดีมาก",
        "„Größe“ Ärger",
        "می\u200cخواهم",
        "好，买",
    ],
)
def test_ordinary_text_of_any_script_takes_the_shortcut(text, monkeypatch):
    expected, quick = tokenize(text), ANALYZERS[0].__self__
    monkeypatch.setattr(quick, "of_word", None)
    assert TextClassifier().analyze(text) == expected


@given(st.lists(unicode_texts, min_size=3, max_size=12))
def test_texts_that_are_counted_together_give_the_same_counts(texts):
    counts = TextClassifier().fit(["tea", *texts], [0] * (len(texts) + 1)).lesson_.counts
    assert counts.terms[0] == bag_of_words(t for text in ["tea", *texts] for t in tokenize(text))


def test_the_same_tokens_for_every_character_of_the_basic_plane():
    for c in map(chr, range(0x10000)):
        assert_same_tokens(f"a{c}{c}中{c}")


def plain_vector(model, text, texts):
    """A text's vector, from the lessons alone."""
    if model.weighting == "normalized":
        return {t: round(x * 2**16) / 2**16 for t, x in normalized_set(tokenize(text)).items()}
    is_set = model.weighting == "binary" or model.variant == "bernoulli"
    count = (
        set_of_words if is_set or model.binary_tf and model.weighting == "tfidf" else bag_of_words
    )
    if model.weighting != "tfidf":
        return count(tokenize(text))
    documents = [list(count(tokenize(t))) if model.binary_tf else tokenize(t) for t in texts]
    df, smooth = document_frequency(documents), model.smooth_idf
    idf = {
        t: inverse_document_frequency(df[t], len(texts), smooth=smooth) if model.use_idf else 1
        for t in model.vocabulary
        or Vocabulary.from_documents(documents, max_features=model.max_features)
    }
    return tfidf(count(tokenize(text)), idf, sublinear=model.sublinear_tf, norm=model.norm)


@pytest.mark.parametrize("model", MODELS, ids=name)
@settings(max_examples=60)
@given(corpora(), queries | unicode_texts, alphas, tfidf_options, st.sampled_from([1, 1, 1, 900]))
def test_the_same_scores_and_labels(model, corpus, query, alpha, options, repeats):
    fixed = [*WORDS[:4], "zebra"] if alpha == 3 and options["smooth_idf"] else None
    fitted = TextClassifier(**model, **options, alpha=alpha, vocabulary=fixed).fit(*corpus)
    text = f"{query} " * repeats
    vector = plain_vector(fitted, text, corpus[0])
    [cold] = fitted.predict_joint_log_proba([text])
    assert fitted.predict_joint_log_proba([text, "tea " * 100])[0] == cold
    assert cold == pytest.approx(log_scores(fitted.lesson_, vector), abs=1e-9, rel=1e-13)
    assert fitted.predict([text]) == [classify(fitted.lesson_, vector)]


@pytest.mark.parametrize("ours, lesson", [(MultinomialNB, Multinomial), (ComplementNB, Complement)])
@given(corpora(), st.data(), st.sampled_from([st.integers(1, 9), st.floats(1e-3, 100)]))
def test_the_same_scores_for_any_vector(ours, lesson, corpus, data, values):
    vector = data.draw(st.dictionaries(st.sampled_from([*WORDS, "zebra"]), values))
    bags = [bag_of_words(tokenize(text)) for text in corpus[0]]
    [found] = ours().fit(bags, corpus[1]).predict_joint_log_proba([vector])
    assert found == pytest.approx(log_scores(lesson(Counts(bags, corpus[1])), vector), abs=1e-9)


@given(corpora(), st.sampled_from(MODELS), tfidf_options, st.sampled_from([None, 3]))
def test_the_same_counts(corpus, model, options, most):
    most = most if model["weighting"] == "tfidf" else None
    fitted = TextClassifier(**model, **options, max_features=most).fit(*corpus)
    plain = Counts([plain_vector(fitted, text, corpus[0]) for text in corpus[0]], corpus[1])
    assert fitted.lesson_.counts.documents == plain.documents
    for label in plain.labels:
        assert fitted.lesson_.counts.terms[label] == pytest.approx(plain.terms[label], abs=1e-12)


@pytest.mark.parametrize("model", MODELS, ids=name)
def test_our_own_variants_take_the_shortcut(model, monkeypatch):
    fitted = TextClassifier(**model).fit(["tea", "milk"], ["a", "b"])
    monkeypatch.setattr(type(fitted.lesson_), "product", None)
    assert fitted.predict(["milk"]) == ["b"] and fitted.predict_proba(["tea"])[0][0] > 0.5


@pytest.mark.parametrize("variant", ["multinomial", "complement", "bernoulli"])
@pytest.mark.parametrize("alpha", [1e-300, 1e-27, 1e-20, 1, 1e9])
@pytest.mark.parametrize("length", [rows.MOST_TERMS - 1, 50_000])
def test_no_lane_overflows(variant, alpha, length):
    texts, text = ["tea", "milk " * 99, "milk"], "tea " * length + "milk"
    model = TextClassifier(variant=variant, alpha=alpha).fit(texts, ["a", "b", "c"])
    vector = plain_vector(model, text, texts)
    plain = log_scores(model.lesson_, vector)
    assert model.predict_joint_log_proba([text])[0] == pytest.approx(plain, rel=1e-12)
    assert model.predict([text]) == model.predict([text]) == [classify(model.lesson_, vector)]
    assert model.predict_joint_log_proba([text])[0] == pytest.approx(plain, rel=1e-12)


def test_a_tie_between_different_products_goes_to_the_first_class():
    model = TextClassifier().fit(["x y y y y y z", "x x y y y z z"], ["a", "b"])  # 2*6 = 3*4
    assert len(set(model.exact_scores("x y").values())) == 1
    assert model.predict(["x y " * n for n in range(1, 40)]) == ["a"] * 39


@pytest.mark.parametrize("weighting", ["count", "tfidf"])
def test_rows_past_their_bound_are_dropped_and_packed_again(monkeypatch, weighting):
    texts, labels = [f"w{i} w{i + 1} w{i % 7}" for i in range(300)], [i % 5 for i in range(300)]
    expected = TextClassifier(weighting=weighting).fit(texts, labels).predict_proba(texts)
    sizes, holding = [], rows.Rows.holding
    monkeypatch.setattr(rows, "MOST_BYTES", 1000)
    monkeypatch.setattr(
        rows.Rows, "holding", lambda r, t: sizes.append(len(r.packed)) or holding(r, t)
    )
    assert TextClassifier(weighting=weighting).fit(texts, labels).predict_proba(texts) == expected
    assert 10 < max(sizes) < 50


@pytest.mark.parametrize("model", MODELS, ids=name)
def test_threads_may_predict_on_one_model(model):
    texts = [" ".join(f"w{i * j % 211}" for j in range(20)) for i in range(200)]
    labels = [i % 7 for i in range(200)]
    expected = TextClassifier(**model).fit(texts, labels).predict_log_proba(texts)
    shared, interval = TextClassifier(**model).fit(texts, labels), sys.getswitchinterval()
    shared.stop_words = []  # Drops the predictor, so that the threads race to build it.
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(shared.predict_log_proba, [texts] * 6)) == [expected] * 6
    finally:
        sys.setswitchinterval(interval)
