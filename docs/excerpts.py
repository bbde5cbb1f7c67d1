"""Bring the code in the Chinese guide to the source up to date: python docs/excerpts.py

A comment such as <!-- bow/tfidf.py: tfidf --> stands above each excerpt. The docstring is left
out, since the page's own words take its place.
"""

import ast
import re
import textwrap
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXCERPT = re.compile(r"(<!-- (\S+\.py): ([\w., ]+) -->\n``` python\n).*?```", re.DOTALL)


def code_of(file, name):
    """A function, a constant, or a method such as Counts.add."""
    source = (HERE.parent / "naivebow" / file).read_text("utf-8")
    node, lines = ast.parse(source), source.split("\n")
    for part in name.split("."):
        [node] = [child for child in node.body if part == name_of(child)]
    kept = range(node.lineno, node.end_lineno + 1)
    if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
        kept = [n for n in kept if not node.body[0].lineno <= n <= node.body[0].end_lineno]
    return textwrap.dedent("".join(f"{lines[n - 1]}\n" for n in kept))


def name_of(node):
    return (
        ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", "")
    )


def pages():
    """Each page, and what it should hold."""

    def excerpt(match):
        return (
            match[1] + "\n".join(code_of(match[2], name) for name in match[3].split(", ")) + "```"
        )

    return {
        page: EXCERPT.sub(excerpt, page.read_text("utf-8")) for page in HERE.glob("source/*.md")
    }


if __name__ == "__main__":
    for path, content in pages().items():
        path.write_text(content, "utf-8")
