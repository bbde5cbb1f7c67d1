"""What a command says of the model that it wrote."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of
from ..evaluation.metrics import Report
from ..evaluation.tag_report import TagReport
from ..render.table import Table
from ..render.text import printable, shorten
from .console import amount, message, print_json
from .data import Input
from .outputs import reporting_on

MOST_LABELS_SHOWN = 50
# NBSVM seldom wins with fewer documents, and has little to win above this score.
FEWEST_FOR_NBSVM, HIGH_SCORE = 500, 0.98


def summary(model: TextClassifier) -> dict[str, Any]:
    """What a model has learned, ready for JSON."""
    counts, tuning = model.lesson_.counts, model.tuning_
    found = {
        "documents": sum(counts.documents.values()),
        "labels": {label: counts.documents[label] for label in counts.labels},
        "terms": len(counts.vocabulary),
        "calibrated": model.calibration_ is not None,
        "compacted": model.compacted_,
        "tuning": tuning and {**tuning.as_dict(), "standard_error": tuning.standard_error},
        "can_learn_more": _can_learn_more(model),
    }
    return {**found, **(core_of(model).fitted().tagger or {})}


def report(
    model: TextClassifier,
    path: str,
    as_json: bool,
    data: Input,
    held: Report | TagReport | None = None,
    notes: Iterable[str] = (),
) -> None:
    learned = summary(model)
    documents, labels = learned["documents"], learned["labels"]
    noun = "tag" if "threshold" in learned else "label"
    if noun == "label":
        _warn_of_odd_labels(list(labels), documents)
    terms = amount(learned["terms"], "term")
    sizes = f"{amount(documents, 'document')}, {amount(len(labels), noun)}, {terms}"
    rows = [[f"  {shorten(label, 60)}", f"{n:,}"] for label, n in labels.items()]
    if len(rows) > MOST_LABELS_SHOWN:
        rows[MOST_LABELS_SHOWN:] = [["  ...", ""]]
    lines = [f"{printable(path)}: {sizes}", str(Table([], rows)), str(data)]
    lines += map(printable, notes)
    if held:
        lines.append(f"\nOn the held-out documents, which the model has not learned:\n\n{held}")
    with reporting_on(path):
        if as_json:
            print_json(
                {"model": path, **learned, **data.as_dict(), "holdout": held and held.as_dict()}
            )
        else:
            print(*filter(None, lines), sep="\n")


def _warn_of_odd_labels(labels: list[Label], documents: float) -> None:
    if len(labels) == 1:
        message(f"warning: the only label is {labels[0]!r}, so every text will get it")
    elif len(labels) > max(documents / 2, 10) or max(map(len, map(str, labels))) > 100:
        message(f"warning: these {len(labels):,} labels look like texts; check --text and --label")


def tuning_notes(model: TextClassifier, could_try_nbsvm: bool) -> Iterator[str]:
    tuning = model.tuning_
    if tuning is None:
        return
    score, error = tuning.trials[0].score, tuning.standard_error
    yield f"chosen, with {tuning.metric} {score:.4f} (standard error {error:.4f}):"
    yield f"  {model!r}"
    yield tuning.pool_verdict
    documents = sum(model.lesson_.counts.documents.values())
    if not _can_learn_more(model):
        yield "This model cannot learn more; to add texts, train again on all of them."
    elif could_try_nbsvm and documents >= FEWEST_FOR_NBSVM and score < HIGH_SCORE:
        yield "--nbsvm is worth trying: it is often more accurate, but may be unable to learn more."


def _can_learn_more(model: TextClassifier) -> bool:
    return core_of(model).checked()[0].adds_up and not model.compacted_
