"""The commands that write a model: train, learn, unlearn and merge."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from functools import reduce
from itertools import count, islice
from typing import Any

from ..bayes.counts import Label
from ..classifier import TextClassifier, fit
from ..engine import checks
from ..engine.calibration import Trial
from ..evaluation.metrics import Report, evaluate
from ..evaluation.splitting import hold_out
from ..evaluation.tuning import tune
from ..parallel import fit_parallel
from ..readers.opening import opened
from ..render.table import Table
from ..render.text import printable, shorten
from .console import amount, message, print_json, progress
from .data import Input, columns
from .outputs import changing, check_output, reporting_on
from .workers import workers

SETTINGS = (
    "variant weighting alpha analyzer ngram_range punctuation token_pattern min_df max_features"
)
CHUNKS_IN_A_BATCH = 10
MOST_LABELS_SHOWN = 50

Examples = tuple[Iterable[str], Iterable[Label]]


def train(arguments: Namespace) -> None:
    """Fit a new model, and report on it."""
    stop_words = arguments.stop_words
    check_output(arguments.output, filter(None, [*arguments.data, stop_words]))
    params = {k: v for k in SETTINGS.split() if (v := getattr(arguments, k)) is not None}
    if stop_words:
        params["stop_words"] = _stop_words(stop_words, arguments.encoding)
    if arguments.tune and params:
        raise ValueError(f"--tune chooses the settings itself; leave out {', '.join(params)}")
    if (arguments.metric or arguments.nbsvm) and not arguments.tune:
        raise ValueError("--metric and --nbsvm are for --tune; add that, or use --variant nbsvm")
    data, held = Input(arguments), None
    learned: Examples = columns(data.examples())
    if arguments.holdout:
        learned, held = hold_out(*learned, arguments.holdout, arguments.seed)
    with workers(arguments.jobs) as pool:
        model = _tuned(learned, arguments, pool) if arguments.tune else TextClassifier(**params)
        if pool and not arguments.tune:
            model = fit_parallel(model, _batches(learned), pool, in_flight=2 * arguments.jobs)
        elif not arguments.tune:
            fit(model, checks.examples(*learned), _shown)
    progress("")
    report = evaluate(model, *held) if held else None
    with changing(arguments.output) as save:
        save(model)
    _report(model, arguments.output, arguments.json, data, report)


def _stop_words(path: str, datas_encoding: str) -> str | list[str]:
    """A list is in UTF-8, or else in the encoding that was given for the data."""
    if path == "english":
        return path
    with opened(path) as (file, _, _):
        content = file.read()
    for encoding in "utf-8-sig", datas_encoding:
        with suppress(UnicodeError, LookupError):
            return content.decode(encoding).split()
    raise ValueError(f"the stop words in {path} are not UTF-8 text; save the list as UTF-8")


def _tuned(learned: Examples, arguments: Namespace, pool: Executor | None) -> TextClassifier:
    numbers = count(1)

    def show(trial: Trial) -> None:
        progress(f"tuning: trial {next(numbers)} scored {trial.score:.4f}")

    options = {"metric": arguments.metric or "accuracy", "seed": arguments.seed}
    return tune(*learned, **options, progress=show, nbsvm=arguments.nbsvm, executor=pool)


def _shown(labels: Iterable[Label]) -> Iterator[Label]:
    classes = list(labels)
    for number, label in enumerate(classes, 1):
        progress(f"correcting the weights of class {number} of {len(classes)}")
        yield label


def _batches(learned: Examples) -> Iterator[tuple[list[str], list[Label]]]:
    """Join chunks, since each batch's vocabulary has to be added up again in this process."""
    chunks = checks.examples(iter(learned[0]), learned[1])
    while joined := list(islice(chunks, CHUNKS_IN_A_BATCH)):
        yield [t for texts, _ in joined for t in texts], [c for _, labels in joined for c in labels]


def learn(arguments: Namespace) -> None:
    """Add documents to a saved model or, as `unlearn`, take them out."""
    check_output(arguments.model, [])
    with changing(arguments.model) as save:
        model, data = TextClassifier.load(arguments.model), Input(arguments)
        change = model.unlearn if arguments.command == "unlearn" else model.partial_fit
        change(*columns(data.examples(model)))
        if not model.__sklearn_is_fitted__():
            raise ValueError("that would unlearn every document; delete the model file instead")
        save(model)
    _report(model, arguments.model, arguments.json, data)


def merge(arguments: Namespace) -> None:
    """Add saved models together."""
    check_output(arguments.output, [])
    with changing(arguments.output) as save:
        models = map(TextClassifier.load, [arguments.first, *arguments.others])
        model = reduce(TextClassifier.merge, models)
        save(model)
    _report(model, arguments.output, arguments.json, Input(arguments))


def summary(model: TextClassifier) -> dict[str, Any]:
    """What a model has learned, ready for JSON."""
    counts, tuning = model.lesson_.counts, model.tuning_
    return {
        "documents": sum(counts.documents.values()),
        "labels": {label: counts.documents[label] for label in counts.labels},
        "terms": len(counts.vocabulary),
        "calibrated": model.calibration_ is not None,
        "compacted": model.compacted_,
        "tuning": tuning and tuning.as_dict(),
    }


def _report(
    model: TextClassifier, path: str, as_json: bool, data: Input, held: Report | None = None
) -> None:
    learned = summary(model)
    documents, labels = learned["documents"], learned["labels"]
    if len(labels) == 1:
        message(f"warning: the only label is {model.classes_[0]!r}, so every text will get it")
    elif len(labels) > max(documents / 2, 10) or max(map(len, map(str, labels))) > 100:
        message(f"warning: these {len(labels):,} labels look like texts; check --text and --label")
    terms = amount(learned["terms"], "term")
    sizes = f"{amount(documents, 'document')}, {amount(len(labels), 'label')}, {terms}"
    rows = [[f"  {shorten(label, 60)}", f"{n:,}"] for label, n in labels.items()]
    if len(rows) > MOST_LABELS_SHOWN:
        rows[MOST_LABELS_SHOWN:] = [["  ...", ""]]
    lines = [f"{printable(path)}: {sizes}", str(Table([], rows)), str(data)]
    if model.tuning_:
        metric, _, trials = model.tuning_
        lines += map(printable, [f"chosen, with {metric} {trials[0].score:.4f}:", f"  {model!r}"])
    if held:
        lines.append(f"\nOn the held-out documents, which the model has not learned:\n\n{held}")
    with reporting_on(path):
        if as_json:
            print_json(
                {"model": path, **learned, **data.as_dict(), "holdout": held and held.as_dict()}
            )
        else:
            print(*filter(None, lines), sep="\n")
