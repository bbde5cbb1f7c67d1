"""Regular expressions for the characters that need no respelling, in the scripts met so far.

Unicode is too large to sort out at once. So it is taken a block at a time, when a text first
reaches into it, by asking the lesson for each character's kind and normal form.
"""

from __future__ import annotations

import re
from _thread import allocate_lock
from itertools import groupby
from operator import itemgetter

from ..bow.tokenization import kind, normalize

BLOCK = 1024
TANGLED = "\uffff"  # No character. It stands for a run whose tokens depend on its neighbours.
HANGUL_LETTERS = range(0x1100, 0x1200)  # They join into syllables, as marks do.


class Alphabet:
    """`ranges` lists the letters, unspaced characters and marks that are their own normal form."""

    def __init__(self) -> None:
        self.blocks: set[int] = set()
        self.ranges = {"w": "é", "u": "一", "m": "\u0301"}  # A class may not be empty.
        self.lock = allocate_lock()

    def learn(self, text: str) -> None:
        """Take in the blocks of a text's characters, within the first 65,536."""
        with self.lock:
            new = {ord(c) // BLOCK for c in text if c <= "\uffff"} - self.blocks
            for block in new:
                self._sort_out(range(max(block * BLOCK, 128), (block + 1) * BLOCK))
            if new:
                w, u, m = self.ranges.values()
                self.odd = re.compile(f"([^\0-\x7f{w}{u}{m}][^\0-\x7f{w}{u}]*)").split
                rare = f"{u}\u200c\u200d{TANGLED}"
                self.is_spaced = re.compile(f"[^{rare}]*").fullmatch
                self.is_simple = re.compile(f"[^{rare}{m}\u1100-\u11ff]*").fullmatch
                self.has_marks = re.compile(f"[{m}]").search
                self.has_loose_mark = re.compile(f"[\0-\x7f][{m}]").search
                self.has_unspaced = re.compile(f"[{u}]").search
                self.pieces = re.compile(f"([{u}][{u}{m}]*)|([^ {u}]+)").findall
                self.with_marks = re.compile(f".[{m}]*").findall
                self.blocks |= new

    def _sort_out(self, codes: range) -> None:
        normal = normalize("".join(f"0{chr(code)}\n" for code in codes)).split("\n")
        kinds = [
            kind(chr(code)) if form == f"0{chr(code)}" and code not in HANGUL_LETTERS else ""
            for code, form in zip(codes, normal)
        ]
        for letter, run in groupby(zip(kinds, codes), key=itemgetter(0)):
            if letter in self.ranges:
                members = [code for _, code in run]
                self.ranges[letter] += f"{chr(members[0])}-{chr(members[-1])}"


ALPHABET = Alphabet()
