import math
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import MODELS, name, tries
from strategies import corpora as random_corpora

from naivebow import (
    TextClassifier,
    alpha_curve,
    calibrate,
    cross_validate,
    evaluate,
    hold_out,
    learning_curve,
    measure,
    read_examples,
    suspect_labels,
    tune,
)
from naivebow.evaluation.copies import find_copies
from naivebow.evaluation.splitting import assign_folds
from naivebow.examples import POSTS
from naivebow.tuning.calibrating import suspect_settings


def noisy(size, seed, shares=(1, 1, 1)):
    """Each word comes with its echoes, so naive Bayes counts its evidence four times."""
    chance = random.Random(seed)
    labels = chance.choices(range(len(shares)), shares, k=size)

    def word(label):
        topic = label if chance.random() < 0.25 else chance.randrange(len(shares))
        return " ".join(map(f"t{topic}w{chance.randrange(9)}{{}}".format, "abcd"))

    return [" ".join(word(c) for _ in range(chance.randint(3, 8))) for c in labels], labels


@pytest.fixture(scope="module")
def tuned():
    return tune(*noisy(400, 0))


def test_metrics_on_paper():
    report = measure(
        "a a a b b c".split(), "a a b b d b".split(), [0.95, 0.95, 0.55, 0.55, 1, 0.55]
    )
    assert (report.documents, report.accuracy, report.baseline) == (6, 0.5, 0.5)
    assert report.classes == {
        "a": (1, 2 / 3, 0.8, 3),
        "b": (1 / 3, 0.5, 0.4, 2),
        "c": (0, 0, 0, 1),
        "d": (0, 0, 0, 0),
    }
    assert report.macro_f1 == pytest.approx(1.2 / 4)
    assert report.calibration_error == pytest.approx(((2.9 - 2) + (1.65 - 1)) / 6)


def test_mistakes_come_most_confident_first_even_when_all_round_to_one():
    model = TextClassifier().fit(["tea", "milk"], ["a", "b"])
    report = evaluate(model, ["tea " * n for n in (100, 1, 300, 200)], ["b"] * 4, mistakes=3)
    assert [mistake.position for mistake in report.mistakes] == [2, 3, 0]


def test_many_classes_get_a_list_in_place_of_a_matrix():
    assert len(str(measure(range(500), [0] * 500)).split("\n\n")[-1].splitlines()) == 31


@pytest.mark.filterwarnings("ignore:many classes")
@pytest.mark.parametrize("model", MODELS, ids=name)
@tries(20)
@given(
    random_corpora(min_size=3),
    st.integers(2, 5),
    st.sampled_from([{}, {"max_features": 3}, {"min_df": 2}]),
)
def test_cross_validation_equals_refitting(model, corpus, folds, pruning):
    texts, labels = [f"{text} only{i} tea" for i, text in enumerate(corpus[0])], corpus[1]
    blank = TextClassifier(**model, **pruning)
    report = cross_validate(blank, texts, labels, folds)
    assert not hasattr(blank, "classes_")
    for i, fold in enumerate(report.folds):
        others = [(t, c) for t, c, f in zip(texts, labels, report.folds) if f != fold]
        refitted = blank.fit(*zip(*others))
        assert report.probabilities[i] == refitted.classify(texts[i]).probabilities
        assert [report.predictions[i]] == refitted.predict([texts[i]])


@pytest.mark.parametrize("weighting", ["count", "tfidf"])
def test_cross_validation_tokenizes_once(weighting):
    calls = []
    model = TextClassifier(weighting=weighting, tokenizer=lambda t: calls.append(t) or t.split())
    cross_validate(model, iter(POSTS.texts), iter(POSTS.labels), folds=3)
    assert len(calls) == 6


def test_splits_are_stratified_seeded_and_keep_copies_together():
    texts, labels = [f"text {i}" for i in range(100)], ["a"] * 80 + ["b"] * 20
    folds = assign_folds(texts, labels, 5, seed=0)
    assert Counter(zip(labels, folds)) == {
        (c, f): labels.count(c) / 5 for c in "ab" for f in range(5)
    }
    assert folds == assign_folds(texts, labels, 5, seed=0) != assign_folds(texts, labels, 5, seed=1)
    texts, labels = texts + [text.upper() for text in texts], labels * 2
    folds = assign_folds(find_copies(texts, labels).keys, labels, 5, seed=0)
    _, (held_out, their_labels) = hold_out(texts, labels, 0.25)
    assert folds[:100] == folds[100:] and {text.upper() for text in held_out} <= set(held_out)
    assert Counter(their_labels) == {"a": 40, "b": 10}


def test_holding_out_leaves_each_label_a_document_to_train_on():
    train, test = hold_out(["tea", "milk", "ale"], ["a", "b", "b"], 0.9)
    assert (train[1], test[1]) == (["a", "b"], ["b"])
    with pytest.raises(ValueError, match="too few"):
        hold_out(["tea", "milk"], ["a", "b"], 0.9)


def unlearnable(size):
    """Texts of random words, with random labels."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghij", k=5)) for _ in range(400)]
    return [" ".join(rng.sample(words, 9)) for _ in range(size)], rng.choices("ab", k=size)


@pytest.mark.parametrize(
    "form", ["#{n} {text}", "{text} [ref AB{n}]", "{rt}{text}", "{text}{mark}", "{text} {footer}"]
)
def test_near_copies_do_not_make_noise_look_learnable(form):
    rows, rng = [], random.Random(1)
    for text, label in zip(*unlearnable(80)):
        for copy in range(3):
            parts = {"rt": "RT " * copy, "mark": "!" * copy, "footer": "sent by phone" * (copy > 0)}
            rows.append((form.format(text=text, n=rng.randrange(999), **parts), label))
    texts, labels = zip(*rows)
    train, test = hold_out(texts, labels, 0.4)
    assert TextClassifier().fit(*train).score(*test) < 0.7
    assert cross_validate(TextClassifier(), texts, labels, 3).accuracy < 0.7
    tuning = tune(texts, labels, nbsvm=False).tuning_
    assert tuning.accuracy < 0.7 and tuning.standard_error > 0.05 and "near copies" in str(tuning)


def test_a_long_footer_does_not_make_all_texts_copies():
    texts, labels = unlearnable(100)
    footer = " ".join(f"legal{letter}{other}" for letter in "abcdef" for other in "abcdef")
    assert len(set(find_copies([f"{text} {footer}" for text in texts], labels).keys)) == 100


@pytest.mark.parametrize("judge", [cross_validate, learning_curve, alpha_curve])
def test_a_tuned_model_is_not_judged_by_its_settings_alone(tuned, judge):
    with pytest.raises(ValueError, match="tuned.*get_params"):
        judge(tuned, *noisy(40, 0))


def test_each_threshold_says_how_many_unlearned_texts_it_turns_away():
    model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
    report = evaluate(model, ["tea tea tea", "tea", "zebra", "warm tea"], ["a", "x", "x", "x"])
    assert [report.turned_away(p) for p in (0, 0.5, 0.7, 0.85)] == [0, 1, 2, 3]
    assert "2 of 3" in str(report) and report.as_dict()["coverage"][-1]["turned_away"] == 2


def test_calibration_cures_overconfidence(tuned):
    train, test = noisy(400, 0), noisy(3000, 1)
    assert evaluate(TextClassifier().fit(*train), *test).calibration_error > 0.2
    for model in tuned, calibrate(TextClassifier(variant="bernoulli"), *train):
        assert evaluate(model, *test).calibration_error < 0.06


def test_a_calibrated_model_agrees_with_itself_and_survives_saving(tuned):
    texts = [*noisy(50, 2)[0], "", "∅"]
    loaded = TextClassifier.from_json(tuned.to_json())
    assert loaded.predict_proba(texts) == tuned.predict_proba(texts)
    assert loaded.tuning_ == tuned.tuning_
    for text, label, row in zip(texts[:50], tuned.predict(texts), tuned.predict_proba(texts)):
        why = tuned.explain(text)
        assert label == row.index(max(row)) == why.label == tuned.classify(text, max(row)).label
        assert tuned.classify(text, min_confidence=max(row) + 1e-9).label is None
        assert why.margin == pytest.approx(math.log(row[label] / row[why.runner_up]))
        assert f"{max(row):.5f}" in str(tuned.show_work(text))
    shares = [noisy(400, 0)[1].count(label) / 400 for label in range(3)]
    assert tuned.predict_proba([""])[0] == pytest.approx(shares)


def test_tune_shows_its_choice_and_is_repeatable(tuned):
    best, *others = tuned.tuning_.trials
    assert best.params.items() - {("k", best.params.get("k"))} <= tuned.get_params().items()
    assert best.score >= max(trial.score for trial in others) - tuned.tuning_.standard_error
    assert tune(*POSTS).to_json() == tune(*map(iter, POSTS)).to_json()


def test_learning_keeps_a_calibration(tuned):
    model, more = TextClassifier.from_json(tuned.to_json()), (["brand new words"], [7])
    assert model.partial_fit(*more).calibration_.offsets.keys() == {0, 1, 2, 7}
    assert sum(model.classify("brand new").probabilities.values()) == pytest.approx(1)
    assert TextClassifier(**tuned.get_params()).fit(*more).merge(tuned).to_json() == model.to_json()
    assert model.unlearn(*more).to_json() == tuned.to_json()
    one, other = (calibrate(model, *noisy(30, seed)) for seed in (3, 4))
    with pytest.warns(UserWarning, match="calibrations differ"):
        assert one.merge(other).calibration_ is None
    with pytest.warns(UserWarning, match="fit starts afresh"):
        assert other.fit(*more).calibration_ is None


@pytest.mark.parametrize(
    "texts, labels",
    [
        (["tea"], ["a"]),
        (["warm tea", "cold milk"], ["a", "b"]),
        (["warm tea", "cold milk"] * 30, ["a", "b"] * 30),
        (["warm tea", "green tea", "cold milk", "goat milk", "ale"], list("aabbc")),
    ],
)
@pytest.mark.parametrize("metric", ["accuracy", "macro_f1"])
def test_tune_on_almost_nothing(texts, labels, metric):
    assert tune(texts, labels, metric=metric).predict(texts) == labels


def test_copies_do_not_make_noise_look_learnable():
    chance = random.Random(0)
    texts, labels = noisy(150, 0)[0], chance.choices("ab", k=150)
    model = tune(texts * 4, labels * 4)
    assert model.tuning_.trials[0].score < 0.7
    assert sum(map(max, model.predict_proba(noisy(100, 1)[0]))) / 100 < 0.7


@pytest.mark.slow
def test_tuning_for_macro_f1_finds_more_of_a_rare_class():
    train, test = noisy(600, 0, (12, 1)), noisy(3000, 1, (12, 1))
    plain, balanced = (evaluate(tune(*train, metric=m), *test) for m in ("accuracy", "macro_f1"))
    assert plain.accuracy > plain.baseline - 0.01
    assert (
        balanced.classes[1].recall > plain.classes[1].recall and balanced.macro_f1 > plain.macro_f1
    )


def test_flipped_labels_are_the_top_suspects():
    texts = [f"{'tea cup' if i % 2 else 'milk cow'} n{i}" for i in range(100)]
    labels = [i % 2 if i not in (7, 20, 33) else 1 - i % 2 for i in range(100)]
    assert {s.position for s in suspect_labels(TextClassifier(), texts, labels)} == {7, 20, 33}


@pytest.mark.parametrize("longest, published", [(1, 77.9), (2, 79.0)])
def test_wang_and_mannings_figures(corpora, longest, published):
    files = sorted((corpora / "as-published").glob("rt-polarity.*"))
    model = TextClassifier(weighting="binary", tokenizer=str.split, ngram_range=(1, longest))
    report = cross_validate(model, *zip(*read_examples(*files, encoding="cp1252")))
    assert 100 * report.accuracy == pytest.approx(published, abs=0.8)


@pytest.mark.filterwarnings("ignore:many classes")
@pytest.mark.parametrize("learn", [tune, lambda *data: calibrate(TextClassifier(), *data)])
def test_a_class_that_is_too_small_to_hold_out_is_not_punished(learn):
    model = learn(["the a0", "the a1", "the a2", "red wine"], ["a", "a", "a", "wine"])
    assert model.predict(["red wine"]) == ["wine"]
    texts, labels = noisy(300, 0)
    model = learn([*texts, "red wine glass"], [*labels, 9])
    assert model.predict(["red wine glass"]) == [9]


def test_small_classes_get_a_warning_whose_advice_works(recwarn):
    with pytest.warns(UserWarning, match="too low; pass folds=2"):
        cross_validate(TextClassifier(), list("abcd"), list("xxyy"))
    assert cross_validate(TextClassifier(), list("abcd"), list("xxyy"), folds=2).accuracy == 0.5
    assert not recwarn
    with pytest.warns(UserWarning, match="too little to calibrate on"):
        calibrate(TextClassifier(), list("abcd"), list("xxyy"))


def payments(size, seed, shops=12, skew=0):
    """Bank rows that differ only in the shop and the reference. Each shop has one label."""
    rng, names = random.Random(seed), unlearnable(shops)[0]
    chosen = rng.choices(range(shops), [(n + 1) ** -skew for n in range(shops)], k=size)
    texts = [f"CARD PAYMENT TO {names[n][:11]} REF {rng.randrange(10**6)}" for n in chosen]
    return texts, [f"c{n % 6}" for n in chosen]


@pytest.mark.parametrize("shops, skew", [(6, 0), (12, 0), (40, 1)])
def test_the_report_holds_for_new_rows_of_the_same_templates(shops, skew):
    train, new_rows = payments(400, 0, shops, skew), payments(500, 1, shops, skew)
    model = tune(*train)
    report = evaluate(model, *new_rows)
    assert model.tuning_.accuracy == pytest.approx(report.accuracy, abs=0.04)
    assert report.accuracy > 0.95 and report.calibration_error < 0.05
    assert cross_validate(TextClassifier(), *train).accuracy > 0.9
    assert len(hold_out(*train)[1][0]) == pytest.approx(80, abs=4)


def test_templates_that_share_their_labels_can_be_held_out():
    texts = [f"{start} {n}" for n in range(200) for start in ("error 404 on host", "status 500 at")]
    assert len(hold_out(texts, ["a", "a", "b", "b"] * 100)[1][0]) == 80


def test_holding_out_says_when_copies_are_the_cause():
    with pytest.raises(ValueError, match="400 documents, of which only 4 differ"):
        hold_out(["tea", "ale", "milk", "rum"] * 100, list("aabb") * 100)


def test_one_row_teaches_a_new_label_among_templates():
    (texts, labels), new = payments(360, 0), "CARD PAYMENT TO PAWS VETS REF 4411"
    assert tune([*texts, new], [*labels, "pets"]).predict([new]) == ["pets"]
    assert tune(texts, labels).partial_fit([new], ["pets"]).predict([new]) == ["pets"]


@pytest.mark.parametrize("length", [None, 27], ids=["references differ", "exact copies"])
def test_a_rows_copies_vouch_for_its_label(length):
    texts, labels = payments(300, 0, shops=40)
    labels[7] = "c0" if labels[7] != "c0" else "c1"
    model = TextClassifier(**suspect_settings(texts, labels))
    suspects = suspect_labels(model, [text[:length] for text in texts], labels)
    assert [suspect.position for suspect in suspects] == [7]


def test_a_report_leads_with_the_accuracy_on_the_learned_labels():
    model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
    report = evaluate(
        model, ["tea", "milk", "warm", "cold", *["rum"] * 4], "a b a a x x x x".split()
    )
    assert (report.learned_accuracy, report.learned_baseline, report.accuracy) == (
        0.75,
        0.75,
        0.375,
    )
    first = next(line for line in str(report).splitlines() if "accuracy" in line)
    assert "learned labels" in first and "0.7500" in first
    assert evaluate(model, ["rum"], ["x"]).as_dict()["learned_accuracy"] is None


def test_where_rows_repeat_the_report_has_a_figure_for_each_kind():
    texts, labels = payments(300, 0, shops=30)
    model = tune([text[:27] for text in texts], labels)
    report = str(model.tuning_)
    assert model.tuning_.accuracy < 0.4 and model.tuning_.repeat_accuracy > 0.97
    assert "that are new: 0." in report and "on repeats" in report and "no better" not in report
    assert TextClassifier.from_json(model.to_json()).tuning_ == model.tuning_
    assert "follow a template" in str(tune(texts, labels).tuning_)


def test_a_text_that_has_two_labels_equally_often_gets_about_a_half():
    texts, labels = payments(120, 0, shops=22)
    texts, labels = [text[16:27] for text in texts] + ["Big Store"] * 20, labels + ["c0", "c1"] * 10
    for seed in range(4):
        probabilities = tune(texts, labels, seed=seed).classify("Big Store").probabilities
        assert probabilities["c0"] == pytest.approx(0.5, abs=0.13)
