"""Settle, from a table's first rows, whether it has a header and which columns to read.

Flags decide first, then names, then the cells: labels are short and repeat, and texts do not.
Where none settles it, the user is asked, since a wrong guess would train a useless model.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple, Union

from . import names
from .lines import DataError, warn

Column = Union[str, int]  # A name, or a number from 1.

SAMPLE = 200  # Rows. Enough to tell labels from texts.
TITLE_ROWS = 20  # How far down a header may be.


class Options(NamedTuple):
    """What the user said about the data."""

    texts: Sequence[Column] = ()
    label: Column | None = None
    header: bool | None = None
    encoding: str = "utf-8"
    format: str | None = None
    separator: str | None = None
    quote: str | None = None
    key: str | None = None
    labelled: bool = True  # Whether labels are needed at all.
    blank_lines: bool = False  # Whether a blank line in a table is a record.

    @property
    def is_table(self) -> bool:
        """Whether a flag was given that only a table can use."""
        return any([self.texts, self.label, self.header, self.separator, self.quote])

    def is_named_by(self, cells: Iterable[str]) -> bool:
        """Whether these cells name every column that is needed."""
        found = set(map(names.plain, cells))
        texts: Sequence[Column | None] = self.texts or [None]
        needs = [(text, names.TEXT) for text in texts] + [(self.label, names.LABEL)] * self.labelled
        return all(
            names.plain(given) in found if isinstance(given, str) else not found.isdisjoint(usual)
            for given, usual in needs
        )


class TableRow(NamedTuple):
    """The cells of one record, and the line on which it starts."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many cells are not blank."""
        return sum(bool(cell.strip()) for cell in self.cells)


def find_header(sample: list[TableRow], options: Options, width: int, file: str) -> int | None:
    """The header's position among the first rows that are not blank."""
    if options.header is False:
        return None
    rows = sample[:TITLE_ROWS]
    for position, row in enumerate(rows):
        is_first = not position and row.filled >= min(width, 2) and options.is_named_by(row.cells)
        if is_first or options._replace(labelled=True).is_named_by(row.cells):
            if options.header or _is_unique(row, sample):
                return position
    # A title fills one cell, or has fewer cells than the table.
    position = next(
        (i for i, r in enumerate(rows) if r.filled > 1 and len(r.cells) >= width - 1), 0
    )
    is_header = options.header or _stands_apart(sample[position:], options, width, file)
    return position if is_header else None


def _is_unique(row: TableRow, sample: list[TableRow]) -> bool:
    """A label such as "review" comes again below, among other texts. A column's name does not."""
    others = [other.cells for other in sample if other.cells != row.cells]
    return not any(
        cell.strip() and cell.strip() == below.strip() and names.plain(cell) not in names.TEXT
        for cells in others
        for cell, below in zip(row.cells, cells)
    )


def _stands_apart(sample: list[TableRow], options: Options, width: int, file: str) -> bool:
    """Whether the first row is unlike the cells below it, as a header with unusual names is."""
    first, columns = [cell.strip() for cell in sample[0].cells], columns_of(sample[1:], width)
    pairs = [(cell, column) for cell, column in zip(first, columns) if cell and any(column)]
    given = [names.plain(name) for name in (*options.texts, options.label) if isinstance(name, str)]
    if len(pairs) > 1 and [cell for cell, _ in pairs] == list(map(str, range(len(pairs)))):
        return True  # The names that pandas gives to columns that have none.
    if any(cell in column for cell, column in pairs):
        return False
    if any(names.is_usual(cell) or names.plain(cell) in given for cell in first):
        return True
    if any(map(is_number, first)) or not pairs:
        return False
    if any(_are_numbers(column) for _, column in pairs):
        return True
    if all(any(names.contains(c, usual) for c in first) for usual in (names.TEXT, names.LABEL)):
        return True
    if all(re.fullmatch(r"[\w.-]{1,30}", cell) for cell, _ in pairs):
        if any(len(column) > 1 and _size(column) > 2.5 * _size([cell]) for cell, column in pairs):
            return True
    could_be_names = all(len(cell) <= 40 and cell[-1] not in ".!?。！？" for cell, _ in pairs)
    if could_be_names and any(len(set(column)) * 2.5 <= len(column) for _, column in pairs):
        raise DataError(
            f"{file}, line {sample[0].number}: cannot tell whether {first} is a header, since "
            "its label does not come again; say --header or --no-header"
        )
    return False


def choose(
    titles: Sequence[str], columns: list[list[str]], options: Options, file: str
) -> tuple[list[int], int | None]:
    """The positions of the texts and of the label. `titles` is empty if there is no header."""
    plain = [names.plain(title) for title in titles] or ["?"] * len(columns)

    def ask(problem: str) -> DataError:
        shown = titles or [column[0] if column else "" for column in columns]
        listing = ", ".join(f"{i}={title[:30]!r}" for i, title in enumerate(shown[:30], 1))
        flags = "--text and --label" if options.labelled else "--text"
        return DataError(f"{file}: {problem}; choose with {flags}, from the columns {listing}")

    def flagged(given: Column) -> int:
        found = [i for i, name in enumerate(plain) if name == names.plain(str(given))]
        found = [given - 1] * (1 <= given <= len(columns)) if isinstance(given, int) else found
        if len(found) != 1:
            raise ask(f"there is {'more than one' if found else 'no'} column {given!r}")
        return found[0]

    def only(role: str, *choices: list[int]) -> int:
        """The first of these lists that names any column must name just one."""
        found = next(filter(None, choices), [])
        if len(found) != 1:
            raise ask(f"cannot tell which column is the {role}")
        return found[0]

    def named(usual: frozenset[str], among: list[int]) -> list[int]:
        partly = [i for i in among if i in free and titles and names.contains(titles[i], usual)]
        return [i for i in among if plain[i] in usual] or partly

    texts = list(map(flagged, options.texts))
    label = None if options.label is None else flagged(options.label)
    free = [
        i for i, column in enumerate(columns) if any(column) and not _is_index(plain[i], columns, i)
    ]
    if not texts:
        among = [i for i in range(len(columns)) if i != label and plain[i] not in names.LABEL]
        if any(_words(columns[i]) >= 1.5 for i in among):
            # Beside prose, numbers, dates and addresses are not the text, whatever their name.
            among = [i for i in among if not _are_codes(columns[i])]
        wordy = [i for i in among if i in free and not _are_numbers(columns[i])]
        pairs = permutations(wordy) if len(wordy) == 2 == len(free) else ()
        beside = [a for a, b in pairs if _is_text_beside(columns[a], columns[b])]
        exactly = [i for i in among if plain[i] in names.TEXT]
        texts = [only("text", exactly, beside[:1], named(names.TEXT, wordy), wordy)]
    if options.labelled and label is None:
        among = [i for i in range(len(columns)) if i not in texts]
        rest = [i for i in among if i in free]
        repeating = [i for i in rest if 1 < len(set(columns[i])) <= len(columns[i]) / 2]
        label = only("label", named(names.LABEL, among), repeating, rest)
        longest = max(25, *(_size(columns[i]) for i in texts))
        is_short = len(columns[label]) < 20 or _size(columns[label]) <= longest
        if not (_could_be_labels(columns[label]) or (plain[label] in names.LABEL and is_short)):
            raise ask(f"column {label + 1} holds texts, not labels")
    if label in texts:
        raise ask("the text and the label cannot be the same column")
    if not options.texts:
        _name_other_readings(titles, columns, texts[0], label, file)
    return texts, label


def _name_other_readings(
    titles: Sequence[str], columns: list[list[str]], text: int, label: int | None, file: str
) -> None:
    called = [repr(title) for title in titles] or [str(i + 1) for i in range(len(columns))]
    others = [
        called[i]
        for i, column in enumerate(columns)
        if i not in (text, label) and not (titles and names.plain(titles[i]) in names.LABEL)
        if _words(column) >= 2.5 or (titles and names.plain(titles[i]) in names.SECOND_TEXT)
    ]
    if others:
        flags = f"choose with --text, or join them: --text {others[0]} --text {called[text]}"
        warn(file, f"read {called[text]} as the text, and not {' or '.join(others[:5])}; {flags}")
    elif len(columns[text]) > 3 and re.fullmatch(r"[\d\s:/.,+-]+", "".join(columns[text])):
        warn(file, f"the text column {called[text]} holds numbers, not words; choose with --text")


def columns_of(rows: list[TableRow], width: int) -> list[list[str]]:
    """The rows' cells, trimmed, by column."""
    return [[row.cells[i].strip() for row in rows if i < len(row.cells)] for i in range(width)]


def _is_index(name: str, columns: list[list[str]], position: int) -> bool:
    column = columns[position]
    numbered = all(cell.isdigit() for cell in column) and len(set(column)) == len(column)
    return name in names.INDEX or (name == "?" and numbered and position == 0 and len(columns) > 2)


def _is_text_beside(texts: list[str], labels: list[str]) -> bool:
    if not _could_be_labels(labels):
        return False
    if len(set(labels)) != len(set(texts)):
        return len(set(labels)) < len(set(texts)) and _size(labels) < 2 * _size(texts)
    return _size(texts) >= 2 * _size(labels)


def _could_be_labels(column: list[str]) -> bool:
    mostly_different = len(set(column)) > 0.9 * len(column)
    return not mostly_different or (len(column) < 50 and _size(column) < 25)


def _size(column: list[str]) -> float:
    """The mean length, with a space counted as several letters: it is a sign of prose."""
    sizes = [len(cell.encode("utf-8", "replace")) + 4 * cell.count(" ") for cell in column]
    return sum(sizes) / (len(sizes) or 1)


def _words(column: list[str]) -> float:
    """The mean number of words with no digit, where a word of Chinese or Thai is two characters."""
    word = r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|(?<!\S)[^\s\d]*[^\W\d][^\s\d]*(?!\S)"
    sizes = [len(re.findall(word, cell[:200])) for cell in column if cell]
    return sum(sizes) / (len(sizes) or 1)


def _are_codes(column: list[str]) -> bool:
    codes = [cell for cell in column if re.search(r"[\d@]|://", cell) and _words([cell]) < 1.5]
    return len(codes) > 0.9 * sum(map(bool, column))


def _are_numbers(column: list[str]) -> bool:
    return all(map(is_number, filter(None, column))) and any(column)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with a decimal point or a decimal comma."""
    return bool(re.fullmatch(r"[+-]?\d+([.,]\d+)?", cell))
