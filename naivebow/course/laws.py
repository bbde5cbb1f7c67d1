"""What every right answer obeys. A broken law is a hint.

A law takes an `Attempt` and one of its calls. It gives a sentence if it is broken there, and None
if it holds, or if the result has not even the right form.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any, Optional

from .. import bayes, bow
from ..render.text import number, shorten
from .attempt import Attempt, Call
from .exercises import lead, model_of
from .values import as_float, is_error, same, written

Law = Callable[[Attempt, Call], Optional[str]]

MOST_CALLS = 120  # On which a law is tried.
LONGEST_CALL = 240  # Characters.


def broken(attempt: Attempt) -> Iterator[str]:
    """For each law of the exercise, the first call that breaks it."""
    calls = [call for call in (attempt.failure, *attempt.calls) if not is_error(call.got)]
    calls = [call for call in calls if len(attempt.written(call.case)) <= LONGEST_CALL]
    for law in LAWS[attempt.name]:
        for call in calls[:MOST_CALLS]:
            if sentence := law(attempt, call):
                is_shown = call.case == attempt.failure.case
                place = (
                    attempt.say("here")
                    if is_shown
                    else attempt.say("for", attempt.written(call.case))
                )
                yield place + sentence
                break


def _floats(values: Iterable[Any]) -> list[float]:
    """The values, if all of them are numbers."""
    numbers = list(map(as_float, values))
    return [x for x in numbers if x is not None] if None not in numbers else []


def _numbers(call: Call) -> list[float]:
    if isinstance(call.right, dict):
        return _floats(call.got.values()) if isinstance(call.got, Mapping) else []
    if isinstance(call.right, list):
        return _floats(call.got) if isinstance(call.got, (list, tuple)) else []
    return _floats([call.got])


def _not_one(attempt: Attempt, key: str, values: list[float], *more: object) -> str | None:
    total = sum(values)
    if values and not abs(total - 1) < 1e-6:
        return attempt.say(key, number(total), *more)
    return None


def _are_probabilities(attempt: Attempt, call: Call) -> str | None:
    odd = [p for p in _numbers(call) if not 0 <= p <= 1]
    return attempt.say("no probability", number(odd[0])) if odd else None


def _are_smoothed(attempt: Attempt, call: Call) -> str | None:
    return attempt.say("zero") if 0 in _numbers(call) else None


def _sum_to_one(attempt: Attempt, call: Call) -> str | None:
    key = "sum over terms" if isinstance(call.right, dict) else "sum over classes"
    return _not_one(attempt, key, _numbers(call))


def _priors_sum_to_one(attempt: Attempt, call: Call) -> str | None:
    labels = call.case[1]
    priors = _floats(attempt.run(label, labels) for label in sorted(set(labels)))
    return _not_one(attempt, "sum over classes", priors)


def _likelihoods_sum_to_one(attempt: Attempt, call: Call) -> str | None:
    n, total, V, alpha = call.case
    counts = [n, total - n] + [0] * (V - 2)
    chances = _floats(attempt.run(count, total, V, alpha) for count in counts)
    return _not_one(attempt, "sum over counts", chances, written(counts))


def _texts_sum_to_one(attempt: Attempt, call: Call) -> str | None:
    _, containing, documents, alpha = call.case
    if len(containing) > 3:
        return None
    texts = [text for k in range(4) for text in combinations(containing, k)]
    chances = _floats(attempt.run(list(text), containing, documents, alpha) for text in texts)
    return _not_one(attempt, "sum over texts", chances)


def _treats_both_outcomes_alike(attempt: Attempt, call: Call) -> str | None:
    _, containing, N, alpha = call.case
    term, n = next(iter(containing.items()))
    present, absent = (
        attempt.run([term], {term: n}, N, alpha),
        attempt.run([], {term: N - n}, N, alpha),
    )
    values = _floats([present, absent])
    if values and not same(*values):
        return attempt.say("not alike", n, N, *map(number, values))
    return None


def _has_length_one(attempt: Attempt, call: Call) -> str | None:
    values = _numbers(call)
    return _not_one(attempt, "has length", values and [math.hypot(*values)])


def _counts_every_token(attempt: Attempt, call: Call) -> str | None:
    total, tokens = sum(_numbers(call)), len(call.case[0])
    if _numbers(call) and total != tokens:
        return attempt.say("counts add up", number(total), tokens)
    return None


def _holds_only_ones(attempt: Attempt, call: Call) -> str | None:
    odd = [x for x in _numbers(call) if x != 1]
    return attempt.say("not 1", number(odd[0])) if odd else None


def _is_a_sorted_set(attempt: Attempt, call: Call) -> str | None:
    terms = call.got
    if not isinstance(terms, (list, tuple)) or not all(isinstance(t, str) for t in terms):
        return None
    if repeated := [term for term in terms if terms.count(term) > 1]:
        return attempt.say("repeated", repeated[0])
    if unsorted := [(a, b) for a, b in zip(terms, terms[1:]) if a > b]:
        return attempt.say("out of order", *unsorted[0])
    return None


def _everywhere_has_idf_one(attempt: Attempt, call: Call) -> str | None:
    documents = call.case[1]
    idf = as_float(attempt.run(documents, documents))
    if idf is not None and not same(idf, 1):
        return attempt.say("everywhere", documents, number(idf))
    return None


def _grows_with(position: int, sign: int, key: str) -> Law:
    """The result must rise, or fall, when one argument goes up by 1."""

    def law(attempt: Attempt, call: Call) -> str | None:
        case = list(call.case)
        case[position] += 1
        values = _floats([call.got, attempt.run(*case)]) if attempt.exercise.is_valid(*case) else []
        if values and sign * (values[1] - values[0]) < 0:
            return attempt.say(key, attempt.parameters[position], *map(number, values))
        return None

    return law


def _is_below_zero(attempt: Attempt, call: Call) -> str | None:
    odd = [x for x in _numbers(call) if x > 0]
    return attempt.say("positive log", number(odd[0])) if odd else None


def _each_word_adds_its_log(attempt: Attempt, call: Call) -> str | None:
    prior, chances, bag = call.case
    term = next(iter(bag))
    values = _floats([call.got, attempt.run(prior, chances, {**bag, term: bag[term] + 1})])
    step = math.log(chances[term])
    if values and not math.isclose(values[1] - values[0], step, abs_tol=1e-6):
        return attempt.say(
            "one more", term, number(values[1] - values[0]), chances[term], number(step)
        )
    return None


def _the_prior_adds_its_log(attempt: Attempt, call: Call) -> str | None:
    prior, chances, bag = call.case
    values = _floats([call.got, attempt.run(prior / 2, chances, bag)])
    if values and not math.isclose(values[1] - values[0], math.log(0.5), abs_tol=1e-6):
        return attempt.say("half the prior", number(values[1] - values[0]), number(math.log(0.5)))
    return None


def _keeps_the_order(attempt: Attempt, call: Call) -> str | None:
    logs, chances = call.case[0], _numbers(call)
    if len(chances) == len(logs) and chances[logs.index(max(logs))] < max(chances):
        return attempt.say("best is not likeliest")
    return None


def _is_a_label(attempt: Attempt, call: Call) -> str | None:
    if isinstance(call.got, str) and call.got not in call.case[1]:
        return attempt.say("no label", shorten(written(call.got), 40))
    return None


def _is_unmoved_by(key: str, change: Callable[..., tuple[Any, ...]]) -> Law:
    """A change to the input that must not change the label."""

    def law(attempt: Attempt, call: Call) -> str | None:
        other = attempt.run(*change(*call.case))
        if isinstance(call.got, str) and isinstance(other, str) and other != call.got:
            return attempt.say("label moves", attempt.say(key), call.got, other)
        return None

    return law


def _has_no_habit(attempt: Attempt, call: Call) -> str | None:
    """A rule that gives every one of the learner's labels, such as "always the last"."""
    if call is not attempt.failure:
        return None
    habits: dict[str, Callable[..., Any]] = {
        "lowest score": _with_the_lowest_score,
        "first label": lambda documents, labels, tokens: min(labels),
        "last label": lambda documents, labels, tokens: max(labels),
        "commonest label": lambda documents, labels, tokens: bayes.classify(
            model_of(documents, labels), {}
        ),
    }
    for key, habit in habits.items():
        if all(same(each.got, habit(*each.case)) for each in attempt.answered):
            return attempt.say("habit", attempt.say(key))
    return None


def _is_wrong_only_when_close(attempt: Attempt, call: Call) -> str | None:
    """A label says little. But how far the right class led says how large the error is."""
    if call is not attempt.failure or not all(isinstance(c.got, str) for c in attempt.calls):
        return None
    leads = [lead(*each.case) for each in attempt.calls if not each.is_right]
    if leads and max(leads) < 1:
        return attempt.say("only when close", len(leads), len(attempt.calls), number(max(leads)))
    return None


def _with_the_lowest_score(documents: Any, labels: list[str], tokens: list[str]) -> Any:
    model = model_of(documents, labels)
    scores = bayes.log_scores(model, bow.bag_of_words(tokens))
    return model.counts.labels[scores.index(min(scores))]


LAWS: dict[str, list[Law]] = {
    "vocabulary": [_is_a_sorted_set],
    "set_of_words": [_holds_only_ones],
    "bag_of_words": [_counts_every_token],
    "idf": [_everywhere_has_idf_one, _grows_with(0, -1, "must fall")],
    "unit": [_has_length_one],
    "prior": [_are_probabilities, _priors_sum_to_one],
    "likelihood": [_are_probabilities, _are_smoothed, _likelihoods_sum_to_one],
    "likelihoods": [_are_probabilities, _are_smoothed, _sum_to_one],
    "bernoulli": [
        _are_probabilities,
        _are_smoothed,
        _texts_sum_to_one,
        _treats_both_outcomes_alike,
    ],
    "book_estimator": [_are_probabilities, _are_smoothed, _grows_with(0, 1, "must rise")],
    "log_score": [_is_below_zero, _each_word_adds_its_log, _the_prior_adds_its_log],
    "posteriors": [_are_probabilities, _sum_to_one, _keeps_the_order],
    "classify": [
        _is_a_label,
        _has_no_habit,
        _is_unmoved_by("an unknown word", lambda D, c, tokens: (D, c, [*tokens, "unknown"])),
        _is_unmoved_by("reversing documents", lambda D, c, tokens: (D[::-1], c[::-1], tokens)),
        _is_unmoved_by("reversing tokens", lambda D, c, tokens: (D, c, tokens[::-1])),
        _is_wrong_only_when_close,
    ],
}
