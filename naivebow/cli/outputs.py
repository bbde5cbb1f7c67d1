"""The files that a command writes: checked before any work, and written all or nothing."""

from __future__ import annotations

import csv
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Callable

from ..bayes.counts import Label
from ..classifier import TextClassifier
from ..readers.lines import STANDARD_INPUT, Record
from ..store.atomic import write_atomically
from ..store.locking import fingerprint, locked
from .console import abandon_output, message


def check_output(output: str, inputs: Iterable[str]) -> None:
    """Refuse an output that cannot be written, or would destroy an input."""
    target = os.path.realpath(output)
    if os.path.isdir(target) or not os.path.isdir(os.path.dirname(target)):
        raise ValueError(f"cannot write {output}; name a file in a folder that exists")
    if os.path.isfile(target) and not (
        os.access(target, os.W_OK) and os.stat(target).st_mode & 0o222
    ):
        raise ValueError(
            f"{output} is read-only, so it is left alone; make it writable, or copy it"
        )
    for path in inputs:
        inside = os.path.isdir(path) and target.startswith(os.path.join(os.path.realpath(path), ""))
        same = False
        with suppress(OSError):
            source = os.fstat(0) if path == STANDARD_INPUT else os.stat(path)
            same = os.path.isfile(target) and os.path.samestat(source, os.stat(target))
        if same or inside:
            raise ValueError(
                f"writing {output} would overwrite or join the input; name another file"
            )


@contextmanager
def changing(path: str) -> Iterator[Callable[[TextClassifier], None]]:
    """Hold a model file for the length of a command, and give the function that saves it."""
    with locked(path, lambda: message(f"waiting for another command to finish with {path}")):
        before = fingerprint(path)

        def save(model: TextClassifier) -> None:
            if fingerprint(path) != before:
                raise ValueError(
                    f"{path} was changed meanwhile, so it is left alone; run this again"
                )
            model.save(path)

        yield save


@contextmanager
def reporting_on(path: str) -> Iterator[None]:
    """The file has been written, so the status must be 0, whatever becomes of the report."""
    try:
        yield
        sys.stdout.flush()
    except (OSError, KeyboardInterrupt) as error:
        abandon_output()
        if not isinstance(error, BrokenPipeError):
            message(f"warning: {path} was written, but the report was cut short: {error}")


def write_table(
    path: str, answers: Iterable[tuple[Record, list[tuple[Label, float]]]], separator: str
) -> None:
    """Write each record's row with its labels and their probabilities, as Excel can open it."""
    columns: dict[tuple[str, int], None] = {}  # A title, and how many like it came before.
    rows = []
    for record, ranked in answers:
        titles, cells = list(record.titles), list(record.cells)
        keys = [(title, titles[:i].count(title)) for i, title in enumerate(titles)]
        columns.update(dict.fromkeys(keys))
        rows.append(
            (dict(zip(keys, cells)), [x for label, p in ranked for x in (label, f"{p:.6f}")])
        )
    ranks = ["", *(f"_{rank}" for rank in range(2, len(rows[0][1]) // 2 + 1))] if rows else [""]
    added = [name + rank for rank in ranks for name in ("label", "probability")]
    while {title.casefold() for title, _ in columns}.intersection(added):
        added = [f"predicted_{name}" for name in added]
    content = io.StringIO()
    writer = csv.writer(content, delimiter=separator)
    writer.writerow(map(_inert, [*(title for title, _ in columns), *added]))
    writer.writerows(map(_inert, [*map(row.get, columns), *answer]) for row, answer in rows)
    # Without the byte-order mark, Excel would not take it for UTF-8.
    write_atomically(path, content.getvalue().encode("utf-8-sig", "backslashreplace"))


def _inert(value: object) -> str:
    """A cell that starts like a formula gets the apostrophe that tells a spreadsheet it is text."""
    is_plain = isinstance(value, str) or value is None or isinstance(value, bool)
    text = (
        str("" if value is None else value) if is_plain else json.dumps(value, ensure_ascii=False)
    )
    is_formula = re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", text) and not re.fullmatch(
        r"[+-]?[\d.,]+", text
    )
    return "'" * bool(is_formula) + text.replace("\0", "\ufffd")
