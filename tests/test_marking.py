"""Marking a class, with the files that a class really hands in."""

import csv
import json

import pytest
from answers import RIGHT

from naivebow.course.exercises import EXERCISES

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
    assert totals == {"ann.py": 13, "bo.ipynb": 13, "di.py": 0, "ed.py": 12, "cy/answers.py": 12}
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
        "a;=1.py": "raise ValueError('x;=cmd()')",
        "b.ipynb": "{",
        "c.py": "# 中".encode("gbk"),
    }
    rows, _ = marks(files, "--only", "idf")
    assert rows["a;'=1.py"]["note"].endswith("x;'=cmd()")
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
