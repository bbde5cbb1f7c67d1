"""The words of a page, without its markup, its comments, its scripts and its styles.

The host of each link and the `alt` text of each picture count too, since some spam has no more.

`html.parser` cannot do this for us. In many of the Pythons that we support it takes quadratic time
on unclosed tags, or raises on an odd declaration. So this follows the HTML standard's tokenizer,
with one difference: what is never closed hides nothing, so no markup hides the rest of a page.
"""

import html
import re
from collections.abc import Iterator

# Each branch accepts the end of the text, so none is ever tried twice.
MARKUP = re.compile(
    r"""
    <!---?>                                                 # an empty comment
  | < (?P<comment> !-- )
  | < (?P<end> / )? (?P<name> [a-z][^\s/>]* )
      (?: [^>=]+ | =\s* (?: "[^"]*" | '[^']*' | [^\s>]* ) )* >?
  | < [!?/] [^>]* >?                                        # a doctype, or a broken tag
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
UNSEEN = "!--", "script", "style"
# No markup inside one of these reaches past its end.
ENDS = {
    name: re.compile("--!?>" if name == "!--" else rf"(?i)(?=</{name}[\s/>])")
    for name in (*UNSEEN, "title", "textarea", "xmp", "iframe", "noembed", "noframes")
}
# These part the words round them. Any other tag, even a made-up one, leaves a word whole on the
# screen, so spam puts those inside its words.
PARTING = frozenset(
    """address article aside audio blockquote body br button canvas caption center dd details
    dialog dir div dl dt embed fieldset figcaption figure footer form frame h1 h2 h3 h4 h5 h6 head
    header hgroup hr html iframe image img input legend li listing main marquee menu nav noframes
    object ol optgroup option p plaintext pre q rt section select summary svg table
    tbody td textarea tfoot th thead title tr ul video xmp""".split()
)
ATTRIBUTE = re.compile(r"""([^\s=/>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
TELLING_ATTRIBUTES = {"a": "href", "area": "href", "img": "alt"}
HOST = re.compile(r"(?i)\s*(?:https?:)?//(?:[^/?#]*@)?([^\s/?#:]+)")
# Raised or lowered text at the end of a word is a sign of its own, as in Java<sup>TM</sup>.
ENDS_A_WORD = re.compile(r"(?i)(?:<[^<>]{1,80}>){,3}[^<]{1,20}(?:</\w{1,9}>){,3}</su[pb]>(?!\w)")


def words_of(page: str) -> str:
    """
    >>> words_of('<p title="a > b">fr<wbr>ee</p><!--><p>caf&eacute;</p>')
    'free café'
    >>> words_of('Buy <a href="https://shop.example/7">now<img src="a.png" alt="cheap"></a>')
    'Buy now shop.example cheap'
    """
    unseen: list[str] = []  # These go last, so that they part no word.
    text = "".join(_pieces(page, unseen))
    text = " ".join([text, *dict.fromkeys(unseen)])
    # Python will not read a number of thousands of digits.
    text = re.sub(r"&#0*(\d+)", lambda code: f"&#{code[1][:9]}", text)
    return " ".join(html.unescape(text).split())


def _pieces(page: str, unseen: list[str]) -> Iterator[str]:
    position, ends = 0, dict(ENDS)
    while tag := MARKUP.search(page, position):
        yield page[position : tag.start()]
        position, name = tag.end(), (tag["name"] or tag["comment"] or "").lower()
        if name != "!--" and not tag[0].endswith(">"):
            yield tag[0]
        elif _parts_words(name, tag):
            yield " "
        if name in TELLING_ATTRIBUTES:
            unseen.append(_host_or_alt(name, tag))
        if name in ends and not tag["end"] and not tag[0].endswith("/>"):
            if end := ends[name].search(page, position):
                if name not in UNSEEN:
                    yield from _pieces(page[position : end.start()], unseen)
                position = end.end()
            else:
                del ends[name]  # So it is not looked for again.
    yield page[position:]


def _host_or_alt(name: str, tag: re.Match[str]) -> str:
    """A link's host, or a picture's `alt` text."""
    for attribute, *forms in ATTRIBUTE.findall(tag.string, tag.end("name"), tag.end()):
        if attribute.lower() == TELLING_ATTRIBUTES[name]:
            value = "".join(forms)
            if name == "img":
                return value
            host = HOST.match(value)
            return host[1] if host else ""
    return ""


def _parts_words(name: str, tag: re.Match[str]) -> bool:
    if name in ("sup", "sub"):
        return not tag["end"] and bool(ENDS_A_WORD.match(tag.string, tag.end()))
    return name in PARTING
