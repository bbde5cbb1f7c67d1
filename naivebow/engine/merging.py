"""Add two models' counts, and keep what tuning gave to them."""

from __future__ import annotations

import warnings

from naivebow.bow.subwords import letters
from naivebow.bow.vectors import Vector
from naivebow.engine.analysis import Analysis
from naivebow.engine.core import Core
from naivebow.engine.learned import Learned
from naivebow.engine.settings import Settings, differences
from naivebow.engine.tuned import Tuned

HOW_TO_MERGE = (
    "count each part with the same settings and no tuning (TextClassifier().fit, or train "
    "--no-tune); or tune one model, and let it learn the other texts"
)


def merged(one: Core, other: Core) -> Learned | None:
    """What both have learned."""
    settings = one.checked()[0]
    one.current().check_can_change("merge")
    if different := differences(settings.params(), other.checked()[0].params()):
        raise ValueError(f"cannot merge: the models differ in {different}; {HOW_TO_MERGE}")
    total, more = _copy_of(one), _copy_of(other)
    if total is None or more is None:
        return total or more
    total.settings = _shared_tokenizer(total, more)
    before = total.counts.documents
    settings.estimation.check_labels_stay(before, {*before, *more.counts.documents})
    if total.tuned_for and more.tuned_for and not _are_of_one_tuning(total, more):
        total, more = total.in_effect(), more.in_effect()
    _keep_tuning(total, more)
    _keep_columns(total, more)
    total.add(more)
    return total


def _copy_of(core: Core) -> Learned | None:
    with core.lock:
        learned = core.current()
        learned.check_can_change("merge")
        return learned.copy() if learned.counts.documents else None


def _keep_columns(total: Learned, more: Learned) -> None:
    total.columns = total.columns or more.columns
    ours, theirs = ((part.columns or {}).get("text") for part in (total, more))
    if theirs and str(ours).casefold() != str(theirs).casefold():
        problem = f"the models read other columns, {ours} and {theirs}"
        warnings.warn(f"{problem}; the merged one reads the first", stacklevel=4)


def _shared_tokenizer(one: Learned, other: Learned) -> Settings:
    """The settings of a model whose tokenizer would have given both of them their terms."""
    for kept, dropped in (one, other), (other, one):
        if _cuts_alike(kept.settings.analysis, dropped):
            return kept.settings
    versions = [part.settings.analysis.tokenizer_version for part in (one, other)]
    raise ValueError(
        f"cannot merge: the models differ in tokenizer_version, {min(versions)} against "
        f"{max(versions)}; fit the older one again, or give it the other's texts with partial_fit"
    )


def _cuts_alike(analysis: Analysis, learned: Learned) -> bool:
    theirs = learned.settings.analysis
    if analysis.is_respelled != theirs.is_respelled:
        return False
    if not analysis.subwords or analysis.subwords_of is theirs.subwords_of:
        return True
    return all(letters(term) == term for term in learned.counts.vocabulary)


def _keep_tuning(total: Learned, more: Learned) -> None:
    """Adding plain counts to a tuned model is the same as letting it learn their texts."""
    if not more.tuned or (more.tuned_for and total.tuned and not total.tuned_for):
        return
    if not total.tuned or (total.tuned_for and not more.tuned_for):
        total.tuned, total.tuning, total.tuned_for = more.tuned, more.tuning, more.tuned_for
    elif _are_of_one_tuning(total, more):
        total.tuned = _put_together(total.tuned, more.tuned)
    elif total.tuned.has_svm or more.tuned.has_svm:
        raise ValueError(
            "cannot merge: the models were tuned apart, and the SVM weights of one do not fit "
            f"the other; {HOW_TO_MERGE}"
        )
    else:
        warnings.warn("the calibrations differ, so the merged model has none", stacklevel=4)
        total.tuned = total.tuning = None


def _are_of_one_tuning(ours: Learned, theirs: Learned) -> bool:
    """Copies of one model agree, except in what one of them has unlearned."""
    assert ours.tuned and theirs.tuned
    one, other = ours.tuned.stacking, theirs.tuned.stacking
    if (one.together, one.alone, one.damping) != (other.together, other.alone, other.damping):
        return False
    shared = one.biases.keys() & other.biases.keys()
    if ours.tuned.has_svm and not shared:  # Then only the record of its test can tell.
        return ours.tuning == theirs.tuning
    return all(
        one.biases[label] == other.biases[label]
        and _agree(one.weights[label], other.weights[label])
        for label in shared
    )


def _agree(one: Vector, other: Vector) -> bool:
    return all(one[term] == other[term] for term in one.keys() & other.keys())


def _put_together(ours: Tuned, theirs: Tuned) -> Tuned:
    """What only one copy has unlearned comes back with the other's counts."""
    one, other = ours.stacking, theirs.stacking
    weights = {
        label: {**other.weights.get(label, {}), **one.weights.get(label, {})}
        for label in {**other.weights, **one.weights}
    }
    return ours.with_fields(
        weights=weights,
        biases={**other.biases, **one.biases},
        sizes={**other.sizes, **one.sizes},
        offsets={**other.offsets, **one.offsets},
    )
