"""A fresh problem, small enough for a pencil, with the hand calculation as its key."""

from random import Random

from naivebow.classifier import TextClassifier
from naivebow.explain.board import Board
from naivebow.render.table import Table
from naivebow.tools.course.phrases import course_phrasebook

TOPICS = "sport", "food", "travel", "music"

Topic = list[str]  # A label, then its words.
Problem = tuple[list[str], list[str], str]  # Texts, their labels, and the text to classify.


def make_quiz(seed: int, lang: str, kind: str = "easy") -> tuple[list[object], Board]:
    """The parts of the problem, and its key. A seed gives the same numbers in each language."""
    say, rng = course_phrasebook(lang), Random(seed)
    topics = [say(topic).split() for topic in rng.sample(TOPICS, 2)]
    texts, labels, query = KINDS[kind](rng, topics)
    table = Table([say("class"), say("text")], list(zip(labels, texts)), "<")
    title = say("quiz", seed if kind == "easy" else f"{seed} (--kind {kind} --seed {seed})")
    return [title, table, say("question", query)], _model(texts, labels).show_work(query, lang)


def _easy(rng: Random, topics: list[Topic]) -> Problem:
    """Each topic keeps mostly to its own words."""
    while True:
        texts, labels = _texts(rng, topics, topic_share=3, longest=3)
        query = " ".join(rng.choices(" ".join(texts).split(), k=3))
        if _is_worth_doing(texts, labels, query):
            return texts, labels, query


def _hard(rng: Random, topics: list[Topic]) -> Problem:
    """Counting the words' hits in each class gives the wrong answer, or none, more often than not.

    It is sometimes right, or else the opposite would be a way to win.
    """
    wanted = rng.choices(["wrong", "tied", "right"], [3, 5, 2])[0]
    while True:
        texts, labels = _texts(rng, topics, topic_share=2, longest=4)
        words = list(dict.fromkeys(" ".join(texts).split()))
        query = " ".join(rng.sample(words, min(len(words), 3)))
        if len(words) > 3 and _is_worth_doing(texts, labels, query):
            if _counting_hits_is(texts, labels, query) == wanted:
                return texts, labels, query


def _texts(
    rng: Random, topics: list[Topic], topic_share: int, longest: int
) -> tuple[list[str], list[str]]:
    texts, labels = [], []
    for turn in (0, 1, 0, 1, rng.randrange(2)):
        (label, *words), (_, *other) = topics[turn], topics[1 - turn]
        texts.append(" ".join(rng.choices(words * topic_share + other, k=rng.randint(2, longest))))
        labels.append(label)
    return texts, labels


def _model(texts: list[str], labels: list[str]) -> TextClassifier:
    return TextClassifier(tokenizer=str.split).fit(texts, labels)


def _is_worth_doing(texts: list[str], labels: list[str], query: str) -> bool:
    """There is no tie, and a word that one class has not seen, so that smoothing matters."""
    model = _model(texts, labels)
    unseen = any(set(query.split()) - set(seen) for seen in model.lesson_.counts.terms.values())
    return unseen and len(set(model.exact_scores(query).values())) == 2


def _counting_hits_is(texts: list[str], labels: list[str], query: str) -> str:
    model = _model(texts, labels)
    counts, [winner] = model.lesson_.counts, model.predict([query])
    hits = {label: sum(counts.of(word, label) for word in query.split()) for label in counts.labels}
    if len(set(hits.values())) == 1:
        return "tied"
    return "right" if hits[winner] == max(hits.values()) else "wrong"


KINDS = {"easy": _easy, "hard": _hard}
