"""The names that people give to a column of texts, and to a column of labels."""

import re

TEXT = frozenset(
    """text texts review message sentence comment content body document tweet question sms email
    post utterance description headline patterns
    文本 内容 评论 正文 句子 短信 消息 问题""".split()
)
LABEL = frozenset(
    """label labels category class target sentiment tag topic intent polarity
    标签 类别 分类 情感 类型""".split()
)
TAGS = frozenset("tags labels topics categories classes genres keywords intents cats 标签".split())
LABEL_OR_TAGS = LABEL | TAGS
SECOND_TEXT = frozenset("subject title summary 标题 主题".split())
INDEX = frozenset(["", "id", "index", "idx", "no", "no.", "#", "unnamed: 0", "序号", "编号"])


def plain(name: str) -> str:
    """A name without its letter case and the spaces round it."""
    return name.strip().casefold()


def is_usual(name: str) -> bool:
    """Whether this is a usual name for texts or for labels.

    >>> is_usual(" Review"), is_usual("v2")
    (True, False)
    """
    return plain(name) in TEXT or plain(name) in LABEL


def contains(name: str, usual: frozenset[str]) -> bool:
    """Whether a short name has a usual one in it.

    >>> contains("reviewText", TEXT), contains("评论内容", TEXT), contains("text me a joke", TEXT)
    (True, True, False)
    """
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[^\W_]+", name)
    parts = words if name.isascii() else [name[i : i + 2] for i in range(len(name))]
    short = len(words) <= 3 if name.isascii() else len(name) <= 6
    return short and INDEX.isdisjoint(map(plain, words)) and not usual.isdisjoint(map(plain, parts))
