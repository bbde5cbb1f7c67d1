"""The one page is the library's default model, and needs nothing else."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naivebow import TextClassifier, one_page, tokenize

WORDS = ["tea", "Milk", "a_b", "42", "Straße", "don't", "猫", "好看", "买iPhone", "!", "чай"]
texts = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)


@given(st.lists(st.tuples(texts, st.sampled_from("cab")), max_size=8), texts, st.integers(1, 300))
def test_it_gives_the_librarys_label(examples, query, repeats):
    corpus, text = list(zip(("tea", "b"), *examples)), f"{query} zebra " * repeats
    assert one_page.split(text) == tokenize(text)
    expected = TextClassifier().fit(*corpus).predict([text])
    assert [one_page.classify(one_page.train(*corpus), text)] == expected


def test_a_copy_runs_alone(python, tmp_path):
    shutil.copy(one_page.__file__, tmp_path)
    result = python("-I", "-m", "doctest", "-v", "one_page.py")
    assert result.returncode == 0 and "4 passed" in result.stdout


def test_texts_and_labels_must_pair_up():
    with pytest.raises(ValueError, match="one label for each text"):
        one_page.train(["tea", "milk"], ["a"])
