"""Add two models' counts, and keep what tuning gave to them."""

from __future__ import annotations

import warnings

from naivebow.bow.subwords import letters
from naivebow.engine.analysis import Analysis
from naivebow.engine.core import TUNED, Core
from naivebow.engine.learned import Learned
from naivebow.engine.settings import Settings, differences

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
    parts = []
    for core in one, other:
        with core.lock:
            core.current().check_can_change("merge")
            if core.current().counts.documents:
                parts.append(core.current().copy())
    if len(parts) < 2:
        return parts[0] if parts else None
    total, more = parts
    total.settings = _shared_tokenizer(total, more)
    before = total.counts.documents
    settings.estimation.check_labels_stay(before, {*before, *more.counts.documents})
    _keep_tuning(total, more)
    total.columns = total.columns or more.columns
    ours, theirs = ((part.columns or {}).get("text") for part in parts)
    if theirs and str(ours).casefold() != str(theirs).casefold():
        problem = f"the models read other columns, {ours} and {theirs}"
        warnings.warn(f"{problem}; the merged one reads the first", stacklevel=3)
    total.add(more)
    return total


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
    if not more.is_tuned:
        return
    if not total.is_tuned:
        vars(total).update({name: vars(more)[name] for name in TUNED})
    elif _are_of_one_tuning(total, more):
        _put_back(total, more)
    elif total.corrections or more.corrections:
        raise ValueError(
            "cannot merge: the models were tuned apart, and the SVM weights of one do not fit "
            f"the other; {HOW_TO_MERGE}"
        )
    else:
        warnings.warn("the calibrations differ, so the merged model has none", stacklevel=4)
        vars(total).update(dict.fromkeys(TUNED))


def _are_of_one_tuning(ours: Learned, theirs: Learned) -> bool:
    """Copies of one model agree, except in what one of them has unlearned."""
    if _coefficients(ours) != _coefficients(theirs):
        return False
    if not ours.corrections or not theirs.corrections:
        return True
    one, other = ours.corrections, theirs.corrections
    shared = one.biases.keys() & other.biases.keys()
    tables = [(one.weights[label], other.weights[label]) for label in shared]
    return (
        bool(shared)
        and all(one.biases[label] == other.biases[label] for label in shared)
        and all(a[term] == b[term] for a, b in tables for term in a.keys() & b.keys())
    )


def _coefficients(learned: Learned) -> tuple[object, ...]:
    """What was fitted for all the classes together."""
    stacking, calibration, corrections = learned.stacking, learned.calibration, learned.corrections
    return stacking and stacking[:2], calibration and calibration[:2], corrections and corrections.k


def _put_back(total: Learned, more: Learned) -> None:
    """What only one copy has unlearned comes back with the other's counts."""
    if total.corrections and more.corrections:
        total.corrections.biases.update(more.corrections.biases)
        for label, weights in more.corrections.weights.items():
            total.corrections.weights.setdefault(label, {}).update(weights)
    if total.calibration and more.calibration:
        offsets = {**more.calibration.offsets, **total.calibration.offsets}
        total.calibration = total.calibration._replace(offsets=offsets)
    if total.stacking and more.stacking:
        sizes = {**more.stacking.sizes, **total.stacking.sizes}
        total.stacking = total.stacking._replace(sizes=sizes)
