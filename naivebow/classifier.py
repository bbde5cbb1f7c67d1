"""`TextClassifier`: both lessons in one object, from text to label."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from .bayes import scoring
from .bayes.counts import Label
from .engine import checks
from .engine.analysis import Analyzer
from .engine.array import Array
from .engine.calibration import Calibration, Tuning
from .engine.estimator import Estimator
from .engine.learner import Learner
from .engine.predictor import Predictor
from .engine.settings import Settings, differences
from .engine.tally import Tally
from .files import model_file, model_format
from .files.storage import Path

if TYPE_CHECKING:
    from fractions import Fraction

    from .explain.board import Board
    from .explain.evidence import Explanation

MAX_EXACT_TERMS = 20_000  # Their fractions have some 100,000 digits.


class Classification(NamedTuple):
    """One text's label, or None if the model abstained, and each label's probability."""

    label: Label
    probabilities: dict[Label, float]


class TextClassifier(Estimator):
    """Naive Bayes on texts. docs/api.md describes each setting.

    >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
    >>> model.predict(["Tea, please", "MILK"])
    ['a', 'b']
    """

    _is_classifier = _takes_text = True

    calibration_: Calibration | None = None
    tuning_: Tuning | None = None
    _learner: Learner | None = None
    # Derived from the above and from the settings, and dropped when either changes.
    _prepared: tuple[Settings, Analyzer] | None = None
    _predictor: Predictor | None = None

    def __init__(
        self,
        *,
        variant: str = "multinomial",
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
        self._store(locals())

    # Learning

    def fit(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Forget everything, and learn these texts. Each iterable is read once."""
        settings, analyze = self._prepare()
        return self._adopt(Learner.fitted(settings, checks.examples(texts, labels), analyze))

    def partial_fit(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Learn more. Any pieces, in any order, give the same model as one `fit`.

        >>> model = TextClassifier().partial_fit(["warm tea"], ["a"])
        >>> model.partial_fit(["cold milk"], ["b"]).classes_
        ['a', 'b']
        """
        learner, tally = self._tally("partial_fit", texts, labels)
        estimation = learner.settings.estimation
        if estimation.class_prior is not None:  # Classes may be yet to come, but not too many.
            classes = len({*learner.counts.documents, *tally.documents})
            estimation.check_classes(max(classes, len(estimation.class_prior)))
        learner.add(tally)
        return self._wrote(learner)

    def unlearn(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Undo the learning of these texts, down to the words and labels that they brought.

        >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
        >>> model.unlearn(["cold milk"], ["b"]).classes_
        ['a']
        """
        self._learned()
        learner, tally = self._tally("unlearn", texts, labels)
        learner.subtract(tally)
        return self._wrote(learner)

    def merge(self, other: TextClassifier) -> TextClassifier:
        """Return a new model that has learned what both have.

        >>> tea = TextClassifier().fit(["warm tea"], ["a"])
        >>> tea.merge(TextClassifier().fit(["cold milk"], ["b"])).predict(["milk"])
        ['b']
        """
        if not isinstance(other, TextClassifier):
            raise checks.InputTypeError(f"merge takes a TextClassifier, got {type(other).__name__}")
        settings = self._additive("merge")
        if different := differences(settings.params(), other._prepare()[0].params()):
            raise ValueError(f"cannot merge: the models differ in {different}; train them alike")
        learner = Learner(settings)
        for model in (self, other):
            if model._learner is not None:
                learner.add(model._learned())
        merged = type(self)(**self.get_params())._wrote(learner)
        calibrated = [model for model in (self, other) if model.calibration_]
        if calibrated and calibrated[0].calibration_ != calibrated[-1].calibration_:
            warnings.warn("the calibrations differ, so the merged model has none", stacklevel=2)
        elif calibrated:
            merged.calibration_, merged.tuning_ = calibrated[0].calibration_, calibrated[0].tuning_
        return merged

    # Predicting

    @property
    def classes_(self) -> Array:
        """The labels, sorted. Probabilities come in this order, and the first wins a tie."""
        return Array(self._fitted().counts.labels)

    def predict(self, texts: Iterable[str]) -> list[Label]:
        """The best label for each text."""
        return list(map(self._reader().label, self._terms(texts)))

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """P(class | text): a row for each text, in the order of `classes_`."""
        return Array(map(scoring.posteriors, self._scores(texts)))

    def predict_log_proba(self, texts: Iterable[str]) -> Array:
        """ln P(class | text), which stays finite where the probability rounds to 0."""
        return Array(map(scoring.log_posteriors, self._scores(texts)))

    def predict_joint_log_proba(self, texts: Iterable[str]) -> Array:
        """ln(score) of each class, before the scores are scaled to sum to 1."""
        return Array(self._scores(texts))

    def score(self, texts: Iterable[str], labels: Iterable[Label]) -> float:
        """The share of the texts that get their given label."""
        right = total = 0
        for chunk, answers in checks.examples(texts, labels, self._learned().any_label):
            right += sum(guess == answer for guess, answer in zip(self.predict(chunk), answers))
            total += len(chunk)
        if not total:
            raise ValueError("got 0 documents to score; pass at least one text and its label")
        return right / total

    def classify(self, text: str, min_confidence: float = 0.0) -> Classification:
        """Label one text, or abstain if no word is known or no label is likely enough.

        >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
        >>> model.classify("tea").label, round(model.classify("tea").probabilities["a"], 4)
        ('a', 0.6667)
        >>> model.classify("zebra").label, model.classify("tea", min_confidence=0.9).label
        (None, None)
        """
        min_confidence = checks.number(min_confidence, "min_confidence", high=1)
        predictor, terms = self._reader(), self.analyze(text)
        scores = predictor.scores(terms)
        best, probabilities = scoring.winner(scores), scoring.posteriors(scores)
        sure = probabilities[best] >= min_confidence and predictor.known(terms)
        label = predictor.labels[best] if sure else None
        return Classification(label, dict(zip(predictor.labels, probabilities)))

    # Showing the work

    def analyze(self, text: str) -> list[str]:
        """The terms that the model sees in a text.

        >>> TextClassifier(ngram_range=(1, 2)).analyze("Not bad")
        ['not', 'bad', 'not bad']
        """
        return self._prepare()[1](checks.text(text))

    def exact_scores(self, text: str) -> dict[Label, Fraction]:
        """Each class's score as a fraction, before any calibration.

        >>> TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).exact_scores("tea")
        {'a': Fraction(1, 6), 'b': Fraction(1, 12)}
        """
        predictor = self._reader()
        if predictor.weighting not in ("count", "binary"):
            raise ValueError(
                "TF-IDF and normalized weights are irrational, so "
                f"weighting={predictor.weighting!r} has no exact scores; "
                "use predict_joint_log_proba, or weighting='count' or 'binary'"
            )
        vector = predictor.model.exponents(predictor.vector(self.analyze(text)))
        if sum(vector.values()) > MAX_EXACT_TERMS:
            raise ValueError(
                f"exact_scores takes up to {MAX_EXACT_TERMS:,} known terms, and this text has "
                f"{sum(vector.values()):,}; use predict_joint_log_proba"
            )
        return scoring.exact_scores(predictor.model, vector)

    def explain(self, text: str) -> Explanation:
        """Each word's evidence for the winner against the runner-up.

        >>> why = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).explain("my tea")
        >>> why.label, [(term, round(weight, 4)) for term, weight in why.evidence], why.ignored
        ('a', [('tea', 0.6931)], ['my'])
        """
        from .explain.evidence import explain

        return explain(self._reader(), text, self.analyze(text))

    def show_work(self, text: str, lang: str = "en") -> Board:
        """The calculation by hand, in English ("en") or Chinese ("zh"). Print it."""
        from .explain.work import show_work

        return show_work(self._reader(), self.analyze(text), lang)

    def top_terms(self, n: int = 10) -> dict[Label, list[tuple[str, float]]]:
        """The n most telling terms of each class, with their evidence against its rivals.

        >>> model = TextClassifier().fit(["tea for two", "milk for two"], ["a", "b"])
        >>> [term for term, weight in model.top_terms()["a"]]
        ['tea']
        """
        from .explain.top_terms import top_terms

        return top_terms(self._reader().counts, checks.whole_number(n, "n", 0))

    # Saving

    def to_json(self) -> str:
        """The model as a string, for hosts with no disk."""
        predictor = self._reader()
        saved = (predictor.settings, predictor.learner, self.calibration_, self.tuning_)
        return model_format.encode(model_format.Saved(*saved))

    def save(self, path: Path) -> None:
        """Write the model as JSON, all or nothing; gzipped if the name ends in .gz."""
        model_file.write(path, self.to_json())

    @classmethod
    def from_json(
        cls, text: str, *, max_bytes: int = model_file.MAX_BYTES, **functions: Callable[..., Any]
    ) -> TextClassifier:
        """Undo `to_json`. The arguments are those of `load`.

        >>> text = TextClassifier().fit(["warm tea", "cold milk"], [1, 2]).to_json()
        >>> TextClassifier.from_json(text).predict(["milk"])
        [2]
        """
        checks.text(text)
        with model_file.blamed_on("the model string"):
            model_file.check_size(len(text), max_bytes)
            return cls._restore(model_format.decode(text, functions))

    @classmethod
    def load(
        cls, path: Path, *, max_bytes: int = model_file.MAX_BYTES, **functions: Callable[..., Any]
    ) -> TextClassifier:
        """Read a saved model, running no code from it. A bad file raises `ModelFileError`.

        Functions are not saved, so pass again any that it used: `tokenizer=...`.
        """
        with model_file.blamed_on(os.fspath(path)):
            return cls._restore(model_format.decode(model_file.read(path, max_bytes), functions))

    # Keeping the derived state true

    @classmethod
    def _restore(cls, saved: model_format.Saved) -> TextClassifier:
        model = cls(**saved.settings.params())
        model._prepared = saved.settings, saved.settings.analysis.build()
        model._adopt(saved.learner)
        model.calibration_, model.tuning_ = saved.calibration, saved.tuning
        return model

    def _prepare(self) -> tuple[Settings, Analyzer]:
        if self._prepared is None:
            settings = Settings.checked(self.get_params())
            settings.analysis.warn()
            self._prepared = settings, settings.analysis.build()
        return self._prepared

    def _fitted(self) -> Learner:
        if self._learner is None:
            raise checks.NotFittedError("this model has learned nothing; call fit(texts, labels)")
        return self._learner

    def _learned(self) -> Learner:
        """The learner, if it counted as the present settings would."""
        learner, settings = self._fitted(), self._prepare()[0]
        if learner.settings is not settings:
            if changed := differences(settings.counting(), learner.settings.counting()):
                raise checks.NotFittedError(
                    f"a setting has changed since the model learned ({changed}); "
                    "call fit again, or set it back"
                )
            learner.settings = settings
        return learner

    def _reader(self) -> Predictor:
        if self._predictor is None:
            learner = self._learned()
            self._predictor = Predictor(learner, learner.settings, self.calibration_)
        return self._predictor

    def _terms(self, texts: Iterable[str]) -> Iterator[list[str]]:
        return map(self._prepare()[1], checks.texts(texts))

    def _scores(self, texts: Iterable[str]) -> Iterator[list[float]]:
        return map(self._reader().scores, self._terms(texts))

    def _additive(self, action: str) -> Settings:
        settings = self._prepare()[0]
        if settings.weighting == "tfidf":
            raise ValueError(
                f"TF-IDF cannot {action} exactly: each document changes the idf, and so the "
                "weights of all the others; fit on all the texts, or use weighting='normalized'"
            )
        return settings

    def _tally(self, action: str, texts: Any, labels: Any) -> tuple[Learner, Tally]:
        settings = self._additive(action)
        learner = Learner(settings) if self._learner is None else self._learned()
        chunks = checks.examples(texts, labels, learner.any_label)
        return learner, Tally(settings).read(chunks, self._prepare()[1])

    def _adopt(self, learner: Learner) -> TextClassifier:
        predictor = Predictor(learner, self._prepare()[0])  # It refuses an empty vocabulary.
        vars(self).update(_learner=learner, _predictor=predictor, calibration_=None, tuning_=None)
        return self

    def _wrote(self, learner: Learner) -> TextClassifier:
        vars(self).update(_learner=learner if learner.counts.documents else None, _predictor=None)
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        state = vars(self)
        if name == "calibration_" and value is not self.calibration_:
            state.update(_predictor=None)
        elif name in state and name in self.get_params():
            state.update(_prepared=None, _predictor=None)
            if repr(value) != repr(state[name]):  # They were fitted for the old settings.
                state.update(calibration_=None, tuning_=None)
        state[name] = value

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_prepared": None, "_predictor": None}

    def __copy__(self) -> TextClassifier:
        from copy import deepcopy

        return deepcopy(self)  # Shared counts would let one model's learning change the other.

    def __sklearn_is_fitted__(self) -> bool:
        return self._learner is not None
