import contextlib
import copy
import errno
import functools
import gzip
import io
import json
import math
import operator
import os
import pickle
import stat
import threading
import zipfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import MODELS, corpora, queries, slow, tries

from naivebow import CountVectorizer, ModelFileError, TextClassifier, calibrate, fit_parallel
from naivebow.examples import POSTS
from naivebow.store import atomic
from naivebow.store.locking import locked

FIXTURES = Path(__file__).parent / "fixtures"
EXPECTED = json.loads((FIXTURES / "predictions.json").read_text("utf-8"))
TEA = ["warm tea", "cold milk"], ["a", "b"]
GOOD = TextClassifier().fit(*TEA).to_json().encode()
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.mark.parametrize("file", EXPECTED)
def test_every_released_format_still_opens(file):
    model = TextClassifier.load(FIXTURES / file)
    for text, label, probabilities in EXPECTED[file]:
        assert model.predict([text]) == [label]
        assert model.predict_proba([text])[0] == pytest.approx(probabilities, abs=1e-12)
    saved, again = json.loads((FIXTURES / file).read_bytes()), json.loads(model.to_json())
    assert saved["settings"].items() <= again["settings"].items()
    for key in "tokenizer_version", "tuning", "compacted":
        assert saved.get(key) == again.get(key)
    reopened, texts = TextClassifier.from_json(model.to_json()), [c[0] for c in EXPECTED[file]]
    assert reopened.predict_proba(texts) == model.predict_proba(texts)
    assert reopened.to_json() == model.to_json()


def released(version="1.0"):
    """What a release pickled."""
    return pickle.loads((FIXTURES / f"release-{version}.pickle").read_bytes())


@pytest.mark.parametrize(
    "version, name", [(v, name) for v in ("1.0", "1.1") for name in released(v)["pipelines"]]
)
@pytest.mark.parametrize("again", [False, True])
def test_every_released_pickle_still_opens(version, name, again):
    case = released(version)["pipelines"][name]
    *front, model = pickle.loads(pickle.dumps(case["steps"])) if again else case["steps"]
    rows = case["queries"]
    for step in front:
        rows = step.transform(rows)
    for ours, saved in zip(model.predict_proba(rows), case["probabilities"]):
        assert ours == pytest.approx(saved, abs=1e-12)


def test_released_pickles_are_whole():
    old = released()
    [tuned] = old["pipelines"]["tuned"]["steps"]
    assert tuned.tuning_.trials[0].params.items() <= tuned.get_params().items()
    assert tuned.partial_fit(["ale"], ["ale"]).merge(tuned).calibration_.scale > 0
    assert old["unfitted"].fit(*TEA).alpha == 2 and old["rows"].shape[0] == 5
    assert old["classification"] == (old["explanation"].label, old["classification"].probabilities)
    for name in "report", "explanation", "board":
        assert "tea" in str(old[name])
    assert old["report"].as_dict()["accuracy"] == 1 / 3


@pytest.mark.parametrize("source", ["file", "pickle"])
def test_a_model_keeps_the_tokenizer_that_it_learned_with(source):
    [model], text = released()["pipelines"]["default"]["steps"], "fr\u2062ee Apple™"
    model = TextClassifier.load(FIXTURES / "format1-count.json") if source == "file" else model
    model.set_params(alpha=2).partial_fit([text], ["book"])
    blank, new = TextClassifier(alpha=2), TextClassifier(alpha=2).fit(*TEA)
    copies = TextClassifier.from_json(model.to_json()), pickle.loads(pickle.dumps(model))
    for each in model, blank.merge(model), model.merge(model), *copies:
        assert each.analyze(text) == ["fr", "ee", "appletm"] and each.predict([text]) == ["book"]
    for one, other in (model, new), (new, model):
        with pytest.raises(ValueError, match="tokenizer_version"):
            one.merge(other)
    assert model.fit(*TEA).to_json() == new.to_json()


def test_the_tokenizers_version_does_not_part_models_that_never_use_it():
    settings = {"token_pattern": r"\w+"}
    content = {**json.loads(TextClassifier(**settings).fit(*TEA).to_json()), "tokenizer_version": 1}
    assert signed(content).merge(TextClassifier(**settings).fit(*TEA)).predict(["tea"]) == ["a"]


def signed(content):
    """Load this content with a true checksum, so that the checks behind that are reached."""
    content = {key: value for key, value in content.items() if key != "checksum"}
    body = json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return TextClassifier.from_json(json.dumps({**content, "checksum": zlib.crc32(body.encode())}))


def fields_of(value, path=()):
    yield path
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in list(keys)[:3] if "terms" in path or "weights" in path else keys:
        yield from fields_of(value[key], (*path, key))


@pytest.mark.parametrize(
    "wrong", [[], slow(None), slow(0), slow(-1), slow(1e99), slow("x"), slow({})]
)
def test_a_file_with_any_field_changed_is_refused_or_works(wrong):
    saved = json.loads((FIXTURES / "format5-tuned.json").read_bytes())
    for *parents, key in filter(None, fields_of(saved)):
        content = copy.deepcopy(saved)
        functools.reduce(operator.getitem, parents, content)[key] = wrong
        with contextlib.suppress(ModelFileError):
            model = signed(content)
            assert (
                not model.alpha
                or str(model.tuning_)
                and str(model.explain("a1 wine"))
                and model.to_json()
            )


def test_an_untouched_file_is_checked_without_being_written_again(monkeypatch):
    text = TextClassifier().fit(["茶, tea", "milk"], ["a", "\ud800"]).to_json()
    monkeypatch.setattr(json, "dumps", None)
    assert TextClassifier.from_json(text).predict(["茶"]) == ["a"]


def test_a_pickle_names_no_class_but_the_models_own():
    model = calibrate(TextClassifier(min_df=2), POSTS.texts * 2, POSTS.labels * 2)
    assert pickle.dumps(model).count(b"naivebow") == 1


@given(st.sampled_from(MODELS), corpora(), queries, st.sampled_from([None, 2]))
def test_a_round_trip_changes_nothing(settings, corpus, query, most):
    model = TextClassifier(**settings, max_features=most).fit(*corpus)
    loaded = TextClassifier.from_json(model.to_json())
    assert loaded.to_json() == model.to_json()
    assert loaded.predict_log_proba([query]) == model.predict_log_proba([query])


@pytest.mark.parametrize("file", ["m.json", "m.json.gz"])
@pytest.mark.parametrize(
    "labels", [[1, 2], ["1", "2"], [False, True], [0.5, 1.0], ["好", "\ud800"]]
)
def test_labels_keep_their_type(tmp_path, file, labels):
    TextClassifier().fit(["version", "constructor"], labels).save(tmp_path / file)
    assert repr(TextClassifier.load(tmp_path / file).predict(["version", "constructor"])) == repr(
        labels
    )


def test_the_bytes_do_not_depend_on_the_hash_seed(python, tmp_path):
    program = (
        "import sys; from naivebow import *; from naivebow.examples import POSTS\n"
        "for w in 'binary', 'normalized', 'tfidf':\n"
        "    model = TextClassifier(weighting=w, min_df=2, stop_words={'to', 'is', 'so'})\n"
        "    print(model.fit(*POSTS).to_json(), model.predict_proba(POSTS.texts))\n"
        "tune(*POSTS).save(sys.argv[1])"
    )
    runs = [python("-c", program, f"{seed}.gz", env={"PYTHONHASHSEED": seed}) for seed in "12"]
    assert runs[0].stdout == runs[1].stdout and not runs[0].stderr
    assert (tmp_path / "1.gz").read_bytes() == (tmp_path / "2.gz").read_bytes()


def test_a_function_is_demanded_again():
    text = TextClassifier(tokenizer=list).fit(*TEA).to_json()
    with pytest.raises(ModelFileError, match="tokenizer="):
        TextClassifier.from_json(text)
    assert TextClassifier.from_json(text, tokenizer=list).predict(["klm"]) == ["b"]
    with pytest.raises(ModelFileError, match="not trained with a function"):
        TextClassifier.from_json(GOOD.decode(), tokenizer=list)


BROKEN = [
    ("empty.json", b"", "cut short"),
    ("short.json", GOOD[:-20], "cut short"),
    ("short.gz", gzip.compress(GOOD)[:-20], "cut short"),
    ("plain.gz", GOOD, "not gzipped"),
    ("packed.json", gzip.compress(GOOD), "must end in .gz"),
    ("pickle.json", pickle.dumps(TEA), "not a naivebow model"),
    ("foreign.json", b'{"version": 1}', "not a naivebow model"),
    ("edited.json", GOOD.replace(b'"tea":1', b'"tea":2'), "edited"),
    ("newer.json", GOOD.replace(b'"version":6', b'"version":7'), "upgrade"),
    ("tokens.json", GOOD.replace(b'izer_version":3', b'izer_version":4'), "tokenizer_version"),
    ("deep.json", b"[" * 2_000_000, "nested too deeply|cut short"),
]


@pytest.mark.parametrize("file, content, cause", BROKEN, ids=[case[0] for case in BROKEN])
def test_a_bad_file_is_named_with_its_cause(tmp_path, file, content, cause):
    (tmp_path / file).write_bytes(content)
    with pytest.raises(ModelFileError, match=f"{file}: .*({cause})"):
        TextClassifier.load(tmp_path / file)


def test_reformatting_is_not_editing(tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(json.loads(GOOD), indent=2), "utf-8-sig")
    assert TextClassifier.load(tmp_path / "m.json").predict(["milk"]) == ["b"]


def test_the_unpacked_size_has_a_limit_that_can_be_raised(tmp_path):
    path = tmp_path / "m.gz"
    path.write_bytes(gzip.compress(GOOD + b" " * 5_000_000))
    with pytest.raises(ModelFileError, match="max_bytes"):
        TextClassifier.load(path, max_bytes=1_000_000)
    assert TextClassifier.load(path, max_bytes=6_000_000).classes_ == ["a", "b"]


def places(value):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


JUNK = [None, True, -1, 0, 2, 0.5, 1e-320, 1e99, 1e308, 10**400, math.nan, "", "x", [], [[]], {}]


@pytest.mark.slow
@tries(600)
@given(st.sampled_from(list(EXPECTED)), st.data())
def test_a_mutated_file_is_refused_or_works(file, data):
    content = json.loads((FIXTURES / file).read_text("utf-8"))
    del content["checksum"]
    section = data.draw(st.sampled_from(list(content)))
    holder, key = data.draw(st.sampled_from([(content, section), *places(content[section])]))
    junk = data.draw(st.sampled_from(["delete", {"x": 1}, *JUNK]))
    holder.pop(key) if junk == "delete" else holder.__setitem__(key, junk)
    try:
        model = signed(content)
    except ModelFileError:
        return
    for text, _, _ in EXPECTED[file] * 2 * (model.alpha > 0):
        assert sum(model.predict_proba([text])[0]) == pytest.approx(1)
        assert str(model.explain(text)) and str(model.show_work(text))
    assert TextClassifier.from_json(model.to_json()).classes_ == model.classes_


@posix
def test_save_keeps_the_mode_and_follows_a_link(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    TextClassifier().fit(*TEA).save(link)
    assert link.is_symlink() and real.read_bytes() == GOOD
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert sorted(os.listdir(tmp_path)) == ["link.json", "real.json"]


@posix
def test_save_writes_into_a_pipe_and_does_not_replace_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    TextClassifier().fit(*TEA).save(tmp_path / "pipe")
    assert os.read(reader, 10_000) == GOOD and (tmp_path / "pipe").is_fifo()
    os.close(reader)


def test_the_new_file_is_on_the_disk_before_it_replaces_the_old(tmp_path, monkeypatch):
    (tmp_path / "m.json").write_text("old")
    seen = []

    def note(descriptor):
        seen.append((os.fstat(descriptor).st_size, (tmp_path / "m.json").read_text()))

    monkeypatch.setattr(os, "fsync", note)
    TextClassifier().fit(*TEA).save(tmp_path / "m.json")
    assert seen == [(len(GOOD), "old")]


@posix
def test_a_lock_that_was_waited_for_is_on_the_file_that_is_there_now(tmp_path):
    import fcntl

    path, waiting, holding, done = tmp_path / "m.json", *(threading.Event() for _ in range(3))

    def second():
        with locked(str(path), waiting.set):
            holding.set()
            done.wait(60)

    path.write_bytes(GOOD)
    with locked(str(path), print):
        threading.Thread(target=second, daemon=True).start()
        assert waiting.wait(60)
        TextClassifier().fit(*TEA).save(path)
    assert holding.wait(60)
    with open(path) as third, pytest.raises(BlockingIOError):
        fcntl.flock(third, fcntl.LOCK_EX | fcntl.LOCK_NB)
    done.set()


SAVE = """
import os, resource, signal, sys
from naivebow import TextClassifier
model = TextClassifier().fit(["ale", "rum"], ["x", "y"])
{trouble}
model.save("m.json")
"""
KILL = """
left = int(sys.argv[1])
def trace(frame, event, argument):
    global left
    left -= frame.f_code.co_filename.endswith("atomic.py")
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)
    return trace
sys.settrace(trace)
"""


@posix
@pytest.mark.slow
def test_a_kill_at_any_line_of_save_leaves_a_whole_model(python, tmp_path):
    found = []
    for line in range(1, 100):
        (tmp_path / "m.json").write_bytes(GOOD)
        status = python("-S", "-c", SAVE.format(trouble=KILL), line).returncode
        if not status:
            break
        assert status == -9
        found.append("".join(TextClassifier.load(tmp_path / "m.json").classes_))
    assert set(found) == {"ab", "xy"}


@posix
def test_a_full_disk_leaves_the_old_model_and_no_litter(python, tmp_path):
    (tmp_path / "m.json").write_bytes(GOOD)
    full = "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert "OSError" in python("-c", SAVE.format(trouble=full)).stderr
    assert os.listdir(tmp_path) == ["m.json"] and (tmp_path / "m.json").read_bytes() == GOOD


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_vectorizers_functions_that_a_release_pickled_still_open(version):
    cases = pickle.loads((FIXTURES / f"functions-{version}.pickle").read_bytes())
    assert len(cases) == 27
    for name, (content, text, expected) in cases.items():
        assert pickle.loads(content)(text) == expected, name


def test_a_vectorizers_functions_pickle():
    vectorizer = CountVectorizer(token_pattern=None, ngram_range=(2, 2))
    for function in vectorizer.build_analyzer(), vectorizer.build_tokenizer():
        assert function("好 tea") == pickle.loads(pickle.dumps(function))("好 tea")


@pytest.mark.parametrize("content", [GOOD, gzip.compress(GOOD)], ids=["plain", "gzipped"])
def test_a_model_loads_from_bytes_an_open_file_or_a_zip(tmp_path, content):
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("model", content)
    sources = io.BytesIO(content), zipfile.Path(tmp_path / "app.zip", "model")
    models = [*map(TextClassifier.load, sources), TextClassifier.from_json(content)]
    models.append(TextClassifier.load(io.StringIO(GOOD.decode())))
    assert {model.to_json() for model in models} == {GOOD.decode()}
    with pytest.raises(ModelFileError, match="max_bytes"):
        TextClassifier.load(io.BytesIO(content), max_bytes=len(GOOD) - 1)


class Segmenter:
    """Like jieba's, it holds a lock."""

    def __init__(self):
        self.lock = threading.RLock()

    def cut(self, text):
        return text.split()


def test_a_tokenizer_that_cannot_be_pickled_is_named_with_the_fix():
    model = TextClassifier(tokenizer=Segmenter().cut).fit(*TEA)
    assert copy.copy(model).predict(["milk"]) == ["b"]
    with pytest.raises(TypeError, match="this tokenizer .* wrap it in a function"):
        pickle.dumps(model)
    with ProcessPoolExecutor(1) as pool, pytest.raises(TypeError, match="wrap it in a function"):
        fit_parallel(model, [TEA], pool)


@posix
@pytest.mark.parametrize("has_locks", [True, False])
def test_a_lock_on_a_network_drive(tmp_path, monkeypatch, has_locks):
    import fcntl

    def flock(file, operation):
        if not has_locks:
            raise OSError(errno.ENOLCK, "No locks available")
        taken.append(file.writable())

    taken = []
    monkeypatch.setattr(fcntl, "flock", flock)
    (tmp_path / "m.json").write_bytes(GOOD)
    with locked(str(tmp_path / "m.json"), print):
        assert taken == ([True] if has_locks else [])


@pytest.mark.parametrize("refusals", [2, 5, 99])
def test_saving_while_windows_lets_another_program_read(tmp_path, monkeypatch, refusals):
    def replace(*paths):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        os.rename(*paths)

    left, path = iter(range(refusals)), tmp_path / "m.json"
    path.write_text("old")
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(atomic, "WAITS", [0] * 5)
    if refusals <= 5:  # There is one more try after the last wait.
        TextClassifier().fit(*TEA).save(path)
    else:
        with pytest.raises(OSError, match="close any program that has it open"):
            TextClassifier().fit(*TEA).save(path)
    assert os.listdir(tmp_path) == ["m.json"]
    assert path.read_bytes() == (GOOD if refusals <= 5 else b"old")


@pytest.mark.parametrize("side", [0, 1])
def test_a_packed_table_whose_lists_do_not_pair_up_is_refused(side):
    content = json.loads((FIXTURES / "format2-compact-exact.json").read_text("utf-8"))
    content["classes"][0]["terms"][side].pop()
    with pytest.raises(ModelFileError, match="pair up"):
        signed(content)


def test_a_file_from_before_a_setting_has_its_default():
    content = json.loads(GOOD)
    del content["settings"]["boundaries"]
    assert signed(content).to_json() == GOOD.decode()


@pytest.mark.parametrize("release, version", [("2.0", 4), ("3.0", 5), ("4.0", 6)])
def test_a_tuned_models_pickle_still_opens_whole(release, version):
    model = pickle.loads((FIXTURES / f"tuned-{release}.pickle").read_bytes())
    saved = TextClassifier.load(FIXTURES / f"format{version}-tuned.json")
    assert model.to_json() == saved.to_json()
