"""Accuracy and calibration on each corpus's test part, beside scikit-learn and two linear SVMs."""

import random
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import common
from common import in_a_new_process, installed, load, megabytes, print_header, print_row, timed

from naivebow import (
    TextClassifier,
    cross_validate,
    evaluate,
    measure,
    read_examples,
    suspect_labels,
)
from naivebow.tuning.calibrating import suspect_settings

# These are not part of the mean.
OTHER_JOBS = "banking77", "cards", "emotion", "korean", "languages", "reuters"
TAGGED = {"goemotions", "reuters-tags"}  # For tags.py.
TUNE = """
import common, naivebow, pathlib
train = common.load(pathlib.Path(sys.argv[1]), sys.argv[2], "train")
result, model = common.timed(lambda: naivebow.tune(*train, nbsvm=sys.argv[3] == "True"))
model.save(sys.argv[4])
"""


def peers(train, test):
    """The report of scikit-learn's defaults, and for each SVM its accuracy and seconds to fit."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    default = make_pipeline(CountVectorizer(), MultinomialNB()).fit(*train)
    report = measure(test[1], default.predict(test[0]), default.predict_proba(test[0]).max(axis=1))

    def svm(vectorizer):
        model = make_pipeline(vectorizer, LinearSVC(random_state=0))
        seconds, _ = timed(lambda: model.fit(*train))
        return model.score(*test), seconds

    terms = TextClassifier(ngram_range=(1, 2), punctuation=True).analyze
    words = TfidfVectorizer(analyzer=terms, sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return report, {"SVM, words": svm(words), "SVM, both": svm(make_union(words, characters))}


def one_corpus(folder, name, with_peers):
    """Its row of accuracies and errors, and its rows of what tuning cost."""
    train, test = load(folder, name, "train"), load(folder, name, "test")
    reports, svms, costs = {}, {}, []
    if with_peers:
        reports["scikit-learn"], svms = peers(train, test)
    reports["default"] = evaluate(TextClassifier().fit(*train), *test)
    for column, nbsvm in ("counts alone", False), ("tuned", True):
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "model.json")
            seconds, peak = in_a_new_process(TUNE, folder, name, nbsvm, path)
            model, size = TextClassifier.load(path), path.stat().st_size
        reports[column] = evaluate(model, *test)
        fits = [f"{seconds / theirs:.1f}" for _, theirs in svms.values()] or ["", ""]
        figures = f"{seconds:.0f}", *fits, megabytes(peak), f"{size / 1e6:.1f}"
        if nbsvm:
            terms = "all" if model.subwords else "pairs" if model.boundaries else "words"
            estimate = f"{100 * model.tuning_.accuracy:.1f}"
            costs.append([name, terms, estimate, f"{100 * reports[column].macro_f1:.1f}", *figures])
    row = {column: report.accuracy for column, report in reports.items()}
    errors = {
        f"error, {column}": reports[column].calibration_error for column in ("default", "tuned")
    }
    row.update({column: accuracy for column, (accuracy, _) in svms.items()})
    return {**row, **errors}, costs


def cells(row):
    return [f"{x:.3f}" if "error" in column else f"{100 * x:.1f}" for column, x in row.items()]


def flipped_labels(folder):
    texts, labels = load(folder, "sms", "train")
    flipped = set(random.Random(0).sample(range(len(texts)), len(texts) // 20))
    for position in flipped:
        labels[position] = {"ham": "spam", "spam": "ham"}[labels[position]]
    model = TextClassifier(**suspect_settings(texts, labels))
    top = suspect_labels(model, texts, labels)[: len(flipped)]
    found = len(flipped.intersection(suspect.position for suspect in top))
    print(f"sms, 5% of labels flipped: {found} of the {len(flipped)} flips are that high a suspect")


def wang_and_manning(files):
    texts, labels = zip(*read_examples(*files, encoding="cp1252"))
    for longest, published in (1, 77.9), (2, 79.0):
        model = TextClassifier(weighting="binary", tokenizer=str.split, ngram_range=(1, longest))
        accuracy = 100 * cross_validate(model, texts, labels).accuracy
        print(f"Wang and Manning, n-grams up to {longest}: {accuracy:.1f} (published: {published})")


def main():
    parser = common.arguments(__doc__)
    parser.add_argument("names", nargs="*", help="default: every corpus in the folder")
    given = parser.parse_args()
    found = set(common.names_in(given.corpora))
    names = sorted(given.names or found - TAGGED, key=lambda name: (name in OTHER_JOBS, name))
    if not names:
        parser.error(f"no corpus in {given.corpora}")
    common.print_versions()
    rows, costs = [], []
    for name in names:
        row, its_costs = one_corpus(given.corpora, name, installed("sklearn"))
        rows.append(row)
        costs += its_costs
        if len(rows) == 1:
            print_header("corpus", *row)
        print_row(name, *cells(row))
        if len(rows) == len(set(names).difference(OTHER_JOBS)):
            print_row(
                "**mean**", *cells({column: fmean(r[column] for r in rows) for column in row})
            )
    print()
    print_header(
        "tuning",
        "terms",
        "its own estimate",
        "macro F1",
        "CPU s",
        "in fits of SVM, words",
        "in fits of SVM, both",
        "peak MB",
        "file MB",
    )
    for cost in costs:
        print_row(*cost)
    print()
    if "sms" in names:
        flipped_labels(given.corpora)
    if files := sorted(given.corpora.glob("as-published/rt-polarity.*")):
        wang_and_manning(files)


if __name__ == "__main__":
    main()
