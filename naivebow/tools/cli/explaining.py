"""The command that says why one text gets its label."""

from __future__ import annotations

import math
import os
from argparse import Namespace
from dataclasses import asdict
from itertools import islice

from naivebow.classifier import TextClassifier
from naivebow.explain.evidence import Explanation
from naivebow.explain.tags import TagExplanation
from naivebow.tagger import TextTagger
from naivebow.tools.cli.console import message, print_json
from naivebow.tools.cli.data import label_named
from naivebow.tools.cli.models import FOR_ONE_LABEL, load, refuse_flags
from naivebow.tools.readers import mailboxes
from naivebow.tools.readers.datasets import read_source
from naivebow.tools.readers.log import Log
from naivebow.tools.readers.options import Options
from naivebow.tools.readers.sources import EXTENSIONS, Source, extension


def explain(arguments: Namespace) -> None:
    """Give each word's evidence, or the hand calculation."""
    model = load(arguments.model)
    if isinstance(model, TextTagger):
        refuse_flags(arguments, "--show-work --markdown --against", f"{FOR_ONE_LABEL}; use --tag")
        tag = label_named(arguments.tag, model)
        _show(model.explain(_text(arguments), tag, arguments.lang), arguments.json)
    else:
        refuse_flags(arguments, "--tag", "is for a tagger; use --against")
        _explain_label(model, arguments)


def _explain_label(model: TextClassifier, arguments: Namespace) -> None:
    if arguments.show_work or arguments.markdown:
        refuse_flags(arguments, "--json --against", "does not go with the hand calculation")
        board = model.show_work(_text(arguments), arguments.lang)
        print(board.markdown() if arguments.markdown else board)
    else:
        rival = label_named(arguments.against, model)
        _show(model.explain(_text(arguments), arguments.lang, rival), arguments.json)


def _show(why: Explanation | TagExplanation, as_json: bool) -> None:
    if not as_json:
        print(why)
    elif math.isfinite(why.margin):
        print_json(asdict(why))
    else:
        raise ValueError("with alpha=0 this margin is infinite, which JSON cannot hold")


def _text(arguments: Namespace) -> str:
    text, path = arguments.text, arguments.file
    if (text is None) == (path is None):
        raise ValueError("give either a text, or a mail or another file with --file")
    if path is None and os.path.isfile(text):
        if not _is_mail(text):
            message(f"warning: explaining the name {text!r}; for what is in that file, say --file")
            return str(text)
        message(f"{text} is a mail, so that is explained, as with --file")
        path = text
    if path is None:
        return str(text)
    return _only_text(path, arguments.encoding)


def _is_mail(path: str) -> bool:
    with open(path, "rb") as file:
        format = EXTENSIONS.get(extension(path)) or mailboxes.format_of(file.read(10_000))
    return format in ("mail", "mbox")


def _only_text(path: str, encoding: str) -> str:
    """A mail, or else the whole of the file."""
    options = Options(encoding=encoding, labelled=False)
    source = Source(path, path, "", "", is_in_label_folder=True)  # So it is one document.
    texts = [record.text for record in islice(read_source(source, options, Log()), 2)]
    if len(texts) != 1:
        raise ValueError(
            f"{path} does not hold exactly one mail; save the one to explain as a file"
        )
    return texts[0]
