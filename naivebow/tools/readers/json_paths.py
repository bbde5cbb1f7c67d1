"""Dotted names, such as fields.summary, which reach into a JSON record."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from naivebow.tools.readers.names import plain

MISSING: Any = object()
DEEPEST = 8  # Of the names that a message lists.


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
    elif name.count(".") < DEEPEST:
        for key, inner in (value[0] if isinstance(value, list) else value).items():
            yield from names_in(inner, f"{name}.{key}")
