"""Learn from a pool of unlabelled texts too, by expectation maximization, unless that does harm."""

from __future__ import annotations

import math
import random
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from operator import truediv

from naivebow.bayes import em
from naivebow.bayes.coefficients import Prior
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.model import smooth
from naivebow.bayes.stacking import Coefficients, Stacking
from naivebow.bow.vectors import Vector
from naivebow.engine import checks
from naivebow.engine.findings import Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.learning import SharedStrings, kept_frequencies
from naivebow.engine.pruning import NoTermsError
from naivebow.engine.settings import Settings, settings_of
from naivebow.engine.tuned import Tuned
from naivebow.evaluation.folds import Folds
from naivebow.tuning.choices import Choices
from naivebow.tuning.held_out import HeldOut
from naivebow.tuning.params import shown
from naivebow.tuning.sample import Sample
from naivebow.tuning.split import Split
from naivebow.tuning.terms import Params, chosen_terms, terms_in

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

Bag = tuple[Collection[str], Collection[float]]  # Terms and their counts, in less room than a dict.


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

    def __init__(self, split: Split, pool: list[str], choices: Choices) -> None:
        self.split, self.choices = split, choices
        self.pool = random.Random(choices.seed).sample(pool, len(pool))
        classes = len(set(split.labels))
        self.params = chosen_terms(self.pool, len(pool), classes, {**MODEL, **choices.given})

    def run(self, usual: dict[int, Label], tuning: Tuning) -> tuple[Tuning, Learned | None]:
        """The record, and the pool's model if it is used. `usual` has its rival's answers."""
        try:
            balance, held_out = self._best_trial()
        except NoTermsError:
            return tuning, None
        scale = held_out.fitted(SCALE_ONLY)
        params = {**shown(self.params), "unlabelled": len(self.pool)}
        ours = held_out.tuning(Stacking(scale, scale, {}), self.split, tuning.metric, params)
        if not self._is_used(held_out.predictions(scale), usual):
            return tuning._replace(trials=[*tuning.trials, *ours.trials]), None
        ours = ours._replace(trials=[*ours.trials, tuning.trials[0]])
        vectors = _Vectors(self.split, self.pool, self.params)
        learned = vectors.learned(range(len(self.split.labels)), em.ROUNDS, balance, scale.bayes)
        return ours, learned.replace(settings=settings_of(self.params), tuning=ours)

    def _best_trial(self) -> tuple[bool, HeldOut]:
        """Whether to keep the classes at their shares of the labels, and the scores that gives."""
        affordable = int(TRIAL_TERMS / (terms_in(self.pool, self.params) or 1))
        arguments = self.split, self.pool[: max(affordable, MIN_TRIAL_TEXTS)], self.params
        if spread(Counter(self.split.labels).values()) >= EVENED_OUT:
            return True, _trial(*arguments, True)
        # The labels may say nothing of the classes' shares in the pool.
        trials = [self.choices.later(_trial, *arguments, balance) for balance in (True, False)]
        balanced, free = (trial() for trial in trials)
        answers = [each.predictions(each.fitted(SCALE_ONLY)) for each in (free, balanced)]
        return (False, free) if self._is_clearly_better(*answers) else (True, balanced)

    def _is_used(self, ours: dict[int, Label], usual: dict[int, Label]) -> bool:
        """So few labels often pick the wrong one. A pool usually helps, unless it is small."""
        if len(self.pool) < len(self.split.labels):
            return self._is_clearly_better(ours, usual)
        return not self._is_clearly_better(usual, ours)

    def _is_clearly_better(self, one: dict[int, Label], other: dict[int, Label]) -> bool:
        """Whether it leads by a standard error, on the rows where only one of them is right."""
        labels = self.split.labels
        leads = [(one[i] == labels[i]) - (other[i] == labels[i]) for i in one.keys() & other.keys()]
        return bool(sum(leads) > math.sqrt(sum(map(abs, leads))))


def _trial(split: Split, pool: list[str], params: Params, balance: bool) -> HeldOut:
    """Score each fold after a short run, on a sample of the pool."""
    vectors = _Vectors(split, pool, params)
    folds, as_new, as_repeats = vectors.folds, HeldOut(vectors.folds), HeldOut(vectors.folds)
    for fold in split.folds:
        new, repeats = split.new_texts(fold), split.repeats(fold)
        learned = vectors.learned(folds.others(new + repeats), TRIAL_ROUNDS, balance, scale=1.0)
        scored = folds.scored(new + repeats, learned)
        as_new.add(new, scored, svm_scores={})
        as_repeats.add(repeats, scored, svm_scores={})
    as_new.repeats = as_repeats
    return as_new


def _frequencies(bags: Sequence[Bag], settings: Settings) -> Vector:
    """The df of the terms that the settings keep."""
    df: Vector = Counter(chain.from_iterable(terms for terms, _ in bags))
    totals = df
    if settings.pruning.max_features:
        totals = settings.backend.weighted_sum((dict(zip(*bag)), 1) for bag in bags)
    return kept_frequencies(df, totals, len(bags), settings.pruning)


class _Vectors:
    """The TF-IDF vectors of the labelled texts, and of the pool."""

    def __init__(self, split: Split, pool: list[str], params: Params) -> None:
        # A prior of the user's is left out of the trials, as in those of the usual model.
        settings = settings_of({**params, "fit_prior": True, "class_prior": None})
        self.folds = Folds(settings, split.texts, split.labels, split.fold_of)
        documents = chain(self.folds.documents, map(settings.analyzer(), pool))
        shared, counted = SharedStrings(), map(settings.vectorizer(), documents)
        bags = [(shared.tuple_of(bag), tuple(bag.values())) for bag in counted]
        df = _frequencies(bags, settings)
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
        """What the pool and these labelled texts teach. The shifts take the place of the prior."""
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
        coefficients = Coefficients(bayes=scale * em.SHARPNESS, svm=0, prior=1)
        tuned = Tuned(Stacking(coefficients, coefficients, sizes={}, offsets=offsets))
        return Learned(settings, counts.terms, sizes, df, idf=idf, tuned=tuned)
