"""Naive Bayes text classification in pure Python, written to be read.

>>> from naivebow import TextClassifier, tokenize
>>> from naivebow.examples import CHINA
>>> tokenize("Chinese Beijing 北京")
['chinese', 'beijing', '北', '京', '北京']
>>> model = TextClassifier().fit(CHINA.texts, CHINA.labels)
>>> model.predict(["Chinese Chinese Chinese Tokyo Japan"])
['yes']
>>> model.exact_scores("Chinese Chinese Chinese Tokyo Japan")
{'no': Fraction(8, 59049), 'yes': Fraction(81, 268912)}

Read one_page.py first, and then from bow/ on. Each part imports only those above it, and the two
lessons are the whole of the theory.

    one_page.py     the whole idea, on its own
    render/         tables, plots and formulas, with which everything below shows itself
    slips.py        warnings for a student's common slips
    bow/            lesson 1, text to vector: tokenization, ngrams, vectors, vocabulary, tfidf
    bayes/          lesson 2, vector to label: counts, model, the four variants, scoring
    examples.py     three textbook corpora
    fast/           optional: quicker ways to the lessons' own results
    engine/         the plain core: input checks, settings, learning, scoring
    store/          the model file
    readers/        users' data files
    explain/        each word's evidence, and the calculation by hand
    classifier.py   TextClassifier
    tagger.py       TextTagger
    parallel.py     fit_parallel
    evaluation/     metrics, cross-validation, the HTML report
    tuning/         tune and calibrate
    course/         the demo, exercises, marking, quizzes and the playground
    compat/         scikit-learn's classes, and from_sklearn
    cli/            the command line
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from naivebow.bow.tokenization import tokenize
from naivebow.bow.vocabulary import Vocabulary
from naivebow.classifier import TextClassifier
from naivebow.engine.checks import NotFittedError
from naivebow.store.model_file import ModelFileError

if TYPE_CHECKING:
    from naivebow.compat.count_vectorizer import CountVectorizer
    from naivebow.compat.importer import from_sklearn
    from naivebow.compat.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
    from naivebow.compat.tfidf import TfidfTransformer, TfidfVectorizer
    from naivebow.evaluation.cross_validation import cross_validate
    from naivebow.evaluation.curves import alpha_curve, learning_curve
    from naivebow.evaluation.metrics import evaluate, measure
    from naivebow.evaluation.splitting import hold_out
    from naivebow.explain.tfidf_work import show_tfidf
    from naivebow.explain.vectors import show_vectors
    from naivebow.parallel import fit_parallel
    from naivebow.tagger import TextTagger
    from naivebow.tools.course.checking import check
    from naivebow.tools.readers.datasets import read_examples, read_texts
    from naivebow.tools.readers.lines import DataError
    from naivebow.tools.readers.mail import read_mail
    from naivebow.tuning.calibrating import calibrate, suspect_labels
    from naivebow.tuning.recipe import tune

__version__ = "2.0.0"

__all__ = [
    "BernoulliNB",
    "ComplementNB",
    "CountVectorizer",
    "DataError",
    "ModelFileError",
    "MultinomialNB",
    "NotFittedError",
    "TextClassifier",
    "TextTagger",
    "TfidfTransformer",
    "TfidfVectorizer",
    "Vocabulary",
    "alpha_curve",
    "calibrate",
    "check",
    "cross_validate",
    "evaluate",
    "fit_parallel",
    "from_sklearn",
    "hold_out",
    "learning_curve",
    "measure",
    "read_examples",
    "read_mail",
    "read_texts",
    "show_tfidf",
    "show_vectors",
    "suspect_labels",
    "tokenize",
    "tune",
]

# These are imported on first use, so that a program that only predicts starts quickly.
_LATER = {
    ".compat.count_vectorizer": "CountVectorizer",
    ".compat.importer": "from_sklearn",
    ".compat.naive_bayes": "BernoulliNB ComplementNB MultinomialNB",
    ".compat.tfidf": "TfidfTransformer TfidfVectorizer",
    ".evaluation.cross_validation": "cross_validate",
    ".tuning.calibrating": "calibrate suspect_labels",
    ".course.checking": "check",
    ".evaluation.curves": "alpha_curve learning_curve",
    ".evaluation.splitting": "hold_out",
    ".explain.vectors": "show_vectors",
    ".evaluation.metrics": "evaluate measure",
    ".tuning.recipe": "tune",
    ".explain.tfidf_work": "show_tfidf",
    ".readers.datasets": "read_examples read_texts",
    ".readers.lines": "DataError",
    ".readers.mail": "read_mail",
    ".parallel": "fit_parallel",
    ".tagger": "TextTagger",
}


def __getattr__(name: str) -> object:
    for module, names in _LATER.items():
        if name in names.split():
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
