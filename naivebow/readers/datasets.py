"""Read texts and labels from files as people really have them, one record at a time."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..bayes.counts import Label
from ..engine import checks
from ..store.atomic import Path
from . import json_data, names, plain
from .labels import with_checked_labels
from .layout import SAMPLE, Column, Options
from .lines import STANDARD_INPUT, DataError, Lines, Record, as_lines, open_bytes, shown_name
from .sources import Source, extension, sources
from .tables import read_table

FORMATS = ("csv", "tsv", "jsonl", "json", "fasttext", "lines", "file", "mail", "mbox")
JSON_START = r'\{\s*"|\[\s*(\{\s*("|$)|\[\s*("|-?\d+\s*,|$)|"([^"\\]|\\.)*"\s*(,|\]$|$)|$)'
COLUMN_NAME = r"([\w#][\w.:#-]*( \w+){0,2})?"
MAIL_STARTS = {
    "mbox": rb"From \S+ +\w{3},? .*\d:\d\d.*\r?\n[!-9;-~]+:",
    "mail": rb"(?i)(return-path|received|delivered-to|mime-version): ",
}

Reading = dict[str, Any]  # What was read from one file or folder, ready for JSON.


def read_examples(
    *paths: Path,
    text: Column | Sequence[Column] | None = None,
    label: Column | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    quote: str | None = None,
    key: str | None = None,
) -> Iterator[tuple[str, Label]]:
    """Yield (text, label) from files or folders. The options are the command line's.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mail.csv")
    ...     _ = path.write_text("Message;Label\\nWin, win!;spam\\nLunch?;ham\\n")
    ...     list(read_examples(path))
    [('Win, win!', 'spam'), ('Lunch?', 'ham')]
    """
    options = Options(_listed(text), label, header, encoding, format, separator, quote, key)
    for record in read_records(paths, options, []):
        yield record.text, record.label


def read_texts(
    *paths: Path,
    text: Column | Sequence[Column] | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    quote: str | None = None,
    key: str | None = None,
) -> Iterator[str]:
    """Yield the texts alone, empty ones too, from files that need have no labels."""
    options = Options(_listed(text), None, header, encoding, format, separator, quote, key, False)
    for record in read_records(paths, options, []):
        yield record.text


def _listed(text: Column | Sequence[Column] | None) -> Sequence[Column]:
    return [text] if isinstance(text, (str, int)) else list(text or ())


def read_records(paths: Sequence[Path], options: Options, log: list[Reading]) -> Iterator[Record]:
    """Yield every record, and note in `log` how each file or folder was read."""
    checks.choice(options.format, "format", (None, *FORMATS))
    separator, quote = options.separator, options.quote or ""
    if (
        separator == ""
        or len(quote) > 1
        or set(f"{separator}{quote}") & set("\r\n")
        or separator == quote
    ):
        raise DataError("the separator must be some characters, and the quote one other or none")
    records = _records([os.fspath(path) for path in paths], options, log)
    return with_checked_labels(records) if options.labelled else records


def _records(paths: list[str], options: Options, log: list[Reading]) -> Iterator[Record]:
    found = sources(paths, options)
    first = list(islice(found, 2))
    is_one_of_many = len(first) > 1
    for source in chain(first, found):
        with open_bytes(source.path) as file:
            format, label = (
                source.format or _mail_format(file),
                source.label if options.labelled else None,
            )
            reading: Reading = {"file": shown_name(source.group), "format": format, "records": 0}
            if format in ("mail", "mbox"):
                records = _mails(file, source, format, label)
            else:
                records = _texts(file, source, options, is_one_of_many, reading)
            if log and (log[-1]["file"], log[-1]["format"]) == (reading["file"], format):
                reading = log.pop()
            log.append(reading)
            for record in records:
                reading["records"] += 1
                yield record


def _mail_format(file: Any) -> str | None:
    start = file.peek(400) if hasattr(file, "peek") else b""
    return next((name for name, pattern in MAIL_STARTS.items() if re.match(pattern, start)), None)


def _mails(file: Any, source: Source, format: str, label: Label) -> Iterator[Record]:
    from . import mail  # Slow to import.

    name, is_box = shown_name(source.path), format == "mbox"
    path = source.path if os.path.isfile(source.path) and not name.lower().endswith(".gz") else None
    if is_box and not re.match(rb"(\s*\n)?From [^\r\n]*\r?\n|\s*\Z", file.peek(400)):
        fix = "say --format mail if it is one message"
        raise DataError(f'{name} does not start with a "From " line, as an mbox does; {fix}')
    messages = mail.messages(file, path) if is_box else [file.read(mail.MOST_BYTES + 1)]
    for number, message in enumerate(messages, 1):
        place = f"{name}, message {number}" if is_box else name
        try:
            text = mail.read_mail(message)
        except DataError as error:
            raise DataError(f"{place}: {error}") from None
        yield Record(text, label, place, ["file", "message"][: 1 + is_box], [name, number])


def _texts(
    file: Any, source: Source, options: Options, is_one_of_many: bool, reading: Reading
) -> Iterator[Record]:
    label = source.label if options.labelled else None
    with as_lines(file, source.path, options.encoding) as lines:
        format = options.format or _recognise(lines, source, options, is_one_of_many)
        reading["format"], lines.settled = format, reading
        is_alone = source.group == source.path
        if format in ("lines", "fasttext", "file") and options.is_table and is_alone:
            raise DataError(f"{lines.name} has no columns; leave out the flags that are for tables")
        if format == "lines" and label is not None and not options.format:
            plain.check_lines_are_texts(lines, label)
        if format == "lines":
            yield from plain.read_lines(lines, label)
        elif format == "file":
            yield from plain.read_whole(lines, label)
        elif format == "fasttext":
            yield from plain.read_fasttext(lines, options.labelled)
        elif format == "json":
            yield from json_data.read_json(lines, options)
        elif format == "jsonl":
            yield from json_data.read_json_lines(lines, options)
        else:
            yield from read_table(lines, options, "\t" if format == "tsv" else ",")


def _recognise(lines: Lines, source: Source, options: Options, is_one_of_many: bool) -> str:
    """Name the format, from the first line and the file's name."""
    if source.format == "file":
        return "file"
    first, is_pipe = "".join(lines.peek(1)).strip(), source.path == STANDARD_INPUT
    words = plain.FASTTEXT_WORD.findall(first[:100_000])
    has_label = any(word.startswith(plain.FASTTEXT_PREFIX) for word in words)
    if source.format in ("csv", "tsv") or options.separator:  # Some tables keep the prefix.
        is_word = bool(re.match(rf"{plain.FASTTEXT_PREFIX}[^,;\t]* ", first))
        return "fasttext" if is_word and not options.is_table else source.format or "csv"
    is_json = source.format == "jsonl" or extension(source.path) == ".json"
    if re.match(JSON_START, first) or (first[:1] in ("[", "{") and (is_json or first == "{")):
        is_whole = first[0] == "[" if source.format == "jsonl" else json_data.is_one_document(lines)
        return "json" if is_whole else "jsonl"
    if source.format or has_label:
        return source.format or "fasttext"
    if not is_pipe and any(re.match(r"(?i)@attribute\s+\S+\s+\S", a) for a in lines.peek(SAMPLE)):
        raise DataError(f"{lines.name} is an ARFF file; save its data as CSV in UTF-8")
    cells = re.split(r"[\t;,|]", first.replace('"', ""))
    are_names = all(names.is_usual(cell) or re.fullmatch(COLUMN_NAME, cell) for cell in cells)
    has_header = len(cells) > 1 and are_names and options.is_named_by(cells)
    if is_json and first and not (has_header or "\t" in first):
        return "json"  # Whose reader says what is wrong with it.
    if options.is_table or has_header or (options.labelled and not is_one_of_many):
        return "csv"  # Which finds any separator.
    if is_pipe:  # Looking further ahead would keep a waiting program from its answer.
        return "lines"
    sample = lines.peek(SAMPLE)
    tabbed = sum("\t" in line.strip() for line in sample)
    return "tsv" if len(sample) > 1 and tabbed >= 0.9 * len(sample) else "lines"
