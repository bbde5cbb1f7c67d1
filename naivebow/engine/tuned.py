"""All that `tune` or `calibrate` fitted, as one value that is never changed in place."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.linear import LinearTable
from naivebow.bayes.model import NaiveBayes, shares
from naivebow.bayes.scoring import log_ratio
from naivebow.bayes.stacking import Coefficients, Sizes, StackedTable, Stacking
from naivebow.engine.calibration import Calibration
from naivebow.engine.old_stacking import FADINGS

T = TypeVar("T")

WEIGHT_STEP = 2**-8  # An SVM weight is rounded to a multiple of this. More digits change no answer.
# A file leaves out a field that has its usual value.
USUAL_FIELDS: dict[str, Any] = {
    "sizes": [],
    "offsets": [],
    "svm": [],
    "damping": 0,
    "fading": "minority",
    "keeps_prior": True,
}


class Tuned(NamedTuple):
    """The lesson's `Stacking`, and where the prior stands if the user gave one."""

    stacking: Stacking
    keeps_prior: bool = True  # As `Calibration` explains.

    @property
    def has_svm(self) -> bool:
        """Whether NBSVM has a part in the scores."""
        return bool(self.stacking.together.svm)

    def log_priors(self, model: NaiveBayes) -> dict[Label, float]:
        """ln prior(c), which is the whole score of a text with no known word."""
        priors = model.priors if self.keeps_prior else shares(model.counts)
        return {label: log_ratio(priors[label]) for label in model.counts.labels}

    def table(self, bayes: LinearTable, model: NaiveBayes, uses_prior: bool) -> StackedTable:
        """The lesson's table. `bayes` is the model's own, which loses its prior here."""
        log_priors, sizes = self.log_priors(model), model.counts.documents
        if self.keeps_prior and uses_prior:
            bayes.biases = {c: bias - log_priors[c] for c, bias in bayes.biases.items()}
        # A prior of the user's moves each class by how far it is from the class's share.
        offsets = {
            label: self.stacking.offsets.get(label, 0) + log_priors[label] - log_ratio(share)
            for label, share in shares(model.counts).items()
        }
        return StackedTable(self.stacking._replace(offsets=offsets), bayes, sizes)

    def calibration(self, now: Sizes) -> Calibration:
        """The same formula, in the terms of `calibration_`."""
        (a, _, p), documents = self.stacking.coefficients(now), sum(now.values())
        offsets = {
            label: self.stacking.offsets.get(label, 0) + (p - 1) * math.log(N / documents)
            for label, N in sorted(now.items())
        }
        scale = 1.0 if self.has_svm else a
        return Calibration(scale, self.stacking.damping, offsets, self.keeps_prior)

    def with_fields(self, **fields: Any) -> Tuned:
        """A copy with other fields in its `Stacking`."""
        return self._replace(stacking=self.stacking._replace(**fields))

    def after_unlearning(self, unlearned: Counts, left: Counts) -> Tuned:
        """A term that has left a class's counts takes its weight with it, and a class takes all.

        Otherwise the weights would remember a text that was learned with the wrong label.
        """
        stacking = self.stacking
        weights = _only(stacking.weights, left)
        for label in weights.keys() & unlearned.terms.keys():
            terms = unlearned.terms[label]
            if gone := [t for t in terms if t in weights[label] and t not in left.terms[label]]:
                weights[label] = its_own = dict(weights[label])
                for term in gone:
                    del its_own[term]
        return self.with_fields(
            weights=weights,
            biases=_only(stacking.biases, left),
            sizes=_only(stacking.sizes, left),
            offsets=_only(stacking.offsets, left),
        )

    def as_dict(self) -> dict[str, Any]:
        """Plain data, for a file or a pickle. JSON's keys could not be numbers, so it has pairs."""
        stacking = self.stacking
        fields = {
            "together": list(stacking.together),
            "alone": list(stacking.alone),
            "sizes": sorted(stacking.sizes.items()),
            "offsets": sorted(stacking.offsets.items()),
            "svm": [
                {"label": label, "bias": bias, "weights": stacking.weights[label]}
                for label, bias in sorted(stacking.biases.items())
            ],
            "damping": stacking.damping,
            "fading": next(name for name, rule in FADINGS.items() if type(stacking) is rule),
            "keeps_prior": self.keeps_prior,
        }
        return {name: value for name, value in fields.items() if value != USUAL_FIELDS.get(name)}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Tuned:
        """Undo `as_dict`."""
        saved = {**USUAL_FIELDS, **saved}
        stacking = FADINGS[saved["fading"]](
            together=Coefficients(*saved["together"]),
            alone=Coefficients(*saved["alone"]),
            sizes=dict(saved["sizes"]),
            weights={entry["label"]: entry["weights"] for entry in saved["svm"]},
            biases={entry["label"]: entry["bias"] for entry in saved["svm"]},
            offsets=dict(saved["offsets"]),
            damping=saved["damping"],
        )
        return cls(stacking, saved["keeps_prior"])


def _only(by_label: Mapping[Label, T], counts: Counts) -> dict[Label, T]:
    return {label: value for label, value in by_label.items() if label in counts.documents}


def rounded(weights: Mapping[str, float], step: float = WEIGHT_STEP) -> dict[str, float]:
    """The weights as a file keeps them.

    >>> rounded({"tea": 0.3, "milk": 0.01}, step=0.25)
    {'tea': 0.25, 'milk': 0.0}
    """
    return {term: round(w / step) * step for term, w in weights.items()}


def without_zeros(weights: Mapping[str, float]) -> dict[str, float]:
    """A weight of 0 needs no room."""
    return {term: w for term, w in weights.items() if w}
