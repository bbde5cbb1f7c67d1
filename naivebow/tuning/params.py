"""The settings of a tuned model: its terms, its variant and its smoothing."""

from naivebow.engine.settings import settings_of
from naivebow.engine.variants import takes_alpha
from naivebow.engine.weighting import WHOLE_WEIGHTINGS
from naivebow.tuning.choices import Choices
from naivebow.tuning.sample import Sample
from naivebow.tuning.terms import SUBWORDS, Params, chosen_terms

# Without NBSVM, the complement variant does better on a few classes. Among more, all the
# complements are nearly the same.
MAX_COMPLEMENT_CLASSES = 20
# With more classes, each has fewer texts. So the classes share this pseudo-count for each term.
PSEUDO_COUNT = 0.2
MIN_ALPHA = 0.005  # With less, one unseen term could outweigh all the others.
MAX_ALPHA = 0.04  # With more, the largest class gains too much.
ALPHAS = {"complement": 0.2, "nbsvm": 0.25}  # These count the other classes too, and need more.
ALPHA_FOR_WHOLE_COUNTS = 0.3  # Their values are several times those of a vector of length 1.


def chosen_params(sample: Sample, choices: Choices) -> Params:
    """The settings that the user gave, and ours for all the others."""
    size, classes = sample.different + sample.rest_size, len(set(sample.labels))
    given = with_variant(choices.given, choices.has_svm, classes)
    return with_alpha(chosen_terms(sample.texts, size, classes, given), classes)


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


def shown(params: Params) -> Params:
    """What a trial records of its settings. A file cannot hold a function or a class."""
    checked = settings_of(params).params()
    names = ["variant", "alpha", "analyzer", *SUBWORDS]
    kept = [name for name in names if name in ("variant", "alpha", "weighting", *params)]
    return {name: checked[name] for name in kept if not callable(checked[name])}
