"""The textbook examples, worked in full."""

from naivebow.classifier import TextClassifier
from naivebow.examples import CHINA, CHINA_TEST, POSTS
from naivebow.render.table import Table
from naivebow.tools.course.phrases import course_phrasebook

POST = "my dog has flea"
WEIGHTINGS = {
    "multinomial": ["count", "binary", "tfidf"],
    "bernoulli": ["binary"],
    "complement": ["count"],
    "mlia": ["count", "binary"],
}


def demo(lang: str) -> list[object]:
    """Classify the China document by hand and with every variant, then one of the book's posts."""
    say, rows = course_phrasebook(lang), []
    for variant, weightings in WEIGHTINGS.items():
        for weighting in weightings:
            model = TextClassifier(variant=variant, weighting=weighting).fit(*CHINA)
            is_exact = weighting != "tfidf"
            scores = model.exact_scores(CHINA_TEST).values() if is_exact else ("-", "-")
            label, probabilities = model.classify(CHINA_TEST)
            rows.append([variant, weighting, *scores, f"{probabilities['yes']:.5f}", label])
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
