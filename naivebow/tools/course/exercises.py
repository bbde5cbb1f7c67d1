"""The exercises: for each, its inputs, the lesson's answer, and the mistakes that learners make.

The right answer is always the lesson's. The formulas written out here are the wrong ones.
"""

from __future__ import annotations

import math
from functools import cache, partial
from operator import truediv
from random import Random
from typing import Any, Callable, NamedTuple

from naivebow import bayes, bow
from naivebow.bayes.model import shares
from naivebow.bayes.scoring import log_product
from naivebow.tools.course.fixed_cases import FIXED
from naivebow.tools.course.values import Case, written

SIZES = (1, 2, 3, 5, 8, 60)  # The last is large enough for a product to underflow.
TRIES = 8  # At each size.
CLOSE_CASES = 150
WORDS = "tea milk warm cold ale rum cup pot hot ice".split()


class Exercise(NamedTuple):
    """`draw(chance, size)` makes the arguments, which `right` and each of the `mistakes` take.

    `is_valid` says whether other arguments would be fair too.
    """

    parameters: str
    chapter: str
    draw: Callable[[Random, int], tuple[Any, ...]]
    right: Callable[..., object]
    mistakes: dict[str, Callable[..., object]]
    is_valid: Callable[..., object]


def known(name: str) -> str:
    """Check an exercise's name."""
    if name not in EXERCISES:
        raise ValueError(f"there is no exercise {name!r}; the names are {', '.join(EXERCISES)}")
    return name


@cache
def cases_of(name: str) -> list[Case]:
    """An exercise's inputs, from small to large, and then the fixed ones. They never change."""
    chance, cases = Random(name), []
    for size in SIZES:
        drawn = [EXERCISES[name].draw(chance, size) for _ in range(TRIES)]
        cases += sorted(drawn, key=lambda case: len(repr(case)))
    if name == "classify":  # A label says little, so it takes close cases to show a small mistake.
        cases += [_close_case(chance) for _ in range(CLOSE_CASES)]
        cases[TRIES:] = sorted(cases[TRIES:], key=lambda case: len(written(list(case))))
    return cases + FIXED[name]


def model_of(documents: list[list[str]], labels: list[str]) -> bayes.Multinomial:
    """The multinomial model of some token lists."""
    return bayes.Multinomial(bayes.Counts(map(bow.bag_of_words, documents), labels))


def _tokens(chance: Random, size: int) -> list[str]:
    return chance.choices(WORDS[: size + 1], k=min(size, 40) + 1)


def _labelled(chance: Random, size: int) -> tuple[list[list[str]], list[str]]:
    labels = ["a", "b", *chance.choices("aaabc", k=min(size, 20))]
    return [_tokens(chance, chance.randint(1, size)) for _ in labels], labels


def _counts(chance: Random, size: int, *more: int) -> tuple[float, ...]:
    """n, its total, perhaps V, and alpha."""
    n = chance.randint(0, size)
    alpha = chance.choice([1, 1, 2, 0.5][: size + 1])
    return n, n + chance.randint(1, 2 * size), *more, alpha


def _likelihood(n: int, T: int, V: int, alpha: float, variant: Any = bayes.Multinomial) -> float:
    counts = bayes.Counts().over(map(str, range(V)))
    counts.add({"0": n, "1": T - n}, "c")
    return float(truediv(*variant(counts, alpha).factor("0", "c")))


def _prior(label: str, labels: list[str]) -> float:
    return float(truediv(*shares(bayes.Counts([{}] * len(labels), labels))[label]))


def _bernoulli(
    present: set[str], containing: dict[str, int], documents: int, alpha: float
) -> float:
    counts = bayes.Counts().over(containing)
    counts.add(containing, "c", documents)
    return math.exp(bayes.log_scores(bayes.Bernoulli(counts, alpha), bow.set_of_words(present))[0])


def _coins(chance: Random, size: int) -> tuple[object, ...]:
    containing = {word: chance.randint(0, size + 1) for word in WORDS[: size + 1]}
    present = {chance.choice(list(containing)) for _ in range(1 + size // 2)}
    return sorted(present), containing, size + 1, chance.choice([1, 2, 0.5][:size])


def _tosses(add: Callable[[float, int], tuple[float, float]], absent: bool = True) -> Any:
    """A wrong Bernoulli, which adds `add(alpha, V)` to the numerator and the denominator."""

    def likelihood(present: set[str], containing: dict[str, int], N: int, alpha: float) -> float:
        above, below = add(alpha, len(containing))
        chances = {term: (n + above) / (N + below) for term, n in containing.items()}
        return math.prod(p if t in present else 1 - p if absent else 1 for t, p in chances.items())

    return likelihood


def _factors(chance: Random, size: int) -> tuple[object, ...]:
    bag = {w: chance.randint(1 + size // 2, 2 * size) for w in WORDS[: min(size, 10)]}
    words = WORDS[: size + chance.randint(0, 1)]  # Perhaps one more than the bag has.
    return chance.randint(1, 3) / 4, {word: chance.randint(1, 5) / 50 for word in words}, bag


def _log_score(prior: float, chances: dict[str, float], bag: dict[str, int]) -> float:
    return log_product([((prior, 1), 1), *(((chances[term], 1), x) for term, x in bag.items())])


def _shifted_by(pick: Callable[[list[float]], float], logs: list[float]) -> list[float]:
    scores = [math.exp(log - pick(logs)) for log in logs]
    return [score / sum(scores) for score in scores]


def _classify(*given: Any, learn: Any = None, ask: Any = None, priors: Any = None) -> object:
    documents, labels, tokens = given
    counts = bayes.Counts(map(learn or bow.bag_of_words, documents), labels)
    return bayes.classify(bayes.Multinomial(counts, 1, priors), (ask or bow.bag_of_words)(tokens))


def lead(documents: list[list[str]], labels: list[str], tokens: list[str]) -> float:
    """How far the best log score is ahead of the second."""
    *_, second, best = sorted(
        bayes.log_scores(model_of(documents, labels), bow.bag_of_words(tokens))
    )
    return best - second


def _is_clear(documents: list[list[str]], labels: list[str], tokens: list[str]) -> bool:
    """Whether there is a contest, and no tie, since rounding could settle one either way."""
    is_whole = len(documents) == len(labels) and all(documents) and bool(tokens)
    return is_whole and len(set(labels)) > 1 and lead(documents, labels, tokens) > 1e-6


def _clear_case(chance: Random, size: int) -> Case:
    while True:
        few = size if size < 10 else 2  # A large case has a long text, and is still short to write.
        (documents, labels), tokens = _labelled(chance, few), _tokens(chance, few)
        if size > few:
            tokens = sorted(tokens * 1000)
        tokens += ["zebra"] * chance.randint(0, min(size - 1, 5))
        if _is_clear(documents, labels, tokens):
            return documents, labels, tokens


def _close_case(chance: Random) -> Case:
    return min(
        (_clear_case(chance, chance.randint(2, 5)) for _ in range(3)), key=lambda c: lead(*c)
    )


def _naive(documents: list[list[str]], labels: list[str], tokens: list[str], logs: bool) -> object:
    """A wrong classifier: it has no logs, or it scores unknown words."""
    model = model_of(documents, labels)
    terms = [t for t in tokens if t in model.counts.vocabulary or logs]

    def score(label: str) -> float:
        ratios = [model.priors[label], *(model.factor(term, label) for term in terms)]
        return log_product((r, 1) for r in ratios) if logs else math.prod(a / b for a, b in ratios)

    return max(model.counts.labels, key=score)


EXERCISES = {
    "vocabulary": Exercise(
        "documents", "vocabulary",
        lambda chance, size: (_labelled(chance, size)[0],),
        lambda documents: bow.Vocabulary.from_documents(documents).terms,
        {
            "repeats kept": lambda documents: sorted(sum(documents, [])),
            "not sorted": lambda documents: set(sum(documents, [])),
        },
        lambda documents: documents and all(documents),
    ),
    "set_of_words": Exercise(
        "tokens", "vectors", lambda chance, size: (_tokens(chance, size),), bow.set_of_words,
        {"a bag": bow.bag_of_words}, bool,
    ),
    "bag_of_words": Exercise(
        "tokens", "vectors", lambda chance, size: (_tokens(chance, size),), bow.bag_of_words,
        {
            "a set": bow.set_of_words,
            "shares": lambda tokens: bow.unit(bow.bag_of_words(tokens), "l1"),
        },
        bool,
    ),
    "idf": Exercise(
        "df, documents", "tfidf",
        lambda chance, size: (chance.randint(1, size), size + chance.randint(1, size)),
        bow.inverse_document_frequency,
        {
            "log10": lambda df, N: math.log10((N + 1) / (df + 1)) + 1,
            "log2": lambda df, N: math.log2((N + 1) / (df + 1)) + 1,
            "idf not smoothed": lambda df, N: math.log(N / df) + 1,
            "idf half smoothed": lambda df, N: math.log(N / (df + 1)) + 1,
            "no + 1": lambda df, N: math.log((N + 1) / (df + 1)),
            "textbook idf": bow.log10_idf,
        },
        lambda df, documents: 1 <= df < documents,
    ),
    "unit": Exercise(
        "vector", "tfidf",
        lambda chance, size: ({w: chance.randint(1, 3 * size) for w in WORDS[: size + 1]},),
        bow.unit,
        {
            "sum for length": lambda v: bow.unit(v, "l1"),
            "no root": lambda v: {term: x / bow.dot(v, v) for term, x in v.items()},
        },
        bool,
    ),
    "prior": Exercise(
        "label, labels", "bayes",
        lambda chance, size: (chance.choice("ab"), _labelled(chance, size)[1]),
        _prior,
        {
            "equal priors": lambda c, labels: 1 / len(set(labels)),
            "smoothed prior": lambda c, all: (all.count(c) + 1) / (len(all) + len(set(all))),
        },
        lambda label, labels: label in labels and len(set(labels)) > 1,
    ),
    "likelihood": Exercise(
        "n, total, vocabulary_size, alpha", "smoothing",
        lambda chance, size: _counts(chance, size, chance.randint(3, 2 + 2 * size)),
        _likelihood,
        {
            "alpha ignored": lambda n, T, V, alpha: (n + 1) / (T + V),
            "not smoothed": lambda n, T, V, alpha: n / T,
            "alpha above only": lambda n, T, V, alpha: (n + alpha) / (T + V),
            "+ 2 for + V": lambda n, T, V, alpha: (n + alpha) / (T + 2 * alpha),
            "+ 2 for + V, again": lambda n, T, V, alpha: (n + alpha) / (T + 2),
            "+ 2 for + V, as in the book": lambda n, T, V, alpha: (n + 1) / (T + 2),
            "V forgotten": lambda n, T, V, alpha: (n + alpha) / (T + alpha),
            "V forgotten, again": lambda n, T, V, alpha: (n + alpha) / T,
        },
        lambda n, total, V, alpha: 0 <= n <= total and total > 0 and V > 2 and alpha > 0,
    ),
    "likelihoods": Exercise(
        "documents, vocabulary", "variants",
        lambda chance, size: (_labelled(chance, size)[0], sorted(WORDS[: size + 2])),
        lambda D, V: {t: _likelihood(sum(D, []).count(t), sum(map(len, D)), len(V), 1) for t in V},
        {
            "not smoothed": lambda D, V: {t: sum(D, []).count(t) / len(sum(D, [])) for t in V},
            "dividing by documents": lambda D, V: {
                t: (sum(D, []).count(t) + 1) / (len(D) + len(V)) for t in V
            },
            "dividing by documents, + 2": lambda D, V: {
                t: (sum(D, []).count(t) + 1) / (len(D) + 2) for t in V
            },
            "dividing by documents, as Bernoulli does": lambda D, V: {
                t: (len([d for d in D if t in d]) + 1) / (len(D) + 2) for t in V
            },
        },
        lambda D, V: D and all(D) and len(V) > 1 and set(sum(D, [])) <= set(V),
    ),
    "bernoulli": Exercise(
        "present, containing, documents, alpha", "variants", _coins, _bernoulli,
        {
            "absent words forgotten": _tosses(lambda alpha, V: (alpha, 2 * alpha), absent=False),
            "alpha ignored": _tosses(lambda alpha, V: (1, 2)),
            "+ V for + 2": _tosses(lambda alpha, V: (alpha, alpha * V)),
        },
        lambda present, n, N, alpha: (
            present and set(present) <= set(n) and N >= max(1, *n.values()) and alpha > 0
        ),
    ),
    "book_estimator": Exercise(
        "n, total, alpha", "variants", _counts,
        lambda n, total, alpha: _likelihood(n, total, 9, alpha, bayes.MLiA),
        {
            "alpha ignored": lambda n, T, alpha: (n + 1) / (T + 2),
            "not smoothed": lambda n, T, alpha: n / T,
            "alpha above only": lambda n, T, alpha: (n + alpha) / (T + 2),
        },
        lambda n, total, alpha: 0 <= n <= total and total > 0 and alpha > 0,
    ),
    "log_score": Exercise(
        "prior, likelihoods, bag", "logs", _factors, _log_score,
        {
            "underflow": lambda c, p, bag: math.log(c * math.prod(p[t] ** bag[t] for t in bag)),
            "log10": lambda *given: _log_score(*given) / math.log(10),
            "prior forgotten": lambda c, p, bag: _log_score(1, p, bag),
            "a set": lambda c, p, bag: _log_score(c, p, dict.fromkeys(bag, 1)),
        },
        lambda prior, likelihoods, bag: prior > 0 and bag and bag.keys() <= likelihoods.keys(),
    ),
    "posteriors": Exercise(
        "log_scores", "logs",
        lambda chance, size: ([-size**2 - chance.randint(0, 9) / 2 for _ in WORDS[: size + 1]],),
        bayes.posteriors,
        {
            "underflow": lambda logs: [math.exp(s) / sum(map(math.exp, logs)) for s in logs],
            "overflow": partial(_shifted_by, min),
            "logs divided": lambda logs: [s / sum(logs) for s in logs],
        },
        lambda logs: len(logs) > 1,
    ),
    "classify": Exercise(
        "documents, labels, tokens", "logs", _clear_case, _classify,
        {
            "underflow": partial(_naive, logs=False),
            "unknown words scored": partial(_naive, logs=True),
            "prior forgotten": lambda D, labels, tokens: _classify(
                D, labels, tokens, priors=dict.fromkeys(labels, (1, 1))
            ),
            "a set": partial(_classify, ask=bow.set_of_words),
            "a set, twice": partial(_classify, learn=bow.set_of_words, ask=bow.set_of_words),
        },
        _is_clear,
    ),
}  # fmt: skip
