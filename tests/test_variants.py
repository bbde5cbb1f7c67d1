"""A variant of one's own, whichever hooks it overrides."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial, wraps

import pytest
from hypothesis import given
from strategies import arithmetic, corpora, queries, tries

from naivebow import (
    ModelFileError,
    MultinomialNB,
    TextClassifier,
    Vocabulary,
    cross_validate,
    fit_parallel,
    tokenize,
)
from naivebow.bayes import (
    NBSVM,
    Bernoulli,
    Complement,
    Counts,
    Multinomial,
    NaiveBayes,
    classify,
    exact_scores,
    log_scores,
    smooth,
)
from naivebow.bow import bag_of_words, set_of_words, term_frequency, word_ngrams
from naivebow.engine.settings import PLAIN, choose_backend
from naivebow.examples import CHINA, CHINA_TEST, POSTS, Corpus


class Discounted(NaiveBayes):
    def __init__(self, counts, d=0.5):
        super().__init__(counts)
        self.d = d

    def estimate(self, n, label):
        return max(n - self.d, 0) + self.d / 4, self.counts.totals[label] + 1


class OneOddCell(Multinomial):
    def estimate(self, n, label):
        return super().estimate(7 if n == 2 and label == "b" else n, label)


class Mixed(NaiveBayes):
    """Arithmetic alone, but not the same in every class, nor after a write."""

    def estimate(self, n, label):
        T = self.counts.totals[label] + 1
        return 2 * n + T * self.alpha, 4 * T


class ZeroAtTwo(Multinomial):
    def estimate(self, n, label):
        return (0, 1) if (n, label) == (2, "b") else super().estimate(n, label)


class OwnCount(Multinomial):
    def count(self, term, label):
        return super().count(term, label) + len(term)


class OwnFactor(Multinomial):
    def factor(self, term, label):
        return (1, 1) if term == "tea" else super().factor(term, label)


class OwnStart(Multinomial):
    def start(self, vector, label):
        return [((self.counts.documents[label], 20), len(vector))]


class OwnExponents(Multinomial):
    def exponents(self, vector):
        return {term: min(x, 2) for term, x in super().exponents(vector).items()}


class OwnProduct(Multinomial):
    def product(self, vector, label):
        return [*super().product(vector, label), ((1, 2), label == "a")]


class OwnAbsence(Bernoulli):
    def absent(self, n, label):
        return smooth(self.counts.documents[label] - n, 20, self.alpha, outcomes=3)


class CappedRivals(Complement):
    def estimate(self, n, label):
        return super().estimate(min(n, 2), label)


class CappedByAll(Multinomial):
    """A write to one class changes the factors of the others."""

    def estimate(self, n, label):
        return super().estimate(min(n, sum(self.counts.documents.values()) // 4), label)


class OwnPresence(Bernoulli):
    def count(self, term, label):
        return min(super().count(term, label), 1)


VARIANTS = [
    *[Discounted, partial(Discounted, d=0.9), partial(Multinomial, alpha=0.25), OneOddCell, Mixed],
    *[ZeroAtTwo, OwnCount, OwnFactor, OwnStart, OwnExponents, OwnProduct],
    *[OwnAbsence, CappedRivals, CappedByAll, OwnPresence],
]


@pytest.mark.parametrize("variant", VARIANTS)
@tries(15)
@given(corpora(), corpora(), queries)
def test_every_answer_is_the_lessons(variant, first, second, query):
    model = TextClassifier(variant=variant).fit(*first)
    model.predict([query])
    model.partial_fit(*second)
    whole = Corpus(first[0] + second[0], first[1] + second[1])
    takes_sets = variant in (OwnAbsence, OwnPresence)
    lesson = variant(whole.sets() if takes_sets else whole.bags())
    vector = (set_of_words if takes_sets else bag_of_words)(tokenize(query))
    scores = log_scores(lesson, vector)
    assert type(model.lesson_) is type(lesson)
    assert model.predict_joint_log_proba([query])[0] == pytest.approx(scores, abs=1e-9)
    assert model.predict([query]) == [classify(lesson, vector)]
    exact = [float(score) for score in model.exact_scores(query).values()]
    assert exact == pytest.approx(list(map(math.exp, scores)), rel=1e-9, abs=0)
    why = model.explain(query)
    assert why.baseline + sum(w for _, w in why.evidence) == pytest.approx(why.margin, abs=1e-9)
    for values in arithmetic(model.show_work(query)):
        assert values == pytest.approx(values[-1:] * len(values), rel=1e-4, abs=6e-6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_is_saved_merged_and_cross_validated(variant):
    model = TextClassifier(variant=variant).fit(*POSTS)
    expected = model.predict_proba(POSTS.texts)
    with pytest.raises(ModelFileError, match="variant="):
        TextClassifier.from_json(model.to_json())
    loaded = TextClassifier.from_json(model.to_json(), variant=variant)
    copy = pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(1) as pool:
        counted = fit_parallel(model, [POSTS], pool)
    for other in loaded, copy, counted:
        assert other.predict_proba(POSTS.texts) == expected
    assert loaded.merge(copy).lesson_.counts.documents == {0: 6, 1: 6}
    report = cross_validate(model, *POSTS, folds=3)
    others = [pair for *pair, fold in zip(*POSTS, report.folds) if fold != report.folds[0]]
    assert report.probabilities[0] == model.fit(*zip(*others)).classify(POSTS.texts[0])[1]


def test_one_of_our_classes_is_saved_by_its_name():
    text = TextClassifier(variant=Bernoulli).fit(*CHINA).to_json()
    assert text == TextClassifier(variant="bernoulli").fit(*CHINA).to_json()
    assert TextClassifier.from_json(text, variant=Bernoulli).predict([CHINA_TEST]) == ["no"]


@pytest.mark.parametrize(
    "params, message",
    [
        ({"variant": NaiveBayes}, "no estimate method"),
        ({"variant": dict}, "NaiveBayes subclass"),
        ({"variant": Multinomial(CHINA.bags())}, "NaiveBayes subclass"),
        ({"variant": Discounted, "alpha": 2}, "leave alpha out"),
        ({"variant": partial(Multinomial, alpha=3), "alpha": 2}, "leave alpha out"),
    ],
)
def test_what_is_no_variant_is_refused(params, message):
    with pytest.raises(ValueError, match=message):
        TextClassifier(**params).fit(*CHINA)


def test_exact_scores_keep_a_variants_own_numbers():
    assert exact_scores(Discounted(CHINA.bags(), d=0.9), {"tokyo": 1})["no"] == Fraction(13, 640)


def test_a_fraction_stays_exact_also_through_a_file():
    thirds = Fraction(1, 3), Fraction(2, 3)
    model = TextClassifier(alpha=thirds[0]).fit(*CHINA)
    for each in model, TextClassifier.from_json(model.to_json()):
        assert each.exact_scores("tokyo")["no"] == Fraction(1, 15)
    assert tuple(TextClassifier(class_prior=thirds).fit(*CHINA).exact_scores("").values()) == thirds


def test_exact_scores_count_every_factor_against_their_limit():
    wide = TextClassifier(variant="bernoulli").fit([" ".join(map(str, range(20_000))), "a"], [0, 1])
    with pytest.raises(ValueError, match="4,300 digits"):
        wide.exact_scores("1 2")
    model = TextClassifier().fit(*CHINA)
    assert len(repr(model.exact_scores("tokyo " * 3700))) > 4000
    with pytest.raises(ValueError, match="4,300 digits"):
        model.exact_scores("tokyo " * 3800)


def test_a_lesson_follows_its_counts():
    counts = CHINA.bags()
    lesson = Complement(counts)
    assert lesson.factor("chinese", "no") == (14, 6)
    counts.add({"chinese": 20}, "no")
    assert (lesson.factor("chinese", "no"), lesson.factor("chinese", "yes")) == ((14, 6), (29, 22))
    assert lesson.priors == {"no": (2, 5), "yes": (3, 5)}


@pytest.mark.parametrize(
    "vector, label, documents",
    [({"tea": 1, "ale": 1}, "a", 1), ({}, "a", 3), ({}, "b", 1)],
)
def test_counts_refuse_to_give_up_what_they_never_had(vector, label, documents):
    counts = Counts([{"tea": 1}, {"tea": 1}], "aa")
    with pytest.raises(ValueError, match="only what was added"):
        counts.subtract(vector, label, documents)
    assert (counts.terms, counts.totals, counts.documents) == ({"a": {"tea": 2}}, *[{"a": 2}] * 2)


@pytest.mark.parametrize("backend", [PLAIN, choose_backend()], ids=["plain", "chosen"])
def test_the_engine_takes_fractional_counts_out_again(backend):
    counts = backend.counts()
    for vector in {"tea": 0.7}, {"tea": 0.1}, {"ale": 1}:
        counts.add(vector, "a")
    for x in 0.7, 0.1:
        backend.subtract(counts, Counts([{"tea": x}], "a"))
    assert counts.vocabulary == {"ale"}


def test_a_text_in_place_of_tokens_gets_a_warning():
    for function, result in [
        (bag_of_words, {"a": 1, "b": 1}),
        (set_of_words, {"a": 1, "b": 1}),
        (lambda text: Vocabulary.from_documents([text]).terms, ["a", "b"]),
        (lambda text: word_ngrams(text, 2, 2), ["a b"]),
    ]:
        with pytest.warns(UserWarning, match="tokenize it first"):
            assert function("ab") == result


def test_a_zero_count_has_no_term_frequency():
    assert term_frequency({"car": 1, "bus": 0}, sublinear=True) == {"car": 1}


def test_a_prior_that_cannot_act_gets_a_warning():
    with pytest.warns(UserWarning, match="uses no prior"):
        TextClassifier(variant="complement", class_prior=[0.99, 0.01]).fit(*CHINA)


class Gentle(TextClassifier):
    def __init__(self, alpha=0.5):
        super().__init__(alpha=alpha, ngram_range=(1, 2))


def test_a_subclass_may_have_its_own_constructor():
    class GentleNB(MultinomialNB):
        def __init__(self, alpha=0.5):
            super().__init__(alpha=alpha)

    model, plain = Gentle().fit(*CHINA), TextClassifier(alpha=0.5, ngram_range=(1, 2)).fit(*CHINA)
    assert model.get_params() == GentleNB().get_params() == {"alpha": 0.5}
    merged, unpickled = model.merge(Gentle()), pickle.loads(pickle.dumps(model))
    for each in model, merged, unpickled, Gentle.from_json(model.to_json()):
        assert type(each) is Gentle and each.to_json() == plain.to_json()
    assert GentleNB().fit([[1, 0], [0, 1]], [0, 1]).predict_proba([[1, 0]])[0][0] == pytest.approx(
        0.75
    )


def test_a_decorated_constructor_keeps_its_parameters():
    def logged(function):
        return wraps(function)(lambda *given, **named: function(*given, **named))

    class Logged(TextClassifier):
        @logged
        def __init__(self, *, alpha=0.5):
            super().__init__(alpha=alpha)

    assert Logged(alpha=2).get_params() == {"alpha": 2} and repr(Logged()) == "Logged()"


def test_the_top_terms_of_a_variant_of_ones_own_are_its_evidence():
    model = TextClassifier(variant=Discounted).fit(*CHINA)
    for label, terms in model.top_terms().items():
        for term, weight in terms:
            why = model.explain(f"{term} " * 50)
            assert why.label == label and why.evidence == [(term, pytest.approx(50 * weight))]
    assert len(model.top_terms()["yes"]) > 1


def test_an_estimate_that_is_already_divided_is_told_what_to_give():
    class Divided(Multinomial):
        def estimate(self, n, label):
            return (n + 1) / 14

    model, lesson = TextClassifier(variant=Divided).fit(*CHINA), Divided(CHINA.bags())
    for call in (
        lambda: model.predict(["tokyo"]),
        lambda: model.show_table(),
        lambda: classify(lesson, {"tokyo": 1}),
        lambda: exact_scores(lesson, {"tokyo": 1}),
    ):
        with pytest.raises(ValueError, match=r"\(numerator, denominator\)"):
            call()


@pytest.mark.parametrize("model", [NBSVM(CHINA.bags()), NBSVM()], ids=["counts", "nothing"])
def test_nbsvm_says_to_call_fit(model):
    with pytest.raises(ValueError, match="call .*fit"):
        classify(model, {"tokyo": 1})


class Centroid(NaiveBayes):
    """It learns in its own way, and stores more than its table."""

    adds_up, stores, weightings = False, ("sizes",), ("normalized",)

    def fit(self, vectors, labels):
        self.counts = Counts(vectors, labels)
        self.sizes = {label: float(labels.count(label)) for label in self.counts.labels}

    def estimate(self, n, label):
        return math.exp(n / self.sizes[label]), 1


def test_a_variant_says_how_it_learns_and_what_it_stores():
    model = TextClassifier(variant=Centroid).fit(*CHINA)
    loaded = TextClassifier.from_json(model.to_json(), variant=Centroid)
    for each in model, loaded, pickle.loads(pickle.dumps(model)), model.compact():
        assert each.lesson_.sizes == {"no": 1, "yes": 3}
        assert each.predict_proba([CHINA_TEST]) == model.predict_proba([CHINA_TEST])
    with pytest.raises(ValueError, match="Centroid cannot partial_fit"):
        model.partial_fit(*CHINA)


@pytest.mark.parametrize("name", ["k", "tuned", "classes", "terms", "version"])
def test_a_variant_may_store_any_name_and_any_number(name):
    class Mine(Centroid):
        stores = "sizes", name

        def fit(self, vectors, labels):
            super().fit(vectors, labels)
            setattr(self, name, dict.fromkeys(self.counts.labels, 5000))

    saved = TextClassifier(variant=Mine).fit(*CHINA).to_json()
    loaded = TextClassifier.from_json(saved, variant=Mine)
    assert getattr(loaded.lesson_, name) == {"no": 5000, "yes": 5000}
