"""The commands that write a model: train, learn, unlearn and merge."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import Any

from ..bayes.counts import Label
from ..classifier import TextClassifier, core_of, fit
from ..engine import checks
from ..engine.splitting import hold_out, hold_out_tagged
from ..evaluation.metrics import evaluate
from ..parallel import fit_parallel
from ..readers.opening import opened
from ..tagger import TextTagger, classifier_of, fit_tagger
from ..tuning.search import Tuner
from .console import message, progress
from .data import Input, columns
from .learning_report import report, tuning_notes
from .models import FOR_ONE_LABEL, Model, load_classifier, refuse_flags
from .outputs import changing, check_output
from .workers import workers

SETTINGS = (
    "variant weighting alpha analyzer ngram_range punctuation token_pattern min_df max_features"
)
CHUNKS_IN_A_BATCH = 10
NOT_A_SUM = "whose weights each depend on all the texts; train again with --tags on all of them"

Examples = tuple[Iterable[str], Iterable[Label]]


def train(arguments: Namespace) -> None:
    """Fit a new model, and report on it."""
    stop_words = arguments.stop_words
    check_output(arguments.output, _inputs(arguments), is_a_model=True)
    params = {k: v for k in SETTINGS.split() if (v := getattr(arguments, k)) is not None}
    if stop_words:
        params["stop_words"] = _stop_words(stop_words, arguments.encoding)
    if arguments.tags:
        _train_tagger(params, arguments)
    else:
        _train_classifier(params, arguments)


def _inputs(arguments: Namespace) -> list[str]:
    return list(
        filter(None, [*arguments.data, *(arguments.unlabelled or []), arguments.stop_words])
    )


def _save(model: Model, data: Input, arguments: Namespace) -> None:
    core_of(classifier_of(model)).annotate(columns=data.columns())
    with changing(arguments.output, _inputs(arguments)) as save:
        save(model)


def _train_classifier(params: dict[str, Any], arguments: Namespace) -> None:
    if arguments.tune is False:
        refuse_flags(
            arguments, "--nbsvm --metric --unlabelled", "is for tuning; leave out --no-tune"
        )
    if arguments.metric == "micro_f1":
        raise ValueError("--metric micro_f1 is for --tags; with one label, it is --metric accuracy")
    data, held, notes = Input(arguments), None, []
    # The rows that have no label are the pool, so all of them have to be read first.
    learned: Examples = columns(list(data.examples()) if arguments.unlabelled else data.examples())
    if arguments.holdout:
        learned, held = hold_out(*learned, arguments.holdout, arguments.seed)
    with workers(arguments.jobs) as pool:
        model = TextClassifier(**params)
        if arguments.tune is not False:
            metric, nbsvm = arguments.metric or "accuracy", arguments.nbsvm is not False
            tuner = Tuner(params, metric, arguments.seed, nbsvm, None, pool, _shown)
            model = tuner.tuned(*learned, data.unlabelled())
            notes = list(tuning_notes(model, tuner.sampled))
            if model.calibration_ is None:  # It is the textbook's, and so is its file.
                model.tuning_ = None
        elif pool:
            model = fit_parallel(model, _batches(learned), pool, in_flight=2 * arguments.jobs)
        else:
            fit(model, checks.examples(*learned), lambda labels: _shown("learning", list(labels)))
    progress("")
    judged = evaluate(model, *held) if held else None
    _save(model, data, arguments)
    report(model, arguments.output, arguments.json, data, judged, notes)


def _train_tagger(params: dict[str, Any], arguments: Namespace) -> None:
    reason = f"{FOR_ONE_LABEL}; a tagger is always NBSVM with a tuned threshold, so leave it out"
    refuse_flags(arguments, "--unlabelled", reason)
    if arguments.tune is False or arguments.nbsvm is False:
        raise ValueError(f"{'--no-tune' if arguments.tune is False else '--no-nbsvm'} {reason}")
    if arguments.metric == "accuracy":
        raise ValueError(f"--metric accuracy {FOR_ONE_LABEL}; use --metric micro_f1")
    if arguments.jobs > 1:
        message("warning: a tagger learns in one process, so --jobs has no effect")
    tagger = TextTagger(metric=arguments.metric or "micro_f1", **params)
    data, held = Input(arguments), None
    learned: Examples = columns(data.examples())
    if arguments.holdout:
        learned, held = hold_out_tagged(*learned, arguments.holdout, arguments.seed)
    fit_tagger(tagger, *learned, lambda tags: _shown("learning the tags", list(tags)))
    progress("")
    judged = evaluate(tagger, *held) if held else None
    _save(tagger, data, arguments)
    notes = [f"A text gets each tag that scores above {tagger.threshold_:.3f}."]
    report(classifier_of(tagger), arguments.output, arguments.json, data, judged, notes)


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


def _shown(name: str, steps: Sequence[Any]) -> Iterator[Any]:
    for number, step in enumerate(steps, 1):
        progress(f"{name}: {number:,} of {len(steps):,}")
        yield step


def _batches(learned: Examples) -> Iterator[tuple[list[str], list[Label]]]:
    """Join chunks, since each batch's vocabulary has to be added up again in this process."""
    chunks = checks.examples(iter(learned[0]), learned[1])
    while joined := list(islice(chunks, CHUNKS_IN_A_BATCH)):
        yield [t for texts, _ in joined for t in texts], [c for _, labels in joined for c in labels]


def learn(arguments: Namespace) -> None:
    """Add documents to a saved model or, as `unlearn`, take them out."""
    added = arguments.data if arguments.command == "learn" else []
    with changing(arguments.model, added) as save:
        model, data = load_classifier(arguments.model, NOT_A_SUM), Input(arguments)
        check_output(arguments.model, [], is_a_model=True)
        change = model.unlearn if arguments.command == "unlearn" else model.partial_fit
        change(*columns(data.examples(model)))
        if not model.__sklearn_is_fitted__():
            raise ValueError("that would unlearn every document; delete the model file instead")
        save(model)
    report(model, arguments.model, arguments.json, data)


def merge(arguments: Namespace) -> None:
    """Add saved models together."""
    paths = [arguments.first, *arguments.others]
    check_output(arguments.output, [], is_a_model=True)
    with changing(arguments.output, paths) as save:
        models = (load_classifier(path, NOT_A_SUM) for path in paths)
        model = reduce(TextClassifier.merge, models)
        save(model)
    report(model, arguments.output, arguments.json, Input(arguments))
