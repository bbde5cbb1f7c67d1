"""What a command says of the model that it wrote."""

import math
import os
from collections.abc import Iterator
from typing import Any, Union

from naivebow.bayes.counts import Label
from naivebow.bow.tokenization import tokenize
from naivebow.classifier import TextClassifier, core_of
from naivebow.engine.analysis import Analysis
from naivebow.evaluation.metrics import Report
from naivebow.evaluation.tag_report import TagReport
from naivebow.render.table import Table
from naivebow.render.text import printable, shorten
from naivebow.tools.cli.console import amount, message, print_json, progress
from naivebow.tools.cli.data import Input

MAX_LABELS_SHOWN = 50
TOO_FEW = "Too few texts differ to tune on, so this is the textbook's model: it only counts."


def summary(model: TextClassifier) -> dict[str, Any]:
    """What a model has learned, ready for JSON."""
    learned, tuning = core_of(model).fitted(), model.tuning_
    counts, tuned = learned.kept(), learned.tuned
    documents = sum(counts.documents.values())
    found = {
        "documents": documents,
        "labels": {label: counts.documents[label] for label in counts.labels},
        "terms": len(counts.vocabulary),
        "k": None,
        "calibrated": learned.is_calibrated,
        "compacted": model.compacted_,
        "tuning": tuning and {**tuning.as_dict(), "standard_error": tuning.standard_error},
        "can_learn_more": learned.settings.adds_up and not learned.compacted,
    }
    if tuned:
        a, b, _ = tuned.stacking.coefficients(counts.documents)
        found["k"] = a / b if b else None
        if trained_on := sum(tuned.stacking.sizes.values()):
            found.update(trained_on=trained_on, learned_since=documents - trained_on)
    return {**found, **(learned.tagger or {})}


def report(
    model: TextClassifier,
    path: str,
    data: Input,
    notes: list[str],
    held_out: Union[Report, TagReport, None],
) -> None:
    """The whole report on a new model. The notes come first, and any held-out figures last."""
    progress("")
    learned = summary(model)
    labels = learned["labels"]
    if "threshold" not in learned:
        _warn_of_odd_labels(list(labels), learned["documents"])
    if data.arguments.json:
        holdout = held_out and held_out.as_dict()
        return print_json({**_file(path), **learned, **data.as_dict(), "holdout": holdout})
    rows = [[f"  {shorten(label, 60)}", f"{n:,}"] for label, n in labels.items()]
    if len(rows) > MAX_LABELS_SHOWN:
        rows[MAX_LABELS_SHOWN:] = [["  ...", ""]]
    lines = [*map(printable, notes), _sizes(path, learned), str(Table([], rows)), str(data)]
    if held_out:
        lines.append(f"\nOn the texts of --holdout, which the model has not learned:\n\n{held_out}")
    print(*filter(None, lines), sep="\n")


def report_change(model: TextClassifier, data: Input, notes: list[str], **figures: float) -> None:
    """A few lines on a model that was changed."""
    learned, path = summary(model), data.arguments.model
    if data.arguments.json:
        return print_json({**_file(path), **learned, **figures, **data.as_dict(), "holdout": None})
    lines = [*map(printable, notes), _sizes(path, learned), str(data)]
    if "learned" in figures and learned["documents"] >= 2 * learned.get("trained_on", math.inf):
        then = amount(learned["trained_on"], "text")
        advice = "Training again on all the texts would make it better."
        lines.append(f"The model has at least doubled since it was trained on {then}. {advice}")
    print(*filter(None, lines), sep="\n")


def _file(path: str) -> dict[str, Any]:
    return {"model": path, "bytes": os.path.getsize(path) if os.path.isfile(path) else None}


def _sizes(path: str, learned: dict[str, Any]) -> str:
    sizes = [
        amount(learned["documents"], "document"),
        amount(len(learned["labels"]), "tag" if "threshold" in learned else "label"),
        amount(learned["terms"], "term"),
    ]
    if size := _file(path)["bytes"]:
        sizes.append(f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} KB")
    return f"{printable(path)}: {', '.join(sizes)}"


def _warn_of_odd_labels(labels: list[Label], documents: float) -> None:
    names = list(map(str, labels))
    phrases = [name for name in names if " " in name or len(tokenize(name)) > 7]
    if len(labels) == 1:
        message(f"warning: the only label is {labels[0]!r}, so every text will get it")
    elif len(phrases) > max(documents / 2, 10) or max(map(len, names)) > 100:
        message(f"warning: these {len(labels):,} labels look like texts; check --text and --label")


def tuning_notes(model: TextClassifier) -> Iterator[str]:
    """How good the model is, how sure that is, and what it is made of."""
    tuning, learned = model.tuning_, core_of(model).fitted()
    if tuning is None:
        return
    if not learned.tuned:
        yield TOO_FEW
        return
    yield from tuning.findings()
    yield tuning.pool_verdict
    variant, alpha, _, _ = learned.settings.estimation
    svm = ", with SVM weights" if learned.tuned.has_svm else ""
    terms = f"{_terms(learned.settings.analysis)}, {learned.settings.counted_as}"
    calibrated = "calibrated" if learned.is_calibrated else "not calibrated"
    yield f"model: {terms}; {variant} with alpha {alpha:g}{svm}; {calibrated}"
    if not learned.settings.adds_up:
        yield "This model cannot learn more; to add texts, train again on all of them."


def _terms(analysis: Analysis) -> str:
    low, high = analysis.ngram_range
    if analysis.analyzer != "word":
        return f"character n-grams of {low} to {high}"
    terms = {(1, 1): "words", (1, 2): "words, pairs"}.get((low, high))
    terms = terms or f"word n-grams of {low} to {high}"
    return f"{terms} and subwords" if analysis.subwords else terms.replace(", ", " and ")
