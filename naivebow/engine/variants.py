"""From the settings to a lesson's model: one of ours by its name, or a user's own."""

import warnings
from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from typing import Any, Callable, NamedTuple, Optional, Union

from naivebow.bayes import NBSVM, Bernoulli, Complement, Counts, MLiA, Multinomial, NaiveBayes
from naivebow.bayes.counts import Label
from naivebow.bayes.model import Ratio
from naivebow.bow.vectors import Vector
from naivebow.engine import checks
from naivebow.engine.weighting import WEIGHTINGS

Variant = Union[str, Callable[..., NaiveBayes]]

VARIANTS: dict[str, type[NaiveBayes]] = {
    "multinomial": Multinomial,
    "bernoulli": Bernoulli,
    "complement": Complement,
    "mlia": MLiA,
    "nbsvm": NBSVM,
}


class Traits(NamedTuple):
    """What the engine has to know about a variant."""

    weightings: tuple[str, ...] = WEIGHTINGS  # The first stands in for a missing "count".
    uses_prior: bool = True
    learns_weights: bool = False  # With a `fit` of its own, and not by adding counts.
    stores: tuple[str, ...] = ()  # What else that learns: attributes with a number for each class.


TRAITS: dict[type, Traits] = {
    Bernoulli: Traits(("binary",)),
    Complement: Traits(uses_prior=False),
    NBSVM: Traits(("normalized", "binary", "sublinear"), False, True, ("biases",)),
    NaiveBayes: Traits(),
}


@lru_cache(maxsize=100)
def traits_of(family: type) -> Traits:
    """Those of the nearest class above. A variant of one's own may set its own, as attributes."""
    usual = next(TRAITS[cls] for cls in family.__mro__ if cls in TRAITS)
    return Traits(
        getattr(family, "weightings", usual.weightings),
        getattr(family, "uses_prior", usual.uses_prior),
        not getattr(family, "adds_up", not usual.learns_weights),
        getattr(family, "stores", usual.stores),
    )


NAMED_TRAITS = {name: traits_of(family) for name, family in VARIANTS.items()}


class Estimation(NamedTuple):
    """The settings that turn counts into a model."""

    variant: Variant = "multinomial"
    alpha: float = 1.0
    fit_prior: bool = True
    class_prior: Optional[tuple[float, ...]] = None

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> "Estimation":
        """Pick these settings out of an estimator's parameters, and check them."""
        priors = params["class_prior"]
        if priors is not None:
            numbers = checks.iterate(priors, "class_prior")
            priors = tuple(float(checks.number(p, "each class_prior")) for p in numbers)
            if not any(priors):
                raise ValueError("class_prior rules out every class; make one of them above 0")
        alpha = float(checks.number(params["alpha"], "alpha"))
        variant = checked_variant(params["variant"])
        if alpha != 1 and not takes_alpha(variant):
            raise ValueError("this variant has no alpha left to set; leave alpha out")
        return cls(variant, alpha, checks.flag(params["fit_prior"], "fit_prior"), priors)

    @property
    def family(self) -> type[NaiveBayes]:
        """The variant's class."""
        if isinstance(self.variant, str):
            return VARIANTS[self.variant]
        family: Any = self.variant.func if isinstance(self.variant, partial) else self.variant
        return family  # type: ignore[no-any-return]

    @property
    def traits(self) -> Traits:
        """Those of its class."""
        return NAMED_TRAITS[self.variant] if type(self.variant) is str else traits_of(self.family)

    def warn(self) -> None:
        """Warn of a prior that can have no effect."""
        if self.class_prior is not None and not self.traits.uses_prior:
            warnings.warn("this variant uses no prior; remove class_prior", stacklevel=2)

    def build(self, counts: Counts) -> NaiveBayes:
        """Call the variant's constructor."""
        make = VARIANTS[self.variant] if isinstance(self.variant, str) else self.variant
        alpha = 1 if self.alpha == 1 else self.alpha  # So that a factor reads (6, 14), as on paper.
        return make(counts, alpha=alpha) if takes_alpha(self.variant) else make(counts)

    def model(self, counts: Counts, stored: Mapping[str, Mapping[Label, float]]) -> NaiveBayes:
        """The lesson's model of these counts, ready to score."""
        model = self.build(counts)
        if isinstance(model, NBSVM):
            model.weights = counts.terms
        for name, values in stored.items():
            setattr(model, name, values)
        model.given_priors = self._priors(model)  # Worked out once, since a write gets a new model.
        return model

    def _priors(self, model: NaiveBayes) -> Mapping[Label, Ratio]:
        counts = model.counts
        if self.class_prior is not None and not self.traits.learns_weights:
            self.check_classes(len(counts.documents))
            return {label: (p, 1) for label, p in zip(counts.labels, self.class_prior)}
        if not self.fit_prior:
            return dict.fromkeys(counts.labels, (1, len(counts.documents)))
        return model.priors

    def check_labels_stay(self, before: Collection[Label], after: Collection[Label]) -> None:
        """A `class_prior` goes by the labels' order, so once they are all there, they must stay."""
        if self.class_prior is None:
            return
        if len(after) > len(self.class_prior):
            self.check_classes(len(after))
        if len(before) == len(self.class_prior) and 0 < len(after) < len(before):
            gone = min(set(before).difference(after))
            raise ValueError(
                f"that would take out all of {gone!r}, and class_prior has a number for it; set "
                "class_prior to None first, and give a new one afterwards"
            )

    def check_classes(self, classes: int) -> None:
        """Refuse a `class_prior` of another length."""
        if self.class_prior is not None and len(self.class_prior) != classes:
            raise ValueError(
                f"class_prior has {len(self.class_prior)} numbers for {classes} classes; "
                "give one for each class, in sorted order"
            )


def weights_of(model: NaiveBayes) -> Mapping[Label, Vector]:
    """What a variant's own `fit` gave. One that is not NBSVM leaves it in its counts."""
    return model.weights if isinstance(model, NBSVM) and model.weights else model.counts.terms


def checked_variant(variant: object) -> Variant:
    """Check a variant. One of our own classes comes back as its name, which a file can hold."""
    family = variant.func if isinstance(variant, partial) else variant
    if not (callable(variant) and isinstance(family, type) and issubclass(family, NaiveBayes)):
        return checks.choice(variant, "variant, if not a NaiveBayes subclass,", VARIANTS)
    if missing := family.__abstractmethods__:
        raise ValueError(f"the variant {family.__name__} has no {min(missing)} method; write one")
    names: dict[object, str] = {ours: name for name, ours in VARIANTS.items()}
    return names.get(variant, variant)


def takes_alpha(variant: Variant) -> bool:
    """Whether its constructor has an alpha that is still to be set."""
    if isinstance(variant, str):
        return True
    from inspect import signature  # Slow to import, like the others imported inside functions.

    parameters = signature(variant).parameters.values()
    is_open = any(p.name == "alpha" or p.kind is p.VAR_KEYWORD for p in parameters)
    return is_open and "alpha" not in getattr(variant, "keywords", ())
