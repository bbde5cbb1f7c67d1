"""Put an exported file together: its docstring, the code that this model needs, and its table."""

from __future__ import annotations

from collections.abc import Iterator

from naivebow.bayes.stacking import StackedTable
from naivebow.engine.predictor import Predictor
from naivebow.engine.settings import Settings
from naivebow.export.copying import Copies, Module
from naivebow.export.header import header
from naivebow.export.literals import listed, literal, triple_quoted
from naivebow.export.table import SparseTable, pages
from naivebow.export.template.model import Needs

TEMPLATE = "naivebow.export.template"
CLASSIFIER_NAMES = "classes_", "predict", "predict_proba", "classify", "main"
TAGGER_NAMES = "tags_", "predict", "scores", "main"
TABLES = "IDF", "TABLE"


def to_python(predictor: Predictor) -> str:
    """The whole file."""
    _check_is_all_ours(predictor.learned.settings)
    is_tagger = bool(predictor.learned.tagger)
    copies = Copies(_needs(predictor), _values(predictor))
    for name in TAGGER_NAMES if is_tagger else CLASSIFIER_NAMES:
        copies.add(f"{TEMPLATE}.{'tagger' if is_tagger else 'classifier'}", name)
    constants = copies.of(copies.modules.pop(f"{TEMPLATE}.model"))
    tables = [constants.pop(name) for name in TABLES if name in constants]
    ours_first = sorted(copies.modules.values(), key=lambda module: TEMPLATE not in module.name)
    opening = [
        triple_quoted(header(predictor)),
        "from __future__ import annotations",
        "\n".join(copies.import_lines()),
        *constants.values(),
    ]
    parts = [
        "\n\n".join(opening),
        *(part for module in ours_first for part in _section(module, copies)),
        "# The code ends here. After the table, there is only the call of main().",
        *tables,
        'if __name__ == "__main__":\n    main()',
    ]
    return "\n\n\n".join(parts) + "\n"


def _section(module: Module, copies: Copies) -> Iterator[str]:
    """What was copied from one module, under a heading."""
    if TEMPLATE in module.name:
        heading = module.summary
    else:
        heading = f"From {module.name.replace('.', '/')}.py"
    if definitions := copies.of(module):
        yield f"# ---- {heading}"
        yield from definitions.values()


def _check_is_all_ours(settings: Settings) -> None:
    for setting, value in settings.params().items():
        if callable(value):
            name = getattr(getattr(value, "func", value), "__name__", type(value).__name__)
            raise ValueError(
                f"this model cannot be exported, since its {setting} is your own code ({name}); "
                f"train it with a built-in {setting}, or ship the package with the model's file"
            )


def _needs(predictor: Predictor) -> Needs:
    """The same steps as the library takes with these settings."""
    settings = predictor.learned.settings
    analysis, weighting = settings.analysis, settings.counted_as
    by_character = analysis.by_character
    has_binary_tf = settings.has_idf and settings.tfidf.binary_tf
    has_pairs = analysis.ngram_range[1] > 1
    return Needs(
        lowering=analysis.lowercase and bool(analysis.strip_accents or not analysis.is_unicode),
        respelling=bool(analysis.strip_accents) and analysis.is_respelled,
        no_accents=analysis.strip_accents == "unicode",
        only_ascii=analysis.strip_accents == "ascii",
        characters=analysis.analyzer == "char",
        characters_in_words=analysis.analyzer == "char_wb",
        pattern=analysis.token_pattern is not None,
        by_character=by_character and analysis.is_unicode,
        first_tokenizer=analysis.tokenizer_version == 1,
        stop_words=bool(analysis.stop_words),
        ngrams=has_pairs or (by_character and analysis.is_unicode),
        boundaries=has_pairs and analysis.boundaries,
        subwords=analysis.subwords,
        korean_letters=analysis.tokenizer_version >= 3,
        bag=weighting in ("count", "tfidf") and not has_binary_tf,
        set=weighting == "binary" or has_binary_tf,
        normalized_set=weighting == "normalized",
        sublinear_bag=weighting == "sublinear",
        tfidf=settings.has_idf,
        more_than_punctuation=by_character,
        prior_alone=predictor.log_priors is not None,
        damping=bool(predictor.damping),
    )


def _values(predictor: Predictor) -> dict[str, str]:
    """The source of each of the model's values, by its name in `template/model.py`."""
    learned, labels, sparse = predictor.learned, predictor.labels, SparseTable(predictor)
    analysis, tfidf, table = learned.settings.analysis, learned.settings.tfidf, sparse.table
    values = {
        "Label": type(labels[0]).__name__,
        "LABELS": listed(labels),
        "LOWERCASE": literal(analysis.lowercase),
        "PUNCTUATION": literal(analysis.punctuation),
        "TOKEN_PATTERN": literal(analysis.token_pattern),
        "STOP_WORDS": listed(analysis.stop_words or (), "{}"),
        "SHORTEST_NGRAM": literal(analysis.ngram_range[0]),
        "LONGEST_NGRAM": literal(analysis.ngram_range[1]),
        "SUBLINEAR_TF": literal(tfidf.sublinear_tf),
        "NORM": literal(tfidf.norm),
        "BIASES": listed(table.biases[label] for label in labels),
        "DEFAULT_WEIGHTS": listed(sparse.defaults),
        "DAMPING": literal(predictor.damping),
        "IDF": pages(learned.idf or {}),
        "TABLE": pages(sparse.lines()),
    }
    if predictor.log_priors is not None:
        values["LOG_PRIORS"] = listed(predictor.log_priors[label] for label in labels)
    if isinstance(table, StackedTable):
        values["WITHOUT_EVIDENCE"] = listed(table.without_evidence)
    if learned.tagger:
        values["THRESHOLD"] = literal(learned.threshold)
    return values
