"""Check the tags of texts that have several, or none."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain

from naivebow.bayes.counts import Label
from naivebow.engine import checks
from naivebow.engine.learned import Learned

TAG_METRICS = "micro_f1", "macro_f1"


def checked_examples(
    texts: object, tag_lists: object, like: Label = None
) -> tuple[list[str], list[set[Label]]]:
    """Read all the texts, and make a set of each one's tags. `like` is one of the model's."""
    checks.can_be_paired(texts, tag_lists, "tags")
    all_texts = list(chain.from_iterable(checks.chunks(texts)))
    lists = []
    for position, own in enumerate(checks.iterate(tag_lists, "tag_lists")):
        lists.append(_checked_tags(own, f"tag_lists[{position}]", like))
        like = next(iter(lists[-1]), like)
    if not all_texts or len(all_texts) != len(lists):
        raise ValueError(
            f"got {len(all_texts)} texts and {len(lists)} lists of tags; pass at least one text, "
            "and a list for each, which may be empty"
        )
    if are_marks(set(map(len, lists)), set().union(*lists)):
        raise ValueError("tag_lists is a table of 0 and 1; list the names of each text's tags")
    return all_texts, [set(own) for own in lists]


def are_marks(lengths: set[int], tags: Iterable[Label]) -> bool:
    """Whether lists of these lengths, with these tags, are rather rows with a 0 or 1 for each tag.

    >>> are_marks({2}, [0, 1]), are_marks({1, 2}, [0, 1])
    (True, False)
    """
    values = {str(tag).lower().removesuffix(".0") for tag in tags}
    return len(lengths) == 1 and min(lengths) > 1 and values in ({"0", "1"}, {"false", "true"})


def _checked_tags(tags: object, name: str, like: Label) -> list[Label]:
    if isinstance(tags, (str, bytes, Mapping)) or not isinstance(tags, Iterable):
        raise checks.InputTypeError(
            f"{name} is {tags!r:.60} ({type(tags).__name__}); give each text a list of tags, "
            "such as ['billing'], or [] for none"
        )
    try:
        return checks.labels(list(tags), like, whose="the other tags are like")
    except checks.InputTypeError as error:
        raise checks.InputTypeError(f"in {name}, {error}") from None


def threshold_of(learned: Learned) -> float:
    """The score that a tag must pass."""
    assert learned.tagger is not None
    return float(learned.tagger["threshold"])
