"""The docs' examples run, and their links lead somewhere."""

import doctest
import json
import math
import pickle
import re
import runpy
import sys
import types
from pathlib import Path

import pytest
from answers import RIGHT
from strategies import anchors

import naivebow
from naivebow import TextClassifier, TextTagger
from naivebow.examples import POSTS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "README.zh.md", *sorted(ROOT.glob("docs/**/*.md"))]


def examples(page):
    return doctest.DocTestParser().get_examples((ROOT / page).read_text("utf-8"))


def recipe(page, name):
    """A function that a page defines but cannot call, since it needs processes or a peer."""
    [source] = [e.source for e in examples(page) if e.source.startswith(f"def {name}(")]
    names = {name: getattr(naivebow, name) for name in naivebow.__all__}
    exec(source, names)
    return names[name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_python_example_is_a_passing_doctest(python, tmp_path, page):
    blocks = re.findall(r"```py\w*\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    assert all(block.startswith(">>> ") and "+SKIP" not in block for block in blocks)
    result = python("-S", "-m", "doctest", page)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (0, "", [])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if ".zh" in page.name and page.parent.name != "source"],
    ids=lambda page: page.name,
)
def test_each_chapter_teaches_the_same_code_in_chinese_and_works_in_chinese(page):
    def calls(page):
        return set(re.findall(r"(\w+)\(", "".join(example.source for example in examples(page))))

    assert calls(page) >= calls(str(page).replace(".zh", "")) != set()
    output = "".join(example.want for example in examples(page))
    assert not re.search("Verdict|Priors|rather than|different terms|documents learned", output)


def test_the_chinese_readme_has_the_same_commands_and_figures():
    english, chinese = (page.read_text("utf-8") for page in PAGES[:2])
    for pattern in r"(?s)```.*?```", r"`(?:python3|pip) [^`]*`", r"\b\d+(?:\.\d+)*%?":
        assert re.findall(pattern, english) == re.findall(pattern, chinese) != []
    assert "(README.zh.md)" in english[:100]


def test_the_readmes_figures_are_those_of_the_benchmarks():
    section = PAGES[0].read_text("utf-8").partition("## How good")[2].partition("\n## ")[0]
    measured = (ROOT / "docs" / "benchmarks.md").read_text("utf-8")
    figures = re.findall(r"\d+\.\d", section)
    assert figures and [f for f in figures if not re.search(rf"[ *]{f}[ x]", measured)] == []


def test_the_api_page_has_every_public_name_and_setting():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    methods = [name for name in dir(TextClassifier) + dir(TextTagger) if not name.startswith("_")]
    names = [*naivebow.__all__, *TextClassifier().get_params(), *methods]
    assert [name for name in names if not re.search(rf"`\w*\.?{name}\b", page)] == []


def test_the_process_pool_recipe():
    batches = [([text], [label]) for text, label in zip(*POSTS)]
    model = recipe("docs/learning.md", "train_on_processes")(batches)
    assert model.to_json() == TextClassifier().fit(*POSTS).to_json()


@pytest.mark.slow
def test_the_dask_recipes(tmp_path):
    distributed = pytest.importorskip("dask.distributed")
    paths = [str(tmp_path / f"{i}.jsonl") for i in range(6)]
    for path, text, label in zip(paths, *POSTS):
        Path(path).write_text(json.dumps({"text": text, "label": label}))
    batches = [([text], [label]) for text, label in zip(*POSTS)]
    options = {"n_workers": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        one = recipe("docs/learning.md", "train_on_dask")(client, batches)
        other = recipe("docs/learning.md", "train_on_files")(paths)
    assert one.to_json() == other.to_json() == TextClassifier().fit(*POSTS).to_json()


def test_the_scikit_learn_recipe(tmp_path):
    pytest.importorskip("sklearn")
    recipe("docs/scikit-learn.md", "train_there")(*POSTS, tmp_path / "m.json")
    assert TextClassifier.load(tmp_path / "m.json").predict(["stupid garbage"]) == [1]


def test_the_recipe_for_tools_that_need_numpys_arrays():
    pytest.importorskip("sklearn")
    from sklearn import calibration, ensemble, model_selection

    [source] = [e.source for e in examples("docs/scikit-learn.md") if "class With" in e.source]
    exec(source, globals())
    model, texts, labels = globals()["WithNumpy"](), *(c * 4 for c in POSTS)
    assert pickle.loads(pickle.dumps(model.fit(texts, labels))).score(texts, labels) == 1
    assert list(model_selection.cross_val_score(model, texts, labels, cv=2)) == [1, 1]
    tools = [
        calibration.CalibratedClassifierCV(model, cv=2),
        ensemble.StackingClassifier([("bayes", model)], cv=2),
    ]
    if hasattr(model_selection, "FixedThresholdClassifier"):
        tools.append(model_selection.FixedThresholdClassifier(model))
    for tool in tools:
        assert tuple(tool.fit(texts, labels).predict(texts)) == labels
    rows = model_selection.cross_val_predict(model, texts, labels, cv=2, method="predict_proba")
    assert tuple(rows.argmax(axis=1)) == labels


def test_the_books_spam_test_on_the_books_mails(corpora, capsys):
    mails = naivebow.read_examples(corpora / "as-published" / "email", encoding="cp1252")
    texts, labels = zip(*mails)
    page, names = ROOT / "docs" / "course" / "book.md", {}
    exec("".join(example.source for example in examples(page)), names)
    capsys.readouterr()
    names["mean_errors"](texts, labels)
    assert f"```text\n{capsys.readouterr().out}```" in page.read_text("utf-8")
    model = TextClassifier(variant="mlia", token_pattern=r"\w{3,}").fit(texts, labels)
    for text in texts:
        assert model.analyze(text) == [t.lower() for t in re.split(r"\W+", text) if len(t) > 2]
    assert len(naivebow.hold_out(texts, labels)[1][0]) == 10
    assert min(map(max, model.predict_joint_log_proba(texts))) < math.log(5e-324)  # An underflow.


def test_the_picture_is_todays_output():
    drawn = runpy.run_path(str(ROOT / "docs" / "picture.py"))["picture"]()
    assert "81/268912" in drawn and drawn == (ROOT / "docs" / "picture.svg").read_text("utf-8")


@pytest.mark.parametrize("script, function", [("figures.py", "figures"), ("excerpts.py", "pages")])
def test_the_figures_and_the_excerpts_are_todays(script, function):
    files = runpy.run_path(str(ROOT / "docs" / script))[function]()
    stale = [path.name for path, content in files.items() if path.read_text("utf-8") != content]
    assert len(files) == 4 and not stale, f"run python docs/{script}"


def test_the_chinese_guide_quotes_every_lesson():
    guide = "".join(page.read_text("utf-8") for page in PAGES if page.parent.name == "source")
    lessons = {f"{p.parent.name}/{p.name}" for p in ROOT.glob("naivebow/b[oa]*/[!_]*.py")}
    assert {file for file in lessons if f"<!-- {file}: " not in guide} == {"bow/spelling.py"}


def test_the_notebook_runs():
    names = {}
    for cell in json.loads((ROOT / "docs" / "course.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["model"].predict([names["CHINA_TEST"]]) == ["yes"]


@pytest.mark.slow
def test_the_notebook_runs_in_jupyter():
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(ROOT / "docs" / "course.ipynb", as_version=4)
    nbformat.validate(notebook)
    shown = json.dumps(nbclient.execute(notebook, cwd=ROOT))
    assert "text/html" in shown and "text/markdown" in shown and "Hint:" in shown


REAL_DATA = "docs/course/real-data.md", "docs/course/real-data.zh.md"


def steps_of(page, monkeypatch):
    """What the page defines, and each call of it with the output that the page gives."""
    mine, names = types.ModuleType("mine"), {}
    exec(RIGHT, vars(mine))
    monkeypatch.setitem(sys.modules, "mine", mine)
    exec("".join(example.source for example in examples(page)), names)
    steps = re.findall(r"`(\w+\(.*\))`.*\n\n```text\n([^`]*)```", (ROOT / page).read_text("utf-8"))
    assert len(steps) == 6
    return names, steps


@pytest.mark.parametrize("page", REAL_DATA)
def test_the_steps_on_real_data_print_what_the_chapter_says(corpora, page, monkeypatch, capsys):
    names, steps = steps_of(page, monkeypatch)
    monkeypatch.chdir(corpora / "as-published")
    for call, printed in steps:
        eval(call, names)
        assert capsys.readouterr().out == printed


@pytest.mark.parametrize("page", REAL_DATA)
def test_the_same_steps_need_no_download(page, monkeypatch, capsys):
    names, steps = steps_of(page, monkeypatch)
    monkeypatch.chdir(ROOT)
    for call, printed in steps:
        names[call.partition("(")[0]]("docs/reviews.csv")
        assert len(capsys.readouterr().out.splitlines()) == len(printed.splitlines())
