"""Mail as it lies on disk: mailboxes, maildirs, and the folders of public corpora."""

import csv
import gzip
import json
import mailbox

import pytest

from naivebow import TextClassifier, read_examples, read_texts

pytestmark = pytest.mark.filterwarnings("error")

SEPARATOR = "From ann@example.com  Mon Jan  1 10:00:00 2024\n"
TOO_DEEP = "Content-Type: message/rfc822\n\n" * 60


def mail(body, header=""):
    return (
        f"{header}Subject: Hi\nFrom: ann\nContent-Transfer-Encoding: quoted-printable\n\n{body}\n"
    )


def text(body):
    return f"Hi\nann\n{body}"


def mbox(*mails, separator=SEPARATOR):
    return "".join(f"{separator}{message}\n" for message in mails)


@pytest.fixture
def model(tmp_path):
    TextClassifier().fit(["lunch", "prize"], ["ham", "spam"]).save(tmp_path / "m.json")


@pytest.mark.parametrize("box, name", [("mbox", "{}.mbox"), ("mbox", "{}"), ("Maildir", "{}")])
def test_a_mailbox_for_each_label(tmp_path, box, name):
    paths = [tmp_path / name.format(label) for label in ("ham", "spam")]
    for path in paths:
        mails = getattr(mailbox, box)(path)
        for number in range(3):
            mails.add(mail(f"line {number}\n\nFrom here on, more lines"))
        mails.close()
    for given in paths, [tmp_path]:
        assert [label for _, label in read_examples(*given)] == ["ham"] * 3 + ["spam"] * 3
    assert len(list(read_texts(paths[0]))) == 3


@pytest.mark.parametrize("name", ["1.eml", "2.EML", "0001.aa", "17.", "0004.ham.txt", "7.gz"])
@pytest.mark.parametrize("header", ["", SEPARATOR, "Message-ID: <1@a>\r\n"])
def test_a_mail_reads_the_same_wherever_it_stands(save, tmp_path, name, header):
    paths = [save(mail("caf=C3=A9", header), f"{label}/{name}") for label in ("ham", "spam")]
    both = [(text("café"), "ham"), (text("café"), "spam")]
    assert list(read_texts(paths[0])) == list(read_texts(paths[0].parent)) == [text("café")]
    assert list(read_examples(tmp_path)) == both
    assert list(read_examples(tmp_path / "ham", tmp_path / "spam")) == both


def test_a_mailbox_in_a_labels_folder(save, tmp_path):
    save(mbox(mail("one"), mail("two")), "ham/old")
    save("See you at lunch", "ham/note.txt")
    texts = ["See you at lunch", text("one"), text("two")]
    assert list(read_examples(tmp_path)) == [(own, "ham") for own in texts]


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_other_line_endings(save, ending):
    path = save(mbox(mail("one"), mail("two")).replace("\n", ending), "box")
    assert list(read_texts(path)) == [text("one"), text("two")]


@pytest.mark.parametrize("line", ["From memory, it was blue", "From 9:00 on Monday", "From me"])
def test_a_line_of_the_body_starts_no_mail(save, command, model, line):
    content = mbox(mail(f"lunch\n\n{line}\nand more"))
    assert list(read_texts(save(content, "a.mbox"))) == [text(f"lunch\n\n{line}\nand more")]
    for piped in content.encode(), gzip.compress(content.encode()):
        assert command("predict m.json", piped).stdout == "ham\n"


@pytest.mark.parametrize("separator", ["From \n", "From \r\n", "From - Mon Jan 01 10:00:00 2024\n"])
def test_thunderbird(save, command, separator):
    kept, deleted = "X-Mozilla-Status: 0001\n", "X-Mozilla-Status: 0009\n"
    for name in "Inbox", "Junk":
        mails = mail("one", kept), mail("gone", deleted), mail("two", kept)
        save(mbox(*mails, separator=separator), f"Mail/{name}")
        save("// <!-- <mdb:mork:z v='1.4'/> -->", f"Mail/{name}.msf")
    save("", "Mail/Trash"), save("", "Mail/Trash.msf"), save("version=9", "Mail/msgFilterRules.dat")
    report = json.loads(command("train Mail -o m.json --json").stdout)
    assert report["labels"] == {"Inbox": 2, "Junk": 2}
    assert report["skipped"] == {"mail programs' own files": 4, "deleted mails": 2}
    assert "deleted mails: 2" in command("train Mail/Inbox Mail/Junk -o m.json").stdout


def test_apple_mail(save, tmp_path):
    for label in "ham", "spam":
        save(mbox(mail("one"), mail("two")), f"out/{label}.mbox/mbox")
        save(b"\0\1\2", f"out/{label}.mbox/table_of_contents")
    for given in [tmp_path / "out"], sorted((tmp_path / "out").iterdir()):
        assert [label for _, label in read_examples(*given)] == ["ham", "ham", "spam", "spam"]
    path = save(f"{len(mail('one'))}    \n{mail('one')}<?xml?><plist/>", "1.emlx")
    assert list(read_texts(path)) == [text("one")]


def test_a_maildir_with_subfolders_and_gzipped_mail(save, command, tmp_path):
    for folder in "Maildir", "Maildir/.Junk":
        save(gzip.compress(mail("one").encode()), f"{folder}/cur/1.M2.host,S=9_2,S")
        save(mail("two"), f"{folder}/new/2.M2.host")
        save("3 V1", f"{folder}/dovecot-uidlist")
    alone = command("train Maildir -o m.json --json")
    assert json.loads(alone.stdout)["skipped"] == {"subfolders of a maildir": 1}
    advised = alone.stderr.splitlines()[0].rpartition("add it: ")[2].replace("\\", "/")
    both = command(f"train Maildir {advised} -o m.json --json")
    assert json.loads(both.stdout)["labels"] == {"Maildir": 2, ".Junk": 2} and not both.stderr
    assert list(read_texts(tmp_path / "Maildir" / ".Junk")) == [text("one"), text("two")]


@pytest.mark.parametrize("in_one_file", [True, False])
def test_one_bad_mail_costs_no_other_its_verdict(save, command, model, tmp_path, in_one_file):
    mails = mail("lunch"), TOO_DEEP, mail("prize")
    if in_one_file:
        save(mbox(*mails), "in/ham/all.mbox")
    for number, message in enumerate(() if in_one_file else mails):
        save(message, f"in/ham/{number}.eml")
    result = command("predict m.json in")
    assert (result.returncode, result.stdout) == (0, "ham\n\nspam\n")
    assert "50 deep" in result.stderr
    assert "mails that could not be read: 1" in command("predict m.json in -o out.csv").stdout
    with open(tmp_path / "out.csv", encoding="utf-8-sig") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["ham", "", "spam"]
    assert json.loads(command("train in -o new.json --json").stdout)["documents"] == 2


def test_a_bad_mail_alone_is_an_error(save, command, model):
    save(TOO_DEEP, "one.eml")
    result = command("predict m.json one.eml")
    assert result.returncode == 1 and "one.eml: this mail's parts are nested" in result.stderr


def test_explain_takes_a_mail(save, command, model):
    save(mail("pri=7Ae"), "one.eml"), save("a prize", "a.txt"), save(mbox(*[mail("")] * 2), "two")
    for given in "one.eml", "--file one.eml", "--file -", "--file a.txt":
        result = command(f"explain m.json {given} --json", mail("pri=7Ae").encode())
        assert json.loads(result.stdout)["label"] == "spam"
    assert "say --file" in command("explain m.json a.txt").stderr
    assert "exactly one mail" in command("explain m.json --file two").stderr
