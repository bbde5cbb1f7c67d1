"""No command loses, merges or exposes a user's data."""

import csv
import json
import os
import stat

import pytest

from naivebow import TextClassifier

DATA = "text,label\nwarm tea,a\ncold milk,b\n"
BANK = "Account,Description,Kind\nhome,tea,food\nwork,tea,office\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.fixture
def trained(save, command):
    save(DATA)
    assert command("train data.csv -o m.json").returncode == 0


@pytest.mark.parametrize("line", ["train data.csv", "merge m.json m.json", "compact m.json"])
@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.json.gz"])
def test_a_model_is_written_only_over_a_model(trained, save, command, line, name):
    path = save('{"checksum": 1, "text": "tea"}', name)
    before, refusal = path.read_bytes(), command(f"{line} -o {name}")
    assert "is not a model" in refusal.stderr and path.read_bytes() == before
    path.write_bytes(b"")
    assert [command(f"{line} -o {name}").returncode for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("line", ["predict m.json data.csv -o", "evaluate m.json data.csv --html"])
def test_nothing_else_is_written_over_a_model(trained, command, line):
    command("train data.csv -o other")
    assert "is a model" in command(f"{line} other").stderr


@posix
@pytest.mark.parametrize(
    "private, line, output",
    [
        ("data.csv", "train data.csv -o", "new.json"),
        ("data.csv", "train data.csv -o", "m.json"),
        ("data.csv", "predict m.json data.csv -o", "out.csv"),
        ("m.json", "evaluate m.json data.csv --html", "out.html"),
        ("m.json", "compact m.json -o", "new.json"),
        ("m.json", "merge m.json m.json -o", "new.json"),
        ("mail/a/1.txt", "train mail -o", "new.json"),
        ("mail", "train mail/a/1.txt mail/b/1.txt --format file -o", "new.json"),
    ],
)
def test_a_file_is_as_private_as_its_sources(trained, save, command, private, line, output):
    save("warm tea", "mail/a/1.txt"), save("cold milk", "mail/b/1.txt")
    assert command(f"{line} public-{output}").returncode == 0
    assert mode(f"public-{output}") == mode("data.csv")
    os.chmod(private, mode(private) & 0o700)
    assert command(f"{line} {output}").returncode == 0 and mode(output) == 0o600


@posix
def test_a_model_that_learns_private_texts_becomes_private(trained, command):
    os.chmod("m.json", 0o644), os.chmod("data.csv", 0o640)
    assert "as private as" in command("learn m.json data.csv").stderr and mode("m.json") == 0o640


@pytest.mark.parametrize(
    "labels, new, after",
    [
        (["3.1", "3.2"], "3.10", ["3.1", "3.10", "3.2"]),
        (["1", "7"], "007", ["007", "1", "7"]),
        ([1, 10**18], str(10**18 + 1), [1, 10**18, 10**18 + 1]),
        (["1", str(10**18)], str(10**18 + 1), ["1", str(10**18), str(10**18 + 1)]),
        ([1, 2], "1.0", [1, 2]),
        (["1", "2"], "1.0", ["1", "2"]),
        ([0.5, 1.0], "1", [0.5, 1.0]),
        ([False, True], "TRUE", [False, True]),
        ([3.1, 3.2], "3.10", None),
        ([1, 7], "007", None),
        ([0.5, 1e18], str(10**18 + 1), None),
    ],
)
def test_a_label_is_converted_only_where_nothing_is_lost(save, command, labels, new, after):
    TextClassifier().fit(["tea", "milk"], labels).save("m.json")
    save(f"text,label\nale,{new}\n")
    assert command("learn m.json data.csv").returncode == (after is None)
    assert TextClassifier.load("m.json").classes_ == (after or labels)


@pytest.mark.parametrize("then", ["", "compact m.json", "merge m.json m.json"])
def test_a_model_remembers_its_columns(save, command, then):
    save(BANK)
    command("train data.csv -o m.json --text Account --text 2 --label Kind")
    model = "n.json" if then and not command(f"{then} -o n.json").returncode else "m.json"
    save("Statement\n" * 30 + "description;label;kind;account\ntea;x;office;work\n", "new.csv")
    save('{"Account": "work", "Description": "tea"}', "new.jsonl")
    for data in "new.csv", "new.jsonl":
        assert command(f"predict {model} {data}").stdout == "office\n"
    assert command(f"predict {model}", BANK.encode()).stdout == "food\noffice\n"
    assert json.loads(command(f"evaluate {model} new.csv --json").stdout)["accuracy"] == 1
    assert [command(f"{c} {model} new.csv").returncode for c in ("learn", "unlearn")] == [0, 0]
    assert command(f"predict {model}", b"work\nhome, tea\n").stdout == "office\nfood\n"
    save("id,Description\n1,work\n", "half.csv")
    assert "no column 'Account'" in command(f"predict {model} half.csv").stderr
    assert command(f"predict {model} half.csv --text Description").stdout == "office\n"


def test_a_usual_name_stands_for_another_unless_the_user_chose(trained, save, command):
    save("id,message\n1,milk\n", "new.csv"), save("body,text\ntea,milk\n", "both.csv")
    assert command("predict m.json new.csv both.csv").stdout == "b\nb\n"
    command("train data.csv -o m.json --text text")
    assert "no column 'text'" in command("predict m.json new.csv").stderr


@pytest.mark.parametrize(
    "line",
    [
        "train data.csv -o a.json --label label --label text",
        "train data.csv -o a.json -o b.json",
        "train data.csv -o a.json --tune --no-tune",
        "predict m.json data.csv --top 1 --top 2",
        "predict m.json data.csv --cost a=1 --cost a=2",
    ],
)
def test_no_flag_is_dropped_in_silence(trained, python, line):
    result = python("-m", "naivebow", *line.split())
    assert result.returncode and "leave" in result.stderr


@pytest.mark.parametrize("amount, sign", [("12,50", ","), ("12", ","), ("12.50", ".")])
def test_a_probability_is_written_as_the_spreadsheet_writes_numbers(
    trained, save, command, amount, sign
):
    save(f"text;amount\nmilk;{amount}\n", "new.csv")
    command("predict m.json new.csv -o out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=";"))[1] == ["milk", amount, "b", f"0{sign}666667"]


def test_like_warnings_share_a_line(trained, save, command):
    save(DATA + "".join(f"ale,new{n}\n" for n in range(5)) + DATA[11:] * 20, "new.csv")
    new, lone = sorted(
        command("evaluate m.json new.csv").stderr.splitlines(), key=lambda w: "slip" in w
    )
    assert "'new4'" in new and "4 more like it" in new and "'new4'" in lone
