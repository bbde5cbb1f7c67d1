"""Time and peak memory, as ratios to scikit-learn, river and NLTK in the same run."""

import os
import pickle
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import chain, repeat
from multiprocessing import get_context
from pathlib import Path

import common
import made_up
from common import installed, print_header, print_row, timed

import naivebow
from naivebow import TextClassifier, fit_parallel, tokenize

for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
    os.environ[variable] = "1"  # One core for everyone.

SKLEARN_TOKENS = r"(?u)\b\w\w+\b"
MADE_UP = {
    "sms with emoji": ("sms", made_up.with_emoji),
    "German-like": ("rt-polarity", made_up.german_like),
    "Thai-like": ("thucnews", made_up.thai_like),
}
load = cache(common.load)


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f}"


def agreement(ours, theirs):
    return sum(a == b for a, b in zip(ours, theirs)) / len(ours)


def of_release(work, release):
    with release as package:
        prepared = work(package)

    def run():
        with release:
            return prepared()

    return run


def race(title, work, peer, given, rounds, clock=time.process_time, memory=True):
    """Print a row. The two take turns, so that a busy moment on the machine hits both.

    `work` makes our side from a package, and `peer` makes the other, unless that is a release.
    """
    if given.only not in title:
        return
    ours, theirs = work(naivebow), of_release(work, given.release) if given.release else peer()
    runs = [(timed(ours, clock), timed(theirs, clock)) for _ in range(rounds)]
    our_time, their_time = (min(run[side][0] for run in runs) for side in (0, 1))
    same = agreement(runs[0][0][1], runs[0][1][1])
    if same < 0.5 and "1,000" not in title:  # Random classes are a toss-up for any tokens.
        sys.exit(f"{title}: only {same:.0%} of the answers agree, so the times mean nothing")
    times = f"{our_time:.3f}", f"{their_time:.3f}", f"**{their_time / our_time:.2f}x**"
    peaks = [
        peak_megabytes(side) if memory and not given.no_memory else "" for side in (ours, theirs)
    ]
    print_row(title, *times, *peaks, f"{same:.1%}")


def pipeline(vectorizer="CountVectorizer", bayes="MultinomialNB", **options):
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text
    from sklearn.pipeline import make_pipeline

    return make_pipeline(getattr(text, vectorizer)(**options), getattr(naive_bayes, bayes)())


class OurPipeline:
    def __init__(self, vectorizer, package):
        self.vectorizer, self.bayes = getattr(package, vectorizer)(), package.MultinomialNB()

    def fit(self, texts, labels):
        self.bayes.fit(self.vectorizer.fit_transform(texts), labels)
        return self

    def predict(self, texts):
        return self.bayes.predict(self.vectorizer.transform(texts))


@cache
def corpus(folder, name):
    """(texts, labels) to fit, and texts to predict."""
    if name in MADE_UP:
        source, rewrite = MADE_UP[name]
        (texts, labels), test = corpus(folder, source)
        return (rewrite(texts), labels), rewrite(test)
    if name == "1,000 classes":
        (texts, _), test = corpus(folder, "20news")
        return (texts[:4000], random.Random(0).choices(range(1000), k=4000)), test[:500]
    if name == "150 classes":
        (texts, labels), test = corpus(folder, "banking77")
        return (texts, made_up.split_classes(texts, labels, 150)), test
    return load(folder, name, "train"), load(folder, name, "test")[0]


def fit_and_predict(make, folder, name):
    train, texts = corpus(folder, name)
    return lambda: list(make().fit(*train).predict(texts))


def against_scikit_learn(given):
    folder, rounds = given.corpora, given.rounds

    def text(**settings):
        return lambda package: package.TextClassifier(**settings)

    def both(name, title="", ours=None, theirs=pipeline, rounds=rounds):
        def work(package):
            return fit_and_predict(partial(ours or text(), package), folder, name)

        peer = partial(fit_and_predict, theirs, folder, name)
        race(f"{name}, {title}" if title else name, work, peer, given, rounds)

    characters = partial(pipeline, analyzer="char", ngram_range=(1, 2))
    whole_words = partial(pipeline, token_pattern="[\\w\u0900-\u0963]+")
    tfidf, many = partial(pipeline, "TfidfVectorizer"), 4 * rounds
    both("20news")
    for name in "sms", "sms with emoji", "German-like", "banking77":
        both(name, rounds=many)
    both("trec-hindi", theirs=whole_words, rounds=many)
    both("thucnews", theirs=characters, rounds=2 * rounds)
    both("Thai-like", theirs=characters, rounds=2 * rounds)
    both("languages", rounds=2 * rounds)
    both("1,000 classes", rounds=2)
    for variant in "Bernoulli", "complement":
        peer = partial(pipeline, bayes=f"{variant.title()}NB")
        both("20news", variant, text(variant=variant.lower()), peer)
    both("20news", "TF-IDF", text(weighting="tfidf"), tfidf)
    both("20news", "bigrams", text(ngram_range=(1, 2)), partial(pipeline, ngram_range=(1, 2)), 2)
    both("20news", "scikit-learn's tokens", text(token_pattern=SKLEARN_TOKENS))
    both("sms", "scikit-learn's tokens", text(token_pattern=SKLEARN_TOKENS), rounds=many)
    for name, peer in ("CountVectorizer", pipeline), ("TfidfVectorizer", tfidf):
        ours = partial(OurPipeline, name)
        both("20news", f"`{name}` + `MultinomialNB`", ours, peer)
    serving(given)


def serving(given):
    train, (texts, _) = load(given.corpora, "sms", "train"), load(given.corpora, "sms", "test")

    def calls(model):
        model.fit(*train)
        return lambda: [model.predict([text])[0] for text in texts]

    sides = lambda package: calls(package.TextClassifier()), lambda: calls(pipeline())
    race("sms, one text per call", *sides, given, 4 * given.rounds, memory=False)

    def run(program, folder):
        command = [sys.executable, "-c", f"{program}.predict(['free prize'])[0])"]
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # Both run compiled, as installed.
        return subprocess.check_output(command, cwd=folder, text=True, env=env).split()

    def ours(package):
        path = os.path.join(tempfile.mkdtemp(dir=home), "m.json")
        package.TextClassifier().fit(*train).save(path)
        program = f"import naivebow; print(naivebow.TextClassifier.load({path!r})"
        return partial(run, program, Path(package.__file__).parent.parent)

    def theirs():
        Path(home, "m.pickle").write_bytes(pickle.dumps(pipeline().fit(*train)))
        return partial(run, "import pickle; print(pickle.load(open('m.pickle', 'rb'))", home)

    with tempfile.TemporaryDirectory() as home:
        title = "sms, new process: import, load, predict"
        race(title, ours, theirs, given, 2 * given.rounds, time.perf_counter, memory=False)


def against_river(given):
    from river import feature_extraction, naive_bayes

    def ours(package, texts, labels):
        model = package.TextClassifier()
        steps = zip(texts, labels, texts[1:])
        return [model.partial_fit([text], [label]).predict([new])[0] for text, label, new in steps]

    def theirs(texts, labels):
        bag, model, answers = feature_extraction.BagOfWords(), naive_bayes.MultinomialNB(), []
        bags = list(map(bag.transform_one, texts))
        for words, label, new in zip(bags, labels, bags[1:]):
            model.learn_one(words, label)
            answers.append(model.predict_one(new))
        return answers

    def row(name, size):
        data = [column[:size] for column in load(given.corpora, name, "train")]
        sides = lambda package: partial(ours, package, *data), lambda: partial(theirs, *data)
        title = f"{name}, learn one and predict the next (river)"
        race(title, *sides, given, given.rounds, memory=False)

    row("sms", None)
    row("20news", 1000)


def against_nltk(given):
    from nltk import NaiveBayesClassifier

    class Nltk:
        def fit(self, texts, labels):
            self.model = NaiveBayesClassifier.train(zip(map(self.features, texts), labels))
            return self

        def predict(self, texts):
            return self.model.classify_many(map(self.features, texts))

        def features(self, text):
            return dict.fromkeys(analyze(text), True)

    def ours(package):
        return fit_and_predict(package.TextClassifier, given.corpora, "sms")

    analyze, peer = TextClassifier().analyze, partial(fit_and_predict, Nltk, given.corpora, "sms")
    race("sms, fit + predict (NLTK)", ours, peer, given, given.rounds)


def growth(folder, rounds):
    texts, labels = load(folder, "20news", "train")

    def stream(times):
        fresh = (text + " " for text in chain(*repeat(texts, times)))  # Copies, as a file gives.
        return TextClassifier().fit(fresh, chain(*repeat(labels, times)))

    once, ten = (min(timed(partial(stream, n))[0] for _ in range(rounds)) for n in (1, 10))
    peaks = [peak_megabytes(partial(stream, n)) for n in (1, 10)]
    print(f"\n20news from a generator, ten times over: {ten / once:.1f}x the time; ", end="")
    print(f"peak {peaks[0]} MB once, {peaks[1]} MB ten times")

    def in_parallel():
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            return fit_parallel(TextClassifier(), [(texts * 5, labels * 5)] * 2, pool)

    work = in_parallel, lambda: TextClassifier().fit(texts * 10, labels * 10)
    runs = [[timed(w, time.perf_counter) for w in work] for _ in range(rounds)]
    if len({model.to_json() for _, model in runs[0]}) != 1:
        sys.exit("two processes learned another model than one")
    two, one = (min(run[side][0] for run in runs) for side in (0, 1))
    print(f"ten times 20news, two processes against one: {one / two:.2f}x")

    model = TextClassifier().fit(texts, [i % 1000 for i in range(len(texts))])
    words = tokenize(" ".join(texts[:50]))
    documents = [" ".join(words[:length]) for length in (100, 1000)]
    times = [min(timed(partial(model.predict, [d]))[0] for _ in range(rounds)) for d in documents]
    peak = peak_megabytes(partial(model.predict, texts[:20]))
    print(
        f"1,000 classes: {1000 * times[0]:.0f} ms for 100 words, {1000 * times[1]:.0f} ms for ",
        end="",
    )
    print(f"1,000; predicting adds {peak} MB")
    print(f"the 20news model file: {len(stream(1).to_json().encode()) / 1e6:.1f} MB", end="")
    if installed("sklearn"):
        size = len(pickle.dumps(pipeline().fit(texts, labels)))
        print(f"; scikit-learn's pickle: {size / 1e6:.1f} MB", end="")
    print()


def main():
    parser = common.arguments(__doc__, beside=True)
    parser.add_argument("--rounds", type=int, default=5, help="keep the best of this many")
    parser.add_argument("--no-memory", action="store_true", help="skip the slow memory columns")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the rows with this in their name"
    )
    given = parser.parse_args()
    given.release = given.beside and common.Release(given.beside)
    common.print_versions()
    print_header("work", "ours, s", "peer, s", "speed", "ours, MB", "peer, MB", "same answers")
    peers = {"sklearn": against_scikit_learn, "river": against_river, "nltk": against_nltk}
    for module, compare in peers.items():
        if installed(module):
            compare(given)
        else:
            print(f"{module} is not installed, so its rows are left out", file=sys.stderr)
    if not given.only and not given.release:
        growth(given.corpora, min(given.rounds, 3))


if __name__ == "__main__":
    main()
