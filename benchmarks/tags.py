"""Several tags on one text: accuracy and training time, beside one linear SVM for each tag."""

import common
import made_up
from common import in_a_new_process, installed, load, megabytes, print_header, print_row, timed

from naivebow import TextClassifier, TextTagger, evaluate

FIT = """
import common, made_up, naivebow
train = made_up.tagged()
result, _ = common.timed(lambda: naivebow.TextTagger().fit(*train))
"""


class Peer:
    """TF-IDF and `LinearSVC`, with a threshold that is chosen on a fifth of the texts."""

    def fit(self, texts, tag_lists):
        import numpy
        from sklearn.metrics import f1_score

        held = range(0, len(texts), 5)
        others = [i for i in range(len(texts)) if i % 5]
        self.fit_once([texts[i] for i in others], [tag_lists[i] for i in others])
        scores = self.model.decision_function([texts[i] for i in held]).ravel()
        wanted = self.table([tag_lists[i] for i in held]).ravel()
        thresholds = numpy.arange(-1, 0.5, 0.05)
        self.threshold = max(thresholds, key=lambda at: f1_score(wanted, scores > at))
        return self.fit_once(texts, tag_lists)

    def fit_once(self, texts, tag_lists):
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.multiclass import OneVsRestClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        self.tags = sorted(set().union(*tag_lists))
        terms = TextClassifier(ngram_range=(1, 2), punctuation=True).analyze
        vectorizer = TfidfVectorizer(analyzer=terms, sublinear_tf=True)
        self.model = make_pipeline(vectorizer, OneVsRestClassifier(LinearSVC(random_state=0)))
        self.model.fit(texts, self.table(tag_lists))
        return self

    def table(self, tag_lists):
        import numpy

        return numpy.array([[tag in own for tag in self.tags] for own in map(set, tag_lists)])

    def figures(self, texts, tag_lists):
        """Micro F1, macro F1 and precision at 1."""
        from sklearn.metrics import f1_score

        scores, wanted = self.model.decision_function(texts), self.table(tag_lists)
        given = scores > self.threshold
        firsts = [row[best] for row, best in zip(wanted, scores.argmax(axis=1)) if row.any()]
        f1s = [f1_score(wanted, given, average=kind) for kind in ("micro", "macro")]
        return *f1s, sum(firsts) / len(firsts)


def print_accuracy(name, figures, seconds):
    print_row(name, *(f"{100 * figure:.1f}" for figure in figures), f"{seconds:.1f}")


def accuracy(folder, name):
    train, test = (load(folder, name, part, tags=True) for part in ("train", "test"))
    print_header(name, "micro F1", "macro F1", "precision at 1", "training, s")
    seconds, tagger = timed(lambda: TextTagger().fit(*train))
    report = evaluate(tagger, *test)
    figures = report.micro_f1, report.macro_f1, report.precision_at_1
    print_accuracy("`TextTagger`", figures, seconds)
    if installed("sklearn"):
        seconds, peer = timed(lambda: Peer().fit(*train))
        print_accuracy("SVM", peer.figures(*test), seconds)


def many_tags():
    seconds, peak = in_a_new_process(FIT)
    print(f"700 tags on 12,000 texts: {seconds:.0f} s, in {megabytes(peak)} MB")
    if installed("sklearn"):
        train = made_up.tagged()
        for name, fit in ("with its threshold", Peer().fit), ("one fit alone", Peer().fit_once):
            theirs, _ = timed(lambda fit=fit: fit(*train))
            print(f"the SVM, {name}: {theirs:.0f} s; ours is {seconds / theirs:.1f} times that")


def main():
    folder = common.arguments(__doc__).parse_args().corpora
    common.print_versions()
    for name in "goemotions", "reuters-tags":
        accuracy(folder, name)
        print()
    many_tags()


if __name__ == "__main__":
    main()
