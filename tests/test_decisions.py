"""The likeliest labels, the cheapest one, and answering only when sure."""

import copy
import pickle
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naivebow import TextClassifier, cross_validate, evaluate, measure
from naivebow.evaluation import page

MODEL = TextClassifier().fit(["tea tea warm", "milk tea", "ale warm ale"], ["a", "b", "c"])
texts = st.lists(st.sampled_from(["tea", "milk", "ale", "warm", "zebra"]), max_size=6).map(" ".join)


def test_top_is_in_order_and_the_answer_is_still_a_pair():
    answer = MODEL.classify("milk milk tea")
    label, probabilities = answer
    assert answer.top(9) == [(c, probabilities[c]) for c in "bac"] and label == "b"
    assert answer.top(1) == answer.top(2)[:1] and answer == (label, probabilities)
    with pytest.raises(ValueError, match="n must be"):
        answer.top(-1)


def test_top_ranks_labels_whose_probability_rounds_to_0():
    answer = MODEL.classify("ale " * 2000)
    for each in answer, pickle.loads(pickle.dumps(answer)), copy.copy(answer):
        assert each.top(3) == [("c", 1), ("b", 0), ("a", 0)]


@given(
    texts.filter(lambda text: text.replace("zebra", "").strip()),
    st.dictionaries(st.sampled_from("ab"), st.integers(0, 100)),
)
def test_the_answer_has_the_least_expected_cost(text, costs):
    label, probabilities = MODEL.classify(text, costs=costs)
    risks = {c: sum(costs.get(k, 1) * p for k, p in probabilities.items() if k != c) for c in "abc"}
    assert risks[label] == pytest.approx(min(risks.values()))
    assert probabilities == MODEL.classify(text).probabilities
    report = evaluate(MODEL, [text] * 3, list("abc"), costs=costs)
    assert report.cost == sum(costs.get(k, 1) for k in "abc" if k != label)


@pytest.mark.parametrize(
    "costs, cause",
    [
        ({"A": 2}, "one of 'a', 'b', 'c'; got 'A'"),
        ({"a": -1}, "cost of 'a'"),
        ({"a": float("nan")}, "cost of 'a'"),
        ([1, 2, 3], "a dict"),
        (dict.fromkeys("abc", 0), "every cost 0"),
    ],
)
def test_bad_costs(costs, cause):
    with pytest.raises(ValueError, match=cause):
        MODEL.classify("tea", costs=costs)


@given(st.lists(st.tuples(texts, st.sampled_from("abc")), min_size=1, max_size=8))
def test_coverage_is_what_min_confidence_would_do(rows):
    report = evaluate(MODEL, *zip(*rows))
    everything, *others = report.coverage
    assert everything == (0, 1, report.accuracy)
    for threshold, share, accuracy in others:
        answers = [(MODEL.classify(text, threshold).label, label) for text, label in rows]
        right = [answer == label for answer, label in answers if answer]
        assert (share, accuracy) == (len(right) / len(rows), sum(right) / len(right))


def test_coverage_is_printed_and_plotted():
    report = measure("a a b b".split(), "a a b a".split(), [0.99, 0.9, 0.6, 0.55])
    assert {row.threshold: row[1:] for row in report.coverage}[0.6] == (0.75, 1)
    assert "0.9               0.5000    1.0000" in str(report)
    assert report.as_dict()["coverage"][-1] == {"threshold": 0.99, "answered": 0.25, "accuracy": 1}
    assert 'aria-label="accuracy, answered"' in page.render(report, MODEL, "")
    assert measure(["a"], ["a"]).coverage == []
    assert cross_validate(MODEL, ["tea", "tea 1", "ale", "ale 2"], list("aacc"), 2).coverage


@given(st.lists(st.tuples(texts, st.sampled_from("abc")), min_size=1, max_size=12))
def test_the_table_of_thresholds_is_what_min_confidence_would_do(rows):
    def marks(threshold):
        answers = [(MODEL.classify(text, threshold).label, label) for text, label in rows]
        return [answer == label for answer, label in answers if answer]

    report = evaluate(MODEL, *zip(*rows * 50))
    for accuracy, row in report.thresholds().items():
        if row:
            assert marks(row.threshold) == marks(report.threshold_for(accuracy))
            assert row.answered == len(marks(row.threshold)) / len(rows)
            assert row.accuracy > accuracy


@pytest.mark.parametrize("wanted", [0.8, 0.9, 0.95])
def test_a_threshold_holds_on_new_texts_nine_times_in_ten(wanted):
    """Confidences are even from 0.5 to 1, and honest. So above t, (t + 1) / 2 are right."""
    chance, found = random.Random(0), []
    for _ in range(100):
        confidences = [chance.uniform(0.5, 1) for _ in range(300)]
        answers = [int(chance.random() < p) for p in confidences]
        found.append(measure([1] * 300, answers, confidences).threshold_for(wanted))
    missed = [t for t in found if t is not None and (max(t, 0.5) + 1) / 2 < wanted]
    assert len(missed) <= 10
    assert wanted > 0.8 or found.count(None) < 5


def test_thresholds_are_printed():
    report = measure(list("aabb") * 30, list("aaba") * 30, [0.99, 0.9, 0.60123, 0.6004] * 30)
    assert "90%                   0.601    0.7500" in str(report)
    assert report.as_dict()["thresholds"][0]["threshold"] == 0.601
    assert "none" in str(measure(["a"], ["a"], [0.9]))
    with pytest.raises(ValueError, match="from 0 to 1"):
        report.threshold_for(90)


def test_a_report_pickled_by_release_1_1_keeps_its_coverage():
    report = measure("a a b b".split(), "a a b a".split(), [0.99, 0.9, 0.6, 0.55])
    old, state = object.__new__(type(report)), dict(vars(report))
    del state["_confidences"]
    reached = Counter([(0.99, True), (0.9, True), (0.6, True), (0.5, False)])
    old.__setstate__({**state, "_reached": reached})
    assert old.coverage == report.coverage


def test_out_of_scope_needs_no_glue(command, save):
    save("".join(f"tea\twarm tea {n}\nmilk\tcold milk {n}\n" for n in range(20)), "intents.tsv")
    command("train intents.tsv -o m.json")
    line, asked = "predict m.json --min-confidence 0.8 --otherwise oos", b"tea\nzebra\ntea milk\n"
    result = command(line, asked)
    assert (result.stdout, result.stderr) == ("tea\noos\noos\n", "")
    assert command(line + " --json", asked).stdout.count('"label": "oos"') == 2
    assert command("predict m.json --otherwise oos", b"tea\nzebra\n").stdout == "tea\noos\n"


def test_the_page_shows_the_answer_that_the_costs_gave():
    report = evaluate(MODEL, ["milk"], ["b"], mistakes=1, costs={"a": 1000})
    assert "labelled b, but answered a because of the costs" in page.render(report, MODEL, "")
