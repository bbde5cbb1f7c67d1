"""Let a write wait for the predictions that are under way."""

from __future__ import annotations

from threading import Condition
from typing import Generic, TypeVar

T = TypeVar("T")


class Readers:
    """The threads that are reading one table of counts."""

    def __init__(self) -> None:
        self.inside: list[None] = []  # An item for each. Unlike +=, append and pop are atomic.
        self.is_awaited = False
        self.one_left = Condition()

    def wait_until_gone(self, seconds: float) -> bool:
        """Whether all have left in that time. The caller must keep new ones out."""
        if not self.inside:
            return True
        with self.one_left:
            self.is_awaited = True
            are_gone = self.one_left.wait_for(lambda: not self.inside, seconds)
            self.is_awaited = False
        return are_gone


class Visit(Generic[T]):
    """Gives a `with` block its value, and signs the reader out when the block ends."""

    def __init__(self, readers: Readers, value: T) -> None:
        self.readers, self.value = readers, value

    def __enter__(self) -> T:
        return self.value

    def __exit__(self, *_: object) -> None:
        readers = self.readers
        readers.inside.pop()
        if readers.is_awaited:
            with readers.one_left:
                readers.one_left.notify_all()
