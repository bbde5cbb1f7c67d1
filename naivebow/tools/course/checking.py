"""Compare a learner's function with the lesson, and say why it is wrong."""

from __future__ import annotations

import io
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple

from naivebow.render.text import printable, shorten
from naivebow.tools.course.answers import Answers
from naivebow.tools.course.attempt import Attempt, Call, written_call
from naivebow.tools.course.exercises import EXERCISES, cases_of, known
from naivebow.tools.course.hints import hints
from naivebow.tools.course.phrases import course_phrasebook, where_to_read
from naivebow.tools.course.reading import is_begun, is_blank, lacks_a_return
from naivebow.tools.course.shrinking import smallest
from naivebow.tools.course.values import Case, Function, is_error, outcome, same, written
from naivebow.tools.course.working import working

MAX_VALUE_LENGTH = 300  # Characters of a wrong result.
MAX_PRINTED = 12  # Lines.


class _Fields(NamedTuple):
    name: str
    passed: bool
    mistake: str | None  # The name of the known mistake that it matches.
    call: str | None  # With the smallest input that fails.
    got: str | None
    expected: str | None
    chapter: str
    message: str


class Result(_Fields):
    """One exercise's result, which is true if it passed. Print it."""

    hints: tuple[str, ...] = ()  # What was observed of a wrong answer, in sentences.

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def check(function: Callable[..., object], name: str | None = None, lang: str = "en") -> Result:
    """Run an answer to the exercise that it is named for.

    >>> def likelihood(n, total, vocabulary_size, alpha):
    ...     return (n + 1) / (total + vocabulary_size)
    >>> result = check(likelihood)
    >>> bool(result), result.mistake
    (False, 'alpha ignored')
    """
    *_, result = steps(function, known(name or getattr(function, "__name__", "")), lang)
    assert isinstance(result, Result)
    return result


def steps_for(answers: Answers, name: str, lang: str) -> Iterator[int | Result]:
    """The `steps` of one exercise in a learner's file, which may have no function for it."""
    function, error = answers.functions.get(name), answers.errors.get(name)
    if function is None or is_blank(function):
        yield _unwritten(answers, name, lang)
        return
    for step in steps(function, name, lang):
        if error and isinstance(step, Result) and not step.passed:
            # The function may have lost a line to that error, and then any hint would mislead.
            yield verdict(name, lang, "syntax first", error)
            return
        yield step


def _unwritten(answers: Answers, name: str, lang: str) -> Result:
    """The learner may think that it is written."""
    if name in answers.errors:
        return verdict(name, lang, "not run", answers.errors[name])
    if name in answers.hidden_at:
        return verdict(name, lang, "hidden", answers.hidden_at[name])
    if other := answers.name_like(name):
        return verdict(name, lang, "other name", other)
    return verdict(name, lang, "to do")


def steps(function: Function, name: str, lang: str) -> Iterator[int | Result]:
    """The number of each input before it is tried, and then better and better results.

    So whoever has to stop an endless loop knows where it was, and what was found before it.
    """
    say, exercise, calls = course_phrasebook(lang), EXERCISES[name], []
    cases = cases_of(name)
    for number, (case, right) in enumerate(zip(cases, [exercise.right(*c) for c in cases])):
        yield number
        with _quiet():
            calls.append(Call(case, outcome(function, case), right))
    failures = [call for call in calls if not call.is_right]
    failure = max(failures, key=lambda call: _is_telling(call.case), default=None)
    if _is_from_the_library(function, cases):
        yield verdict(name, lang, "not yours", mistake="imported")
    elif failure is None:
        yield verdict(name, lang, "ok")
    elif isinstance(failure.got, NotImplementedError):
        yield _unfinished(name, lang, failure.got)
    else:
        yield failed(name, lang, failure)
        with _quiet():
            failure = _shrunk(function, name, failure)
            with _quiet() as printed:
                outcome(function, failure.case)
            attempt = Attempt(name, function, [*calls, failure], failure, say)
            attempt = attempt._replace(mistake=_mistake(attempt))
            found = hints(attempt)
        yield failed(name, lang, failure, attempt.mistake, found, printed.getvalue())


def _unfinished(name: str, lang: str, error: NotImplementedError) -> Result:
    *_, (frame, line) = walk_tb(error.__traceback__)
    raiser = frame.f_code.co_name
    if raiser not in EXERCISES or is_begun(frame.f_code):
        return verdict(name, lang, "still raises", line, raiser)
    return verdict(name, lang, "to do" if raiser == name else "waits", raiser)


def never_returned(name: str, lang: str, number: int, why: str) -> Result:
    """The result of a function that had to be stopped on the input with this number."""
    say, case = course_phrasebook(lang), cases_of(name)[number]
    stop = Call(case, _NoAnswer(say("no answer")), EXERCISES[name].right(*case))
    return failed(name, lang, stop, found=[say("stopped", why)])


class _NoAnswer(str):
    def __repr__(self) -> str:
        return str(self)


@contextmanager
def _quiet() -> Iterator[io.StringIO]:
    """The function runs on hundreds of inputs, and only what it prints for one is of any use."""
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield printed


def verdict(name: str, lang: str, key: str, *values: object, mistake: str | None = None) -> Result:
    """A result that has no failing input to show."""
    say = course_phrasebook(lang)
    chapter, message = say(f"chapter {EXERCISES[name].chapter}"), say(key, name, *values)
    return Result(
        name=name,
        passed=key == "ok",
        mistake=mistake,
        call=None,
        got=None,
        expected=None,
        chapter=chapter,
        message=printable(message),
    )


def failed(
    name: str,
    lang: str,
    failure: Call,
    mistake: str | None = None,
    found: Sequence[str] = (),
    printed: str = "",
) -> Result:
    """The result that shows this failure, with its hints and the right answer's working."""
    say = course_phrasebook(lang)
    call, expected = written_call(name, failure.case), written(failure.right)
    got = shorten(written(failure.got), MAX_VALUE_LENGTH)
    chapter = say(f"chapter {EXERCISES[name].chapter}")
    lines = [say("wrong", name), call, say("values", got, expected)]
    if is_error(failure.got):
        lines = [say("raised", name, call, got)]
    if printed:
        shown = [f"  {shorten(line, 200)}" for line in printed.splitlines()]
        lines += [say("printed"), *shown[:MAX_PRINTED], *["  ..."] * (len(shown) > MAX_PRINTED)]
    if mistake:
        lines.append(say(mistake))
    lines += [say("hint", hint) for hint in found]
    rule, *its_steps = working(name, failure.case, say)
    lines += [say("working", rule), *(f"  {step}" for step in its_steps)]
    message = "\n    ".join(map(printable, lines + where_to_read(chapter, say)))
    result = Result(
        name=name,
        passed=False,
        mistake=mistake,
        call=call,
        got=got,
        expected=expected,
        chapter=chapter,
        message=message,
    )
    result.hints = tuple(map(printable, found))
    return result


def _shrunk(function: Function, name: str, failure: Call) -> Call:
    """The smallest input that fails in the same way."""
    exercise = EXERCISES[name]

    def call(case: Case) -> Call:
        return Call(case, outcome(function, case), exercise.right(*case))

    def fails(case: Case) -> bool:
        tried = call(case)
        return not tried.is_right and type(tried.got) is type(failure.got)

    def is_valid(*case: Any) -> bool:
        return bool(exercise.is_valid(*case)) and _is_telling(case) >= _is_telling(failure.case)

    shrunk = call(smallest(failure.case, is_valid, fails))
    return failure if shrunk.is_right else shrunk  # It may not give the same result twice.


def _is_telling(case: Case) -> bool:
    """Equal numbers, as in (1+1)/(1+1*3), would hide which is which in a formula."""
    numbers = [value for value in case if isinstance(value, (int, float))]
    return len(set(numbers)) == len(numbers)


def _mistake(attempt: Attempt) -> str | None:
    """The known mistake that gives the learner's outcome on every input."""
    calls = attempt.calls[:-1]  # The last is shrunk to the very edge, where rounding may decide.
    for name, wrong in attempt.exercise.mistakes.items():
        if all(same(call.got, outcome(wrong, call.case)) for call in calls):
            return name.partition(", ")[0]  # A mistake's forms share one name.
    if all(call.got is None for call in calls) and lacks_a_return(attempt.function):
        return "no return"
    for digits in range(1, 9):
        if all(same(call.got, _rounded(call.right, digits)) for call in calls):
            return "rounded"
    return None


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(x, digits) for key, x in value.items()}
    if isinstance(value, list):
        return [_rounded(x, digits) for x in value]
    return round(value, digits) if isinstance(value, float) else value


def _is_from_the_library(function: Function, cases: list[Case]) -> bool:
    """Whether it is one of naivebow's functions, or only passes on what one of them gives."""
    inner = function.func if isinstance(function, partial) else function
    if _is_ours(getattr(inner, "__module__", None)):
        return True
    with _quiet():
        return all(_passes_on(function, case) for case in cases[8:40:4])


def _is_ours(module: object) -> bool:
    return f"{module}.".startswith("naivebow.") and not f"{module}".startswith(__package__ or "")


def _passes_on(function: Function, case: Case) -> bool:
    returned = []

    def note(frame: FrameType, event: str, value: object) -> None:
        caller = frame.f_back.f_globals.get("__name__") if frame.f_back else None
        if event == "return" and _is_ours(frame.f_globals.get("__name__")) and not _is_ours(caller):
            returned.append(value)

    usual = sys.getprofile()
    sys.setprofile(note)
    try:
        got = outcome(function, case)
    finally:
        sys.setprofile(usual)
    return got is not None and got in [value for value in returned if isinstance(value, type(got))]
