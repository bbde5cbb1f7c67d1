"""Three tiny corpora from the textbooks, small enough to work through on paper.

>>> CHINA.texts[0], CHINA.labels[0]
('Chinese Beijing Chinese', 'yes')
>>> CHINA.bags().of("chinese", "yes"), CHINA.sets().of("chinese", "yes")
(5, 3)
"""

from typing import NamedTuple

from naivebow.bayes.counts import Counts, Label
from naivebow.bow.tokenization import tokenize
from naivebow.bow.vectors import bag_of_words, set_of_words


class Corpus(NamedTuple):
    """Texts and their labels: `model.fit(*corpus)` learns them."""

    texts: tuple[str, ...]
    labels: tuple[Label, ...]

    def bags(self) -> Counts:
        """Count each text as a bag of words."""
        return Counts([bag_of_words(tokenize(text)) for text in self.texts], self.labels)

    def sets(self) -> Counts:
        """Count each text as a set of words."""
        return Counts([set_of_words(tokenize(text)) for text in self.texts], self.labels)


# From scikit-learn's user guide, on feature extraction.
DOCUMENTS = (
    "This is the first document.",
    "This is the second second document.",
    "And the third one.",
    "Is this the first document?",
)

# Is it about China? From Manning, Raghavan and Schütze, Introduction to Information
# Retrieval, chapter 13.
CHINA = Corpus(
    ("Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao", "Tokyo Japan Chinese"),
    ("yes", "yes", "yes", "no"),
)
CHINA_TEST = "Chinese Chinese Chinese Tokyo Japan"

# 1 is abusive. From Harrington, Machine Learning in Action (机器学习实战), chapter 4.
POSTS = Corpus(
    (
        "my dog has flea problems help please",
        "maybe not take him to dog park stupid",
        "my dalmation is so cute I love him",
        "stop posting stupid worthless garbage",
        "mr licks ate my steak how to stop him",
        "quit buying worthless dog food stupid",
    ),
    (0, 1, 0, 1, 0, 1),
)
