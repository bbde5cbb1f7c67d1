"""Open a model file, which says for itself whether it holds a classifier or a tagger."""

from argparse import Namespace
from typing import Union

from naivebow.classifier import TextClassifier, restored
from naivebow.store import model_file, model_format
from naivebow.tagger import TextTagger, holding

Model = Union[TextClassifier, TextTagger]

FOR_ONE_LABEL = "is for a classifier, which gives each text one label"


def load(path: str) -> Model:
    """Either kind."""
    with model_file.blamed_on(path):
        learned = model_format.decode(model_file.read(path, model_file.MAX_BYTES), {}, cls=None)
        model = restored(TextClassifier, learned)
    return holding(TextTagger, model) if learned.tagger else model


def load_classifier(path: str, why_not_a_tagger: str) -> TextClassifier:
    """For a command that does not apply to a tagger."""
    model = load(path)
    if isinstance(model, TextTagger):
        raise ValueError(f"{path} is a tagger, {why_not_a_tagger}")
    return model


def refuse_flags(arguments: Namespace, flags: str, reason: str) -> None:
    """Stop if one of these flags was given."""
    for flag in flags.split():
        value = getattr(arguments, flag[2:].replace("-", "_"))
        if value is not None and value is not False:
            raise ValueError(f"{flag} {reason}")
