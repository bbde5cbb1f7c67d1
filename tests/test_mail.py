"""Messages, mailboxes and maildirs."""

import mailbox
import tarfile
from collections import Counter
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naivebow import DataError, read_examples, read_mail, read_texts
from naivebow.readers.mail import DEEPEST, MOST_BYTES


def message(body, subject="Hello", **options):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["To"] = subject, "a@example.com", "b@example.com"
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "gb2312", "big5", "iso-2022-jp"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_each_part_is_decoded_as_it_says(charset, transfer):
    mail = message("中文 text", "午餐 at one", charset=charset, cte=transfer)
    assert read_mail(bytes(mail)) == "午餐 at one\na@example.com\n中文 text"


def test_html_is_its_words_and_attachments_are_skipped():
    page = (
        "<style>p {}</style><p>fr<!-- x --><b>ee</b>&nbsp;caf&eacute;</p>now<script>no()</script>"
    )
    mail = message(page, subtype="html")
    mail.add_attachment("secret", filename="notes.txt")
    mail.add_attachment(b"\x89PNG", "image", "png", disposition="inline")
    assert read_mail(bytes(mail)) == "Hello\na@example.com\nfree café now"


@pytest.mark.parametrize("charset", ["us-ascii", "utf-8", "klingon", "hex", "idna", '"\0"', ""])
def test_a_wrong_charset_costs_a_few_characters(charset):
    head = (
        f"Subject: =?{charset or 'x'}?q?warm_t=E9a?=\nContent-Type: text/plain; charset={charset}"
    )
    assert read_mail(head.encode() + b"\n\ncaf\xe9 au lait") == "warm t\ufffda\ncaf\ufffd au lait"


PIECES = """Subject: |From: |Content-Type: |multipart/mixed; boundary=b|message/rfc822|text/html|
|\n|\n\n|\n--b\n|; charset=|; charset*=x'y'%|utf-16|Content-Transfer-Encoding: |base64|x-uuencode|
=?utf-8?b?|?=|<|&#|\xe9|"|Content-Disposition: |message/delivery-status""".split("|")


@given(st.lists(st.sampled_from([piece.encode("latin-1") for piece in PIECES]) | st.binary()))
def test_no_broken_mail_stops_a_run(pieces):
    assert isinstance(read_mail(b"".join(pieces)), str)


def test_limits():
    def nested(depth):
        return b"Content-Type: message/rfc822\n\n" * depth + b"\nhello"

    assert read_mail(nested(DEEPEST)) == "hello"
    for mail, cause in (
        (nested(5000), "50 deep"),
        (bytes(MOST_BYTES + 1), "larger"),
        ("Hi", "bytes"),
    ):
        with pytest.raises(DataError, match=cause):
            read_mail(mail)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("box, name", [("mbox", "{}.mbox"), ("mbox", "{}"), ("Maildir", "{}")])
def test_a_mailbox_for_each_label(tmp_path, box, name):
    paths = [tmp_path / name.format(label) for label in ("ham", "spam")]
    for path in paths:
        mails = getattr(mailbox, box)(path)
        for number in range(3):
            mails.add(message(f"line {number}\n\nFrom here on, more lines\n"))
        mails.close()
    for given_paths in paths, [tmp_path]:
        assert [label for _, label in read_examples(*given_paths)] == ["ham"] * 3 + ["spam"] * 3
    assert len(list(read_texts(paths[0]))) == 3


@pytest.mark.filterwarnings("error")
def test_each_eml_file_is_one_text(save, tmp_path):
    paths = [save(bytes(message("one\ntwo")), name) for name in ("ham/1.eml", "ham/2.EML")]
    text = "Hello\na@example.com\none\ntwo"
    assert list(read_texts(paths[0])) == [text]
    assert list(read_texts(tmp_path / "ham")) == [text] * 2
    assert list(read_examples(tmp_path)) == [(text, "ham")] * 2


def test_real_mail_in_many_charsets(corpora):
    labels = Counter()
    with tarfile.open(corpora / "more" / "mail.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            labels[member.name.split("/")[-2]] += bool(
                read_mail(archive.extractfile(member).read())
            )
    assert labels.keys() == {"ham", "spam"} and sum(labels.values()) == 6046


def test_gb2312_is_read_as_the_wider_charset_that_mail_programs_write():
    message = b"Content-Type: text/plain; charset=gb2312\n\n" + "朱镕基".encode("gbk")
    assert read_mail(message) == "朱镕基"
