"""Seeded, stratified splits that keep the copies and the near copies of a text together."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from naivebow.bayes.counts import Label
from naivebow.engine import checks
from naivebow.evaluation.copies import find_copies, spelling

FOLDS = 5  # In tuning. A model of four fifths of the texts is nearly as good as one of all.

Group = list[int]  # The positions of the texts that have one key.
Examples = tuple[list[str], list[Label]]


def _strata(keys: Sequence[Hashable], labels: Sequence[Label], seed: int) -> list[list[Group]]:
    """For each label, the groups that start with it, in a random order."""
    by_key: dict[Hashable, Group] = {}
    for position, key in enumerate(keys):
        by_key.setdefault(key, []).append(position)
    groups = list(by_key.values())
    random.Random(seed).shuffle(groups)
    by_label: dict[Label, list[Group]] = {}
    for group in groups:
        by_label.setdefault(labels[group[0]], []).append(group)
    return [by_label[label] for label in sorted(by_label)]


def assign_folds(
    keys: Sequence[Hashable], labels: Sequence[Label], folds: int, seed: int
) -> list[int]:
    """Give each document a fold. Equal keys share one, and each label is spread evenly.

    >>> assign_folds(["tea", "milk", "ale", "rum"], ["a", "a", "b", "b"], folds=2, seed=0)
    [0, 1, 0, 1]
    """
    assigned, sizes = [0] * len(keys), [0] * min(folds, len(keys))
    for groups in _strata(keys, labels, seed):
        label_sizes = [0] * len(sizes)
        for group in sorted(groups, key=len, reverse=True):
            _, _, fold = min(zip(label_sizes, sizes, range(len(sizes))))
            label_sizes[fold] += len(group)
            sizes[fold] += len(group)
            for position in group:
                assigned[position] = fold
    return assigned


def spread_folds(
    keys: Sequence[Hashable], labels: Sequence[Label], folds: int, seed: int
) -> list[int]:
    """Give each document a fold. Equal keys get different ones, as far as there are enough.

    >>> spread_folds(["tea", "tea", "ale", "ale"], ["a", "a", "b", "b"], folds=2, seed=0)
    [0, 1, 0, 1]
    """
    assigned = [0] * len(keys)
    groups = chain.from_iterable(_strata(keys, labels, seed))
    for turn, position in enumerate(chain.from_iterable(groups)):
        assigned[position] = turn % folds
    return assigned


def usual_size(labels: Sequence[Label]) -> int:
    """Half of the documents are in a class of this size, or a smaller one.

    >>> usual_size("aaabbc")
    2
    """
    sizes = Counter(labels)
    return sorted(sizes[label] for label in labels)[(len(labels) - 1) // 2]


def fair_folds(labels: Sequence[Label], wanted: int) -> int:
    """With more folds, a held-out text's class would be smaller than the others, and lose."""
    sizes = Counter(labels)
    testable = [label for label in labels if sizes[label] > 1]
    return min(wanted, usual_size(testable)) if testable else 2


def _held_out(
    keys: Sequence[Hashable], labels: Sequence[Label], share: float, seed: int
) -> set[int]:
    """Choose about this share of each label's documents, always leaving it one to train on."""
    share, seed = checks.number(share, "share", high=1), checks.whole_number(seed, "seed", 0)
    held_out: set[int] = set()
    for groups in _strata(keys, labels, seed):
        room = round(share * sum(map(len, groups)))
        for group in groups[1:]:
            if len(group) < 2 * room:  # Taking it comes nearer to the share than leaving it.
                held_out.update(group)
                room -= len(group)
    return held_out


def hold_out(
    texts: Iterable[str], labels: Iterable[Label], share: float = 0.2, seed: int = 0
) -> tuple[Examples, Examples]:
    """Split into (texts, labels) to train on and (texts, labels) to test on.

    >>> train, test = hold_out(["tea", "ale", "milk", "cream"], ["a", "a", "b", "b"], share=0.5)
    >>> train[1], test[1]
    (['a', 'b'], ['a', 'b'])
    """
    texts, labels = checks.example_lists(texts, labels)
    return _split(texts, labels, _held_out(find_copies(texts, labels).keys, labels, share, seed))


def hold_out_tagged(
    texts: Iterable[str], tag_lists: Iterable[Label], share: float, seed: int
) -> tuple[Examples, Examples]:
    """The same for lists of tags, which have too many combinations to spread evenly."""
    texts, tag_lists = list(texts), list(tag_lists)
    keys = find_copies(texts, list(map(frozenset, tag_lists))).keys
    one_label = [0] * len(texts)
    held_out = _held_out(keys, one_label, share, seed)
    learned = {tag for i, tags in enumerate(tag_lists) if i not in held_out for tag in tags}
    for groups in _strata(keys, one_label, seed):
        for group in groups:  # Every tag keeps a text to be learned from.
            tags = {tag for i in group for tag in tag_lists[i]}
            if not tags <= learned:
                held_out.difference_update(group)
                learned.update(tags)
    return _split(texts, tag_lists, held_out)


def _split(texts: list[str], labels: list[Label], held_out: set[int]) -> tuple[Examples, Examples]:
    if not held_out:
        different = len(set(map(spelling, texts)))
        copies = f", of which only {different} differ," if different < len(texts) else ""
        raise ValueError(
            f"{len(texts)} documents{copies} are too few to hold any out, since copies stay "
            "together and each label keeps a text; raise the share"
        )

    def picked(positions: list[int]) -> Examples:
        return [texts[i] for i in positions], [labels[i] for i in positions]

    return picked(sorted(set(range(len(texts))) - held_out)), picked(sorted(held_out))
