"""What the playground says, in each language."""

from __future__ import annotations

from ..render.phrases import PHRASES, Say, phrasebook

PLAYGROUND = {
    "title": ("naivebow playground", "naivebow 练习场"),
    "other language": ("中文", "English"),
    "examples": ("Texts to learn from, one on each line, as label: text", "训练文本，每行一条，写成“标签: 文本”"),
    "query": ("A text to classify", "要分类的文本"),
    "alpha": ("Smoothing, alpha", "平滑参数 alpha"),
    "first examples": (
        "yes: Chinese Beijing Chinese\nyes: Chinese Chinese Shanghai\nyes: Chinese Macao\nno: Tokyo Japan Chinese",
        "是: 中国 北京 中国\n是: 中国 中国 上海\n是: 中国 澳门\n否: 东京 日本 中国",
    ),
    "first query": ("Chinese Chinese Chinese Tokyo Japan", "中国 中国 中国 东京 日本"),
    "spaces": ("Words are what stands between spaces", "已经用空格分好词"),
    "probabilities": ("Probabilities", "概率"),
    "probability": ("probability", "概率"),
    "evidence": ("Each word's evidence", "每个词的证据"),
    "vocabulary": ("Vocabulary and counts", "词表与计数"),
    "vectors": ("Vectors", "向量"),
    "arithmetic": ("The arithmetic", "演算过程"),
    "source": ("The lesson that runs", "正在运行的课程源码"),
    "no source": ("This copy of naivebow has no source files.", "这份 naivebow 不带源码。"),
    "no examples": ("Type a few texts to learn from, such as: spam: win a prize", "请输入几条训练文本，例如：好评: 很好吃"),
    "no label": ("Line {} has no label. Write it as label: text", "第 {} 行没有标签。请写成“标签: 文本”"),
    "too many": ("The playground takes up to {} texts. For more, use naivebow train.", "练习场最多接受 {} 条文本。更多的数据请用 naivebow train。"),
    "one class": ("There is only one class, so every text gets it. Add a text with another label.", "只有一个类别，所以任何文本都会归入它。请再加一条别的标签的文本。"),
    "no query": ("Type a text to classify.", "请输入要分类的文本。"),
    "alpha 0": ("With alpha = 0 there is no smoothing: one word that a class has not seen rules it out.", "alpha = 0 就是不做平滑：只要有一个词在某类里没见过，这个类别就被排除了。"),
    "unknown": ("None of these words was learned, so they are no evidence.", "这些词都没有学过，不能作为证据。"),
    "refused": ("That cannot be worked out: {}", "无法计算：{}"),
    "too long": ("That is too much text for the playground. Make it shorter.", "文本太长了，请改短一些。"),
    "no server": ("The playground has stopped. Start it again, and reload this page.", "练习场已经停止。请重新启动，再刷新本页。"),
}  # fmt: skip


def playground_phrasebook(lang: str) -> Say:
    """The `phrasebook` of the above, and of the tables' own phrases."""
    return phrasebook(lang, {**PHRASES, **PLAYGROUND})
