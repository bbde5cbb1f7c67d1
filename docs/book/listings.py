"""Code as the book shows it, with what the book's scripts need to run it."""

import ast
import doctest
import json
import re
import sys

from naivebow.tools.course.attempt import written_call
from naivebow.tools.course.exercises import EXERCISES
from naivebow.tools.course.phrases import course_phrasebook
from naivebow.tools.course.starter import EXAMPLES
from naivebow.tools.course.values import written

NOT_SEARCHED = "---\nsearch: {exclude: true}\n---\n"
ITS_STEP = {"en": "Step {} teaches it.", "zh": "见教程第 {} 步。"}


def fenced(text, language):
    return f"``````{language}\n{text}\n``````"


def data(**values):
    """Attributes for an HTML tag: on one line, and with nothing that Markdown would read."""

    def escaped(text):
        return re.sub(r"[^A-Za-z0-9 .,()=]", lambda sign: f"&#{ord(sign[0])};", text)

    return " ".join(f'data-{name}="{escaped(text)}"' for name, text in values.items() if text)


def example(session, language, shown, module=""):
    """A block of code, and a place for the buttons that run the session in it."""
    code = "".join(each.source for each in doctest.DocTestParser().get_examples(session))
    attributes = data(code=code.rstrip(), module=module, needs="" if module else needs(code))
    return f'{fenced(shown, language)}\n\n<div class="example" {attributes}></div>'


def needs(code):
    """What a browser lacks for this example: a library, processes, or the reader's own files."""
    names = re.findall(r"(?m)^\s*(?:from|import) (\w+)", code)
    others = {name for name in names if name not in (*sys.stdlib_module_names, "naivebow", "mine")}
    if others or "client" in code:
        return ", ".join(sorted(others or ["dask"]))
    if "ProcessPool" in code:
        return "processes"
    return "corpus" if re.search(r"def \w+\(paths?\)", code) else ""


def lesson(source, module):
    """A lesson's source, cut after each example, which can then be run."""
    lines, start, parts = source.split("\n"), 0, []
    for end, docstring in sorted(examples_in(ast.parse(source))):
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


def exercises(names, lang):
    """Those of one step of the tutorial; or "all", each with a link to its step."""
    starters = {
        name: f"def {name}({each.parameters}):\n    raise NotImplementedError"
        for name, each in EXERCISES.items()
    }
    parts = [f"<div {data(starters=json.dumps(starters))}></div>"]
    if names != "all":
        return "\n\n".join([*parts, *(exercise(name, lang) for name in names.split())])
    parts.append('<div id="progress"></div>')
    for name in EXERCISES:
        step = course_phrasebook(lang)(f"chapter {EXERCISES[name].chapter}").partition("#")[2]
        link = f" [{ITS_STEP[lang].format(step.partition('-')[0])}](../tutorial.md#{step})"
        parts.append(exercise(name, lang, link))
    return "\n\n".join(parts)


def exercise(name, lang, link=""):
    task = course_phrasebook(lang)(f"task {name}").replace("*", r"\*")
    call, right = written_call(name, EXAMPLES[name]), EXERCISES[name].right(*EXAMPLES[name])
    parts = [
        f'<div class="exercise" {data(name=name, call=call)} markdown>',
        f"### `{name}` {{#exercise-{name}}}",
        task + link,
        fenced(f">>> {call}\n{written(right)}", "pycon"),
        "</div>",
    ]
    return "\n\n".join(parts)
