"""JSON as a table: an object on each line, or one whole document."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from . import names
from .layout import SAMPLE, Options, choose
from .lines import LARGEST_JSON, DataError, Lines, Record

Placed = tuple[Any, str]  # A value, and its place.


def is_one_document(lines: Lines) -> bool:
    """Whether JSON that starts here is one document, and not an object on each line."""
    try:
        first = json.loads("".join(lines.peek(1)))
    except (ValueError, RecursionError):
        return True
    if not isinstance(first, dict):
        return True
    # A pipe may be waiting for its answer, so a second line is looked for only if it must be.
    is_record = any(isinstance(first[key], str) and names.plain(key) in names.TEXT for key in first)
    has_lists = any(isinstance(value, (list, dict)) for value in first.values())
    return has_lists and not is_record and len(lines.peek(2)) < 2


def read_json_lines(lines: Lines, options: Options) -> Iterator[Record]:
    """An object on each line."""
    values = ((_parsed(line, lines, lines.number), lines.place()) for line in lines if line.strip())
    return _records(values, options, lines, is_whole=False)


def read_json(lines: Lines, options: Options) -> Iterator[Record]:
    """A list of objects, pairs or texts; lists of texts by label; or any of those under a key."""
    document = _parsed(
        lines.rest(LARGEST_JSON, "write JSON Lines, with an object on each line"), lines
    )
    while isinstance(document, dict):
        document, options = _opened(document, options, lines.name), options._replace(key=None)
    if not isinstance(document, list):
        raise DataError(f"{lines.name} holds no list of records; write a list of objects")
    placed = ((_as_object(item), f"{lines.name}, record {i}") for i, item in enumerate(document, 1))
    return _records(placed, options, lines, is_whole=True)


def _opened(document: dict[str, Any], options: Options, file: str) -> object:
    """Take one step toward the list of records."""
    held = {
        key: value for key, value in document.items() if isinstance(value, (list, dict)) and value
    }
    if options.key is None:
        cells = {key: list(v.values()) if isinstance(v, dict) else v for key, v in held.items()}
        is_flat = cells and not any(isinstance(v[0], (list, dict)) for v in cells.values())
        named = [names.plain(name) for name in options.texts if isinstance(name, str)] or names.TEXT
        if any(isinstance(document[key], str) and names.plain(key) in named for key in document):
            return [document]
        if (
            is_flat and len(set(map(len, cells.values()))) == 1
        ):  # Perhaps columns, as pandas writes.
            if any(names.plain(key) in named for key in cells):
                return [dict(zip(cells, row)) for row in zip(*cells.values())]
        if is_flat and all(isinstance(value, list) for value in document.values()):
            return [{"text": texts, "label": label} for label, texts in cells.items()]
        lists = [key for key in held if isinstance(held[key], list)]
        if len(lists or held) == 1:
            return held[(lists or list(held))[0]]
    if options.key not in held:
        keys = ", ".join(map(repr, islice(held or document, 30)))
        raise DataError(
            f"{file}: cannot tell which key holds the records; choose with --key: {keys}"
        )
    return held[options.key]


def _as_object(item: object) -> object:
    if isinstance(item, list):
        return {f"column {number}": cell for number, cell in enumerate(item, 1)}
    return {"text": item} if isinstance(item, str) else item


def _parsed(text: str, lines: Lines, number: int = 0) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        place = lines.place(number or getattr(error, "lineno", 1))
        fix = "write one object on each line, or say --format json" if number else "mend it"
        reason = getattr(error, "msg", "too large or too deep")
        raise DataError(f"{place}: this is not whole JSON ({reason}); {fix}") from None


def _records(
    values: Iterable[Placed], options: Options, lines: Lines, is_whole: bool
) -> Iterator[Record]:
    """Choose among the keys as among a table's columns."""
    objects = map(_checked, values)
    sample = list(islice(objects, 1))
    if not sample:
        return
    # A pipe may be waiting for its answer.
    if options.labelled or lines.stream.seekable() or not options.is_named_by(sample[0][0]):
        sample += islice(objects, SAMPLE)
    keys = list(sample[0][0])
    if not options.is_named_by(keys):  # The first record may be the one that lacks a key.
        keys = [*max(sample, key=lambda placed: len(placed[0]))[0]]
    columns = [[_cell(o[key]) for o, _ in sample if o.get(key) is not None] for key in keys]
    texts, label = choose(keys, columns, options, lines.name)
    label_key = None if label is None else keys[label]
    lines.settled.update(text=[keys[i] for i in texts], label=label_key)
    # A list of texts shares its record's label, if no other record has it. Else it may be tokens.
    tags = [column for key, column in zip(keys, columns) if names.plain(key) in names.LABEL]
    may_list = is_whole and not texts[1:] and any(len(set(tag)) == len(tag) for tag in tags)
    for record, place in chain(sample, objects):
        answer = None if label_key is None else _value(record, label_key, place)
        parts = [_value(record, keys[i], place) for i in texts]
        if may_list and isinstance(parts[0], list):
            groups = [([text], {**record, keys[texts[0]]: text}) for text in parts[0]]
        else:  # Of texts to be joined, one may be missing.
            groups = [([part for part in parts if part is not None] or [None], record)]
        for group, row in groups:
            for part in (part for part in group if not isinstance(part, str)):
                name = " or ".join(repr(keys[i]) for i in texts)
                raise DataError(f"{place}: {name} is {json.dumps(part)[:30]}; write a string")
            yield Record("\n".join(group), answer, place, row.keys(), row.values())


def _checked(placed: Placed) -> tuple[dict[str, Any], str]:
    if not isinstance(placed[0], dict):
        raise DataError(f"{placed[1]}: not a JSON object; write one object for each record")
    return placed


def _cell(value: object) -> str:
    return " ".join(map(str, value[:3])) if isinstance(value, list) else str(value)


def _value(record: dict[str, Any], key: str, place: str) -> Any:
    for name in [key] if key in record else record:
        if names.plain(name) == names.plain(key):
            return record[name]
    raise DataError(f"{place}: there is no {key!r} here; give every record the same keys")
