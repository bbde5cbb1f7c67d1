"""A model as JSON text, and back. docs/model-format.md describes each field."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..bow.tokenization import TOKENIZER_VERSION
from ..engine import checks
from ..engine.calibration import Calibration, Trial, Tuning
from ..engine.learner import Learner
from ..engine.settings import Settings

FORMAT = "naivebow"
VERSION = 1
FUNCTION = {"function": True}  # Stands for a function of the user's, which is never saved.
FUNCTION_SETTINGS = ("analyzer", "preprocessor", "strip_accents", "tokenizer")
LARGEST_IDF = 1000  # ln(documents) + 1 is nowhere near this.


class Saved(NamedTuple):
    """All that a model file holds."""

    settings: Settings
    learner: Learner
    calibration: Calibration | None
    tuning: Tuning | None


def encode(saved: Saved) -> str:
    """Write the one text that stands for this model: keys sorted, no spaces."""
    settings, learner, calibration, tuning = saved
    counts = learner.counts
    content = {
        "format": FORMAT,
        "version": VERSION,
        "tokenizer_version": TOKENIZER_VERSION,
        "settings": {k: FUNCTION if callable(v) else v for k, v in settings.params().items()},
        "classes": [
            {"label": label, "documents": counts.documents[label], "terms": counts.terms[label]}
            for label in counts.labels
        ],
        "document_frequency": learner.frequencies,
        "idf": learner.idf,
        "calibration": calibration
        and {**calibration._asdict(), "offsets": sorted(calibration.offsets.items())},
        "tuning": tuning and {**tuning._asdict(), "trials": [t._asdict() for t in tuning.trials]},
    }
    body = _canonical(content)
    return f'{{"checksum":{zlib.crc32(body)},{body[1:].decode()}\n'


def _canonical(content: Any) -> bytes:
    text = json.dumps(
        content, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    return text.encode("utf-8", "backslashreplace")  # A lone surrogate becomes a JSON escape.


def decode(text: str, functions: Mapping[str, Any]) -> Saved:
    """Read a model, or raise a ValueError that says what is wrong with it."""
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ValueError(f"it is cut short, or is not a model's JSON ({error})") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("it is JSON, but not a naivebow model")
    for field, newest in (("version", VERSION), ("tokenizer_version", TOKENIZER_VERSION)):
        if checks.whole_number(content.get(field), field, 1) > newest:
            raise ValueError(
                f"its {field} is {content[field]}, newer than {newest}; upgrade naivebow"
            )
    if content.pop("checksum", None) != zlib.crc32(_canonical(content)):
        raise ValueError(
            "its checksum is wrong, so it was edited or damaged; restore or retrain it"
        )
    try:
        settings = _settings(content["settings"], functions)
        learner = _learner(content, settings)
        return Saved(settings, learner, _calibration(content, learner), _tuning(content))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"a field is missing or has the wrong form ({error})") from None


def _settings(saved: dict[str, Any], functions: Mapping[str, Any]) -> Settings:
    wanted = [name for name in FUNCTION_SETTINGS if saved[name] == FUNCTION]
    for name in wanted:
        if not callable(functions.get(name)):
            raise ValueError(
                f"it was trained with your own {name}, and functions are not saved; "
                f"pass it again in Python: TextClassifier.load(path, {name}=...)"
            )
    for name in functions.keys() - wanted:
        raise ValueError(f"it was not trained with a function as {name}; leave that argument out")
    settings = Settings.checked({**saved, **functions})
    for name in saved.keys() ^ settings.params().keys():
        raise ValueError(f"the setting {name!r} is missing or unknown")
    return settings


def _learner(content: dict[str, Any], settings: Settings) -> Learner:
    learner = Learner(settings)
    counts = learner.counts
    labels = checks.labels([entry["label"] for entry in content["classes"]])
    if labels != sorted(set(labels)):
        raise ValueError("its labels are repeated or out of order")
    for label, entry in zip(labels, content["classes"]):
        documents = checks.number(entry["documents"], f"the documents of {label!r}")
        if not documents:
            raise ValueError(f"the class {label!r} has no documents")
        high = documents if settings.counted_as == "binary" else checks.LARGEST_NUMBER
        counts.add(_table(entry["terms"], f"the counts of {label!r}", 0, high), label, documents)
    df = content["document_frequency"]
    if settings.weighting == "tfidf":
        learner.idf = _table(content["idf"], "idf", 1 / LARGEST_IDF, LARGEST_IDF)
        if learner.idf.keys() != set(settings.pruning.vocabulary or counts.vocabulary):
            raise ValueError("its idf does not match its vocabulary")
        learner.frequencies = None if df is None else _table(df, "document_frequency")
    elif settings.keeps_frequencies:
        learner.frequencies = _table(df, "document_frequency")
        if learner.frequencies.keys() != counts.vocabulary:
            raise ValueError("its document frequencies do not match its vocabulary")
    return learner


def _table(
    table: dict[str, float], name: str, low: float = 0, high: float = checks.LARGEST_NUMBER
) -> dict[str, float]:
    values = table.values()
    if not set(map(type, values)) <= {int, float} or not all(low < n <= high for n in set(values)):
        raise ValueError(f"{name} must be numbers above {low:g}, and at most {high:g}")
    return table


def _calibration(content: dict[str, Any], learner: Learner) -> Calibration | None:
    saved = content["calibration"]
    if saved is None:
        return None
    offsets = dict(saved["offsets"])
    checks.labels(list(offsets))
    for offset in offsets.values():
        checks.number(abs(offset), "a calibration offset's size")
    scale = checks.number(saved["scale"], "the calibration's scale")
    return Calibration(scale, checks.number(saved["damping"], "damping", high=1), offsets)


def _tuning(content: dict[str, Any]) -> Tuning | None:
    saved = content["tuning"]
    if saved is None:
        return None
    trials = [
        Trial(
            {k: tuple(v) if isinstance(v, list) else v for k, v in trial["params"].items()},
            checks.number(trial["score"], "a trial's score"),
        )
        for trial in saved["trials"]
    ]
    held_out = checks.whole_number(saved["held_out"], "held_out", 0)
    return Tuning(checks.text(saved["metric"], "metric"), held_out, trials)
