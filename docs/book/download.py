"""The package as a file that the site itself serves, and the page that says how to install it."""

import shutil
import subprocess
import sys
from pathlib import Path

from listings import fenced

import naivebow

ROOT = Path(__file__).resolve().parent.parent.parent
FILE = f"naivebow-{naivebow.__version__}-py3-none-any.whl"
WHEEL = f"assets/{FILE}"
PAGE = {
    "en": """# On your own computer

Download <a href="{link}" download>{file}</a>. It needs Python 3.9 or later, and nothing else.
Then run this line in the folder where you saved it. On Windows, type `py` in place of `python`.

{line}

Now `import naivebow` works, and so does the [command line](command-line.md).
The [sample reviews](reviews.csv) are a file to try it on. They are made up and model-labelled.
""",
    "zh": """# 在自己的电脑上运行

下载 <a href="{link}" download>{file}</a>，它只需要 Python 3.9 或更高版本。

请在保存它的文件夹里运行下面这一行。在 Windows 上，请把 `python` 换成 `py`。

{line}

这样就可以 `import naivebow`，也可以使用[命令行](command-line.md)了。

可以先用[示例评论](reviews.csv)试一试。这些评论是虚构的，标签由模型标注。
""",
}
LINK = {
    "en": "First [get the package](../download.md).",
    "zh": "请先[获取安装包](../download.md)。",
}


def download_page(lang):
    link = "../" * (lang == "zh") + WHEEL
    line = fenced(f"python -m pip install {FILE}", "sh")
    return PAGE[lang].format(link=link, file=FILE, line=line)


def wheel(work):
    """It is built from a copy, since building leaves files behind."""
    source = work / "source"
    shutil.copytree(ROOT / "naivebow", source / "naivebow")
    for name in "pyproject.toml", "setup.cfg", "README.md":
        shutil.copy(ROOT / name, source)
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", work, source]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"{result.stdout}{result.stderr}error: the package's wheel could not be built")
    return (work / FILE).read_bytes()
