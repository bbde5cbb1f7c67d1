"""The commands, end to end, as subprocesses."""

import csv
import json
import os
import signal
import subprocess
import time

import pytest
from strategies import without_columns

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
    learned = json.loads(ok(run(f"train {source} -o new.json --no-tune --json", stdin=DATA)))
    assert (learned["documents"], learned["labels"]) == (20, {"milk": 10, "茶": 10})
    new, old = (without_columns((tmp_path / n).read_bytes()) for n in ("new.json", "m.json"))
    assert new == old


def test_jobs_fall_back_where_there_are_no_processes(run, python):
    program = (
        "import sys; sys.modules['concurrent.futures.process'] = None\n"
        "from naivebow.tools.cli.main import main; sys.exit(main())"
    )
    result = python("-c", program, "train", "data.csv", "-o", "new.json", "--jobs", 2)
    assert result.returncode == 0 and "training in one" in result.stderr


def test_settings_reach_the_model(run, tmp_path):
    (tmp_path / "stop.txt").write_text("Warm\ncold\n")
    ok(
        run(
            "train data.csv -o n.gz --no-tune --variant complement --alpha .5",
            *"--ngrams 2 --stop-words stop.txt".split(),
        )
    )
    assert repr(TextClassifier.load(tmp_path / "n.gz")) == (
        "TextClassifier(variant='complement', alpha=0.5, ngram_range=(1, 2), "
        "stop_words=('cold', 'warm'))"
    )


def test_tune_and_hold_out(run):
    more = "".join(f"茶,warm tea {i}\nmilk,cold milk {i}\n" for i in range(10, 20))
    learned = json.loads(ok(run("train - -o n.json --holdout 0.2 --json", stdin=DATA + more)))
    assert (learned["documents"], learned["calibrated"]) == (32, True)
    assert (learned["holdout"]["documents"], learned["holdout"]["accuracy"]) == (8, 1)
    assert "baseline 0.500" in ok(run("inspect n.json"))


@pytest.mark.parametrize("variant, weighting", [("nbsvm", "sublinear"), ("bernoulli", "binary")])
def test_inspect_shows_the_weighting_in_use(run, variant, weighting):
    ok(run(f"train data.csv -o n.json --variant {variant}"))
    assert ["weighting", weighting] in map(str.split, ok(run("inspect n.json")).splitlines())


def test_a_header_cell_stays_text(run, save, tmp_path):
    save("=cmd(),text\n1,tea\n", "new.csv")
    ok(run("predict m.json new.csv -o out.csv"))
    assert written(tmp_path / "out.csv")[0][0] == "'=cmd()"


def test_one_label_gets_a_warning(run):
    result = run("train - -o n.json", stdin="a\twarm tea\na\tcold milk\n")
    assert result.returncode == 0 and "the only label is 'a'" in result.stderr


def test_predict_writes_a_line_for_each_record(run):
    texts = "tea\n\nzebra\u2028zebra\ntea milk tea\n"
    assert ok(run("predict m.json", stdin=texts)) == "茶\n\n\n茶\n"
    sure = run("predict m.json --min-confidence 0.95", stdin="warm tea\n" + texts)
    assert sure.stdout == "茶" + "\n" * 5 and "without --no-tune" in sure.stderr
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


def test_labels_written_as_floats_are_named(run, tmp_path):
    TextClassifier().fit(["tea", "milk"], ["0", "1"]).save(tmp_path / "n.json")
    result = run("evaluate n.json - --json", stdin="label,text\n0.0,tea\n1.0,milk\n")
    assert (
        json.loads(result.stdout)["accuracy"] == 1 and "'0.0' is the model's '0'" in result.stderr
    )


@pytest.mark.parametrize("line", ["train -o n.json", "evaluate m.json", "learn m.json"])
def test_each_command_says_what_it_read(run, line):
    said = (
        "read 20 records from data.csv as csv with ',' between cells; text: 'text', label: 'label'"
    )
    assert said in ok(run(line, "data.csv"))
    [reading] = json.loads(ok(run(line, "data.csv", "--json")))["read"]
    assert (reading["format"], reading["records"], reading["text"]) == ("csv", 20, ["text"])


def written(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_predict_writes_the_rows_back(run, save, tmp_path):
    save('n,subject,label,body\n-1,tea,,"=1+1\n茶"\n,,,\n\n3,@x,old,milk\n', "new.csv")
    ok(run("predict m.json new.csv --text subject --text body -o out.csv"))
    header, *rows = written(tmp_path / "out.csv")
    assert header == "n subject label body predicted_label predicted_probability".split()
    assert [row[:-1] for row in rows] == [
        ["-1", "tea", "", "'=1+1\n茶", "茶"],
        *[["", "", "", "", ""]] * 2,
        ["3", "'@x", "old", "milk", "milk"],
    ]
    assert float(rows[0][-1]) == pytest.approx(11 / 12, abs=1e-6)


def test_mail_gets_its_file_name_and_can_be_corrected(run, save, tmp_path):
    before = (tmp_path / "m.json").read_bytes()
    save("Subject: green\n\nleaves\nand water", "inbox/7.eml")
    ok(run("learn m.json inbox/7.eml --as 茶"))
    ok(run("predict m.json inbox -o out.csv"))
    assert [row[:2] for row in written(tmp_path / "out.csv")] == [
        ["file", "label"],
        [os.path.join("inbox", "7.eml"), "茶"],
    ]
    ok(run("unlearn m.json - --as 茶 --format mail", stdin=(tmp_path / "inbox/7.eml").read_text()))
    assert (tmp_path / "m.json").read_bytes() == before


def test_character_ngrams(run, tmp_path):
    ok(run("train data.csv -o n.json --analyzer char_wb --ngrams 2-4"))
    model = TextClassifier.load(tmp_path / "n.json")
    assert (model.analyzer, model.ngram_range) == ("char_wb", (2, 4))


def test_top_and_costs(run, tmp_path):
    assert ok(run("predict m.json --top 3", stdin="tea\nmilk\n")) == "茶\tmilk\nmilk\t茶\n"
    top = json.loads(ok(run("predict m.json --top 1 --json", stdin="tea")))["top"]
    assert top == [["茶", pytest.approx(11 / 12)]]
    ok(run("predict m.json data.csv --top 2 -o out.csv"))
    assert written(tmp_path / "out.csv")[0][-1] == "predicted_probability_2"
    result = run("predict m.json --cost milk=12", stdin="tea\n")
    assert result.stdout == "milk\n" and "not calibrated" in result.stderr
    report = json.loads(run("evaluate m.json data.csv --cost milk=1e6 --cost 茶=2 --json").stdout)
    assert (report["accuracy"], report["cost"]) == (0.5, 20)


def test_compact_reports_both_sizes_and_accuracies(run, tmp_path):
    words = "".join(f"milk,word{n * n}\n" for n in range(2000))
    ok(run("learn m.json -", stdin="label,text\n" + words))
    shown = json.loads(ok(run("compact m.json -o n.gz --max-bytes 1KB data.csv --json")))
    assert shown["after"]["gzipped"] == (tmp_path / "n.gz").stat().st_size <= 1000
    assert shown["before"]["bytes"] == (tmp_path / "m.json").stat().st_size
    small = json.loads(ok(run("evaluate n.gz data.csv --json")))
    assert shown["after"]["accuracy"] == small["accuracy"] and "accuracy" in shown["before"]
    assert "lost counts" in ok(run("inspect n.gz")) and "lost" in run("learn n.gz data.csv").stderr
    assert "once it is gzipped" in run("compact m.json -o n.json --max-bytes 1KiB").stderr


def test_tuning_on_two_processes_gives_the_same_model(run, tmp_path):
    ok(run("train data.csv -o one.json"))
    ok(run("train data.csv -o two.json --jobs 2"))
    assert (tmp_path / "one.json").read_bytes() == (tmp_path / "two.json").read_bytes()
    assert "k=" in ok(run("inspect one.json"))


def test_learn_unlearn_and_merge_are_exact(run, tmp_path):
    before = (tmp_path / "m.json").read_bytes()
    ok(run("merge m.json m.json -o twice.json"))
    ok(run("learn m.json data.csv"))
    assert (tmp_path / "m.json").read_bytes() == (tmp_path / "twice.json").read_bytes() != before
    ok(run("unlearn m.json data.csv"))
    assert (tmp_path / "m.json").read_bytes() == before


@pytest.mark.slow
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
    learner.stdin.write(DATA + "ale,some ale\n" * 20_000)  # More than a pipe holds, so it waits.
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


@pytest.mark.slow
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
        ("train data.csv -o m.json --no-tune --unlabelled data.csv", "", "is for tuning"),
        ("train data.csv -o m.json --no-tune --weighting tfidf --jobs 2", "", "TF-IDF"),
        ("train - -o m.json", "", "no documents"),
        ("learn m.json -", DATA + "one cell\n", "line 22"),
        ("unlearn m.json -", "label,text\nmilk,zebra\n", "negative"),
        ("unlearn m.json data.csv", "", "every document"),
        ("evaluate m.json data.csv --html m.json", "", "overwrite"),
        ("predict data.csv", "", "cannot load data.csv"),
        ("predict m.json data.csv -o data.csv", "", "overwrite"),
        ("predict m.json data.csv -o m.json", "", "overwrite"),
        ("predict m.json data.csv -o out.xlsx", "", ".csv or .tsv"),
        ("predict m.json - -o out.csv", 'id,text\n1,tea\n2,"open', "not closed"),
        ("predict m.json --cost tea=2", "", "'milk', '茶'; got 'tea'"),
        ("predict m.json --cost 2", "", "ham=100"),
        ("train data.csv -o m.json --ngrams 4-1", "", "ngram_range"),
        ("train data.csv -o m.json --nbsvm --no-tune", "", "leave out --no-tune"),
        ("compact m.json -o m.json", "", "overwrite"),
        ("compact m.json -o n.gz --max-bytes 9", "", "cannot fit in 9 bytes"),
        ("compact m.json -o n.gz --max-bytes big", "", "300KB"),
        ("predict m.json --min-confidence 90", "", "from 0 to 1"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(run, tmp_path, line, stdin, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run(line, stdin=stdin)
    assert result.returncode in (1, 2) and result.stdout == ""
    assert result.stderr.count("\n") == 1 and cause in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.slow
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
    assert (process.stderr.read(), process.wait()) == ("naivebow: interrupted\n", -signal.SIGINT)


@posix
@pytest.mark.parametrize(
    "flag, shown",
    [("--tune", b"step 3 of 5: testing"), ("--no-tune --variant nbsvm", b"step 2 of 2: saving")],
)
def test_progress_is_shown_on_a_terminal(run, flag, shown):
    screen, terminal = os.openpty()
    assert run(f"train data.csv -o n.json {flag}", stderr=terminal).returncode == 0
    assert shown in os.read(screen, 4096)


@posix
def test_training_goes_on_when_no_one_listens(run, save, tmp_path):
    save(DATA + "Milk,more milk\nMILK,yet more\n")
    reader, writer = os.pipe()
    os.close(reader)
    assert run("train data.csv -o n.json", stdout=writer, stderr=writer).returncode == 0
    assert len(TextClassifier.load(tmp_path / "n.json").classes_) == 4


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_the_status_tells_whether_the_model_changed(run):
    with open("/dev/full", "w") as full:
        result = run("learn m.json data.csv", stdout=full)
    assert result.returncode == 0 and "m.json was written" in result.stderr
    assert json.loads(ok(run("inspect m.json --json")))["documents"] == 40


@posix
@pytest.mark.parametrize("stream, name", [(0, "input"), (1, "output")])
def test_a_closed_stream_gets_one_line(run, stream, name):
    result = run("predict m.json", preexec_fn=lambda: os.close(stream))
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert f"standard {name} is closed" in result.stderr


def test_a_read_only_model_is_left_alone(run, tmp_path):
    before = (tmp_path / "m.json").read_bytes()
    (tmp_path / "m.json").chmod(0o444)
    result = run("learn m.json data.csv")
    assert result.returncode == 1 and "read-only" in result.stderr
    assert (tmp_path / "m.json").read_bytes() == before


@pytest.mark.slow
@posix
def test_workers_end_with_their_parent(run):
    process = run("train - -o n.json --jobs 2", start=subprocess.Popen)
    process.stdin.write(DATA + "milk,cold milk\n茶,warm tea\n" * 40_000)  # More than a pipe holds.
    process.stdin.flush()
    process.terminate()
    process.communicate(timeout=60)  # The workers share its output, which ends only when they do.
    assert process.returncode == -signal.SIGTERM


@pytest.mark.parametrize("flag, locale", [("--lang zh", "C"), ("", "zh_CN.UTF-8")])
def test_the_evidence_can_be_in_chinese(command, monkeypatch, flag, locale):
    TextClassifier().fit(["warm tea", "cold milk"], ["a", "b"]).save("m.json")
    monkeypatch.setenv("LC_ALL", locale)
    shown = command(f"explain m.json tea {flag}").stdout
    assert shown.startswith("判为 a") and "对数几率" in shown and "先验概率" not in shown


@pytest.mark.parametrize(
    "name, header, row",
    [
        ("texts.txt", "", "{}"),
        ("train.txt", "", "{}"),
        ("texts.csv", "text\n", "{}"),
        ("texts.csv", "id,text\n", "7,{}"),
        ("texts.csv", "text,label\n", "{},"),
        ("texts.jsonl", "", '{{"text": "{}"}}'),
    ],
)
def test_training_on_texts_with_no_labels_points_to_keywords(command, save, name, header, row):
    texts = "warm tea", "warm coffee", "cold milk", "cold juice"
    save(header + "".join(row.format(text) + "\n" for text in texts), name)
    assert "train keywords.csv --unlabelled" in command(f"train {name} -o m.json").stderr
    save("text,label\ntea coffee,hot\nmilk juice,fresh\n", "keywords.csv")
    assert command(f"train keywords.csv --unlabelled {name} -o m.json").returncode == 0
    assert command("predict m.json", b"warm\ncold\n").stdout == "hot\nfresh\n"


def test_predict_answers_the_records_before_a_bad_one(run, tmp_path):
    (tmp_path / "new.jsonl").write_text('{"text": "warm tea"}\n' * 1500 + "{broken\n")
    result = run("predict m.json new.jsonl")
    assert result.returncode == 1 and result.stdout == "茶\n" * 1500
