"""Decode mail by the charset that it names, with the labels of the WHATWG Encoding Standard.

Mail programs often name a subset of what they write, so a label stands for the widest charset of
its family. We differ from the standard in two ways. ASCII is read as UTF-8, which is what mail that
claims to be ASCII now holds. And a label that the standard lacks or blocks, such as utf-7 or
iso-2022-kr, goes to Python's codecs.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress

# Python's codecs, and their labels. Where no one codec covers a charset, the next is tried.
TABLE = {
    "utf-8": "unicode-1-1-utf-8 unicode11utf8 unicode20utf8 utf-8 x-unicode20utf8 "
    "ansi_x3.4-1968 ascii us-ascii",
    "utf-16": "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16",
    "utf-16-le": "utf-16le",
    "utf-16-be": "unicodefffe utf-16be",
    "cp866": "866 cp866 csibm866 ibm866",
    "iso8859-2": "csisolatin2 iso-8859-2 iso-ir-101 iso_8859-2:1987 l2 latin2",
    "iso8859-3": "csisolatin3 iso-8859-3 iso-ir-109 iso_8859-3:1988 l3 latin3",
    "iso8859-4": "csisolatin4 iso-8859-4 iso-ir-110 iso_8859-4:1988 l4 latin4",
    "iso8859-5": "csisolatincyrillic cyrillic iso-8859-5 iso-ir-144 iso_8859-5:1988",
    "iso8859-6": "arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6 "
    "iso-8859-6-e iso-8859-6-i iso-ir-127 iso_8859-6:1987",
    "iso8859-7": "csisolatingreek ecma-118 elot_928 greek greek8 iso-8859-7 iso-ir-126 "
    "iso_8859-7:1987 sun_eu_greek",
    "iso8859-8": "csiso88598e csisolatinhebrew hebrew iso-8859-8 iso-8859-8-e iso-ir-138 "
    "iso_8859-8:1988 visual csiso88598i iso-8859-8-i logical",
    "iso8859-10": "csisolatin6 iso-8859-10 iso-ir-157 l6 latin6",
    "iso8859-13": "iso-8859-13",
    "iso8859-14": "iso-8859-14",
    "iso8859-15": "csisolatin9 iso-8859-15 l9",
    "iso8859-16": "iso-8859-16",
    "koi8-r": "cskoi8r koi koi8 koi8-r",
    "koi8-u": "koi8-ru koi8-u",
    "mac-roman": "csmacintosh mac macintosh x-mac-roman",
    "mac-cyrillic": "x-mac-cyrillic x-mac-ukrainian",
    "cp874": "dos-874 iso-8859-11 tis-620 windows-874",
    **{f"cp{n}": f"cp{n} windows-{n} x-cp{n}" for n in (1250, 1251, 1253, 1255, 1256, 1257, 1258)},
    "cp1252": "cp1252 cp819 csisolatin1 ibm819 iso-8859-1 iso-ir-100 iso_8859-1:1987 l1 latin1 "
    "windows-1252 x-cp1252",
    "cp1254": "cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso_8859-9:1989 l5 latin5 windows-1254 "
    "x-cp1254",
    "gb18030": "chinese csgb2312 csiso58gb231280 gb2312 gb_2312-80 gbk iso-ir-58 x-gbk gb18030",
    "cp950 big5hkscs": "big5 cn-big5 csbig5 x-x-big5",
    "big5hkscs cp950": "big5-hkscs",
    "euc-jp euc-jis-2004": "cseucpkdfmtjapanese euc-jp x-euc-jp",
    "iso2022-jp iso2022-jp-ext": "csiso2022jp iso-2022-jp",
    "cp932": "csshiftjis ms932 ms_kanji shift_jis sjis windows-31j x-sjis",
    "cp949": "cseuckr csksc56011987 euc-kr iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 "
    "ksc5601 windows-949",
}
# Codecs that are no charsets. Some are very slow, and some depend on the machine.
NOT_CHARSETS = "punycode idna unicode-escape raw-unicode-escape undefined charmap mbcs oem".split()
FAILURES = ValueError, LookupError, RuntimeError  # Bad bytes, a codec such as "hex", a bad escape.


def _plain(label: str) -> str:
    """The labels iso_8859-1, ISO8859-1 and iso88591 are one."""
    return re.sub("[^a-z0-9]", "", label[:60].lower())


CODECS = {
    _plain(label): names.split() for names, labels in TABLE.items() for label in labels.split()
}


def decoded(content: bytes, label: str | None) -> str:
    """A wrong or unknown charset costs only the characters that fail.

    >>> decoded(b"c\\x9cur", "ISO-8859-1"), decoded(b"caf\\xe9", "klingon")
    ('cœur', 'caf\ufffd')
    """
    possible = _codecs(label or "")
    for codec in possible:
        with suppress(*FAILURES):
            return content.decode(codec)
    try:
        return content.decode(possible[0], "replace")
    except FAILURES:
        return content.decode("utf-8", "replace")


def decoded_by_any(content: bytes, label: str, others: Iterable[str]) -> str:
    """By its own label. If it has none, or says ASCII, and is not UTF-8: by the first other.

    >>> decoded_by_any(b"caf\\xe9", "us-ascii", ["utf-16", "latin1"])
    'café'
    """
    text = decoded(content, label)
    if (label and "ascii" not in label.lower()) or not ("\ufffd" in text or "\x1b" in text):
        return text
    usable = (c for c in others if _codecs(c) != ["utf-8"] and decoded(b"text", c) == "text")
    return decoded(content, next(usable, label))


def _codecs(label: str) -> list[str]:
    if _plain(label) in CODECS:
        return CODECS[_plain(label)]
    try:
        name = codecs.lookup(label[:60]).name
    except (LookupError, ValueError):
        return ["utf-8"]
    return ["utf-8"] if name in NOT_CHARSETS else CODECS.get(_plain(name), [name])
