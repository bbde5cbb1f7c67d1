"""Rename labels, or join them, without their texts."""

import math
from collections.abc import Callable, Mapping
from typing import TypeVar

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.vectors import Vector, accumulate
from naivebow.engine import checks
from naivebow.engine.learned import Learned
from naivebow.engine.settings import Settings
from naivebow.engine.tuned import Tuned, rounded, without_zeros

T = TypeVar("T")
U = TypeVar("U")
Groups = dict[Label, list[Label]]  # Each new label, in sorted order, with its old ones.


def relabelled(learned: Learned, names: Mapping[Label, Label]) -> Learned:
    """A copy in which each old label has its new name."""
    groups, counts = _checked_groups(learned, names), learned.counts
    return learned.copy(
        terms=_joined(groups, counts.terms, _sum_of_vectors),
        documents=_joined(groups, counts.documents, sum),
        stored={name: _joined(groups, values, sum) for name, values in learned.stored.items()},
        settings=_with_joined_priors(groups, learned.settings, counts),
        tuned=learned.tuned and _joined_tuning(groups, learned.tuned, counts),
        tuned_for=learned.tuned_for and _with_joined_priors(groups, learned.tuned_for, counts),
    )


def _checked_groups(learned: Learned, names: Mapping[Label, Label]) -> Groups:
    if not isinstance(names, Mapping):
        raise checks.InputTypeError("pass a dict from old labels to new, such as {'junk': 'spam'}")
    labels = learned.counts.labels
    for old in names:
        checks.choice(old, "a label to rename", labels)
    try:
        new_labels = checks.labels([names.get(label, label) for label in labels])
    except checks.InputTypeError as error:
        raise checks.InputTypeError(f"after renaming, {error}") from None
    groups: Groups = {new: [] for new in sorted(new_labels)}
    for old, new in zip(labels, new_labels):
        groups[new].append(old)
    if learned.settings.learns_weights and len(groups) < len(labels):
        raise ValueError(
            "this model can rename but cannot join, since each class's weights were fitted against "
            "the others; give the texts the new labels, and train again"
        )
    return groups


def _joined(
    groups: Groups, by_label: Mapping[Label, T], join: Callable[[list[T]], U]
) -> dict[Label, U]:
    """For each new label, the join of the values that its old labels have."""
    parts = {new: [by_label[c] for c in olds if c in by_label] for new, olds in groups.items()}
    return {new: join(values) for new, values in parts.items() if values}


def _sum_of_vectors(vectors: list[dict[str, float]]) -> dict[str, float]:
    total = dict(vectors[0])
    for vector in vectors[1:]:
        accumulate(total, vector)
    return total


def _with_joined_priors(groups: Groups, settings: Settings, counts: Counts) -> Settings:
    """A `class_prior` goes by the order of the labels."""
    priors = settings.estimation.class_prior
    if not priors or len(priors) != len(counts.documents):
        return settings
    joined = _joined(groups, dict(zip(counts.labels, priors)), sum)
    estimation = settings.estimation._replace(class_prior=tuple(joined.values()))
    return settings._replace(estimation=estimation)


def _joined_tuning(groups: Groups, tuned: Tuned, counts: Counts) -> Tuned:
    """A text belongs to a joined label if it belongs to any part, so the largest bias holds."""
    stacking = tuned.stacking
    weights = {c: (its_own, counts.terms[c]) for c, its_own in stacking.weights.items()}
    sizes = counts.documents
    offsets = {c: (offset, sizes[c]) for c, offset in stacking.offsets.items() if c in sizes}
    return tuned.with_fields(
        weights=_joined(groups, weights, _mean_weights),
        biases=_joined(groups, stacking.biases, max),
        sizes=_joined(groups, stacking.sizes, sum),
        offsets=_joined(groups, offsets, _joined_offset),
    )


def _mean_weights(weights_and_counts: list[tuple[Vector, dict[str, float]]]) -> Vector:
    """A term's weight is the mean of the parts' weights, weighted by its count in each part.

    A sum would add up all that the parts have learned against each other.
    """
    if len(weights_and_counts) == 1:
        return weights_and_counts[0][0]
    weighted: dict[str, float] = {}
    for weights, counts in weights_and_counts:
        accumulate(weighted, {term: w * counts[term] for term, w in weights.items()})
    totals = _sum_of_vectors([counts for _, counts in weights_and_counts])
    return without_zeros(rounded({term: x / totals[term] for term, x in weighted.items()}))


def _joined_offset(offsets_and_sizes: list[tuple[float, float]]) -> float:
    """An offset multiplies its class's prior by e ** offset, and the classes' priors add up."""
    top = max(offset for offset, _ in offsets_and_sizes)
    lifted = sum(N * math.exp(offset - top) for offset, N in offsets_and_sizes)
    return top + math.log(lifted / sum(N for _, N in offsets_and_sizes))
