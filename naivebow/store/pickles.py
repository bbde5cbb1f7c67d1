"""What a pickle of a `TextClassifier` holds: plain data and a version, so that code can move."""

from __future__ import annotations

from typing import Any, Optional

from ..engine.calibration import Calibration, Trial, Tuning
from ..engine.core import Core
from ..engine.learner import Learner
from ..engine.settings import Settings
from ..engine.tally import Tally

VERSION = 2
RELEASE_1_STATE = "_learner", "calibration_", "tuning_"

Held = tuple[Optional[Learner], Optional[Calibration], Optional[Tuning]]


def pack(attributes: dict[str, object], core: Core) -> dict[str, Any]:
    """The state of a model with these attributes."""
    with core.lock:
        learner, calibration, tuning = core.learner, core.calibration, core.tuning
        # A copy, since it is written out later, when another thread may be learning.
        learner = learner and Learner(learner.settings, learner.tally())
    trials = [(trial.params, trial.score) for trial in tuning.trials] if tuning else []
    return {
        "version": VERSION,
        "attributes": attributes,
        "learned": learner and (_params(learner.settings), learner.tally()._asdict()),
        "calibration": calibration and tuple(calibration),
        "tuning": tuning and (tuning.metric, tuning.held_out, trials),
    }


def _params(settings: Settings) -> dict[str, object]:
    return {**settings.params(), "tokenizer_version": settings.analysis.tokenizer_version}


def unpack(state: dict[str, Any]) -> tuple[dict[str, object], Held]:
    """Undo `pack`, into counts of their own."""
    if "_predictor" in state:  # Release 1.0 pickled its attributes as they were.
        attributes = {k: v for k, v in state.items() if k not in ("_predictor", "_prepared")}
        old, calibration, tuning = (attributes.pop(name, None) for name in RELEASE_1_STATE)
        learner = old and Learner(old.settings.with_tokenizer(1), old.tally())
        return attributes, (learner, calibration, tuning)
    if state["version"] > VERSION:
        raise ValueError("this pickle is from a newer release; upgrade naivebow")
    learned, calibration, tuning = state["learned"], state["calibration"], state["tuning"]
    return state["attributes"], (
        learned and Learner(Settings.checked(learned[0]), Tally(**learned[1])),
        calibration and Calibration(*calibration),
        tuning and Tuning(tuning[0], tuning[1], list(map(Trial._make, tuning[2]))),
    )
