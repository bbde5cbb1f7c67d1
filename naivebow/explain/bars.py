"""Each word's evidence, as bars in a terminal and as coloured words in a notebook."""

import math
import re
from abc import ABC, abstractmethod

from naivebow.explain.highlight import highlighted, signed
from naivebow.render.phrases import phrasebook
from naivebow.render.table import Table
from naivebow.render.text import escaped, shorten, without_math

BAR = 24
SHOWN = 15


class Bars(ABC):
    """baseline + the sum of the evidence = margin. `titles` has the phrases for those two."""

    text: str
    baseline: float
    evidence: list[tuple[str, float]]
    margin: float
    ignored: list[str]
    lang: str
    titles = "bias", "log-odds"

    @abstractmethod
    def _verdict(self) -> str:
        """The first line."""

    def __str__(self) -> str:
        rows = self.rows()
        longest = max([abs(w) for _, w in rows if math.isfinite(w)], default=0) or 1
        lengths = {w: round(BAR * min(abs(w) / longest, 1)) for _, w in rows}
        bars = [(name, f"{w:+.3f}", ("-" if w < 0 else "+") * lengths[w]) for name, w in rows]
        bars.append((phrasebook(self.lang)(self.titles[1]), f"{self.margin:+.3f}", ""))
        return f"{self._verdict()}\n{Table([], bars, '<><', self._ignored())}"

    def _repr_html_(self) -> str:
        weights = " · ".join(f"{escaped(name)}&nbsp;{signed(w)}" for name, w in self.rows())
        return without_math(
            f"<p><b>{escaped(self._verdict())}</b></p>"
            f'<p dir="auto" style="line-height:1.8">{highlighted(self.text, self.evidence)}</p>'
            f'<p style="font-size:85%;opacity:.75">{weights} = {signed(self.margin)}<br>'
            f"{escaped(self._ignored())}</p>"
        )

    def rows(self) -> list[tuple[str, float]]:
        """The strongest terms, the sum of the rest, and the bias."""
        say = phrasebook(self.lang)
        # A character n-gram may start or end with a space, which could not be seen.
        rows = [(shorten(re.sub("^ | $", "_", term), 40), w) for term, w in self.evidence[:SHOWN]]
        if rest := self.evidence[SHOWN:]:
            rows.append((say("rest", len(rest)), math.fsum(weight for _, weight in rest)))
        return [*rows, (say(self.titles[0]), self.baseline)]

    def _ignored(self) -> str:
        terms = shorten(", ".join(self.ignored), 200)
        return phrasebook(self.lang)("also ignored", terms) if self.ignored else ""
