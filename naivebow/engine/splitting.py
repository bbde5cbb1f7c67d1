"""Seeded, stratified splits that keep the copies of a text together.

A held-out text with a copy in training would be recognised, not classified.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Sequence

from ..bayes.counts import Label
from . import checks

Group = list[int]  # The positions of one text's copies.
Examples = tuple[list[str], list[Label]]


def spelling(text: str) -> str:
    """What the copies of a text have in common."""
    return " ".join(text.casefold().split())


def copies(texts: Sequence[str], seed: int) -> list[Group]:
    """Group texts that differ at most in letter case and spacing, and shuffle the groups.

    >>> sorted(copies(["Tea", "milk", "tea "], seed=0))
    [[0, 2], [1]]
    """
    by_text: dict[str, Group] = {}
    for position, text in enumerate(texts):
        by_text.setdefault(spelling(text), []).append(position)
    groups = list(by_text.values())
    random.Random(seed).shuffle(groups)
    return groups


def _strata(texts: Sequence[str], labels: Sequence[Label], seed: int) -> list[list[Group]]:
    by_label: dict[Label, list[Group]] = {}
    for group in copies(texts, seed):
        by_label.setdefault(labels[group[0]], []).append(group)
    return [by_label[label] for label in sorted(by_label)]


def assign_folds(texts: Sequence[str], labels: Sequence[Label], folds: int, seed: int) -> list[int]:
    """Give each document a fold, dealing each label out as evenly as its copies allow.

    >>> assign_folds(["tea", "milk", "ale", "rum"], ["a", "a", "b", "b"], folds=2, seed=0)
    [0, 1, 0, 1]
    """
    assigned, sizes = [0] * len(texts), [0] * min(folds, len(texts))
    for groups in _strata(texts, labels, seed):
        if len(groups) < len(sizes):  # Too few different texts to reach every fold.
            groups = [[position] for group in groups for position in group]
        own = [0] * len(sizes)
        for group in sorted(groups, key=len, reverse=True):
            _, _, fold = min(zip(own, sizes, range(len(sizes))))
            own[fold] += len(group)
            sizes[fold] += len(group)
            for position in group:
                assigned[position] = fold
    return assigned


def usual_size(labels: Sequence[Label]) -> int:
    """Half of the documents are in a class of this size, or a smaller one.

    >>> usual_size("aaabbc")
    2
    """
    sizes = Counter(labels)
    return sorted(sizes[label] for label in labels)[(len(labels) - 1) // 2]


def fair_folds(labels: Sequence[Label], most: int) -> int:
    """With more folds, a held-out text's class would be smaller than the others, and lose."""
    return max(2, min(most, usual_size(labels)))


def held_positions(
    texts: Sequence[str], labels: Sequence[Label], share: float, seed: int
) -> set[int]:
    """Choose about this share of each label's documents, always leaving it one to train on.

    >>> len(held_positions(list("abcdefgh"), [0, 0, 0, 0, 1, 1, 1, 1], share=0.25, seed=0))
    2
    """
    held: set[int] = set()
    for groups in _strata(texts, labels, seed):
        room = round(share * sum(map(len, groups)))
        for group in groups[1:]:
            if len(group) <= room:
                held.update(group)
                room -= len(group)
    return held


def hold_out(
    texts: Iterable[str], labels: Iterable[Label], share: float = 0.2, seed: int = 0
) -> tuple[Examples, Examples]:
    """Split into (texts, labels) to train on and (texts, labels) to test on.

    >>> train, test = hold_out(["tea", "ale", "milk", "cream"], ["a", "a", "b", "b"], share=0.5)
    >>> train[1], test[1]
    (['a', 'b'], ['a', 'b'])
    """
    texts, labels = checks.example_lists(texts, labels)
    return _split(texts, labels, _held(texts, labels, share, seed))


def hold_out_tagged(
    texts: Iterable[str], tag_lists: Iterable[Label], share: float, seed: int
) -> tuple[Examples, Examples]:
    """The same for lists of tags, which have too many combinations to deal out evenly."""
    texts, tag_lists = list(texts), list(tag_lists)
    held = _held(texts, [0] * len(texts), share, seed)
    learned = {tag for i, own in enumerate(tag_lists) if i not in held for tag in own}
    for group in copies(texts, seed):  # Every tag keeps a text to be learned from.
        tags = {tag for i in group for tag in tag_lists[i]}
        if not tags <= learned:
            held.difference_update(group)
            learned.update(tags)
    return _split(texts, tag_lists, held)


def _held(texts: list[str], strata: list[Label], share: float, seed: int) -> set[int]:
    share, seed = checks.number(share, "share", high=1), checks.whole_number(seed, "seed", 0)
    return held_positions(texts, strata, share, seed)


def _split(texts: list[str], labels: list[Label], held: set[int]) -> tuple[Examples, Examples]:
    if not held:
        raise ValueError(f"{len(texts)} documents are too few to hold any out; raise the share")
    train, test = sorted(set(range(len(texts))) - held), sorted(held)
    return picked(texts, labels, train), picked(texts, labels, test)


def picked(texts: Sequence[str], labels: Sequence[Label], positions: Sequence[int]) -> Examples:
    """The texts and the labels at these positions."""
    return [texts[i] for i in positions], [labels[i] for i in positions]
