"""The command that makes a model small, and says what that cost."""

from __future__ import annotations

import os
from argparse import Namespace
from contextlib import suppress
from typing import Any

from naivebow.evaluation.metrics import evaluate
from naivebow.render.table import Table
from naivebow.render.text import printable
from naivebow.store.model_file import gzipped, is_gzip
from naivebow.tagger import TextTagger, classifier_of
from naivebow.tools.cli.console import message, print_json, progress
from naivebow.tools.cli.data import Input, columns
from naivebow.tools.cli.models import Model, load
from naivebow.tools.cli.outputs import MODEL, changing, check_output, is_standard_output
from naivebow.tools.readers.lines import Record

NOTES = {
    None: "Nothing was lost.",
    "exact": "Its answers are the same, but it has lost counts, and cannot learn more.",
    "approximate": "It has lost counts, so some answers may differ, and it cannot learn more.",
}


def compact(arguments: Namespace) -> None:
    """Write a small copy of a model, and compare the two."""
    output, data = arguments.output, Input(arguments)
    check_output(output, [arguments.model, *arguments.data], MODEL)
    model = load(arguments.model)
    test = list(data.examples(model)) if arguments.data else []
    progress("compacting")
    small = model.compact(arguments.max_bytes)
    lost = classifier_of(small).compacted_
    both = {"before": _figures(model, test), "after": _figures(small, test)}
    progress("")
    with changing(output, [arguments.model]) as save:
        if lost and not is_standard_output(output):
            _check_loses_nothing(output)
        save(small)
    if arguments.max_bytes and not is_gzip(output) and both["after"]["bytes"] > arguments.max_bytes:
        message(f"warning: {output} fits --max-bytes only once it is gzipped; end its name in .gz")
    rows = [
        [path, *(f"{x:.4f}" if isinstance(x, float) else f"{x:,}" for x in figures.values())]
        for path, figures in zip((arguments.model, output), both.values())
    ]
    if arguments.json:
        print_json({"model": output, **both, "compacted": lost, **data.as_dict()})
    else:
        note = f"{printable(output)}: {NOTES[lost]}"
        print(*filter(None, [str(Table(["", *both["after"]], rows)), note, str(data)]), sep="\n")


def _check_loses_nothing(output: str) -> None:
    """A model that has lost counts may replace only another such model."""
    if not (os.path.isfile(output) and os.path.getsize(output)):
        return
    with suppress(ValueError):
        if classifier_of(load(output)).compacted_:
            return
    raise ValueError(
        f"{output} is a whole model, which a compacted one must not replace; name another file, "
        "or delete it"
    )


def _figures(model: Model, test: list[Record]) -> dict[str, Any]:
    text, terms = model.to_json(), len(classifier_of(model).lesson_.counts.vocabulary)
    sizes = {"terms": terms, "bytes": len(text.encode()), "gzipped": len(gzipped(text))}
    if not test:
        return sizes
    if isinstance(model, TextTagger):
        return {**sizes, "micro_f1": evaluate(model, *columns(test)).micro_f1}
    return {**sizes, "accuracy": model.score(*columns(test))}
