"""`Rows`, which stands in for a sparse matrix, and the reading of other matrices into it."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from naivebow.bow.vectors import Vector, accumulate, dense
from naivebow.bow.vocabulary import Vocabulary
from naivebow.engine import checks
from naivebow.engine.array import Array, positions, table
from naivebow.render.matrices import document_table

MAX_COLUMNS = 10_000_000  # Each one costs an entry in a list and in a dict.
MAX_DENSE_CELLS = 250_000_000  # Two gigabytes of floats.


class Row(dict[str, float]):
    """One document: a dict from term to value that also passes for a matrix of one row."""

    def __init__(self, vector: Vector, columns: Vocabulary) -> None:
        super().__init__(vector)
        self.columns = columns
        self.shape = (1, len(columns))

    def toarray(self) -> Array:
        """A list holding this one row, zeros included."""
        return Rows([self], self.columns).toarray()


class Rows:
    """Sparse vectors keyed by term, and the vocabulary that gives each term its column.

    >>> rows = Rows([{"tea": 2}, {"milk": 1, "tea": 1}], Vocabulary(["milk", "tea"]))
    >>> rows.shape, rows[0], rows[1:].toarray(), rows[0, 1]
    ((2, 2), {'tea': 2}, [[1, 1]], 2)
    """

    ndim = 2
    checked = False  # Whether its values are known to be fit for counting.

    def __init__(
        self, vectors: Sequence[Vector], columns: Vocabulary, checked: bool = False
    ) -> None:
        self.checked = checked
        self.vectors = vectors
        self.columns = columns
        self.shape = (len(vectors), len(columns))

    def toarray(self) -> Array:
        """A list of lists, zeros included."""
        return table(dense(vector, self.columns) for vector in self.vectors)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple):
            rows, column = key
            if column is Ellipsis or (isinstance(column, slice) and column == slice(None)):
                return self[rows]
            if not all(hasattr(k, "__index__") and not hasattr(k, "__len__") for k in key):
                raise IndexError("Rows gives rows, or one cell; for columns, use .toarray()[:, j]")
            return self.vectors[rows].get(self.columns.terms[column], 0)
        if isinstance(key, slice):
            return Rows(self.vectors[key], self.columns)
        if hasattr(key, "__len__"):
            return Rows([self.vectors[i] for i in positions(key, len(self))], self.columns)
        return Row(self.vectors[key], self.columns)

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        """numpy calls this, as when `ColumnTransformer` or `FeatureUnion` joins two results."""
        if self.shape[0] * self.shape[1] > MAX_DENSE_CELLS:
            raise ValueError(
                f"these sparse rows would be {self.shape[0]:,} by {self.shape[1]:,} as a numpy "
                "array, which is too large; set max_features, or use scikit-learn's vectorizer"
            )
        array = sys.modules["numpy"].zeros(self.shape, dtype or float)
        for row, vector in zip(array, self.vectors):
            row[[self.columns.index[term] for term in vector]] = list(vector.values())
        return array

    def __iter__(self) -> Iterator[Row]:
        return (Row(vector, self.columns) for vector in self.vectors)

    def __len__(self) -> int:
        return len(self.vectors)

    def __repr__(self) -> str:
        return str(document_table(self.vectors, self.columns.terms, len(self)))

    def _repr_html_(self) -> str:
        return document_table(self.vectors, self.columns.terms, len(self))._repr_html_()


def numbered(width: int) -> Vocabulary:
    """Columns with no names, each keyed by its number."""
    numbers: Any = range(checks.whole_number(width, "X's number of columns", 1, MAX_COLUMNS))
    return Vocabulary(numbers)


def plain_state(estimator: object) -> dict[str, Any]:
    """What a vectorizer or a transformer pickles: its attributes, with its columns as a list."""
    state = dict(vars(estimator))
    if state.get("_columns") is not None:
        state["_columns"] = list(state["_columns"])
    return state


def set_state(estimator: object, state: dict[str, Any]) -> None:
    """Undo `plain_state`."""
    vars(estimator).update(state)
    if state.get("_columns") is not None:
        vars(estimator)["_columns"] = Vocabulary(state["_columns"])


def as_rows(X: object, columns: Vocabulary | None = None) -> Rows:
    """Check any supported matrix, and key it by `columns` if they are given."""
    rows = _read(X, columns)
    if not rows.checked:
        _check_values(rows.vectors)
    if columns is None or rows.columns is columns or rows.columns.terms == columns.terms:
        return rows
    if len(rows.columns) != len(columns) or _is_named(rows.columns) and _is_named(columns):
        raise ValueError(
            f"X has {len(rows.columns)} features that are not the {len(columns)} seen in fit; "
            "give the same columns in the same order; with a vectorizer, use transform, not "
            "fit_transform"
        )
    return _renamed(rows, columns)


def _check_values(vectors: Sequence[Vector]) -> None:
    for index, vector in enumerate(vectors):
        try:
            values = vector.values()
            fine = sum(values) <= checks.MAX_NUMBER and min(values, default=0) >= 0
        except (TypeError, OverflowError):
            fine = False
        if not fine:
            raise ValueError(
                f"row {index} of X has a value that is negative, NaN, infinite or not a number; "
                f"pass counts or weights from 0 to {checks.MAX_NUMBER:g}"
            )


def _renamed(rows: Rows, columns: Vocabulary) -> Rows:
    rename = dict(zip(rows.columns, columns))
    return Rows([{rename[key]: x for key, x in v.items()} for v in rows.vectors], columns)


def _is_named(columns: Vocabulary) -> bool:
    return isinstance(columns.terms[0], str)


def _read(X: Any, columns: Vocabulary | None) -> Rows:
    if isinstance(X, Rows):
        return X
    if isinstance(X, Row):
        X = [X]
    if hasattr(X, "tocsr"):
        return _from_csr(X.tocsr())
    if hasattr(X, "indptr"):
        return _from_csr(X)
    if hasattr(X, "to_numpy"):
        return _from_data_frame(X, columns)
    rows = list(checks.iterate(X.tolist() if hasattr(X, "tolist") else X, "X's rows"))
    return _from_rows(rows, columns)


def _from_data_frame(X: Any, columns: Vocabulary | None) -> Rows:
    names = list(getattr(X, "columns", ()))
    if names and all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
        return _renamed(_read(X.to_numpy(), None), Vocabulary(names))
    return _read(X.to_numpy(), columns)


def _from_rows(rows: list[Any], columns: Vocabulary | None) -> Rows:
    if not rows:
        if columns is None:
            raise ValueError("X has 0 rows; pass at least one document")
        return Rows([], columns)
    if all(isinstance(row, Row) and row.columns is rows[0].columns for row in rows):
        return _from_dicts(rows, rows[0].columns)
    if all(isinstance(row, Mapping) for row in rows):
        return _from_dicts(rows, columns)
    return _from_lists(rows)


def _from_csr(X: Any) -> Rows:
    ends, indices, data = map(_plain, (X.indptr, X.indices, X.data))
    vectors = []
    for start, end in zip(ends, ends[1:]):
        vector = dict(zip(indices[start:end], data[start:end]))
        if len(vector) < end - start or not all(vector.values()):  # Repeats, or stored zeros.
            vector = {}
            for cell in range(start, end):
                accumulate(vector, {indices[cell]: data[cell]})
        vectors.append(vector)
    return Rows(vectors, numbered(X.shape[1]))


def _from_dicts(rows: list[Mapping[Any, Any]], columns: Vocabulary | None) -> Rows:
    """Keys are terms or column numbers. One beyond the known columns is an unknown word."""
    keys = set().union(*rows)
    if all(isinstance(key, str) for key in keys):
        columns, known = _terms_as_keys(keys, columns)
    else:
        columns, known = _numbers_as_keys(keys, columns)
    vectors = [dict(zip(row, _plain(row.values()))) for row in rows]
    return Rows([{known[k]: v[k] for k in v if k in known and v[k] != 0} for v in vectors], columns)


def _terms_as_keys(keys: set[Any], columns: Vocabulary | None) -> tuple[Vocabulary, dict[Any, str]]:
    """The columns, and the column of each known key."""
    if columns is None:
        if not keys:
            raise ValueError("every row of X is empty; pass some features")
        columns = Vocabulary(sorted(keys))
    if keys and not _is_named(columns):
        raise ValueError("the model's columns have no names; key X by column number")
    return columns, {key: key for key in keys if key in columns}


def _numbers_as_keys(
    keys: set[Any], columns: Vocabulary | None
) -> tuple[Vocabulary, dict[Any, str]]:
    if not all(hasattr(key, "__index__") and key >= 0 for key in keys):
        raise checks.InputTypeError("X's keys must be all terms, or all column numbers from 0")
    if columns is None:
        columns = numbered(max(keys) + 1)
    return columns, {key: columns.terms[key] for key in keys if key < len(columns)}


def _from_lists(rows: list[Any]) -> Rows:
    vectors: list[dict[Any, Any]] = []
    for index, row in enumerate(rows):
        if isinstance(row, (str, bytes, Mapping)) or not hasattr(row, "__len__"):
            raise checks.InputTypeError(
                f"row {index} of X is a {type(row).__name__}; X is a list of rows of numbers. "
                "For texts, use a vectorizer first, or TextClassifier"
            )
        if len(row) != len(rows[0]):
            raise ValueError(f"row {index} of X has {len(row)} values, and row 0 {len(rows[0])}")
        vectors.append({column: x for column, x in enumerate(_plain(row)) if x != 0})
    return Rows(vectors, numbered(len(rows[0])))


def _plain(values: Iterable[Any]) -> list[Any]:
    """Python's numbers in place of numpy's, whose small integer types overflow."""
    if hasattr(values, "tolist"):
        return list(values.tolist())
    return [value.tolist() if hasattr(value, "tolist") else value for value in values]
