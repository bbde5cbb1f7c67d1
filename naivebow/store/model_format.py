"""A model as JSON text, and back. docs/model-format.md describes each field."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from typing import Any

from ..bayes import NBSVM
from ..bow.tokenization import TOKENIZER_VERSION
from ..engine import checks
from ..engine.calibration import Calibration, Trial, Tuning
from ..engine.learner import Learner
from ..engine.settings import Settings
from ..engine.tally import Tally
from ..engine.variants import VARIANTS
from ..engine.weighting import BINARY

FORMAT = "naivebow"
VERSION = 2
FUNCTION = {"function": True}  # Stands for a function or a class, which is never saved.
FUNCTION_SETTINGS = ("analyzer", "preprocessor", "strip_accents", "tokenizer", "variant")
FORMAT_1_VARIANTS = ("multinomial", "bernoulli", "complement", "mlia")
COMPACTED = (None, "exact", "approximate")
LARGEST_WEIGHT = 700  # NBSVM's. e ** 710 does not fit in a float.
LARGEST_IDF = 1000  # ln(documents) + 1 is nowhere near this.


def encode(learner: Learner, calibration: Calibration | None, tuning: Tuning | None) -> str:
    """Write the one text that stands for this model: keys sorted, no spaces."""
    settings, counts = learner.settings, learner.counts
    tokenizer_version = settings.analysis.tokenizer_version
    # A model from format 1 stays in it while it can, so that older releases still read it.
    is_new = tokenizer_version > 1 or settings.estimation.variant not in FORMAT_1_VARIANTS
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION if is_new or learner.compacted else 1,
        "tokenizer_version": tokenizer_version,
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
    if learner.biases:
        content["biases"] = [learner.biases[label] for label in counts.labels]
    if learner.compacted:
        from .packing import pack  # Most programs never need it.

        content["compacted"] = learner.compacted
        pack(content)
    body = _canonical(content)
    return f'{{"checksum":{zlib.crc32(body)},{body[1:].decode()}\n'


def _canonical(content: object) -> bytes:
    text = json.dumps(
        content, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    return text.encode("utf-8", "backslashreplace")  # A lone surrogate becomes a JSON escape.


def _checksum_as_written(text: str) -> int:
    """The checksum of the text without what `encode` adds last: the first field and a newline."""
    body = memoryview(text.encode("utf-8", "backslashreplace"))[text.find(",") + 1 : -1]
    return zlib.crc32(body, zlib.crc32(b"{"))


def decode(
    text: str, functions: Mapping[str, object]
) -> tuple[Learner, Calibration | None, Tuning | None]:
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
    checksum = content.pop("checksum", None)
    # A file that is as we wrote it need not be written again, which would double the time.
    if checksum != _checksum_as_written(text) and checksum != zlib.crc32(_canonical(content)):
        raise ValueError(
            "its checksum is wrong, so it was edited or damaged; restore or retrain it"
        )
    try:
        settings = _settings(content["settings"], functions, content["tokenizer_version"])
        return _learner(content, settings), _calibration(content), _tuning(content)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"a field is missing or has the wrong form ({error})") from None


def _settings(saved: dict[str, Any], functions: Mapping[str, object], version: int) -> Settings:
    wanted = [name for name in FUNCTION_SETTINGS if saved[name] == FUNCTION]
    for name in wanted:
        if not callable(functions.get(name)):
            raise ValueError(
                f"it was trained with your own {name}, and code is not saved; "
                f"pass it again in Python: TextClassifier.load(path, {name}=...)"
            )
    for name in functions.keys() - wanted:
        if name != "variant" or functions[name] is not VARIANTS.get(saved[name]):
            raise ValueError(f"it was not trained with a function as {name}; leave that out")
    settings = Settings.checked({**saved, **functions, "tokenizer_version": version})
    for name in saved.keys() ^ settings.params().keys():
        raise ValueError(f"the setting {name!r} is missing or unknown")
    return settings


def _learner(content: dict[str, Any], settings: Settings) -> Learner:
    if compacted := checks.choice(content.get("compacted"), "compacted", COMPACTED):
        from .packing import unpack

        unpack(content)
    labels = checks.labels([entry["label"] for entry in content["classes"]])
    if labels != sorted(set(labels)):
        raise ValueError("its labels are repeated or out of order")
    is_nbsvm = settings.estimation.is_a(NBSVM)
    terms, sizes, df, idf = {}, {}, content["document_frequency"], None
    for label, entry in zip(labels, content["classes"]):
        sizes[label] = checks.number(entry["documents"], f"the documents of {label!r}")
        if not sizes[label]:
            raise ValueError(f"the class {label!r} has no documents")
        high = sizes[label] if settings.counted_as is BINARY else checks.LARGEST_NUMBER
        bounds = (-LARGEST_WEIGHT, LARGEST_WEIGHT) if is_nbsvm else (0, high)
        terms[label] = _table(entry["terms"], f"the counts of {label!r}", *bounds)
    biases = None
    if is_nbsvm:
        biases = {label: content["biases"][i] for i, label in enumerate(labels)}
        _table(biases, "biases", -LARGEST_WEIGHT, LARGEST_WEIGHT)
    if not settings.counted_as.adds_up:
        idf = _table(content["idf"], "idf", 1 / LARGEST_IDF, LARGEST_IDF)
    # An imported model has its idf, and not the frequencies that gave it.
    has_df = settings.keeps_frequencies and not compacted and (df is not None or idf is None)
    df = _table(df, "document_frequency") if has_df else None
    learner = Learner(settings, Tally(terms, sizes, df, idf, biases, compacted))
    listed = settings.pruning.vocabulary
    if idf is not None and idf.keys() != (set(listed) if listed else learner.counts.vocabulary):
        raise ValueError("its idf does not match its vocabulary")
    if idf is None and df is not None and df.keys() != learner.counts.vocabulary:
        raise ValueError("its document frequencies do not match its vocabulary")
    return learner


def _table(
    table: dict[str, float], name: str, low: float = 0, high: float = checks.LARGEST_NUMBER
) -> dict[str, float]:
    values = table.values()
    if not set(map(type, values)) <= {int, float} or not all(low < n <= high for n in set(values)):
        raise ValueError(f"{name} must be numbers above {low:g}, and at most {high:g}")
    return table


def _calibration(content: dict[str, Any]) -> Calibration | None:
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
