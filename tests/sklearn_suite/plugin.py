"""A pytest plugin that runs scikit-learn's own tests against our six classes.

It converts containers, lists to numpy's and Rows to SciPy's, and ignores the wording of
errors and warnings. It computes nothing.
"""

import json
import os
import sys

import numpy as np
import pytest
import scipy.sparse
import sklearn.feature_extraction.text
import sklearn.naive_bayes

import naivebow
from naivebow.compat.rows import Rows
from naivebow.engine.array import Array

NOT_OURS = ("gaussian", "gnb", "categorical", "hashing")
outcomes = {}


def converted(value):
    if isinstance(value, Rows):
        cells = [
            (i, value.columns.index[t], x) for i, row in enumerate(value) for t, x in row.items()
        ]
        rows, columns, data = zip(*cells) if cells else ((), (), ())
        return scipy.sparse.csr_matrix((data, (rows, columns)), shape=value.shape)
    if isinstance(value, Array):
        return np.array(value, dtype=object if value and isinstance(value[0], str) else None)
    if isinstance(value, list):
        return [converted(item) for item in value]
    return value


class Converting:
    """Convert what a public name gives to the tests, but not to our own code."""

    def __getattribute__(self, name):
        value = super().__getattribute__(name)
        if name.startswith("_") or sys._getframe(1).f_globals["__name__"].startswith("naivebow"):
            return value
        if name.startswith(("predict", "get_feature")) or name.endswith("transform"):
            return lambda *args, **kwargs: converted(value(*args, **kwargs))
        return converted(value) if name.endswith("_") else value


for module, names in {
    sklearn.feature_extraction.text: "CountVectorizer TfidfTransformer TfidfVectorizer",
    sklearn.naive_bayes: "MultinomialNB BernoulliNB ComplementNB",
}.items():
    for name in names.split():
        globals()[name] = type(
            name, (Converting, getattr(naivebow, name)), {"__module__": __name__}
        )
        setattr(module, name, globals()[name])


def without_wording(check):
    return lambda *args, match=None, **kwargs: check(*args, **kwargs)


pytest.raises = without_wording(pytest.raises)
pytest.warns = without_wording(pytest.warns)


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not any(word in described(item) for word in NOT_OURS)]


def described(item):
    params = getattr(getattr(item, "callspec", None), "params", {})
    return f"{item.name} {list(params.values())}".lower()


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        outcomes[report.nodeid.partition("::")[2]] = report.outcome


def pytest_sessionfinish():
    with open(os.environ["OUTCOMES"], "w") as file:
        json.dump(outcomes, file)
