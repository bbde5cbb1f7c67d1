"""Learn from a pool of unlabelled texts too, by expectation maximization, unless that does harm."""

from __future__ import annotations

import math
import random
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from operator import truediv
from typing import Any

from naivebow.bayes import em
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.model import smooth
from naivebow.bayes.stacking import Coefficients
from naivebow.engine import checks
from naivebow.engine.calibration import Calibration, Trial, Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.learning import SharedStrings, frequencies
from naivebow.evaluation.folds import Folds, Scored
from naivebow.tuning.coefficients import Prior, fitted
from naivebow.tuning.held_out import HeldOut, Split
from naivebow.tuning.sample import Sample
from naivebow.tuning.terms import Params, chosen_terms, settings_of, shown, terms_in

MODEL = {"variant": "multinomial", "weighting": "tfidf", "sublinear_tf": True, "alpha": em.ALPHA}
MIN_DF = 2  # A term of only one unlabelled text links it to no other.
TRIAL_ROUNDS = 2  # Most of the gain comes in the first rounds.
TRIAL_TERMS = 400_000  # Of the pool in a trial, which runs once for each fold.
MIN_TRIAL_TEXTS = 500
# Classes whose sizes differ so much less than by chance were probably evened out by hand.
EVENED_OUT = 0.3
MIN_EXTRA_SPREAD = 0.01  # Beyond that of chance. It keeps the pseudo-count finite.
# So few labels can say how sure to be, but the pool knows better where the classes lie.
SCALE_ONLY = Prior(Coefficients(1, 0, 0), Coefficients(1, 0, 0), Coefficients(0.1, 0, 0))


def usable_pool(unlabelled: Iterable[str] | None, sample: Sample, given: Params) -> list[str]:
    """The pool's texts. There are none, with a warning, if they cannot be used."""
    if unlabelled is None:
        return []
    texts = enumerate(checks.iterate(unlabelled, "unlabelled"))
    pool = [text for i, text in texts if checks.text(text, f"unlabelled[{i}]").strip()]
    if not pool:
        problem = "there are no unlabelled texts, so only the labelled are used"
    elif sample.rest_size:
        problem = "the unlabelled texts were not used, since so many have labels"
    elif any(given.get(name, MODEL[name]) != MODEL[name] for name in ("variant", "weighting")):
        problem = (
            "the unlabelled texts were not used, since only the multinomial with TF-IDF can "
            "learn from them; leave out the variant and the weighting"
        )
    else:
        return pool
    warnings.warn(problem, stacklevel=4)
    return []


def spread(sizes: Collection[float]) -> float:
    """The variance of the classes' sizes over their mean. Equal classes give about 1, by chance.

    >>> spread([2, 2]), spread([9, 1])
    (0.0, 6.4)
    """
    mean = sum(sizes) / len(sizes)
    return math.fsum((N - mean) ** 2 for N in sizes) / mean / max(len(sizes) - 1, 1)


def likely_shares(sizes: Collection[float]) -> list[float]:
    """Each class's share of the pool. Differences that chance can explain are smoothed away.

    The pseudo-count is the empirical Bayes estimate, by the method of moments.

    >>> [round(share, 2) for share in likely_shares([6, 4]) + likely_shares([9, 1])]
    [0.5, 0.5, 0.79, 0.21]
    """
    alpha = 1 + sum(sizes) / len(sizes) / max(spread(sizes) - 1, MIN_EXTRA_SPREAD)
    return [truediv(*smooth(N, sum(sizes), alpha, outcomes=len(sizes))) for N in sizes]


class Contest:
    """A model with the pool, against the usual one."""

    def __init__(self, split: Split, pool: list[str], given: Params, seed: int) -> None:
        self.split, self.pool = split, random.Random(seed).sample(pool, len(pool))
        classes = len(set(split.labels))
        self.params = chosen_terms(self.pool, len(pool), classes, {**MODEL, **given})
        affordable = int(TRIAL_TERMS / (terms_in(self.pool, self.params) or 1))
        self.trial_size = max(affordable, MIN_TRIAL_TEXTS)

    def run(
        self, usual: dict[int, Label], tuning: Tuning, map_: Callable[..., Iterable[Any]]
    ) -> tuple[Tuning, Learned | None]:
        """The record, and the pool's model if it is used. `usual` has its rival's answers."""
        labels, metric = self.split.labels, tuning.metric
        balances = [True]
        if spread(Counter(labels).values()) < EVENED_OUT:
            balances.append(False)  # The labels may say nothing of the classes' shares in the pool.
        try:
            results = list(map_(self.trial, balances))
        except ValueError:  # Pruning left no term.
            return tuning, None
        scales = [fitted(held_out.to_fit, SCALE_ONLY) for held_out in results]
        answers = [held_out.predictions(scale) for held_out, scale in zip(results, scales)]
        best = int(self._is_clearly_better(answers[-1], answers[0]))
        held_out, scale = results[best], scales[best]
        params = {**shown(self.params), "unlabelled": len(self.pool)}
        trial = Trial(params, held_out.score(scale, metric))
        # So few labels often pick the wrong one. A pool usually helps, unless it is small.
        if len(self.pool) < len(labels):
            is_used = self._is_clearly_better(answers[best], usual)
        else:
            is_used = not self._is_clearly_better(usual, answers[best])
        if not is_used:
            return tuning._replace(trials=[*tuning.trials, trial]), None
        tuning = held_out.tuning(scale, self.split.keys, metric, [trial, tuning.trials[0]])
        vectors = _Vectors(self, len(self.pool))
        return tuning, vectors.learned(range(len(labels)), em.ROUNDS, balances[best], scale.bayes)

    def trial(self, balance: bool) -> HeldOut:
        """Score each fold after a short run, on a sample of the pool."""
        vectors, split = _Vectors(self, self.trial_size), self.split
        scored: dict[int, Scored] = {}
        for fold in split.folds:
            inside = vectors.folds.inside(fold)
            learned = vectors.learned(vectors.folds.others(inside), TRIAL_ROUNDS, balance, 1.0)
            scored.update(vectors.folds.scored(inside, learned))
        return HeldOut(split.texts, split.labels, "tfidf", scored)

    def _is_clearly_better(self, one: dict[int, Label], other: dict[int, Label]) -> bool:
        """Whether it leads by a standard error, on the rows where only one of them is right."""
        labels = self.split.labels
        leads = [(one[i] == labels[i]) - (other[i] == labels[i]) for i in one.keys() & other.keys()]
        return bool(sum(leads) > math.sqrt(sum(map(abs, leads))))


class _Vectors:
    """The TF-IDF vectors of the labelled texts, and of the first texts of the pool."""

    def __init__(self, contest: Contest, size: int) -> None:
        # A prior of the user's is left out of the trials, as in those of the usual model.
        settings = settings_of({**contest.params, "fit_prior": True, "class_prior": None})
        split = contest.split
        self.folds = Folds(settings, split.texts, split.labels, split.fold_of)
        documents = chain(self.folds.documents, map(settings.analyzer(), contest.pool[:size]))
        shared, counted = SharedStrings(), map(settings.vectorizer(), documents)
        bags = [(shared.tuple_of(bag), tuple(bag.values())) for bag in counted]
        df = frequencies(bags, settings)
        if settings.pruning.vocabulary is None:
            labelled = set().union(*self.folds.documents)
            df = {term: n for term, n in df.items() if n >= MIN_DF or term in labelled}
        self.df, self.idf = df, settings.tfidf.idf(df, len(bags))
        weigh = settings.tfidf.weigh
        vectors = [weigh(dict(zip(*bag)), self.idf, settings.backend) for bag in bags]
        self.labelled, self.pool = vectors[: len(split.texts)], vectors[len(split.texts) :]

    def learned(
        self, positions: Sequence[int], rounds: int, balance: bool, scale: float
    ) -> Learned:
        """What the pool and these labelled texts teach. The shifts join the calibration."""
        settings, labels = self.folds.settings, [self.folds.labels[i] for i in positions]
        labelled = Counts([self.labelled[i] for i in positions], labels)
        alpha = settings.estimation.alpha
        sizes = labelled.documents
        wanted = likely_shares([sizes[label] for label in labelled.labels]) if balance else []
        counts, shifts = settings.backend.em(labelled, self.pool, alpha, rounds, wanted)
        df = {term: self.df[term] for term in counts.vocabulary}
        idf = {term: self.idf[term] for term in settings.pruning.vocabulary or counts.vocabulary}
        offsets = {
            label: scale * shift - math.log(sizes[label] / len(labels))
            for label, shift in zip(counts.labels, shifts)
        }
        calibration = Calibration(scale * em.SHARPNESS, 0.0, offsets, keeps_prior=True)
        return Learned(settings, counts.terms, sizes, df, idf, calibration=calibration)
