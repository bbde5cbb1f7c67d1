"""Files that could be taken in two ways: each is read rightly, or the doubt is named."""

import bz2
import json
import warnings

import pytest

from naivebow import DataError, read_examples, read_texts
from naivebow.engine import checks
from naivebow.tools.readers import json_data

ROWS = [(f"the tea was warm on day {i}", "pos") for i in range(6)]
ROWS += [(f"my milk came cold at {i} o clock", "neg") for i in range(6)]
TEXTS = [text for text, _ in ROWS]
OBJECTS = [{"text": text, "label": label} for text, label in ROWS]
BY_LABEL = {"pos": TEXTS[:6], "neg": TEXTS[6:]}
INTENTS = [{"tag": c, "patterns": texts, "responses": ["ok"]} for c, texts in BY_LABEL.items()]


def lines(pattern):
    return "".join(pattern.format(t=t, c=c, i=i) + "\n" for i, (t, c) in enumerate(ROWS, 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name, content, options",
    [
        ("a.csv", "Email,Feedback,Sentiment\n" + lines("user{i}@example.com,{t},{c}"), {}),
        ("a.csv", "review,review_text,sentiment\n" + lines("{i},{t},{c}"), {}),
        ("a.csv", "0,1\n" + lines("{t},{c}"), {}),
        ("a.csv", ",0,1\n" + lines("{i},{t},{c}"), {}),
        ("a.txt", '"text" "label"\n' + lines('"{i}" "{t}" "{c}"'), {}),
        ("a.tsv", '"text"\t"label"\n' + lines('"{i}"\t"{t}"\t"{c}"'), {}),
        ("a.txt", lines("{c}|{t}"), {}),
        ("a.txt", lines("{c} {t}"), {"separator": " "}),
        ("a.txt", lines("{t}@{c}"), {"separator": "@"}),
        ("a.txt", lines("{c} ::: {t}"), {"separator": " ::: "}),
        ("a.csv", lines("{c};'{t}'"), {"quote": "'"}),
        ("a.json", json.dumps(OBJECTS), {}),
        ("a.json.gz", json.dumps(OBJECTS, indent=2), {}),
        ("a.txt", json.dumps(ROWS, indent=1), {}),
        ("a.json", json.dumps(BY_LABEL), {}),
        ("a.json", json.dumps({"version": 1, "data": OBJECTS}), {}),
        ("a.json", json.dumps({"train": OBJECTS, "test": OBJECTS[:2]}), {"key": "train"}),
        ("a.json", json.dumps({"intents": INTENTS}, indent=2), {}),
        ("a.json", json.dumps({"text": TEXTS, "label": [c for _, c in ROWS]}), {}),
    ],
)
def test_read_rightly(save, name, content, options):
    assert list(read_examples(save(content, name), **options)) == ROWS


@pytest.mark.parametrize(
    "name, content, options, expected",
    [
        ("a.csv", "__label__a warm tea, with milk\n", {}, [("warm tea, with milk", "a")]),
        ("a.txt", "__label__New\xa0York big city\n", {}, [("big city", "New\xa0York")]),
        (
            "a.csv",
            "bad;'it said open; \"closed\"'\ngood;'a very fine day'\n",
            {"quote": "'"},
            [('it said open; "closed"', "bad"), ("a very fine day", "good")],
        ),
        (
            "a.tsv",
            'label\ttext\nham\t"Price list\ntea\t3"\nspam\twin now\n',
            {},
            [("Price list\ntea\t3", "ham"), ("win now", "spam")],
        ),
        (
            "a.tsv",
            'ham\t"Price list\ntea\t3"\nspam\twin a prize now\nham\tsee you at noon\n',
            {},
            [
                ("Price list\ntea\t3", "ham"),
                ("win a prize now", "spam"),
                ("see you at noon", "ham"),
            ],
        ),
        ("a.csv", "title,body,label\nHi,you,a\n", {"text": ["title", "body"]}, [("Hi\nyou", "a")]),
        ("a.jsonl", '{"s": null, "b": "you", "label": 1}', {"text": ["s", "b"]}, [("you", 1)]),
    ],
)
def test_quotes_prefixes_and_joined_columns(save, name, content, options, expected):
    assert list(read_examples(save(content, name), **options)) == expected


def test_named_labels_may_all_differ(save):
    path = save("text,label\n" + "".join(f"how do I do thing {i},intent_{i}\n" for i in range(500)))
    assert len(dict(read_examples(path))) == 500


@pytest.mark.parametrize(
    "content, note",
    [
        ("id,date,label\n" + lines("{i},2020-01-{i},{c}"), "'date' holds numbers, not words"),
        ("title,body,label\n" + lines("on day {i} of it,{t},{c}"), "read 'body'.*--text 'title'"),
        ('text,label\nwarm tea,6\ncold milk,9\ntea with milk,"6,9"\n', "'6,9' looks like several"),
    ],
)
def test_a_second_reading_is_named(save, content, note):
    with pytest.warns(UserWarning, match=note):
        list(read_examples(save(content)))


NUMBERED = "0 one long string of cliches\n1 a fine film\n"


@pytest.mark.parametrize(
    "files, message",
    [
        ({"a.txt": NUMBERED}, '--separator " "'),
        ({"a.txt": NUMBERED, "b.txt": NUMBERED}, '--separator " "'),
        ({"a.txt": lines("{t}@{c}")}, '--separator "@"'),
        ({"train_text.txt": lines("{t}"), "train_labels.txt": lines("{c}")}, "holds labels"),
        ({"a.csv": "a b,pos\nc d,neg\ne f,pos\ntext,label\n" + lines("{t},{c}")}, "3 whole rows"),
        ({"a.json": json.dumps({"train": OBJECTS, "test": OBJECTS})}, "--key: 'train', 'test'"),
        ({"a.json": json.dumps(OBJECTS, indent=1)[:-40]}, r"line \d+: this is not whole JSON"),
        ({"a.json": "// made today\n" + json.dumps(OBJECTS)}, "line 1: this is not whole JSON"),
        ({"a.json": json.dumps([{"label": "a"}, *OBJECTS])}, "record 1: there is no 'text'"),
        ({"a.mbox": "Subject: tea\n\nwarm\n"}, "--format mail"),
        ({"a.json": "[" * 100_000}, "not whole JSON"),
        ({"d/train/a/1": "x", "d/train/b/1": "y", "d/test/a/1": "z"}, "its folders hold folders"),
        ({"d/ham/data.csv": lines("{t},{c}"), "d/spam/1.txt": "y"}, "a table in a label's folder"),
        ({"a.csv": b"PK\3\4\xff"}, "a zip file"),
        ({"a.csv": b"\x89PNG\r\n"}, "a PNG image"),
        ({"a.bz2": bz2.compress(b"text,label")}, "a bzip2 file"),
        ({"a.txt": "% iris\n@relation r\n@attribute text string\n@data\n"}, "ARFF"),
        ({"a.arff": "@relation r\n"}, "ARFF"),
    ],
)
def test_what_cannot_be_read_is_named(save, tmp_path, files, message):
    for name, content in files.items():
        save(content, name)
    with pytest.raises(DataError, match=message):
        list(read_examples(*sorted(tmp_path.iterdir())))


def test_the_advice_on_an_encoding_can_work(save):
    path = save(b"text,label\ncaf\x81,a\n")
    with pytest.raises(DataError, match="not cp1252 text.*cp1251 .Cyrillic.*latin-1"):
        list(read_examples(path, encoding="cp1252"))
    assert list(read_examples(path, encoding="latin-1")) == [("caf\x81", "a")]


def test_whole_json_has_a_limit(save, monkeypatch):
    monkeypatch.setattr(json_data, "MAX_JSON", 100)
    with pytest.raises(DataError, match="longer than 100 characters; write JSON Lines"):
        list(read_examples(save(json.dumps(OBJECTS), "a.json")))


def test_notes_and_clutter_are_no_documents(save, tmp_path):
    for name in "a/ham.txt", "a/spam.txt", "a/README.md":
        save("some words", name)
    with pytest.warns(UserWarning, match="README.md: skipped"):
        assert [label for _, label in read_examples(tmp_path / "a")] == ["ham", "spam"]
    for name in "ham/0.txt", "ham/0.txt~", "ham/~$notes.docx", "spam/0.txt", "spam/Thumbs.db":
        save(name, f"b/{name}")
    assert [text for text, _ in read_examples(tmp_path / "b")] == ["ham/0.txt", "spam/0.txt"]


def test_a_stream_of_long_texts_is_held_a_few_at_a_time():
    assert max(map(len, checks.chunks("a" * 2_000_000 for _ in range(20)))) == 3


@pytest.mark.parametrize(
    "name, content, expected, note",
    [
        ("a.txt", "id,text,date\n1,tea,2020-01-01\n2,milk,2020-01-02\n", ["tea", "milk"], ""),
        ("a.json", json.dumps(OBJECTS, indent=2), TEXTS, ""),
        ("a.txt", json.dumps(TEXTS, indent=2), TEXTS, ""),
        ("a.csv", "id,text\n1,tea\n,\n3,milk\n", ["tea", "", "milk"], ""),
        ("a.csv", "What did you think?\nfine\n", ["What did you think?", "fine"], "--header"),
    ],
)
def test_one_text_for_each_record(save, name, content, expected, note):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert list(read_texts(save(content, name))) == expected
    assert [note in str(warning.message) for warning in caught] == [True] * bool(note)


@pytest.mark.filterwarnings("error")
def test_the_words_before_a_comma_are_not_lost_in_silence(save):
    texts = [
        "Thanks, it came on time",
        "Sorry, it was broken",
        "Well, I like it",
        "No, never again",
    ]
    path = save("\n".join(texts))
    with pytest.raises((DataError, UserWarning), match="--format lines"):
        list(read_texts(path))
    assert list(read_texts(path, format="lines")) == texts


def test_a_folder_to_predict_says_how_it_was_read(save, tmp_path):
    for name in "1.txt", "2.txt":
        save("a\nb\nc\n", name)
    with pytest.warns(UserWarning, match="--format file if each file is one text"):
        assert len(list(read_texts(tmp_path))) == 6
    assert list(read_texts(tmp_path, format="file")) == ["a\nb\nc\n"] * 2
