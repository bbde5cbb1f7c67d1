"""The words that a browser would show of a page.

`html.parser` cannot do this for us. Its rules for comments and unclosed tags differ between the
Pythons that we support, and in many of them it takes quadratic time. So one pattern follows the
HTML standard's tokenizer. Each branch accepts the end of the text, so none is ever tried twice.
"""

from __future__ import annotations

import html
import re

ATTRIBUTES = r"""(?: [^>=]+ | =\s* (?: "[^"]*"? | '[^']*'? | [^\s>]* ) )* >?"""
MARKUP = re.compile(
    rf"""
    <!-- (?: -?> | .*? (?: --!?> | \Z ) )                   # a comment
  | < (?P<unseen> script | style ) (?= [\s/>] ) {ATTRIBUTES}
      .*? (?: </ (?P=unseen) (?= [\s/>] ) [^>]* >? | \Z )
  | </? (?P<name> [a-z][^\s/>]* ) {ATTRIBUTES}              # any other tag
  | < [!?/] [^>]* >?                                        # a doctype, or a broken tag
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
# These part the words round them. Any other tag, even a made-up one, leaves a word whole on the
# screen, so spam puts those inside its words.
PARTING = frozenset(
    """address area article aside audio blockquote body br button canvas caption center dd details
    dialog dir div dl dt embed fieldset figcaption figure footer form frame h1 h2 h3 h4 h5 h6 head
    header hgroup hr html iframe image img input legend li listing main marquee menu nav noframes
    object ol optgroup option p plaintext pre q rt section select sub summary sup svg table
    tbody td textarea tfoot th thead title tr ul video xmp""".split()
)


def words_of(page: str) -> str:
    """
    >>> words_of('<p title="a > b">fr<wbr>ee</p><!--><p>caf&eacute;</p>')
    'free café'
    """
    text = MARKUP.sub(lambda tag: " " if (tag["name"] or "").lower() in PARTING else "", page)
    # Python will not read a number of thousands of digits.
    text = re.sub(r"&#0*(\d+)", lambda code: f"&#{code[1][:9]}", text)
    return " ".join(html.unescape(text).split())
