"""The commands, their flags and their help."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from .. import __version__
from ..engine.analysis import CHARACTER_ANALYZERS, LONGEST_NGRAM
from ..engine.variants import VARIANTS
from ..engine.weighting import WEIGHTINGS
from ..readers.formats import FORMATS
from ..render.phrases import LANGUAGES
from .console import message

MOST_JOBS = 256
DATA_HELP = (
    "CSV, TSV, JSON, JSON Lines, fastText or mail files, perhaps gzipped; a folder with a folder "
    "for each label; a file for each label; or - for standard input"
)
EXAMPLES = """\
naivebow demo
naivebow train reviews.csv -o model.json --holdout 0.2
naivebow evaluate model.json test.csv --html report.html
echo "a text to label" | naivebow predict model.json"""


class _Parser(argparse.ArgumentParser):
    def error(self, text: str) -> NoReturn:
        message(f"error: {text}; see {self.prog} --help")
        self.exit(2)


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The command line. Its `run` is the command's function."""
    main = _parser()
    arguments, rest = main.parse_known_args(argv)
    # Where DATA or TEXT is optional, an older argparse gives up on it at the first flag.
    are_plain = bool(rest) and not any(re.match("-[^ ]+$", word) for word in rest)
    if are_plain and hasattr(arguments, "data"):
        arguments.data += rest
    elif are_plain and hasattr(arguments, "files"):
        arguments.files += rest
    elif (
        arguments.command == "explain"
        and arguments.text is None
        and (are_plain or rest[:1] == ["--"])
    ):
        arguments.text = _only(rest, main)
    elif rest:
        main.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.command == "predict":
        arguments.data = arguments.data or ["-"]
    return arguments


def _only(words: list[str], parser: argparse.ArgumentParser) -> str:
    first, *others = words[1:] if words[0] == "--" and words[1:] else words
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    return first


def _parser() -> argparse.ArgumentParser:
    main = _Parser(prog="naivebow", **_help("Classify texts with naive Bayes.", EXAMPLES))
    main.add_argument("--version", action="version", version=f"naivebow {__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, function: str, about: str, *examples: str) -> argparse.ArgumentParser:
        lines = "\n".join(f"naivebow {name} {example}".strip() for example in examples)
        added = commands.add_parser(name, help=about, **_help(about, lines))
        module, _, attribute = function.partition(".")
        added.set_defaults(
            run=lambda given: getattr(import_module(f".{module}", __package__), attribute)(given)
        )
        if name not in ("demo", "doctest", "exercises", "quiz", "playground"):
            added.add_argument("--json", action="store_true", help="write the result as JSON")
        return added

    p = command("demo", "course.demo", "work through the textbook examples", "", "--lang zh")
    _add_language(p)

    p = command("exercises", "course.exercises", "write the exercises' starter file", "-o mine.py")
    p.add_argument("-o", "--output", required=True, metavar="FILE", help="a file that is not there")
    _add_language(p)

    about = "mark answers to the exercises; this runs the students' code, and is no sandbox"
    examples = "mine.py", "mine.py --only idf --lang zh", "homework -o marks.csv --timeout 5"
    p = command("check", "marking.check", about, *examples)
    p.add_argument("files", metavar="FOLDER_OR_FILES", nargs="+", help=".py and .ipynb files")
    p.add_argument("-o", "--output", metavar="FILE", help="write a row of marks for each file")
    about = "the longest that one exercise may take (default: 10)"
    p.add_argument(
        "--timeout", type=_ranged(float, 0.01, 3600), default=10, metavar="SECONDS", help=about
    )
    p.add_argument("--only", metavar="NAME", action="append", help="check this exercise alone")
    _add_language(p)

    p = command("quiz", "course.quiz", "set a problem for a pencil", "--seed 7 --answers")
    p.add_argument("--seed", **_count(None, "which problem (default: a new one)"))
    about = "on a hard one, counting hits is not enough (default: hard, or easy with --seed)"
    p.add_argument("--kind", choices=("easy", "hard"), help=about)
    p.add_argument("--answers", action="store_true", help="also work it out")
    _add_language(p)

    about = "open a page on which to try the classifier"
    p = command(
        "playground", "playground.playground", about, "", "model.json --port 0 --no-browser"
    )
    p.add_argument("model", metavar="MODEL", nargs="?", help="explain with this saved model")
    about = "0 picks a free one (default: 8631, or a free one if that is taken)"
    p.add_argument("--port", type=_ranged(int, 0, 65535), metavar="N", help=about)
    p.add_argument("--no-browser", action="store_true", help="only print the address")
    _add_language(p)

    p = command(
        "train",
        "training.train",
        "learn a new model from labelled texts",
        "reviews.csv -o model.json --holdout 0.2",
        "export.csv -o model.json --text 3 --label Topic --encoding gb18030",
        "good.txt bad.txt -o model.json.gz --tune --nbsvm",
        "few.csv -o model.json --tune --unlabelled many.csv",
    )
    _add_data(p)
    _add_output(p)
    _add_training(p)

    p = command(
        "evaluate",
        "using.evaluate",
        "judge a model on labelled texts that it has not learned",
        "model.json test.csv --mistakes 10",
        "model.json test.csv --html report.html",
    )
    _add_model(p)
    _add_data(p)
    p.add_argument("--mistakes", **_count(0, "list the N most confident mistakes"))
    p.add_argument("--html", metavar="FILE", help="also write the report as one page")
    _add_costs(p)

    p = command(
        "predict",
        "predicting.predict",
        "write a label for each text",
        "model.json < texts.txt",
        "model.json new.csv --text subject --text body -o labelled.csv",
        "model.json new.csv --json --top 3 --min-confidence 0.9",
    )
    _add_model(p)
    _add_data(p, labelled=False)
    p.add_argument(
        "--min-confidence",
        type=_ranged(float, 0, 1),
        metavar="P",
        help="abstain, with an empty line, below this probability or if no word is known",
    )
    p.add_argument("--otherwise", metavar="LABEL", help="answer this in place of abstaining")
    p.add_argument("-o", "--output", metavar="FILE", help="write the rows back as CSV, labelled")
    p.add_argument("--top", type=_ranged(int, 1, 2**63), metavar="N", help="the N likeliest labels")
    _add_costs(p)

    p = command(
        "explain",
        "explaining.explain",
        "show why a text gets its label",
        'model.json "win a free prize"',
        "model.json --file one.eml",
        'model.json "这部电影很好看" --show-work --lang zh',
    )
    _add_model(p)
    p.add_argument("text", metavar="TEXT", nargs="?")
    p.add_argument(
        "--file", help="explain this mail, or the whole of this file; - for standard input"
    )
    p.add_argument("--encoding", default="utf-8", metavar="NAME", help="of a file that is no mail")
    p.add_argument("--show-work", action="store_true", help="write out the calculation by hand")
    p.add_argument("--markdown", action="store_true", help="the same, as Markdown with LaTeX")
    p.add_argument("--lang", choices=LANGUAGES, help="the calculation's language")
    p.add_argument("--against", metavar="LABEL", help="weigh against this label, not the runner-up")

    for name, about in ("learn", "add texts to a model"), ("unlearn", "take learned texts out"):
        p = command(
            name, "training.learn", about, "model.json new.csv", "model.json 7.eml --as spam"
        )
        _add_model(p)
        _add_data(p)
        p.add_argument("--as", dest="as_label", metavar="LABEL", help="the label of all the texts")

    p = command("merge", "training.merge", "add models together", "a.json b.json -o both.json")
    p.add_argument("first", metavar="MODEL")
    p.add_argument("others", metavar="MODEL", nargs="+")
    _add_output(p)

    p = command(
        "compact",
        "compacting.compact",
        "write a small copy of a model, for predicting only",
        "model.json -o small.json.gz --max-bytes 1MB",
        "model.json test.csv -o small.json.gz --max-bytes 300KB",
    )
    _add_model(p)
    _add_data(p, optional=True)
    _add_output(p)
    about = "the most that the gzipped file may take, such as 600000, 300KB or 1MB"
    p.add_argument("--max-bytes", type=_bytes, metavar="SIZE", help=about)

    p = command(
        "inspect", "using.inspect", "show settings, classes and telling words", "model.json"
    )
    _add_model(p)
    p.add_argument("--top", **_count(10, "terms for each class (default: 10)"))

    p = command("suspects", "using.suspects", "list labels that look wrong", "reviews.csv --top 50")
    _add_data(p)
    p.add_argument("--model", help="judge with this model's settings")
    p.add_argument("--top", **_count(20, "how many to list (default: 20)"))
    p.add_argument("--seed", **_count(0, "the seed of the folds (default: 0)"))

    about = "run the examples in the source"
    p = command("doctest", "doctests.run_doctests", about, "", "naivebow/bayes/multinomial.py -v")
    p.add_argument("only", metavar="FILE_OR_MODULE", nargs="?", help="default: the whole package")
    p.add_argument("-v", "--verbose", action="store_true", help="show each example as it runs")
    return main


def _add_language(p: argparse.ArgumentParser) -> None:
    p.add_argument("--lang", choices=LANGUAGES, default="en", help="English or Chinese")


def _add_model(p: argparse.ArgumentParser) -> None:
    p.add_argument("model", metavar="MODEL", help="a saved model")


def _add_costs(p: argparse.ArgumentParser) -> None:
    about = "what it costs to get a text of this label wrong (default: 1); can be repeated"
    p.add_argument("--cost", type=_cost, action="append", metavar="LABEL=N", help=about)


def _add_output(p: argparse.ArgumentParser) -> None:
    about = "the file to write; gzipped if it ends in .gz"
    p.add_argument("-o", "--output", required=True, metavar="MODEL", help=about)


def _add_data(p: argparse.ArgumentParser, labelled: bool = True, optional: bool = False) -> None:
    add = p.add_argument_group("reading the data").add_argument
    column: dict[str, Any] = {"metavar": "COLUMN", "type": lambda s: int(s) if s.isdecimal() else s}
    about = "the texts' column, by name, dotted name or number from 1; repeat it to join columns"
    add("--text", **column, action="append", help=about)
    if labelled:
        about = "labelled texts on which to compare the two" if optional else DATA_HELP
        p.add_argument("data", metavar="DATA", nargs="*" if optional else "+", help=about)
        add("--label", **column, help="the labels' column")
    else:
        about = "a text on each line, or a table (default: standard input)"
        p.add_argument("data", metavar="DATA", nargs="*", help=about)
    add("--encoding", default="utf-8", metavar="NAME", help="such as gb18030 (default: utf-8)")
    add("--format", choices=FORMATS, help="if the name and the first line do not show it")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    about = r'what stands between cells, such as " ", "@" or "\t"'
    add("--separator", type=lambda s: s.replace(r"\t", "\t"), metavar="TEXT", help=about)
    add("--quote", metavar="SIGN", help='what stands round a cell; "" if nothing is quoted')
    add(
        "--key",
        metavar="NAME",
        action="append",
        help="a JSON key that holds records; can be repeated",
    )


def _add_training(p: argparse.ArgumentParser) -> None:
    add = p.add_argument_group("training").add_argument
    add("--tune", action="store_true", help="choose the settings, and calibrate the probabilities")
    add("--metric", choices=("accuracy", "macro_f1"), help="what --tune aims for")
    add("--nbsvm", action="store_true", help="let NBSVM compete in --tune; it cannot learn more")
    about = "let --tune also learn from texts with no label; can be repeated"
    add("--unlabelled", action="append", metavar="FILE", help=about)
    add("--holdout", type=_ranged(float, 0, 0.9), metavar="SHARE", help="test on this share")
    add("--seed", **_count(0, "the seed of --holdout and --tune (default: 0)"))
    add("--jobs", type=_ranged(int, 1, MOST_JOBS), default=1, metavar="N", help="processes to use")
    add = p.add_argument_group("settings; --tune holds these, and chooses the rest").add_argument
    add("--variant", choices=list(VARIANTS), help="default: multinomial")
    add("--weighting", choices=list(WEIGHTINGS), help="default: count")
    add("--alpha", type=float, help="the smoothing (default: 1)")
    add("--analyzer", choices=("word", *CHARACTER_ANALYZERS), help="default: word")
    add("--ngrams", dest="ngram_range", type=_sizes, metavar="N", help="2: pairs too; or as 2-4")
    add("--punctuation", action="store_true", default=None, help="keep punctuation as tokens")
    add("--token-pattern", metavar="REGEX", help="in place of the default tokenizer")
    add("--stop-words", metavar="FILE", help='words to drop; or "english"')
    add("--min-df", **_count(None, "drop terms that are in fewer documents"))
    add("--max-features", **_count(None, "keep only the commonest terms"))


def _help(description: str, examples: str) -> dict[str, Any]:
    return {
        "description": description,
        "epilog": "examples:\n  " + examples.replace("\n", "\n  "),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,  # A new flag would break a script's abbreviation.
    }


def _count(default: int | None, about: str) -> dict[str, Any]:
    return {"type": _ranged(int, 0, 2**63), "default": default, "metavar": "N", "help": about}


def _sizes(text: str) -> tuple[float, float]:
    low, _, high = text.rpartition("-")
    size = _ranged(int, 1, LONGEST_NGRAM)
    return size(low if "-" in text else "1"), size(high)


def _bytes(text: str) -> int:
    match = re.fullmatch(
        r"(\d{1,15}(?:[,_]\d{3}){0,4}(?:\.\d+)?) *(?:([kmg])(i?))?b?", text.lower()
    )
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 600000, 300KB or 1MB")
    unit: int = (1024 if match[3] else 1000) ** " kmg".index(match[2] or " ")
    return round(float(re.sub("[,_]", "", match[1])) * unit)


def _cost(text: str) -> tuple[str, float]:
    label, equals, cost = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not a label and its cost, as in ham=100")
    return label, _ranged(float, 0, 1e100)(cost)


def _ranged(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        what = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"{text!r} is not a {what} from {low} to {high:g}")

    return convert
