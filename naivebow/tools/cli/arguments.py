"""Read the command line."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from textwrap import fill
from typing import TYPE_CHECKING, Any, NoReturn

from naivebow import __version__
from naivebow.tools.cli.commands import GROUPS
from naivebow.tools.cli.console import message
from naivebow.tools.cli.flags import Once

if TYPE_CHECKING:  # Only the chosen command is imported, but PyInstaller must find them all.
    from naivebow.tools.cli import changing, course, doctests, explaining  # noqa: F401, I001
    from naivebow.tools.cli import exporting, marking, predicting, training, using  # noqa: F401

EXAMPLES = """\
naivebow train reviews.csv -o model.json --holdout 0.2
echo "a text to label" | naivebow predict model.json
naivebow evaluate model.json test.csv --html report.html
naivebow demo"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, Once)

    def error(self, text: str) -> NoReturn:
        message(f"error: {text}; see {self.prog} --help")
        self.exit(2)


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The command line. Its `function` names the command's function."""
    main = _parser()
    arguments, rest = main.parse_known_args(argv)
    # Where DATA or TEXT is optional, an older argparse gives up on it at the first flag.
    are_plain = bool(rest) and not any(re.match("-[^ ]+$", word) for word in rest)
    needs_a_text = arguments.command == "explain" and arguments.text is None
    if are_plain and hasattr(arguments, "data"):
        arguments.data, rest = arguments.data + rest, []
    elif are_plain and hasattr(arguments, "files"):
        arguments.files, rest = arguments.files + rest, []
    elif needs_a_text and (are_plain or rest[:1] == ["--"]):
        arguments.text, *rest = rest[1:] if rest[0] == "--" and rest[1:] else rest
    if rest:
        main.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.command == "predict":
        arguments.data = arguments.data or ["-"]
    return arguments


def _parser() -> argparse.ArgumentParser:
    main = _Parser(prog="naivebow", **_help("", EXAMPLES))
    main.add_argument("--version", action="version", version=f"naivebow {__version__}")
    about = "one of those above; each has its own --help"
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND", help=about)
    listing = ["Classify texts with naive Bayes."]

    def command(name: str, function: str, about: str, *examples: str) -> argparse.ArgumentParser:
        lines = "\n".join(f"naivebow {name} {example}".strip() for example in examples)
        added = commands.add_parser(name, **_help(about, lines))
        listing.append(fill(about, 79, initial_indent=f"  {name:<12}", subsequent_indent=" " * 14))
        added.set_defaults(function=f"{__package__}.{function}")
        if name not in ("demo", "doctest", "exercises", "quiz", "playground"):
            added.add_argument("--json", action="store_true", help="write the result as JSON")
        return added

    for title, add_commands in GROUPS.items():
        listing.append(f"\n{title}:")
        add_commands(command)
    main.description = "\n".join(listing)
    return main


def _help(description: str, examples: str) -> dict[str, Any]:
    return {
        "description": description,
        "epilog": "examples:\n  " + examples.replace("\n", "\n  "),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,  # A new flag would break a script's abbreviation.
    }
