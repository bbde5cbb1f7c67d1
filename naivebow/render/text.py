"""Make users' text harmless in a terminal, in Markdown and in HTML."""

import html
import re
import unicodedata

# Control characters, line separators, overrides of direction, and lone surrogates.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    r"""Spell out every character that could move the cursor or start a new line.

    >>> print(printable("a\x1b[2J\nb"))
    a\x1b[2J\nb
    """
    return UNSAFE.sub(lambda match: ascii(match.group())[1:-1], str(value))


def shorten(value: object, most: int) -> str:
    """Cut a text to `most` characters.

    >>> shorten("naive Bayes", 8)
    'naive...'
    """
    text = str(value)
    return text if len(text) <= most else text[: most - 3] + "..."


def width(text: str) -> int:
    """How many cells a text fills: two for a Chinese character, none for an accent.

    >>> width("好评"), width("ok")
    (4, 2)
    """
    drawn = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in drawn)


def escaped(value: object) -> str:
    """Make anything safe to put in a page.

    >>> escaped("<b>")
    '&lt;b&gt;'
    """
    return html.escape(printable(value))


def without_math(content: str) -> str:
    """Wrap HTML, so that a notebook does not typeset what lies between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def in_markdown(value: object) -> str:
    """Keep text from being read as Markdown, HTML or mathematics."""
    text = re.sub(r"[`*_\[\]|#~!]", r"\\\g<0>", look_alikes(printable(value), "\\$"))
    return html.escape(text, quote=False)


def look_alikes(text: str, signs: str) -> str:
    """Swap signs for their full-width twins, where renderers disagree on how to escape them."""
    return text.translate({ord(sign): ord(sign) + 0xFEE0 for sign in signs})


def number(value: float) -> str:
    """A whole number in full, and any other to six digits."""
    return str(int(value)) if abs(value) < 1e15 and value == int(value) else f"{float(value):.6g}"
