"""The flags that several commands share, and the values that flags take."""

from __future__ import annotations

import argparse
import locale
import os
import re
from collections.abc import Callable
from typing import Any

from naivebow.engine.analysis import CHARACTER_ANALYZERS, MAX_NGRAM_LENGTH
from naivebow.engine.variants import VARIANTS
from naivebow.engine.weighting import WEIGHTINGS
from naivebow.render.phrases import LANGUAGES
from naivebow.tools.readers.formats import FORMATS

MAX_JOBS = 256
SIZE = r"(\d{1,15}(?:[,_]\d{3}){0,4}(?:\.\d+)?) *(?:([kmg])(i?))?b?"
DATA_HELP = (
    "CSV, TSV, JSON, JSON Lines, fastText or mail files, perhaps gzipped; a folder with a folder "
    "for each label; a file for each label; or - for standard input"
)


class Once(argparse.Action):
    """A flag with one value. argparse itself would keep the last of two, in silence."""

    def __call__(self, parser: Any, given: Any, value: Any, flag: str | None = None) -> None:
        if flag and vars(given).setdefault(f"first {self.dest}", value) != value:
            parser.error(f"{flag} is given twice, in two ways; leave one out")
        setattr(given, self.dest, value)


class Switch(Once, argparse.BooleanOptionalAction):
    """A flag and its opposite, such as --tune and --no-tune."""

    def __call__(self, parser: Any, given: Any, value: Any, flag: str | None = None) -> None:
        super().__call__(parser, given, not str(flag).startswith("--no-"), flag)


def add_language(p: argparse.ArgumentParser) -> None:
    """The default follows the locale. Windows has no variable for that, and calls it Chinese."""
    names = filter(None, map(os.environ.get, ["LC_ALL", "LC_MESSAGES", "LANG"]))
    is_chinese = next(names, locale.setlocale(locale.LC_CTYPE)).startswith(("zh", "Chinese"))
    about = "English or Chinese (default: as the locale says)"
    p.add_argument("--lang", choices=LANGUAGES, default="zh" if is_chinese else "en", help=about)


def add_model(p: argparse.ArgumentParser) -> None:
    p.add_argument("model", metavar="MODEL", help="a saved model")


def add_costs(p: argparse.ArgumentParser) -> None:
    about = "what it costs to get a text of this label wrong (default: 1); can be repeated"
    p.add_argument("--cost", type=_cost, action="append", metavar="LABEL=N", help=about)


def add_output(p: argparse.ArgumentParser) -> None:
    about = "the file to write; gzipped if it ends in .gz"
    p.add_argument("-o", "--output", required=True, metavar="MODEL", help=about)


def add_data(p: argparse.ArgumentParser, labelled: bool = True, optional: bool = False) -> None:
    add = p.add_argument_group("reading the data").add_argument
    column: dict[str, Any] = {"metavar": "COLUMN", "type": lambda s: int(s) if s.isdecimal() else s}
    about = "the texts' column, by name, dotted name or number from 1; repeat it to join columns"
    add("--text", **column, action="append", help=about)
    if labelled:
        about = "labelled texts on which to compare the two" if optional else DATA_HELP
        p.add_argument("data", metavar="DATA", nargs="*" if optional else "+", help=about)
        about = "the labels' column; with tags, repeat it for a column of 0 and 1 for each"
        add("--label", **column, action="append", help=about)
        about = 'what stands between the tags in a cell, such as "#" or " "; can be repeated'
        add("--tag-separator", type=_sign, action="append", metavar="SIGN", help=about)
    else:
        about = "a text on each line, or a table (default: standard input)"
        p.add_argument("data", metavar="DATA", nargs="*", help=about)
    add("--encoding", default="utf-8", metavar="NAME", help="such as gb18030 (default: utf-8)")
    add("--format", choices=FORMATS, help="if the name and the first line do not show it")
    add("--header", action=Switch, help="whether a row names the columns")
    about = r'what stands between cells, such as " ", "@" or "\t"'
    add("--separator", type=_sign, metavar="TEXT", help=about)
    add("--quote", metavar="SIGN", help='what stands round a cell; "" if nothing is quoted')
    about = "a JSON key that holds records; can be repeated"
    add("--key", metavar="NAME", action="append", help=about)


def add_training(p: argparse.ArgumentParser) -> None:
    add = p.add_argument_group("training").add_argument
    add("--tags", action="store_true", help='a text has several tags or none, as in "a, b"')
    about = "make the best model, and calibrate it (the default); or only count"
    add("--tune", action=Switch, help=about)
    add("--nbsvm", action=Switch, help="add NBSVM's weights to the counts (the default)")
    about = "what to aim for; macro_f1 if rare labels or tags matter as much as common ones"
    add("--metric", choices=("accuracy", "micro_f1", "macro_f1"), help=about)
    about = "also learn from these texts with no label; can be repeated"
    add("--unlabelled", action="append", metavar="FILE", help=about)
    add("--holdout", type=ranged(float, 0, 0.9), metavar="SHARE", help="test on this share")
    add("--seed", **count(0, "the seed of --holdout and tuning (default: 0)"))
    add("--jobs", type=ranged(int, 1, MAX_JOBS), default=1, metavar="N", help="processes to use")
    add = p.add_argument_group("settings; tuning keeps these, and sets the rest").add_argument
    add("--variant", choices=list(VARIANTS), help="this variant alone, with no SVM weights")
    add("--weighting", choices=list(WEIGHTINGS), help="what a text's vector holds")
    add("--alpha", type=float, help="the smoothing")
    add("--analyzer", choices=("word", *CHARACTER_ANALYZERS), help="words, or character n-grams")
    add("--ngrams", dest="ngram_range", type=_sizes, metavar="N", help="2: pairs too; or as 2-4")
    add("--punctuation", action="store_true", default=None, help="keep punctuation as tokens")
    add("--token-pattern", metavar="REGEX", help="in place of the default tokenizer")
    add("--stop-words", metavar="FILE", help='words to drop; or "english"')
    add("--min-df", **count(None, "drop terms that are in fewer documents"))
    add("--max-features", **count(None, "keep only the commonest terms"))


def count(default: int | None, about: str) -> dict[str, Any]:
    return {"type": ranged(int, 0, 2**63), "default": default, "metavar": "N", "help": about}


def _sign(text: str) -> str:
    return text.replace(r"\t", "\t")


def _sizes(text: str) -> tuple[float, float]:
    low, _, high = text.rpartition("-")
    size = ranged(int, 1, MAX_NGRAM_LENGTH)
    return size(low if "-" in text else "1"), size(high)


def size(text: str) -> int:
    match = re.fullmatch(SIZE, text.lower())
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 600000, 300KB or 1MB")
    unit: int = (1024 if match[3] else 1000) ** " kmg".index(match[2] or " ")
    return round(float(re.sub("[,_]", "", match[1])) * unit)


def _cost(text: str) -> tuple[str, float]:
    label, equals, cost = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not a label and its cost, as in ham=100")
    return label, ranged(float, 0, 1e100)(cost)


def ranged(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        what = "whole number" if kind is int else "number"
        raise argparse.ArgumentTypeError(f"{text!r} is not a {what} from {low} to {high:g}")

    return convert
