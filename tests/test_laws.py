"""The laws: what must hold for any corpus. Hypothesis makes up the cases.

The first three are for the default model. The others try each variant, both as the lesson has it
and as `TextClassifier` runs it.
"""

import math
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import VARIANTS, WEIGHTINGS, WORDS, alphas

from naivebow import TextClassifier, tokenize
from naivebow.bayes import Bernoulli, Complement, MLiA, Multinomial
from naivebow.bayes.exact import exact
from naivebow.bayes.scoring import exact_scores, log_scores, posteriors
from naivebow.bow.tfidf import sublinear_bag, tfidf
from naivebow.bow.vectors import add, bag_of_words, cosine, dot, length, normalized_set, scale
from naivebow.examples import Corpus

text = st.lists(st.sampled_from(["tea", "milk", "warm", "cold"]), min_size=1).map(" ".join)
label = st.sampled_from(["spam", "ham"])
examples = st.lists(st.tuples(text, label), min_size=1)


@given(examples, text)
def test_the_probabilities_of_the_classes_sum_to_one(examples, new_text):
    texts, labels = zip(*examples)
    model = TextClassifier().fit(texts, labels)
    [probabilities] = model.predict_proba([new_text])
    assert sum(probabilities) == pytest.approx(1)


@given(examples)
def test_the_order_of_learning_does_not_matter(examples):
    texts, labels = zip(*examples)
    forward = TextClassifier().fit(texts, labels)
    backward = TextClassifier().fit(texts[::-1], labels[::-1])
    assert forward.to_json() == backward.to_json()


@given(examples, text, label)
def test_unlearning_a_text_undoes_learning_it(examples, new_text, new_label):
    texts, labels = zip(*examples)
    model = TextClassifier().fit(texts, labels)
    before = model.to_json()
    model.partial_fit([new_text], [new_label])
    model.unlearn([new_text], [new_label])
    assert model.to_json() == before


# The same kind of law, for each variant and on harder texts.

LESSONS = dict(zip(VARIANTS, [Multinomial, Bernoulli, Complement, MLiA]))


def spelled(letters):
    return " ".join(WORDS[ord(letter) - ord("a")] for letter in letters)


# A text is drawn as one short string, with a letter for each word, since that is quick.
texts = st.text("abcdefghijk", max_size=8).map(spelled)
queries = texts.map(lambda text: f"{text} zebra")
corpora = st.lists(st.tuples(texts, st.sampled_from("abc")), max_size=6).map(
    lambda pairs: Corpus(*map(list, zip(("tea", "a"), *pairs)))
)
vectors = st.dictionaries(st.sampled_from("abcd"), st.integers(-9, 9).filter(bool))
weightings = st.sampled_from(WEIGHTINGS)


def law(*cases, of=None):
    """Try a law on 100 cases, for each of these variants if it has any."""

    def decorate(test):
        test = settings(max_examples=100)(given(*cases)(test))
        return pytest.mark.parametrize("variant", of)(test) if of else test

    return decorate


def lesson(variant, corpus, alpha):
    return LESSONS[variant](corpus.sets() if variant == "bernoulli" else corpus.bags(), alpha)


def classifier(variant, corpus, alpha, weighting="count"):
    weighting = "binary" if variant == "bernoulli" else weighting
    return TextClassifier(variant=variant, alpha=alpha, weighting=weighting).fit(*corpus)


def both(variant, corpus, alpha):
    """The lesson's model of a corpus, and the one that the classifier scores with."""
    return lesson(variant, corpus, alpha), classifier(variant, corpus, alpha).lesson_


def likelihoods(model):
    """P(t|a) for each term, as fractions. Complement estimates P(t|not a), and divides by it."""
    model, order = exact(model), -1 if isinstance(model, Complement) else 1
    return {t: Fraction(*model.factor(t, "a")[::order]) for t in model.counts.vocabulary}


def vector(text):
    return bag_of_words(tokenize(text))


# Normalization


@law(corpora, queries, alphas, weightings, st.sampled_from([1, 2, 300]), of=[*VARIANTS, "nbsvm"])
def test_posteriors_sum_to_one(variant, corpus, query, alpha, weighting, repeats):
    fitted = classifier(variant, corpus, alpha, "binary" if variant == "nbsvm" else weighting)
    model = fitted.lesson_ if variant == "nbsvm" else lesson(variant, corpus, alpha)
    text = f"{query} " * repeats
    assert sum(posteriors(log_scores(model, scale(vector(query), repeats)))) == pytest.approx(1)
    assert sum(fitted.predict_proba([text])[0]) == pytest.approx(1, abs=1e-12)
    assert all(map(math.isfinite, fitted.predict_log_proba([text])[0]))


@law(corpora, of=VARIANTS)
def test_priors_sum_to_one(variant, corpus):
    for model in both(variant, corpus, 1):
        assert sum(Fraction(*prior) for prior in model.priors.values()) == 1


@law(corpora, alphas, of=["multinomial", "complement"])
def test_likelihoods_sum_to_one_over_the_vocabulary(variant, corpus, alpha):
    for model in both(variant, corpus, alpha):
        assert sum(likelihoods(model).values()) == 1


@law(corpora, alphas)
def test_the_books_likelihoods_sum_to_one_only_with_two_words(corpus, alpha):
    for model in both("mlia", corpus, alpha):
        assert (sum(likelihoods(model).values()) == 1) == (len(model.counts.vocabulary) == 2)


@law(corpora, st.sampled_from([0, 0.1, 1]))
def test_bernoulli_sums_to_one_over_all_documents(corpus, alpha):
    terms = ["tea", "milk", "猫"]
    documents = [" ".join(chosen) for k in range(4) for chosen in combinations(terms, k)]
    model = Bernoulli(corpus.sets().over(terms), alpha)
    fitted = TextClassifier(variant="bernoulli", vocabulary=terms, alpha=alpha).fit(*corpus)
    prior = Fraction(*model.priors["a"])
    assert sum(exact_scores(model, vector(text))["a"] for text in documents) == prior
    scores = fitted.predict_joint_log_proba(documents)[:, 0]
    assert sum(map(math.exp, scores)) == pytest.approx(prior)


@law(queries, st.sampled_from(["l1", "l2"]), st.booleans())
def test_a_tfidf_row_has_length_one_or_is_empty(text, norm, sublinear):
    idf = {"tea": 1.0, "milk": 2.5, "猫": 1.2}
    options = {"vocabulary": list(idf), "norm": norm, "sublinear_tf": sublinear}
    fitted = TextClassifier(weighting="tfidf", **options).fit([text, "tea milk 猫"], ["a", "b"])
    row = tfidf(vector(text), idf, norm=norm, sublinear=sublinear)
    for values in row.values(), fitted.lesson_.counts.terms["a"].values():
        size = sum(x ** int(norm[1]) for x in values)
        assert size == pytest.approx(any(term in idf for term in tokenize(text)) * 1.0)


@law(queries)
def test_a_scaled_vector_has_length_one(text):
    for weighting, scaled in ("normalized", normalized_set), ("sublinear", sublinear_bag):
        assert length(scaled(tokenize(text)).values()) == pytest.approx(1)
        counts = TextClassifier(weighting=weighting).fit([text], ["a"]).lesson_.counts
        assert length(counts.terms["a"].values()) == pytest.approx(1, abs=1e-4)


# Smoothing


@law(corpora, queries, alphas, of=VARIANTS)
def test_smoothing_leaves_no_zero(variant, corpus, query, alpha):
    assert all(exact_scores(lesson(variant, corpus, alpha), vector(query)).values())
    [scores] = classifier(variant, corpus, alpha).predict_joint_log_proba([query])
    assert all(map(math.isfinite, scores))


@law(corpora, of=VARIANTS)
def test_no_smoothing_is_the_relative_frequency(variant, corpus):
    is_of_rivals = variant == "complement"
    documents = [tokenize(text) for text, c in zip(*corpus) if (c == "a") != is_of_rivals]
    words = [w for own in documents for w in (set(own) if variant == "bernoulli" else own)]
    total = len(documents if variant == "bernoulli" else words)
    for model in both(variant, corpus, 0):
        for term, p in likelihoods(model).items():
            assert p == Fraction(words.count(term), total or 1)


@law(corpora, alphas, alphas, of=VARIANTS)
def test_more_smoothing_moves_each_likelihood_toward_an_even_share(variant, corpus, alpha, more):
    for one, other in zip(both(variant, corpus, alpha), both(variant, corpus, alpha + more)):
        before, after = likelihoods(one), likelihoods(other)
        even = Fraction(1, 2 if variant in ("bernoulli", "mlia") else len(before))
        for term, p in before.items():
            assert after[term] == p == even or min(p, even) < after[term] < max(p, even)


@law(corpora, queries, weightings, of=VARIANTS)
def test_with_no_smoothing_there_is_an_answer_or_an_error(variant, corpus, query, weighting):
    assert not any(map(math.isnan, log_scores(lesson(variant, corpus, 0), vector(query))))
    try:
        [row] = classifier(variant, corpus, 0, weighting).predict_proba([query])
        assert sum(row) == pytest.approx(1)
    except ValueError as error:
        assert "alpha" in str(error)


# Arithmetic


@law(corpora, queries, st.sampled_from([1, 0.5, 0.01]), of=VARIANTS)
def test_floats_agree_with_fractions(variant, corpus, query, alpha):
    model, fitted = lesson(variant, corpus, alpha), classifier(variant, corpus, alpha)
    scores = exact_scores(model, vector(query))
    logs = pytest.approx([math.log(score) for score in scores.values()], abs=1e-9)
    assert log_scores(model, vector(query)) == logs
    assert fitted.predict_joint_log_proba([query])[0].tolist() == logs
    assert fitted.predict([query]) == [max(scores, key=scores.get)]
    assert fitted.exact_scores(query) == scores


@law(corpora, queries, weightings, of=VARIANTS)
def test_the_order_of_words_and_of_documents_changes_nothing(variant, corpus, query, weighting):
    def backwards(text):
        return " ".join(text.split()[::-1])

    turned = Corpus([backwards(text) for text in corpus.texts[::-1]], corpus.labels[::-1])
    one, other = (classifier(variant, own, 1, weighting) for own in (corpus, turned))
    expected = pytest.approx(one.predict_log_proba([query])[0].tolist(), abs=1e-12)
    assert other.predict_log_proba([backwards(query)])[0].tolist() == expected
    assert other.predict([backwards(query)]) == one.predict([query])


@law(vectors, vectors)
def test_sparse_vectors_are_vectors(u, v):
    assert 0 not in [*add(u, {"e": 0}).values(), *add({"e": 0}, v).values()]
    assert add(u, v) == add(v, u) and all(add(u, v).values())
    assert add(u, scale(u, -1)) == scale(u, 0) == {}
    assert dot(u, u) == pytest.approx(length(u.values()) ** 2)
    assert abs(cosine(u, v)) <= 1 + 1e-12
