"""The commands that write a model from a model: learn, unlearn, relabel, merge and compact."""

import os
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

from naivebow.classifier import TextClassifier, core_of
from naivebow.evaluation.metrics import evaluate
from naivebow.render.table import Table
from naivebow.render.text import printable
from naivebow.store.model_file import gzipped, is_gzip
from naivebow.tagger import TextTagger, classifier_of
from naivebow.tools.cli.console import amount, message, print_json, progress
from naivebow.tools.cli.data import Input, columns, label_named, new_label
from naivebow.tools.cli.learning_report import report, report_change
from naivebow.tools.cli.models import Model, load, load_classifier
from naivebow.tools.cli.outputs import (
    MODEL,
    changing,
    check_output,
    check_writable,
    is_standard_output,
)
from naivebow.tools.readers.lines import Record

NOT_A_SUM = "whose weights each depend on all the texts; train again with --tags on all of them"
MAX_CHECKED = 20_000  # Texts that `learn` keeps, to see which label they then get.
NOTES = {
    None: "Nothing was lost.",
    "exact": "Its answers are the same, but it has lost counts, and cannot learn more.",
    "approximate": "It has lost counts, so some answers may differ, and it cannot learn more.",
}


def learn(arguments: Namespace) -> None:
    """Add documents to a saved model, and say how many of them it still gets wrong."""
    checked: list[Record] = []
    with changing(arguments.model, arguments.data) as save:
        model, data = _opened(arguments.model), Input(arguments)
        before = _documents(model)
        model.partial_fit(*columns(_noting(data.examples(model), checked)))
        answers = model.predict([record.text for record in checked])
        wrong = sum(answer != record.label for answer, record in zip(answers, checked))
        learned = _documents(model) - before
        save(model)
    which = "them" if len(checked) == learned else f"the first {len(checked):,}"
    notes = [f"learned {amount(learned, 'text')}; {wrong:,} of {which} still get another label"]
    if wrong:
        notes.append("To mend those, learn more texts like them, or train again on all the texts.")
    report_change(model, data, notes, learned=learned, still_wrong=wrong)


def unlearn(arguments: Namespace) -> None:
    """Take documents out of a saved model."""
    with changing(arguments.model, []) as save:
        model, data = _opened(arguments.model), Input(arguments)
        before = _documents(model)
        model.unlearn(*columns(data.examples(model)))
        if not model.__sklearn_is_fitted__():
            raise ValueError("that would unlearn every document; delete the model file instead")
        unlearned = before - _documents(model)
        save(model)
    report_change(model, data, [f"unlearned {amount(unlearned, 'text')}"], unlearned=unlearned)


def relabel(arguments: Namespace) -> None:
    """Rename a label or a tag, or join it to another."""
    with changing(arguments.model, []) as save:
        model = load(arguments.model)
        check_writable(arguments.model)
        labels = list(classifier_of(model).classes_)
        old, new = label_named(arguments.old, model), new_label(arguments.new, model)
        model.relabel({old: new})
        save(model)
    is_joined = new in labels and new != old
    notes = [f"joined {old!r} to {new!r}" if is_joined else f"renamed {old!r} to {new!r}"]
    report_change(classifier_of(model), Input(arguments), notes)


def merge(arguments: Namespace) -> None:
    """Add saved models together."""
    paths = [arguments.first, *arguments.others]
    check_output(arguments.output, [], MODEL)
    with changing(arguments.output, paths) as save:
        models = (load_classifier(path, NOT_A_SUM) for path in paths)
        model = reduce(TextClassifier.merge, models)
        save(model)
    report(model, arguments.output, Input(arguments), [], None)


def _opened(path: str) -> TextClassifier:
    model = load_classifier(path, NOT_A_SUM)
    check_writable(path)
    return model


def _documents(model: TextClassifier) -> float:
    return sum(core_of(model).fitted().counts.documents.values())


def _noting(records: Iterable[Record], first: list[Record]) -> Iterator[Record]:
    for record in records:
        if len(first) < MAX_CHECKED:
            first.append(record)
        yield record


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
