"""Read texts and labels from files as people really have them, one record at a time."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.engine import checks
from naivebow.store.atomic import Path
from naivebow.tools.readers import json_data, plain
from naivebow.tools.readers.formats import FORMATS, format_of
from naivebow.tools.readers.labels import has_no_label, with_checked_labels, with_checked_tags
from naivebow.tools.readers.lines import DataError, Lines, Record, shown_name, warn
from naivebow.tools.readers.log import Log, Reading
from naivebow.tools.readers.opening import opened
from naivebow.tools.readers.options import Column, Options
from naivebow.tools.readers.sources import EXTENSIONS, Source, extension, sources
from naivebow.tools.readers.tables import read_table

WITH_LABELS_INSIDE = "csv", "tsv", "json", "jsonl", "fasttext"
MAX_SHOWN_LENGTH = 100  # Characters of the first text, in the report.
DOCUMENTS = "file", "mail", "mbox"  # These are reported by the folder.


def read_examples(
    *paths: Path,
    text: Column | Sequence[Column] | None = None,
    label: Column | Sequence[Column] | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    quote: str | None = None,
    key: str | Sequence[str] | None = None,
    tags: bool = False,
    tag_separator: str | Sequence[str] | None = None,
) -> Iterator[tuple[str, Label]]:
    """Yield (text, label) from files or folders. The options are the command line's.

    With `tags`, each label is a list.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mail.csv")
    ...     _ = path.write_text("Message;Label\\nWin, win!;spam\\nLunch?;ham\\n")
    ...     list(read_examples(path))
    [('Win, win!', 'spam'), ('Lunch?', 'ham')]
    """
    options = Options(
        texts=_listed(text),
        labels=_listed(label),
        header=header,
        encoding=encoding,
        format=format,
        separator=separator,
        quote=quote,
        keys=_listed(key),
        tags=tags,
        tag_separator=_listed(tag_separator),
    )
    for record in read_records(paths, options, Log()):
        yield record.text, record.label


def read_texts(
    *paths: Path,
    text: Column | Sequence[Column] | None = None,
    encoding: str = "utf-8",
    format: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    quote: str | None = None,
    key: str | Sequence[str] | None = None,
) -> Iterator[str]:
    """Yield the texts alone, empty ones too, from files that need have no labels."""
    options = Options(
        texts=_listed(text),
        header=header,
        encoding=encoding,
        format=format,
        separator=separator,
        quote=quote,
        keys=_listed(key),
        labelled=False,
    )
    for record in read_records(paths, options, Log()):
        yield record.text


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, (str, int)) else list(given or ())


def read_records(paths: Sequence[Path], options: Options, log: Log) -> Iterator[Record]:
    """Yield every record, and note in `log` how each file or folder was read."""
    _check(options)
    records = _records([os.fspath(path) for path in paths], options, log)
    if not options.labelled:
        return records
    records = (record for record in records if record.is_readable)
    if options.tags:
        return with_checked_tags(records, options.tag_separator or options.trained_on.tag_separator)
    return with_checked_labels(records, options.known_labels)


def _check(options: Options) -> None:
    checks.choice(options.format, "format", (None, *FORMATS))
    separator, quote = options.separator, options.quote or ""
    has_a_line_end = set(f"{separator}{quote}") & set("\r\n")
    if separator in ("", quote) or len(quote) > 1 or has_a_line_end:
        raise DataError("the separator must be some characters, and the quote one other or none")
    if (options.labels[1:] or options.tag_separator) and not options.tags:
        flag = "--tag-separator" if options.tag_separator else "a second --label"
        raise DataError(f"{flag} is for tags; train with --tags, or leave it out")
    if "" in options.tag_separator:
        raise DataError('the tags\' separator must be some characters, such as "#"')


def _records(paths: list[str], options: Options, log: Log) -> Iterator[Record]:
    by_line: dict[str, None] = {}  # The folders whose files were read line by line.
    for source in sources(paths, options.labelled, log):
        is_mail = "mail" in (options.format, source.format, EXTENSIONS.get(extension(source.path)))
        try:
            format = yield from read_source(source, options, log)
        except DataError as error:
            if not is_mail or options.format not in (None, "mail"):
                raise
            from naivebow.tools.readers.mail_files import unreadable

            record = Record("", None, source.path, ["file"], [source.path], True)
            yield unreadable(record, error, source.is_alone, log)
            continue
        if format == "lines" and not options.format and source.path != source.given:
            by_line[source.given] = None
    if by_line and (not options.labelled or len(paths) > 1):
        fix = "say --format file if each file is one text, or --format lines if each line is"
        warn(next(iter(by_line)), f"read its files line by line; {fix}")


def read_source(source: Source, options: Options, log: Log) -> Generator[Record, None, str]:
    """Yield one file's records, and return its format."""
    with opened(source.path) as file:
        lines = Lines(*file, shown_name(source.path), options.encoding)
        format = format_of(source, lines, options)
        is_grouped = format in DOCUMENTS or source.is_in_label_folder
        place = shown_name(source.given if is_grouped else source.path)
        reading = lines.settled = log.reading(place, format)
        if format in ("mail", "mbox"):
            from naivebow.tools.readers import mail_files  # Slow to import.

            read = mail_files.read_message if format == "mail" else mail_files.read_mbox
            records = read(file, source, log)
        else:
            records = _texts(lines, format, source, options)
        if not options.labelled:  # Their place may have given them a label.
            records = (record._replace(label=None) for record in records)
        elif format in WITH_LABELS_INSIDE:
            records = _labelled(records, source, options, log, reading)
        for record in records:
            if record.is_readable:
                _note(record, reading)
            yield record
        if lines.columns:
            log.columns.append(lines.columns)
        return format


def _note(record: Record, reading: Reading) -> None:
    reading["records"] += 1
    if "first" not in reading:  # So that a wrong encoding or column can be seen.
        label = None if record.label is None else str(record.label)[:MAX_SHOWN_LENGTH]
        reading["first"] = {"text": record.text[:MAX_SHOWN_LENGTH], "label": label}


def _labelled(
    records: Iterator[Record], source: Source, options: Options, log: Log, reading: Reading
) -> Iterator[Record]:
    """The rows that have a label. The others are counted, and go to the pool if there is one."""
    path, given = os.path.realpath(source.path), os.path.realpath(source.given)
    pool = log.pools.get(path, log.pools.get(given))
    first, skipped = "", 0
    for record in records:
        if not has_no_label(record, options, reading.get("label")):
            yield record
        elif pool is not None:
            pool.append(record.text)
        else:
            first, skipped = first or record.place, skipped + 1
    if skipped:
        log.skipped["rows with no label"] += skipped
        warn(first, f"this row has no label; such rows are skipped, {skipped:,} in all")


def _texts(lines: Lines, format: str, source: Source, options: Options) -> Iterator[Record]:
    if format in ("csv", "tsv"):
        return read_table(lines, options, "\t" if format == "tsv" else ",")
    if format == "json":
        return json_data.read_json(lines, options)
    if format == "jsonl":
        return json_data.read_json_lines(lines, options)
    if options.is_table and source.path == source.given:
        raise DataError(f"{lines.name} has no columns; leave out the flags that are for tables")
    if format == "fasttext":
        return plain.read_fasttext(lines, options)
    if format == "file":
        return plain.read_whole(lines, source.folder_label)
    if options.labelled and not options.format:
        plain.check_lines_are_texts(lines, source.name_label, source.others)
    return plain.read_lines(lines, source.name_label if options.labelled else None)
