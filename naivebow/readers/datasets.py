"""Read texts and labels from files as people really have them, one record at a time."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterator, Sequence

from ..bayes.counts import Label
from ..engine import checks
from ..store.atomic import Path
from . import formats, names
from .columns import Column, Wanted, is_plain_header
from .delimited import Row
from .labels import with_checked_labels
from .lines import LONGEST_RECORD, STANDARD_INPUT, DataError, Lines, Record, open_lines

FORMATS = ("csv", "tsv", "jsonl", "fasttext", "lines")
EXTENSIONS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
NOT_TEXT = (".xlsx", ".xls", ".ods", ".numbers", ".parquet", ".zip", ".docx", ".pdf")
CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")


def read_examples(
    *paths: Path,
    text: Column = None,
    label: Column = None,
    encoding: str = "utf-8",
    format: str | None = None,
    header: bool | None = None,
) -> Iterator[tuple[str, Label]]:
    """Yield (text, label) from files or folders. The options are the command line's.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mail.csv")
    ...     _ = path.write_text("Message;Label\\nWin, win!;spam\\nLunch?;ham\\n")
    ...     list(read_examples(path))
    [('Win, win!', 'spam'), ('Lunch?', 'ham')]
    """
    for record in read_records(paths, Wanted(text, label, header), encoding, format):
        yield record.text, record.label


def read_texts(
    *paths: Path,
    text: Column = None,
    encoding: str = "utf-8",
    format: str | None = None,
    header: bool | None = None,
) -> Iterator[str]:
    """Yield the texts alone, empty ones too, from files that need have no labels."""
    for record in read_records(paths, Wanted(text, None, header, False), encoding, format):
        yield record.text


def read_records(
    paths: Sequence[Path], wanted: Wanted, encoding: str, format: str | None
) -> Iterator[Record]:
    """Yield every record, with its place."""
    checks.choice(format, "format", (None, *FORMATS))
    records = _records([os.fspath(path) for path in paths], wanted, encoding, format)
    return with_checked_labels(records) if wanted.labelled else records


def _records(
    paths: list[str], wanted: Wanted, encoding: str, format: str | None
) -> Iterator[Record]:
    files = []
    for path in paths:
        entries = _entries(path) if os.path.isdir(path) else [path]
        folders = list(filter(os.path.isdir, entries))
        if not folders:
            files += entries
            continue
        if loose := [entry for entry in entries if entry not in folders]:
            warnings.warn(
                f"skipped files in no label's folder: {', '.join(loose[:5])}", stacklevel=2
            )
        for folder in folders:
            yield from _documents(folder, os.path.basename(folder), encoding)
    for file, own_label in zip(files, _labels_from_names(files)):
        if _extension(file) in NOT_TEXT:
            raise DataError(f"{file} is not a text file; save or unpack it as CSV in UTF-8")
        with open_lines(file, encoding) as lines:
            chosen = format or EXTENSIONS.get(_extension(file))
            chosen = chosen or _recognise(lines, wanted, file == STANDARD_INPUT, len(files) > 1)
            if chosen in ("lines", "fasttext") and any(wanted[:3]):
                raise DataError(f"{lines.name} has no columns; leave out --text, --label, --header")
            if chosen == "lines":
                yield from formats.read_lines(lines, own_label if wanted.labelled else None)
            elif chosen == "fasttext":
                yield from formats.read_fasttext(lines, wanted)
            elif chosen == "jsonl":
                yield from formats.read_json_lines(lines, wanted)
            else:
                yield from formats.read_table(lines, wanted, "\t" if chosen == "tsv" else ",")


def _recognise(lines: Lines, wanted: Wanted, is_pipe: bool, is_one_of_many: bool) -> str:
    """Name the format of a file whose name does not."""
    first = "".join(lines.peek(1)).strip()
    if re.match(r'(\[\s*)?\{\s*"', first) or (first in ("[", "{") and wanted.labelled):
        return "jsonl"
    if any(word.startswith(formats.FASTTEXT_PREFIX) for word in first.split()):
        return "fasttext"
    cells = re.split(r"[\t;,]", first.replace('"', ""))
    has_header = is_plain_header(Row(1, cells), wanted) and all(
        names.is_usual(cell) or names.plain(cell) in names.INDEX for cell in cells
    )
    if (
        any(wanted[:3])
        or (has_header and len(cells) > 1)
        or (wanted.labelled and not is_one_of_many)
    ):
        return "csv"  # Which finds any separator.
    if is_pipe:  # Looking further ahead would keep a waiting program from its answer.
        return "lines"
    sample = lines.peek(formats.SAMPLE)
    tabbed = sum("\t" in line.strip() for line in sample)
    return "tsv" if len(sample) > 1 and tabbed >= 0.9 * len(sample) else "lines"


def _extension(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def _entries(folder: str) -> list[str]:
    kept = [n for n in os.listdir(folder) if not n.startswith(".") and n.lower() not in CLUTTER]
    return [os.path.join(folder, name) for name in sorted(kept)]


def _documents(folder: str, label: str, encoding: str) -> Iterator[Record]:
    """Every file in a label's folder is one document."""
    for path in _entries(folder):
        if os.path.isdir(path):
            yield from _documents(path, label, encoding)
            continue
        with open_lines(path, encoding) as lines:
            parts, size = [], 0
            for line in lines:
                parts.append(line)
                if (size := size + len(line)) > LONGEST_RECORD:
                    raise lines.too_long(1)
        yield Record("".join(parts), label, path)


def _labels_from_names(files: list[str]) -> list[str]:
    """The parts in which the names differ: pos from pos.txt, and from reviews.pos."""
    parts = [os.path.basename(file).removesuffix(".gz").split(".") for file in files]
    shared = set.intersection(*map(set, parts)) if parts else set()
    labels = [".".join(part for part in name if part not in shared) or name[0] for name in parts]
    return ["" if file == STANDARD_INPUT else label for file, label in zip(files, labels)]
