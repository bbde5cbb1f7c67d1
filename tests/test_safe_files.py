"""No command loses, merges or exposes a user's data."""

import csv
import json
import os
import shutil
import stat
import subprocess
import tempfile

import pytest
from strategies import slow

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
@pytest.mark.parametrize("start", ['"checksum": 1', '"calibration": {"gain": 1.5}', '"biases": []'])
def test_a_model_is_written_only_over_a_model(trained, save, command, line, name, start):
    path = save(f'{{{start}, "text": "tea"}}', name)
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


ROWS = "text,label\nwarm tea,a\ncold milk,b\n"
WRITERS = {
    "predict m.json data.csv -o out.csv": "out.csv",
    "predict m.json data.csv --top 2 --min-confidence 0 -o out.tsv": "out.tsv",
    "evaluate m.json data.csv --html out.py": "out.py",
    "compact m.json -o out.json": "out.json",
    "exercises -o out.py": "out.py",
    "check data.py --only idf -o out.csv": "out.csv",
}


@pytest.fixture
def with_a_model(command, save):
    save(ROWS), save("def idf(df, N): return 0", "data.py")
    command("train data.csv --min-df 1 --max-features 3 -o m.json")
    return command


@pytest.mark.parametrize("line", WRITERS)
def test_a_command_replaces_only_what_it_writes(with_a_model, save, line):
    assert [with_a_model(line).returncode for _ in range(2)] == [0, 0]
    whole_model = TextClassifier().fit(["rum"], ["c"]).to_json()
    for content in "\ufefftext,label\r\nrum,c\r\n", "<!DOCTYPE html><p>mine", whole_model:
        path = save(content, WRITERS[line])
        assert (
            "name another file" in with_a_model(line).stderr
            and path.read_bytes() == content.encode()
        )


@pytest.mark.parametrize("line", [*WRITERS, "train data.csv -o out.json"])
@pytest.mark.parametrize("name", ["-", slow("/dev/stdout")])
def test_the_output_can_be_standard_output(with_a_model, python, tmp_path, line, name):
    *words, file = line.replace(".tsv", ".csv").split()
    with_a_model(" ".join([*words, file]))
    shown = python("-m", "naivebow", *words, name).stdout
    assert shown == (tmp_path / file).read_text("utf-8-sig") and not (tmp_path / "-").exists()


SIGNAL_AT = """
import os, signal, sys
from naivebow.tools.cli.main import main
name, number = sys.argv[1], int(sys.argv[2])
signal.signal(number, signal.SIG_DFL)  # A background job may start with this signal ignored.
def signalled(*arguments, call=getattr(os, name)):
    call(*arguments)
    os.kill(os.getpid(), number)
setattr(os, name, signalled)
sys.argv[1:] = ["learn", "m.json", "data.csv"]
status = main()
os.kill(os.getpid(), number)
sys.exit(status)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("number", [2, 15, slow(1)])
@pytest.mark.parametrize("after, is_written", [("fsync", False), ("replace", True)])
def test_the_status_says_whether_it_was_written(
    with_a_model, python, tmp_path, after, is_written, number
):
    result = python("-c", SIGNAL_AT, after, number)
    documents = TextClassifier.load(tmp_path / "m.json").lesson_.counts.documents
    assert (result.returncode, documents["a"]) == ((0, 2) if is_written else (-number, 1))
    assert not list(tmp_path.glob(".naivebow*"))


AS_USER = """
import os, sys
from naivebow import TextClassifier
model = TextClassifier().fit(["tea"], ["a"])
model.to_json()
os.chdir(sys.argv[1]), os.setgroups([int(sys.argv[2])]), os.setgid(2002), os.setuid(2002)
model.save("m.json")
"""


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs root")
@pytest.mark.parametrize(
    "group, old_mode, new", [(3000, 0o660, (3000, 0o660)), (3001, 0o664, (2002, 0o604))]
)
def test_a_colleague_keeps_the_group_or_its_rights_go(python, group, old_mode, new):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "m.json")
        TextClassifier().fit(["rum"], ["c"]).save(path)
        os.chmod(folder, 0o777), os.chown(path, 2001, 3000), os.chmod(path, old_mode)
        assert python("-c", AS_USER, folder, group).stderr == ""
        assert (os.stat(path).st_gid, os.stat(path).st_mode & 0o777) == new


@pytest.mark.skipif(not shutil.which("setfacl"), reason="needs setfacl")
@pytest.mark.parametrize("on_the_file", [True, False])
def test_an_acl_is_neither_lost_nor_gained(tmp_path, on_the_file):
    path, model = tmp_path / "m.json", TextClassifier().fit(["rum"], ["c"])
    model.save(path), path.chmod(0o600 if on_the_file else 0o640)
    rule = ["u:2001:rw", path] if on_the_file else ["d:u:2001:rw", tmp_path]
    if subprocess.run(["setfacl", "-m", *rule]).returncode:
        pytest.skip("this file system has no ACLs")
    before = subprocess.check_output(["getfacl", "-p", path])
    model.save(path)
    assert subprocess.check_output(["getfacl", "-p", path]) == before


def test_an_inode_of_0_proves_nothing(trained, command, monkeypatch):
    def with_no_inode(call):
        def status(*arguments, **named):
            found = call(*arguments, **named)
            fields = found.st_mode, 0, 1, *found[3:]
            return os.stat_result(fields, {"st_mtime_ns": found.st_mtime_ns})

        return status

    for name in "stat", "fstat":
        monkeypatch.setattr(os, name, with_no_inode(getattr(os, name)))
    assert command("learn m.json data.csv").stdout.startswith("learned 2 texts")
    assert TextClassifier.load("m.json").lesson_.counts.documents == {"a": 2, "b": 2}
    assert command("train data.csv -o m.json").returncode == 0
    assert "would overwrite" in command("train data.csv -o data.csv").stderr


@posix
@pytest.mark.parametrize("output", ["loop", "loop/m.json"])
def test_a_loop_of_links_gets_one_line(trained, command, output):
    os.symlink("loop", "back"), os.symlink("back", "loop")
    for line in "train data.csv", "predict m.json data.csv":
        result = command(f"{line} -o {output}")
        assert result.returncode == 1 and result.stderr.count("\n") == 1
        assert f"cannot write {output}" in result.stderr


@posix
@pytest.mark.parametrize("line", ["predict m.json bad.csv", "train bad.csv --analyzer char"])
def test_a_terminal_gets_no_escape_code_from_a_text(trained, save, python, line):
    save("text,label\nwarm \x1b[2J\x9b tea,a\ncold,b\n", "bad.csv")
    ours, theirs = os.openpty()
    python("-m", "naivebow", *line.split(), "-o", "-", stdout=theirs)
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert "\\x9b" in shown and not {"\x1b", "\x9b"} & set(shown)


@pytest.mark.skipif(not shutil.which("setfacl"), reason="needs setfacl")
@pytest.mark.parametrize(
    "of_the_data, of_the_folder, expected",
    [
        ("u:5001:r,g::-,o::-", "d:g::r", 0o600),
        ("u:5001:-,g::r,o::r", "d:u:5001:r", 0o600),
        ("g::r,o::-", "d:u:5001:r", 0o600),
        ("u:5001:r,g::r,o::-", "d:u:5001:r,d:g::r", 0o640),
    ],
)
def test_the_group_bits_of_a_file_with_an_acl_are_only_a_mask(
    save, command, tmp_path, of_the_data, of_the_folder, expected
):
    for rule, path in (of_the_data, save(DATA)), (of_the_folder, tmp_path):
        if subprocess.run(["setfacl", "-m", rule, path]).returncode:
            pytest.skip("this file system has no ACLs")
    assert command("train data.csv -o m.json").returncode == 0
    assert mode("m.json") & 0o644 == expected


@pytest.mark.parametrize("name", ["learn", "evaluate"])
def test_a_label_that_the_model_has_is_no_slip_however_rare(save, command, name):
    save("text,label\n" + "warm tea,a\ncold milk,b\n" * 9 + "rent,c\n")
    assert "no other row has the label 'c'" in command("train data.csv -o m.json").stderr
    assert command(f"{name} m.json data.csv").stderr == ""
