"""The commands that write a model: train, learn, unlearn and merge."""

from __future__ import annotations

import warnings
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import count, islice
from typing import Any

from ..bayes.counts import Label
from ..classifier import TextClassifier
from ..engine import checks
from ..engine.calibration import Trial
from ..evaluation.metrics import Report, evaluate
from ..evaluation.splitting import hold_out
from ..evaluation.tuning import tune
from ..parallel import fit_parallel
from ..readers.datasets import read_texts
from ..render.table import Table
from ..render.text import printable, shorten
from .console import message, print_json, progress
from .data import changing, check_output, columns, examples

SETTINGS = "variant weighting alpha ngram_range punctuation token_pattern min_df max_features"
CHUNKS_IN_A_BATCH = 10
MOST_LABELS_SHOWN = 50

Examples = tuple[Iterable[str], Iterable[Label]]


def train(arguments: Namespace) -> None:
    """Fit a new model, and report on it."""
    stop_words = arguments.stop_words
    check_output(arguments.output, [*arguments.data, *[stop_words] * bool(stop_words)])
    params = {k: v for k in SETTINGS.split() if (v := getattr(arguments, k)) is not None}
    if stop_words:
        listed = read_texts(stop_words, encoding=arguments.encoding, format="lines")
        params["stop_words"] = stop_words if stop_words == "english" else " ".join(listed).split()
    if arguments.tune and params:
        raise ValueError(f"--tune chooses the settings itself; leave out {', '.join(params)}")
    if arguments.metric and not arguments.tune:
        raise ValueError("--metric is what --tune aims for; add --tune")
    learned: Examples = columns(examples(arguments))
    held = None
    if arguments.holdout:
        learned, held = hold_out(*learned, arguments.holdout, arguments.seed)
    model = (
        _tuned(learned, arguments) if arguments.tune else _fitted(learned, params, arguments.jobs)
    )
    report = evaluate(model, *held) if held else None
    with changing(arguments.output) as save:
        save(model)
    _report(model, arguments.output, arguments.json, report)


def _tuned(learned: Examples, arguments: Namespace) -> TextClassifier:
    if arguments.jobs > 1:
        warnings.warn("--tune works in one process, so --jobs is not used", stacklevel=2)
    numbers = count(1)

    def show(trial: Trial) -> None:
        progress(f"tuning: trial {next(numbers)} scored {trial.score:.4f}")

    metric = arguments.metric or "accuracy"
    model = tune(*learned, metric=metric, seed=arguments.seed, progress=show)
    progress("")
    return model


def _fitted(learned: Examples, params: dict[str, Any], jobs: int) -> TextClassifier:
    model = TextClassifier(**params)
    if jobs == 1:
        return model.fit(*learned)
    import signal
    from concurrent.futures import BrokenExecutor

    try:
        from concurrent.futures import ProcessPoolExecutor

        # Ctrl-C reaches the workers too, and only this process should answer it.
        quiet = (signal.SIGINT, signal.SIG_IGN)
        pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=quiet)
    except (ImportError, NotImplementedError, OSError):
        message("processes are not available here, so training in one")
        return model.fit(*learned)
    try:
        with pool:
            return fit_parallel(model, _batches(learned), pool, in_flight=2 * jobs)
    except BrokenExecutor:
        raise ValueError("a worker was killed, perhaps for its memory; try fewer --jobs") from None


def _batches(learned: Examples) -> Iterator[tuple[list[str], list[Label]]]:
    """Join chunks, since each batch's vocabulary has to be added up again in this process."""
    chunks = checks.examples(iter(learned[0]), learned[1])
    while joined := list(islice(chunks, CHUNKS_IN_A_BATCH)):
        yield [t for texts, _ in joined for t in texts], [c for _, labels in joined for c in labels]


def learn(arguments: Namespace) -> None:
    """Add documents to a saved model or, as `unlearn`, take them out."""
    with changing(arguments.model) as save:
        model = TextClassifier.load(arguments.model)
        change = model.unlearn if arguments.command == "unlearn" else model.partial_fit
        change(*columns(examples(arguments, model)))
        if not model.__sklearn_is_fitted__():
            raise ValueError("that would unlearn every document; delete the model file instead")
        save(model)
    _report(model, arguments.model, arguments.json)


def merge(arguments: Namespace) -> None:
    """Add saved models together."""
    check_output(arguments.output, [])
    with changing(arguments.output) as save:
        models = map(TextClassifier.load, [arguments.first, *arguments.others])
        model = reduce(TextClassifier.merge, models)
        save(model)
    _report(model, arguments.output, arguments.json)


def summary(model: TextClassifier) -> dict[str, Any]:
    """What a model has learned, ready for JSON."""
    counts, tuning = model.lesson_.counts, model.tuning_
    return {
        "documents": sum(counts.documents.values()),
        "labels": {label: counts.documents[label] for label in counts.labels},
        "terms": len(counts.vocabulary),
        "calibrated": model.calibration_ is not None,
        "tuning": tuning and {**tuning._asdict(), "trials": [t._asdict() for t in tuning.trials]},
    }


def _report(model: TextClassifier, path: str, as_json: bool, held: Report | None = None) -> None:
    learned = summary(model)
    documents, labels = learned["documents"], learned["labels"]
    if len(labels) == 1:
        message(f"warning: the only label is {model.classes_[0]!r}, so every text will get it")
    elif (
        len(labels) > max(documents / 2, 10)
        or len(str(max(labels, key=lambda c: len(str(c))))) > 100
    ):
        message(f"warning: these {len(labels):,} labels look like texts; check --text and --label")
    if as_json:
        print_json({"model": path, **learned, "holdout": held and held.as_dict()})
        return
    sizes = f"{documents:,} documents, {len(labels):,} labels, {learned['terms']:,} terms"
    print(f"{printable(path)}: {sizes}")
    rows = [[f"  {shorten(label, 60)}", f"{n:,}"] for label, n in labels.items()]
    print(Table([], rows[:MOST_LABELS_SHOWN] + [["  ...", ""]] * (len(rows) > MOST_LABELS_SHOWN)))
    if model.tuning_:
        metric, _, trials = model.tuning_
        print(
            printable(f"chosen from {len(trials)} settings, with {metric} {trials[0].score:.4f}:")
        )
        print(printable(f"  {model!r}"))
    if held:
        print(f"\nOn the held-out documents, which the model has not learned:\n\n{held}")
