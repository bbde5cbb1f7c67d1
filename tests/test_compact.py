"""Small models."""

import pickle
import random

import pytest

from naivebow import NotFittedError, TextClassifier, calibrate, tune
from naivebow.store import model_file

CHANCE = random.Random(0)
LABELS = [i % 3 for i in range(150)]
TEXTS = [
    " ".join(
        [f"topic{label}x{CHANCE.randrange(5)}", *(f"w{CHANCE.randrange(900)}" for _ in range(9))]
    )
    for label in LABELS
]
KINDS = [
    {},
    {"variant": "bernoulli"},
    {"variant": "mlia", "weighting": "binary", "min_df": 2},
    {"variant": "complement", "weighting": "normalized", "ngram_range": (1, 2)},
    {"weighting": "tfidf"},
    {
        "weighting": "tfidf",
        "vocabulary": {*(f"w{n}" for n in range(999)), *" ".join(TEXTS).split()},
    },
    {"max_features": 500},
    {"variant": "nbsvm", "alpha": 0.25},
]


def size(model):
    return len(model_file.gzipped(model.to_json()))


@pytest.mark.parametrize("settings", KINDS)
def test_with_no_budget_the_answers_are_unchanged(settings):
    model = calibrate(TextClassifier(**settings), TEXTS, LABELS, folds=2)
    before, small = model.to_json(), model.compact()
    for twin in small, TextClassifier.from_json(small.to_json()), pickle.loads(pickle.dumps(small)):
        assert twin.predict_proba(TEXTS) == model.predict_proba(TEXTS)
        assert twin.compacted_ == small.compacted_ != "approximate"
    assert model.to_json() == before and model.compact(10**9).to_json() == small.to_json()


@pytest.mark.parametrize("budget", [700, 1500])
@pytest.mark.parametrize("settings", KINDS)
def test_a_budget_is_met_by_keeping_the_telling_terms(settings, budget, tmp_path):
    model = TextClassifier(**settings).fit(TEXTS, LABELS)
    small = model.compact(budget)
    small.save(tmp_path / "m.gz")
    assert 0.8 * min(budget, size(model.compact())) < (tmp_path / "m.gz").stat().st_size <= budget
    loaded = TextClassifier.load(tmp_path / "m.gz")
    assert loaded.predict_proba(TEXTS) == small.predict_proba(TEXTS)
    assert loaded.score(TEXTS, LABELS) > 0.95 and loaded.explain(TEXTS[0]).label == 0
    assert size(loaded.compact(budget - 50)) <= budget - 50


@pytest.mark.parametrize("pruning", [{"max_features": 2}, {"min_df": 2}])
def test_a_dropped_word_is_not_in_the_file(pruning):
    model = TextClassifier(**pruning).fit(["tea secret", "tea milk", "milk"], ["a", "a", "b"])
    small = model.compact()
    assert "secret" in model.to_json() and "secret" not in small.to_json()
    assert small.compacted_ == "exact" and small.exact_scores("tea") == model.exact_scores("tea")
    assert small.get_params() == TextClassifier.from_json(model.to_json()).get_params()
    with pytest.raises(NotFittedError, match="max_features"):
        small.set_params(max_features=3).predict(["tea"])


def test_a_model_that_lost_counts_refuses_what_would_not_be_exact():
    model = TextClassifier().fit(TEXTS, LABELS)
    small = TextClassifier.from_json(model.compact(1000).to_json())
    assert small.compacted_ == "approximate"
    for call in (
        lambda: small.partial_fit(TEXTS, LABELS),
        lambda: small.unlearn(TEXTS[:1], LABELS[:1]),
        lambda: small.merge(model),
        lambda: model.merge(small),
        lambda: small.exact_scores("w1"),
    ):
        with pytest.raises(ValueError, match="lost counts when it was compacted"):
            call()
    assert small.fit(TEXTS, LABELS).to_json() == model.to_json()


def test_a_model_that_lost_nothing_still_learns():
    model = tune(TEXTS, LABELS)
    small = model.compact()
    assert (small.compacted_, small.tuning_, small.calibration_) == (None, None, model.calibration_)
    assert small.partial_fit(["tea"], [7]).classes_ == [0, 1, 2, 7] != model.classes_


@pytest.mark.parametrize(
    "budget, cause", [(50, r"allow \d+ or more"), (0, "whole"), ("1MB", "number")]
)
def test_a_budget_that_cannot_be_met(budget, cause):
    with pytest.raises(ValueError, match=cause):
        TextClassifier().fit(TEXTS, LABELS).compact(budget)


@pytest.mark.parametrize("weighting", ["count", "tfidf"])
def test_a_vocabulary_still_keeps_other_words_out_after_a_budget(weighting):
    allowed = {word for text in TEXTS for word in text.split()}
    small = TextClassifier(weighting=weighting, vocabulary=allowed).fit(TEXTS, LABELS).compact(900)
    assert small.compacted_ == "approximate"
    for model in small, TextClassifier.from_json(small.to_json()):
        assert model.vocabulary and set(model.vocabulary) <= allowed
        model.fit([f"secret {text}" for text in TEXTS], LABELS)
        assert "secret" not in model.compact().to_json()


def test_the_calibration_is_inside_the_budget():
    model = calibrate(TextClassifier(), TEXTS, [i % 25 for i in range(150)], folds=2)
    assert size(model.compact(1800)) <= 1800 and model.compact(1800).calibration_


def test_compacting_twice_remembers_what_was_lost():
    assert TextClassifier().fit(TEXTS, LABELS).compact(900).compact().compacted_ == "approximate"
