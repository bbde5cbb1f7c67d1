"""Which column is the text, and which the label?

A flag decides, or else the first rule that names any column. If that names several, or no rule
names one, the user is asked: a wrong guess would train a useless model.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

from naivebow.tools.readers import cells, names, tag_cells
from naivebow.tools.readers.cells import Cells
from naivebow.tools.readers.lines import DataError, NoLabelsError, warn
from naivebow.tools.readers.options import Column, Options

MAX_LISTED = 30


class Sampled(NamedTuple):
    """A column's first cells. With no header, its title is None."""

    title: str | None
    cells: Cells
    position: int = 0

    @property
    def name(self) -> str | None:
        """The title, without its letter case."""
        return self.title and names.plain(self.title)

    @property
    def called(self) -> str:
        """As a flag would name it."""
        return repr(self.title) if self.title else str(self.position + 1)

    def __repr__(self) -> str:
        return self.called


Rule = Callable[[list[Sampled]], list[Sampled]]


def _example(*lines: str) -> list[Sampled]:
    """A table with a header, for the examples below."""
    columns = zip(*(line.split(",") for line in lines))
    return [Sampled(title, list(rest), i) for i, (title, *rest) in enumerate(columns)]


# The text


def named_as_text(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> named_as_text(_example("user,Message", "Ann Lee,hi"))
    ['Message']
    """
    return [column for column in columns if column.name in names.TEXT]


def beside_labels(columns: list[Sampled]) -> list[Sampled]:
    """There are just two columns, and the other looks like labels.

    >>> beside_labels(_example("v1,v2", "ham,see you", "ham,at noon"))
    ['v2']
    """
    if len(columns) != 2 or any(cells.are_numbers(column.cells) for column in columns):
        return []
    return [a for a, b in permutations(columns) if cells.is_text_beside(a.cells, b.cells)][:1]


def partly_named_as_text(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> partly_named_as_text(_example("user,reviewText,review_id", "Ann,fine,7"))
    ['reviewText']
    """
    return [c for c in with_words(columns) if names.contains(c.title or "", names.TEXT)]


def named_as_a_subject(columns: list[Sampled]) -> list[Sampled]:
    """No other column has more words.

    >>> named_as_a_subject(_example("Summary,Type,Status", "cannot log in,Bug,Done"))
    ['Summary']
    """
    wordiest = max(columns, key=lambda column: cells.words(column.cells), default=None)
    return [column for column in columns if column is wordiest and column.name in names.SECOND_TEXT]


def with_words(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> with_words(_example("stars,Meinung", "5,gut"))
    ['Meinung']
    """
    return [column for column in columns if not cells.are_numbers(column.cells)]


TEXT_RULES: list[Rule] = [
    named_as_text,
    beside_labels,
    partly_named_as_text,
    named_as_a_subject,
    with_words,
]


# The label


def named_as_label(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> named_as_label(_example("day,Category", "Monday,news"))
    ['Category']
    """
    return [column for column in columns if column.name in names.LABEL]


def partly_named_as_label(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> partly_named_as_label(_example("day,airline_sentiment", "Monday,good"))
    ['airline_sentiment']
    """
    return [c for c in columns if any(c.cells) and names.contains(c.title or "", names.LABEL)]


def repeating(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> repeating(_example("user,team", "Ann,a", "Bo,b", "Cy,a", "Di,b"))
    ['team']
    """
    return [column for column in columns if cells.repeats(column.cells)]


def left_over(columns: list[Sampled]) -> list[Sampled]:
    """
    >>> left_over(_example("notes,team", ",a"))
    ['team']
    """
    return [column for column in columns if any(column.cells)]


LABEL_RULES: list[Rule] = [named_as_label, partly_named_as_label, repeating, left_over]


class Chosen(NamedTuple):
    """The positions of the texts and of the labels."""

    texts: list[int]
    labels: list[int]
    are_marks: bool  # Whether each label's column says yes or no to the tag that is its name.

    def label(self, values: Sequence[object], titles: Sequence[str]) -> object:
        """A row's label, from its values in those columns."""
        if self.are_marks:
            return {titles[i]: value for i, value in zip(self.labels, values)}
        return values[0] if values else None


def choose(titles: Sequence[str], sample: list[Cells], options: Options, file: str) -> Chosen:
    """`titles` is empty if there is no header."""
    columns = [Sampled(titles[i] if titles else None, values, i) for i, values in enumerate(sample)]
    try:
        options = _as_trained(columns, options) if titles else options
        texts, labels = _chosen(columns, options)
    except _Unsure as problem:
        has_none = isinstance(problem, _NoLabel) and not _marks(columns)
        error = NoLabelsError if has_none else DataError
        raise error(f"{file}: {problem}; {_choices(columns, options)}") from None
    for doubt in _doubts(_free(columns, texts + labels), texts, labels, options):
        warn(file, doubt)
    if labels[1:] and not titles:
        raise DataError(f"{file}: the tags' columns have no names; add a header")
    are_marks = options.tags and bool(labels[1:] or _marks(labels))
    return Chosen([c.position for c in texts], [c.position for c in labels], are_marks)


def _as_trained(columns: list[Sampled], options: Options) -> Options:
    """The model's own columns stand in for the flags that were not given."""
    found, remembered = {column.name for column in columns}, options.remembered

    def wanted(
        role: str, given: Sequence[Column], known: Sequence[Column], usual: frozenset[str]
    ) -> Sequence[Column]:
        missing = [name for name in known if names.plain(str(name)) not in found]
        if given or not missing:
            return known
        # The user never chose it, so another usual name is the same column.
        has_a_usual_name = found & usual and names.plain(str(known[0])) in usual
        if role not in options.trained_on.flagged and has_a_usual_name:
            return ()
        trained = " + ".join(map(repr, known))
        raise _Unsure(f"there is no column {missing[0]!r}, and the model was trained on {trained}")

    return options._replace(
        texts=wanted("text", options.texts, remembered.texts, names.TEXT),
        labels=wanted("label", options.labels, remembered.labels, names.LABEL_OR_TAGS),
    )


def _chosen(columns: list[Sampled], options: Options) -> tuple[list[Sampled], list[Sampled]]:
    """The flags come first, and the rules fill in the rest."""
    texts = [_flagged(columns, given) for given in options.texts]
    labels = [_flagged(columns, given) for given in options.labels]
    if options.tags and not labels:
        labels = _tags(_free(columns, texts))
    texts = texts or [_text(_free(columns, labels))]
    if options.labelled and not labels:
        labels = [_label(_free(columns, texts), texts)]
    if any(label in texts for label in labels):
        raise _Unsure("the text and the label cannot be the same column")
    return texts, labels


def _marks(columns: list[Sampled]) -> list[Sampled]:
    """The columns that are named for a tag, and say yes or no to it."""
    named = [c for c in columns if c.name and c.name not in names.LABEL_OR_TAGS | names.INDEX]
    return [column for column in named if tag_cells.are_marks(column.cells)]


def _free(columns: list[Sampled], taken: list[Sampled]) -> list[Sampled]:
    return [c for c in columns if c not in taken and not _is_index(c, len(columns))]


class _Unsure(Exception):
    pass


class _NoLabel(_Unsure):
    pass


def _flagged(columns: list[Sampled], given: Column) -> Sampled:
    if isinstance(given, int):
        found = [column for column in columns if column.position + 1 == given]
    else:
        found = [column for column in columns if column.name == names.plain(given)]
    if len(found) != 1:
        raise _Unsure(f"there is {'more than one' if found else 'no'} column {given!r}")
    return found[0]


def _is_index(column: Sampled, width: int) -> bool:
    if column.title is not None:
        return column.name in names.INDEX
    all_differ = len(set(column.cells)) == len(column.cells)
    return all(map(str.isdigit, column.cells)) and all_differ and column.position == 0 and width > 2


def _by_the_rules(rules: list[Rule], columns: list[Sampled], role: str) -> Sampled:
    found = next(filter(None, (rule(columns) for rule in rules)), [])
    if len(found) != 1:
        error = _NoLabel if role == "label" and not found else _Unsure
        raise error(f"cannot tell which column is the {role}")
    return found[0]


def _text(free: list[Sampled]) -> Sampled:
    possible = [column for column in free if column.name not in names.LABEL]
    filled = [column for column in possible if any(column.cells)]
    if any(cells.is_prose(column.cells) for column in filled):
        # Beside prose, numbers, dates and addresses are not the text, whatever their name.
        filled = [column for column in filled if not cells.are_codes(column.cells)]
    elif empty := [column for column in named_as_text(possible) if column not in filled]:
        if not named_as_text(filled) and not named_as_a_subject(filled):
            return empty[0]  # Nothing else could be the text. A warning says that this is empty.
    return _by_the_rules(TEXT_RULES, filled, "text")


def _label(free: list[Sampled], texts: list[Sampled]) -> Sampled:
    if free and not left_over(free) and not named_as_label(free):
        raise _NoLabel(f"column {free[0]} is empty, so the texts or the labels are missing")
    label = _by_the_rules(LABEL_RULES, free, "label")
    filled = list(filter(None, label.cells))
    longest = max(25, *(cells.size(text.cells) for text in texts))
    is_short = len(filled) < 20 or cells.size(filled) <= longest
    if not (cells.could_be_labels(filled) or (label.name in names.LABEL and is_short)):
        raise _NoLabel(f"column {label.position + 1} holds texts, not labels")
    return label


def _tags(free: list[Sampled]) -> list[Sampled]:
    """A column that shows no sign of tags may still hold one label for each text."""
    named = [column for column in free if column.name in names.TAGS]
    others = [column for column in free if column.name not in names.TEXT]
    found = named or [column for column in others if tag_cells.are_tag_lists(column.cells)]
    if len(found) > 1 or (not found and not named_as_label(free) and _marks(free)):
        raise _Unsure("cannot tell which column has the tags")
    return found


def _choices(columns: list[Sampled], options: Options) -> str:
    shown = ["".join(c.cells[:1])[:30] if c.title is None else c.title[:80] for c in columns]
    listing = ", ".join(f"{i}={title!r}" for i, title in enumerate(shown[:MAX_LISTED], 1))
    if not options.labelled:
        return f"choose with --text, from the columns {listing}"
    return f"choose with --text and --label, from the columns {listing}{_on_tags(columns, options)}"


def _on_tags(columns: list[Sampled], options: Options) -> str:
    if len(marks := _marks(columns)) > 1:
        each = " ".join(["--tags"] * (not options.tags) + [f"--label {mark}" for mark in marks])
        return f"; if each column of 0 and 1 is a tag, say {each}"
    has_tags = any(c.name in names.TAGS or tag_cells.are_tag_lists(c.cells) for c in columns)
    return f"; {tag_cells.ADVICE}" if has_tags and not options.tags else ""


def _doubts(
    free: list[Sampled], texts: list[Sampled], labels: list[Sampled], options: Options
) -> list[str]:
    """The other readings that are plausible."""
    others = [column for column in free if any(column.cells)]
    doubts = []
    if len(texts[0].cells) > 0 and not any(any(text.cells) for text in texts):
        doubts.append(f"the text column {texts[0]} is empty in the first rows; choose with --text")
    elif not options.texts:
        doubts += _other_texts(others, texts[0])
    if labels and not options.labels and (label := labels[0]).name not in names.LABEL_OR_TAGS:
        rivals = [c for c in others if cells.could_be_labels(c.cells) and _is_categorical(c.cells)]
        if rivals:
            listed = " or ".join(map(repr, rivals[:5]))
            fix = f"say --label {rivals[0]}"
            doubts.append(f"read {label} as the label, and not {listed}; or {fix}")
    return doubts


def _is_categorical(column: Cells) -> bool:
    is_short = cells.words(column) < 2.5 and not cells.are_codes(column)
    return len(set(column)) > 1 and is_short and (len(column) < 20 or cells.repeats(column))


def _other_texts(others: list[Sampled], text: Sampled) -> list[str]:
    rivals = [
        column
        for column in others
        if column.name not in names.LABEL
        if cells.words(column.cells) >= 2.5 or column.name in names.SECOND_TEXT
    ]
    if rivals:
        flags = f"choose with --text, or join them: --text {rivals[0]} --text {text}"
        return [f"read {text} as the text, and not {' or '.join(map(repr, rivals[:5]))}; {flags}"]
    if len(text.cells) > 3 and re.fullmatch(r"[\d\s:/.,+-]+", "".join(text.cells)):
        return [f"the text column {text} holds numbers, not words; choose with --text"]
    return []
