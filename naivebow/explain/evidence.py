"""Why this label? Its log-odds against another label, taken apart word by word."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from naivebow.bayes import scoring
from naivebow.bayes.counts import Label
from naivebow.bow.subwords import is_subword
from naivebow.engine.predictor import Predictor
from naivebow.engine.settings import Settings
from naivebow.explain.bars import Bars
from naivebow.render.phrases import phrasebook
from naivebow.render.text import printable, shorten


@dataclass(frozen=True)
class Explanation(Bars):
    """The `margin` is the log-odds of `label` against `runner_up`: ln(P(label) / P(runner_up)).

    It is the sum of each term's evidence and of the bias, which is called `baseline` here. The
    bias is what does not come from the text's words: the prior, and Bernoulli's absent words.
    With one class, `runner_up` is None and the log-odds are 0.
    """

    text: str
    label: Label
    runner_up: Label
    probability: float
    baseline: float
    evidence: list[tuple[str, float]]  # Strongest first, whichever side it is on.
    margin: float
    ignored: list[str]
    lang: str = "en"

    def _verdict(self) -> str:
        key = "only" if self.runner_up is None else "rather"
        return printable(phrasebook(self.lang)(key, self.label, self.probability, self.runner_up))


def explain(
    predictor: Predictor, text: str, terms: list[str], lang: str, against: Label
) -> Explanation:
    """Take the winner's lead apart, term by term: over `against`, or else the runner-up."""
    phrasebook(lang)
    model, labels = predictor.model, predictor.labels
    log_ratio, log_product = scoring.log_ratio, scoring.log_product
    scores = predictor.scores(terms)
    first = scoring.winner(scores)
    second = _rival(labels, scores, first, against)
    a, b = labels[first], labels[second]
    slope, intercepts = predictor.line(terms)

    def lead(ours: float, theirs: float) -> float:
        return 0.0 if ours == theirs or not slope else slope * (ours - theirs)

    vector = model.exponents(predictor.vector(terms))
    weights = {
        term: x * lead(log_ratio(model.factor(term, a)), log_ratio(model.factor(term, b)))
        for term, x in vector.items()
    }
    evidence, ignored = by_word(predictor.learned.settings, text, terms, weights)
    start = lead(log_product(model.start(vector, a)), log_product(model.start(vector, b)))
    baseline = start + (intercepts[first] - intercepts[second])
    margin = 0.0 if first == second else scores[first] - scores[second]
    rest = margin - sum(weight for _, weight in evidence)
    if math.isfinite(rest) and not math.isclose(rest, baseline, abs_tol=1e-6):
        baseline = rest  # A variant's own `product` may hold more than a start and factors.
    runner_up, probability = None if first == second else b, scoring.posteriors(scores)[first]
    return Explanation(text, a, runner_up, probability, baseline, evidence, margin, ignored, lang)


def _rival(labels: list[Label], scores: list[float], first: int, against: Label) -> int:
    """The position of `against`, or else of the runner-up. A lone class is its own rival."""
    if against is not None and against not in labels:
        raise ValueError(f"against={against!r} is not one of the labels: {shorten(labels, 200)}")
    if against not in (None, labels[first]):
        return labels.index(against)
    others = [i for i in range(len(labels)) if i != first]
    return max(others, key=scores.__getitem__, default=first)


def by_word(
    settings: Settings, text: str, terms: list[str], weights: Mapping[str, float]
) -> tuple[list[tuple[str, float]], list[str]]:
    """The evidence of the known terms, strongest first; and the terms that gave none.

    A user should see words. So the evidence of a subword goes to the words that it came from.
    """
    evidence = dict(weights)
    if settings.analysis.subwords and settings.analysis.analyzer == "word":
        words_with: dict[str, list[str]] = {}
        for word in settings.analysis.word_finder(settings.backend)(text):
            for subword in settings.analysis.subwords_of(word):
                words_with.setdefault(subword, []).append(word)
        for subword in filter(weights.__contains__, words_with):
            weight, words = evidence.pop(subword), words_with[subword]
            for word in words:
                evidence[word] = evidence.get(word, 0) + weight / len(words)
        terms = [term for term in terms if not is_subword(term)]
    strongest_first = sorted(evidence.items(), key=lambda item: (-round(abs(item[1]), 12), item[0]))
    return strongest_first, [term for term in dict.fromkeys(terms) if term not in evidence]
