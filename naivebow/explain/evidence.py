"""Why this label? Its log-odds against another label, taken apart word by word."""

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
    labels, scores = predictor.labels, predictor.scores(terms)
    first = scoring.winner(scores)
    second = _rival(labels, scores, first, against)
    weights, baseline = _lead(predictor, terms, labels[first], labels[second])
    evidence, ignored = by_word(predictor.learned.settings, text, terms, weights)
    return Explanation(
        text=text,
        label=labels[first],
        runner_up=None if first == second else labels[second],
        probability=scoring.posteriors(scores)[first],
        baseline=baseline,
        evidence=evidence,
        margin=_difference(scores[first], scores[second]) if first != second else 0.0,
        ignored=ignored,
        lang=lang,
    )


def _lead(
    predictor: Predictor, terms: list[str], label: Label, rival: Label
) -> tuple[dict[str, float], float]:
    """What each term adds to the label's lead over its rival, and what the biases add."""
    table, vector = predictor.table_to_explain(terms, {label, rival})
    ours, theirs = table.evidence(vector, label), table.evidence(vector, rival)
    slope = predictor.slope(terms)
    weights = {term: slope * _difference(ours[term], theirs[term]) + 0.0 for term in ours}
    biases = predictor.finished(terms, [table.biases[c] for c in table.labels], table)
    bias_of = dict(zip(table.labels, biases))
    return weights, _difference(bias_of[label], bias_of[rival])


def _difference(ours: float, theirs: float) -> float:
    """Two equal infinities cancel too."""
    return 0.0 if ours == theirs else ours - theirs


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
