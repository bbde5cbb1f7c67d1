"""The same numbers as scikit-learn, and a place inside its tools."""

import json
import os
import pickle
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import corpora as random_corpora
from strategies import queries, tries

import naivebow
from naivebow import TextClassifier, from_sklearn, measure, read_examples
from naivebow.examples import POSTS

sklearn = pytest.importorskip("sklearn")

import numpy as np  # noqa: E402
import scipy.sparse  # noqa: E402
from sklearn import dummy, metrics, naive_bayes  # noqa: E402
from sklearn.base import clone  # noqa: E402
from sklearn.compose import make_column_transformer  # noqa: E402
from sklearn.feature_extraction import text as extraction  # noqa: E402
from sklearn.model_selection import GridSearchCV, cross_val_score  # noqa: E402
from sklearn.multiclass import OneVsRestClassifier  # noqa: E402
from sklearn.pipeline import make_pipeline, make_union  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SUITE = Path(__file__).parent / "sklearn_suite"
MODELS = ["MultinomialNB", "BernoulliNB", "ComplementNB"]
TEXTS, LABELS = POSTS.texts * 3, POSTS.labels * 3


def options(**choices):
    return st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in choices.items()})


count_options = options(
    lowercase=[False],
    strip_accents=["unicode", "ascii"],
    token_pattern=[r"\S+", r"(\w)\w*"],
    stop_words=[["tea", "Warm"]],
    analyzer=["word", "char", "char_wb"],
    ngram_range=[(1, 2), (2, 3), (4, 5)],
    min_df=[2, 0.3],
    max_df=[3, 0.8],
    vocabulary=[None, ["tea", "zebra", "milk"]],
    binary=[True],
)
function_options = options(preprocessor=[str.upper], tokenizer=[str.split], analyzer=[str.split])
tfidf_options = options(norm=["l1", None], use_idf=[False], smooth_idf=[False], sublinear_tf=[True])
bayes_options = options(alpha=[0.01, 2.5], fit_prior=[False])
any_texts = st.lists(queries | st.text() | st.text("ab \t\nÉß"), min_size=1, max_size=4)


def same(ours, theirs):
    ours, theirs = (m.toarray() if hasattr(m, "toarray") else m for m in (ours, theirs))
    assert np.shape(ours) == np.shape(theirs)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)


@tries(400)
@given(random_corpora(), any_texts, count_options, function_options, st.none() | tfidf_options)
def test_vectorizers(corpus, others, counting, functions, weighting):
    kind = "CountVectorizer" if weighting is None else "TfidfVectorizer"
    params, texts = {**functions, **counting, **(weighting or {})}, corpus[0] + others[1:]
    assume(params.get("smooth_idf", True) or not params.get("vocabulary"))
    ours, theirs = getattr(naivebow, kind)(**params), getattr(extraction, kind)(**params)
    try:
        expected = theirs.fit_transform(texts)
    except ValueError:
        with pytest.raises(ValueError):
            ours.fit(texts)
        return
    same(ours.fit_transform(iter(texts)), expected)
    same(ours.transform(others), theirs.transform(others))
    assert ours.vocabulary_ == theirs.vocabulary_
    assert ours.build_analyzer()(others[0]) == theirs.build_analyzer()(others[0])
    inverse = theirs.inverse_transform(expected)
    assert list(map(set, ours.inverse_transform(expected))) == list(map(set, inverse))


@given(random_corpora(), st.integers(1, 5), st.booleans())
def test_max_features_keeps_equally_frequent_terms(corpus, most, binary):
    params = {"max_features": most, "binary": binary}
    ours, theirs = (
        m.CountVectorizer(**params).fit_transform(corpus[0]) for m in (naivebow, extraction)
    )
    assert sorted(np.sum(ours.toarray(), axis=0)) == sorted(theirs.toarray().sum(axis=0))


@pytest.mark.parametrize("kind", MODELS)
@tries(150)
@given(bayes_options, st.booleans(), st.integers(0, 10**6), st.data())
def test_naive_bayes(kind, params, weighted, seed, data):
    chance = np.random.default_rng(seed)
    X = chance.poisson(0.8, (12, 6)) * chance.choice([1, 0.37])
    y, weights = chance.integers(0, chance.integers(1, 5), 12), chance.uniform(0.1, 3, 12)
    extra = {"BernoulliNB": {"binarize": [0.5, 1]}, "ComplementNB": {"norm": [len(set(y)) > 1]}}
    priors = [list(chance.dirichlet([1] * len(set(y))))]
    params = {**params, **data.draw(options(class_prior=priors, **extra.get(kind, {})))}
    weights = weights if weighted else np.ones(12)
    container = data.draw(
        st.sampled_from([np.array, scipy.sparse.csr_matrix, scipy.sparse.csc_array])
    )
    theirs = getattr(naive_bayes, kind)(**params).fit(X, y, weights)
    whole, pieces = (getattr(naivebow, kind)(**params) for _ in range(2))
    whole.fit(container(X), y, weights)
    for part in slice(5), slice(5, None):
        pieces.partial_fit(container(X[part]), y[part], y, weights[part])
    for ours in whole, pieces:
        for (
            name
        ) in "classes_ class_count_ feature_count_ class_log_prior_ feature_log_prob_".split():
            same(getattr(ours, name), getattr(theirs, name))
        for name in "predict_joint_log_proba", "predict_log_proba", "predict_proba":
            same(getattr(ours, name)(container(X)), getattr(theirs, name)(X))


@tries(300)
@given(
    random_corpora(),
    any_texts,
    count_options,
    st.none() | tfidf_options,
    st.sampled_from(MODELS),
    bayes_options,
    st.booleans(),
)
def test_an_imported_pipeline_gives_the_same_probabilities(
    corpus, others, counting, weighting, kind, params, weighted
):
    front = [extraction.CountVectorizer(**counting)]
    if weighting is not None:
        assume(weighting.get("smooth_idf", True) or not counting.get("vocabulary"))
        both = [extraction.TfidfVectorizer(**counting, **weighting)]
        front = both if weighted else [*front, extraction.TfidfTransformer(**weighting)]
    pipeline = make_pipeline(*front, getattr(naive_bayes, kind)(**params))
    weights = np.linspace(0.3, 2, len(corpus[0])) if weighted else None
    try:
        pipeline.fit(*corpus, **{f"{kind.lower()}__sample_weight": weights})
    except ValueError:
        assume(False)
    same(from_sklearn(pipeline).predict_log_proba(others), pipeline.predict_log_proba(others))


def test_train_there_and_deploy_here(python, tmp_path):
    vectorizer = extraction.TfidfVectorizer(stop_words="english", max_features=12)
    pipeline = make_pipeline(vectorizer, naive_bayes.MultinomialNB()).fit(*POSTS)
    from_sklearn(pipeline).save(tmp_path / "m.json")
    program = (
        f"import naivebow; print(naivebow.TextClassifier.load('m.json').predict_proba({TEXTS}))"
    )
    same(json.loads(python("-S", "-c", program).stdout), pipeline.predict_proba(TEXTS))
    assert "tf*idf" in str(from_sklearn(pipeline).show_work(TEXTS[0]))


@pytest.mark.parametrize(
    "counting, bayes, named",
    [
        ({"tokenizer": str.split}, naive_bayes.MultinomialNB(), "tokenizer"),
        ({"dtype": np.int8}, naive_bayes.MultinomialNB(), "dtype"),
        ({}, naive_bayes.ComplementNB(norm=True), "norm=True"),
        ({}, naive_bayes.BernoulliNB(binarize=1), "binarize=1"),
        ({}, naive_bayes.MultinomialNB(alpha=np.ones(31)), "alpha"),
        ({}, dummy.DummyClassifier(), "DummyClassifier"),
    ],
)
def test_what_cannot_be_imported_is_named(counting, bayes, named):
    with pytest.raises(ValueError, match=named):
        from_sklearn(make_pipeline(extraction.CountVectorizer(**counting), bayes).fit(*POSTS))


def test_an_unfitted_or_altered_pipeline_is_refused():
    pipeline = make_pipeline(extraction.CountVectorizer(), naive_bayes.MultinomialNB())
    with pytest.raises(ValueError, match="not fitted"):
        from_sklearn(pipeline)
    with pytest.raises(ValueError, match="refit"):
        from_sklearn(pipeline.fit(*POSTS).set_params(multinomialnb__alpha=5))


@pytest.mark.parametrize("scoring", [None, "f1", "roc_auc", "neg_log_loss"])
@pytest.mark.parametrize("labels", [LABELS, [["no", "yes"][c] for c in LABELS]], ids=["int", "str"])
def test_inside_scikit_learns_tools(scoring, labels):
    pandas = pytest.importorskip("pandas")
    if scoring == "roc_auc" and sklearn.__version__.startswith("1.3."):
        pytest.skip("its scorer takes any list for several outputs")
    scoring = "f1_macro" if scoring == "f1" and labels != LABELS else scoring
    index = range(100, 82, -1)
    texts, labels = pandas.Series(TEXTS, index), pandas.Series(labels, index)
    checks = {"cv": 2, "scoring": scoring, "error_score": "raise"}
    peer = make_pipeline(extraction.TfidfVectorizer(), naive_bayes.MultinomialNB())
    expected = cross_val_score(peer, texts, labels, **checks)
    ours = [naivebow.CountVectorizer(), naivebow.TfidfTransformer(), naivebow.MultinomialNB()]
    whole = TextClassifier(weighting="tfidf", token_pattern=r"\w\w+")
    for model, alpha in [
        (whole, "alpha"),
        (make_pipeline(whole), "textclassifier__alpha"),
        (make_pipeline(*ours), "multinomialnb__alpha"),
        (make_pipeline(extraction.TfidfVectorizer(), ours[2]), "multinomialnb__alpha"),
    ]:
        same(cross_val_score(clone(model), texts, labels, **checks), expected)
        search = GridSearchCV(model, {alpha: np.array([0.1, 1])}, **checks).fit(texts, labels)
        assert list(pickle.loads(pickle.dumps(search)).predict(texts)) == list(labels)
    rows = naivebow.TfidfVectorizer().fit_transform(texts)
    assert len(cross_val_score(ours[2], rows, labels, **checks)) == 2


def test_scikit_learn_stratifies_our_folds():
    texts, labels = ["tea"] * 6 + ["milk"] * 6, ["a"] * 6 + ["b"] * 6
    for model in (
        TextClassifier(),
        make_pipeline(naivebow.CountVectorizer(), naivebow.BernoulliNB()),
    ):
        assert list(cross_val_score(model, texts, labels, cv=2)) == [1, 1]


def test_results_compare_item_by_item_and_do_no_arithmetic():
    model = TextClassifier().fit(["tea", "milk"], ["ham", "spam"])
    texts = ["milk", "milk", "tea", "milk", "tea"]
    labels, probabilities = model.predict(texts), model.predict_proba(texts)
    assert (np.sum(labels == "spam"), np.sum(labels != "spam")) == (3, 2)
    assert (np.sum(probabilities[:, 1] > 0.5), np.sum(probabilities <= 0.5)) == (3, 5)
    assert labels[probabilities[:, 1] > 0.5] == ["spam"] * 3
    assert np.mean(labels == ["spam"] * 5) == 0.6 and labels != ["spam"] * 5
    for result in labels, probabilities, probabilities[0]:
        for calculate in lambda a: a * 2, lambda a: 2 * a, lambda a: a + a:
            with pytest.raises(TypeError, match="numpy.array"):
                calculate(result)
    with pytest.raises(TypeError, match="numpy.array"):
        probabilities * np.array([1, 5])


@pytest.mark.skipif(sklearn.__version__.startswith("1.3"), reason="its pipelines do not route")
def test_a_search_with_metadata_routing_gives_the_same_scores():
    def scores():
        pipeline = make_pipeline(naivebow.CountVectorizer(), naivebow.MultinomialNB())
        search = GridSearchCV(pipeline, {"multinomialnb__alpha": [100, 0.1]}, cv=2)
        return search.fit(*POSTS).cv_results_["mean_test_score"]

    with sklearn.config_context(enable_metadata_routing=True):
        routed = scores()
    assert not np.isnan(routed).any() and list(routed) == list(scores())


def test_vectorizers_side_by_side():
    def joined(module):
        words, letters = module.CountVectorizer(), module.TfidfVectorizer(analyzer="char")
        columns = make_column_transformer((words, 0), (letters, 1), sparse_threshold=0)
        table = np.array([POSTS.texts, POSTS.texts[::-1]], dtype=object).T
        union = make_union(words, letters).fit_transform(POSTS.texts)
        return columns.fit_transform(table), scipy.sparse.csr_matrix(union).toarray()

    for ours, theirs in zip(joined(naivebow), joined(extraction)):
        same(ours, theirs)


@pytest.mark.parametrize(
    "steps",
    [
        (extraction.CountVectorizer(dtype=int), naive_bayes.MultinomialNB()),
        (extraction.TfidfVectorizer(), naive_bayes.ComplementNB(alpha=1e-10)),
    ],
)
def test_a_plain_int_and_a_tiny_alpha_are_imported(steps):
    pipeline = make_pipeline(*steps).fit(*POSTS)
    assert from_sklearn(pipeline).predict(POSTS.texts) == list(pipeline.predict(POSTS.texts))


def test_several_labels_for_one_text():
    marks = np.array([[label, 1 - label] for label in LABELS])
    same(OneVsRestClassifier(TextClassifier()).fit(TEXTS, marks).predict(TEXTS), marks)


def test_a_dataframes_columns_must_keep_their_order():
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame({"a": [3, 0], "b": [0, 3]})
    model = naivebow.MultinomialNB().fit(table, [0, 1])
    assert model.predict(table) == model.predict(table.to_numpy()) == [0, 1]
    with pytest.raises(ValueError, match="same order"):
        model.predict(table[["b", "a"]])


@pytest.mark.parametrize("change", [{"norm": None}, {"sublinear_tf": True}, {"use_idf": False}])
def test_a_pipeline_reweighted_since_its_fit_is_the_same_or_refused(change):
    pipeline = make_pipeline(extraction.TfidfVectorizer(), naive_bayes.MultinomialNB()).fit(*POSTS)
    pipeline[0].set_params(**change)
    try:
        imported = from_sklearn(pipeline)
    except ValueError as error:
        assert "refit" in str(error)
    else:
        texts = ["my my dog stupid", "garbage"]
        same(imported.predict_proba(texts), pipeline.predict_proba(texts))


def test_a_dataframe_is_not_a_list_of_texts():
    pandas = pytest.importorskip("pandas")
    with pytest.raises(ValueError, match="pass one column"):
        TextClassifier().fit(pandas.DataFrame({"text": ["tea"]}), ["a"])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1))
def test_metrics(pairs):
    right, given = zip(*pairs)
    report, labels = measure(right, given), sorted({*right, *given})
    assert report.accuracy == pytest.approx(metrics.accuracy_score(right, given))
    assert report.macro_f1 == pytest.approx(metrics.f1_score(right, given, average="macro"))
    same(
        np.transpose(list(report.classes.values())),
        metrics.precision_recall_fscore_support(right, given),
    )
    same(
        [[report.confusion[a, b] for b in labels] for a in labels],
        metrics.confusion_matrix(right, given),
    )


@pytest.mark.parametrize("name", ["sms", "20news"])
def test_every_prediction_on_real_text(corpora, name):
    train, test = (
        list(zip(*read_examples(corpora / f"{name}.{p}.jsonl.gz"))) for p in ("train", "test")
    )
    peer = make_pipeline(extraction.CountVectorizer(), naive_bayes.MultinomialNB()).fit(*train)
    ours = TextClassifier(token_pattern=r"(?u)\b\w\w+\b").fit(*train)
    assert ours.predict(test[0]) == peer.predict(test[0]).tolist()


@pytest.mark.slow
@pytest.mark.skipif(sklearn.__version__ != "1.9.1", reason="its cases are listed for 1.9.1")
def test_scikit_learns_own_tests(python, tmp_path):
    modules = "sklearn.feature_extraction.tests.test_text", "sklearn.tests.test_naive_bayes"
    path = os.pathsep.join(map(str, [SUITE, SUITE.parent.parent]))
    environment = {"PYTHONPATH": path, "OUTCOMES": "outcomes.json"}
    python("-m", "pytest", "-p", "plugin", "--pyargs", *modules, env=environment)
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    lines = (SUITE / "not_passing.txt").read_text().splitlines()
    listed = {line for line in lines if line and not line.startswith("#")}
    assert {case for case, outcome in outcomes.items() if outcome != "passed"} == listed
    assert (len(outcomes) - len(listed), len(outcomes)) == (132, 157)
