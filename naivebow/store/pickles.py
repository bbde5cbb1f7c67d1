"""What a pickle of a model holds: plain data and a version, so that code can move."""

from __future__ import annotations

from collections.abc import Mapping
from types import FunctionType
from typing import Any

from naivebow.engine import checks
from naivebow.engine.findings import Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.settings import settings_of
from naivebow.engine.tuned import Tuned
from naivebow.store.migration import upgraded_pickle

VERSION = 5

Values = dict[str, object]


def pack(attributes: Values, given: Values, learned: Learned | None) -> dict[str, Any]:
    """The state of a model. `given` has its settings as it last read them."""
    return {
        "version": VERSION,
        "attributes": attributes,
        "given": given,
        "learned": learned and _plain(learned),
    }


def _plain(learned: Learned) -> dict[str, Any]:
    tables = learned.copy().fields()  # It is written later, when another thread may be learning.
    settings, tuned_for = tables.pop("settings"), tables.pop("tuned_for")
    tuned, tuning = tables.pop("tuned"), tables.pop("tuning")
    return {
        "params": {**settings.params(), "tokenizer_version": settings.analysis.tokenizer_version},
        "tables": tables,
        "tuned": tuned and tuned.as_dict(),
        "tuning": tuning and tuple(tuning._replace(trials=list(map(tuple, tuning.trials)))),
        "tuned_for": tuned_for and tuned_for.params(),
    }


def unpack(state: dict[str, Any]) -> tuple[Values, Values, Learned | None]:
    """Undo `pack`, into counts of their own."""
    version = state.get("version", 0)
    if version > VERSION:
        raise ValueError("this pickle is from a newer release; upgrade naivebow")
    if version < VERSION:
        state = upgraded_pickle(state)
    return state["attributes"], state["given"], state["learned"] and _learned(state["learned"])


def _learned(saved: dict[str, Any]) -> Learned:
    learned = Learned(settings_of(saved["params"]), **saved["tables"])
    if saved["tuned"]:
        learned.tuned = Tuned.from_dict(saved["tuned"])
    if saved["tuning"]:
        tuning = Tuning(*saved["tuning"])
        learned.tuning = tuning._replace(trials=list(map(Trial._make, tuning.trials)))
    if saved["tuned_for"]:
        learned.tuned_for = settings_of(saved["tuned_for"])
    return learned


def check_functions(params: Mapping[str, object]) -> None:
    """Name a setting such as `jieba.lcut`: a method, whose whole object cannot be pickled."""
    for name, value in params.items():
        if not callable(value) or isinstance(value, (FunctionType, type)):
            continue
        import pickle

        try:
            pickle.dumps(value)
        except (pickle.PicklingError, AttributeError):
            continue  # It holds a lambda or the like, which Dask's pickler can still take.
        except TypeError as error:
            if "'module'" not in str(error):  # And so can a module.
                raise checks.InputTypeError(
                    f"this {name} cannot be pickled ({error}); wrap it in a function at the top "
                    f"of a module, as in def cut(text): return jieba.lcut(text), and pass that"
                ) from None
