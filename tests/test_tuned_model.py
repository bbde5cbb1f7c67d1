"""The model that `tune` gives: live counts, and SVM weights that fade."""

import copy
import json
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import arithmetic, tries

from naivebow import ModelFileError, TextClassifier, evaluate, tune
from naivebow.bayes import log_scores
from naivebow.bayes.stacking import UNFITTED_SCORE
from naivebow.bow import dot
from naivebow.classifier import restored
from naivebow.engine.backend import Backend
from naivebow.engine.learned import Learned
from naivebow.engine.learning import learn
from naivebow.engine.settings import DEFAULTS, Settings
from naivebow.examples import CHINA, POSTS
from naivebow.tuning import sample
from naivebow.tuning.terms import PAIRS, SUBWORDS, chosen_terms
from naivebow.tuning.terms import WORDS as WORDS_ALONE


def echoing(size, seed, labels="abc"):
    """One word tells the class. Another comes with five echoes and often lies, so counts err."""
    chance, rows = random.Random(seed), []
    for n in range(size):
        label = chance.choice(labels)
        loud = label if chance.random() < 0.5 else chance.choice("abc")
        echoes = " ".join(f"{loud}echo{i}" for i in range(6))
        rows.append((f"{label}{chance.randrange(12)} {echoes} only{seed}x{n}", label))
    return [text for text, _ in rows], [label for _, label in rows]


TRAIN, MORE, TEST = echoing(150, 0), echoing(30, 1, "abcd"), echoing(300, 2)
WORDS = {"ngram_range": (1, 1)}


@pytest.fixture(scope="module", params=["normalized", "sublinear", "binary"])
def original(request):
    model = tune(*TRAIN, weighting=request.param, **WORDS)
    assert model.table_.stacking.weights
    return model


@pytest.fixture
def tuned(original):
    return copy.deepcopy(original)


def test_svm_weights_mend_the_counts_unless_they_are_turned_off():
    corrected, counted = tune(*TRAIN, **WORDS), tune(*TRAIN, nbsvm=False, **WORDS)
    assert corrected.score(*TEST) > counted.score(*TEST) + 0.05
    assert evaluate(corrected, *TEST).calibration_error < 0.1
    for model in counted, tune(*TRAIN, variant="multinomial"):
        assert not model.table_.stacking.weights


@tries(25)
@given(st.randoms(use_true_random=False))
def test_the_order_of_learning_makes_no_difference(original, chance):
    at_once, in_turn = copy.deepcopy(original).partial_fit(*MORE), copy.deepcopy(original)
    for text, label in chance.sample(list(zip(*MORE)), 30):
        in_turn.partial_fit([text], [label]).predict([text])
    assert in_turn.to_json() == at_once.to_json()
    assert in_turn.predict_proba(TEST[0][:9]) == at_once.predict_proba(TEST[0][:9])
    assert in_turn.unlearn(*MORE).to_json() == original.to_json()


def test_the_order_of_the_training_texts_makes_no_difference():
    by_label = zip(*sorted(zip(*TRAIN), key=lambda row: row[1]))
    assert tune(*by_label).to_json() == tune(*TRAIN).to_json()


def test_a_new_label_is_learned_and_takes_little_from_the_others(tuned):
    before, new = tuned.score(*TEST), [f"d{n} decho{n % 3} dword" for n in range(40)]
    tuned.partial_fit(new[:30], ["d"] * 30)
    assert tuned.predict(new[30:]) == ["d"] * 10 and tuned.score(*TEST) > before - 0.02


def test_a_wrong_label_can_be_put_right():
    texts, labels = [*TRAIN[0], "b1 secret words of mine"], [*TRAIN[1], "a"]
    model = tune(texts, labels, **WORDS)
    assert model.predict(texts[-1:]) == ["a"]
    assert "secret" not in model.unlearn(texts[-1:], ["a"]).to_json()
    assert model.partial_fit(texts[-1:], ["b"]).predict(texts[-1:]) == ["b"]


def test_a_label_that_is_unlearned_leaves_the_file(tuned):
    tuned.unlearn(*zip(*(row for row in zip(*TRAIN) if row[1] == "c")))
    assert '"c"' not in tuned.to_json()
    assert TextClassifier.from_json(tuned.to_json()).classes_ == ["a", "b"]


def test_an_interrupted_unlearning_keeps_the_weights(tuned, original, monkeypatch):
    def interrupted(*both, subtract=Learned.subtract):
        subtract(*both)
        raise KeyboardInterrupt

    monkeypatch.setattr(Learned, "subtract", interrupted)
    with pytest.raises(KeyboardInterrupt):
        tuned.unlearn(*zip(*(row for row in zip(*TRAIN) if row[1] == "c")))
    assert tuned.to_json() == original.to_json()


def test_merging_is_learning_or_is_refused(tuned, original):
    counted = TextClassifier(**tuned.get_params()).fit(*MORE)
    merged = {tuned.merge(counted).to_json(), counted.merge(tuned).to_json()}
    assert merged == {copy.deepcopy(tuned).partial_fit(*MORE).to_json()}
    tuned.unlearn(TRAIN[0][:5], TRAIN[1][:5])
    assert tuned.merge(original).table_.stacking.weights == original.table_.stacking.weights
    other = tune(*TEST, **{k: v for k, v in tuned.get_params().items() if k != "variant"})
    with pytest.raises(ValueError, match="cannot merge.*--no-tune"):
        tuned.merge(other)


def by_the_formula(model, vector):
    """The formula at the top of stacking.py, written out."""
    counts, stacking = model.lesson_.counts, model.table_.stacking
    log_priors = [math.log(N / total) for N, total in model.lesson_.priors.values()]
    if not (known := counts.vocabulary & vector.keys()):
        return log_priors
    (a, b, p), trust = stacking.coefficients(counts.documents), stacking.trust(counts.documents)
    scores = []
    for c, bayes, prior in zip(counts.labels, log_scores(model.lesson_, vector), log_priors):
        svm = dot(vector, stacking.weights.get(c, {})) + stacking.biases.get(c, 0)
        svm = trust[c] * svm + (1 - trust[c]) * UNFITTED_SCORE
        scores.append((a * (bayes - prior) + b * svm) / len(known) ** stacking.damping + p * prior)
    return scores


def test_the_quick_scores_are_the_lessons_through_writes(tuned):
    texts = [*TEST[0][:20], "a1 a1 a1 zebra", ""]
    for write, rows in [(tuned.partial_fit, MORE), (tuned.unlearn, [own[:9] for own in TRAIN])]:
        tuned.predict(texts)
        write(*rows)
        for text, scores in zip(texts, tuned.predict_joint_log_proba(texts)):
            vector = Backend().vectorizer(tuned.weighting)(tuned.analyze(text))
            plain = by_the_formula(tuned, vector)
            assert scores == pytest.approx(plain, abs=1e-9)
        assert tuned.predict(texts[:1]) == [tuned.classify(texts[0]).label]


def test_it_shows_its_work(tuned):
    text = "a1 becho1 becho1 zebra"
    why, [scores] = tuned.explain(text), tuned.predict_joint_log_proba([text])
    assert why.margin == pytest.approx(sorted(scores)[-1] - sorted(scores)[-2])
    assert why.baseline + sum(weight for _, weight in why.evidence) == pytest.approx(why.margin)
    board = tuned.show_work(text)
    assert "SVM weights" in str(board) and f"{why.probability:.5f}" in str(board)
    for first, *others in filter(None, arithmetic(board)):
        assert others == pytest.approx([first] * len(others), rel=1e-3, abs=1e-3)
    assert "SVM 权重" in tuned.show_work(text, "zh").markdown() and "w(a)" in str(
        tuned.show_table()
    )
    assert all(term[0] == label for label, top in tuned.top_terms(3).items() for term, _ in top)
    with pytest.raises(ValueError, match="no exact scores"):
        tuned.exact_scores(text)


def test_it_saves_pickles_and_compacts(tuned):
    expected, small = tuned.predict_proba(TEST[0]), tuned.compact(1100)
    copies = TextClassifier.from_json(tuned.to_json()), pickle.loads(pickle.dumps(tuned))
    assert all(own.predict_proba(TEST[0]) == expected for own in (*copies, tuned.compact()))
    assert small.compacted_ == "approximate" and small.score(*TEST) > tuned.score(*TEST) - 0.05
    assert TextClassifier.from_json(small.to_json()).predict(TEST[0]) == small.predict(TEST[0])


def test_a_file_with_a_stray_weight_is_refused(tuned, monkeypatch):
    tuned.table_.stacking.weights["a"]["zebra"] = 1.0
    with pytest.raises(ModelFileError, match="has not counted"):
        TextClassifier.from_json(tuned.to_json())


def test_threads_see_it_before_or_after_a_write(tuned):
    texts = TEST[0][:20]
    states = [tuned.predict_proba(texts), tuned.partial_fit(*MORE).predict_proba(texts)]
    with ThreadPoolExecutor(3) as threads:
        answers = [threads.submit(tuned.predict_proba, texts) for _ in range(100)]
        for _ in range(10):
            tuned.unlearn(*MORE).partial_fit(*MORE)
    assert all(answer.result() in states for answer in answers)


def test_what_tuning_gave_comes_back_with_its_settings(tuned, original):
    tuned.alpha = 7
    with pytest.warns(UserWarning, match="tuned for other settings"):
        tuned.predict(["a1"])
    assert tuned.calibration_ is None
    tuned.alpha = original.alpha
    assert tuned.to_json() == original.to_json()


def test_past_the_limit_a_sample_chooses_and_all_are_counted(monkeypatch, command):
    for name, value in {"MAX_TEXTS": 100, "MIN_TEXTS": 10, "MAX_BYTES_WAITING": 99}.items():
        monkeypatch.setattr(sample, name, value)
    rows = sorted([*zip(*echoing(700, 3)), ("a rare one", "z")] * 2, key=lambda row: row[1])
    piped = "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows)
    assert "on 200 held-out texts" in command("train - -o m.json", piped.encode()).stdout
    model = TextClassifier.load("m.json")
    counted = TextClassifier(**model.get_params()).fit(*zip(*rows))
    assert model.lesson_.counts.terms == counted.lesson_.counts.terms
    assert model.score(*TEST) > 0.6
    assert model.table_.stacking.sizes == counted.lesson_.counts.documents  # So nothing has faded.
    assert tune(*zip(*rows[::-1])).lesson_.counts.terms == counted.lesson_.counts.terms
    assert tune(*zip(*rows[::-1])).calibration_ == model.calibration_


@pytest.mark.parametrize("corpus", [CHINA, POSTS])
def test_too_few_texts_give_the_textbooks_model(command, save, corpus):
    save("label,text\n" + "".join(f"c{label},{text}\n" for text, label in zip(*corpus)))
    assert "textbook's model" in command("train data.csv -o m.json").stdout
    expected = TextClassifier().fit(*corpus).predict_proba(corpus.texts)
    for model in TextClassifier.load("m.json"), tune(*corpus):
        assert model.predict_proba(corpus.texts) == expected


def test_train_needs_no_flag_and_its_model_goes_on_learning(command, save):
    save("label,text\n" + "".join(f"{label},{text}\n" for text, label in zip(*TRAIN)))
    report = command("train data.csv -o m.json").stdout
    assert report.startswith("accuracy on 150") and "with SVM weights" in report and " KB" in report
    assert "SVM" not in command("train data.csv --no-nbsvm -o n.json").stdout
    assert command("learn m.json - --as d", b"quite new words\n" * 5).returncode == 0
    assert command("predict m.json", "quite new words\n\nжук\n".encode()).stdout == "d\n\n\n"
    assert command("explain m.json 'quite new'").stdout.startswith("d (P")
    assert "--no-tune" in command("merge m.json n.json -o both.json").stderr


def test_what_was_fitted_on_a_few_texts_fades():
    rng = random.Random(0)
    model = tune(TRAIN[0][:30], rng.choices("abc", k=30))  # These labels teach nothing.
    more = echoing(3000, 4)
    plain = TextClassifier().fit(*more)
    assert model.partial_fit(*more).score(*TEST) > plain.score(*TEST) - 0.02


def test_a_class_that_was_nearly_empty_can_grow():
    new = [f"d{n % 12} a{n % 12} decho0 decho1 new{n}" for n in range(80)]
    model = tune([*TRAIN[0], "d0 hello"], [*TRAIN[1], "d"]).partial_fit(new[:60], ["d"] * 60)
    assert model.predict(new[60:]) == ["d"] * 20


def test_a_label_leaves_the_file_of_a_model_with_no_svm_weights():
    model = tune(*TRAIN, nbsvm=False)
    model.unlearn(*zip(*(row for row in zip(*TRAIN) if row[1] == "c")))
    assert '"c"' not in model.to_json() + model.compact().to_json()


@pytest.fixture(scope="module")
def shop():
    rows = [(f"refund my {thing}, please?", "money") for thing in "order fee card bill".split()]
    rows += [(f"{thing} delivered late!", "post") for thing in "parcel box letter gift".split()]
    rows += [("电影好看", "film"), ("这部电影很好", "film")]
    return tune(*zip(*((f"{hi} {t}", c) for t, c in rows for hi in ("hi", "hello", "dear shop"))))


def test_chinese_gets_each_character_and_each_pair_once(shop):
    terms = ["电", "影", "好", "看", "<s> 电", "电影", "影好", "好看", "看 </s>"]
    assert shop.analyze("电影好看") == terms
    assert "##ดีมา" in shop.analyze("ดีมาก")


def test_a_user_sees_words(shop):
    why = shop.explain("refunded refunds zzz")
    assert why.label == "money" and [term for term, _ in why.evidence] == ["refunded", "refunds"]
    assert why.baseline + sum(weight for _, weight in why.evidence) == pytest.approx(why.margin)
    assert "zzz" in why.ignored and "##" not in str(why) + str(shop.top_terms(100))


@pytest.mark.parametrize("text", ["xqzvb wkrtp?", "यह क्या है?", "?!", ", !"])
def test_punctuation_alone_gets_no_label(shop, text):
    assert shop.classify(text).label is None
    assert shop.predict_proba([text]) == shop.predict_proba([""])


def test_the_size_takes_the_subwords_first_and_then_the_pairs():
    texts = ["the quick brown fox jumps over the lazy dog again"] * 10
    chosen = [chosen_terms(texts, size, 2, {}) for size in (50_000, 400_000, 1_000_000)]
    assert chosen == [SUBWORDS, PAIRS, WORDS_ALONE]


def test_the_report_says_what_could_not_be_judged():
    singles = [(f"question {n} about thing{n}", f"q{n}") for n in range(150)]
    tuning = tune(*zip(*zip(*TRAIN), *singles)).tuning_
    assert (tuning.held_out, tuning.unjudged) == (150, 0.5)
    assert "50% of the rows could not be judged" in str(tuning)


def test_a_class_of_copies_is_judged_too():
    texts, rng = echoing(100, 5)[0], random.Random(0)
    words = [" ".join(f"w{rng.randrange(99)}x" for _ in range(5)) for _ in texts]
    tuning = tune(words[:90] + words[90:] * 9, ["usual"] * 90 + ["rare"] * 90).tuning_
    assert tuning.held_out == 180 and not tuning.unjudged and tuning.accuracy < 0.7
    assert tuning.repeat_accuracy > 0.9 and "no better than the baseline" not in str(tuning)
    assert "no better than the baseline" in str(tune(words[:90], ["a", "b"] * 45).tuning_)


def test_learn_says_what_is_still_wrong_and_when_to_train_again(command, save):
    tune(*TRAIN).save("m.json")
    save(f"label,text\nb,{TRAIN[0][TRAIN[1].index('a')]}\nd,quite new words\n")
    report = command("learn m.json data.csv").stdout
    assert "learned 2 texts; 1 of them still" in report and "doubled" not in report
    save("label,text\n" + "".join(f"{label},{text}\n" for text, label in zip(*TEST)))
    report = command("learn m.json data.csv").stdout
    assert "doubled" in report and len(report.splitlines()) <= 6
    assert "learned since training  302 documents" in command("inspect m.json").stdout


KOREAN = ["재미있었어요", "좋았다 tea", "지루했습니다", "별로 milk"], ["good", "good", "bad", "bad"]


def with_version_2(texts, labels):
    """A model with subwords, as release 3.0 made it."""
    settings = Settings.checked({**DEFAULTS, "subwords": True, "tokenizer_version": 2})
    model = restored(TextClassifier, learn([(texts, labels)], settings.analyzer(), settings))
    return TextClassifier.from_json(model.to_json())


def test_a_korean_word_shares_subwords_with_its_other_forms():
    why = TextClassifier(subwords=True).fit(*KOREAN).explain("좋았어")
    assert why.label == "good" and [term for term, _ in why.evidence] == ["좋았어"]


def test_a_stored_korean_model_keeps_its_own_subwords():
    old = with_version_2(*KOREAN).partial_fit(["최고였어요"], ["good"])
    assert old.analyze("좋았어") == ["좋았어", "##<좋았어", "##좋았어>"]
    assert [term for term, _ in old.explain("재미있었네").evidence] == ["재미있었네"]
    with pytest.raises(ValueError, match="tokenizer_version, 2 against 3"):
        old.merge(TextClassifier(subwords=True).fit(*KOREAN))


@pytest.mark.parametrize("old_is_korean", [True, False])
def test_versions_merge_where_only_one_model_has_korean(old_is_korean):
    english = ["warm teas"], ["good"]
    old = with_version_2(*(KOREAN if old_is_korean else english))
    new = TextClassifier(subwords=True).fit(*(english if old_is_korean else KOREAN))
    expected = copy.copy(old if old_is_korean else new).partial_fit(*english).to_json()
    assert old.merge(new).to_json() == new.merge(old).to_json() == expected


@pytest.mark.parametrize(
    "step",
    [
        lambda model: model.relabel({}),
        lambda model: model.relabel({"a": "z"}).relabel({"z": "a"}),
        copy.deepcopy,
        copy.copy,
        lambda model: pickle.loads(pickle.dumps(model)),
        lambda model: model.merge(TextClassifier(**model.get_params()).fit(*MORE)).unlearn(*MORE),
    ],
)
@pytest.mark.filterwarnings("ignore:this model was tuned for other settings")
def test_what_waits_for_its_settings_outlives_other_steps(tuned, original, step):
    tuned.alpha = 7
    tuned.predict(["a1"])
    tuned = step(tuned)
    assert tuned.tuning_ is None and json.loads(tuned.to_json())["tuned"] is None
    tuned.alpha = original.alpha
    assert tuned.to_json() == original.to_json()


def test_the_calibration_is_only_for_reading(tuned):
    with pytest.raises(AttributeError):
        tuned.calibration_ = tuned.calibration_


def test_a_model_that_has_unlearned_its_tuned_labels_merges_with_its_copy(tuned, original):
    tuned.partial_fit(["red wine"], ["d"]).unlearn(*TRAIN)
    assert tuned.merge(copy.copy(tuned)).classes_ == ["d"]
    expected = copy.copy(original).partial_fit(["red wine"], ["d"]).to_json()
    assert tuned.merge(original).to_json() == expected


def opinions(size, seed):
    """Two classes that share all their words, and only lean to different ones."""
    rng, rows = random.Random(seed), []
    for n in range(size):
        words = [f"w{round(rng.gauss(60 * (n % 2), 90))}".replace("-", "m") for _ in range(8)]
        rows.append((" ".join(words), "ab"[n % 2]))
    return rows


@pytest.mark.parametrize("at_first", [0, 1, 10])
def test_a_label_that_was_missing_or_rare_can_be_taught(at_first):
    rows, test = opinions(1200, 0), list(zip(*opinions(1000, 1)))
    first, second = rows[::2], rows[1::2]
    model = tune(*zip(*first, *second[:at_first]), **WORDS).partial_fit(*zip(*second[at_first:]))
    assert model.score(*test) > TextClassifier().fit(*zip(*rows)).score(*test) - 0.03


def test_a_label_can_be_taught_after_all_the_others_were_joined():
    rows, test = opinions(1200, 0), list(zip(*opinions(1000, 1)))
    model = tune([text for text, _ in rows[::2]], ["x", "y"] * 300, **WORDS)
    model.relabel({"x": "a", "y": "a"}).partial_fit(*zip(*rows[1::2]))
    assert model.score(*test) > TextClassifier().fit(*zip(*rows)).score(*test) - 0.03
