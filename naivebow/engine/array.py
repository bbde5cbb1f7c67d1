"""What a model's results come in: a list that compares item by item, and does no arithmetic.

scikit-learn's scorers need a result to have a shape and columns, as a numpy array has. But `+`
and `*` mean one thing to a list and another to an array, so either meaning would give someone a
wrong number. It refuses both, and also whatever numpy would have to broadcast.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, Callable, NoReturn

Operation = Callable[[Any, Any], Any]

ADVICE = "use numpy.array(result) to calculate, or result.tolist() for a plain list"
# For `if a == b` and `if a != b` between two lists, which mean what they do for any lists.
VERDICTS = {operator.eq: all, operator.ne: any}


def _compared(operation: Operation) -> Callable[[Array, Any], Any]:
    def compare(array: Array, other: Any) -> Any:
        other = other.tolist() if hasattr(other, "tolist") else other
        if isinstance(other, (str, int, float)):
            return _Answers([operation(item, other) for item in array])
        if not isinstance(other, (list, tuple)):
            return NotImplemented
        shape = Array(other).shape
        if shape == array.shape:
            return _Answers(map(operation, array, other), operation)
        would_broadcast = array.ndim != len(shape) or 1 in (*array.shape[1:], *shape[1:])
        if operation in VERDICTS and not (array and other and would_broadcast):
            return operation is operator.ne
        raise ValueError(f"cannot compare the shapes {array.shape} and {shape}; {ADVICE}")

    return compare


def _refuse_arithmetic(array: Array, other: object) -> NoReturn:
    raise TypeError(f"a result is a list, and does no arithmetic; take an item, or {ADVICE}")


class Array(list[Any]):
    """A list, or a list of such lists.

    >>> rows = table([[0.25, 0.75], [1.0, 0.0]])
    >>> rows.shape, rows[:, 1], rows[0, 1]
    ((2, 2), [0.75, 0.0], 0.75)
    >>> Array(["ham", "spam"]) == "spam", Array(["ham", "spam"]) == ["ham", "ham"]
    ([False, True], [True, False])
    """

    @property
    def shape(self) -> tuple[int, ...]:
        """(rows,) or (rows, columns)."""
        has_rows = len(self) and isinstance(self[0], list)
        return (len(self), len(self[0])) if has_rows else (len(self),)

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
            return self._cells(*key)
        if isinstance(key, slice):
            return Array(super().__getitem__(key))
        if hasattr(key, "__len__"):
            return Array(self[position] for position in positions(key, len(self)))
        return super().__getitem__(key)

    def _cells(self, rows: Any, columns: Any) -> Any:
        if columns is Ellipsis:
            return self[rows]
        if hasattr(rows, "__len__") and hasattr(columns, "__len__"):  # Each row has its column.
            if len(self[rows]) != len(columns := positions(columns, self.shape[-1])):
                raise IndexError(f"give one column for each row, or {ADVICE}")
            return Array(row[column] for row, column in zip(self[rows], columns))
        if isinstance(rows, slice) or hasattr(rows, "__len__"):
            return Array(row[columns] for row in self[rows])
        return self[rows][columns]

    __eq__, __ne__ = _compared(operator.eq), _compared(operator.ne)
    __lt__, __le__ = _compared(operator.lt), _compared(operator.le)
    __gt__, __ge__ = _compared(operator.gt), _compared(operator.ge)
    __add__ = __iadd__ = __mul__ = __rmul__ = __imul__ = _refuse_arithmetic
    __sub__ = __rsub__ = __truediv__ = __rtruediv__ = _refuse_arithmetic

    def __radd__(self, other: object) -> Any:
        """`sum` adds a result to 0, which is refused. A plain list may still be extended by one."""
        return NotImplemented if isinstance(other, list) else _refuse_arithmetic(self, other)


def table(rows: Iterable[Iterable[Any]]) -> Array:
    """An array whose rows are arrays too."""
    return Array(map(Array, rows))


class _Answers(Array):
    """What a comparison gives."""

    def __init__(self, answers: Iterable[Any] = (), operation: Operation | None = None) -> None:
        super().__init__(answers)
        self.operation = operation

    def __bool__(self) -> bool:
        if self.operation in VERDICTS:
            return VERDICTS[self.operation](iter(self))
        if len(self) != 1:
            raise ValueError(f"that compares {len(self)} items; use all() or any(), or {ADVICE}")
        return bool(self[0])


class Frozen(Array):
    """A fitted attribute. It is worked out from the counts, so a change to it would do nothing."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise ValueError("a fitted attribute cannot be changed; set an argument and fit again")

    __setitem__ = __delitem__ = append = extend = insert = _refuse
    pop = remove = clear = sort = reverse = _refuse

    def __reduce__(self) -> tuple[object, ...]:
        return Array, (list(self),)  # A copy is the caller's own.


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
