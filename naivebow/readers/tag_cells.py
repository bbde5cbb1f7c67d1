"""Several tags in one cell, as people and programs write them."""

from __future__ import annotations

import re

from . import cells
from .cells import Cells

BETWEEN = r"[,;|\n，；、]"
QUOTED = r"""'([^']*)'|"([^"]*)\""""
ADVICE = "train with --tags if a text can have several tags, or none"


def split(cell: str) -> list[str]:
    """
    >>> split("late delivery, billing;"), split("['a, b', 'c']"), split("[6, 9]"), split(" ")
    (['late delivery', 'billing'], ['a, b', 'c'], ['6', '9'], [])
    """
    cell = cell.strip()
    is_a_list = re.fullmatch(r"\[[^][]*\]|\{[^{}]*\}", cell)  # As pandas or PostgreSQL writes it.
    if is_a_list and re.match(QUOTED, cell[1:].lstrip()):
        parts = [single or double for single, double in re.findall(QUOTED, cell)]
    else:
        parts = re.split(BETWEEN, cell[1:-1] if is_a_list else cell)
    return [part.strip() for part in parts if part.strip()]


def are_tag_lists(column: Cells) -> bool:
    """Whether some cells hold several short parts, which come again in other cells.

    >>> are_tag_lists(["a, b", "b, c", "", "a"]), are_tag_lists(["late, again", "so, why"])
    (True, False)
    """
    lists = list(map(split, column))
    parts = [part for own in lists for part in own]
    come_again = len(set(parts)) <= 0.8 * len(parts) and len(set(parts)) > 1
    return any(len(own) > 1 for own in lists) and come_again and cells.size(parts) < 25
