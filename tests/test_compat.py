"""scikit-learn's classes, on their own."""

import io
import math
import pickle

import pytest

import naivebow
from naivebow import (
    BernoulliNB,
    ComplementNB,
    CountVectorizer,
    MultinomialNB,
    NotFittedError,
    TfidfTransformer,
    TfidfVectorizer,
)
from naivebow.examples import CHINA

MODELS = [MultinomialNB, BernoulliNB, ComplementNB]
X, Y = [[2, 0, 1], [0, 3, 0]], ["a", "b"]


@pytest.mark.parametrize("model", MODELS)
def test_every_container_gives_the_same_answer(model):
    rows = CountVectorizer().fit_transform(["aa aa cc", "bb bb bb"])
    numbered, named = [{0: 2, 2: 1}, {1: 3}], [{"aa": 2, "cc": 1}, {"bb": 3, "aa": 0}]
    expected = model().fit(X, Y).predict_proba(X)
    for train in rows, list(rows), X, numbered, named:
        fitted = pickle.loads(pickle.dumps(model().fit(train, iter(Y))))
        for test in train, rows, X, numbered:
            assert fitted.predict_proba(test) == expected
        assert fitted.predict(rows[1]) == fitted.predict(rows[[False, True]]) == ["b"]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "1", None])
def test_bad_numbers_are_refused_everywhere_and_change_nothing(model, bad):
    fitted = model().fit(X, Y)
    for attempt in (
        lambda: fitted.fit([[1, bad]], ["c"]),
        lambda: fitted.partial_fit([[1, 1, 1], [1, bad, 0]], Y),
        lambda: fitted.partial_fit(X, Y, sample_weight=[1, bad]),
        lambda: fitted.predict([{0: bad}]),
        lambda: model(class_prior=[1, bad]).fit(X, Y),
        lambda: TfidfTransformer().fit([[bad]]),
    ):
        with pytest.raises(ValueError):
            attempt()
    assert (fitted.classes_, fitted.class_count_) == (Y, [1, 1])


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: MultinomialNB().partial_fit(X, ["a", "c"], classes=Y), "'c', which is not in"),
        (lambda: MultinomialNB().fit([{"a": 1}], [0]).partial_fit([{"b": 1}], [0]), "features"),
        (lambda: MultinomialNB().fit(X, Y).predict([[1, 2]]), "2 features"),
        (lambda: MultinomialNB().fit(["tea", "milk"], Y), "use a vectorizer"),
        (lambda: MultinomialNB().fit([[1], [1, 2]], Y), "row 1"),
        (lambda: MultinomialNB().fit([{10**12: 1}], [0]), "number of columns"),
        (lambda: MultinomialNB().fit(X, [1, "1"]), "mixed types"),
        (lambda: MultinomialNB(alpha=0).fit(X, Y).predict([[1, 1, 1]]), "alpha"),
        (lambda: BernoulliNB(binarize=None).fit(X, Y), "binarize=None"),
        (lambda: CountVectorizer().fit({"tea": 1}), "is a dict"),
        (lambda: CountVectorizer().fit(["tea", math.nan]), r"texts\[1\] is float"),
        (lambda: CountVectorizer().set_params(dtype=int), "no 'dtype'"),
    ],
)
def test_what_scikit_learn_lets_through_or_we_lack_is_refused(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_rows_of_another_vectorizer_are_refused():
    model = MultinomialNB().fit(CountVectorizer().fit_transform(["tea", "milk"]), Y)
    with pytest.raises(ValueError, match="not fit_transform"):
        model.predict(CountVectorizer().fit_transform(["ale", "rum"]))


def test_unfitted():
    for method in (
        MultinomialNB().predict,
        TfidfTransformer().transform,
        TfidfVectorizer().transform,
    ):
        with pytest.raises(NotFittedError):
            method(["tea"])


def test_complement_never_predicts_a_class_with_no_examples():
    model = ComplementNB().partial_fit([[5, 1]], ["b"], classes=Y)
    assert model.predict([[0, 9]]) == ["b"]


def test_a_refit_with_the_same_labels_forgets_and_a_failed_one_does_not():
    vectorizer = TfidfVectorizer().fit(CHINA.texts)
    with pytest.raises(ValueError, match="empty vocabulary"):
        vectorizer.fit(["?"])
    assert len(vectorizer.idf_) == 6
    assert vectorizer.fit(["tea"]).vocabulary_ == {"tea": 0}


def test_ready_made_tokens_and_a_subclass():
    class Stemming(CountVectorizer):
        def build_tokenizer(self):
            tokens = super().build_tokenizer()
            return lambda text: [token.rstrip("s") for token in tokens(text)]

    assert Stemming().fit_transform(["cats cat"])[0] == {"cat": 2}
    for options in {"analyzer": list}, {"tokenizer": list, "preprocessor": list}:
        assert CountVectorizer(**options).fit_transform([["a", "a"]])[0] == {"a": 2}


def test_a_subclasss_stop_words_are_used():
    class WithoutTea(CountVectorizer):
        def get_stop_words(self):
            return ["tea"]

    assert WithoutTea().fit_transform(["warm tea"])[0] == {"warm": 1}


def test_a_fitted_attribute_refuses_a_change_that_would_do_nothing():
    bayes = MultinomialNB().fit([[1, 0], [0, 1]], ["a", "b"])
    for attribute in bayes.class_log_prior_, bayes.feature_log_prob_[0]:
        with pytest.raises(ValueError, match="fit again"):
            attribute[0] = 0


def test_pickles_name_only_public_classes():
    named = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            named.update([name] if module.startswith("naivebow") else [])
            return super().find_class(module, name)

    vectorizer = TfidfVectorizer(ngram_range=(1, 2))
    rows = vectorizer.fit_transform(["warm tea", "cold milk"])
    bayes = MultinomialNB().fit(rows, ["a", "b"])
    bayes.predict(rows)
    vectorizer, bayes = Reader(io.BytesIO(pickle.dumps([vectorizer, bayes]))).load()
    assert bayes.predict(vectorizer.transform(["milk"])) == ["b"]
    assert named <= set(naivebow.__all__)


@pytest.mark.parametrize(
    "cls, name, value",
    [
        (TfidfVectorizer, "norm", "l1"),
        (TfidfVectorizer, "min_df", 2),
        (CountVectorizer, "lowercase", False),
    ],
)
def test_a_setting_may_be_a_property_in_a_subclass(cls, name, value):
    setting = property(lambda self: self.hidden, lambda self, new: setattr(self, "hidden", new))
    subclass, texts = type("Mine", (cls,), {name: setting}), ["Warm tea", "warm tea cup"]
    expected = cls(**{name: value}).fit_transform(texts).toarray()
    assert subclass(**{name: value}).fit_transform(texts).toarray() == expected
    assert cls().fit_transform(texts).toarray() != expected
