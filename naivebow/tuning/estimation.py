"""The variant and the smoothing of a tuned model. They go by the number of classes alone."""

from __future__ import annotations

from naivebow.engine.variants import takes_alpha
from naivebow.engine.weighting import WHOLE_WEIGHTINGS
from naivebow.tuning.terms import Params, settings_of

# Without NBSVM, the complement variant does better on a few classes. Among more, all the
# complements are nearly the same.
MAX_COMPLEMENT_CLASSES = 20
# With more classes, each has fewer texts. So the classes share this pseudo-count for each term.
PSEUDO_COUNT = 0.2
MIN_ALPHA = 0.005  # With less, one unseen term could outweigh all the others.
MAX_ALPHA = 0.04  # With more, the largest class gains too much.
ALPHAS = {"complement": 0.2, "nbsvm": 0.25}  # These count the other classes too, and need more.
ALPHA_FOR_WHOLE_COUNTS = 0.3  # Their values are several times those of a vector of length 1.


def with_variant(given: Params, has_svm: bool, classes: int) -> Params:
    """The given settings, and the variant if they name none."""
    if "variant" in given or has_svm or classes > MAX_COMPLEMENT_CLASSES:
        return {"variant": "multinomial", **given}
    # Only NBSVM notices that a word's subwords all say the same thing.
    variant = "multinomial" if given.get("class_prior") else "complement"
    return {"variant": variant, "subwords": False, **given}


def with_alpha(params: Params, classes: int) -> Params:
    """The settings, and alpha if they have none."""
    if not takes_alpha(params["variant"]):
        return params
    alpha = round(min(max(PSEUDO_COUNT / classes, MIN_ALPHA), MAX_ALPHA), 3)
    if settings_of(params).counted_as in WHOLE_WEIGHTINGS:
        alpha = ALPHA_FOR_WHOLE_COUNTS
    return {"alpha": max(alpha, ALPHAS.get(params["variant"], 0)), **params}
