"""The exercises: for each, its inputs, the lesson's answer, and the mistakes that learners make.

The right answer is always the lesson's. The formulas written out here are the wrong ones.
"""

import math
from collections import Counter
from functools import cache, partial
from operator import truediv
from random import Random
from typing import Any, Callable, NamedTuple

from naivebow import bayes, bow
from naivebow.bayes.model import shares
from naivebow.bayes.scoring import log_product
from naivebow.bow import tokenize
from naivebow.examples import CHINA, CHINA_TEST, DOCUMENTS
from naivebow.tools.course.values import Case, written

SIZES = (1, 2, 3, 5, 8, 60)  # The last is large enough for a product to underflow.
TRIES = 8  # At each size.
CLOSE_CASES = 150  # For `classify`. With fewer, a small mistake may change no label.
WORDS = "tea milk warm cold ale rum cup pot hot ice".split()

Documents = list[list[str]]
FOUR = [tokenize(text) for text in DOCUMENTS]
TEXTS, LABELS = [tokenize(text) for text in CHINA.texts], list(CHINA.labels)
TERMS = sorted(CHINA.bags().vocabulary)
LIKELIHOODS = {"chinese": 6 / 14, "tokyo": 1 / 14, "japan": 1 / 14}
CONTAINING = {term: CHINA.sets().of(term, "yes") for term in TERMS}
TOKENS: list[Case] = [(FOUR[1],), (tokenize("电影好看好看"),), ([],), (["tea"] * 1000,)]

FIXED: dict[str, list[Case]] = {
    "vocabulary": [(FOUR,), ([tokenize("电影好看"), [], ["2", "10"]],)],
    "set_of_words": TOKENS,
    "bag_of_words": TOKENS,
    "idf": [(3, 4), (4, 4), (1, 1), (18_165, 806_791)],
    "unit": [({"the": 1.0, "first": 1.51083},), ({"tea": 5},), ({"tea": 3e-6, "milk": 4e-6},)],
    "prior": [("yes", LABELS), ("no", LABELS), ("a", ["a"]), ("b", ["a"] * 999 + ["b"])],
    "likelihood": [(5, 8, 6, 1), (0, 8, 6, 1), (5, 8, 6, 0), (0, 10**6, 500, 0.001)],
    "likelihoods": [(TEXTS[:3], TERMS), (TEXTS[3:], TERMS), ([["tea"] * 1000], ["ale", "tea"])],
    "bernoulli": [(["chinese", "japan", "tokyo"], CONTAINING, 3, 1), ([], CONTAINING, 3, 2)],
    "book_estimator": [(3, 19, 1), (0, 24, 1), (3, 19, 0), (0, 10**6, 0.001)],
    "log_score": [
        (0.75, LIKELIHOODS, {"chinese": 3, "tokyo": 1, "japan": 1}),
        (0.75, LIKELIHOODS, {"tokyo": 1000}),
        (0.75, LIKELIHOODS, {}),
    ],
    "posteriors": [([-8.907, -8.108],), ([-1505.5, -2639.3],), ([-9000.0, 0.0, -1.0],), ([-5.0],)],
    "classify": [
        (TEXTS, LABELS, tokenize(CHINA_TEST)),
        (TEXTS, LABELS, ["tokyo"] * 1000),
        (TEXTS, LABELS, ["chinese"] * 1000),
        (TEXTS, LABELS, ["zebra"]),
    ],
}


class Exercise(NamedTuple):
    """`draw(rng, size)` makes the arguments, which `right` and each of the `mistakes` take.

    `is_valid` says whether other arguments would be fair too.
    """

    parameters: str
    chapter: str
    draw: Callable[[Random, int], tuple[Any, ...]]
    right: Callable[..., Any]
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
    rng, cases = Random(name), []
    for size in SIZES:
        drawn = [EXERCISES[name].draw(rng, size) for _ in range(TRIES)]
        cases += sorted(drawn, key=lambda case: len(repr(case)))
    if name == "classify":  # A label says little, so it takes close cases to show a small mistake.
        cases += [_close_case(rng) for _ in range(CLOSE_CASES)]
        cases[TRIES:] = sorted(cases[TRIES:], key=lambda case: len(written(list(case))))
    return cases + FIXED[name]


def model_of(documents: Documents, labels: list[str]) -> bayes.Multinomial:
    """The multinomial model of some token lists."""
    return bayes.Multinomial(bayes.Counts(map(bow.bag_of_words, documents), labels))


def _tokens(rng: Random, size: int) -> list[str]:
    return rng.choices(WORDS[: size + 1], k=min(size, 40) + 1)


def _labelled(rng: Random, size: int) -> tuple[Documents, list[str]]:
    labels = ["a", "b", *rng.choices("aaabc", k=min(size, 20))]
    return [_tokens(rng, rng.randint(1, size)) for _ in labels], labels


def _counts(rng: Random, size: int, *more: int) -> tuple[float, ...]:
    """n, its total, perhaps V, and alpha."""
    n = rng.randint(0, size)
    alpha = rng.choice([1, 1, 2, 0.5][: size + 1])
    return n, n + rng.randint(1, 2 * size), *more, alpha


def _estimate(n: int, T: int, V: int, alpha: float) -> float:
    return float(truediv(*bayes.smooth(n, T, alpha, V)))


def _product(prior: float, likelihoods: dict[str, float], bag: dict[str, int]) -> float:
    return prior * math.prod(likelihoods[term] ** x for term, x in bag.items())


def _prior(label: str, labels: list[str]) -> float:
    return float(truediv(*shares(bayes.Counts([{}] * len(labels), labels))[label]))


def _bernoulli(
    present: set[str], containing: dict[str, int], documents: int, alpha: float
) -> float:
    counts = bayes.Counts().over(containing)
    counts.add(containing, "c", documents)
    return math.exp(bayes.log_scores(bayes.Bernoulli(counts, alpha), bow.set_of_words(present))[0])


def _coins(rng: Random, size: int) -> tuple[object, ...]:
    containing = {word: rng.randint(0, size + 1) for word in WORDS[: size + 1]}
    present = {rng.choice(list(containing)) for _ in range(1 + size // 2)}
    return sorted(present), containing, size + 1, rng.choice([1, 2, 0.5][:size])


def _tosses(add: Callable[[float, int], tuple[float, float]], absent: bool = True) -> Any:
    """A wrong Bernoulli, which adds `add(alpha, V)` to the numerator and the denominator."""

    def likelihood(present: set[str], containing: dict[str, int], N: int, alpha: float) -> float:
        above, below = add(alpha, len(containing))
        factors = {term: (n + above) / (N + below) for term, n in containing.items()}
        return math.prod(p if t in present else 1 - p if absent else 1 for t, p in factors.items())

    return likelihood


def _factors(rng: Random, size: int) -> tuple[object, ...]:
    bag = {w: rng.randint(1 + size // 2, 2 * size) for w in WORDS[: min(size, 10)]}
    words = WORDS[: size + rng.randint(0, 1)]  # Perhaps one more than the bag has.
    return rng.randint(1, 3) / 4, {word: rng.randint(1, 5) / 50 for word in words}, bag


def _log_score(prior: float, factors: dict[str, float], bag: dict[str, int]) -> float:
    return log_product([((prior, 1), 1), *(((factors[term], 1), x) for term, x in bag.items())])


def _shifted_by(pick: Callable[[list[float]], float], logs: list[float]) -> list[float]:
    scores = [math.exp(log - pick(logs)) for log in logs]
    return [score / sum(scores) for score in scores]


def _classify(documents: Documents, labels: list[str], tokens: list[str]) -> object:
    return bayes.classify(model_of(documents, labels), bow.bag_of_words(tokens))


def lead(documents: Documents, labels: list[str], tokens: list[str]) -> float:
    """How far the best log score is ahead of the second."""
    scores = bayes.log_scores(model_of(documents, labels), bow.bag_of_words(tokens))
    *_, second, best = sorted(scores)
    return best - second


def _is_clear(documents: Documents, labels: list[str], tokens: list[str]) -> bool:
    """Whether there is a contest, and no tie, since rounding could settle one either way."""
    is_whole = len(documents) == len(labels) and all(documents) and bool(tokens)
    return is_whole and len(set(labels)) > 1 and lead(documents, labels, tokens) > 1e-6


def _clear_case(rng: Random, size: int) -> Case:
    while True:
        few = size if size < 10 else 2  # A large case has a long text, and is still short to write.
        (documents, labels), tokens = _labelled(rng, few), _tokens(rng, few)
        if size > few:
            tokens = sorted(tokens * 1000)
        tokens += ["zebra"] * rng.randint(0, min(size - 1, 5))
        if _is_clear(documents, labels, tokens):
            return documents, labels, tokens


def _close_case(rng: Random) -> Case:
    return min((_clear_case(rng, rng.randint(2, 5)) for _ in range(3)), key=lambda c: lead(*c))


# Wrong forms of P(t|c), from n, T, V and alpha. Three exercises can each go wrong in these ways.
# What follows a comma only keeps the forms of one mistake apart.
ESTIMATES: dict[str, Callable[..., float]] = {
    "not smoothed": lambda n, T, V, alpha: n / T,
    "+ 2 for + V": lambda n, T, V, alpha: (n + alpha) / (T + 2 * alpha),
    "+ 2 for + V, again": lambda n, T, V, alpha: (n + alpha) / (T + 2),
    "+ 2 for + V, as in the book": lambda n, T, V, alpha: (n + 1) / (T + 2),
    "V forgotten": lambda n, T, V, alpha: (n + alpha) / (T + alpha),
    "V forgotten, again": lambda n, T, V, alpha: (n + alpha) / T,
    "only unseen words smoothed": lambda n, T, V, alpha: n / T or alpha / (T + alpha * V),
    "only unseen words smoothed, again": lambda n, T, V, alpha: (n or alpha) / (T + alpha * V),
    "only unseen words smoothed, over T": lambda n, T, V, alpha: (n or alpha) / T,
    "smoothed after dividing": lambda n, T, V, alpha: n / T + alpha / V,
    "smoothed twice": lambda n, T, V, alpha: (n + 2 * alpha) / (T + 2 * alpha * V),
    "smoothed twice, above": lambda n, T, V, alpha: (n + 2 * alpha) / (T + alpha * V),
    "smoothed twice, below": lambda n, T, V, alpha: (n + alpha) / (T + 2 * alpha * V),
}


def _counted(estimate: Callable[..., float], t: str, D: Documents, V: int) -> float:
    return estimate(_n(t, D), sum(map(len, D)), V, 1)


def _n(term: str, documents: Documents) -> int:
    return sum(document.count(term) for document in documents)


# The same, and other wrong forms, from a term, its class's documents and V.
FACTORS: dict[str, Callable[..., float]] = {
    **{name: partial(_counted, estimate) for name, estimate in ESTIMATES.items()},
    "dividing by documents": lambda t, D, V: (_n(t, D) + 1) / (len(D) + V),
    "dividing by documents, + 2": lambda t, D, V: (_n(t, D) + 1) / (len(D) + 2),
    "dividing by documents, in sets": lambda t, D, V: (sum(t in d for d in D) + 1) / (len(D) + 2),
    "V of the class": lambda t, D, V: _counted(_estimate, t, D, len(set(sum(D, [])))),
    "a set": lambda t, D, V: _counted(_estimate, t, [list(set(d)) for d in D], V),
}
RIGHT_FACTOR = partial(_counted, _estimate)


def _unless_unseen(term: str, D: Documents, V: int) -> float:
    return RIGHT_FACTOR(term, D, V) if _n(term, D) else 1


def _likelihoods(factor: Callable[..., float], D: Documents, terms: list[str]) -> object:
    return {term: factor(term, D, len(terms)) for term in terms}


def _classifier(
    factor: Callable[..., float] = RIGHT_FACTOR,
    read: Callable[..., Any] = lambda tokens, known: filter(known.__contains__, tokens),
    score: Callable[..., float] = _log_score,
) -> Callable[..., object]:
    """A classifier with one wrong part. `read` gives the tokens that it scores."""

    def classify(documents: Documents, labels: list[str], tokens: list[str]) -> object:
        known, scores = set(sum(documents, [])), {}
        bag = Counter(read(tokens, known))
        for label in sorted(set(labels)):
            D = [document for document, c in zip(documents, labels) if c == label]
            factors = {term: factor(term, D, len(known)) for term in bag}
            scores[label] = score(len(D) / len(labels), factors, bag)
        # In a tie, the learner's code may have picked any of the best.
        return {label for label in scores if math.isclose(scores[label], max(scores.values()))}

    return classify


EXERCISES = {
    "vocabulary": Exercise(
        "documents", "vocabulary",
        lambda rng, size: (_labelled(rng, size)[0],),
        lambda documents: bow.Vocabulary.from_documents(documents).terms,
        {
            "repeats kept": lambda documents: sorted(sum(documents, [])),
            "not sorted": lambda documents: set(sum(documents, [])),
        },
        lambda documents: documents and all(documents),
    ),
    "set_of_words": Exercise(
        "tokens", "vectors", lambda rng, size: (_tokens(rng, size),), bow.set_of_words,
        {"a bag": bow.bag_of_words}, bool,
    ),
    "bag_of_words": Exercise(
        "tokens", "vectors", lambda rng, size: (_tokens(rng, size),), bow.bag_of_words,
        {
            "a set": bow.set_of_words,
            "shares": lambda tokens: bow.unit(bow.bag_of_words(tokens), "l1"),
        },
        bool,
    ),
    "idf": Exercise(
        "df, document_count", "tfidf",
        lambda rng, size: (rng.randint(1, size), size + rng.randint(1, size)),
        bow.inverse_document_frequency,
        {
            "log10": lambda df, N: math.log10((N + 1) / (df + 1)) + 1,
            "log2": lambda df, N: math.log2((N + 1) / (df + 1)) + 1,
            "idf not smoothed": lambda df, N: math.log(N / df) + 1,
            "idf half smoothed": lambda df, N: math.log(N / (df + 1)) + 1,
            "no + 1": lambda df, N: math.log((N + 1) / (df + 1)),
            "textbook idf": bow.log10_idf,
            "textbook idf, with ln": lambda df, N: math.log(N / df),
            "textbook idf, with df + 1": lambda df, N: math.log(N / (df + 1)),
        },
        lambda df, documents: 1 <= df < documents,
    ),
    "unit": Exercise(
        "vector", "tfidf",
        lambda rng, size: ({w: rng.randint(1, 3 * size) for w in WORDS[: size + 1]},),
        bow.unit,
        {
            "sum for length": lambda v: bow.unit(v, "l1"),
            "no root": lambda v: {term: x / bow.dot(v, v) for term, x in v.items()},
        },
        bool,
    ),
    "prior": Exercise(
        "label, labels", "bayes",
        lambda rng, size: (rng.choice("ab"), _labelled(rng, size)[1]),
        _prior,
        {
            "equal priors": lambda c, labels: 1 / len(set(labels)),
            "a count": lambda c, labels: labels.count(c),
            "smoothed prior": lambda c, all: (all.count(c) + 1) / (len(all) + len(set(all))),
        },
        lambda label, labels: label in labels and len(set(labels)) > 1,
    ),
    "likelihood": Exercise(
        "n, total, vocabulary_size, alpha", "smoothing",
        lambda rng, size: _counts(rng, size, rng.randint(3, 2 + 2 * size)),
        _estimate,
        {
            "alpha ignored": lambda n, T, V, alpha: (n + 1) / (T + V),
            "alpha above only": lambda n, T, V, alpha: (n + alpha) / (T + V),
            **ESTIMATES,
        },
        lambda n, total, V, alpha: 0 <= n <= total and total > 0 and V > 2 and alpha > 0,
    ),
    "likelihoods": Exercise(
        "documents, vocabulary", "smoothing",
        lambda rng, size: (_labelled(rng, size)[0], sorted(WORDS[: size + 2])),
        partial(_likelihoods, RIGHT_FACTOR),
        {name: partial(_likelihoods, factor) for name, factor in FACTORS.items()},
        lambda D, V: D and all(D) and len(V) > 1 and set(sum(D, [])) <= set(V),
    ),
    "bernoulli": Exercise(
        "present, containing, document_count, alpha", "bernoulli", _coins, _bernoulli,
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
        "n, total, alpha", "book", _counts,
        lambda n, total, alpha: _estimate(n, total, 2, alpha),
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
            "underflow": lambda *given: math.log(_product(*given)),
            "log2": lambda *given: _log_score(*given) / math.log(2),
            "log10": lambda *given: _log_score(*given) / math.log(10),
            "prior forgotten": lambda c, p, bag: _log_score(1, p, bag),
            "a set": lambda c, p, bag: _log_score(c, p, dict.fromkeys(bag, 1)),
        },
        lambda prior, likelihoods, bag: prior > 0 and bag and bag.keys() <= likelihoods.keys(),
    ),
    "posteriors": Exercise(
        "log_scores", "logs",
        lambda rng, size: ([-size**2 - rng.randint(0, 9) / 2 for _ in WORDS[: size + 1]],),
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
            "underflow": _classifier(score=_product),
            "prior forgotten": _classifier(score=lambda _, p, bag: _log_score(1, p, bag)),
            "unknown words scored": _classifier(read=lambda tokens, known: tokens),
            "a set, of the text": _classifier(read=lambda tokens, known: known & {*tokens}),
            "a set, twice": _classifier(FACTORS["a set"], lambda tokens, known: known & {*tokens}),
            "unseen words skipped": _classifier(_unless_unseen),
            **{name: _classifier(factor) for name, factor in FACTORS.items()},
        },
        _is_clear,
    ),
}  # fmt: skip
