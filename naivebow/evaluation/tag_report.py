"""Judge a tagger. Each tag of each text is one answer, which is given or not."""

from collections import Counter
from typing import Any

from naivebow.bayes.counts import Label
from naivebow.evaluation.class_metrics import ClassMetrics, each_class
from naivebow.render.table import Shown, Table
from naivebow.tagger import TextTagger, answers, checked_examples

FIGURES = {
    "micro_f1": "micro F1",
    "macro_f1": "macro F1",
    "precision": "precision",
    "recall": "recall",
    "precision_at_1": "precision at 1",
}


class TagReport(Shown):
    """Print it, or read its attributes. A share of nothing is 0."""

    def __init__(self) -> None:
        self.documents = 0
        self._right, self._given, self._deserved = (Counter[Label]() for _ in range(3))
        self._firsts: Counter[bool] = Counter()

    def _add(self, deserved: set[Label], given: list[Label], likeliest: Label) -> None:
        self.documents += 1
        self._right.update(deserved.intersection(given))
        self._given.update(given)
        self._deserved.update(deserved)
        if deserved:
            self._firsts[likeliest in deserved] += 1

    @property
    def tags(self) -> dict[Label, ClassMetrics]:
        """Precision, recall and F1 for each tag that was deserved or was given."""
        return {
            tag: ClassMetrics.of(self._right[tag], self._given[tag], self._deserved[tag])
            for tag in sorted(self._given + self._deserved)
        }

    @property
    def _overall(self) -> ClassMetrics:
        tallies = self._right, self._given, self._deserved
        return ClassMetrics.of(*(sum(tally.values()) for tally in tallies))

    @property
    def precision(self) -> float:
        """Of all the tags that were given, the share that were deserved."""
        return self._overall.precision

    @property
    def recall(self) -> float:
        """Of all that were deserved, the share that were given."""
        return self._overall.recall

    @property
    def micro_f1(self) -> float:
        """The F1 of those two, in which a common tag counts more."""
        return self._overall.f1

    @property
    def macro_f1(self) -> float:
        """The mean F1, in which a rare tag counts as much as a common one."""
        each = [metrics.f1 for metrics in self.tags.values()]
        return sum(each) / (len(each) or 1)

    @property
    def precision_at_1(self) -> float:
        """Of the texts that have a tag, the share whose likeliest tag is right."""
        return self._firsts[True] / (sum(self._firsts.values()) or 1)

    def as_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        tags = {tag: metrics._asdict() for tag, metrics in self.tags.items()}
        return {**{name: getattr(self, name) for name in ("documents", *FIGURES)}, "tags": tags}

    def tables(self) -> dict[str, Table]:
        """Each table, under its title."""
        figures = [[title, f"{getattr(self, name):.4f}"] for name, title in FIGURES.items()]
        summary = Table([], [["documents", f"{self.documents:,}"], *figures])
        return {"Summary": summary, "Each tag": each_class("tag", self.tags)}


def evaluate_tags(tagger: TextTagger, texts: object, tag_lists: object) -> TagReport:
    """What `evaluate` does with a tagger."""
    report, (all_texts, tags) = TagReport(), checked_examples(texts, tag_lists, tagger.tags_[0])
    for deserved, (given, scores) in zip(tags, answers(tagger, all_texts)):
        report._add(deserved, given, next(iter(scores)))
    return report
