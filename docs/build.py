"""Write the book, a static site: python docs/build.py OUT

It needs Python 3.11 or later, `pip install ".[docs]"`, and npm. Zensical makes one site for each
language, from the Markdown that `book/pages.py` gives. The Chinese one lies inside the English one.
"""

import argparse
import importlib.util
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from string import Template

DOCS = Path(__file__).resolve().parent
BOOK = DOCS / "book"
sys.path[:0] = [str(DOCS.parent), str(BOOK)]

from assets import assets, licences  # noqa: E402
from pages import pages  # noqa: E402
from publishing import publish, write  # noqa: E402

NAMES = "root", "start", "course", "source", "manual", "licences"
LANGUAGES = {
    "en": ("", "Start", "The course", "The source", "The manual", "Licences"),
    "zh": ("../", "首页", "课程", "源码导读", "使用手册（英文）", "许可证"),
}


def site(lang, folder, markdown):
    """Each file of one language's site, and its content."""
    for name, content in markdown.items():
        write(folder / "docs" / name, content)
    settings = Template((BOOK / "zensical.toml").read_text("utf-8"))
    words = dict(zip(NAMES, LANGUAGES[lang]), lang=lang)
    write(folder / "zensical.toml", settings.substitute(words))
    command = [sys.executable, "-m", "zensical", "build", "--strict"]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if result.returncode:
        report = re.sub(r"\x1b\[[\d;]*m", "", result.stderr).partition("Traceback")[0]
        sys.exit(f"{report or result.stderr}error: Zensical could not build the book")
    for file in (folder / "site").rglob("*"):
        if file.is_file() and file.name not in ("404.html", "sitemap.xml"):
            name, content = file.relative_to(folder / "site").as_posix(), file.read_bytes()
            if name == "search.json":  # The English pages have Chinese words too.
                content = content.replace(b'"lang":["en"]', b'"lang":["en","zh"]', 1)
            # For each of these, the theme would ask for a sitemap that is not there.
            yield name, re.sub(rb'<link rel="alternate"[^>]*>', b"", content)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "out", type=Path, help="a folder; only an earlier build's files are replaced"
    )
    out = parser.parse_args().out.resolve()
    if not shutil.which("npm"):
        sys.exit("error: install Node.js, whose npm fetches Pyodide and the editor")
    if not importlib.util.find_spec("zensical"):
        sys.exit('error: run pip install ".[docs]", with Python 3.11 or later')
    markdown = {lang: dict(pages(lang)) for lang in LANGUAGES}
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        files = dict(assets(work))
        for lang, prefix in ("en", ""), ("zh", "zh/"):
            markdown[lang]["licences.md"] = licences(work, lang)
            for name, content in site(lang, work / lang, markdown[lang]):
                files[prefix + name] = content
    publish(files, out)
    print(f"To read it: python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(out))}")


if __name__ == "__main__":
    main()
