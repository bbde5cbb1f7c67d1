"""Learn tags, and choose on held-out texts the score that a tag must pass."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from naivebow.bayes.counts import Label
from naivebow.engine.learned import Learned
from naivebow.engine.learning import learn
from naivebow.engine.pruning import NoTermsError, no_terms
from naivebow.engine.scorers import unchanged
from naivebow.engine.settings import settings_of
from naivebow.engine.tuned import rounded
from naivebow.evaluation.copies import find_copies
from naivebow.evaluation.folds import Folds, Scored
from naivebow.evaluation.splitting import FOLDS, assign_folds
from naivebow.tuning import STEPS
from naivebow.tuning.sample import place
from naivebow.tuning.svm import for_size
from naivebow.tuning.terms import Params, chosen_terms

ENOUGH_HELD_OUT = 1500  # Texts. Each further fold would cost another fit.
MAX_GUESSES = 50  # Of one text's tags. The others score too low to matter.
MIN_RIGHT_GUESSES = 100  # Fewer on held-out texts cannot be trusted to choose the threshold alone.
AS_GOOD = 0.995  # Of the best F1. Chance decides among thresholds that are this good.


class Guess(NamedTuple):
    """A tag's score for one text."""

    score: float
    is_right: bool
    tag: Label


def learn_tags(
    texts: list[str],
    tags: list[set[Label]],
    given: Params,
    metric: str,
    announce: Callable[[str], object],
) -> tuple[Params, Learned]:
    """The settings, and what all the texts teach. The order of the texts makes no difference."""
    if not any(tags):
        raise ValueError("no text has a tag, so there is nothing to learn; tag some of them")
    announce(STEPS[0])
    rows = sorted(zip(texts, tags), key=lambda row: (place(row[0], seed=0), sorted(row[1])))
    texts, tags = [text for text, _ in rows], [its_tags for _, its_tags in rows]
    params = chosen_terms(texts, len(texts), len(set().union(*tags)), given)
    settings = settings_of(params)
    if not settings.learns_weights:
        raise ValueError("only NBSVM sets each tag against the rest; leave out the variant")
    keys = find_copies(texts, list(map(frozenset, tags))).keys
    fold_of = assign_folds(keys, [0] * len(texts), FOLDS, seed=0)
    folds = Folds(for_size(settings, len(set(texts))), texts, tags, fold_of)
    if not any(folds.documents):
        raise no_terms(len(texts), settings.analysis.stop_words)

    announce(STEPS[1])
    scored: dict[int, Scored] = {}
    for fold in sorted(set(fold_of)):
        if len(scored) < ENOUGH_HELD_OUT:
            with suppress(NoTermsError):  # The other folds have no tag, or no term.
                scored.update(folds.cross_validated(folds.inside(fold)))
    good, right = _good_thresholds(scored, tags, metric)
    threshold = good[len(good) // 2]

    announce(STEPS[2])
    fitted = learn(folds.chunks(range(len(texts))), unchanged, folds.settings)
    weights = {tag: rounded(table) for tag, table in fitted.counts.terms.items()}
    learned = fitted.copy(settings=settings, terms=weights)
    if right < MIN_RIGHT_GUESSES:  # Stay among the thresholds that suit the training texts.
        trained = folds.scored(range(min(len(texts), ENOUGH_HELD_OUT)), learned)
        threshold = _within(threshold, trained, _good_thresholds(trained, tags, metric)[0])
    learned.tagger = {"threshold": threshold, "documents": len(texts), "metric": metric}
    return params, learned


def _good_thresholds(
    scored: Mapping[int, Scored], tags: list[set[Label]], metric: str
) -> tuple[list[float], int]:
    """The best thresholds for these texts, and how many right guesses there were to go by."""
    guesses = [
        Guess(score, tag in tags[i], tag)
        for i, (classes, known, scores) in scored.items()
        if known
        for score, tag in nlargest(MAX_GUESSES, zip(scores, classes))
    ]
    deserved = Counter(chain.from_iterable(tags[i] for i in scored))
    return best_thresholds(guesses, deserved, metric), sum(guess.is_right for guess in guesses)


def _within(threshold: float, trained: Mapping[int, Scored], good: list[float]) -> float:
    """Each good threshold lies in a gap between scores. Keep to the middle half of those gaps."""
    scores = [score for row in trained.values() for score in row.scores]
    low = max((score for score in scores if score < good[-1]), default=-1.0)
    high = min((score for score in scores if score > good[0]), default=1.0)
    return min(max(threshold, (low + good[-1]) / 2), (high + good[0]) / 2)


def best_thresholds(guesses: list[Guess], deserved: Counter[Label], metric: str) -> list[float]:
    """Lower the threshold past one guess after another, and list those with about the best F1.

    Macro F1 is the mean over the tags. Micro F1 is the same with all the tags taken as one.

    >>> pairs = [(0.75, True), (0.25, False), (-0.25, True), (-0.75, False)]
    >>> best_thresholds([Guess(*pair, "a") for pair in pairs], Counter(a=2), "micro_f1")
    [-0.5]
    """
    if metric == "micro_f1":
        guesses = [guess._replace(tag=0) for guess in guesses]
        deserved = Counter({0: sum(deserved.values())})
    guesses = sorted(guesses, key=lambda guess: -guess.score)
    # Below the last guess comes the score that NBSVM aims at for a clear no.
    following = [*(guess.score for guess in guesses[1:]), -1.0]
    right: Counter[Label] = Counter()
    given: Counter[Label] = Counter()
    f1s = dict.fromkeys(deserved, 0.0)
    f1_at, total = {}, 0.0
    for (score, is_right, tag), below in zip(guesses, following):
        given[tag] += 1
        right[tag] += is_right
        f1 = 2 * right[tag] / (given[tag] + deserved[tag])
        total, f1s[tag] = total - f1s.get(tag, 0) + f1, f1
        if score > below and total:
            f1_at[(score + below) / 2] = total / len(f1s)
    highest = max(f1_at.values(), default=0)
    return [threshold for threshold, f1 in f1_at.items() if f1 >= AS_GOOD * highest] or [0.0]
