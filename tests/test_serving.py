"""One model, many threads, and writes that are cut short."""

import copy
import linecache
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from inspect import CO_GENERATOR
from itertools import count
from threading import Barrier, Event

import pytest
from strategies import ADDITIVE, name, slow

from naivebow import TextClassifier, evaluate
from naivebow.engine.learned import Learned

TEXTS = [" ".join(f"w{n * i % 300}" for n in range(30)) for i in range(40)]
LABELS = ["a", "b"] * 20
MORE = [" ".join(f"new{n} w{n}" for n in range(60)), "w1 w2 fresh"], ["c", "a"]
PROBE = "w1 w2 w7 new3 fresh"


@pytest.fixture
def restless():
    """Threads take turns as often as they can."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


CALLS = [
    lambda model: model.classify(PROBE),
    lambda model: model.predict_proba(iter([PROBE, *TEXTS[:5]])),
    lambda model: model.predict([PROBE, *MORE[0]]),
    lambda model: str(model.explain(PROBE)),
    lambda model: evaluate(model, *MORE).as_dict(),
    lambda model: model.to_json(),
    lambda model: copy.deepcopy(model).to_json(),
    lambda model: pickle.loads(pickle.dumps(model)).classes_,
    lambda model: model.merge(model).classes_ in (["a", "b"], ["a", "b", "c"]),
    lambda model: model.top_terms(2),
]


@pytest.mark.parametrize(
    "settings",
    [{"variant": "bernoulli"}, {"min_df": 2}, *map(slow, [*ADDITIVE, {"max_features": 50}])],
    ids=name,
)
def test_each_call_sees_the_model_before_or_after_a_write(restless, settings):
    model, done = TextClassifier(**settings).fit(TEXTS, LABELS), Event()
    states = [copy.copy(model), copy.copy(model).partial_fit(*MORE)]

    def read(call):
        possible = list(map(call, states))
        while not done.is_set():
            assert call(model) in possible

    with ThreadPoolExecutor(len(CALLS)) as pool:
        readers = [pool.submit(read, call) for call in CALLS]
        try:
            for _ in range(8):
                model.partial_fit(*MORE).predict([PROBE])
                model.unlearn(*MORE).predict([PROBE])
        finally:
            done.set()
        for reader in readers:
            reader.result()
    assert model.to_json() == states[0].to_json()


def test_many_writers_lose_no_update(restless):
    model = TextClassifier()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda t, c: model.partial_fit([t], [c]).predict([t]), TEXTS, LABELS))
    assert model.to_json() == TextClassifier().fit(TEXTS, LABELS).to_json()


def test_readers_do_not_wait_for_each_other():
    model, both = TextClassifier().fit(TEXTS, LABELS), Barrier(2, timeout=30)

    def stream():
        both.wait()
        yield PROBE

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(model.predict, [stream(), stream()])) == [model.predict([PROBE])] * 2


def test_a_stream_keeps_the_model_that_it_began_with():
    model = TextClassifier().fit(TEXTS, LABELS)
    before = model.predict_proba([PROBE])

    def stream():
        yield from [PROBE] * 600
        model.partial_fit(*MORE)
        yield PROBE

    assert list(model.predict_proba(stream())) == list(before) * 601
    assert model.classes_ == ["a", "b", "c"]


def interrupted(write, at):
    """Press Ctrl-C at the so-manyth line that runs. Was that before the end?"""
    lines = count()

    def trace(frame, event, _):
        # What is raised in a generator that is being closed, or in a collector's hook, is lost.
        if (
            not frame.f_globals.get("__name__", "").startswith("naivebow")
            or frame.f_code.co_flags & CO_GENERATOR
        ):
            return None
        # Raised from here, it would skip the exit of a `with`, or muddle an `except`.
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
        is_safe = not line.startswith("with ") and sys.exc_info()[0] is None
        if event == "line" and is_safe and next(lines) == at:
            raise KeyboardInterrupt
        return trace

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        write()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(usual)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("action", ["partial_fit", "unlearn"])
@pytest.mark.parametrize(
    "settings", [{"variant": "bernoulli"}, {"variant": "complement", "min_df": 2}]
)
def test_ctrl_c_at_any_line_leaves_the_old_model_or_the_new(settings, action):
    batch = ["tea tea", "new milk"], ["a", "c"]
    first = TextClassifier(**settings).fit(["warm tea", "tea", "milk"], ["a", "a", "b"])
    states = [first, copy.copy(first).partial_fit(*batch)][:: -1 if action == "unlearn" else 1]
    possible = [(state.to_json(), state.classify("tea milk")) for state in states]
    for at in count():
        model = copy.copy(states[0])
        model.classify("tea milk")
        if not interrupted(lambda m=model: getattr(m, action)(*batch).classify("milk"), at):
            break
        assert (model.to_json(), model.classify("tea milk")) in possible
    assert at > 200


def test_nothing_is_lost_if_even_the_undoing_is_interrupted(monkeypatch):
    def press(*_, **__):
        raise KeyboardInterrupt

    model = TextClassifier().fit(TEXTS, LABELS)
    before, add = model.to_json(), Learned.add
    with monkeypatch.context() as patch:
        patch.setattr(Learned, "add", lambda *both: add(*both) or press())
        patch.setattr(Learned, "copy", press)
        for call in lambda: model.partial_fit(*MORE), model.to_json, model.to_json:
            with pytest.raises(KeyboardInterrupt):
                call()
    assert model.to_json() == before


FORKS = """
import os, signal, sys, threading, warnings
from naivebow import TextClassifier

warnings.simplefilter("ignore")
model, words = TextClassifier().fit(["tea", "milk"], ["a", "b"]), " ".join(map(str, range(300)))
def write():
    while True:
        model.partial_fit([words, words], ["a", "b"])
threading.Thread(target=write, daemon=True).start()
sys.setswitchinterval(1e-4)
for _ in range(25):
    if not os.fork():
        signal.alarm(10)
        is_right, counts = model.predict(["milk"]) == ["b"], model.lesson_.counts
        os._exit(not is_right or counts.of("0", "a") != counts.of("299", "b"))
    print(os.wait()[1])
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_process_answers_though_a_thread_was_writing(python):
    assert python("-c", FORKS).stdout.split() == ["0"] * 25
