"""A tuned model that goes on learning, and `train` on a very large file."""

import copy
import itertools
import random
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import common
from common import SEVEN, in_a_new_process, load, megabytes, print_header, print_row

from naivebow import TextClassifier, tune

SIZES = 30, 100, 300
TRAIN = """
import common, contextlib, naivebow.tools.cli.main as cli
with contextlib.redirect_stdout(open(sys.argv[2] + ".log", "w")):
    result, _ = common.timed(lambda: cli.main(["train", sys.argv[1], "-o", sys.argv[2]]))
"""


def taught_the_rest(train, test):
    """Accuracy when tuned on half, and after learning the other half class by class."""
    rows = list(zip(*train))
    model = tune(*zip(*rows[: len(rows) // 2]))
    before, rest = model.score(*test), sorted(rows[len(rows) // 2 :], key=lambda row: row[1])
    for _, own in itertools.groupby(rest, key=lambda row: row[1]):
        model.partial_fit(*zip(*own))
    return before, model.score(*test)


def put_right(train):
    """Of 100 texts that were tuned with a wrong label, the share that are right once corrected."""
    (texts, labels), chance, classes = train, random.Random(0), sorted(set(train[1]))
    wrong = {
        i: chance.choice([c for c in classes if c != labels[i]])
        for i in chance.sample(range(len(texts)), 100)
    }
    model = tune(texts, [wrong.get(i, label) for i, label in enumerate(labels)])
    own = [texts[i] for i in wrong], [labels[i] for i in wrong]
    return model.unlearn(own[0], wrong.values()).partial_fit(*own).score(*own)


def lead_over_plain(model, rows, test):
    return model.score(*test) - TextClassifier().fit(*zip(*rows)).score(*test)


def outgrown(train, test, size):
    """The lead of a model that was tuned on a few texts, and then taught up to 4,000."""
    rows = list(zip(*train))[:4000]
    model = tune(*zip(*rows[:size])).partial_fit(*zip(*rows[size:]))
    return lead_over_plain(model, rows, test)


def new_label(train, test):
    """The second largest class comes later: the lead, its recall, and what it takes of the rest."""
    rows = list(zip(*train))
    [_, (late, _)] = Counter(label for _, label in rows).most_common(2)
    model = tune(*zip(*(row for row in rows if row[1] != late)))
    model.partial_fit(*zip(*(row for row in rows if row[1] == late)))
    answers = list(zip(model.predict(test[0]), test[1]))
    recall = fmean(answer == late for answer, label in answers if label == late)
    taken = fmean(answer == late for answer, label in answers if label != late)
    return lead_over_plain(model, rows, test), recall, taken


def mended(train, test):
    """Of 100 mistakes on texts that were not in training, the share that ten lessons mend."""
    model, seen = tune(*train), set(train[0])
    rows = zip(*test, model.predict(test[0]))
    mistakes = {t: c for t, c, answer in rows if c != answer and t not in seen}
    chosen = random.Random(0).sample(sorted(mistakes.items()), min(100, len(mistakes)))
    return fmean(
        copy.copy(model).partial_fit([text] * 10, [label] * 10).predict([text])[0] == label
        for text, label in chosen
    )


def one_label_first(train, test):
    """The lead of a model that was tuned on one label, and then taught the others.

    In the second figure, it was tuned with ten texts of the others too.
    """
    rows, leads = list(zip(*train)), []
    for first in sorted(set(train[1])):
        own, others = [r for r in rows if r[1] == first], [r for r in rows if r[1] != first]
        models = (tune(*zip(*own, *others[:n])).partial_fit(*zip(*others[n:])) for n in (0, 10))
        leads.append([lead_over_plain(model, rows, test) for model in models])
    return list(map(fmean, zip(*leads)))


def joined(train, test):
    """What joining labels loses beside renaming the answers: the mean, and the worst."""
    model, losses = tune(*train), []
    classes, answers = list(model.classes_), model.predict(test[0])
    k = len(classes)
    for size in sorted({2, max(k // 4, 2), k // 2, 3 * k // 4, k - 1}):
        first, *others = random.Random(size).sample(classes, size)
        names = dict.fromkeys(others, first)
        right = [names.get(label, label) for label in test[1]]
        renamed = fmean(names.get(answer, answer) == r for answer, r in zip(answers, right))
        at_once, one_by_one = copy.copy(model).relabel(names), copy.copy(model)
        for old in others:
            one_by_one.relabel({old: first})
        losses += [renamed - each.score(test[0], right) for each in (at_once, one_by_one)]
    return fmean(losses), max(losses)


def table(header, names, folder, figures):
    print_header("corpus", *header)
    rows = []
    for name in names:
        rows.append(figures(load(folder, name, "train"), load(folder, name, "test")))
        print_row(name, *(f"{100 * share:.1f}" for share in rows[-1]))
    print_row("**mean**", *(f"{100 * fmean(column):.1f}" for column in zip(*rows)))
    print()


def write_made_up(path, size):
    """Texts of 20 words in ten classes, sorted by label. The words follow Zipf's law."""
    chance, ranks = random.Random(0), range(1, 200_001)
    weights = list(itertools.accumulate(1 / rank for rank in ranks))
    with path.open("w") as file:
        for n in range(size):
            label, words = 10 * n // size, chance.choices(ranks, cum_weights=weights, k=20)
            own = [word + 50 + 7 * label for word in words[:4]]
            print(
                f"c{label}", " ".join(f"w{word}" for word in own + words[4:]), sep="\t", file=file
            )


def large_files():
    print_header("texts", "CPU s", "peak MB")
    for size in 100_000, 1_000_000:
        with TemporaryDirectory() as folder:
            write_made_up(Path(folder, "data.tsv"), size)
            seconds, peak = in_a_new_process(
                TRAIN, Path(folder, "data.tsv"), Path(folder, "m.json")
            )
        print_row(f"{size:,}", f"{seconds:.0f}", megabytes(peak))


def main():
    folder = common.arguments(__doc__).parse_args().corpora
    common.print_versions()
    header = "tuned on half", "taught the rest", "wrong labels put right"
    table(header, SEVEN, folder, lambda *both: [*taught_the_rest(*both), put_right(both[0])])
    header, names = [f"tuned on {size}" for size in SIZES], [*SEVEN, "banking77"]
    table(header, names, folder, lambda *both: [outgrown(*both, size) for size in SIZES])
    names = [name for name in names if len(set(load(folder, name, "train")[1])) > 3]
    table(["lead over plain", "its recall", "the others' texts taken"], names, folder, new_label)
    table(["mistakes mended"], ["cards"], folder, lambda *both: [mended(*both)])
    header = "one label first", "with ten of the other"
    table(header, ["rt-polarity", "sms", "waimai"], folder, one_label_first)
    table(["mean loss", "worst loss"], ["thucnews", "banking77", "trec"], folder, joined)
    large_files()


if __name__ == "__main__":
    main()
