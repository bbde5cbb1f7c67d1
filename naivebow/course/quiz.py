"""A fresh problem, small enough for a pencil, with the hand calculation as its key."""

from __future__ import annotations

import random

from ..classifier import TextClassifier
from ..explain.board import Board
from ..render.table import Table
from .phrases import course_phrasebook

TOPICS = "sport", "food", "travel", "music"


def make_quiz(seed: int, lang: str) -> tuple[list[object], Board]:
    """The parts of the problem, and its key. A seed gives the same numbers in each language."""
    say, chance = course_phrasebook(lang), random.Random(seed)
    topics = [say(topic).split() for topic in chance.sample(TOPICS, 2)]  # A label, then its words.
    while True:
        texts, labels = [], []
        for turn in (0, 1, 0, 1, chance.randrange(2)):
            (label, *own), (_, *other) = topics[turn], topics[1 - turn]
            texts.append(" ".join(chance.choices(own * 3 + other, k=chance.randint(2, 3))))
            labels.append(label)
        query = " ".join(chance.choices(" ".join(texts).split(), k=3))
        model = TextClassifier(tokenizer=str.split).fit(texts, labels)
        # Worth doing: no tie, and a word that one class has not seen, so that smoothing matters.
        unseen = any(set(query.split()) - set(seen) for seen in model.lesson_.counts.terms.values())
        if unseen and len(set(model.exact_scores(query).values())) == 2:
            break
    table = Table([say("class"), say("text")], list(zip(labels, texts)), "<")
    return [say("quiz", seed), table, say("question", query)], model.show_work(query, lang)
