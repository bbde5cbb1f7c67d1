"""A label says little, so ask which one wrong part of the formula gives all the learner's answers.

score = start + sum of step((n + one) / (T + V))
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple

from naivebow.tools.course.attempt import Attempt, Call
from naivebow.tools.course.values import is_error, outcome_in_place, same

Documents = list[list[str]]


class View(NamedTuple):
    """What a class's score may be made from."""

    own: Documents
    documents: Documents
    earlier: Documents  # Those of this class and of the classes before it.
    tokens: list[str]


def _words(documents: Documents) -> list[str]:
    return [word for document in documents for word in document]


def _share(view: View) -> float:
    return len(view.own) / len(view.documents)


# Each part's right form comes first. The others have the phrase that describes them.
PARTS: dict[str, dict[str, Callable[..., Any]]] = {
    "counted": {
        "": lambda v: _words(v.own),
        "counts not reset": lambda v: _words(v.earlier),
        "counts of sets": lambda v: [word for document in v.own for word in set(document)],
        "counts of the first": lambda v: v.own[0],
        "counts of the last": lambda v: v.own[-1],
    },
    "n": {
        "": lambda v, words: Counter(words),
        "n of documents": lambda v, words: Counter(w for own in v.own for w in set(own)),
        "n is 1": lambda v, words: Counter(set(words)),
        "n of all": lambda v, words: Counter(_words(v.documents)),
    },
    "one": {"": lambda n: n + 1, "1 only for unseen": lambda n: n or 1},
    "T": {
        "": lambda v, words: len(words),
        "T is documents": lambda v, words: len(v.own),
        "T is different words": lambda v, words: len(set(words)),
        "T not reset": lambda v, words: len(_words(v.earlier)),
        "no T": lambda v, words: 0,
    },
    "V": {
        "": lambda v: len(set(_words(v.documents))),
        "V of the class": lambda v: len(set(_words(v.own))),
        "V with repeats": lambda v: len(_words(v.documents)),
        "V with the text": lambda v: len({*_words(v.documents), *v.tokens}),
        "V is the text": lambda v: len(v.tokens),
        "V is documents": lambda v: len(v.documents),
        "no V": lambda v: 0,
        "V is 1": lambda v: 1,
        "V is 2": lambda v: 2,
    },
    "start": {
        "": lambda v: math.log(_share(v)),
        "prior with no log": _share,
        "prior is a count": lambda v: len(v.own),
        "prior of words": lambda v: math.log(len(_words(v.own))),
        "prior smoothed": lambda v: math.log(len(v.own) + 1),
    },
    "step": {
        "": lambda p, n, x: x * math.log(p),
        "factor with no log": lambda p, n, x: x * p,
        "unseen skipped": lambda p, n, x: x * math.log(p) if n else 0,
        "repeats inside the log": lambda p, n, x: math.log(x * p),
        "repeats twice": lambda p, n, x: x * x * math.log(p),
    },
    "pick": {
        "": max,
        "lowest score": min,
        "first label": lambda labels, key: labels[0],
        "last label": lambda labels, key: labels[-1],
    },
}
OF_OTHER_CLASSES = "n of all", "V is documents", "V is the text"


def one_wrong_part(attempt: Attempt) -> Iterator[str]:
    """For `classify` and `likelihoods`."""
    answers: dict[str, Callable[..., Any]] = {"classify": _label, "likelihoods": _likelihoods}
    answer = answers.get(attempt.name)
    if answer is None or any(is_error(call.got) for call in attempt.calls):
        return
    right = {part: forms[""] for part, forms in PARTS.items()}
    calls = sorted(attempt.calls, key=lambda call: call.is_right)
    for part, forms in PARTS.items():
        for key, form in forms.items():
            if key in OF_OTHER_CLASSES and answer is _likelihoods:
                continue
            given = (outcome_in_place(answer, ({**right, part: form}, *c.case)) for c in calls)
            if key and all(map(_agrees, calls, given)):
                yield attempt.say("as with", attempt.say(key))


def _agrees(call: Call, answer: Any) -> bool:
    """Where the best classes are level, the learner's rounding may have picked any of them."""
    if isinstance(answer, set):
        return isinstance(call.got, str) and call.got in answer
    return not is_error(answer) and same(call.got, answer)


def _factors(parts: dict[str, Any], view: View, terms: list[str]) -> dict[str, tuple[float, int]]:
    words = parts["counted"](view)
    n, below = parts["n"](view, words), parts["T"](view, words) + parts["V"](view)
    return {term: (parts["one"](n[term]) / below, n[term]) for term in terms}


def _likelihoods(parts: dict[str, Any], own: Documents, terms: list[str]) -> dict[str, float]:
    return {t: p for t, (p, _) in _factors(parts, View(own, [terms], own, []), terms).items()}


def _label(
    parts: dict[str, Any], documents: Documents, labels: list[str], tokens: list[str]
) -> Any:
    known = set(_words(documents))
    bag = Counter(token for token in tokens if token in known)

    def score(label: str) -> Any:
        own = [d for d, c in zip(documents, labels) if c == label]
        view = View(own, documents, [d for d, c in zip(documents, labels) if c <= label], tokens)
        factors = _factors(parts, view, list(bag))
        return parts["start"](view) + sum(parts["step"](*factors[t], x) for t, x in bag.items())

    scores = {label: score(label) for label in sorted(set(labels))}
    best = scores[parts["pick"](list(scores), key=scores.get)]
    return {label for label in scores if math.isclose(scores[label], best)}
