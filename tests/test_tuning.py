"""Tuning with settings that are held, and with a pool of unlabelled texts."""

import json
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from operator import mul
from string import ascii_lowercase

import pytest
from strategies import without_columns

from naivebow import TextClassifier, calibrate, tune
from naivebow.bayes import Counts, Multinomial, em
from naivebow.bayes.coefficients import TOGETHER, Example, Loss
from naivebow.bayes.stacking import Coefficients
from naivebow.engine.findings import Trial, Tuning


def topics(size, seed):
    """Three topics with many words each, so that a few texts show few of them."""
    chance = random.Random(seed)
    labels = ["abc"[i % 3] for i in range(size)]
    words = {
        c: ["".join(random.Random(f"{c}{n}").choices(ascii_lowercase, k=4)) for n in range(40)]
        for c in "abc"
    }
    texts = [" ".join(chance.choices(words[c], k=3)) + " the" for c in labels]
    return texts, labels


FEW, POOL, TEST = topics(12, 0), topics(300, 1)[0], topics(150, 2)


class Mine(Multinomial):
    pass


@pytest.mark.parametrize(
    "settings",
    [
        {"variant": "nbsvm", "min_df": 2},
        {"variant": "bernoulli"},
        {"variant": Mine},
        {"alpha": 0.7},
        {"weighting": "tfidf"},
        {"analyzer": "char_wb"},
        {"ngram_range": (1, 3), "max_features": 50},
        {"tokenizer": str.split},
        {"stop_words": "english"},
    ],
    ids=str,
)
@pytest.mark.parametrize("nbsvm", [False, True])
def test_given_settings_are_held(settings, nbsvm):
    shown = []
    model = tune(*topics(45, 0), nbsvm=nbsvm, progress=shown.append, **settings)
    assert {name: getattr(model, name) for name in settings} == settings
    assert model.calibration_ is not None
    for trial in *shown, *model.tuning_.trials:
        assert all(trial.params.get(name, value) == value for name, value in settings.items())


def test_an_unknown_setting_is_named():
    with pytest.raises(ValueError, match="no setting 'alfa'"):
        tune(*FEW, alfa=1)


@pytest.fixture(scope="module")
def pooled():
    return tune(*FEW, unlabelled=iter(POOL))


def test_the_pool_teaches_the_words_that_the_labels_lack(pooled):
    assert pooled.score(*TEST) > 0.95 > 0.8 > tune(*FEW).score(*TEST)
    assert "(expectation maximization) won" in str(pooled.tuning_)
    assert pooled.tuning_.standard_error > 0.05


def test_the_result_is_an_ordinary_model(pooled):
    text = TEST[0][0]
    for twin in TextClassifier.from_json(pooled.to_json()), pickle.loads(pickle.dumps(pooled)):
        assert twin.predict_proba([text]) == pooled.predict_proba([text])
        assert twin.tuning_ == pooled.tuning_
    why = pooled.explain(text)
    assert why.baseline + sum(x for _, x in why.evidence) == pytest.approx(why.margin)
    assert pooled.compact(2000).score(*TEST) > 0.9
    with pytest.raises(ValueError, match="cannot partial_fit.*pool.*train again"):
        pooled.partial_fit(*FEW)


def test_the_result_repeats(pooled):
    with ThreadPoolExecutor(2) as threads:
        assert tune(*FEW, unlabelled=POOL, executor=threads).to_json() == pooled.to_json()


def test_one_text_for_each_class_is_enough():
    one = topics(3, 0)
    model = tune(*one, unlabelled=POOL)
    assert model.score(*TEST) > tune(*one).score(*TEST) + 0.2
    assert "could not be tested" in model.tuning_.pool_verdict


def test_a_pool_that_is_behind_is_not_said_to_have_won():
    tuning = Tuning("accuracy", 50, [Trial({"unlabelled": 900}, 0.74), Trial({}, 0.78)])
    assert "won" not in tuning.pool_verdict and "0.740 with them, and 0.780" in tuning.pool_verdict


def test_a_pool_that_misleads_loses():
    chance = random.Random(0)
    texts = [f"{chance.choice(['tea', 'milk'])} {'yes' if i % 2 else 'no'}" for i in range(40)]
    pool = ["tea tea tea no", "yes milk milk", "tea green", "milk cold"] * 200
    pool += ["no yes tea", "no yes milk"] * 400
    model = tune(texts, [i % 2 for i in range(40)], unlabelled=pool)
    assert model.predict(["tea yes", "milk no"]) == [1, 0]


@pytest.mark.parametrize(
    "options, warning",
    [
        ({"unlabelled": []}, "no unlabelled texts"),
        ({"unlabelled": ["", " "]}, "no unlabelled texts"),
        ({"unlabelled": POOL, "variant": "bernoulli"}, "were not used"),
    ],
)
def test_a_pool_that_cannot_be_used_gives_plain_tuning(options, warning):
    with pytest.warns(UserWarning, match=warning):
        model = tune(*FEW, **options)
    assert model.to_json() == tune(*FEW, **{**options, "unlabelled": None}).to_json()


@pytest.mark.parametrize("pool, cause", [("tea", "is one str"), (["tea", 3], r"unlabelled\[1\]")])
def test_a_bad_pool(pool, cause):
    with pytest.raises(ValueError, match=cause):
        tune(*FEW, unlabelled=pool)


@pytest.mark.parametrize(
    "name, content",
    [
        ("pool.txt", "\n".join(POOL)),
        ("pool.csv", "id,note\n" + "".join(f"{i},{text}\n" for i, text in enumerate(POOL))),
        ("pool.jsonl.gz", "".join(json.dumps({"text": text}) + "\n" for text in POOL)),
    ],
    ids=["lines", "table", "json"],
)
def test_the_command_takes_any_file_that_predict_reads(command, save, pooled, name, content):
    save("note,team\n" + "".join(f"{text},{label}\n" for text, label in zip(*FEW)))
    path = save(content, name)
    result = command(f"train data.csv --text note --label team --unlabelled {name} -o m.json")
    assert (result.returncode, result.stderr) == (0, "")
    for said in (
        "standard error",
        "maximization) won",
        "cannot learn more",
        f"300 records from {name}",
    ):
        assert said in result.stdout
    assert without_columns((path.parent / "m.json").read_bytes()) == without_columns(
        pooled.to_json()
    )
    assert command(f"train data.csv --unlabelled {name} -o {name}").returncode == 1


def test_the_command_holds_settings(command, save):
    save("".join(f"{label}\t{text}\n" for text, label in zip(*topics(60, 0))), "a.tsv")
    assert "words, sublinear; " in command("train a.tsv --ngrams 1 --alpha 2 -o m.json").stdout
    assert TextClassifier.load("m.json").alpha == 2
    assert "cannot learn more" in command("train a.tsv --variant nbsvm --min-df 2 -o m.json").stdout
    assert TextClassifier.load("m.json").min_df == 2


@pytest.mark.parametrize("pool", [None, POOL])
@pytest.mark.parametrize(
    "settings, prior",
    [
        ({"fit_prior": True}, [0.5, 0.25, 0.25]),
        ({"fit_prior": False}, [1 / 3] * 3),
        ({"class_prior": (0.1, 0.2, 0.7)}, [0.1, 0.2, 0.7]),
    ],
)
def test_a_given_prior_is_held(settings, prior, pool):
    texts, labels = topics(18, 0)
    texts, labels = texts + topics(18, 1)[0][::3], labels + ["a"] * 6
    tuned = tune(texts, labels, unlabelled=pool, **settings)
    for model in tuned, calibrate(TextClassifier(**settings), texts, labels):
        assert settings.items() <= model.get_params().items()
        assert model.predict_proba([""])[0] == pytest.approx(prior)


def test_standard_em_counts_even_a_small_probability():
    labelled = Counts([{"tea": 99}, {"milk": 99}], ["a", "b"])
    counts = em.standard_em(labelled, [{"green": 1, "tea": 1}], alpha=1, rounds=1)
    assert counts.of("green", "b") == pytest.approx(0.1 / 101)


def test_a_pool_with_nothing_to_hold_out_is_not_called_calibrated(command, save):
    save("text,label\n" + "".join(f"{text},{label}\n" for text, label in zip(*topics(3, 0))))
    save("\n".join(POOL), "pool.txt")
    assert "not calibrated" in command("train data.csv --unlabelled pool.txt -o m.json").stdout
    command("compact m.json -o small.json")
    for name in "m.json", "small.json":
        assert json.loads(command(f"inspect {name} --json").stdout)["calibrated"] is False
        assert "not calibrated" in command(f"predict {name} pool.txt --min-confidence 0.9").stderr


@pytest.mark.parametrize(
    "texts, labels, settings, cause",
    [
        (
            [f"{w} {n}" for n in range(20) for w in ("tea", "ale")],
            "ab" * 20,
            {"min_df": 20},
            "min_df",
        ),
        ([f"tea {n}" for n in range(40)], "a" * 40, {}, "only one label"),
        (["tea", "ale", "milk", "rum"], "aabb", {}, "fewer than 20"),
        ([f"tea {n}" for n in range(26)], "abcdefghijklmnopqrstuvwxyz", {}, "a second text"),
    ],
)
def test_the_report_says_why_nothing_was_tested(texts, labels, settings, cause):
    saved = tune(texts, list(labels), **settings).to_json()
    assert cause in str(TextClassifier.from_json(saved).tuning_)


def test_an_error_in_a_variant_is_not_hidden():
    class Broken(Multinomial):
        def estimate(self, n, label):
            raise ValueError("my own mistake")

    with pytest.raises(ValueError, match="my own mistake"):
        tune(*topics(60, 0), variant=Broken)


def test_the_gradient_and_the_hessian_are_those_of_the_loss():
    rng = random.Random(0)
    examples = [
        Example(rng.randrange(4), *([rng.gauss(0, 1) for _ in range(4)] for _ in range(3)))
        for _ in range(9)
    ]

    def loss(point):
        total = sum(((x - m) / d) ** 2 / 2 for x, m, d in zip(point, *TOGETHER[:2]))
        for answer, *features in examples:
            odds = [math.exp(sum(map(mul, point, its_own))) for its_own in zip(*features)]
            total -= math.log(odds[answer] / sum(odds))
        return total

    def slope(function, point, j):
        up, down = ([x + h * (i == j) for i, x in enumerate(point)] for h in (1e-4, -1e-4))
        return (function(up) - function(down)) / 2e-4

    point = Coefficients(0.7, 1.1, 0.2)
    found = Loss(examples, TOGETHER, point)
    assert found.value == pytest.approx(loss(point))
    for j in range(3):
        assert found.gradient[j] == pytest.approx(slope(loss, point, j), abs=1e-5)
        row = [slope(lambda at, k=k: slope(loss, at, k), point, j) for k in range(3)]
        assert found.hessian[j] == pytest.approx(row, abs=1e-4)


@pytest.mark.parametrize("classes, alpha", [(2, 0.04), (10, 0.02), (20, 0.01), (100, 0.005)])
def test_more_classes_get_less_smoothing(classes, alpha):
    assert tune([f"w{n}x" for n in range(100)], [n % classes for n in range(100)]).alpha == alpha
