"""Bring an older file or pickle up to today's form, as it loads. Nothing else asks its age."""

from __future__ import annotations

from typing import Any

from naivebow.engine.calibration import Calibration
from naivebow.engine.settings import Settings, settings_of
from naivebow.engine.weighting import damping_of

Fields = dict[str, Any]

RELEASE_1_0_STATE = "_learner", "_predictor", "_prepared", "calibration_", "tuning_"


def upgraded_file(content: Fields, settings: Settings) -> Fields:
    """The unpacked content of a file of formats 1 to 5, as format 6 has it."""
    # What a variant stores once stood among the format's own fields.
    names = [k for k, v in content.items() if isinstance(v, list) and k != "classes"]
    stored = {name: content.pop(name) for name in names}
    fitted = [entry for entry in content["classes"] if "bias" in entry]
    svm = [_svm_class(entry["label"], entry["bias"], entry["corrections"]) for entry in fitted]
    saved = content.get("calibration")
    calibration = saved and Calibration(**{**saved, "offsets": dict(saved["offsets"])})
    tuned = _tuned(settings, content.get("k"), svm, calibration, content.get("stacking"))
    return {**content, "stored": stored, "tuned": tuned}


def upgraded_pickle(state: Fields) -> Fields:
    """A `TextClassifier`'s state from before version 5, as `pickles.pack` would write it now."""
    if "_predictor" in state:
        state = _from_release_1_0(state)
    upgraded = {"attributes": state["attributes"], "given": state.get("given", {}), "learned": None}
    if state["learned"] is None:
        return upgraded
    params, tables = state["learned"][0], dict(state["learned"][1])
    if biases := tables.pop("biases", None):  # From release 1.1.
        tables["stored"] = {"biases": biases}
    k, weights, biases = state.get("corrections") or (None, {}, {})
    svm = [_svm_class(label, bias, weights[label]) for label, bias in biases.items()]
    calibration = state["calibration"] and Calibration(*state["calibration"])
    stacking = dict(zip(("together", "alone", "sizes"), state.get("stacking") or ()))
    tuned = _tuned(settings_of(params), k, svm, calibration, stacking)
    learned = {"params": params, "tables": tables, "tuned": tuned, "tuning": state["tuning"]}
    return {**upgraded, "learned": {**learned, "tuned_for": None}}


def _from_release_1_0(state: Fields) -> Fields:
    """That release pickled its attributes as they were."""
    old, learned = state.get("_learner"), None
    if old is not None:
        tables = {"terms": old.counts.terms, "documents": old.counts.documents}
        tables.update(frequencies=old.frequencies, idf=old.idf)
        learned = {**old.settings.params(), "tokenizer_version": 1}, tables
    return {
        "attributes": {k: value for k, value in state.items() if k not in RELEASE_1_0_STATE},
        "learned": learned,
        "calibration": state.get("calibration_"),
        "tuning": state.get("tuning_"),
    }


def _svm_class(label: object, bias: float, weights: dict[str, float]) -> Fields:
    return {"label": label, "bias": bias, "weights": weights}


def _tuned(
    settings: Settings,
    k: float | None,
    svm: list[Fields],
    calibration: Calibration | None,
    stacking: Fields | None,
) -> Fields | None:
    """The plain form of a `Tuned`. `k` was the weight of the counts, if there were SVM weights."""
    if stacking:
        return _from_stacking(settings, svm, stacking, has_svm=k is not None)
    if not calibration and k is None:
        return None
    # The formula was scale * (k * naive Bayes + NBSVM) / m ** damping + ln prior + offset.
    scale, damping, offsets, keeps_prior = calibration or Calibration(1, 0, {}, keeps_prior=True)
    coefficients = [scale, 0, 1] if k is None else [scale * k, scale, 1]
    if not calibration:  # Then the prior had the power k too.
        coefficients[2] = k or 1
    return {
        "together": coefficients,
        "alone": coefficients,
        "sizes": [],
        "offsets": list(offsets.items()) if scale else [],
        "svm": svm,
        "damping": damping,
        "fading": "never",
        "keeps_prior": keeps_prior,
    }


def _from_stacking(
    settings: Settings, svm: list[Fields], stacking: Fields, has_svm: bool
) -> Fields:
    """In format 5, the damping followed from the settings."""
    together, alone = list(stacking["together"]), list(stacking["alone"])
    if not has_svm:
        together[1] = alone[1] = 0
    return {
        "together": together,
        "alone": alone,
        "sizes": list(dict(stacking["sizes"]).items()),
        "offsets": [],
        "svm": svm,
        "damping": damping_of(settings.counted_as),
        "fading": "total",
        "keeps_prior": True,
    }
