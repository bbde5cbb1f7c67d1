"""Rename labels, or join them, without their texts."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from naivebow.bayes.corrections import Corrections
from naivebow.bayes.counts import Label
from naivebow.bow.vectors import Vector, accumulate
from naivebow.engine import checks
from naivebow.engine.learned import Learned

# NBSVM gives a text about -0.7 in each class that it is not in. The sum of two classes' scores has
# that once too often.
OUTSIDE_SCORE = -0.7


def relabelled(learned: Learned, names: Mapping[Label, Label]) -> Learned:
    """A copy in which each old label has its new name."""
    old_labels = _checked_groups(learned, names)
    counts, settings = learned.counts, learned.settings

    def joined(table: Mapping[Label, Any], join: Callable[[list[Any]], Any]) -> dict[Label, Any]:
        parts = {new: [table[c] for c in olds if c in table] for new, olds in old_labels.items()}
        return {new: join(values) for new, values in parts.items() if values}

    changes: dict[str, object] = {
        "terms": joined(counts.terms, _sum_of_vectors),
        "documents": joined(counts.documents, sum),
        "stored": {name: joined(values, sum) for name, values in learned.stored.items()},
    }
    if priors := settings.estimation.class_prior:
        class_prior = tuple(joined(dict(zip(counts.labels, priors)), sum).values())
        estimation = settings.estimation._replace(class_prior=class_prior)
        changes["settings"] = settings._replace(estimation=estimation)
    if learned.corrections:
        k, weights, biases = learned.corrections
        biases = joined(biases, lambda parts: sum(parts) - OUTSIDE_SCORE * (len(parts) - 1))
        changes["corrections"] = Corrections(k, joined(weights, _sum_of_vectors), biases)
    if learned.stacking:
        changes["stacking"] = learned.stacking._replace(sizes=joined(learned.stacking.sizes, sum))
    if learned.calibration:
        offsets = learned.calibration.offsets
        sized = {c: (offsets[c], N) for c, N in counts.documents.items() if c in offsets}
        changes["calibration"] = learned.calibration._replace(offsets=joined(sized, _joined_offset))
    return learned.copy(**changes)


def _checked_groups(learned: Learned, names: Mapping[Label, Label]) -> dict[Label, list[Label]]:
    """Each new label, in sorted order, with the old ones that it stands for."""
    if not isinstance(names, Mapping):
        raise checks.InputTypeError("pass a dict from old labels to new, such as {'junk': 'spam'}")
    labels = learned.counts.labels
    for old in names:
        checks.choice(old, "a label to rename", labels)
    try:
        new_labels = checks.labels([names.get(label, label) for label in labels])
    except checks.InputTypeError as error:
        raise checks.InputTypeError(f"after renaming, {error}") from None
    groups: dict[Label, list[Label]] = {new: [] for new in sorted(new_labels)}
    for old, new in zip(labels, new_labels):
        groups[new].append(old)
    if learned.settings.learns_weights and len(groups) < len(labels):
        raise ValueError(
            "this model can rename but cannot join, since each class's weights were fitted against "
            "the others; give the texts the new labels, and train again"
        )
    return groups


def _sum_of_vectors(vectors: list[Vector]) -> dict[str, float]:
    total = dict(vectors[0])
    for vector in vectors[1:]:
        accumulate(total, vector)
    return total


def _joined_offset(offsets_and_sizes: list[tuple[float, float]]) -> float:
    """An offset multiplies its class's prior by e ** offset, and the classes' priors add up."""
    top = max(offset for offset, _ in offsets_and_sizes)
    lifted = sum(N * math.exp(offset - top) for offset, N in offsets_and_sizes)
    return top + math.log(lifted / sum(N for _, N in offsets_and_sizes))
