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

The package has three parts, and each needs only those before it.

The reference has the formulas, each with an example for paper. Read this part.
    one_page.py     the whole idea, on its own
    bow/            lesson 1, from a text to a vector
    bayes/          lesson 2, from a vector to a label
    examples.py     three corpora from the textbooks
    support.py      warnings and printing for the lessons, with no formula

The library makes the lessons safe and fast to use.
    classifier.py   TextClassifier
    tagger.py       TextTagger
    parallel.py     fit_parallel
    engine/         a model's settings, what it has learned, and how it predicts
    fast/           optional: faster twins of the lessons
    store/          the model file
    export/         a model as one Python file
    tuning/         tune and calibrate
    evaluation/     metrics and cross-validation
    explain/        each word's evidence, and the calculation by hand
    render/         tables, plots and formulas
    compat/         scikit-learn's classes

The tools use the library. Read them only to change them.
    tools/          the command line, the data readers and the course
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Editors, type checkers and PyInstaller read these.
    from naivebow.bow.tokenization import tokenize as tokenize
    from naivebow.bow.vocabulary import Vocabulary as Vocabulary
    from naivebow.classifier import TextClassifier as TextClassifier
    from naivebow.compat.count_vectorizer import CountVectorizer as CountVectorizer
    from naivebow.compat.importer import from_sklearn as from_sklearn
    from naivebow.compat.naive_bayes import BernoulliNB as BernoulliNB
    from naivebow.compat.naive_bayes import ComplementNB as ComplementNB
    from naivebow.compat.naive_bayes import MultinomialNB as MultinomialNB
    from naivebow.compat.tfidf import TfidfTransformer as TfidfTransformer
    from naivebow.compat.tfidf import TfidfVectorizer as TfidfVectorizer
    from naivebow.engine.checks import NotFittedError as NotFittedError
    from naivebow.evaluation.cross_validation import cross_validate as cross_validate
    from naivebow.evaluation.curves import alpha_curve as alpha_curve
    from naivebow.evaluation.curves import learning_curve as learning_curve
    from naivebow.evaluation.metrics import evaluate as evaluate
    from naivebow.evaluation.metrics import measure as measure
    from naivebow.evaluation.splitting import hold_out as hold_out
    from naivebow.explain.tfidf_work import show_tfidf as show_tfidf
    from naivebow.explain.vectors import show_vectors as show_vectors
    from naivebow.parallel import fit_parallel as fit_parallel
    from naivebow.store.model_file import ModelFileError as ModelFileError
    from naivebow.tagger import TextTagger as TextTagger
    from naivebow.tools.course.checking import check as check
    from naivebow.tools.readers.datasets import read_examples as read_examples
    from naivebow.tools.readers.datasets import read_texts as read_texts
    from naivebow.tools.readers.lines import DataError as DataError
    from naivebow.tools.readers.mail import read_mail as read_mail
    from naivebow.tuning.calibrating import calibrate as calibrate
    from naivebow.tuning.calibrating import suspect_labels as suspect_labels
    from naivebow.tuning.recipe import tune as tune

__version__ = "4.0.0"

# Each name is imported on first use, so that importing a lesson loads nothing but the lessons.
_PUBLIC = {
    "bow.tokenization": ["tokenize"],
    "bow.vocabulary": ["Vocabulary"],
    "classifier": ["TextClassifier"],
    "compat.count_vectorizer": ["CountVectorizer"],
    "compat.importer": ["from_sklearn"],
    "compat.naive_bayes": ["BernoulliNB", "ComplementNB", "MultinomialNB"],
    "compat.tfidf": ["TfidfTransformer", "TfidfVectorizer"],
    "engine.checks": ["NotFittedError"],
    "evaluation.cross_validation": ["cross_validate"],
    "evaluation.curves": ["alpha_curve", "learning_curve"],
    "evaluation.metrics": ["evaluate", "measure"],
    "evaluation.splitting": ["hold_out"],
    "explain.tfidf_work": ["show_tfidf"],
    "explain.vectors": ["show_vectors"],
    "parallel": ["fit_parallel"],
    "store.model_file": ["ModelFileError"],
    "tagger": ["TextTagger"],
    "tools.course.checking": ["check"],
    "tools.readers.datasets": ["read_examples", "read_texts"],
    "tools.readers.lines": ["DataError"],
    "tools.readers.mail": ["read_mail"],
    "tuning.calibrating": ["calibrate", "suspect_labels"],
    "tuning.recipe": ["tune"],
}
__all__ = sorted(name for names in _PUBLIC.values() for name in names)


def __getattr__(name: str) -> object:
    for module, names in _PUBLIC.items():
        if name in names:
            # These packages import their own modules. Two threads that began inside one of them
            # would each wait for the other, so both begin at the top.
            import_module("naivebow.bow" if module.startswith("bow.") else "naivebow.engine")
            globals()[name] = getattr(import_module(f"naivebow.{module}"), name)
            return globals()[name]
    if name in ("bow", "bayes", "examples"):
        return import_module(f"naivebow.{name}")
    raise AttributeError(f"module 'naivebow' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
