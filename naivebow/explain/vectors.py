"""From texts to vectors, shown as a table."""

from collections.abc import Iterable

from naivebow.engine import checks
from naivebow.engine.learning import learn
from naivebow.engine.settings import DEFAULTS, settings_of
from naivebow.render.matrices import MAX_DOCUMENTS, document_table
from naivebow.render.table import Table


def show_vectors(
    texts: Iterable[str], weighting: str = "count", *, lang: str = "en", **settings: object
) -> Table:
    """A row for each text and a column for each term. `settings` are a `TextClassifier`'s.

    >>> show_vectors(["warm tea, tea", "cold tea"])
    (document)  cold  tea  warm
    1              0    2     1
    2              1    1     0
    """
    checks.known_settings(settings, DEFAULTS)
    checked = settings_of({**settings, "weighting": weighting})
    analyze = checked.analyzer()
    documents = [analyze(text) for chunk in checks.chunks(texts) for text in chunk]
    learned = learn([(documents, [0] * len(documents))], list, checked)
    columns = checked.pruning.vocabulary or sorted(learned.kept().vocabulary)
    rows = list(map(learned.vectorizer(), documents[:MAX_DOCUMENTS]))
    return document_table(rows, columns, len(documents), lang)
