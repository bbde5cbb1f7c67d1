"""What is this file? The first rule that is sure says so.

The rules see the same things wherever the file stands, and whichever command reads it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Optional

from naivebow.tools.readers import json_data, mailboxes, names, plain
from naivebow.tools.readers.lines import DataError, Lines
from naivebow.tools.readers.options import SAMPLE, Options
from naivebow.tools.readers.sources import EXTENSIONS, REFUSED, Source, extension

FORMATS = ("csv", "tsv", "jsonl", "json", "fasttext", "lines", "file", "mail", "mbox")
JSON_START = r'\{\s*"|\[\s*(\{\s*("|$)|\[\s*("|-?\d+\s*,|$)|"([^"\\]|\\.)*"\s*(,|\]$|$)|$)'
COLUMN_NAME = r"([\w#][\w.:#-]*( \w+){0,2})?"


class Clues:
    """All that the rules may look at. The lines are decoded only if a rule asks for them."""

    def __init__(self, source: Source, lines: Lines, options: Options) -> None:
        self.source, self.lines, self.options = source, lines, options
        self.extension = extension(source.path)
        self.named = EXTENSIONS.get(self.extension)  # The format that its name promises.

    @cached_property
    def first(self) -> str:
        """The first line that is not blank."""
        return "".join(self.lines.peek(1)).strip()

    @cached_property
    def sample(self) -> list[str]:
        """The first lines. Waiting for more of a pipe would keep a program from its answer."""
        return self.lines.peek(self.lines.at_hand(SAMPLE))


Rule = Callable[[Clues], Optional[str]]


def refused_by_name(clues: Clues) -> str | None:
    """reviews.xlsx"""
    if clues.extension in REFUSED:
        kind = REFUSED[clues.extension]
        raise DataError(f"{clues.lines.name} is {kind}; save its data as CSV in UTF-8")
    return None


def mail_by_name(clues: Clues) -> str | None:
    """7.eml, ham.mbox, or any file in a maildir"""
    return clues.source.format or (clues.named if clues.named in ("mail", "mbox") else None)


def mail_by_its_start(clues: Clues) -> str | None:
    """Return-Path: <ann@example.com>"""
    return None if clues.named else mailboxes.format_of(clues.lines.start)


def document_in_a_labels_folder(clues: Clues) -> str | None:
    """reviews/good/1.txt"""
    if clues.source.is_in_label_folder and clues.named:
        raise DataError(
            f"{clues.lines.name} is a table in a label's folder; name the table itself, or say "
            "--format lines for a text on each line, or --format file for one text"
        )
    return "file" if clues.source.is_in_label_folder else None


def table_by_name(clues: Clues) -> str | None:
    """reviews.csv, or --separator @. But fastText's lines are often saved under such a name."""
    if clues.named not in ("csv", "tsv") and not clues.options.separator:
        return None
    is_fasttext = re.match(r"__label__[^,;\s]*([ \t]|[,;] *__label__|, )", clues.first)
    return "fasttext" if is_fasttext and not clues.options.is_table else clues.named or "csv"


def json_by_its_start(clues: Clues) -> str | None:
    """{"text": "see you", ..."""
    first, is_named = clues.first, clues.named == "jsonl" or clues.extension == ".json"
    if not (re.match(JSON_START, first) or first == "{" or (is_named and first[:1] in ("[", "{"))):
        return clues.named
    if clues.named == "jsonl" and first[0] == "{" and first != "{":
        return "jsonl"
    return "json" if json_data.is_one_document(clues.lines, clues.options) else "jsonl"


def fasttext_by_its_labels(clues: Clues) -> str | None:
    """see you __label__ham"""
    start = "".join(clues.sample) if clues.options.tags else clues.first  # It may have no tag.
    words = plain.FASTTEXT_WORD.findall(start[:100_000])
    return "fasttext" if any(word.startswith(plain.FASTTEXT_PREFIX) for word in words) else None


def refused_by_its_lines(clues: Clues) -> str | None:
    """@attribute text string, as in ARFF; or Rasa's YAML or Markdown"""
    is_yaml = clues.extension in (".yml", ".yaml") or "nlu:" in map(str.rstrip, clues.sample)
    is_arff = any(re.match(r"(?i)@attribute\s+\S+\s+\S", line) for line in clues.sample)
    is_rasa = any(re.match(r"##\s*intent:", line) for line in clues.sample)
    kinds = {"YAML": is_yaml, "an ARFF file": is_arff, "Rasa's Markdown": is_rasa}
    for kind in filter(kinds.get, kinds):
        raise DataError(
            f"{clues.lines.name} is {kind}, which naivebow does not read; save its data as CSV, "
            "TSV or JSON, with a text and a label in each row"
        )
    return None


def table_by_its_header(clues: Clues) -> str | None:
    """id,text,label; or Excel's sep=;"""
    cells = re.split(r"[\t;,|]", clues.first.replace('"', ""))
    known = {*names.TEXT, *names.LABEL, *map(names.plain, clues.options.trained_on.text)}
    are_names = all(names.plain(c) in known or re.fullmatch(COLUMN_NAME, c) for c in cells)
    has_header = len(cells) > 1 and are_names and clues.options.is_named_by(cells)
    return "csv" if has_header or re.fullmatch(r'(?i)"?sep=.?"?', clues.first) else None


def broken_json(clues: Clues) -> str | None:
    """a.json that starts with a comment. JSON's reader says what is wrong with it."""
    is_json = clues.extension == ".json" and clues.first and "\t" not in clues.first
    return "json" if is_json else None


def table_by_need(clues: Clues) -> str | None:
    """A column was named; or the file is alone, so its labels have to be in it."""
    is_needed = clues.options.labelled and not clues.source.others
    return "csv" if clues.options.is_table or is_needed else None  # It finds any separator.


def table_by_its_tabs(clues: Clues) -> str | None:
    """ham<TAB>see you, on nearly every line"""
    tabbed = [line for line in clues.sample if "\t" in line.strip()]
    return "tsv" if len(tabbed) >= max(2, 0.9 * len(clues.sample)) else None


RULES: list[Rule] = [
    refused_by_name,
    mail_by_name,
    mail_by_its_start,
    document_in_a_labels_folder,
    table_by_name,
    json_by_its_start,
    fasttext_by_its_labels,
    refused_by_its_lines,
    table_by_its_header,
    broken_json,
    table_by_need,
    table_by_its_tabs,
]


def format_of(source: Source, lines: Lines, options: Options) -> str:
    """A flag decides first. With no sign of anything else, each line is a text."""
    clues = Clues(source, lines, options)
    return options.format or next(filter(None, (rule(clues) for rule in RULES)), "lines")
