"""A model as JSON text, and back. docs/model-format.md describes each field."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Mapping
from typing import Any

from naivebow.engine import checks
from naivebow.engine.learned import Learned
from naivebow.engine.old_tokenizer import TOKENIZER_VERSION
from naivebow.engine.settings import DEFAULTS, Settings
from naivebow.engine.variants import VARIANTS
from naivebow.store.fields import checked_learned
from naivebow.store.migration import upgraded_file
from naivebow.store.packing import pack, unpack

FORMAT = "naivebow"
VERSION = 6
FUNCTION = {"function": True}  # Stands for a function or a class, which is never saved.
FUNCTION_SETTINGS = ("analyzer", "preprocessor", "strip_accents", "tokenizer", "variant")
COMPACTED = (None, "exact", "approximate")


def encode(learned: Learned) -> str:
    """Write the one text that stands for this model: keys sorted, no spaces."""
    content = {**_usual_fields(learned), **_optional_fields(learned)}
    if learned.compacted or learned.tuned or learned.tagger:
        pack(content)
    body = _canonical(content)
    _check_halves(body)
    return f'{{"checksum":{zlib.crc32(body)},{body[1:].decode()}\n'


def _usual_fields(learned: Learned) -> dict[str, Any]:
    settings, counts = learned.settings, learned.counts
    return {
        "format": FORMAT,
        "version": VERSION,
        "tokenizer_version": settings.analysis.tokenizer_version,
        "settings": {k: FUNCTION if callable(v) else v for k, v in settings.params().items()},
        "classes": [
            {"label": label, "documents": counts.documents[label], "terms": counts.terms[label]}
            for label in counts.labels
        ],
        "document_frequency": learned.frequencies,
        "idf": learned.idf,
        "tuned": learned.tuned and learned.tuned.as_dict(),
        "tuning": learned.tuning and learned.tuning.as_dict(),
    }


def _optional_fields(learned: Learned) -> dict[str, Any]:
    labels = learned.counts.labels
    fields = {
        "compacted": learned.compacted,
        "tagger": learned.tagger and dict(learned.tagger),
        "columns": learned.columns,
        "stored": {name: [values[c] for c in labels] for name, values in learned.stored.items()},
    }
    return {name: value for name, value in fields.items() if value}


def _canonical(content: object) -> bytes:
    text = json.dumps(
        content, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    )
    return text.encode("utf-8", "backslashreplace")  # A lone surrogate becomes a JSON escape.


def _check_halves(body: bytes) -> None:
    """JSON reads two surrogates that stand side by side as one character, so they would change."""
    if b"\\ud" in body:
        for match in re.finditer(rb"\\\\|(\\ud[89ab]..\\ud[c-f]..)", body):
            if match[1]:
                raise ValueError(
                    f"a label or a term has {match[1].decode()}, the two halves of one character, "
                    "which a file cannot keep apart; join them in your texts and labels first, "
                    "with text.encode('utf-16', 'surrogatepass').decode('utf-16', 'replace')"
                )


def _checksum_as_written(text: str) -> int:
    """The checksum of the text without what `encode` adds last: the first field and a newline."""
    body = memoryview(text.encode("utf-8", "backslashreplace"))[text.find(",") + 1 : -1]
    return zlib.crc32(body, zlib.crc32(b"{"))


def decode(
    text: str, functions: Mapping[str, object], cls: str | None = "TextClassifier"
) -> Learned:
    """Read a model of that class, or of any; or raise a ValueError that says what is wrong."""
    content = _parsed(text)
    found = "TextTagger" if "tagger" in content else "TextClassifier"
    if cls not in (found, None):
        raise ValueError(f"it holds a {found}, not a {cls}; open it with {found}.load")
    try:
        checks.choice(content.get("compacted"), "compacted", COMPACTED)
        if "terms" in content:
            unpack(content)
        settings = _settings(content["settings"], functions, content["tokenizer_version"], found)
        if content["version"] < VERSION:
            content = upgraded_file(content, settings)
        return checked_learned(content, settings)
    except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError(f"a field is missing or has the wrong form ({error})") from None


def _parsed(text: str) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ValueError(f"it is cut short, or is not a model's JSON ({error})") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("it is JSON, but not a naivebow model")
    for field, newest in (("version", VERSION), ("tokenizer_version", TOKENIZER_VERSION)):
        if checks.whole_number(content.get(field), field, 1) > newest:
            found = content[field]
            raise ValueError(f"its {field} is {found}, newer than {newest}; upgrade naivebow")
    checksum = content.pop("checksum", None)
    # A file that is as we wrote it need not be written again, which would double the time.
    if checksum != _checksum_as_written(text) and checksum != zlib.crc32(_canonical(content)):
        raise ValueError("its checksum is wrong: it was edited or damaged; restore or retrain it")
    return content


def _settings(
    saved: dict[str, Any], functions: Mapping[str, object], version: int, cls: str
) -> Settings:
    wanted = [name for name in FUNCTION_SETTINGS if saved[name] == FUNCTION]
    for name in wanted:
        if not callable(functions.get(name)):
            raise ValueError(
                f"it was trained with your own {name}, and code is not saved; "
                f"pass it again in Python: {cls}.load(path, {name}=...)"
            )
    for name in functions.keys() - wanted:
        if name != "variant" or functions[name] is not VARIANTS.get(saved[name]):
            raise ValueError(f"it was not trained with a function as {name}; leave that out")
    if unknown := saved.keys() - DEFAULTS.keys():
        raise ValueError(f"its setting {min(unknown)!r} is unknown; upgrade naivebow")
    # A file that is older than a setting has that setting's default.
    return Settings.checked({**DEFAULTS, **saved, **functions, "tokenizer_version": version})
