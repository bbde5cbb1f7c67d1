"""Marking a class, with the files that a class really hands in."""

import csv
import io
import json
import zipfile

import pytest
from answers import RIGHT
from strategies import slow

from naivebow.tools.course.exercises import EXERCISES

IDF = "    return math.log((documents + 1) / (df + 1)) + 1"


def notebook(*cells):
    listed = [
        {"cell_type": "code", "source": cell.splitlines(True), "outputs": []} for cell in cells
    ]
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": "# Mine"}, *listed], "x": None}
    )


def instead_of_idf(body):
    return RIGHT.replace(IDF, f"    {body}")


@pytest.fixture
def marks(python, save, tmp_path):
    def run(files, *flags):
        for name, content in files.items():
            save(content, f"hw/{name}")
        result = python("-m", "naivebow", "check", "hw", "-o", "marks.csv", *flags)
        assert (result.returncode, result.stderr) == (0, "")
        with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
            return {row["file"][3:]: row for row in csv.DictReader(file)}, result.stdout

    return run


def failed(row):
    return [name for name in EXERCISES if row[name] != "1"]


@pytest.mark.slow
def test_a_class_is_marked(marks):
    rows, shown = marks(
        {
            "ann.py": "import helper\nname = input()\nprint(1 / 0)\n" + RIGHT + "raise SystemExit",
            "bo.ipynb": notebook(
                "%matplotlib inline\n!pip install x", "%%bash\nls -l |", "%%time\n" + RIGHT
            ),
            "cy/answers.py": instead_of_idf("return math.log10((documents + 1) / (df + 1)) + 1"),
            "di.py": RIGHT + "def broken(:\n",
            "ed.py": RIGHT + "from naivebow.bow import bag_of_words",
            ".ipynb_checkpoints/bo-checkpoint.ipynb": "",
        }
    )
    assert list(rows["ann.py"]) == ["file", *EXERCISES, "total", "note"]
    totals = {name: int(row["total"]) for name, row in rows.items()}
    assert totals == {"ann.py": 13, "bo.ipynb": 13, "di.py": 13, "ed.py": 12, "cy/answers.py": 12}
    assert f"line {RIGHT.count(chr(10)) + 1}: SyntaxError" in rows["di.py"]["note"]
    assert "line 2: EOFError" in rows["ann.py"]["note"] and failed(rows["ed.py"]) == [
        "bag_of_words"
    ]
    assert "idf" in shown.split("most failed")[1] and "log10" in shown.split("mistakes")[1]


@pytest.mark.slow
def test_a_loop_an_exit_or_a_crash_costs_only_its_exercise(marks):
    loop = "while True:\n        try: pass\n        except BaseException: pass"
    files = {
        "loop.py": instead_of_idf(loop) + "idf(1, 2)",
        "power.py": instead_of_idf("return 9 ** 9 ** 9"),
        "talker.py": instead_of_idf("while True: print('x' * 999)"),
        "exit.py": instead_of_idf("import os; os._exit(0)"),
        "crash.py": instead_of_idf("import os; os.abort()"),
        "input.py": instead_of_idf("return input()"),
        "ctrl_c.py": instead_of_idf("raise KeyboardInterrupt"),
        "recursion.py": instead_of_idf("return idf(df, documents)"),
    }
    rows, _ = marks(files, "--timeout", "2")
    assert {name: failed(row) for name, row in rows.items()} == dict.fromkeys(files, ["idf"])
    assert "idf: stopped after 2 s" in rows["loop.py"]["note"]


def test_a_sibling_can_be_imported_and_hides_nothing(marks, tmp_path):
    files = {"random.py": "raise ImportError", "parts.py": RIGHT, "me.py": "from parts import *"}
    rows, _ = marks(files, "--only", "idf")
    assert rows["me.py"]["total"] == "1" and not (tmp_path / "hw" / "__pycache__").exists()


def test_cells_stay_text_and_odd_files_get_a_note(marks):
    files = {
        "a;=1.py": RIGHT + "raise ValueError('x;=cmd()')",
        "b.ipynb": "{",
        "c.py": "# 中".encode("gbk"),
    }
    rows, _ = marks(files, "--only", "idf")
    assert rows["a;'=1.py"]["note"].endswith("x;'=cmd()")
    assert [rows[name]["total"] + rows[name]["idf"] for name in ("b.ipynb", "c.py")] == ["", ""]
    assert "notebook" in rows["b.ipynb"]["note"] and "UTF-8" in rows["c.py"]["note"]


def test_one_file_gives_json_even_with_a_syntax_error_or_a_loop(python, save):
    def run(source, name):
        arguments = "check", save(source, name), "--only", "idf", "--json", "--timeout", "0.5"
        result = python("-m", "naivebow", *arguments)
        assert result.returncode == 1
        return json.loads(result.stdout)

    broken = run(notebook("x = 1\ndef idf(:"), "mine.ipynb")
    assert broken["passed"] is False and "cell 2, line 2" in broken["note"]
    [idf] = run(instead_of_idf("while df == 1: pass"), "mine.py")["exercises"]
    assert idf["call"] == "idf(1, 2)" and "never returned" in idf["hints"][0]


def test_a_pattern_is_expanded_and_the_help_says_that_code_is_run(python, save):
    save(RIGHT, "hw/a.py")
    assert python("-m", "naivebow", "check", "hw/*.py", "--only", "idf").returncode == 0
    assert "no sandbox" in python("-m", "naivebow", "check", "--help").stdout


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, own in files.items():
            archive.writestr(name, own)
    return content.getvalue()


def test_a_notebook_counts_as_jupyter_would_have_run_it(marks):
    scratch = "my notes, in prose", "print(", ">>> 1 + 1", "cd ..", "%time K = 1"
    answer = "  def idf(df, N):\n      return math.log((N + K) / (df + K)) + K"
    drafts = [
        f"%%{magic}\ndef idf(df, N): return 0" for magic in ("writefile a.py", "script false")
    ]
    files = {
        "a.ipynb": notebook("import math", *scratch, answer, *drafts),
        "b.ipynb": notebook(f"%%writefile own.py\n{RIGHT}", "%run own.py"),
    }
    rows, _ = marks(files, "--only", "idf")
    assert [row["total"] for row in rows.values()] == ["1", "1"]
    assert "cell 4, line 1: SyntaxError" in rows["a.ipynb"]["note"]


def test_each_submission_gets_one_row_and_every_file_is_named(marks, tmp_path):
    moodle = {
        "Ann_1_assignsubmission_file_/final.py": RIGHT,
        "Ann_1_assignsubmission_file_/draft.py": instead_of_idf("return 0"),
        "Bo_2_assignsubmission_file_/w.zip": zipped({"w/mine.py": RIGHT, "w/utils.py": "K = 1"}),
        "Cy_3_assignsubmission_file_/essay.docx": "words",
        "../../outside.py": instead_of_idf("return 0"),
    }
    files = {"all.zip": zipped(moodle)}
    rows, shown = marks(files, "--only", "idf", "--feedback", "notes")
    assert [row["total"] for row in rows.values()] == ["1", "1", "", "0"]
    assert "utils.py" in shown and "1 of 3" in shown and "draft.py" in [*rows.values()][0]["note"]
    notes = [path.read_text("utf-8") for path in sorted((tmp_path / "notes").iterdir())]
    assert ["idf: ok" in own for own in notes] == [True, True, False, False]
    assert "could not be read" in notes[2] and not list(tmp_path.rglob("outside.py"))


@pytest.mark.slow
def test_packaging_costs_no_mark(marks):
    files = {
        "a.py.txt": RIGHT,
        "b.py": f"# 中文{RIGHT}".encode("gbk"),
        "c.py": RIGHT.encode("utf-16"),
        "d.py": f"# 中文{RIGHT}",
        "e.zip": b"PK, cut short",
        "utils.py": "from math import *",
    }
    rows, shown = marks(files, "--only", "idf", "--lang", "zh")
    assert [row["total"] for row in rows.values()] == ["1", "", "", "1", ""] and "utils.py" in shown
    flags = [word for name in ("b.py", "c.py") for word in rows[name]["note"].split()[-2:]]
    assert "无法读取" in rows["b.py"]["note"] and "最多" not in shown
    rows, _ = marks(files, "--only", "idf", *flags)
    assert [row["total"] for row in rows.values()] == ["1", "1", "1", "1", ""]


def test_a_function_counts_after_its_name_is_used_for_a_result(marks):
    ending = "vocabulary = vocabulary([['a']])\nprior = prior('a', ['a', 'b'])"
    rows, _ = marks({"a.py": RIGHT + ending}, "--only", "prior", "--only", "classify")
    assert rows["a.py"]["total"] == "2"


@pytest.mark.parametrize(
    "body", ["if df：return 1", "return math.log((df + 1)", '''"""My notes''', "x = 1\n  return x"]
)
def test_a_syntax_error_costs_only_its_function(marks, body):
    text = 'NOTE = """\nthis is\ndef no code\n"""\n' + instead_of_idf(body)
    rows, _ = marks({"a.py": text}, *"--only idf --only vocabulary --only unit".split())
    assert [rows["a.py"][name] for name in ("vocabulary", "idf", "unit")] == ["1", "0", "1"]
    assert "Error" in rows["a.py"]["note"]


WRONG = instead_of_idf("return 0")
CLASS = {"ann.py": RIGHT, "bo.py": WRONG}
CANVAS = {
    "lee_101_9001_mine.py": "from utils import idf",
    "lee_101_9002_utils-1.py": RIGHT,
    "kim_LATE_102_9003_mine.py": "from utils import idf",
    "kim_LATE_102_9004_utils.py": WRONG,
}
MOODLE = {"Ann_1_assignsubmission_file/a.py": WRONG, "Bo_2_assignsubmission_file/a.py": WRONG}


@pytest.mark.parametrize(
    "files, totals",
    [
        ({"a.zip": zipped(CLASS), "b.zip": zipped({"cy.py": WRONG, "di.py": RIGHT})}, "1001"),
        ({"a.zip": zipped({f"week 1/{k}": v for k, v in CLASS.items()}), "late.py": RIGHT}, "101"),
        ({"a.zip": zipped(CANVAS), "late.py": WRONG}, "010"),
        ({"a.zip": zipped(CANVAS), "kim_102_9009_mine.py": RIGHT}, "11"),
        ({"a.zip": zipped(MOODLE), "b.zip": zipped({[*MOODLE][0]: RIGHT})}, "10"),
        ({"cs_101_2023001_mine.py": RIGHT, "cs_101_2023002_mine.py": WRONG}, "10"),
        ({"ann.zip": zipped({"draft.py": WRONG, "final.py": RIGHT}), "bo.py": WRONG}, "10"),
        ({"a.zip": zipped({"mine.py": WRONG, "mine (1).py": RIGHT}), "bo.py": WRONG}, "100"),
    ],
)
@pytest.mark.parametrize("one_by_one", [True, slow(False)])
def test_one_student_is_one_row(command, save, files, totals, one_by_one):
    paths = [save(content, f"hw/{name}") for name, content in files.items()]
    given = " ".join(f"hw/{path.name}" for path in paths) if one_by_one else "hw"
    rows = json.loads(command(f"check {given} --only idf --json").stdout)["files"]
    assert "".join(str(row["total"]) for row in rows) == totals


@pytest.mark.parametrize("name, encoding", [("郑伟", "gbk"), ("王芳", "gbk"), ("郑伟", "utf-8")])
def test_a_name_in_a_zip_that_does_not_say_its_encoding(command, save, name, encoding):
    written = name.encode(encoding)
    save(zipped({"x" * len(written) + ".py": RIGHT}).replace(b"x" * len(written), written), "a.zip")
    result = command("check a.zip --only idf --json --encoding gbk")
    assert json.loads(result.stdout)["files"][0]["file"].endswith(f"{name}.py")


def test_each_part_of_a_file_that_the_book_saved_is_judged_on_its_own_code(command, save):
    parts = {
        "vocabulary": 'def vocabulary(documents):\n    """Never closed',
        "set_of_words": '"""Sets."""\ndef set_of_words(t): return {w: 1 for w in bag_of_words(t)}',
        "bag_of_words": "def bag_of_words(t): return Counter(t)\ndef set_of_words(t): return 0",
        "prior": "Counter = None\ndef prior(label, labels):\n    return label / 2",
    }
    boxes = "".join(f"# %% exercise: {name}\n{code}\n" for name, code in parts.items())
    save(f"from collections import Counter\n{boxes}", "mine.py")
    said = command("check mine.py").stdout
    assert "set_of_words: ok\nbag_of_words: ok" in said and said.endswith("2 of 13 passed\n")
    assert "vocabulary: not run (line 4" in said and "line 14" in said.lower()


def test_canvas_keeps_every_word_character_of_a_name(command, save):
    students = "张三_12347 garcíajosé_12346 group1_12348 anon_aB3xZ a_team_LATE_12349 राम_12350"
    for student in students.split():
        save(WRONG, f"hw/{student}_900001_draft.py"), save(RIGHT, f"hw/{student}_900002_mine.py")
    rows = json.loads(command("check hw --only idf --json").stdout)["files"]
    assert [row["total"] for row in rows] == [1] * 6


STARTER = "def idf(df, N):\n    raise NotImplementedError\n"
FORMULA = "math.log((N + 1) / (df + 1)) + 1"


@pytest.mark.parametrize("box", ["", "# %% exercise: idf\n"], ids=["plain", "from the book"])
@pytest.mark.parametrize(
    "code, words",
    [
        (STARTER, "idf: not written yet"),
        (f"{STARTER}    return {FORMULA}", "line 4 of idf still raises"),
        (f"def idf(df, N):\n    x = {FORMULA}\n    raise NotImplementedError", "line 5 of idf"),
        ("def idf(df, N):\n    return f()\ndef f():\n    raise NotImplementedError", "line 6 of f"),
        (f"def IDF(df, N):\n    return {FORMULA}", "a function named IDF"),
        (f"{STARTER}def idff(df, N):\n    return {FORMULA}", "a function named idff"),
        (f"def idf(df, N):\n    return {FORMULA}\n{STARTER}", "replaces yours (line 5)"),
        (f"def idf(df, N):\n    x = {FORMULA}\nreturn x", "syntax error first (line 5: "),
        (f"{STARTER}return {FORMULA}", "not run (line 5: SyntaxError"),
        (f"def idf(df, N):\n    return {FORMULA}\nreturn", "idf: ok"),
    ],
)
def test_a_verdict_names_the_true_cause(command, save, box, code, words):
    save(f"import math\n{box or chr(10)}{code}\n", "mine.py")
    verdict = command("check mine.py --only idf").stdout.splitlines()[:-1]
    assert len(verdict) == 1 and words in verdict[0]
