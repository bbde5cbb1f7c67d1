"""NBSVM, beside its recipe written out plainly, and behind every other feature."""

import pickle

import pytest

from naivebow import TextClassifier, calibrate, cross_validate, fit_parallel
from naivebow.bayes import log_scores
from naivebow.bayes.nbsvm import BIAS_SCALE, NBSVM, C, corrected
from naivebow.bow import dot, normalized_set
from naivebow.examples import POSTS

# "new" and "york" always come together, so naive Bayes counts them twice.
TEXTS = ["new york", "new york", "new york", "new york bagel", "bagel", "tea", "jam", "egg"]
LABELS = ["travel"] * 3 + ["food"] * 5


def nbsvm(**settings):
    return TextClassifier(variant="nbsvm", alpha=0.25, **settings)


def test_the_weights_minimize_the_objective():
    examples = [normalized_set(text.split()) for text in POSTS.texts]
    signs = [2 * label - 1 for label in POSTS.labels]
    r = {term: 0.5 + len(term) / 4 for term in examples[1] | examples[3]}

    def objective(w, b):
        penalty = sum(w[t] ** 2 / r[t] for t in r) / 2 + b**2 / BIAS_SCALE / 2
        losses = [max(0, 1 - y * (dot(x, w) + b)) ** 2 for x, y in zip(examples, signs)]
        return penalty + C * sum(losses)

    w, b = corrected(examples, signs, r, tolerance=0, passes=200)
    for step in 0.001, -0.001:
        assert objective(w, b) < objective(w, b + step)
        assert all(objective(w, b) < objective({**w, t: w[t] + step}, b) for t in w)


def test_a_frozenset_is_a_set_of_tags():
    vectors, tags = [{"tea": 1}, {"milk": 1}], [frozenset("ab"), frozenset("a")]
    assert NBSVM().fit(vectors, tags).counts.documents == {"a": 2, "b": 1}


def test_it_mends_a_mistake_of_naive_bayes():
    assert TextClassifier(weighting="binary").fit(TEXTS, LABELS).predict([TEXTS[3]]) == ["travel"]
    assert nbsvm(weighting="binary").fit(TEXTS, LABELS).predict(TEXTS) == LABELS


def test_a_term_whose_weight_is_0_is_still_known():
    assert nbsvm().fit(["tea"], ["a"]).classify("tea").label == "a"


def test_it_is_the_same_under_any_hash_seed(python):
    program = (
        "from naivebow import *; from naivebow.examples import POSTS\n"
        "print(TextClassifier(variant='nbsvm', ngram_range=(1, 2)).fit(*POSTS).to_json())\n"
        "print(tune(*POSTS, nbsvm=True).to_json())\n"
        "print(TextClassifier().fit(*POSTS).compact(500).to_json())"
    )
    [output] = {python("-c", program, env={"PYTHONHASHSEED": seed}).stdout for seed in "123"}
    assert '"biases"' in output and '"compacted"' in output


@pytest.mark.parametrize(
    "settings", [{}, {"weighting": "binary"}, {"min_df": 2}, {"max_features": 4}]
)
def test_every_feature_serves_it(settings):
    model, text = nbsvm(**settings).fit(TEXTS, LABELS), "a new york bagel"
    [scores], why = model.predict_joint_log_proba([text]), model.explain(text)
    assert why.baseline + sum(x for _, x in why.evidence) == pytest.approx(
        max(scores) - min(scores)
    )
    assert model.top_terms(1)["food"][0][0] == "bagel" and "bagel" in str(model.show_table())
    assert f"{why.probability:.5f}" in str(model.show_work(text))
    for twin in TextClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model)):
        assert twin.predict_joint_log_proba([text]) == [scores]
    assert calibrate(model, TEXTS, LABELS, folds=2).predict(["new york"]) == ["travel"]


def test_the_fast_scorer_gives_the_lessons_scores():
    model = nbsvm().fit(*POSTS)
    for text, scores in zip(POSTS.texts, model.predict_joint_log_proba(POSTS.texts)):
        lessons = log_scores(model.lesson_, normalized_set(model.analyze(text)))
        assert scores == pytest.approx(lessons, abs=1e-4)


def test_cross_validation_fits_each_fold_afresh():
    report = cross_validate(nbsvm(), *POSTS, folds=2)
    for text, fold, probabilities in zip(POSTS.texts, report.folds, report.probabilities):
        others = [row for row, own in zip(zip(*POSTS), report.folds) if own != fold]
        expected = nbsvm().fit(*zip(*others)).classify(text).probabilities
        assert probabilities == pytest.approx(expected)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda model: model.partial_fit(TEXTS, LABELS), "NBSVM cannot partial_fit: each of its"),
        (lambda model: model.unlearn(TEXTS, LABELS), "NBSVM cannot unlearn"),
        (lambda model: model.merge(model), "NBSVM cannot merge"),
        (lambda model: fit_parallel(model, [], None), "NBSVM cannot learn in parallel"),
        (lambda model: model.exact_scores("tea"), "NBSVM"),
        (lambda model: model.set_params(alpha=1).predict(["tea"]), "alpha.*fit again"),
        (lambda model: model.set_params(alpha=0).fit(TEXTS, LABELS), "alpha"),
        (lambda model: model.set_params(weighting="tfidf").fit(TEXTS, LABELS), "takes sets"),
        (lambda model: model.fit(["", "?"], ["a", "b"]), "empty vocabulary"),
    ],
)
def test_what_it_refuses(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(nbsvm(weighting="binary").fit(TEXTS, LABELS))


def test_a_document_takes_back_no_more_than_it_pushed():
    # One term is in both. Once the second has pushed, the first is far beyond its margin.
    examples, exactly = [{"t": 10}, {"t": 1}], {"tolerance": 0, "passes": 60}
    w, b = corrected(examples, [1, 1], {"t": 1.0}, **exactly)
    alone, bias = corrected(examples[1:], [1], {"t": 1.0}, **exactly)
    assert (w["t"], b) == pytest.approx((alone["t"], bias))
