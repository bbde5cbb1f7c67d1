"""Each exercise, done rightly and in each wrong way, as a learner would write it."""

import doctest
import json
import math
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from answers import RIGHT, written
from strategies import anchors, arithmetic, slow

from naivebow import check
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.quiz import make_quiz
from naivebow.tools.course.starter import starter_file

ROOT = Path(__file__).parent.parent
IDF, P = (
    "math.log((documents + 1) / (df + 1)) + 1",
    "(n + alpha) / (total + alpha * vocabulary_size)",
)
EACH = "(words.count(t) + 1) / (len(words) + len(vocabulary))"
COIN, BOOK = "(n + alpha) / (documents + 2 * alpha)", "(n + alpha) / (total + alpha * 2)"
LOGS = "math.log(prior) + sum(x * math.log(likelihoods[t]) for t, x in bag.items())"
PRODUCT = "prior * math.prod(likelihoods[t] ** x for t, x in bag.items())"
SET = "{token for tokens in documents for token in tokens}"
WRONG = [
    ("vocabulary", "repeats kept", SET, f"[{SET[1:-1]}]"),
    ("vocabulary", "not sorted", f"sorted({SET})", f"sorted({SET})[::-1]"),
    ("set_of_words", "a bag", "{token: 1 for", "{token: tokens.count(token) for"),
    ("bag_of_words", "a set", "Counter(tokens)", "Counter(set(tokens))"),
    ("bag_of_words", "shares", "Counter(tokens)", "{t: tokens.count(t) / len(tokens) for t in tokens}"),
    ("idf", "log10", IDF, IDF.replace("log", "log10")),
    ("idf", "log2", IDF, IDF.replace("log", "log2")),
    ("idf", "idf not smoothed", IDF, "1 + math.log(documents / df)"),
    ("idf", "idf half smoothed", IDF, "1 + math.log(documents / (1 + df))"),
    ("idf", "no + 1", IDF, IDF[:-4]),
    ("idf", "textbook idf", IDF, "math.log10(documents / df)"),
    ("idf", "rounded", IDF, f"round({IDF}, 4)"),
    ("idf", "no return", f"return {IDF}", IDF),
    ("unit", "sum for length", "math.sqrt(sum(x * x for", "(sum(x for"),
    ("unit", "no root", "math.sqrt(", "("),
    ("prior", "equal priors", "labels.count(label) / len(labels)", "1 / len(set(labels))"),
    ("prior", "smoothed prior", "labels.count(label) / len(labels)", "(labels.count(label) + 1) / len([*labels, *{*labels}])"),
    ("likelihood", "alpha ignored", P, "(n + 1) / (total + vocabulary_size)"),
    ("likelihood", "not smoothed", P, "n / total"),
    ("likelihood", "alpha above only", P, "(n + alpha) / (total + vocabulary_size)"),
    ("likelihood", "+ 2 for + V", P, "(n + alpha) / (total + 2 * alpha)"),
    ("likelihood", "+ 2 for + V", P, "(n + alpha) / (total + 2)"),
    ("likelihood", "+ 2 for + V", P, "(n + 1) / (total + 2)"),
    ("likelihood", "V forgotten", P, "(n + alpha) / (total + alpha)"),
    ("likelihood", "V forgotten", P, "(n + alpha) / total"),
    ("likelihood", "only unseen words smoothed", P, f"n / total if n else {P}"),
    ("likelihood", "smoothed after dividing", P, "n / total + alpha / vocabulary_size"),
    ("likelihood", "smoothed twice", P, P.replace("alpha", "2 * alpha")),
    ("likelihoods", "smoothed twice", "+ 1) / (len(words)", "+ 2) / (len(words)"),
    ("likelihoods", "V of the class", "+ len(vocabulary)", "+ len(set(words))"),
    ("classify", "+ 2 for + V", "+ len(vocabulary)", "+ 2"),
    ("classify", "unseen words skipped", EACH, f"{EACH} if t in words else 1"),
    ("prior", "a count", "labels.count(label) / len(labels)", "labels.count(label)"),
    ("likelihoods", "dividing by documents", "(len(words) +", "(len(documents) +"),
    ("likelihoods", "dividing by documents", EACH, "(words.count(t) + 1) / (len(documents) + 2)"),
    ("likelihoods", "dividing by documents", EACH, "(sum(t in d for d in documents) + 1) / (len(documents) + 2)"),
    ("bernoulli", "absent words forgotten", "else 1 - p", "else 1"),
    ("bernoulli", "alpha ignored", COIN, "(n + 1) / (documents + 2)"),
    ("bernoulli", "+ V for + 2", COIN, "(n + alpha) / (documents + len(containing) * alpha)"),
    ("book_estimator", "alpha ignored", BOOK, "(n + 1) / (total + 2)"),
    ("book_estimator", "not smoothed", BOOK, "n / total"),
    ("book_estimator", "alpha above only", BOOK, "(n + alpha) / (total + 2)"),
    ("log_score", "underflow", LOGS, f"math.log({PRODUCT})"),
    ("log_score", "underflow", LOGS, f"math.log(s) if (s := {PRODUCT}) else -math.inf"),
    ("log_score", "log10", LOGS, LOGS.replace("log", "log10")),
    ("log_score", "prior forgotten", "math.log(prior) + ", ""),
    ("log_score", "a set", "x * math.log(", "math.log("),
    ("posteriors", "underflow", "s - max(log_scores)", "s"),
    ("posteriors", "overflow", "s - max(log_scores)", "s - min(log_scores)"),
    ("likelihoods", "not smoothed", EACH, "words.count(t) / len(words)"),
    ("posteriors", "logs divided", "math.exp(s - max(log_scores))", "s"),
    ("classify", "underflow", LOGS, PRODUCT),
    ("classify", "prior forgotten", "log_score(prior(label, labels),", "log_score(1,"),
    ("classify", "a set", "Counter(tokens)", "Counter(set(tokens))"),
]  # fmt: skip


@pytest.mark.parametrize("name", EXERCISES)
def test_a_right_answer_passes(name):
    assert repr(check(written(RIGHT)[name])) == f"{name}: ok"


@pytest.mark.parametrize("lang", ["en", slow("zh")])
@pytest.mark.parametrize(
    "name, mistake, right, wrong", WRONG, ids=[f"{w[0]}-{w[1]}" for w in WRONG]
)
def test_a_known_mistake_is_named_and_its_chapter_linked(name, mistake, right, wrong, lang):
    assert RIGHT.count(right) == 1
    result = check(written(RIGHT.replace(right, wrong))[name], lang=lang)
    assert (bool(result), result.mistake) == (False, mistake)
    assert all(part in str(result) for part in (result.call, result.got, result.chapter))
    page, anchor = result.chapter.split("#")
    assert anchor in anchors(ROOT / page) and ("可能的错误" in str(result)) == (lang == "zh")


@pytest.mark.slow
def test_scoring_unknown_words_is_named():
    def classify(documents, labels, tokens):
        V = len({token for document in documents for token in document})

        def score(label):
            own = Counter(t for d, c in zip(documents, labels) if c == label for t in d)
            logs = [math.log((own[t] + 1) / (sum(own.values()) + V)) for t in tokens]
            return math.log(labels.count(label)) + sum(logs)

        return max(sorted(set(labels)), key=score)

    assert check(classify).mistake == "unknown words scored"


def test_every_known_mistake_is_tried():
    known = {m.partition(", ")[0] for exercise in EXERCISES.values() for m in exercise.mistakes}
    assert known - {case[1] for case in WRONG} == {"unknown words scored"}


def test_the_numbers_of_a_failing_input_all_differ():
    result = check(lambda n, T, V, alpha: (n + alpha) / (T + alpha * V) + 1, "likelihood")
    assert len(set(re.findall(r"[\d.]+", result.call))) == 4


def test_the_smallest_failing_input_is_shown_and_an_unknown_mistake_gets_no_name():
    result = check(lambda df, documents: math.log((documents + 1) / (df + 1)) + 1 + (df > 2), "idf")
    assert result.mistake is None and int(re.findall(r"\d+", result.call)[1]) <= 6
    assert float(result.got) == pytest.approx(float(result.expected) + 1)


@pytest.mark.parametrize("answer", ["x", [1], {}, math.nan, 10**400, 1j, object()])
def test_an_answer_of_any_kind_fails_without_a_crash(answer):
    assert not any(check(lambda *given: answer, name) for name in EXERCISES)


def test_fractions_pass_and_changing_the_input_harms_nothing():
    assert check(lambda n, T, V, a: (n + Fraction(a)) / (T + Fraction(a) * V), "likelihood")
    assert check(lambda tokens: Counter(tokens.pop() for _ in tokens[:]), "bag_of_words")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_starters_examples_fail_at_first_and_pass_for_right_answers(lang):
    starter = written(starter_file(lang))
    for name in EXERCISES:
        for names, passes in (starter, False), (written(RIGHT), True):
            test = doctest.DocTestParser().get_doctest(starter[name].__doc__, names, name, None, 0)
            assert (not doctest.DocTestRunner().run(test, out=len).failed) == passes


def test_an_answer_that_calls_an_unwritten_one_names_it():
    names = written(RIGHT + "def prior(label, labels): raise NotImplementedError")
    assert repr(check(names["classify"])) == "classify: it calls prior, which is not written yet"
    assert repr(check(names["prior"])) == "prior: not written yet"


@pytest.mark.parametrize(
    "locale, flag, start",
    [
        ({"LANG": "zh_CN.UTF-8"}, "", "测验"),
        ({"LANG": "zh_TW"}, "--lang en", "Quiz"),
        ({"LANG": "zh_CN.UTF-8", "LC_ALL": "en_US.UTF-8"}, "", "Quiz"),
        ({"LANG": "de_DE.UTF-8", "LC_MESSAGES": "zh_SG"}, "", "测验"),
    ],
)
def test_the_commands_follow_the_locale(command, monkeypatch, locale, flag, start):
    for name, value in {"LC_MESSAGES": "", **locale}.items():
        monkeypatch.setenv(name, value)
    assert command(f"quiz {flag}").stdout.startswith(start)


def test_the_commands(python, tmp_path):
    def run(*arguments):
        return python("-m", "naivebow", *arguments)

    mine = tmp_path / "mine.py"
    assert run("exercises", "-o", mine).returncode == 0
    blank = run("check", mine)
    assert (blank.returncode, blank.stdout.count("not written yet")) == (1, len(EXERCISES))
    mine.write_text(RIGHT + "print('hello')")
    assert "left alone" in run("exercises", "-o", mine).stderr
    done = run("check", mine, "--json")
    assert (done.returncode, json.loads(done.stdout)["passed"], done.stderr) == (0, True, "hello\n")
    mine.write_text(RIGHT.replace(IDF, "1 / 0"))
    line, *_, total = run("check", mine, "--only", "idf").stdout.splitlines()
    assert "idf(1, 2) raised ZeroDivisionError" in line and total == "0 of 1 passed"
    assert run("check", mine, "--only", "likelihood").returncode == 0
    assert "no exercise 'tf'" in run("check", mine, "--only", "tf").stderr
    for source in "\ndef idf(:", "\nimport sys; sys.exit(0)":
        mine.write_text(source)
        broken = run("check", mine)
        assert (broken.returncode, broken.stderr.count("\n")) == (
            1,
            1,
        ) and "line 2" in broken.stderr
    problem, worked = (run("quiz", "--seed", 7, *more).stdout for more in ([], ["--answers"]))
    assert worked.startswith(problem) and "Verdict" in worked and "Verdict" not in problem


@pytest.mark.parametrize("seed", range(25))
def test_a_quizs_key_answers_its_problem(seed):
    (_, table, question), key = make_quiz(seed, "en")
    labels, texts = zip(*table.rows)
    tokens = re.search('"(.*)"', question)[1].split()
    label = written(RIGHT)["classify"]([text.split() for text in texts], labels, tokens)
    assert str(key).endswith(f"classified as {label}.") and "(0+1)" in str(key)
    assert sorted(arithmetic(key)[-4:])[-1][0] < 1 and len(" ".join(texts).split()) <= 15
    assert str(make_quiz(seed + 1, "en")[1]) != str(key)
    assert not re.search(
        "[a-z]{2}", "".join(map(str, make_quiz(seed, "zh")[0])).replace("alpha", "")
    )


def test_a_released_seed_keeps_its_problem():
    (_, table, question), _ = make_quiz(7, "en")
    assert '"train train train"' in question and table.rows[0][0] == "travel"


def test_counting_hits_does_not_solve_a_hard_quiz():
    wins = 0
    for seed in range(40):
        (_, table, question), key = make_quiz(seed, "en", "hard")
        tokens, (labels, texts) = re.search('"(.*)"', question)[1].split(), zip(*table.rows)
        label = written(RIGHT)["classify"]([text.split() for text in texts], labels, tokens)
        assert str(key).endswith(f"classified as {label}.") and len(set(tokens)) == 3
        hits = Counter(dict.fromkeys(sorted(labels), 0))
        hits.update(c for c, text in table.rows for word in text.split() if word in tokens)
        wins += int(hits.most_common(1)[0][0] == label)
    assert 10 < wins < 26


def test_a_new_quiz_says_how_to_get_it_again(python):
    first = python("-m", "naivebow", "quiz").stdout
    flags = re.search(r"\((--kind hard --seed \d+)\)", first)[1].split()
    assert python("-m", "naivebow", "quiz", *flags, "--answers").stdout.startswith(first)
