"""The words of the tables and of the hand calculation, in each language."""

from collections.abc import Mapping
from typing import Callable

LANGUAGES = ("en", "zh")

Say = Callable[..., str]  # From a phrase's key and its values to the phrase.

PHRASES = {
    # Steps
    "terms": ("Terms", "分词"),
    "tfidf": ("TF-IDF", "TF-IDF"),
    "counts": ("Counts", "计数"),
    "priors": ("Priors", "先验概率"),
    "factors": ("Factors", "条件概率"),
    "scores": ("Scores", "得分"),
    "svm": ("SVM weights", "SVM 权重"),
    "stacking": ("Stacking", "堆叠"),
    "calibration": ("Calibration", "校准"),
    "posterior": ("Posterior", "后验概率"),
    "verdict": ("Verdict", "结论"),
    # Names in tables, plots and formulas
    "term": ("term", "词"),
    "class": ("class", "类别"),
    "document": ("document", "文档"),
    "documents": ("documents N", "文档数 N"),
    "total": ("terms T", "总词数 T"),
    "prior": ("prior", "先验概率"),
    "start": ("constant", "常数因子"),
    "score": ("score", "得分"),
    "svm of": ("svm", "SVM 得分"),
    "combined": ("combined", "组合得分"),
    "text": ("text", "文本"),
    "not": ("not {}", "非 {}"),
    "absent group": ("t, for {} terms with n = {}", "t，n = {1} 的词共 {0} 个"),
    "rest": ("({:,} more)", "（其余 {:,} 项）"),
    "sum": ("the sum of all", "各类之和"),
    "length": ("length", "长度"),
    "bias": ("(bias)", "（偏置）"),
    "log-odds": ("= log-odds", "= 对数几率"),
    "tag bias": ("(bias - threshold)", "（偏置 - 阈值）"),
    "tag lead": ("= score - threshold", "= 得分 - 阈值"),
    "accuracy": ("accuracy", "准确率"),
    "learned": ("documents learned", "训练文档数"),
    "variant": ("variant", "模型"),
    "weighting": ("weighting", "权重"),
    # Sentences
    "known": ("Known: {}", "已知的词：{}"),
    "none known": ("No term is known.", "没有一个词在词表里。"),
    "ignored": ("Never seen, so ignored: {}", "不在词表里，忽略：{}"),
    "also ignored": ("never seen, so ignored: {}", "不在词表里，忽略：{}"),
    "size": ("V = {} different terms", "词表大小 V = {}"),
    "sizes": ("V = {} different terms; alpha = {}", "词表大小 V = {}，平滑参数 alpha = {}"),
    "corpus": ("There are {} documents.", "共有 {} 篇文档。"),
    "svm score": (
        "Add up each term's w times its x, and then add the bias.",
        "把每个词的 w 与 x 的乘积加起来，再加上偏置。",
    ),
    "stacked": (
        "Each combined score is a * (the log score without its prior) + b * svm + p * ln P(c).",
        "组合得分 = a × 不含先验的对数得分 + b × SVM 得分 + p × ln P(c)。",
    ),
    "calibrated by": (
        "Each combined score is a * (the log score without its prior) + p * ln P(c).",
        "组合得分 = a × 不含先验的对数得分 + p × ln P(c)。",
    ),
    "prior alone": (
        "No word is known, so each combined score is the log of the prior.",
        "没有一个已知的词，所以组合得分就是先验概率的对数。",
    ),
    "no prior": ("This variant uses no prior.", "这种模型不使用先验概率。"),
    "absence": ("¬t means that the text lacks the term t.", "¬t 表示文本里没有 t 这个词。"),
    "more terms": ("({} more are not shown.)", "（其余 {} 项从略。）"),
    "more classes": (
        "({} classes with lower scores are not shown.)",
        "（得分较低的 {} 个类别从略。）",
    ),
    "some documents": (
        "(Shown: {} of {:,} documents, {} of {:,} terms.)",
        "（{1:,} 篇文档中列出 {0} 篇，{3:,} 个词中列出 {2} 个。）",
    ),
    "some terms": (
        "(Shown: {} of {:,} terms, {} of {:,} classes.)",
        "（{1:,} 个词中列出 {0} 个，{3:,} 个类别中列出 {2} 个。）",
    ),
    "winner": ("The text is classified as {}.", "判为 {}。"),
    "tie": ("A tie, so the first class wins: {}.", "得分相同，取排在最前的类别：{}。"),
    "impossible": (
        "There is none: one zero decides each product. This is the reason for smoothing.",
        "无法判断：每个连乘式都被其中的一个 0 左右了。这正是需要平滑的原因。",
    ),
    "rather": ("{} (P = {:.4f}), rather than {}", "判为 {}（P = {:.4f}），而不是 {}"),
    "tagged": ("tagged {} (score {:.3f}, threshold {:.3f})", "标为 {}（得分 {:.3f}，阈值 {:.3f}）"),
    "not tagged": (
        "not tagged {} (score {:.3f}, threshold {:.3f})",
        "不标为 {}（得分 {:.3f}，阈值 {:.3f}）",
    ),
    "only": ("{} (P = {:.4f}), the only class", "判为 {}（P = {:.4f}），这是唯一的类别"),
}


def phrasebook(lang: str, phrases: Mapping[str, tuple[str, str]] = PHRASES) -> Say:
    """The function that gives a phrase in this language, filled in.

    >>> phrasebook("zh")("winner", "yes")
    '判为 yes。'
    """
    if lang not in LANGUAGES:
        raise ValueError(f"lang must be one of 'en', 'zh'; got {lang!r}")
    return lambda key, *values: phrases[key][LANGUAGES.index(lang)].format(*values)
