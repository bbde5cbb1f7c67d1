"""What exporting and compacting cost, what writes cost while serving, and mistakes on mail."""

import json
import math
import runpy
import subprocess
import sys
import tarfile
import time
from functools import partial
from itertools import chain, islice
from operator import eq, sub
from pathlib import Path
from tempfile import TemporaryDirectory

import common
from common import in_a_new_process, load, megabytes, print_header, print_row, timed

import naivebow
from naivebow import TextClassifier, evaluate, read_mail, tune

BUDGETS = {"20news": (1_000_000, 300_000), "languages": (600_000,)}
SERVED = {
    "default": {},
    "complement, bigrams": {"variant": "complement", "ngram_range": (1, 2)},
    "Bernoulli": {"variant": "bernoulli"},
    "`max_df=0.5`": {"max_df": 0.5},
}
PREDICT = """
from naivebow import TextClassifier
result = len(TextClassifier.load(sys.argv[1]).predict(json.load(open(sys.argv[2]))))
"""
EXPORTED = "sms", "banking77", "thucnews", "languages"
FROM_THE_PACKAGE = "from naivebow import TextClassifier; model = TextClassifier.load(sys.argv[1])"
FROM_ONE_FILE = "sys.path.insert(0, sys.argv[1]); import router as model"
FIRST_ANSWER = "result = model.classify('free prize').label"
TWO_PASSES = """
import time
texts, result = json.load(open(sys.argv[2])), []
for _ in range(2):
    start = time.process_time()
    for text in texts:
        model.classify(text)
    result.append(time.process_time() - start)
"""


def costs(opening, path, texts, home):
    """A new process's seconds to its first answer, its peak, and the seconds of two passes."""
    first_answer = partial(in_a_new_process, f"{opening}\n{FIRST_ANSWER}", path, home=home)
    seconds, (_, peak) = timed(first_answer, time.perf_counter)
    passes, _ = in_a_new_process(f"{opening}\n{TWO_PASSES}", path, texts, home=home)
    return seconds, peak or math.nan, *passes


def exported(folder, scratch, home):
    """Each cost is a ratio to that of `load` and `classify`, by the package that is in `home`."""
    titles = "to the first answer", "peak memory", "a text, at first", "a text, later"
    print_header("exported model", "MB", "same label", "largest gap", *titles)
    for name in EXPORTED:
        saved, listed = scratch / "model.json", scratch / "texts.json"
        train = [sys.executable, "-m", "naivebow", "train", common.path_of(folder, name, "train")]
        subprocess.run([*train, "-o", saved], cwd=home, check=True, capture_output=True)
        model, texts = TextClassifier.load(saved), load(folder, name, "test")[0]
        source = scratch / name / "router.py"
        source.parent.mkdir()
        source.write_text(model.to_python(), "utf-8")
        listed.write_text(json.dumps(texts[:3000]))
        router = runpy.run_path(str(source))
        same = sum(map(eq, router["predict"](texts), model.predict(texts))) / len(texts)
        both = chain(*router["predict_proba"](texts)), chain(*model.predict_proba(texts))
        gap = max(map(abs, map(sub, *both)))
        sides = (FROM_ONE_FILE, source.parent), (FROM_THE_PACKAGE, saved)
        runs = [[costs(*side, listed, home) for side in sides] for _ in range(5)]
        ours, theirs = (map(min, zip(*side)) for side in zip(*runs))
        ratios = [f"{our / their:.2f}" for our, their in zip(ours, theirs)]
        print_row(name, f"{source.stat().st_size / 1e6:.1f}", f"{same:.2%}", f"{gap:.4f}", *ratios)


def small(folder, scratch):
    print_header("tuned model", "budget", "gzipped bytes", "accuracy", "resident MB")
    for name, budgets in BUDGETS.items():
        model, test = tune(*load(folder, name, "train")), load(folder, name, "test")
        path, texts = scratch / "model.json.gz", scratch / "texts.json"
        texts.write_text(json.dumps(test[0][:300]))
        for budget in None, *budgets:
            each = model.compact(budget) if budget else model
            each.save(path)
            sizes = f"{budget:,}" if budget else "", f"{path.stat().st_size:,}"
            peak = megabytes(in_a_new_process(PREDICT, path, texts)[1])
            print_row(name, *sizes, f"{100 * each.score(*test):.1f}", peak)


def slowdown(package, settings, train, test):
    """The seconds of 1,000 calls with writes between them, and of the same calls alone."""
    model = package.TextClassifier(**settings).fit(*train)

    def serve(writes):
        for i, (text, label) in enumerate(islice(zip(*test), 1000)):
            if writes and i % 50 == 0:
                model.partial_fit([text[:200]], [label])
            model.classify(text)

    serve(False)
    quiet, busy = (min(timed(partial(serve, w))[0] for _ in range(3)) for w in (False, True))
    return busy, quiet


def serving(folder, release):
    print_header("one write in 50 calls", *SERVED)
    for name in "sms", "20news":
        data = load(folder, name, "train"), load(folder, name, "test")
        ours = [slowdown(naivebow, settings, *data) for settings in SERVED.values()]
        print_row(name, *(f"{busy / quiet:.1f}x" for busy, quiet in ours))
        if release:
            with release as package:
                theirs = [slowdown(package, settings, *data) for settings in SERVED.values()]
            speeds = [f"{their[0] / our[0]:.2f}" for our, their in zip(ours, theirs)]
            print_row("its speed beside the commit", *speeds)


def mail(archive):
    parts = {"train": [], "test": []}
    with tarfile.open(archive) as members:
        for member in filter(tarfile.TarInfo.isfile, members):
            *_, part, label, name = member.name.split("/")
            parts[part].append((label, name, read_mail(members.extractfile(member).read())))
    (labels, _, texts), (answers, _, test) = (zip(*sorted(rows)) for rows in parts.values())
    report = evaluate(tune(texts, labels), test, answers, costs={"ham": 100})
    alarms, misses = report.confusion["ham", "spam"], report.confusion["spam", "ham"]
    print(f"mail, ham=100: {alarms} false alarms and {misses} misses cost {report.cost}")


def main():
    given = common.arguments(__doc__, beside=True).parse_args()
    folder, release = given.corpora, given.beside and common.Release(given.beside)
    home = release.home if release else common.ROOT
    common.print_versions()
    with TemporaryDirectory() as scratch:
        exported(folder, Path(scratch), home)
        print()
        small(folder, Path(scratch))
    print()
    serving(folder, release)
    print()
    for archive in folder.rglob("mail.tar.xz"):
        mail(archive)


if __name__ == "__main__":
    main()
