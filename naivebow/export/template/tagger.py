"""What a program calls."""

from collections.abc import Iterable

from naivebow.export.template.inputs import checked, input_lines, write_line
from naivebow.export.template.model import LABELS, THRESHOLD, Label
from naivebow.export.template.scores import knows_any, log_scores
from naivebow.export.template.terms import terms_of

tags_ = list(LABELS)


def predict(texts: Iterable[str]) -> list[list[Label]]:
    """Each text's tags, the likeliest first. A text with no known word has none."""
    answers = []
    for terms in map(terms_of, checked(texts)):
        of_tags = ranked(terms) if knows_any(terms) else {}
        answers.append([tag for tag, score in of_tags.items() if score > THRESHOLD])
    return answers


def scores(texts: Iterable[str]) -> list[dict[Label, float]]:
    """For each text, every tag's score, the highest first. A score is no probability."""
    return [ranked(terms_of(text)) for text in checked(texts)]


def ranked(terms: list[str]) -> dict[Label, float]:
    """One document's tags with their scores, the highest first."""
    return dict(sorted(zip(LABELS, log_scores(terms)), key=lambda pair: -pair[1]))


def main() -> None:
    """Tag each line of standard input."""
    for line in input_lines():
        write_line(predict([line])[0])
