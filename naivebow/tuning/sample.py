"""Read the texts once, and keep a random sample of the different ones.

A text's hash is its place in a random order, and the sample is the start of that order. So the
sample does not depend on how the file is sorted, and all the copies of a text stay together.
"""

from __future__ import annotations

import marshal
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from tempfile import SpooledTemporaryFile

from ..bayes.counts import Label
from ..engine.checks import CHUNK_TEXTS
from ..engine.learning import Chunks
from ..engine.splitting import spelling

# Past either of the first two, the other texts are only counted.
MOST_TEXTS, MOST_CHARACTERS, FEWEST_TEXTS = 100_000, 50_000_000, 1000
MOST_BYTES_WAITING = 1 << 26  # More than this wait in a temporary file.

Row = tuple[bytes, str, Label]  # A text's place in the random order, the text, and its label.


class Sample:
    """`texts` and `labels` have each different pair once. `copies` says how often each came."""

    def __init__(self, chunks: Chunks, seed: int) -> None:
        self.rest = Rest()
        self._rows: Counter[Row] = Counter()
        self._characters = 0
        self._cut: bytes | None = None  # The first place that is outside the sample.
        for texts, labels in chunks:
            for text, label in zip(texts, labels):
                key = f"{seed} {spelling(text)}".encode("utf-8", "surrogatepass")
                self._take((blake2b(key, digest_size=8).digest(), text, label))
        if not self._rows:
            raise ValueError("got 0 documents; pass at least one text and its label")
        self._trim()
        rows = sorted(self._rows)
        self.texts, self.labels = [row[1] for row in rows], [row[2] for row in rows]
        self.copies = [self._rows[row] for row in rows]
        self._rows.clear()

    def _take(self, row: Row) -> None:
        if self._cut is not None and row[0] >= self._cut:
            return self.rest.add(row[1], row[2])
        if row not in self._rows:
            self._characters += len(row[1])
        self._rows[row] += 1
        is_full = len(self._rows) > 2 * MOST_TEXTS or self._characters > 2 * MOST_CHARACTERS
        if is_full and len(self._rows) > 2 * FEWEST_TEXTS:
            self._trim()

    def _trim(self) -> None:
        """Keep the start of the order, up to the limits."""
        self._characters = 0
        for kept, row in enumerate(sorted(self._rows)):
            place, text, label = row
            is_long = self._characters + len(text) > MOST_CHARACTERS and kept >= FEWEST_TEXTS
            if (is_long or kept >= MOST_TEXTS) and (self._cut is None or place < self._cut):
                self._cut = place
            if self._cut is not None and place >= self._cut:
                for _ in range(self._rows.pop(row)):
                    self.rest.add(text, label)
            else:
                self._characters += len(text)


class Rest:
    """The texts outside the sample. They wait to be counted, since a pipe cannot be read twice."""

    def __init__(self) -> None:
        self.size = 0
        self._file = SpooledTemporaryFile(MOST_BYTES_WAITING)
        self._lengths: list[int] = []  # Of the chunks in the file.
        self._chunk: tuple[list[str], list[Label]] = [], []

    def add(self, text: str, label: Label) -> None:
        """Put one text aside."""
        self._chunk[0].append(str(text))  # `marshal` takes no subclass, such as numpy's.
        self._chunk[1].append(label)
        self.size += 1
        if len(self._chunk[0]) == CHUNK_TEXTS:
            self._lengths.append(self._file.write(marshal.dumps(self._chunk)))
            self._chunk = [], []

    def __iter__(self) -> Iterator[tuple[list[str], list[Label]]]:
        self._file.seek(0)
        for length in self._lengths:
            yield marshal.loads(self._file.read(length))
        yield self._chunk

    def close(self) -> None:
        """Free the memory or the file."""
        self._file.close()
