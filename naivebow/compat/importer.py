"""Train with scikit-learn, deploy without it."""

import math
from typing import Any, NoReturn, Optional

from naivebow.bayes.counts import Label
from naivebow.bayes.scoring import log_ratio
from naivebow.classifier import TextClassifier, restored
from naivebow.compat.naive_bayes import MIN_ALPHA
from naivebow.engine import checks
from naivebow.engine.analysis import Analysis
from naivebow.engine.learned import Learned
from naivebow.engine.settings import Settings, settings_of

VARIANTS = "MultinomialNB", "BernoulliNB", "ComplementNB"
EXACT_TYPES = "int", "int32", "int64", "uint32", "uint64", "float", "float64"
FRONTS = (["CountVectorizer"], ["TfidfVectorizer"], ["CountVectorizer", "TfidfTransformer"])


def from_sklearn(pipeline: Any) -> TextClassifier:
    """Convert a fitted pipeline: a vectorizer, perhaps a TfidfTransformer, and naive Bayes.

    The result gives the same probabilities. What cannot be reproduced is refused by name.

    >>> from types import SimpleNamespace  # In real use: a sklearn.pipeline.Pipeline.
    >>> from naivebow import CountVectorizer, MultinomialNB
    >>> vectorizer = CountVectorizer()
    >>> bayes = MultinomialNB().fit(vectorizer.fit_transform(["warm tea", "cold milk"]), ["a", "b"])
    >>> pipeline = SimpleNamespace(steps=[("vectorizer", vectorizer), ("bayes", bayes)])
    >>> from_sklearn(pipeline).predict(["milk"])
    ['b']
    """
    *front, bayes = _steps(pipeline)
    vectorizer, weigher = front[0], front[-1]
    terms = list(map(str, vectorizer.get_feature_names_out()))
    table = bayes.feature_count_.tolist()
    if len(table[0]) != len(terms):
        _refuse("steps fitted on different vocabularies")
    params = {**_analysis(vectorizer), **_weighting(front, bayes), **_estimation(bayes)}
    limits = vectorizer.min_df, repr(vectorizer.max_df), vectorizer.max_features
    pruned = limits != (1, "1.0", None)
    if pruned or vectorizer.vocabulary is not None or not all(map(any, zip(*table))):
        params["vocabulary"] = terms  # Later learning must not bring the dropped terms back.

    settings = settings_of(params)
    idf = None
    if settings.has_idf:
        idf = dict(zip(terms, weigher.idf_.tolist() if weigher.use_idf else [1.0] * len(terms)))
        if not all(map(math.isfinite, idf.values())):
            _refuse("an infinite idf_, from smooth_idf=False and a term in no document")
    model = restored(TextClassifier, Learned(settings, *_counts(bayes, terms, settings), idf=idf))
    _check_agreement(model, front, bayes, terms)
    return TextClassifier.from_json(model.to_json())


def _counts(
    bayes: Any, terms: list[str], settings: Settings
) -> tuple[dict[Label, dict[str, float]], dict[Label, float]]:
    """Each label's terms, and its number of documents."""
    counts, sizes, labels = {}, {}, checks.labels(bayes.classes_.tolist())
    table = bayes.feature_count_.tolist()
    for label, documents, row in zip(labels, bayes.class_count_.tolist(), table):
        if not documents:
            _refuse(f"the class {label!r}, which has no examples")
        # Weighted sums can be rounded to just above the number of documents.
        most = documents if settings.counted_as == "binary" else math.inf
        counts[label] = {term: _whole(min(n, most)) for term, n in zip(terms, row) if n}
        sizes[label] = _whole(documents)
    return counts, sizes


def _steps(pipeline: Any) -> list[Any]:
    if not hasattr(pipeline, "steps"):
        _refuse(f"a {type(pipeline).__name__}: pass a Pipeline, such as a search's best_estimator_")
    steps = [step for _, step in pipeline.steps if step not in (None, "passthrough")]
    names = [type(step).__name__ for step in steps]
    if names[:-1] not in FRONTS or names[-1] not in VARIANTS:
        _refuse(
            f"the steps {', '.join(names)}: it takes a TfidfVectorizer, or a CountVectorizer and "
            f"perhaps a TfidfTransformer, then one of {', '.join(VARIANTS)}"
        )
    if not hasattr(steps[-1], "classes_"):
        raise checks.NotFittedError("the pipeline is not fitted; call its fit first")
    return steps


def _analysis(vectorizer: Any) -> dict[str, Any]:
    for name in ("analyzer", "preprocessor", "tokenizer", "strip_accents"):
        if callable(getattr(vectorizer, name)):
            _refuse(f"a function as {name}, which a model file cannot hold")
    if vectorizer.input != "content":
        _refuse(f"input={vectorizer.input!r}: set it to 'content', and pass texts")
    analysis = Analysis.checked({**vectorizer.get_params(), "stop_words": None})
    # scikit-learn never matches a stop word that its own preparation would change.
    stop_words = [w for w in vectorizer.get_stop_words() or () if analysis.prepare(w) == w]
    analysis = analysis._replace(stop_words=tuple(stop_words) or None)
    return {k: v for k, v in analysis._asdict().items() if k not in analysis.unused()}


def _weighting(front: list[Any], bayes: Any) -> dict[str, Any]:
    vectorizer, weigher = front[0], front[-1]
    is_tfidf = hasattr(weigher, "use_idf")
    _check_dtype(getattr(vectorizer, "dtype", float), is_tfidf)
    if type(bayes).__name__ == "BernoulliNB":
        if not _means_present(bayes.binarize, vectorizer.binary, is_tfidf):
            _refuse(f"binarize={bayes.binarize!r}, which does not mean 'the word is present'")
        return {"weighting": "binary"}
    if not is_tfidf:
        return {"weighting": "binary" if vectorizer.binary else "count"}
    return {
        "weighting": "tfidf",
        "binary_tf": vectorizer.binary,
        "norm": weigher.norm,
        "use_idf": weigher.use_idf,
        "smooth_idf": weigher.smooth_idf,
        "sublinear_tf": weigher.sublinear_tf,
    }


def _check_dtype(dtype: object, is_tfidf: bool) -> None:
    name = getattr(dtype, "__name__", str(dtype))
    holds_counts_exactly = name == "float32" and not is_tfidf
    if name not in EXACT_TYPES and not holds_counts_exactly:
        _refuse(f"dtype={name}, which rounds the values")


def _means_present(binarize: Optional[float], is_binary: bool, is_tfidf: bool) -> bool:
    """Whether a feature passes Bernoulli's threshold exactly when its word is in the text."""
    if is_tfidf:
        return binarize == 0
    if binarize is None:
        return is_binary
    return binarize < 1


def _estimation(bayes: Any) -> dict[str, Any]:
    if getattr(bayes, "norm", False):
        _refuse("ComplementNB's norm=True")
    if hasattr(bayes.alpha, "__len__"):
        _refuse("an alpha for each feature")
    return {
        "variant": type(bayes).__name__.removesuffix("NB").lower(),
        "alpha": bayes.alpha if bayes.force_alpha else max(bayes.alpha, MIN_ALPHA),
        "fit_prior": bayes.fit_prior,
        "class_prior": bayes.class_prior,
    }


def _check_agreement(model: TextClassifier, front: list[Any], bayes: Any, terms: list[str]) -> None:
    """Catch a setting or a fitted attribute that was changed after fitting."""
    scoring = model.lesson_
    ours = [log_ratio(scoring.priors[label]) for label in model.classes_]
    ours += [log_ratio(scoring.factor(terms[0], label)) for label in model.classes_]
    theirs = [*bayes.class_log_prior_, *(logs[0] for logs in bayes.feature_log_prob_)]
    if model.alpha:  # With alpha=0, scikit-learn's scores may be NaN.
        rows = texts = [" ".join(terms[:: len(terms) // 20 + 1] + terms[:1] * 3)]
        for step in front:
            rows = step.transform(rows)
        ours += model.predict_joint_log_proba(texts)[0]
        theirs += list(bayes.predict_joint_log_proba(rows)[0])
    # scikit-learn adds alpha to a total before it subtracts from it, so a tiny one loses digits.
    lost = 1e-14 * max(scoring.counts.overall.values(), default=0) / (model.alpha or math.inf)
    tolerance = 1e-9 + (lost if model.variant == "complement" else 0)
    if not all(math.isclose(a, b, abs_tol=tolerance) for a, b in zip(ours, theirs)):
        _refuse("scores that its settings and counts do not give; refit it")


def _whole(number: float) -> float:
    return int(number) if number == int(number) else number


def _refuse(what: str) -> NoReturn:
    raise ValueError(f"from_sklearn cannot reproduce {what}")
