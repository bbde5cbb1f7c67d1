"""The commands that write a model: train, learn, unlearn and merge."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import reduce
from itertools import count, islice
from typing import Any

from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of, fit
from ..engine import checks
from ..engine.calibration import Trial
from ..evaluation.metrics import Report, evaluate
from ..evaluation.splitting import hold_out
from ..evaluation.tuning import Tuner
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
# NBSVM seldom wins with fewer documents, and has little to win above this score.
FEWEST_FOR_NBSVM, HIGH_SCORE = 500, 0.98

Examples = tuple[Iterable[str], Iterable[Label]]


def train(arguments: Namespace) -> None:
    """Fit a new model, and report on it."""
    stop_words, unlabelled = arguments.stop_words, arguments.unlabelled or []
    check_output(arguments.output, filter(None, [*arguments.data, *unlabelled, stop_words]))
    params = {k: v for k in SETTINGS.split() if (v := getattr(arguments, k)) is not None}
    if stop_words:
        params["stop_words"] = _stop_words(stop_words, arguments.encoding)
    if unlabelled and not arguments.tune:
        raise ValueError("--unlabelled is for --tune, which sees whether it helps; add that")
    if (arguments.metric or arguments.nbsvm) and not arguments.tune:
        raise ValueError("--metric and --nbsvm are for --tune; add that, or use --variant nbsvm")
    data, held = Input(arguments), None
    learned: Examples = columns(data.examples())
    if arguments.holdout:
        learned, held = hold_out(*learned, arguments.holdout, arguments.seed)
    with workers(arguments.jobs) as pool:
        model = TextClassifier(**params)
        if arguments.tune:
            model = _tuner(params, arguments, pool).tuned(*learned, data.unlabelled())
        elif pool:
            model = fit_parallel(model, _batches(learned), pool, in_flight=2 * arguments.jobs)
        else:
            fit(model, checks.examples(*learned), lambda labels: _shown("class", list(labels)))
    progress("")
    report = evaluate(model, *held) if held else None
    with changing(arguments.output) as save:
        save(model)
    notes = _tuning_notes(model, could_try_nbsvm=not (arguments.nbsvm or arguments.variant))
    _report(model, arguments.output, arguments.json, data, report, notes)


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


def _tuner(params: dict[str, Any], arguments: Namespace, pool: Executor | None) -> Tuner:
    numbers = count(1)

    def show(trial: Trial) -> None:
        progress(f"tuning: trial {next(numbers)} scored {trial.score:.4f}")

    metric = arguments.metric or "accuracy"
    return Tuner(params, metric, arguments.seed, arguments.nbsvm, show, pool, _shown)


def _shown(name: str, steps: Sequence[Any]) -> Iterator[Any]:
    for number, step in enumerate(steps, 1):
        progress(f"learning: {name} {number} of {len(steps)}")
        yield step


def _tuning_notes(model: TextClassifier, could_try_nbsvm: bool) -> Iterator[str]:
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
        "tuning": tuning and {**tuning.as_dict(), "standard_error": tuning.standard_error},
        "can_learn_more": _can_learn_more(model),
    }


def _report(
    model: TextClassifier,
    path: str,
    as_json: bool,
    data: Input,
    held: Report | None = None,
    notes: Iterable[str] = (),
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
