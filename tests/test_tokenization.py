import unicodedata
import warnings
from types import SimpleNamespace

import pytest

from naivebow import CountVectorizer, TextClassifier, Vocabulary, tokenize
from naivebow.bow import spelling
from naivebow.fast import tokenization


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("किताब अच्छी है", "किताब अच्छी है"),
        ("re\u0301sume\u0301 RÉSUMÉ", "résumé résumé"),
        ("很好看", "很 好 看 很好 好看"),
        ("买iPhone手机", "买 iphone 手 机 手机"),
        ("我 爱 猫，好", "我 爱 猫 好"),
        ("ｶﾞム", "ガ ム ガム"),
        ("ดีมาก", "ดี ม า ก ดีม มา าก"),
        ("한국어 좋아요", "한국어 좋아요"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("plan B", "plan b"),
        ("ＦＲＥＥ Straße", "free strasse"),
        ("ok👍👍🏽 👩\u200d💻 🇨🇳🇯🇵", "ok 👍 👍🏽 👩\u200d💻 🇨🇳 🇯🇵"),
        ("❤\ufe0f ❤", "❤ ❤"),
        ("hy\u00adphen a_b \0 \ud800", "hyphen a b"),
        ("fr\u2062ee pri\u2060ze a\u200eb\ufeffc\u034fd\U000e0100e", "free prize abcde"),
        ("a\u200bb 葛\U000e0100城 e\u2060\u0301", "a b 葛 城 葛城 é"),
        ("İyi I\u0307yi i\u0307yi", "iyi iyi iyi"),
        ("Apple™ 5㎏ ⓕⓡⓔⓔ", "apple tm 5 kg free"),
        ("1\ufe0f\u20e3Buy now2\u20e3", "1\u20e3 buy now 2\u20e3"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == TextClassifier().analyze(text) == tokens.split()


@pytest.mark.parametrize(
    "settings, terms",
    [
        ({"token_pattern": r"\w\w+"}, ["the", "café"]),
        ({"tokenizer": str.split}, ["the", "café", "b!"]),
        ({"analyzer": str.split}, ["The", "café", "B!"]),
        ({"lowercase": False, "punctuation": True}, ["The", "café", "B", "!"]),
        ({"strip_accents": "unicode", "stop_words": ["ＴＨＥ"]}, ["cafe", "b"]),
        (
            {"ngram_range": (2, 2), "boundaries": True, "stop_words": "english"},
            ["<s> café", "café b", "b </s>"],
        ),
        ({"analyzer": "char", "ngram_range": (10, 10)}, ["the café b", "he café b!"]),
        ({"analyzer": "char_wb", "ngram_range": (6, 6)}, [" the ", " café ", " b! "]),
    ],
)
def test_settings_shape_the_terms(settings, terms):
    assert TextClassifier(**settings).analyze("The café B!") == terms


def test_every_format_character_inside_a_word_is_ignored_or_joins():
    for c in map(chr, range(0x10000)):
        if unicodedata.category(c) == "Cf" and c not in "\u200b\u200c\u200d":
            assert tokenize(f"a{c}b") == ["ab"], hex(ord(c))


def test_curly_quotes_are_straight_ones_and_stripping_accents_keeps_a_sign_apart():
    analyze = TextClassifier(punctuation=True, strip_accents="unicode").analyze
    assert analyze("“don’t” Apple™") == ['"', "don", "'", "t", '"', "apple", "tm"]
    assert tokenize("don’t", punctuation=True) == tokenize("don't", punctuation=True)


@pytest.mark.parametrize("settings", [{}, {"strip_accents": "unicode"}])
@pytest.mark.parametrize("marks", ["\u0316\u0301", "\u0301\uff9e", "\u0f73"])
def test_a_long_run_of_marks_is_sorted_in_short_pieces(monkeypatch, marks, settings):
    sizes, normalize = [], unicodedata.normalize
    analyze = TextClassifier(**settings).analyze
    analyze("é")
    spy = SimpleNamespace(**vars(unicodedata))
    spy.normalize = lambda form, text: (
        sizes.append(len(text) if text.count("\n") < 9 else 0) or normalize(form, text)
    )
    for module in spelling, tokenization:
        monkeypatch.setattr(module, "unicodedata", spy)
    assert analyze("a" + marks * 20_000 + " tea")[-1] == "tea" and 0 < max(sizes) < 1100


def test_stop_words_that_cannot_match_are_named():
    with pytest.warns(UserWarning, match="isn't"):
        assert TextClassifier(stop_words=["isn't", "Bad"]).analyze("not bad") == ["not"]


@pytest.mark.filterwarnings("error")
def test_the_built_in_stop_words_raise_no_warning():
    vectorizer = CountVectorizer(stop_words="english").fit(["I saw a dog"])
    assert sorted(vectorizer.vocabulary_) == ["dog", "saw"]


def test_a_setting_that_cannot_act_is_named():
    with pytest.warns(UserWarning, match="stop_words is not used with this analyzer"):
        TextClassifier(analyzer="char", stop_words=["a"]).analyze("a")


@pytest.mark.parametrize(
    "options, kept",
    [
        ({"min_df": 2}, "ab"),
        ({"max_df": 0.7}, "bcd"),
        ({"max_df": 1}, "cd"),
        ({"max_features": 1}, "d"),
        ({"max_features": 3, "min_df": 0.3}, "abd"),
    ],
)
def test_pruning(options, kept):
    assert Vocabulary.from_documents(map(list, ["abc", "ab", "adddd"]), **options).terms == list(
        kept
    )


@pytest.mark.parametrize("words", [["我们", "的", "为什么"], ["的"], ["ครับ", "isn't"]])
def test_stop_words_of_an_unspaced_script_get_one_warning_with_a_way_that_works(words):
    with pytest.warns(UserWarning, match="need a word tokenizer") as caught:
        model = TextClassifier(stop_words=words)
        model.analyze("我们的")
        model.fit(["茶"], ["a"]).fit(["茶"], ["a"])
    assert len(caught) == 1
    for advised in {"token_pattern": r"\S+"}, {"tokenizer": str.split}:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            assert TextClassifier(stop_words=words, **advised).analyze(
                " ".join([*words, "茶"])
            ) == ["茶"]
