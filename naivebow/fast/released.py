"""Are the lessons still those that this folder was written for?

An edited file is found by its checksums, and a patched function by its identity. This module is
imported with the package, so it sees the lessons before any program can patch them.
"""

from __future__ import annotations

import os
import sys
import zlib
from typing import Any

from .. import bayes, bow  # noqa: F401  So that `_owners` finds them.

# For each file: the checksum of its text, which is quick to find, and that of its code alone.
# After a change to a lesson, bring its twin into line. A test then prints the new checksums.
CHECKSUMS = {
    "bow/__init__.py": (452131756, 686000536),
    "bow/ngrams.py": (1562470974, 3209176954),
    "bow/spelling.py": (110871046, 1485894981),
    "bow/subwords.py": (3034530185, 254105125),
    "bow/tfidf.py": (3178542921, 2487841746),
    "bow/tokenization.py": (4263295815, 4158172410),
    "bow/vectors.py": (1573241444, 2843760637),
    "bow/vocabulary.py": (494601752, 2207592233),
    "bayes/__init__.py": (1670353187, 536172674),
    "bayes/bernoulli.py": (4133172194, 3638331066),
    "bayes/complement.py": (3567913011, 1533786561),
    "bayes/corrections.py": (713071268, 804325592),
    "bayes/counts.py": (1768261291, 4113680757),
    "bayes/em.py": (1192629705, 4211249805),
    "bayes/mlia.py": (3808815467, 2110274761),
    "bayes/model.py": (2519649240, 387732992),
    "bayes/multinomial.py": (4169192777, 1854859050),
    "bayes/nbsvm.py": (739602886, 2683712047),
    "bayes/scoring.py": (2848461713, 738670505),
    "bayes/selection.py": (2890010795, 3865547036),
    "bayes/stacking.py": (473730346, 721841),
}

PACKAGE = __name__.rsplit(".", 2)[0]  # A vendored copy has another name.
HOME = os.path.dirname(os.path.dirname(__file__))


def source_of(file: str) -> bytes | None:
    """A lesson's text, with plain line endings. None if there is only bytecode."""
    loader: Any = __spec__.loader  # It can also read from a zip.
    try:
        return b"\n".join(loader.get_data(os.path.join(HOME, *file.split("/"))).splitlines())
    except (OSError, AttributeError):
        return None


def _is_edited(file: str) -> bool:
    source, (of_text, of_code) = source_of(file), CHECKSUMS[file]
    if source is None or zlib.crc32(source) == of_text:
        return False
    from .syntax import checksum_of_code  # Slow, and seldom needed.

    return checksum_of_code(source) != of_code


def _definitions() -> dict[tuple[Any, str], tuple[object, object]]:
    """Each name in the lessons' modules and classes, with its value and any code that it has."""
    found = {}
    for owner in OWNERS:
        for name, value in list(vars(owner).items()):
            # `engine/old_pickles.py` adds a `__setstate__`.
            if (callable(value) or not name.startswith("_")) and name != "__setstate__":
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


EDITED = list(filter(_is_edited, CHECKSUMS))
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
