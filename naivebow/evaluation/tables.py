"""A report's tables, for a terminal, a notebook and the HTML page alike."""

from typing import Optional

from naivebow.evaluation.class_metrics import each_class
from naivebow.evaluation.figures import MAX_MATRIX, Figures
from naivebow.render.table import AGAINST, FOR, Table
from naivebow.render.text import shorten

COVERAGE = "Answering only when sure"


def report_tables(report: Figures) -> dict[str, Table]:
    """Each table, under its title."""
    tables = {
        "Summary": _summary(report),
        "Each class": each_class("label", report.classes),
        "Confusions": _confusions(report),
    }
    if report.coverage:
        tables[COVERAGE] = _coverage(report)
        tables["The threshold for an accuracy"] = _thresholds(report)
    return tables


def _summary(report: Figures) -> Table:
    rows, note = [["documents", f"{report.documents:,}", ""]], ""
    if report.unlearned:
        note = f"{report.unlearned:,} texts have a label that the model never learned, "
        note += "so any answer to them is wrong."
    if report.unlearned and report.learned_accuracy is not None:
        learned = report.learned_accuracy, report.learned_baseline
        rows.append(_accuracy("accuracy on the learned labels", *learned))
        rows.append(_accuracy("accuracy on all the texts", report.accuracy, report.baseline))
    else:
        rows.append(_accuracy("accuracy", report.accuracy, report.baseline))
    rows.append(["macro F1", f"{report.macro_f1:.4f}", ""])
    if report.calibration_error is not None:
        rows.append(["calibration error", f"{report.calibration_error:.4f}", ""])
    if report.costs:
        given = ", ".join(f"{label}: {n:g}" for label, n in report.costs.items() if n != 1)
        rows.append(["cost of the mistakes", f"{report.cost:,.10g}", f"({given or '1 each'})"])
    return Table([], rows, "<><", note=note)


def _accuracy(name: str, accuracy: float, baseline: Optional[float]) -> list[str]:
    return [name, f"{accuracy:.4f}", f"(always the commonest label: {baseline:.4f})"]


def _coverage(report: Figures) -> Table:
    rows = [
        [f"{p:g}", f"{answered:.4f}", f"{right:.4f}", *_turned_away(report, p)]
        for p, answered, right in report.coverage
    ]
    header, note = ["min confidence", "answered", "accuracy"], ""
    if report.unlearned:
        header.append("turned away")
        note = "The last column counts the texts with a label never learned that get no answer."
    return Table(header, rows, note=note)


def _thresholds(report: Figures) -> Table:
    header = ["to be right", "min confidence", "answered"]
    note = "Each holds on new texts nine times in ten. More test texts allow lower ones."
    if report.unlearned:
        header.append("turned away")
        note += " They hold only if a like share of new texts has a label that was never learned."
    rows = []
    for wanted, found in report.thresholds().items():
        cells = ["none", *[""] * (len(header) - 2)]
        if found:
            threshold = found.threshold
            cells = [repr(threshold), f"{found.answered:.4f}", *_turned_away(report, threshold)]
        rows.append([f"{wanted:.0%}", *cells])
    return Table(header, rows, note=note)


def _turned_away(report: Figures, threshold: float) -> list[str]:
    """One cell, or none if the model has learned every label."""
    if not report.unlearned:
        return []
    return [f"{report.turned_away(threshold):,} of {report.unlearned:,}"]


def _confusions(report: Figures) -> Table:
    labels, classes = report.labels, report.classes
    if len(labels) > MAX_MATRIX:
        return Table(["label", "predicted", "documents"], report.commonest_confusions(), "<<>")
    names = columns = [shorten(label, 40) for label in labels]
    if sum(map(len, names)) > 70:  # Too wide for a terminal, so number the columns.
        columns = [str(i) for i in range(1, len(labels) + 1)]
        names = [f"{i:>2} {name}" for i, name in zip(columns, names)]
    rows, colours = [], {}
    for i, (name, a) in enumerate(zip(names, labels)):
        rows.append([name, *(report.confusion[a, b] for b in labels)])
        for j, b in enumerate(labels, 1):
            share = report.confusion[a, b] / (classes[a].support or 1)
            # The root lets a few mistakes show.
            colours[i, j] = f"rgba({FOR if a == b else AGAINST},{0.7 * share**0.5:.2f})"
    return Table(["label \\ predicted", *columns], rows, colours=colours)
