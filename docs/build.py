"""Write the book, a static site: python docs/build.py OUT

It needs `pip install ".[docs]"`, and npm, which fetches Pyodide and KaTeX. MkDocs makes the site
from a temporary folder, into which `book/pages.py` puts the Markdown and the source.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
ROOT, BOOK = DOCS.parent, DOCS / "book"
sys.path[:0] = [str(ROOT), str(BOOK)]

from pages import BrokenLink, pages  # noqa: E402

from naivebow.tools.course.playground.script import SCRIPT  # noqa: E402

NPM = "pyodide@314.0.8", "katex@0.19.4"
FROM_NPM = {  # Where each goes, where it comes from, and which of its files a browser needs.
    "pyodide": ("pyodide", ["pyodide.mjs", "pyodide.asm.*", "python_stdlib.zip", "*-lock.json"]),
    "katex": ("katex/dist", ["katex.min.js", "katex.min.css", "fonts/*.woff2"]),
}
MARK = "assets/naivebow.zip"  # A folder that has it is an earlier build, and may be replaced.


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def fetch(work, assets):
    npm = shutil.which("npm") or sys.exit("error: install Node.js, whose npm fetches Pyodide")
    command = [npm, "install", "--silent", "--ignore-scripts", "--prefix", str(work), *NPM]
    if subprocess.run(command).returncode:
        sys.exit(f"error: npm could not install {' and '.join(NPM)}; check the network")
    for name, (package, patterns) in FROM_NPM.items():
        home = work / "node_modules" / package
        for file in (file for pattern in patterns for file in home.glob(pattern)):
            # Some servers do not know that .mjs is a script, and a browser then refuses it.
            path = assets / name / file.relative_to(home).as_posix().replace(".mjs", ".js")
            content = file.read_bytes()
            is_a_script = file.suffix == ".mjs"
            write(path, content.replace(b".asm.mjs", b".asm.js") if is_a_script else content)


def stage(folder):
    """All that the site holds, but for what npm fetches."""
    for name, content in pages():
        write(folder / name, content)
    for file in [*BOOK.glob("*.js"), *BOOK.glob("*.css")]:
        write(folder / "assets" / file.name, file.read_bytes())
    write(folder / "assets" / "playground.js", SCRIPT)
    with zipfile.ZipFile(folder / MARK, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(BOOK / "runner.py", "runner.py")
        for file in sorted((ROOT / "naivebow").rglob("*.py")):
            archive.write(file, file.relative_to(ROOT))
        for file in DOCS.glob("tutorial*.md"):  # A result points to its chapter, if that is there.
            archive.writestr(f"docs/{file.name}", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, help="a new folder, or one with an earlier build")
    out = parser.parse_args().out.resolve()
    if out.is_file() or (out.exists() and any(out.iterdir()) and not (out / MARK).exists()):
        sys.exit(f"error: {out} holds other files, which would be lost; name a new folder")
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        try:
            stage(work / "docs")
        except BrokenLink as error:
            sys.exit(f"error: {error}")
        fetch(work, work / "docs" / "assets")
        shutil.copy(BOOK / "mkdocs.yml", work)
        command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", "site"]
        quiet = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}
        result = subprocess.run(command, cwd=work, env=quiet, capture_output=True, text=True)
        if result.returncode:
            sys.exit(f'{result.stderr}error: MkDocs failed; it needs pip install ".[docs]"')
        for page in (work / "site").rglob("*.html"):
            # For each of these, the theme would ask for a sitemap that is not there.
            write(page, re.sub(rb'<link rel="alternate"[^>]*>', b"", page.read_bytes()))
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(work / "site", out, dirs_exist_ok=True)
    print(f"To read it: python -m http.server --bind 127.0.0.1 --directory {out}")


if __name__ == "__main__":
    main()
