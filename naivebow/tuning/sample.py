"""Read the texts once, and keep a random sample of them.

A text's hash is its place in a random order, and the sample is the start of that order. So the
sample does not depend on how the file is sorted, and all the copies of a text stay together.
"""

import marshal
from collections import Counter
from hashlib import blake2b
from itertools import chain
from tempfile import SpooledTemporaryFile

from naivebow.bayes.counts import Label
from naivebow.engine.checks import CHUNK_TEXTS
from naivebow.engine.learned import Learned
from naivebow.engine.learning import Chunks, learn
from naivebow.evaluation.folds import Folds

# Past either limit, the other texts are only counted. More would add little to NBSVM's weights.
MAX_TEXTS = 100_000
MAX_CHARACTERS = 50_000_000
MIN_TEXTS = 1000  # However long they are.
MAX_BYTES_WAITING = 1 << 26  # More of the other texts wait in a temporary file.
CHUNKS_IN_A_BATCH = 200  # Of those. Each batch is counted apart, and then added.

Row = tuple[bytes, str, Label]  # A text's place in the random order, the text, and its label.


def place(text: str, seed: int, copy: int = 0) -> bytes:
    """A text's place in the random order."""
    key = f"{seed} {copy} {text}".encode("utf-8", "surrogatepass")
    return blake2b(key, digest_size=8).digest()


class Sample:
    """`texts` and `labels` have the sample's rows, copies too, in a random order."""

    def __init__(self, chunks: Chunks, seed: int) -> None:
        self.rest_size = 0  # The rows outside the sample. They wait, since a pipe is read once.
        self._file = SpooledTemporaryFile(MAX_BYTES_WAITING)
        self._lengths: list[int] = []  # Of the chunks in that file.
        self._cut = b"\xff" * 9  # The first place that is outside the sample.
        rows: Counter[Row] = Counter()
        characters = 0
        for texts, labels in chunks:
            # `marshal` takes no subclass of str, such as numpy's.
            rows.update((place(t, seed), str(t), label) for t, label in zip(texts, labels))
            characters += sum(map(len, texts))
            if len(rows) > 2 * MAX_TEXTS or characters > 2 * MAX_CHARACTERS:
                self._trim(rows)
                characters = 0
        if not rows:
            raise ValueError("got 0 documents; pass at least one text and its label")
        self._trim(rows)
        self.different = len(rows)
        shuffled = sorted(
            (place(text, seed, copy) if copy else first, text, label)
            for (first, text, label), copies in rows.items()
            for copy in range(copies)
        )
        self.texts, self.labels = [row[1] for row in shuffled], [row[2] for row in shuffled]

    def _trim(self, rows: Counter[Row]) -> None:
        """Keep the start of the order, up to the limits, and put the other rows aside."""
        characters = 0
        aside: list[tuple[str, Label]] = []
        for kept, row in enumerate(sorted(rows)):
            characters += len(row[1])
            if kept >= MAX_TEXTS or (characters > MAX_CHARACTERS and kept >= MIN_TEXTS):
                self._cut = min(self._cut, row[0])
            if row[0] >= self._cut:
                aside += [row[1:]] * rows.pop(row)
        self.rest_size += len(aside)
        for start in range(0, len(aside), CHUNK_TEXTS):
            chunk = tuple(zip(*aside[start : start + CHUNK_TEXTS]))
            self._lengths.append(self._file.write(marshal.dumps(chunk)))

    def counted(self, folds: Folds) -> Learned:
        """What all the rows teach, also those outside the sample. `folds` has the sample's."""
        if not self.rest_size:
            return folds.whole
        settings = folds.settings
        self._file.seek(0)
        if not settings.adds_up:
            everything = chain([(self.texts, self.labels)], self._rest(self._lengths))
            return learn(everything, settings.analyzer(), settings)
        for start in range(0, len(self._lengths), CHUNKS_IN_A_BATCH):
            batch = self._rest(self._lengths[start : start + CHUNKS_IN_A_BATCH])
            folds.whole.add(learn(batch, settings.analyzer(), settings))
        return folds.whole

    def _rest(self, lengths: list[int]) -> Chunks:
        """The next chunks of the rows outside the sample."""
        return (marshal.loads(self._file.read(length)) for length in lengths)

    def close(self) -> None:
        """Free the memory or the file."""
        self._file.close()
