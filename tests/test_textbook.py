"""The published examples: scikit-learn's guide, Manning and others' China, Harrington's posts."""

import math
from fractions import Fraction

import pytest

from naivebow import CountVectorizer, MultinomialNB, TextClassifier, TfidfVectorizer, tokenize
from naivebow.bayes import Counts, Multinomial, classify, em, exact_scores, log_scores
from naivebow.bayes.mlia import MLiA
from naivebow.bayes.scoring import log_ratio
from naivebow.bayes.selection import chi_square, mutual_information, rank_terms
from naivebow.bow.ngrams import word_ngrams
from naivebow.bow.tfidf import inverse_document_frequency, log10_idf, tfidf
from naivebow.bow.vectors import bag_of_words, dense, set_of_words, sparse
from naivebow.bow.vocabulary import Vocabulary, document_frequency
from naivebow.examples import CHINA, CHINA_TEST, DOCUMENTS, POSTS

CHINA_TERMS = ["beijing", "chinese", "japan", "macao", "shanghai", "tokyo"]
CHINA_TFIDF = {
    "no": [0.13032796, 0.1754451, 0.21678552, 0.13032796, 0.13032796, 0.21678552],
    "yes": [0.16624155, 0.28562042, 0.09826111, 0.18537427, 0.16624155, 0.09826111],
}


def matrix(text):
    return [list(map(float, row.split())) for row in text.split("/")]


def tfidf_vectors(texts):
    bags = [bag_of_words(tokenize(text)) for text in texts]
    df = document_frequency(bags)
    idf = {term: inverse_document_frequency(df[term], len(bags)) for term in df}
    return [tfidf(bag, idf) for bag in bags]


def test_counts_of_the_four_documents():
    documents = list(map(tokenize, DOCUMENTS))
    vocabulary = Vocabulary.from_documents(documents)
    assert " ".join(vocabulary) == "and document first is one second the third this"
    assert [dense(bag_of_words(d), vocabulary) for d in documents] == matrix(
        "0 1 1 1 0 0 1 0 1 / 0 1 0 1 0 2 1 0 1 / 1 0 0 0 1 0 1 1 0 / 0 1 1 1 0 0 1 0 1"
    )


def test_tfidf_of_the_four_documents():
    first = "0 0.43877674 0.54197657 0.43877674 0 0 0.35872874 0 0.43877674"
    second = "0 0.27230147 0 0.27230147 0 0.85322574 0.22262429 0 0.27230147"
    third = "0.55280532 0 0 0 0.55280532 0 0.28847675 0.55280532 0"
    vocabulary = Vocabulary.from_documents(map(tokenize, DOCUMENTS))
    for vector, row in zip(tfidf_vectors(DOCUMENTS), matrix(f"{first}/{second}/{third}/{first}")):
        assert dense(vector, vocabulary) == pytest.approx(row, abs=1e-8)


def test_bigrams_tell_the_first_and_last_documents_apart():
    documents = [word_ngrams(tokenize(text), 1, 2) for text in DOCUMENTS]
    assert documents[3][5:] == ["is this", "this the", "the first", "first document"]
    vocabulary = Vocabulary.from_documents(documents)
    assert [dense(bag_of_words(d), vocabulary) for d in documents] == matrix(
        """0 0 1 1 1 1 1 0 0 0 0 0 1 1 0 0 0 0 1 1 0 / 0 0 1 0 0 1 1 0 0 2 1 1 1 0 1 0 0 0 1 1 0 /
        1 1 0 0 0 0 0 0 1 0 0 0 1 0 0 1 1 1 0 0 0 / 0 0 1 1 1 1 0 1 0 0 0 0 1 1 0 0 0 0 1 0 1"""
    )


def test_china_likelihoods():
    model = Multinomial(CHINA.bags())
    assert model.priors == {"no": (1, 4), "yes": (3, 4)}
    assert [model.factor(t, "no") for t in CHINA_TERMS] == [(n, 9) for n in (1, 2, 2, 1, 1, 2)]
    assert [model.factor(t, "yes") for t in CHINA_TERMS] == [(n, 14) for n in (2, 6, 1, 2, 2, 1)]
    assert Multinomial(CHINA.bags(), alpha=0).factor("chinese", "yes") == (5, 8)


@pytest.mark.parametrize("row, label", [(0, "no"), (1, "yes")])
def test_china_tfidf_likelihoods(row, label):
    model = Multinomial(Counts(tfidf_vectors(CHINA.texts), CHINA.labels))
    factors = [n / d for n, d in (model.factor(term, label) for term in CHINA_TERMS)]
    assert factors == pytest.approx(CHINA_TFIDF[label], abs=1e-8)
    compat = MultinomialNB().fit(TfidfVectorizer().fit_transform(CHINA.texts), CHINA.labels)
    assert list(map(math.exp, compat.feature_log_prob_[row])) == pytest.approx(factors)


@pytest.mark.parametrize(
    "settings, no, yes, answer",
    [
        ({}, "8/59049", "81/268912", "yes"),
        ({"weighting": "binary"}, "2/729", "1/576", "no"),
        ({"alpha": 0}, "1/972", "0", "no"),
        ({"variant": "bernoulli"}, "16/729", "81/15625", "no"),
        ({"variant": "complement"}, "67228/27", "59049/32", "no"),
        ({"variant": "mlia"}, "8/3125", "81/50000", "no"),
    ],
)
def test_china_scores(settings, no, yes, answer):
    model = TextClassifier(**settings).fit(*CHINA)
    assert model.exact_scores(CHINA_TEST) == {"no": Fraction(no), "yes": Fraction(yes)}
    assert model.predict([CHINA_TEST]) == [answer]


@pytest.mark.parametrize("weighting, yes", [("count", 0.68976), ("tfidf", 0.67043)])
def test_china_posterior(weighting, yes):
    model = TextClassifier(weighting=weighting).fit(*CHINA)
    assert model.predict_proba([CHINA_TEST])[0] == pytest.approx([1 - yes, yes], abs=5e-6)


def test_china_counts_through_the_vector_classes():
    model = MultinomialNB().fit(CountVectorizer().fit_transform(CHINA.texts), CHINA.labels)
    assert model.feature_count_ == [[0, 1, 1, 0, 0, 1], [1, 5, 0, 1, 1, 0]]


def test_posts_sizes():
    counts = POSTS.sets()
    assert (len(counts.vocabulary), counts.totals) == (32, {0: 24, 1: 19})
    assert MLiA(counts).priors == {0: (3, 6), 1: (3, 6)}


def test_a_vocabulary_keeps_a_given_order():
    vocabulary = Vocabulary("cute love help garbage quit I problems is park my".split())
    vector = set_of_words(tokenize("my cat is so cute"))
    assert dense(vector, vocabulary) == [1, 0, 0, 0, 0, 0, 0, 1, 0, 1]


@pytest.mark.parametrize("kind", ["list", "tuple", "array"])
def test_a_student_can_bring_the_books_lists(kind):
    convert = {"list": list, "tuple": tuple}.get(kind) or pytest.importorskip("numpy").array
    words = list(POSTS.sets().vocabulary)
    rows = [convert(dense(set_of_words(tokenize(text)), words)) for text in POSTS.texts]
    model = MLiA(Counts([sparse(row, words) for row in rows], POSTS.labels))
    assert model.counts.terms == POSTS.sets().terms
    assert tuple(classify(model, sparse(row, words)) for row in rows) == POSTS.labels
    vector = set_of_words(tokenize(POSTS.texts[0]))
    assert exact_scores(model, sparse(rows[0], words)) == exact_scores(MLiA(POSTS.sets()), vector)
    for slip in (
        lambda: Counts(convert(rows), POSTS.labels),
        lambda: classify(model, rows[0]),
        lambda: exact_scores(model, rows[0]),
        lambda: model.counts.subtract(rows[0], 0),
    ):
        with pytest.raises(ValueError, match=r"sparse\(values, vocabulary\)"):
            slip()


@pytest.mark.parametrize("words", [["tea"], ["tea", "milk", "ale"], ["tea", "tea"]])
def test_a_list_needs_its_own_vocabulary(words):
    with pytest.raises(ValueError, match="the vocabulary that it was made from"):
        sparse([1, 2], words)


def test_the_books_estimator_is_not_a_distribution():
    model = MLiA(POSTS.sets())
    sums = [sum(Fraction(*model.factor(t, c)) for t in model.counts.vocabulary) for c in (0, 1)]
    assert sums == [Fraction(28, 13), Fraction(17, 7)]


@pytest.mark.parametrize("word, n0, n1", [("my", 3, 0), ("dog", 1, 2), ("stupid", 0, 3)])
def test_posts_factors(word, n0, n1):
    smoothed, raw = MLiA(POSTS.sets()), MLiA(POSTS.sets(), alpha=0)
    assert [smoothed.factor(word, c) for c in (0, 1)] == [(n0 + 1, 26), (n1 + 1, 21)]
    assert [raw.factor(word, c) for c in (0, 1)] == [(n0, 24), (n1, 19)]


@pytest.mark.parametrize(
    "text, book_sets, book_bags, multinomial",
    [
        ("love my dalmation", "1/2197 1/18522", None, "1/21952 1/265302"),
        ("stupid garbage", "1/1352 4/441", None, "1/6272 4/2601"),
        ("my dog has flea", "1/28561 1/129654", None, "1/614656 1/4510134"),
        ("cute dog", "1/338 1/294", None, "1/1568 1/1734"),
        ("my my stupid", "1/338 2/441", "1/2197 2/9261", "1/1568 2/2601"),
    ],
)
def test_posts_scores(text, book_sets, book_bags, multinomial):
    for variant, weighting, expected in [
        ("mlia", "binary", book_sets),
        ("mlia", "count", book_bags or book_sets),
        ("multinomial", "binary", multinomial),
    ]:
        model = TextClassifier(variant=variant, weighting=weighting).fit(*POSTS)
        scores = list(map(Fraction, expected.split()))
        assert list(model.exact_scores(text).values()) == scores
        assert model.predict([text]) == [scores.index(max(scores))]


def test_posts_unsmoothed_and_tied():
    assert TextClassifier(variant="mlia", alpha=0).fit(*POSTS).exact_scores("my stupid") == {
        0: 0,
        1: 0,
    }
    assert TextClassifier(variant="mlia").fit(*POSTS).predict(["zebra"]) == [0]


def test_export_and_poultry():
    cells = 49, 27_652, 141, 774_106
    assert mutual_information(*cells) == pytest.approx(0.0001105, abs=5e-8)
    assert chi_square(*cells) == pytest.approx(284, abs=0.5)
    assert log10_idf(18_165, 806_791) == pytest.approx(1.65, abs=0.005)


@pytest.mark.parametrize("measure, perfect", [(mutual_information, 1), (chi_square, 10)])
def test_a_term_that_tells_all_or_nothing(measure, perfect):
    assert measure(5, 0, 0, 5) == measure(0, 5, 5, 0) == perfect
    assert measure(2, 4, 3, 6) == measure(3, 3, 0, 0) == measure(0, 0, 0, 0) == 0
    assert rank_terms(CHINA.sets(), measure)[:2] == ["japan", "tokyo"]
    assert rank_terms(CHINA.sets(), measure, "yes")[-1] == "chinese"
    with pytest.raises(ValueError, match="sets of words"):
        rank_terms(CHINA.bags(), measure)


def test_standard_em_raises_its_objective_in_each_round():
    labelled = Counts([{"tea": 2, "cup": 1}, {"milk": 1, "cup": 1}], ["a", "b"])
    pool = [{"tea": 1, "green": 2}, {"green": 1, "cup": 1}, {"milk": 1, "cold": 1}, {"cold": 1}]
    labelled.vocabulary.update(*pool)

    def objective(rounds):
        model = Multinomial(em.standard_em(labelled, pool, alpha=1, rounds=rounds), alpha=1)
        known = [log_scores(model, labelled.terms[c])[i] for i, c in enumerate("ab")]
        unknown = [math.log(sum(map(math.exp, log_scores(model, vector)))) for vector in pool]
        logs = [log_ratio(model.factor(t, c)) for t in labelled.vocabulary for c in "ab"]
        return sum(known) + em.WEIGHT * sum(unknown) + sum(logs)  # The last is the smoothing.

    values = list(map(objective, range(4)))
    assert values == sorted(set(values))
    assert em.em(labelled, pool, rounds=3)[0].terms != em.em(labelled, pool, rounds=2)[0].terms
