"""Check input once, at the entrances, and say how to put it right."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from naivebow.bayes.counts import Label

LABEL_TYPES = (str, int, float, bool)  # What JSON can store without changing its type.
MAX_NUMBER = 1e100  # Sums and products of such numbers still fit in a float.

CHUNK_TEXTS = 512  # A stream is checked and counted a chunk at a time, to save memory.
CHUNK_CHARACTERS = 1 << 22  # Long texts end a chunk sooner.

OF_THE_MODEL = "the model's labels are like"
OF_THE_FIRST = "the first is"
UNPAIRED = "{} texts but {} labels; give each text one label"

T = TypeVar("T")
_ONLY_STR = {str}


class NotFittedError(ValueError, AttributeError):
    """The model has learned nothing yet."""


class InputTypeError(TypeError, ValueError):
    """Input of the wrong type. Python's habit is a TypeError, scikit-learn's a ValueError."""


def iterate(items: Any, name: str) -> Iterator[Any]:
    """Iterate a column of values, refusing containers that would yield something else."""
    if type(items) is not list:
        kind = type(items).__name__
        if isinstance(items, (str, bytes, bytearray)):
            raise InputTypeError(f"{name} is one {kind}; pass a list, even of one: [{name[:-1]}]")
        if isinstance(items, Mapping):
            raise InputTypeError(f"{name} is a {kind}; pass a list of its keys or of its values")
        if len(getattr(items, "shape", ())) > 1:
            raise InputTypeError(f"{name} is a table ({kind}); pass one column, as in table[name]")
        if not isinstance(items, Iterable) and not hasattr(items, "__getitem__"):
            raise InputTypeError(f"{name} must be a list or another iterable, got {kind}")
    iterator: Iterator[Any] = iter(items)
    return iterator


def text(value: object, name: str = "text") -> str:
    """Check one text."""
    if isinstance(value, str):
        return value
    fix = "decode it first" if isinstance(value, bytes) else "pass a str, or '' for a missing text"
    if isinstance(value, (list, tuple)):
        fix = "for ready-made tokens, join them with spaces and set analyzer=str.split"
    raise InputTypeError(f"{name} is {type(value).__name__}, not str; {fix}")


def chunks(items: object) -> Iterable[Sequence[str]]:
    """Check texts, reading them once. A list is one chunk: it is in memory anyway."""
    if type(items) is list and len(items) == 1 and type(items[0]) is str:  # As a server passes.
        return (items,)
    if isinstance(items, (list, tuple)) and items and _ONLY_STR.issuperset(map(type, items)):
        return (items,)
    return _streamed(iterate(items, "texts"))


def _streamed(items: Iterator[object]) -> Iterator[list[str]]:
    chunk, size = [], 0
    for index, item in enumerate(items):
        chunk.append(item if isinstance(item, str) else text(item, f"texts[{index}]"))
        size += len(chunk[-1])
        if len(chunk) == CHUNK_TEXTS or size > CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def labels(
    items: list[Label], like: Label = None, offset: int = 0, whose: str = OF_THE_MODEL
) -> list[Label]:
    """Check that labels are plain values of one type. `like` is one of the model's, if any."""
    if not items:
        return items
    kinds = set(map(type, items))
    if kinds in ({str}, {int}) and (like is None or type(like) in kinds):
        return items
    plain = [_plain(item) for item in items]
    like, whose = (plain[0], OF_THE_FIRST) if like is None else (_plain(like), whose)
    for index, label in enumerate(plain, offset):
        kind = type(label)
        if kind not in LABEL_TYPES or (kind is float and not math.isfinite(label)):
            raise InputTypeError(
                f"labels[{index}] is {label!r} ({kind.__name__}); "
                "give each document one label: a str, int, bool or finite float"
                + ("; for several, use TextTagger" if kind in (list, tuple, set) else "")
            )
        if kind is not type(like):
            wanted = type(like).__name__
            raise InputTypeError(
                f"labels of mixed types: labels[{index}] is {label!r} ({kind.__name__}), "
                f"but {whose} {like!r} ({wanted}); convert them all to {wanted}"
            )
    return plain


def _plain(value: Any) -> Any:
    """Python's value in place of numpy's."""
    return value.tolist() if hasattr(value, "tolist") else value


def examples(
    texts: object, label_items: object, like: Label = None
) -> Iterator[tuple[Sequence[str], list[Label]]]:
    """Read texts and labels side by side, once, in checked chunks."""
    can_be_paired(texts, label_items, "labels")
    text_chunks, stream = chunks(texts), iterate(label_items, "labels")
    if texts is stream:
        raise ValueError("texts and labels are the same iterator; pass two, as itertools.tee makes")
    done, whose = 0, OF_THE_FIRST if like is None else OF_THE_MODEL
    for chunk in text_chunks:
        answers = labels(list(islice(stream, len(chunk))), like, done, whose)
        if len(answers) < len(chunk):
            raise ValueError(UNPAIRED.format(f"at least {done + len(chunk)}", done + len(answers)))
        yield chunk, answers
        like, done = answers[0], done + len(chunk)
    if spare := len(list(islice(stream, CHUNK_TEXTS))):
        more = "at least " if spare == CHUNK_TEXTS else ""
        raise ValueError(UNPAIRED.format(done, f"{more}{done + spare}"))


def can_be_paired(texts: object, others: object, name: str) -> None:
    """Refuse a set, on either side."""
    if isinstance(texts, (set, frozenset)) or isinstance(others, (set, frozenset)):
        raise InputTypeError(f"a set has no order, so texts and {name} cannot be paired; use lists")


def example_lists(texts: object, label_items: object) -> tuple[list[str], list[Label]]:
    """Read all the texts and labels, for work that needs more than one pass."""
    all_texts: list[str] = []
    all_labels = []
    for chunk, answers in examples(texts, label_items):
        all_texts += chunk
        all_labels += answers
    if not all_texts:
        raise ValueError("got 0 documents; pass at least one text and its label")
    return all_texts, all_labels


def number(value: Any, name: str, high: float = MAX_NUMBER, low: float = 0) -> float:
    """Check a number from `low` to `high`. An int stays an int."""
    value = _plain(value)
    if isinstance(value, (bool, complex)) or not hasattr(value, "__float__"):
        raise InputTypeError(f"{name} must be a number, got {value!r}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be a finite number from {low:g} to {high:g}, got {value!r}")
    return int(value) if isinstance(value, int) else float(value) + 0.0  # Never -0.0.


def whole_number(value: object, name: str, low: int, high: float = MAX_NUMBER) -> int:
    """Check an int from `low` to `high`."""
    checked = number(value, name, high)
    if not isinstance(checked, int) or checked < low:
        raise ValueError(f"{name} must be a whole number, {low} or more, got {value!r}")
    return checked


def flag(value: object, name: str) -> bool:
    """Check a switch. The string "False" would otherwise count as true."""
    return bool(choice(value, name, (True, False)))


def choice(value: object, name: str, options: Iterable[T]) -> T:
    """Check that a value is one of the options, and return that option."""
    for option in options:
        if value == option:
            return option
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}")


def known_settings(given: Iterable[str], known: Iterable[str]) -> None:
    """Refuse a setting that a `TextClassifier` does not have."""
    if unknown := set(given).difference(known):
        raise ValueError(f"there is no setting {min(unknown)!r}; help(TextClassifier) lists them")
