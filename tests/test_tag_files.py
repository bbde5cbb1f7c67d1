"""Tags as programs write them, rows with no label, and notices above a header."""

import csv
import io
import json
import re

import pytest

from naivebow import DataError, TextTagger, read_examples
from naivebow.tools.readers.tag_cells import tags_in


def table(*rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


def tags(path, **options):
    return [own for _, own in read_examples(path, tags=True, **options)]


@pytest.mark.parametrize(
    "cell",
    [
        "('late post', '物流')", '["late post", "\\u7269\\u6d41"]', '{"late post",物流}',
        "['late post' '物流']", "[np.str_('late post'), np.str_('物流')]", "{'物流', 'late post'}",
        '{"choices":["late post","物流"]}', "{'late post': 1, 'x': 0, '物流': True}",
        "[late post, 物流]", '"late post", 物流', "'late post', '物流'", "<late post><物流>",
        "(late post, 物流)", "late post|物流", "['late post'\n '物流']", '{"late post",NULL,物流}',
    ],
)  # fmt: skip
def test_a_structured_cell_is_parsed(save, cell):
    assert tags(save(table(["text", "tags"], ["tea", cell]))) == [["late post", "物流"]]


@pytest.mark.parametrize("cell", ["[]", "{}", "()", "set()", "", "[None]"])
def test_an_empty_list_has_no_tag(save, cell):
    assert tags(save(table(["text", "tags"], ["tea", cell]))) == [[]]


@pytest.mark.parametrize("cell", ["C#", "Billing (EU)", '15" screen', "'90s", "(none)", "a:b"])
def test_a_plain_tag_stays_whole(save, cell):
    assert tags(save(table(["text", "tags"], ["tea", cell], ["ale", "C"]))) == [[cell], ["C"]]


@pytest.mark.parametrize(
    "cell",
    [
        "['a', 'b", 'c("a", "b")', "array(['a'], dtype=object)", '[{"name": "a"}]', "{a: 1}",
        '{"a": 0.7}', "[[0, 5, 'a']]", "['a' ... 'z']", "[" * 5000, "[0, 1]", "[1 0 1]",
    ],
    ids=lambda cell: cell[:20],
)  # fmt: skip
def test_what_does_not_parse_is_refused(save, cell):
    with pytest.raises(DataError, match="line 2"):
        tags(save(table(["text", "tags"], ["tea", cell])))


@pytest.mark.parametrize(
    "cell, written",
    [
        ("{3.10,3.1}", ["3.10", "3.1"]), ("{a;b}", ["a;b"]), ("{1_000,2}", ["1_000", "2"]),
        ("[3.10, 007, 1e3]", ["3.10", "007", "1e3"]), ("[6 9]", ["6", "9"]),
        ("{0x10,True,women's}", ["0x10", "True", "women's"]), ('{"NULL",b|c}', ["NULL", "b|c"]),
        ("{10 20}", ["10 20"]), ("[3d print, 4 by 4]", ["3d print", "4 by 4"]),
    ],
)  # fmt: skip
@pytest.mark.filterwarnings("ignore")
def test_a_tag_is_never_changed_on_the_way(save, cell, written):
    assert tags(save(table(["text", "tags"], ["tea", cell]))) == [written]


@pytest.mark.parametrize("cell", ["c(1, 3)", "c(1)", "List(a, b)", "Billing (EU, US)"])
def test_a_syntax_that_is_not_read_is_refused_with_advice_that_works(save, cell):
    with pytest.raises(DataError, match="as JSON"):
        tags(save(table(["text", "tags"], ["tea", cell])))
    assert tags(save(table(["text", "tags"], ["tea", json.dumps([cell])]))) == [[cell]]


@pytest.mark.parametrize("cell", ["nan", "NA", "None", "\\N", "<NA>"])
def test_a_programs_word_for_an_empty_cell_gets_a_warning(save, cell):
    with pytest.warns(UserWarning, match="missing value"):
        tags(save(table(["text", "tags"], ["tea", cell])))


def test_a_rejected_tag_is_refused_with_advice_that_works(save, command):
    rows = [{"text": t, "label": "A", "answer": a} for t, a in [("x", "accept"), ("y", "reject")]]
    save("\n".join(map(json.dumps, rows)), "a.jsonl")
    assert "--label answer" in command("train a.jsonl --tags -o m").stderr
    assert "2 labels" in command("train a.jsonl --label answer -o m").stdout


def test_a_column_with_no_name_may_hold_notes(save):
    assert len(list(read_examples(save("text,label,\ntea,a,\nmilk,b,moved from a\n")))) == 2
    with pytest.raises(DataError, match="put quotes round"):
        list(read_examples(save("text,label,\ntea,a,\ncold, wet milk,b,\n")))


def test_a_missing_label_column_is_named_as_the_cause(save, command):
    save("text\nlate parcel\ncharged twice\n")
    assert "no label column; add a column" in command("train data.csv -o m").stderr
    save("a notice\n" * 20 + "Was,Wer\n" + "warm tea,a\ncold milk,b\n" * 3)
    assert "name its columns with --text and --label" in command("train data.csv -o m").stderr
    assert command("train data.csv --text Was --label Wer -o m").returncode == 0


@pytest.mark.parametrize("sign", ["#", " ", "/", " and ", "::", "_", "+"])
def test_a_tag_made_of_tags_is_noticed_and_the_advice_works(save, command, sign):
    cells = ["post", "C#", sign.join(["C#", "post"]), sign.join(["post", "C#"])]
    save(table(["text", "tags"], *zip("abcd", cells)))
    [flag] = re.findall('--tag-separator "[^"]+"', command("train data.csv --tags -o m").stderr)
    learned = json.loads(command(f"train data.csv --tags -o m --json {flag}").stdout)
    assert learned["labels"] == {"C#": 3, "post": 3}
    assert command("evaluate m data.csv").stderr == ""
    assert tags("data.csv", tag_separator=",") == [[cell] for cell in cells]


@pytest.mark.parametrize("line", ["__label__a, __label__b, tea", "__label__a__label__b tea"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_fasttexts_labels_run_together(save, line, name):
    assert list(read_examples(save(line, name), tags=True)) == [("tea", ["a", "b"])]


def test_a_column_for_each_tag(save, command):
    save("text,anger,joy\nso mad,1,0\nso glad,0,1\nboth,1,1\nneither,0,0\n")
    assert tags("data.csv", label=["anger", "joy"]) == [["anger"], ["joy"], ["anger", "joy"], []]
    assert tags("data.csv", label="joy") == [[], ["joy"], ["joy"], []]
    for given in "--tags", "":
        flags = command(f"train data.csv -o m {given}").stderr.partition("a tag, say ")[2]
        learned = json.loads(command(f"train data.csv -o m --json {given} {flags}").stdout)
        assert learned["labels"] == {"anger": 2, "joy": 2}
    assert command("evaluate m data.csv").returncode == 0


def test_an_object_of_0_and_1(save):
    path = save('{"text": "late", "cats": {"post": 1.0, "money": 0.0}}', "a.jsonl")
    assert tags(path) == tags(path, label="cats") == [["post"]]
    assert list(read_examples(path, label="cats")) == [("late", "post")]


def test_a_table_of_0_and_1_is_no_list_of_tags():
    with pytest.raises(ValueError, match="0 and 1"):
        TextTagger().fit(["tea", "milk"], [[1, 0], [0, 1]])
    assert TextTagger().fit(["tea", "milk"], [[0], [0, 1]]).tags_ == [0, 1]


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", "text,label\nale, \ntea,a\n"),
        ("a.txt", "__label__a tea\nale\n"),
        ("a.jsonl", '{"text": "ale"}\n{"text": "tea", "label": "a"}'),
        ("a.json", '[{"text": "ale", "label": null}, {"text": "tea", "label": "a"}]'),
        (
            "prodigy.jsonl",
            '{"text": "ale", "label": "a", "answer": "reject"}\n'
            '{"text": "tea", "label": "a", "answer": "accept"}',
        ),
    ],
)
def test_a_row_with_no_label_is_skipped_and_counted(save, command, name, content):
    with pytest.warns(UserWarning, match="no label.* 1 in all"):
        assert list(read_examples(save(content, name))) == [("tea", "a")]
    report = json.loads(command(f"train {name} -o m --json").stdout)
    assert report["skipped"] == {"rows with no label": 1}


def test_those_rows_are_the_pool(save, command):
    rows = [[f"{w} w{n} v{n % 5}", w * (n < 20)] for n in range(50) for w in ("tea", "milk")]
    save(table(["text", "label"], *rows))
    result = command("train data.csv -o m --unlabelled ./data.csv --json")
    report = json.loads(result.stdout)
    assert {trial["params"].get("unlabelled") for trial in report["tuning"]["trials"]} == {None, 60}
    assert result.stderr == ""


@pytest.mark.parametrize("notices", [1, 24, 3000])
@pytest.mark.parametrize("notice", ["Printed today", "Account: 7, page one", 'a "quote', "Was"])
def test_named_columns_find_their_header(save, notices, notice):
    path = save(f"{notice}\n" * notices + "Was,Wer\nwarm tea,a\ncold milk,b\n")
    with pytest.warns(UserWarning, match=f"skipped {notices} line"):
        found = list(read_examples(path, text="Was", label="Wer"))
    assert found == [("warm tea", "a"), ("cold milk", "b")]


@pytest.mark.parametrize("space", [" ", "\t"])
def test_a_space_after_a_closing_quote(save, space):
    path = save(f'text,label\n"late,\nagain"{space},post\n"so","money"{space}\n')
    assert list(read_examples(path)) == [("late,\nagain", "post"), ("so", "money")]


def test_no_quotes_are_advised_only_where_none_would_be_left(save, command):
    save('text,label\n"so" late,post\nrefund,money\n')
    assert '--quote ""' in command("train data.csv -o m").stderr
    assert command('train data.csv -o m --quote ""').returncode == 0
    save('text,label\n"so" late,post\nrefund,"money"\n')
    assert "--quote" not in command("train data.csv -o m").stderr


def test_lists_of_one_length_whose_texts_repeat(save):
    classes = {"ham": ["see you", "ok then"] * 3, "spam": ["win a prize", "free cash"] * 3}
    found = list(read_examples(save(json.dumps(classes), "a.json")))
    assert found == [(text, label) for label in classes for text in classes[label]]


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("nlu.md", "## intent:hello\n- hi there\n", "Markdown.*CSV"),
        ("a.tsv", "text\tlabel\n", "no rows"),
        ("a.tsv --header", "v1\tv2\n", "no rows"),
        ("a.tsv", "text\tlabel\nwarm tea\t\ncold milk\t\n", "no row with a label"),
        ("a.tsv", "ham\t\n" + "spam\t\n" * 9, "column 2 is empty"),
        ("a.tsv", "\tsee you soon\n\twin a prize\n", "column 1 is empty"),
        ("a.csv --tags", "text,tags\n" + ",a\n" * 5 + ',"a, b"\n', "the 6 documents"),
    ],
)
def test_a_refusal_names_the_cause(save, command, name, content, cause):
    save(content, name.split()[0])
    assert re.search(cause, command(f"train {name} -o m").stderr)


def test_a_mailbox_is_cut_only_before_a_header(save):
    mail = "From a@example.com Mon Jan  5 10:00:00 2026\nSubject: tea\n\n"
    path = save(f"{mail}From next Mon 9:00 we reopen\nNote: bring milk\n\n{mail}ale\n", "a.mbox")
    assert [text.split()[-1] for text, _ in read_examples(path)] == ["milk", "ale"]


def test_a_maildirs_deleted_mail_is_skipped(save, tmp_path):
    for name in "cur/1!2,ST", "cur/2!2,S", "new/3":
        save(f"Subject: {name[4]}\n\n", f"ham/{name}")
    assert list(read_examples(tmp_path / "ham")) == [("2", "ham"), ("3", "ham")]


@pytest.mark.parametrize(
    "cell, tags",
    [
        ("{'80s,'90s}", ["'80s", "'90s"]),
        ("{None,mild}", ["None", "mild"]),
        ("[None, mild]", ["None", "mild"]),
        ("[None, 'mild']", ["mild"]),
        ("{[wip],bug}", ["[wip]", "bug"]),
        ('{(new),a...b,"say \\"hi\\"",NULL}', ["(new)", "a...b", 'say "hi"']),
        ("{'b','a'}", ["a", "b"]),
    ],
)
def test_an_arrays_tags_stay_as_they_are_written(cell, tags):
    assert tags_in(cell) == tags


@pytest.mark.parametrize("cell", ["{'80s,rockin'}", "['80s, '90s]"])
def test_apostrophes_that_may_be_quotes_are_refused(cell):
    with pytest.raises(ValueError, match="as JSON"):
        tags_in(cell)
