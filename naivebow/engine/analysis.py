"""Turn settings into one function from a text to its terms.

The steps, in scikit-learn's order: prepare the text, cut it into tokens, drop the stop
words, form the n-grams.
"""

import re
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Callable, NamedTuple, Optional, Union

from naivebow.bow import ngrams, spelling, tokenization
from naivebow.bow.ngrams import END, START
from naivebow.bow.tokenization import kind
from naivebow.engine import checks
from naivebow.engine.backend import Analyzer, Backend
from naivebow.engine.old_tokenizer import (
    TOKENIZER_VERSION,
    normalize_1,
    subwords_of_version,
    version_1,
)

MAX_NGRAM_LENGTH = 100
DEFAULT_TOKENIZER_SETTINGS = "punctuation", "by_character"
WORD_SETTINGS = "tokenizer", "token_pattern", "stop_words", "boundaries", "subwords"
CHARACTER_ANALYZERS = {"char": ngrams.char_ngrams, "char_wb": ngrams.char_ngrams_in_words}


class Analysis(NamedTuple):
    """The checked settings that decide a text's terms.

    >>> Analysis(stop_words=("of",), ngram_range=(1, 2)).build(Backend())("Cup of tea")
    ['cup', 'tea', 'cup tea']
    """

    analyzer: Union[str, Callable[[str], object]] = "word"
    lowercase: bool = True
    strip_accents: Union[str, Callable[[str], object], None] = None
    preprocessor: Optional[Callable[[str], str]] = None
    tokenizer: Optional[Callable[[str], object]] = None
    token_pattern: Optional[str] = None
    punctuation: bool = False
    stop_words: Optional[tuple[str, ...]] = None
    boundaries: bool = False
    ngram_range: tuple[int, int] = (1, 1)
    tokenizer_version: int = TOKENIZER_VERSION  # No setting: it comes with a saved model.
    by_character: bool = False
    subwords: bool = False

    @classmethod
    def checked(cls, params: Mapping[str, Any]) -> "Analysis":
        """Pick these settings out of an estimator's parameters, and check them."""
        given = {**cls._field_defaults, **{k: params[k] for k in cls._fields if k in params}}
        for name in ("lowercase", "punctuation", "boundaries", "by_character", "subwords"):
            given[name] = checks.flag(given[name], name)
        for name, options in [
            ("analyzer", ("word", *CHARACTER_ANALYZERS)),
            ("strip_accents", (None, "unicode", "ascii")),
            ("preprocessor", (None,)),
            ("tokenizer", (None,)),
        ]:
            if not callable(given[name]):
                given[name] = checks.choice(given[name], f"{name}, if not a function,", options)
        given["token_pattern"] = _checked_pattern(given["token_pattern"])
        given["stop_words"] = _checked_stop_words(given["stop_words"])
        given["ngram_range"] = _checked_range(given["ngram_range"])
        return cls(**given)

    @property
    def is_unicode(self) -> bool:
        """Whether the tokens come from the lesson's tokenizer."""
        return self.analyzer == "word" and self.tokenizer is None and self.token_pattern is None

    @property
    def is_respelled(self) -> bool:
        """Whether the tokens would differ under version 1 of that tokenizer."""
        return self.is_unicode and self.tokenizer_version > 1

    @property
    def subwords_of(self) -> Analyzer:
        """The function from one word to its subwords."""
        return subwords_of_version(self.tokenizer_version)

    def unused(self) -> dict[str, str]:
        """Map each setting that can have no effect to the setting that overrides it."""
        causes = {}

        def override(cause: str, *names: str) -> None:
            causes.update(dict.fromkeys(names, cause))

        if self.preprocessor is not None:
            override("preprocessor", "strip_accents")
        if self.token_pattern is not None:
            override("token_pattern", *DEFAULT_TOKENIZER_SETTINGS)
        if self.tokenizer is not None:
            override("tokenizer", "token_pattern", *DEFAULT_TOKENIZER_SETTINGS)
        if self.analyzer != "word":
            override("analyzer", *WORD_SETTINGS, *DEFAULT_TOKENIZER_SETTINGS)
        if callable(self.analyzer):
            override("analyzer", "strip_accents", "preprocessor", "ngram_range")
        defaults = self._field_defaults
        return {name: by for name, by in causes.items() if getattr(self, name) != defaults[name]}

    def warn(self, backend: Backend) -> None:
        """Warn of settings, and of stop words, that can have no effect."""
        for name, cause in self.unused().items():
            warnings.warn(f"{name} is not used with this {cause}; remove one", stacklevel=2)
        if self.stop_words and self.analyzer == "word":
            if problems := self._stop_word_problems(self.stop_words, backend):
                warnings.warn(". ".join(problems), stacklevel=2)

    def _stop_word_problems(self, words: tuple[str, ...], backend: Backend) -> list[str]:
        problems, unspaced = [], []
        if self.is_unicode:
            unspaced = [word for word in words if "u" in map(kind, word)]
        if unspaced:
            problems.append(
                f"stop words such as {unspaced[:3]} need a word tokenizer, since the default one "
                "cuts Chinese, Japanese and Thai into characters and pairs, which stay; pass one "
                "as tokenizer=, or put spaces between the words and use the token pattern \\S+"
            )
        tokens = self._replace(stop_words=None, subwords=False, ngram_range=(1, 1)).build(backend)
        # A word that gives no token at all, such as "a" to scikit-learn, is stopped anyway.
        others = sorted(set(words).difference(unspaced))
        if idle := [word for word in others if word not in (tokens(word) or [word])]:
            problems.append(
                f"{len(idle)} stop words can never match a token: {idle[:10]}; "
                "write them as the tokenizer would"
            )
        return problems

    def with_normal_stop_words(self) -> "Analysis":
        """Spell the stop words as the text will be spelled, so that "The" stops "the"."""
        if not self.stop_words or self.preprocessor or callable(self.strip_accents):
            return self  # Running a function of the user's twice may not be harmless.
        words = set(map(self.prepare, self.stop_words))
        if self.is_respelled:
            words = {tokenization.normalize(word, lowercase=self.lowercase) for word in words}
        elif self.is_unicode:
            words = {normalize_1(word, self.lowercase) for word in words}
        return self._replace(stop_words=tuple(sorted(words)))

    def prepare(self, text: str) -> str:
        """Lower the case and strip the accents, unless a preprocessor replaces both."""
        if self.preprocessor is not None:
            prepared = self.preprocessor(text)  # The user's tokenizer may take something else.
            return prepared if self.tokenizer else checks.text(prepared, "the preprocessed text")
        text = text.lower() if self.lowercase else text
        if callable(self.strip_accents):
            return checks.text(self.strip_accents(text), "the result of strip_accents")
        if self.strip_accents is None or text.isascii():
            return text
        text = spelling.respell(text) if self.is_respelled else text
        if self.strip_accents == "ascii":
            return spelling.only_ascii(text)
        return spelling.without_accents(text)

    def splitter(self, backend: Backend) -> Analyzer:
        """The function that cuts a prepared text into tokens."""
        if self.tokenizer is not None:
            return partial(terms_from, self.tokenizer)
        if self.token_pattern is not None:
            return backend.finder(self.token_pattern)
        if self.by_character:
            return backend.tokenizer(self.lowercase, self.punctuation, whole_runs=True)
        today = backend.tokenizer(self.lowercase, self.punctuation)
        if self.tokenizer_version == 1:
            return version_1(today, self.lowercase, self.punctuation)
        return today

    def build(self, backend: Backend) -> Analyzer:
        """The function from a text to its terms."""
        if callable(self.analyzer):
            return partial(terms_from, self.analyzer)
        if self.analyzer == "word":
            return self._words(backend)
        of_text, (low, high) = backend.ngrams(CHARACTER_ANALYZERS[self.analyzer]), self.ngram_range
        return lambda text: of_text(self.prepare(text), low, high)

    def word_finder(self, backend: Backend) -> Analyzer:
        """The function from a text to its tokens, without the stop words."""
        split, stop_words = self.splitter(backend), frozenset(self.stop_words or ())
        # The lesson's tokenizer lowers the case by itself.
        prepares = not self.is_unicode or self.preprocessor or self.strip_accents

        def words(text: str) -> list[str]:
            tokens = split(self.prepare(text) if prepares else text)
            return tokenization.without(stop_words, tokens) if stop_words else tokens

        return words if prepares or stop_words else split

    def _words(self, backend: Backend) -> Analyzer:
        words, stop_words = self.word_finder(backend), frozenset(self.stop_words or ())
        by_character = self.by_character and self.is_unicode
        of_tokens = backend.ngrams(
            ngrams.ngrams_by_character if by_character else ngrams.word_ngrams
        )
        if self.boundaries and self.ngram_range[1] > 1:
            of_tokens = partial(ngrams.with_boundaries, of_tokens)
        subwords, (low, high) = backend.subwords(self.subwords_of), self.ngram_range

        def analyze(text: str) -> list[str]:
            tokens = words(text)
            terms = of_tokens(tokens, low, high)
            if stop_words and by_character:  # The characters of a run have only now been parted.
                terms = tokenization.without(stop_words, terms)
            if self.subwords:
                terms += subwords(tokens)
            return terms

        return analyze if by_character or self.subwords or high > 1 else words


def has_a_word(term: str) -> bool:
    """Whether a term holds more than punctuation and the text's start or end.

    >>> has_a_word("<s> who"), has_a_word("👍"), has_a_word("? </s>")
    (True, True, False)
    """
    if term.isalnum():
        return True
    kinds = map(kind, term.replace(START, "").replace(END, ""))
    return bool(set(kinds) - {"p", " "})


def terms_from(function: Callable[[str], object], text: str) -> list[str]:
    """Call a tokenizer or an analyzer of the user's, and check what it gives."""
    result = function(text)
    terms = list(result) if isinstance(result, Iterable) else None
    if terms is None or not all(isinstance(term, str) for term in terms):
        raise checks.InputTypeError(
            f"a tokenizer or analyzer must return a list of str; got {repr(terms or result)[:80]}"
        )
    return terms


def _checked_pattern(pattern: object) -> Optional[str]:
    if pattern is None:
        return None
    try:
        groups = re.compile(checks.text(pattern, "token_pattern")).groups
    except (re.error, OverflowError) as error:
        raise ValueError(f"token_pattern is not a regular expression: {error}") from None
    if groups > 1:
        raise ValueError(f"token_pattern has {groups} capture groups; write all but one as (?:...)")
    return str(pattern)


def _checked_stop_words(words: object) -> Optional[tuple[str, ...]]:
    if words is None:
        return None
    if isinstance(words, str):
        checks.choice(words, "stop_words, if not a list,", ["english"])
        words = tokenization.ENGLISH_STOP_WORDS
    if (stream := checks.iterate(words, "stop_words")) is words:
        raise checks.InputTypeError("stop_words can be read only once; pass a list")
    return tuple(sorted({checks.text(word, "a stop word") for word in stream})) or None


def _checked_range(sizes: object) -> tuple[int, int]:
    if not isinstance(sizes, (tuple, list)) or len(sizes) != 2:
        raise ValueError(f"ngram_range must be a pair, such as (1, 2); got {sizes!r}")
    low = checks.whole_number(sizes[0], "ngram_range's start", 1, MAX_NGRAM_LENGTH)
    return low, checks.whole_number(sizes[1], "ngram_range's end", low, MAX_NGRAM_LENGTH)
