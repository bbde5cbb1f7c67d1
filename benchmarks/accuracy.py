"""Accuracy and calibration on each corpus's test part, beside scikit-learn and a linear SVM."""

import random
from statistics import fmean

import common
from common import installed, load, print_header, print_row, timed

from naivebow import (
    TextClassifier,
    cross_validate,
    evaluate,
    measure,
    read_examples,
    suspect_labels,
    tune,
)
from naivebow.evaluation.tuning import SUSPECT_SETTINGS


def peers(train, test):
    """scikit-learn's defaults, the seconds that they take to fit, and the SVM."""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    default = make_pipeline(CountVectorizer(), MultinomialNB())
    seconds = min(timed(lambda: default.fit(*train))[0] for _ in range(3))
    report = measure(test[1], default.predict(test[0]), default.predict_proba(test[0]).max(axis=1))
    terms = TextClassifier(ngram_range=(1, 2), punctuation=True).analyze
    svm = make_pipeline(
        TfidfVectorizer(analyzer=terms, sublinear_tf=True), LinearSVC(random_state=0)
    )
    return report, seconds, svm.fit(*train).score(*test)


def one_corpus(folder, name, with_peers):
    """Each column's value, and a note on the tuning."""
    train, test = load(folder, name, "train"), load(folder, name, "test")
    default = evaluate(TextClassifier().fit(*train), *test)
    seconds, model = timed(lambda: tune(*train))
    tuned = evaluate(model, *test)
    row = {"default": default.accuracy, "tuned": tuned.accuracy}
    errors = {"error, default": default.calibration_error, "error, tuned": tuned.calibration_error}
    cost = f"{seconds:.0f} s"
    if with_peers:
        theirs, their_seconds, svm = peers(train, test)
        row = {"scikit-learn": theirs.accuracy, **row, "SVM": svm}
        errors = {"error, scikit-learn": theirs.calibration_error, **errors}
        cost += f", {seconds / their_seconds:.0f} scikit-learn fits"
    chosen = " ".join(f"{k}={v}" for k, v in model.tuning_.trials[0].params.items())
    return {**row, **errors}, f"{name}: tuned in {cost}; {chosen}"


def cells(row):
    return [f"{x:.3f}" if "error" in column else f"{100 * x:.1f}" for column, x in row.items()]


def flipped_labels(folder):
    texts, labels = load(folder, "sms", "train")
    flipped = set(random.Random(0).sample(range(len(texts)), len(texts) // 20))
    for position in flipped:
        labels[position] = {"ham": "spam", "spam": "ham"}[labels[position]]
    top = suspect_labels(TextClassifier(**SUSPECT_SETTINGS), texts, labels)[: len(flipped)]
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
    found = sorted(path.name.split(".")[0] for path in given.corpora.glob("*.train.jsonl.gz"))
    names, rows, notes = given.names or found, [], []
    if not names:
        parser.error(f"no corpus in {given.corpora}")
    common.print_versions()
    for name in names:
        row, note = one_corpus(given.corpora, name, installed("sklearn"))
        if not rows:
            print_header("corpus", *row)
        print_row(name, *cells(row))
        rows.append(row)
        notes.append(note)
    print_row(
        "**mean**", *cells({column: fmean(row[column] for row in rows) for column in rows[0]})
    )
    print("", *notes, "", sep="\n")
    if "sms" in names:
        flipped_labels(given.corpora)
    if files := sorted(given.corpora.glob("as-published/rt-polarity.*")):
        wang_and_manning(files)


if __name__ == "__main__":
    main()
