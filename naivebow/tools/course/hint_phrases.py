"""What the hints and the working say, in each language."""

from __future__ import annotations

RULES = {
    "vocabulary": ("take every token of every document, once, in sorted order.", "取出每篇文档里的每个词，去掉重复，再排序。"),
    "set_of_words": ("a token that occurs gets 1, however often it occurs.", "出现过的词记为 1，不管出现几次。"),
    "bag_of_words": ("each token gets the number of times that it occurs.", "每个词记下它出现的次数。"),
    "idf": ("add 1 to both numbers, divide, take the natural logarithm, and add 1.", "文档数和 df 各加 1，相除，取自然对数，再加 1。"),
    "unit": ("divide each value by the vector's length.", "每个分量除以向量的长度。"),
    "prior": ("the prior is the label's share of the documents.", "先验概率就是该标签的文档所占的比例。"),
    "likelihood": ("the word gets alpha more sightings, and so does every other word.", "词表里每个词的次数都加 alpha，所以分子加 alpha，分母加 alpha 乘词表大小。"),
    "likelihoods": ("each term's count plus 1, over the class's words plus 1 for each term.", "每个词的次数加 1，除以“该类总词数加词表大小”。"),
    "bernoulli": ("multiply one factor for each term, present or absent. Both outcomes get alpha.", "每个词不论出没出现都乘一个因子；“出现”和“不出现”的次数各加 alpha。"),
    "book_estimator": ("the count gets alpha, and the total gets it twice.", "次数加一个 alpha，总词数加两个 alpha。"),
    "log_score": ("add the log of the prior, and the log of a word's likelihood for each time that it occurs.", "先验概率取对数；每个词每出现一次，再加上它的条件概率的对数。"),
    "posteriors": ("subtract the best log, undo the logs, and divide by the sum.", "先减去最大的对数，再取 exp，最后除以总和。"),
    "classify": ("each class has the log of its prior, plus the log of each known token's likelihood.", "每个类别的得分是先验概率的对数，加上每个已知词的条件概率的对数。"),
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
    "gave None": ("It gave None, where {} is wanted. Note that `sort`, `append` and `update` give None.", "它返回了 None，而这里需要{}。注意 sort、append 和 update 的返回值都是 None。"),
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
