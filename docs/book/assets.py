"""What the book ships beside its pages: the scripts, Python itself, and their licences."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata, resources
from pathlib import Path

from download import WHEEL, wheel
from listings import NOT_SEARCHED, fenced

from naivebow.tools.course.playground.script import SCRIPT

BOOK = Path(__file__).resolve().parent
ROOT = BOOK.parent.parent
FROM_NPM = {  # Where each goes, where it comes from, and which of its files a browser needs.
    "pyodide": ("pyodide", ["pyodide.mjs", "pyodide.asm.*", "python_stdlib.zip", "*-lock.json"]),
    "katex": ("katex/dist", ["katex.min.js", "katex.min.css", "fonts/*.woff2"]),
}
INSIDE_PYODIDE = "bzip2", "expat", "libffi", "liblzma", "libmpdec", "mimalloc", "zlib", "zstd"
ABOUT = {
    "en": "# Licences\n\nThis site carries the software below. The source of Pyodide is at {}.",
    "zh": "# 许可证\n\n本站包含下列软件。Pyodide 的源码见 {}。",
}


def assets(work):
    """Each file's name in the site, and its content."""
    for file in [BOOK / "package.json", *BOOK.glob("*.js")]:
        shutil.copy(file, work)
    npm(work, "install --silent --ignore-scripts")
    bundle = "book.js --bundle --minify --format=esm --outdir=out --metafile=bundle.json"
    npm(work, f"exec --no -- esbuild {bundle} --log-level=warning")
    for file in work / "out" / "book.js", BOOK / "worker.js", BOOK / "book.css":
        yield f"assets/{file.name}", file.read_bytes()
    for name, (package, patterns) in FROM_NPM.items():
        home = work / "node_modules" / package
        for file in (file for pattern in patterns for file in home.glob(pattern)):
            path, content = file.relative_to(home).as_posix(), file.read_bytes()
            if file.suffix == ".mjs":  # Some servers do not know that this is a script.
                path, content = path[:-3] + "js", content.replace(b".asm.mjs", b".asm.js")
            yield f"assets/{name}/{path}", content
    yield "assets/playground.js", SCRIPT.encode()
    yield "assets/naivebow.zip", package_for_the_browser()
    yield WHEEL, wheel(work)
    yield "404.html", (BOOK / "404.html").read_bytes()
    yield ".nojekyll", b""  # GitHub Pages then serves the files as they are.


def npm(folder, arguments):
    if subprocess.run([shutil.which("npm"), *arguments.split()], cwd=folder).returncode:
        sys.exit(f"error: `npm {arguments}` failed; it needs the network")


def package_for_the_browser():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "runner.py", "marker.py":
            archive.write(BOOK / name, name)
        for file in sorted((ROOT / "naivebow").rglob("*.py")):
            archive.write(file, file.relative_to(ROOT))
        for file in ROOT.glob("docs/tutorial*.md"):  # A result names its step, if that is there.
            archive.writestr(f"docs/{file.name}", "")
    return content.getvalue()


def licences(work, lang):
    """The page of licences. Those that a package does not carry itself are in licences/."""
    inputs = "\n".join(json.loads((work / "bundle.json").read_bytes())["inputs"])
    bundled = set(re.findall(r"node_modules/((?:@[\w-]+/)?[\w-]+)", inputs))
    theme = resources.files("zensical_ui")
    found = {
        "Pyodide": BOOK / "licences" / "pyodide.txt",
        "CPython": BOOK / "licences" / "cpython.txt",
        **{name: BOOK / "licences" / f"{name}.txt" for name in INSIDE_PYODIDE},
        "KaTeX": work / "node_modules" / "katex" / "LICENSE",
        "KaTeX's fonts": BOOK / "licences" / "katex-fonts.txt",
        **{name: work / "node_modules" / name / "LICENSE" for name in sorted(bundled)},
        "Zensical": next(f.locate() for f in metadata.files("zensical") if "LICENSE" in f.name),
        "Zensical's scripts": theme / "templates" / "assets" / "javascripts" / "LICENSE",
        "RxJS": BOOK / "licences" / "rxjs.txt",
        "Lucide": theme / "templates" / ".icons" / "lucide" / "LICENSE",
    }
    parts = [NOT_SEARCHED + ABOUT[lang].format("<https://github.com/pyodide/pyodide>")]
    parts += [
        f"## {name}\n\n{fenced(file.read_text('utf-8'), 'text')}" for name, file in found.items()
    ]
    return "\n\n".join(parts)
