"""What compacting costs, what writes cost while serving, and what mistakes cost on mail."""

import json
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import common
from common import in_a_new_process, load, megabytes, print_header, print_row, timed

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


def slowdown(model, texts, labels):
    def serve(writes):
        for i, text in enumerate(texts[:1000]):
            if writes and i % 50 == 0:
                model.partial_fit([text[:200]], [labels[i]])
            model.classify(text)

    serve(False)
    quiet, busy = (min(timed(lambda w=w: serve(w))[0] for _ in range(3)) for w in (False, True))
    return f"{busy / quiet:.1f}x"


def serving(folder):
    print_header("one write in 50 calls", *SERVED)
    for name in "sms", "20news":
        train, test = load(folder, name, "train"), load(folder, name, "test")
        models = (TextClassifier(**settings).fit(*train) for settings in SERVED.values())
        print_row(name, *(slowdown(model, *test) for model in models))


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
    folder = common.arguments(__doc__).parse_args().corpora
    common.print_versions()
    with TemporaryDirectory() as scratch:
        small(folder, Path(scratch))
    print()
    serving(folder)
    print()
    for archive in folder.rglob("mail.tar.xz"):
        mail(archive)


if __name__ == "__main__":
    main()
