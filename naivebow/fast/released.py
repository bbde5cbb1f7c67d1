"""Are the lessons still those that this folder was written for?

An edited file is found by its checksums, and a patched function by its identity. This module is
imported with the package, so it sees the lessons before any program can patch them.
"""

from __future__ import annotations

import os
import sys
import zlib
from typing import Any

from naivebow import bayes, bow  # noqa: F401  So that `_owners` finds them.

# For each file: the checksum of its text, which is quick to find, and that of its code alone.
# After a change to a lesson, bring its twin into line. A test then prints the new checksums.
CHECKSUMS = {
    "bow/__init__.py": (3554029042, 1196360246),
    "bow/ngrams.py": (326754366, 1913570580),
    "bow/spelling.py": (110871046, 1485894981),
    "bow/subwords.py": (4181376050, 2431623812),
    "bow/tfidf.py": (613371843, 247175939),
    "bow/tokenization.py": (62961804, 3596052887),
    "bow/vectors.py": (1099744692, 1115265155),
    "bow/vocabulary.py": (2510408124, 2595072410),
    "bayes/__init__.py": (2626901713, 259980527),
    "bayes/bernoulli.py": (2224720532, 3487536904),
    "bayes/complement.py": (2429766395, 1508531020),
    "bayes/corrections.py": (2389547659, 347688208),
    "bayes/counts.py": (1697959543, 2206379570),
    "bayes/em.py": (1825607170, 859624950),
    "bayes/mlia.py": (921374603, 3555073581),
    "bayes/model.py": (2428526473, 3263671895),
    "bayes/multinomial.py": (1582662838, 1398773938),
    "bayes/nbsvm.py": (3233836932, 348860404),
    "bayes/scoring.py": (2074111596, 857881131),
    "bayes/selection.py": (972652793, 1424263474),
    "bayes/stacking.py": (3233864802, 2600950177),
}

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
    from naivebow.fast.syntax import checksum_of_code  # Slow, and seldom needed.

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
        name = f"naivebow.{file.removesuffix('.py').replace('/', '.')}"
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
