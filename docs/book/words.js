// What the book's own buttons and messages say, in English and in Chinese.
export const lang = document.documentElement.lang === "zh" ? "zh" : "en";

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
  earlier: ["An earlier example on this page failed:", "本页前面的一个例子出错了："],
  loading: ["Loading Python. It is needed only once.", "正在加载 Python，只需加载一次。"],
  broken: [
    "Python could not be loaded, so nothing can be run here. You can still read the page.",
    "Python 没能加载，暂时无法运行代码，但不影响阅读。",
  ],
  crashed: ["Python crashed, and will start again:", "Python 崩溃了，下次运行时会重新启动："],
  needs: ["This needs {}, which the browser lacks. Run it on your own computer.", "这个例子需要{}，浏览器里没有，请在自己的电脑上运行。"],
  corpus: ["a corpus", "语料文件"],
  processes: ["several processes", "多进程"],
  kept: [
    "Write your answers here. This browser keeps them, and one may call another. Tab indents; Esc and then Tab leaves the box.",
    "可以直接在这里作答。答案保存在这个浏览器里，各题之间可以互相调用。Tab 键用来缩进；先按 Esc 再按 Tab 可以离开输入框。",
  ],
  notKept: ["This browser cannot keep your answers, so save them before you leave.", "这个浏览器无法保留答案，离开前请先保存。"],
};

export const say = key => WORDS[key]?.[lang === "zh" ? 1 : 0] ?? key;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
