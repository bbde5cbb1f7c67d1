"""Lesson 2: from a vector to a label.

Read `counts`, `model`, the four variants (`multinomial`, `bernoulli`, `complement`,
`mlia`), then `scoring`. `selection`, `nbsvm`, `corrections`, `stacking` and `em`
go further.

>>> from naivebow.bayes import Counts, Multinomial, classify
>>> counts = Counts([{"warm": 1, "tea": 2}, {"milk": 1}], ["a", "b"])
>>> classify(Multinomial(counts), {"tea": 1})
'a'
"""

from . import em
from .bernoulli import Bernoulli
from .complement import Complement
from .corrections import Corrected, Corrections
from .counts import Counts
from .mlia import MLiA
from .model import NaiveBayes, smooth
from .multinomial import Multinomial
from .nbsvm import NBSVM
from .scoring import classify, exact_scores, log_scores, posteriors

__all__ = [
    "Bernoulli",
    "Complement",
    "Corrected",
    "Corrections",
    "Counts",
    "MLiA",
    "Multinomial",
    "NBSVM",
    "NaiveBayes",
    "classify",
    "em",
    "exact_scores",
    "log_scores",
    "posteriors",
    "smooth",
]
