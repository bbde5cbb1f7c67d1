"""Learn tags, and choose on held-out texts the score that a tag must pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from ..bayes.counts import Label
from .learned import Learned
from .learning import documents_of, learn
from .plain import Progress
from .predictor import Predictor
from .pruning import no_terms
from .settings import Settings
from .splitting import assign_folds

FOLDS, ENOUGH_HELD_OUT = 5, 1500  # Texts. Each further fold would cost another fit.
MOST_GUESSES = 50  # Of one text's tags. The others score too low to matter.
# With few held-out tags, the threshold that suits the training texts has this many votes too.
VOTES, FEW_VOTES = 3, 100
# Of the best F1. Chance decides among thresholds that are this good, so take their middle.
AS_GOOD = 0.995


class Guess(NamedTuple):
    """A tag's score for one text."""

    score: float
    is_right: bool
    tag: Label


class Choice(NamedTuple):
    """A threshold, its F1, and how many right guesses speak for it."""

    f1: float
    threshold: float
    votes: int


def learn_tags(
    texts: list[str],
    tags: list[set[Label]],
    candidates: Sequence[Settings],
    metric: str,
    progress: Progress,
) -> Learned:
    """Learn all the texts, with the settings and the threshold that do best on held-out ones."""
    if not any(tags):
        raise ValueError("no text has a tag, so there is nothing to learn; tag some of them")
    fold_of = assign_folds(texts, [0] * len(texts), FOLDS, seed=0)
    if not any(map(candidates[0].analyzer(), texts)):
        raise no_terms(len(texts), candidates[0].analysis.stop_words)
    trials = (_Trial(documents_of(texts, own), tags, own, metric, progress) for own in candidates)
    chosen, trial = max(((own.held_out(fold_of), own) for own in trials), key=lambda pair: pair[0])
    everything = range(len(texts))
    learned, threshold = trial.learned(everything), chosen.threshold
    if chosen.votes < FEW_VOTES:
        usual = trial.choice([(learned, everything[:ENOUGH_HELD_OUT])]).threshold
        threshold = (chosen.votes * threshold + VOTES * usual) / (chosen.votes + VOTES)
    learned.tagger = {"threshold": threshold, "documents": len(texts)}
    return learned


class _Trial(NamedTuple):
    documents: list[tuple[str, ...]]
    tags: list[set[Label]]
    settings: Settings
    metric: str
    progress: Progress

    def learned(self, positions: Sequence[int]) -> Learned:
        chunk = [self.documents[i] for i in positions], [self.tags[i] for i in positions]
        return learn([chunk], list, self.settings, self.progress)

    def held_out(self, fold_of: list[int]) -> Choice:
        return self.choice(self._folds(fold_of))

    def _folds(self, fold_of: list[int]) -> Iterator[tuple[Learned, Sequence[int]]]:
        """What the other folds teach, and a fold's positions; until there are enough."""
        held_out = 0
        for fold in sorted(set(fold_of)):
            try:
                learned = self.learned([i for i, own in enumerate(fold_of) if own != fold])
                learned.kept()
            except ValueError:  # The others have no tag, or no term.
                continue
            yield learned, [i for i, own in enumerate(fold_of) if own == fold]
            held_out += fold_of.count(fold)
            if held_out >= ENOUGH_HELD_OUT:
                break

    def choice(self, folds: Iterable[tuple[Learned, Sequence[int]]]) -> Choice:
        guesses: list[Guess] = []
        deserved: Counter[Label] = Counter()
        for learned, positions in folds:
            guesses += self._guesses(Predictor(learned, list), positions)
            deserved.update(chain.from_iterable(self.tags[i] for i in positions))
        return best_threshold(guesses, deserved, self.metric)

    def _guesses(self, predictor: Predictor, positions: Sequence[int]) -> Iterator[Guess]:
        documents = [self.documents[i] for i in positions]
        for i, scores in zip(positions, predictor.all_scores(documents)):
            if predictor.knows_any(self.documents[i]):
                best = nlargest(MOST_GUESSES, zip(scores, predictor.labels))
                yield from (Guess(score, tag in self.tags[i], tag) for score, tag in best)


def best_threshold(guesses: list[Guess], deserved: Counter[Label], metric: str) -> Choice:
    """Lower the threshold past one guess after another, and keep the one with the best F1.

    Macro F1 is the mean over the tags. Micro F1 is the same with all the tags taken as one.

    >>> pairs = [(0.75, True), (0.25, False), (-0.25, True), (-0.75, False)]
    >>> best_threshold([Guess(*pair, "a") for pair in pairs], Counter(a=2), "micro_f1")
    Choice(f1=0.8, threshold=-0.5, votes=2)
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
    tried, total, votes = [Choice(0.0, 0.0, 0)], 0.0, 0
    for (score, is_right, tag), below in zip(guesses, following):
        given[tag] += 1
        right[tag] += is_right
        votes += is_right
        f1 = 2 * right[tag] / (given[tag] + deserved[tag])
        total, f1s[tag] = total - f1s.get(tag, 0) + f1, f1
        if score > below and votes:
            tried.append(Choice(total / len(f1s), (score + below) / 2, votes))
    highest = max(choice.f1 for choice in tried)
    as_good = [choice for choice in tried if choice.f1 >= AS_GOOD * highest]
    return as_good[len(as_good) // 2]._replace(f1=highest)
