"""What a pickle of a model holds: plain data and a version, so that code can move."""

from __future__ import annotations

from collections.abc import Mapping
from types import FunctionType
from typing import Any

from naivebow.bayes.corrections import Corrections
from naivebow.bayes.stacking import Coefficients, Stacking
from naivebow.engine import checks, old_pickles
from naivebow.engine.calibration import Calibration, Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.settings import DEFAULTS, Settings

VERSION = 4

Values = dict[str, object]


def pack(attributes: Values, given: Values, learned: Learned | None) -> dict[str, Any]:
    """The state of a model. `given` has its settings as it last read them."""
    state = {"version": VERSION, "attributes": attributes, "given": given}
    if learned is None:
        return {**state, "learned": None, "calibration": None, "tuning": None}
    tables = learned.copy().fields()  # It is written later, when another thread may be learning.
    settings, calibration, tuning = map(tables.pop, ["settings", "calibration", "tuning"])
    corrections, stacking = tables.pop("corrections"), tables.pop("stacking")
    params = {**settings.params(), "tokenizer_version": settings.analysis.tokenizer_version}
    return {
        **state,
        "learned": (params, tables),
        "corrections": corrections and tuple(corrections),
        "calibration": calibration and tuple(calibration),
        "stacking": stacking and (tuple(stacking.together), tuple(stacking.alone), stacking.sizes),
        "tuning": tuning and (*tuning[:2], list(map(tuple, tuning.trials)), *tuning[3:]),
    }


def unpack(state: dict[str, Any]) -> tuple[Values, Values, Learned | None]:
    """Undo `pack`, into counts of their own."""
    state = old_pickles.upgraded(state)
    if state["version"] > VERSION:
        raise ValueError("this pickle is from a newer release; upgrade naivebow")
    if state["learned"] is None:
        return state["attributes"], state.get("given", {}), None
    (params, tables), calibration, tuning = state["learned"], state["calibration"], state["tuning"]
    corrections, stacking = state.get("corrections"), state.get("stacking")
    settings = Settings.checked({**DEFAULTS, **params})
    learned = Learned(settings, **tables, corrections=corrections and Corrections(*corrections))
    learned.calibration = calibration and Calibration(*calibration)
    learned.tuning = tuning and Tuning(*tuning)._replace(trials=list(map(Trial._make, tuning[2])))
    if stacking:
        together, alone, sizes = stacking
        learned.stacking = Stacking(Coefficients(*together), Coefficients(*alone), sizes)
    return state["attributes"], state.get("given", {}), learned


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
