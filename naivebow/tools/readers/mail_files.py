"""The records of a file of mail. One that cannot be read costs no other its place."""

import os
import re
from collections.abc import Iterator
from itertools import chain, islice

from naivebow.tools.readers import mailboxes
from naivebow.tools.readers.lines import DataError, Record, shown_name, warn
from naivebow.tools.readers.log import Log
from naivebow.tools.readers.mail import read_mail
from naivebow.tools.readers.opening import Opened
from naivebow.tools.readers.sources import Source, extension


def read_message(opened: Opened, source: Source, log: Log) -> Iterator[Record]:
    """The file is one mail."""
    content = opened.start if opened.is_whole else opened.file.read(mailboxes.MAX_BYTES + 1)
    if extension(source.path) == ".emlx":
        content = mailboxes.without_apples_wrapping(content)
    name = shown_name(source.path)
    record = Record("", source.folder_label, name, ["file"], [name], True)
    yield _with_text(record, content, source.is_alone, log)


def read_mbox(opened: Opened, source: Source, log: Log) -> Iterator[Record]:
    """The file is a mailbox."""
    name = shown_name(source.path)
    if not re.match(rb"(\xef\xbb\xbf)?(\s*\n)?From |\s*\Z", opened.start):
        fix = "say --format mail if it is one message"
        raise DataError(f'{name} does not start with a "From " line, as an mbox does; {fix}')
    messages = mailboxes.messages(opened.file)
    first = list(islice(messages, 2))
    label = source.folder_label if len(first) == 1 and _is_filed(source) else source.name_label
    for number, message in enumerate(chain(first, messages), 1):
        if mailboxes.is_deleted(message):
            log.skipped["deleted mails"] += 1
            continue
        place = f"{name}, message {number}"
        record = Record("", label, place, ["file", "message"], [name, number], True)
        yield _with_text(record, message, source.is_alone and len(first) == 1, log)


def _is_filed(source: Source) -> bool:
    """Whether a mailbox of one message is rather a message, as in ham/0001.aa, in its folder."""
    if source.format == "mbox" or extension(source.path) in (".mbox", ".mbx"):
        return False
    return source.is_among_folders or bool(re.search(r"\d", os.path.basename(source.path)))


def _with_text(record: Record, message: bytes, is_alone: bool, log: Log) -> Record:
    try:
        return record._replace(text=read_mail(message))
    except DataError as error:
        return unreadable(record, DataError(f"{record.place}: {error}"), is_alone, log)


def unreadable(record: Record, error: DataError, is_alone: bool, log: Log) -> Record:
    """The record, marked as having no text. If it is all the input, the error stands."""
    if is_alone:
        raise error
    warn(record.place, f"skipped, since {error}".replace(f"{record.place}: ", ""))
    log.skipped["mails that could not be read"] += 1
    return record._replace(is_readable=False)
