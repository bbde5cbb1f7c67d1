"""What a command says of the model that it wrote."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of
from ..engine.calibration import TOO_FEW
from ..engine.learned import Learned
from ..engine.settings import Settings
from ..evaluation.metrics import Report
from ..evaluation.tag_report import TagReport
from ..render.table import Table
from ..render.text import printable, shorten
from .console import amount, message, print_json
from .data import Input
from .outputs import reporting_on

MOST_LABELS_SHOWN = 50


def summary(model: TextClassifier) -> dict[str, Any]:
    """What a model has learned, ready for JSON."""
    counts, tuning = model.lesson_.counts, model.tuning_
    corrections = core_of(model).fitted().corrections
    found = {
        "documents": sum(counts.documents.values()),
        "labels": {label: counts.documents[label] for label in counts.labels},
        "terms": len(counts.vocabulary),
        "k": corrections and corrections.k,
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


def tuning_notes(model: TextClassifier, sampled: int | None) -> Iterator[str]:
    """What was chosen, how good it is, and how unsure that is."""
    tuning, learned = model.tuning_, core_of(model).fitted()
    assert tuning is not None
    if learned.calibration is None:
        yield TOO_FEW
        return
    yield f"chosen: {_terms(learned.settings)}; {_model(learned)}"
    if tuning.held_out:
        yield (
            f"{tuning.metric.replace('_f1', ' F1')} on {amount(tuning.held_out, 'held-out text')}: "
            f"{tuning.trials[0].score:.3f} (standard error {tuning.standard_error:.3f})"
        )
    elif not tuning.pool_verdict:
        yield "No class has a second text to test on, so the choice is untested."
    yield tuning.pool_verdict
    if sampled:
        yield f"That was chosen on a random {sampled:,} of the texts. The others were only counted."
    if not _can_learn_more(model):
        yield "This model cannot learn more; to add texts, train again on all of them."


def _terms(settings: Settings) -> str:
    low, high = settings.analysis.ngram_range
    terms = {(1, 1): "words", (1, 2): "words and their pairs"}.get((low, high))
    if settings.analysis.analyzer != "word" or not terms:
        unit = "words" if settings.analysis.analyzer == "word" else "characters"
        terms = f"runs of {low} to {high} {unit}"
    return f"{terms}, {settings.counted_as.name}"


def _model(learned: Learned) -> str:
    variant, alpha, _, _ = learned.settings.estimation
    said = f"{variant} with alpha {alpha:g}"
    if learned.corrections:
        return f"{said}, and NBSVM's corrections with k {learned.corrections.k:g}; calibrated"
    return f"{said}; calibrated"


def _can_learn_more(model: TextClassifier) -> bool:
    return core_of(model).checked()[0].adds_up and not model.compacted_
