"""Which terms form the vocabulary. It is chosen on reading, so that learning stays exact."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, Optional

from naivebow.bow import vocabulary as lesson
from naivebow.bow.vectors import Vector
from naivebow.bow.vocabulary import Vocabulary
from naivebow.engine import checks


class NoTermsError(ValueError):
    """The vocabulary would be empty."""


class Pruning(NamedTuple):
    """A fixed list of terms, or the arguments of the lesson's `prune`."""

    vocabulary: Optional[tuple[str, ...]] = None
    min_df: float = 1
    max_df: float = 1.0
    max_features: Optional[int] = None

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> "Pruning":
        """Pick these settings out of an estimator's parameters, and check them."""
        most = params["max_features"]
        return cls(
            None if params["vocabulary"] is None else _checked_vocabulary(params["vocabulary"]),
            _checked_bound(params["min_df"], "min_df"),
            _checked_bound(params["max_df"], "max_df"),
            None if most is None else checks.whole_number(most, "max_features", 1),
        )

    @property
    def needs_frequencies(self) -> bool:
        """Whether min_df or max_df can drop a term."""
        low_is_idle = self.min_df == 0 or (self.min_df == 1 and isinstance(self.min_df, int))
        high_is_idle = self.max_df == 1 and isinstance(self.max_df, float)
        return self.vocabulary is None and not (low_is_idle and high_is_idle)

    @property
    def keeps_all(self) -> bool:
        """Whether the vocabulary is simply every term seen."""
        return self.vocabulary is None and self.max_features is None and not self.needs_frequencies

    @property
    def is_relative(self) -> bool:
        """Whether a write can change the fate of a term that it does not touch."""
        low_moves = isinstance(self.min_df, float) and self.min_df > 0
        high_moves = isinstance(self.max_df, float) and self.max_df < 1
        return self.vocabulary is None and (low_moves or high_moves or bool(self.max_features))

    def terms(self, df: Optional[Vector], totals: Vector, documents: float) -> Collection[str]:
        """The vocabulary. `df` may be None unless `needs_frequencies`."""
        if self.vocabulary is not None:
            return self.vocabulary
        if df is None:
            df = dict.fromkeys(totals, 1)
        try:
            return lesson.prune(df, totals, documents, self.min_df, self.max_df, self.max_features)
        except ValueError as error:
            raise NoTermsError(*error.args) from None


def no_terms(documents: float, stop_words: Optional[tuple[str, ...]]) -> NoTermsError:
    """The error for documents that gave no term at all."""
    if not documents:
        return NoTermsError("empty vocabulary: got 0 documents; pass some texts")
    cause = "no tokens, or too few for an n-gram; check the texts, the tokenizer and ngram_range"
    if stop_words:
        cause = f"no tokens but stop words; check the texts and the {len(stop_words)} stop_words"
    return NoTermsError(f"empty vocabulary: the {documents} documents have {cause}")


def _checked_bound(value: object, name: str) -> float:
    bound = checks.number(value, name)
    if isinstance(bound, float) and bound > 1:
        raise ValueError(f"{name}={value!r}: a float is a share, up to 1.0; count with an int")
    return bound


def _checked_vocabulary(given: object) -> tuple[str, ...]:
    if isinstance(given, Mapping):
        if set(given.values()) != set(range(len(given))):
            raise ValueError(f"the vocabulary's columns must be 0 to {len(given) - 1}, each once")
        given = sorted(given, key=given.__getitem__)
    terms = [str(checks.text(term, "a term")) for term in checks.iterate(given, "vocabulary")]
    if not terms:
        raise ValueError("the vocabulary is empty; pass some terms, or None to learn them")
    return tuple(Vocabulary(sorted(terms) if isinstance(given, (set, frozenset)) else terms))
