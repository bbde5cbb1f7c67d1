"""A dict that fills itself, so that `map` and `str.translate` can use a function at C speed."""

from __future__ import annotations

from typing import Callable, TypeVar

K = TypeVar("K")
V = TypeVar("V")

LIMIT = 1 << 16


class Memo(dict[K, V]):
    """Remember a function's results, up to a limit.

    >>> squares = Memo(lambda n: n * n)
    >>> squares[3], squares
    (9, {3: 9})
    """

    def __init__(self, function: Callable[[K], V]) -> None:
        self.function = function

    def __missing__(self, key: K) -> V:
        if len(self) >= LIMIT:
            self.clear()
        self[key] = value = self.function(key)
        return value
