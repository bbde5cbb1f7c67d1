"""The book's pages in one language, made from the repository's own Markdown and source."""

import posixpath
import re
import sys
from pathlib import Path

from download import LINK as DOWNLOAD_LINK
from download import download_page
from listings import NOT_SEARCHED, data, example, exercises, fenced, lesson

from naivebow.tools.course.playground.page import playground
from naivebow.tools.course.playground.phrases import playground_phrasebook

DOCS = Path(__file__).resolve().parent.parent
ROOT = DOCS.parent
PACKAGE = ROOT / "naivebow"
CODE = r"(?s)(```.*?```|`[^`\n]*`)"
LINK = re.compile(r"\]\((?!https?:|#)([^)#\s]+)(#[^)]*)?\)")
EXAMPLE = re.compile(r"(?ms)^```python\n(.*?)\n*^```$")
EXERCISES = re.compile(r"<!-- exercises: (.*) -->")
FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(\S.*?)\$")
NOT_IN_THE_BOOK = re.compile(r"(?s)<!-- not in the book -->.*?<!-- end -->")
LANGUAGE_LINK = re.compile(r"(?m)^\[(?:中文版|English)\]\([^)]*\)(?: · |\n\n)")  # It has a switch.
CHINESE_LINE_BREAK = re.compile(r"(?<=[，。；：、）])\n(?!\n|[-|<$]|\d\. )")  # It would be a space.
GUIDES = {
    "one-page": "Naive Bayes on one page",
    "bow": "From a text to a vector",
    "bayes": "From a vector to a label",
    "further": "Going further",
}
CHAPTER = re.compile(r"docs/course/[\w-]+\.md")  # As a lesson names it.
THE_CHAPTER = {"en": "Read its chapter of the course", "zh": "阅读课程中对应的一章"}
IN_THE_GUIDE = {"en": "Read this file among the other lessons", "zh": "阅读这个文件的中文导读"}


def pages(lang):
    """Each file's name in the site, and its content."""
    linked = set()  # From either language, so that both sites have the same pages.
    for page in sorted(DOCS.rglob("*.md")):
        text = page.read_text("utf-8")
        linked.update(target_of(link, page) for link in LINK.finditer(text))
        if is_for(lang, page):
            yield name_of(page), for_the_book(text, page, lang)
    for file in [*DOCS.rglob("*.svg"), *DOCS.glob("*.ipynb"), *DOCS.glob("*.csv")]:
        yield name_of(file), file.read_bytes()
    places = {}  # Of each lesson in its guide.
    for guide, title in GUIDES.items():
        parts = [f"# {title}"]
        for heading, files, listing in sections(guide, lang):
            parts += [f"## {heading}", listing]
            places = dict.fromkeys(files, f"source/{guide}.md{anchor_of(heading)}") | places
        if lang == "en":
            yield f"source/{guide}.md", "\n\n".join(parts)
    for path in sorted({*linked, *places}):
        if name_of(path).startswith("code/"):
            yield from code_pages(path, places, lang)
    yield "download.md", download_page(lang)
    yield "playground.md", f"# {playground_phrasebook(lang)('title')}\n\n{playground(lang)}\n"


def is_for(lang, page):
    """The Chinese site has the English page where there is no Chinese one."""
    if page.name.endswith(".zh.md"):
        return lang == "zh"
    return lang == "en" or not page.with_suffix(".zh.md").exists()


def for_the_book(text, page, lang):
    text = NOT_IN_THE_BOOK.sub("", LANGUAGE_LINK.sub("", text))
    text = LINK.sub(lambda link: relinked(link, page, lang), text)
    text = text.replace("<!-- download -->", DOWNLOAD_LINK[lang])
    text = text.replace("<br>", " <br>")  # Or the search would join the words on its two sides.
    parts = re.split(CODE, text)
    parts[::2] = [FORMULA.sub(formula, CHINESE_LINE_BREAK.sub("", prose)) for prose in parts[::2]]
    text = EXAMPLE.sub(lambda block: example(block[1], "pycon", block[1]), "".join(parts))
    return EXERCISES.sub(lambda names: exercises(names[1], lang), text)


def formula(match):
    """The LaTeX is an attribute, so that the search does not show it."""
    tag = "div" if match[1] else "span"
    return f'<{tag} class="formula" {data(tex=match[1] or match[2])}></{tag}>'


def relinked(link, page, lang):
    """An English page of the Chinese site leads to the same section of a Chinese page."""
    target, anchor = target_of(link, page), link[2] or ""
    if anchor and not is_for(lang, target) and lang == "zh":
        translations = zip(anchors(target), anchors(target.with_suffix(".zh.md")))
        anchor = dict(translations).get(anchor, anchor)
    return f"]({link_to(target, page)}{anchor})"


def anchors(page):
    return map(anchor_of, re.findall(r"(?m)^## (.*)", page.read_text("utf-8")))


def anchor_of(heading):
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def target_of(link, page):
    target = (page.parent / link[1]).resolve()
    if not target.exists():
        sys.exit(f"error: {page.relative_to(ROOT)} links to {link[1]}, which does not exist")
    if target.is_dir() and not any(target.glob("*.py")):
        sys.exit(f"error: {page.relative_to(ROOT)} links to {link[1]}, whose page would be empty")
    return target


def name_of(path):
    """Where a file of the repository goes. Some hosts hide a name that starts with . or _."""
    if DOCS in path.parents and path.suffix in (".md", ".svg", ".ipynb", ".csv"):
        return path.relative_to(DOCS).as_posix().replace(".zh.md", ".md")
    parts = [part.lstrip("._").replace(".", "-") for part in path.relative_to(ROOT).parts]
    return "/".join(["code", *parts]) + ".md"


def link_to(target, page):
    return relative(name_of(target), name_of(page))


def relative(name, page_name):
    return posixpath.relpath(name, posixpath.dirname(page_name) or ".")


def sections(guide, lang):
    """The heading of each section, its files and their source.

    In English, a guide is the source itself, in the same sections as the Chinese guide.
    """
    page = DOCS / "source" / f"{guide}.zh.md"
    for number, section in enumerate(page.read_text("utf-8").split("\n## ")[1:]):
        heading = re.sub(r"\[(.*)\]\(.*\)", r"\1", section.partition("\n")[0])
        names = re.findall(r"(?:<!-- |/naivebow/)([\w/]+\.py)", section)
        files, parts = [PACKAGE / name for name in dict.fromkeys(names)], []
        for file in files:
            source = file.read_text("utf-8")
            if guide == "one-page":  # It has a section for each function.
                top, first, *rest = re.split(r"(?m)^(?=def )", source)
                source = [top + first, *rest][number]
            parts.append(f"[`{file.relative_to(ROOT).as_posix()}`]({link_to(file, page)})")
            parts.append(lesson(source, module_of(file)))
        yield heading if lang == "zh" else heading.partition("：")[2], files, "\n\n".join(parts)


def module_of(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts)


def code_pages(path, places, lang):
    """A file's page; or a folder's list, with the pages of the Python files in it."""
    parts = [f"# `{path.relative_to(ROOT).as_posix()}`"]
    if path in places:
        parts.append(f"[{IN_THE_GUIDE[lang]}]({relative(places[path], name_of(path))})")
        source = path.read_text("utf-8")
        for chapter in CHAPTER.findall(source):
            parts.append(f"[{THE_CHAPTER[lang]}]({link_to(ROOT / chapter, path)})")
        parts.append(lesson(source, module_of(path)))
    elif path.is_file():
        parts.append(fenced(path.read_text("utf-8"), "python" if path.suffix == ".py" else "text"))
    else:
        for file in sorted(path.glob("*.py")):
            parts.append(f"- [`{file.name}`]({link_to(file, path)})")
            yield from code_pages(file, places, lang)
    yield name_of(path), ("" if PACKAGE in path.parents else NOT_SEARCHED) + "\n\n".join(parts)
