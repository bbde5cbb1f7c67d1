"""The commands, and a tuned model's first and later calls, each in a new process.

A figure is CPU seconds, or with --beside our speed as a multiple of an earlier commit's.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import common
from common import in_a_new_process, print_header, print_row

CORPORA = "sms", "20news", "banking77"
COMMAND = """
import contextlib, os, time
from naivebow.tools.cli.main import main
with open(os.devnull, "w") as nowhere:
    with contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere):
        assert main(sys.argv[1:]) == 0
result = time.process_time()
"""
CALLS = """
import naivebow, time
model, texts = naivebow.TextClassifier.load(sys.argv[1]), list(naivebow.read_texts(sys.argv[2]))
result = []
for _ in range(2):
    start = time.process_time()
    for text in texts[:1000]:
        model.classify(text)
    result.append(time.process_time() - start)
"""


def costs(home, folder, name):
    """For each piece of work, its seconds and its peak memory."""
    train, test = (common.path_of(folder, name, part) for part in ("train", "test"))
    with TemporaryDirectory() as scratch:
        model, small = Path(scratch, "model.json"), Path(scratch, "small.json.gz")
        commands = {
            "`train`": ["train", train, "-o", model],
            "`predict`": ["predict", model, test],
            "`predict -o`": ["predict", model, test, "-o", Path(scratch, "labelled.csv")],
            "`evaluate`": ["evaluate", model, test],
            "`suspects`": ["suspects", train],
            "`compact`": ["compact", model, "-o", small, "--max-bytes", "200KB"],
        }
        found = {
            title: in_a_new_process(COMMAND, *arguments, home=home)
            for title, arguments in commands.items()
        }
        (first, later), peak = in_a_new_process(CALLS, model, test, home=home)
    return {**found, "1,000 first calls": (first, peak), "the same again": (later, peak)}


def main():
    parser = common.arguments(__doc__, beside=True)
    parser.add_argument("names", nargs="*", default=CORPORA, help="default: three corpora")
    parser.add_argument("--rounds", type=int, default=3, help="keep the best of this many")
    given = parser.parse_intermixed_args()
    homes = [common.ROOT, *([common.checkout(given.beside)] if given.beside else [])]
    common.print_versions()
    for name in given.names:
        runs = [[costs(home, given.corpora, name) for home in homes] for _ in range(given.rounds)]
        if name == given.names[0]:
            print_header("corpus", *runs[0][0])
        best = [[min(run[title] for run in side) for title in side[0]] for side in zip(*runs)]
        if given.beside:
            pairs = list(zip(*best))
            print_row(name, *(f"{theirs / ours:.2f}" for (ours, _), (theirs, _) in pairs))
            peaks = [f"{ours / theirs:.2f}" if ours else "" for (_, ours), (_, theirs) in pairs]
            print_row("its peak memory", *peaks)
        else:
            print_row(name, *(f"{seconds:.2f}" for seconds, _ in best[0]))


if __name__ == "__main__":
    main()
