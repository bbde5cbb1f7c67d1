"""`TextClassifier`: both lessons in one object, from text to label."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import eq
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from .bayes import NaiveBayes, scoring
from .bayes.counts import Label
from .engine import checks
from .engine.array import Array
from .engine.calibration import Calibration, Tuning
from .engine.core import Core
from .engine.decisions import Classification, Costs
from .engine.estimator import Estimator, parameter_names, sklearn_tags
from .engine.learner import Learner
from .engine.settings import DEFAULTS
from .engine.variants import Variant
from .store import model_file, model_format, pickles
from .store.atomic import Path

if TYPE_CHECKING:
    from fractions import Fraction

    from .explain.board import Board
    from .explain.evidence import Explanation
    from .render.table import Table


class TextClassifier(Estimator):
    """Naive Bayes on texts. docs/api.md describes each setting.

    >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
    >>> model.predict(["Tea, please", "MILK"])
    ['a', 'b']
    """

    _estimator_type = "classifier"

    def __init__(
        self,
        *,
        variant: Variant = "multinomial",
        weighting: str = "count",
        alpha: float = 1.0,
        fit_prior: bool = True,
        class_prior: Iterable[float] | None = None,
        ngram_range: tuple[int, int] = (1, 1),
        punctuation: bool = False,
        boundaries: bool = False,
        stop_words: str | Iterable[str] | None = None,
        token_pattern: str | None = None,
        tokenizer: Callable[[str], Iterable[str]] | None = None,
        analyzer: str | Callable[[str], Iterable[str]] = "word",
        lowercase: bool = True,
        strip_accents: str | Callable[[str], str] | None = None,
        preprocessor: Callable[[str], str] | None = None,
        vocabulary: Iterable[str] | Mapping[str, int] | None = None,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        binary_tf: bool = False,
        sublinear_tf: bool = False,
        use_idf: bool = True,
        smooth_idf: bool = True,
        norm: str | None = "l2",
    ) -> None:
        self.variant = variant
        self.weighting = weighting
        self.alpha = alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.ngram_range = ngram_range
        self.punctuation = punctuation
        self.boundaries = boundaries
        self.stop_words = stop_words
        self.token_pattern = token_pattern
        self.tokenizer = tokenizer
        self.analyzer = analyzer
        self.lowercase = lowercase
        self.strip_accents = strip_accents
        self.preprocessor = preprocessor
        self.vocabulary = vocabulary
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.binary_tf = binary_tf
        self.sublinear_tf = sublinear_tf
        self.use_idf = use_idf
        self.smooth_idf = smooth_idf
        self.norm = norm
        self._settings_seen: tuple[object, ...] = ()
        self._core = Core({})

    # Learning

    def fit(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Forget everything, and learn these texts. Each iterable is read once."""
        core_of(self).fit(texts, labels)
        return self

    def partial_fit(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Learn more. Any pieces, in any order, give the same model as one `fit`.

        >>> model = TextClassifier().partial_fit(["warm tea"], ["a"])
        >>> model.partial_fit(["cold milk"], ["b"]).classes_
        ['a', 'b']
        """
        core_of(self).learn(texts, labels)
        return self

    def unlearn(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Undo the learning of these texts, down to the words and labels that they brought.

        >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
        >>> model.unlearn(["cold milk"], ["b"]).classes_
        ['a']
        """
        core_of(self).unlearn(texts, labels)
        return self

    def merge(self, other: TextClassifier) -> TextClassifier:
        """Return a new model that has learned what both have.

        >>> tea = TextClassifier().fit(["warm tea"], ["a"])
        >>> tea.merge(TextClassifier().fit(["cold milk"], ["b"])).predict(["milk"])
        ['b']
        """
        merged = untrained(self)
        core_of(merged).merge(core_of(self), core_of(checked_model(other)))
        return merged

    # Predicting

    @property
    def classes_(self) -> Array:
        """The labels, sorted. Probabilities come in this order, and the first wins a tie."""
        with self._core.lock:
            return Array(self._core.fitted().counts.labels)

    @property
    def lesson_(self) -> NaiveBayes:
        """The lesson's model that does the scoring. Read it; after more learning, ask again.

        >>> TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).lesson_.factor("tea", "a")
        (2, 6)
        """
        with core_of(self).read() as predictor:
            return predictor.lesson

    @property
    def calibration_(self) -> Calibration | None:
        """The correction that `tune` or `calibrate` fitted for the present settings."""
        return core_of(self).calibration

    @calibration_.setter
    def calibration_(self, calibration: Calibration | None) -> None:
        core = core_of(self)
        with core.lock:
            core.hold(core.learner, calibration, core.tuning)

    @property
    def tuning_(self) -> Tuning | None:
        """What `tune` tried."""
        return core_of(self).tuning

    @tuning_.setter
    def tuning_(self, tuning: Tuning | None) -> None:
        core_of(self).tuning = tuning

    @property
    def compacted_(self) -> str | None:
        """If `compact` dropped counts, whether the answers are "exact" or "approximate"."""
        return self._core.fitted().compacted

    def predict(self, texts: Iterable[str]) -> Array:
        """The best label for each text."""
        labels = Array()
        with core_of(self).read() as predictor:
            for chunk in checks.chunks(texts):
                labels += predictor.best_labels(chunk)
        return labels

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """P(class | text): a row for each text, in the order of `classes_`."""
        return Array(map(scoring.posteriors, _scores(self, texts)))

    def predict_log_proba(self, texts: Iterable[str]) -> Array:
        """ln P(class | text), which stays finite where the probability rounds to 0."""
        return Array(map(scoring.log_posteriors, _scores(self, texts)))

    def predict_joint_log_proba(self, texts: Iterable[str]) -> Array:
        """ln(score) of each class, before the scores are scaled to sum to 1."""
        return Array(_scores(self, texts))

    def score(self, texts: Iterable[str], labels: Iterable[Label]) -> float:
        """The share of the texts that get their given label."""
        right = total = 0
        for chunk, answers in checks.examples(texts, labels, self.classes_[0]):
            right += sum(map(eq, self.predict(chunk), answers))
            total += len(chunk)
        if not total:
            raise ValueError("got 0 documents to score; pass at least one text and its label")
        return right / total

    def classify(
        self, text: str, min_confidence: float = 0.0, *, costs: Costs | None = None
    ) -> Classification:
        """Label one text, or abstain if no word is known or the label is not likely enough.

        `costs` says what it costs to get a text of each label wrong, if not 1.

        >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
        >>> model.classify("tea").label, round(model.classify("tea").probabilities["a"], 4)
        ('a', 0.6667)
        >>> model.classify("zebra").label, model.classify("tea", min_confidence=0.9).label
        (None, None)
        >>> model.classify("tea", costs={"b": 10}).label
        'b'
        """
        min_confidence = checks.number(min_confidence, "min_confidence", high=1)
        with core_of(self).read() as predictor:
            return predictor.classify(checks.text(text), min_confidence, costs)

    # Showing the work

    def analyze(self, text: str) -> list[str]:
        """The terms that the model sees in a text.

        >>> TextClassifier(ngram_range=(1, 2)).analyze("Not bad")
        ['not', 'bad', 'not bad']
        """
        return core_of(self).checked()[1](checks.text(text))

    def exact_scores(self, text: str) -> dict[Label, Fraction]:
        """Each class's score as a fraction, before any calibration.

        >>> TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).exact_scores("tea")
        {'a': Fraction(1, 6), 'b': Fraction(1, 12)}
        """
        from .explain.exact import exact_scores

        with core_of(self).read() as predictor:
            if predictor.learner.compacted == "approximate":
                predictor.learner.check_is_whole("score")
            return exact_scores(predictor, self.analyze(text))

    def explain(self, text: str, lang: str = "en", against: Label = None) -> Explanation:
        """Each word's evidence for the winner, against the runner-up or a label of your choice.

        >>> why = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).explain("my tea")
        >>> why.label, [(term, round(weight, 4)) for term, weight in why.evidence], why.ignored
        ('a', [('tea', 0.6931)], ['my'])
        """
        from .explain.evidence import explain

        with core_of(self).read() as predictor:
            return explain(predictor, text, self.analyze(text), lang, against)

    def show_work(self, text: str, lang: str = "en") -> Board:
        """The calculation by hand, in English ("en") or Chinese ("zh"). Print it."""
        from .explain.work import show_work

        with core_of(self).read() as predictor:
            return show_work(predictor, self.analyze(text), lang)

    def show_table(self, terms: Iterable[str] | None = None, lang: str = "en") -> Table:
        """The counts, the priors and each P(t|c), for these terms or for the commonest."""
        from .render.matrices import class_table

        if terms is not None:
            terms = [checks.text(term, "a term") for term in checks.iterate(terms, "terms")]
        with core_of(self).read() as predictor:
            return class_table(predictor.counts, predictor.lesson, terms, lang)

    def top_terms(self, n: int = 10) -> dict[Label, list[tuple[str, float]]]:
        """The n most telling terms of each class, with their evidence against its rivals.

        >>> model = TextClassifier().fit(["tea for two", "milk for two"], ["a", "b"])
        >>> [term for term, weight in model.top_terms()["a"]]
        ['tea']
        """
        from .explain.top_terms import top_terms

        with core_of(self).read() as predictor:
            return top_terms(predictor.lesson, checks.whole_number(n, "n", 0))

    # Saving

    def compact(self, max_bytes: int | None = None) -> TextClassifier:
        """Return a new model with only what prediction uses, whose gzipped file is that small.

        >>> model = TextClassifier(vocabulary=["tea", "milk"])
        >>> small = model.fit(["secret tea", "milk"], ["a", "b"]).compact()
        >>> "secret" in model.to_json(), "secret" in small.to_json(), small.predict(["tea"])
        (True, False, ['a'])
        """
        from .store.compacting import compacted

        budget = None if max_bytes is None else checks.whole_number(max_bytes, "max_bytes", 1)
        with core_of(self).read() as predictor:
            return restored(type(self), compacted(predictor, budget), predictor.calibration)

    def to_json(self) -> str:
        """The model as a string, for hosts with no disk."""
        with core_of(self).read() as predictor:
            return model_format.encode(predictor.learner, predictor.calibration, self.tuning_)

    def save(self, path: Path) -> None:
        """Write the model as JSON, all or nothing; gzipped if the name ends in .gz."""
        model_file.write(path, self.to_json())

    @classmethod
    def from_json(
        cls, text: str, *, max_bytes: int = model_file.MAX_BYTES, **functions: Callable[..., object]
    ) -> TextClassifier:
        """Undo `to_json`. The arguments are those of `load`.

        >>> text = TextClassifier().fit(["warm tea", "cold milk"], [1, 2]).to_json()
        >>> TextClassifier.from_json(text).predict(["milk"])
        [2]
        """
        checks.text(text)
        with model_file.blamed_on("the model string"):
            model_file.check_size(len(text), max_bytes)
            return restored(cls, *model_format.decode(text, functions))

    @classmethod
    def load(
        cls,
        path: Path,
        *,
        max_bytes: int = model_file.MAX_BYTES,
        **functions: Callable[..., object],
    ) -> TextClassifier:
        """Read a saved model, running no code from it. A bad file raises `ModelFileError`.

        Code is not saved, so pass again any of your own: `tokenizer=...`, `variant=...`.
        """
        with model_file.blamed_on(os.fspath(path)):
            return restored(cls, *model_format.decode(model_file.read(path, max_bytes), functions))

    def __getstate__(self) -> dict[str, Any]:
        own = {k: v for k, v in vars(self).items() if k not in ("_core", "_settings_seen")}
        return pickles.pack(own, core_of(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        attributes, held = pickles.unpack(state)
        for name, value in attributes.items():
            setattr(self, name, value)
        self._settings_seen, self._core = (), Core({})
        core_of(self).hold(*held)

    def __sklearn_is_fitted__(self) -> bool:
        return self._core.learner is not None

    def __sklearn_tags__(self) -> SimpleNamespace:
        return sklearn_tags(classifier=True, text=True)


def _scores(model: TextClassifier, texts: Iterable[str]) -> Iterator[list[float]]:
    with core_of(model).read() as predictor:
        for chunk in checks.chunks(texts):
            yield from predictor.all_scores(chunk, predictor.analyze)


# The rest of the package works through these. They are not for export.


def core_of(model: TextClassifier) -> Core:
    """The model's state, told of any setting that was assigned since the last call."""
    settings = (
        model.weighting, model.variant, model.alpha, model.fit_prior, model.class_prior,
        model.analyzer, model.lowercase, model.strip_accents, model.preprocessor, model.tokenizer,
        model.token_pattern, model.punctuation, model.stop_words, model.boundaries,
        model.ngram_range, model.vocabulary, model.min_df, model.max_df, model.max_features,
        model.binary_tf, model.sublinear_tf, model.use_idf, model.smooth_idf, model.norm,
        type(model.min_df), type(model.max_df),  # For these two, 1 is not the same as 1.0.
    )  # fmt: skip
    try:
        is_same = settings == model._settings_seen
    except ValueError:  # A new numpy array will not say whether it equals the old one.
        is_same = False
    if not is_same:
        model._core.configure({name: getattr(model, name) for name in DEFAULTS})
        model._settings_seen = settings
    return model._core


def checked_model(model: object) -> TextClassifier:
    """Check an argument that should be a model."""
    if not isinstance(model, TextClassifier):
        raise checks.InputTypeError(
            f"the model must be a TextClassifier, got {type(model).__name__}"
        )
    return model


def untrained(model: TextClassifier) -> TextClassifier:
    """A new model of the same class, with the same settings."""
    twin = type(model)(**model.get_params())
    for name in DEFAULTS:  # A subclass's constructor may not take them all.
        setattr(twin, name, getattr(model, name))
    return twin


def restored(
    cls: type[TextClassifier],
    learner: Learner,
    calibration: Calibration | None = None,
    tuning: Tuning | None = None,
) -> TextClassifier:
    """A new model with a learner's settings and counts."""
    params = learner.settings.params()
    model = cls(**{name: params[name] for name in parameter_names(cls) if name in params})
    for name in DEFAULTS:
        setattr(model, name, params[name])
    core_of(model).take(learner, calibration, tuning)
    return model
