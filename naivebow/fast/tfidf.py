"""The lesson's TF-IDF, on lists in place of dicts."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, compress, count, repeat, starmap
from operator import add, mul
from typing import NamedTuple

from naivebow.bayes.counts import Label
from naivebow.bow.vectors import Vector, length
from naivebow.engine.bags import Bags
from naivebow.fast.vectors import SHORT


def tfidf(bag: Vector, idf: Vector, sublinear: bool, norm: str | None) -> dict[str, float]:
    """
    >>> tfidf({"tea": 3, "milk": 2, "zebra": 9}, {"tea": 1.0, "milk": 2.0}, False, "l2")
    {'tea': 0.6, 'milk': 0.8}
    """
    tf = map(add, repeat(1), map(math.log, bag.values())) if sublinear else bag.values()
    weights = list(map(mul, tf, map(idf.get, bag, repeat(0.0))))
    size = length(weights, norm) if norm else 1
    return {term: weight / size for term, weight in zip(bag, weights) if weight}


class _Group(NamedTuple):
    """One label's documents. Counting a short one early would cost more than it saves."""

    short: list[Sequence[int]]  # Each one's terms, with their repeats.
    long: list[tuple[Sequence[int], Sequence[int]]]  # Each one's different terms, and their counts.

    def numbers(self) -> list[Sequence[int]]:
        return self.short + [numbers for numbers, _ in self.long]


class FastBags(Bags):
    """Each term gets a number, so that lists can take the place of dicts, in little memory."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self.groups: dict[Label, _Group] = {}

    def add(self, documents: Iterable[list[str]], label: Label) -> None:
        number = self.numbers.__getitem__
        short, long = self.groups.setdefault(label, _Group([], []))
        for terms in documents:
            if len(terms) <= SHORT:
                short.append(tuple(map(number, terms)))
            else:
                bag = Counter(terms)
                long.append((tuple(map(number, bag)), tuple(bag.values())))

    def frequencies(self) -> Vector:
        df = [0] * len(self.numbers)
        last_seen_in: list[object] = [None] * len(df)
        for short, long in self.groups.values():
            for numbers in short:
                for i in numbers:
                    if last_seen_in[i] is not numbers:
                        last_seen_in[i] = numbers
                        df[i] += 1
            for numbers, _ in long:
                for i in numbers:
                    df[i] += 1
        return dict(zip(self.numbers, df))

    def totals(self) -> Vector:
        totals = [0] * len(self.numbers)
        for short, long in self.groups.values():
            for i, n in chain(zip(chain(*short), repeat(1)), *starmap(zip, long)):
                totals[i] += n
        return dict(zip(self.numbers, totals))

    def tfidf_sums(
        self, idf: Vector, sublinear: bool, norm: str | None
    ) -> Iterator[tuple[Label, Vector]]:
        """Add up tf / length, and multiply by the idf once, at the end."""
        terms = list(self.numbers)
        idf_of = list(map(idf.get, terms, repeat(0.0)))
        sums = _Sums(idf_of, sublinear, norm)
        for label, group in self.groups.items():
            sums.add_short(group.short)
            sums.add_long(group.long)
            total, used = sums.total, sums.used_by(group.numbers())
            yield label, {terms[i]: total[i] * idf_of[i] for i in used if idf_of[i]}
            for i in used:
                total[i] = 0.0


class _Sums:
    """For each term's number, the sum of tf / length over some documents."""

    def __init__(self, idf: list[float], sublinear: bool, norm: str | None) -> None:
        self.idf, self.sublinear, self.norm = idf, sublinear, norm
        self.total = [0.0] * len(idf)
        self.tf = [0.0] * len(idf)  # For counting one document. It is all 0 again afterwards.

    def add_long(self, documents: list[tuple[Sequence[int], Sequence[int]]]) -> None:
        idf, total, norm = self.idf, self.total, self.norm
        for numbers, counts in documents:
            tf = [1 + math.log(n) for n in counts] if self.sublinear else counts
            size = length([idf[i] * n for i, n in zip(numbers, tf)], norm) if norm else 1
            share = 1 / (size or 1)
            for i, n in zip(numbers, tf):
                total[i] += share * n

    def add_short(self, documents: list[Sequence[int]]) -> None:
        idf, total, tf, norm = self.idf, self.total, self.tf, self.norm
        for numbers in documents:
            different = []
            for i in numbers:
                if tf[i]:
                    tf[i] += 1.0
                else:
                    tf[i] = 1.0
                    different.append(i)
            if self.sublinear:
                for i in different:
                    tf[i] = 1 + math.log(tf[i])
            size = length([idf[i] * tf[i] for i in different], norm) if norm else 1
            share = 1 / (size or 1)
            for i in different:
                total[i] += tf[i] * share
                tf[i] = 0.0

    def used_by(self, documents: list[Sequence[int]]) -> Collection[int]:
        """The numbers that have a sum. A small class need not look at all the others."""
        if sum(map(len, documents)) < len(self.total) // 2:
            return set[int]().union(*documents)
        return list(compress(count(), self.total))
