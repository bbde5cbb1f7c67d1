"""Find the texts that are copies of each other, or nearly.

A held-out text with a copy in training would be recognised, and not classified. Near copies differ
in a ticket number, a mark or a word or two. We measure that by the Jaccard similarity of their sets
of words, with each word weighted by its idf. So a footer that many texts share counts little.

A template is different. A hundred payments to one shop differ only in their reference numbers, but
next month's payments will be just like them. So a template's texts are split like any others.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, filterfalse
from typing import NamedTuple

from naivebow.bayes.counts import Label
from naivebow.engine.learning import SharedStrings
from naivebow.engine.settings import choose_backend

MIN_SIMILARITY = 0.7  # Texts that were written apart seldom share so much.
CODE_WEIGHT = 0.1  # A word with a digit in it is often a code, which differs between copies.
RARE_WORDS = 3  # Near copies share one of their rarest words, so only such texts are compared.
END_LENGTH = 600  # Characters. The two ends of a long text are enough to compare it by.
MAX_COMPARED = 5  # For each of those words, which keeps the time linear.
MAX_VERSIONS = 10  # Of one text. A group with more different texts is a template.


class Copies(NamedTuple):
    """Which texts must be held out together."""

    keys: list[Hashable]  # One for each text, which it shares with its copies and near copies.
    templated: float  # The share of the texts that follow a template.


def spelling(text: str) -> str:
    """What exact copies have in common: they differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


def find_copies(texts: Sequence[str], labels: Sequence[Label]) -> Copies:
    """Group the near copies. In a template, only exact copies share a key.

    >>> keys, _ = find_copies(["#17 my tea is cold", "#93 My tea is cold!", "late"], list("aaa"))
    >>> keys[0] == keys[1] != keys[2]
    True
    >>> keys, templated = find_copies([f"tea shop, bill {n}" for n in range(20)], ["a"] * 20)
    >>> len(set(keys)), templated
    (20, 1.0)
    """
    spellings = list(map(spelling, texts))
    near = _near_keys(set(spellings))
    groups = [near[text] for text in spellings]
    in_template = _in_template(groups, labels, versions=Counter(near.values()))
    keys = [text if flag else group for text, group, flag in zip(spellings, groups, in_template)]
    return Copies(keys, sum(in_template) / max(len(texts), 1))


def _in_template(
    groups: list[Hashable], labels: Sequence[Label], versions: Counter[Hashable]
) -> list[bool]:
    """Whether each text follows a template. `versions` counts each group's different texts."""
    in_large_groups = sum(size for size in versions.values() if size > MAX_VERSIONS)
    # In a ledger or a log, a small group is only a template that is seldom used.
    is_a_ledger = in_large_groups > sum(versions.values()) / 2
    most = 1 if is_a_ledger else MAX_VERSIONS
    # A label that has only one group could not be tested at all, unless that group is split.
    groups_of = Counter(label for label, _ in set(zip(labels, groups)))
    return [
        versions[group] > (most if groups_of[label] > 1 else 1)
        for group, label in zip(groups, labels)
    ]


def _near_keys(texts: set[str]) -> dict[str, Hashable]:
    """Each text joins the first earlier one that is like it."""
    word_sets = _WordSets(texts)
    originals_with: dict[int, list[str]] = {}  # For each rare word.
    keys: dict[str, Hashable] = {}
    for text in word_sets.words_of:
        lists = [originals_with.setdefault(word, []) for word in word_sets.rarest(text)]
        others = chain.from_iterable(originals[-MAX_COMPARED:] for originals in lists)
        keys[text] = word_sets.first_like(text, others)
        if keys[text] == text:
            for originals in lists:
                originals.append(text)
    return keys


class _WordSets:
    """Each text's set of words, and each word's weight. Numbers are left out."""

    def __init__(self, texts: set[str]) -> None:
        tokenize, shared = choose_backend().tokenizer(True, False), SharedStrings()
        self.words_of = {
            text: shared.tuple_of(set(filterfalse(str.isdigit, tokenize(_ends(text)))))
            for text in sorted(texts)
        }
        df = Counter(chain.from_iterable(self.words_of.values()))
        self.weights = {word: _weight(word, n, len(texts)) for word, n in df.items()}
        in_several = sorted(word for word, n in df.items() if n > 1)
        ranked = sorted(in_several, key=self.weights.__getitem__)
        self.rank = dict(zip(ranked, range(1, len(ranked) + 1)))
        self.sizes = {text: self._size(words) for text, words in self.words_of.items()}

    def _size(self, words: Iterable[str]) -> float:
        return math.fsum(map(self.weights.__getitem__, words))

    def rarest(self, text: str) -> list[int]:
        """The ranks of its rarest words that some other text has too."""
        return sorted(filter(None, map(self.rank.get, self.words_of[text])))[-RARE_WORDS:]

    def first_like(self, text: str, others: Iterable[str]) -> str:
        """The first of the others with a high weighted Jaccard similarity to it, or else itself."""
        words, ours = set(self.words_of[text]), self.sizes[text]
        for other in others:
            theirs = self.sizes[other]
            if ours >= MIN_SIMILARITY * theirs and theirs >= MIN_SIMILARITY * ours:
                in_both = self._size(words.intersection(self.words_of[other]))
                if in_both >= MIN_SIMILARITY * (ours + theirs - in_both):
                    return other
        return text


def _ends(text: str) -> str:
    return text if len(text) <= 2 * END_LENGTH else f"{text[:END_LENGTH]} {text[-END_LENGTH:]}"


def _weight(word: str, df: int, texts: int) -> float:
    is_code = not word.isalpha() and any(map(str.isdigit, word))
    return math.log((texts + 1) / df) * (CODE_WEIGHT if is_code else 1)
