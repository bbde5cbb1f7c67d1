"""Catch a student's common slips, so that the lessons can be only their formulas."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def takes_tokens(function: F) -> F:
    """Warn if it is given a str, which Python takes for a list of single characters."""

    @wraps(function)
    def checked(*arguments: Any, **named: Any) -> Any:
        for value in (*arguments, *named.values()):
            if isinstance(value, str):
                warnings.warn(
                    "got a str, so each character is a term; tokenize it first", stacklevel=2
                )
        return function(*arguments, **named)

    return cast(F, checked)


def check_vector(vector: object) -> None:
    """Refuse a list of numbers, or a text, in place of a sparse vector."""
    if isinstance(vector, (list, str)):
        raise ValueError("a vector is a dict; pass bag_of_words(tokens), without dense(...)")


def as_ratio(value: tuple[float, float]) -> tuple[float, float]:
    """Refuse a ratio that is already divided.

    >>> as_ratio(0.5)
    Traceback (most recent call last):
    ValueError: a variant must give (numerator, denominator), such as (1, 2); got 0.5
    """
    try:
        numerator, denominator = value
    except (TypeError, ValueError):
        raise ValueError(
            f"a variant must give (numerator, denominator), such as (1, 2); got {value!r}"
        ) from None
    return numerator, denominator
