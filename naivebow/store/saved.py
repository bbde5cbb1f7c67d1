"""`save`, `load` and `from_json`, for a classifier and for a tagger."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from naivebow.engine.learned import Learned
from naivebow.store import model_format
from naivebow.store.atomic import Path, replacing
from naivebow.store.model_file import MAX_BYTES, Source, as_text, blamed_on, content_of, read

Function = Callable[..., object]


class Saved(ABC):
    """A model that can be written as JSON, and read back."""

    _kind: str  # The class whose files it opens.

    @abstractmethod
    def to_json(self) -> str:
        """The model as a string, for hosts with no disk."""

    @classmethod
    @abstractmethod
    def _restored(cls: type[S], learned: Learned) -> S:
        """A new model with what was learned, and with its settings."""

    def save(self, path: Path) -> None:
        """Write the model as JSON, all or nothing; gzipped if the name ends in .gz."""
        content = content_of(path, self.to_json())
        with replacing(path) as file:
            file.write(content)

    @classmethod
    def load(cls: type[S], path: Source, *, max_bytes: int = MAX_BYTES, **functions: Function) -> S:
        """Read a saved model, running no code from it. A bad file raises `ModelFileError`.

        `path` may also be an open file or a `zipfile.Path`.
        Code is not saved, so pass again any of your own: `tokenizer=...`, `variant=...`.
        """
        is_a_path = isinstance(path, (str, os.PathLike))
        with blamed_on(os.fspath(path) if is_a_path else getattr(path, "name", "the open file")):
            content = read(path, max_bytes)
            return cls._restored(model_format.decode(content, functions, cls._kind))

    @classmethod
    def from_json(
        cls: type[S], text: str | bytes, *, max_bytes: int = MAX_BYTES, **functions: Function
    ) -> S:
        """Undo `to_json`, or read a file's bytes. The other arguments are those of `load`.

        >>> from naivebow import TextClassifier
        >>> text = TextClassifier().fit(["warm tea", "cold milk"], [1, 2]).to_json()
        >>> TextClassifier.from_json(text).predict(["milk"])
        [2]
        """
        with blamed_on("the model string"):
            content = as_text(text, max_bytes)
            return cls._restored(model_format.decode(content, functions, cls._kind))


S = TypeVar("S", bound=Saved)  # Above the class it would need a string, which is slow.
