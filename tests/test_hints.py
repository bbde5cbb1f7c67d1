"""Mistakes that the checker does not list, and what it observes of them."""

import functools
import math
import pickle
import re
from decimal import Decimal

import pytest
from answers import RIGHT, written
from strategies import slow

from naivebow import bayes, bow, check
from naivebow.course.exercises import EXERCISES

OWN_V = """
    def score(c):
        own = [t for d, l in zip(documents, labels) if l == c for t in d]
        known = [t for t in tokens if any(t in d for d in documents)]
        V = len({t for d in documents for t in d})
        return PRIOR + sum(math.log(FACTOR) for t in known)
    return PICK(sorted(set(labels)), key=score)"""
PARTS = {
    "PRIOR": "math.log(labels.count(c) / len(labels))",
    "FACTOR": "(own.count(t) + 1) / (len(own) + V)",
    "PICK": "max",
}


def classifier(**changes):
    return re.sub("PRIOR|FACTOR|PICK", lambda match: {**PARTS, **changes}[match[0]], OWN_V)


COIN = "(n + alpha) / (documents + 2 * alpha)"
WORDS = "words = sum(documents, []); "
# An exercise, the body of a wrong answer, and some words of the hint that it should get.
WRONG = [
    ("vocabulary", "words = list(set(sum(documents, []))); return words.sort()", "gave None"),
    ("vocabulary", "return sorted(set(documents[0]))", "only its first item"),
    ("vocabulary", "return sorted(set(documents))", "unhashable"),
    ("vocabulary", "return sorted({c for d in documents for t in d for c in t})", "should not hold"),
    ("vocabulary", "return {t: 1 for d in documents for t in d}", "type dict"),
    ("set_of_words", "return set(tokens)", "type set"),
    ("set_of_words", "return dict.fromkeys(tokens, 0)", "Each result is 0"),
    ("set_of_words", "return dict.fromkeys(tokens)", "not a number"),
    ("set_of_words", "return {tokens[0]: 1}", "lacks"),
    ("bag_of_words", "bag = {}\n    for t in tokens: bag[t] += 1", "KeyError"),
    ("bag_of_words", "return {t: tokens.count(t) - 1 for t in tokens}", "minus 1"),
    ("bag_of_words", "return Counter(tokens[1:])", "lacked its first"),
    ("bag_of_words", "math.seen = getattr(math, 'seen', Counter()); math.seen.update(tokens); return math.seen", "changes between calls"),
    ("bag_of_words", "return {t: min(tokens.count(t), 2) for t in tokens}", "add up to 2"),
    ("idf", "return math.log((df + 1) / (documents + 1)) + 1", "times -1, plus 2"),
    ("idf", "return math.log((documents + 1) / (df + 1) + 1)", "has an idf of 1"),
    ("idf", "return math.log(documents + 1) / (df + 1) + 1", "has an idf of 1"),
    ("idf", "return math.log((documents + 1) / df) + 1", "df were 1 less"),
    ("idf", "return math.log(documents + 1) + 1", "df were 0"),
    ("unit", "return {t: x / max(vector.values()) for t, x in vector.items()}", "right proportion"),
    ("unit", "return [x / math.hypot(*vector.values()) for x in vector.values()]", "type list"),
    ("unit", "return {t: x * x / sum(y * y for y in vector.values()) for t, x in vector.items()}", "square of"),
    ("unit", "for t in vector: vector[t] /= math.hypot(*vector.values())\n    return vector", "changes its argument vector"),
    ("unit", "return {t: x / math.sqrt(sum(y ^ 2 for y in vector.values()) + 1) for t, x in vector.items()}", "has the length"),
    ("prior", "return labels.count(label)", "times len(labels)"),
    ("prior", "return labels.count(label) // len(labels)", "rounded down"),
    ("prior", "return (labels.count(label), len(labels))", "divide them"),
    ("prior", "return math.log(labels.count(label) / len(labels))", "natural logarithm"),
    ("prior", "return 100 * labels.count(label) / len(labels)", "times 100"),
    ("prior", "return labels.count('a') / len(labels)", "Changing label made no difference"),
    ("prior", "return labels.count(label) / len(set(labels))", "between 0 and 1"),
    ("prior", "return len([c for c in labels if c != label]) / len(labels)", "1 minus"),
    ("likelihood", "return n + alpha / total + alpha * vocabulary_size", "between 0 and 1"),
    ("likelihood", "return (n + alpha, total + alpha * vocabulary_size)", "divide them"),
    ("likelihood", "return (n + alpha) / (total + alpha + vocabulary_size)", "add up to"),
    ("likelihood", "return (n + 1) / (total + alpha * vocabulary_size)", "alpha is 1"),
    ("likelihood", "return (total + alpha * vocabulary_size) / (n + alpha)", "upside down"),
    ("likelihood", "return (n + alpha) / (totl + alpha * vocabulary_size)", "NameError"),
    ("likelihoods", WORDS + "return {t: (words.count(t) + 1) / (len(words) + len(set(words))) for t in vocabulary}", "add up to"),
    ("likelihoods", WORDS + "return {t: words.count(t) / len(words) for t in vocabulary}", "probability of 0"),
    ("likelihoods", WORDS + "return {t: (words.count(t) + 1) / (len(words) + len(vocabulary)) for t in words}", "lacks"),
    ("likelihoods", WORDS + "return {t: (words.count(t) + 1, len(words) + len(vocabulary)) for t in vocabulary}", "divide them"),
    ("bernoulli", f"return sum({COIN} if t in present else 1 - {COIN} for t, n in containing.items())", "add up to"),
    ("bernoulli", f"return math.prod({COIN} for t, n in containing.items())", "Changing present made no difference"),
    ("bernoulli", "return math.prod(n / documents if t in present else 1 - n / documents for t, n in containing.items())", "alpha were 0"),
    ("bernoulli", f"return sum(math.log({COIN} if t in present else 1 - {COIN}) for t, n in containing.items())", "natural logarithm"),
    ("book_estimator", "return (n + alpha) / (total + alpha)", "too large"),
    ("book_estimator", "return n + alpha / total + 2 * alpha", "between 0 and 1"),
    ("log_score", "return prior + sum(x * math.log(likelihoods[t]) for t, x in bag.items())", "plus (prior - ln(prior))"),
    ("log_score", "return math.log(prior) + sum(math.log(x * likelihoods[t]) for t, x in bag.items())", "one more"),
    ("log_score", "return math.log(prior) * sum(x * math.log(likelihoods[t]) for t, x in bag.items())", "never above 0"),
    ("log_score", "return math.log(prior) + sum(bag[t] * math.log(p) for t, p in likelihoods.items())", "KeyError"),
    ("log_score", "return prior * math.prod(likelihoods[t] ** x for t, x in bag.items())", "e to the power"),
    ("posteriors", "return [math.exp(s - max(log_scores)) for s in log_scores]", "add up to"),
    ("posteriors", "e = [math.exp(max(log_scores) - s) for s in log_scores]; return [x / sum(e) for x in e]", "other sign"),
    ("posteriors", "return max(log_scores)", "type float"),
    ("classify", classifier(FACTOR="(own.count(t) + 1) / (len(own) + len(set(own)))"), "every class has seen every word"),
    ("classify", classifier(PRIOR="labels.count(c) / len(labels)"), "equally many documents"),
    ("classify", classifier(FACTOR="own.count(t) / len(own)"), "needs a number above 0"),
    ("classify", classifier(FACTOR="(own.count(t) + 1) / V"), "equally many words"),
    ("classify", classifier(PICK="min"), "lowest score"),
    ("classify", classifier(PICK="(lambda cs, key: max([None, *cs], key=lambda c: key(c) if c else 0))"), "gave None"),
    ("classify", classifier(PICK="(lambda cs, key: max(map(key, cs)))"), "type float"),
    ("classify", "return max(sorted(set(labels)), key=labels.count)", "Changing tokens made no difference"),
]  # fmt: skip


def answer(name, body, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(f"{RIGHT}\ndef {name}({EXERCISES[name].parameters}):\n    {body.strip()}\n")
    names = {}
    exec(compile(path.read_text(), str(path), "exec"), names)
    return names[name]


@pytest.fixture(autouse=True)
def forget():
    yield
    vars(math).pop("seen", None)


@pytest.mark.parametrize("lang", ["en", slow("zh")])
@pytest.mark.parametrize("name, body, words", WRONG, ids=[f"{w[0]}-{w[2]}" for w in WRONG])
def test_a_hint_says_what_was_observed(name, body, words, lang, tmp_path):
    function = answer(name, body, tmp_path)
    result = check(function, lang=lang)
    assert not result and result.mistake != "no return" and len(result.call) < 200
    if lang == "en":
        assert words in " ".join(result.hints), result
    assert result.hints and all(hint in str(result) for hint in result.hints)
    assert all(re.search("[一-鿿]", hint) for hint in result.hints) == (lang == "zh")
    # The input is whole: it can be run again, and the right answer gives what was expected.
    right = eval(result.call, written(RIGHT))
    assert right == pytest.approx(eval(result.expected)) or right == eval(result.expected)


def test_an_exception_shows_the_learners_line_and_its_values(tmp_path):
    body = "share = n / total\n    return math.exp(math.log(share))"
    [hint, *_] = check(answer("likelihood", body, tmp_path)).hints
    assert "`return math.exp(math.log(share))`" in hint and hint.endswith("There, share = 0.")


def test_a_wrong_helper_is_named(tmp_path):
    names = written(RIGHT.replace("labels.count(label) / len(labels)", "1"))
    assert "your prior is wrong too" in check(names["classify"]).hints[0]


def test_an_underflow_is_shown_on_a_short_input_with_each_classs_score():
    logs = "math.log(prior) + sum(x * math.log(likelihoods[t]) for t, x in bag.items())"
    wrong = written(RIGHT.replace(logs, "prior * math.prod(likelihoods[t] ** bag[t] for t in bag)"))
    result = check(wrong["classify"])
    assert (
        len(result.call) < 120 and repr(eval(result.call, wrong)) == result.got != result.expected
    )
    assert len(re.findall(r"ln score\([abc]\) = .* = -\d+", str(result))) == 2


def test_nothing_particular_gives_no_hint():
    assert check(written(RIGHT)["likelihood"]).hints == ()
    result = check(lambda df, N: math.log((N + 1) / (df + 1)) + 1 + (0.5 if N > 99 else 0), "idf")
    assert not result and not any("Each result" in hint for hint in result.hints)


def test_a_result_is_still_eight_fields():
    result = check(lambda label, labels: labels.count(label), "prior")
    assert len(result) == 8 and hash(result) == hash(tuple(result)) and result.hints
    assert pickle.loads(pickle.dumps(result)).hints == result.hints


@pytest.mark.parametrize(
    "name, function",
    [
        ("vocabulary", lambda documents: iter(sorted({*sum(documents, [])}))),
        ("vocabulary", lambda documents: dict.fromkeys(sorted(sum(documents, []))).keys()),
        ("set_of_words", lambda tokens: dict.fromkeys(tokens, True)),
        ("prior", lambda label, labels: Decimal(labels.count(label)) / len(labels)),
        ("idf", functools.cache(lambda df, N: 1 + math.log1p(N) - math.log1p(df))),
        ("likelihood", lambda n, T, V, a: math.prod(bayes.smooth(n, T, a, V)) / (T + a * V) ** 2),
        ("posteriors", lambda logs: tuple(1 / sum(math.exp(t - s) for t in logs) for s in logs)),
    ],
)
def test_a_right_answer_in_any_style_passes(name, function):
    assert check(function, name)


@pytest.mark.parametrize(
    "function",
    [bow.bag_of_words, functools.partial(bow.bag_of_words), lambda t: dict(bow.bag_of_words(t))],
)
def test_the_librarys_own_function_is_no_answer(function):
    assert "write yours" in str(check(function, "bag_of_words"))


def test_an_installed_package_points_to_no_docs(copied):
    program = "import naivebow; print(naivebow.check(lambda *given: 1, 'likelihood'))"
    shown = copied.run("-c", program).stdout
    assert "docs/" not in shown and "The right answer:" in shown
