"""Learn texts that have several tags, or none, and choose the score that a tag must pass."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import chain

from ..bayes.counts import Label
from . import checks
from .learned import Learned
from .learning import Analyze, SharedStrings, learn
from .predictor import Predictor
from .settings import Settings
from .shortcuts import Progress

FOLDS, ENOUGH_HELD_OUT = 5, 1500  # Texts. Each further fold would cost another fit.
MOST_GUESSES = 50  # Of one held-out text's tags. The others score too low to matter.
# The choice is drawn toward a usual threshold, as if so many more held-out tags had voted for it.
USUAL_THRESHOLD, VOTES = -0.3, 3

Guess = tuple[float, bool]  # A tag's score for a held-out text, and whether the text has that tag.


def checked_examples(
    texts: object, tag_lists: object, like: Label = None
) -> tuple[list[str], list[set[Label]]]:
    """Read all the texts, and make a set of each one's tags. `like` is one of the model's."""
    checks.can_be_paired(texts, tag_lists, "tags")
    all_texts = list(chain.from_iterable(checks.chunks(texts)))
    lists = []
    for position, own in enumerate(checks.iterate(tag_lists, "tag_lists")):
        lists.append(_checked_tags(own, f"tag_lists[{position}]", like))
        like = next(iter(lists[-1]), like)
    if not all_texts or len(all_texts) != len(lists):
        raise ValueError(
            f"got {len(all_texts)} texts and {len(lists)} lists of tags; pass at least one text, "
            "and a list for each, which may be empty"
        )
    if all(len(own) > 2 for own in lists) and set().union(*lists) == {0, 1}:
        raise ValueError("tag_lists is a table of 0 and 1; list the names of each text's tags")
    return all_texts, [set(own) for own in lists]


def _checked_tags(tags: object, name: str, like: Label) -> list[Label]:
    if isinstance(tags, (str, bytes, Mapping)) or not isinstance(tags, Iterable):
        raise checks.InputTypeError(
            f"{name} is {tags!r:.60} ({type(tags).__name__}); give each text a list of tags, "
            "such as ['billing'], or [] for none"
        )
    try:
        return checks.labels(list(tags), like, whose="the other tags are like")
    except checks.InputTypeError as error:
        raise checks.InputTypeError(f"in {name}, {error}") from None


def learn_tags(
    texts: list[str],
    tags: list[set[Label]],
    analyze: Analyze,
    settings: Settings,
    progress: Progress,
) -> Learned:
    """Learn from all the texts, and choose the threshold by holding some of them out."""
    if not any(tags):
        raise ValueError("no text has a tag, so there is nothing to learn; tag some of them")
    documents = list(map(SharedStrings().tuple_of, map(analyze, texts)))
    guesses: list[Guess] = []
    held_texts = wanted = 0
    for held in _folds(documents):
        others = sorted(set(range(len(texts))).difference(held))
        chunk = [documents[i] for i in others], [tags[i] for i in others]
        try:
            predictor = Predictor(learn([chunk], list, settings, progress), list)
        except ValueError:  # The others have no tag, or no term.
            continue
        guesses += _guesses(predictor, [documents[i] for i in held], [tags[i] for i in held])
        wanted += sum(len(tags[i]) for i in held)
        held_texts += len(held)
        del predictor  # Its rows are large.
        if held_texts >= ENOUGH_HELD_OUT:
            break
    learned = learn([(documents, tags)], list, settings, progress)
    learned.tagger = {"threshold": best_threshold(guesses, wanted), "documents": len(texts)}
    return learned


def _folds(documents: Sequence[Sequence[str]]) -> Iterator[list[int]]:
    """The positions in each fold. A text's terms decide, so that its copies stay together."""
    spellings = (" ".join(terms).encode("utf-8", "replace") for terms in documents)
    fold_of = [zlib.crc32(spelling) % FOLDS for spelling in spellings]
    for fold in sorted(set(fold_of)):
        yield [i for i, own in enumerate(fold_of) if own == fold]


def _guesses(
    predictor: Predictor, documents: Sequence[Sequence[str]], tags: list[set[Label]]
) -> Iterator[Guess]:
    for terms, own, scores in zip(documents, tags, predictor.all_scores(documents)):
        if predictor.known(terms):
            best = nlargest(MOST_GUESSES, zip(scores, predictor.labels))
            yield from ((score, tag in own) for score, tag in best)


def best_threshold(guesses: list[Guess], wanted: int) -> float:
    """The threshold with the best micro F1, where the texts have `wanted` tags in all.

    >>> guesses = [(0.9, True), (0.1, False), (-0.3, True), (-0.5, False)] * 1000
    >>> round(best_threshold(guesses, wanted=2000), 2)
    -0.4
    """
    guesses = sorted(guesses, reverse=True)
    right, best_f1, best, votes = 0, 0.0, USUAL_THRESHOLD, 0
    for given, ((score, is_right), (following, _)) in enumerate(zip(guesses, guesses[1:]), 1):
        if is_right:
            right += 1
        f1 = 2 * right / (given + wanted)
        if score > following and f1 > best_f1:
            best_f1, best, votes = f1, (score + following) / 2, right
    return (votes * best + VOTES * USUAL_THRESHOLD) / (votes + VOTES)


def threshold_of(learned: Learned) -> float:
    """The one that `learn_tags` chose."""
    assert learned.tagger is not None
    return learned.tagger["threshold"]
