"""The vocabulary: which terms count, and the column of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from naivebow.bow.vectors import bag_of_words, set_of_words
from naivebow.support import takes_tokens


class Vocabulary:
    """Terms in a fixed order: the one given, or sorted by `from_documents`.

    >>> vocabulary = Vocabulary(["tea", "milk"])
    >>> vocabulary.index["milk"], vocabulary.terms[0], "zebra" in vocabulary
    (1, 'tea', False)
    """

    @takes_tokens
    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = list(terms)
        self.index = {term: column for column, term in enumerate(self.terms)}
        if len(self.index) < len(self.terms):
            [(term, _)] = Counter(self.terms).most_common(1)
            raise ValueError(f"the vocabulary has {term!r} more than once; list each term once")

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[Iterable[str]],
        *,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
    ) -> Vocabulary:
        """Collect the terms of tokenized documents, sorted. `prune` explains the options.

        >>> Vocabulary.from_documents([["warm", "tea"], ["cold", "tea"]])
        Vocabulary(['cold', 'tea', 'warm'])
        """
        bags = [bag_of_words(document) for document in documents]
        totals: Counter[str] = Counter()
        for bag in bags:
            totals.update(bag)
        return cls(prune(document_frequency(bags), totals, len(bags), min_df, max_df, max_features))

    @takes_tokens
    def known(self, terms: Iterable[str]) -> list[str]:
        """Drop unknown terms: nothing was learned about them, so they are no evidence.

        >>> Vocabulary(["tea", "milk"]).known(["green", "tea"])
        ['tea']
        """
        return [term for term in terms if term in self.index]

    def __contains__(self, term: object) -> bool:
        return term in self.index

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"Vocabulary({self.terms!r})"


def document_frequency(documents: Iterable[Iterable[str]]) -> Counter[str]:
    """df(t) = the number of documents that contain t, however often.

    >>> document_frequency([["tea", "tea"], ["tea", "milk"]])
    Counter({'tea': 2, 'milk': 1})
    """
    df: Counter[str] = Counter()
    for document in documents:
        df.update(set_of_words(document))
    return df


def prune(
    df: Mapping[str, float],
    totals: Mapping[str, float],
    documents: float,
    min_df: float = 1,
    max_df: float = 1.0,
    max_features: int | None = None,
) -> list[str]:
    """Keep the terms with min_df <= df <= max_df, then the `max_features` most used.

    An int bound is a number of documents, and a float is a share of them:

    >>> df = {"the": 10, "tea": 4, "milk": 3, "zebra": 1}
    >>> prune(df, totals=df, documents=10, min_df=2, max_df=0.9)
    ['milk', 'tea']
    """
    low = min_df * documents if isinstance(min_df, float) else min_df
    high = max_df * documents if isinstance(max_df, float) else max_df
    kept = sorted(term for term in df if low <= df[term] <= high)
    if max_features is not None:
        kept.sort(key=lambda term: -totals[term])  # Terms with equal totals keep their order.
        kept = sorted(kept[:max_features])
    if df and not kept:
        raise ValueError(
            f"empty vocabulary: {min_df=} and {max_df=} pruned all {len(df)} terms of "
            f"{documents} documents; lower min_df or raise max_df"
        )
    return kept
