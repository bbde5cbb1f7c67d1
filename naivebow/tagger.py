"""`TextTagger`: NBSVM already sets each class against the rest, so a text can be in several."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

from naivebow.bayes.counts import Label
from naivebow.classifier import TextClassifier, core_of, restored
from naivebow.engine import checks
from naivebow.engine.learned import Learned
from naivebow.engine.settings import DEFAULTS
from naivebow.store.fields import TAG_METRICS
from naivebow.store.saved import Saved

if TYPE_CHECKING:
    from naivebow.explain.tags import TagExplanation

MODEL: dict[str, Any] = {"variant": "nbsvm", "alpha": 0.5}

T = TypeVar("T", bound="TextTagger")


class TextTagger(Saved):
    """Gives a text every tag whose score is above one threshold, which may be none.

    >>> texts = ["late parcel", "lost parcel", "refund me", "refund it", "late, refund", "hello"]
    >>> tag_lists = [["post"], ["post"], ["money"], ["money"], ["post", "money"], []]
    >>> tagger = TextTagger().fit(texts, tag_lists)
    >>> tagger.predict(["my parcel", "refund this late parcel", "hello"])
    [['post'], ['money', 'post'], []]

    It needs no settings, but takes those of `TextClassifier`, such as a `tokenizer` or `min_df`.
    `metric` is what the threshold aims for: "micro_f1", or "macro_f1" if rare tags matter as much.
    """

    metric = "micro_f1"
    _kind = "TextTagger"
    _given: dict[str, Any] | None = None  # A tagger that was loaded keeps all its settings.

    def __init__(self, *, metric: str = "micro_f1", **settings: Any) -> None:
        checks.known_settings(settings, DEFAULTS)
        self.metric = checks.choice(metric, "metric", TAG_METRICS)
        given = TextClassifier(**settings).get_params()  # It makes a list of an iterator.
        self._given = {name: given[name] for name in settings}
        self._model = TextClassifier(**{**MODEL, **self._given})

    def fit(self: T, texts: Iterable[str], tag_lists: Iterable[Iterable[Label]]) -> T:
        """Forget everything, learn these texts, and choose the threshold on held-out ones."""
        fit_tagger(self, texts, tag_lists)
        return self

    def relabel(self: T, names: Mapping[Label, Label]) -> T:
        """Rename tags. Two tags cannot be joined."""
        self._model.relabel(names)
        return self

    @property
    def tags_(self) -> list[Label]:
        """The tags, sorted."""
        return list(self._model.classes_)

    @property
    def threshold_(self) -> float:
        """The score that a tag must pass."""
        return core_of(self._model).fitted().threshold

    def predict(
        self, texts: Iterable[str], *, threshold: float | None = None, top: int | None = None
    ) -> list[list[Label]]:
        """Each text's tags, the likeliest first. A text with no known word has none.

        `top` alone gives that many of the likeliest, whatever their scores. With a `threshold`,
        it gives at most so many.
        """
        return [given for given, _ in answers(self, texts, threshold, top)]

    def scores(self, texts: Iterable[str]) -> list[dict[Label, float]]:
        """For each text, every tag's score, the highest first. A score is no probability."""
        return [scores for _, scores in answers(self, texts)]

    def explain(self, text: str, tag: Label = None, lang: str = "en") -> TagExplanation:
        """Each word's evidence for one tag, or else for the likeliest."""
        from naivebow.explain.tags import explain_tag

        model = self._model
        with core_of(model).read() as predictor:
            return explain_tag(predictor, text, model.analyze(text), tag, lang)

    def top_terms(self, n: int = 10) -> dict[Label, list[tuple[str, float]]]:
        """The n most telling terms of each tag, with their weights."""
        return self._model.top_terms(n)

    def compact(self: T, max_bytes: int | None = None) -> T:
        """Return a new tagger with only what prediction uses, whose gzipped file is that small."""
        return holding(type(self), self._model.compact(max_bytes))

    def to_json(self) -> str:
        """The tagger as a string, for hosts with no disk."""
        return self._model.to_json()

    def to_python(self) -> str:
        """The source of one Python file that tags as this tagger does, with no package."""
        return self._model.to_python()

    @classmethod
    def _restored(cls: type[T], learned: Learned) -> T:
        return holding(cls, restored(TextClassifier, learned))

    def __copy__(self: T) -> T:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _model=copy(self._model))
        return twin

    def __repr__(self) -> str:
        return repr(self._model).replace("TextClassifier", type(self).__name__, 1)


# The rest of the package works through these. They are not for export.


def classifier_of(model: TextClassifier | TextTagger) -> TextClassifier:
    """A tagger keeps its settings and its weights in a classifier, whose classes are the tags."""
    return model._model if isinstance(model, TextTagger) else model


def holding(cls: type[T], model: TextClassifier) -> T:
    """A new tagger round a classifier that has learned tags."""
    tagger = object.__new__(cls)
    tagger._model = model
    tagger.metric = (core_of(model).fitted().tagger or {}).get("metric", "micro_f1")
    return tagger


def fit_tagger(
    tagger: TextTagger, texts: object, tag_lists: object, announce: Callable[[str], object] = str
) -> None:
    """The new weights take the place of the old in one step, so other threads may be predicting."""
    from naivebow.tuning.choices import checked_given
    from naivebow.tuning.tags import learn_tags  # A program that only predicts never needs it.

    given = tagger._model.get_params() if tagger._given is None else {**MODEL, **tagger._given}
    examples = checked_examples(texts, tag_lists)
    params, learned = learn_tags(*examples, checked_given(given), tagger.metric, announce)
    model = TextClassifier(**params)
    core_of(model).replace(learned)
    tagger._model = model


def answers(
    tagger: TextTagger, texts: Iterable[str], threshold: float | None = None, top: int | None = None
) -> Iterator[tuple[list[Label], dict[Label, float]]]:
    """For each text, the tags that it is given, and all the scores."""
    if threshold is not None:
        threshold = checks.number(threshold, "threshold", low=-checks.MAX_NUMBER)
    if top is not None:
        top = checks.whole_number(top, "top", 0)
    with core_of(tagger._model).read() as predictor:
        if threshold is None and top is None:
            threshold = predictor.learned.threshold
        for chunk in checks.chunks(texts):
            for terms, row in predictor.scorer.scores(chunk, predictor.analyze):
                scores = dict(sorted(zip(predictor.labels, row), key=itemgetter(1), reverse=True))
                given = list(scores)
                if threshold is not None:
                    is_known = predictor.knows_any(terms)
                    given = [tag for tag in given if is_known and scores[tag] > threshold]
                yield given[:top], scores


def checked_examples(
    texts: object, tag_lists: object, like: Label = None
) -> tuple[list[str], list[set[Label]]]:
    """Read all the texts, and make a set of each one's tags. `like` is one of the model's."""
    checks.can_be_paired(texts, tag_lists, "tags")
    all_texts = list(chain.from_iterable(checks.chunks(texts)))
    lists = []
    for position, tags in enumerate(checks.iterate(tag_lists, "tag_lists")):
        lists.append(_checked_tags(tags, f"tag_lists[{position}]", like))
        like = next(iter(lists[-1]), like)
    if not all_texts or len(all_texts) != len(lists):
        raise ValueError(
            f"got {len(all_texts)} texts and {len(lists)} lists of tags; pass at least one text, "
            "and a list for each, which may be empty"
        )
    if are_marks(set(map(len, lists)), set().union(*lists)):
        raise ValueError("tag_lists is a table of 0 and 1; list the names of each text's tags")
    return all_texts, [set(tags) for tags in lists]


def are_marks(lengths: set[int], tags: Iterable[Label]) -> bool:
    """Whether lists of these lengths, with these tags, are rather rows with a 0 or 1 for each tag.

    >>> are_marks({2}, [0, 1]), are_marks({1, 2}, [0, 1])
    (True, False)
    """
    values = {str(tag).lower().removesuffix(".0") for tag in tags}
    return len(lengths) == 1 and min(lengths) > 1 and values in ({"0", "1"}, {"false", "true"})


def _checked_tags(tags: object, name: str, like: Label) -> list[Label]:
    if isinstance(tags, (str, bytes, Mapping)) or not isinstance(tags, Iterable):
        raise checks.InputTypeError(
            f"{name} is {tags!r:.60} ({type(tags).__name__}); give each text a list of tags, "
            "such as ['billing'], or [] for none"
        )
    try:
        return checks.labels(list(tags), like, whose="the other tags are like")
    except checks.InputTypeError as error:
        raise checks.InputTypeError(f"in {name}, {error}") from None
