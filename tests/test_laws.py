"""What must hold for any corpus."""

import math
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import EXACT, MODELS, alphas, corpora, name, queries, tries

from naivebow import TextClassifier, tokenize
from naivebow.bayes.bernoulli import Bernoulli
from naivebow.bayes.multinomial import Multinomial
from naivebow.bayes.scoring import exact, exact_scores
from naivebow.bow.tfidf import tfidf
from naivebow.bow.vectors import add, bag_of_words, cosine, dot, length, scale, set_of_words
from naivebow.examples import Corpus

vectors = st.dictionaries(st.sampled_from("abcd"), st.integers(-9, 9).filter(bool))


def likelihoods(corpus, alpha):
    model = exact(Multinomial(Corpus(*corpus).bags(), alpha))
    return {term: Fraction(*model.factor(term, "a")) for term in model.counts.vocabulary}


@pytest.mark.parametrize("model", MODELS, ids=name)
@tries(25)
@given(corpora(), queries, alphas, st.sampled_from([1, 2, 3000]))
def test_posteriors_are_finite_and_sum_to_one(model, corpus, query, alpha, repeats):
    fitted, text = TextClassifier(**model, alpha=alpha).fit(*corpus), f"{query} " * repeats
    assert sum(fitted.predict_proba([text])[0]) == pytest.approx(1, abs=1e-12)
    assert all(map(math.isfinite, fitted.predict_log_proba([text])[0]))


@given(corpora(), alphas)
def test_multinomial_likelihoods_sum_to_one(corpus, alpha):
    assert sum(likelihoods(corpus, alpha).values()) == 1


@tries(30)
@given(corpora(), st.sampled_from([0, 0.1, 1]))
def test_bernoulli_sums_to_one_over_all_documents(corpus, alpha):
    terms = ["tea", "milk", "cold", "猫"]
    model = Bernoulli(Corpus(*corpus).sets().over(terms), alpha)
    documents = [set_of_words(chosen) for k in range(5) for chosen in combinations(terms, k)]
    for label, prior in model.priors.items():
        assert sum(exact_scores(model, d)[label] for d in documents) == Fraction(*prior)


@given(queries, st.sampled_from(["l1", "l2"]), st.booleans())
def test_tfidf_rows_have_unit_length_or_are_zero(text, norm, sublinear):
    idf = {"tea": 1.0, "milk": 2.5, "猫": 1.2}
    row = tfidf(bag_of_words(tokenize(text)), idf, norm=norm, sublinear=sublinear)
    size = sum(x ** int(norm[1]) for x in row.values())
    assert size == pytest.approx(any(term in idf for term in tokenize(text)) * 1.0)


@pytest.mark.parametrize("model", EXACT, ids=name)
@tries(25)
@given(corpora(), queries, alphas)
def test_smoothing_leaves_no_zero(model, corpus, query, alpha):
    assert all(TextClassifier(**model, alpha=alpha).fit(*corpus).exact_scores(query).values())


@given(corpora())
def test_no_smoothing_is_the_relative_frequency(corpus):
    words = [word for text, label in zip(*corpus) if label == "a" for word in tokenize(text)]
    for term, p in likelihoods(corpus, 0).items():
        assert p == Fraction(words.count(term), len(words))


@given(corpora(), alphas, alphas)
def test_more_smoothing_moves_every_likelihood_toward_uniform(corpus, alpha, more):
    before, after = likelihoods(corpus, alpha), likelihoods(corpus, alpha + more)
    uniform = Fraction(1, len(before))
    for term, p in before.items():
        assert after[term] == p == uniform or min(p, uniform) < after[term] < max(p, uniform)


@pytest.mark.parametrize("model", EXACT, ids=name)
@tries(50)
@given(corpora(), queries, st.sampled_from([1, 0.5, 0.01]))
def test_floats_agree_with_fractions(model, corpus, query, alpha):
    fitted = TextClassifier(**model, alpha=alpha).fit(*corpus)
    scores = fitted.exact_scores(query)
    logs = [math.log(s.numerator) - math.log(s.denominator) for s in scores.values()]
    assert fitted.predict_joint_log_proba([query])[0] == pytest.approx(logs, abs=1e-9)
    assert fitted.predict([query]) == [max(scores, key=scores.get)]


@pytest.mark.parametrize("model", MODELS, ids=name)
@tries(25)
@given(corpora(), queries)
def test_without_smoothing_there_is_an_answer_or_an_error_but_no_nan(model, corpus, query):
    fitted = TextClassifier(**model, alpha=0).fit(*corpus)
    assert not any(map(math.isnan, fitted.predict_joint_log_proba([query])[0]))
    try:
        assert sum(fitted.predict_proba([query])[0]) == pytest.approx(1)
    except ValueError as error:
        assert "alpha" in str(error)


@pytest.mark.parametrize("model", MODELS, ids=name)
@tries(25)
@given(corpora(), queries, st.randoms())
def test_the_order_of_words_and_of_documents_changes_nothing(model, corpus, query, random):
    def shuffled(text):
        return " ".join(random.sample(text.split(), len(text.split())))

    pairs = random.sample(list(zip(map(shuffled, corpus[0]), corpus[1])), len(corpus[0]))
    one, other = TextClassifier(**model).fit(*corpus), TextClassifier(**model).fit(*zip(*pairs))
    expected = pytest.approx(one.predict_log_proba([query])[0], abs=1e-12)
    assert other.predict_log_proba([shuffled(query)])[0] == expected
    assert other.predict([shuffled(query)]) == one.predict([query])


@given(vectors, vectors)
def test_vector_algebra(u, v):
    assert add(u, v) == add(v, u) and all(add(u, v).values())
    assert add(u, scale(u, -1)) == scale(u, 0) == {}
    assert dot(u, u) == pytest.approx(length(u.values()) ** 2)
    assert abs(cosine(u, v)) <= 1 + 1e-12
