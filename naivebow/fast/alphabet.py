"""Regular expressions for the characters that need no respelling, in the scripts met so far.

Unicode is too large to sort out at once. So it is taken a block at a time, when a text first
reaches into it, by asking the lesson for each character's kind and normal form.
"""

from __future__ import annotations

import os
import re
from itertools import groupby
from threading import Lock

from naivebow.bow.tokenization import kind, normalize

BLOCK = 1024
HARD = "\uffff"  # No character. It stands for a run whose tokens depend on its neighbours.
HANGUL_LETTERS = range(0x1100, 0x1200)  # They join into syllables, as marks do.


class Alphabet:
    """The patterns for some blocks. It never changes, so no thread can see it half made.

    `ranges` lists the letters, unspaced characters and marks that are their own normal form.
    """

    def __init__(self, blocks: set[int], ranges: dict[str, str]) -> None:
        self.blocks, self.ranges = blocks, ranges
        w, u, m = ranges["w"], ranges["u"], ranges["m"]
        rare = f"{u}\u200c\u200d{HARD}"
        self.split_at_others = re.compile(f"([^\0-\x7f{w}{u}{m}][^\0-\x7f{w}{u}]*)").split
        self.is_spaced = re.compile(f"[^{rare}]*").fullmatch
        self.is_simple = re.compile(f"[^{rare}{m}\u1100-\u11ff]*").fullmatch
        self.has_marks = re.compile(f"[{m}]").search
        self.has_mark_after_ascii = re.compile(f"[\0-\x7f][{m}]").search
        self.has_unspaced = re.compile(f"[{u}]").search
        self.runs_and_words = re.compile(f"([{u}][{u}{m}]*)|([^ {u}]+)").findall
        self.characters_with_marks = re.compile(f".[{m}]*").findall


latest: Alphabet | None = None
_growing = Lock()


def covering(text: str) -> Alphabet:
    """The latest alphabet, grown to take in those of a text's characters that are below 65,536."""
    global latest
    with _growing:
        blocks = latest.blocks if latest else set()
        new = {ord(c) // BLOCK for c in text if c <= "\uffff"} - blocks
        if new or latest is None:
            # A class of characters may not be empty, so each starts with one.
            ranges = dict(latest.ranges) if latest else {"w": "é", "u": "一", "m": "\u0301"}
            for block in new:
                _add_block(ranges, range(max(block * BLOCK, 128), (block + 1) * BLOCK))
            latest = Alphabet(blocks | new, ranges)
        return latest


def _add_block(ranges: dict[str, str], codes: range) -> None:
    forms = normalize("".join(f"0{chr(code)}\n" for code in codes)).split("\n")
    kinds = {
        code: kind(chr(code))
        for code, form in zip(codes, forms)
        if form == f"0{chr(code)}" and code not in HANGUL_LETTERS
    }
    for letter, run in groupby(codes, key=kinds.get):
        if letter in ranges:
            members = list(run)
            ranges[letter] += f"{chr(members[0])}-{chr(members[-1])}"


def _after_a_fork() -> None:
    """The thread that held the lock is gone."""
    global _growing
    _growing = Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_a_fork)
