"""The plain code is the specification of each fast path."""

import random
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import ADDITIVE, MODELS, WORDS, alphas, calls, corpora, name, queries, slow, tries

from naivebow import ComplementNB, MultinomialNB, TextClassifier, tokenize, tune
from naivebow.bayes import (
    NBSVM,
    Complement,
    Counts,
    Multinomial,
    classify,
    em,
    log_scores,
    posteriors,
)
from naivebow.bow import (
    Vocabulary,
    bag_of_words,
    document_frequency,
    inverse_document_frequency,
    normalized_set,
    set_of_words,
)
from naivebow.bow import ngrams as plain_ngrams
from naivebow.bow.tfidf import sublinear_bag, tfidf
from naivebow.bow.vocabulary import prune
from naivebow.classifier import core_of
from naivebow.engine.analysis import Analysis
from naivebow.engine.settings import PLAIN
from naivebow.fast import em as fast_em
from naivebow.fast import linear, ngrams, rows, tokenization
from naivebow.fast.backend import FastBackend
from naivebow.fast.counts import FastCounts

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


CASES = [(True, False), (True, True), (False, False)]
OPTIONS = [dict(zip(["lowercase", "punctuation"], case)) for case in CASES]
ANALYZERS = [tokenization.tokenizer(*case) for case in CASES]
FINDER = TextClassifier(token_pattern=SKLEARN_PATTERN, lowercase=False).analyze


def assert_same_tokens(text):
    for options, analyze in zip(OPTIONS, ANALYZERS):
        assert analyze(text) == tokenize(text, **options)
    assert FINDER(text) == re.findall(SKLEARN_PATTERN, text)


@tries(300)
@given(unicode_texts)
def test_the_same_tokens_on_any_text(text):
    assert_same_tokens(text)


@tries(300)
@given(unicode_texts, st.sampled_from([(1, 1), (1, 2), (2, 3)]))
def test_the_same_terms_by_character_and_with_subwords(text, sizes):
    options = {"punctuation": True, "boundaries": True, "by_character": True, "subwords": True}
    analysis = Analysis(ngram_range=sizes, **options)
    assert analysis.build(FastBackend())(text) == analysis.build(PLAIN)(text)


@pytest.mark.parametrize("texts", [1000, slow(60_000)])
def test_the_same_tokens_for_any_few_awkward_characters(texts):
    chance = random.Random(0)
    for _ in range(texts):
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
    monkeypatch.setattr(quick, "tokens_of_word", None)
    assert TextClassifier().analyze(text) == expected


@given(st.lists(unicode_texts, min_size=3, max_size=12))
def test_texts_that_are_counted_together_give_the_same_counts(texts):
    counts = TextClassifier().fit(["tea", *texts], [0] * (len(texts) + 1)).lesson_.counts
    assert counts.terms[0] == bag_of_words(t for text in ["tea", *texts] for t in tokenize(text))


@pytest.mark.slow
def test_the_same_tokens_for_every_character_of_the_basic_plane():
    for c in map(chr, range(0x10000)):
        assert_same_tokens(f"a{c}{c}中{c}")


def plain_vector(model, text, texts):
    """A text's vector, from the lessons alone."""
    if scaled := {"normalized": normalized_set, "sublinear": sublinear_bag}.get(model.weighting):
        return {t: round(x * 2**16) / 2**16 for t, x in scaled(tokenize(text)).items()}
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
@tries(60)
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
def test_our_own_variants_take_the_shortcut(model):
    fitted = TextClassifier(**model).fit(["tea", "milk"], ["a", "b"])
    with calls() as called:
        assert fitted.predict(["milk"]) == ["b"] and fitted.predict_proba(["tea"])[0][0] > 0.5
    assert "best" in called and not called & {"product", "tokenize"}


@pytest.mark.parametrize("variant", ["multinomial", "complement", "bernoulli"])
@pytest.mark.parametrize("alpha", [1e-300, 1e-27, 1e-20, 1, 1e9])
@pytest.mark.parametrize("length", [rows.MAX_TERMS - 1, 50_000])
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
    sizes, including = [], rows.PackedRows.including
    monkeypatch.setattr(rows, "MAX_BYTES", 1000)
    monkeypatch.setattr(
        rows.PackedRows, "including", lambda r, *a: sizes.append(len(r.packed)) or including(r, *a)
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


@given(st.text("ab \n猫", max_size=12), st.integers(1, 4), st.integers(0, 3))
def test_the_same_ngrams(text, low, more):
    for function, given_to_it in [
        ("word_ngrams", list(text)),
        ("char_ngrams", text),
    ]:
        ours, plain = (getattr(module, function) for module in (ngrams, plain_ngrams))
        assert ours(given_to_it, low, low + more) == plain(given_to_it, low, low + more)


def assert_the_same_weights(quick, plain):
    assert quick.biases == pytest.approx(plain.biases, abs=1e-9)
    for label, weights in plain.weights.items():
        assert quick.weights[label] == pytest.approx(weights, abs=1e-9)


@pytest.mark.parametrize("weighting", ["binary", "normalized", "sublinear"])
@tries(40)
@given(corpora(), st.sampled_from([0.25, 1, 0.01]))
def test_the_same_nbsvm_weights(weighting, corpus, alpha):
    fitted = TextClassifier(variant="nbsvm", weighting=weighting, alpha=alpha).fit(*corpus)
    vectors = [plain_vector(fitted, text, corpus[0]) for text in corpus[0]]
    plain = NBSVM(alpha=alpha).fit(vectors, corpus[1])
    assert_the_same_weights(fitted.lesson_, plain)
    for text, vector in zip(corpus[0], vectors):
        expected = pytest.approx(log_scores(plain, vector), abs=1e-9)
        assert fitted.predict_joint_log_proba([text])[0] == expected


@given(st.lists(st.tuples(queries, st.sampled_from("ab"), st.booleans()), max_size=12))
def test_the_quick_table_remembers_nothing_false(steps):
    plain, quick, held = Counts(), FastCounts(), []
    for text, label, takes_back in steps:
        if takes_back and held:
            write, arguments = "subtract", held.pop(0)
        else:
            write, arguments = "add", (bag_of_words(tokenize(text)), label)
            held.append(arguments)
        for counts in plain, quick:
            getattr(counts, write)(*arguments)
        assert (quick.terms, quick.vocabulary) == (plain.terms, plain.vocabulary)
        assert (quick.overall, quick.of_all("tea")) == (plain.overall, plain.of_all("tea"))
        for c in plain.labels:
            assert quick.spectrum(c) == Counter(plain.of(t, c) for t in plain.vocabulary)


PRUNINGS = [{}, {}, {"min_df": 2}, {"max_df": 0.6}, {"min_df": 0.3}, {"max_features": 3}]


@pytest.mark.parametrize("model", ADDITIVE, ids=name)
@tries(20)
@given(corpora(), corpora(), queries, alphas, st.sampled_from(PRUNINGS))
def test_the_same_scores_after_writes(model, first, second, query, alpha, pruning):
    fitted = TextClassifier(**model, **pruning, alpha=alpha).partial_fit(*first)
    both = first[0] + second[0], first[1] + second[1]
    for write, (texts, labels) in (None, first), ("partial_fit", both), ("unlearn", first):
        if write:
            getattr(fitted, write)(*second)
        vectors = [plain_vector(fitted, text, texts) for text in texts]
        counts = Counts(vectors, labels)
        try:
            kept = prune(document_frequency(vectors), counts.overall, len(texts), **pruning)
        except ValueError:
            with pytest.raises(ValueError, match="empty vocabulary"):
                fitted.predict([query])
            continue
        plain = type(fitted.lesson_)(counts.over(kept), alpha)
        vector = plain_vector(fitted, query, texts)
        expected = pytest.approx(log_scores(plain, vector), abs=1e-9)
        assert fitted.predict_joint_log_proba([query])[0] == expected
        assert fitted.predict([query]) == [classify(plain, vector)]


@pytest.mark.parametrize("model", ADDITIVE, ids=name)
@pytest.mark.parametrize("alpha", [1, 0.1, 1e-30])
def test_the_same_label_for_one_text_after_each_write(model, alpha):
    texts = [f"w{n % 7} w{n % 11} w{n % 7} v{n % 3} own{n}" for n in range(40)]
    fitted = TextClassifier(**model, alpha=alpha)
    for n, (text, following) in enumerate(zip(texts, texts[1:])):
        [label] = fitted.partial_fit([text], ["abc"[n % 5 % 3]]).predict([following])
        assert label == classify(fitted.lesson_, plain_vector(fitted, following, texts))


@pytest.mark.parametrize("pruning", PRUNINGS[1:], ids=str)
def test_bernoullis_scores_are_right_after_each_write(monkeypatch, pruning):
    monkeypatch.setattr("naivebow.fast.scoring.SMALL_TABLE", 0)
    texts = [f"w{n % 7} w{n % 11} v{n % 3} own{n}" for n in range(60)]
    labels = ["abc"[n % 5 % 3] for n in range(60)]
    model = TextClassifier(variant="bernoulli", **pruning).fit(texts[:40], labels[:40])
    for n in range(40, 60):
        for text in texts:
            expected = log_scores(model.lesson_, dict.fromkeys(text.split(), 1))
            assert model.predict_joint_log_proba([text])[0] == pytest.approx(expected, abs=1e-9)
        write, i = (model.partial_fit, n) if n % 3 else (model.unlearn, n - 40)
        write([texts[i]], [labels[i]])


@pytest.mark.parametrize("model", ADDITIVE, ids=name)
def test_one_class_may_replace_another_between_two_predictions(monkeypatch, model):
    monkeypatch.setattr("naivebow.fast.scoring.SMALL_TABLE", 0)
    texts = ["tea milk", "ale rum tea", "rum rum gin milk"] * 9
    fitted = TextClassifier(**model).fit(texts[:2], ["b", "c"])
    fitted.predict_proba(texts)
    fitted.unlearn(texts[1:2], ["c"]).partial_fit(texts[2:3], ["a"])
    afresh = TextClassifier(**model).fit([texts[0], texts[2]], ["b", "a"])
    for ours, theirs in zip(fitted.predict_proba(texts), afresh.predict_proba(texts)):
        assert ours == pytest.approx(theirs)


FIRST_TEXTS = """
import sys, threading
from naivebow import TextClassifier, tokenize

analyze, wrong = TextClassifier().analyze, []
def work(text):
    wrong.extend(text for _ in range(30) if analyze(text) != tokenize(text))
sys.setswitchinterval(1e-5)
texts = "这部电影很好看 น้ำดีมาก とても面白い किताब 龙虾饭 Größe 鱼香肉丝 한국어".split()
threads = [threading.Thread(target=work, args=[text]) for text in texts * 2]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(wrong)
"""
FIRST_TEXT_INTERRUPTED = """
import re
from naivebow import TextClassifier, tokenize

analyze, compile = TextClassifier().analyze, re.compile
analyze("é")
for at in range(1, 9):
    text, left = f"a{chr(0x4E00 + 1024 * at) * 3} é", iter(range(at - 1))
    def press(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return compile(*arguments)
    re.compile = press
    try:
        analyze(text)
    except KeyboardInterrupt:
        re.compile = compile
        print(analyze(text) == tokenize(text))
"""


def test_threads_that_meet_new_scripts_in_a_new_process_get_the_lessons_tokens(python):
    results = [python("-c", FIRST_TEXTS) for _ in range(3)]
    assert {(result.stdout, result.stderr) for result in results} == {("[]\n", "")}


def test_ctrl_c_while_a_new_script_is_sorted_out_spoils_nothing(python):
    assert python("-c", FIRST_TEXT_INTERRUPTED).stdout.split() == ["True"] * 8


@pytest.mark.parametrize("weighting", ["normalized", "sublinear"])
def test_the_same_nbsvm_weights_among_many_documents(weighting, monkeypatch):
    monkeypatch.setattr("naivebow.fast.nbsvm.MAX_CELLS", 100)  # So the classes come in blocks.
    chance = random.Random(0)
    labels = chance.choices(range(3), k=200)
    texts = [" ".join(f"w{c + chance.randrange(40)}" for _ in range(5)) + f" {c}" for c in labels]
    fitted = TextClassifier(variant="nbsvm", weighting=weighting).fit(texts, labels)
    plain = NBSVM(alpha=1).fit([plain_vector(fitted, text, texts) for text in texts], labels)
    assert_the_same_weights(fitted.lesson_, plain)


@tries(50)
@given(corpora(), st.lists(queries, max_size=8), alphas, st.booleans())
def test_the_same_expectation_maximization(corpus, pool, alpha, balance):
    labelled = Counts([normalized_set(tokenize(text)) for text in corpus[0]], corpus[1])
    vectors = [normalized_set(tokenize(text)) for text in pool]
    wanted = [1 / len(labelled.labels) for _ in labelled.labels] if balance else []
    plain, plain_shifts = em.em(labelled, vectors, alpha, 2, wanted)
    quick, shifts = fast_em.em(labelled, vectors, alpha, 2, wanted)
    assert shifts == pytest.approx(plain_shifts, abs=1e-4)
    assert quick.documents == pytest.approx(plain.documents, abs=1e-4)
    for label in plain.labels:
        assert quick.terms[label] == pytest.approx(plain.terms[label], abs=1e-4)


@pytest.mark.parametrize("model", MODELS, ids=name)
@tries(20)
@given(corpora(), queries, tfidf_options, st.sampled_from([1, 30, 900]))
def test_the_same_probabilities_by_every_way(model, corpus, query, options, repeats):
    texts = [f"{text} " * (repeats if i % 2 else 1) for i, text in enumerate(corpus[0])]
    fitted, text = TextClassifier(**model, **options).fit(texts, corpus[1]), f"{query} " * repeats
    plain = type(fitted.lesson_)(Counts([plain_vector(fitted, t, texts) for t in texts], corpus[1]))
    expected = posteriors(log_scores(plain, plain_vector(fitted, text, texts)))
    [found] = fitted.predict_proba([text])
    assert found == pytest.approx(expected, abs=1e-8)
    assert found == list(fitted.classify(text).probabilities.values())


@pytest.mark.parametrize("scale", [1e-30, 1, 2000, 1e30])
def test_the_same_answers_for_vectors_of_any_size(scale):
    bags, labels = [{"tea": 2, "cup": 1}, {"milk": 1, "cup": 2}, {"milk": 3}], ["a", "b", "b"]
    ours, plain = MultinomialNB().fit(bags, labels), Multinomial(Counts(bags, labels))
    for vector in {"tea": scale}, {"tea": scale, "milk": 2 * scale}, {"cup": scale}:
        assert ours.predict([vector]) == [classify(plain, vector)]
        expected = posteriors(log_scores(plain, vector))
        assert ours.predict_proba([vector])[0] == pytest.approx(expected, abs=1e-9)


def many_classes():
    chance = random.Random(0)
    labels = [i % 70 for i in range(700)]
    return [" ".join(f"w{c + chance.randrange(400)}" for _ in range(5)) for c in labels], labels


@pytest.mark.parametrize("variant", ["multinomial", "bernoulli", "tuned"])
def test_the_index_gives_the_same_rows_to_threads_and_after_writes(monkeypatch, variant):
    monkeypatch.setattr("naivebow.fast.scoring.SMALL_TABLE", 0)
    texts, labels = many_classes()
    train = tune if variant == "tuned" else TextClassifier(variant=variant).fit
    model = train(texts[:600], labels[:600])
    for write in model.partial_fit, model.unlearn:
        expected = TextClassifier.from_json(model.to_json()).predict_proba(texts)
        with ThreadPoolExecutor(4) as pool:
            answers = pool.map(model.classify, texts)
            assert [list(answer.probabilities.values()) for answer in answers] == expected
        with core_of(model).read() as predictor:
            assert predictor.scorer.source.index
        write(texts[600:], labels[600:])


def test_the_index_gives_the_same_rows_with_tfidf(monkeypatch):
    monkeypatch.setattr("naivebow.fast.scoring.SMALL_TABLE", 0)
    texts, labels = many_classes()
    model = TextClassifier(weighting="tfidf").fit(texts, labels)
    expected = TextClassifier.from_json(model.to_json()).predict_proba(texts)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(model.classify, texts)
        assert [list(answer.probabilities.values()) for answer in answers] == expected
    with core_of(model).read() as predictor:
        assert predictor.scorer.source.index


def test_ctrl_c_while_bernoullis_rows_are_corrected_spoils_nothing(monkeypatch):
    texts, labels = many_classes()
    model = TextClassifier(variant="bernoulli").fit(texts, labels)
    model.predict(texts)
    model.partial_fit(["new", "words"], [0, 1])
    shifts, difference = set(), linear._difference

    def press_in_the_second_class(new, old, shift, n):
        shifts.add(shift)
        if len(shifts) == 2:
            raise KeyboardInterrupt
        return difference(new, old, shift, n)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(linear, "_difference", press_in_the_second_class)
        model.predict(texts)
    expected = TextClassifier.from_json(model.to_json()).predict_proba(texts)
    assert model.predict_proba(texts) == expected
