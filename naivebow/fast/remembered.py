"""A dict that fills itself, so that `map` can use a function at the speed of C."""

from typing import Callable, TypeVar

K = TypeVar("K")
V = TypeVar("V")

LIMIT = 1 << 16
MAX_KEY_LENGTH = 40  # Characters.


class Remembered(dict[K, V]):
    """A function's results, up to a limit.

    >>> squares = Remembered(lambda n: n * n)
    >>> squares[3], squares
    (9, {3: 9})
    """

    def __init__(self, function: Callable[[K], V]) -> None:
        self.function = function

    def __missing__(self, key: K) -> V:
        if len(self) >= LIMIT:
            self.clear()
        value = self.function(key)
        if not isinstance(key, str) or len(key) <= MAX_KEY_LENGTH:
            self[key] = value
        return value
