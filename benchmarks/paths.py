"""Each path through the library, on short texts and long, with 2 classes and with 150.

A cell is our speed as a multiple of scikit-learn's, or of an earlier commit's.
"""

import warnings
from functools import partial

import common
from common import print_header, print_row, timed
from speed import OurPipeline, agreement, corpus, of_release, peak_megabytes, pipeline

import naivebow

CORPORA = "sms", "rt-polarity", "emotion", "20news", "reuters", "banking77", "cards", "150 classes"
FOLDS = 10


def labels(make, train, texts):
    return make().fit(*train).predict(texts)


def probabilities(make, train, texts):
    return make().fit(*train).predict_proba(texts)


def our_folds(package, train, _):
    return package.cross_validate(package.TextClassifier(), *train, folds=FOLDS).predictions


def their_folds(train, _):
    """The texts are counted only once, which is the quickest way, and leaks their vocabulary."""
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    (_, vectorizer), (_, bayes) = pipeline().steps
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    return cross_val_predict(bayes, vectorizer.fit_transform(train[0]), train[1], cv=folds)


def classifier(work, **settings):
    return lambda package, *data: work(partial(package.TextClassifier, **settings), *data)


def classes(vectorizer):
    return lambda package, *data: labels(partial(OurPipeline, vectorizer, package), *data)


WITH_COUNTS = partial(labels, pipeline)
WITH_TFIDF = partial(labels, partial(pipeline, "TfidfVectorizer"))
PATHS = {
    "labels": (classifier(labels), WITH_COUNTS),
    "probabilities": (classifier(probabilities), partial(probabilities, pipeline)),
    "TF-IDF": (classifier(labels, weighting="tfidf"), WITH_TFIDF),
    "`cross_validate`": (our_folds, their_folds),
    "the classes, counts": (classes("CountVectorizer"), WITH_COUNTS),
    "the classes, TF-IDF": (classes("TfidfVectorizer"), WITH_TFIDF),
}


def answers(result):
    """Labels, or for probabilities the position of each row's largest."""
    return [x if isinstance(x, str) else list(x).index(max(x)) for x in result]


def cell(path, data, given):
    work, peer = PATHS[path]
    ours, theirs = partial(work, naivebow, *data), partial(peer, *data)
    if given.release:
        theirs = of_release(lambda package: partial(work, package, *data), given.release)
    if agreement(answers(ours()), answers(theirs())) < 0.5:
        raise SystemExit(f"{path}: most answers differ, so the times mean nothing")
    if given.memory:
        return float(peak_megabytes(ours)) / float(peak_megabytes(theirs))
    runs = [(timed(ours)[0], timed(theirs)[0]) for _ in range(given.rounds)]
    our_time, their_time = map(min, zip(*runs))
    return their_time / our_time


def main():
    parser = common.arguments(__doc__, beside=True)
    parser.add_argument("names", nargs="*", default=CORPORA, help="default: eight corpora")
    parser.add_argument("--rounds", type=int, default=5, help="keep the best of this many")
    parser.add_argument("--memory", action="store_true", help="give ratios of peak memory")
    parser.add_argument("--only", default="", metavar="TEXT", help="the paths with this in them")
    given = parser.parse_intermixed_args()
    given.release = given.beside and common.Release(given.beside)
    warnings.simplefilter("ignore")  # Some classes are smaller than the number of folds.
    common.print_versions()
    paths = [path for path in PATHS if given.only in path]
    print_header("corpus", "classes", *paths)
    for name in given.names:
        data = corpus(given.corpora, name)
        ratios = [f"{cell(path, data, given):.2f}" for path in paths]
        print_row(name, len(set(data[0][1])), *ratios)


if __name__ == "__main__":
    main()
