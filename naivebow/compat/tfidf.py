"""scikit-learn's `TfidfTransformer` and `TfidfVectorizer`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Callable

from ..bow.vectors import dense
from ..bow.vocabulary import Vocabulary, document_frequency
from ..engine import checks
from ..engine.array import Array
from ..engine.estimator import Estimator
from ..engine.fast_tokens import SKLEARN_PATTERN
from ..engine.weighting import Tfidf
from .count_vectorizer import CountVectorizer
from .rows import Rows, as_rows, numbered


class _Weigher(Estimator):
    """The idf, and the weighing of rows with it."""

    _columns: Vocabulary | None = None
    _idf: dict[str, float] | None = None

    @property
    def idf_(self) -> Array:
        """Each column's idf. It can also be set, in place of fitting."""
        if not self._options().use_idf:
            raise AttributeError("there is no idf_ with use_idf=False")
        idf = self._fitted_idf()
        return Array(dense(idf, self._columns or ()))

    @idf_.setter
    def idf_(self, values: Iterable[float]) -> None:
        weights = [float(checks.number(value, "each idf")) for value in values]
        columns = self._columns_for(len(weights))
        if not self._options().use_idf or len(weights) != len(columns):
            raise ValueError(f"idf_ needs use_idf=True and {len(columns)} values, one per column")
        self._columns, self._idf = columns, dict(zip(columns, weights))

    def _columns_for(self, width: int) -> Vocabulary:
        return self._columns or numbered(width)

    def _options(self) -> Tfidf:
        return Tfidf.checked(self.get_params())

    def _fit_idf(self, rows: Rows) -> None:
        df = document_frequency(rows.vectors)
        idf = self._options().idf({term: df[term] for term in rows.columns}, len(rows))
        self._columns, self._idf = rows.columns, idf

    def _fitted_idf(self) -> dict[str, float]:
        if self._idf is None:
            raise checks.NotFittedError(f"this {type(self).__name__} is not fitted; call fit")
        return self._idf

    def _weigh(self, rows: Rows) -> Rows:
        options, idf = self._options(), self._fitted_idf()
        if not options.use_idf:
            idf = options.idf(idf, 0)
        return Rows([options.vector(vector, idf) for vector in rows.vectors], rows.columns)

    def __sklearn_is_fitted__(self) -> bool:
        return self._idf is not None


class TfidfTransformer(_Weigher):
    """Turn rows of counts into TF-IDF rows. The arguments and defaults are scikit-learn's.

    >>> TfidfTransformer().fit_transform([[3, 4], [1, 1]]).toarray()[0]  # Each idf is 1.
    [0.6, 0.8]
    """

    def __init__(
        self,
        *,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: Any = None) -> TfidfTransformer:
        """Learn the idf."""
        self._fit_idf(as_rows(X))
        return self

    def transform(self, X: Any) -> Rows:
        """Weigh the rows."""
        self._fitted_idf()
        return self._weigh(as_rows(X, self._columns))

    def fit_transform(self, X: Any, y: Any = None) -> Rows:
        """Learn the idf, and weigh the same rows."""
        rows = as_rows(X)
        self._fit_idf(rows)
        return self._weigh(rows)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the columns, which this step does not change."""
        names = [key if isinstance(key, str) else f"x{key}" for key in self._fitted_idf()]
        if input_features is not None and len(input_features) != len(names):
            raise ValueError(f"got {len(input_features)} names for {len(names)} columns")
        return Array(names if input_features is None else input_features)


class TfidfVectorizer(_Weigher, CountVectorizer):
    """A `CountVectorizer` and a `TfidfTransformer` in one.

    >>> from naivebow.examples import DOCUMENTS
    >>> for row in TfidfVectorizer().fit_transform(DOCUMENTS).toarray():
    ...     print(*(round(x, 8) for x in row))
    0 0.43877674 0.54197657 0.43877674 0 0 0.35872874 0 0.43877674
    0 0.27230147 0 0.27230147 0 0.85322574 0.22262429 0 0.27230147
    0.55280532 0 0 0 0.55280532 0 0.28847675 0.55280532 0
    0 0.43877674 0.54197657 0.43877674 0 0 0.35872874 0 0.43877674
    """

    def __init__(
        self,
        *,
        input: str = "content",
        encoding: str = "utf-8",
        decode_error: str = "strict",
        strip_accents: str | Callable[[str], str] | None = None,
        lowercase: bool = True,
        preprocessor: Callable[[Any], Any] | None = None,
        tokenizer: Callable[[Any], Iterable[str]] | None = None,
        stop_words: str | Iterable[str] | None = None,
        token_pattern: str | None = SKLEARN_PATTERN,
        ngram_range: tuple[int, int] = (1, 1),
        analyzer: str | Callable[[Any], Iterable[str]] = "word",
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: int | None = None,
        vocabulary: Iterable[str] | Mapping[str, int] | None = None,
        binary: bool = False,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self._store(locals())

    def fit(self, raw_documents: Iterable[Any], y: Any = None) -> TfidfVectorizer:
        """Learn the vocabulary and the idf."""
        self._fit_idf(self._learn(raw_documents))
        return self

    def fit_transform(self, raw_documents: Iterable[Any], y: Any = None) -> Rows:
        """Learn the vocabulary and the idf, and weigh, reading the documents once."""
        rows = self._learn(raw_documents)
        self._fit_idf(rows)
        return self._weigh(rows)

    def transform(self, raw_documents: Iterable[Any]) -> Rows:
        """Weigh the known terms of each document."""
        return self._weigh(super().transform(raw_documents))

    def _columns_for(self, width: int) -> Vocabulary:
        return self._fitted_columns()
