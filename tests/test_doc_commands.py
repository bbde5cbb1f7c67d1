"""The docs' shell commands run as they are written, in a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from answers import RIGHT

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
NEEDS_MORE = "pip install|urllib|http.server|CORPORA"  # The network, or the real corpora.
SHELL = 'python() { "$PYTHON" "$@"; }; python3() { python "$@"; }; '
SHELL += 'naivebow() { python -m naivebow "$@"; }; set -o pipefail; '
WORDS = {"billing": "charged twice", "delivery": "late parcel"}

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs bash")]


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return [line for line in "".join(blocks).splitlines() if not re.search(NEEDS_MORE, line)]


def users_files():
    """Each file that a page says that the reader has."""
    rows = [(f"{words} {n}", label) for n in range(30) for label, words in WORDS.items()]
    table = "text,label\n" + "".join(f"{text},{label}\n" for text, label in rows)
    tickets = "subject,body,team\n" + "".join(f"help,{text},{label}\n" for text, label in rows)
    files = {
        **dict.fromkeys(["reviews.csv", "messages.csv", "intents.csv", "few.csv"], table),
        **dict.fromkeys(["tickets.csv", "new.csv"], tickets),
        **dict.fromkeys(["posts.csv", "posts-test.csv"], table + 'both,"delivery, billing"\nhi,\n'),
        "out-of-scope.csv": "text,label\nwill it rain,out_of_scope\nsing a song,out_of_scope\n",
        "keywords.csv": "text,label\nrefund charged,billing\nparcel courier,delivery\n",
        "test.csv": table + "will it rain,out_of_scope\n",
        "many.txt": "".join(f"{text}\n" for text, _ in rows),
        "homework/a.py": RIGHT,
    }
    for label, words in ("ham", "see you at lunch"), ("spam", "win a prize"):
        for n in range(10):
            mail = f"From: a@example.org\nSubject: {words}\n\n{words} {n}\n"
            files[f"mail/{label}/{n}.eml"] = files[f"last-month/{label}/{n}.eml"] = mail
    files["one.eml"] = files["inbox/1.eml"] = files["mail/ham/1.eml"]
    return files


@pytest.fixture
def shell(copied, tmp_path):
    def run(line):
        env = {**os.environ, "PYTHON": sys.executable, "PYTHONPATH": ".", "PYTHONUTF8": "1"}
        options = {"cwd": tmp_path, "env": env, "capture_output": True, "encoding": "utf-8"}
        result = subprocess.run(["bash", "-c", SHELL + line], stdin=subprocess.DEVNULL, **options)
        assert result.returncode == 0, (line, result.stdout, result.stderr)
        return result.stdout

    return run


PAGES = [page for page in ROOT.glob("docs/**/*.md") if commands(page)]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_every_command_runs(shell, save, page):
    for name, content in users_files().items():
        save(content, name)
    for line in commands(page):
        shell(line)
        if "exercises -o mine.py" in line:
            save(RIGHT, "mine.py")


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_runs_as_typed_in_a_clean_copy(shell, tmp_path, readme):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    _, train, explain, _, predict = map(shell, commands(ROOT / readme))
    assert "450 documents" in train and explain.startswith("negative")
    assert predict == "['positive']\n"


PREDICT = """
import json, pickle, sys
from pathlib import Path
from naivebow import TextClassifier, TextTagger
home = Path(sys.argv[1])
for file, cases in json.loads((home / "predictions.json").read_bytes()).items():
    model = TextClassifier.load(home / file)
    assert [model.predict([text])[0] for text, _, _ in cases] == [case[1] for case in cases]
    model.classify(cases[0][0], 0.5).top(2)
model = TextClassifier().fit(["tea"], ["a"]).partial_fit(["milk"], ["b"])
model.compact(2000).save("small.json.gz")
tagger = TextTagger.load(home / "format3-tagger.json")
answers = [pickle.loads(pickle.dumps(model)).predict(["milk"]), tagger.predict(["password reset"])]
print(json.dumps([*answers, tagger.relabel({"account": "a"}).tags_[:1]]))
"""


@pytest.mark.parametrize("also", ["", " fast"])
def test_a_copy_that_only_predicts(shell, copied, also):
    [line] = [line for line in commands(ROOT / "docs" / "deploying.md") if "rm -r" in line]
    shell(line + also)
    result = copied.run("-S", "-c", PREDICT, FIXTURES)
    assert result.stderr == "" and json.loads(result.stdout) == [["b"], [["account"]], ["a"]]
    assert "No module named" in copied.run("-S", "-c", "from naivebow import tune").stderr
