"""`TextClassifier`: both lessons in one object, from text to label."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import eq
from typing import TYPE_CHECKING, Any

from naivebow.bayes import NaiveBayes, scoring
from naivebow.bayes.counts import Label
from naivebow.bayes.linear import LinearTable
from naivebow.compat.estimator import Estimator, parameter_names
from naivebow.engine import checks
from naivebow.engine.array import Array, table
from naivebow.engine.calibration import Calibration
from naivebow.engine.core import Core
from naivebow.engine.decisions import Classification, Costs
from naivebow.engine.findings import Tuning
from naivebow.engine.learned import Learned
from naivebow.engine.predictor import Predictor
from naivebow.engine.settings import DEFAULTS
from naivebow.engine.variants import Variant
from naivebow.store import model_format, pickles
from naivebow.store.saved import Saved

if TYPE_CHECKING:
    from fractions import Fraction

    from naivebow.explain.board import Board
    from naivebow.explain.evidence import Explanation
    from naivebow.render.table import Table


class TextClassifier(Estimator, Saved):
    """Naive Bayes on texts.

    >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
    >>> model.predict(["Tea, please", "MILK"])
    ['a', 'b']

    The model
        variant: "multinomial", "bernoulli", "complement", "mlia" (the estimator of Machine
            Learning in Action), "nbsvm", or your own subclass of `naivebow.bayes.NaiveBayes`.
        weighting: a text's vector. "count" is a bag of words, "binary" a set of words,
            "normalized" that set scaled to length 1, "sublinear" 1 + ln(count) scaled to length 1,
            and "tfidf" TF-IDF. In place of "count", Bernoulli takes "binary" and NBSVM
            "normalized".
        alpha: the smoothing, which is added to every count. NBSVM does best with 0.25.
        fit_prior: if False, every class has the same prior, and not its share of the texts.
        class_prior: a prior for each class, in sorted order. Complement and NBSVM use none.

    From a text to its terms
        ngram_range: the shortest and the longest n-gram. (1, 2) adds pairs of neighbours.
        punctuation: keep each punctuation mark as a token.
        boundaries: let word n-grams take in the text's start and end, as in "<s> who".
        by_character: let word n-grams take Chinese, Japanese and Thai one character at a time,
            so that (1, 2) gives each character and each pair once.
        subwords: also count the character 4-grams of each word, as "##fund" in "refund".
        stop_words: a list of tokens to drop, or "english". A list of Chinese words needs a
            `tokenizer` that finds words.
        token_pattern: a regular expression that finds the tokens, as in scikit-learn.
        tokenizer: a function from the prepared text to its tokens.
        analyzer: "word"; "char" for n-grams of characters, or "char_wb" for those inside
            words; or a function from a text to its terms, which replaces every other step.
        lowercase: take "Tea" and "tea" as the same.
        strip_accents: "unicode" to drop accents, "ascii" to drop all but ASCII, or a function.
        preprocessor: a function that prepares the text, in place of those two steps.

    The vocabulary
        vocabulary: a fixed list of terms, in place of the next three settings.
        min_df: drop the terms that are in fewer texts. An int is a count, a float a share.
        max_df: drop the terms that are in more texts, counted in the same way.
        max_features: then keep only this many of the commonest terms.

    With weighting="tfidf" only
        binary_tf: tf is 1, and not the term's count.
        sublinear_tf: tf is 1 + ln(count).
        use_idf: multiply by the idf, so that a term that is everywhere weighs less.
        smooth_idf: imagine one more text that holds every term.
        norm: scale each vector to length 1 ("l2"), to a sum of 1 ("l1"), or not at all (None).
    """

    _estimator_type = "classifier"
    _takes_texts = True
    _kind = "TextClassifier"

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
        by_character: bool = False,
        subwords: bool = False,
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
        self.by_character = by_character
        self.subwords = subwords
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
        self._core = Core()
        _read_settings(self)

    def __setattr__(self, name: str, value: object) -> None:
        if name in DEFAULTS and isinstance(value, Iterator):  # A setting is read more than once.
            value = tuple(value)
        super().__setattr__(name, value)
        if name in DEFAULTS and "_core" in vars(self):
            self._core.assign({name: value})

    # Learning

    def fit(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Forget everything, and learn these texts. Each iterable is read once."""
        _read_settings(self)
        self._core.fit(checks.examples(texts, labels))
        return self

    def partial_fit(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Learn more. Any pieces, in any order, give the same model as one `fit`.

        >>> model = TextClassifier().partial_fit(["warm tea"], ["a"])
        >>> model.partial_fit(["cold milk"], ["b"]).classes_
        ['a', 'b']
        """
        if self._core.learned is None:  # This is its first fit.
            _read_settings(self)
        self._core.add(texts, labels)
        return self

    def unlearn(self, texts: Iterable[str], labels: Iterable[Label]) -> TextClassifier:
        """Undo the learning of these texts, down to the words and labels that they brought.

        >>> model = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"])
        >>> model.unlearn(["cold milk"], ["b"]).classes_
        ['a']
        """
        self._core.subtract(texts, labels)
        return self

    def merge(self, other: TextClassifier) -> TextClassifier:
        """Return a new model that has learned what both have.

        >>> tea = TextClassifier().fit(["warm tea"], ["a"])
        >>> tea.merge(TextClassifier().fit(["cold milk"], ["b"])).predict(["milk"])
        ['b']
        """
        from naivebow.engine.merging import merged

        both = untrained(self)
        both._core.assign(self._core.given)
        both._core.restore(merged(self._core, checked_model(other)._core))
        return both

    def relabel(self, names: Mapping[Label, Label]) -> TextClassifier:
        """Rename labels. Those that end up with the same name are joined.

        >>> model = TextClassifier().fit(["warm tea", "cold milk", "rum"], ["a", "b", "c"])
        >>> model.relabel({"a": "soft", "b": "soft"}).predict(["milk", "rum"])
        ['soft', 'c']
        """
        from naivebow.engine.relabelling import relabelled

        with self._core.lock:
            self._core.fitted()
            learned = relabelled(self._core.current(), names)
            if self.class_prior is not None:  # It goes by the order of the labels.
                self.class_prior = learned.settings.estimation.class_prior
            self._core.replace(learned)
        return self

    # Predicting

    @property
    def classes_(self) -> Array:
        """The labels, sorted. Probabilities come in this order, and the first wins a tie."""
        with self._core.lock:
            return Array(self._core.fitted().counts.labels)

    @property
    def lesson_(self) -> NaiveBayes:
        """The lesson's variant, with the counts. Read it; after more learning, ask again.

        >>> TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).lesson_.factor("tea", "a")
        (2, 6)
        """
        with self._core.read() as predictor:
            return predictor.model

    @property
    def table_(self) -> LinearTable:
        """The lesson's linear table that does the scoring, with all that `tune` fitted in it.

        >>> table = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).table_
        >>> round(table.biases["a"], 2), round(table.weight("tea", "a"), 2)  # ln(1/2), ln(2/6)
        (-0.69, -1.1)
        """
        with self._core.read() as predictor:
            return predictor.table

    @property
    def calibration_(self) -> Calibration | None:
        """The calibration that `tune` or `calibrate` fitted, as it now applies."""
        with self._core.lock:
            learned = _up_to_date(self)
            if learned is None or learned.tuned is None:
                return None
            return learned.tuned.calibration(learned.counts.documents)

    @property
    def tuning_(self) -> Tuning | None:
        """How good `tune` found the model to be."""
        learned = _up_to_date(self)
        return learned.tuning if learned else None

    @tuning_.setter
    def tuning_(self, tuning: Tuning | None) -> None:
        self._core.annotate(tuning=tuning)

    @property
    def compacted_(self) -> str | None:
        """If `compact` dropped counts, whether the answers are "exact" or "approximate"."""
        return self._core.fitted().compacted

    def predict(self, texts: Iterable[str]) -> Array:
        """The best label for each text."""
        labels: list[Label] = []
        with self._core.read() as predictor:
            for chunk in checks.chunks(texts):
                labels += predictor.best_labels(chunk)
        return Array(labels)

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """P(class | text): a row for each text, in the order of `classes_`."""
        return table(_rows(self, texts, Predictor.all_posteriors))

    def predict_log_proba(self, texts: Iterable[str]) -> Array:
        """ln P(class | text), which stays finite where the probability rounds to 0."""
        return table(map(scoring.log_posteriors, _rows(self, texts, Predictor.all_scores)))

    def predict_joint_log_proba(self, texts: Iterable[str]) -> Array:
        """ln(score) of each class, before the scores are scaled to sum to 1."""
        return table(_rows(self, texts, Predictor.all_scores))

    def score(self, texts: Iterable[str], labels: Iterable[Label]) -> float:
        """The share of the texts that get their given label."""
        right = total = 0
        for chunk, answers in checks.examples(texts, labels, self._core.fitted().any_label):
            right += list(map(eq, self.predict(chunk), answers)).count(True)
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
        with self._core.read() as predictor:
            [answer] = predictor.classify([checks.text(text)], min_confidence, costs)
        return answer

    # Showing the work

    def analyze(self, text: str) -> list[str]:
        """The terms that the model sees in a text.

        >>> TextClassifier(ngram_range=(1, 2)).analyze("Not bad")
        ['not', 'bad', 'not bad']
        """
        return self._core.checked()[1](checks.text(text))

    def exact_scores(self, text: str) -> dict[Label, Fraction]:
        """Each class's score as a fraction, before any calibration.

        >>> TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).exact_scores("tea")
        {'a': Fraction(1, 6), 'b': Fraction(1, 12)}
        """
        from naivebow.explain.exact import exact_scores

        with self._core.read() as predictor:
            if predictor.learned.compacted == "approximate":
                predictor.learned.check_is_whole("score")
            return exact_scores(predictor, self.analyze(text))

    def explain(self, text: str, lang: str = "en", against: Label = None) -> Explanation:
        """Each word's evidence for the winner, against the runner-up or a label of your choice.

        >>> why = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).explain("my tea")
        >>> why.label, [(term, round(weight, 4)) for term, weight in why.evidence], why.ignored
        ('a', [('tea', 0.6931)], ['my'])
        """
        from naivebow.explain.evidence import explain

        with self._core.read() as predictor:
            return explain(predictor, text, self.analyze(text), lang, against)

    def show_work(self, text: str, lang: str = "en") -> Board:
        """The calculation by hand, in English ("en") or Chinese ("zh"). Print it."""
        from naivebow.explain.work import show_work

        with self._core.read() as predictor:
            return show_work(predictor, self.analyze(text), lang)

    def show_table(self, terms: Iterable[str] | None = None, lang: str = "en") -> Table:
        """The counts, the priors and each P(t|c), for these terms or for the commonest."""
        from naivebow.render.matrices import class_table

        if terms is not None:
            terms = [checks.text(term, "a term") for term in checks.iterate(terms, "terms")]
        with self._core.read() as predictor:
            return class_table(
                predictor.counts, predictor.model, terms, lang, stacked=predictor.with_svm
            )

    def top_terms(self, n: int = 10) -> dict[Label, list[tuple[str, float]]]:
        """The n most telling terms of each class, with their evidence against its rivals.

        >>> model = TextClassifier().fit(["tea for two", "milk for two"], ["a", "b"])
        >>> [term for term, weight in model.top_terms()["a"]]
        ['tea']
        """
        from naivebow.explain.top_terms import top_terms

        with self._core.read() as predictor:
            return top_terms(predictor, checks.whole_number(n, "n", 0))

    # Saving

    def compact(self, max_bytes: int | None = None) -> TextClassifier:
        """Return a new model with only what prediction uses, whose gzipped file is that small.

        >>> model = TextClassifier(min_df=2)
        >>> small = model.fit(["secret tea", "tea", "milk", "milk"], list("aabb")).compact()
        >>> "secret" in model.to_json(), "secret" in small.to_json(), small.predict(["tea"])
        (True, False, ['a'])
        """
        from naivebow.store.compacting import compacted

        budget = None if max_bytes is None else checks.whole_number(max_bytes, "max_bytes", 1)
        with self._core.read() as predictor:
            return restored(type(self), compacted(predictor, budget))

    def to_json(self) -> str:
        """The model as a string, for hosts with no disk."""
        with self._core.read() as predictor:
            return model_format.encode(predictor.learned)

    def to_python(self) -> str:
        """The source of one Python file that predicts as this model does, with no package.

        >>> source = TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).to_python()
        >>> "def predict(" in source, "import naivebow" in source
        (True, False)
        """
        from naivebow.export.source import to_python

        with self._core.read() as predictor:
            return to_python(predictor)

    @classmethod
    def _restored(cls, learned: Learned) -> TextClassifier:
        return restored(cls, learned)

    def __getstate__(self) -> dict[str, Any]:
        pickles.check_functions({name: getattr(self, name) for name in DEFAULTS})
        return self._state()

    def _state(self) -> dict[str, Any]:
        attributes = {name: value for name, value in vars(self).items() if name != "_core"}
        with self._core.lock:
            return pickles.pack(attributes, dict(self._core.given), self._core.learned)

    def __setstate__(self, state: dict[str, Any]) -> None:
        attributes, given, learned = pickles.unpack(state)
        vars(self).update({**DEFAULTS, **attributes}, _core=Core())  # It may lack a newer setting.
        _read_settings(self)
        self._core.assign(given)
        self._core.restore(learned)
        if learned is not None:
            with suppress(ValueError):  # A setting that is wrong is refused on first use.
                self._core.checked()

    def __copy__(self) -> TextClassifier:
        twin = object.__new__(type(self))
        twin.__setstate__(self._state())
        return twin

    def __sklearn_is_fitted__(self) -> bool:
        learned = self._core.learned
        return learned is not None and bool(learned.counts.documents)


def _rows(
    model: TextClassifier,
    texts: Iterable[str],
    method: Callable[[Predictor, Sequence[str]], Iterator[list[float]]],
) -> Iterator[list[float]]:
    with core_of(model).read() as predictor:
        for chunk in checks.chunks(texts):
            yield from method(predictor, chunk)


def _read_settings(model: TextClassifier) -> None:
    model._core.assign({name: getattr(model, name) for name in DEFAULTS})


def _up_to_date(model: TextClassifier) -> Learned | None:
    """What the model has learned, unless its settings now rule that out."""
    with suppress(checks.NotFittedError):
        return model._core.current().in_effect() if model._core.learned else None
    return None


# The rest of the package works through these. They are not for export.


def core_of(model: TextClassifier) -> Core:
    """The model's state."""
    return model._core


def checked_model(model: object) -> TextClassifier:
    """Check an argument that should be a model."""
    if not isinstance(model, TextClassifier):
        raise checks.InputTypeError(f"model must be a TextClassifier, got {type(model).__name__}")
    return model


def untrained(model: TextClassifier) -> TextClassifier:
    """A new model of the same class, with the same settings."""
    twin = type(model)(**model.get_params())
    for name in DEFAULTS:  # A subclass's constructor may not take them all.
        setattr(twin, name, getattr(model, name))
    return twin


def restored(cls: type[TextClassifier], learned: Learned) -> TextClassifier:
    """A new model with what was learned, and its settings."""
    params = learned.settings.params()
    model = cls(**{name: params[name] for name in parameter_names(cls) if name in params})
    for name in DEFAULTS:
        setattr(model, name, params[name])
    core_of(model).replace(learned)
    return model
