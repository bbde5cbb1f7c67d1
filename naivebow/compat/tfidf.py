"""scikit-learn's `TfidfTransformer` and `TfidfVectorizer`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Callable

from naivebow.bow.vectors import Vector, dense
from naivebow.bow.vocabulary import Vocabulary
from naivebow.compat.count_vectorizer import CountVectorizer
from naivebow.compat.estimator import Estimator
from naivebow.compat.rows import Rows, as_rows, numbered, plain_state, set_state
from naivebow.engine import checks
from naivebow.engine.array import Array, Frozen
from naivebow.engine.backend import SKLEARN_PATTERN
from naivebow.engine.settings import choose_backend
from naivebow.engine.weighting import Tfidf


class _Weigher(Estimator):
    """The idf, and the weighing of rows with it."""

    _idf: dict[str, float] | None = None
    norm: str | None
    use_idf: bool
    smooth_idf: bool
    sublinear_tf: bool

    @property
    def idf_(self) -> Array:
        """Each column's idf. It can also be set, in place of fitting."""
        if not self._options().use_idf:
            raise AttributeError("there is no idf_ with use_idf=False")
        idf = self._fitted_idf()
        return Frozen(dense(idf, self._columns_for(len(idf))))

    @idf_.setter
    def idf_(self, values: Iterable[float]) -> None:
        weights = [float(checks.number(value, "each idf")) for value in values]
        columns = self._columns_for(len(weights))
        if not self._options().use_idf or len(weights) != len(columns):
            raise ValueError(f"idf_ needs use_idf=True and {len(columns)} values, one per column")
        self._idf = dict(zip(columns, weights))

    def _columns_for(self, width: int) -> Vocabulary:
        raise NotImplementedError

    def _options(self) -> Tfidf:
        return Tfidf.checked(self._settings(Tfidf._fields))

    def _idf_of(self, rows: Rows) -> dict[str, float]:
        df = Counter(chain.from_iterable(rows.vectors))  # A vector lists each term once.
        df.update(dict.fromkeys(rows.columns.index.keys() - df.keys(), 0))
        return self._options().idf(df, len(rows))

    def _fitted_idf(self) -> dict[str, float]:
        if self._idf is None:
            raise checks.NotFittedError(f"this {type(self).__name__} is not fitted; call fit")
        return self._idf

    def _weigh(self, bags: Iterable[Vector], columns: Vocabulary) -> Rows:
        options, idf = self._options(), self._fitted_idf()
        backend = choose_backend()
        if not options.use_idf:
            idf = options.idf(idf, 0)
        is_fit = options.norm is not None and not options.sublinear_tf  # 1 + ln(0.1) is negative.
        return Rows([options.weigh(bag, idf, backend) for bag in bags], columns, is_fit)

    def __sklearn_is_fitted__(self) -> bool:
        return self._idf is not None


class TfidfTransformer(_Weigher):
    """Turn rows of counts into TF-IDF rows. The arguments and defaults are scikit-learn's.

    >>> TfidfTransformer().fit_transform([[3, 4], [1, 1]]).toarray()[0]  # Each idf is 1.
    [0.6, 0.8]
    """

    _columns: Vocabulary | None = None

    def __init__(
        self,
        *,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
    ) -> None:
        self.norm = norm
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.sublinear_tf = sublinear_tf

    def fit(self, X: object, y: object = None) -> TfidfTransformer:
        """Learn the idf."""
        rows = as_rows(X)
        self._idf, self._columns = self._idf_of(rows), rows.columns
        return self

    def transform(self, X: object) -> Rows:
        """Weigh the rows."""
        rows = as_rows(X, self._columns_for(len(self._fitted_idf())))
        return self._weigh(rows.vectors, rows.columns)

    def fit_transform(self, X: object, y: object = None) -> Rows:
        """Learn the idf, and weigh the same rows."""
        rows = as_rows(X)
        return self.fit(rows)._weigh(rows.vectors, rows.columns)

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        """The names of the columns, which this step does not change."""
        columns = self._columns_for(len(self._fitted_idf()))
        names = [key if isinstance(key, str) else f"x{key}" for key in columns]
        if input_features is not None and len(input_features) != len(names):
            raise ValueError(f"got {len(input_features)} names for {len(names)} columns")
        return Array(names if input_features is None else input_features)

    def _columns_for(self, width: int) -> Vocabulary:
        return self._columns or numbered(len(self._idf or ()) or width)

    __getstate__, __setstate__ = plain_state, set_state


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
        super().__init__(
            input=input,
            encoding=encoding,
            decode_error=decode_error,
            strip_accents=strip_accents,
            lowercase=lowercase,
            preprocessor=preprocessor,
            tokenizer=tokenizer,
            stop_words=stop_words,
            token_pattern=token_pattern,
            ngram_range=ngram_range,
            analyzer=analyzer,
            max_df=max_df,
            min_df=min_df,
            max_features=max_features,
            vocabulary=vocabulary,
            binary=binary,
        )
        self.norm = norm
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.sublinear_tf = sublinear_tf

    def fit(self, raw_documents: Iterable[object], y: object = None) -> TfidfVectorizer:
        """Learn the vocabulary and the idf."""
        self._count(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[object], y: object = None) -> Rows:
        """Learn the vocabulary and the idf, and weigh, reading the documents once."""
        rows = self._count(raw_documents)
        return self._weigh(rows.vectors, rows.columns)

    def transform(self, raw_documents: Iterable[object]) -> Rows:
        """Weigh the terms of each document. Weighing drops the unknown ones."""
        return self._weigh(self._bags(raw_documents), self._columns_for(0))

    def _count(self, raw_documents: Iterable[object]) -> Rows:
        rows = self._counted(raw_documents)
        self._idf, self._columns = self._idf_of(rows), rows.columns
        return rows

    def _columns_for(self, width: int) -> Vocabulary:
        return self._fitted_columns()
