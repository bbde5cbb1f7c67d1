"""Files with no columns: a text on each line, fastText's lines, or one text in the whole file."""

import re
from collections.abc import Iterator, Sequence

from naivebow.bayes.counts import Label
from naivebow.tools.readers.delimited import likely_separator
from naivebow.tools.readers.lines import (
    MAX_RECORD_LENGTH,
    DataError,
    Lines,
    NoLabelsError,
    Record,
    warn,
)
from naivebow.tools.readers.options import SAMPLE, Options

FASTTEXT_PREFIX = "__label__"
FASTTEXT_WORD = re.compile(r"[^ \t-\r]+")  # It splits at ASCII spaces only.


def read_lines(lines: Lines, label: Label) -> Iterator[Record]:
    """A text on each line. A blank line is a text to predict, but not one to learn."""
    for line in lines:
        if label is None or not line.isspace():
            text = line.rstrip("\r\n")
            yield Record(text, label, lines.place(), ["text"], [text])


def check_lines_are_texts(lines: Lines, label: str, others: Sequence[str]) -> None:
    """A file's name is about to become its label. Are the real labels somewhere else?"""
    sample = lines.peek(SAMPLE)
    fix = f"say --format lines if each line is a text with the label {label!r}"
    apart = "labels in a file of their own are not read; put them in one table with the texts"
    if _holds_labels(sample, label):
        raise DataError(f"{lines.name} holds labels, and {apart}")
    if separator := likely_separator(sample):
        problem = f'each line seems to have its own label; say --separator "{separator}", or {fix}'
        if sample[0].split(separator)[0].lstrip("+-").isdigit():
            raise DataError(f"{lines.name}: {problem}")
        warn(lines.name, problem)
    if re.fullmatch(r"(?i)train(ing)?|test(ing)?|dev|valid(ation)?", label):
        if any("label" in other.lower() for other in others):
            raise DataError(f"{lines.name} holds only texts, and {apart}")
        raise NoLabelsError(f"{lines.name}: found no labels; put a tab before each, or {fix}")


def _holds_labels(sample: list[str], name: str) -> bool:
    words = [line.strip() for line in sample if re.fullmatch(r"[!-~]{1,30}", line.strip())]
    repeat = 2 * len(set(words)) <= len(words) and len(set(words)) > 1
    return bool(words) and len(words) == len(sample) and (repeat or "label" in name.lower())


def read_fasttext(lines: Lines, options: Options) -> Iterator[Record]:
    """fastText's lines: `__label__spam win money now`."""
    for record in read_lines(lines, "" if options.labelled else None):
        words = FASTTEXT_WORD.findall(record.text)
        if len(words) == 1:  # Its spaces may all be of another kind, as after copying from a page.
            words = record.text.split()
        marked = "".join(word for word in words if word.startswith(FASTTEXT_PREFIX))
        labels = sorted({label.rstrip(",;") for label in marked.split(FASTTEXT_PREFIX)} - {""})
        text = " ".join(word for word in words if not word.startswith(FASTTEXT_PREFIX))
        yield record._replace(text=text, label=labels)


def read_whole(lines: Lines, label: Label) -> Iterator[Record]:
    """The whole file is one text."""
    text = lines.rest(MAX_RECORD_LENGTH, "split it")
    yield Record(text, label, lines.name, ["file"], [lines.name], True)
