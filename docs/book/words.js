// Where the page is, and what the book's own buttons and messages say, in English and in Chinese.
export const lang = document.documentElement.lang === "zh" ? "zh" : "en";
export const root = new URL("..", import.meta.url).href;  // The address of the English site.
export const home = lang === "zh" ? `${root}zh/` : root;
export const pageName = location.pathname.slice(new URL(root).pathname.length).replace(/^zh\//, "") || "index.html";

const WORDS = {
  run: ["Run", "运行"],
  runExample: ["Run this example", "运行这个例子"],
  edit: ["Edit", "修改"],
  undo: ["Undo my changes", "还原"],
  stop: ["Stop", "停止"],
  check: ["Check", "检查"],
  save: ["Save my answers as mine.py", "把答案保存为 mine.py"],
  code: ["Python code", "Python 代码"],
  running: ["Running…", "正在运行…"],
  nothing: ["It ran, and printed nothing.", "已运行，没有输出。"],
  stopped: ["Stopped.", "已停止。"],
  example: ["example {}", "第 {} 个例子"],
  earlier: ["An earlier example on this page failed: ", "本页前面的一个例子出错了："],
  usesEdit: [
    "The result may differ from the text, because it uses your changes to ",
    "结果可能与正文不符，因为它用到了你修改过的",
  ],
  resetThat: ["Undo those changes", "还原那个例子"],
  loading: ["Loading Python. It is needed only once.", "正在加载 Python，只需加载一次。"],
  broken: [
    "Python could not be loaded, so nothing can be run here. You can still read the page.",
    "Python 没能加载，暂时无法运行代码，但不影响阅读。",
  ],
  crashed: ["Python crashed, and will start again:", "Python 崩溃了，下次运行时会重新启动："],
  needs: ["This needs {}, which the browser lacks. Run it on your own computer. ", "这个例子需要{}，浏览器里没有，请在自己的电脑上运行。"],
  download: ["Get the package.", "获取安装包。"],
  corpus: ["a corpus", "语料文件"],
  processes: ["several processes", "多进程"],
  about: [
    "This browser keeps your answers. One answer may call another, and math is already imported. Put any other import or helper in the box that uses it. ",
    "答案保存在这个浏览器里。各题的答案可以互相调用，math 已经导入；其他导入和辅助函数，请写在用到它的那个框里。",
  ],
  keys: [
    "Ctrl+Enter runs the code in a box. Tab indents; Esc and then Tab leaves the box.",
    "Ctrl+Enter 运行框里的代码；Tab 用来缩进，先按 Esc 再按 Tab 可以离开输入框。",
  ],
  clash: [
    "Two boxes define these names differently: {}. Marking is not affected, but `import mine` uses only the last definition of each. Rename one, and save again.",
    "这些名字在两个框里有不同的定义：{}。这不影响评分，但 import mine 只会用最后一个定义。请改掉其中一个名字，再重新保存。",
  ],
  notKept: [
    "This browser cannot keep your answers. Write them on the page of exercises, and save them before you leave it.",
    "这个浏览器无法保留答案。请在练习页作答，并在离开前保存。",
  ],
  answer: ["Your answer to {}", "{} 的答案"],
  reset: ["Reset", "重置"],
  ownInput: ["Try your own input", "试试自己的输入"],
  try: ["Run", "运行"],
  lose: ["What you wrote here will be lost. Go on?", "你在这里写的内容将会丢失，继续吗？"],
  changed: ["The code has changed since this result.", "这是修改代码之前的结果。"],
  passed: ["✓ passed", "✓ 已通过"],
  count: ["{} of {} passed", "已通过 {} 题，共 {} 题"],
  checkAll: ["Check all", "全部检查"],
  open: ["Open a saved file", "打开保存的文件"],
  replace: ["The file will replace your answers to {}. Go on?", "文件里的内容将替换你对这些题的答案：{}。继续吗？"],
  noAnswers: [
    "{} has no answer that can be read. Choose a Python file of these exercises, saved as UTF-8.",
    "{} 里没有能读取的答案。请选择写有这些练习的 Python 文件，编码须为 UTF-8。",
  ],
  fileNote: [
    "To mark it: python -m naivebow check mine.py\n\nEach exercise is judged on the code of its own part. Code above the first part is shared.\nA line that only tries an answer is marked \"not on import\", so that it cannot break `import mine`.\n",
    "批改方法：python -m naivebow check mine.py --lang zh\n\n每道题只按它自己那一段的代码评分。写在第一段之前的代码各题共用。\n只用来试运行的行标有 not on import，以免影响 import mine。\n",
  ],
};

export function say(key, ...values) {
  return (WORDS[key]?.[lang === "zh" ? 1 : 0] ?? key).replaceAll("{}", () => values.shift());
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (name, onclick) => element("button", {type: "button", className: name, onclick}, say(name));
