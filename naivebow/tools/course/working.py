"""The right answer to each exercise, step by step. The numbers are the lessons'."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from naivebow import bayes, bow
from naivebow.bayes.model import Power
from naivebow.bayes.scoring import log_product
from naivebow.bow.vectors import length
from naivebow.render.matrices import undivided
from naivebow.render.phrases import Say
from naivebow.render.text import number
from naivebow.tools.course.exercises import EXERCISES, model_of
from naivebow.tools.course.values import Case, written

Lines = Iterator[str]


def working(name: str, case: Case, say: Say) -> list[str]:
    """The rule in words, and then the steps for this input."""
    return [say(f"rule {name}"), *STEPS[name](say, EXERCISES[name].right(*case), *case)]


def _vocabulary(say: Say, right: list[str], documents: list[list[str]]) -> Lines:
    tokens = [token for document in documents for token in document]
    yield say("all tokens", written(tokens))
    yield say("each once", written(list(dict.fromkeys(tokens))))
    yield say("sorted", written(right))


def _vector(say: Say, right: dict[str, float], tokens: list[str]) -> Lines:
    for term, x in right.items():
        yield say("occurs", term, tokens.count(term), x)


def _idf(say: Say, right: float, df: int, documents: int) -> Lines:
    ratio = f"({documents}+1)/({df}+1)"
    yield f"ln({ratio}) + 1 = {number(right - 1)} + 1 = {number(right)}"


def _unit(say: Say, right: dict[str, float], vector: dict[str, float]) -> Lines:
    size = number(length(vector.values()))
    yield f"{say('length')} = sqrt({' + '.join(f'{x}^2' for x in vector.values())}) = {size}"
    for term, x in vector.items():
        yield f"{term}: {x}/{size} = {number(right[term])}"


def _prior(say: Say, right: float, label: str, labels: list[str]) -> Lines:
    yield f"P({label}) = {labels.count(label)}/{len(labels)} = {number(right)}"


def _smoothed(n: float, total: float, alpha: float, outcomes: int) -> str:
    above, below = bayes.smooth(n, total, alpha, outcomes)
    steps = f"({n}+{alpha})/({total}+{alpha}*{outcomes})", f"{number(above)}/{number(below)}"
    return " = ".join([*steps, number(above / below)])


def _likelihood(say: Say, right: float, n: int, total: int, V: int, alpha: float) -> Lines:
    yield _smoothed(n, total, alpha, V)


def _book_estimator(say: Say, right: float, n: int, total: int, alpha: float) -> Lines:
    yield _smoothed(n, total, alpha, 2)


def _likelihoods(say: Say, right: object, documents: list[list[str]], terms: list[str]) -> Lines:
    tokens = [token for document in documents for token in document]
    yield say("T and V", len(tokens), len(terms))
    for term in terms:
        yield f"{term}: {_smoothed(tokens.count(term), len(tokens), 1, len(terms))}"


def _bernoulli(
    say: Say, right: float, present: list[str], containing: dict[str, int], N: int, alpha: float
) -> Lines:
    factors = []
    for term, n in containing.items():
        key, seen = ("is present", n) if term in present else ("is absent", N - n)
        factors.append(undivided(bayes.smooth(seen, N, alpha, 2)))
        yield say(key, term, seen, N, _smoothed(seen, N, alpha, 2))
    yield f"{' * '.join(factors)} = {number(right)}"


def _logs(powers: Iterable[Power]) -> str:
    logs = [(f"ln({undivided(ratio)})", x) for ratio, x in powers]
    return " + ".join(log if x == 1 else f"{x}*{log}" for log, x in logs)


def _log_score(
    say: Say, right: float, prior: float, likelihoods: dict[str, float], bag: dict[str, int]
) -> Lines:
    powers: list[Power] = [((prior, 1), 1), *(((likelihoods[t], 1), x) for t, x in bag.items())]
    parts = " + ".join(number(log_product([power])) for power in powers)
    yield f"{_logs(powers)} = {parts.replace('+ -', '- ')} = {number(right)}"


def _posteriors(say: Say, right: list[float], logs: list[float]) -> Lines:
    best, odds = max(logs), [p / max(right) for p in right]
    for log, odd in zip(logs, odds):
        yield f"exp({number(log)} - ({number(best)})) = {number(odd)}"
    for odd, p in zip(odds, right):
        yield f"{number(odd)}/({' + '.join(map(number, odds))}) = {number(p)}"


def _classify(
    say: Say, right: str, documents: list[list[str]], labels: list[str], tokens: list[str]
) -> Lines:
    model, bag = model_of(documents, labels), bow.bag_of_words(tokens)
    yield say("size", len(model.counts.vocabulary))
    if unknown := sorted(bag.keys() - model.counts.vocabulary):
        yield say("ignored", ", ".join(unknown))
    for label in model.counts.labels:
        powers = model.product(bag, label)
        yield f"ln {say('score')}({label}) = {_logs(powers)} = {number(log_product(powers))}"
    yield say("winner", right)


STEPS: dict[str, Callable[..., Any]] = {
    "vocabulary": _vocabulary,
    "set_of_words": _vector,
    "bag_of_words": _vector,
    "idf": _idf,
    "unit": _unit,
    "prior": _prior,
    "likelihood": _likelihood,
    "likelihoods": _likelihoods,
    "bernoulli": _bernoulli,
    "book_estimator": _book_estimator,
    "log_score": _log_score,
    "posteriors": _posteriors,
    "classify": _classify,
}
