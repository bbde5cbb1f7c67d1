"""The words of the hand calculation, in each language."""

LANGUAGES = ("en", "zh")

PHRASES = {
    # Steps
    "terms": ("Terms", "分词"),
    "tfidf": ("TF-IDF", "TF-IDF"),
    "counts": ("Counts", "计数"),
    "priors": ("Priors", "先验概率"),
    "factors": ("Factors", "条件概率"),
    "scores": ("Scores", "得分"),
    "calibration": ("Calibration", "校准"),
    "posterior": ("Posterior", "后验概率"),
    "verdict": ("Verdict", "结论"),
    # Names in tables and formulas
    "term": ("term", "词"),
    "class": ("class", "类别"),
    "documents": ("documents N", "文档数 N"),
    "total": ("terms T", "总词数 T"),
    "start": ("start", "初值"),
    "score": ("score", "得分"),
    "calibrated": ("calibrated", "校准得分"),
    "text": ("text", "文本"),
    "not": ("not {label}", "非 {label}"),
    "absent": ("no {terms}", "不含 {terms}"),
    "absent group": ("no t, for {terms} terms with n = {n}", "不含 t，n = {n} 的词共 {terms} 个"),
    "rest": ("{count} more", "其余 {count} 项"),
    "sum": ("the sum of all", "各类之和"),
    "length": ("length", "长度"),
    # Sentences
    "known": ("Known: {terms}", "已知的词：{terms}"),
    "none known": ("No term is known.", "没有一个词在词表里。"),
    "ignored": ("Never seen, so ignored: {terms}", "不在词表里，忽略：{terms}"),
    "sizes": (
        "V = {V} different terms; alpha = {alpha}",
        "词表大小 V = {V}，平滑参数 alpha = {alpha}",
    ),
    "corpus": ("There are {documents} documents.", "共有 {documents} 篇文档。"),
    "no prior": ("This variant uses no prior.", "这种模型不使用先验概率。"),
    "more terms": ("({count} more are not shown.)", "（其余 {count} 项从略。）"),
    "more classes": (
        "({count} classes with lower scores are not shown.)",
        "（得分较低的 {count} 个类别从略。）",
    ),
    "winner": ("The text is classified as {label}.", "判为 {label}。"),
    "tie": ("A tie, so the first class wins: {label}.", "得分相同，取排在最前的类别：{label}。"),
    # The demo
    "demo china": (
        "Is a document about China? Four to learn from:",
        "一篇文档是否与中国有关？训练集如下：",
    ),
    "demo classify": ('Classify "{text}":', "给“{text}”分类："),
    "demo variants": (
        "The variants disagree on this document:",
        "对这篇文档，各种模型的结论并不一致：",
    ),
    "demo posts": (
        "The set-of-words model of Machine Learning in Action, on its six posts (1 is abusive).",
        "《机器学习实战》的词集模型，用书中的六条留言训练（1 表示侮辱性言论）。",
    ),
}
