"""A user should see words. So the evidence of a subword goes to the words that it came from."""

from collections.abc import Mapping

from naivebow.bow.subwords import is_subword, subwords
from naivebow.engine.settings import Settings


def by_word(
    settings: Settings, text: str, terms: list[str], weights: Mapping[str, float]
) -> tuple[list[tuple[str, float]], list[str]]:
    """The evidence of the known terms, strongest first; and the terms that gave none."""
    evidence = dict(weights)
    if settings.analysis.subwords and settings.analysis.analyzer == "word":
        words_with: dict[str, list[str]] = {}
        for word in settings.analysis.word_finder(settings.backend)(text):
            for subword in subwords(word):
                words_with.setdefault(subword, []).append(word)
        for subword in filter(weights.__contains__, words_with):
            weight, words = evidence.pop(subword), words_with[subword]
            for word in words:
                evidence[word] = evidence.get(word, 0) + weight / len(words)
        terms = [term for term in terms if not is_subword(term)]
    strongest_first = sorted(evidence.items(), key=lambda item: (-round(abs(item[1]), 12), item[0]))
    return strongest_first, [term for term in dict.fromkeys(terms) if term not in evidence]
