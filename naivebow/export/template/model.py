"""What differs from one exported model to another. Each value here is replaced by the model's."""

from __future__ import annotations

from typing import NamedTuple


class Needs(NamedTuple):
    """Which steps a model takes."""

    # From a text to its terms
    lowering: bool = False
    respelling: bool = False
    no_accents: bool = False
    only_ascii: bool = False
    characters: bool = False
    characters_in_words: bool = False
    pattern: bool = False
    by_character: bool = False
    first_tokenizer: bool = False
    stop_words: bool = False
    ngrams: bool = False
    boundaries: bool = False
    subwords: bool = False
    korean_letters: bool = False
    # From the terms to the scores
    bag: bool = False
    set: bool = False
    normalized_set: bool = False
    sublinear_bag: bool = False
    tfidf: bool = False
    more_than_punctuation: bool = False
    prior_alone: bool = False
    damping: bool = False


NEEDS = Needs()

Label = str
# A class's number is its position here, counted from 0.
LABELS: tuple[Label, ...] = ()

LOWERCASE = True
# Whether a punctuation mark is a token.
PUNCTUATION = False
TOKEN_PATTERN = ""
STOP_WORDS: set[str] = set()
SHORTEST_NGRAM = 1
LONGEST_NGRAM = 1

SUBLINEAR_TF = False
NORM: str | None = None

# Each class's score before any term is read.
BIASES: tuple[float, ...] = ()
# The weight of a known term in a class that its line of the table does not list.
DEFAULT_WEIGHTS: tuple[float, ...] = ()
# The scores of a text with no known word.
LOG_PRIORS: tuple[float, ...] = ()
# The part of the biases that is not damped.
WITHOUT_EVIDENCE: tuple[float, ...] = ()

# The evidence is divided by the number of known terms to this power.
DAMPING = 0.0
# The score that a tag must pass.
THRESHOLD = 0.0

# Each line has a term, a tab, and the term's idf.
IDF: tuple[str, ...] = ()
# Each line has a term, a tab, and pairs of a class's number and a weight. A pair adds its weight to
# the class's default weight. The lines are sorted, and cut into pages.
TABLE: tuple[str, ...] = ()
