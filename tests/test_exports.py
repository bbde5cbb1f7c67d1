"""What other programs export, and whether the advice on it works."""

import csv
import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from naivebow import DataError, TextClassifier, read_examples, read_texts

PAIRS = [("slow delivery", "bad"), ("friendly staff", "good")]
STUDIO = [
    {"id": 1, "data": {"text": text}, "annotations": [{"result": [{"value": {"choices": [c]}}]}]}
    for text, c in PAIRS
]
TEXTS, LABELS = map(list, zip(*PAIRS))


def lines(pattern, header="", pairs=PAIRS):
    return header + "".join(pattern.format(text, label) + "\n" for text, label in pairs)


def json_lines(make):
    return "".join(json.dumps(make(text, label)) + "\n" for text, label in PAIRS)


EXPORTS = {
    "columns.json": (json.dumps({"sentences": TEXTS, "labels": LABELS}), {}),
    "by_index.json": (
        json.dumps({"why": dict(enumerate(TEXTS)), "team": dict(enumerate(LABELS))}),
        {},
    ),
    "by_label.json": (json.dumps({label: [text] for text, label in PAIRS}), {}),
    "doccano.jsonl": (json_lines(lambda text, c: {"id": 1, "text": text, "label": [c]}), {}),
    "studio.json": (
        json.dumps(STUDIO),
        {"text": "data.text", "label": "annotations.0.result.0.value.choices"},
    ),
    "no_numbers.json": (
        json.dumps(STUDIO),
        {"text": "data.text", "label": "annotations.result.value.choices"},
    ),
    "real_dot.jsonl": (
        json_lines(lambda text, c: {"a.b": text, "a": {"b": "no", "c": c}}),
        {"text": "a.b", "label": "a.c"},
    ),
    "two_keys.json": (
        json.dumps({"train": [["no", "no"]], "val": PAIRS[:1], "oos_val": PAIRS[1:]}),
        {"key": ["val", "oos_val"]},
    ),
    "dot.csv": (lines("{},{}", "fields.summary,team\n"), {"text": "fields.summary"}),
    "like_a_label.csv": (lines("{},{}", "message,good\n"), {"text": "message"}),
    "excel.csv": (lines("{},{}", "sep=,\nFeedback,Team\n"), {}),
    "excel_bars.txt": (lines("{}|{}", "sep=|\nFeedback|Team\n"), {}),
    "empty_column.csv": (lines("{},{},", "Summary,Type,Description\n"), {}),
    "fasttext.csv": (lines("__label__{1}\t{0}"), {}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("packed", ["", ".gz"])
def test_read_with_no_warning(save, name, packed):
    content, options = EXPORTS[name]
    path = save(content, name + packed)
    assert list(read_examples(path, **options)) == PAIRS
    if name != "by_index.json":  # With no labels to find, either column could be the text.
        options = {name: value for name, value in options.items() if name != "label"}
        assert list(read_texts(path, **options)) == TEXTS


def test_a_header_that_ends_in_a_label(save):
    rows = [("see you at lunch", "ham"), ("win a prize now", "spam")] * 2
    assert list(read_examples(save(lines("{},{}", "message,spam\n", rows)))) == rows


def test_classes_of_one_size_are_no_columns(save):
    classes = {
        name: [f"{name} one two", f"{name} three"] for name in ("question", "complaint", "ok")
    }
    labels = [label for _, label in read_examples(save(json.dumps(classes), "a.json"))]
    assert labels == [name for name in classes for _ in range(2)]


def test_a_surveys_second_header_row(save):
    path = save(lines("{1},{0},", "Q1,Q2,Topics\nHappy?,Why?,Topics\n"))
    with pytest.warns(UserWarning, match="line 2: skipped an extra header row"):
        assert list(read_examples(path, text="Q2", label="Q1")) == PAIRS


def test_the_other_likely_label_is_named(save):
    rows = "".join(f"cannot log in {i},{'Bug' if i % 2 else 'Task'},S{i % 3},\n" for i in range(12))
    with pytest.warns(UserWarning, match="--label 'Issue Type'"):
        first, *_ = read_examples(save("Summary,Issue Type,Status Category,Description\n" + rows))
    assert first == ("cannot log in 0", "S0")


RUSSIAN = [("быстрая доставка", "хорошо"), ("долго ждать", "плохо")]
NEEDS_A_FLAG = {
    "trec.txt": ("0 How do bees fly ?\n4 Name a bird .\n", {"0", "4"}),
    "sst.txt": ("1 a fine film\n0 dull , slow , and long\n", {"0", "1"}),
    "bank.txt": (lines("{} .@{}") * 4, {"bad", "good"}),
    "wide.txt": (lines("{}\t{}", "text\tlabel\n").encode("utf-16"), {"bad", "good"}),
    "split.json": (json.dumps({"train": PAIRS, "test": PAIRS}), {"bad", "good"}),
}


@pytest.mark.parametrize("name", NEEDS_A_FLAG)
def test_the_advice_works(save, command, name):
    content, labels = NEEDS_A_FLAG[name]
    save(content, name)
    refusal = command(f"train {name} -o m.json")
    advice = re.findall(
        r"""(--(?:separator|encoding|key|text|label)):? ("[^"]+"|[\w.'-]+)""", refusal.stderr
    )
    assert refusal.returncode == 1 and advice
    flags = " ".join(f"{flag} {value}" for flag, value in advice)
    assert (
        json.loads(command(f"train {name} -o m.json --json {flags}").stdout)["labels"].keys()
        == labels
    )


def test_the_dotted_names_that_a_message_lists_work(save):
    path = save(json.dumps(STUDIO), "studio.json")
    with pytest.raises(DataError, match="inside them are") as error:
        list(read_examples(path))
    text, label = re.findall(r"'(\w+\.[\w.]+)'", str(error.value))
    assert list(read_examples(path, text=text, label=label)) == PAIRS


@pytest.mark.parametrize("flags", [{}, {"label": 1}, {"text": 2}])
def test_a_space_as_the_separator(save, flags):
    path = save(NEEDS_A_FLAG["trec.txt"][0], "trec.txt")
    expected = [("How do bees fly ?", "0"), ("Name a bird .", "4")]
    assert list(read_examples(path, separator=" ", **flags)) == expected


def test_each_advised_encoding_reads_and_the_report_shows_which_is_right(save, command):
    save(lines("{},{}", "text,label\n", RUSSIAN).encode("cp1251"))
    refusal = command("train data.csv -o m.json").stderr
    assert re.search(r"cp1251 \(?(for )?Cyrillic", refusal)
    for encoding in re.findall(r"\b(?:cp|gb)\d+", refusal):
        report = command(f"train data.csv -o m.json --encoding {encoding}")
        is_right = 'the first is "быстрая доставка", labelled хорошо' in report.stdout
        assert report.returncode == 0 and is_right == (encoding == "cp1251")


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"test.txt": "a b\nc d\n", "test_label.txt": "x\ny\n"}, "a file of their own"),
        ({"nlu.yml": "nlu:\n- intent: greet\n  examples: |\n    - hey, you\n"}, "YAML"),
    ],
)
def test_where_no_flag_would_work_none_is_advised(save, files, cause):
    with pytest.raises(DataError, match=cause) as error:
        list(read_examples(*(save(content, name) for name, content in files.items())))
    assert " --" not in str(error.value)


def test_a_stop_list_in_another_encoding(save, command):
    save(lines("{},{}", "text,label\n")), save("的\n".encode("gbk"), "stop.txt")
    refusal = command("train data.csv -o m.json --stop-words stop.txt").stderr
    assert "as UTF-8" in refusal and "--encoding" not in refusal


def test_a_pattern_that_the_shell_left_alone(save, command):
    save("warm tea\n", "g/good.txt"), save("cold tea\n", "g/bad.txt")
    assert json.loads(command("train 'g/*.txt' -o m.json --json").stdout)["documents"] == 2


@pytest.mark.parametrize("name", ["data", "data.gz", "-"])
def test_a_file_has_one_format_in_every_command(save, command, name):
    content = lines("{}\t{}", "text\tlabel\n")
    save(content, name)
    for line in (
        f"train {name} -o m.json",
        f"evaluate m.json {name}",
        f"predict m.json {name} -o a.csv",
    ):
        [reading] = json.loads(command(f"{line} --json", content.encode()).stdout)["read"]
        assert (reading["format"], reading["records"]) == ("tsv", 2)


def test_threads_read_long_cells(save):
    cell, limit = "warm, tea " * 16_000, csv.field_size_limit()
    path = save("text,label\n" + f'"{cell}",a\n"{cell}",b\n' * 5)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: list(read_examples(path)), range(9)))
    assert results == [[(cell, "a"), (cell, "b")] * 5] * 9
    assert csv.field_size_limit() == limit


def test_suspects_names_the_row_as_a_spreadsheet_numbers_it(save, command):
    save("text,label\n" + '"warm\ntea",a\n"cold\nmilk",b\n' * 10 + "warm tea,b\n")
    assert "line 42 (row 22)" in command("suspects data.csv").stdout


@pytest.fixture
def written(save, command, tmp_path):
    """The rows that `predict -o` writes for a table."""
    TextClassifier().fit(TEXTS, LABELS).save(tmp_path / "m.json")

    def write(table, flags=""):
        path = shlex.quote(str(save(table)))
        assert command(f"predict m.json {path} -o out.csv {flags}").returncode == 0
        with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return write


@pytest.mark.parametrize("text", ["x;=1+1;y", "x\t@a", 'x;""+a', "x\n-a", "x; =a"])
def test_no_piece_of_a_cell_starts_like_a_formula(written, text):
    [row] = written(f'id,text\n1,"{text}"\n')
    assert row["text"].replace("'", "") == text.replace('""', '"')
    assert not re.search(r'[;\t\n][ "]*[=+@-]', row["text"])


def test_a_row_that_abstains_keeps_both_guesses(written):
    [row] = written("id,text\n1,slow\n", "--top 2 --min-confidence 0.9")
    assert (row["label"], row["best_guess"], row["label_2"]) == ("", "bad", "good")


def test_a_thousand_columns(written):
    titles = [f"c{number}" for number in range(1000)]
    [row] = written(",".join([*titles, "text"]) + "\n" + "1," * 1000 + "slow delivery\n")
    assert list(row) == [*titles, "text", "label", "probability"]


def test_a_fault_in_the_last_row_leaves_the_old_table(written, save, command, tmp_path):
    written("id,text\n1,slow\n")
    save("id,text\n" + "1,slow\n" * 500 + '2,"never closed\n')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert command("predict m.json data.csv -o out.csv").returncode == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
