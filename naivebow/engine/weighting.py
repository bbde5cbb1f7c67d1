"""The weightings: how a document's terms become its vector."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Optional

from naivebow.bow import tfidf, vectors
from naivebow.bow.vectors import Vector
from naivebow.engine import checks
from naivebow.engine.backend import Backend

WEIGHTINGS = "count", "binary", "normalized", "sublinear", "tfidf"
WHOLE_WEIGHTINGS = "count", "binary"  # Their values are whole numbers, so scores are fractions.


def damping_of(weighting: str) -> float:
    """A set of m words has length sqrt(m). The other weightings already have length 1."""
    return 0.5 if weighting in WHOLE_WEIGHTINGS else 0.0


class Tfidf(NamedTuple):
    """The options of TF-IDF."""

    binary_tf: bool = False
    sublinear_tf: bool = False
    use_idf: bool = True
    smooth_idf: bool = True
    norm: Optional[str] = "l2"

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> "Tfidf":
        """Pick these settings out of an estimator's parameters, and check them."""
        flags = [checks.flag(params.get(name, False), name) for name in cls._fields[:-1]]
        return cls._make([*flags, checks.choice(params["norm"], "norm", ("l2", "l1", None))])

    def idf(self, df: Vector, documents: float) -> dict[str, float]:
        """Each term's idf."""
        if not self.use_idf:
            return dict.fromkeys(df, 1.0)
        smooth, sizes = self.smooth_idf, set(df.values())
        by_size = {n: tfidf.inverse_document_frequency(n, documents, smooth=smooth) for n in sizes}
        return {term: by_size[n] for term, n in df.items()}

    def bag(self, bag: Vector) -> Vector:
        """The counts that the tf is taken from."""
        return vectors.set_of_words(bag) if self.binary_tf else bag

    def weigh(self, bag: Vector, idf: Vector, backend: Backend) -> Vector:
        """The TF-IDF vector."""
        return backend.tfidf(self.bag(bag), idf, self.sublinear_tf, self.norm)


class TfidfVectors:
    """The function from a document's terms to its TF-IDF vector."""

    def __init__(self, options: Tfidf, idf: Vector, backend: Backend) -> None:
        self.options, self.idf, self.backend = options, idf, backend
        self.bag_of = backend.vectorizer("count")

    def __call__(self, terms: list[str]) -> Vector:
        return self.options.weigh(self.bag_of(terms), self.idf, self.backend)
