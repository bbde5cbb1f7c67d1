"""What every right answer obeys, where breaking the law shows which part is wrong.

A law takes an `Attempt` and one of its calls. It gives a sentence if it is broken there, and None
if it holds, or if the result has not even the right form.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Optional

from naivebow import bayes
from naivebow.render.text import number, shorten
from naivebow.tools.course.attempt import Attempt, Call
from naivebow.tools.course.values import Case, as_float, is_error, replaced, same, written

Law = Callable[[Attempt, Call], Optional[str]]

MOST_CALLS = 120  # On which a law is tried.
LONGEST_CALL = 240  # Characters.


def broken(attempt: Attempt) -> Iterator[str]:
    """For each law of the exercise, the first call that breaks it."""
    calls = [call for call in (attempt.failure, *attempt.calls) if not is_error(call.got)]
    calls = [call for call in calls if len(attempt.written(call.case)) <= LONGEST_CALL]
    for law in LAWS.get(attempt.name, []):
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


def _are_smoothed(attempt: Attempt, call: Call) -> str | None:
    return attempt.say("zero") if 0 in _numbers(call) else None


def _sum_to_one(attempt: Attempt, call: Call) -> str | None:
    key = "sum over terms" if isinstance(call.right, dict) else "sum over classes"
    return _not_one(attempt, key, _numbers(call))


def _has_one_wrong_half(attempt: Attempt, call: Call) -> str | None:
    """A right numerator leaves a denominator that n does not move; and so with the total."""
    if call is not attempt.failure or not (isinstance(call.got, float) and call.got and call.right):
        return None

    def halves(case: Case) -> tuple[float, float]:
        """Its own numerator if its denominator is right, and the other way round."""
        n, total, *size, alpha = case
        above, below = bayes.smooth(n, total, alpha, size[0] if size else 2)
        got = as_float(attempt.run(*case)) or math.nan
        return got * below, above / got

    cases = [each.case for each in attempt.calls if each.case[-1]]
    for half, key in enumerate(["numerator", "denominator"]):
        moved = (replaced(case, 1 - half, case[1 - half] + 1) for case in cases)
        if all(same(halves(a)[half], halves(b)[half]) for a, b in zip(cases, moved)):
            own = halves(call.case)[half]
            right = own * call.got / call.right if half else own * call.right / call.got
            return attempt.say(key, number(own), number(right))
    return None


def _has_wrong_counts(attempt: Attempt, call: Call) -> str | None:
    """Over the right denominator, every one of its numerators is a whole number."""

    def numerators(each: Call, of: Any) -> list[float]:
        size = sum(map(len, each.case[0])) + len(each.case[1])
        return [x * size for x in _floats(of.get(term) for term in each.right)]

    if not all(isinstance(each.got, Mapping) for each in attempt.calls):
        return None
    if all(same(x, round(x, 0)) for each in attempt.calls for x in numerators(each, each.got)):
        rows = zip(call.right, numerators(call, call.got), numerators(call, call.right))
        for term, own, right in rows:
            if not same(own, right):
                return attempt.say("count of", term, number(own), number(right))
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


def _each_word_adds_its_log(attempt: Attempt, call: Call) -> str | None:
    prior, chances, bag = call.case
    term = next(iter(chances))
    values = _floats([call.got, attempt.run(prior, chances, {**bag, term: bag.get(term, 0) + 1})])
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


def _is_a_label(attempt: Attempt, call: Call) -> str | None:
    if isinstance(call.got, str) and call.got not in call.case[1]:
        return attempt.say("no label", shorten(written(call.got), 40))
    return None


LAWS: dict[str, list[Law]] = {
    "vocabulary": [_is_a_sorted_set],
    "set_of_words": [_holds_only_ones],
    "bag_of_words": [_counts_every_token],
    "unit": [_has_length_one],
    "likelihood": [_has_one_wrong_half],
    "book_estimator": [_has_one_wrong_half],
    "likelihoods": [_are_smoothed, _has_wrong_counts, _sum_to_one],
    "log_score": [_each_word_adds_its_log, _the_prior_adds_its_log],
    "posteriors": [_sum_to_one],
    "classify": [_is_a_label],
}
