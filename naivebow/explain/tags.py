"""Why does this text have this tag, or not? Its score beside the threshold, word by word."""

from dataclasses import dataclass

from naivebow.bayes import scoring
from naivebow.bayes.counts import Label
from naivebow.engine.predictor import Predictor
from naivebow.explain.bars import Bars
from naivebow.explain.evidence import by_word
from naivebow.render.phrases import phrasebook
from naivebow.render.text import printable, shorten


@dataclass(frozen=True)
class TagExplanation(Bars):
    """baseline + the sum of the evidence = margin, which is the score less the threshold.

    The baseline is the tag's bias less the threshold. A positive weight speaks for the tag.
    """

    text: str
    tag: Label
    is_given: bool
    score: float
    threshold: float
    baseline: float
    evidence: list[tuple[str, float]]
    margin: float
    ignored: list[str]
    lang: str = "en"
    titles = "tag bias", "tag lead"

    def _verdict(self) -> str:
        key = "tagged" if self.is_given else "not tagged"
        return printable(phrasebook(self.lang)(key, self.tag, self.score, self.threshold))


def explain_tag(
    predictor: Predictor, text: str, terms: list[str], tag: Label, lang: str
) -> TagExplanation:
    """With no tag, it explains the likeliest."""
    phrasebook(lang)
    tags, scores = predictor.labels, predictor.scores(terms)
    if tag is not None and tag not in tags:
        raise ValueError(f"{tag!r} is not one of the tags: {shorten(tags, 200)}")
    position = scoring.winner(scores) if tag is None else tags.index(tag)
    tag, score, threshold = tags[position], scores[position], predictor.learned.threshold
    table, vector = predictor.table_to_explain(terms, [tag])
    weights = table.evidence(vector, tag)
    evidence, ignored = by_word(predictor.learned.settings, text, terms, weights)
    return TagExplanation(
        text=text,
        tag=tag,
        is_given=predictor.knows_any(terms) and score > threshold,
        score=score,
        threshold=threshold,
        baseline=table.biases[tag] - threshold,
        evidence=[(term, weight) for term, weight in evidence if weight],
        margin=score - threshold,
        ignored=ignored,
        lang=lang,
    )
