"""Does the report of `tune` hold for new rows, where the training rows repeat one another?"""

from functools import partial
from statistics import fmean

import common
import made_up
from common import load, print_header, print_row

from naivebow import evaluate, tune

RUNS = 5
TEMPLATED = {
    "one shop to a label, 2% stray labels": partial(made_up.payments, shops=6, stray=0.02),
    "five shops to a label, 15% stray": partial(made_up.payments, shops=30, stray=0.15),
    "60 shops, a few with most of the rows": partial(made_up.payments, shops=60, skew=1),
    "addresses on six hosts": made_up.addresses,
}


def judged(train, test):
    model = tune(*train)
    report = evaluate(model, *test)
    gap = abs(model.tuning_.accuracy - report.accuracy)
    return model.tuning_.accuracy, report.accuracy, gap, report.calibration_error


def print_means(name, runs):
    print_row(name, *(f"{fmean(column):.2f}" for column in zip(*runs)))


def main():
    folder = common.arguments(__doc__).parse_args().corpora
    common.print_versions()
    print_header("rows", "the report says", "new rows get", "gap", "calibration error")
    for name, make in TEMPLATED.items():
        new_rows = make(2000, seed=RUNS)
        print_means(name, [judged(make(600, seed), new_rows) for seed in range(RUNS)])
    for name in "rt-polarity", "waimai":
        (texts, labels), test = load(folder, name, "train"), load(folder, name, "test")
        parts = [slice(200 * run, 200 * run + 200) for run in range(RUNS)]
        copies = [made_up.near_copies(texts[part], labels[part], times=5) for part in parts]
        print_means(f"200 texts of {name}, five times each", [judged(c, test) for c in copies])


if __name__ == "__main__":
    main()
