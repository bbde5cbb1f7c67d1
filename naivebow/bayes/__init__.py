"""Lesson 2: from a vector to a label.

Read `counts`, `model`, the four variants (`multinomial`, `bernoulli`, `complement`,
`mlia`), then `scoring` and `linear`. To go further, read `selection`; `em`; or `nbsvm`,
`stacking` and `coefficients`, which together are the model that `tune` gives.
中文导读：docs/source/bayes.zh.md, docs/source/further.zh.md

>>> from naivebow.bayes import Counts, Multinomial, classify
>>> counts = Counts([{"warm": 1, "tea": 2}, {"milk": 1}], ["a", "b"])
>>> classify(Multinomial(counts), {"tea": 1})
'a'
"""

import naivebow.bow  # noqa: F401  Lesson 1 is loaded first, and whole.
from naivebow.bayes import em
from naivebow.bayes.bernoulli import Bernoulli
from naivebow.bayes.complement import Complement
from naivebow.bayes.counts import Counts
from naivebow.bayes.mlia import MLiA
from naivebow.bayes.model import NaiveBayes, smooth
from naivebow.bayes.multinomial import Multinomial
from naivebow.bayes.nbsvm import NBSVM
from naivebow.bayes.scoring import classify, exact_scores, log_scores, posteriors
from naivebow.support import restore_pickled_model

NaiveBayes.__setstate__ = restore_pickled_model  # type: ignore[attr-defined]

__all__ = [
    "Bernoulli",
    "Complement",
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
