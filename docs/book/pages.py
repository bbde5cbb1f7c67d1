"""The book's pages, made from the repository's own Markdown and source."""

import ast
import doctest
import os
import re
import sys
from pathlib import Path

from naivebow.tools.course.playground.page import playground
from naivebow.tools.course.playground.phrases import playground_phrasebook

DOCS = Path(__file__).resolve().parent.parent
ROOT = DOCS.parent
LINK = re.compile(r"\]\((?!https?:|#)([^)#\s]+)(#[^)]*)?\)")
EXAMPLE = re.compile(r"(?ms)^```python\n(.*?)\n*^```$")
LANGUAGE_LINK = re.compile(r"(?m)^\[(?:中文版|English)\]\([^)]*\)(?: · |\n\n)")
# A browser would show it as a space. A block of code is matched first, and kept.
CHINESE_LINE_BREAK = re.compile(r"(?s)(```.*?```)|(?<=[，。；：、）])\n(?=[\w“（`])(?!```|\d\. )")
EXERCISES = "<!-- the book puts the exercises here -->"
LESSONS = "naivebow", "bow", "bayes"  # The folders whose examples can be run.
# In English, each page of the Chinese guide is the source itself.
GUIDES = {
    "one-page": ("Naive Bayes on one page", "one_page"),
    "bow": ("From a text to a vector", "tokenization ngrams vectors vocabulary tfidf spelling"),
    "bayes": (
        "From a vector to a label",
        "counts model multinomial bernoulli complement mlia scoring",
    ),
    "further": ("Going further", "selection nbsvm corrections em"),
}


class BrokenLink(Exception):
    pass


def pages():
    """Each file's name in the site, and its content."""
    linked = set()  # The files outside the docs that a page links to.
    for page in [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]:
        text = LANGUAGE_LINK.sub("", page.read_text("utf-8"))  # The theme has its own switch.
        text = CHINESE_LINE_BREAK.sub(lambda match: match[1] or "", text)
        text = LINK.sub(lambda link, page=page: relinked(link, page, linked), text)
        text = EXAMPLE.sub(lambda block: example(block[1], "pycon", block[1]), text)
        yield (
            name_of(page),
            text.replace(EXERCISES, exercises("zh" if ".zh" in page.name else "en")),
        )
    for file in [*DOCS.rglob("*.svg"), *DOCS.glob("*.ipynb")]:
        yield name_of(file), file.read_bytes()
    for name, (title, modules) in GUIDES.items():
        files = [lesson(module) for module in modules.split()]
        parts = (
            f"## {file.relative_to(ROOT / 'naivebow').as_posix()}\n\n{source(file)}"
            for file in files
        )
        yield f"source/{name}.md", f"# {title}\n\n" + "\n\n".join(parts)
    for path in sorted(linked):
        yield from code_pages(path)
    for lang, suffix in ("en", ""), ("zh", ".zh"):
        title = playground_phrasebook(lang)("title")
        yield f"playground{suffix}.md", f"---\nhide: [toc]\n---\n# {title}\n\n{playground(lang)}\n"


def lesson(module):
    [file] = [f for f in ROOT.glob(f"naivebow/**/{module}.py") if f.parent.name in LESSONS]
    return file


def name_of(path):
    """Where a file of the repository goes. MkDocs would leave out a name that starts with a dot."""
    if path == ROOT / "README.md":
        return "index.md"
    if DOCS in path.parents and path.suffix in (".md", ".svg", ".ipynb"):
        return path.relative_to(DOCS).as_posix()
    parts = [part.lstrip(".").replace(".", "-") for part in path.relative_to(ROOT).parts]
    return "/".join(["code", *parts]) + ".md"


def relinked(link, page, linked):
    target = (page.parent / link[1]).resolve()
    if not target.exists():
        raise BrokenLink(f"{page.relative_to(ROOT)} links to {link[1]}, which does not exist")
    if name_of(target).startswith("code/"):
        linked.add(target)
    path = os.path.relpath(name_of(target), os.path.dirname(name_of(page)) or ".")
    if ".zh." in path and ".zh." not in page.name:  # The other language is a site of its own.
        up = "../" * name_of(page).count("/")
        address = f"{up}zh/{name_of(target).replace('.zh.md', '.html')}"
        return f']({path.replace(".zh.md", ".md")}){{: data-chinese="{address}"}}'
    return f"]({Path(path).as_posix().replace('.zh.', '.')}{link[2] or ''})"


def code_pages(path):
    """A file's page; or a folder's list, with the pages of the Python files in it."""
    title = f"---\nsearch: {{exclude: true}}\n---\n# `{path.relative_to(ROOT).as_posix()}`\n\n"
    if path.is_file():
        yield name_of(path), title + source(path)
        return
    files = sorted(file for file in path.iterdir() if file.is_file())
    rows = [
        f"- [`{f.name}`]({path.name}/{Path(name_of(f)).name})"
        if f.suffix == ".py"
        else f"- `{f.name}`"
        for f in files
    ]
    yield name_of(path), title + "\n".join(rows)
    for file in files:
        yield from code_pages(file) if file.suffix == ".py" else ()


def source(file):
    """The whole file. A lesson is cut after each example, which can then be run."""
    text = file.read_text("utf-8")
    if (
        file.suffix != ".py"
        or file.parent.name not in LESSONS
        or ROOT / "naivebow" not in file.parents
    ):
        return fenced(text, "python" if file.suffix == ".py" else "text")
    module = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    lines, start, parts = text.split("\n"), 0, []
    for end, docstring in sorted(examples_in(ast.parse(text))):
        parts.append(example(docstring, "python", "\n".join(lines[start:end]).strip("\n"), module))
        start = end
    rest = "\n".join(lines[start:]).strip("\n")
    return "\n\n".join([*parts, fenced(rest, "python") if rest else ""])


def examples_in(tree):
    """Each docstring that has an example, with the line after which to show it."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
            if ">>>" in (docstring := ast.get_docstring(node) or ""):
                last = node if isinstance(node, ast.FunctionDef) else node.body[0]
                yield last.end_lineno, docstring


def fenced(text, language):
    return f"``````{language}\n{text}\n``````"


def attribute(text):
    """On one line, and with nothing that Markdown would read."""
    return re.sub(r"[^A-Za-z0-9 .,()=]", lambda sign: f"&#{ord(sign[0])};", text)


def example(session, language, shown, module=""):
    """A block of code, with what `book.js` needs to run it."""
    code = "".join(own.source for own in doctest.DocTestParser().get_examples(session))
    data = {"code": code.rstrip(), "module": module, "needs": "" if module else needs(code)}
    marked = " ".join(f'data-{name}="{attribute(value)}"' for name, value in data.items() if value)
    return f'{fenced(shown, language)}\n\n<div class="example" {marked}></div>'


def needs(code):
    """What a browser lacks for this example: a library, processes, or the reader's own files."""
    names = re.findall(r"(?m)^\s*(?:from|import) (\w+)", code)
    others = {name for name in names if name not in (*sys.stdlib_module_names, "naivebow", "mine")}
    if others or "client" in code:
        return ", ".join(sorted(others or ["dask"]))
    if "ProcessPool" in code:
        return "processes"
    return "corpus" if re.search(r"def \w+\(paths?\)", code) else ""


def exercises(lang):
    start, functions = starter_parts(lang)
    editors = "".join(
        f'<div class="exercise" data-name="{name}" data-code="{attribute(code)}"></div>'
        for name, code in functions.items()
    )
    return f'<div id="answers" data-start="{attribute(start)}">{editors}</div>'
