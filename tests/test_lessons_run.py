"""An edit to a lesson's formula changes every answer alike."""

import json
import shutil

import pytest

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
CAP = "return smooth(n, T", "return smooth(min(n, 9), T"
EDITS = {
    "a cap": ("bayes/multinomial.py", *CAP, {}),
    "smoothing": ("bayes/model.py", "return n + alpha,", "return n + 2 * alpha,", {}),
    "count": ("bayes/model.py", "counts.of(term, label)", "counts.of(term, label) // 2", {}),
    "factor": ("bayes/model.py", "estimate(self.count(", "estimate(2 * self.count(", {}),
    "exponents": ("bayes/model.py", "{term: x for", "{term: min(x, 2) for", {}),
    "start": ("bayes/model.py", "priors[label], 1)]", "priors[label], len(vector) + label)]", {}),
    "absence": ("bayes/bernoulli.py", "[label] - n,", "[label] - n // 2,", BERNOULLI),
    "rivals": ("bayes/complement.py", "0) - self", "0) + self", {"variant": "complement"}),
    "bag": ("bow/vectors.py", "dict(Counter(terms))", "dict(Counter([*terms, *'aa']))", {}),
    "set": ("bow/vectors.py", "fromkeys(terms, 1)", "fromkeys([*terms, 'a'], 1)", BINARY),
    "norm": ("bow/vectors.py", "words(terms))", "words(terms), 'l1')", {"weighting": "normalized"}),
    "idf": ("bow/tfidf.py", "math.log(documents", "math.log10(documents", {"weighting": "tfidf"}),
    "tf": ("bow/tfidf.py", "x * idf[term]", "(x + 1) * idf[term]", {"weighting": "tfidf"}),
    "shapes": ("bow/tokenization.py", "(?: j* [wm] )*", "(?: [jp]* [wm] )*", {}),
    "pairs": ("bow/tokenization.py", "return characters + [", "return [", {}),
}  # fmt: skip


@pytest.mark.parametrize("edit", EDITS)
def test_every_answer_follows_an_edit(copied, edit):
    *change, settings = EDITS[edit]

    def ask():
        result = copied.run("-c", ANSWERS, json.dumps(settings), *["tune"] * (edit == "smoothing"))
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    before, old_board = ask()
    copied.edit(*change)
    after, board = ask()
    shutil.rmtree(copied.home / "fast")
    plain, plain_board = ask()
    assert old_board != board == plain_board
    for name, answer in after.items():
        assert answer == pytest.approx(plain[name], abs=1e-6 if name == "tuning" else 1e-9), name
        assert answer != pytest.approx(before[name], abs=1e-9), name
    for name in after.keys() & {"exact", "classes"}:
        assert after[name] == pytest.approx(after["scores"], abs=1e-9), name


def test_the_board_shows_the_count_that_the_lesson_used(copied):
    copied.edit("bayes/multinomial.py", CAP[0], "return smooth(min(n, 1), T")
    board = copied.run("-m", "naivebow", "demo").stdout
    assert "P(chinese | yes) = (1+1)/(8+6) = 2/14" in board
