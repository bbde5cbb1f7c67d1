"""Learning in any order and any pieces gives the same model, byte for byte."""

import multiprocessing
import random
import sys
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from strategies import ADDITIVE, HAS_FAST, alphas, corpora, examples, name, tries, unzip

from naivebow import NotFittedError, TextClassifier, fit_parallel
from naivebow.examples import POSTS

TEA = ["warm tea", "cold milk"], ["a", "b"]
PROBES = ["tea milk", "猫 cold cold", "", "résumé warm 好看"]
PRUNINGS = [{}, {}, {"min_df": 2}, {"max_df": 3}, {"max_df": 0.6}, {"max_features": 3}]
PRUNINGS += [{"min_df": 2, "max_features": 4}, {"vocabulary": ["tea", "猫", "zebra"]}]
batches = st.lists(examples, max_size=4)
needs_fast = pytest.mark.skipif(not HAS_FAST, reason="the lessons may be slow")


class Lifetime(RuleBasedStateMachine):
    """After any history, a model equals one fitted afresh on what it should hold."""

    @initialize(
        settings=st.sampled_from(ADDITIVE), pruning=st.sampled_from(PRUNINGS), n=st.integers(1, 2)
    )
    def begin(self, settings, pruning, n):
        self.model = TextClassifier(**settings, **pruning, ngram_range=(1, n))
        self.held = []

    def blank(self):
        return TextClassifier(**self.model.get_params())

    def fresh(self):
        try:
            return self.blank().fit(*unzip(self.held))
        except ValueError:  # An empty vocabulary.
            return None

    @rule(batch=batches)
    def learn(self, batch):
        self.model.partial_fit(*unzip(batch))
        self.held += batch

    @rule(random=st.randoms(), size=st.integers(1, 4))
    def unlearn(self, random, size):
        if self.held:
            random.shuffle(self.held)
            self.model.unlearn(*unzip(self.held[:size]))
            del self.held[:size]

    @rule(batch=batches)
    def fail_halfway(self, batch):
        with pytest.raises(ValueError):
            self.model.partial_fit(*unzip([*batch, (None, "a")]))
        with pytest.raises(ValueError):
            self.model.unlearn(*unzip([*self.held[:2], ("zebra", "a")]))

    @rule(batch=batches)
    def merge(self, batch):
        self.model = self.blank().partial_fit(*unzip(batch)).merge(self.model)
        self.held += batch

    @rule(alpha=alphas, fit_prior=st.booleans(), most=st.sampled_from([None, 3]))
    def set_params(self, alpha, fit_prior, most):
        self.model.set_params(alpha=alpha, fit_prior=fit_prior, max_features=most)

    @rule(variant=st.sampled_from(["multinomial", "complement", "mlia"]))
    def change_variant(self, variant):
        if self.model.variant != "bernoulli":
            self.model.variant = variant

    @rule()
    def save_and_load(self):
        if self.fresh():
            self.model = TextClassifier.from_json(self.model.to_json())

    @invariant()
    def equals_a_fresh_fit(self):
        if fresh := self.fresh():
            assert self.model.to_json() == fresh.to_json()
            singly = [self.model.predict_log_proba([probe])[0] for probe in PROBES]
            assert singly == self.model.predict_log_proba(PROBES) == fresh.predict_log_proba(PROBES)
        else:
            with pytest.raises(ValueError, match="empty vocabulary|learned nothing"):
                self.model.predict(PROBES)


TestLifetime = Lifetime.TestCase
TestLifetime.settings = tries(150, stateful_step_count=15)


@pytest.mark.parametrize("pruning", PRUNINGS[1:], ids=name)
@pytest.mark.parametrize("variant", ["multinomial", "complement", "bernoulli"])
def test_single_predictions_between_writes_see_each_write(variant, pruning):
    words, pick = ["tea", "milk", "cold", "warm", "猫"], random.Random(0)
    held = [("tea milk", "a"), ("tea", "b"), ("milk", "c"), ("cold", "c"), ("cold", "a")]
    model = TextClassifier(variant=variant, **pruning).fit(*unzip(held))
    for step in range(12):
        if step % 3 == 2:
            model.unlearn(*unzip([held.pop()]))
        else:
            held.append((" ".join(pick.sample(words, 2)), pick.choice("abc")))
            model.partial_fit(*unzip(held[-1:]))
        fresh = TextClassifier(variant=variant, **pruning).fit(*unzip(held))
        assert [model.classify(word) for word in words] == [*map(fresh.classify, words)]


@given(st.sampled_from(ADDITIVE), corpora(), corpora(), corpora())
def test_merge_is_associative_and_commutative_and_changes_neither_input(settings, x, y, z):
    a, b, c = (TextClassifier(**settings).fit(*corpus) for corpus in (x, y, z))
    before = a.to_json(), b.to_json()
    assert a.merge(b).to_json() == b.merge(a).to_json()
    assert a.merge(b).merge(c).to_json() == a.merge(b.merge(c)).to_json()
    a.merge(b).partial_fit(*z)
    assert (a.to_json(), b.to_json()) == before


@pytest.mark.parametrize(
    "setting, value", [("alpha", 2), ("max_df", 1), ("stop_words", ["x"]), ("tokenizer", str.split)]
)
def test_merge_names_the_setting_that_differs(setting, value):
    with pytest.raises(ValueError, match=f"differ in {setting}"):
        TextClassifier().fit(*TEA).merge(TextClassifier(**{setting: value}).fit(*TEA))


@needs_fast
@pytest.mark.parametrize(
    "pruning", [{}, {"min_df": 2}, {"vocabulary": list(map(str, range(3000)))}]
)
@pytest.mark.parametrize("model", ADDITIVE, ids=name)
def test_a_write_and_a_prediction_do_not_walk_the_vocabulary(model, pruning):
    class Watched(dict):
        def walk(self):
            raise AssertionError("a pass over a class's terms")

        __iter__ = items = values = walk

    texts = [" ".join(map(str, range(i, i + 200))) for i in range(0, 3000, 50)]
    fitted = TextClassifier(**model, **pruning).fit(texts, [i % 3 for i in range(60)])

    def cycle():
        for write in fitted.partial_fit, fitted.unlearn:
            yield write(["1 500 new"] * 2, [0, 1]).predict_proba(["1 500", "new 7"])

    expected, counts = list(cycle()), fitted.lesson_.counts
    counts.terms = {label: Watched(terms) for label, terms in counts.terms.items()}
    assert list(cycle()) == expected and fitted.lesson_.counts is counts


@pytest.mark.parametrize("most", [None, 12])
@pytest.mark.parametrize("bounds", [(0.1, 1.0), (1, 0.3), (0.15, 0.3), (8, 30)])
@pytest.mark.parametrize("weighting", ["count", "binary"])
def test_a_pruned_vocabulary_follows_bounds_that_move(weighting, bounds, most):
    chance, words = random.Random(0), [f"w{n}" for n in range(60)]
    weights = [1 / (n + 3) for n in range(60)]
    rows = [(" ".join(chance.choices(words, weights, k=8)), i % 2) for i in range(140)]
    given = {"weighting": weighting, "min_df": bounds[0], "max_df": bounds[1], "max_features": most}
    model, reused = TextClassifier(**given).fit(*unzip(rows[:100])), 0
    for size in [*range(101, 140), *range(138, 100, -1)]:
        before = model.lesson_.counts
        if size > sum(before.documents.values()):
            model.partial_fit(*unzip([rows[size - 1]]))
        else:
            model.unlearn(*unzip([rows[size]]))
        ours, fresh = model.lesson_.counts, TextClassifier(**given).fit(*unzip(rows[:size]))
        assert ours.vocabulary == fresh.lesson_.counts.vocabulary
        assert model.predict_log_proba(words) == fresh.predict_log_proba(words)
        reused += int(ours is before)
    assert reused > 10 or not HAS_FAST


def test_label_types_never_mix():
    model = TextClassifier().fit(TEA[0], [0, 1])
    with pytest.raises(ValueError, match="mixed types"):
        model.partial_fit(["tea"], [True])
    with pytest.raises(ValueError, match="mixed types"):
        model.merge(TextClassifier().fit(*TEA))


@pytest.mark.parametrize(
    "settings, text, label, cause",
    [
        ({}, "tea", "c", "the model has 0"),
        ({}, "milk", "a", "would be negative"),
        ({}, "cold", "b", "no document to hold it"),
        ({"variant": "bernoulli"}, "warm", "a", "no document to hold it"),
        ({"min_df": 2}, "tea tea", "a", "would not add up"),
    ],
)
def test_unlearning_what_was_never_learned(settings, text, label, cause):
    model = TextClassifier(**settings).fit([*TEA[0], "tea"], [*TEA[1], "a"])
    before = model.to_json()
    with pytest.raises(ValueError, match=cause):
        model.unlearn([text], [label])
    assert model.to_json() == before


def test_unlearning_everything_leaves_an_unfitted_model():
    with pytest.raises(NotFittedError):
        TextClassifier().fit(*TEA).unlearn(*TEA).predict(["tea"])


@pytest.mark.parametrize("method", ["fit", "partial_fit", "unlearn"])
def test_a_generator_that_fails_late_changes_nothing(method):
    def texts():
        yield from ["tea"] * 2000
        raise OSError("the disk went away")

    model = TextClassifier().fit(["tea"] * 3000, ["a"] * 3000)
    before = model.to_json()
    with pytest.raises(OSError):
        getattr(model, method)(texts(), ["a"] * 3000)
    assert model.to_json() == before


def test_a_class_beyond_the_priors_is_refused_but_one_may_be_yet_to_come():
    model = TextClassifier(class_prior=[0.1, 0.9]).partial_fit(["tea"], ["a"])
    model.partial_fit(["milk"], ["b"])
    with pytest.raises(ValueError, match="class_prior"):
        model.partial_fit(["ale"], ["c"])
    assert model.predict(["tea"]) == ["b"]


def test_tfidf_says_why_it_cannot_keep_learning():
    model = TextClassifier(weighting="tfidf").fit(*TEA)
    for attempt in (
        lambda: model.partial_fit(*TEA),
        lambda: model.unlearn(*TEA),
        lambda: model.merge(model),
        lambda: fit_parallel(model, [TEA], None),
    ):
        with pytest.raises(ValueError, match="changes the idf"):
            attempt()


@pytest.mark.parametrize("count, padding, limit", [(20_000, 0, 2000), (40, 2_000_000, 10)])
def test_a_stream_is_not_held(count, padding, limit):
    class Text(str):
        pass

    alive, most = weakref.WeakSet(), []

    def texts():
        for i in range(count):
            alive.add(text := Text(f"tea {i}" + " " * padding))
            most.append(len(alive))
            yield text

    TextClassifier().fit(texts(), ["a"] * count)
    assert max(most) < limit


def posts_in_batches():
    return [(["?"], [0]), *(([text], [label]) for text, label in zip(*POSTS))]


def assert_fits_in_parallel(executor):
    model = TextClassifier(min_df=2, ngram_range=(1, 2), stop_words=["to"])
    fitted = fit_parallel(model, posts_in_batches(), executor)
    assert not hasattr(model, "classes_")
    assert fitted.to_json() == model.fit(["?", *POSTS.texts], [0, *POSTS.labels]).to_json()


def test_fit_parallel_with_spawned_processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_fits_in_parallel(pool)


@pytest.mark.slow
def test_fit_parallel_on_dask():
    distributed = pytest.importorskip("dask.distributed")
    options = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert_fits_in_parallel(client.get_executor())
        model = TextClassifier(tokenizer=lambda text: text.split())
        assert fit_parallel(model, [TEA, TEA], client.get_executor()).predict(["milk"]) == ["b"]


def test_fit_parallel_bounds_the_batches_in_flight():
    started = []

    def batches():
        for number in range(30):
            assert number - len(started) < 3
            yield ["tea"], ["a"]

    with ThreadPoolExecutor(1) as pool:
        model = TextClassifier(tokenizer=lambda text: started.append(text) or [text])
        assert fit_parallel(model, batches(), pool, in_flight=3).classes_ == ["a"]


def test_fit_parallel_passes_on_a_workers_error():
    with ThreadPoolExecutor(2) as pool, pytest.raises(TypeError, match="list of str"):
        fit_parallel(TextClassifier(tokenizer=len), [TEA], pool)


@pytest.mark.parametrize("wrap", [lambda column: column, lambda column: (x for x in column)])
def test_fit_parallel_loses_nothing_from_lists_that_are_refilled(wrap):
    def batches():
        texts, labels = [], []
        for number in range(8000):
            texts.append(f"tea {number}")
            labels.append(number % 2)
            if len(texts) == 500:
                yield wrap(texts), wrap(labels)
                texts.clear()
                labels.clear()

    whole = TextClassifier().fit([f"tea {number}" for number in range(8000)], [0, 1] * 4000)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert fit_parallel(TextClassifier(), batches(), pool).to_json() == whole.to_json()


@pytest.mark.skipif(not HAS_FAST, reason="the lesson is not written for speed")
def test_the_work_of_unlearning_grows_as_the_classes_do():
    def steps(classes):
        texts, labels = [f"tea w{n}" for n in range(classes)], range(classes)
        model, events = TextClassifier().fit(texts, labels), []
        sys.setprofile(lambda *_: events.append(None))
        try:
            model.unlearn(texts[::2], labels[::2])
        finally:
            sys.setprofile(None)
        return len(events)

    assert steps(400) < 12 * steps(40)
