"""A tuned model that goes on learning, and `train` on a very large file."""

import itertools
import random
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import common
from common import SEVEN, in_a_new_process, load, megabytes, print_header, print_row

from naivebow import tune

TRAIN = """
import common, contextlib, naivebow.cli.main as cli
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
    print_header("corpus", "tuned on half", "taught the rest", "wrong labels put right")
    rows = []
    for name in SEVEN:
        train, test = load(folder, name, "train"), load(folder, name, "test")
        rows.append([*taught_the_rest(train, test), put_right(train)])
        print_row(name, *(f"{100 * share:.1f}" for share in rows[-1]))
    print_row("**mean**", *(f"{100 * fmean(column):.1f}" for column in zip(*rows)))
    print()
    large_files()


if __name__ == "__main__":
    main()
