"""Try expectation maximization on held-out labels, and make a model of its counts."""

from __future__ import annotations

import math
import random
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..bayes import em
from ..bayes.counts import Counts, Label
from ..bayes.model import shares
from ..bayes.scoring import log_ratio
from ..engine.calibration import Calibration
from ..engine.candidates import PAIRS, Params, kinds, settings_of, terms_in
from ..engine.learned import Learned
from ..engine.learning import SharedStrings, frequencies
from ..engine.predictor import Predictor
from ..evaluation.folds import Scored
from .fit_calibration import HeldOut, fit_calibration, held_out, without_prior
from .outcomes import Judge, Outcome
from .trials import Texts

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
SECOND_TRIAL = 10  # It has so many times as many texts as the first.
BY_HAND = 0.3  # A smaller spread of the classes' sizes may be no accident.


class PoolJob(NamedTuple):
    """Labelled texts, a pool of others, and one kind of feature."""

    data: Texts
    pool: list[str]  # In a random order, so that its start is a sample.
    params: Params
    metric: str
    balance: bool = True

    @property
    def marks(self) -> Params:
        """What sets its trial apart."""
        return {"unlabelled": len(self.pool), **({} if self.balance else {"balance": False})}

    @property
    def trial_size(self) -> int:
        """The most texts of the pool that a first trial takes."""
        for_a_text = terms_in(self.pool, self.params) + 2 * len(set(self.data.labels))
        fewest, most = TRIAL_TEXTS
        return min(max(int(TRIAL_WORK / for_a_text), fewest), most)

    def run(self, times: int = 1) -> Outcome | None:
        """Judge a short run, on a sample of the pool, for each fold."""
        priors = shares(_sizes(self.data))
        try:
            texts = _Vectors(self, times * self.trial_size)
            held = held_out(self._scored(texts), self.data.labels, list(priors))
        except ValueError:  # No term was left.
            return None
        return Judge(priors, self.metric).marked(self.params, held, self.marks, self._scale(held))

    def _scored(self, texts: _Vectors) -> dict[int, Scored]:
        scored, fold_of = {}, self.data.fold_of
        for fold in self.data.folds:
            others = [i for i, own in enumerate(fold_of) if own != fold]
            learned, shifts = texts.learned(others, range(TRIAL_ROUNDS))
            learned.calibration = Calibration(em.SHARPNESS, 0.0, shifts, keeps_prior=True)
            predictor = Predictor(learned, list)
            held = [i for i, own in enumerate(fold_of) if own == fold]
            documents = [texts.terms[i] for i in held]
            for i, terms, scores in zip(held, documents, predictor.all_scores(documents)):
                scored[i] = Scored(predictor.labels, predictor.known(terms), scores)
        return scored

    def _scale(self, held: dict[int, HeldOut]) -> Calibration:
        """So few labels can say how sure to be, but the pool knows better where the classes lie."""
        priors = shares(_sizes(self.data))
        equal = dict.fromkeys(priors, (1, len(priors)))
        fitted = fit_calibration(list(held.values()), equal, [0.0], with_offsets=False)
        return fitted._replace(offsets={c: -log_ratio(prior) for c, prior in priors.items()})

    def learned(self, outcome: Outcome, rounds: Iterable[int]) -> Learned:
        """Learn from all the texts. The lesson's sharpness and shifts join the calibration."""
        learned, shifts = _Vectors(self, len(self.pool)).learned(
            range(len(self.data.texts)), rounds
        )
        scale, _, offsets, _ = outcome.calibration
        offsets = {label: offset + scale * shifts[label] for label, offset in offsets.items()}
        learned.calibration = Calibration(scale * em.SHARPNESS, 0.0, offsets, keeps_prior=True)
        learned.settings = settings_of(self.params)
        return learned


def _sizes(data: Texts) -> Counts:
    """A table that has only the number of documents in each class."""
    sizes = Counts()
    for label, n in zip(data.labels, data.copies):
        sizes.add({}, label, n)
    return sizes


class _Vectors:
    """The TF-IDF vectors of the labelled texts, and of the first texts of the pool."""

    def __init__(self, job: PoolJob, size: int) -> None:
        self.job, self.settings = job, without_prior(settings_of(job.params))
        analyze, options = self.settings.analyzer(), self.settings.tfidf
        shared = SharedStrings()
        self.terms = [list(shared.tuple_of(analyze(text))) for text in job.data.texts]
        documents = chain(self.terms, map(analyze, job.pool[:size]))
        counted = map(self.settings.vectorizer(), documents)
        bags = [(shared.tuple_of(bag), tuple(bag.values())) for bag in counted]
        df = frequencies(bags, self.settings)
        if self.settings.pruning.vocabulary is None:
            labelled = set().union(*self.terms)
            df = {term: n for term, n in df.items() if n >= FEWEST_TEXTS or term in labelled}
        self.df, self.idf = df, options.idf(df, len(bags))
        vectors = [options.weigh(dict(zip(*bag)), self.idf, self.settings.way) for bag in bags]
        self.labelled, self.pool = vectors[: len(self.terms)], vectors[len(self.terms) :]

    def learned(
        self, positions: Sequence[int], rounds: Iterable[int]
    ) -> tuple[Learned, dict[Label, float]]:
        """What the pool and these labelled texts teach, and each class's shift."""
        positions = [i for i in positions for _ in range(self.job.data.copies[i])]
        labels = [self.job.data.labels[i] for i in positions]
        labelled = Counts([self.labelled[i] for i in positions], labels)
        alpha, balance = self.settings.estimation.alpha, self.job.balance
        counts, shifts = self.settings.way.em(labelled, self.pool, alpha, rounds, balance)
        terms = self.settings.pruning.vocabulary or counts.vocabulary
        df = {term: self.df[term] for term in counts.vocabulary}
        idf = {term: self.idf[term] for term in terms}
        learned = Learned(self.settings, counts.terms, counts.documents, df, idf)
        return learned, dict(zip(counts.labels, shifts))


def pool_jobs(
    data: Texts, pool: list[str], held: Mapping[str, Any], metric: str, seed: int
) -> list[PoolJob]:
    """None, if the settings ask for another kind of model."""
    if any(held.get(name, MODEL[name]) != MODEL[name] for name in ("variant", "weighting")):
        warnings.warn(
            "the unlabelled texts were not used, since only the multinomial with TF-IDF can "
            "learn from them; leave out the variant and the weighting",
            stacklevel=5,
        )
        return []
    pool = random.Random(seed).sample(pool, len(pool))
    possible = kinds(FEATURES, held)
    shortest = min(possible, key=lambda params: terms_in(pool, params))
    if terms_in(pool, shortest) > LONG_TEXT:
        possible = [shortest]
    jobs = [PoolJob(data, pool, params, metric) for params in possible]
    if em.spread(_sizes(data)) < BY_HAND:  # Then they say nothing of the pool's.
        jobs.append(jobs[0]._replace(balance=False))
    return jobs


def job_of(outcome: Outcome, jobs: list[PoolJob]) -> PoolJob:
    """The job that gave this outcome."""
    return next(job for job in jobs if (job.params, job.marks) == (outcome.params, outcome.marks))


def tried_again(with_pool: list[Outcome], without: Outcome, jobs: list[PoolJob]) -> list[Outcome]:
    """A trial has only a little of the pool. So if the best one loses, try it with more."""
    if not with_pool or helps(with_pool, without, jobs):
        return with_pool
    best = _first_unless_beaten(with_pool)
    job = job_of(best, jobs)
    if len(job.pool) <= job.trial_size:  # There is no more.
        return with_pool
    again = job.run(SECOND_TRIAL) or best
    return [again if outcome is best else outcome for outcome in with_pool]


def helps(with_pool: list[Outcome], without: Outcome, jobs: list[PoolJob]) -> Outcome | None:
    """The outcome with the pool that wins, if one does. A pool is the favourite, unless small."""
    if not with_pool:
        return None
    best = _first_unless_beaten(with_pool)
    is_small = len(jobs[0].pool) < len(jobs[0].data.texts)
    chosen = _first_unless_beaten([without, best] if is_small else [best, without])
    return best if chosen is best else None


def _first_unless_beaten(outcomes: list[Outcome]) -> Outcome:
    """So few labels often pick the wrong one. So another must lead by a standard error."""
    first = outcomes[0]

    def is_ahead(outcome: Outcome) -> bool:
        noise = math.sqrt(len(first.right ^ outcome.right)) / (len(outcome.held) or 1)
        return outcome.score > first.score + noise

    return max(filter(is_ahead, outcomes), key=lambda outcome: outcome.score, default=first)
