"""The command that makes a new model."""

from __future__ import annotations

import gc
import os
import signal
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager, suppress
from itertools import islice
from threading import Thread
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, core_of
from naivebow.engine import checks
from naivebow.evaluation.metrics import evaluate
from naivebow.evaluation.splitting import hold_out, hold_out_tagged
from naivebow.parallel import fit_parallel
from naivebow.tagger import TextTagger, classifier_of, fit_tagger
from naivebow.tools.cli.console import message, numbered
from naivebow.tools.cli.data import Input, columns
from naivebow.tools.cli.learning_report import report, tuning_notes
from naivebow.tools.cli.models import FOR_ONE_LABEL, Model, refuse_flags
from naivebow.tools.cli.outputs import MODEL, changing, check_output
from naivebow.tools.readers.lines import NoLabelsError
from naivebow.tools.readers.opening import opened
from naivebow.tuning import STEPS
from naivebow.tuning.choices import Choices
from naivebow.tuning.recipe import tuned_model

READING, SAVING = "reading", "saving"
SETTINGS = """variant weighting alpha analyzer ngram_range punctuation token_pattern min_df
    max_features"""
CHUNKS_IN_A_BATCH = 10
FROM_KEYWORDS = (
    "If your texts have no labels, write keywords.csv with a row of a few keywords for each label, "
    "and run: naivebow train keywords.csv --unlabelled YOUR_FILE -o MODEL"
)

Examples = tuple[Iterable[str], Iterable[Label]]


def train(arguments: Namespace) -> None:
    """Fit a new model, and report on it."""
    data, stop_words = Input(arguments), arguments.stop_words
    inputs = [*arguments.data, *(arguments.unlabelled or []), *filter(None, [stop_words])]
    check_output(arguments.output, inputs, MODEL)
    _check_flags(arguments)
    params = {k: v for k in SETTINGS.split() if (v := getattr(arguments, k)) is not None}
    if stop_words:
        params["stop_words"] = _stop_words(stop_words, arguments.encoding)
    announce = numbered(READING, *(STEPS if arguments.tune is not False else ()), SAVING)
    announce(READING)
    gc.disable()  # Training makes millions of objects and no cycles, so collecting wastes time.
    try:
        # The rows that have no label are the pool, so all of them have to be read first.
        records = list(data.examples()) if arguments.unlabelled else data.examples()
        learned: Examples = columns(records)
        if arguments.holdout:
            split = hold_out_tagged if arguments.tags else hold_out
            learned, held_out = split(*learned, arguments.holdout, arguments.seed)
        model, notes = _fitted(params, learned, data, announce)
        announce(SAVING)
        judged = evaluate(model, *held_out) if arguments.holdout else None
        core_of(classifier_of(model)).annotate(columns=data.columns())
        with changing(arguments.output, inputs) as save:
            save(model)
        report(classifier_of(model), arguments.output, data, notes, judged)
    except NoLabelsError as error:
        if arguments.tags:
            raise
        raise NoLabelsError(f"{error}. {FROM_KEYWORDS}") from None
    finally:
        gc.enable()


def _check_flags(arguments: Namespace) -> None:
    if arguments.tags:
        reason = f"{FOR_ONE_LABEL}; a tagger is always a tuned NBSVM, so leave it out"
        refuse_flags(arguments, "--unlabelled", reason)
        if arguments.tune is False or arguments.nbsvm is False:
            raise ValueError(f"{'--no-tune' if arguments.tune is False else '--no-nbsvm'} {reason}")
        if arguments.metric == "accuracy":
            raise ValueError(f"--metric accuracy {FOR_ONE_LABEL}; use --metric micro_f1")
        if arguments.jobs > 1:
            message("warning: a tagger learns in one process, so --jobs has no effect")
    elif arguments.tune is False:
        reason = "is for tuning; leave out --no-tune"
        refuse_flags(arguments, "--nbsvm --metric --unlabelled", reason)
    elif arguments.metric == "micro_f1":
        raise ValueError("--metric micro_f1 is for --tags; with one label, it is --metric accuracy")


def _fitted(
    params: dict[str, Any], learned: Examples, data: Input, announce: Callable[[str], None]
) -> tuple[Model, list[str]]:
    """The classifier or the tagger, and the sentences with which its report starts."""
    arguments = data.arguments
    if arguments.tags:
        tagger = TextTagger(metric=arguments.metric or "micro_f1", **params)
        fit_tagger(tagger, *learned, announce)
        return tagger, [f"A text gets each tag that scores above {tagger.threshold_:.3f}."]
    with workers(arguments.jobs) as pool:
        model = TextClassifier(**params)
        if arguments.tune is not False:
            metric, nbsvm = arguments.metric or "accuracy", arguments.nbsvm is not False
            choices = Choices.checked(params, metric, arguments.seed, nbsvm, pool)
            model = tuned_model(*learned, data.unlabelled, choices, announce)
        elif pool:
            model = fit_parallel(model, _batches(learned), pool, in_flight=2 * arguments.jobs)
        else:
            model.fit(*learned)
    notes = list(tuning_notes(model))
    if model.calibration_ is None:  # It is the textbook's, and so is its file.
        model.tuning_ = None
    return model, notes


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


def _batches(learned: Examples) -> Iterator[tuple[list[str], list[Label]]]:
    """Join chunks, since each batch's vocabulary has to be added up again in this process."""
    chunks = checks.examples(iter(learned[0]), learned[1])
    while joined := list(islice(chunks, CHUNKS_IN_A_BATCH)):
        yield [t for texts, _ in joined for t in texts], [c for _, labels in joined for c in labels]


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """A pool of processes, or None to work in this one."""
    pool = None
    try:
        if jobs > 1:
            from concurrent.futures import ProcessPoolExecutor

            pool = ProcessPoolExecutor(jobs, initializer=_start)
    except (ImportError, NotImplementedError, OSError):
        message("processes are not available here, so training in one")
    try:
        yield pool
    except BrokenExecutor:
        raise ValueError("a worker was killed, perhaps for its memory; try fewer --jobs") from None
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _start() -> None:
    """Ctrl-C reaches the workers too, and only their parent should answer it. They end with it."""
    from multiprocessing import parent_process

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=follow, daemon=True).start()
