"""`save` and `load`, for a classifier and a tagger alike."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from naivebow.engine.learned import Learned
from naivebow.store import model_file, model_format
from naivebow.store.atomic import Path, replacing
from naivebow.store.model_file import MAX_BYTES, Source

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
        content = model_file.content_of(path, self.to_json())
        with replacing(path) as file:
            file.write(content)

    @classmethod
    def load(cls: type[S], path: Source, *, max_bytes: int = MAX_BYTES, **functions: Function) -> S:
        """Read a saved model, running no code from it. A bad file raises `ModelFileError`.

        `path` may also be an open file or a `zipfile.Path`.
        Code is not saved, so pass again any of your own: `tokenizer=...`, `variant=...`.
        """
        with model_file.blamed_on(model_file.name_of(path)):
            content = model_file.read(path, max_bytes)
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
        with model_file.blamed_on("the model string"):
            content = model_file.as_text(text, max_bytes)
            return cls._restored(model_format.decode(content, functions, cls._kind))


S = TypeVar("S", bound=Saved)  # Above the class it would need a string, which is slow.
