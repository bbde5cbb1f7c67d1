"""What the lessons need beside their formulas: warnings for slips, printing and unpickling.

A student can pass over this file.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from naivebow.render.table import Table

F = TypeVar("F", bound=Callable[..., Any])


def takes_tokens(function: F) -> F:
    """Warn if it is given a str, which Python takes for a list of single characters."""

    @wraps(function)
    def checked(*arguments: Any, **named: Any) -> Any:
        for value in (*arguments, *named.values()):
            if isinstance(value, str):
                problem = "got a str, so each character is a term; tokenize it first"
                warnings.warn(problem, stacklevel=2)
        return function(*arguments, **named)

    return cast(F, checked)


def check_vector(vector: object) -> None:
    """Refuse a list or an array, or a text, in place of a sparse vector."""
    if not hasattr(vector, "items"):
        raise ValueError(
            "a vector is a dict from term to number; for a list of numbers, pass "
            "naivebow.bow.sparse(values, vocabulary), and for tokens, bag_of_words(tokens)"
        )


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


class ShownAsTable:
    """Printing `Counts` or a model draws its table. A notebook shows the same table as HTML."""

    def __repr__(self) -> str:
        return str(_table_of(self))

    def _repr_html_(self) -> str:
        return _table_of(self)._repr_html_()


def restore_pickled_model(model: object, state: dict[str, Any]) -> None:
    """A lesson's model is unpickled without the engine, so its older forms are read here."""
    old_names = {"priors": "given_priors", "_priors": "given_priors"}
    vars(model).update({old_names.get(name, name): value for name, value in state.items()})
    if "biases" in state:  # NBSVM once kept its weights in its counts.
        vars(model).setdefault("weights", state["counts"].terms)


def _table_of(shown: Any) -> Table:
    from naivebow.render.matrices import class_table  # Only printing needs it.

    return class_table(shown.counts, shown) if hasattr(shown, "counts") else class_table(shown)
