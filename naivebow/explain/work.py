"""The classification of one text, as a teacher would write it on the board.

No formula is repeated here: every number comes from the model that scores. A large
calculation is abridged, and done in logs.
"""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Optional

from naivebow.bayes import Bernoulli, scoring
from naivebow.bayes.counts import Label
from naivebow.bayes.exact import exact, exact_product
from naivebow.bayes.model import Power, Ratio
from naivebow.bayes.stacking import StackedTable
from naivebow.engine.predictor import Predictor
from naivebow.explain.board import Board, BoardWriter, Math, formula, fraction, name, power
from naivebow.explain.smoothing import Smoothed, watched
from naivebow.explain.tfidf_work import MAX_TERMS, write_tfidf
from naivebow.render.matrices import names_of
from naivebow.render.table import Table
from naivebow.render.text import number, shorten

MAX_CLASSES = 4
MAX_DIGITS = 120  # In one exact score, before it is reduced.


def show_work(predictor: Predictor, terms: list[str], lang: str) -> Board:
    """Write each step, from the terms to the verdict."""
    work = _Work(predictor, terms, BoardWriter(lang))
    work.write_terms()
    work.write_counts()
    work.write_priors()
    work.write_factors()
    work.write_scores()
    work.write_stacking()
    work.write_posterior()
    return work.writer.board


class _Work:
    def __init__(self, predictor: Predictor, terms: list[str], writer: BoardWriter) -> None:
        self.predictor, self.terms, self.writer = predictor, terms, writer
        self.model = watched(predictor.model)
        self.counts = predictor.counts
        self.count_name, self.factor_name = names_of(self.model)
        given = predictor.vector(terms)
        self.vector = self.model.exponents(given)
        self.shown_terms = list(self.vector)[:MAX_TERMS]
        self.scores = dict(zip(predictor.labels, predictor.scores(terms)))
        self.labels = sorted(sorted(self.scores, key=lambda c: -self.scores[c])[:MAX_CLASSES])
        self.products = {c: predictor.model.product(given, c) for c in self.labels}
        self.starts = {c: predictor.model.start(given, c) for c in self.labels}
        self.exact: dict[Label, Fraction] = {}
        if all(map(_fits_on_a_board, self.products.values())):
            fractional = exact(predictor.model)
            self.exact = {c: exact_product(fractional.product(given, c)) for c in self.labels}

    def write_terms(self) -> None:
        self.writer.step("terms")
        known = [t if x == 1 else f"{t} ({number(x)})" for t, x in self.vector.items()]
        self.writer.say("known" if known else "none known", _listed(known))
        if ignored := [term for term in dict.fromkeys(self.terms) if term not in self.vector]:
            self.writer.say("ignored", _listed(ignored))
        learned, documents = self.predictor.learned, sum(self.counts.documents.values())
        if learned.idf is not None:
            bag, options = learned.settings.vectorizer()(self.terms), learned.settings.tfidf
            write_tfidf(self.writer, bag, options, learned.idf, learned.frequencies, documents)

    def write_counts(self) -> None:
        writer, counts = self.writer, self.counts
        writer.step("counts")
        rows = [[writer.phrase("documents"), *(number(counts.documents[c]) for c in self.labels)]]
        if not (self.predictor.traits.learns_weights or isinstance(self.model, Bernoulli)):
            rows.append([writer.phrase("total"), *(number(counts.totals[c]) for c in self.labels)])
        for term in self.shown_terms:
            cells = [number(counts.of(term, c)) for c in self.labels]
            rows.append([f"{self.count_name}({term})", *cells])
        writer.table(Table([writer.phrase("class"), *self.labels], rows))
        self._abridged("more terms", len(self.vector) - MAX_TERMS)
        self._abridged("more classes", len(self.scores) - MAX_CLASSES)
        writer.say("sizes", len(counts.vocabulary), number(self.model.alpha))

    def write_priors(self) -> None:
        self.writer.step("priors")
        if not any(self.starts.values()):
            self.writer.say("no prior")
            return
        for label, powers in self.starts.items():
            is_one_ratio = [x for _, x in powers] == [1] and self.predictor.traits.uses_prior
            if is_one_ratio or powers[:1] == [(self.model.priors[label], 1)]:
                self.writer.equation(formula("P(", name(label), ")"), _ratio(powers[0][0]))
            else:
                self.writer.equation(self._of("start", label), self._product(powers))

    def write_factors(self) -> None:
        self.writer.step("factors")
        if isinstance(self.model, Bernoulli):
            self.writer.say("absence")
        for label in self.labels:
            for term in self.shown_terms:
                self._write_factor(name(term), label, self.model.factor(term, label))
            self._abridged("more terms", len(self.vector) - MAX_TERMS)
            if isinstance(self.model, Bernoulli):
                self._write_absences(self.model, label)

    def _write_absences(self, model: Bernoulli, label: Label) -> None:
        groups: dict[float, list[str]] = {}
        for term in self.counts.vocabulary.difference(self.vector):
            groups.setdefault(model.count(term, label), []).append(term)
        for n, terms in sorted(groups.items())[:MAX_TERMS]:
            events = sorted(terms[:4])
            if len(terms) > 3:
                events = [self.writer.phrase("absent group", len(terms), number(n))]
            for event in events:
                self._write_factor(formula("¬", name(event)), label, model.absent(n, label))
        self._abridged("more terms", len(groups) - MAX_TERMS)

    def _write_factor(self, event: Math, label: Label, ratio: Ratio) -> None:
        rivals = name(self.writer.phrase("not", label))
        parts = {"{t}": event, "{c}": name(label), "not {c}": rivals, "|": formula(" | ")}
        pieces = re.split(r"(\{t\}|not \{c\}|\{c\}|\|)", self.factor_name)
        sides = [formula(*(parts.get(piece, piece) for piece in pieces))]
        if any(isinstance(side, Smoothed) for side in ratio):
            sides.append(fraction(*map(_apart, ratio)))
        self.writer.equation(*sides, _ratio(ratio))

    def write_scores(self) -> None:
        self.writer.step("scores")
        for label, powers in self.products.items():
            score = self._of("score", label)
            if self.exact:
                value = self.exact[label]
                sides = self._product(powers), _reduced(value), number(float(value))
                self.writer.equation(score, *sides)
            else:
                logs = [
                    formula("" if x == 1 else f"{number(x)} × ", "ln(", _ratio(ratio), ")")
                    for ratio, x in powers
                ]
                total = self._joined(logs or [formula("0")], " + ")
                log = number(scoring.log_product(powers))
                self.writer.equation(formula("ln ", score), total, log)

    def write_stacking(self) -> None:
        predictor, writer, table = self.predictor, self.writer, self.predictor.table
        if not isinstance(table, StackedTable):
            return
        svm_scores = self._write_svm(table) if table.coefficients.svm else {}
        writer.step("stacking" if svm_scores else "calibration")
        if not predictor.knows_any(self.terms):
            writer.say("prior alone")
        else:
            writer.say("stacked" if svm_scores else "calibrated by")
        for label in self.labels:
            sides = [number(self.scores[label])]
            if predictor.knows_any(self.terms):
                sides.insert(0, self._stacked_sum(table, label, svm_scores.get(label)))
            writer.equation(self._of("combined", label), *sides)

    def _write_svm(self, table: StackedTable) -> dict[Label, float]:
        """Write NBSVM's weights, and return its scores."""
        writer, weight = self.writer, table.svm_weight
        writer.step("svm")
        rows = [[f"w({t})", *(number(weight(t, c)) for c in self.labels)] for t in self.shown_terms]
        rows.append([writer.phrase("bias"), *(number(table.svm_bias(c)) for c in self.labels)])
        writer.table(Table([writer.phrase("class"), *self.labels], rows))
        self._abridged("more terms", len(self.vector) - MAX_TERMS)
        writer.say("svm score")
        scores = {}
        for label in self.labels:
            weights = math.fsum(weight(term, label) * x for term, x in self.vector.items())
            scores[label] = weights + table.svm_bias(label)
            line = number(weights) + _plus(table.svm_bias(label))
            writer.equation(self._of("svm of", label), line, number(scores[label]))
        return scores

    def _stacked_sum(self, table: StackedTable, label: Label, svm: Optional[float]) -> str:
        """The lesson's formula, with this text's numbers in it."""
        a, b, p = table.coefficients
        # The table of the counts has lost its prior, if the stacking adds that again.
        start = scoring.log_product(self.predictor.model.start({}, label))
        prior = start - table.bayes.biases[label]
        bayes = scoring.log_product(self.products[label]) - prior
        line = f"{number(a)} × ({number(bayes)})"
        if svm is not None:
            line += f" + {number(b)} × ({number(svm)})"
        if self.predictor.damping:
            line = f"({line}) × {number(self.predictor.slope(self.terms))}"
        line += f"{_plus(p)} × ({number(table.log_priors[label])})"
        offset = table.stacking.offsets[label]
        return line + _plus(offset) if abs(offset) > 1e-9 else line

    def write_posterior(self) -> None:
        writer, scores = self.writer, list(self.scores.values())
        try:
            best = self.predictor.labels[scoring.winner(scores)]
        except ValueError:
            writer.step("verdict")
            return writer.say("impossible")
        writer.step("posterior")
        probabilities = dict(zip(self.scores, scoring.posteriors(scores)))
        for label in self.labels:
            left = formula("P(", name(label), " | ", name(writer.phrase("text")), ")")
            writer.equation(left, self._share(label), f"{probabilities[label]:.5f}")
        writer.step("verdict")
        writer.say("tie" if scores.count(max(scores)) > 1 else "winner", best)

    def _share(self, label: Label) -> Math:
        """The class's score over the sum of all the scores."""
        total = name(self.writer.phrase("sum"))
        if self.predictor.learned.tuned:
            return fraction(formula(name("exp"), "(", self._of("combined", label), ")"), total)
        if len(self.exact) < len(self.scores):
            return fraction(self._of("score", label), total)
        each = {c: number(float(score)) for c, score in self.exact.items()}
        return fraction(formula(each[label]), formula(" + ".join(each.values())))

    def _of(self, function: str, label: Label) -> Math:
        return formula(name(self.writer.phrase(function)), "(", name(label), ")")

    def _product(self, powers: list[Power]) -> Math:
        factors = [power(_ratio(ratio), x) for ratio, x in powers]
        return self._joined(factors or [formula("1")], " × ")

    def _joined(self, pieces: list[Math], sign: str) -> Math:
        if len(pieces) > MAX_TERMS + 2:
            rest = self.writer.phrase("rest", len(pieces) - MAX_TERMS - 1)
            pieces = [*pieces[: MAX_TERMS + 1], name(rest)]
        return formula(*[part for piece in pieces for part in (sign, piece)][1:])

    def _abridged(self, phrase: str, count: int) -> None:
        if count > 0:
            self.writer.say(phrase, count)


def _plus(value: float) -> str:
    return f" {'-' if value < 0 else '+'} {number(abs(value))}"


def _apart(side: float) -> str:
    """Write 14 as 8+6, if that is how the lesson made it."""
    if isinstance(side, Smoothed):
        return f"{number(side.count)}+{number(side.pseudo_count)}"
    return number(side)


def _fits_on_a_board(powers: list[Power]) -> bool:
    digits = 0.0
    for ratio, x in powers:
        if x != int(x) or not ratio[1] or not all(n == 0 or 1e-6 < n < 1e15 for n in ratio):
            return False
        digits += x * sum(len(str(n).removesuffix(".0")) for n in ratio)
    return digits <= MAX_DIGITS


def _ratio(ratio: Ratio) -> Math:
    return formula(number(ratio[0])) if ratio[1] == 1 else fraction(*map(number, ratio))


def _reduced(value: Fraction) -> Math:
    above, below = str(value.numerator), str(value.denominator)
    return formula(above) if below == "1" else fraction(above, below)


def _listed(items: Iterable[str]) -> str:
    return shorten(", ".join(items), 300)
