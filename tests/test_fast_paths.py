"""The plain code is the specification of each fast path."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import MODELS, WORDS, alphas, corpora, name, queries

from naivebow import TextClassifier, tokenize
from naivebow.bayes.counts import Counts
from naivebow.bayes.scoring import log_scores, winner
from naivebow.bow.tfidf import inverse_document_frequency, tfidf
from naivebow.bow.vectors import bag_of_words, set_of_words
from naivebow.bow.vocabulary import Vocabulary, document_frequency
from naivebow.engine import fast_tokens, packed_table

AWKWARD = "aZ9_ .\0\x1f\x85\xad中あｶﾞดีßİΣ\u0301\u0345\u200d\ufe0f👍❤，㈱½ᄒ\u1161ㅏ한\u3000ⅷ"
unicode_texts = st.text() | st.text(AWKWARD) | st.text(st.characters(max_codepoint=127))
tfidf_options = st.fixed_dictionaries(
    {
        "norm": st.sampled_from(["l1", "l2", None]),
        **dict.fromkeys(["sublinear_tf", "binary_tf", "use_idf", "smooth_idf"], st.booleans()),
    }
)


def assert_same_tokens(text):
    assert fast_tokens.words(text) == tokenize(text)
    assert fast_tokens.words_and_punctuation(text) == tokenize(text, punctuation=True)
    assert fast_tokens.sklearn_words(text) == re.findall(fast_tokens.SKLEARN_PATTERN, text)


@settings(max_examples=1000)
@given(unicode_texts)
def test_the_same_tokens_on_any_text(text):
    assert_same_tokens(text)


def test_the_same_tokens_for_every_character_of_the_basic_plane():
    for c in map(chr, range(0x10000)):
        assert_same_tokens(f"a{c}{c}中{c}")


@pytest.mark.parametrize("model", MODELS, ids=name)
@settings(max_examples=60)
@given(corpora(), queries | unicode_texts, alphas, tfidf_options, st.sampled_from([1, 1, 1, 900]))
def test_the_same_scores_and_labels(model, corpus, query, alpha, options, repeats):
    fixed = [*WORDS[:4], "zebra"] if alpha == 3 and options["smooth_idf"] else None
    fitted = TextClassifier(**model, **options, alpha=alpha, vocabulary=fixed).fit(*corpus)
    predictor, terms = fitted._reader(), tokenize(query) * repeats
    plain = log_scores(predictor.model, predictor.vector(terms))
    from_counts = predictor.scores(terms)
    predictor.fast._build_table()
    assert predictor.fast.table and predictor.scores(terms) == from_counts
    assert from_counts == pytest.approx(plain, abs=1e-9, rel=1e-14)
    assert winner(from_counts) == winner(plain)
    assert predictor.label(terms) == predictor.labels[winner(plain)]


@pytest.mark.parametrize("variant", ["multinomial", "complement"])
@given(corpora(), st.data(), st.sampled_from([st.integers(1, 9), st.floats(1e-3, 100)]))
def test_the_same_scores_for_any_vector(variant, corpus, data, values):
    vector = data.draw(st.dictionaries(st.sampled_from([*WORDS, "zebra"]), values))
    predictor = TextClassifier(variant=variant).fit(*corpus)._reader()
    plain = log_scores(predictor.model, vector)
    from_counts = predictor.fast.of_vector(vector)
    predictor.fast._build_table()
    assert predictor.fast.of_vector(dict(reversed(vector.items()))) == from_counts
    if from_counts is None:
        runner_up, best = sorted(plain)[-2:]
        assert runner_up == pytest.approx(best, rel=1e-8, abs=1e-8)
    else:
        assert from_counts == pytest.approx(plain, abs=1e-9)


@given(corpora(), st.sampled_from([("count", bag_of_words), ("binary", set_of_words)]))
def test_the_same_counts(corpus, weighting):
    plain = Counts([weighting[1](tokenize(text)) for text in corpus[0]], corpus[1])
    fast = TextClassifier(weighting=weighting[0]).fit(*corpus)._reader().counts
    assert vars(fast) == vars(plain)


@given(corpora(), tfidf_options, st.sampled_from([None, 3]))
def test_the_same_tfidf_sums(corpus, options, most):
    count = set_of_words if options["binary_tf"] else bag_of_words
    documents = [
        list(count(tokenize(t))) if options["binary_tf"] else tokenize(t) for t in corpus[0]
    ]
    df, n, smooth = document_frequency(documents), len(documents), options["smooth_idf"]
    idf = {
        term: inverse_document_frequency(df[term], n, smooth=smooth) if options["use_idf"] else 1
        for term in Vocabulary.from_documents(documents, max_features=most)
    }
    shape = {"sublinear": options["sublinear_tf"], "norm": options["norm"]}
    plain = Counts([tfidf(count(document), idf, **shape) for document in documents], corpus[1])
    fast = TextClassifier(weighting="tfidf", max_features=most, **options).fit(*corpus)._reader()
    for label in plain.labels:
        assert fast.counts.terms[label] == pytest.approx(plain.terms[label], abs=1e-12)


@pytest.mark.parametrize("variant", ["multinomial", "complement", "bernoulli"])
def test_no_lane_overflows(variant):
    model = TextClassifier(variant=variant, alpha=1e-300).fit(["tea", "milk"], ["a", "b"])
    predictor, terms = model._reader(), ["tea"] * 50_000 + ["milk"]
    predictor.fast._build_table()
    assert predictor.fast.table.capacity < 1000
    plain = log_scores(predictor.model, predictor.vector(terms))
    assert predictor.scores(terms) == pytest.approx(plain, abs=1e-7)  # Of sums near 3e7.


@pytest.mark.parametrize("variant", ["multinomial", "complement", "bernoulli"])
@pytest.mark.parametrize("alpha", [1e-300, 1, 100])
def test_the_packed_winner_is_right_up_to_its_capacity(variant, alpha):
    texts, labels = ["tea", "milk " * 99, "milk"], ["a", "b", "c"]
    predictor = TextClassifier(variant=variant, alpha=alpha).fit(texts, labels)._reader()
    predictor.fast._build_table()
    fast = predictor.fast.winner
    most = ["tea"] * int(fast.capacity)
    assert fast.of_terms(most) == 0
    assert fast.of_terms([*most, "tea"]) is None
    assert predictor.label(most * 9) == "a"


def test_a_tie_between_different_products_goes_to_the_first_class():
    model = TextClassifier().fit(["x y y y y y z", "x x y y y z z"], ["a", "b"])  # 2*6 = 3*4
    assert len(set(model.exact_scores("x y").values())) == 1
    assert model.predict(["x y " * n for n in range(1, 40)]) == ["a"] * 39


def test_a_table_is_built_only_when_it_pays_and_fits(monkeypatch):
    texts = [f"w{i} w{i + 1}" for i in range(1000)]
    model = TextClassifier().fit(texts, range(1000))
    for text in texts[:3]:
        model.partial_fit([text], [0]).predict([text])
        assert model._reader().fast.table is None
    expected = model.predict(texts[5:9])
    assert model._reader().fast.table is not None
    monkeypatch.setattr(packed_table, "LARGEST_TABLE", 1_000_000)
    assert model.partial_fit([], []).predict(texts[5:9]) == expected == [5, 6, 7, 8]
    assert model._reader().fast.table is None


@pytest.mark.parametrize("model", MODELS, ids=name)
def test_threads_may_predict_on_one_model(model):
    texts = [" ".join(f"w{i * j % 211}" for j in range(20)) for i in range(200)]
    labels = [i % 7 for i in range(200)]
    expected = TextClassifier(**model).fit(texts, labels).predict_log_proba(texts)
    shared, interval = TextClassifier(**model).fit(texts, labels), sys.getswitchinterval()
    shared.alpha = 1.0  # Drops the predictor, so that the threads race to build it.
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(shared.predict_log_proba, [texts] * 6)) == [expected] * 6
    finally:
        sys.setswitchinterval(interval)
