"""Right answers to the exercises, as a learner would write them."""

RIGHT = """
import math
from collections import Counter

def vocabulary(documents):
    return sorted({token for tokens in documents for token in tokens})

def set_of_words(tokens):
    return {token: 1 for token in tokens}

def bag_of_words(tokens):
    return Counter(tokens)

def idf(df, documents):
    return math.log((documents + 1) / (df + 1)) + 1

def unit(vector):
    length = math.sqrt(sum(x * x for x in vector.values()))
    return {term: x / length for term, x in vector.items()}

def prior(label, labels):
    return labels.count(label) / len(labels)

def likelihood(n, total, vocabulary_size, alpha):
    return (n + alpha) / (total + alpha * vocabulary_size)

def likelihoods(documents, vocabulary):
    words = [token for tokens in documents for token in tokens]
    return {t: (words.count(t) + 1) / (len(words) + len(vocabulary)) for t in vocabulary}

def bernoulli(present, containing, documents, alpha):
    result = 1
    for term, n in containing.items():
        p = (n + alpha) / (documents + 2 * alpha)
        result *= p if term in present else 1 - p
    return result

def book_estimator(n, total, alpha):
    return (n + alpha) / (total + alpha * 2)

def log_score(prior, likelihoods, bag):
    return math.log(prior) + sum(x * math.log(likelihoods[t]) for t, x in bag.items())

def posteriors(log_scores):
    scores = [math.exp(s - max(log_scores)) for s in log_scores]
    return [score / sum(scores) for score in scores]

def classify(documents, labels, tokens):
    terms = vocabulary(documents)
    bag = bag_of_words([token for token in tokens if token in terms])
    def score(label):
        own = [d for d, c in zip(documents, labels) if c == label]
        return log_score(prior(label, labels), likelihoods(own, terms), bag)
    return max(sorted(set(labels)), key=score)
"""


def written(source):
    names = {}
    exec(source, names)
    return names
