"""scikit-learn's `MultinomialNB`, `BernoulliNB` and `ComplementNB`."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from operator import add
from typing import Any, TypeVar

from naivebow.bayes import scoring
from naivebow.bayes.counts import Counts, Label
from naivebow.bayes.model import NaiveBayes
from naivebow.bow import vectors as lesson
from naivebow.bow.vectors import Vector, dense
from naivebow.bow.vocabulary import Vocabulary
from naivebow.compat.estimator import Estimator
from naivebow.compat.rows import Rows, as_rows
from naivebow.engine import checks
from naivebow.engine.array import Array, Frozen, table
from naivebow.engine.scorers import Scorer, unchanged
from naivebow.engine.settings import choose_backend
from naivebow.engine.variants import VARIANTS, Estimation

NB = TypeVar("NB", bound="_NaiveBayes")
T = TypeVar("T")

MIN_ALPHA = 1e-10  # With force_alpha=False.


class _Fitted:
    """A lesson's model over a matrix's columns, with the views that are derived from it."""

    def __init__(self, model: NaiveBayes, columns: Vocabulary) -> None:
        self.backend = choose_backend()
        if type(model.counts) is not type(self.backend.counts()):  # Each has its kind of table.
            model.counts = _table(model.counts.terms, model.counts.documents, columns)
        self.model, self.columns = model, columns

    @cached_property
    def scorer(self) -> Scorer:
        return self.backend.scorer(self.model, unchanged, None, unchanged)

    @cached_property
    def feature_count(self) -> Array:
        counts = self.model.counts
        return Frozen(Frozen(dense(counts.terms[label], self.columns)) for label in counts.labels)

    @cached_property
    def log_factors(self) -> Array:
        factor, labels = self.model.factor, self.model.counts.labels
        return Frozen(Frozen(scoring.log_ratio(factor(t, c)) for t in self.columns) for c in labels)

    @cached_property
    def log_factor_sums(self) -> list[float]:
        return [math.fsum(row) or 1 for row in self.log_factors]


class _NaiveBayes(Estimator):
    _estimator_type = "classifier"
    _variant: str
    _state: _Fitted | None = None

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Iterable[float] | None = None,
    ) -> None:
        self.alpha = alpha
        self.force_alpha = force_alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def fit(self: NB, X: object, y: Iterable[Label], sample_weight: object = None) -> NB:
        """Forget everything, and learn these rows."""
        rows = as_rows(X)
        labels = _checked_labels(y, len(rows))
        return self._learn(rows, labels, sample_weight, _blank(labels, rows.columns))

    def partial_fit(
        self: NB,
        X: object,
        y: Iterable[Label],
        classes: Iterable[Label] | None = None,
        sample_weight: object = None,
    ) -> NB:
        """Learn more rows. The first call must list all the `classes`."""
        state = self._state
        if state is None and classes is None:
            raise ValueError("the first call to partial_fit must list every label in classes=")
        rows = _rows_with_no_new_feature(X, state.columns if state else None)
        declared = self.classes_ if classes is None else sorted(set(_checked_labels(classes)))
        if state and declared != self.classes_:
            raise ValueError(f"classes={declared} differs from the first call's {self.classes_}")
        labels = _checked_labels(y, len(rows), like=next(iter(declared), None))
        if new := set(labels).difference(declared):
            raise ValueError(f"y holds {min(new)!r}, which is not in classes={declared}; add it")
        counts = state.model.counts if state else _blank(declared, rows.columns)
        return self._learn(rows, labels, sample_weight, counts)

    def _learn(
        self: NB, rows: Rows, labels: list[Label], sample_weight: object, counts: Counts
    ) -> NB:
        estimation = self._estimation()
        estimation.check_classes(len(counts.documents))
        weights = _checked_weights(sample_weight, len(rows))
        if not any(weights) and not any(counts.documents.values()):
            raise ValueError("nothing to learn: X has 0 rows, or every sample_weight is 0")
        batches: dict[Label, list[tuple[Vector, float]]] = {}
        for vector, label, weight in zip(self._vectors(rows), labels, weights):
            batches.setdefault(label, []).append((vector, weight))
        backend = choose_backend()
        for label, batch in batches.items():
            # Added in order, as the counts are, so that no count is rounded to above it.
            documents = reduce(add, (weight for _, weight in batch))
            counts.add(backend.weighted_sum(batch), label, documents)
        self._state = _Fitted(estimation.model(counts, {}), rows.columns)
        return self

    def _estimation(self) -> Estimation:
        settings = self._settings(Estimation._fields)
        estimation = Estimation.checked({**settings, "variant": self._variant})
        estimation.warn()
        if checks.flag(self.force_alpha, "force_alpha") or estimation.alpha >= MIN_ALPHA:
            return estimation
        warnings.warn(f"force_alpha=False, so alpha is raised to {MIN_ALPHA}", stacklevel=4)
        return estimation._replace(alpha=MIN_ALPHA)

    def _vectors(self, rows: Rows) -> Sequence[Vector]:
        return rows.vectors

    def predict_joint_log_proba(self, X: object) -> Array:
        """ln(score) of each class, for each row."""
        return table(self._results(self._fitted().scorer.scores, X))

    def predict_log_proba(self, X: object) -> Array:
        """ln P(class | row), in the order of `classes_`."""
        return table(map(scoring.log_posteriors, self.predict_joint_log_proba(X)))

    def predict_proba(self, X: object) -> Array:
        """P(class | row), in the order of `classes_`."""
        if self._changes_the_scores():
            return table(map(scoring.posteriors, self.predict_joint_log_proba(X)))
        return table(self._results(self._fitted().scorer.posteriors, X))

    def predict(self, X: object) -> Array:
        """The best label for each row."""
        if self._changes_the_scores():
            labels, scores = list(self.classes_), self.predict_joint_log_proba(X)
            return Array(labels[scoring.winner(list(row))] for row in scores)
        return Array(self._fitted().scorer.best(self._vectors_of(X), unchanged, None))

    def _results(self, method: Callable[..., Iterator[tuple[Any, T]]], X: object) -> Iterator[T]:
        """What one of the scorer's methods gives for each row."""
        return (result for _, result in method(self._vectors_of(X), unchanged))

    def _vectors_of(self, X: object) -> Sequence[Vector]:
        """The rows to predict, in the columns that were fitted."""
        return self._vectors(as_rows(X, self._fitted().columns))

    def _changes_the_scores(self) -> bool:
        """Whether the scores differ from the table's, as they may in a subclass."""
        return type(self).predict_joint_log_proba is not _NaiveBayes.predict_joint_log_proba

    def score(self, X: object, y: Iterable[Label], sample_weight: object = None) -> float:
        """The share of the rows that get their given label."""
        guesses = self.predict(X)
        labels = _checked_labels(y, len(guesses), like=self.classes_[0])
        weights = _checked_weights(sample_weight, len(labels))
        if not any(weights):
            raise ValueError("nothing to score: X has 0 rows, or every sample_weight is 0")
        return sum(w for w, a, b in zip(weights, guesses, labels) if a == b) / sum(weights)

    @property
    def classes_(self) -> Array:
        """The labels, sorted."""
        return Frozen(self._fitted().model.counts.labels)

    @property
    def class_count_(self) -> Array:
        """N for each class."""
        return Frozen(map(self._fitted().model.counts.documents.get, self.classes_))

    @property
    def class_log_prior_(self) -> Array:
        """ln P(c) for each class."""
        return Frozen(scoring.log_ratio(self._fitted().model.priors[c]) for c in self.classes_)

    @property
    def feature_count_(self) -> Array:
        """n: a row for each class, with a column for each feature."""
        return self._fitted().feature_count

    @property
    def feature_log_prob_(self) -> Array:
        """ln factor(t, c): a row for each class, with a column for each feature."""
        return self._fitted().log_factors

    @property
    def n_features_in_(self) -> int:
        """V: the number of columns."""
        return len(self._fitted().columns)

    def _fitted(self) -> _Fitted:
        if self._state is None:
            raise checks.NotFittedError(f"this {type(self).__name__} is not fitted; call fit")
        return self._state

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, which names none of our other classes, so that those can move."""
        state = dict(vars(self))
        if fitted := state.pop("_state", None):
            counts, model = fitted.model.counts, fitted.model
            tables = {label: dict(terms) for label, terms in counts.terms.items()}
            learned = tables, dict(counts.documents), list(fitted.columns)
            state["_learned"] = *learned, model.alpha, dict(model.priors)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if learned := vars(self).pop("_learned", None):
            terms, documents, names, alpha, priors = learned
            columns = Vocabulary(names)
            model = VARIANTS[self._variant](_table(terms, documents, columns), alpha, priors)
            self._state = _Fitted(model, columns)
        elif self._state:  # An earlier release pickled the object itself.
            self._state = _Fitted(self._state.model, self._state.columns)

    def __sklearn_is_fitted__(self) -> bool:
        return self._state is not None


class MultinomialNB(_NaiveBayes):
    """Multinomial naive Bayes on rows. The arguments and defaults are scikit-learn's.

    >>> from naivebow import CountVectorizer, TfidfVectorizer
    >>> from naivebow.examples import CHINA, CHINA_TEST
    >>> for vectorizer in CountVectorizer(), TfidfVectorizer():
    ...     model = MultinomialNB().fit(vectorizer.fit_transform(CHINA.texts), CHINA.labels)
    ...     test = vectorizer.transform([CHINA_TEST])
    ...     print(model.predict(test), round(model.predict_proba(test)[0][1], 5))
    ['yes'] 0.68976
    ['yes'] 0.67043
    """

    _variant = "multinomial"


class BernoulliNB(_NaiveBayes):
    """Bernoulli naive Bayes on rows. A feature is present if it is above `binarize`.

    >>> from naivebow import CountVectorizer
    >>> from naivebow.examples import CHINA, CHINA_TEST
    >>> vectorizer = CountVectorizer()
    >>> model = BernoulliNB().fit(vectorizer.fit_transform(CHINA.texts), CHINA.labels)
    >>> no, yes = model.predict_joint_log_proba(vectorizer.transform([CHINA_TEST]))[0]
    >>> import math
    >>> round(math.exp(no) * 729, 9), round(math.exp(yes) * 15625, 9)  # 16/729, 81/15625
    (16.0, 81.0)
    """

    _variant = "bernoulli"

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        force_alpha: bool = True,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: Iterable[float] | None = None,
    ) -> None:
        super().__init__(
            alpha=alpha, force_alpha=force_alpha, fit_prior=fit_prior, class_prior=class_prior
        )
        self.binarize = binarize

    def _vectors(self, rows: Rows) -> Sequence[Vector]:
        if self.binarize is not None:
            threshold = checks.number(self.binarize, "binarize")
            present = ([t for t, x in v.items() if x > threshold] for v in rows.vectors)
            return list(map(lesson.set_of_words, present))
        if any(x != 1 for vector in rows.vectors for x in vector.values()):
            raise ValueError("binarize=None needs X to hold only 0 and 1; set binarize=0.0")
        return rows.vectors


class ComplementNB(_NaiveBayes):
    """Complement naive Bayes on rows. `norm` scales each class's log factors to sum to 1.

    >>> from naivebow import CountVectorizer
    >>> from naivebow.examples import CHINA, CHINA_TEST
    >>> vectorizer = CountVectorizer()
    >>> model = ComplementNB().fit(vectorizer.fit_transform(CHINA.texts), CHINA.labels)
    >>> no, yes = model.predict_joint_log_proba(vectorizer.transform([CHINA_TEST]))[0]
    >>> import math
    >>> round(math.exp(no) * 27, 6), round(math.exp(yes) * 32, 6)  # 67228/27, 59049/32
    (67228.0, 59049.0)
    """

    _variant = "complement"

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Iterable[float] | None = None,
        norm: bool = False,
    ) -> None:
        super().__init__(
            alpha=alpha, force_alpha=force_alpha, fit_prior=fit_prior, class_prior=class_prior
        )
        self.norm = norm

    def _estimation(self) -> Estimation:
        estimation = super()._estimation()
        if checks.flag(self.norm, "norm") and not estimation.alpha:
            raise ValueError("norm=True cannot scale infinite weights; use an alpha above 0")
        return estimation

    def predict_joint_log_proba(self, X: object) -> Array:
        """ln(score) of each class, for each row. A class with no examples cannot win."""
        sizes = self.class_count_
        return table(
            [score if size else -math.inf for score, size in zip(self._scaled(row), sizes)]
            for row in super().predict_joint_log_proba(X)
        )

    @property
    def feature_log_prob_(self) -> Array:
        """ln factor(t, c), scaled if `norm` is set."""
        state = self._fitted()
        if not self.norm:
            return state.log_factors
        pairs = zip(state.log_factors, state.log_factor_sums)
        return Frozen(Frozen(w / total for w in row) for row, total in pairs)

    @property
    def feature_all_(self) -> Array:
        """Each feature's count over all classes."""
        return Frozen(dense(self._fitted().model.counts.overall, self._fitted().columns))

    def _changes_the_scores(self) -> bool:
        is_ours = type(self).predict_joint_log_proba is ComplementNB.predict_joint_log_proba
        return self.norm or not is_ours or not all(self.class_count_)

    def _scaled(self, scores: list[float]) -> list[float]:
        if not self.norm:
            return scores
        return [score / total for score, total in zip(scores, self._fitted().log_factor_sums)]


def _blank(labels: Iterable[Label], columns: Vocabulary) -> Counts:
    documents = dict.fromkeys(labels, 0)
    return _table({label: {} for label in documents}, documents, columns)


def _table(
    terms: Mapping[Label, Vector], documents: Mapping[Label, float], columns: Vocabulary
) -> Counts:
    counts = choose_backend().counts().over(columns)
    for label in sorted(documents):
        counts.add(terms[label], label, documents[label])
    return counts


def _rows_with_no_new_feature(X: object, columns: Vocabulary | None) -> Rows:
    if isinstance(X, Iterable) and not hasattr(X, "shape"):
        X = list(checks.iterate(X, "X's rows"))
    rows = as_rows(X, columns)
    if isinstance(X, list) and any(map(_lost_a_key, X, rows.vectors)):
        raise ValueError("X has features that the first call had not; TextClassifier can grow")
    return rows


def _lost_a_key(given: object, vector: Vector) -> bool:
    return isinstance(given, Mapping) and len([x for x in given.values() if x]) > len(vector)


def _checked_labels(y: object, rows: int | None = None, like: Label = None) -> list[Label]:
    labels = checks.labels(list(checks.iterate(y, "labels")), like)
    if rows is not None and len(labels) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(labels)} labels; give each row one")
    return labels


def _checked_weights(weights: object, rows: int) -> list[float]:
    if weights is None or not isinstance(weights, Iterable):
        return [1 if weights is None else checks.number(weights, "sample_weight")] * rows
    checked = [checks.number(w, "each sample_weight") for w in checks.iterate(weights, "weights")]
    if len(checked) != rows:
        raise ValueError(f"sample_weight has {len(checked)} values for {rows} rows; give one each")
    return checked
