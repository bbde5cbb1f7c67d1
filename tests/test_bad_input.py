"""Ways in which text classifiers break, and the right result for each."""

import copy
import math
import pickle
import re

import pytest
from strategies import MODELS, name

from naivebow import NotFittedError, TextClassifier
from naivebow.engine.settings import DEFAULTS

TEA = ["warm tea", "cold milk"], ["a", "b"]


@pytest.mark.parametrize("weighting", ["count", "tfidf"])
@pytest.mark.parametrize(
    "settings, texts, cause",
    [
        ({}, [], "0 documents"),
        ({}, ["", "?!"], "2 documents have no tokens"),
        ({"stop_words": ["tea"]}, ["tea", "Tea"], "stop words"),
        ({"min_df": 2}, TEA[0], "min_df=2 .* pruned all 4 terms"),
    ],
)
def test_an_empty_vocabulary_says_why(weighting, settings, texts, cause):
    with pytest.raises(ValueError, match=f"empty vocabulary.*{cause}"):
        TextClassifier(**settings, weighting=weighting).fit(texts, TEA[1][: len(texts)])


@pytest.mark.parametrize("missing", [None, math.nan, 5, b"tea"])
def test_a_missing_text_is_located(missing):
    message = rf"texts\[1\] is {type(missing).__name__}"
    with pytest.raises(TypeError, match=message):
        TextClassifier().fit(["tea", missing], ["a", "b"])
    with pytest.raises(TypeError, match=message):
        TextClassifier().fit(*TEA).predict(["tea", missing])


@pytest.mark.parametrize(
    "texts, labels, message",
    [
        ("ab", ["a", "b"], "one str; pass a list"),
        (b"ab", ["a", "b"], "one bytes"),
        ({"tea": "a", "milk": "b"}, ["a", "b"], "is a dict"),
        ({"tea", "milk"}, ["a", "b"], "no order"),
        (None, ["a"], "must be a list"),
        (TEA[0], "ab", "labels is one str"),
        (iter(TEA[0]), iter("a"), "2 texts but 1 labels"),
        (iter(["tea"] * 512), iter("a" * 513), "512 texts but 513 labels"),
        (TEA[0], [1, "1"], "mixed types"),
        (TEA[0], [1, True], "mixed types"),
        (TEA[0], [1, 1.0], "mixed types"),
        (TEA[0], ["a", None], r"labels\[1\] is None"),
        (TEA[0], [1.0, math.nan], r"labels\[1\] is nan"),
        (TEA[0], [["a"], ["b"]], "one label"),
    ],
)
def test_a_failed_fit_says_what_to_pass_and_changes_nothing(texts, labels, message):
    model = TextClassifier().fit(*TEA)
    before = model.to_json()
    with pytest.raises(ValueError, match=message):
        model.fit(texts, labels)
    assert model.to_json() == before


@pytest.mark.parametrize(
    "setting, value",
    [
        *[("alpha", bad) for bad in (-1, math.nan, math.inf, 1e308, "1", None, True)],
        *[("class_prior", bad) for bad in ([1], [-1, 2], [0, 0], [math.nan, 1], {"a": 1})],
        *[("ngram_range", bad) for bad in (2, (0, 1), (2, 1), (1, 10**9), (1.5, 2))],
        *[("token_pattern", bad) for bad in ("(", "(a)(b)", 5)],
        ("variant", "gaussian"),
        ("weighting", "tf"),
        ("min_df", 2.0),
        ("max_features", 0),
        ("stop_words", "french"),
        ("lowercase", "False"),
        ("tokenizer", "jieba"),
        ("tokenizer", lambda text: [1]),
        ("vocabulary", ["tea", "tea"]),
        ("norm", "l3"),
    ],
)
def test_a_bad_setting_is_named(setting, value):
    with pytest.raises(ValueError, match=setting):
        TextClassifier(**{setting: value}).fit(*TEA)


def test_combinations_that_make_no_sense_are_refused():
    with pytest.raises(ValueError, match="bernoulli"):
        TextClassifier(variant="bernoulli", weighting="tfidf").fit(*TEA)
    with pytest.raises(ValueError, match="TF-IDF"):
        TextClassifier(weighting="tfidf").fit(*TEA).exact_scores("tea")
    with pytest.raises(ValueError, match="up to 4,300 digits"):
        TextClassifier().fit(*TEA).exact_scores("tea " * 20_001)


@pytest.mark.parametrize("variant", ["multinomial", "bernoulli", "complement", "mlia"])
def test_alpha_zero(variant):
    model = TextClassifier(variant=variant, alpha=0).fit(*TEA)
    assert model.predict_proba(["warm tea"]) == [[1, 0]]
    for method in model.predict, model.predict_proba:
        with pytest.raises(ValueError, match="alpha"):
            method(["tea milk"])


def test_a_long_text_does_not_underflow():
    model, text = TextClassifier().fit(*TEA), "milk " * 5000
    assert model.predict([text]) == ["b"]
    assert model.predict_log_proba([text])[0] == pytest.approx([-3465.7359, 0], abs=1e-4)


def test_with_no_known_word_predict_uses_the_prior_and_classify_abstains():
    model = TextClassifier().fit([*TEA[0], "milk"], [*TEA[1], "b"])
    assert model.predict(["zebra", ""]) == ["b", "b"]
    assert model.classify("zebra") == (None, pytest.approx({"a": 1 / 3, "b": 2 / 3}))


def test_unseen_words_do_not_favour_the_smallest_class():
    model = TextClassifier().fit(["tea " * 9, "milk"], ["big", "small"])
    label, probabilities = model.classify("tea x y z")
    assert (label, round(probabilities["big"], 4)) == ("big", 0.7317)


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("settings", MODELS, ids=name)
def test_one_class(settings, alpha):
    model = TextClassifier(**settings, alpha=alpha).fit(TEA[0], ["a", "a"])
    assert (model.predict(["tea"]), model.predict_proba(["tea"])) == (["a"], [[1.0]])


def test_an_unfitted_model_says_so():
    assert not hasattr(TextClassifier(), "classes_")
    with pytest.raises(NotFittedError, match="call fit"):
        TextClassifier().predict([])


def test_a_setting_that_shaped_the_counts_cannot_change_under_them():
    model = TextClassifier().fit(*TEA).set_params(ngram_range=(1, 2))
    with pytest.raises(NotFittedError, match="ngram_range"):
        model.predict(["tea"])
    model.ngram_range = (1, 1)
    assert model.predict(["milk"]) == ["b"]


@pytest.mark.parametrize("setting", TextClassifier().get_params())
def test_any_assigned_setting_is_noticed(setting):
    model = TextClassifier().fit(*TEA)
    setattr(model, setting, -1)
    with pytest.raises(ValueError, match=setting):
        model.predict(["tea"])


def test_a_count_is_not_mistaken_for_the_share_that_equals_it():
    model = TextClassifier(max_df=1.0).fit(*TEA).set_params(max_df=1)
    with pytest.raises(NotFittedError, match="max_df"):
        model.predict(["tea"])


def test_scoring_against_labels_of_another_type_is_refused():
    with pytest.raises(ValueError, match="mixed types"):
        TextClassifier().fit(TEA[0], [0, 1]).score(TEA[0], ["0", "1"])


@pytest.mark.parametrize("duplicate", [copy.copy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_learns_alone(duplicate):
    model = TextClassifier(variant="bernoulli").fit(*TEA)
    assert duplicate(model).partial_fit(["ale"], ["c"]).predict(["ale"]) == ["c"]
    assert model.classes_ == ["a", "b"]


@pytest.mark.parametrize("size", [0, 2000])
def test_a_list_is_read_when_it_is_assigned_and_at_fit(size):
    words = ["cold", *map(str, range(size))]
    model = TextClassifier(stop_words=words).fit(*TEA)
    words[0] = "milk"
    for same in model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
        assert same.predict(["milk"]) == ["b"] and same.analyze("cold milk") == ["milk"]
    with pytest.raises(NotFittedError, match="stop_words.*cold.*milk"):
        model.set_params(stop_words=words).predict(["milk"])
    words[0] = "tea"
    assert model.fit(*TEA).analyze("cold tea") == ["cold"]


def test_a_prior_stays_with_its_label():
    model = TextClassifier(class_prior=[0.99, 0.01]).fit(["tea", "milk"], ["b", "c"])
    with pytest.raises(ValueError, match="all of 'c'.*class_prior"):
        model.unlearn(["milk"], ["c"])
    with pytest.raises(ValueError, match="class_prior"):
        model.partial_fit(["ale"], ["a"])
    assert model.classify("").probabilities == pytest.approx({"b": 0.99, "c": 0.01})


@pytest.mark.parametrize("settings", [{}, {"variant": "bernoulli"}, {"weighting": "tfidf"}])
def test_a_fixed_vocabulary_is_all_that_is_stored(settings):
    model = TextClassifier(vocabulary=["tea"], **settings).fit(["secret tea", "milk"], ["a", "b"])
    assert "secret" not in model.to_json() and b"secret" not in pickle.dumps(model)


@pytest.mark.parametrize(
    "texts, labels", [(["a", "b"], ["\ud83d\ude00", "😀"]), (["\ud83d\ude00", "😀"], ["a", "b"])]
)
def test_two_halves_of_a_character_are_never_saved_as_the_whole(texts, labels):
    with pytest.raises(ValueError, match="surrogate"):
        TextClassifier(analyzer="char", ngram_range=(1, 2)).fit(texts, labels).to_json()


def test_a_setting_from_an_iterator_serves_every_fit():
    model = TextClassifier(vocabulary=(word for word in ["tea"]))
    assert model.fit(*TEA).fit(*TEA).lesson_.counts.vocabulary == {"tea"}


def test_a_changed_setting_is_named_with_both_its_values():
    model = TextClassifier().fit(*TEA).set_params(min_df=2, alpha=3)
    with pytest.raises(NotFittedError, match="you changed min_df from 1 to 2 after.*fit again"):
        model.predict(["tea"])


def test_labels_of_another_type_are_told_the_models():
    with pytest.raises(ValueError, match=r"the model's labels are like 0.0 \(float\)"):
        TextClassifier().fit(TEA[0], [0.0, 1.0]).score(TEA[0], [0, 1])


def test_help_explains_every_setting():
    explained = re.findall(r"^ +(\w+): \S+ \S+", TextClassifier.__doc__, re.MULTILINE)
    assert sorted(explained) == sorted(TextClassifier().get_params()) == sorted(DEFAULTS)
    assert TextClassifier().get_params() == DEFAULTS


@pytest.mark.parametrize(
    "use",
    [
        lambda P, labels: P[[0, 1, 2], [1]],
        lambda P, labels: P == [[max(row)] for row in P],
        lambda P, labels: P != P[0],
        lambda P, labels: sorted(P),
        lambda P, labels: bool(labels[:0] == "a"),
        lambda P, labels: bool(labels == "a"),
        lambda P, labels: sum(labels[i : i + 1] == ["a"] for i in range(3)),
        lambda P, labels: 1 - P,
    ],
)
def test_a_result_refuses_what_numpy_would_broadcast_and_says_what_to_write(use):
    model, texts = TextClassifier().fit(["tea", "milk"], ["a", "b"]), ["tea", "milk", "tea"]
    with pytest.raises((TypeError, ValueError, IndexError), match=r"numpy.array\(result\)"):
        use(model.predict_proba(texts), model.predict(texts))
