"""Random corpora and settings. Few words, so that they repeat and scores tie."""

import json
import math
import re
import sys
from contextlib import contextmanager

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from naivebow.engine.settings import PLAIN, choose_backend

HAS_FAST = choose_backend() is not PLAIN
VARIANTS = "multinomial", "bernoulli", "complement", "mlia"
WEIGHTINGS = "count", "binary", "normalized", "sublinear", "tfidf"
WORDS = ["tea", "milk", "Warm", "cold", "a", "version", "猫", "好看", "résumé", "👍", "!"]
MODELS = [
    {"variant": variant, "weighting": weighting}
    for variant in VARIANTS
    for weighting in WEIGHTINGS
    if variant != "bernoulli" or weighting in ("count", "binary")
]
ADDITIVE = [model for model in MODELS if model["weighting"] != "tfidf"]
EXACT = [model for model in MODELS if model["weighting"] in ("count", "binary")]

texts = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
queries = st.lists(st.sampled_from([*WORDS, "zebra"]), max_size=10).map(" ".join)
examples = st.tuples(texts, st.sampled_from("abc"))
alphas = st.sampled_from([1, 0.5, 0.01, 3, 1e-9])


def tries(n, **others):
    """So many examples with --slow, and a fifth of them without."""
    return settings(max_examples=n * settings().max_examples // 100, **others)


@st.composite
def corpora(draw, min_size=0):
    """(texts, labels), with at least one term."""
    return unzip([("tea", "a"), *draw(st.lists(examples, min_size=min_size, max_size=10))])


def unzip(pairs):
    return [text for text, _ in pairs], [label for _, label in pairs]


def name(settings):
    return "-".join(map(str, settings.values()))


def arithmetic(board):
    """For each equation on a board, the value of each side that is plain arithmetic."""

    def ln(x):
        return math.log(x) if x else -math.inf

    lines = [line.split(" = ")[1:] for line in str(board).splitlines()]
    sums = [[s for s in sides if re.fullmatch(r"([-\d.+*/^() e]|ln)+", s)] for sides in lines]
    values = [[eval(side.replace("^", "**"), {"ln": ln}) for side in sides] for sides in sums]
    assert any(len(sides) > 1 for sides in values), "the board has no arithmetic to check"
    return values


def anchors(page):
    """The names by which a link can reach a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@contextmanager
def calls():
    """The names of the Python functions that the block calls."""
    names = set()
    sys.setprofile(lambda frame, event, _: names.add(frame.f_code.co_name))
    try:
        yield names
    finally:
        sys.setprofile(None)


def slow(*case):
    """A case of a test that runs only with --slow."""
    return pytest.param(*case, marks=pytest.mark.slow)


def without_columns(saved):
    """A model's file, but for what only the command line adds to it."""
    return {k: v for k, v in json.loads(saved).items() if k not in ("checksum", "columns")}
