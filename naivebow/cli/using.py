"""The commands that only read: predict, evaluate, explain, inspect and suspects."""

from __future__ import annotations

import math
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from os.path import basename

from ..classifier import TextClassifier
from ..evaluation import metrics, page
from ..evaluation.cross_validation import suspect_labels
from ..evaluation.tuning import SUSPECT_SETTINGS
from ..readers.datasets import read_texts
from ..render.table import Table
from ..render.text import printable, shorten
from ..store.atomic import write_atomically
from .console import counted, print_json, progress
from .data import check_output, columns, examples, label_named
from .training import summary

MISTAKES_ON_A_PAGE = 10


def predict(arguments: Namespace) -> None:
    """Write a line for each record, as soon as it is read."""
    model, threshold = TextClassifier.load(arguments.model), arguments.min_confidence
    options = {name: getattr(arguments, name) for name in ("text", "encoding", "format", "header")}
    texts = read_texts(*arguments.data, **options)
    for text in texts if sys.stdout.isatty() else counted(texts, "labelled"):
        label, probabilities = model.classify(text, threshold or 0.0)
        if label is None and threshold is None:  # Abstain only on request.
            [label] = model.predict([text])
        if arguments.json:
            print_json({"label": label, "probabilities": probabilities})
        else:
            print("" if label is None else printable(label), flush=True)


def evaluate(arguments: Namespace) -> None:
    """Judge a model on labelled data."""
    wanted = arguments.mistakes
    if arguments.html:
        check_output(arguments.html, [arguments.model, *arguments.data])
    model = TextClassifier.load(arguments.model)
    kept = wanted or MISTAKES_ON_A_PAGE * bool(arguments.html)
    report = metrics.evaluate(model, *columns(examples(arguments, model)), mistakes=kept)
    if arguments.html:
        title = f"{basename(arguments.model)} on {', '.join(map(basename, arguments.data))}"
        write_atomically(arguments.html, page.render(report, model, title).encode())
    del report.mistakes[wanted:]
    if arguments.json:
        print_json(report.as_dict())
        return
    print(report)
    if report.mistakes:
        records = [f"record {mistake.position + 1}" for mistake in report.mistakes]
        print(f"\nThe most confident mistakes:\n{_mistakes(report.mistakes, records)}")


def suspects(arguments: Namespace) -> None:
    """List the documents whose label looks wrong."""
    model = TextClassifier(**SUSPECT_SETTINGS)
    if arguments.model:
        model = TextClassifier.load(arguments.model)
    records = list(examples(arguments))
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
    print_json(asdict(why)) if arguments.json else print(why)


def inspect(arguments: Namespace) -> None:
    """Describe a saved model."""
    model = TextClassifier.load(arguments.model)
    learned, top, settings = summary(model), model.top_terms(arguments.top), model.get_params()
    if arguments.json:
        print_json({**learned, "settings": settings, "top_terms": top})
        return
    defaults, always = (
        TextClassifier().get_params(),
        ("variant", "weighting", "alpha", "ngram_range"),
    )
    shown = {k: v for k, v in settings.items() if k in always or v != defaults[k]}
    shown.update({name: learned[name] for name in ("documents", "terms", "calibrated")})
    print(Table([], [[name, shorten(value, 70)] for name, value in shown.items()], "<"), end="\n\n")
    rows = [
        [shorten(label, 40), f"{n:,}", ", ".join(shorten(term, 30) for term, _ in top[label])]
        for label, n in learned["labels"].items()
    ]
    print(Table(["label", "documents", "most telling terms"], rows, "<><"))
    if model.tuning_:
        print("", *map(printable, str(model.tuning_).split("\n")), sep="\n")
