"""scikit-learn's `CountVectorizer`."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any, Callable

from naivebow.bow.vectors import Vector
from naivebow.bow.vocabulary import Vocabulary
from naivebow.compat.estimator import Estimator
from naivebow.compat.rows import Rows, as_rows, plain_state, set_state
from naivebow.engine import checks
from naivebow.engine.analysis import Analysis
from naivebow.engine.array import Array
from naivebow.engine.backend import SKLEARN_PATTERN, Analyzer
from naivebow.engine.old_tokenizer import TOKENIZER_VERSION
from naivebow.engine.pruning import Pruning, no_terms
from naivebow.engine.scorers import unchanged
from naivebow.engine.settings import choose_backend


class CountVectorizer(Estimator):
    """Turn texts into rows of counts. The arguments and defaults are scikit-learn's.

    >>> from naivebow.examples import DOCUMENTS
    >>> vectorizer = CountVectorizer()
    >>> X = vectorizer.fit_transform(DOCUMENTS)
    >>> vectorizer.get_feature_names_out()
    ['and', 'document', 'first', 'is', 'one', 'second', 'the', 'third', 'this']
    >>> for row in X.toarray():
    ...     print(*row)
    0 1 1 1 0 0 1 0 1
    0 1 0 1 0 2 1 0 1
    1 0 0 0 1 0 1 1 0
    0 1 1 1 0 0 1 0 1
    >>> vectorizer.transform(["Something completely new."]).toarray()
    [[0, 0, 0, 0, 0, 0, 0, 0, 0]]

    The first and last documents have the same row. Bigrams tell them apart:

    >>> bigrams = CountVectorizer(ngram_range=(1, 2), token_pattern=r"\\b\\w+\\b", min_df=1)
    >>> print(*bigrams.build_analyzer()(DOCUMENTS[3]), sep=", ")
    is, this, the, first, document, is this, this the, the first, first document
    >>> for row in bigrams.fit_transform(DOCUMENTS).toarray():
    ...     print(*row)
    0 0 1 1 1 1 1 0 0 0 0 0 1 1 0 0 0 0 1 1 0
    0 0 1 0 0 1 1 0 0 2 1 1 1 0 1 0 0 0 1 1 0
    1 1 0 0 0 0 0 0 1 0 0 0 1 0 0 1 1 1 0 0 0
    0 0 1 1 1 1 0 1 0 0 0 0 1 1 0 0 0 0 1 0 1
    """

    _takes_texts = True
    _columns: Vocabulary | None = None
    _tokenizer_version = TOKENIZER_VERSION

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
    ) -> None:
        self.input = input
        self.encoding = encoding
        self.decode_error = decode_error
        self.strip_accents = strip_accents
        self.lowercase = lowercase
        self.preprocessor = preprocessor
        self.tokenizer = tokenizer
        self.stop_words = stop_words
        self.token_pattern = token_pattern
        self.ngram_range = ngram_range
        self.analyzer = analyzer
        self.max_df = max_df
        self.min_df = min_df
        self.max_features = max_features
        self.vocabulary = vocabulary
        self.binary = binary

    def fit(self, raw_documents: Iterable[object], y: object = None) -> CountVectorizer:
        """Learn the vocabulary."""
        self.fit_transform(raw_documents)
        return self

    def fit_transform(self, raw_documents: Iterable[object], y: object = None) -> Rows:
        """Learn the vocabulary and count, reading the documents once."""
        rows = self._counted(raw_documents)
        self._columns = rows.columns
        return rows

    def transform(self, raw_documents: Iterable[object]) -> Rows:
        """Count the known terms of each document."""
        columns = self._fitted_columns()
        is_known = columns.index.__contains__
        bags = self._bags(raw_documents, lambda terms: list(filter(is_known, terms)))
        return Rows(list(bags), columns, checked=True)

    def inverse_transform(self, X: object) -> list[Array]:
        """The terms of each row, in the order of the columns."""
        columns = self._fitted_columns()
        vectors = as_rows(X, columns).vectors
        return [Array(sorted(vector, key=columns.index.__getitem__)) for vector in vectors]

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The term of each column."""
        return Array(self._fitted_columns())

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term."""
        return self._fitted_columns().index

    @property
    def fixed_vocabulary_(self) -> bool:
        """Whether the vocabulary was given, not learned."""
        return self.vocabulary is not None

    def get_stop_words(self) -> frozenset[str] | None:
        """The stop words in use."""
        words = self._analysis().stop_words
        return frozenset(words) if words else None

    def build_preprocessor(self) -> Callable[[str], str]:
        """The function that lowers the case and strips the accents."""
        return self._analysis().prepare

    def build_tokenizer(self) -> Analyzer:
        """The function that cuts a prepared text into tokens."""
        return _Step(self._analysis(), "splitter")

    def build_analyzer(self) -> Callable[[Any], list[str]]:
        """The function from a document to its terms."""
        analysis, cls = self._analysis(), type(self)
        if cls.build_preprocessor is not CountVectorizer.build_preprocessor:  # In a subclass.
            analysis = analysis._replace(preprocessor=self.build_preprocessor())
        if cls.get_stop_words is not CountVectorizer.get_stop_words:
            analysis = analysis._replace(stop_words=tuple(self.get_stop_words() or ()) or None)
        if cls.build_tokenizer is not CountVectorizer.build_tokenizer:
            analysis = analysis._replace(tokenizer=self.build_tokenizer())
        source = checks.choice(self.input, "input", ("content", "file", "filename"))
        errors = checks.choice(self.decode_error, "decode_error", ("strict", "ignore", "replace"))
        return partial(_analyze, _Step(analysis, "build"), source, self.encoding, errors)

    def _analysis(self) -> Analysis:
        settings = self._settings(Analysis._fields)
        analysis = Analysis.checked({**settings, "tokenizer_version": self._tokenizer_version})
        if analysis.token_pattern == SKLEARN_PATTERN and "token_pattern" in analysis.unused():
            return analysis._replace(token_pattern=None)  # A default deserves no warning.
        return analysis

    def _pruning(self) -> Pruning:
        return Pruning.checked(self._settings(Pruning._fields))

    def _fitted_columns(self) -> Vocabulary:
        if self._columns is None:
            fixed = self._pruning().vocabulary
            if fixed is None:
                raise checks.NotFittedError(f"this {type(self).__name__} is not fitted; call fit")
            self._columns = Vocabulary(fixed)
        return self._columns

    def __getstate__(self) -> dict[str, Any]:
        return {**plain_state(self), "_tokenizer_version": self._tokenizer_version}

    def __setstate__(self, state: dict[str, Any]) -> None:
        set_state(self, {"_tokenizer_version": 1, **state})  # Release 1.0 wrote no version.

    def __sklearn_is_fitted__(self) -> bool:
        return self._columns is not None or self.fixed_vocabulary_

    def _bags(
        self, raw_documents: object, then: Callable[[list[str]], list[str]] = unchanged
    ) -> Iterator[Vector]:
        """Each document's counts, of the terms that `then` passes on."""
        analyze = self.build_analyzer()
        weighting = "binary" if checks.flag(self.binary, "binary") else "count"
        count = choose_backend().vectorizer(weighting)
        # A function of the user's may take anything, such as a list of ready-made tokens.
        custom = any(map(callable, (self.analyzer, self.preprocessor, self.tokenizer)))
        for index, document in enumerate(checks.iterate(raw_documents, "texts")):
            if type(document) not in (str, bytes):
                is_missing = document is None or isinstance(document, (int, float))
                if is_missing or (self.input == "content" and not custom):
                    checks.text(document, f"texts[{index}]")
            terms = analyze(document)
            yield count(then(terms if type(terms) is list else list(terms)))

    def _counted(self, raw_documents: Iterable[object]) -> Rows:
        """Count the documents, and choose their vocabulary. The vectorizer is not changed."""
        analysis, pruning = self._analysis(), self._pruning()
        backend = choose_backend()
        analysis.warn(backend)
        seen: dict[str, str] = {}  # So that all rows share one str for a term.
        bags = list(self._bags(raw_documents, lambda t: list(map(seen.setdefault, t, t))))
        if analysis.lowercase and any(term != term.lower() for term in pruning.vocabulary or ()):
            warnings.warn("lowercase=True, so no capital in vocabulary can match", stacklevel=3)
        if not seen and pruning.vocabulary is None:
            raise no_terms(len(bags), analysis.stop_words)
        if pruning.keeps_all:
            return Rows(bags, Vocabulary(sorted(set[str]().union(*bags))), checked=True)
        totals = backend.weighted_sum((bag, 1) for bag in bags) if pruning.max_features else {}
        columns = Vocabulary(pruning.terms(Counter(chain.from_iterable(bags)), totals, len(bags)))
        kept = [{t: n for t, n in bag.items() if t in columns.index} for bag in bags]
        return Rows(kept, columns)


class _Step:
    """A function that an `Analysis` makes, in a form that can be pickled."""

    def __init__(self, analysis: Iterable[Any], method: str) -> None:
        self.analysis, self.method = tuple(analysis), method
        self.function: Analyzer = getattr(Analysis(*self.analysis), method)(choose_backend())

    def __call__(self, text: str) -> list[str]:
        return self.function(text)

    def __reduce__(self) -> tuple[object, ...]:
        return _Step, (self.analysis, self.method)


def _analyze(
    analyze: Analyzer, source: str, encoding: str, errors: str, document: Any
) -> list[str]:
    if source == "filename":
        with open(document, "rb") as file:
            document = file.read()
    elif source == "file":
        document = document.read()
    return analyze(document.decode(encoding, errors) if isinstance(document, bytes) else document)
