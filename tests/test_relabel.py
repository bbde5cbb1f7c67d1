"""Renaming labels, and joining them."""

import copy
import random

import pytest
from strategies import MODELS, name
from test_tuned_model import TEST, TRAIN

from naivebow import TextClassifier, TextTagger, tune

TEXTS = TEST[0][:40]
MAKERS = {
    "tuned": lambda: tune(*TRAIN),
    "compacted": lambda: tune(*TRAIN).compact(2500),
    "pooled": lambda: tune(TRAIN[0][:15], TRAIN[1][:15], unlabelled=TEST[0]),
    "nbsvm": lambda: TextClassifier(variant="nbsvm").fit(*TRAIN),
    "with a prior": lambda: TextClassifier(class_prior=[0.7, 0.2, 0.1]).fit(*TRAIN),
}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_rename_loses_nothing(kind):
    model, names = MAKERS[kind](), {"a": "z", "b": "a"}
    before = [model.classify(text).probabilities for text in TEXTS]
    model = TextClassifier.from_json(model.relabel(names).to_json())
    for text, old in zip(TEXTS, before):
        renamed = {names.get(label, label): p for label, p in old.items()}
        assert model.classify(text).probabilities == pytest.approx(renamed)


@pytest.mark.parametrize("settings", MODELS, ids=name)
def test_joining_counts_is_training_on_the_joined_labels(settings):
    joined = TextClassifier(**settings).fit(*TRAIN).relabel({"a": "b"})
    trained = TextClassifier(**settings).fit(TRAIN[0], [c.replace("a", "b") for c in TRAIN[1]])
    for ours, theirs in zip(joined.predict_proba(TEXTS), trained.predict_proba(TEXTS)):
        assert ours == pytest.approx(theirs)


def test_joining_in_a_tuned_model_is_about_as_good_as_joining_its_answers():
    model, right = tune(*TRAIN), [label.replace("a", "b") for label in TEST[1]]
    answers = [label.replace("a", "b") for label in model.predict(TEST[0])]
    before = sum(a == b for a, b in zip(answers, right)) / len(right)
    assert model.relabel({"a": "b"}).score(TEST[0], right) > before - 0.03
    assert model.partial_fit(["red wine"], ["a"]).classes_ == ["a", "b", "c"]


@pytest.mark.parametrize(
    "kind, names, cause",
    [
        ("with a prior", {"x": "a"}, "must be one of 'a', 'b', 'c'"),
        ("with a prior", {"a": 1}, "mixed types"),
        ("with a prior", ["a", "b"], "pass a dict"),
        ("nbsvm", {"a": "b"}, "cannot join"),
    ],
)
def test_a_refusal_changes_nothing(kind, names, cause):
    model = MAKERS[kind]()
    before = copy.copy(model)
    with pytest.raises(ValueError, match=cause):
        model.relabel(names)
    assert model.to_json() == before.to_json()


def test_the_command_keeps_the_labels_type(command):
    TextClassifier().fit(["tea", "milk", "rum"], [1, 2, 3]).save("m.json")
    assert "renamed 1 to 7" in command("relabel m.json 1 7").stdout
    assert "joined 2 to 3" in command("relabel m.json 2 3").stdout
    assert command("relabel m.json 3 spam").returncode == 1
    assert TextClassifier.load("m.json").predict(["tea", "milk"]) == [7, 3]


def test_renaming_a_copy_of_a_tagger_leaves_the_original_alone():
    tagger = TextTagger().fit(["late parcel", "refund me"], [["post"], ["money"]])
    assert copy.copy(tagger).relabel({"post": "mail"}).tags_ == ["mail", "money"]
    assert tagger.tags_ == ["money", "post"]


@pytest.mark.parametrize("size", [2, 6, 11])
@pytest.mark.parametrize("one_by_one", [False, True])
def test_joining_many_labels_is_about_as_good_as_joining_the_answers(size, one_by_one):
    def rows(seed):
        rng, labels = random.Random(seed), [n % 12 for n in range(600)]
        words = [[rng.randrange(3 * c, 3 * c + 9) for _ in range(3)] for c in labels]
        return [" ".join(f"w{n}x" for n in [*own, rng.randrange(99)]) for own in words], labels

    model, (texts, labels) = tune(*rows(0), ngram_range=(1, 1)), rows(1)
    names = dict.fromkeys(range(1, size), 0)
    right = [names.get(label, label) for label in labels]
    before = sum(names.get(c, c) == r for c, r in zip(model.predict(texts), right)) / len(right)
    for step in [{old: 0} for old in names] if one_by_one else [names]:
        model.relabel(step)
    assert TextClassifier.from_json(model.to_json()).score(texts, right) > before - 0.04
