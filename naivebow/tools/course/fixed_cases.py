"""The inputs that no draw gives: for each exercise, the tutorial's own, and then extreme ones."""

from __future__ import annotations

from naivebow.bow import tokenize
from naivebow.examples import CHINA, CHINA_TEST, DOCUMENTS
from naivebow.tools.course.values import Case

FOUR = [tokenize(text) for text in DOCUMENTS]
TEXTS, LABELS = [tokenize(text) for text in CHINA.texts], list(CHINA.labels)
TERMS = sorted(CHINA.bags().vocabulary)
CHANCES = {"chinese": 6 / 14, "tokyo": 1 / 14, "japan": 1 / 14}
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
        (0.75, CHANCES, {"chinese": 3, "tokyo": 1, "japan": 1}),
        (0.75, CHANCES, {"tokyo": 1000}),
        (0.75, CHANCES, {}),
    ],
    "posteriors": [([-8.907, -8.108],), ([-1505.5, -2639.3],), ([-9000.0, 0.0, -1.0],), ([-5.0],)],
    "classify": [
        (TEXTS, LABELS, tokenize(CHINA_TEST)),
        (TEXTS, LABELS, ["tokyo"] * 1000),
        (TEXTS, LABELS, ["chinese"] * 1000),
        (TEXTS, LABELS, ["zebra"]),
    ],
}
