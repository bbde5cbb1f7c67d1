"""A text as HTML, with its words coloured by their evidence."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from naivebow.bow.ngrams import END, START
from naivebow.bow.tokenization import kind, normalize
from naivebow.render.table import AGAINST, FOR
from naivebow.render.text import escaped, shorten

MAX_CHARACTERS = 1500
MAX_SEARCHED = 200_000
MAX_TERMS = 300
STRONGEST = 50.0  # An infinite weight, which alpha = 0 allows, is drawn as this.


def highlighted(text: str, evidence: Sequence[tuple[str, float]]) -> str:
    """Colour each place where a term occurs. Where terms overlap, their weights add up.

    >>> highlighted("Tea & cake", [("tea", 0.5)])
    '<span style="background:rgba(66,133,244,0.60)" title="+0.50">Tea</span> &amp; cake'
    """
    # A term may occur only in the part that is not shown, so all of the text is searched.
    is_whole = len(text) <= MAX_SEARCHED
    whole = unicodedata.normalize("NFC", " ".join(text[:MAX_SEARCHED].split()))
    text = shorten(whole, MAX_CHARACTERS)
    shown = len(text) if text == whole else len(text) - len("...")
    heat = _heat(whole, evidence, is_whole)[:shown]
    heat += [0.0] * (len(text) - shown)
    hottest = max(map(abs, heat), default=0)
    pieces = []
    for weight, run in groupby(zip(heat, text), key=lambda pair: pair[0]):
        piece = escaped("".join(character for _, character in run))
        if weight:
            colour = f"rgba({FOR if weight > 0 else AGAINST},{0.6 * abs(weight) / hottest:.2f})"
            piece = f'<span style="background:{colour}" title="{signed(weight)}">{piece}</span>'
        pieces.append(piece)
    return "".join(pieces)


def signed(weight: float) -> str:
    """Two decimals; or two digits, for the small weights of a long text.

    >>> signed(1.234), signed(-0.00123), signed(0)
    ('+1.23', '-0.0012', '+0.00')
    """
    return f"{weight:+#.2g}" if 1e-12 < abs(weight) < 0.1 else f"{round(weight, 2) + 0:+.2f}"


def _heat(text: str, evidence: Sequence[tuple[str, float]], is_whole: bool) -> list[float]:
    """The weight that falls on each character."""
    # Terms are spelled in normal form, so search that, and remember where each letter came from.
    spellings = {character: normalize(character) for character in set(text)}
    origins = [i for i, character in enumerate(text) for _ in spellings[character]]
    normal = "".join(map(spellings.__getitem__, text))
    heat = [0.0] * len(text)
    for term, weight in evidence[:MAX_TERMS]:
        spans = list(_occurrences(term, normal, is_whole))
        for start, end in spans:
            for i in {origins[position] for position in range(start, end)}:
                heat[i] += max(-STRONGEST, min(weight, STRONGEST)) / len(spans)
    return heat


def _occurrences(term: str, text: str, is_whole: bool) -> Iterator[tuple[int, int]]:
    """Find a term as whole words or, if the whole text has it nowhere else, as part of a word."""
    words = [normalize(word) for word in term.split() if word not in (START, END)]
    if not any(words):
        return
    pattern = r"\W{0,5}?".join(map(re.escape, words))
    if term.startswith(START):
        pattern = "^" + pattern
    if term.endswith(END):
        pattern += r"(?=\W*$)"
    spans = [match.span() for match in re.finditer(pattern, text)]
    whole = [span for span in spans if not any(_splits_a_word(text, i) for i in span)]
    yield from whole or (spans if is_whole else [])


def _splits_a_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and {kind(text[position - 1]), kind(text[position])} == {"w"}
