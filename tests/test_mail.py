"""One message, from its bytes to its text."""

import codecs
import tarfile
from base64 import b64encode, encodebytes
from collections import Counter
from email import message_from_bytes
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import tries

from naivebow import DataError, read_mail
from naivebow.tools.readers import charsets
from naivebow.tools.readers.mail import MAX_BYTES, MAX_DEPTH, MAX_PARTS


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
=?utf-8?b?|?=|<|&#|\xe9|"|Content-Disposition: |message/delivery-status|multipart/digest|\r|\0|
; boundary*=|; boundary*0=|idna''|-punycode|=?idna?q?|<![|<!--|&#xd800;|iso-2022-jp|\x1b$|(|
begin 644 x|quoted-printable|=|From |\n--b--\n|utf-7|+2AA-""".split("|")


@tries(100)
@given(st.lists(st.sampled_from([piece.encode("latin-1") for piece in PIECES]) | st.binary()))
def test_any_bytes_give_a_text(pieces):
    assert isinstance(read_mail(b"".join(pieces)), str)


@pytest.mark.parametrize("boundary", ["boundary=b (c)", "(c) boundary=b", "boundary*=idna''b"])
def test_a_strange_boundary_still_parts_the_mail(boundary):
    mail = f"Content-Type: multipart/mixed; {boundary}\n\n--b\n\nwarm tea\n--b--\n"
    assert read_mail(mail.encode()) == "warm tea"


@pytest.mark.parametrize(
    "label, codec, text",
    [
        ("x-gbk", "gbk", "朱镕基"),
        ("gb_2312-80", "gbk", "中奖"),
        ("gb2312", "gbk", "朱镕基"),
        ("x-sjis", "cp932", "無料"),
        ("Windows-31J", "cp932", "無料"),
        ("shift_jis", "cp932", "①髙"),
        ("x-euc-jp", "euc-jp", "無料"),
        ("windows-949", "cp949", "무료"),
        ("euc-kr", "cp949", "똠"),
        ("big5", "cp950", "裏€"),
        ("windows-874", "cp874", "ฟรี"),
        ("iso-8859-8-i", "iso8859-8", "חינם"),
        ("iso-8859-1", "cp1252", "cœur"),
        ("us-ascii", "utf-8", "café"),
        ("iso-2022-kr", "iso2022-kr", "무료"),
        ("utf-7", "utf-7", "café"),
        ("-punycode", "ascii", "bcher-kva"),
    ],
)
def test_a_charset_is_read_as_mail_programs_write_it(label, codec, text):
    body = text.encode(codec)
    head = f"Subject: =?{label}?b?{b64encode(body).decode()}?=\n"
    head += f"Content-Type: text/plain; charset={label}\n\n"
    assert read_mail(head.encode() + body) == f"{text}\n{text}"


def test_every_label_in_the_table_has_a_codec():
    for label, possible in charsets.CODECS.items():
        assert all(map(codecs.lookup, possible))
        assert charsets.decoded("tea".encode(possible[0]), label) == "tea"


@pytest.mark.parametrize(
    "subject, charset, body", [("Hello", "utf-16", "warm tea"), ("Café", "iso-8859-1", "thé")]
)
def test_a_header_does_not_take_the_bodys_charset(subject, charset, body):
    head = f"Subject: {subject}\nContent-Type: text/plain; charset={charset}\n"
    head += "Content-Transfer-Encoding: base64\n\n"
    assert read_mail(head.encode() + b64encode(body.encode(charset))) == f"{subject}\n{body}"


def test_a_character_split_between_two_encoded_words():
    assert read_mail(b"Subject: =?utf-8?b?Y2Fmww==?=\n =?UTF-8*fr?Q?=A9_noir?= !") == "café noir !"


def test_an_older_program_writes_its_header_in_the_bodys_charset():
    mail = "Subject: 中奖\nContent-Type: text/plain; charset=gb2312\n\n你好".encode("gbk")
    assert read_mail(mail) == "中奖\n你好"


@pytest.mark.parametrize("value", [" base64 ", " BASE64 (as usual)", "\n base64", " (a) base64;"])
def test_a_transfer_encoding_with_something_round_it(value):
    assert read_mail(f"Content-Transfer-Encoding:{value}\n\nd2FybSB0ZWE=\n".encode()) == "warm tea"


@pytest.mark.parametrize("header", ["boundary*=b; boundary*0=b", "(" * 3000, "(c) a*"])
def test_a_header_that_crashes_the_library_hides_no_text(header):
    assert "warm tea" in read_mail(f"Content-Type: text/plain; {header}\n\nwarm tea".encode())


@pytest.mark.parametrize(
    "head, body",
    [
        ("Content-Type: text/plain; (c) charset=gbk", "中奖"),
        ("Content-Type: text/html", "<meta charset=gb2312>中奖"),
        (
            "Content-Type: text/html; charset=us-ascii",
            '<META http-equiv="Content-Type" content="text/html; charset=GBK">中奖',
        ),
        ("Subject: =?gb2312?q??=", "中奖"),
        (
            "Subject: 中奖\nContent-Type: multipart/mixed; boundary=--=_b",
            "----=_b\nContent-Type: text/plain; charset=gbk\n\n\n----=_b--",
        ),
    ],
)
def test_a_charset_that_is_named_anywhere_is_used(head, body):
    assert read_mail(f"{head}\n\n{body}".encode("gbk")) == "中奖"


@pytest.mark.parametrize(
    "markup",
    [
        "<title>a <!-- b</title>", "<textarea><!--</textarea>", "<svg><style/></svg>", "<!-- ",
        "<svg><style></svg>", "<script>", '<a href="x>', "<xmp><script></xmp>", "<a b ", "<? ",
    ],
)  # fmt: skip
def test_no_markup_hides_the_rest_of_a_page(markup):
    assert "free prize" in read_mail(f"Content-Type: text/html\n\n{markup}free prize".encode())


@pytest.mark.parametrize(
    "transfer, body",
    [
        ("base64", "d2FybSB0ZWE"),
        ("base64", "d2Fy!bSB0 ZWE="),
        ("base64", "d2FybQ==\nIHRlYQ==\n"),
        ("base64", "d2FybSB0ZWE=\n--\nTo leave the list, write to us"),
        ("base64", "d2luIA== \nY2FzaCBub3c="),
        ("quoted-printable", "fr= \nee"),
    ],
)
def test_a_damaged_body_reads_as_the_library_reads_it(transfer, body):
    mail = f"Content-Transfer-Encoding: {transfer}\n\n{body}".encode()
    content = message_from_bytes(mail).get_payload(decode=True)
    assert read_mail(mail) == read_mail(b"\n" + content) != ""


def test_damaged_uuencode_is_left_as_it_is():
    body = "begin 644 a\n(=V%R;2!T96$ more\n#\xe9\x1c\n`\nend"
    assert read_mail(f"Content-Transfer-Encoding: x-uuencode\n\n{body}".encode()) == body


@pytest.mark.parametrize(
    "page, shown",
    [
        ("<p>one</p><!--><p>two</p>", "one two"),
        ("<p>one</p><!-- x --!><p>two</p><!-- three -->", "one two"),
        ("""<p title="a > b" alt='c > d'>one</p>""", "one"),
        ("fr<wbr>ee fr<xyz>ee fr<sup></sup>ee fr<br>ee", "free free free fr ee"),
        ("Java<sup>TM</sup> pri<sub>z</sub>e", "Java TM prize"),
        ("1 < 2 <![x y> &lt;b&gt;", "1 < 2 <b>"),
        ("<SCRIPT>'</p>'</script >one<style>two</style>", "one"),
        ("&#" + "0" * 5000 + "65;&#" + "9" * 5000 + ";", "A\ufffd"),
    ],
    ids=range(8),
)
def test_html_gives_its_words(page, shown):
    assert read_mail(b"Content-Type: text/html\n\n" + page.encode()) == shown


def test_limits():
    def nested(depth):
        return b"Content-Type: message/rfc822\n\n" * depth + b"\nhello"

    assert read_mail(nested(MAX_DEPTH)) == "hello"
    for mail, cause in (
        (nested(5000), "50 deep"),
        (nested(49) + b"\n" * 200_000, "times its depth"),
        (b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\n" * MAX_PARTS, "parts"),
        (bytes(MAX_BYTES + 1), "larger"),
        ("Hi", "bytes"),
    ):
        with pytest.raises(DataError, match=cause):
            read_mail(mail)


def test_real_mail_in_many_charsets(corpora):
    labels = Counter()
    with tarfile.open(corpora / "more" / "mail.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            labels[member.name.split("/")[-2]] += bool(
                read_mail(archive.extractfile(member).read())
            )
    assert labels.keys() == {"ham", "spam"} and sum(labels.values()) == 6046


SPAM = bytes(message("Claim your jackpot", "Lottery prize"))


@pytest.mark.parametrize(
    "headers, content",
    [
        (b"Content-Type: message/rfc822\nContent-Disposition: attachment", SPAM),
        (b"Content-Type: message/rfc822", SPAM),
        (b"Content-Transfer-Encoding: base64\nContent-Type: message/rfc822", encodebytes(SPAM)),
        (b"Content-Type: application/octet-stream; name=held.EML", SPAM),
        (b'Content-Disposition: attachment; filename="a b.eml"', SPAM),
        (b"Content-Type: multipart/digest; boundary=c", b"--c\n\n" + SPAM + b"\n--c--"),
    ],
)
def test_an_attached_mail_is_read(headers, content):
    wrapper = b"Subject: Held\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nJunk?\n--b\n"
    text = read_mail(wrapper + headers + b"\n\n" + content + b"\n--b--")
    assert text == "Held\nJunk?\nLottery prize\na@example.com\nClaim your jackpot"


def test_mails_inside_mails_have_a_limit():
    with pytest.raises(DataError, match="nested"):
        read_mail(b"Content-Type: text/plain; name=a.eml\n\n" * (MAX_DEPTH + 2))


@pytest.mark.parametrize(
    "page, words",
    [
        ('fr<a href="https://me@watch.example:80/9?a=b">e</a>e', "free watch.example"),
        ("<A title='href=//no.example' HREF=//yes.example>", "yes.example"),
        ('<a href="mailto:a@b.example">me</a><a href="/local">', "me"),
        ("<img src=a.jpg ALT = 'cheap &amp; good'><img src=alt>", "cheap & good"),
        ('<!-- <img alt="hidden"> -->', ""),
    ],
)
def test_a_links_host_and_a_pictures_alt_text_count(page, words):
    assert read_mail(b"Content-Type: text/html\n\n" + page.encode()) == words
