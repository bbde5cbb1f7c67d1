"""The textbook examples, worked in full."""

from typing import Any

from naivebow.classifier import TextClassifier
from naivebow.examples import CHINA, CHINA_TEST, POSTS
from naivebow.render.table import Table
from naivebow.tools.course.phrases import course_phrasebook

POST = "my dog has flea"
MODELS: list[dict[str, Any]] = [
    {"variant": "multinomial", "weighting": "count"},
    {"variant": "multinomial", "weighting": "binary"},
    {"variant": "multinomial", "weighting": "tfidf"},
    {"variant": "bernoulli", "weighting": "binary"},
    {"variant": "complement", "weighting": "count"},
    {"variant": "mlia", "weighting": "count"},
    {"variant": "mlia", "weighting": "binary"},
]


def demo(lang: str) -> list[object]:
    """Classify the China document by hand and with every variant, then one of the book's posts."""
    say, rows = course_phrasebook(lang), []
    for settings in MODELS:
        model = TextClassifier(**settings).fit(*CHINA)
        exact = settings["weighting"] != "tfidf"
        scores = model.exact_scores(CHINA_TEST).values() if exact else ("-", "-")
        label, probabilities = model.classify(CHINA_TEST)
        rows.append([*settings.values(), *scores, f"{probabilities['yes']:.5f}", label])
    header = [say("variant"), say("weighting"), "no", "yes", "P(yes)", say("verdict")]
    return [
        say("demo china"),
        Table([], list(zip(CHINA.labels, CHINA.texts)), "<"),
        say("classify", CHINA_TEST),
        TextClassifier().fit(*CHINA).show_work(CHINA_TEST, lang),
        say("demo variants"),
        Table(header, rows, "<<>>><"),
        say("demo posts"),
        say("classify", POST),
        TextClassifier(variant="mlia", weighting="binary").fit(*POSTS).explain(POST, lang),
    ]
