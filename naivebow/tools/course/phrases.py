"""What the course says, in each language."""

import os
from functools import cache

import naivebow
from naivebow.render.phrases import PHRASES, Say, phrasebook

CHAPTERS = {
    "vocabulary": ("2-the-vocabulary", "2-词表"),
    "vectors": ("3-sets-and-bags-of-words", "3-词集模型与词袋模型"),
    "tfidf": ("4-tf-idf", "4-tf-idf"),
    "bayes": ("6-the-classifier", "6-分类器"),
    "smoothing": ("7-smoothing", "7-平滑"),
    "bernoulli": ("8-the-bernoulli-model", "8-伯努利模型"),
    "book": ("9-the-two-models-of-machine-learning-in-action", "9-机器学习实战的两个模型"),
    "logs": ("10-logarithms", "10-取对数"),
}
TASKS = {
    "vocabulary": ("`documents` is a list of token lists. Return a sorted list of the different tokens.", "`documents` 里每一项是一篇文档的词列表。返回所有不同的词，排好序，放在列表里。"),
    "set_of_words": ("Return a dict that maps each token that occurs to 1.", "词集模型：返回一个字典，把出现过的每个词映射为 1。"),
    "bag_of_words": ("Return a dict that maps each token to how often it occurs.", "词袋模型：返回一个字典，把每个词映射为它出现的次数。"),
    "idf": ("A term is in `df` of the `document_count` documents. Return its smoothed idf.", "共有 `document_count` 篇文档，其中 `df` 篇含有某个词。返回这个词平滑后的 idf。"),
    "unit": ("`vector` is a dict from term to number. Return it scaled to length 1.", "`vector` 是从词到数的字典。把它归一化为长度 1，并返回结果。"),
    "prior": ("`labels` has the label of each training document. Return the prior P(label).", "`labels` 是各篇训练文档的标签。返回先验概率 P(label)。"),
    "likelihood": ("A class has `total` words, and `n` of them are the term t. Return the multinomial P(t|c), smoothed with the pseudo-count `alpha`.", "多项式模型：某类共有 `total` 个词，其中 t 出现 `n` 次。用伪计数 `alpha` 做平滑，返回 P(t|c)。"),
    "likelihoods": ("`documents` has the token lists of one class. Return a dict that maps each term of the vocabulary to its multinomial P(t|c), with alpha = 1.", "多项式模型：`documents` 是某一类各篇文档的词列表。返回一个字典，给出词表里每个词的 P(t|c)，alpha 取 1。"),
    "bernoulli": ("A class has `document_count` documents. `containing` maps each term of the vocabulary to how many of them contain it. A new text has just the `present` terms. Return its Bernoulli likelihood P(d|c), smoothed with `alpha`.", "伯努利模型：某类有 `document_count` 篇文档，`containing` 给出词表里每个词出现在其中几篇里。新文本里只有 `present` 这些词。用 `alpha` 做平滑，返回它的似然 P(d|c)。"),
    "book_estimator": ("A class has `total` words, and `n` of them are the term t. Return the factor of Machine Learning in Action, for any `alpha`.", "某类共有 `total` 个词，其中 t 出现 `n` 次。返回《机器学习实战》里的因子，并推广到任意的 `alpha`。"),
    "log_score": ("`likelihoods` maps each term to P(t|c). Return ln score(c) for the bag of words. It must not underflow on a long text.", "`likelihoods` 给出每个词的 P(t|c)。对词袋 `bag`，返回该类得分的自然对数。文本很长时也不能下溢。"),
    "posteriors": ("Return the list of the posteriors, from the list of the log scores. This is the softmax. It must work for scores such as -9000.", "由对数得分的列表，返回后验概率的列表，即 softmax。得分小到 -9000 时也要算对。"),
    "classify": ("Train a multinomial model with alpha = 1 on the token lists and their labels. Return the label of `tokens`. Skip tokens that are not in the vocabulary; if none is left, the prior decides. The text may be long, so add logarithms.", "用这些词列表和标签训练多项式模型（alpha 取 1），返回 `tokens` 的类别。跳过词表以外的词；如果一个词都不剩，就由先验概率决定。文本可能很长，所以要用对数相加。"),
}  # fmt: skip
MISTAKES = {
    "repeats kept": ("a vocabulary lists each term once.", "词表里有重复：每个词只列一次。"),
    "not sorted": ("the terms are right, but must come as a sorted list.", "没有排序：词是对的，但要返回排好序的列表。"),
    "a bag": ("a set of words records whether a term occurs, not how often.", "写成了词袋：词集模型只记有没有出现，不记次数。"),
    "a set": ("in a bag of words, each repeat counts.", "写成了词集：词袋模型里，每出现一次都要算。"),
    "shares": ("a bag holds raw counts; scaling comes later.", "写成了比例：词袋里是出现的次数，归一化是后面的事。"),
    "log10": ("the formula has the natural logarithm, math.log.", "用了 log10：公式里是自然对数 math.log。"),
    "log2": ("the formula has the natural logarithm, math.log.", "用了 log2：公式里是自然对数 math.log。"),
    "idf not smoothed": ("add 1 both to df and to the documents.", "idf 没有平滑：df 和文档数都要加 1。"),
    "idf half smoothed": ("the imagined document adds 1 to the numerator too.", "idf 只平滑了分母：分子的文档数也要加 1。"),
    "no + 1": ("add 1 after the logarithm, so that no term vanishes.", "漏了最后的 + 1：有了它，哪个词的权重都不会变成 0。"),
    "textbook idf": ("textbooks differ. This one adds 1 to both numbers, and 1 after the ln.", "写成了别的教科书里的 idf：这里文档数和 df 各加 1，取自然对数，再加 1。"),
    "sum for length": ("the length is the root of the sum of the squares.", "把各分量之和当成了长度：长度是平方和的平方根。"),
    "no root": ("take the square root of the sum of the squares.", "忘了开方：长度是平方和的平方根。"),
    "equal priors": ("the prior is the class's share of the documents.", "各类先验取成了相等：先验是该类文档所占的比例。"),
    "a count": ("divide the label's count by the number of documents.", "只数了次数：还要除以文档总数。"),
    "smoothed prior": ("some books do smooth it, but here it is the plain share.", "先验做了平滑：有的书确实这么做，这里只取比例。"),
    "alpha ignored": ("this is right only for alpha = 1.", "没有用到 alpha：只有 alpha = 1 时才对。"),
    "not smoothed": ("nothing is added to the counts, so an unseen word makes the score 0.", "没有平滑：次数上什么都没加，一个没见过的词就会让得分变成 0。"),
    "alpha above only": ("you added alpha to the numerator only. Each outcome gets it, so the denominator needs it too.", "alpha 只加在了分子上：每种结果的次数都加了 alpha，所以分母里加的那一项也要乘 alpha。"),
    "+ 2 for + V": ("that is the book's estimator; all V words get alpha.", "把 + V 写成了 + 2：那是书中的估计方法；V 个词的次数都要加 alpha。"),
    "+ V for + 2": ("each term has two outcomes, present and absent.", "把 + 2 写成了 + V：每个词只有出现和不出现两种结果。"),
    "V forgotten": ("all V words get alpha, so the total grows by alpha * V.", "分母漏了 V：V 个词的次数各加 alpha，总数要加 alpha * V。"),
    "V of the class": ("V is the size of the whole vocabulary, and not of this class's.", "V 只数了本类出现过的词：它应当是整个词表的大小。"),
    "only unseen words smoothed": ("alpha is added to every count, and not only to a count of 0.", "只给没见过的词做了平滑：每个词的次数都要加 alpha。"),
    "smoothed after dividing": ("add alpha to the counts first, and divide afterwards.", "先做除法再平滑：应当先给次数加 alpha，再做除法。"),
    "smoothed twice": ("add alpha once to n, and alpha * V once to the total.", "平滑了两次：n 只加一次 alpha，总数只加一次 alpha * V。"),
    "unseen words skipped": ("a word of the vocabulary counts in every class, also in one that has not seen it.", "跳过了本类没见过的词：只要它在词表里，就要按平滑后的概率计分。"),
    "dividing by documents": ("the multinomial model divides by the class's words.", "拿文档数当了分母：多项式模型的分母是该类的总词数。"),
    "absent words forgotten": ("each absent term contributes the factor 1 - P(t|c).", "漏了没出现的词：文本里没有的每个词，都要乘上 1 - P。"),
    "underflow": ("a tiny number became 0. Stay in logs; subtract the best before exp.", "下溢：太小的数变成了 0。要一直用对数，取 exp 之前先减去最大值。"),
    "overflow": ("subtract the largest log, not the smallest, or exp overflows.", "减去的是最小的对数，取 exp 时会溢出：应当减去最大的。"),
    "prior forgotten": ("a score starts from the class's prior.", "漏了先验概率：得分要从先验概率乘起。"),
    "logs divided": ("divide the scores by their sum, not their logs.", "拿对数做了除法：应当是得分除以得分之和。"),
    "unknown words scored": ("skip words outside the vocabulary; they favour the class with fewer words.", "给词表以外的词打了分：应当跳过，否则会偏向总词数较少的类别。"),
    "no return": ("the function gave None. Return the result.", "没有返回值：函数返回了 None，请用 return 给出结果。"),
    "imported": ("naivebow's own function is not an answer.", "直接用了 naivebow 自带的函数：这不算答案。"),
    "rounded": ("close, but not exact; do not round.", "做了舍入：很接近，但请不要四舍五入。"),
}  # fmt: skip
SENTENCES = {
    "demo china": ("Is a document about China? Four to learn from:", "一篇文档是否与中国有关？训练集如下："),
    "classify": ('Classify "{}":', "给“{}”分类："),
    "demo variants": ("The variants disagree on this document:", "对这篇文档，各种模型的结论并不一致："),
    "demo posts": (
        "The set-of-words model of Machine Learning in Action, on its six posts (1 is abusive).",
        "《机器学习实战》的词集模型，用书中的六条留言训练（1 表示侮辱性言论）。",
    ),
    "starter": ("Fill in each function, then run: python -m naivebow check THIS_FILE", "补全每个函数，然后运行：python -m naivebow check 本文件 --lang zh"),
    "written": ("Fill in {0}, then run: python -m naivebow check {0}", "请补全 {0}，然后运行：python -m naivebow check {0} --lang zh"),
    "ok": ("{}: ok", "{}：正确"),
    "to do": ("{}: not written yet", "{}：还没有写"),
    "waits": ("{}: it calls {}, which is not written yet", "{}：它调用了 {}，而那一题还没有写"),
    "still raises": ("{}: line {} of {} still raises NotImplementedError; put your code in place of that line", "{0}：{2} 的第 {1} 行还留着 raise NotImplementedError，请用你的代码替换这一行"),
    "hidden": ("{}: the starter's blank function replaces yours ({}); delete the blank one", "{}：后面那个还没有写的同名函数覆盖了你的答案（{}），请删掉它"),
    "other name": ("{0}: nothing is written under the name {0}, but there is a function named {1}", "{0}：没有找到写好的 {0}，但有一个名叫 {1} 的函数"),
    "syntax first": ("{}: mend this syntax error first ({})", "{}：请先改正这个语法错误（{}）"),
    "not yours": ("{}: this is naivebow's own function; write yours", "{}：这是 naivebow 自带的函数，请自己写"),
    "not run": ("{}: not run ({})", "{}：没有运行（{}）"),
    "too slow": ("stopped after {:g} s", "{:g} 秒后被中止"),
    "crashed": ("Python exited or crashed", "Python 退出或崩溃了"),
    "given up": ("too many top-level lines never end", "无法结束的顶层语句太多"),
    "at line": ("line {}", "第 {} 行"),
    "in cell": ("cell {}, line {}", "第 {} 个单元格第 {} 行"),
    "note": ("{}: {}", "{}：{}"),
    "unreadable": ("could not be read: {}", "无法读取：{}"),
    "other encoding": ("it is not UTF-8; name its encoding, as in --encoding {}", "不是 UTF-8 编码；请指明编码，例如 --encoding {}"),
    "broken notebook": ("it is not a whole notebook; save it again from Jupyter", "notebook 文件不完整；请在 Jupyter 里重新保存"),
    "broken zip": ("it is a damaged or locked zip file", "压缩包已损坏，或者设了密码"),
    "huge zip": ("it holds too much, or too many zips inside each other; unpack it yourself", "压缩包太大，或者嵌套的层数太多；请先手动解压"),
    "other kind": ("it is not a Python file, a notebook or a zip", "不是 Python 文件、notebook 或 zip 压缩包"),
    "no answers": ("it has no answer to any exercise", "里面没有任何一题的答案"),
    "several files": ("the best answers of {}", "取自这些文件中最好的答案：{}"),
    "not marked": ("Files that have no marks of their own:", "没有单独计分的文件："),
    "feedback written": ("The feedback is in {}", "每份作业的反馈已写入 {}"),
    "no answer": ("no answer", "无结果"),
    "stopped": ("It never returned from this input: {}.", "它在这个输入上没有返回：{}。"),
    "marking": ("marking {} of {}: {}", "正在批改第 {} 份，共 {} 份：{}"),
    "hardest": ("The exercises that most failed:", "没通过的人最多的题："),
    "of files": ("{} of {}", "{} / {}"),
    "commonest mistakes": ("The commonest mistakes:", "最常见的错误："),
    "marks written": ("The marks are in {}", "成绩已写入 {}"),
    "wrong": ("{}: wrong", "{}：错误"),
    "raised": ("{}: {} raised {}.", "{}：{} 抛出了 {}。"),
    "values": ("gave {}; expected {}", "得到 {}，正确结果是 {}"),
    "see": ("See {}", "参见 {}"),
    "passed": ("{} of {} passed", "共 {1} 题，通过 {0} 题"),
    "quiz": ("Quiz {}. Five texts to learn from:", "测验 {}。训练集有五篇文本，已经分好词："),
    "question": (
        'Classify "{}" by multinomial naive Bayes, with alpha = 1. Give each score as a fraction.',
        "用多项式朴素贝叶斯（alpha = 1）给“{}”分类，各类的得分写成分数。",
    ),
    "sport": ("sport goal team ball", "体育 进球 球队 比赛"),
    "food": ("food rice soup tea", "美食 米饭 火锅 绿茶"),
    "travel": ("travel train hotel map", "旅游 火车 酒店 地图"),
    "music": ("music song piano band", "音乐 歌曲 钢琴 乐队"),
}  # fmt: skip
RULES = {
    "vocabulary": ("take every token of every document, once, in sorted order.", "取出每篇文档里的每个词，去掉重复，再排序。"),
    "set_of_words": ("a token that occurs gets 1, however often it occurs.", "出现过的词记为 1，不管出现几次。"),
    "bag_of_words": ("each token gets the number of times that it occurs.", "每个词记下它出现的次数。"),
    "idf": ("add 1 to both numbers, divide, take the natural logarithm, and add 1.", "文档数和 df 各加 1，相除，取自然对数，再加 1。"),
    "unit": ("divide each value by the vector's length.", "每个分量除以向量的长度。"),
    "prior": ("the prior is the label's share of the documents.", "先验概率就是该标签的文档所占的比例。"),
    "likelihood": ("add the pseudo-count alpha to the count of every word, and so alpha * V to the total.", "词表里每个词的次数都加 alpha，所以分子加 alpha，分母加 alpha 乘词表大小。"),
    "likelihoods": ("each term's count plus 1, over the class's words plus 1 for each term.", "每个词的次数加 1，除以“该类总词数加词表大小”。"),
    "bernoulli": ("multiply one factor for each term, present or absent. Both outcomes get alpha.", "每个词不论出没出现都乘一个因子；“出现”和“不出现”的次数各加 alpha。"),
    "book_estimator": ("the count gets alpha, and the total gets it twice.", "次数加一个 alpha，总词数加两个 alpha。"),
    "log_score": ("add the log of the prior, and the log of a word's likelihood for each time that it occurs.", "先验概率取对数；每个词每出现一次，再加上它的条件概率的对数。"),
    "posteriors": ("the softmax: subtract the largest log score, take exp of each, and divide by the sum.", "softmax：先减去最大的对数得分，再取 exp，最后除以总和。"),
    "classify": ("a class's log score is the log of its prior, plus the log of each known token's likelihood.", "每个类别的对数得分是先验概率的对数，加上每个已知词的条件概率的对数。"),
}  # fmt: skip
WORKING = {
    "working": ("The right answer: {}", "正确做法：{}"),
    "all tokens": ("all the tokens: {}", "所有的词：{}"),
    "each once": ("each once: {}", "去掉重复：{}"),
    "sorted": ("sorted: {}", "排序：{}"),
    "occurs": ("{}: its count is {}, so {}", "{} 出现 {} 次，记为 {}"),
    "T and V": ("the class's words: {}; the vocabulary's terms: {}", "该类共有 {} 个词，词表大小是 {}"),
    "is present": ("{} is present, as in {} of {} documents: {}", "文本里有 {0}，{2} 篇文档中有 {1} 篇含有它：{3}"),
    "is absent": ("{} is absent, as in {} of {} documents: {}", "文本里没有 {0}，{2} 篇文档中有 {1} 篇不含它：{3}"),
}  # fmt: skip
HINTS = {
    "hint": ("Hint: {}", "提示：{}"),
    "printed": ("For this input, it printed:", "它在这个输入上打印了："),
    # One edit
    "replace": ("Look at line {0}: with `{2}` in place of `{1}`, it is right on every input.", "请看第 {0} 行：把 `{1}` 改成 `{2}`，所有输入就都算对了。"),
    "delete": ("Look at line {0}: without `{1}`, it is right on every input.", "请看第 {0} 行：去掉 `{1}`，所有输入就都算对了。"),
    "move into": ("Look at line {}: move `{}` into the loop or the `if` beside it, and it is right on every input.", "请看第 {} 行：把 `{}` 移到旁边的循环或 if 里面，所有输入就都算对了。"),
    "move before": ("Look at line {}: move `{}` out, to stand before its loop or its `if`, and it is right on every input.", "请看第 {} 行：把 `{}` 移到所在的循环或 if 之前，所有输入就都算对了。"),
    "move after": ("Look at line {}: `{}` is indented too far. With one level less, it is right on every input.", "请看第 {} 行：`{}` 多缩进了一层。退回一层，所有输入就都算对了。"),
    "move else": ("Look at line {}: `{}` always runs. Under an `else`, it is right on every input.", "请看第 {} 行：`{}` 每次都会执行。把它放到 else 下面，所有输入就都算对了。"),
    # Values
    "your values": ("Compare your own values for this input with the steps below: {}.", "请把你在这个输入上算出的中间结果，与下面的步骤逐一对照：{}。"),
    "times": ("Each result is the right value times {}.", "每个结果都是正确值乘以 {}。"),
    "plus": ("Each result differs from the right value by {}.", "每个结果与正确值都相差 {}。"),
    "logarithm": ("Each result is the natural logarithm of the right value.", "每个结果都是正确值的自然对数。"),
    "exponential": ("Each result is e to the power of the right value, so take its logarithm.", "每个结果都还没取对数，再取一次自然对数就对了。"),
    "their sum": ("Your numbers add up to {}, and should add up to {}.", "各个数之和是 {}，而应当是 {}。"),
    "their length": ("Your vector has the length {}, and should have {}.", "得到的向量长度是 {}，而应当是 {}。"),
    "their least": ("Your smallest number is {}, and should be {}.", "最小的数是 {}，而应当是 {}。"),
    "right elsewhere": ("It is right for {}. See what is different here.", "它在 {} 上是对的，请看这个输入有什么不同。"),
    "in proportion": ("Its numbers are in the right proportion to each other, so look at what you divide by.", "各个数之间的比例是对的，请检查分母。"),
    # Errors and forms
    "cannot be called": ("It cannot be called as {}({}). {}", "函数的参数不对，应当能这样调用：{}({})。{}"),
    "line raised": ("Your line {}{} raised {}.", "第 {} 行{} 报错：{}。"),
    "values there": (" There, {}.", "此时 {}。"),
    "domain": (" A logarithm needs a number above 0, and a square root one that is not negative.", "只有正数才能取对数，负数不能开平方。"),
    "undivided": ("{} has the right numerator and denominator; divide them, and return the number.", "{} 的分子和分母都对了，请返回它们的商。"),
    "gave None": ("It gave None, where {} is wanted.", "它返回了 None，而这里需要{}。"),
    "gives None": (" Note that `{}` gives None.", "注意 `{}` 的返回值是 None。"),
    "wrong type": ("Its result has the type {}, where {} is wanted.", "返回值的类型是 {}，而这里需要{}。"),
    "a dict": ("a dict from term to number", "一个字典，键是词，值是数"),
    "a list": ("a list", "一个列表"),
    "a label": ("one of the labels", "一个标签"),
    "a number": ("a number", "一个数"),
    "wrong length": ("Its list has the length {}, and there are {} scores.", "返回的列表有 {} 项，而得分有 {} 个。"),
    "lacks": ("Its result lacks {}.", "结果里少了 {}。"),
    "has extra": ("Its result should not hold {}.", "结果里多了 {}。"),
    "not a number": ("For {} it has {}, which is not a number.", "{} 对应的值是 {}，这不是一个数。"),
    # Arguments
    "shared": ("`{0}` lives on between calls, and your function changes it. Make a new `{0}` inside the function.", "`{0}` 在多次调用之间是共用的，而你的函数修改了它。请在函数内部新建 `{0}`。"),
    "remembers": ("The same call gave {} and then {}, so something changes between calls.", "同样的调用，第一次得到 {}，第二次得到 {}，说明有变量留着上一次的值。"),
    "ignores": ("Changing {} made no difference to it in {} tries, and each changed the right answer.", "参数 {} 似乎没有用上：换了 {} 次，正确结果每次都变，它的结果却不变。"),
    "builds on": ("It uses your {0}, and your {0} is wrong too. Put that right first.", "它调用了你的 {0}，而 {0} 本身还不对，请先改好那一题。"),
}  # fmt: skip


@cache
def course_phrasebook(lang: str) -> Say:
    """The `phrasebook` of all the above, and of the tables' own phrases."""
    phrases = {**PHRASES, **SENTENCES, **HINTS, **WORKING}
    for name, task in TASKS.items():
        phrases[f"task {name}"], phrases[f"rule {name}"] = task, RULES[name]
    for name, (en, zh) in CHAPTERS.items():
        phrases[f"chapter {name}"] = f"docs/tutorial.md#{en}", f"docs/tutorial.zh.md#{zh}"
    for name, (en, zh) in MISTAKES.items():
        phrases[name] = f"Likely mistake, {name}: {en}", f"可能的错误：{zh}"
    return phrasebook(lang, phrases)


def where_to_read(chapter: str, say: Say) -> list[str]:
    """A line that points to the chapter, if the docs are here. An installed package has none."""
    project = os.path.dirname(naivebow.__path__[0])
    is_here = os.path.isfile(os.path.join(project, chapter.partition("#")[0]))
    return [say("see", chapter)] if is_here else []
