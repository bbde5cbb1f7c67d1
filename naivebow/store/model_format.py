"""A model as JSON text, and back. docs/model-format.md describes each field."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Mapping
from typing import Any

from naivebow.bayes.corrections import Corrections
from naivebow.bayes.counts import Label
from naivebow.bayes.stacking import Coefficients, Stacking
from naivebow.engine import checks
from naivebow.engine.calibration import Calibration, Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.old_tokenizer import TOKENIZER_VERSION
from naivebow.engine.settings import DEFAULTS, Settings
from naivebow.engine.variants import VARIANTS
from naivebow.store.packing import pack, unpack

FORMAT = "naivebow"
VERSION = 5
FUNCTION = {"function": True}  # Stands for a function or a class, which is never saved.
FUNCTION_SETTINGS = ("analyzer", "preprocessor", "strip_accents", "tokenizer", "variant")
COLUMN_KEYS = "text", "label", "flagged", "tag_separator"
TAG_METRICS = "micro_f1", "macro_f1"
COMPACTED = (None, "exact", "approximate")
MAX_WEIGHT = 700  # e ** 710 does not fit in a float.
MAX_K = 2  # So that count ** k fits in a float.
MAX_CORRECTION = 200  # So that count ** k * e ** weight fits too.
MAX_COEFFICIENT = 20.0  # So that a count to this power still fits in a float.
MAX_IDF = 1000  # ln(documents) + 1 is nowhere near this.


def encode(learned: Learned) -> str:
    """Write the one text that stands for this model: keys sorted, no spaces."""
    settings, counts = learned.settings, learned.counts
    content: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "tokenizer_version": settings.analysis.tokenizer_version,
        "settings": {k: FUNCTION if callable(v) else v for k, v in settings.params().items()},
        "classes": [
            {"label": label, "documents": counts.documents[label], "terms": counts.terms[label]}
            for label in counts.labels
        ],
        "document_frequency": learned.frequencies,
        "idf": learned.idf,
        "calibration": learned.calibration and learned.calibration.as_dict(),
        "tuning": learned.tuning and learned.tuning.as_dict(),
    }
    if learned.compacted:
        content["compacted"] = learned.compacted
    if learned.stacking:
        sizes = sorted(learned.stacking.sizes.items())
        content["stacking"] = {**learned.stacking._asdict(), "sizes": sizes}
    if learned.tagger:
        content["tagger"] = dict(learned.tagger)
    if learned.columns:
        content["columns"] = learned.columns
    if learned.corrections:
        content["k"], weights, biases = learned.corrections
        for entry in content["classes"]:
            if entry["label"] in biases:
                entry.update(bias=biases[entry["label"]], corrections=weights[entry["label"]])
    for name, values in learned.stored.items():
        content[name] = [values[label] for label in learned.counts.labels]
    if learned.compacted or learned.stacking or learned.tagger:
        pack(content)
    body = _canonical(content)
    _check_halves(body)
    return f'{{"checksum":{zlib.crc32(body)},{body[1:].decode()}\n'


def _canonical(content: object) -> bytes:
    text = json.dumps(
        content, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    return text.encode("utf-8", "backslashreplace")  # A lone surrogate becomes a JSON escape.


def _check_halves(body: bytes) -> None:
    """JSON reads two surrogates that stand side by side as one character, so they would change."""
    if b"\\ud" in body:
        for match in re.finditer(rb"\\\\|(\\ud[89ab]..\\ud[c-f]..)", body):
            if match[1]:
                raise ValueError(
                    f"a label or a term has {match[1].decode()}, the two halves of one character, "
                    "which a file cannot keep apart; join them in your texts and labels first, "
                    "with text.encode('utf-16', 'surrogatepass').decode('utf-16', 'replace')"
                )


def _checksum_as_written(text: str) -> int:
    """The checksum of the text without what `encode` adds last: the first field and a newline."""
    body = memoryview(text.encode("utf-8", "backslashreplace"))[text.find(",") + 1 : -1]
    return zlib.crc32(body, zlib.crc32(b"{"))


def decode(
    text: str, functions: Mapping[str, object], cls: str | None = "TextClassifier"
) -> Learned:
    """Read a model of that class, or of any; or raise a ValueError that says what is wrong."""
    content = _parsed(text)
    found = "TextTagger" if "tagger" in content else "TextClassifier"
    if cls not in (found, None):
        raise ValueError(f"it holds a {found}, not a {cls}; open it with {found}.load")
    try:
        checks.choice(content.get("compacted"), "compacted", COMPACTED)
        if "terms" in content:
            unpack(content)
        settings = _settings(content["settings"], functions, content["tokenizer_version"], found)
        return _learned(content, settings)
    except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError(f"a field is missing or has the wrong form ({error})") from None


def _parsed(text: str) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ValueError(f"it is cut short, or is not a model's JSON ({error})") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("it is JSON, but not a naivebow model")
    for field, newest in (("version", VERSION), ("tokenizer_version", TOKENIZER_VERSION)):
        if checks.whole_number(content.get(field), field, 1) > newest:
            found = content[field]
            raise ValueError(f"its {field} is {found}, newer than {newest}; upgrade naivebow")
    checksum = content.pop("checksum", None)
    # A file that is as we wrote it need not be written again, which would double the time.
    if checksum != _checksum_as_written(text) and checksum != zlib.crc32(_canonical(content)):
        raise ValueError("its checksum is wrong: it was edited or damaged; restore or retrain it")
    return content


def _settings(
    saved: dict[str, Any], functions: Mapping[str, object], version: int, cls: str
) -> Settings:
    wanted = [name for name in FUNCTION_SETTINGS if saved[name] == FUNCTION]
    for name in wanted:
        if not callable(functions.get(name)):
            raise ValueError(
                f"it was trained with your own {name}, and code is not saved; "
                f"pass it again in Python: {cls}.load(path, {name}=...)"
            )
    for name in functions.keys() - wanted:
        if name != "variant" or functions[name] is not VARIANTS.get(saved[name]):
            raise ValueError(f"it was not trained with a function as {name}; leave that out")
    if unknown := saved.keys() - DEFAULTS.keys():
        raise ValueError(f"its setting {min(unknown)!r} is unknown; upgrade naivebow")
    # A file that is older than a setting has that setting's default.
    return Settings.checked({**DEFAULTS, **saved, **functions, "tokenizer_version": version})


def _learned(content: dict[str, Any], settings: Settings) -> Learned:
    terms, sizes = _classes(content["classes"], settings)
    stored = {}
    for name in settings.estimation.traits.stores:
        values = {label: content[name][i] for i, label in enumerate(sizes)}
        stored[name] = _table(values, name, -MAX_WEIGHT, MAX_WEIGHT)
    df, idf, compacted = content["document_frequency"], None, content.get("compacted")
    if settings.has_idf:
        idf = _table(content["idf"], "idf", 1 / MAX_IDF, MAX_IDF)
    # An imported model has its idf, and not the frequencies that gave it.
    has_df = settings.keeps_frequencies and not compacted and (df is not None or idf is None)
    df = _table(df, "document_frequency") if has_df else None
    calibration, tuning = _calibration(content), _tuning(content)
    learned = Learned(settings, terms, sizes, df, idf, stored, compacted, calibration, tuning)
    _check_vocabulary(learned)
    if "k" in content:
        learned.corrections = _corrections(content, settings)
    if "stacking" in content:
        learned.stacking = _stacking(content["stacking"], learned)
    if "columns" in content:
        learned.columns = {key: _names(content["columns"][key]) for key in COLUMN_KEYS}
    if "tagger" in content:
        learned.tagger = _tagger(content["tagger"], settings)
    return learned


def _names(saved: object) -> list[str]:
    return [checks.text(name, "a column's name") for name in checks.iterate(saved, "columns")]


def _classes(
    entries: list[dict[str, Any]], settings: Settings
) -> tuple[dict[Label, dict[str, float]], dict[Label, float]]:
    """Each label's terms, and its number of documents."""
    labels = checks.labels([entry["label"] for entry in entries])
    if labels != sorted(set(labels)):
        raise ValueError("its labels are repeated or out of order")
    terms, sizes = {}, {}
    for label, entry in zip(labels, entries):
        sizes[label] = checks.number(entry["documents"], f"the documents of {label!r}")
        if not sizes[label]:
            raise ValueError(f"the class {label!r} has no documents")
        low, high = 0, checks.MAX_NUMBER
        if settings.learns_weights:
            low, high = -MAX_WEIGHT, MAX_WEIGHT
        elif settings.counted_as == "binary":
            high = sizes[label]
        terms[label] = _table(entry["terms"], f"the counts of {label!r}", low, high)
    return terms, sizes


def _check_vocabulary(learned: Learned) -> None:
    listed, seen = learned.settings.pruning.vocabulary, learned.counts.vocabulary
    if learned.idf is not None:
        if learned.idf.keys() != (set(listed) if listed else seen):
            raise ValueError("its idf does not match its vocabulary")
    elif learned.frequencies is not None and learned.frequencies.keys() != seen:
        raise ValueError("its document frequencies do not match its vocabulary")


def _table(
    table: dict[str, float], name: str, low: float = 0, high: float = checks.MAX_NUMBER
) -> dict[str, float]:
    values = table.values()
    if not set(map(type, values)) <= {int, float} or not all(low < n <= high for n in set(values)):
        raise ValueError(f"{name} must be numbers above {low:g}, and at most {high:g}")
    return table


def _corrections(content: dict[str, Any], settings: Settings) -> Corrections:
    if not settings.adds_up:
        raise ValueError("its variant or its weighting cannot have corrections")
    weights, biases = {}, {}
    for entry in content["classes"]:
        if "bias" in entry:
            label, low, high = entry["label"], -MAX_CORRECTION, MAX_CORRECTION
            weights[label] = _table(entry["corrections"], f"the weights of {label!r}", low, high)
            biases[label] = checks.number(entry["bias"], f"the bias of {label!r}", high, low)
            if not weights[label].keys() <= entry["terms"].keys():
                raise ValueError(f"{label!r} has a correction for a term that it has not counted")
    return Corrections(checks.number(content["k"], "k", MAX_K, 1 / 1000), weights, biases)


def _calibration(content: dict[str, Any]) -> Calibration | None:
    saved = content["calibration"]
    if saved is None:
        return None
    offsets = dict(saved["offsets"])
    checks.labels(list(offsets))
    for offset in offsets.values():
        checks.number(abs(offset), "a calibration offset's size")
    scale = checks.number(saved["scale"], "the calibration's scale")
    damping = checks.number(saved["damping"], "damping", high=1)
    keeps_prior = checks.flag(saved.get("keeps_prior", False), "keeps_prior")
    return Calibration(scale, damping, offsets, keeps_prior)


def _stacking(saved: dict[str, Any], learned: Learned) -> Stacking:
    high = MAX_COEFFICIENT
    together, alone = (
        Coefficients(*(checks.number(x, "a coefficient", high, -high) for x in saved[name]))
        for name in ("together", "alone")
    )
    sizes = _table(dict(saved["sizes"]), "the stacking's sizes")
    if min(together.bayes, alone.bayes) <= 0 or not sizes.keys() <= learned.counts.documents.keys():
        raise ValueError("its stacking does not match its counts")
    return Stacking(together, alone, sizes)


def _tuning(content: dict[str, Any]) -> Tuning | None:
    saved = content["tuning"]
    if saved is None:
        return None
    trials = [
        Trial(
            {k: tuple(v) if isinstance(v, list) else v for k, v in trial["params"].items()},
            checks.number(trial["score"], "a trial's score", high=1),
        )
        for trial in saved["trials"]
    ]
    if not trials:
        raise ValueError("its tuning has no trial")
    held_out = checks.whole_number(saved["held_out"], "held_out", 0)
    figures = {
        name: checks.number(saved[name], name, high=held_out if name == "effective_size" else 1)
        for name in Tuning._field_defaults
        if name in saved
    }
    return Tuning(checks.text(saved["metric"], "metric"), held_out, trials, **figures)


def _tagger(saved: dict[str, Any], settings: Settings) -> dict[str, Any]:
    if not settings.learns_weights:
        raise ValueError("its variant cannot be a tagger's")
    return {
        "threshold": checks.number(saved["threshold"], "threshold", low=-checks.MAX_NUMBER),
        "documents": checks.whole_number(saved["documents"], "documents", 1),
        "metric": checks.choice(saved.get("metric", "micro_f1"), "metric", TAG_METRICS),
    }
