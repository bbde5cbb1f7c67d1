"""Learn on many processes or machines: count each batch apart, then add the counts."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, checked_model, core_of, untrained
from naivebow.engine import checks
from naivebow.engine.learned import Learned
from naivebow.engine.learning import Chunks, learn
from naivebow.engine.settings import Settings
from naivebow.engine.variants import Estimation
from naivebow.store import pickles

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future


def fit_parallel(
    model: TextClassifier,
    batches: Iterable[tuple[Iterable[str], Iterable[Label]]],
    executor: Executor,
    *,
    in_flight: int = 16,
) -> TextClassifier:
    """Return a new model with `model`'s settings: the same as one `fit` on all the batches.

    At most `in_flight` batches are out at once, so `batches` can be a stream of any length.

    >>> from concurrent.futures import Executor, Future
    >>> class Inline(Executor):  # In real use: a ProcessPoolExecutor, or Dask's executor.
    ...     def submit(self, function, *arguments):
    ...         future = Future()
    ...         future.set_result(function(*arguments))
    ...         return future
    >>> batches = [(["warm tea"], ["a"]), (["cold milk"], ["b"])]
    >>> fit_parallel(TextClassifier(), batches, Inline()).predict(["milk"])
    ['b']
    """
    in_flight = checks.whole_number(in_flight, "in_flight", 1)
    fitted = untrained(checked_model(model))
    settings = core_of(fitted).checked()[0]
    settings.check_adds_up("learn in parallel")
    learned = Learned(settings, {}, {})
    # Workers only count, so a variant of the user's own need not travel.
    counting = settings._replace(weighting=settings.counted_as, estimation=Estimation())
    waiting: deque[Future[dict[str, Any]]] = deque()
    try:
        for number, batch in enumerate(checks.iterate(batches, "batches")):
            if not isinstance(batch, (tuple, list)) or len(batch) != 2:
                raise checks.InputTypeError(f"batches[{number}] must be a pair: (texts, labels)")
            # Read here and now: a generator cannot be sent, and a list may be refilled meanwhile.
            chunks = [(list(texts), labels) for texts, labels in checks.examples(*batch)]
            waiting.append(executor.submit(_Job(counting, chunks)))
            if len(waiting) == in_flight:
                learned.add(Learned(settings, **waiting.popleft().result()))
        while waiting:
            learned.add(Learned(settings, **waiting.popleft().result()))
    except TypeError:
        pickles.check_functions(counting.params())  # It says more, if that was the cause.
        raise
    finally:
        for future in waiting:
            future.cancel()
    core_of(fitted).replace(learned)
    return fitted


class _Job:
    """One batch as one opaque object, so that no engine looks inside it for its own keys."""

    def __init__(self, settings: Settings, chunks: Chunks) -> None:
        self.settings, self.chunks = settings, chunks

    def __call__(self) -> dict[str, Any]:
        fields = learn(self.chunks, self.settings.analyzer(), self.settings).fields()
        return {name: fields[name] for name in ("terms", "documents", "frequencies")}
