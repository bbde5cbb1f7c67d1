"""Check each field of a model's file. A ValueError says what is wrong with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.engine import checks
from naivebow.engine.findings import Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.settings import Settings
from naivebow.engine.tuned import Tuned

COLUMN_KEYS = "text", "label", "flagged", "tag_separator"
TAG_METRICS = "micro_f1", "macro_f1"
MAX_WEIGHT = 700  # NBSVM's hand calculation shows e ** weight, and e ** 710 is no float.
MAX_IDF = 1000  # ln(documents) + 1 is nowhere near this.


def checked_learned(content: dict[str, Any], settings: Settings) -> Learned:
    """What the file's content holds."""
    terms, sizes = _classes(content["classes"], settings)
    df, idf, compacted = content["document_frequency"], None, content.get("compacted")
    if settings.has_idf:
        idf = _table(content["idf"], "idf", 1 / MAX_IDF, MAX_IDF)
    # An imported model has its idf, and not the frequencies that gave it.
    has_df = settings.keeps_frequencies and not compacted and (df is not None or idf is None)
    learned = Learned(
        settings,
        terms,
        sizes,
        frequencies=_table(df, "document_frequency") if has_df else None,
        idf=idf,
        stored=_stored(content, list(sizes), settings),
        compacted=compacted,
        tuning=_tuning(content),
    )
    _check_vocabulary(learned)
    if content["tuned"] is not None:
        learned.tuned = _tuned(content["tuned"], learned)
    if "columns" in content:
        learned.columns = {key: _names(content["columns"][key]) for key in COLUMN_KEYS}
    if "tagger" in content:
        learned.tagger = _tagger(content["tagger"], settings)
    return learned


def _largest_weight(settings: Settings) -> float:
    return MAX_WEIGHT if settings.estimation.variant == "nbsvm" else checks.MAX_NUMBER


def _stored(
    content: dict[str, Any], labels: list[Label], settings: Settings
) -> dict[str, Mapping[Label, float]]:
    stored, high = {}, _largest_weight(settings)
    for name in settings.estimation.traits.stores:
        values = {label: content["stored"][name][i] for i, label in enumerate(labels)}
        stored[name] = _table(values, name, -high, high)
    return stored


def _names(saved: object) -> list[str]:
    return [checks.text(name, "a column's name") for name in checks.iterate(saved, "columns")]


def _classes(
    entries: list[dict[str, Any]], settings: Settings
) -> tuple[dict[Label, Mapping[str, float]], dict[Label, float]]:
    """Each label's terms, and its number of documents."""
    labels = checks.labels([entry["label"] for entry in entries])
    if labels != sorted(set(labels)):
        raise ValueError("its labels are repeated or out of order")
    terms, sizes = {}, {}
    for label, entry in zip(labels, entries):
        sizes[label] = checks.number(entry["documents"], f"the documents of {label!r}")
        if not sizes[label]:
            raise ValueError(f"the class {label!r} has no documents")
        low, high = 0.0, checks.MAX_NUMBER
        if settings.learns_weights:
            low, high = -_largest_weight(settings), _largest_weight(settings)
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
    table: Mapping[Any, float], name: str, low: float = 0, high: float = checks.MAX_NUMBER
) -> Mapping[Any, float]:
    values = table.values()
    if not set(map(type, values)) <= {int, float} or not all(low < n <= high for n in set(values)):
        raise ValueError(f"{name} must be numbers above {low:g}, and at most {high:g}")
    return table


def _tuned(saved: dict[str, Any], learned: Learned) -> Tuned:
    tuned, counts, high = Tuned.from_dict(saved), learned.counts, checks.MAX_NUMBER
    stacking = tuned.stacking
    for a, b, p in stacking.together, stacking.alone:
        for coefficient in a, b, abs(p):
            checks.number(coefficient, "a coefficient's size")
    checks.number(stacking.damping, "damping", high=1)
    checks.flag(tuned.keeps_prior, "keeps_prior")
    checks.labels(list(stacking.offsets))
    _table(stacking.offsets, "the offsets", -high, high)
    _table(stacking.biases, "the SVM's biases", -MAX_WEIGHT, MAX_WEIGHT)
    if not _table(stacking.sizes, "the sizes when it was tuned").keys() <= counts.documents.keys():
        raise ValueError("it was tuned on a class that it has not counted")
    if stacking.weights and not learned.settings.adds_up:
        raise ValueError("its variant or its weighting cannot have SVM weights")
    for label, weights in stacking.weights.items():
        _table(weights, f"the weights of {label!r}", -MAX_WEIGHT, MAX_WEIGHT)
        if not weights.keys() <= counts.terms[label].keys():
            raise ValueError(f"{label!r} has an SVM weight for a term that it has not counted")
    return tuned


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
    figures: dict[str, Any] = {}
    for name in saved.keys() & Tuning._field_defaults.keys():
        if name == "untested":
            figures[name] = checks.text(saved[name], name)
        else:
            high = held_out if name == "effective_size" else 1
            figures[name] = checks.number(saved[name], name, high)
    return Tuning(checks.text(saved["metric"], "metric"), held_out, trials, **figures)


def _tagger(saved: dict[str, Any], settings: Settings) -> dict[str, Any]:
    if not settings.learns_weights:
        raise ValueError("its variant cannot be a tagger's")
    return {
        "threshold": checks.number(saved["threshold"], "threshold", low=-checks.MAX_NUMBER),
        "documents": checks.whole_number(saved["documents"], "documents", 1),
        "metric": checks.choice(saved.get("metric", "micro_f1"), "metric", TAG_METRICS),
    }
