"""Random corpora and settings. Few words, so that they repeat and scores tie."""

from hypothesis import strategies as st

from naivebow.engine.settings import VARIANTS, WEIGHTINGS

WORDS = ["tea", "milk", "Warm", "cold", "a", "version", "猫", "好看", "résumé", "👍", "!"]
MODELS = [
    {"variant": variant, "weighting": weighting}
    for variant in VARIANTS
    for weighting in WEIGHTINGS
    if variant != "bernoulli" or weighting in ("count", "binary")
]
ADDITIVE = [model for model in MODELS if model["weighting"] != "tfidf"]
EXACT = [model for model in MODELS if model["weighting"] in ("count", "binary")]

texts = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
queries = st.lists(st.sampled_from([*WORDS, "zebra"]), max_size=10).map(" ".join)
examples = st.tuples(texts, st.sampled_from("abc"))
alphas = st.sampled_from([1, 0.5, 0.01, 3, 1e-9])


@st.composite
def corpora(draw, min_size=0):
    """(texts, labels), with at least one term."""
    return unzip([("tea", "a"), *draw(st.lists(examples, min_size=min_size, max_size=10))])


def unzip(pairs):
    return [text for text, _ in pairs], [label for _, label in pairs]


def name(settings):
    return "-".join(map(str, settings.values()))
