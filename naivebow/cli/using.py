"""The commands that only read: predict, evaluate, explain, inspect and suspects."""

from __future__ import annotations

import math
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from os.path import basename

from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of
from ..engine.decisions import Classification, checked_costs
from ..evaluation import metrics, page
from ..evaluation.cross_validation import suspect_labels
from ..evaluation.tuning import SUSPECT_SETTINGS
from ..readers.lines import Record
from ..readers.sources import EXTENSIONS, REFUSED, extension
from ..render.table import Table
from ..render.text import printable, shorten
from ..store.atomic import write_atomically
from .console import amount, counted, message, print_json, progress
from .data import Input, columns, label_named
from .outputs import check_output, reporting_on, write_table
from .training import summary

MISTAKES_ON_A_PAGE = 10


def predict(arguments: Namespace) -> None:
    """Write a line for each record as soon as it is read, or else one table of them all."""
    data, top = Input(arguments), arguments.top
    if arguments.output:
        return _predict_into(arguments.output, data, arguments)
    for record, answer in _answers(data, arguments):
        if arguments.json:
            is_file = data.log[-1]["format"] in ("file", "mail", "mbox")
            source = dict(zip(record.titles, record.cells)) if is_file else {}
            print_json({**answer._asdict(), **({"top": answer.top(top)} if top else {}), **source})
        else:
            labels = [] if answer.label is None else [label for label, _ in _ranked(answer, top)]
            print(*map(printable, labels), sep="\t", flush=True)


def _predict_into(output: str, data: Input, arguments: Namespace) -> None:
    check_output(output, [arguments.model, *arguments.data])
    if extension(output) in (*REFUSED, ".json", ".jsonl") or output.lower().endswith(".gz"):
        raise ValueError(f"{output} would hold CSV; end its name in .csv or .tsv")
    rows = [
        (record, _ranked(answer, arguments.top)) for record, answer in _answers(data, arguments)
    ]
    # Where Excel writes semicolons, it also expects them.
    separator = ";" if any(reading.get("separator") == ";" for reading in data.log) else ","
    write_table(output, rows, "\t" if EXTENSIONS.get(extension(output)) == "tsv" else separator)
    with reporting_on(output):
        if arguments.json:
            print_json({"output": output, "rows": len(rows), "read": data.log})
        else:
            print(f"{printable(output)}: {amount(len(rows), 'row')}\n{data}")


def _answers(data: Input, arguments: Namespace) -> Iterator[tuple[Record, Classification]]:
    model = TextClassifier.load(arguments.model)
    threshold, costs = arguments.min_confidence, _costs(arguments, model)
    records = data.records(labelled=False, blank_lines=bool(arguments.output))
    is_watched = sys.stdout.isatty() and not arguments.output
    with core_of(model).read() as predictor:
        for record in records if is_watched else counted(records, "labelled"):
            yield record, predictor.classify(record.text, threshold, costs)


def _ranked(answer: Classification, top: int | None) -> list[tuple[Label, float]]:
    """The chosen label, or None, with its probability; then the likeliest of the others."""
    chosen = answer.probabilities.get(answer.label, answer.top(1)[0][1])
    others = [pair for pair in answer.top(top or 1) if pair[0] != answer.label]
    return [(answer.label, chosen), *others][: min(top or 1, len(answer.probabilities))]


def _costs(arguments: Namespace, model: TextClassifier) -> dict[Label, float] | None:
    if not arguments.cost:
        return None
    costs = {label_named(name, model): cost for name, cost in arguments.cost}
    checked_costs(costs, model.classes_)
    if model.calibration_ is None:
        message("warning: --cost means little on a model that is not calibrated; train with --tune")
    return costs


def evaluate(arguments: Namespace) -> None:
    """Judge a model on labelled data."""
    wanted, data = arguments.mistakes, Input(arguments)
    if arguments.html:
        check_output(arguments.html, [arguments.model, *arguments.data])
    model = TextClassifier.load(arguments.model)
    kept = MISTAKES_ON_A_PAGE if arguments.html and not wanted else wanted
    costs = _costs(arguments, model)
    report = metrics.evaluate(model, *columns(data.examples(model)), mistakes=kept, costs=costs)
    if arguments.html:
        title = f"{basename(arguments.model)} on {', '.join(map(basename, arguments.data))}"
        write_atomically(arguments.html, page.render(report, model, title).encode())
    del report.mistakes[wanted:]
    if arguments.json:
        return print_json({**report.as_dict(), "read": data.log})
    print(report, data, sep="\n\n")
    if report.mistakes:
        records = [f"record {mistake.position + 1}" for mistake in report.mistakes]
        print(f"\nThe most confident mistakes:\n{_mistakes(report.mistakes, records)}")


def suspects(arguments: Namespace) -> None:
    """List the documents whose label looks wrong."""
    model = TextClassifier(**SUSPECT_SETTINGS)
    if arguments.model:
        model = TextClassifier.load(arguments.model)
    records = list(Input(arguments).examples())
    progress(f"cross-validating {len(records):,} documents")
    found = suspect_labels(model, *columns(records), seed=arguments.seed)
    progress("")
    shown = found[: arguments.top]
    places = [records[suspect.position].place for suspect in shown]
    if arguments.json:
        listed = [{"place": place, **suspect._asdict()} for place, suspect in zip(places, shown)]
        print_json({"documents": len(records), "found": len(found), "suspects": listed})
        return
    print(f"{len(found):,} of {len(records):,} labels disagree with the other documents")
    if shown:
        print(_mistakes(shown, places))


def _mistakes(mistakes: Sequence[metrics.Mistake], places: Sequence[str]) -> str:
    rows = [
        [place, m.label, m.predicted, f"{m.confidence:.4f}", shorten(" ".join(m.text.split()), 80)]
        for place, m in zip(places, mistakes)
    ]
    return str(Table(["where", "label", "predicted", "P", "text"], rows, "<"))


def explain(arguments: Namespace) -> None:
    """Say why one text gets its label."""
    # On its own, --lang asks for the hand calculation.
    by_hand = (
        arguments.show_work or arguments.markdown or (arguments.lang and not arguments.against)
    )
    if by_hand and (arguments.json or arguments.against):
        raise ValueError(
            "the hand calculation has no JSON form or rival; leave out --json, --against"
        )
    model, text, lang = TextClassifier.load(arguments.model), arguments.text, arguments.lang or "en"
    if by_hand:
        board = model.show_work(text, lang)
        return print(board.markdown() if arguments.markdown else board)
    why = model.explain(text, lang, label_named(arguments.against, model))
    if arguments.json and not math.isfinite(why.margin):
        raise ValueError("with alpha=0 this margin is infinite, which JSON cannot hold")
    if arguments.json:
        print_json(asdict(why))
    else:
        print(why)


def inspect(arguments: Namespace) -> None:
    """Describe a saved model."""
    model = TextClassifier.load(arguments.model)
    learned, top, settings = summary(model), model.top_terms(arguments.top), model.get_params()
    settings["weighting"] = core_of(model).checked()[0].counted_as.name
    if arguments.json:
        print_json({**learned, "settings": settings, "top_terms": top})
        return
    defaults = TextClassifier().get_params()
    always = "variant", "weighting", "alpha", "ngram_range"
    shown = {k: v for k, v in settings.items() if k in always or v != defaults[k]}
    shown.update({name: learned[name] for name in ("documents", "terms", "calibrated")})
    if model.compacted_:
        shown["compacted"] = f"it has lost counts, and its answers are {model.compacted_}"
    print(Table([], [[name, shorten(value, 70)] for name, value in shown.items()], "<"), end="\n\n")
    rows = [
        [shorten(label, 40), f"{n:,}", ", ".join(shorten(term, 30) for term, _ in top[label])]
        for label, n in learned["labels"].items()
    ]
    print(Table(["label", "documents", "most telling terms"], rows, "<><"))
    if model.tuning_:
        print("", *map(printable, str(model.tuning_).split("\n")), sep="\n")
