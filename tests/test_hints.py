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
from naivebow.tools.course.exercises import EXERCISES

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


def loops(right, wrong):
    """A right classifier with plain loops, but for one slip."""
    return """
    V = len(set(sum(documents, [])))
    best = -math.inf
    winner = None
    for c in sorted(set(labels)):
        total = 0
        own = []
        for document, label in zip(documents, labels):
            if label == c:
                own += document
                total += len(document)
        score = math.log(labels.count(c) / len(labels))
        for t in tokens:
            if t in sum(documents, []):
                p = (own.count(t) + 1) / (total + V)
                score += math.log(p)
        if score > best:
            best, winner = score, c
    return winner""".replace(right, wrong)


COIN = "(n + alpha) / (document_count + 2 * alpha)"
WORDS = "words = sum(documents, []); "
# An exercise, the body of a wrong answer, and some words of the hint that it should get.
WRONG = [
    ("vocabulary", "words = list(set(sum(documents, []))); return words.sort()", "gave None"),
    ("vocabulary", "return sorted(set(documents[0]))", "lacks"),
    ("vocabulary", "return sorted(set(documents))", "unhashable"),
    ("vocabulary", "return sorted({c for d in documents for t in d for c in t})", "`t` in place of `c`"),
    ("vocabulary", "return {t: 1 for d in documents for t in d}", "type dict"),
    ("set_of_words", "return set(tokens)", "type set"),
    ("set_of_words", "return dict.fromkeys(tokens, 0)", "`1` in place of `0`"),
    ("set_of_words", "return dict.fromkeys(tokens)", "not a number"),
    ("set_of_words", "return {tokens[0]: 1}", "lacks"),
    ("bag_of_words", "bag = {}\n    for t in tokens: bag[t] += 1", "KeyError"),
    ("bag_of_words", "return {t: tokens.count(t) - 1 for t in tokens}", "place of `tokens.count(t) - 1`"),
    ("bag_of_words", "return Counter(tokens[1:])", "place of `tokens[1:]`"),
    ("bag_of_words", "math.seen = getattr(math, 'seen', Counter()); math.seen.update(tokens); return math.seen", "changes between calls"),
    ("bag_of_words", "return {t: min(tokens.count(t), 2) for t in tokens}", "place of `min("),
    ("idf", "return math.log((df + 1) / (document_count + 1)) + 1", "place of `(df + 1) / (document_count + 1)`"),
    ("idf", "return math.log((document_count + 1) / (df + 1) + 1)", "(df + 1)) + 1` in place"),
    ("idf", "return math.log(document_count + 1) / (df + 1) + 1", "(df + 1))` in place"),
    ("idf", "return math.log((document_count + 1) / df) + 1", "`df + 1` in place"),
    ("idf", "return math.log(document_count + 1) + 1", "Changing df"),
    ("unit", "return {t: x / max(vector.values()) for t, x in vector.items()}", "right proportion"),
    ("unit", "return [x / math.hypot(*vector.values()) for x in vector.values()]", "type list"),
    ("unit", "return {t: x * x / sum(y * y for y in vector.values()) for t, x in vector.items()}", "math.sqrt"),
    ("unit", "for t in vector: vector[t] /= math.hypot(*vector.values())\n    return vector", "has the length"),
    ("unit", "return {t: x / math.sqrt(sum(y ^ 2 for y in vector.values()) + 1) for t, x in vector.items()}", "has the length"),
    ("prior", "return labels.count(label)", "a count"),
    ("prior", "return labels.count(label) // len(labels)", "place of `labels.count(label) //"),
    ("prior", "return (labels.count(label), len(labels))", "divide them"),
    ("prior", "return math.log(labels.count(label) / len(labels))", "place of `math.log"),
    ("prior", "return 100 * labels.count(label) / len(labels)", "place of `100"),
    ("prior", "return labels.count('a') / len(labels)", "`label` in place of `'a'`"),
    ("prior", "return labels.count(label) / len(set(labels))", "place of `set(labels)`"),
    ("prior", "return len([c for c in labels if c != label]) / len(labels)", "`c == label`"),
    ("likelihood", "return n + alpha / total + alpha * vocabulary_size", "with `(n + alpha) / (total +"),
    ("likelihood", "return (n + alpha, total + alpha * vocabulary_size)", "divide them"),
    ("likelihood", "return (n + alpha) / (total + alpha + vocabulary_size)", "alpha * vocabulary_size` in place"),
    ("likelihood", "return (n + 1) / (total + alpha * vocabulary_size)", "`alpha` in place of `1`"),
    ("likelihood", "return (total + alpha * vocabulary_size) / (n + alpha)", "with `(n + alpha) /"),
    ("likelihood", "return (n + alpha) / (totl + alpha * vocabulary_size)", "NameError"),
    ("likelihoods", WORDS + "return {t: (words.count(t) + 1) / (len(words) + len(set(words))) for t in vocabulary}", "V of the class"),
    ("likelihoods", WORDS + "return {t: (words.count(t) + 1) / (len(words) + len(vocabulary)) for t in words}", "`vocabulary` in place of `words`"),
    ("likelihoods", WORDS + "return {t: (words.count(t) + 1, len(words) + len(vocabulary)) for t in vocabulary}", "divide them"),
    ("bernoulli", f"return sum({COIN} if t in present else 1 - {COIN} for t, n in containing.items())", "`math.prod(...)` in place"),
    ("bernoulli", f"return math.prod({COIN} for t, n in containing.items())", "Changing present made no difference"),
    ("bernoulli", "return math.prod(n / document_count if t in present else 1 - n / document_count for t, n in containing.items())", "Changing alpha"),
    ("bernoulli", f"return sum(math.log({COIN} if t in present else 1 - {COIN}) for t, n in containing.items())", "math.exp"),
    ("book_estimator", "return (n + alpha) / (total + alpha)", "`2 * alpha`"),
    ("book_estimator", "return n + alpha / total + 2 * alpha", "with `(n + alpha) / (total +"),
    ("log_score", "return prior + sum(x * math.log(likelihoods[t]) for t, x in bag.items())", "`math.log(prior)` in place"),
    ("log_score", "return math.log(prior) + sum(math.log(x * likelihoods[t]) for t, x in bag.items())", "with `x * math.log("),
    ("log_score", "return math.log(prior) * sum(x * math.log(likelihoods[t]) for t, x in bag.items())", "`math.log(prior) + ...`"),
    ("log_score", "return math.log(prior) + sum(bag[t] * math.log(p) for t, p in likelihoods.items())", "KeyError"),
    ("log_score", "return prior * math.prod(likelihoods[t] ** x for t, x in bag.items())", "e to the power"),
    ("posteriors", "return [math.exp(s - max(log_scores)) for s in log_scores]", "add up to"),
    ("posteriors", "e = [math.exp(max(log_scores) - s) for s in log_scores]; return [x / sum(e) for x in e]", "`s - max(log_scores)`"),
    ("posteriors", "return max(log_scores)", "type float"),
    ("classify", classifier(FACTOR="(own.count(t) + 1) / (len(own) + len(set(own)))"), "V of the class"),
    ("classify", classifier(PRIOR="labels.count(c) / len(labels)"), "Look at line"),
    ("classify", classifier(FACTOR="own.count(t) / len(own)"), "needs a number above 0"),
    ("classify", classifier(FACTOR="(own.count(t) + 1) / V"), "V = "),
    ("classify", classifier(PICK="min"), "`max("),
    ("classify", classifier(PICK="(lambda cs, key: max([None, *cs], key=lambda c: key(c) if c else 0))"), "Look at line"),
    ("classify", classifier(PICK="(lambda cs, key: max(map(key, cs)))"), "Look at line"),
    ("likelihood", "return (n + alpha) / total + alpha * vocabulary_size", "with `(n + alpha) / (total +"),
    ("likelihood", "return (n + alpha) / (2 * total + vocabulary_size)", "2 * total + vocabulary_size = 7"),
    ("book_estimator", "return (2 * n + 1) / (total + 2 * alpha)", "2 * n + 1 = 1"),
    ("bag_of_words", "bag, n = {}, 0\n    for t in set(tokens):\n        for u in tokens:\n            n += u == t\n        bag[t] = n\n    return bag", "n = 0, 1, 2"),
    ("bag_of_words", "bag = {}\n    for t in tokens:\n        bag[t] = bag.get(t, 0) + 1\n        return bag", "indented too far"),
    ("set_of_words", "for t in tokens: SEEN[t] = 1\n    return SEEN\nSEEN = {}", "`SEEN` lives on"),
    ("likelihoods", "return {t: (documents.count(t) + 1) / (sum(map(len, documents)) + len(vocabulary)) for t in vocabulary}", "should add up to 1"),
    ("bernoulli", f"p = 1\n    for t, n in containing.items():\n        if t in present: p *= {COIN}\n        p *= 1 - {COIN}\n    return p", "Under an `else`"),
    ("posteriors", "e = [10 ** (s - max(log_scores)) for s in log_scores]; return [x / sum(e) for x in e]", "with `math.exp("),
    ("bernoulli", f"p = 0\n    for t, n in containing.items(): p *= {COIN} if t in present else 1 - {COIN}\n    return p", "`1` in place of `0`"),
    ("classify", loops("best = -math.inf", "best = 0"), "`-math.inf` in place of `0`"),
    ("classify", loops("        total = 0\n", "").replace("best =", "total = 0\n    best =", 1), "move `total = 0` into"),
    ("classify", loops("score += math.log(p)", "score = math.log(p)"), "with `score += "),
    ("classify", loops("score += math.log(p)", "score *= p"), "score = -0.6931, -0.231"),
    ("classify", loops("best, winner = score, c", "winner = c"), "made no difference"),
    ("classify", loops("/ (total + V)", "/ total + V"), "(total + V)` in place"),
    ("classify", loops("(own.count(t) + 1) / (total + V)", "(own.count(t) + 0.5) / (2 * total + 1)"), "p = 0.1667"),
    ("classify", "return max(sorted(set(labels)), key=labels.count)", "made no difference"),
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
@pytest.mark.parametrize(
    "name, body, words",
    [slow(*w) if w[0] == "classify" and i % 3 else w for i, w in enumerate(WRONG)],
    ids=lambda x: x[:20],
)
def test_a_hint_says_what_was_observed(name, body, words, lang, tmp_path):
    function = answer(name, body, tmp_path)
    result = check(function, lang=lang)
    assert not result and result.mistake != "no return" and len(result.call) < 200
    if lang == "en":
        assert words in " ".join([str(result.mistake), *result.hints]), result
    assert (result.hints or result.mistake) and len(result.hints) <= 2
    assert all(hint in str(result) for hint in result.hints)
    assert all(bool(re.search("[一-鿿]", hint)) == (lang == "zh") for hint in result.hints)
    # The input is whole: it can be run again, and the right answer gives what was expected.
    right = eval(result.call, written(RIGHT))
    assert right == pytest.approx(eval(result.expected)) or right == eval(result.expected)


def test_an_exception_shows_the_learners_line_and_its_values(tmp_path):
    body = "share = 0 * n / total\n    return math.exp(math.log(share))"
    [hint, *_] = check(answer("likelihood", body, tmp_path)).hints
    assert "`return math.exp(math.log(share))`" in hint and "There, share = 0." in hint


def test_only_what_was_printed_for_the_shown_input_is_shown(capsys):
    result = check(lambda label, labels: print("got", labels) or 0.1, "prior")
    assert str(result).count("got [") == 1 and capsys.readouterr().out == ""


def test_the_fault_may_be_in_a_helper_and_no_edit_can_hang(tmp_path):
    body = "return count(label, labels) / len(labels)\ndef count(c, cs):\n    i = n = 0\n"
    body += "    while i < len(cs):\n        n += cs[i] != c\n        i += 1\n    return n"
    assert "`cs[i] == c` in place" in check(answer("prior", body, tmp_path)).hints[0]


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
    result = check(lambda label, labels: 2 * labels.count(label) / len(labels), "prior")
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
        (
            "posteriors",
            lambda a: (
                2.0 ** ((s - max(a)) / math.log(2)) / sum(math.exp(t - max(a)) for t in a)
                for s in a
            ),
        ),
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


def test_no_return_is_said_only_of_a_function_that_has_none(tmp_path):
    assert check(answer("prior", "share = 0.5", tmp_path)).mistake == "no return"
    long = "words = []\n" + "    pass\n" * 70 + "    return words.sort()"
    for function in answer("vocabulary", long, tmp_path), lambda documents: documents[0].sort():
        result = check(function, "vocabulary")
        assert result.mistake is None and "`sort` gives None" in result.hints[0]
    result = check(lambda documents, labels, tokens: {}.get(labels[0]), "classify")
    assert result.hints[0] == "It gave None, where one of the labels is wanted."
