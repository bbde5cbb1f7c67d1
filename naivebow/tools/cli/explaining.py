"""The command that says why one text gets its label."""

import math
import os
from argparse import Namespace
from dataclasses import asdict
from itertools import islice
from typing import Any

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
    model, lang = load(arguments.model), arguments.lang or "en"
    if isinstance(model, TextTagger):
        refuse_flags(arguments, "--show-work --markdown --against", f"{FOR_ONE_LABEL}; use --tag")
        why: Any = model.explain(_text(arguments), label_named(arguments.tag, model), lang)
    else:
        refuse_flags(arguments, "--tag", "is for a tagger; use --against")
        # On its own, --lang asks for the hand calculation.
        if arguments.show_work or arguments.markdown or (arguments.lang and not arguments.against):
            refuse_flags(arguments, "--json --against", "does not go with the hand calculation")
            board = model.show_work(_text(arguments), lang)
            return print(board.markdown() if arguments.markdown else board)
        why = model.explain(_text(arguments), lang, label_named(arguments.against, model))
    if not arguments.json:
        print(why)
    elif math.isfinite(why.margin):
        print_json(asdict(why))
    else:
        raise ValueError("with alpha=0 this margin is infinite, which JSON cannot hold")


def _text(arguments: Namespace) -> str:
    """The text; or the mail in the file; or else the whole of the file."""
    text, path = arguments.text, arguments.file
    if (text is None) == (path is None):
        raise ValueError("give either a text, or a mail or another file with --file")
    if path is None and os.path.isfile(text) and _is_mail(text):
        message(f"{text} is a mail, so that is explained, as with --file")
        path = text
    if path is None:
        if os.path.isfile(text):
            message(f"warning: explaining the name {text!r}; for what is in that file, say --file")
        return str(text)
    options = Options(encoding=arguments.encoding, labelled=False)
    source = Source(path, path, "", "", is_in_label_folder=True)  # So it is one document.
    texts = [record.text for record in islice(read_source(source, options, Log()), 2)]
    if len(texts) != 1:
        raise ValueError(f"{path} does not hold exactly one mail; save that one as a file")
    return texts[0]


def _is_mail(path: str) -> bool:
    with open(path, "rb") as file:
        format = EXTENSIONS.get(extension(path)) or mailboxes.format_of(file.read(10_000))
    return format in ("mail", "mbox")
