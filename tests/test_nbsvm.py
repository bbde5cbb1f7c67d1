"""NBSVM, beside its recipe written out plainly, and behind every other feature."""

import math
import pickle
import random

import pytest

from naivebow import TextClassifier, calibrate, cross_validate, fit_parallel
from naivebow.bayes import log_scores
from naivebow.bayes.nbsvm import corrected
from naivebow.bow import normalized_set
from naivebow.examples import POSTS

# "new" and "york" always come together, so naive Bayes counts them twice.
TEXTS = ["new york", "new york", "new york", "new york bagel", "bagel", "tea", "jam", "egg"]
LABELS = ["travel"] * 3 + ["food"] * 5


def nbsvm(**settings):
    return TextClassifier(variant="nbsvm", alpha=0.25, **settings)


def recipe(documents, labels, label, a=0.25):
    """One class's weights and bias."""
    inside = [t for d, c in zip(documents, labels) if c == label for t in d]
    outside = [t for d, c in zip(documents, labels) if c != label for t in d]
    shift = math.log(
        (len(outside) + a * len({*inside, *outside})) / (len(inside) + a * len({*inside, *outside}))
    )
    r = {t: math.log((inside.count(t) + a) / (outside.count(t) + a)) + shift for t in inside}
    w, b, u, chance = dict.fromkeys(r, 0), 0, [0] * len(labels), random.Random(0)
    for _ in range(4):
        for i in sorted(range(len(labels)), key=lambda _: chance.random()):
            k, y, own = len(documents[i]), 1 if labels[i] == label else -1, documents[i] & r.keys()
            gap = 1 - y * (b + sum(w[t] for t in own) / k**0.5) - 0.5 * u[i]
            d = max(gap / (sum(abs(r[t]) for t in own) / k + 0.6), -u[i])
            u[i], b = u[i] + d, b + 0.1 * y * d
            w.update({t: w[t] + y * d * abs(r[t]) / k**0.5 for t in own})
    return {t: w[t] + 0.1 * max(r[t], 0) for t in w}, b


def test_it_follows_the_recipe():
    model = nbsvm().fit(*POSTS)
    documents = [set(model.analyze(text)) for text in POSTS.texts]
    [scores] = model.predict_joint_log_proba(["my stupid dog"])
    for label, score in zip(model.classes_, scores):
        weights, bias = recipe(documents, POSTS.labels, label)
        assert model.lesson_.counts.terms[label] == pytest.approx(weights, abs=1e-3)
        total = sum(weights.get(term, 0) for term in ("my", "stupid", "dog"))
        assert score == pytest.approx(bias + total / 3**0.5, abs=1e-3)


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
    examples = [([0], 10), ([0], 1)]
    [w], b = corrected(examples, [1, 1], [1.0], passes=60)
    [alone], bias = corrected(examples[1:], [1], [1.0], passes=60)
    assert (w, b) == pytest.approx((alone, bias))
