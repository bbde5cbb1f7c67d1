"""Try expectation maximization on held-out labels, and make a model of its counts."""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..bayes import em
from ..bayes.counts import Counts
from ..engine import shortcuts
from ..engine.calibration import Calibration, Trial, log_priors
from ..engine.learned import Learned
from ..engine.learning import SharedStrings, frequencies
from ..engine.predictor import Predictor
from .candidates import PAIRS, Params, kinds, settings_of, shown
from .fit_calibration import HeldOut
from .folds import Scored, held_out
from .search import terms_in
from .trials import MOST_SCORES, FoldedTexts, Outcome, Result, levelled, quick_calibration

MODEL = {"variant": "multinomial", "weighting": "tfidf", "sublinear_tf": True, "alpha": em.ALPHA}
FEATURES = [  # The first is known to do well.
    {**MODEL, **PAIRS},
    MODEL,
    {**MODEL, "analyzer": "char_wb", "ngram_range": (1, 4)},
]
LONG_TEXT = 100  # Tokens. Pairs and characters add nothing to a text that has more.
FEWEST_TEXTS = 2  # That must have a term, unless a labelled one does.
TRIAL_ROUNDS, TRIAL_TEXTS = 2, (500, 2500)
TRIAL_WORK = 250_000  # The terms of the pool in a trial, with 2 more for each score.
BY_HAND = 0.3  # A smaller spread of the classes' sizes may be no accident.


class PoolJob(NamedTuple):
    """Labelled texts, a pool of others, and one kind of feature."""

    data: FoldedTexts
    pool: list[str]  # In a random order, so that its start is a sample.
    params: Params
    balance: bool = True

    def run(self) -> Result:
        """Judge a short run, on a sample of the pool, for each fold."""
        scores = 2 * len(set(self.data.labels))
        for_a_text = terms_in(self.pool, self.params) / len(self.pool) + scores
        fewest, most = TRIAL_TEXTS
        try:
            texts = _Vectors(self, min(max(int(TRIAL_WORK / for_a_text), fewest), most))
            held = held_out(self._scored(texts), self.data.labels)
        except ValueError:  # No term was left.
            return Result([], [])
        _, score, right = levelled(self.data, held, self._scale(held))
        trial = Trial({**shown(self.params), **self._marks}, score)
        return Result([Outcome(trial, self.params, right, held)], [trial])

    @property
    def _marks(self) -> Params:
        return {"unlabelled": len(self.pool), **({} if self.balance else {"balance": False})}

    def _scored(self, texts: _Vectors) -> dict[int, Scored]:
        scored, fold_of = {}, self.data.fold_of
        for fold in self.data.folds:
            others = [i for i, own in enumerate(fold_of) if own != fold]
            learned, shifts = texts.learned(others, range(TRIAL_ROUNDS))
            learned.calibration = _calibration(learned.counts, shifts, 1)
            predictor = Predictor(learned, list)
            held = [i for i, own in enumerate(fold_of) if own == fold]
            documents = [texts.terms[i] for i in held]
            for i, terms, scores in zip(held, documents, predictor.all_scores(documents)):
                scored[i] = Scored(predictor.labels, predictor.known(terms), scores)
        return scored

    def _scale(self, held: dict[int, HeldOut]) -> Calibration:
        """So few labels can say how sure to be, but the pool knows better where the classes lie."""
        sizes = self.data.sizes
        equal = self.data._replace(labels=sizes.labels)
        documents = list(held.values())
        fitted = quick_calibration(equal, documents, self.params, [0.0], MOST_SCORES, False)
        offsets = {label: -share for label, share in zip(sizes.labels, log_priors(sizes))}
        return fitted._replace(offsets=offsets)

    def learned(self, outcome: Outcome, rounds: Iterable[int]) -> Learned:
        """Learn from all the texts."""
        texts = _Vectors(self, len(self.pool))
        learned, shifts = texts.learned(range(len(self.data.texts)), rounds)
        judged, _, _ = levelled(self.data, outcome.held, self._scale(outcome.held))
        calibration = _calibration(learned.counts, shifts, judged.scale)
        for label, share in zip(learned.counts.labels, log_priors(learned.counts)):
            calibration.offsets[label] += judged.offsets[label] + share  # Any levelling.
        learned.calibration = calibration
        return learned


def _calibration(counts: Counts, shifts: list[float], scale: float) -> Calibration:
    """The lesson's sharpness and shifts, times a scale. The offsets undo the shares."""
    offsets = [scale * shift - share for shift, share in zip(shifts, log_priors(counts))]
    return Calibration(scale * em.SHARPNESS, 0.0, dict(zip(counts.labels, offsets)))


class _Vectors:
    """The TF-IDF vectors of the labelled texts, and of the first texts of the pool."""

    def __init__(self, job: PoolJob, size: int) -> None:
        self.job, self.settings = job, settings_of(job.params)
        analyze, options = self.settings.analysis.build(), self.settings.tfidf
        shared = SharedStrings()
        self.terms = [list(shared.tuple_of(analyze(text))) for text in job.data.texts]
        documents = chain(self.terms, map(analyze, job.pool[:size]))
        counted = map(self.settings.counted_as.vector, documents)
        bags = [(shared.tuple_of(bag), tuple(bag.values())) for bag in counted]
        df = frequencies(bags, self.settings.pruning)
        if self.settings.pruning.vocabulary is None:
            labelled = set().union(*self.terms)
            df = {term: n for term, n in df.items() if n >= FEWEST_TEXTS or term in labelled}
        self.df, self.idf = df, options.idf(df, len(bags))
        vectors = [options.weigh(dict(zip(*bag)), self.idf) for bag in bags]
        self.labelled, self.pool = vectors[: len(self.terms)], vectors[len(self.terms) :]

    def learned(
        self, positions: Sequence[int], rounds: Iterable[int]
    ) -> tuple[Learned, list[float]]:
        """What the pool and these labelled texts teach, and each class's shift."""
        labels = [self.job.data.labels[i] for i in positions]
        labelled = Counts([self.labelled[i] for i in positions], labels)
        alpha, balance = self.settings.estimation.alpha, self.job.balance
        counts, shifts = shortcuts.em(labelled, self.pool, alpha, rounds, balance)
        terms = self.settings.pruning.vocabulary or counts.vocabulary
        df = {term: self.df[term] for term in counts.vocabulary}
        idf = {term: self.idf[term] for term in terms}
        return Learned(self.settings, counts.terms, counts.documents, df, idf), shifts


def pool_jobs(
    data: FoldedTexts, pool: list[str], held: Mapping[str, Any], seed: int
) -> list[PoolJob]:
    """None, if the settings ask for another kind of model."""
    if any(held.get(name, MODEL[name]) != MODEL[name] for name in ("variant", "weighting")):
        return []
    pool = random.Random(seed).sample(pool, len(pool))
    possible = kinds(FEATURES, {**held, "fit_prior": False, "class_prior": None})
    shortest = min(possible, key=lambda params: terms_in(pool, params))
    if terms_in(pool, shortest) > LONG_TEXT * len(pool):
        possible = [shortest]
    jobs = [PoolJob(data, pool, params) for params in possible]
    if em.spread(data.sizes) < BY_HAND:  # Then they say nothing of the pool's.
        jobs.append(jobs[0]._replace(balance=False))
    return jobs
