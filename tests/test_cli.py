"""The commands, end to end, as subprocesses."""

import json
import os
import signal
import subprocess
import time

import pytest

from naivebow import TextClassifier, __version__
from naivebow.examples import CHINA, CHINA_TEST
from naivebow.render.text import width

DATA = "label,text\n" + "".join(f"茶,warm tea {i}\nmilk,cold milk {i}\n" for i in range(10))
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def run(python, tmp_path):
    """Run a command beside data.csv and m.json, its model."""
    (tmp_path / "data.csv").write_text(DATA, "utf-8")
    labels, texts = zip(*(line.split(",") for line in DATA.splitlines()[1:]))
    TextClassifier().fit(texts, labels).save(tmp_path / "m.json")
    return lambda line, *more, **options: python("-m", "naivebow", *line.split(), *more, **options)


def ok(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_demo_needs_nothing_installed(python):
    shown = ok(python("-S", "-m", "naivebow", "demo"))
    for piece in "(5+1)/(8+6) = 6/14", "16/729", "67228/27", "my dog has flea", "0 (P = 0.8195)":
        assert piece in shown
    assert "先验概率" in ok(python("-S", "-m", "naivebow", "demo", "--lang", "zh"))


def test_help_and_version(run):
    assert ok(run("--version")) == f"naivebow {__version__}\n"
    for command in "", "train", "evaluate", "predict", "explain", "unlearn", "merge", "inspect":
        assert f"examples:\n  naivebow {command}" in ok(run(f"{command} --help"))


@pytest.mark.parametrize("source", ["data.csv", "-", "data.csv --jobs 2"])
def test_train_gives_the_librarys_model(run, tmp_path, source):
    learned = json.loads(ok(run(f"train {source} -o new.json --json", stdin=DATA)))
    assert (learned["documents"], learned["labels"]) == (20, {"milk": 10, "茶": 10})
    assert (tmp_path / "new.json").read_bytes() == (tmp_path / "m.json").read_bytes()


def test_jobs_fall_back_where_there_are_no_processes(run, python):
    program = (
        "import sys; sys.modules['concurrent.futures.process'] = None\n"
        "from naivebow.cli.main import main; sys.exit(main())"
    )
    result = python("-c", program, "train", "data.csv", "-o", "new.json", "--jobs", 2)
    assert result.returncode == 0 and "training in one" in result.stderr


def test_settings_reach_the_model(run, tmp_path):
    (tmp_path / "stop.txt").write_text("Warm\ncold\n")
    ok(
        run(
            "train data.csv -o n.gz --variant complement --alpha .5",
            *"--ngrams 2 --stop-words stop.txt".split(),
        )
    )
    assert repr(TextClassifier.load(tmp_path / "n.gz")) == (
        "TextClassifier(variant='complement', alpha=0.5, ngram_range=(1, 2), "
        "stop_words=('cold', 'warm'))"
    )


def test_tune_and_hold_out(run):
    learned = json.loads(ok(run("train data.csv -o n.json --tune --holdout 0.2 --json")))
    assert (learned["documents"], learned["calibrated"]) == (16, True)
    assert (learned["holdout"]["documents"], learned["holdout"]["accuracy"]) == (4, 1)
    assert "the first was chosen" in ok(run("inspect n.json"))


def test_one_label_gets_a_warning(run):
    result = run("train - -o n.json", stdin="a\twarm tea\na\tcold milk\n")
    assert result.returncode == 0 and "the only label is 'a'" in result.stderr


def test_predict_writes_a_line_for_each_record(run):
    texts = "tea\n\nzebra\u2028zebra\ntea milk tea\n"
    assert ok(run("predict m.json", stdin=texts)) == "茶\nmilk\nmilk\n茶\n"
    assert (
        ok(run("predict m.json --min-confidence 0.95", stdin="warm tea\n" + texts))
        == "茶" + "\n" * 5
    )
    assert ok(run("predict m.json", stdin='id,text\n1,"warm\ntea"\n2,milk\n')) == "茶\nmilk\n"
    record = json.loads(ok(run("predict m.json --json", stdin="tea")))
    assert record == {
        "label": "茶",
        "probabilities": pytest.approx({"milk": 1 / 12, "茶": 11 / 12}),
    }


@pytest.mark.parametrize("first", ["tea\n", '{"text": "tea"}\n', "id,text\n1,tea\n"])
def test_predict_answers_before_its_input_ends(run, first):
    with run("predict m.json", start=subprocess.Popen) as process:
        process.stdin.write(first)
        process.stdin.flush()
        assert process.stdout.readline() == "茶\n"


def test_evaluate(run, tmp_path):
    (tmp_path / "test.csv").write_text(DATA + "milk,green tea\n", "utf-8")
    report = json.loads(ok(run("evaluate m.json test.csv --json")))
    assert (report["documents"], report["accuracy"], report["baseline"]) == (21, 20 / 21, 11 / 21)
    shown = ok(run("evaluate m.json test.csv --mistakes 5 --html report.html"))
    matrix = shown.split("\n\n")[2].splitlines()
    assert [row.split()[-2:] for row in matrix] == [["milk", "茶"], ["10", "1"], ["0", "10"]]
    assert len(set(map(width, matrix))) == 1
    assert "green tea" in shown and "<svg" in (tmp_path / "report.html").read_text("utf-8")


def test_a_files_labels_meet_a_model_trained_on_numbers(run, tmp_path):
    TextClassifier().fit(["tea", "milk"], [0, 1]).save(tmp_path / "n.json")
    data = "label,text\n0,tea\n1,milk\n"
    assert json.loads(ok(run("evaluate n.json - --json", stdin=data)))["accuracy"] == 1
    ok(run("learn n.json -", stdin=data))
    assert TextClassifier.load(tmp_path / "n.json").classes_ == [0, 1]


def test_learn_unlearn_and_merge_are_exact(run, tmp_path):
    before = (tmp_path / "m.json").read_bytes()
    ok(run("merge m.json m.json -o twice.json"))
    ok(run("learn m.json data.csv"))
    assert (tmp_path / "m.json").read_bytes() == (tmp_path / "twice.json").read_bytes() != before
    ok(run("unlearn m.json data.csv"))
    assert (tmp_path / "m.json").read_bytes() == before


@posix
def test_learners_at_once_lose_no_update(run, tmp_path):
    learners = [run("learn m.json -", start=subprocess.Popen) for _ in range(3)]
    time.sleep(1)  # Long enough for all to have loaded the model, were there no lock.
    for learner in learners:
        learner.stdin.write(DATA)
        learner.stdin.close()
    assert [learner.wait(60) for learner in learners] == [0, 0, 0]
    assert json.loads(ok(run("inspect m.json --json")))["documents"] == 80


def test_a_save_from_elsewhere_is_not_overwritten(run, tmp_path):
    learner = run("learn m.json -", start=subprocess.Popen)
    learner.stdin.write(DATA + "ale,some ale\n" * 200)
    learner.stdin.flush()
    assert "'ale' is new" in learner.stderr.readline()
    TextClassifier().fit(*CHINA).save(tmp_path / "m.json")
    assert "changed meanwhile" in learner.communicate()[1] and learner.returncode == 1
    assert TextClassifier.load(tmp_path / "m.json").classes_ == ["no", "yes"]


def test_inspect_explain_and_suspects(run, tmp_path):
    assert "tea, warm" in ok(run("inspect m.json"))
    TextClassifier().fit(*CHINA).save(tmp_path / "china.json")
    assert "chinese     +1.970  ++++" in ok(run("explain china.json", CHINA_TEST))
    assert json.loads(ok(run("explain china.json --json", CHINA_TEST)))["runner_up"] == "no"
    assert "判为 yes" in ok(run("explain china.json --show-work --lang zh", CHINA_TEST))
    assert r"\frac{6}{14}" in ok(run("explain china.json --markdown", CHINA_TEST))
    found = json.loads(ok(run("suspects - --json", stdin=DATA + "milk,warm tea\n")))["suspects"]
    assert [suspect["place"] for suspect in found] == ["standard input, line 22"]


@pytest.mark.parametrize(
    "line, stdin, cause",
    [
        ("", "", "COMMAND"),
        ("train data.csv", "", "-o"),
        ("train missing.csv -o m.json", "", "missing.csv: No such file"),
        ("train data.csv -o data.csv", "", "overwrite"),
        ("train . -o new.json", "", "overwrite or join"),
        ("train data.csv -o nowhere/m.json", "", "folder that exists"),
        ("train data.csv -o m.json --alpha nan", "", "alpha"),
        ("train data.csv -o m.json --jobs 0", "", "--jobs"),
        ("train data.csv -o m.json --encoding klingon", "", "klingon"),
        ("train data.csv -o m.json --text body", "", "1='label', 2='text'"),
        ("train data.csv -o m.json --tune --alpha 2", "", "leave out alpha"),
        ("train data.csv -o m.json --weighting tfidf --jobs 2", "", "TF-IDF"),
        ("train - -o m.json", "", "no documents"),
        ("learn m.json -", DATA + ",no label\n", "line 22"),
        ("unlearn m.json -", "label,text\nmilk,zebra\n", "negative"),
        ("unlearn m.json data.csv", "", "every document"),
        ("evaluate m.json data.csv --html m.json", "", "overwrite"),
        ("predict data.csv", "", "cannot load data.csv"),
        ("predict m.json --min-confidence 90", "", "from 0 to 1"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(run, tmp_path, line, stdin, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(line, stdin=stdin)
    assert result.returncode in (1, 2) and result.stdout == ""
    assert result.stderr.count("\n") == 1 and cause in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_users_text_cannot_drive_the_terminal(run):
    evil = "\x1b[2J\x9b\u202e"
    data = "label,text\n" + f"a{evil},x{evil}\nb,y\n" * 5 + f"b,x{evil}\n"
    for line in (
        "train - -o n.json --token-pattern .+",
        "evaluate n.json - --mistakes 1",
        "evaluate n.json - --mistakes 1 --json",
        "predict n.json",
        "inspect n.json",
        "suspects -",
        f"explain n.json x{evil}",
        f"explain n.json x{evil} --show-work",
        f"inspect {evil}",
    ):
        result = run(line, stdin=data)
        shown = result.stdout + result.stderr
        assert "[2J" in shown and not set(shown) & set("\x1b\x9b\u202e")


def test_an_output_that_cannot_show_chinese(run):
    ascii_only = {"stdin": "tea", "env": {"PYTHONIOENCODING": "ascii"}}
    assert ok(run("predict m.json", **ascii_only)) == "\\u8336\n"
    assert json.loads(ok(run("predict m.json --json", **ascii_only)))["label"] == "茶"


@posix
def test_a_closed_pipe_ends_quietly(run):
    process = run("predict m.json", start=subprocess.Popen)
    process.stdout.close()
    process.stdin.write("tea\n")
    process.stdin.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("line", ["inspect m.json", "predict m.json data.csv"])
def test_a_full_disk(run, line):
    with open("/dev/full", "w") as full:
        result = run(line, stdout=full)
    assert result.returncode == 1 and result.stderr.endswith("No space left on device\n")
    assert result.stderr.count("\n") == 1


@posix
def test_ctrl_c(run):
    def listen():  # A test run in the background would pass on that it ignores Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = run("predict m.json", start=subprocess.Popen, preexec_fn=listen)
    process.stdin.write("tea\n")
    process.stdin.flush()
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == ("naivebow: interrupted\n", 130)


@posix
def test_progress_is_shown_on_a_terminal(run):
    screen, terminal = os.openpty()
    assert run("train data.csv -o n.json --tune", stderr=terminal).returncode == 0
    assert b"tuning: trial 1" in os.read(screen, 4096)
