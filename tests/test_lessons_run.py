"""An edit to a lesson's formula changes every answer alike."""

import ast
import compileall
import json
import shutil
import warnings
import zlib
from pathlib import Path

import pytest
from strategies import calls, slow
from test_tuned_model import TEST, TRAIN

import naivebow
from naivebow import TextClassifier, tune
from naivebow.bayes import Bernoulli, Complement, Multinomial
from naivebow.examples import CHINA, CHINA_TEST
from naivebow.fast import released
from naivebow.fast.syntax import checksum_of_code

PACKAGE = Path(naivebow.__file__).parent

ANSWERS = """
import json, math, random, sys
import naivebow as nb

settings, chance = json.loads(sys.argv[1]), random.Random(0)
words = "tea milk ale rum don't the a 42 好看 Déjà".split()
labels = [i % 3 for i in range(45)]
texts = [" ".join(chance.choices(words + words[c : c + 2] * 3, k=9)) for c in labels]
query = "tea tea tea milk don't 好看 déjà the"
model = nb.TextClassifier(**settings).fit(texts, labels)
vectorizer = nb.TfidfVectorizer if "tfidf" in settings.values() else nb.CountVectorizer
vectorizer = vectorizer(token_pattern=None, binary="binary" in settings.values())
bayes = getattr(nb, settings.get("variant", "multinomial").title() + "NB")()
bayes.fit(vectorizer.fit_transform(texts), labels)
why = model.explain(query)
answers = {
    "scores": model.predict_joint_log_proba([query])[0],
    "probabilities": model.predict_proba([query] * 50)[0],
    "evidence": [why.baseline, *dict(sorted(why.evidence)).values()],
    "folds": [p[0] for p in nb.cross_validate(model, texts, labels, 3).probabilities],
}
if settings.get("weighting") != "normalized":
    answers["classes"] = bayes.predict_joint_log_proba(vectorizer.transform([query]))[0]
if settings.get("weighting") not in ("normalized", "tfidf"):
    answers["exact"] = [math.log(score) for score in model.exact_scores(query).values()]
if "tune" in sys.argv:
    tuned = nb.tune(texts, labels)
    answers["tuning"] = [tuned.calibration_.scale, *tuned.predict_proba([query])[0]]
print(json.dumps([answers, str(model.show_work(query))]))
"""
BINARY, BERNOULLI = {"weighting": "binary"}, {"variant": "bernoulli"}
TFIDF, RIVALS = {"weighting": "tfidf"}, {"variant": "complement"}
ESTIMATE, MODEL = ("bayes/multinomial.py", "Multinomial.estimate"), "bayes/model.py"
TOKENS, VECTORS = "bow/tokenization.py", "bow/vectors.py"
EDITS = {
    "a cap": (*ESTIMATE, "lambda f, m, n, c: f(m, min(n, 9), c)", {}),
    "smoothing": (MODEL, "smooth", "lambda f, n, *a, **k: f(n + 1, *a, **k)", {}),
    "count": (MODEL, "NaiveBayes.count", "lambda f, *a: f(*a) // 2", {}),
    "factor": (MODEL, "NaiveBayes.factor", "lambda f, *a: (2 * f(*a)[0] - 1, f(*a)[1])", {}),
    "exponents": (MODEL, "NaiveBayes.exponents", "lambda f, *a: dict.fromkeys(f(*a), 1)", {}),
    "start": (MODEL, "NaiveBayes.start", "lambda f, m, v, c: f(m, v, c) * (len(v) + c)", {}),
    "absence": ("bayes/bernoulli.py", "Bernoulli.absent", "lambda f, m, n, c: f(m, n // 2, c)",
                BERNOULLI),
    "rivals": ("bayes/complement.py", "Complement.count", "lambda f, *a: f(*a) // 2", RIVALS),
    "bag": (VECTORS, "bag_of_words", "lambda f, terms: f([*terms, *'aa'])", {}),
    "set": (VECTORS, "set_of_words", "lambda f, terms: f([*terms, 'a'])", BINARY),
    "norm": (VECTORS, "normalized_set", "lambda f, t: scale(f(t), 0.5)",
             {"weighting": "normalized"}),
    "idf": ("bow/tfidf.py", "inverse_document_frequency", "lambda f, *a, **k: f(*a, **k) ** 2",
            TFIDF),
    "first tokens": (TOKENS, "tokenize", "lambda f, *a, **k: f(*a, **k)[:7]", {}),
    "one word": (VECTORS, "bag_of_words", "lambda f, ts: f([t for t in ts if t != 'milk'])", {}),
    "few factors": (MODEL, "NaiveBayes.product", "lambda f, *a: f(*a)[:4]", {}),
}  # fmt: skip


QUICK = "a cap", "first tokens"


@pytest.mark.parametrize("edit", [e if e in QUICK else slow(e) for e in EDITS])
def test_every_answer_follows_an_edit(copied, edit):
    *change, settings = EDITS[edit]
    warned = []

    def ask():
        result = copied.run("-c", ANSWERS, json.dumps(settings), *["tune"] * (edit == "smoothing"))
        assert result.returncode == 0, result.stderr
        warned.append(result.stderr.count("UserWarning: the edited lessons are running"))
        return json.loads(result.stdout)

    before, old_board = ask()
    copied.edit(*change)
    after, board = ask()
    shutil.rmtree(copied.home / "fast")
    plain, plain_board = ask()
    assert old_board != board == plain_board and warned == [0, 1, 0]
    for name, answer in after.items():
        assert answer == pytest.approx(plain[name], abs=1e-6 if name == "tuning" else 1e-9), name
        assert answer != pytest.approx(before[name], abs=1e-9), name
    for name in after.keys() & {"exact", "classes"}:
        assert after[name] == pytest.approx(after["scores"], abs=1e-9), name


def test_the_board_shows_the_count_that_the_lesson_used(copied):
    copied.edit(*ESTIMATE, "lambda f, m, n, c: f(m, min(n, 1), c)")
    board = copied.run("-m", "naivebow", "demo").stdout
    assert "P(chinese | yes) = (1+1)/(8+6) = 2/14" in board


WITHOUT_A_TWIN = {
    "bow/__init__.py",
    *(f"bayes/{name}.py" for name in ("__init__", "coefficients", "exact", "selection")),
}


@pytest.mark.parametrize("file", ["bayes/selection.py", "bayes/coefficients.py"])
def test_an_edit_to_a_lesson_with_no_twin_costs_no_speed(copied, file):
    copied.append(file, "x = 1")
    result = copied.run("-c", IS_QUICK)
    assert (result.stdout, result.stderr) == ("['b'] False\n", "")


TUNED = """
import json, sys, naivebow as nb
model = nb.TextClassifier.load(sys.argv[1]) if sys.argv[1:] else nb.tune(*TRAIN)
model.save("m.json")
print(json.dumps([*model.predict_proba(TEST[0][:1])[0], model.explain(TEST[0][0]).margin]))
"""


@pytest.mark.parametrize(
    "file, name, function, is_in_the_fit",
    [
        ("bayes/stacking.py", "stacked", "lambda f, c, bayes, *a, **k: f(c, bayes**2, *a, **k)", 0),
        ("bayes/linear.py", "NaiveBayesTable.weight", "lambda f, *a: f(*a) / 2", 0),
        slow("bayes/stacking.py", "Stacking.freshness", "lambda f, *a: 0.5", 0),
        slow("bayes/linear.py", "LinearTable.evidence", "lambda f, *a: {}", 0),
        slow("bayes/coefficients.py", "fitted", "lambda f, e, prior: f(e[:9], prior)", 1),
    ],
)
def test_a_tuned_model_follows_an_edit(copied, file, name, function, is_in_the_fit):
    program = f"{TEST=}; {TRAIN=}{TUNED}"
    before = json.loads(copied.run("-c", program).stdout)
    copied.edit(file, name, function)
    after = json.loads(copied.run("-c", program, *["m.json"] * (not is_in_the_fit)).stdout)
    assert all(old != pytest.approx(new, abs=1e-6) for old, new in zip(before, after))


def test_a_tuned_prediction_runs_the_lessons_formula():
    model = TextClassifier.from_json(tune(*TRAIN).to_json())
    with calls() as called:
        model.predict(TEST[0][:1])
    assert {"stacked", "combined", "freshness", "estimate"} <= called


def test_the_twins_were_checked_against_these_very_lessons():
    files = [f"{path.parent.name}/{path.name}" for path in sorted(PACKAGE.glob("b[oa]*/*.py"))]
    assert set(files) - set(released.CHECKSUMS) == WITHOUT_A_TWIN
    files = sorted(released.CHECKSUMS)
    sources = zip(files, map(released.source_of, files))
    now = {file: (zlib.crc32(source), checksum_of_code(source)) for file, source in sources}
    new = {file: value for file, value in now.items() if released.CHECKSUMS.get(file) != value}
    assert now == released.CHECKSUMS, f"once fast/ agrees, put these in fast/released.py: {new}"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", ["multinomial", "bernoulli", "complement", "mlia", "nbsvm"])
def test_the_lessons_run_as_written_when_asked(monkeypatch, variant):
    quick = TextClassifier(variant=variant).fit(*CHINA)
    monkeypatch.setenv("NAIVEBOW_PLAIN", "1")
    with calls() as in_fit:
        fitted = TextClassifier(variant=variant).fit(*CHINA)
    assert {"tokenize", "accumulate"} <= in_fit
    for model in fitted, TextClassifier.from_json(quick.to_json()):
        with calls() as in_predict:
            [scores] = model.predict_joint_log_proba([CHINA_TEST])
        assert {"tokenize", "product"} <= in_predict
        assert scores == pytest.approx(quick.predict_joint_log_proba([CHINA_TEST])[0])


class Capped(Multinomial):
    def estimate(self, n, label):
        return super().estimate(min(n, 2), label)


class Hopeful(Bernoulli):
    def absent(self, n, label):
        return 1, 1 + n


class CappedRivals(Complement):
    def estimate(self, n, label):
        return super().estimate(min(n, len(label)), label)


class OwnCount(Multinomial):
    def count(self, term, label):
        return 1


@pytest.mark.parametrize("variant", [Capped, Hopeful, CappedRivals, OwnCount])
def test_a_subclass_gets_no_warning_and_is_quick_if_it_only_estimates(variant):
    with warnings.catch_warnings(), calls() as called:
        warnings.simplefilter("error")
        TextClassifier(variant=variant).fit(*CHINA).predict([CHINA_TEST])
    assert ("product" in called) == (variant is OwnCount)


IS_QUICK = """
import sys, warnings
warnings.simplefilter("error")
from naivebow import TextClassifier
called = set()
sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_name))
print(TextClassifier().fit(["tea", "milk"], "a b".split()).predict(["milk"]), "product" in called)
"""


@pytest.mark.parametrize(
    "form", ["reformatted", *map(slow, ["crlf", "zip", "bytecode", "edited zip"])]
)
def test_the_speed_stays_however_the_package_is_shipped(python, tmp_path, form):
    path, home = tmp_path / "project", tmp_path / "project" / "naivebow"
    shutil.copytree(PACKAGE, home, ignore=shutil.ignore_patterns("__pycache__"))
    if form == "bytecode":
        compileall.compile_dir(path, quiet=1, legacy=True)
    for file in list(path.rglob("*.py")):
        if form == "bytecode":
            file.unlink()
        elif form == "crlf":
            file.write_bytes(b"\r\n".join(file.read_bytes().splitlines()) + b"\r\n")
        elif form == "reformatted":
            code = ast.unparse(ast.parse(file.read_bytes())).replace(">>> ", ">>>  ")
            file.write_text(f"# A licence.\n{code}\n", "utf-8")
        elif form == "edited zip" and file.name == "mlia.py":
            file.write_bytes(file.read_bytes() + b"x = 1\n")
    path = shutil.make_archive(str(path), "zip", path) if "zip" in form else str(path)
    result = python("-S", "-c", IS_QUICK, env={"PYTHONPATH": path})
    if form == "edited zip":
        assert "edited lessons are running, and more slowly (bayes/mlia.py)" in result.stderr
    else:
        assert (result.stdout, result.stderr) == ("['b'] False\n", "")


def test_a_lesson_may_lose_a_name_that_only_its_twin_used(copied):
    copied.append("bow/tokenization.py", "cut = lambda text, **_: text.split()\ndel TOKEN_SHAPES")
    result = copied.run("-m", "naivebow", "demo")
    assert result.returncode == 0 and result.stderr.count("edited lessons") == 1
