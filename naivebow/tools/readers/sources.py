"""From the given paths to the files to read, each with the labels that its place gives."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from naivebow.tools.readers.lines import STANDARD_INPUT, DataError, warn
from naivebow.tools.readers.log import Log

EXTENSIONS = {
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"},
    **{".eml": "mail", ".emlx": "mail", ".mbox": "mbox", ".mbx": "mbox"},
}
REFUSED = {
    **dict.fromkeys([".xlsx", ".xls", ".xlsm"], "an Excel workbook"),
    **dict.fromkeys([".ods", ".numbers"], "a spreadsheet"),
    **{".arff": "an ARFF file", ".parquet": "a Parquet file", ".zip": "a zip file"},
}
# The names in a folder that are no data, under what the report calls them.
NO_DATA = {
    "hidden or backup files": re.compile(
        r"(?i)\..*|~\$.*|.*~|#.*#|.*\.(bak|swp)|thumbs\.db|desktop\.ini|__pycache__|__macosx"
    ),
    "deleted mails": re.compile(r".*[:;!]2,[A-S]*T[A-Za-z]*"),  # A maildir's flag T.
    # Thunderbird's, Apple Mail's, Dovecot's, and the SpamAssassin corpus's script.
    "mail programs' own files": re.compile(
        r".*\.(msf|mozmsgs)|(msgFilterRules|popstate|rules)\.dat|(filter|junk)log\.html"
        r"|table_of_contents|Info\.plist|dovecot[.-].*|cmds"
    ),
}
NOTES = r"(?i)(readme|licen[cs]e|changelog)(\.\w+)?"
SPLITS = r"(?i)(.*[\W_])?(train(ing)?|test(ing)?|dev|val(id(ation)?)?)([\W_].*)?"


class Source(NamedTuple):
    """A file. One that holds a single document has its folder's label, and any other its name's."""

    path: str
    given: str  # The path that led to it.
    folder_label: str
    name_label: str
    format: str | None = None  # If its place shows that.
    is_in_label_folder: bool = False
    others: Sequence[str] = ()  # If several files were given in all, their names' labels.
    is_among_folders: bool = False  # Whether those stand in several folders.

    @property
    def is_alone(self) -> bool:
        """Whether it is all the input."""
        return self.path == self.given and not self.others


def extension(path: str) -> str:
    """The end of a file's name, but for any .gz."""
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def expanded(paths: Sequence[str]) -> list[str]:
    """Replace a pattern such as *.txt by its files, since a Windows shell does not."""
    found = []
    for path in paths:
        found += [path] if os.path.lexists(path) else sorted(glob.glob(path)) or [path]
    return found


def sources(paths: Sequence[str], labelled: bool, log: Log) -> Iterator[Source]:
    """A folder of folders has one for each label. Other files are named for theirs."""
    files: list[tuple[str, str]] = []  # Each with the path that led to it.
    paths = expanded(paths)
    for path in paths:
        if _is_maildir(path):
            yield from _in_folder(path, _name(path), path, paths, log)
        elif not _is_folder(path):
            files.append((path, path))
        else:
            entries = _entries(path, log)
            folders = list(filter(_is_folder, entries))
            if not folders:
                files += [(file, path) for file in entries]
                continue
            _check_label_folders(path, folders, entries, labelled, log)
            for folder in folders:
                yield from _in_folder(folder, _name(folder), path, paths, log)
    yield from _loose(_without_notes(files, log), has_company=len(paths) > 1)


def _loose(files: list[tuple[str, str]], has_company: bool) -> Iterator[Source]:
    labels = _labels_from_names([file for file, _ in files])
    others = labels if has_company or len(files) > 1 else []
    homes = [os.path.dirname(os.path.abspath(file)) for file, _ in files]
    is_among_folders = len(set(homes)) > 1
    for (file, given), label, home in zip(files, labels, homes):
        folder_label = "" if file == STANDARD_INPUT else _name(home)
        yield Source(
            path=_mailbox_in(file) or file,
            given=given,
            folder_label=folder_label,
            name_label=label,
            format=_format_by_place(file),
            others=others,
            is_among_folders=is_among_folders,
        )


def _without_notes(files: list[tuple[str, str]], log: Log) -> list[tuple[str, str]]:
    """The files but for a README, and for a mailbox's index that a pattern took in."""
    kept = []
    for file, given in files:
        if len(files) > 1 and re.fullmatch(NOTES, _name(file)):
            warn(file, "skipped, as a note about the data")
            log.skipped["notes about the data"] += 1
        elif len(files) > 1 and "mail" in (reason := _why_no_data(_name(file))):
            log.skipped[reason] += 1
        else:
            kept.append((file, given))
    return kept


def _in_folder(folder: str, label: str, given: str, paths: list[str], log: Log) -> Iterator[Source]:
    """Every file in a label's folder is one document, or one mailbox."""
    if _is_maildir(folder):
        _name_subfolders(folder, paths, log)
        current, new = (_entries(os.path.join(folder, name), log) for name in ("cur", "new"))
        entries = current + new
    else:
        entries = _entries(folder, log)
    for path in entries:
        if _is_folder(path):
            yield from _in_folder(path, label, given, paths, log)
        else:
            format = _format_by_place(path)
            yield Source(
                _mailbox_in(path) or path, given, label, label, format, is_in_label_folder=True
            )


def _name_subfolders(maildir: str, paths: list[str], log: Log) -> None:
    """A maildir's .Junk is not mail of the maildir's own label."""
    inner = [os.path.join(maildir, name) for name in sorted(os.listdir(maildir))]
    named = set(map(os.path.abspath, paths))
    if left := [path for path in inner if _is_maildir(path) and os.path.abspath(path) not in named]:
        log.skipped["subfolders of a maildir"] += len(left)
        fix = f"to read one, with its name as the label, add it: {' '.join(left[:5])}"
        warn(maildir, f"skipped its subfolders; {fix}")


def _check_label_folders(
    path: str, folders: list[str], entries: list[str], labelled: bool, log: Log
) -> None:
    if loose := [entry for entry in entries if entry not in folders]:
        warn(path, f"skipped files in no label's folder: {', '.join(loose[:5])}")
        log.skipped["files in no label's folder"] += len(loose)
    inner = [_folders_in(folder) for folder in folders]
    if labelled and all(inner):
        problem = f"its folders hold folders; if those are the labels, name {folders[-1]}"
        if all(re.fullmatch(SPLITS, _name(folder)) for folder in folders):
            raise DataError(f"{path}: {problem}")
        if set(inner[0]).intersection(*inner):
            warn(path, problem)


def _folders_in(folder: str) -> list[str]:
    entries = [] if _is_maildir(folder) else _entries(folder, Log())
    return [_name(entry) for entry in entries if _is_folder(entry)]


def _format_by_place(path: str) -> str | None:
    if _mailbox_in(path) or os.path.exists(f"{path}.msf"):  # Thunderbird's index lies beside it.
        return "mbox"
    home = os.path.dirname(os.path.abspath(path))
    return "mail" if _name(home) in ("cur", "new") and _is_maildir(os.path.dirname(home)) else None


def _mailbox_in(path: str) -> str | None:
    """Apple Mail exports a mailbox as ham.mbox/mbox."""
    inner = os.path.join(path, "mbox")
    return inner if extension(path.rstrip("/\\")) == ".mbox" and os.path.isfile(inner) else None


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not _mailbox_in(path)


def _is_maildir(path: str) -> bool:
    return all(os.path.isdir(os.path.join(path, name)) for name in ("cur", "new"))


def _name(path: str) -> str:
    return os.path.basename(os.path.abspath(path))


def _entries(folder: str, log: Log) -> list[str]:
    """What a folder holds. Thunderbird's Inbox.sbd holds more mailboxes like those beside it."""
    entries = []
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if reason := _why_no_data(name):
            log.skipped[reason] += 1
        elif name.endswith(".sbd") and os.path.isdir(path):
            entries += _entries(path, log)
        else:
            entries.append(path)
    return entries


def _why_no_data(name: str) -> str:
    return next((why for why, names in NO_DATA.items() if names.fullmatch(name)), "")


def _labels_from_names(files: list[str]) -> list[str]:
    """The parts in which the names differ: pos from pos.txt, and from reviews.pos."""
    parts = [_name(file).removesuffix(".gz").split(".") for file in files]
    shared = set.intersection(*map(set, parts)) if parts else set()
    labels = [".".join(part for part in name if part not in shared) or name[0] for name in parts]
    return ["" if file == STANDARD_INPUT else label for file, label in zip(files, labels)]
