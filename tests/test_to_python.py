"""An exported file answers as its model does, and is fit to be reviewed."""

import ast
import doctest
import json
import math
import os
import pickle
import shutil
import subprocess
import sys
import types
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import MODELS, alphas, corpora, name, queries, tries

from naivebow import TextClassifier, TextTagger, calibrate, read_examples, tune
from naivebow.bayes import Multinomial

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
SAVED = json.loads((FIXTURES / "predictions.json").read_bytes())
GAP = 0.001
HOSTILE = ['"""', "'''", "\\", "a\nb", "a\tb", "\\n", "\r", "\0", "\ud800", "\u202e", "\n>>> 1/0\n"]
SCRIPTS = "Straße İyi ＦＲＥＥ don’t 很好看 ภาษาไทย किताब 한국어 "
SCRIPTS += "می\u200cخواهم 👨‍👩‍👧 🇫🇷 é™ ?! <s> 12"
any_texts = st.lists(st.sampled_from([*SCRIPTS, *SCRIPTS.split(), *HOSTILE]) | st.characters())
any_texts = any_texts.map("".join)
ANALYSES = [
    {},
    {"lowercase": False, "punctuation": True},
    {"ngram_range": (1, 3), "boundaries": True, "subwords": True},
    {"ngram_range": (2, 2), "stop_words": ["don", "12"]},
    {"by_character": True},
    {"by_character": True, "ngram_range": (1, 2), "boundaries": True, "punctuation": True},
    {"by_character": True, "subwords": True, "stop_words": ["好", "12"]},
    {"strip_accents": "unicode"},
    {"strip_accents": "ascii", "lowercase": False},
    {"token_pattern": r"(?s).{,2}", "subwords": True},
    {"token_pattern": r"(\w)\w+", "strip_accents": "unicode", "ngram_range": (1, 2)},
    {"analyzer": "char", "ngram_range": (1, 3)},
    {"analyzer": "char_wb", "ngram_range": (2, 4), "strip_accents": "ascii"},
]

pytestmark = pytest.mark.filterwarnings("ignore:stop words such as")


def exported(model):
    module = types.ModuleType("router")
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Such as of a wrong escape.
        exec(compile(model.to_python().encode(), "router.py", "exec"), vars(module))
    return module


def assert_agrees(model, texts, is_exact=False):
    router = exported(model)
    assert router.classes_ == list(model.classes_)
    for text in texts:
        assert sorted(router.terms_of(text)) == sorted(model.analyze(text))
        ours, theirs = router.classify(text), model.classify(text)
        assert ours.probabilities == pytest.approx(theirs.probabilities, abs=GAP)
        assert router.predict_proba([text]) == [list(ours.probabilities.values())]
        first, second, *_ = sorted([*theirs.probabilities.values(), 0], reverse=True)
        if is_exact or first - second > 2 * GAP:
            assert ours.label == theirs.label
            assert router.predict([text]) == list(model.predict([text]))
    return router


def assert_examples_pass(router):
    [test] = doctest.DocTestFinder(recurse=False).find(router)
    assert doctest.DocTestRunner().run(test).failed == 0
    return len(test.examples)


@cache
def reviews():
    return tuple(map(list, zip(*read_examples(ROOT / "docs" / "reviews.csv"))))


@cache
def tuned():
    texts, labels = reviews()
    return tune(texts[::2], labels[::2])


@cache
def tagger():
    texts, labels = reviews()
    return TextTagger().fit(texts, [[c] + ["short"] * (len(t) < 20) for t, c in zip(texts, labels)])


@pytest.mark.parametrize("settings", MODELS, ids=name)
@tries(20)
@given(corpora(), st.lists(queries, max_size=5), alphas)
def test_every_variant_and_weighting(settings, corpus, texts, alpha):
    model = TextClassifier(**settings, alpha=alpha).fit(*corpus)
    is_whole = settings["weighting"] in ("count", "binary")
    assert_agrees(model, [*texts, *corpus[0]], is_exact=is_whole)


@pytest.mark.parametrize("settings", ANALYSES, ids=name)
@tries(20)
@given(st.lists(any_texts, min_size=2, max_size=2), st.lists(any_texts, max_size=4))
def test_every_way_of_making_terms_in_every_script(settings, learned, texts):
    model = TextClassifier(**settings).fit([SCRIPTS, *learned], "a b c".split())
    assert_examples_pass(assert_agrees(model, [SCRIPTS, *learned, *texts], is_exact=True))


@pytest.mark.parametrize(
    "settings",
    [
        {"variant": "nbsvm"},
        {"variant": "nbsvm", "weighting": "binary"},
        {"fit_prior": False, "min_df": 2, "max_features": 50},
        {"class_prior": [0, 1]},
        {"vocabulary": ["cold", "never seen", "好"]},
        {"weighting": "tfidf", "vocabulary": ["cold", "never seen", "好"]},
        {"weighting": "tfidf", "sublinear_tf": True, "norm": None, "min_df": 2},
        {"weighting": "tfidf", "binary_tf": True, "norm": "l1", "use_idf": False},
        {"variant": "complement", "max_df": 0.1},
        {"variant": "bernoulli", "max_features": 30},
    ],
    ids=name,
)
def test_other_settings(settings):
    texts, labels = reviews()
    model = TextClassifier(**settings).fit(texts[::2], labels[::2])
    assert_agrees(model, ["", "never seen", *texts[1:60:2]])
    assert_agrees(model.compact(1500), texts[1:60:2])


@pytest.mark.parametrize("variant", ["multinomial", "complement", "bernoulli"])
def test_with_no_smoothing(variant):
    texts = ["tea cup", "pot", "milk cup", "jug"]
    model = TextClassifier(variant=variant, alpha=0).fit(texts, "a a b b".split())
    router = assert_agrees(model, ["tea", "cup", "jug cup", ""], is_exact=True)
    for either in model, router:
        with pytest.raises(ValueError, match="impossible in every class"):
            either.predict(["tea milk"])


def test_a_model_that_is_not_linear_is_refused():
    model = TextClassifier(variant="bernoulli", alpha=0).fit(["tea", "milk"], ["a", "b"])
    with pytest.raises(ValueError, match="use an alpha above 0"):
        model.to_python()


def grown():
    texts, labels = reviews()
    model = pickle.loads(pickle.dumps(tuned())).partial_fit(texts[1::4], labels[1::4])
    model.partial_fit(["my card was charged twice"], ["billing"])
    return model.unlearn(texts[:1], labels[:1])


@pytest.mark.parametrize(
    "make",
    [
        tuned,
        grown,
        lambda: grown().relabel({"billing": "negative"}),
        lambda: tuned().compact(4000),
        lambda: tune(*reviews(), nbsvm=False, fit_prior=False),
        lambda: tune(reviews()[0][:12], reviews()[1][:12], unlabelled=reviews()[0]),
        lambda: calibrate(TextClassifier(), *reviews()),
        lambda: calibrate(TextClassifier(variant="complement"), *reviews()),
        lambda: calibrate(TextClassifier(variant="bernoulli"), *reviews()),
        lambda: calibrate(TextClassifier(weighting="tfidf"), *reviews()),
    ],
)
def test_models_that_were_tuned(make):
    router = assert_agrees(make(), ["", "?!", "zebra", "charged twice", *reviews()[0][1::6]])
    assert assert_examples_pass(router) >= 3


@pytest.mark.parametrize("file", SAVED)
def test_models_of_every_release(file):
    texts = [text for text, _, _ in SAVED[file]]
    assert_examples_pass(assert_agrees(TextClassifier.load(FIXTURES / file), [SCRIPTS, *texts]))


@pytest.mark.parametrize(
    "make",
    [tagger, lambda: tagger().compact(3000)]
    + [partial(TextTagger.load, file) for file in sorted(FIXTURES.glob("*-tagger.json"))],
)
def test_a_tagger(make):
    model, texts = make(), ["", "?", "password reset", *reviews()[0][::5]]
    router = exported(model)
    assert router.tags_ == model.tags_ and router.predict(texts) == model.predict(texts)
    for ours, theirs in zip(router.scores(texts), model.scores(texts)):
        assert ours == pytest.approx(theirs, abs=GAP)
        assert list(ours.values()) == sorted(ours.values(), reverse=True)
    assert assert_examples_pass(router) > 1 and not hasattr(router, "classify")


def test_it_abstains_as_the_model_does():
    router, model = exported(tuned()), tuned()
    cases = [(text, p) for text in ["?!", "zzz", *reviews()[0][1:40:2]] for p in (0, 0.9, 1)]
    answers = [router.classify(text, p).label for text, p in cases]
    assert answers == [model.classify(text, p).label for text, p in cases]
    assert set(answers) == {None, *model.classes_}


@pytest.mark.parametrize("labels", [HOSTILE, [1, -2], [0.5, 1e300], [False, True]])
def test_labels_and_terms_stay_what_they_are(labels):
    texts = HOSTILE[: len(labels)]
    model = TextClassifier(token_pattern="(?s).+", stop_words=HOSTILE[-2:]).fit(texts, labels)
    router = assert_agrees(model, [*HOSTILE, "a", "b"], is_exact=True)
    assert list(map(type, router.classes_)) == list(map(type, labels))
    assert_examples_pass(router)
    assert "".join(model.to_python().split()).isprintable()


def test_bad_input_gets_a_clear_error():
    router = exported(tuned())
    for call in router.predict, router.predict_proba, exported(tagger()).scores:
        with pytest.raises(TypeError, match="one str; pass a list"):
            call("cold")
        with pytest.raises(TypeError, match="NoneType; pass a str"):
            call([None])
    for wrong in 90, math.nan:
        with pytest.raises(ValueError, match="from 0 to 1"):
            router.classify("cold", wrong)


class Mine(Multinomial):
    pass


@pytest.mark.parametrize(
    "setting, value, named",
    [
        ("tokenizer", str.split, "split"),
        ("analyzer", partial(str.split, sep=" "), "split"),
        ("preprocessor", str.upper, "upper"),
        ("strip_accents", str.strip, "strip"),
        ("variant", Mine, "Mine"),
    ],
)
def test_the_users_own_code_is_refused_by_name(setting, value, named):
    model = TextClassifier(**{setting: value}).fit(["tea"], ["a"])
    with pytest.raises(ValueError, match=rf"its {setting} is your own code \({named}\)"):
        model.to_python()


def test_threads_may_share_it_and_a_caller_cannot_change_it():
    texts = reviews()[0]
    wanted, router = exported(tuned()).predict_proba(texts), exported(tuned())
    router.classes_.reverse()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(router.predict_proba, [texts] * 4)) == [wanted] * 4
    assert router.predict(texts) == exported(tuned()).predict(texts)


def test_it_is_written_to_be_reviewed():
    source = tuned().to_python()
    tree = ast.parse(source, feature_version=(3, 9))
    opening = ast.get_docstring(tree)
    assert "'negative', 'positive'" in opening and f"{tuned().tuning_.accuracy:.3f}" in opening
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert not names & {"eval", "exec", "open", "compile", "pickle", "naivebow", "NEEDS"}
    assert tree.body[-2].target.id == "TABLE" and "\ncold\t" in source
    functions = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    assert len(functions) == len(set(functions)) and "tfidf" not in functions
    assert "four_grams" in functions
    assert "four_grams" not in TextClassifier().fit(["tea"], ["a"]).to_python()
    assert source == tuned().to_python()


def test_the_opening_says_only_what_is_true():
    assert "are from when it had learned" in grown().to_python()
    assert "not been measured since it was compacted" in tuned().compact(4000).to_python()
    assert "not calibrated" in TextClassifier().fit(["tea"], ["a"]).to_python()
    assert "not calibrated" not in tuned().to_python()


def test_its_examples_notice_a_damaged_table():
    router = exported(tuned())
    router.TABLE = router.TABLE[:1]
    with pytest.raises(AssertionError):
        assert_examples_pass(router)


@pytest.mark.slow
def test_it_passes_ruff_and_mypy(tmp_path):
    pytest.importorskip("ruff")
    pytest.importorskip("mypy")
    models = [tuned(), tagger(), calibrate(TextClassifier(), *reviews())]
    for settings in [*ANALYSES, *MODELS, {"alpha": 0}]:
        models.append(TextClassifier(**settings).fit([SCRIPTS, *HOSTILE], range(12)))
    models.append(TextClassifier.load(FIXTURES / "format1-tuned.json"))
    for number, model in enumerate(models):
        (tmp_path / f"router{number}.py").write_text(model.to_python(), "utf-8")
    for tool in ["ruff", "check", "--isolated", "--output-format=concise"], ["mypy", "--strict"]:
        assert subprocess.run([sys.executable, "-m", *tool, "."], cwd=tmp_path).returncode == 0


@pytest.mark.slow
def test_its_code_follows_an_edit_to_a_lesson(copied, tmp_path):
    lesson = copied.home / "bow" / "spelling.py"
    lesson.write_text(lesson.read_text("utf-8").replace(".casefold()", ".upper()"), "utf-8")
    fit = "naivebow.TextClassifier().fit(['tea', 'milk'], ['a', 'b'])"
    source = copied.run("-c", f"import naivebow; print({fit}.to_python())").stdout
    (tmp_path / "router.py").write_text(source, "utf-8")
    program = "from router import *; print(terms_of('milk'), predict(['milk']))"
    assert copied.run("-c", program).stdout == "['MILK'] ['b']\n"


def test_the_command_and_its_file(command, python, tmp_path):
    tuned().save(tmp_path / "model.json")
    assert command("export model.json -o router.py").returncode == 0
    assert (tmp_path / "router.py").read_bytes() == tuned().to_python().encode()
    alone = partial(python, "-S", env={"PYTHONPATH": ""})
    lines = "\ufeffcold and late\r\n\nzzz\n很好吃\n"
    assert alone("router.py", stdin=lines).stdout == "negative\n\n\npositive\n"
    assert alone("-m", "doctest", "router.py").returncode == 0
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("app/__init__.py", "")
        archive.write(tmp_path / "router.py", "app/any_name.py")
    program = "from app.any_name import predict; print(predict(['cold']))"
    assert python("-S", "-c", program, env={"PYTHONPATH": "app.zip"}).stdout == "['negative']\n"


def test_the_command_replaces_only_an_earlier_export(command, tmp_path):
    tagger().save(tmp_path / "model.json")
    shutil.copy(tmp_path / "model.json", tmp_path / "other.json")
    (tmp_path / "mine.py").write_text('"""My program."""\n')
    assert [command("export model.json -o router.py").returncode for _ in range(2)] == [0, 0]
    for output in "mine.py", "model.json", "other.json", "new.json":
        assert command(f"export model.json -o {output}").returncode != 0
    assert (tmp_path / "mine.py").read_text() == '"""My program."""\n'
    assert command("export model.json -o -").stdout == (tmp_path / "router.py").read_text("utf-8")


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_the_file_is_no_more_readable_than_the_model(command, tmp_path):
    tuned().save(tmp_path / "model.json")
    (tmp_path / "model.json").chmod(0o600)
    command("export model.json -o router.py")
    assert (tmp_path / "router.py").stat().st_mode & 0o777 == 0o600
