"""A learner's function, and what it gave for each of an exercise's inputs."""

from __future__ import annotations

from typing import Any, NamedTuple

from naivebow.render.phrases import Say
from naivebow.tools.course.exercises import EXERCISES, Exercise
from naivebow.tools.course.values import Case, Function, is_error, outcome, same, written


class Call(NamedTuple):
    """One input, with the learner's outcome and the lesson's."""

    case: Case
    got: Any
    right: Any

    @property
    def is_right(self) -> bool:
        """Whether the two agree."""
        return same(self.got, self.right)


class Attempt(NamedTuple):
    """All that a hint is drawn from."""

    name: str
    function: Function
    calls: list[Call]  # The smallest first.
    failure: Call  # The one that the learner is shown.
    say: Say
    mistake: str | None = None  # The known one that it matches.

    @property
    def exercise(self) -> Exercise:
        """The exercise that it answers."""
        return EXERCISES[self.name]

    @property
    def answered(self) -> list[Call]:
        """The calls that raised nothing."""
        return [call for call in self.calls if not is_error(call.got)]

    def run(self, *case: Any) -> Any:
        """The learner's outcome for another input."""
        return outcome(self.function, case)


def written_call(name: str, case: Case) -> str:
    """The call, as Python."""
    return f"{name}({', '.join(map(written, case))})"
