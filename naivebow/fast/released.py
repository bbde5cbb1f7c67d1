"""Are the lessons still those that this folder was written for? Their checksums tell."""

from __future__ import annotations

import os
import zlib
from typing import Any

# For each file that has a twin, or that a twin relies on:
# the checksum of its text, which is quick to find, and that of its code alone.
# After a change to a lesson, bring its twin into line. A test then prints the new checksums.
CHECKSUMS = {
    "bow/ngrams.py": (4084896265, 3783322050),
    "bow/spelling.py": (3579579451, 1882023353),
    "bow/subwords.py": (690669573, 2833165243),
    "bow/tfidf.py": (613371843, 247175939),
    "bow/tokenization.py": (7083212, 3568447438),
    "bow/vectors.py": (851952056, 2016192695),
    "bow/vocabulary.py": (3057021427, 2281338826),
    "bayes/bernoulli.py": (2182032078, 1202121508),
    "bayes/complement.py": (2604273127, 4097188723),
    "bayes/linear.py": (2387789815, 744358709),
    "bayes/counts.py": (954337356, 3918633412),
    "bayes/em.py": (151235067, 3475308656),
    "bayes/mlia.py": (4242027610, 1057564794),
    "bayes/model.py": (494392843, 1659618560),
    "bayes/multinomial.py": (4272012771, 3893562396),
    "bayes/nbsvm.py": (3013566740, 3058451377),
    "bayes/scoring.py": (2611182407, 1831206412),
    "bayes/stacking.py": (441789737, 2668591567),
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
