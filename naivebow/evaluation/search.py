"""Search the settings of a model that learns from labelled texts alone.

Every kind of feature is tried on a sample, and the best on all the texts. Limits go by size and
never by the clock, so that the result repeats.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any

from ..engine.variants import Variant, takes_alpha
from .candidates import FEATURES, FOR_NBSVM, PROBES, Params, kinds, settings_of
from .splitting import assign_folds, copies, picked
from .trials import FoldedTexts, Job, Outcome, Result, best_of, first_unless_beaten

FOLDS, FINALISTS = 5, 3
SAMPLE_CHARACTERS, SAMPLE_DOCUMENTS = 120_000, (600, 2000)
MOST_TERMS = 12_000_000  # In all the documents, over all the finalists.
MOST_HELD_OUT = 4_000_000  # Terms to judge on, with 5 more for each score. A third choose alpha.
MOST_CORRECTIONS = 250_000_000  # NBSVM's terms, times its classes and 10.
ENOUGH_HELD_OUT = 1000  # Documents, where each fold costs a fit of NBSVM.
NBSVM_ALPHA = 0.25

Run = Callable[[list[Job]], list[Result]]


class Search:
    """`held` are the user's settings. `results` has what was judged on all the texts."""

    def __init__(self, data: FoldedTexts, held: Mapping[str, Any], seed: int, run: Run) -> None:
        self.data, self.held, self.seed, self.run = data, held, seed, run
        self.classes = len(set(data.labels))
        self.estimation = settings_of(held).estimation
        self.sample = self._sample()
        self.results: list[Result] = []

    def best(self, nbsvm: bool) -> Outcome | None:
        """The winner, unless no kind of feature found a term."""
        if corrected := self._corrected_jobs(nbsvm):
            return self._with_nbsvm(corrected)
        return self._best_counting(self._finalists(self._counting_jobs(FEATURES)))

    def rivals(self, nbsvm: bool) -> list[Outcome]:
        """A few quick trials, to show whether a pool helps. So few labels cannot fit offsets."""
        jobs = self._counting_jobs(PROBES)[:2] + self._corrected_jobs(nbsvm)[:1]
        return _outcomes(self.run([job._replace(with_offsets=False) for job in jobs]))

    def _best_counting(self, jobs: list[Job]) -> Outcome | None:
        self.results = self.run(self._with_climbs(jobs))
        outcomes = _outcomes(self.results)
        return _best_for_its_size(outcomes) if outcomes else None

    def _with_nbsvm(self, corrected: list[Job]) -> Outcome | None:
        """Start from the recipe that wins. A sample says which other fits could beat it."""
        recipe, counting = corrected[0], self._probed(corrected)
        jobs = [job for job in corrected if job is recipe or self._could_win(job, counting)]
        if "variant" not in self.held:
            jobs.append(counting)
        folds = math.ceil(ENOUGH_HELD_OUT * len(self.data.folds) / len(self.data.texts))
        data = self.data._replace(folds=self.data.folds[:folds])
        self.results = self.run([job._replace(data=data) for job in jobs])
        outcomes = _outcomes(self.results)
        winner = first_unless_beaten(outcomes) if outcomes else None
        if winner is None or winner.params["variant"] in recipe.starts:
            return winner
        lost = self.results[:-1]
        winner = self._best_counting([counting] if self.sample else self._counting_jobs(FEATURES))
        self.results += lost
        return winner

    def _probed(self, corrected: list[Job]) -> Job:
        """The counting model whose terms suit the texts. Those of the recipe, unless beaten."""
        possible = [_kind_of_terms(job) for job in corrected]
        jobs = [job for job in self._counting_jobs(PROBES) if _kind_of_terms(job) in possible]
        tried = self._on(self.sample or self.data, jobs) if len(jobs) > 1 else []
        if not tried:
            return (jobs or self._counting_jobs(PROBES))[0]
        first = best_of(outcome for job, outcome in tried if job is tried[0][0])
        winner = first_unless_beaten([first, *(outcome for _, outcome in tried)])
        return next(job for job, outcome in tried if outcome is winner)

    def _could_win(self, job: Job, probed: Job) -> bool:
        """Unscaled sets of words are ahead only where there are two classes."""
        if job.features["weighting"] == "binary" and "weighting" not in self.held:
            return self.classes == 2 and _kind_of_terms(job) == _kind_of_terms(probed)
        return _kind_of_terms(job) == _kind_of_terms(probed)

    # The jobs

    def _counting_jobs(self, features: list[Params]) -> list[Job]:
        """Those of the models that learn by adding counts."""
        held = dict(self.held)
        if not self.estimation.family.adds_up:  # They still show which terms suit the texts.
            held = {name: held[name] for name in held if name not in ("variant", "alpha")}
        jobs = [self._job(params, self._starts(params)) for params in kinds(features, held)]
        return _affordable(jobs, MOST_TERMS)

    def _starts(self, params: Params) -> dict[Variant, float]:
        is_whole = params["weighting"] in ("count", "binary")
        starts: dict[Variant, float] = {"multinomial": 0.3 if is_whole else 0.03}
        if self.classes > 2 or "variant" in params:  # With two, these differ only by the prior.
            starts["complement"] = 1.0 if is_whole else 0.3
        if "variant" in params:
            variant = self.estimation.variant
            usual = starts["multinomial"] if takes_alpha(variant) else 1.0
            starts = {variant: starts.get(variant, usual)}
        return {variant: params.get("alpha", alpha) for variant, alpha in starts.items()}

    def _corrected_jobs(self, nbsvm: bool) -> list[Job]:
        """NBSVM's, if it is wanted and can hold the settings. The first is the recipe."""
        if "variant" in self.held:
            variant, is_wanted = self.estimation.variant, not self.estimation.family.adds_up
        else:
            variant = "nbsvm"
            is_wanted = nbsvm and self.held.get("weighting") not in ("count", "tfidf")
        if not is_wanted:
            return []
        starts = {variant: self.held.get("alpha", NBSVM_ALPHA if takes_alpha(variant) else 1.0)}
        jobs = [
            self._job(own, starts) for own in kinds(FOR_NBSVM, {**self.held, "variant": variant})
        ]
        return _affordable(jobs, min(MOST_TERMS, MOST_CORRECTIONS / (self.classes + 10)))

    def _job(self, params: Params, starts: dict[Variant, float]) -> Job:
        return Job(self.data, params, starts, terms_in(self.data.texts, params))

    # The two stages

    def _on(self, data: FoldedTexts, jobs: list[Job]) -> list[tuple[Job, Outcome]]:
        results = self.run([job._replace(data=data) for job in jobs])
        return [(job, own) for job, result in zip(jobs, results) for own in result.outcomes]

    def _finalists(self, jobs: list[Job]) -> list[Job]:
        """The best few on the sample, each with its variants that were not clearly behind."""
        tried = self._on(self.sample, jobs) if self.sample and len(jobs) > 1 else []
        tried.sort(key=lambda pair: -pair[1].trial.score)
        level = [(job, own) for job, own in tried if own.is_level_with(tried[0][1], errors=2)]
        kept: list[Job] = []
        for job, _ in level:
            has_room = len(kept) < FINALISTS and sum(j.terms for j in (job, *kept)) <= MOST_TERMS
            if job not in kept and (has_room or not kept):
                kept.append(job)
        return [_narrowed(job, level) for job in jobs if job in kept] or jobs

    def _sample(self) -> FoldedTexts | None:
        """Some of the documents, unless that would be more than half of them."""
        data = self.data
        order = [position for group in copies(data.texts, self.seed) for position in group]
        lengths = list(accumulate(len(data.texts[position]) for position in order))
        fewest, most = SAMPLE_DOCUMENTS
        size = max(min(bisect(lengths, SAMPLE_CHARACTERS), most), fewest, 20 * self.classes)
        if 2 * size > len(order):
            return None
        texts, labels = picked(data.texts, data.labels, order[:size])
        fold_of = assign_folds(texts, labels, FOLDS, self.seed)
        return FoldedTexts(texts, labels, fold_of, range(FOLDS), data.metric)

    def _with_climbs(self, jobs: list[Job]) -> list[Job]:
        """Judge them all on the same folds: as many as the largest can afford."""
        scores = 5 * self.classes * len(self.data.texts)
        folds = [FOLDS * MOST_HELD_OUT / (job.terms + scores) for job in jobs]
        data = self.data._replace(folds=self.data.folds[: int(min(folds)) or 1])
        climbs = "alpha" not in self.held and takes_alpha(self.estimation.variant)
        return [
            job._replace(data=data, climbs_on=(int(own / 3) or 1) if climbs else 0)
            for job, own in zip(jobs, folds)
        ]


def _outcomes(results: list[Result]) -> list[Outcome]:
    return [outcome for result in results for outcome in result.outcomes]


def _narrowed(job: Job, level: list[tuple[Job, Outcome]]) -> Job:
    variants = [outcome.params["variant"] for own, outcome in level if own is job]
    return job._replace(starts={variant: job.starts[variant] for variant in variants})


def terms_in(texts: list[str], params: Params) -> float:
    """About how many terms all the texts have."""
    analyze, some = settings_of(params).analysis.build(), texts[:: len(texts) // 200 + 1]
    return sum(len(analyze(text)) for text in some) * len(texts) / len(some)


def _kind_of_terms(job: Job) -> str:
    analysis = settings_of(job.features).analysis
    if analysis.analyzer != "word":
        return "characters"
    return "tokens" if analysis.ngram_range[1] == 1 else "pairs"


def _affordable(jobs: list[Job], most_terms: float) -> list[Job]:
    """Those that are not too large. The least always runs, and so do tokens with punctuation."""
    sizes = [job.terms for job in jobs if job.features.get("punctuation")]
    least = min(sizes or [job.terms for job in jobs])
    return [job for job in jobs if job.terms <= max(most_terms, least)]


def _best_for_its_size(outcomes: list[Outcome]) -> Outcome:
    """The best, unless one of less than half its size is level with it."""
    best = best_of(outcomes)
    small = [o for o in outcomes if 2 * o.size < best.size and o.is_level_with(best, errors=1)]
    return min(small, key=lambda outcome: outcome.size, default=best)
