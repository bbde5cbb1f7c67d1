"""Find things inside JSON: a value by its dotted name, and the records of a document.

For a document that is an object, the first of the `RULES` that fits says where the records are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Optional

from naivebow.tools.readers import cells, names
from naivebow.tools.readers.lines import DataError
from naivebow.tools.readers.names import plain
from naivebow.tools.readers.options import SAMPLE, Options

MISSING: Any = object()
MAX_DEPTH = 8  # Of the names that a message lists.
Document = dict[str, Any]
Rule = Callable[[Document, Options], Optional[Any]]  # It gives the records, or what holds them.


def value_at(value: Any, name: str) -> Any:
    """The value with this name, or MISSING. A key that has a dot in it wins.

    A list is passed through, or one of its items is picked by its number from 0.

    >>> record = {"data": {"Text": "hi"}, "notes": [{"tag": "a"}, {"tag": "b"}]}
    >>> [value_at(record, name) for name in ("data.text", "notes.tag", "notes.1.tag")]
    ['hi', ['a', 'b'], 'b']
    """
    if isinstance(value, list):
        return _in_list(value, name)
    if not isinstance(value, dict):
        return MISSING
    if name in value:
        return value[name]
    keys, steps = {plain(key): key for key in reversed(value)}, name.split(".")
    for cut in range(len(steps), 0, -1):
        key = ".".join(steps[:cut])
        key = key if key in value else keys.get(plain(key), MISSING)
        if key is not MISSING:
            return value_at(value[key], ".".join(steps[cut:])) if steps[cut:] else value[key]
    return MISSING


def _in_list(items: list[Any], name: str) -> Any:
    first, _, rest = name.partition(".")
    if first.isdecimal():
        if int(first) >= len(items):
            return MISSING
        return value_at(items[int(first)], rest) if rest else items[int(first)]
    found = [value_at(item, name) for item in items if isinstance(item, dict)]
    found = [value for value in found if value is not MISSING]
    if len(found) == 1:
        return found[0]
    return [item for value in found for item in (value if isinstance(value, list) else [value])]


def is_nested(value: object) -> bool:
    """Whether it is an object, or a list of them."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict)


def names_in(value: Any, name: str) -> Iterator[str]:
    """The dotted names of the plain values inside.

    >>> list(names_in([{"value": {"choices": ["good"]}}], "result"))
    ['result.value.choices']
    """
    if not is_nested(value):
        yield name
    elif name.count(".") < MAX_DEPTH:
        for key, inner in (value[0] if isinstance(value, list) else value).items():
            yield from names_in(inner, f"{name}.{key}")


class Unnamed(dict[str, Any]):
    """A record whose keys are ours, since the file gave its values no names."""


def is_a_record(document: Document, options: Options) -> list[Document] | None:
    """
    >>> is_a_record({"text": "hi", "tags": ["a"]}, Options())
    [{'text': 'hi', 'tags': ['a']}]
    """
    wanted = [name for name in options.texts if isinstance(name, str)]
    usual = [key for key in document if names.plain(key) in names.TEXT]
    wanted = wanted or [*options.trained_on.text, *usual]
    values = [value_at(document, name) for name in wanted]
    return [document] if any(isinstance(value, str) for value in values) else None


def is_columns(document: Document, options: Options) -> list[Document] | None:
    """As pandas writes them. Lists of texts by label can have equal lengths too.

    >>> is_columns({"sentences": ["warm tea"], "labels": ["a"]}, Options())
    [{'sentences': 'warm tea', 'labels': 'a'}]
    >>> is_columns({"question": ["is it warm"], "praise": ["so warm"]}, Options())
    """
    columns = _flat(document)
    if len(set(map(len, columns.values()))) != 1:
        return None
    is_asked = options.texts or options.labels or set(options.trained_on.text) & set(columns)
    is_by_index = any(isinstance(document[key], dict) for key in columns)
    if is_asked or is_by_index or any(_is_no_class(key, columns) for key in columns):
        return [dict(zip(columns, row)) for row in zip(*columns.values())]
    return None


def _is_no_class(key: str, columns: dict[str, list[Any]]) -> bool:
    """Whether this is a column, and could not be the texts of a class with that name."""
    sample = columns[key][:SAMPLE]
    if names.plain(key) in ("text", "texts") or not all(isinstance(v, str) for v in sample):
        return True
    if names.plain(key) in names.LABEL or names.contains(key, names.LABEL):
        return cells.could_be_labels(sample)
    return _looks_like_labels(sample, columns)


def _looks_like_labels(sample: list[str], columns: dict[str, list[Any]]) -> bool:
    is_words = not any(cells.is_prose([value]) for value in sample)
    if is_words and any(names.plain(other) in names.TEXT for other in columns):
        return True
    # Texts may repeat too, so labels are only what repeats beside something unlike it.
    others = (list(map(str, values[:SAMPLE])) for values in islice(columns.values(), 30))
    is_unlike = any(len(set(o)) > len(o) / 2 or (is_words and cells.is_prose(o)) for o in others)
    return cells.repeats(sample) and cells.size(sample) < 40 and is_unlike


def is_texts_by_label(document: Document, options: Options) -> list[Document] | None:
    """
    >>> is_texts_by_label({"a": ["warm tea", "green tea"]}, Options())
    [{'text': ['warm tea', 'green tea'], 'label': 'a'}]
    """
    if _flat(document) and all(isinstance(value, list) for value in document.values()):
        return [Unnamed(text=texts, label=label) for label, texts in _flat(document).items()]
    return None


def has_one_list(document: Document, options: Options) -> Any:
    """
    >>> has_one_list({"version": 1, "data": [{"text": "hi"}]}, Options())
    [{'text': 'hi'}]
    """
    inner = _containers(document)
    found = [value for value in inner.values() if isinstance(value, list)] or list(inner.values())
    return found[0] if len(found) == 1 else None


RULES: list[Rule] = [is_a_record, is_columns, is_texts_by_label, has_one_list]


def _under_the_keys(document: dict[str, Any], options: Options, file: str) -> list[Any]:
    parts = [value_at(document, key) for key in options.keys]
    if any(part is MISSING or not isinstance(part, (list, dict)) for part in parts):
        raise _which_key(document, file)
    inside = options._replace(keys=())
    return [item for part in parts for item in records_in(part, inside, file)]


def records_in(document: Any, options: Options, file: str) -> list[Any]:
    """The list of records, under each of the keys that were given."""
    if options.keys and isinstance(document, dict):
        return _under_the_keys(document, options, file)
    while isinstance(document, dict):
        inner = next(filter(None, (rule(document, options) for rule in RULES)), None)
        if inner is None:
            raise _which_key(document, file)
        document = inner
    if not isinstance(document, list):
        raise DataError(f"{file} holds no list of records; write a list of objects")
    return document


def _which_key(document: Document, file: str) -> DataError:
    if not _containers(document):
        return DataError(f"{file} holds no list of records; write a list of objects")
    keys = ", ".join(map(repr, islice(_containers(document), 30)))
    return DataError(f"{file}: cannot tell which key holds the records; choose with --key: {keys}")


def _containers(document: Document) -> Document:
    return {key: v for key, v in document.items() if isinstance(v, (list, dict)) and v}


def _flat(document: Document) -> dict[str, list[Any]]:
    """Each key's list of values, if none of them holds records. A label may be a list."""
    containers = _containers(document)
    inner = {k: list(v.values()) if isinstance(v, dict) else v for k, v in containers.items()}
    nested = [key for key, values in inner.items() if isinstance(values[0], (list, dict))]
    are_labels = all(names.plain(key) in names.LABEL_OR_TAGS for key in nested)
    return inner if are_labels and len(nested) < len(inner) else {}
