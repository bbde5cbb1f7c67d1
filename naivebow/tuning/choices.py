"""What the caller of `tune` chose."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from naivebow.classifier import TextClassifier
from naivebow.engine import checks
from naivebow.engine.settings import DEFAULTS, settings_of
from naivebow.engine.variants import NAMED_TRAITS
from naivebow.store import pickles

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

METRICS = "accuracy", "macro_f1"


class Choices(NamedTuple):
    """The arguments of `tune`. `given` has the settings that it must keep."""

    given: dict[str, Any]
    metric: str
    seed: int
    has_svm: bool
    executor: Executor | None

    @classmethod
    def checked(
        cls,
        settings: Mapping[str, Any],
        metric: str,
        seed: int,
        nbsvm: bool,
        executor: Executor | None,
    ) -> Choices:
        """Check them all, before any text is read."""
        given = checked_given(settings)
        if executor:
            pickles.check_functions(given)
        return cls(
            given=given,
            metric=checks.choice(metric, "metric", METRICS),
            seed=checks.whole_number(seed, "seed", 0),
            has_svm=checks.flag(nbsvm, "nbsvm") and _suits_nbsvm(given),
            executor=executor,
        )

    def later(self, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """A function that gives this call's result. With an executor, the work starts at once."""
        if self.executor:
            return self.executor.submit(function, *arguments).result
        return partial(function, *arguments)


def checked_given(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that a user gave, checked, and with a list in place of an iterator."""
    checks.known_settings(settings, DEFAULTS)
    params = TextClassifier(**settings).get_params()
    settings_of(params).warn()
    checked = {**settings_of(params).params(), "stop_words": params["stop_words"]}
    return {name: checked[name] for name in settings}


def _suits_nbsvm(given: Mapping[str, Any]) -> bool:
    """Naming a variant asks for that variant alone, and NBSVM reads only some weightings."""
    weightings = NAMED_TRAITS["nbsvm"].weightings
    return "variant" not in given and given.get("weighting", "sublinear") in weightings
