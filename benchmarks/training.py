"""What `train` costs, and how quickly its model predicts, beside an earlier commit."""

import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import common
from common import in_a_new_process, print_header, print_row

TAGGED = {"goemotions", "reuters-tags"}
TRAIN = """
import contextlib, io, runpy, time
with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    with contextlib.suppress(SystemExit):
        runpy.run_module("naivebow", run_name="__main__")
result = time.process_time()
"""
PREDICT = """
import naivebow, time
model = getattr(naivebow, sys.argv[1]).load(sys.argv[2])
texts, result = list(naivebow.read_texts(sys.argv[3])), []
for _ in range(2):
    start = time.process_time()
    model.predict(texts)
    result.append(time.process_time() - start)
"""


def costs(home, folder, name):
    """Seconds to train, bytes, and seconds to predict the test part: at first, and again."""
    train, test = (common.path_of(folder, name, part) for part in ("train", "test"))
    flags, kind = (["--tags"], "TextTagger") if name in TAGGED else ([], "TextClassifier")
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "model.json")
        seconds, _ = in_a_new_process(TRAIN, "train", train, "-o", path, *flags, home=home)
        (first, later), _ = in_a_new_process(PREDICT, kind, path, test, home=home)
        return seconds, path.stat().st_size, first, later


def main():
    parser = common.arguments(__doc__, beside=True)
    parser.add_argument("names", nargs="*", help="default: every corpus in the folder")
    parser.add_argument("--rounds", type=int, default=2, help="keep the best of this many")
    given = parser.parse_intermixed_args()
    if not given.beside:
        sys.exit("name the commit to compare with, as in --beside b83e628")
    homes = common.ROOT, common.checkout(given.beside)
    common.print_versions()
    print_header("corpus", "train, s", "CPU time", "file size", "first speed", "later speed")
    pairs = []
    for name in given.names or common.names_in(given.corpora):
        runs = [[costs(h, given.corpora, name) for h in homes] for _ in range(given.rounds)]
        pairs.append([list(map(min, zip(*side))) for side in zip(*runs)])
        print_row(name, f"{pairs[-1][0][0]:.1f}", *cells(ratios(*pairs[-1])))
    totals = [list(map(sum, zip(*side))) for side in zip(*pairs)]
    print_row("**all together**", f"{totals[0][0]:.1f}", *cells(ratios(*totals)))
    each = [ratios(*pair) for pair in pairs]
    print_row("**geometric mean**", "", *cells(map(geometric_mean, zip(*each))))


def ratios(ours, theirs):
    """For a cost, less than 1 is better. For a speed, more is."""
    return ours[0] / theirs[0], ours[1] / theirs[1], theirs[2] / ours[2], theirs[3] / ours[3]


def cells(numbers):
    return [f"{number:.2f}" for number in numbers]


if __name__ == "__main__":
    main()
