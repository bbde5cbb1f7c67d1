"""Are the lessons still those that this folder was written for?

An edited file is found by its checksum, and a patched function by its identity. This module is
imported with the package, so it sees the lessons before any program can patch them.
"""

from __future__ import annotations

import os
import sys
import zlib
from operator import attrgetter
from typing import Any

from ..bayes import bernoulli, complement, mlia, model, multinomial, scoring
from ..bayes.counts import Counts
from ..bow import ngrams, tfidf, tokenization, vectors

# After a change to a lesson, bring its twin into line. A test then prints the new checksum.
CHECKSUMS = {
    "bow/__init__.py": 4063613567,
    "bow/ngrams.py": 2973947916,
    "bow/spelling.py": 3765222759,
    "bow/tfidf.py": 3178542921,
    "bow/tokenization.py": 3510917728,
    "bow/vectors.py": 3582083481,
    "bow/vocabulary.py": 292631700,
    "bayes/__init__.py": 2265297522,
    "bayes/bernoulli.py": 809297352,
    "bayes/complement.py": 3457164958,
    "bayes/corrections.py": 244976974,
    "bayes/counts.py": 1027687427,
    "bayes/em.py": 1192629705,
    "bayes/extras.py": 1730093669,
    "bayes/mlia.py": 3974315893,
    "bayes/model.py": 3634136238,
    "bayes/multinomial.py": 4169192777,
    "bayes/nbsvm.py": 1262347494,
    "bayes/scoring.py": 1097750435,
    "bayes/selection.py": 2890010795,
}

PACKAGE = __name__.rsplit(".", 2)[0]  # A vendored copy has another name.
HOME = os.path.dirname(os.path.dirname(__file__))


def checksum(file: str) -> int | None:
    """Of a lesson's source, whatever its line endings. None if there is only bytecode."""
    loader: Any = __spec__.loader  # It can also read from a zip.
    try:
        source = loader.get_data(os.path.join(HOME, *file.split("/")))
    except (OSError, AttributeError):
        return None
    return zlib.crc32(b"\n".join(source.splitlines()))


def _definitions() -> dict[tuple[Any, str], tuple[object, object]]:
    """Each name in the lessons' modules and classes, with its value and any code that it has."""
    found = {}
    for owner in OWNERS:
        for name, value in list(vars(owner).items()):
            if callable(value) or not name.startswith("_"):
                found[owner, name] = value, getattr(value, "__code__", None)
    return found


def _owners() -> list[Any]:
    owners = []
    for file in CHECKSUMS:
        name = f"{PACKAGE}.{file.removesuffix('.py').replace('/', '.')}"
        if module := sys.modules.get(name):  # A lesson that is imported later has no twin.
            classes = [value for value in vars(module).values() if isinstance(value, type)]
            owners += [module, *(cls for cls in classes if cls.__module__ == name)]
    return owners


EDITED = [file for file, value in CHECKSUMS.items() if checksum(file) not in (value, None)]
OWNERS = _owners()
DEFINITIONS = _definitions()


def changes() -> list[str]:
    """Name the files that were edited, or else the names that are patched at this moment."""
    if EDITED:
        return EDITED
    now = _definitions()
    if now == DEFINITIONS:
        return []
    patched = [key for key in {*now, *DEFINITIONS} if now.get(key) != DEFINITIONS.get(key)]
    return sorted(f"{owner.__name__}.{name}" for owner, name in patched)


_hooks = attrgetter("estimate", "count", "factor", "start", "exponents", "product", "priors")
_lessons: Any = tokenization, ngrams, vectors, tfidf, model, scoring
_variants: Any = multinomial, bernoulli, complement, mlia


def replaced_functions(variant: type) -> tuple[object, ...]:
    """The functions that a fitted model of this variant no longer calls, since twins do their work.

    `changes` takes too long to run before every prediction, but comparing these does not. A test
    holds the list complete.
    """
    if EDITED:
        return ()
    tokens, ngrams, vectors, tfidf, model, scoring = _lessons
    multinomial, bernoulli, complement, mlia = _variants
    return (
        (tokens.tokenize, tokens.normalize, tokens.kind, tokens.characters_and_pairs,
         tokens.respell, tokens.in_form, tokens.fold_case,
         ngrams.word_ngrams, ngrams.char_ngrams, ngrams.char_ngrams_in_words,
         vectors.bag_of_words, vectors.set_of_words, vectors.normalized_set, vectors.unit,
         vectors.length, vectors.accumulate, tfidf.tfidf, tfidf.term_frequency, tfidf.unit),
        (Counts.of, Counts.of_all, model.shares, model.as_ratio,
         model.NaiveBayes.start, model.NaiveBayes.exponents,
         multinomial.smooth, bernoulli.smooth, complement.smooth, mlia.smooth,
         bernoulli.set_of_words, bernoulli.Bernoulli.absent,
         scoring.classify, scoring.log_scores, scoring.log_product, scoring.log_ratio,
         scoring.as_ratio, scoring.with_ties, scoring.winner),
        _hooks(variant),
    )  # fmt: skip
