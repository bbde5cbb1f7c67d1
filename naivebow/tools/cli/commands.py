"""Each command, with its flags and its examples, in the groups that --help shows."""

import argparse
from collections.abc import Callable

from naivebow.tools.cli import flags

# From a name, its module.function, what it does and some examples, to the command's parser.
Command = Callable[..., argparse.ArgumentParser]


def _everyday(command: Command) -> None:
    p = command(
        "train",
        "training.train",
        "learn a new model from labelled texts",
        "reviews.csv -o model.json --holdout 0.2",
        "export.csv -o model.json --text 3 --label Topic --encoding gb18030",
        "good.txt bad.txt -o model.json.gz",
        "few.csv -o model.json --unlabelled many.csv",
        "monday.csv -o to-merge.json --no-tune",
        "posts.csv -o tagger.json --tags",
    )
    flags.add_data(p)
    flags.add_output(p)
    flags.add_training(p)

    p = command(
        "predict",
        "predicting.predict",
        "write a label for each text",
        "model.json < texts.txt",
        "model.json new.csv --text subject --text body -o labelled.csv",
        "model.json new.csv --json --top 3 --min-confidence 0.9",
    )
    flags.add_model(p)
    flags.add_data(p, labelled=False)
    about = "abstain, with an empty line, below this probability, as when no word is known"
    p.add_argument("--min-confidence", type=flags.ranged(float, 0, 1), metavar="P", help=about)
    about = "for a tagger: the score that a tag must pass, in place of its own"
    p.add_argument("--threshold", type=flags.ranged(float, -1e6, 1e6), metavar="SCORE", help=about)
    p.add_argument("--otherwise", metavar="LABEL", help="answer this in place of abstaining")
    p.add_argument("-o", "--output", metavar="FILE", help="write the rows back as CSV, labelled")
    about = "the N likeliest labels"
    p.add_argument("--top", type=flags.ranged(int, 1, 2**63), metavar="N", help=about)
    flags.add_costs(p)

    about = "judge a model on labelled texts that it has not learned"
    examples = "model.json test.csv --mistakes 10", "model.json test.csv --html report.html"
    p = command("evaluate", "using.evaluate", about, *examples)
    flags.add_model(p)
    flags.add_data(p)
    p.add_argument("--mistakes", **flags.count(None, "list the N most confident mistakes"))
    p.add_argument("--html", metavar="FILE", help="also write the report as one page")
    flags.add_costs(p)

    p = command(
        "explain",
        "explaining.explain",
        "show why a text gets its label",
        'model.json "win a free prize"',
        "model.json --file one.eml",
        'model.json "这部电影很好看" --show-work --lang zh',
    )
    flags.add_model(p)
    p.add_argument("text", metavar="TEXT", nargs="?")
    p.add_argument("--file", help="explain this mail, or all of this file; - for standard input")
    p.add_argument("--encoding", default="utf-8", metavar="NAME", help="of a file that is no mail")
    p.add_argument("--show-work", action="store_true", help="write out the calculation by hand")
    p.add_argument("--markdown", action="store_true", help="the same, as Markdown with LaTeX")
    flags.add_language(p)
    p.add_argument("--against", metavar="LABEL", help="weigh against this label, not the runner-up")
    p.add_argument("--tag", help="for a tagger: the tag to explain (default: the likeliest)")

    about = "write a model as one Python file, which needs no package"
    p = command("export", "exporting.export", about, "model.json -o router.py")
    flags.add_model(p)
    p.add_argument("-o", "--output", required=True, metavar="FILE", help="the .py file to write")


def _looking_after(command: Command) -> None:
    for name, about in ("learn", "add texts to a model"), ("unlearn", "take learned texts out"):
        examples = "model.json new.csv", "model.json 7.eml --as spam"
        p = command(name, f"changing.{name}", about, *examples)
        flags.add_model(p)
        flags.add_data(p)
        p.add_argument("--as", dest="as_label", metavar="LABEL", help="the label of all the texts")

    about = "rename a label, or join it to another"
    p = command("relabel", "changing.relabel", about, "model.json junk spam")
    flags.add_model(p)
    p.add_argument("old", metavar="OLD", help="a label of the model")
    p.add_argument("new", metavar="NEW", help="its new name, or the label to join it to")

    about = "add up models from train --no-tune"
    p = command("merge", "changing.merge", about, "a.json b.json -o both.json")
    p.add_argument("first", metavar="MODEL")
    p.add_argument("others", metavar="MODEL", nargs="+")
    flags.add_output(p)

    about = "write a small copy of a model, for predicting only"
    examples = "model.json -o small.json.gz", "model.json test.csv -o small.json.gz --max-bytes 1MB"
    p = command("compact", "changing.compact", about, *examples)
    flags.add_model(p)
    flags.add_data(p, optional=True)
    flags.add_output(p)
    about = "the most that the gzipped file may take, such as 600000, 300KB or 1MB"
    p.add_argument("--max-bytes", type=flags.size, metavar="SIZE", help=about)

    p = command("inspect", "using.inspect", "show settings, classes and top words", "model.json")
    flags.add_model(p)
    p.add_argument("--top", **flags.count(10, "terms for each class (default: 10)"))

    p = command("suspects", "using.suspects", "list labels that look wrong", "reviews.csv --top 50")
    flags.add_data(p)
    p.add_argument("--model", help="judge with this model's settings")
    p.add_argument("--top", **flags.count(20, "how many to list (default: 20)"))
    p.add_argument("--seed", **flags.count(0, "the seed of the folds (default: 0)"))


def _course(command: Command) -> None:
    p = command("demo", "course.demo", "work through the textbook examples", "", "--lang zh")
    flags.add_language(p)

    p = command("exercises", "course.exercises", "write the exercises' starter file", "-o mine.py")
    p.add_argument("-o", "--output", required=True, metavar="FILE", help="a file that is not there")
    flags.add_language(p)

    about = "mark answers to the exercises; this runs the students' code, and is no sandbox"
    examples = "mine.py", "mine.py --only idf --lang zh", "all.zip -o marks.csv --feedback notes"
    p = command("check", "marking.check", about, *examples)
    p.add_argument("files", metavar="FOLDER_OR_FILES", nargs="+", help=".py, .ipynb and .zip files")
    p.add_argument("-o", "--output", metavar="FILE", help="write a row of marks for each student")
    p.add_argument("--feedback", metavar="FOLDER", help="write each one's feedback to a file here")
    about = "of the files that are not UTF-8, such as gbk; can be repeated"
    p.add_argument("--encoding", metavar="NAME", action="append", help=about)
    about = "the longest that one exercise may take (default: 10)"
    seconds = flags.ranged(float, 0.01, 3600)
    p.add_argument("--timeout", type=seconds, default=10, metavar="SECONDS", help=about)
    p.add_argument("--only", metavar="NAME", action="append", help="check this exercise alone")
    flags.add_language(p)

    p = command("quiz", "course.quiz", "set a problem for a pencil", "--seed 7 --answers")
    p.add_argument("--seed", **flags.count(None, "which problem (default: a new one)"))
    about = "on a hard one, counting hits is not enough (default: hard, or easy with --seed)"
    p.add_argument("--kind", choices=("easy", "hard"), help=about)
    p.add_argument("--answers", action="store_true", help="also work it out")
    flags.add_language(p)

    about = "open a page on which to try the classifier"
    p = command("playground", "course.playground", about, "", "model.json --port 0 --no-browser")
    p.add_argument("model", metavar="MODEL", nargs="?", help="explain with this saved model")
    about = "0 picks a free one (default: 8631, or a free one if that is taken)"
    p.add_argument("--port", type=flags.ranged(int, 0, 65535), metavar="N", help=about)
    p.add_argument("--no-browser", action="store_true", help="only print the address")
    flags.add_language(p)

    about = "run the examples in the source"
    p = command("doctest", "doctests.run_doctests", about, "", "naivebow/bayes/multinomial.py -v")
    p.add_argument("only", metavar="FILE_OR_MODULE", nargs="?", help="default: the whole package")
    p.add_argument("-v", "--verbose", action="store_true", help="show each example as it runs")


GROUPS = {
    "train and use a model": _everyday,
    "look after a model and its data": _looking_after,
    "the course": _course,
}
