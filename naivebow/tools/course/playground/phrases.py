"""What the playground says, in each language."""

from naivebow.render.phrases import PHRASES, Say, phrasebook

PAGE = {
    "title": ("naivebow playground", "naivebow 练习场"),
    "other language": ("中文", "English"),
    "about": ("This program sorts texts into classes. It counts which words come with each label, and then weighs the words of a new text. Change anything, and the answer follows.", "这个程序给文本分类：先数一数每个标签下都出现过哪些词，再根据新文本里的词来判断。随便改，结果会跟着变。"),
    "about the example": (" The first example asks whether a text is about China.", "最初的例子是判断一条外卖评论是好评还是差评。"),
    "examples": ("Texts to learn from", "用来学习的文本"),
    "examples help": ("One on each line, as label: text", "每行一条，写成“标签：文本”"),
    "query": ("A text to classify", "要分类的文本"),
    "first examples": (
        "yes: Chinese Beijing Chinese\nyes: Chinese Chinese Shanghai\nyes: Chinese Macao\nno: Tokyo Japan Chinese",
        "好评：很好吃，送得快\n好评：味道好，分量足\n差评：太难吃了\n差评：送得太慢",
    ),
    "first query": ("Chinese Chinese Chinese Tokyo Japan", "好吃，就是慢"),
    "busy": ("Working…", "正在计算…"),
    "answer": ("The answer", "答案"),
    "evidence": ("The words that decided it", "是哪些词决定的"),
    "arithmetic": ("The arithmetic", "演算过程"),
    "vocabulary": ("All that it has learned", "它学到的全部内容"),
    "vectors": ("Each training text, as numbers", "每条训练文本的向量"),
    "source": ("The code that runs", "正在运行的源码"),
    "alpha": ("Smoothing, alpha", "平滑参数 alpha"),
    "alpha help": ("This much is added to every count, so that an unseen word is not impossible.", "每个计数都加上这么多，免得把没见过的词当成不可能出现。"),
    "variant": ("Model", "模型"),
    "multinomial": ("multinomial: the usual one", "多项式：最常用"),
    "bernoulli": ("Bernoulli: absent words count too", "伯努利：没出现的词也算"),
    "complement": ("complement: for uneven classes", "补集：适合各类数量悬殊"),
    "mlia": ("as in Machine Learning in Action", "《机器学习实战》的算法"),
    "nbsvm": ("NBSVM: learns from its mistakes", "NBSVM：从错误中学习"),
    "weighting": ("A word is worth", "一个词怎么计数"),
    "by count": ("how often it occurs", "出现几次算几次"),
    "by binary": ("1, however often", "只看有没有出现"),
    "by normalized": ("1, scaled by the text's length", "只看有没有，再归一化"),
    "by sublinear": ("less for each repeat", "重复越多，增加越少"),
    "by tfidf": ("more if it is rare (TF-IDF)", "越少见越重要（TF-IDF）"),
    "reset": ("Back to the first example", "恢复最初的例子"),
    "too long": ("That is too much text for the playground. Make it shorter.", "文本太长了，请改短一些。"),
    "no server": ("The playground has stopped. Start it again, and type on: what you typed is kept.", "练习场已经停止。重新启动后可以接着输入，已输入的内容都还在。"),
}  # fmt: skip
RESULTS = {
    "is": ("The label is “{}”.", "判为“{}”。"),
    "is a tie": ("A tie between {}. The program then takes the first in sorted order.", "{} 得分相同。这时程序取排序靠前的那个。"),
    "has tags": ("Its tags: {}.", "它的标签：{}。"),
    "no tags": ("It gets no tag.", "它没有任何标签。"),
    "bars": ("Each bar is the probability that the model gives to a class. They add up to 1.", "每一条是模型认为它属于这一类的概率，加起来等于 1。"),
    "tag scores": ("A score is no probability. A text gets each tag that scores above {:.3f}.", "得分不是概率。得分高于 {:.3f} 的标签都会打上。"),
    "more rows": (" {} more, with lower scores, are not shown.", "另有 {} 个得分更低的没有列出。"),
    "legend": ("{} speaks for “{}”, and {} for “{}”. A darker colour is stronger.", "{}支持“{}”，{}支持“{}”，颜色越深，作用越大。"),
    "tag legend": ("{} speaks for “{}”, and {} against it. A darker colour is stronger.", "{}支持“{}”，{}反对，颜色越深，作用越大。"),
    "blue": ("Blue", "蓝色"),
    "orange": ("orange", "橙色"),
    "numbers": ("Each number is how far a word pushes toward “{}”. The baseline is where it starts, before any of these words. A sum above 0 wins.", "每个数表示这个词把结果往“{}”推了多少；“起点”是还没看这些词时的倾向。总和大于 0，就是它胜出。"),
    "total of all": ("sum", "总和"),
    "pairs": ("Chinese has no spaces, so each character and each pair of neighbours counts as a word.", "中文没有空格，所以每个字、每两个相邻的字都算一个“词”。"),
    "how": ("P(word | class) is how likely a word is in a class's texts. A class's score multiplies those by its prior, which is its share of the texts. The posterior is its share of all the scores.", "P(词 | 类别) 是这个词在该类文本里出现的概率。把它们与先验概率（该类文本所占的比例）连乘，就是这一类的得分；得分占总分的比例，就是后验概率。"),
    "how otherwise": ("Each known word gives a class one factor. The class's score is their product, and the highest score wins.", "每个学过的词给每一类提供一个因子，连乘起来就是这一类的得分，得分最高的胜出。"),
    "no source": ("This copy of naivebow has no source files.", "这份 naivebow 不带源码。"),
}  # fmt: skip
MESSAGES = {
    "no examples": ("Type a few texts to learn from, such as: spam: win a prize", "请输入几条用来学习的文本，例如“好评：很好吃”。"),
    "no label": ("Line {} has no label. Write it as label: text", "第 {} 行没有标签，请写成“标签：文本”。"),
    "no text": ("Line {} has a label, but no words after it yet.", "第 {} 行有标签，但后面还没有文字。"),
    "too many": ("The playground takes up to {} texts. For more, use naivebow train.", "练习场最多接受 {} 条文本。更多的数据请用 naivebow train。"),
    "one class": ("There is only one class, so every text gets it. Add a text with another label.", "只有一个类别，所以任何文本都会归入它。请再加一条别的标签的文本。"),
    "no query": ("Type a text to classify.", "请输入要分类的文本。"),
    "alpha 0": ("With alpha = 0 there is no smoothing: one word that a class has not seen rules it out.", "alpha = 0 就是不做平滑：只要有一个词在某类里没见过，这个类别就被排除了。"),
    "alpha 0 bernoulli": ("With alpha = 0 there is no smoothing. A class is ruled out by a word that none of its texts has, and also by the lack of a word that all of them have.", "alpha = 0 就是不做平滑：文本里有某类从没见过的词，或者缺了该类每条都有的词，这个类别就被排除了。"),
    "alpha 0 complement": ("With alpha = 0 there is no smoothing: one word that only a single class has seen makes that class's score infinite.", "alpha = 0 就是不做平滑：只要有一个词是某类独有的，这一类的得分就是无穷大。"),
    "needs alpha": ("NBSVM cannot work without smoothing. Move alpha above 0.", "NBSVM 必须做平滑，请把 alpha 调到 0 以上。"),
    "no winner": ("So no class can win here. Move alpha above 0.", "这样就分不出胜负了，请把 alpha 调到 0 以上。"),
    "unknown": ("None of these words was learned, so they are no evidence.", "这些词都没有学过，不能作为证据。"),
    "compacted": ("This model was made smaller: words were dropped, and its counts were rounded. They are no longer those of the training texts.", "这个模型经过了压缩：有些词被删掉，计数也做了舍入，已经不是训练文本里的真实次数。"),
    "refused": ("That cannot be worked out: {}", "这样设置无法计算，请点“恢复最初的例子”。"),
}  # fmt: skip


def playground_phrasebook(lang: str) -> Say:
    """The `phrasebook` of the above, and of the tables' own phrases."""
    return phrasebook(lang, {**PHRASES, **PAGE, **RESULTS, **MESSAGES})
