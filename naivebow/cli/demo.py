"""The textbook examples, worked in full."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ..classifier import TextClassifier
from ..examples import CHINA, CHINA_TEST, POSTS
from ..explain.board import Chalk
from ..explain.terminal import table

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


def demo(arguments: Namespace) -> None:
    """Classify the China document by hand and with every variant, then one of the book's posts."""
    say = Chalk(arguments.lang).phrase
    print(
        say("demo china"), table(list(zip(CHINA.labels, CHINA.texts)), "<"), sep="\n\n", end="\n\n"
    )
    print(say("demo classify", text=CHINA_TEST), end="\n\n")
    print(TextClassifier().fit(*CHINA).show_work(CHINA_TEST, arguments.lang), end="\n\n")

    rows = [["variant", "weighting", "no", "yes", "P(yes)", say("verdict")]]
    for settings in MODELS:
        model = TextClassifier(**settings).fit(*CHINA)
        exact = settings["weighting"] != "tfidf"
        scores = model.exact_scores(CHINA_TEST).values() if exact else ("-", "-")
        label, probabilities = model.classify(CHINA_TEST)
        rows.append([*settings.values(), *map(str, scores), f"{probabilities['yes']:.5f}", label])
    print(say("demo variants"), table(rows, "<<>>><"), sep="\n\n", end="\n\n")

    book = TextClassifier(variant="mlia", weighting="binary").fit(*POSTS)
    print(say("demo posts"), say("demo classify", text=POST), book.explain(POST), sep="\n\n")
