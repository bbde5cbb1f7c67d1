"""The commands that only read: evaluate, inspect and suspects."""

from argparse import Namespace
from collections.abc import Sequence
from os.path import basename
from typing import Any, Union

from naivebow.classifier import TextClassifier, core_of
from naivebow.evaluation import metrics, page
from naivebow.evaluation.figures import Mistake
from naivebow.evaluation.metrics import Report
from naivebow.evaluation.tag_report import TagReport
from naivebow.render.table import Table
from naivebow.render.text import printable, shorten
from naivebow.tagger import TextTagger, classifier_of
from naivebow.tools.cli.answers import costs_of
from naivebow.tools.cli.console import amount, print_json, progress
from naivebow.tools.cli.data import Input, columns
from naivebow.tools.cli.learning_report import summary
from naivebow.tools.cli.models import FOR_ONE_LABEL, load, load_classifier, refuse_flags
from naivebow.tools.cli.outputs import REPORT, check_output, writing
from naivebow.tools.readers.sources import EXTENSIONS, extension
from naivebow.tuning.calibrating import suspect_labels, suspect_settings

MISTAKES_ON_A_PAGE = 10


def evaluate(arguments: Namespace) -> None:
    """Judge a model on labelled data."""
    if arguments.html:
        check_output(arguments.html, [arguments.model, *arguments.data], REPORT)
        if extension(arguments.html) in EXTENSIONS:
            raise ValueError(f"{arguments.html} would hold a page; end its name in .html")
    model, data = load(arguments.model), Input(arguments)
    title = f"{basename(arguments.model)} on {', '.join(map(basename, arguments.data))}"
    examples, wanted = columns(data.examples(model)), arguments.mistakes or 0
    if isinstance(model, TextTagger):
        refuse_flags(arguments, "--mistakes --cost", f"{FOR_ONE_LABEL}; leave it out")
        report: Union[Report, TagReport] = metrics.evaluate(model, *examples)
    else:
        kept = MISTAKES_ON_A_PAGE if arguments.html and not wanted else wanted
        report = metrics.evaluate(model, *examples, mistakes=kept, costs=costs_of(arguments, model))
    if arguments.html:
        with writing(arguments.html, [arguments.model, *arguments.data]) as file:
            file.write(page.render(report, model, title).encode())
    mistakes = getattr(report, "mistakes", [])
    del mistakes[wanted:]
    if arguments.json:
        return print_json({**report.as_dict(), **data.as_dict()})
    print(report, data, sep="\n\n")
    if mistakes:
        records = [f"record {mistake.position + 1}" for mistake in mistakes]
        print(f"\nThe most confident mistakes:\n{_mistakes(mistakes, records)}")


def suspects(arguments: Namespace) -> None:
    """List the documents whose label looks wrong."""
    model = None
    if arguments.model:
        model = load_classifier(arguments.model, "and this looks at one label on each text")
    records = list(Input(arguments).examples(model))
    texts, labels = [record.text for record in records], [record.label for record in records]
    progress(f"cross-validating {len(records):,} documents")
    model = model or TextClassifier(**suspect_settings(texts, labels))
    found = suspect_labels(model, texts, labels, seed=arguments.seed)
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


def _mistakes(mistakes: Sequence[Mistake], places: Sequence[str]) -> str:
    rows = [
        [place, m.label, m.predicted, f"{m.confidence:.4f}", shorten(" ".join(m.text.split()), 80)]
        for place, m in zip(places, mistakes)
    ]
    return str(Table(["where", "label", "predicted", "P", "text"], rows, "<"))


def inspect(arguments: Namespace) -> None:
    """Describe a saved model."""
    model = classifier_of(load(arguments.model))
    learned, top, settings = summary(model), model.top_terms(arguments.top), model.get_params()
    settings["weighting"] = core_of(model).checked()[0].counted_as
    if arguments.json:
        print_json({**learned, "settings": settings, "top_terms": top})
        return
    shown, is_tagger = _facts(model, settings, learned), "threshold" in learned
    print(Table([], [[name, shorten(value, 70)] for name, value in shown.items()], "<"), end="\n\n")
    rows = [
        [shorten(label, 40), f"{n:,}", ", ".join(shorten(term, 30) for term, _ in top[label])]
        for label, n in learned["labels"].items()
    ]
    print(Table(["tag" if is_tagger else "label", "documents", "most telling terms"], rows, "<><"))
    if model.tuning_:
        print("", *map(printable, str(model.tuning_).split("\n")), sep="\n")


def _facts(
    model: TextClassifier, settings: dict[str, Any], learned: dict[str, Any]
) -> dict[str, Any]:
    defaults = TextClassifier().get_params()
    always = "variant", "weighting", "alpha", "ngram_range"
    shown = {k: v for k, v in settings.items() if k in always or v != defaults[k]}
    figures = "documents", "terms", "threshold" if "threshold" in learned else "calibrated"
    shown.update({name: learned[name] for name in figures})
    if learned["k"]:
        shown["SVM weights"] = True
    if "trained_on" in learned:
        shown["trained on"] = amount(learned["trained_on"], "document")
        shown["learned since training"] = amount(learned["learned_since"], "document")
    if named := core_of(model).fitted().columns:
        shown["columns"] = f"{' + '.join(named['text'])}; labels: {', '.join(named['label'])}"
    if model.compacted_:
        shown["compacted"] = f"it has lost counts, and its answers are {model.compacted_}"
    return shown
