"""Why this label? The gap between the two best scores, before it is summed."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..bayes.counts import Label
from ..bayes.scoring import log_product, log_ratio, posteriors, winner
from ..engine.predictor import Predictor
from .highlight import escaped, highlighted
from .terminal import printable, shorten, table

BAR = 24
SHOWN = 15


@dataclass(frozen=True)
class Explanation:
    """baseline + the sum of the evidence = margin, all in natural logs.

    A positive weight speaks for `label`, and a negative one for `runner_up`. The baseline
    is all that does not come from the text's words: the prior, Bernoulli's absent words,
    and a calibration's offsets. With one class, `runner_up` is None and the margin is 0.
    """

    text: str
    label: Label
    runner_up: Label
    probability: float
    baseline: float
    evidence: list[tuple[str, float]]  # Strongest first, whichever side it is on.
    margin: float
    ignored: list[str]

    def __str__(self) -> str:
        rows = self._rows()
        longest = max([abs(w) for _, w in rows if math.isfinite(w)], default=0) or 1
        bars = [
            (name, f"{w:+.3f}", "+-"[w < 0] * round(BAR * min(abs(w) / longest, 1)))
            for name, w in rows
        ]
        lines = [self._verdict(), table([*bars, ("= margin", f"{self.margin:+.3f}", "")], "<><")]
        return "\n".join(lines + [printable(self._ignored())] * bool(self.ignored))

    def _repr_html_(self) -> str:
        weights = " · ".join(f"{escaped(name)}&nbsp;{w:+.2f}" for name, w in self._rows())
        notes = [
            f"{weights} = {self.margin:+.2f}",
            *[escaped(self._ignored())] * bool(self.ignored),
        ]
        return (
            f"<div><p><b>{escaped(self._verdict())}</b></p>"
            f'<p dir="auto" style="line-height:1.8">{highlighted(self.text, self.evidence)}</p>'
            f'<p style="font-size:85%;opacity:.75">{"<br>".join(notes)}</p></div>'
        )

    def _verdict(self) -> str:
        rival = "the only class" if self.runner_up is None else f"rather than {self.runner_up}"
        return printable(f"{self.label} (P = {self.probability:.4f}), {rival}")

    def _rows(self) -> list[tuple[str, float]]:
        rows = [(shorten(term, 40), weight) for term, weight in self.evidence[:SHOWN]]
        if rest := self.evidence[SHOWN:]:
            rows.append((f"({len(rest):,} more)", math.fsum(weight for _, weight in rest)))
        return [*rows, ("(baseline)", self.baseline)]

    def _ignored(self) -> str:
        return "never seen, so ignored: " + shorten(", ".join(self.ignored), 200)


def explain(predictor: Predictor, text: str, terms: list[str]) -> Explanation:
    """Take the winner's lead over the runner-up apart, term by term."""
    model, labels = predictor.lesson, predictor.labels
    scores = predictor.scores(terms)
    first = winner(scores)
    second = max(
        (i for i in range(len(labels)) if i != first), key=scores.__getitem__, default=first
    )
    a, b = labels[first], labels[second]
    slope, intercepts = predictor.line(terms)

    def lead(ours: float, theirs: float) -> float:
        return 0.0 if ours == theirs or not slope else slope * (ours - theirs)

    vector = model.exponents(predictor.vector(terms))
    evidence = [
        (term, x * lead(log_ratio(model.factor(term, a)), log_ratio(model.factor(term, b))))
        for term, x in vector.items()
    ]
    start = lead(log_product(model.start(vector, a)), log_product(model.start(vector, b)))
    baseline = start + (intercepts[first] - intercepts[second])
    margin = 0.0 if first == second else scores[first] - scores[second]
    rest = margin - sum(weight for _, weight in evidence)
    if math.isfinite(rest) and not math.isclose(rest, baseline, abs_tol=1e-6):
        baseline = rest  # A variant's own `product` may hold more than a start and factors.
    return Explanation(
        text=text,
        label=a,
        runner_up=None if first == second else b,
        probability=posteriors(scores)[first],
        baseline=baseline,
        evidence=sorted(evidence, key=lambda item: (-round(abs(item[1]), 12), item[0])),
        margin=margin,
        ignored=[term for term in dict.fromkeys(terms) if term not in vector],
    )
