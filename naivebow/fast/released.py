"""Are the lessons still those that this folder was written for? Their checksums tell."""

from __future__ import annotations

import os
import zlib
from typing import Any

# For each file: the checksum of its text, which is quick to find, and that of its code alone.
# After a change to a lesson, bring its twin into line. A test then prints the new checksums.
CHECKSUMS = {
    "bow/__init__.py": (3554029042, 1196360246),
    "bow/ngrams.py": (1096749677, 3359923263),
    "bow/spelling.py": (110871046, 1485894981),
    "bow/subwords.py": (4181376050, 2431623812),
    "bow/tfidf.py": (613371843, 247175939),
    "bow/tokenization.py": (3788477431, 2613372172),
    "bow/vectors.py": (4061088110, 446744975),
    "bow/vocabulary.py": (3057021427, 2281338826),
    "bayes/__init__.py": (2626901713, 259980527),
    "bayes/bernoulli.py": (2224720532, 3487536904),
    "bayes/complement.py": (2429766395, 1508531020),
    "bayes/corrections.py": (2389547659, 347688208),
    "bayes/counts.py": (1600662048, 3435335726),
    "bayes/em.py": (2685221236, 3428061365),
    "bayes/exact.py": (3452393382, 4134580122),
    "bayes/mlia.py": (921374603, 3555073581),
    "bayes/model.py": (3637089951, 893352610),
    "bayes/multinomial.py": (1582662838, 1398773938),
    "bayes/nbsvm.py": (2028911394, 2920488846),
    "bayes/scoring.py": (524365106, 3338691851),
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


def edited_lessons() -> list[str]:
    """The files whose code differs from the released code."""
    return list(filter(_is_edited, CHECKSUMS))
