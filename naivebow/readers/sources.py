"""From the paths that were given to the files to read, each with the label that its place gives."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .layout import Options
from .lines import STANDARD_INPUT, DataError, warn

EXTENSIONS = {
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"},
    **{".eml": "mail", ".mbox": "mbox", ".mbx": "mbox"},
}
REFUSED = {
    **dict.fromkeys([".xlsx", ".xls", ".xlsm"], "an Excel workbook"),
    **dict.fromkeys([".ods", ".numbers"], "a spreadsheet"),
    **{".arff": "an ARFF file", ".parquet": "a Parquet file", ".zip": "a zip file"},
}
CLUTTER = r"(?i)\..*|~\$.*|.*~|#.*#|.*\.(bak|swp)|thumbs\.db|desktop\.ini|__pycache__|__macosx"
NOTES = r"(?i)(readme|licen[cs]e|changelog)(\.\w+)?"
SPLITS = r"(?i)(.*[\W_])?(train(ing)?|test(ing)?|dev|val(id(ation)?)?)([\W_].*)?"


class Source(NamedTuple):
    """A file, its format if its name or place shows that, and what it is reported under."""

    path: str
    format: str | None
    label: str
    group: str


def extension(path: str) -> str:
    """The end of a file's name, but for any .gz."""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def expanded(paths: Sequence[str]) -> list[str]:
    """Replace a pattern such as *.txt by its files, since a Windows shell does not."""
    found = []
    for path in paths:
        found += [path] if os.path.lexists(path) else sorted(glob.glob(path)) or [path]
    return found


def sources(paths: Sequence[str], options: Options) -> Iterator[Source]:
    """A folder of folders has one for each label. Other files are named for theirs."""
    files: list[tuple[str, str]] = []
    for path in paths:
        entries = _entries(path) if os.path.isdir(path) else [path]
        folders = list(filter(os.path.isdir, entries))
        if _is_maildir(path):
            yield from _in_folder(path, _name(path), path, options)
        elif not folders:
            files += [(file, path) for file in entries]
        else:
            _check_label_folders(path, folders, entries, options)
            for folder in folders:
                yield from _in_folder(folder, _name(folder), path, options)
    if notes := [file for file, _ in files if len(files) > 1 and re.fullmatch(NOTES, _name(file))]:
        warn(notes[0], "skipped, as a note about the data")
    files = [pair for pair in files if pair[0] not in notes]
    for (file, given), label in zip(files, _labels_from_names([file for file, _ in files])):
        format = options.format or _format_of(file)
        if (
            format in ("mail", "file") and file != STANDARD_INPUT
        ):  # One document: its folder's label.
            yield Source(file, format, _name(os.path.dirname(os.path.abspath(file))), given)
        else:
            yield Source(file, format, label, file)
    loose = [
        file for file, given in files if file != given and not (options.format or _format_of(file))
    ]
    if loose and (not options.labelled or len({given for _, given in files}) > 1):
        fix = "say --format file if each file is one text, or --format lines if each line is"
        warn(os.path.dirname(loose[0]), f"read its files line by line; {fix}")


def _format_of(file: str) -> str | None:
    if extension(file) in REFUSED:
        raise DataError(f"{file} is {REFUSED[extension(file)]}; save its data as CSV in UTF-8")
    is_mail = _is_maildir(os.path.dirname(os.path.dirname(os.path.abspath(file))))
    return "mail" if is_mail else EXTENSIONS.get(extension(file))


def _in_folder(folder: str, label: str, group: str, options: Options) -> Iterator[Source]:
    """Every file in a label's folder is one document, or one mailbox."""
    for path in _entries(folder):
        if _is_maildir(folder) and _name(path) not in ("cur", "new"):
            continue
        if os.path.isdir(path):
            yield from _in_folder(path, label, group, options)
            continue
        format = options.format or _format_of(path) or "file"
        if format not in ("file", "mail", "mbox") and not options.format:
            raise DataError(
                f"{path} is a table in a label's folder; name the table itself, or say "
                f"--format lines for a text on each line, or --format file for one text"
            )
        yield Source(path, format, label, group)


def _check_label_folders(
    path: str, folders: list[str], entries: list[str], options: Options
) -> None:
    if loose := [entry for entry in entries if entry not in folders]:
        warn(path, f"skipped files in no label's folder: {', '.join(loose[:5])}")
    inner = [
        [_name(e) for e in _entries(f) if os.path.isdir(e) and not _is_maildir(f)] for f in folders
    ]
    if options.labelled and all(inner):
        problem = f"its folders hold folders; if those are the labels, name {folders[-1]}"
        if all(re.fullmatch(SPLITS, _name(folder)) for folder in folders):
            raise DataError(f"{path}: {problem}")
        if set(inner[0]).intersection(*inner):
            warn(path, problem)


def _is_maildir(path: str) -> bool:
    return all(os.path.isdir(os.path.join(path, name)) for name in ("cur", "new"))


def _name(path: str) -> str:
    return os.path.basename(os.path.abspath(path))


def _entries(folder: str) -> list[str]:
    kept = [name for name in sorted(os.listdir(folder)) if not re.fullmatch(CLUTTER, name)]
    return [os.path.join(folder, name) for name in kept]


def _labels_from_names(files: list[str]) -> list[str]:
    """The parts in which the names differ: pos from pos.txt, and from reviews.pos."""
    parts = [os.path.basename(file).removesuffix(".gz").split(".") for file in files]
    shared = set.intersection(*map(set, parts)) if parts else set()
    labels = [".".join(part for part in name if part not in shared) or name[0] for name in parts]
    return ["" if file == STANDARD_INPUT else label for file, label in zip(files, labels)]
