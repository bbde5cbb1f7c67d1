"""What a column's cells look like. Labels are short and repeat, and texts do not."""

import re
from typing import NamedTuple

Cells = list[str]

WORD = r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|(?<!\S)[^\s\d]*[^\W\d][^\s\d]*(?!\S)"


class TableRow(NamedTuple):
    """The cells of one record. `number` is the line on which it starts."""

    number: int
    cells: Cells
    row: int = 0  # As a spreadsheet counts. A cell of several lines sets it apart from `number`.

    @property
    def filled(self) -> int:
        """How many cells are not blank."""
        return len([cell for cell in self.cells if cell.strip()])


def columns_of(rows: list[TableRow], width: int) -> list[Cells]:
    """The rows' cells, trimmed, by column."""
    return [[row.cells[i].strip() for row in rows if i < len(row.cells)] for i in range(width)]


def size(column: Cells) -> float:
    """The mean length, with a space counted as several letters: it is a sign of prose."""
    sizes = [len(cell.encode("utf-8", "replace")) + 4 * cell.count(" ") for cell in column]
    return sum(sizes) / (len(sizes) or 1)


def words(column: Cells) -> float:
    """The mean number of words with no digit, where a word of Chinese or Thai is two characters."""
    sizes = [len(re.findall(WORD, cell[:200])) for cell in column if cell]
    return sum(sizes) / (len(sizes) or 1)


def is_prose(column: Cells) -> bool:
    """Whether its cells mostly have more than one word."""
    return words(column) >= 1.5


def repeats(column: Cells) -> bool:
    """Whether it has several values, which each come twice or more, on average."""
    return 1 < len(set(column)) <= len(column) / 2


def could_be_labels(column: Cells) -> bool:
    """Labels that all differ are believed only if they are few and short."""
    mostly_different = len(set(column)) > 0.9 * len(column)
    return not mostly_different or (len(column) < 50 and size(column) < 25)


def is_text_beside(texts: Cells, labels: Cells) -> bool:
    """Whether the first column looks like texts, and the second like their labels."""
    if not could_be_labels(labels):
        return False
    if len(set(labels)) != len(set(texts)):
        return len(set(labels)) < len(set(texts)) and size(labels) < 2 * size(texts)
    return size(texts) >= 2 * size(labels)


def are_codes(column: Cells) -> bool:
    """Whether its cells are numbers, dates or addresses."""
    filled = [cell for cell in column if cell]
    codes = [cell for cell in filled if re.search(r"[\d@]|://", cell) and not is_prose([cell])]
    return len(codes) > 0.9 * len(filled)


def are_numbers(column: Cells) -> bool:
    """Whether it holds numbers, and nothing else."""
    return all(map(is_number, filter(None, column))) and any(column)


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with a decimal point or a decimal comma."""
    return bool(re.fullmatch(r"[+-]?\d+([.,]\d+)?", cell))
