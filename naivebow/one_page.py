"""Naive Bayes on one page: split, count, smooth, add logs.

This file needs nothing else. Copy it, change it, and run `python -m doctest one_page.py`.
中文导读：docs/source/one-page.zh.md

>>> texts = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao"]
>>> model = train([*texts, "Tokyo Japan Chinese"], ["yes", "yes", "yes", "no"])
>>> classify(model, "Chinese Chinese Chinese Tokyo Japan")  # 81/268912 against 8/59049
'yes'
>>> split("Good tea 好喝!")
['good', 'tea', '好', '喝', '好喝']
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

# How many texts each label has, how often each word occurs under it, and all the words.
Model = tuple[Counter[Any], dict[Any, Counter[str]], set[str]]


def split(text: str) -> list[str]:
    """List the words. Chinese has no spaces, so take its characters and their pairs."""
    words = []
    for chinese, word in re.findall(r"([一-鿿]+)|([^\W_一-鿿]+)", text.casefold()):
        if word:
            words.append(word)
        else:
            words += list(chinese) + [a + b for a, b in zip(chinese, chinese[1:])]
    return words


def train(texts: Iterable[str], labels: Iterable[Any]) -> Model:
    """Learning is only counting."""
    texts, labels = list(texts), list(labels)
    if not texts or len(texts) != len(labels):
        raise ValueError("pass at least one text, and one label for each text")
    counts: dict[Any, Counter[str]] = {label: Counter() for label in labels}
    for text, label in zip(texts, labels):
        counts[label].update(split(text))
    return Counter(labels), counts, {word for seen in counts.values() for word in seen}


def classify(model: Model, text: str) -> Any:
    """The label with the highest P(label) * P(word | label) * P(next word | label) * ..."""
    documents, counts, vocabulary = model
    known = [word for word in split(text) if word in vocabulary]  # A new word is no evidence.
    scores = {}
    for label, seen in counts.items():
        # A product of many small numbers would become 0, so add their logs.
        scores[label] = math.log(documents[label] / sum(documents.values()))
        total = sum(seen.values())
        for word in known:
            # Smoothing: add 1 to every count, so that no probability is 0.
            scores[label] += math.log((seen[word] + 1) / (total + len(vocabulary)))
    best = max(scores.values())
    # In a tie, the first label in sorted order wins.
    return min(label for label in scores if math.isclose(scores[label], best, rel_tol=1e-12))
