"""What must work on every bare Python: doctests, and saved and exported models."""

import doctest
import json
import math
import os
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
sys.path.insert(0, str(ROOT))

from naivebow import TextClassifier, TextTagger  # noqa: E402
from naivebow.tools.cli.main import main  # noqa: E402

print(sys.implementation.name, sys.version.split()[0], "on", sys.platform)
assert main(["doctest"]) == 0

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    if sys.platform != "emscripten":  # Marking takes a process of its own.
        assert main(["exercises", "-o", "mine.py"]) == 0
        assert main(["check", "mine.py", "-o", "marks.csv"]) == 0
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed, page
    os.chdir(ROOT)

expected = json.loads((FIXTURES / "predictions.json").read_text("utf-8"))
for file, cases in expected.items():
    model, exported = TextClassifier.load(FIXTURES / file), {"__name__": "router"}
    exec(model.to_python(), exported)
    for text, label, probabilities in cases:
        assert model.predict([text]) == exported["predict"]([text]) == [label], (file, text)
        for ours, saved in zip(model.predict_proba([text])[0], probabilities):
            assert math.isclose(ours, saved, abs_tol=1e-12), (file, text)
tagger = TextTagger.load(FIXTURES / "format3-tagger.json")
assert tagger.predict(["password reset", "hi thanks"]) == [["account"], []]
print(f"the docs' examples passed, and {len(expected) + 1} saved models predict the same")
