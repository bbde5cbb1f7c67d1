"""Accuracy from a few labels and a pool of unlabelled texts, beside an SVM and self-training."""

import random
import warnings
from statistics import fmean

import common
from common import installed, load, print_header, print_row, timed

from naivebow import TextClassifier, tokenize, tune

LABELS = {
    "20news": 200,
    "rt-polarity": 100,
    "sms": 100,
    "thucnews": 100,
    "trec": 100,
    "trec-hindi": 100,
    "waimai": 100,
    "banking77": 385,
}
SEEDS = 0, 1, 2


def peers(train, kept, test):
    """Both get the TF-IDF of all the texts, and only the kept labels."""
    import numpy
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.semi_supervised import SelfTrainingClassifier
    from sklearn.svm import LinearSVC

    vectorizer = TfidfVectorizer(analyzer=tokenize, sublinear_tf=True, min_df=2)
    x, x_test = vectorizer.fit_transform(train[0]), vectorizer.transform(test[0])
    number = {label: n for n, label in enumerate(sorted({*train[1], *test[1]}))}
    y, y_test = numpy.full(len(train[1]), -1), [number[label] for label in test[1]]
    y[kept] = [number[train[1][i]] for i in kept]
    logistic = LogisticRegression(class_weight="balanced")  # Or one class swallows the others.
    self_training = SelfTrainingClassifier(logistic).fit(x, y)
    svm = LinearSVC(random_state=0).fit(x[kept], y[kept])
    return {"self-training": self_training.score(x_test, y_test), "SVM": svm.score(x_test, y_test)}


def one_draw(train, test, n, seed):
    """Each column's accuracy, the seconds that `tune` took with the pool, and whether it won."""
    kept = random.Random(seed).sample(range(len(train[0])), n)
    few = [train[0][i] for i in kept], [train[1][i] for i in kept]
    pool = [train[0][i] for i in sorted(set(range(len(train[0]))).difference(kept))]
    row = peers(train, kept, test) if installed("sklearn") else {}
    row["default"] = TextClassifier().fit(*few).score(*test)
    row["tuned"] = tune(*few).score(*test)
    seconds, model = timed(lambda: tune(*few, unlabelled=pool))
    row["with the pool"] = model.score(*test)
    return row, seconds, "unlabelled" in model.tuning_.trials[0].params


def means(rows):
    return {column: fmean(row[column] for row in rows) for column in rows[0]}


def cells(row):
    return [f"{100 * accuracy:.1f}" for accuracy in row.values()]


def table(folder, sizes, plain_seconds):
    rows = []
    for name, n in sizes.items():
        train, test = load(folder, name, "train"), load(folder, name, "test")
        draws, seconds, wins = zip(*(one_draw(train, test, n, seed) for seed in SEEDS))
        rows.append(means(draws))
        if len(rows) == 1:
            print_header("corpus", "labels", *rows[0], "the pool won", "time")
        time = f"{fmean(seconds) / plain_seconds[name]:.1f}x"
        print_row(name, f"{n:,}", *cells(rows[-1]), f"{sum(wins)} of {len(wins)}", time)
    print_row("**mean**", "", *cells(means(rows)), "", "")


def main():
    parser = common.arguments(__doc__)
    parser.add_argument("names", nargs="*", default=list(LABELS), help="default: the usual eight")
    given = parser.parse_args()
    warnings.simplefilter("ignore")  # Small classes are the point here.
    common.print_versions()
    plain_seconds = {}
    for name in given.names:
        train = load(given.corpora, name, "train")
        plain_seconds[name], _ = timed(lambda train=train: tune(*train))
    for times in 1, 4:
        sizes = {name: times * LABELS.get(name, 100) for name in given.names}
        table(given.corpora, sizes, plain_seconds)
        print()


if __name__ == "__main__":
    main()
