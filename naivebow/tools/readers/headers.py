"""Does a table have a header, and in which row?

A row that has all the needed names is one. Failing that, the first whole row is put to the rules,
and the first rule that is sure decides.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Optional

from naivebow.tools.readers import cells, names
from naivebow.tools.readers.cells import Cells, TableRow, columns_of
from naivebow.tools.readers.delimited import first_rows
from naivebow.tools.readers.lines import DataError, Lines
from naivebow.tools.readers.options import SAMPLE, Options

Tops = list[tuple[str, Cells]]  # Each column's first cell, and the cells below it.
Rule = Callable[[Tops], Optional[bool]]  # True for a header, False for data, None if unsure.

MAX_NOTICES = 10_000  # Lines above a header whose columns the user or the model names.
MAX_TITLE_ROWS = 20  # Rows above a header whose names are not known.
MAX_HEADER_LINES = 10  # A quoted name may have several.
NAME = r"[\w.-]{1,30}"


def _example(*lines: str) -> Tops:
    return [(top, list(rest)) for top, *rest in zip(*(line.split(",") for line in lines))]


def numbered_by_pandas(tops: Tops) -> bool | None:
    """
    >>> numbered_by_pandas(_example("0,1", "warm tea,0", "cold milk,1"))
    True
    """
    numbers = [top for top, below in tops if any(below)]
    return (len(numbers) > 1 and numbers == list(map(str, range(len(numbers))))) or None


def names_the_prose(tops: Tops) -> bool | None:
    """A usual name for texts stands over texts, even if a label is the other column's name.

    >>> names_the_prose(_example("message,spam", "see you,ham", "win now,spam"))
    True
    """
    over_prose = [top for top, below in tops if cells.is_prose(below) and top not in below]
    are_short = all(len(top) <= 30 for top, _ in tops)
    return (are_short and any(names.plain(top) in names.TEXT for top in over_prose)) or None


def comes_again(tops: Tops) -> bool | None:
    """
    >>> comes_again(_example("a fine film,review", "a dull book,review"))
    False
    """
    return False if any(top in below for top, below in tops) else None


def has_a_usual_name(tops: Tops) -> bool | None:
    """
    >>> has_a_usual_name(_example("Nachricht,label", "hallo,ham"))
    True
    """
    return any(names.is_usual(top) for top, _ in tops) or None


def has_a_number(tops: Tops) -> bool | None:
    """
    >>> has_a_number(_example("superb,5", "dull,1"))
    False
    """
    return False if any(cells.is_number(top) for top, _ in tops) else None


def stands_over_numbers(tops: Tops) -> bool | None:
    """
    >>> stands_over_numbers(_example("Meinung,Sterne", "gut,5"))
    True
    """
    return any(cells.are_numbers(below) for _, below in tops) or None


def has_both_names_in_part(tops: Tops) -> bool | None:
    """
    >>> has_both_names_in_part(_example("Customer Comment,Sentiment Score", "fine,good"))
    True
    """
    kinds = names.TEXT, names.LABEL
    return all(any(names.contains(top, usual) for top, _ in tops) for usual in kinds) or None


def is_words_over_sentences(tops: Tops) -> bool | None:
    """Each cell is one word. Below one are far longer cells; or prose, and capitals only here.

    >>> is_words_over_sentences(_example("v1,v2", "ham,see you soon", "spam,win it now"))
    True
    >>> is_words_over_sentences(_example("Feedback,Team", "slow mail,bad", "kind staff,good"))
    True
    """
    filled = [(top, below) for top, below in tops if any(below)]
    if not filled or not all(re.fullmatch(NAME, top) for top, _ in filled):
        return None
    if any(len(below) > 1 and cells.size(below) > 2.5 * cells.size([top]) for top, below in filled):
        return True
    has_prose = any(cells.is_prose(below) for _, below in filled)
    are_lower = any("".join(below).islower() and not cells.is_prose(below) for _, below in filled)
    return (has_prose and are_lower and all(top[0].isupper() for top, _ in filled)) or None


RULES: list[Rule] = [
    numbered_by_pandas,
    names_the_prose,
    comes_again,
    has_a_usual_name,
    has_a_number,
    stands_over_numbers,
    has_both_names_in_part,
    is_words_over_sentences,
]


def lines_above_header(lines: Lines, options: Options) -> list[str]:
    """The lines that stand before the first row that has the columns' names. They are taken."""
    counts = [1, lines.at_hand(SAMPLE)]
    if options.given_names or (options.remembered.given_names and not lines.is_pipe):
        counts.append(MAX_NOTICES)
    for count in counts if options.header is not False else ():
        ahead = lines.peek(count)
        # A notice may be just a column's name, so a row of one cell is the second choice.
        for fewest in (2, 1) if count > 1 else (2,):
            for start in range(len(ahead)):
                rows = first_rows(ahead[start : start + MAX_HEADER_LINES], options)
                if any(_has_the_names(row, options, fewest) for row in rows):
                    return lines.skip(start)
    return []


def _has_the_names(row: Cells, options: Options, fewest: int) -> bool:
    found = {names.plain(cell) for cell in row if cell.strip()}
    given = set(map(names.plain, options.given_names or options.remembered.given_names))
    is_named = bool(given and given <= found) or options._replace(labelled=True).is_named_by(row)
    return is_named and len(found) >= fewest


def find_header(sample: list[TableRow], options: Options, width: int, file: str) -> int | None:
    """The header's position among the first rows that are not blank."""
    if options.header is False:
        return None
    is_promised, first = bool(options.header or options.given_names), sample[0]
    is_named = _has_the_names(first.cells, options, 1) or options.is_named_by(first.cells)
    if is_named and first.filled >= min(width, 2) and (is_promised or _is_unique(first, sample)):
        return 0
    # A title fills one cell, or has fewer cells than the table.
    whole = (i for i, row in enumerate(sample) if row.filled > 1 and len(row.cells) >= width - 1)
    position = next(whole, 0)
    if position > MAX_TITLE_ROWS:
        position = 0
    return position if is_promised or _by_the_rules(sample[position:], width, file) else None


def _is_unique(row: TableRow, sample: list[TableRow]) -> bool:
    """A label such as "review" comes again below, among other texts. A column's name does not."""
    others = [other.cells for other in sample if other.cells != row.cells]
    return not any(
        cell.strip() and cell.strip() == below.strip() and names.plain(cell) not in names.TEXT
        for other in others
        for cell, below in zip(row.cells, other)
    )


def _by_the_rules(sample: list[TableRow], width: int, file: str) -> bool:
    first = [cell.strip() for cell in sample[0].cells]
    tops = [(top, below) for top, below in zip(first, columns_of(sample[1:], width)) if top]
    for rule in RULES:
        if (verdict := rule(tops)) is not None:
            return verdict
    could_be_names = all(len(top) <= 40 and top[-1] not in ".!?。！？" for top, _ in tops)
    has_labels = any(any(below) and len(set(below)) * 2.5 <= len(below) for _, below in tops)
    if could_be_names and has_labels and len(tops) >= min(width, 2):
        raise DataError(
            f"{file}, line {sample[0].number}: cannot tell whether {first} is a header, since "
            "its label does not come again; say --header or --no-header"
        )
    return False


def is_another_header(titles: Cells, rows: list[TableRow], label: int | None) -> bool:
    """Whether the first of these rows is a survey's questions, or its codes, under its header.

    >>> rows = [TableRow(2, ["Happy?", "Why?"]), TableRow(3, ["no", "slow delivery"])]
    >>> is_another_header(["Q1", "Q2"], rows, label=0)
    True
    """
    if len(rows) < 2 or len(titles) < 2:
        return False
    tops = list(zip(titles, map(str.strip, rows[0].cells), columns_of(rows[1:], len(titles))))
    if any(top in below for _, top, below in tops if top) or rows[0].cells == titles:
        return False
    if label is not None and label < len(tops) and tops[label][1].endswith(("?", "？")):
        return not any(cell.endswith(("?", "？")) for cell in tops[label][2])
    is_coded = all(top.startswith('{"ImportId"') for _, top, _ in tops)
    named = [title for i, (title, top, _) in enumerate(tops) if i != label and title == top != ""]
    return is_coded or (len(titles) > 2 and any(not names.is_usual(title) for title in named))
