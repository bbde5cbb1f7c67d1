import csv
import gzip
import json
import pickle
import random
import threading
from itertools import combinations
from pathlib import Path

import pytest
from strategies import HAS_FAST, without_columns

from naivebow import (
    ModelFileError,
    NotFittedError,
    TextClassifier,
    TextTagger,
    evaluate,
    read_examples,
)
from naivebow.tagger import classifier_of

FIXTURES = Path(__file__).parent / "fixtures"
PHRASES = {
    "account": ["cannot login", "password reset", "profile locked"],
    "billing": ["refund please", "charged twice", "invoice wrong"],
    "delivery": ["parcel late", "courier lost it", "tracking stuck"],
}
ROWS = [
    *((f"{hi} {p}", [tag]) for tag in PHRASES for p in PHRASES[tag] for hi in ("hi", "help,")),
    *(
        (f"{one} and {other}", [a, b])
        for a, b in combinations(PHRASES, 2)
        for one, other in zip(PHRASES[a], PHRASES[b])
    ),
    *((f"hi thanks {word}", []) for word in ("all", "team", "again")),
]
TEXTS, TAGS = map(list, zip(*ROWS))
BOTH = "invoice wrong and parcel late, tracking stuck"
QUERIES = ["password reset", BOTH, "hi thanks", "zzz", ""]
ANSWERS = [["account"], ["delivery", "billing"], [], [], []]


@pytest.fixture
def tagger():
    return TextTagger().fit(TEXTS, TAGS)


def test_a_few_dozen_texts_are_enough(tagger):
    assert tagger.predict(QUERIES) == ANSWERS and tagger.tags_ == sorted(PHRASES)
    assert TextTagger().fit(iter(TEXTS), map(iter, TAGS)).to_json() == tagger.to_json()


def test_scores_top_and_threshold(tagger):
    [scores] = tagger.scores([BOTH])
    assert list(scores) == ["delivery", "billing", "account"]
    assert scores["delivery"] > scores["billing"] > tagger.threshold_ > scores["account"]
    assert tagger.predict([BOTH], top=3) == tagger.predict([BOTH], threshold=-9) == [list(scores)]
    assert tagger.predict([BOTH], threshold=scores["billing"]) == [["delivery"]]
    assert tagger.predict([BOTH, "zzz"], threshold=-9, top=1) == [["delivery"], []]


def test_a_repeated_tag_counts_once_and_the_order_not_at_all(tagger):
    assert TextTagger().fit(TEXTS, [own[::-1] * 2 for own in TAGS]).to_json() == tagger.to_json()


def test_a_tag_with_one_text_or_with_all_of_them():
    tagger = TextTagger().fit([*TEXTS, "legal threat"], [*TAGS, ["legal"]])
    assert tagger.predict(["legal threat"], top=1) == [["legal"]]
    assert TextTagger().fit(TEXTS, [["all"]] * len(TEXTS)).predict(["hi"]) == [["all"]]
    assert TextTagger().fit(["tea"], [[7]]).predict(["tea"]) == [[7]]


def test_the_threshold_is_chosen_on_texts_that_were_not_learned():
    """Nothing can be learned of these tags, so the best is to give both to every text."""
    texts = [f"text w{n}" for n in range(200)]
    tagger = TextTagger().fit(texts * 2, [["ab"[n % 2]] for n in range(200)] * 2)
    assert evaluate(tagger, ["text x", "text y"], [["a"], ["b"]]).recall >= 0.5
    assert tagger.threshold_ < 0 < min(max(row.values()) for row in tagger.scores(texts))


@pytest.mark.parametrize(
    "texts, tag_lists",
    [
        (["late parcel", "refund me", "reset password"], [["post"], ["money"], ["login"]]),
        (["my late parcel", "my refund"], [["post"], ["money"]]),
        (["late parcel", "late refund", "hello"], [["post"], ["money", "post"], []]),
        ([f"the word{n}" for n in range(30)], [[n] for n in range(30)]),
    ],
)
def test_a_few_texts_get_their_own_tags(texts, tag_lists):
    assert list(map(sorted, TextTagger().fit(texts, tag_lists).predict(texts))) == tag_lists


def stories(size, seed, shares):
    """Long texts. Each names most topics in passing, and its own topic several times."""
    chance = random.Random(seed)
    topics = chance.choices(range(len(shares)), shares, k=size)
    words = [f"topic{n}" for n in range(len(shares))]
    texts = [
        " ".join([*[words[n]] * chance.randint(1, 6), *chance.choices(words, k=len(words))])
        + "".join(f" filler{chance.randrange(200)}" for _ in range(30))
        for n in topics
    ]
    return texts, [[n] for n in topics]


def test_long_texts_use_their_counts():
    train, test = stories(300, 0, [1, 1, 1]), stories(300, 1, [1, 1, 1])
    tagger, sets = (
        TextTagger(ngram_range=(1, 1), **given).fit(*train)
        for given in ({}, {"weighting": "normalized"})
    )
    assert "sublinear" in repr(tagger)
    assert evaluate(tagger, *test).micro_f1 > evaluate(sets, *test).micro_f1 + 0.1


def test_the_order_of_the_rows_makes_no_difference_and_the_metric_is_saved(tagger):
    rows = random.Random(0).sample(ROWS, len(ROWS))
    assert TextTagger().fit(*zip(*rows)).to_json() == tagger.to_json()
    saved = TextTagger(metric="macro_f1").fit(TEXTS, TAGS).to_json()
    assert TextTagger.from_json(saved).metric == "macro_f1"


def test_ten_texts_with_a_word_in_common_get_their_own_tags():
    rows = [(f"{text} case {n}", tags) for n, (text, tags) in enumerate(ROWS[1:27:3])]
    texts, tag_lists = zip(*rows)
    given = TextTagger().fit(texts, tag_lists).predict(texts)
    assert tuple(map(sorted, given)) == tag_lists


def test_tags_can_be_renamed_but_not_joined(tagger):
    before = tagger.scores([BOTH])[0]
    assert tagger.relabel({"billing": "money"}).scores([BOTH])[0]["money"] == before["billing"]
    with pytest.raises(ValueError, match="cannot join.*train again"):
        tagger.relabel({"money": "account"})
    assert tagger.tags_ == ["account", "delivery", "money"]


def test_an_explanation_has_words_and_no_subwords(tagger):
    why = tagger.explain("refunded invoices")
    assert why.tag == "billing" and {term for term, _ in why.evidence} == {"refunded", "invoices"}
    assert why.baseline + sum(weight for _, weight in why.evidence) == pytest.approx(why.margin)


@pytest.mark.slow
def test_the_threshold_can_aim_for_macro_f1(command, save):
    train, test = (stories(500, seed, [20, 20, 1, 1, 1]) for seed in (0, 1))
    save("".join(json.dumps({"text": t, "tags": c}) + "\n" for t, c in zip(*train)), "a.jsonl")
    assert command("train a.jsonl --tags --metric macro_f1 -o m.json").returncode == 0
    macro, micro = TextTagger(metric="macro_f1").fit(*train), TextTagger().fit(*train)
    assert TextTagger.load("m.json").threshold_ == macro.threshold_ < micro.threshold_
    assert evaluate(macro, *test).macro_f1 > evaluate(micro, *test).macro_f1


@pytest.mark.parametrize("seed", range(4))
def test_holding_out_leaves_every_tag_to_be_learned(command, save, seed):
    rows = [*ROWS, *((f"odd {n}", [f"rare{n}"]) for n in range(6))]
    save("".join(json.dumps({"text": t, "tags": c}) + "\n" for t, c in rows), "a.jsonl")
    command(f"train a.jsonl --tags --holdout 0.3 --seed {seed} -o m.json")
    assert set(TextTagger.load("m.json").tags_) == {tag for _, tags in rows for tag in tags}


@pytest.mark.parametrize(
    "tag_lists, cause",
    [
        (["billing", "account"], r"tag_lists\[0\] is 'billing'.*list of tags"),
        ([["a"], None], r"tag_lists\[1\] is None"),
        ([["a"], {"b": 1}], "list of tags"),
        ([["a"], [1]], r"in tag_lists\[1\]"),
        ([["a"]], "2 texts and 1 lists"),
        ([[], []], "no text has a tag"),
        ([[0, 1, 0], [1, 1, 0]], "table of 0 and 1"),
        ("ab", "tag_lists"),
        ({("a",), ("b",)}, "texts and tags cannot be paired"),
    ],
)
def test_bad_tags_are_named_and_change_nothing(tagger, tag_lists, cause):
    before = tagger.to_json()
    with pytest.raises(ValueError, match=cause):
        tagger.fit(["tea", "milk"], tag_lists)
    assert tagger.to_json() == before


def test_other_mistakes(tagger):
    with pytest.raises(NotFittedError):
        TextTagger().predict(["tea"])
    for call, cause in [
        (lambda: tagger.predict("one text"), "texts"),
        (lambda: tagger.predict(["tea"], top=-1), "top"),
        (lambda: tagger.predict(["tea"], threshold=float("nan")), "threshold"),
        (lambda: tagger.explain("tea", "legal"), "not one of the tags"),
        (lambda: TextTagger(variant="bernoulli").fit(TEXTS, TAGS), "only NBSVM"),
        (lambda: TextClassifier().fit(TEXTS, TAGS), "TextTagger"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize("tag", [*PHRASES, None])
def test_an_explanation_adds_up_to_the_score(tagger, tag):
    why, [scores] = tagger.explain(f"{BOTH} zzz", tag), tagger.scores([f"{BOTH} zzz"])
    assert why.tag == (tag or "delivery") and why.is_given == (why.tag != "account")
    total = why.baseline + sum(weight for _, weight in why.evidence)
    assert total == pytest.approx(scores[why.tag] - tagger.threshold_) == why.margin
    assert "zzz" in why.ignored and why.tag in str(why).split("\n")[0]


def test_the_lesson_gives_the_same_tagger_as_its_twin(tagger, copied):
    assert HAS_FAST
    copied.append("bayes/nbsvm.py", "EDITED = True")
    program = f"import naivebow; t = naivebow.TextTagger().fit({TEXTS}, {TAGS})"
    result = copied.run("-c", f"{program}; print(t.to_json())")
    plain = TextTagger.from_json(result.stdout)
    assert "nbsvm.py" in result.stderr and plain.threshold_ == pytest.approx(tagger.threshold_)
    for ours, theirs in zip(plain.scores(QUERIES), tagger.scores(QUERIES)):
        assert ours == pytest.approx(theirs)


def test_compacting_meets_a_budget(tagger, tmp_path):
    tagger.compact(1200).save(tmp_path / "small.json.gz")
    small = TextTagger.load(tmp_path / "small.json.gz")
    assert (tmp_path / "small.json.gz").stat().st_size <= 1200
    assert len(gzip.compress(tagger.to_json().encode())) > 1500
    assert small.predict(QUERIES) == ANSWERS and small.threshold_ == tagger.threshold_


def test_a_function_is_passed_again():
    saved = TextTagger(tokenizer=str.split).fit(TEXTS, TAGS).to_json()
    assert TextTagger.from_json(saved, tokenizer=str.split).predict(QUERIES[:1]) == ANSWERS[:1]
    with pytest.raises(ModelFileError, match="tokenizer"):
        TextTagger.from_json(saved)


def test_each_class_refuses_the_others_file(tagger, tmp_path):
    tagger.save(tmp_path / "tagger.json")
    with pytest.raises(ModelFileError, match="TextTagger"):
        TextClassifier.load(tmp_path / "tagger.json")
    for file in "format1-count.json", "format2-nbsvm.json":
        with pytest.raises(ModelFileError, match="TextClassifier"):
            TextTagger.load(FIXTURES / file)


def test_format_3_and_its_pickle_still_open():
    saved = (FIXTURES / "format3-tagger.json").read_text("utf-8")
    unpickled, scores = pickle.loads((FIXTURES / "tagger-1.2.pickle").read_bytes())
    assert json.loads(saved)["version"] == 3
    for tagger in TextTagger.from_json(saved), unpickled, pickle.loads(pickle.dumps(unpickled)):
        weights = classifier_of(TextTagger.from_json(tagger.to_json())).lesson_.counts.terms
        assert weights == {c["label"]: c["terms"] for c in json.loads(saved)["classes"]}
        assert tagger.predict(QUERIES) == ANSWERS
        assert tagger.scores([BOTH])[0] == pytest.approx(scores, abs=1e-12)


@pytest.mark.parametrize("version", [5, 6])
def test_later_formats_still_open(version):
    assert TextTagger.load(FIXTURES / f"format{version}-tagger.json").predict(QUERIES) == ANSWERS


def test_threads_see_the_old_tagger_or_the_new(tagger):
    shouted = [[tag.upper() for tag in own] for own in TAGS]
    done, seen = threading.Event(), set()

    def predict():
        while not done.is_set():
            seen.add(repr(tagger.predict(QUERIES)))

    threads = [threading.Thread(target=predict) for _ in range(2)]
    for thread in threads:
        thread.start()
    for tags in shouted, TAGS, shouted:
        tagger.fit(TEXTS, tags)
    done.set()
    for thread in threads:
        thread.join()
    assert seen and seen <= {repr(ANSWERS), repr(ANSWERS).upper()}
    assert repr(tagger.predict(QUERIES)) == repr(ANSWERS).upper()


def test_the_report_by_hand(tagger):
    """It gives account; delivery and billing; and nothing."""
    report = evaluate(tagger, QUERIES[:3], [["account", "legal"], ["billing"], []])
    assert (report.precision, report.recall, report.precision_at_1) == (2 / 3, 2 / 3, 1 / 2)
    assert report.micro_f1 == pytest.approx(2 / 3) and report.macro_f1 == 1 / 2
    assert (report.tags["delivery"].precision, report.tags["legal"].recall) == (0, 0)


def test_real_comments(corpora):
    train, test = (
        zip(*read_examples(corpora / "more" / f"goemotions.{part}.jsonl.gz", tags=True))
        for part in ("train", "test")
    )
    report = evaluate(TextTagger().fit(*train), *test)
    assert report.micro_f1 > 0.545 and report.macro_f1 > 0.40


def table(between, cell=", ".join):
    return f"text{between}tags\n" + "".join(f'"{t}"{between}"{cell(own)}"\n' for t, own in ROWS)


FILES = {
    "commas.csv": table(","),
    "semicolons.csv": table(";", ";".join),
    "bars.tsv": table("\t", " | ".join),
    "chinese.csv": table(",", "、".join),
    "pandas.csv": table(",", repr),
    "titled.csv": "Tickets of May\n\n" + table(",").replace("text,tags", "TEXT,Tags"),
    "lists.jsonl": "".join(json.dumps({"text": t, "tags": own}) + "\n" for t, own in ROWS),
    "lists.json": json.dumps([{"labels": own, "text": t} for t, own in ROWS]),
    "fasttext.txt": "".join(f"{''.join(f'__label__{g} ' for g in own)}{t}\n" for t, own in ROWS),
}


@pytest.mark.filterwarnings("ignore:.*as a title")
@pytest.mark.parametrize("name", FILES)
def test_every_way_to_write_tags_gives_the_same_tagger(command, save, tagger, name):
    path = save(FILES[name], name)
    assert list(read_examples(path, tags=True)) == ROWS
    assert command(f"train {name} --tags -o m.json").returncode == 0
    assert without_columns(Path("m.json").read_bytes()) == without_columns(tagger.to_json())
    assert "--tags" in command(f"train {name} -o other.json").stderr


@pytest.fixture
def run(command, save, tagger):
    save(FILES["commas.csv"])
    save("\n".join(QUERIES[:4]), "new.txt")
    tagger.save("m.json")
    return command


def test_predict(run):
    assert run("predict m.json new.txt").stdout == "account\ndelivery\tbilling\n\n\n"
    assert run("predict m.json new.txt --threshold 9 --otherwise no").stdout == "no\n" * 4
    lines = run("predict m.json new.txt --json --top 1").stdout.splitlines()
    assert json.loads(lines[1])["tags"] == ["delivery"] and len(json.loads(lines[1])["scores"]) == 1
    run("predict m.json new.txt -o out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["tags"] for row in rows] == ["account", "delivery, billing", "", ""]


def test_the_commands_that_read_a_tagger(run):
    report = json.loads(run("evaluate m.json data.csv --json --html page.html").stdout)
    assert report["micro_f1"] == report["tags"]["billing"]["recall"] == 1
    assert "precision at 1" in Path("page.html").read_text("utf-8")
    assert run("explain m.json 'parcel late' --tag billing").stdout.startswith("not tagged billing")
    assert "threshold" in run("inspect m.json").stdout
    assert "micro_f1" in run("compact m.json data.csv -o small.json.gz --max-bytes 1200").stdout
    assert run("predict small.json.gz new.txt").stdout == run("predict m.json new.txt").stdout
    assert "micro F1" in run("train data.csv --tags --holdout 0.2 -o other.json").stdout


@pytest.mark.parametrize(
    "line, cause",
    [
        ("learn m.json data.csv", "is a tagger"),
        ("unlearn m.json data.csv", "is a tagger"),
        ("merge m.json m.json -o m.json", "is a tagger"),
        ("suspects data.csv --model m.json", "is a tagger"),
        ("predict m.json new.txt --min-confidence 0", "use --threshold"),
        ("explain m.json tea --show-work", "use --tag"),
        ("evaluate m.json data.csv --mistakes 3", "is for a classifier"),
        ("train data.csv --tags --no-tune -o m.json", "always a tuned NBSVM"),
    ],
)
def test_what_does_not_apply_says_why(run, tagger, line, cause):
    result = run(line)
    assert result.returncode == 1 and cause in result.stderr
    assert Path("m.json").read_text("utf-8") == tagger.to_json()
