"""Files as people really save them."""

import csv
import io
import json
import warnings
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import tries

from naivebow import DataError, read_examples, read_texts
from naivebow.tools.readers.lines import MAX_RECORD_LENGTH

ROWS = [
    ("See you at lunch, Anna", "ham"),
    ("WIN a £100 prize; call now", "spam"),
    ('He said "fine"\nand left', "ham"),
    ("好的，明天见\x85\u2028吧", "ham"),
    ("Claim your reward", "spam"),
]


def table(header, rows=ROWS, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows] if header else rows)
    return buffer.getvalue()


CLEAN = table(["text", "label"])
SWAPPED = [(label, text) for text, label in ROWS]
NUMBERED = [(i, *row) for i, row in enumerate(ROWS)]
SAME = {
    "clean.csv": CLEAN,
    "clean.csv.gz": CLEAN,
    "no-extension": CLEAN,
    "excel.csv": "sep=;\n" + table(["Message", "CATEGORY"], delimiter=";"),
    "mark.csv": "\ufeff" + CLEAN,
    "mac.csv": table(["text", "label"], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons.csv": table(["Message", "CATEGORY"], delimiter=";"),
    "tabs.csv": table(["review", "class"], delimiter="\t"),
    "tabs.tsv": table([" Label ", "Text"], SWAPPED, delimiter="\t"),
    "chinese.csv": table(["标签", "文本"], SWAPPED),
    "empty-rows.csv": "\n,\n" + CLEAN + ",\n  \n\n",
    "index.csv": table(["", "text", "label"], NUMBERED),
    "index-no-header.csv": table(None, NUMBERED),
    "no-header.tsv": table(None, SWAPPED, delimiter="\t"),
    "odd-names.csv": table(["v1", "v2", "", ""], [(*row, "", "") for row in SWAPPED]),
    "long-names.csv": table(["Customer Comment", "Sentiment Score"]),
    "one-name.csv": table(["id", "Nachricht", "label"], NUMBERED),
    "spaces.csv": table(["text", "label"], [(text, f" {label} ") for text, label in ROWS]),
    "lines.jsonl": "".join(json.dumps({"Text": t, "LABEL": c}) + "\n\n" for t, c in ROWS),
    "lines.json": "".join(json.dumps({"k": c, "v": t}) + "\n" for t, c in ROWS),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAME)
def test_the_same_data_saved_another_way(save, name):
    assert list(read_examples(save(SAME[name], name))) == ROWS


@pytest.mark.parametrize(
    "content, note",
    [
        ("Inbox, March\n\n" + CLEAN, "line 1: skipped 1 line "),
        ("Inbox,\n" + table(["v1", "v2"]), "line 1: skipped 1 line "),
        (CLEAN + "text,label\n", r"line 8 \(row 7\): skipped a repeat"),
        (
            table(["label", "text"], SWAPPED).replace('"See you at lunch, Anna"', ROWS[0][0]),
            "line 2",
        ),
    ],
)
def test_what_is_skipped_or_mended_is_reported(save, content, note):
    with pytest.warns(UserWarning, match=note):
        assert list(read_examples(save(content))) == ROWS


@pytest.mark.parametrize(
    "label, note",
    [
        ("Ham", "'ham' and 'Ham' differ only in letter case"),
        ("ｈａｍ.", "only in spelling"),
        ("NaN", "missing value"),
        ("42", "a slip or a total"),
    ],
)
def test_odd_labels_are_kept_and_named(save, label, note):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert list(read_examples(save(table(None, [*ROWS, *ROWS, ("hi", label)]))))[-1][1] == label
    assert any(note in str(w.message) and "line 13" in str(w.message) for w in caught)


ANY_TEXT = st.text("ab \"'\n\r\t,;|\\") | st.text(
    st.characters(codec="utf-8", exclude_characters="\0")
)
ANY_ROWS = st.lists(
    st.tuples(ANY_TEXT, st.sampled_from(["yes", "no", "a, b"])), min_size=1, max_size=5
)


@pytest.mark.filterwarnings("ignore")
@tries(400)
@given(ANY_ROWS, st.sampled_from(",;\t|"), st.booleans(), st.booleans())
def test_whatever_csv_writes_with_a_header_is_read_back_exactly(
    tmp_path_factory, rows, separator, swap, quote_all
):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    cells = [row[:: -1 if swap else 1] for row in [("text", "label"), *rows]]
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    path.write_bytes(table(None, cells, delimiter=separator, quoting=quoting).encode())
    assert list(read_examples(path)) == rows
    assert list(read_texts(path)) == [text for text, _ in rows]


@pytest.mark.filterwarnings("ignore")
@given(ANY_ROWS, st.sampled_from([None, 2, "lines"]), st.booleans())
def test_whatever_json_writes_is_read_back_exactly(tmp_path_factory, rows, indent, escape):
    path = tmp_path_factory.getbasetemp() / "written.json"
    records = [{"label": label, "text": text} for text, label in rows]
    documents, indent = (records, None) if indent == "lines" else ([records], indent)
    written = (json.dumps(document, indent=indent, ensure_ascii=escape) for document in documents)
    path.write_bytes("\n".join(written).encode())
    assert list(read_examples(path)) == rows
    assert list(read_texts(path)) == [text for text, _ in rows]


@pytest.mark.filterwarnings("ignore:.*read as rows")
@pytest.mark.parametrize("last", ["fine", 'fine"', '"fine" I said'])
def test_a_stray_quote_in_a_tsv_loses_no_row(save, last):
    path = save(f'pos\t"so good\nneg\tso bad\npos\t{last}\n', "data.tsv")
    assert [text for text, _ in read_examples(path)] == ['"so good', "so bad", last]


def test_a_label_is_the_same_composed_or_decomposed(save):
    path = save("text,label\nwarm tea,caf\u00e9\ncold milk,cafe\u0301\n")
    assert [label for _, label in read_examples(path)] == ["caf\u00e9"] * 2


def test_a_label_that_is_also_a_column_name_is_data(save):
    rows = [("a fine film", "review"), ("it rained today", "news"), ("a dull book", "review")]
    assert list(read_examples(save(table(None, rows)))) == rows


def test_a_long_field_is_read_and_the_csv_limit_is_left_alone(save):
    limit, text = csv.field_size_limit(), "a, " * 100_000
    assert next(read_examples(save(table(["text", "label"], [(text, "x")])))) == (text, "x")
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("filler", ["aaaa", "aaaaaaa" * 99 + "\n"])
def test_a_record_past_the_limit_is_refused(save, filler):
    path = save('label,text\nham,"' + filler * (MAX_RECORD_LENGTH // len(filler) + 1))
    with pytest.raises(DataError, match="line 2: .* longer than 16,777,216"):
        list(read_examples(path))


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", 'label,text\nham,"open\nspam,more\n', "a.csv, line 2: .*not closed"),
        ("a.csv", "text,label\nhi,ham\nlonely\n", "line 3: 1 of 2 cells"),
        ("a.csv", "text,label\nhi,ham\nhi, you,ham\n", "line 3: 3 cells"),
        ("a.csv", "text,label,category\nhi,a,b\n", "--text and --label.*2='label', 3='category'"),
        ("a.csv", "text,reply\n" + "".join(f"q {i},a {i}\n" for i in range(60)), "--label"),
        ("a.csv", "Kunden Art,Was sie schreiben\n" + table(None, SWAPPED * 2), "--header"),
        ("a.txt", "just a text\nand another\n", "no label column"),
        (
            "a.csv",
            "label,text\nham,hi\nham,café\n".encode("cp1252"),
            "line 3: .*--encoding.*cp1252",
        ),
        ("a.csv", CLEAN.encode("utf-16"), "--encoding.*utf-16"),
        ("a.csv", "label,text\n".encode("utf-16-le"), "--encoding"),
        ("a.xlsx", b"PK", "as CSV"),
        ("a.txt", "__label__a x\n__label__a __label__b y\n", "line 2: .*2 tags"),
        ("a.jsonl", '{"text": "a", "label": 1}\n{"label": 1}\n', "line 2: there is no 'text'"),
        ("a.jsonl", '{"text": "a", "label": 1}\n{"text": "b", "label": "1"}', "line 2: .*mixed"),
        ("a.jsonl", '{"text": "a", "label": ["x", "y"]}', "line 1: .*one label"),
        ("a.jsonl", '{"text": null, "label": 1}', "line 1: 'text' is null"),
    ],
)
def test_an_error_names_the_place_and_the_cause(save, name, content, message):
    with pytest.raises(DataError, match=message):
        list(read_examples(save(content, name)))


def test_columns_are_chosen_by_name_or_number(save):
    path = save("Text,Label,Topic,Title\nhello there,a,x,Hi\n")
    assert list(read_examples(path, text=4, label="topic")) == [("Hi", "x")]
    assert list(read_examples(path, text=1, label=2, header=False))[0] == ("Text", "Label")
    for text in 5, 0, "body":
        with pytest.raises(DataError, match="there is no column"):
            list(read_examples(path, text=text, label=2))


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_another_encoding(save, encoding):
    assert list(read_examples(save(CLEAN.encode(encoding)), encoding=encoding)) == ROWS


def test_fasttext(save):
    path = save("__label__a warm tea\n\ncold milk __label__b\n", "train.txt")
    assert list(read_examples(path)) == [("warm tea", "a"), ("cold milk", "b")]


def test_a_folder_for_each_label(save, tmp_path):
    for name in "b/2.txt", "b/1.txt", "a/x/3", "a/.DS_Store", ".ipynb_checkpoints/4", "README":
        save(name, name)
    with pytest.warns(UserWarning, match="README"):
        assert list(read_examples(tmp_path)) == [("a/x/3", "a"), ("b/1.txt", "b"), ("b/2.txt", "b")]


@pytest.mark.parametrize("pattern", ["{}.txt", "reviews.{}", "{}.txt.gz"])
def test_a_file_for_each_label(save, tmp_path, pattern):
    paths = [
        save("bad, bad\n\nawful, no\n", pattern.format("neg")),
        save("good", pattern.format("pos")),
    ]
    expected = [("bad, bad", "neg"), ("awful, no", "neg"), ("good", "pos")]
    assert list(read_examples(*paths)) == list(read_examples(tmp_path)) == expected


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txt", "one, two\n\nthree\n"),
        ("a.csv", 'text\n"one, two"\n""\nthree\n'),
        ("a.csv", '"one, two"\n\nthree\n'),
        ("a.csv", 'id,Review\n1,"one, two"\n2,\n\n3,three\n'),
        ("a.csv", "My inbox\nlabel;text\na;one, two\na;\nb;three\n"),
        ("a.jsonl", '{"text": "one, two"}\n{"text": ""}\n{"text": "three"}\n'),
    ],
)
@pytest.mark.filterwarnings("ignore:.*(as a title|no header)")
def test_texts_to_predict_keep_their_empty_records(save, name, content):
    assert list(read_texts(save(content, name))) == ["one, two", "", "three"]


@pytest.mark.filterwarnings("ignore:.*rejoined 50 such rows")
@pytest.mark.parametrize(
    "files, encoding, expected",
    [
        ("SMSSpamCollection", "utf-8", {"ham": 4827, "spam": 747}),
        ("spam.csv", "latin-1", {"ham": 4825, "spam": 747}),
        ("waimai_10k.csv", "utf-8", {"0": 7987, "1": 4000}),
        ("thucnews-dev.txt", "utf-8", dict.fromkeys("0123456789", 1000)),
        ("email", "cp1252", {"ham": 25, "spam": 25}),
        ("rt-polarity.pos rt-polarity.neg", "cp1252", {"pos": 5331, "neg": 5331}),
    ],
)
def test_corpora_as_published(corpora, files, encoding, expected):
    paths = [corpora / "as-published" / name for name in files.split()]
    assert Counter(label for _, label in read_examples(*paths, encoding=encoding)) == expected
