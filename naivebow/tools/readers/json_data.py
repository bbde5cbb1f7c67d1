"""JSON as a table: an object on each line, or one whole document."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from naivebow.tools.readers import json_shapes, names
from naivebow.tools.readers.columns import Chosen, choose
from naivebow.tools.readers.json_shapes import MISSING, Unnamed, value_at
from naivebow.tools.readers.lines import MAX_JSON, DataError, Lines, Record
from naivebow.tools.readers.options import SAMPLE, Columns, Options

Placed = tuple[Any, str]  # A value, and its place.


def is_one_document(lines: Lines, options: Options) -> bool:
    """Whether JSON that starts here is one document, and not an object on each line."""
    try:
        first = json.loads("".join(lines.peek(1)))
    except (ValueError, RecursionError):
        return True
    if not isinstance(first, dict):
        return True
    # A pipe may be waiting for its answer, so a second line is looked for only if it must be.
    has_lists = any(isinstance(value, (list, dict)) for value in first.values())
    return has_lists and not json_shapes.is_a_record(first, options) and len(lines.peek(2)) < 2


def read_json_lines(lines: Lines, options: Options) -> Iterator[Record]:
    """An object on each line."""
    values = ((_parsed(line, lines, lines.number), lines.place()) for line in lines if line.strip())
    return _records(values, options, lines, is_whole=False)


def read_json(lines: Lines, options: Options) -> Iterator[Record]:
    """A list of objects, pairs or texts, or an object that `json_shapes` can open."""
    text = lines.rest(MAX_JSON, "write JSON Lines, with an object on each line")
    items = enumerate(json_shapes.records_in(_parsed(text, lines), options, lines.name), 1)
    placed = ((_as_object(item), f"{lines.name}, record {i}") for i, item in items)
    return _records(placed, options, lines, is_whole=True)


def _as_object(item: object) -> object:
    if isinstance(item, list):
        return Unnamed({f"column {number}": cell for number, cell in enumerate(item, 1)})
    return Unnamed(text=item) if isinstance(item, str) else item


def _parsed(text: str, lines: Lines, number: int = 0) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        place = lines.place(number or getattr(error, "lineno", 1))
        fix = "write one whole object on each line" if number else "put it right"
        reason = getattr(error, "msg", "too large or too deep")
        raise DataError(f"{place}: this is not whole JSON ({reason}); {fix}") from None


def _records(
    values: Iterable[Placed], options: Options, lines: Lines, is_whole: bool
) -> Iterator[Record]:
    objects = map(_checked, values)
    sample = list(islice(objects, 1))
    if not sample:
        return
    if isinstance(sample[0][0], Unnamed):
        options = options._replace(trained_on=Columns())
    # A pipe may be waiting for its answer.
    if options.labelled or not lines.is_pipe or not options.is_named_by(_keys(sample, options)):
        sample += islice(objects, SAMPLE)
    keys, chosen, may_list = _chosen(sample, options, lines)
    text_keys = [keys[i] for i in chosen.texts]
    for record, place in chain(sample, objects):
        label = chosen.label([value_at(record, keys[i]) for i in chosen.labels], keys)
        parts = [_value(record, key, place) for key in text_keys]
        if is_whole and may_list and isinstance(parts[0], list):
            for text in parts[0]:
                row = {**record, text_keys[0]: text}
                yield Record(_joined([text], text_keys, place), label, place, row, row.values())
        else:
            yield Record(_joined(parts, text_keys, place), label, place, record, record.values())


def _keys(sample: list[Placed], options: Options) -> list[str]:
    """The records' own keys, then the dotted names that were given and are there."""
    records = [record for record, _ in sample]
    keys = list(records[0])
    if not options.is_named_by(keys):  # The first record may be the one that lacks a key.
        keys = list(max(records, key=len))
    for name in options.remembered.given_names:
        is_there = any(value_at(record, name) not in (MISSING, []) for record in records)
        if is_there and names.plain(name) not in map(names.plain, keys):
            keys.append(name)
    return keys


def _chosen(sample: list[Placed], options: Options, lines: Lines) -> tuple[list[str], Chosen, bool]:
    """The keys; which of them are read; and whether a list in the text's place is texts."""
    keys = _keys(sample, options)
    columns = [_cells([value_at(record, key) for record, _ in sample]) for key in keys]
    try:
        chosen = choose(keys, columns, options, lines.name)
    except DataError as error:
        raise type(error)(f"{error}{_inner_names(sample[0][0], keys)}") from None
    texts, labels = ([keys[i] for i in positions] for positions in chosen[:2])
    lines.note_columns(texts, labels, () if isinstance(sample[0][0], Unnamed) else keys)
    # A list of texts shares its record's label, if no other record has it. Else it may be tokens.
    tags = [column for key, column in zip(keys, columns) if names.plain(key) in names.LABEL]
    may_list = len(texts) == 1 and any(len(set(tag)) == len(tag) for tag in tags)
    return keys, chosen, may_list


def _inner_names(record: dict[str, Any], keys: list[str]) -> str:
    """No rule chooses what is inside an object, but a message lists its names."""
    inner = [name for key, value in record.items() for name in json_shapes.names_in(value, key)]
    inner = [name for name in inner if names.plain(name) not in set(map(names.plain, keys))]
    return f"; inside them are {', '.join(map(repr, inner[:30]))}" if inner else ""


def _cells(values: list[Any]) -> list[str]:
    plain = [v for v in values if v not in (None, MISSING) and not json_shapes.is_nested(v)]
    return [", ".join(map(str, v[:3])) if isinstance(v, list) else str(v) for v in plain]


def _checked(placed: Placed) -> tuple[dict[str, Any], str]:
    if not isinstance(placed[0], dict):
        raise DataError(f"{placed[1]}: not a JSON object; write one object for each record")
    return placed


def _value(record: dict[str, Any], key: str, place: str) -> Any:
    value = value_at(record, key)
    if value is MISSING:
        raise DataError(f"{place}: there is no {key!r} here; give every record the same keys")
    return value


def _joined(parts: list[Any], keys: list[str], place: str) -> str:
    """Of texts to be joined, some may be null."""
    present = [part for part in parts if part is not None] or [None]
    if wrong := [part for part in present if not isinstance(part, str)]:
        name = " or ".join(map(repr, keys))
        raise DataError(f"{place}: {name} is {json.dumps(wrong[0])[:30]}; write a string")
    return "\n".join(map(str, present))
