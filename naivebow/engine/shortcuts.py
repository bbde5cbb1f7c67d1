"""The one place that chooses between the lessons and their twins in `fast/`.

Each function here ends in the plain way, which is what its shortcut must equal. A lesson's
function is looked up in its module when it is called, so that a patch takes effect.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Callable, Union

from ..bayes import NBSVM, scoring
from ..bayes import em as em_lesson
from ..bayes.counts import Counts, Label
from ..bayes.model import NaiveBayes
from ..bow import ngrams, tokenization, vectors
from ..bow import tfidf as tfidf_lesson
from ..bow.vectors import Vector

if TYPE_CHECKING:
    from .pruning import Pruning
    from .weighting import Weighting

try:
    from ..fast import released

    HAS_FAST = True
except ImportError:  # The folder was deleted.
    HAS_FAST = False

# An edited lesson may lack a name that its twin imports.
if HAS_FAST and not released.EDITED:
    from ..fast import counts as fast_counts
    from ..fast import ngrams as fast_ngrams
    from ..fast import scoring as fast_scoring
    from ..fast import tfidf as fast_tfidf
    from ..fast import tokenization as fast_tokenization
    from ..fast import vectors as fast_vectors
    from ..fast import vocabulary as fast_vocabulary

Analyzer = Callable[[str], list[str]]
Vectorize = Callable[[Any], Vector]
Progress = Callable[[Iterable[Label]], Iterable[Label]]  # A slow `fit` takes its classes from it.
Bag = tuple[Sequence[str], Sequence[float]]  # Terms and their counts, in less room than a dict.

are_on = HAS_FAST and not released.EDITED
_warned_of: list[str] = []


def look_at_the_lessons() -> None:
    """Turn the shortcuts off while the lessons differ from the released ones, and say so once."""
    global are_on, _warned_of
    changes = released.changes() if HAS_FAST else []
    are_on = HAS_FAST and not changes
    is_news, _warned_of = changes and changes != _warned_of, changes
    if is_news:
        names = ", ".join(changes[:5])
        warnings.warn(f"the edited lessons are running, and more slowly ({names})", stacklevel=2)


def state(variant: type) -> object:
    """While this stays equal, what was built here for a model of this variant still holds."""
    return HAS_FAST and (are_on, released.replaced_functions(variant))


# From a text to its terms


def tokenizer(lowercase: bool, punctuation: bool, version: int) -> Analyzer:
    """The lesson's `tokenize`, with these options."""
    if are_on:
        return fast_tokenization.tokenizer(lowercase, punctuation, version)
    return lambda text: tokenization.tokenize(
        text, lowercase=lowercase, punctuation=punctuation, version=version
    )


def finder(pattern: str) -> Analyzer:
    """The function that lists a pattern's matches."""
    if are_on and pattern == fast_tokenization.SKLEARN_PATTERN:
        return fast_tokenization.sklearn_words
    return re.compile(pattern).findall


def ngram_module() -> Any:
    """Where to find `word_ngrams`, `char_ngrams` and `char_ngrams_in_words`."""
    return fast_ngrams if are_on else ngrams


# From terms to counts


def sublinear_bag(terms: list[str], rounded: Callable[[float], float]) -> Vector:
    """The lesson's `sublinear_bag`, with each x rounded."""
    if are_on:
        return fast_vectors.sublinear_bag(terms, rounded)
    return {term: rounded(x) for term, x in tfidf_lesson.sublinear_bag(terms).items()}


def add_up(
    total: dict[str, float] | None,
    texts: Sequence[Any],
    analyze: Analyzer,
    weighting: str,
    vectorize: Vectorize,
) -> dict[str, float]:
    """Add the texts' vectors to `total`, which is None or an earlier result."""
    if are_on:
        return fast_vectors.add_up(total, texts, analyze, weighting, vectorize)
    total = total or {}
    for text in texts:
        vectors.accumulate(total, vectorize(analyze(text)))
    return total


def weighted_sum(weighted: Iterable[tuple[Vector, float]]) -> dict[str, float]:
    """The sum of weight * vector, where no value is negative."""
    if are_on:
        return fast_vectors.weighted_sum(weighted)
    total: dict[str, float] = {}
    for vector, weight in weighted:
        vectors.accumulate(total, vector, weight)
    return total


def tfidf(bag: Vector, idf: Vector, sublinear: bool, norm: str | None) -> dict[str, float]:
    """The lesson's `tfidf`, of a bag that holds no 0."""
    if are_on:
        return fast_tfidf.tfidf(bag, idf, sublinear, norm)
    return tfidf_lesson.tfidf(bag, idf, sublinear=sublinear, norm=norm)


def add_up_tfidf(
    bags: Iterable[Bag], idf: Vector, sublinear: bool, norm: str | None
) -> dict[str, float]:
    """The sum of the bags' TF-IDF vectors."""
    if are_on:
        return fast_tfidf.add_up(bags, idf, sublinear, norm)
    return weighted_sum((tfidf(dict(zip(*bag)), idf, sublinear, norm), 1) for bag in bags)


def new_counts() -> Counts:
    """An empty table."""
    return fast_counts.QuickCounts(Counts()) if are_on else Counts()


def pruned(counts: Counts, df: Vector | None, pruning: Pruning) -> Counts:
    """The counts over the vocabulary that the pruning chooses."""
    if are_on and isinstance(counts, fast_counts.QuickCounts):
        return fast_vocabulary.pruned(counts, df, pruning)
    return counts.over(pruning.terms(df, counts.overall, sum(counts.documents.values())))


def fit(
    model: Any,
    documents: Sequence[Sequence[str]],
    weighting: Weighting,
    kept: Vector,
    labels: list[Label],
    progress: Progress,
) -> None:
    """Train a variant that does not learn by adding counts. `kept` is the df of its terms."""
    is_known = _is_as_released(model, NBSVM, "fit", "ratios") and weighting.name in NBSVM.weightings
    if are_on and is_known and model.alpha:
        from ..fast import nbsvm  # A program that only predicts never needs it.

        nbsvm.fit(model, documents, weighting.name, weighting.vector, kept, labels, progress)
    else:
        whole = (weighting.vector(list(terms)) for terms in documents)
        model.fit([{t: x for t, x in own.items() if t in kept} for own in whole], labels, progress)


def em(
    labelled: Counts, pool: Sequence[Vector], alpha: float, rounds: Iterable[int], balance: bool
) -> tuple[Counts, list[float]]:
    """The lesson's `em`."""
    if are_on and alpha:
        from ..fast import em as fast_em

        return fast_em.em(labelled, pool, alpha, rounds, balance)
    return em_lesson.em(labelled, pool, alpha, rounds, balance)


def _is_as_released(model: object, cls: type, *names: str) -> bool:
    methods = [getattr(getattr(model, name, None), "__func__", None) for name in names]
    return methods == [getattr(cls, name) for name in names]


# From a vector to its scores


class PlainScorer:
    """The lesson, and nothing more."""

    def __init__(self, model: NaiveBayes, vectorize: Vectorize) -> None:
        self.model, self.vectorize = model, vectorize

    def scores(
        self, texts: Sequence[Any], analyze: Callable[[Any], Any]
    ) -> Iterator[tuple[Any, list[float]]]:
        """What `analyze` makes of each text, with ln(score) of each class."""
        for document in map(analyze, texts):
            yield document, scoring.log_scores(self.model, self.vectorize(document))

    def best(self, texts: Sequence[Any], analyze: Callable[[Any], Any]) -> list[Label]:
        """For each text, the class with the highest score."""
        return [scoring.classify(self.model, self.vectorize(analyze(text))) for text in texts]


Scorer = Union[PlainScorer, "fast_scoring.Scorer"]


def scorer(model: NaiveBayes, weighting: str | None, vectorize: Vectorize) -> Scorer:
    """What scores documents. `weighting` names the vectors that `vectorize` makes, if known."""
    quick = fast_scoring.scorer(model, weighting, vectorize) if are_on else None
    return quick or PlainScorer(model, vectorize)
