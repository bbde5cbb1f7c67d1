"""A list with the few habits of a numpy array that scikit-learn's scorers rely on."""

from __future__ import annotations

import operator
from typing import Any, Callable


def _compared(operation: Callable[[Any, Any], Any]) -> Callable[[Array, object], Any]:
    """Compare each item with one value, as numpy does, and with a list as lists do."""

    def compare(array: Array, other: object) -> Any:
        if not _is_scalar(other):
            return getattr(list, f"__{operation.__name__}__")(array, other)
        nested = array.ndim == 2
        return _Answers(
            compare(Array(item), other) if nested else bool(operation(item, other))
            for item in array
        )

    return compare


class Array(list[Any]):
    """A list, or a list of lists, that also has a shape, columns, and comparisons with one value.

    >>> table = Array([[0.25, 0.75], [1.0, 0.0]])
    >>> table.shape, table[:, 1], table[0, 1]
    ((2, 2), [0.75, 0.0], 0.75)
    >>> Array(["ham", "spam"]) == "spam", Array(["ham", "spam"]) == ["ham", "spam"]
    ([False, True], True)
    """

    @property
    def shape(self) -> tuple[int, ...]:
        """(rows,) or (rows, columns)."""
        return (len(self), len(self[0])) if self and isinstance(self[0], list) else (len(self),)

    @property
    def ndim(self) -> int:
        """1 for a list, 2 for a list of lists."""
        return len(self.shape)

    def tolist(self) -> list[Any]:
        """A copy as plain lists."""
        return [list(item) if isinstance(item, list) else item for item in self]

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int:  # As in predict([text])[0], which should not wait for the rest.
            return list.__getitem__(self, key)
        if isinstance(key, tuple):
            rows, columns = key
            if columns is Ellipsis:
                return self[rows]
            if isinstance(rows, slice) or hasattr(rows, "__len__"):
                return Array(row[columns] for row in self[rows])
            return self[rows][columns]
        if isinstance(key, slice):
            return Array(super().__getitem__(key))
        if hasattr(key, "__len__"):
            return Array(self[position] for position in positions(key, len(self)))
        return super().__getitem__(key)

    __eq__, __ne__ = _compared(operator.eq), _compared(operator.ne)
    __lt__, __le__ = _compared(operator.lt), _compared(operator.le)
    __gt__, __ge__ = _compared(operator.gt), _compared(operator.ge)

    def __mul__(self, factor: Any) -> Array:
        """Multiply the numbers. Only a list of words is repeated."""
        if self and isinstance(self[0], str):
            return Array(super().__mul__(factor))
        return Array((Array(x) if isinstance(x, list) else x) * factor for x in self)

    __rmul__ = __imul__ = __mul__


class _Answers(Array):
    def __bool__(self) -> bool:
        return bool(len(self)) and all(self)  # So `if labels == "spam"` is not always true.


def _is_scalar(value: object) -> bool:
    return isinstance(value, (str, int, float)) or getattr(value, "shape", None) == ()


def positions(key: Any, length: int) -> list[int]:
    """Read a list of positions, or a mask of booleans.

    >>> positions([2, 0], 3), positions([True, False, True], 3)
    ([2, 0], [0, 2])
    """
    items = key.tolist() if hasattr(key, "tolist") else list(key)
    if not items or not isinstance(items[0], bool):
        return list(items)
    if len(items) != length:
        raise IndexError(f"the mask has {len(items)} entries for {length} rows; give one each")
    return [position for position, chosen in enumerate(items) if chosen]
