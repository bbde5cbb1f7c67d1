"""Two recipes of the manual: starting from keywords, and learning "out_of_scope" as a label."""

import random
import re
import warnings
from statistics import fmean

import common
from common import load, print_header, print_row

from naivebow import tune

SEEDS = 0, 1, 2
POOL, LABELLED = 4000, 100
INTENTS, THRESHOLD, OUT_OF_SCOPE = 15, 0.8, "out_of_scope"
# These were written once, from the labels' names. Elsewhere a label's name is its only keywords.
KEYWORDS = {
    "thucnews": {
        "education": "考试 招生 学校",
        "entertainment": "演员 电视剧 歌手",
        "finance": "基金 银行 理财",
        "game": "游戏 玩家 网游",
        "politics": "总统 总理 选举",
        "realty": "房价 楼盘 户型",
        "science": "手机 电脑 数码",
        "society": "男子 警方 被判",
        "sports": "比赛 冠军 球员",
        "stocks": "股市 大盘 股票",
    }
}


def from_keywords(name, train, test, seed):
    """The accuracy from keywords alone, from keywords and a pool, and from labels and that pool."""
    rows = random.Random(seed).sample(list(zip(*train)), POOL + LABELLED)
    pool, few = [text for text, _ in rows[:POOL]], list(zip(*rows[POOL:]))
    keywords = KEYWORDS.get(name) or {c: re.sub(r"[._-]", " ", c) for c in set(train[1])}
    written = list(keywords.values()), list(keywords)
    models = tune(*written), tune(*written, unlabelled=pool), tune(*few, unlabelled=pool)
    return [model.score(*test) for model in models]


def keywords_table(folder):
    print_header("corpus", "keywords alone", "keywords and a pool", f"{LABELLED} labels and a pool")
    for name in "thucnews", "banking77", "20news":
        train, test = load(folder, name, "train"), load(folder, name, "test")
        draws = [from_keywords(name, train, test, seed) for seed in SEEDS]
        print_row(name, *(f"{100 * fmean(column):.1f}" for column in zip(*draws)))


def bots(train, test, seed):
    """For a bot without the label and with it: the shares right in scope, and answered outside."""
    rng, intents = random.Random(seed), sorted(set(train[1]))
    ours = set(rng.sample(intents, INTENTS))
    rows = [row for row in zip(*train) if row[1] in ours]
    others = rng.sample([text for text, label in zip(*train) if label not in ours], LABELLED)
    figures = []
    for learned in rows, rows + [(text, OUT_OF_SCOPE) for text in others]:
        model = tune(*zip(*learned))
        answers = [(model.classify(text, THRESHOLD).label, label) for text, label in zip(*test)]
        right = fmean(answer == label for answer, label in answers if label in ours)
        answered = fmean(answer in ours for answer, label in answers if label not in ours)
        figures.append((right, answered))
    return figures


def scope_table(folder):
    train, test = load(folder, "banking77", "train"), load(folder, "banking77", "test")
    draws = [bots(train, test, seed) for seed in SEEDS]
    print_header("the bot has learned", "right, in scope", "answered, out of scope")
    titles = f"{INTENTS} intents", f"those, and {LABELLED} questions as `{OUT_OF_SCOPE}`"
    for title, figures in zip(titles, zip(*draws)):
        print_row(title, *(f"{100 * fmean(column):.1f}" for column in zip(*figures)))


def main():
    folder = common.arguments(__doc__).parse_args().corpora
    warnings.simplefilter("ignore")  # Small classes are the point here.
    common.print_versions()
    keywords_table(folder)
    print()
    scope_table(folder)


if __name__ == "__main__":
    main()
